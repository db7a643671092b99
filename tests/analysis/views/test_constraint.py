import numpy as np
import pytest

from linviz.analysis.result import analyse
from linviz.analysis.views.loss_surface import UnpenalisedSurface
from linviz.analysis.views.weights import WeightsCalculator
from linviz.progress import ignore_progress
from tests.scenes import blobs, scene_of
from tests.tables import mixed_scene

TWO, MANY = mixed_scene("y ~ a + c"), mixed_scene("y ~ a + c + b + group")
PENALTIES = [{"l1": 4.0}, {"l2": 20.0}, {"l1": 3.0, "l2": 9.0, "standardize": True}]
SCENES = {
    "two weights": TWO,
    "many weights": MANY,
    "no intercept": TWO.with_settings(intercept=False),
    "a weight and the intercept": mixed_scene("y ~ a"),
    "logistic": blobs(),
    "many points": blobs(1200),
    "three classes": blobs(60, "ABC"),
}


@pytest.mark.parametrize("penalty", PENALTIES, ids=str)
@pytest.mark.parametrize("name", SCENES)
def test_the_best_fit_has_the_least_loss_in_the_region_and_lies_on_its_edge(name, penalty):
    result = analyse(SCENES[name].with_settings(**penalty))
    view_data, fit, points = WeightsCalculator().run(result), result.fit, result.rows.train

    def loss_and_penalty(place):
        parameters = view_data.held + (place - view_data.best) @ view_data.moves
        table = parameters.reshape(fit.solution.parameters.shape)
        moved = fit.with_parameters(table[..., :-1], table[..., -1])
        loss = moved.losses(moved.decision_function(points.X), points.y).sum()
        return loss, fit.objective.penalty.values(moved.weights).sum()

    least, allowed = loss_and_penalty(view_data.best)
    losses, penalties = np.transpose([loss_and_penalty(place) for place in view_data.constraint.region])
    assert penalties == pytest.approx(allowed)
    assert losses.min() >= least * (1 - 1e-9)
    gaps = (view_data.constraint.contour - view_data.best) / view_data.limits.size
    assert np.nanmin(np.hypot(*gaps.T)) < 1e-6


@pytest.mark.parametrize("name", ["two weights", "no intercept", "logistic", "many points"])
def test_the_contours_ring_the_fit_without_a_penalty(name):
    plain, result = analyse(SCENES[name]).fit, analyse(SCENES[name].with_settings(l1=8.0))
    surface = UnpenalisedSurface(result.fit, result.rows.train, (0, 1), ignore_progress)
    assert surface.lowest == pytest.approx(plain.weights, rel=1e-5)
    moved = result.fit.solution.parameters + (surface.lowest - surface.centre) @ surface.moves
    assert moved == pytest.approx(plain.solution.parameters, rel=1e-5)
    steps = np.array([(x, y) for x in (0, -1e-3, 1e-3) for y in (0, -1e-3, 1e-3)])
    assert surface.heights(surface.lowest + steps, ignore_progress).argmin() == 0


def test_as_the_lasso_grows_the_fit_slides_onto_an_axis_of_a_map_that_stays_put():
    weak, strong = (WeightsCalculator().run(analyse(TWO.with_settings(l1=l1))) for l1 in (60.0, 120.0))
    assert weak.best.all()
    assert (strong.best[0] > 0, strong.best[1]) == (True, 0)
    assert weak.limits == strong.limits
    assert weak.constraint.unpenalised == pytest.approx(strong.constraint.unpenalised)


@pytest.mark.parametrize("penalty", [{"l1": 0.01}, {"l1": 4.0}, {"l2": 0.01}])
def test_the_whole_region_is_on_the_map(penalty):
    view_data = WeightsCalculator().run(analyse(TWO.with_settings(**penalty)))
    lows, highs = np.transpose([view_data.limits.x, view_data.limits.y])
    assert ((lows <= view_data.constraint.region) & (view_data.constraint.region <= highs)).all()


def test_separable_classes_have_no_fit_without_the_penalty():
    scene = scene_of([1, 2, 7, 8], [1, 3, 8, 6], "AABB")
    assert WeightsCalculator().run(analyse(scene.with_settings(l2=1.0))).constraint.unpenalised is None
    assert WeightsCalculator().run(analyse(scene)).constraint is None


def test_equal_scales_make_the_limits_square():
    scene = mixed_scene("y ~ a")
    plain, equal = (
        WeightsCalculator().run(analyse(scene.with_display(equal_scales=on))) for on in (False, True)
    )
    assert not plain.square
    assert equal.square
    assert equal.limits.size == pytest.approx([max(plain.limits.size)] * 2)
