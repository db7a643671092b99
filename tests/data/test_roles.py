import pytest

from linviz.data.dataset import Column, Dataset
from linviz.data.errors import DataError
from linviz.data.reading import read_text
from linviz.data.roles import choose_columns, find_column, looks_like_classes

KINDS = {
    "real": [i + 0.5 for i in range(12)],
    "many": list(range(12)),
    "three": [1, 2, 3] * 4,
    "two": [0, 1] * 6,
    "text": ["a", "b"] * 6,
    "name": list("abcdefghijkl"),
    "id": [1, 2] * 6,
    "blank": [""] * 12,
}


def table(header):
    """Each column is named after its kind, perhaps with a digit."""
    names = header.split()
    rows = zip(*(KINDS[name.rstrip("12")] for name in names), strict=True)
    return read_text("\n".join(",".join(map(str, row)) for row in [names, *rows])).data


@pytest.mark.parametrize(
    ("header", "wishes", "features", "target"),
    [
        ("real1 real2 many text", {}, "real1 real2", "text"),
        ("text1 real text2", {}, "real", "text2"),
        ("text real two", {}, "real", "two"),
        ("text1 text2 real three", {}, "real three", "text1"),
        ("two three real", {}, "two real", "three"),
        ("name blank real two many", {}, "real many", "two"),
        ("id real many three", {}, "real many", "three"),
        ("real three two", {"features": ["TWO"]}, "two", "three"),
        ("two real many text", {"target": "1"}, "real many", "two"),
        ("id text many real two", {"regression": True}, "many", "real"),
        ("many real", {"regression": True, "target": "many"}, "real", "many"),
        ("many real two", {"regression": True, "features": ["real"]}, "real", "many"),
    ],
)
def test_defaults(header, wishes, features, target):
    assert choose_columns(table(header), **{"regression": False, **wishes}) == (
        tuple(features.split()),
        target,
    )


@pytest.mark.parametrize(
    ("header", "wishes", "message"),
    [
        ("real many", {}, "No column looks like classes"),
        ("name text", {}, "No column of numbers.*“name” holds text"),
        ("real text two", {"features": ["text"]}, "“text” cannot be a feature"),
        ("real two", {"features": ["two"], "target": "2"}, "both a feature and the target"),
        ("real two", {"features": ["real", "1"]}, "twice"),
        ("real many", {"target": "many"}, "more than ten.*regression"),
        ("real text", {"regression": True}, "second column"),
        ("real text", {"regression": True, "target": "text"}, "holds text"),
        ("real two", {"target": "3"}, "no column “3”.*“real”, “two”"),
    ],
)
def test_impossible_choices(header, wishes, message):
    with pytest.raises(DataError, match=message):
        choose_columns(table(header), **{"regression": False, **wishes})


def test_a_name_beats_a_letter_case_and_a_position():
    data = Dataset.of(Column.of_numbers(name, [0]) for name in ("ab", "AB", "1", "Size"))
    assert [find_column(data, wish) for wish in ("AB", "1", "2", "size")] == ["AB", "1", "AB", "Size"]
    with pytest.raises(DataError, match="could be any"):
        find_column(data, "Ab")


def test_every_row_counts_towards_the_ten_classes():
    ten = [*range(10), float("nan")] * 500
    assert looks_like_classes(Column.of_numbers("k", ten))
    assert not looks_like_classes(Column.of_numbers("k", [*ten, 10]))
    assert not looks_like_classes(Column.of_numbers("k", [0, 0.5]))


def test_labels_that_spell_numbers_are_numeric():
    data = Dataset.of([Column.of_codes("k", [0, 1], ["1", "2"]), Column.of_numbers("y", [3, 4])])
    assert choose_columns(data, regression=True) == (("k",), "y")
