from dataclasses import replace

import numpy as np
import pytest
from statsmodels.discrete.discrete_model import MNLogit
from statsmodels.tools.numdiff import approx_fprime

from linviz.analysis.quantities import QUANTITIES
from linviz.analysis.result import analyse
from linviz.analysis.views.effects import MAX_PANELS, EffectsCalculator
from linviz.data.dataset import Column, Dataset
from linviz.scene.scene import Scene
from linviz.scene.specification import Specification
from linviz.solver import Settings
from tests.scenes import blobs, sample
from tests.tables import mixed_scene


def effects_of(scene):
    return EffectsCalculator().run(analyse(scene))


def test_curves_and_intervals_are_those_of_least_squares_in_the_original_units():
    scene = mixed_scene("log(y) ~ log(a) + b * group").with_held("b", 3.0).with_held("group", "q")
    a, b, y, group = (scene.data[name].values for name in ("a", "b", "y", "group"))

    def design(a, b, group):
        a, b, group = np.broadcast_arrays(np.atleast_1d(a), b, group)
        q, r = group == 1, group == 2
        return np.column_stack([np.ones(len(a)), np.log(a), b, q, r, b * q, b * r])

    X = design(a, b, group)
    weights, (squares,), *_ = np.linalg.lstsq(X, np.log(y))
    variance, critical = squares / 53, 2.005746  # t with 53 degrees of freedom
    view_data = effects_of(scene)
    along_a, along_b, along_group = view_data.effects
    for predictions, points in (
        (along_a.predictions, design(np.exp(along_a.axis.samples), 3, 1)),
        (along_b.predictions, design(a.mean(), along_b.axis.samples, 1)),
        (along_group.predictions, design(a.mean(), 3, np.arange(3))),
        (view_data.prediction, design(a.mean(), 3, 1)),
    ):
        scores, leverage = points @ weights, np.vecdot(points @ np.linalg.inv(X.T @ X), points)
        assert predictions.values == pytest.approx(np.exp(scores))
        for interval, spread in (
            (predictions.interval, leverage),
            (predictions.prediction_interval, leverage + 1),
        ):
            assert interval[1] == pytest.approx(np.exp(scores + critical * np.sqrt(variance * spread)))
    assert view_data.headline[0].startswith("predicted median y = ")
    assert "median" not in effects_of(scene.with_settings(model="quantile")).headline[0]


def test_a_typed_point_gets_its_probability_and_is_said_to_be_outside_the_data():
    scene = sample("Three students")
    assert "outside" not in effects_of(scene).caption
    assert effects_of(scene.with_held("Hours", 4.0)).headline == ["P(1) = 0.870 → “1”"]
    view_data = effects_of(scene.with_held("Hours", 40.0))
    assert "“Hours” is outside the data" in view_data.caption
    assert view_data.effects[0].axis.samples[-1] == 40


def test_several_classes_have_a_curve_each_and_a_penalty_takes_the_intervals_away():
    values = effects_of(blobs(60, "ABC")).effects[0].predictions.values
    assert values.shape[1] == 3
    assert values.sum(axis=1) == pytest.approx(1)
    assert effects_of(blobs()).prediction.interval is not None
    assert effects_of(blobs(l2=1.0)).prediction.interval is None


def test_a_panel_keeps_its_reach_until_the_gesture_ends():
    calculator, scene = EffectsCalculator(), mixed_scene("y ~ a")
    calculator.run(analyse(scene.with_held("a", 30.0)))
    moved = analyse(scene.with_held("a", 5.0))
    assert calculator.run(moved, in_gesture=True).effects[0].axis.reach.high == 30
    assert calculator.run(moved).effects[0].axis.reach.high < 9


def test_of_two_hundred_features_only_those_near_the_current_one_are_worked_out():
    values, names = np.random.default_rng(0).normal(size=(201, 300)), [f"x{j}" for j in range(200)]
    data = Dataset.of(list(map(Column.of_numbers, [*names, "y"], values)))
    scene = Scene(data, Specification.of_columns("y", names), Settings("regression"))
    view_data = effects_of(scene.with_display(effects_feature=150).with_held("x3", 99.0))
    assert [effect.feature for effect in view_data.effects] == list(range(144, 144 + MAX_PANELS))
    assert "“x3” is outside" in view_data.caption
    fewer = replace(scene, specification=Specification.of_columns("y", names[:2]))
    assert len(effects_of(fewer.with_display(effects_feature=150)).effects) == 2


def test_a_task_can_ask_for_the_prediction_at_the_held_values():
    result = analyse(sample("Three students").with_held("Hours", 4.0))
    assert QUANTITIES["held-prediction"].of(result) == pytest.approx(0.870, abs=5e-4)


def test_each_of_three_classes_has_the_interval_that_statsmodels_covariance_gives():
    scene = mixed_scene("group ~ a + b", "logistic")
    X = np.column_stack([np.ones(len(scene.data)), scene.data["a"].values, scene.data["b"].values])
    peer = MNLogit(scene.data["group"].values, X).fit(disp=0)

    def log_odds(parameters):
        odds = np.exp([0, *(parameters.reshape(2, 3) @ X.mean(axis=0))])
        return np.log(odds / (odds.sum() - odds))

    estimate = peer.params.T.ravel()
    slopes = approx_fprime(estimate, log_odds, centered=True)
    reach = 1.959964 * np.sqrt(np.diag(slopes @ peer.cov_params() @ slopes.T))
    expected = 1 / (1 + np.exp(-log_odds(estimate) - np.outer([-1, 1], reach)))
    assert np.concatenate(effects_of(scene).prediction.interval) == pytest.approx(expected, abs=1e-6)
    assert effects_of(scene.with_settings(l2=1.0)).prediction.interval is None
