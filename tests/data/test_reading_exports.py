"""Tables as other programs print, export and copy them."""

import pytest

from linviz.data.errors import DataError
from linviz.data.reading import read_text


@pytest.mark.parametrize(
    "cells",
    [
        (" $   1,200.50 ", " $   (3.00)"),
        ("1.2005D+03", "-3.0D+00"),
        ("\u200e1200.5", "\u202a-3\u202c"),
        ("1200.5\u200b", "-3"),
        ("1200.5 sq ft", "-3 sq ft"),
    ],
)
def test_numbers_as_programs_write_them(cells):
    data = read_text("x;y\n" + "".join(f"{cell};1.5\n" for cell in cells)).data
    assert data["x"].numbers.tolist() == [1200.5, -3]


def test_a_table_drawn_in_a_terminal():
    data = read_text("┌─────┬───┐\n│ a b │ y │\n├─────┼───┤\n│ 1.5 │ 2 │\n│ 2.5 │ 3 │\n└─────┴───┘\n").data
    assert {c.name: c.numbers.tolist() for c in data.columns} == {"a b": [1.5, 2.5], "y": [2, 3]}


def test_measurements_that_stay_text_have_a_note():
    column = read_text("x,y\n2.5 ± 0.1,1\n3.5 ± 0.2,2\n4.5 ± 0.1,4\n").data["x"]
    assert column.notes == ("“x” was read as text: cells such as “2.5 ± 0.1” are not plain numbers.",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x^y\n1^2\n3^4\n", r"“\^” between its values"),
        ("x，y\n1.5，2.5\n3.5，4.5\n", "plain comma"),
        ("{\\rtf1\\ansi\nx,y\\\n1,2\\\n3,4}", "This is RTF"),
        ("\\begin{tabular}{rr}\nx & y \\\\\n1 & 2 \\\\\n\\end{tabular}", "This is LaTeX"),
    ],
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(DataError, match=cause):
        read_text(text)


def test_a_lone_column_of_times_may_have_a_colon_in_its_name():
    assert read_text("lap (h:mm)\n2:00\n3:30\n").data["lap (h:mm)"].values.tolist() == [7200, 12600]
