"""Which provisional fits are handed over. The clock is replaced, so that every fit counts as slow."""

import itertools
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from linviz.analysis import provisional
from linviz.analysis.comparison import Comparison
from linviz.analysis.result import Pipeline, analyse
from linviz.analysis.scoring import Scorer
from linviz.scene.edits import change_points
from tests.scenes import blobs

SEARCHES = {
    "newton": {},
    "softmax": {"classes": "ABC"},
    "separable": {"count": 12, "degree": 4},
    "svm": {"model": "svm"},
    "huber": {"model": "huber"},
    "quantile": {"model": "quantile"},
    "lasso": {"l1": 0.1},
}
TRAINING = {
    "perceptron": {"model": "perceptron", "epochs": 200},
    "gd": {"optimizer": "gd", "standardize": True},
    "adam": {"optimizer": "adam", "standardize": True},
    "minibatch": {"optimizer": "minibatch", "epochs": 300, "standardize": True},
}


@pytest.fixture(autouse=True)
def slow_clock(monkeypatch):
    """Each reading is 30 ms after the last."""
    ticks = itertools.count(step=0.03)
    monkeypatch.setattr(
        provisional, "time", SimpleNamespace(monotonic=lambda: next(ticks), thread_time=lambda: next(ticks))
    )


def moved(scene, by, count=6):
    rows = np.arange(count) * 2
    return change_points(scene, rows, scene.data["u"].values[rows] + by, scene.data["v"].values[rows])


def dragged(scene, by):
    """The finished result before a move, the provisional ones after it, and the finished one."""
    pipeline, early = Pipeline(), []
    pipeline.run(moved(scene, 1e-3))
    before = pipeline.run(scene)
    after = pipeline.run(moved(scene, by), on_provisional=early.append)
    return before, early, after


def parameters(result):
    return result.fit.solution.parameters


@pytest.mark.parametrize("case", SEARCHES | TRAINING)
def test_provisional_results_are_of_the_new_points_and_leave_the_finished_fit_alone(case):
    _, early, after = dragged(blobs(**(SEARCHES | TRAINING)[case]), 3)
    assert early
    for result in early:
        assert (result.scene, result.rows, result.status) == (after.scene, after.rows, "provisional")
        assert result.fit.solution.uncertainty is None
    assert not after.provisional
    assert parameters(after) == pytest.approx(parameters(analyse(after.scene)), rel=1e-5)


@pytest.mark.parametrize("case", ["newton", "softmax", "svm"])
def test_a_search_shows_only_what_improves_on_the_earlier_fit(case):
    before, early, after = dragged(blobs(**SEARCHES[case]), 3)
    values = [result.fit.objective_value(after.rows.train) for result in (before, *early)]
    assert values[1] < values[0]
    assert (np.diff(values) < 1e-4).all()


def test_the_perceptron_trains_on_from_the_weights_on_show():
    before, early, after = dragged(blobs(**TRAINING["perceptron"]), 6)
    points = after.rows.train
    stale = np.count_nonzero(before.fit.predict_codes(before.fit.decision_function(points.X)) != points.y)
    errors = [result.train.errors for result in early]
    assert errors[0] < stale
    assert errors == sorted(errors, reverse=True)


def test_a_descent_is_shown_nearer_to_its_end_than_the_earlier_fit_or_its_own_steps_so_far():
    before, early, after = dragged(blobs(**TRAINING["gd"]), 2)
    end = parameters(after)
    rivals = [np.linalg.norm(other - end) for other in (parameters(before), after.path.parameters[128])]
    assert np.linalg.norm(parameters(early[0]) - end) < min(rivals) / 1.5
    assert early[0].path.total_steps == after.path.total_steps


def test_a_descent_never_shows_the_optimum_that_it_is_judged_against():
    early = []
    Pipeline().run(blobs(optimizer="gd", learning_rate=1e-6, epochs=3000), on_provisional=early.append)
    assert early
    assert max(np.abs(parameters(result)).max() for result in early) < 0.01


def test_a_hurried_comparison_says_that_its_line_is_provisional():
    result, comparison = analyse(replace(blobs(400), compare=("perceptron",))), Comparison()
    (hurried,), (finished,) = comparison.others(result, hurry=True), comparison.others(result)
    assert hurried.caption(Scorer(True)).endswith("provisional")
    assert not finished.provisional
    assert comparison.others(result, hurry=True)[0].caption(Scorer(True)) == finished.caption(Scorer(True))


def test_a_quick_fit_that_is_held_up_once_is_not_provisional(monkeypatch):
    clock, early, pipeline = SimpleNamespace(monotonic=lambda: 0.0, thread_time=lambda: 0.0), [], Pipeline()
    monkeypatch.setattr(provisional, "time", clock)
    pipeline.run(blobs())
    clock.monotonic = itertools.chain([0.0], itertools.repeat(1.0)).__next__
    pipeline.run(moved(blobs(), 3), on_provisional=early.append)
    assert not early


def test_separable_classes_are_first_fitted_under_the_earlier_fallback_penalty():
    before, early, after = dragged(blobs(**SEARCHES["separable"]), 0.02)
    assert before.fit.solution.fallback_penalty == after.fit.solution.fallback_penalty
    assert parameters(early[0]) == pytest.approx(parameters(after), rel=1e-4)
