import io

import numpy as np
import pytest
from openpyxl import Workbook

from linviz.data.reading import ReadOptions, read_table, read_text
from linviz.data.writing import write_csv

IDENTIFIERS = [
    ["01234", "90210", "00501"],
    ["007", "", "0"],
    ["1234567890123456789", "1334567890123456789", "12"],
    ["12345678901234567890", "12345678901234567891", "12345678901234567892"],
    ["0123456789012345678901234", "7", "123456789012345678901234"],
    ["9007199254740993", "9007199254740992", "1"],
    ["-1234567890123456789", "2234567890123456789", "-5"],
    ["-1234567890123456789", "-1234567890123456788", "5"],
    ["+4915123456789", "+441234567890", "+12025550123"],
    ["12D-10", "13D-11", "14D-12"],
    ["01", "1", "001", "2"],
    ["01", "1", "A", "B"],
]


def read(cells, separator=",", **options):
    rows = "".join(f"{cell}{separator}{i}.5\n" for i, cell in enumerate(cells))
    return read_text(f"code{separator}x\n{rows}", ReadOptions(**options)).data["code"]


def written(column):
    write_csv(stream := io.StringIO(), [column, column])
    return [line.split(",")[0].replace("NA", "").replace("N/A", "") for line in stream.getvalue().split()[1:]]


@pytest.mark.parametrize("cells", IDENTIFIERS)
@pytest.mark.parametrize("types", [(), (("code", "category"),)])
@pytest.mark.parametrize("separator", ",;\t")
def test_identifiers_are_written_as_they_were_read(cells, types, separator):
    column = read(cells, separator, types=types)
    assert written(column) == written(column.as_classes()) == cells


@pytest.mark.parametrize("cells", IDENTIFIERS)
def test_a_workbook_keeps_identifiers_in_text_cells_beside_numbers(cells, tmp_path):
    book = Workbook()
    book.active.append(["code", "x"])
    for i, cell in enumerate(cells):
        book.active.append([int(cell) if cell in ("90210", "1", "12") else cell, i + 0.5])
    book.save(tmp_path / "book.xlsx")
    assert written(read_table(tmp_path / "book.xlsx").data["code"]) == cells


@pytest.mark.parametrize("last", ["01234", '"01234"', " 01234", "1234567890123456789"])
def test_one_identifier_far_down_the_table_is_found(last):
    column = read(["90210"] * 150_000 + [last])
    assert (column.text(0), column.text(150_000)) == ("90210", last.strip('" '))


@pytest.mark.parametrize(
    "cells", [["01", "02", "12"], ["01", "1", "12"], ["007.5", "012", "100.0"], ["1" + "0" * 20, "1e20", "4"]]
)
def test_padded_quantities_are_numbers(cells):
    column = read(cells)
    assert (column.kind, column.numbers.tolist()) == ("number", list(map(float, cells)))


def test_a_column_keeps_its_spellings_from_numbers_to_levels_and_back():
    assert written(read(["01", "02", "12"]).as_classes().as_numbers()) == ["01", "02", "12"]


def test_an_outcome_of_00_and_01_has_the_classes_0_and_1_unless_it_is_kept():
    column = read(["00", "01", "1"])
    assert column.as_classes().labels == ("0", "1")
    assert column.guesses == ("In “code”, “00” and “01” were read as 0 and 1.",)
    assert written(read(["00", "01", "01"], keep=("code",))) == ["00", "01", "01"]


@pytest.mark.parametrize("cells", [["01", "1", "2"], ["12345678901234567890", "12345678901234567891", "2"]])
def test_spellings_of_one_number_are_named_and_merge_on_request(cells):
    (note,) = read(cells).notes
    assert f"“{cells[0]}”" in note
    assert f"“{cells[1]}”" in note
    merged = read(cells, types=(("code", "number"),))
    assert (merged.labels, len(np.unique(merged.values))) == (None, 2)


def test_a_long_level_is_not_like_its_neighbour():
    column = read(["12345678901234567890", "07", "A", "B"])
    assert (column.label_like("12345678901234567891"), column.label_like("7")) == (None, "07")


def test_a_workbook_keeps_the_zeros_that_its_number_format_shows(tmp_path):
    book = Workbook()
    for row, cells in enumerate([("x", "code"), (1.5, 1234), (2, 90210), (3, 501)], 2):
        book.active.cell(row, 2, cells[0])
        book.active.cell(row, 3, cells[1]).number_format = "00000"
    book.save(tmp_path / "book.xlsx")
    data = read_table(tmp_path / "book.xlsx").data
    assert (written(data["code"]), written(data["x"])) == (["01234", "90210", "00501"], ["1.5", "2", "3"])


@pytest.mark.parametrize("cell", ['="{}"', '"=""{}"""'])
def test_a_formula_that_only_protects_the_zeros_is_its_text(cell):
    assert written(read(map(cell.format, ["01234", "90210"]))) == ["01234", "90210"]


def test_the_kind_number_drops_the_spellings():
    assert written(read(["01", "02", "12"], types=(("code", "number"),))) == ["1", "2", "12"]


def test_a_new_name_among_thousands_goes_last_and_leaves_the_cells_alone():
    column = read([f"n{i}" for i in range(2_000, 0, -1)])
    longer = column.with_label("a")
    assert longer.labels == (*column.labels, "a")
    assert np.array_equal(longer.values, column.values)
