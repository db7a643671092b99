"""Row weights in the window."""

from dataclasses import replace

import numpy as np
import pytest

from linviz.data.dataset import Column, Dataset
from linviz.gui.panels.row_weights import RowWeightsControl
from linviz.plots.marker_scales import marker_scales
from linviz.scene.question_edits import with_row_weights
from linviz.scene.scene import Scene
from linviz.scene.specification import RowWeights, Specification
from linviz.solver import Settings

COLUMNS = {"dose": [1, 2, 3, 4], "n": [40, 50, 40, 10], "died": [3, 20, 31, 9]}
DATA = Dataset.of(Column.of_numbers(name, values) for name, values in COLUMNS.items())
DOSES = Scene(DATA, Specification.of_columns("died", ["dose"]), Settings("regression"))
TRIALS = with_row_weights(DOSES, RowWeights("trials", "n"))


def choose(box, value):
    box.setCurrentIndex(box.findData(value))


def test_a_kind_takes_effect_with_its_column_and_a_wrong_column_is_refused(window, show):
    show(DOSES)
    control, document, refusals = window.findChild(RowWeightsControl), window.document, []
    document.refused.connect(refusals.append)
    choose(control.kind, "trials")
    assert document.scene.specification.row_weights is None
    choose(control.column, "dose")
    assert "“died” has 3 successes in row 1" in refusals[0]
    choose(control.column, "n")
    assert (document.scene.settings.model, document.scene.specification) == ("logistic", TRIALS.specification)
    document.undo()
    assert control.kind.currentData() is None


@pytest.mark.parametrize(("height", "died"), [(0.7, 35), (1.15, 50), (-0.1, 0)])
def test_dragging_a_proportion_changes_its_successes(window, mouse, show, height, died):
    show(replace(TRIALS, locked=False))
    mouse.drag((2, 0.4), (2, height))
    data = window.document.scene.data
    assert (data["died"].values.tolist(), data["n"].values[1]) == ([3, died, 31, 9], 50)


def test_a_click_adds_one_trial(window, mouse, show):
    show(replace(TRIALS, locked=False))
    mouse.click((1.5, 0.95))
    data = window.document.scene.data
    assert (data["died"].values[4], data["n"].values[4]) == (1, 1)


def test_marker_area_is_proportional_to_weight():
    scales = marker_scales(np.array([1.0, 4.0, np.nan]))
    assert (scales[1] ** 2 / scales[0] ** 2, scales[2]) == pytest.approx((4, 1), rel=0.1)
