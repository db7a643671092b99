import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linviz.solver import Problem, Settings, gradient, solve, training_losses
from linviz.solver.from_arrays import fit_arrays
from linviz.solver.training_path import MAX_RECORDS, Recorder
from tests.solver.samples import blobs, parameters

SMOOTH = [("regression", 3), ("least-squares", 2), ("least-squares", 3), ("logistic", 2), ("logistic", 3)]


def problem_for(model, classes):
    X, y = blobs(40, classes)
    return Problem(X, y * 1.0) if model == "regression" else Problem(X, y, tuple("abc"[:classes]))


def objective(result, problem):
    return result.objective_value(problem) * result.objective.divisor(problem)


def test_descent_is_the_textbook_loop():
    x, y, w, b = np.array([1.0, 2.0, 5.0]), np.array([0, 0, 1]), 0.0, 0.0
    for _ in range(300):
        residuals = 1 / (1 + np.exp(-(w * x + b))) - y
        w, b = w - 0.01 * (residuals @ x), b - 0.01 * residuals.sum()
    result = fit_arrays(x, y, optimizer="gd", learning_rate=0.01, epochs=300, reduction="sum")
    assert_allclose(parameters(result), [w, b], rtol=1e-12)
    assert_allclose(training_losses(result, Problem(x[:, None], y, ("0", "1")))[0], 3 * np.log(2))
    assert result.status == "stopped"
    assert "grow for ever" in result.message


@pytest.mark.parametrize(("model", "classes"), [*SMOOTH, ("svm", 2)])
def test_the_gradient_matches_finite_differences(model, classes):
    problem = problem_for(model, classes)
    best = solve(problem, Settings(model, degree=2, l2=0.3, reduction="sum"))
    point = parameters(best) + 0.1

    def at(values):
        return best.with_parameters(values[..., :-1], values[..., -1])

    steps = 1e-6 * np.eye(point.size).reshape(-1, *point.shape)
    slopes = [(objective(at(point + h), problem) - objective(at(point - h), problem)) / 2e-6 for h in steps]
    assert_allclose(gradient(at(point), problem).ravel(), slopes, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize(("model", "classes"), SMOOTH)
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("intercept", [False, True])
def test_each_step_follows_the_gradient_to_the_exact_fit(model, classes, standardize, intercept):
    problem = problem_for(model, classes)
    options = {"l2": 4.0, "standardize": standardize, "intercept": intercept}
    result = solve(problem, Settings(model, optimizer="gd", learning_rate=0.3, epochs=1500, **options))
    change = result.path.parameters[4] - result.path.parameters[3]
    if standardize:
        change[..., -1] += change[..., :-1] @ result.term_means
        change[..., :-1] *= result.term_scales
    assert_allclose(change, -0.3 * gradient(result.at(3), problem), atol=1e-12)
    assert_allclose(training_losses(result, problem)[3], objective(result.at(3), problem) / 40)
    assert result.status == "ok"
    assert_allclose(parameters(result), parameters(solve(problem, Settings(model, **options))), atol=1e-6)


@pytest.mark.parametrize(("model", "classes"), SMOOTH)
def test_newton_goes_from_its_start_to_the_exact_fit(model, classes):
    problem = problem_for(model, classes)
    exact = solve(problem, Settings(model))
    start = tuple(np.linspace(-1, 1, parameters(exact).size))
    result = solve(problem, Settings(model, optimizer="newton", start=start, reduction="sum"))
    assert result.status == "ok"
    assert_allclose(result.path.parameters[0].ravel(), start)
    assert_allclose(parameters(result), parameters(exact), atol=1e-9)
    assert_allclose(training_losses(result, problem, [1]), objective(result.at(1), problem))


def test_newton_stops_when_the_epochs_run_out_or_the_classes_separate():
    assert fit_arrays(*blobs(), optimizer="newton", epochs=2).status == "stopped"
    assert "grow for ever" in fit_arrays(*blobs(gap=6), optimizer="newton").message


@pytest.mark.parametrize("optimizer", ["gd", "minibatch", "sgd"])
@pytest.mark.parametrize("reduction", ["sum", "mean"])
@pytest.mark.parametrize(("epochs", "fault"), [(3, "ended above"), (1000, "overflowed")])
def test_divergence_names_a_rate_that_works(optimizer, reduction, epochs, fault):
    x, y = [10, 20, 30, 40, 50], [27, 43, 66, 84, 105]
    options = {"optimizer": optimizer, "epochs": epochs, "reduction": reduction}
    result = fit_arrays(x, y, "regression", learning_rate=0.01, **options)
    assert result.status == "diverged"
    assert fault in result.message
    assert np.isfinite(training_losses(result, Problem(np.c_[x] * 1.0, np.array(y) * 1.0))).all()
    rate = float(re.search(r"rate of (\S+)", result.message)[1])
    assert fit_arrays(x, y, "regression", learning_rate=rate, **options).status == "stopped"


def test_one_point_descent_is_seeded_and_names_its_points():
    X, y = blobs(20)
    first, again, other = (fit_arrays(X, y, optimizer="sgd", epochs=2, seed=seed).path for seed in (1, 1, 2))
    assert_array_equal(first.parameters, again.parameters)
    assert not np.array_equal(first.update_rows, other.update_rows)
    assert sorted(first.update_rows[1:21]) == list(range(20))
    row = first.update_rows[1]
    assert_allclose(first.parameters[1], 0.1 * (y[row] - 0.5) * np.append(X[row], 1))


def test_batches_cover_each_epoch_and_a_full_one_is_plain_descent():
    X, y = blobs(20)
    assert fit_arrays(X, y, optimizer="minibatch", batch_size=8, epochs=5).path.total_steps == 15
    whole = fit_arrays(X, y, optimizer="minibatch", batch_size=50, epochs=5)
    assert_array_equal(whole.weights, fit_arrays(X, y, optimizer="gd", epochs=5).weights)


def test_a_million_steps_are_thinned_evenly():
    recorder = Recorder(np.zeros(1), points=10)
    for steps in np.array_split(np.arange(1.0, 1_000_004), 997):
        recorder.extend(steps[:, None], steps)
    steps, states, _ = recorder.finish()
    assert MAX_RECORDS / 2 <= len(steps) <= MAX_RECORDS + 2
    assert (steps[0], steps[-1], len(set(np.diff(steps[:-1])))) == (0, 1_000_003, 1)
    assert_array_equal(states[:, 0], steps)


@pytest.mark.parametrize(
    "settings", [Settings(optimizer="sgd", epochs=10**6), Settings("perceptron", epochs=10**6)]
)
def test_the_watcher_sees_progress_and_can_cancel(settings):
    seen = []

    def on_progress(fraction):
        seen.append(fraction)
        if fraction > 2e-5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        solve(problem_for("logistic", 2), settings, on_progress=on_progress)
    assert seen == sorted(seen)
    assert seen[-1] < 1e-3


@pytest.mark.parametrize("start", [(30, 10), (-900, 400)])
def test_newton_returns_from_a_start_where_the_loss_is_straight(start):
    x, y = [1, 2, 3, 4], [0, 1, 0, 1]
    result = fit_arrays(x, y, optimizer="newton", start=start)
    assert result.status == "ok"
    assert_allclose(parameters(result), parameters(fit_arrays(x, y)))


def test_a_penalised_newton_step_is_the_textbook_one():
    X, y = blobs()
    start, terms = np.array([0.3, -0.2, 0.1]), np.column_stack([X, np.ones(len(X))])
    p, penalty = 1 / (1 + np.exp(-terms @ start)), np.diag([300.0, 300.0, 0.0])
    step = np.linalg.solve(terms.T * (p * (1 - p)) @ terms + penalty, terms.T @ (p - y) + penalty @ start)
    path = fit_arrays(X, y, optimizer="newton", start=start, l2=300.0).path
    assert path.parameters[1] == pytest.approx(start - step, rel=1e-9)
