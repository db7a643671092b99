import numpy as np
import pytest

from linviz.analysis.result import Pipeline, analyse
from linviz.analysis.views.path import PathCalculator, with_strength
from tests.scenes import blobs, scene_of
from tests.tables import mixed_scene

REGRESSION = mixed_scene("y ~ a + b + c + group")


@pytest.mark.parametrize(
    ("scene", "option"),
    [
        (REGRESSION, "l1"),
        (REGRESSION.with_settings(l2=2.0), "l2"),
        (REGRESSION.with_settings(l1=1.0, l2=30.0, standardize=True), "l1"),
        (blobs(60, "ABC", l2=0.5, standardize=True), "l2"),
        (blobs(l1=1.0, optimizer="gd", epochs=3), "l1"),
    ],
)
def test_each_point_of_the_path_is_the_fit_at_that_strength(scene, option):
    view_data = PathCalculator().complete(analyse(scene))
    assert view_data.option == option
    for index in (0, 1, 60, 80, -1):
        strength = 10 ** view_data.positions[index] if index else 0.0
        result = analyse(scene.with_settings(optimizer="exact", **{option: float(strength)}))
        scales = result.fit.terms(result.rows.train.X).std(axis=0) if scene.settings.standardize else 1
        expected = (result.fit.weights * scales).ravel()
        assert view_data.weights[index] == pytest.approx(expected, rel=1e-4, abs=1e-6)
        assert (view_data.weights[index] == 0).tolist() == (expected == 0).tolist()
    assert option == "l2" or not view_data.weights[-1].any()


def test_the_weights_are_named_and_counted():
    result = analyse(REGRESSION.with_settings(l1=60.0))
    view_data = PathCalculator().run(result)
    assert view_data.names == ["a", "b", "c", "group[q]", "group[r]"]
    assert view_data.caption == "At λ = 60, 3 of 5 weights are not 0."


def test_a_path_fills_in_at_rest_and_is_not_fitted_again_while_its_strength_is_dragged():
    pipeline, calculator = Pipeline(), PathCalculator()
    coarse = calculator.run(pipeline.run(REGRESSION))
    assert calculator.unfinished
    dragged = calculator.run(pipeline.run(with_strength(REGRESSION, "l1", 5.0)), in_gesture=True)
    assert np.array_equal(dragged.weights, coarse.weights)
    assert len(calculator.complete(dragged.result).weights) > 10 * len(coarse.weights)


def test_the_axis_reaches_the_strength_in_use_and_its_far_left_is_zero():
    axis = PathCalculator().run(analyse(REGRESSION.with_settings(l1=1e9))).axis
    assert (axis.strength_at(axis.position(1e9)), axis.strength_at(axis.zero)) == (1e9, 0)


def test_separable_classes_have_no_weights_at_zero_and_other_models_no_path():
    view_data = PathCalculator().run(analyse(scene_of([1, 2, 7, 8], [1, 3, 8, 6], "AABB", l2=1.0)))
    assert np.isnan(view_data.weights[0]).all()
    assert np.isfinite(view_data.weights[1:]).all()
    assert "no best fit" in view_data.caption
    assert "no path" in PathCalculator().run(analyse(blobs(model="lda")))
