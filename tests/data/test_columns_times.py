"""Dates and durations, as people save and type them."""

import io
from datetime import date, datetime, time, timedelta

import numpy as np
import openpyxl
import pytest

from linviz.data.column_selection import choose_columns
from linviz.data.dataset import Column
from linviz.data.errors import AmbiguousDates, DataError
from linviz.data.kinds import format_value, parse_value
from linviz.data.reading import ReadOptions, read_table, read_text
from linviz.data.writing import write_csv
from linviz.scene.edits import append_table, type_cell
from linviz.scene.new_scenes import from_table
from linviz.scene.pasting import read_rows
from linviz.scene.question_edits import with_filter, with_formula

MOMENTS = [datetime(2023, 10, 31, 13, 5), datetime(2024, 2, 29, 0, 30), datetime(2024, 5, 3, 12, 0)]
AMBIGUOUS = "day,x,y\n01/02/2024,1.5,2.5\n03/05/2024,2.5,3.1\n02/07/2024,3.5,7.5\n"


def days(*moments):
    return [(moment - datetime(1970, 1, 1)) / timedelta(days=1) for moment in moments]


def column_of(cells, **options):
    text = "when;y\n" + "".join(f"{cell};{n}.5\n" for n, cell in enumerate(cells))
    return read_text(text, ReadOptions(**options)).data["when"]


def shown(column):
    return [column.text(row) for row in range(len(column.values))]


@pytest.mark.parametrize(
    "clock", ["", "T%H:%M:%SZ", " %H:%M", " %I:%M %p", ", %I:%M:%S%p", " %H:%M:%S.000 UTC", "T%H%M%S+00:00"]
)
@pytest.mark.parametrize(
    "day",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%d.%m.%Y",
        "%m/%d/%Y",
        "%d/%m/%y",
        "%m-%d-%y",
        "%d-%b-%y",
        "%d%b%Y",
        "%B %d, %Y",
        "%a, %d %b %Y",
        "%Y%m%d",
    ],
)
def test_each_format_gives_the_same_days(day, clock):
    column = column_of(moment.strftime(day + clock) for moment in MOMENTS)
    assert column.kind == "date"
    assert column.values.tolist() == [d if clock else d // 1 for d in days(*MOMENTS)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("2024-01|2024-12", "2024-01-01|2024-12-01"),
        ("2024M01|3/2024|Jan 2025|Feb-25", "2024-01-01|2024-03-01|2025-01-01|2025-02-01"),
        ("2024Q1|2024-Q2|Q4 2024", "2024-01-01|2024-04-01|2024-10-01"),
        ("3. März 2021|1er août 2021|5 de enero de 2022", "2021-03-03|2021-08-01|2022-01-05"),
        ("March 3rd, 2021|Sept. 5, 2021 3 p.m.|2021年3月4日", "2021-03-03|2021-09-05 15:00:00|2021-03-04"),
        ("2024-01-01T01:00+02:00|2024-07-01 12:00 EDT", "2023-12-31 23:00:00|2024-07-01 16:00:00"),
        ("Jan-49|Dec-68|Jan-69|Dec-04", "1949-01-01|1968-12-01|1969-01-01|2004-12-01"),
        ("2024-01-05|NA|2024-02-30|2024-03-01|9999-12-31", "2024-01-05|||2024-03-01|"),
        ("2024-01-05|today|2024-03-01", "2024-01-05||2024-03-01"),
        ("0:10:26|27:00:01.5|-0:00:30|1 day, 2:00:00", "0:10:26|27:00:01.5|-0:00:30|26:00:00"),
        ("8:30|12:15 am|1 pm", "8:30:00|0:15:00|13:00:00"),
        ("59:30|1:02:10|3:41.25", "0:59:30|1:02:10|0:03:41.25"),
    ],
)
def test_other_ways_to_write_a_time(cells, expected):
    assert shown(column_of(cells.split("|"))) == expected.split("|")


@pytest.mark.parametrize(
    "cells", ["2008-09|2009-10|2010-11", "May|June|July", "5 May|6 May", "1-5|6-10", "3:1|2:0"]
)
def test_text_that_only_resembles_dates_stays_text(cells):
    assert column_of(cells.split("|")).kind == "category"


def test_the_meaning_of_a_time_in_two_parts_is_noted_and_can_be_overruled():
    assert "hours and minutes" in column_of(["4:30", "5:10"]).notes[0]
    assert column_of(["4:30", "5:10"], durations="m:ss").values.tolist() == [270, 310]


def test_one_cell_far_down_settles_the_order():
    cells = [f"{1 + n % 12}/{1 + n // 12 % 12}/{1900 + n // 144}" for n in range(5_000)]
    assert column_of([*cells[:3_001], "1/13/2024", *cells[3_001:]]).text(1) == "1900-02-01"


def test_ambiguous_dates_stop_only_what_uses_them():
    scene = from_table(read_text(AMBIGUOUS))
    assert (scene.features, scene.target) == (("x",), "y")
    assert with_formula(scene, "y ~ . - day").features == ("x",)
    for use, text in ((with_formula, "y ~ day"), (with_formula, "y ~ ."), (with_filter, "day > 2024-01-01")):
        with pytest.raises(DataError, match="“01/02/2024” could be 2024-02-01 or 2024-01-02"):
            use(scene, text)
    with pytest.raises(AmbiguousDates):
        from_table(read_text("day,y\n01/02/2024,2.5\n03/05/2024,3.1\n"))


def test_the_chosen_order_applies_where_the_cells_do_not_settle_it():
    assert column_of(["01/02/2024", "03/05/2024"], dates="mdy").text(0) == "2024-01-02"
    assert column_of(["01/02/2024", "13/05/2024"], dates="mdy").text(0) == "2024-02-01"
    assert column_of(["23-10-31", "23-11-09", "24-01-02"]).ambiguity
    assert column_of(["23-10-31", "23-11-09", "24-01-02"], dates="ymd").text(0) == "2023-10-31"


def test_cells_in_both_orders_are_not_read_in_secret():
    assert "“01/13/2024”" in column_of([*(f"{day}/01/2024" for day in range(1, 30)), "01/13/2024"]).ambiguity


def test_numbers_are_dates_only_if_all_are_valid_and_the_guess_can_be_reversed():
    cells = [20240131, 20240229]
    assert "20240131 is 2024-01-31" in column_of(cells).notes[0]
    assert column_of([*cells, 20240230]).kind == "number"
    assert column_of(cells, keep=("when",)).values.tolist() == cells
    assert column_of(cells, types=(("when", "number"),)).values.tolist() == cells


@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        ("4|6|4", "category", "4|6|4"),
        ("1 kg|2 lb", "category", "1 kg|2 lb"),
        ("01/02/2024|03/05/2024", "category", "01/02/2024|03/05/2024"),
        ("1|low|high|2", "number", "1|||2"),
        ("1970-01-03|1970-01-04", "number", "2|3"),
        ("1999|2000", "date", "1999-01-01|2000-01-01"),
        ("45322|45322.5", "date", "2024-01-31|2024-01-31 12:00:00"),
        ("90|3600", "duration", "0:01:30|1:00:00"),
    ],
)
def test_a_kind_can_be_overruled(cells, kind, expected):
    column = column_of(cells.split("|"), types=(("WHEN", kind),))
    assert (column.kind, column.is_numeric) == (kind, kind != "category")
    assert shown(column) == expected.split("|")


@pytest.mark.parametrize(
    ("cells", "kind", "says"),
    [("1 kg|2 lb", "number", "mixes"), ("a|b", "number", "“a”"), ("1|2", "date", "“1”")],
)
def test_a_kind_that_the_cells_cannot_have_is_refused(cells, kind, says):
    with pytest.raises(DataError, match=says):
        column_of(cells.split("|"), types=(("when", kind),))


def test_dates_are_default_features_only_where_numbers_are_lacking():
    def chosen(text):
        return choose_columns(read_text(text).data, regression=True)

    assert chosen("d,a,b\n2024-01-01,1.5,2\n2024-01-02,2.5,3") == (("a",), "b")
    assert chosen("a,d\n1.5,2024-01-01\n2.5,2024-01-02") == (("d",), "a")
    assert chosen("km,t\n1.5,0:10:00\n2.5,0:20:00") == (("km",), "t")
    assert chosen("d,a,b\n20240101,1.5,2\n20240102,2.5,3") == (("d",), "a")


def test_a_total_below_dates_is_a_gap_in_them():
    data = read_text("d,a\n13/01/2024,1\n14/01/2024,2\n15/01/2024,4\nTotal,7").data
    assert shown(data["d"]) == ["2024-01-13", "2024-01-14", "2024-01-15", ""]


def test_a_workbook_gives_its_date_and_time_cells(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["day", "moment", "clock", "lap", "y"])
    for n, moment in enumerate(MOMENTS):
        book.active.append([date(2024, 1, n + 1), moment, time(8, n), timedelta(hours=23 + n), n])
    book.save(tmp_path / "a.xlsx")
    data = read_table(tmp_path / "a.xlsx").data
    assert data["day"].text(1) == "2024-01-02"
    assert data["moment"].values.tolist() == days(*MOMENTS)
    assert (data["clock"].values[1], data["lap"].values[2]) == (28_860, 90_000)


def test_saved_csv_reads_back_the_same():
    micros = np.random.default_rng(0).integers(0, 2 * 10**15, 50)
    columns = [
        Column("day", np.append(micros // 86_400e6 - 40_000, np.nan), declared_kind="date"),
        Column("moment", np.append(micros / 86_400e6, 3), declared_kind="date"),
        Column("lap", np.append((micros % 10**8 - 10**7) / 1e3, np.nan), declared_kind="duration"),
    ]
    write_csv(stream := io.StringIO(), columns)
    for written, read in zip(columns, read_text(stream.getvalue()).data.columns, strict=True):
        assert read.kind == written.kind
        np.testing.assert_array_equal(read.values, written.values)


def test_typed_values():
    assert format_value(parse_value("31 Jan 2024 1:05 pm", "date"), "date") == "2024-01-31 13:05:00"
    assert parse_value("1:00:30", "duration") == parse_value("3630", "duration") == 3_630
    for text, kind, says in (
        ("1/2/2024", "date", "could be"),
        ("5", "date", "not a"),
        ("x", "duration", "not a"),
    ):
        with pytest.raises(DataError, match=says):
            parse_value(text, kind)


def test_dates_are_filtered_typed_pasted_and_used_as_levels():
    scene = from_table(
        read_text("d,y,t\n2024-01-30,1.5,0:10:00\n2024-01-31,2.5,0:20:00\n2024-02-01,3.1,0:30:00")
    )
    for model in (scene, with_formula(scene, "y ~ C(d)")):
        where = with_filter(model, "d >= 2024-01-31 and t < 0:25:00").specification.where
        assert where.evaluate(model.data).passes.tolist() == [False, True, False]
    assert type_cell(scene, 0, "d", "13.1.2024").data["d"].text(0) == "2024-01-13"
    assert append_table(scene, read_rows("2/13/2024,4,0:01:00", scene).data).data["d"].text(3) == "2024-02-13"
    with pytest.raises(DataError, match="numbers where the column “d” holds dates"):
        read_rows("5,4,0:01:00", scene)


@pytest.mark.parametrize(
    "text",
    [
        "5 Jan 2024,1.5\n6 Jan 2024,2.5\n7 Jan 2024,3",
        "day\n5 Jan 2024\n6 Jan 2024\n7 Jan 2024",
        "day,y\n2024-01-05,about 1\n2024-01-06,2.5\n2024-01-07,3",
        "2024-01-05,0:10:00\n2024-01-06,0:12:00\n2024-01-07,0:11:00",
    ],
)
def test_a_date_is_neither_split_nor_taken_for_a_name(text):
    assert shown(read_text(text).data.columns[0]) == ["2024-01-05", "2024-01-06", "2024-01-07"]
