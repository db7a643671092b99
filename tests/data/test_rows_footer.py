"""No row of a table is lost: each is used, has a gap, or is excluded with a reason."""

import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linviz.data.dataset import NO_LABEL, Column
from linviz.data.reading import read_text
from linviz.data.writing import write_csv

NAMES = ["Ada", "Bo", "Total", "Somme", "Subtotal", "Mean", "Max", "N", "# 1 Fan", "#abc", "Note:", "name"]
LABELS = [*NAMES, "Source: our own lab", "a\n# b", "% c", "// d", "one, two", "x"]
numbers = st.none() | st.integers(1, 9).map(lambda n: n / 2)
quick = settings(max_examples=120, deadline=None, derandomize=True, database=None)


@quick
@given(
    st.lists(st.tuples(st.sampled_from(NAMES), numbers, numbers), max_size=8),
    st.sampled_from(",;\t"),
    st.data(),
)
def test_rows_in_the_file_are_used_or_have_gaps_or_are_excluded(rows, separator, choices):
    at = choices.draw(st.integers(0, len(rows)))
    rows = [*rows[:at], ("Cy", 1.5, 20), ("Di", 2.5, 30), ("Ed", 3.5, 70), *rows[at:]]
    lines = [("name", "x", "y"), *([name, x or "NA", y or "NA"] for name, x, y in rows)]
    data = read_text("".join(separator.join(map(str, line)) + "\n" for line in lines)).data
    excluded = data.exclusions != 0
    gaps = (data["x"].gaps | data["y"].gaps) & ~excluded
    used = np.isfinite(data["x"].values + data["y"].values) & ~excluded
    assert used.sum() + gaps.sum() + excluded.sum() == len(rows)
    np.testing.assert_array_equal(data["x"].values, np.array([x for _, x, _ in rows], dtype=float))


@quick
@given(
    st.lists(st.tuples(st.integers(NO_LABEL, len(LABELS) - 1), numbers, numbers), min_size=1),
    st.permutations(range(3)),
)
def test_our_own_csv_loses_no_row(rows, order):
    codes, x, y = zip(*rows, (0, 1.5, 2.5), *rows[:2], strict=True)
    columns = [Column.of_codes("name", codes, LABELS), Column.of_numbers("x", x), Column.of_numbers("y", y)]
    write_csv(stream := io.StringIO(), [columns[j] for j in order])
    data = read_text(stream.getvalue()).data
    for written in columns:
        assert list(map(data[written.name].text, range(len(data)))) == list(map(written.text, range(len(x))))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("k,x\n# 1 Fan,1\nBo,2\n# a remark\nCy,3\n", ["# 1 Fan", "Bo", "Cy"]),
        ("# 1 Fan,1,5\nBo,2,6\nCy,3,7\n", ["# 1 Fan", "Bo", "Cy"]),
        ("# made in May\nk x\n#abcdef 1\n#ff0000 2\n#00ff00 3\n", ["#abcdef", "#ff0000", "#00ff00"]),
        ("k,x\n# one,1\n# two,2\n", ["# one", "# two"]),
        ("# seed,42\nk,x\nAnn,1\nBo,2\n", ["Ann", "Bo"]),
        ("k,x\nAnn,1\n# measured in May, 2024\nBo,2\n# 1 Fan,\n", ["Ann", "Bo", "# 1 Fan"]),
        ("k,x,y\nAnn,absent,absent\nBo,2,3\nCy,3,4\nDi,absent,absent\n", ["Ann", "Bo", "Cy", "Di"]),
        ("k,2019,2020\n,kg,kg\na,1,2\nb,3,4\nc,5,6\n", ["a", "b", "c"]),
        ("k,x,y\nAnn,,\nBo,2,3\nCy,3,4\n", ["Ann", "Bo", "Cy"]),
        ("k,2019,2020\na,1,2\nb,3,4\nk,2019,2020\nc,5,6\n", ["a", "b", "c"]),
    ],
)
def test_a_line_whose_cells_fit_the_columns_is_a_row(text, names):
    data = read_text(text).data
    assert list(map(data.columns[0].text, range(len(data)))) == names


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("x,y\n1,2\n# 3,4\n5,6\n# done\n", "Skipped 2 comment lines, starting with “# 3,4”."),
        ("Results\nx,y\n1,2\n5,6\n", "Skipped 1 row above the data, starting with “Results”."),
        (
            "k,y\na,2\nb,6\n\nMeasured in May\n",
            "Skipped 1 row below the data, starting with “Measured in May”.",
        ),
        ("x,y\n1,2\nx,y\n5,6\n", "Skipped 1 row in which the header was repeated."),
    ],
)
def test_other_lines_are_named_in_a_note(text, note):
    table = read_text(text)
    assert (len(table.data), table.notes) == (2, (note,))
