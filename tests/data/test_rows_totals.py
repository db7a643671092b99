import numpy as np
import pytest

from linviz.data.dataset import Exclusion
from linviz.data.reading import read_text

HEAD = "name,hours,score\n"
FIRST, SECOND = "Ada,1,12\nBo,2.5,30\nCy,3,31\n", "Di,4.5,52\nEd,6,57\nFlo,8,90\n"
CLEAN = [1, 2.5, 3, 4.5, 6, 8]


def hours(text):
    table = read_text(text)
    return table.data["hours"].values[table.data.exclusions == 0].tolist(), " ".join(table.notes)


@pytest.mark.parametrize(
    "body",
    [
        *(f"{FIRST}{SECOND}{label},25,272\n" for label in ("All", "Total hours", "Ergebnis", "World", "")),
        f"Total,25,272\n{FIRST}{SECOND}",
        f"{FIRST}{SECOND}Median,3.75,41.5\nSEM,1.04,11.1\n",
        f"{FIRST}{SECOND}Mean,4.17,45.3\n\nSource: the school office\n",
        f"{FIRST}{SECOND}Class average,4.17,45.3\n",
        f"{FIRST}{SECOND}Mean,4.2,45\nStd. Deviation,2.5,27.3\nN,6,6\n",
        f"{FIRST}{SECOND}Min,1,12\nMax,8,90\nSpannweite,7,78\n",
        f"{FIRST}A Total,6.5,73\n{SECOND}B Total,18.5,199\nGrand Total,25,272\n",
        f"{FIRST}{SECOND}Median,3.75,41.5\n",
        f"{FIRST}{SECOND}Total,25.1,273\n",
        f"{FIRST}A Total,6.5,73\nDi,4.5,52\nB Total,4.5,52\nAB Total,11,125\n"
        "Ed,6,57\nFlo,8,90\nC Total,14,147\n",
        f"Total A,6.5,73\n{FIRST}Total B,18.5,199\n{SECOND}",
    ],
)
def test_rows_that_sum_others_up_stay_in_the_table_as_excluded(body):
    assert hours(HEAD + body)[0] == CLEAN
    assert len(read_text(HEAD + body).data) == sum("," in line for line in body.splitlines())


def test_each_excluded_row_has_its_reason_and_its_values():
    data = read_text(f"{HEAD}{FIRST}{SECOND}Total,25,272\nMean,4.17,45.3\nSource: the office\n").data
    assert data.exclusions.tolist() == [0] * 6 + [Exclusion.TOTAL, Exclusion.STATISTIC, Exclusion.REMARK]
    assert [column.text(6) for column in data.columns] == ["Total", "25", "272"]


@pytest.mark.parametrize("label", ["Total", "Somme", "Subtotal", "Mean", "Year:"])
@pytest.mark.parametrize("line_end", ["\n", "\n\n"])
def test_a_label_alone_is_no_evidence(label, line_end):
    assert hours(f"{HEAD}{FIRST}{SECOND}{label},7,70\n".replace("\n", line_end))[0] == [*CLEAN, 7]


def test_statistics_are_found_above_a_remark_of_several_lines():
    assert hours(f"{HEAD}{FIRST}{SECOND}Mean,4.17,45.3\n\nNote: in May\nearly, and dry\n")[0] == CLEAN


def test_a_total_of_numbers_with_units():
    text = "name,x,y\na,1 mm,2 kg\nb,2.5 mm,3 kg\nc,3 mm,7 kg\nTotal,6.5 mm,12 kg\n"
    assert read_text(text).data.exclusions.tolist() == [0, 0, 0, Exclusion.TOTAL]


def test_a_total_that_adds_up_nothing_is_pointed_out():
    assert "Row 8, “Total”, does not add up" in hours(f"{HEAD}{FIRST}{SECOND}Total,7,70\n")[1]


@pytest.mark.parametrize(
    "last",
    [
        "Min,5,40\nMax,7,61\n",
        "Total Recall,2,9\nAll Saints,3,4\n",
        "Max,8,90\nNed,1,4\n",
        "Gus,1,2\nMax,8,90\n",
    ],
)
def test_a_name_alone_does_not_make_a_summary(last):
    values, notes = hours(HEAD + FIRST + SECOND + last)
    assert (len(values), notes) == (8, "")


def test_classes_may_be_called_total_and_average():
    kinds = ["partial", "total", "average"] * 4
    text = "hours,score,kind\n" + "".join(f"{i + 1},{i * i},{kind}\n" for i, kind in enumerate(kinds))
    assert hours(text) == (list(range(1, 13)), "")


def test_numbers_that_happen_to_add_up_are_data():
    assert hours("hours,score\n1,2\n2,4\n3,6\n6,12\n") == ([1, 2, 3, 6], "")


@pytest.mark.parametrize("last", ["N", "average", "ALL", "Total"])
@pytest.mark.parametrize("seed", range(10))
def test_a_table_sorted_by_class_keeps_its_last_class(last, seed):
    values = np.random.default_rng(seed).integers(1, 11, 20).tolist()
    rows = (f"{value},{'Y' if row < 10 else last}\n" for row, value in enumerate(values))
    assert hours("hours,kind\n" + "".join(rows)) == (values, "")


def test_a_point_at_the_origin_is_no_total_of_centred_data():
    text = "hours,y,name\n1,1,a\n-1,1,b\n-1,-1,c\n1,-1,d\n2,0,e\n-2,0,f\n0,0,o\n"
    assert hours(text) == ([1, -1, -1, 1, 2, -2, 0], "")


def test_labels_of_statistics_do_not_make_a_column_text():
    data = read_text("x,y\n1,2\n2,4\n3,9\nMean,5\nMin,2\nMax,9\nN,3\n").data
    assert (data["x"].labels, np.count_nonzero(data.exclusions)) == (None, 4)
