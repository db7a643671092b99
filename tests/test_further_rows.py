"""Rows to predict and pasted rows are read as their table was."""

import csv
import io
import json

import pytest

from linviz.data.errors import DataError
from linviz.data.reading import read_text
from linviz.fit_command import fit_command
from linviz.scene import edits
from linviz.scene.new_scenes import predicting
from linviz.scene.pasting import read_rows


def table(cells, separator=";"):
    return f"x{separator}y\n" + "".join(f"{x}{separator}{y}\n" for y, x in enumerate(cells.split("|"), 1))


@pytest.fixture(params=["table", "project"])
def predict(request, tmp_path, capsys):
    def predict(fitted, new, *reading, formula="y ~ x"):
        path, rows, project = tmp_path / "fitted.csv", tmp_path / "new.csv", tmp_path / "saved.linviz"
        path.write_text(fitted, encoding="utf-8")
        rows.write_text(new, encoding="utf-8")
        arguments = [str(path), "--model", "regression", "--formula", formula, *reading]
        if request.param == "project":
            assert fit_command([*arguments, "--save", str(project)]) == 0
            arguments = [str(project)]
            capsys.readouterr()
        status = fit_command([*arguments, "--predict", str(rows)])
        out, err = capsys.readouterr()
        return err if status else list(csv.reader(io.StringIO(out)))[1:]

    return predict


@pytest.mark.parametrize(
    ("fitted", "reading", "new", "read_as"),
    [
        ("20:00|25:00|30:00", (), "x\n22:30", "0:22:30"),
        ("20:00|25:00|30:00", (), "22:30", "0:22:30"),
        ("8:00|9:00|24:00", (), "x\n25:30", "25:30:00"),
        ("3:41.25|3:45.10|3:50.00", (), "x\n3:44", "0:03:44"),
        ("2:00|3:00|5:00", ("--durations", "m:ss"), "x\n4:00", "0:04:00"),
        ("01/13/2024|01/14/2024|03/15/2024", (), "x\n02/03/2024", "2024-02-03"),
        ("13/01/2024|14/01/2024|15/03/2024", (), "x\n02/03/2024", "2024-03-02"),
        ("01/13/2024|01/14/2024|03/15/2024", (), "x\n02/03/2024\n13/03/2024", "2024-03-02"),
        ("45000|45010|45030", ("--type", "x=date"), "x\n45001", "2023-03-16"),
        ("20240131|20240199|20240250", (), "x\n20240201", "20240201"),
        ("1,5|2,5|3000,5", (), "x\n1,234", "1.234"),
        ("1,5|2,5|3000,5", (), "x;z\n1.234;a", "1234"),
        ("1,5|2,5|3000,5", (), "x,z\n1.234,a", "1.234"),
        ("1.5|2.5|3,000.5", (), "x;z\n1,234;a", "1234"),
        ("1.5|2.5|3.5", (), "x;z\n1,234;a\n1,5;b", "1.234"),
        ("1.100|2.200|3.300", ("--decimal", ","), "x\n1.234", "1234"),
        ("1|2|3|4|-999|-999", (), "x;z\n-999;a\n2;b", ""),
        ("1|2|3|4|-999|-999", ("--keep", "x"), "x\n-999\n1\n2\n3\n-999", "-999"),
        ("5 kg|5 lb|5 kg|5 lb", ("--type", "x=category"), "x\n5 kg", "5 kg"),
        ("New York|Rome|New York|Rome", (), "x\nNew York", "New York"),
        ("Oslo|Rome|Oslo|Rome", (), "Rome\nOslo", "Rome"),
        ("1|2|77|4", ("--missing", "77"), "x;z\n77;a\n2;b", ""),
        ("13/01/30|14/01/50|15/03/70", (), "x\n15/03/44", "1944-03-15"),
        ("13/01/52|14/01/80|15/03/10", (), "x\n15/03/05\n15/03/53", "2005-03-15"),
        ("M|m|M|m", (), "x\nm\nM\nM\nf", "m"),
        ("Yes|No|Yes|No", (), "x\nno.", "No"),
        ("NA|EU|AS|NA|EU|AS", (), "x\nNA", "'NA"),
        ("NA|EU|AS|NA|EU|AS", (), "x;z\nNA;1", "'NA"),
        ("+|-|+|-", (), "x;z\n-;1", "'-"),
        ("5%|6%|8%", (), "x\n0.5\n7", "0.5"),
        ("29|11|40", (), "x\n25%", "25"),
        ("0.5%|0.6%|0.8%", (), "x\n0.7", "0.7"),
        ("01|1|01|1", ("--type", "x=category"), "x\n01", "01"),
    ],
)
def test_what_was_decided_for_a_feature_settles_the_new_rows(predict, fitted, reading, new, read_as):
    rows = predict(table(fitted), f"{new}\n", *reading)
    assert rows[0][0] == read_as
    assert bool(rows[0][-1]) == bool(read_as)


def test_a_chosen_separator_parts_the_new_rows_too(predict):
    assert predict(table("1|2|4", "^"), "z^x\na^3\n", "--separator", "^")[0][:2] == ["a", "3"]


def test_a_fit_on_iso_dates_does_not_settle_day_and_month(predict):
    assert "could be" in predict(table("2024-01-13|2024-01-14|2024-03-15"), "x\n02/03/2024\n")


def test_shares_are_not_taken_for_percentages(predict):
    assert "could be a share" in predict(table("5%|6%|8%"), "x\n0.05\n0.07\n")


@pytest.mark.parametrize(("fitted", "new"), [("0.29|0.11|0.4", "1.2%"), ("1.05|1.2|0.98", "110%")])
def test_percentages_are_not_taken_for_shares(predict, fitted, new):
    assert "seems to hold shares" in predict(table(fitted), f"x\n{new}\n")


@pytest.mark.parametrize("new", ["2020\n3\n5\n", "2020;2019\n3;1\n5;2\n"])
def test_a_header_of_numbers_is_known_by_the_features_names(predict, new):
    rows = predict("id;2020;y\na;1.5;1\nb;2.5;2\nc;4.5;3\n", new, formula="y ~ `2020`")
    assert [row[0] for row in rows] == ["3", "5"]


def test_pasted_levels_join_those_of_any_category():
    scene = predicting(read_text("a,b,x,y\nYes,Oslo,1,1.5\nNo,Rome,2,2.5\nYes,Rome,4,4.5\n"), "y")
    data = edits.append_table(scene, read_rows("yes\trome\t3\t2\n", scene).data).data
    assert (data["a"].labels, data["b"].labels) == (("No", "Yes"), ("Oslo", "Rome"))


def test_rows_in_another_unit_are_refused(predict):
    assert "“kg” in the table but in “lb”" in predict(table("5 kg|6 kg|8 kg"), "x\n12 lb\n")


@pytest.mark.parametrize(
    "cells",
    [
        "01234|90210|00501",
        "00|01|01",
        "1234567890123456789|1234567890123456788|5",
        "1001|1002|1003b",
        "1|2|3|4|99999",
        "20240131|20240201",
        "31.01.2024|01.02.2024",
        "12m|13m",
        "ab|AB|cd",
        "01234|02222|Total",
    ],
)
def test_other_columns_come_back_as_they_were_written(predict, cells):
    rows = predict(table("1|2|4"), table(cells).replace("x;y", "key;x"))
    assert "|".join(row[0] for row in rows) == cells


def test_the_levels_01_and_1_have_a_prediction_each(predict):
    rows = predict("x,y\n01,1\n1,10\n01,3\n1,12\n", "x\n1\n01\n", formula="y ~ C(x)")
    assert [(row[0], round(float(row[1]))) for row in rows] == [("1", 11), ("01", 2)]


def test_a_filter_reads_a_duration_as_its_column_was(tmp_path, capsys):
    (path := tmp_path / "laps.csv").write_text(table("10:00|12:00|15:00|30:00"))
    assert (
        fit_command(
            [str(path), "--model", "regression", "--formula", "y ~ x", "--where", "x < 20:00", "--json"]
        )
        == 0
    )
    assert json.loads(capsys.readouterr().out)["rows_excluded"] == 1


@pytest.mark.parametrize("header", ["zip\tlap\ty\n", ""])
def test_pasted_rows_keep_identifiers_and_follow_the_table(header):
    scene = predicting(read_text("zip,lap,y\n01234,20:00,1.5\n90210,25:00,2.5\n10001,30:00,4.5\n"), "y")
    data = edits.append_table(scene, read_rows(f"{header}00501\t22:30\t2\n", scene).data).data
    assert [data["zip"].text(0), data["zip"].text(3), data["lap"].text(3)] == ["01234", "00501", "0:22:30"]


def test_pasted_rows_in_another_unit_are_refused():
    scene = predicting(read_text("mass,y\n5 kg,1.5\n6 kg,2.5\n8 kg,4.5\n"), "y")
    with pytest.raises(DataError, match="converts no unit"):
        read_rows("mass\ty\n12 lb\t2\n", scene)


def test_a_typed_identifier_keeps_its_zero():
    scene = predicting(read_text("zip,x,y\n01234,1,1.5\n90210,2,2.5\n10001,4,4.5\n"), "y")
    assert edits.type_cell(scene, 1, "zip", "00501").data["zip"].text(1) == "00501"
