import numpy as np
import pytest

from linviz.data.association import association
from linviz.data.dataset import Column, Dataset
from linviz.data.outcomes import first_features, rank_outcomes

ROWS = 200
DICE = np.random.default_rng(0)
A, B, NOISE = DICE.normal(size=(3, ROWS))
COIN, THIRDS = DICE.integers(2, size=ROWS), DICE.integers(3, size=ROWS)


def column(name, values):
    if isinstance(values, str):
        return Column.of_codes(name, THIRDS, values)
    return Column.of_numbers(name, values)


def table(**columns):
    return Dataset.of(column(name, values) for name, values in columns.items())


@pytest.mark.parametrize(
    ("data", "outcome"),
    [
        (table(PassengerId=range(ROWS), Lived=COIN, Pclass=THIRDS, Age=A, Fare=B, Port="CQS"), "Lived"),
        (table(a=A, target=B, b=NOISE, kind="xyz"), "target"),
        (table(y=A, x1=B, x2=NOISE), "y"),
        (table(x=A, y=B, kind="pqr"), "kind"),
        (table(length=A, mass=A + NOISE / 3, operator="pqr"), "mass"),
        (table(length=A, site="pqr", wet=COIN, mass=B), "mass"),
        (table(mpg=A, wt=B, am=COIN, gear=THIRDS + 3), "mpg"),
        (table(a=A, b=B, Year=COIN + 2023), "b"),
    ],
)
def test_the_likeliest_outcome(data, outcome):
    assert rank_outcomes(data)[0] == outcome


def test_what_the_file_declares_comes_first():
    assert rank_outcomes(table(a=A, kind="pqr", target=COIN), declared="kind")[0] == "kind"


def test_the_first_features_are_the_strongest_measurements():
    data = table(id=range(ROWS), noise=NOISE, a=A, b=B, ill=A + 2 * B > 0, amount=A + B / 5)
    assert first_features(data, "amount") == ["a"]
    assert first_features(data, "ill") == ["b", "amount"]
    assert first_features(table(kind="pqr", y=A), "y") == ["kind"]


def test_every_kind_of_pair_agrees_with_the_adjusted_correlation():
    other = (COIN + (A > 0.8)) % 2
    expected = np.sqrt(1 - (1 - np.corrcoef(COIN, other)[0, 1] ** 2) * (ROWS - 1) / (ROWS - 2))
    one, two = column("one", COIN), column("two", other)
    for pair in ((one, two), (one.as_classes(), two), (one.as_classes(), two.as_classes())):
        assert association(*pair) == pytest.approx(expected)


def test_many_levels_and_huge_numbers_do_not_look_strong():
    names = column("name", np.arange(ROWS)).as_classes()
    assert association(names, column("a", A)) == association(names, column("coin", COIN).as_classes()) == 0
    assert association(column("a", A * 1e300), column("b", B * 1e300)) < 0.2
