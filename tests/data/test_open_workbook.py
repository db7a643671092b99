import datetime
import struct
import zipfile

import numpy as np
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P
from openpyxl import Workbook

from linviz.data.errors import DataError
from linviz.data.reading import AmbiguousTable, ReadOptions, read_table, sheets_of
from linviz.data.reading import options as limits

ROWS = [["x", "y", "passed"], [0.1 + 0.25, 2, True], [1.234, 4, False], [5, 6, True]]


def texts(table):
    return [
        list(table.data.names),
        *([c.text(i) for c in table.data.columns] for i in np.flatnonzero(table.data.exclusions == 0)),
    ]


@pytest.fixture
def save(tmp_path):
    def save(**sheets):
        book = Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [["Results"], [], ["Date:", datetime.date(2024, 5, 1)], *ROWS, [], ["Total", 12]],
        [[], *([None, *row] for row in ROWS)],
        [ROWS[0], ["cm", "kg"], *ROWS[1:]],
        [ROWS[0], ["0,35", " 2", "TRUE"], *ROWS[2:]],
    ],
    ids=["clean", "title and total", "offset", "units", "numbers as text"],
)
def test_sheets_as_people_fill_them(save, rows):
    expected = [ROWS[0], ["0.35", "2", "TRUE"], ["1.234", "4", "FALSE"], ["5", "6", "TRUE"]]
    assert texts(read_table(save(data=rows))) == expected


def test_a_row_of_errors_is_a_row_of_gaps(save):
    table = read_table(save(data=[["x", "y"], [1, 2], ["#N/A", "#DIV/0!"], [3, 4]]))
    assert texts(table)[1:] == [["1", "2"], ["", ""], ["3", "4"]]


def test_choosing_a_sheet(save):
    path = save(First=ROWS, Second=[["u"], [7]], Blank=[])
    table = read_table(path, max_rows=2)
    assert (table.sheets, table.options.sheet, len(table.data)) == (("First", "Second", "Blank"), "First", 2)
    assert sheets_of(path) == table.sheets
    for wish in ("Second", "second", "2"):
        assert texts(read_table(path, ReadOptions(sheet=wish))) == [["u"], ["7"]]
    with pytest.raises(DataError, match=r"no sheet “Third”.*“First”, “Second”"):
        read_table(path, ReadOptions(sheet="Third"))
    with pytest.raises(DataError, match="“Blank”: The table is empty"):
        read_table(path, ReadOptions(sheet="Blank"))


def test_a_first_sheet_of_remarks_points_to_the_others(save):
    with pytest.raises(AmbiguousTable, match=r"“About”, has no numbers. Choose from “Data”"):
        read_table(save(About=[["Read me"], ["Measured in May"]], Data=ROWS))


def test_opendocument(tmp_path):
    book, sheet = OpenDocumentSpreadsheet(), Table(name="data")
    for values in (["x", "kind"], [1.5, "a"], [2.5, "b"]):
        sheet.addElement(row := TableRow())
        for value in values:
            kind = (
                {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
            )
            row.addElement(cell := TableCell(**kind))
            cell.addElement(P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    book.save(str(tmp_path / "book.ods"))
    assert texts(read_table(tmp_path / "book.ods")) == [["x", "kind"], ["1.5", "a"], ["2.5", "b"]]


def test_text_under_the_name_of_a_workbook(tmp_path):
    (tmp_path / "export.xls").write_text("x\ty\n1\t2\n")
    assert texts(read_table(tmp_path / "export.xls")) == [["x", "y"], ["1", "2"]]


def test_a_damaged_workbook(save):
    path = save(data=ROWS)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(DataError, match="damaged"):
        read_table(path)


def test_the_limit_is_on_the_unpacked_size(save, monkeypatch):
    path = save(data=ROWS)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(2_000_000))
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    with pytest.raises(DataError, match="at most 1 MB"):
        read_table(path)


@pytest.mark.parametrize(
    ("cell", "span"),
    [
        ("XFD1048576", "1,048,576 rows and 16,384"),
        ("XFD6000", "6,000 rows and 16,384"),
        ("Z900000", "and 26"),
    ],
)
def test_a_stray_cell_far_out_is_refused_before_the_sheet_is_loaded(tmp_path, cell, span):
    book = Workbook()
    book.active["A1"] = book.active[cell] = 1
    book.create_sheet("Good").append([1, 2])
    book.save(path := tmp_path / "corner.xlsx")
    with pytest.raises(DataError, match=f"{span} columns.*stray"):
        read_table(path)
    assert len(read_table(path, ReadOptions(sheet="Good")).data) == 1


def test_a_far_cell_that_is_only_formatted_does_no_harm(tmp_path):
    book = Workbook()
    book.active.append([1, 2])
    book.active["XFD6000"].number_format = "0.00"
    book.save(tmp_path / "book.xlsx")
    assert len(read_table(tmp_path / "book.xlsx").data) == 1


@pytest.mark.parametrize("stray", [False, True])
def test_repeated_empty_cells_of_opendocument_count_only_before_a_value(tmp_path, stray):
    book, sheet = OpenDocumentSpreadsheet(), Table(name="data")
    for repeats, indent, filled in ((1, 1, True), (5_998, 16_384, False), (1, 16_383, stray)):
        sheet.addElement(row := TableRow(numberrowsrepeated=repeats))
        row.addElement(TableCell(numbercolumnsrepeated=indent))
        if filled:
            row.addElement(TableCell(valuetype="float", value=1))
    book.spreadsheet.addElement(sheet)
    book.save(str(path := tmp_path / "book.ods"))
    if stray:
        with pytest.raises(DataError, match="6,000 rows and 16,384 columns"):
            read_table(path)
    else:
        assert len(read_table(path).data) == 1


def test_the_declared_range_of_a_binary_workbook(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "book.xlsb", "w") as archive:
        archive.writestr(
            "xl/worksheets/sheet1.bin", b"\x94\x01\x10" + struct.pack("<4I", 0, 5_999, 0, 16_383)
        )
    with pytest.raises(DataError, match="6,000 rows and 16,384 columns"):
        read_table(path)
