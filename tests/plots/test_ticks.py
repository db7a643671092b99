import numpy as np
import pytest

from linviz.data.dataset import Column
from linviz.plots.ticks import axis_name, axis_ticks
from linviz.scene.specification import Variable


def ticks(span, transform=None, kind="number"):
    return axis_ticks(Column("x", np.zeros(1), declared_kind=kind), Variable("x", transform), span, 6)


@pytest.mark.parametrize("transform", ["log", "log10", "sqrt", "inverse"])
@pytest.mark.parametrize("ends", [(1.5, 5.5), (70, 480), (0.02, 7000), (1000.1, 1000.9)])
def test_a_tick_stands_at_the_transform_of_its_label(transform, ends):
    variable = Variable("x", transform)
    places, labels = zip(*ticks(tuple(sorted(variable.apply(np.array(ends, float)))), transform), strict=True)
    assert len(places) >= 3
    assert variable.apply(np.array(labels, dtype=float)) == pytest.approx(places)


def test_many_decades_get_powers_of_ten():
    assert [label for _, label in ticks((2.5, 7.5), "log10")] == ["1000", "10000", "10⁵", "10⁶", "10⁷"]


def test_dates_and_durations_are_written_as_such():
    assert ticks((18_200, 19_500), kind="date")[0] == (18_262, "2020")
    assert "2020" in " ".join(label for _, label in ticks((18_300, 18_320), kind="date"))
    assert dict(ticks((0, 10_000), kind="duration"))[3600] == "1:00:00"


@pytest.mark.parametrize("kind", ["number", "date", "duration"])
@pytest.mark.parametrize("transform", [None, "log", "log10", "sqrt", "inverse"])
@pytest.mark.parametrize("span", [(-1e150, 1e150), (-9, -1), (-1, 1), (1e-9, 2e-9), (300, 800), (-7e5, 29e5)])
def test_any_view_has_ticks_only_inside_it(kind, transform, span):
    assert all(span[0] <= place <= span[1] for place, _ in ticks(span, transform, kind) or ())


def test_a_reciprocal_axis_of_positive_values_has_no_negative_tick():
    found = axis_ticks(Column.of_numbers("x", [1.0, 50.0]), Variable("x", "inverse"), (-0.3, 1.1), 8)
    assert min(place for place, _ in found) > 0


def test_an_axis_names_its_scale():
    assert axis_name(Variable("wt", "log")) == "wt (log scale)"
    assert axis_name(Variable("wt", power=2)) == "wt²"


def test_long_levels_take_two_lines_so_that_they_differ():
    firms = Column.of_codes("firm", range(3), ["General Electric", "General Motors", "Westinghouse"])
    ticks = axis_ticks(firms, Variable("firm", categorical=True), (-0.5, 2.5), 3)
    assert [label for _, label in ticks] == ["General\nElectric", "General\nMotors", "Westingho…"]
