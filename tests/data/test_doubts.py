"""Tables that could be misread without a word."""

import openpyxl
import pytest

from linviz.data.errors import DataError
from linviz.data.reading import ReadOptions, read_table, read_text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("land,2019,2020\na,709,659\nb,2050,1913\nc,1970,1936\n", "header of years"),
        ("x;y\n1;19,144\n2;20.145\n3;21,5\n", "row 3, the point in “20.145”"),
        ("x,y\n1,10%\n2,0.2\n3,30%\n", "row 3 has no % sign"),
    ],
)
def test_a_doubt_is_named(text, cause):
    with pytest.raises(DataError, match=cause.replace("“", ".").replace("”", ".")):
        read_text(text)


@pytest.mark.parametrize(
    "text",
    [
        ",0,1\n" + "".join(f"{i},{i}.5,2.5\n" for i in range(6)),
        "0,1,label\n" + "0.5,1.5,no\n2.5,1.5,yes\n" * 3,
    ],
)
def test_the_numbered_header_of_pandas(text):
    assert len(read_text(text).data) == 6


def test_a_class_merged_down_its_rows_counts_in_each(tmp_path):
    book = openpyxl.Workbook()
    for line, row in enumerate(
        [["kind", "x"], ["a", 1.5], [None, 2.5], [None, 3.5], ["b", 4.5], [None, 5.5]], 3
    ):
        for column, value in enumerate(row, 2):
            book.active.cell(line, column, value)
    for cells in ("B4:B6", "B7:B8"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    kinds = read_table(tmp_path / "a.xlsx").data["kind"]
    assert [kinds.text(row) for row in range(5)] == list("aaabb")


def test_the_encoding_can_be_overruled(tmp_path):
    (tmp_path / "a.csv").write_bytes("x,ř\n1,2\n3,4\n".encode("cp1250"))
    assert read_table(tmp_path / "a.csv", ReadOptions(encoding="cp1250")).data.names == ("x", "ř")


def test_a_label_that_spells_a_number_keeps_its_spelling_far_down():
    table = read_text("x,k\n" + "1.5,some words\n" * 600_000 + "2.5,007\n" * 400_000)
    assert table.data["k"].labels == ("007", "some words")
