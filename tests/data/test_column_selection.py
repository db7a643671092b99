import pytest

from linviz.data.column_selection import choose_columns, find_column, looks_like_classes
from linviz.data.dataset import Column, Dataset, Exclusion
from linviz.data.errors import DataError
from linviz.data.reading import read_text
from linviz.scene.new_scenes import from_table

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
        ("real two", {"features": ["two"], "target": "2"}, "both a feature and the target"),
        ("real two", {"features": ["real", "1"]}, "twice"),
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


X, Y = [0.5, 2.5, 1.5, 4.5, 3.5, 7.5], [1.5, 3.5, 2.5, 8.5, 6.5, 9.5]


def read(columns):
    rows = zip(*columns.values(), strict=True)
    return read_text("\n".join(";".join(map(str, row)) for row in [columns, *rows]))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, range(1, 7)) for name in ("No", "S.No.", "Nr", "PassengerId", "passengerid", "Roll number")),
        ("Obs", range(6)),
        ("customer_id", [907, 13, 55, 2, 340, 8]),
        ("version", [2] * 6),
    ],
)
def test_a_counter_or_a_constant_is_never_a_default(name, values):
    table = read({name: values, "x": X, "y": Y})
    assert choose_columns(table.data, regression=True) == (("x",), "y")
    assert choose_columns(table.data, regression=True, features=[name]) == ((name,), "x")
    with pytest.raises(DataError, match=r"No column looks like classes.*only"):
        choose_columns(table.data, regression=False)
    scene = from_table(table)
    assert (scene.features, scene.target) == (("x",), "y")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, range(1, 7)) for name in ("Hours", "Week no", "Number of cars", "n")),
        ("NO", [12, 40, 33, 8, 21, 17]),
        ("Humid", [12, 40, 33, 8, 21, 17]),
    ],
)
def test_data_that_resembles_a_counter(name, values):
    assert choose_columns(read({name: values, "y": Y}).data, regression=True) == ((name,), "y")


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("day", ["2024-01-05", "2024-01-06"] * 3),
        ("day", ["5.1.2024", "6.1.2024"] * 3),
        ("day", ["1/5/24 9:30 AM", "1/6/24 10:00 PM"] * 3),
        ("day", ["5 Jan 2024", "March 3, 2024"] * 3),
        ("day", [20240105, 20240106] * 3),
        ("Year", [2023, 2024] * 3),
        ("note", ["v2"] * 6),
        ("note", ["redo", "ok", "", "", "", ""]),
    ],
)
def test_dates_constants_and_remarks_are_never_the_default_class(name, values):
    data = read({"x": X, "y": Y, "ill": [0, 1] * 3, name: values}).data
    assert choose_columns(data, regression=False) == (("x", "y"), "ill")
    assert not from_table(read({"x": X, "y": Y, name: values})).model.is_classifier


def test_excluded_rows_have_no_say_in_the_defaults():
    data = read({"No": [1, 2, 3, 4, 5, 99.5], "x": X, "ill": [0, 1, 0, 1, 1, 0.6], "site": "aaaaab"}).data
    data = data.with_exclusion([5], Exclusion.STATISTIC)
    assert choose_columns(data, regression=False) == (("x",), "ill")


def test_a_table_with_no_default_pair_opens_and_says_why():
    scene = from_table(read({"No": range(1, 7), "y": Y}))
    assert (scene.features[0], scene.target) == ("y", None)
    assert "“No” only numbers the rows" in scene.notes[-1]


def test_a_single_class_is_not_replaced_by_a_measurement():
    with pytest.raises(DataError, match="“k” has only one value"):
        choose_columns(read({"a": [1, 2, 3], "b": [2, 3, 1], "k": "ccc"}).data, regression=False)


@pytest.mark.parametrize("columns", [{"x": [2] * 6, "y": Y}, {"x": X, "y": [2] * 6}])
def test_two_columns_keep_their_order_though_one_is_constant(columns):
    assert choose_columns(read(columns).data, regression=True) == (("x",), "y")


def test_a_closing_year_does_not_make_the_column_before_it_the_class():
    data = read({"species": "aabbcc", "x": X, "sex": "fmfmfm", "year": [2007, 2008] * 3}).data
    assert choose_columns(data, regression=False)[1] == "species"


@pytest.mark.parametrize(("header", "name"), [("", "date"), ("index", "index")])
def test_a_time_series_with_its_dates_as_the_index_opens(header, name):
    scene = from_table(read({header: [f"2024-03-{day}" for day in range(11, 17)], "level": Y}))
    assert (scene.features, scene.target) == ((name,), "level")


def test_a_measurement_opens_against_a_category_of_many_levels():
    scene = from_table(read({"firm": list("abcdefghijkl") * 2, "profit": [i**1.5 for i in range(24)]}))
    assert (scene.features, scene.target) == (("firm",), "profit")
