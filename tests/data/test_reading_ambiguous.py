"""Tables that could be misread without a word."""

import openpyxl
import pytest

from linviz.data.column_selection import choose_columns
from linviz.data.errors import DataError
from linviz.data.reading import AmbiguousTable, ReadOptions, read_table, read_text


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


@pytest.mark.parametrize(("encoding", "name"), [("cp1252", "Größe"), ("cp932", "身長"), ("utf-8", "Größe")])
def test_one_accented_name_above_many_numbers(tmp_path, encoding, name):
    (tmp_path / "a.csv").write_text(f"x;{name}\n" + "1,8;7,5\n2,2;6,9\n" * 20, encoding=encoding)
    table = read_table(tmp_path / "a.csv")
    assert table.data.names == ("x", name)
    assert not table.notes


def test_an_encoding_with_a_close_rival_is_named(tmp_path):
    (tmp_path / "a.csv").write_text("x,Średnia,class\n1,2,a\n", encoding="cp1250")
    assert "The text encoding was guessed" in read_table(tmp_path / "a.csv").notes[0]


def test_the_encoding_can_be_overruled(tmp_path):
    (tmp_path / "a.csv").write_bytes("x,ř\n1,2\n3,4\n".encode("cp1250"))
    assert read_table(tmp_path / "a.csv", ReadOptions(encoding="cp1250")).data.names == ("x", "ř")


def test_a_label_that_spells_a_number_keeps_its_spelling_far_down():
    table = read_text("x,k\n" + "1.5,some words\n" * 600_000 + "2.5,007\n" * 400_000)
    assert table.data["k"].labels == ("007", "some words")


@pytest.mark.parametrize(
    "text",
    [
        "temp,rate\n" + "".join(f"{10 + 5 * i},{i},5\n" for i in range(12)),
        "day,rate\n" + "".join(f"{i + 1},{i},5\n" for i in range(12)),
        "area price\n" + "".join(f"{i + 1} {120 + i} 000\n" for i in range(12)),
        "age,income\n" + "".join(f"{20 + 3 * i},{i}.5,{'yn'[i % 2]}\n" for i in range(12)),
    ],
)
def test_a_cell_too_many_is_not_taken_for_a_row_name(text):
    with pytest.raises(AmbiguousTable, match="Row 2 has 3 cells"):
        read_text(text)


@pytest.mark.parametrize(
    "text",
    [
        '"x" "y"\n"17" 1.5 2\n"4" 2.5 4\n"90" 3.5 7\n',
        "      x  y\n90  1.5  2\n4   2.5  4\n17  3.5  7\n",
        "x,y\n2001,1.5,2\n2002,2.5,4\n2003,3.5,7\n",
        "x\ty\n1.5\t\t2\n2.5\t4\n3.5\t\t7\n",
        "x, y\n- 1.5, 2\n- 2.5, 4\n- 3.5, 7\n",
        "x, y\n1. 1.5, 2\n2. 2.5, 4\n3. 3.5, 7\n",
        "| **x** | `y` |\n|---|---|\n| 1.5 | **2** |\n| 2.5 | 4 |\n| 3.5 | 7 |\n",
        ",Unnamed: 0,x,y\n0,0,1.5,2\n1,1,2.5,4\n2,2,3.5,7\n",
        'x,y\nHow long?,How many?\n"{""Id"":""a""}","{""Id"":""b""}"\n1.5,2\n2.5,4\n3.5,7\n',
    ],
)
def test_a_typists_or_a_programs_layout_gives_the_clean_table(text):
    data = read_text(text).data
    assert choose_columns(data, regression=True) == (("x",), "y")
    assert [data[name].values.tolist() for name in "xy"] == [[1.5, 2.5, 3.5], [2, 4, 7]]


@pytest.mark.parametrize("remarks", [["redo", "", "", "", "", "", "ok"], ["checked"] * 7])
def test_a_column_of_remarks_is_not_the_default_target(remarks):
    rows = (f"{i}.5,{'fail' if i < 3 else 'pass'},{remark}\n" for i, remark in enumerate(remarks))
    data = read_text("hours,result,note\n" + "".join(rows)).data
    assert choose_columns(data, regression=False)[1] == "result"


def test_a_spreadsheets_errors_are_gaps_in_its_own_language():
    column = read_text("x;k\n1;a\n2;#N/D\n3;#WERT!\n4;b\n").data["k"]
    assert (column.labels, column.gaps.sum()) == (("a", "b"), 2)
