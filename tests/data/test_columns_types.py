import numpy as np
import pytest

from linviz.data.column_selection import choose_columns
from linviz.data.errors import DataError
from linviz.data.grid import Grid
from linviz.data.reading import ReadOptions, read_text
from linviz.data.reading.columns_types import parse_columns
from linviz.progress import ignore_progress


def table(cells, **options):
    rows = "".join(f"{i}.5;{cell}\n" for i, cell in enumerate(cells.split("|")))
    return read_text(f"x;y\n{rows}", ReadOptions(**options)).data


def shown(column):
    return "|".join(column.text(row) for row in range(len(column.values)))


@pytest.mark.parametrize(
    "cells",
    ["AA|Aa|aa|AA", "AA|Aa|aa|BB", "M|m|M", "RrYy|RRYY|rryy|unknown", "A/A|A/a|a/a|B/b", "Yes|yes", "ok|ok."],
)
def test_labels_that_differ_by_design_stay_apart(cells):
    column = table(cells)["y"]
    assert (shown(column), column.notes) == (cells, ())


@pytest.mark.parametrize(
    ("cells", "merged"),
    [("Yes|yes|Yes|NO|no|No|No", "Yes|Yes|Yes|No|No|No|No"), ("M|m|M|F|f|F", "M|M|M|F|F|F")],
)
def test_spellings_of_one_label_are_merged_unless_kept(cells, merged):
    column = table(cells)["y"]
    assert shown(column) == merged
    assert column.guesses == column.notes != ()
    assert shown(table(cells, keep=("y",))["y"]) == cells


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        ("7|-999|8|12", "7||8|12"),
        ("315.7|-99.99|317.5|400.1", "315.7||317.5|400.1"),
        ("-30|-99.9|35|4", "-30||35|4"),
        ("1950|9999|2020|1984", "1950||2020|1984"),
        ("1|99|5|3|99", "1||5|3|"),
        ("0|1|-999|1|-9999|9999", "0|1||1||"),
        ("52000|-999|18000|0|-999", "52000||18000|0|"),
        ("12|99|100|-999|50", "12|99|100||50"),
    ],
)
def test_a_code_far_outside_is_a_gap_unless_kept(cells, read):
    column = table(cells)["y"]
    assert shown(column) == read
    assert "99" in column.guesses[0]
    assert column.guesses[0] in column.notes
    assert shown(table(cells, keep=("Y",))["y"]) == cells


@pytest.mark.parametrize(
    "cells",
    [
        "-1500|-999|20|2000",
        "-850|-999|20|300",
        "-200|-999|50000|8000",
        "1012|1013|999|1014|999",
        "40|55|99|61|99",
        "1|2|3|999",
        "19|49|129|9999",
        "4.99|9.99|19.99|99.99|99.99",
        "5000|9999|3000|7500",
        "1|2|3|-998.5",
    ],
)
def test_a_real_value_stays(cells):
    column = table(cells)["y"]
    assert (shown(column), column.notes) == (cells, ())


@pytest.mark.parametrize(
    ("cells", "missing", "read"),
    [
        ("1|77.0|3|77", ("77",), "1||3|"),
        ("1|77,0|3|$77", ("77",), "1||3|"),
        ("1|lost|lost|3|lost|4|5|6", ("lost",), "1|||3||4|5|6"),
        ("a|b|unknown|9", ("unknown", "9"), "a|b||"),
    ],
)
def test_declared_codes(cells, missing, read):
    column = table(cells, missing=missing)["y"]
    assert shown(column) == read
    assert f"has {column.gaps.sum()} gaps from the codes" in column.notes[-1]


def test_keep_names_a_column():
    with pytest.raises(DataError, match="no column “z”"):
        table("1|2", keep=("z",))


@pytest.mark.parametrize(
    ("cells", "read"),
    [
        ("1|:|:|4|: c", "1|||4|"),
        ("a|:|b", "a||b"),
        ("1.8 mm|2mm|NA|0|-3 mm", "1.8|2||0|-3"),
        ("1,5 kg|2,25 Kg|3 kg", "1.5|2.25|3"),
        ("20 °C|-4°C|7 °C|-999", "20|-4|7|"),
        ("1 year|2 years|5 years", "1|2|5"),
        ("3 m/s|4 m/s", "3|4"),
        ("5 €|6 EUR", "5|6"),
    ],
)
def test_gaps_and_units(cells, read):
    assert shown(table(cells)["y"]) == read


@pytest.mark.parametrize("cells", ["1a|2a|3a", "4th|5th", "1 Jan|2 Jan", "5 kg|6|7 kg"])
def test_not_every_suffix_is_a_unit(cells):
    assert shown(table(cells)["y"]) == cells


@pytest.mark.parametrize(
    ("cells", "units"),
    [
        ("|".join(f"{i} kg" for i in range(30)) + "|300 g", "“kg”, “g”"),
        ("$5|€6|$7", "“.”, “.”"),
        ("5 mW|6 MW", "“mW”, “MW”"),
        ("5 m|6 ms", "“m”, “ms”"),
    ],
)
def test_mixed_units_are_refused(cells, units):
    with pytest.raises(DataError, match=f"cannot be a feature.*mixes the units {units}"):
        choose_columns(table(cells), regression=True, features=["y"], target="x")


def test_excluded_rows_have_no_say():
    rows = [["1", "M", "1 kg"], ["2", "m", "2 kg"], ["Total", "all", "3 kg"], ["Count", "", "2 rows"]]
    grid, excluded = Grid.of_rows(rows, range(4), 3), np.arange(4) > 1
    columns, _ = parse_columns(
        grid, dict(enumerate("abc")), ReadOptions(), ignore_progress, excluded=excluded
    )
    assert list(map(shown, columns)) == ["1|2||", "M|m|all|", "1|2|3|2"]
    assert columns[0].notes == ()


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t"])
def test_quantities_need_no_header(separator):
    data = read_text("a,1 mm,2 kg\nb,3 mm,4 kg\nc,5 mm,6.5 kg".replace(",", separator)).data
    assert [shown(column) for column in data.columns] == ["a|b|c", "1|3|5", "2|4|6.5"]


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("name", ["what", "time taken"])
@pytest.mark.parametrize(
    "cells", ["1 hour|2 hours|3 hours", "18 to 24|25 to 34|18 to 24", "1 - No|2 - Yes|1 - No"]
)
@pytest.mark.parametrize("title", ["", "Our survey\n"])
def test_spaces_beside_numbers_do_not_part_the_cells_of_a_regular_table(separator, name, cells, title):
    rows = [("n", name), *zip("123", cells.split("|"), strict=True)]
    data = read_text(title + "\n".join(map(separator.join, rows))).data
    assert data.names == ("n", name)
    assert data["n"].values.tolist() == [1, 2, 3]


def test_every_value_of_a_declared_category_is_a_level():
    table = read_text("x,site\n1,99\n2,1\n3,2\n4,99\n5,3\n", ReadOptions(types=(("site", "category"),)))
    assert table.data["site"].labels == ("1", "2", "3", "99")


def test_a_comma_in_each_row_of_a_spaced_table_parts_no_cells():
    data = read_text("a 1,5 u\nb 2,5 v\nc 3,5 u\n").data
    assert [shown(column) for column in data.columns] == ["a|b|c", "1.5|2.5|3.5", "u|v|u"]
