from dataclasses import replace

import numpy as np
import pytest

from linviz.analysis.readout import describe_held, describe_place, describe_row
from linviz.analysis.result import analyse
from linviz.data.reading import read_text
from linviz.scene.new_scenes import REGRESSION, scene_of_table
from linviz.scene.question_edits import with_formula
from linviz.scene.scene import ManualLine

TIMES = """start,day,lap,y
2024-01-31 13:05,2024-01-01,0:01:02.75,1
2024-01-31 14:05,2024-01-02,0:01:03.25,2
2024-01-31 16:05,2024-01-05,0:01:02.1,2
"""


def scene_for(formula):
    return with_formula(scene_of_table(read_text(TIMES), REGRESSION), formula)


def test_a_rows_dates_and_durations_are_shown_as_they_are():
    _, cells = describe_row(scene_for("y ~ start + lap"), 0)
    assert cells == ["start = 2024-01-31 13:05:00", "y = 1", "lap = 0:01:02.75"]


@pytest.mark.parametrize(("column", "shown"), [("start", "2024-01-31 14:24:00"), ("day", "2024-02-01")])
def test_a_place_has_a_time_of_day_only_if_its_column_has(column, shown):
    result = analyse(scene_for(f"y ~ {column}"))
    assert describe_place(result, np.array([19753.6000001, 1])).startswith(f"({shown})")


def test_a_held_duration_keeps_its_fraction_of_a_second():
    assert describe_held(scene_for("y ~ day + lap")) == "lap held at 0:01:02.7"


def test_my_line_has_a_value_while_gaps_leave_a_category_no_level():
    scene = scene_of_table(read_text("x,g,y\n1,a,\n2,b,\n3,,1\n4,,2\n"), REGRESSION)
    result = analyse(replace(with_formula(scene, "y ~ x + g"), my_line=ManualLine((2.0,), 1.0)))
    assert describe_place(result, np.array([3.0, 1.0])) == "(3.000)   ŷ = 7.000"
    assert "has a gap" in result.message
