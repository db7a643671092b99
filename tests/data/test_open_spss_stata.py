"""Files of SPSS, Stata and R."""

import bz2
import gzip
import lzma
from datetime import date, datetime, time

import pandas as pd
import pyreadstat
import pytest

from linviz.data.errors import DataError
from linviz.data.reading import ReadOptions, read_table

WRITERS = [pyreadstat.write_sav, pyreadstat.write_dta]


def shown(column):
    return [column.text(row) for row in range(len(column.values))]


def survey(write, path):
    frame = pd.DataFrame(
        {
            "sex": [1, 2, 2],
            "mood": [1, 4, 7],
            "town": ["Köln", "", "Bonn"],
            "day": [date(2024, 1, 31), None, date(1955, 3, 1)],
            "moment": [datetime(2024, 1, 31, 13, 5, second) for second in range(3)],
        }
    )
    write(frame, path, variable_value_labels={"sex": {1: "male", 2: "NA"}, "mood": {1: "bad", 7: "good"}})
    return path


@pytest.mark.parametrize("write", WRITERS)
def test_labels_and_dates_are_read_whatever_the_file_is_called(write, tmp_path):
    path = survey(write, tmp_path / "опрос.csv")
    data = read_table(path).data
    assert shown(data["sex"]) == ["male", "NA", "NA"]
    assert shown(data["mood"]) == ["1", "4", "7"]
    assert "1 = bad" in data["mood"].notes[0]
    assert shown(data["town"]) == ["Köln", "", "Bonn"]
    assert shown(data["day"]) == ["2024-01-31", "", "1955-03-01"]
    assert data["moment"].text(2) == "2024-01-31 13:05:02"
    assert shown(read_table(path, ReadOptions(types=(("sex", "number"),)), max_rows=2).data["sex"]) == [
        "1",
        "2",
    ]


def test_spss_gaps_and_times(tmp_path):
    frame = pd.DataFrame({"age": [30, 77, 98.0], "lap": [time(0, 1, 30)] * 3})
    pyreadstat.write_sav(
        frame, tmp_path / "a", missing_ranges={"age": [{"lo": 90, "hi": 99}, 77]}, compress=True
    )
    data = read_table(tmp_path / "a").data
    assert shown(data["age"]) == ["30", "", ""]
    assert (data["lap"].kind, data["lap"].values[0]) == ("duration", 90)


def test_stata_gaps(tmp_path):
    frame = pd.DataFrame({"age": [30.0, "a", 41.0]})
    pyreadstat.write_dta(frame, tmp_path / "a", missing_user_values={"age": ["a"]})
    assert shown(read_table(tmp_path / "a").data["age"]) == ["30", "", "41"]


def test_stata_periods_start_on_their_first_day(tmp_path):
    days, units = ["1955-01-01", "2024-07-01"], ["tc", "td", "tw", "tm", "tq", "th"]
    frame = pd.DataFrame({unit: pd.to_datetime(days) for unit in units})
    frame.to_stata(
        tmp_path / "a", convert_dates={unit: unit for unit in units}, write_index=False, version=114
    )
    assert list(map(shown, read_table(tmp_path / "a").data.columns)) == [days] * len(units)


@pytest.mark.parametrize("write", WRITERS)
def test_a_file_that_is_cut_short_gets_a_message(write, tmp_path):
    whole = survey(write, tmp_path / "a").read_bytes()
    (tmp_path / "a").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(DataError, match=r"(SPSS|Stata) file is damaged"):
        read_table(tmp_path / "a")


def test_a_file_that_crashes_readstat_gets_a_message(tmp_path):
    damaged = bytearray(survey(pyreadstat.write_sav, tmp_path / "a").read_bytes())
    damaged[212] = 127  # a numeric variable now claims to be text
    (tmp_path / "a").write_bytes(damaged)
    with pytest.raises(DataError, match="SPSS file is damaged"):
        read_table(tmp_path / "a")


def test_the_limits_hold(tmp_path):
    pyreadstat.write_dta(pd.DataFrame({f"v{n}": [1.0] for n in range(1_001)}), tmp_path / "a")
    with pytest.raises(DataError, match="1,001 columns"):
        read_table(tmp_path / "a")


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize(("start", "name"), [(b"X\n\0\0\0\3", "rds"), (b"RDX3\nX\n\0\0\0\3", "RData")])
def test_an_r_data_file_is_named(compress, start, name, tmp_path):
    (tmp_path / "a").write_bytes(compress(start + bytes(100)))
    with pytest.raises(DataError, match=rf"R data file \(\.{name}\)"):
        read_table(tmp_path / "a")


def test_another_compressed_file_is_to_be_unpacked(tmp_path):
    (tmp_path / "a").write_bytes(gzip.compress(b"x,y\n1,2\n")[:12])
    with pytest.raises(DataError, match="compressed"):
        read_table(tmp_path / "a")
