from dataclasses import replace

import numpy as np
import pytest
from matplotlib.path import Path

from linviz.analysis.result import Pipeline, analyse
from linviz.analysis.views.loss_surface import LossSurface
from linviz.analysis.views.training import with_gradient_descent
from linviz.analysis.views.weights import WeightsCalculator
from linviz.progress import ignore_progress
from linviz.scene.scene import ManualLine
from linviz.solver import Problem, Settings, solve, training_losses
from tests.scenes import blobs, sample
from tests.tables import mixed_scene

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
    result = analyse(blobs(**settings).with_display(weight_axes=axes, penalty_apart=False))
    view_data = WeightsCalculator().run(result)
    best, levels = objective(result, view_data.held, strength), []
    for band in view_data.bands[:1] + np.split(
        view_data.contours, np.flatnonzero(np.isnan(view_data.contours[:, 0]))
    ):
        parameters = np.tile(view_data.held, (len(band), 1))
        parameters[:, axes] = band
        rises = [objective(result, row, strength) - best for row in parameters if np.isfinite(row).all()]
        if rises:
            assert np.sqrt(rises) == pytest.approx(np.sqrt(np.median(rises)), rel=0.1, abs=0.012)
            levels.append(np.median(rises))
    assert len(levels) > 10
    assert Path(view_data.bands[0]).contains_point(view_data.best)


def test_heights_are_the_objective_and_a_sample_keeps_the_optimum_in_place():
    for count, tolerance in ((300, 1e-6), (30_000, 0.05)):
        result = analyse(blobs(count))
        fit = result.fit
        loss_surface, best = LossSurface(fit, fit, result.rows.train, (0, 2)), fit.solution.parameters
        shifts = np.array([(0, 0), (0.01, 0), (-0.01, 0), (0, 0.05), (0, -0.05), (0.3, -1)])
        heights = loss_surface.heights(loss_surface.centre + shifts, ignore_progress)
        expected = [objective(result, best + np.array([w, 0, b])) for w, b in shifts]
        assert heights == pytest.approx(expected, rel=tolerance)
        assert heights[0] == pytest.approx(expected[0], rel=1e-6)
        assert heights.argmin() == 0


def test_the_path_and_the_step_on_show_lie_on_a_map_that_is_made_once():
    scene, pipeline, calculator = blobs(optimizer="gd", epochs=50), Pipeline(), WeightsCalculator()
    whole, early = (
        calculator.run(pipeline.run(scene)),
        calculator.run(pipeline.run(replace(scene, threshold=0.7), 1)),
    )
    points = whole.result.rows.train
    assert early.here == pytest.approx(0.1 * points.X.T @ (points.y - 0.5) / len(points.y))
    assert whole.best == pytest.approx(analyse(blobs()).fit.weights)
    assert early.bands is whole.bands
    assert "b is held at the best fit. The path is projected" in whole.caption


def test_a_line_by_hand_holds_the_other_parameter():
    view_data = WeightsCalculator().run(analyse(replace(blobs(), my_line=ManualLine((1.0, 2.0), -7.0))))
    assert view_data.here.tolist() == [1, 2]
    assert view_data.parameters_at(np.array([0.123456, 3.0])).tolist() == [0.123, 3, -7]


def test_an_intercept_that_is_fixed_is_no_axis():
    view_data = WeightsCalculator().run(analyse(blobs(intercept=False).with_display(weight_axes=(2, 1))))
    assert view_data.names == ("w₂", "w₁")
    assert "two parameters" in WeightsCalculator().run(
        analyse(sample("Three students").with_settings(intercept=False))
    )


@pytest.mark.parametrize("reduction", ["mean", "sum"])
def test_switching_to_descent_picks_a_rate_that_does_not_diverge(reduction):
    scene = sample("Anscombe's quartet I").with_settings(reduction=reduction)
    assert analyse(scene.with_settings(optimizer="gd")).status == "diverged"
    trained = analyse(with_gradient_descent(scene, analyse(scene)))
    assert (np.diff(training_losses(trained.fit, trained.rows.train)) < 0).all()


@pytest.mark.parametrize(("count", "weighted"), [(60, False), (60, True), (1500, True)])
@pytest.mark.parametrize(
    "settings",
    [
        {"model": "least-squares", "l1": 6.0},
        {"l1": 3.0, "l2": 2.0, "standardize": True},
        {"l1": 1e4},
        {"l2": 2.0, "balance": True},
    ],
    ids=str,
)
@pytest.mark.parametrize("classes", [2, 3])
def test_the_map_is_the_objective_and_has_its_minimum_at_the_fit(settings, count, weighted, classes):
    random = np.random.default_rng(0)
    y = random.integers(classes, size=count)
    counts = random.integers(0, 6, count).astype(float) if weighted else None
    points = Problem(
        random.normal(size=(count, 2)) + y[:, None] * [1, 0.1], y, tuple("abc"[:classes]), counts=counts
    )
    fit = solve(points, Settings(**settings))
    surface = LossSurface(fit, fit, points, (0, 1))
    steps = np.array([(x, y) for x in (0, -0.01, 0.01) for y in (0, -0.01, 0.01)])
    heights = surface.heights(surface.centre + steps, ignore_progress)
    assert heights[0] == pytest.approx(fit.objective_value(points))
    assert heights.argmin() == 0


def test_my_lines_weights_lie_on_the_axes_of_their_own_terms():
    scene = mixed_scene("y ~ a * group").with_settings(degree=2).with_display(weight_axes=(3, 4))
    view = WeightsCalculator().run(analyse(replace(scene, my_line=ManualLine((1, 2, 3, 4, 5), 6))))
    assert view.names == ("w₄ (a²)", "w₅ (a × group[q])")
    assert view.here.tolist() == [0, 4]
