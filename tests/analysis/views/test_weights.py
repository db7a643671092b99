from dataclasses import replace

import numpy as np
import pytest
from matplotlib.path import Path

from linviz.analysis.result import Pipeline, analyse
from linviz.analysis.views.landscape import Landscape
from linviz.analysis.views.training import stepping
from linviz.analysis.views.weights import WeightsStudy
from linviz.progress import unwatched
from linviz.scene.scene import Line
from linviz.solver import training_losses
from tests.scenes import blobs, sample

LOSSES = {
    "logistic": lambda z, y: np.logaddexp(0, z) - y * z,
    "least-squares": lambda z, y: (z - y) ** 2 / 2,
    "svm": lambda z, y: np.maximum(0, 1 - (2 * y - 1) * z),
}


def objective(result, parameters, strength=0.0):
    points, weights = result.rows.train, parameters[:2]
    losses = LOSSES[result.scene.settings.model](points.X @ weights + parameters[2], points.y)
    return (losses.sum() + strength / 2 * weights @ weights) / len(losses)


@pytest.mark.parametrize("axes", [(0, 1), (2, 0)])
@pytest.mark.parametrize(
    ("settings", "strength"),
    [({"l2": 3.0}, 3.0), ({"model": "least-squares"}, 0.0), ({"model": "svm", "cost": 0.5}, 2.0)],
)
def test_each_contour_is_a_level_of_the_objective_and_they_ring_the_optimum(settings, strength, axes):
    result = analyse(blobs(**settings).showing(weight_axes=axes))
    finding = WeightsStudy().run(result)
    best, levels = objective(result, finding.held, strength), []
    for band in finding.bands[:1] + np.split(
        finding.contours, np.flatnonzero(np.isnan(finding.contours[:, 0]))
    ):
        parameters = np.tile(finding.held, (len(band), 1))
        parameters[:, axes] = band
        rises = [objective(result, row, strength) - best for row in parameters if np.isfinite(row).all()]
        if rises:
            assert np.sqrt(rises) == pytest.approx(np.sqrt(np.median(rises)), rel=0.1, abs=0.012)
            levels.append(np.median(rises))
    assert len(levels) > 10
    assert Path(finding.bands[0]).contains_point(finding.best)


def test_heights_are_the_objective_and_a_sample_keeps_the_optimum_in_place():
    for count, tolerance in ((300, 1e-6), (30_000, 0.05)):
        result = analyse(blobs(count))
        fit = result.fit
        landscape, best = Landscape(fit, fit, result.rows.train, (0, 2)), fit.solution.parameters
        shifts = np.array([(0, 0), (0.01, 0), (-0.01, 0), (0, 0.05), (0, -0.05), (0.3, -1)])
        heights = landscape.heights(landscape.centre + shifts, unwatched)
        expected = [objective(result, best + np.array([w, 0, b])) for w, b in shifts]
        assert heights == pytest.approx(expected, rel=tolerance)
        assert heights[0] == pytest.approx(expected[0], rel=1e-6)
        assert heights.argmin() == 0


def test_the_path_and_the_step_on_show_lie_on_a_map_that_is_made_once():
    scene, pipeline, study = blobs(optimizer="gd", epochs=50), Pipeline(), WeightsStudy()
    whole, early = study.run(pipeline.run(scene)), study.run(pipeline.run(replace(scene, threshold=0.7), 1))
    points = whole.result.rows.train
    assert early.here == pytest.approx(0.1 * points.X.T @ (points.y - 0.5) / len(points.y))
    assert whole.best == pytest.approx(analyse(blobs()).fit.weights)
    assert early.bands is whole.bands
    assert "b is held at the best fit; the path is projected" in whole.caption


def test_a_line_by_hand_holds_the_other_parameter():
    finding = WeightsStudy().run(analyse(replace(blobs(), my_line=Line((1.0, 2.0), -7.0))))
    assert finding.here.tolist() == [1, 2]
    assert finding.parameters_at(np.array([0.123456, 3.0])).tolist() == [0.123, 3, -7]


def test_an_intercept_that_is_fixed_is_no_axis():
    finding = WeightsStudy().run(analyse(blobs(intercept=False).showing(weight_axes=(2, 1))))
    assert finding.names == ("w₂", "w₁")
    assert "two parameters" in WeightsStudy().run(analyse(sample("Three students").solving(intercept=False)))


@pytest.mark.parametrize("reduction", ["mean", "sum"])
def test_switching_to_descent_picks_a_rate_that_does_not_diverge(reduction):
    scene = sample("Anscombe's quartet I").solving(reduction=reduction)
    assert analyse(scene.solving(optimizer="gd")).status == "diverged"
    trained = analyse(stepping(scene, analyse(scene)))
    assert (np.diff(training_losses(trained.fit, trained.rows.train)) < 0).all()
