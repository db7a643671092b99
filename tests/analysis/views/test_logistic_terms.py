from dataclasses import replace

import numpy as np
import pytest

from linviz.analysis.my_line import objective_values, with_manual_line
from linviz.analysis.result import analyse
from linviz.analysis.views.logistic_terms import turning_point
from linviz.analysis.views.scores import ScoresCalculator
from tests.scenes import blobs


def view(scene, mode):
    return ScoresCalculator().run(analyse(scene.with_display(scores_mode=mode)))


def test_each_point_lies_on_the_log_loss_of_its_class():
    data = view(blobs(), "probability")
    (p, loss), y = data.coordinates(data.drawn_rows), data.result.rows.used.y
    assert loss == pytest.approx(-np.log(np.where(y, p, 1 - p)))
    negative, positive = data.curves
    assert np.exp(-positive.ys) == pytest.approx(positive.xs)
    assert np.exp(-negative.ys) == pytest.approx(1 - negative.xs)


@pytest.mark.parametrize(
    ("mode", "key", "sign"), [("sigmoid", "sigmoid-sum", 1), ("log-sigmoid", "log-loss", -1)]
)
def test_the_points_heights_add_up_to_the_objective(mode, key, sign):
    data = view(blobs(), mode)
    assert data.coordinates(data.drawn_rows)[1].sum() == pytest.approx(
        sign * objective_values(data.result)[key]
    )


@pytest.mark.parametrize("settings", [{}, {"intercept": False}, {"model": "least-squares"}])
def test_the_sum_at_an_angle_is_that_of_a_line_placed_there(settings):
    scene = replace(blobs(**settings), threshold=0.6)
    data = view(scene, "angle")
    angle, height = max(data.peaks, key=lambda peak: peak[1])
    weights = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    placed = with_manual_line(scene, weights, data.result.cutoff - weights @ turning_point(data.result))
    assert objective_values(analyse(placed))["sigmoid-sum"] == pytest.approx(height)
    assert np.interp(data.handle[0], *data.curves[0][:2]) == pytest.approx(data.handle[1], rel=1e-3)


@pytest.mark.parametrize("mode", ["probability", "sigmoid", "log-sigmoid", "angle"])
def test_three_classes_get_a_reason_in_place_of_a_picture(mode):
    assert "two sides" in view(blobs(50, "ABC"), mode)
