import csv
import io

import numpy as np
import pytest

from linviz.data.dataset import NO_LABEL, Column
from linviz.data.reading import read_text
from linviz.data.writing import as_tsv, write_csv

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "-1+1", "\t=1", "＝1"]
LABELS = [
    *FORMULAS[:5],
    "'=x",
    "'tis",
    "NA",
    "?",
    "-",
    "5%",
    "$a$",
    "<b>",
    'it\'s "x"',
    "a,b;c\td",
    "a\nb",
    "# c",
    "合格",
]


def as_csv(columns):
    stream = io.StringIO()
    write_csv(stream, columns)
    return stream.getvalue()


@pytest.mark.parametrize(("write", "separator"), [(as_csv, ","), (as_tsv, "\t")])
@pytest.mark.parametrize("formula", FORMULAS)
def test_formulas_are_inert_and_negative_numbers_stay(write, separator, formula):
    columns = [Column.of_codes(formula, [0, 1], [formula, "-1"]), Column.of_numbers("x", [-2.5, -3])]
    rows = list(csv.reader(io.StringIO(write(columns)), delimiter=separator))
    assert rows == [[f"'{formula}", "x"], [f"'{formula}", "-2.5"], ["-1", "-3"]]


@pytest.mark.parametrize("write", [as_csv, as_tsv])
@pytest.mark.parametrize("label", LABELS)
def test_labels_and_names_read_back(write, label):
    name = " ".join(label.split())
    written = Column.of_codes(name, [0, 1, NO_LABEL, 0, 1], [label, "other"])
    read = read_text(write([written, Column.of_numbers("x", range(5))])).data.columns[0]
    assert (read.name, read.labels, read.values.tolist()) == (name, written.labels, written.values.tolist())


def test_numbers_read_back_to_the_bit():
    random = np.random.default_rng(1)
    numbers = random.normal(size=(2, 25_000)) * 10.0 ** random.integers(-20, 20, (2, 25_000))
    numbers[0, :4] = np.nan, 5e-324, 1.7976931348623157e308, 100
    data = read_text(as_csv([Column.of_numbers("x", numbers[0]), Column.of_numbers("y", numbers[1])])).data
    np.testing.assert_array_equal([column.values for column in data.columns], numbers)


def test_no_nan_or_infinity_is_written():
    columns = [Column.of_numbers("x", [np.nan, np.inf]), Column.of_numbers("y", [1, -np.inf])]
    assert as_csv(columns) == "x,y\n,1\nNA,NA\n"
