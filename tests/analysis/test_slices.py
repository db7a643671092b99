"""A slice must give what the fit gives for a row with the same values."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linviz.analysis.result import analyse
from linviz.analysis.slices import Slice
from linviz.scene.question_edits import with_axes, with_filter
from linviz.scene.specification import Variable
from tests.scenes import scene_of
from tests.tables import mixed_scene


def scores_of_rows(result, **cells):
    """The fit's scores for rows that hold the held values but for `cells`."""
    data, count = result.scene.data, len(next(iter(cells.values())))
    held = {
        name: data[name].labels.index(value) if isinstance(value, str) else value
        for name, value in result.scene.held_values.items()
    }
    X = result.rows.feature_map.transform(data.with_rows(count, held | cells), slice(len(data), None))
    return result.shown.decision_function(X)


def test_features_are_held_at_the_mean_and_the_commonest_level_of_the_rows_in_use():
    scene = with_filter(mixed_scene("y ~ a + b + group"), "group != p")
    used = scene.data["group"].values > 0
    assert scene.held_values["b"] == pytest.approx(scene.data["b"].values[used].mean())
    assert scene.held_values["group"] == "q"
    assert scene.with_held("b", 7.0).with_held("group", "r").held_values["b"] == 7
    assert scene.with_held("b", 7.0).with_held("b", None).held_values == scene.held_values


def test_a_held_value_that_the_model_cannot_use_gives_way_to_the_typical_one():
    scene = with_filter(mixed_scene("y ~ a + log(b) + group"), "group != p")
    assert scene.with_held("b", -1.0).with_held("group", "p").held_values == scene.held_values


@pytest.mark.parametrize(
    "formula",
    ["y ~ a + b", "y ~ a * group + log(b)", "y ~ a + log(a) + a:b", "y ~ a + I(a^2) + sqrt(b) + group"],
)
def test_along_one_feature_it_predicts_as_the_fit_does(formula):
    result, a = analyse(mixed_scene(formula).with_held("b", 3.0)), np.linspace(1, 9, 7)
    assert_allclose(Slice.of(result).decision_function(a), scores_of_rows(result, a=a))


def test_along_a_category_a_level_without_rows_has_no_score():
    result = analyse(with_filter(mixed_scene("y ~ a * group"), "group != p"))
    scores = Slice.of(result, (Variable("group", categorical=True),)).decision_function([0, 1, 2.2, 3])
    assert np.isnan(scores[[0, 3]]).all()
    assert_allclose(scores[1:3], scores_of_rows(result, group=[1, 2]))


@pytest.mark.parametrize("outcome", ["label", "group"])
@pytest.mark.parametrize("degree", [1, 3])
def test_a_grid_has_the_fits_scores(outcome, degree):
    scene = mixed_scene(f"{outcome} ~ log(a) + b + c + b:c", "logistic").with_settings(degree=degree, l2=1)
    result, xs, ys = analyse(scene), np.linspace(0, 2, 5), np.linspace(1, 9, 4)
    across, up = (part.ravel() for part in np.meshgrid(xs, ys))
    expected = scores_of_rows(result, a=np.exp(across), b=up).T
    assert_allclose(Slice.of(result).grid(xs, ys).reshape(expected.shape), expected, atol=1e-9)
    assert Slice.of(result).is_linear == (degree == 1)


def test_over_squared_axes_a_circle_is_a_line_even_below_zero():
    scene = mixed_scene("label ~ I(a^2) + I(b^2)", "logistic")
    assert not Slice.of(analyse(scene)).is_linear
    result = analyse(with_axes(scene, Variable("a", power=2), Variable("b", power=2)))
    places = np.array([[-4.0, 9], [16, -1], [3, 5]])
    assert Slice.of(result).is_linear
    assert_allclose(
        Slice.of(result).decision_function(places), places @ result.shown.weights + result.shown.intercept
    )


def test_a_category_gets_curves_unless_both_axes_are_features():
    scene = mixed_scene("label ~ a + group + b", "logistic")
    assert (scene.group_column, scene.held_columns) == (None, ("group",))
    scene = with_axes(scene, Variable("a"))
    assert (scene.group_column, scene.held_columns) == ("group", ("b",))
    assert not scene.is_adjusted


@pytest.mark.parametrize("classes", ["AB", "ABC"])
@pytest.mark.parametrize("width", [3.0, 1e-3])
def test_a_float32_grid_is_accurate_for_years_and_timestamps(classes, width):
    x, y = np.random.default_rng(0).normal(size=(2, 210)) + np.array([[2000.0], [1.7e9]])
    scene = scene_of(x, y, classes * (210 // len(classes))).with_settings(model="least-squares", degree=6)
    result = analyse(scene)
    xs, ys = 2000 + np.linspace(-width, width, 7), 1.7e9 + np.linspace(width, -width, 5)
    expected = result.fit.decision_function(np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)).T
    grid = Slice.of(result).grid(xs, ys, dtype=np.float32)
    assert (grid.dtype, grid.shape[-2:]) == (np.float32, (5, 7))
    assert_allclose(grid.reshape(expected.shape), expected, atol=1e-6 * np.abs(expected).max())
