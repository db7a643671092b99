"""Counts give the results of repeated rows, and precision weights those of weighted least squares."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linviz.solver import Problem, Settings, SolverError, from_weights, gradient, solve, training_losses
from tests.solver.samples import blobs, parameters


def counted(model, classes=2, count=60, gap=1.0, seed=0):
    X, y = blobs(count, classes, gap, seed=seed)
    random = np.random.default_rng(seed)
    counts = random.integers(0, 5, count).astype(float)
    if model == "regression":
        return Problem(X, X @ [1.0, -2.0] + random.normal(size=count), counts=counts)
    return Problem(X, y, tuple("abc"[:classes]), counts=counts)


def repeated(problem):
    rows = np.arange(len(problem.y)).repeat(problem.counts.astype(int))
    return replace(problem.take(rows), counts=None), rows


def assert_same_as_repeated(problem, settings, rtol=1e-7):
    long, rows = repeated(problem)
    found, wanted = solve(problem, settings), solve(long, settings)
    assert (found.status, found.message) == (wanted.status, wanted.message)
    assert_allclose(parameters(found), parameters(wanted), rtol=rtol, atol=1e-9)
    assert_allclose(found.objective_value(problem), wanted.objective_value(long), rtol=1e-6)
    assert (found.standard_errors is None) == (wanted.standard_errors is None)
    if wanted.standard_errors is not None:
        assert_allclose(found.standard_errors, wanted.standard_errors, rtol=1e-5)
        assert found.solution.uncertainty.df_resid == wanted.solution.uncertainty.df_resid
    if wanted.support_vectors is not None:
        assert_array_equal(found.support_vectors, np.unique(rows[wanted.support_vectors]))
    if wanted.path is not None:
        assert_allclose(training_losses(found, problem), training_losses(wanted, long), rtol=1e-7)
        assert_allclose(gradient(found, problem), gradient(wanted, long), rtol=1e-6, atol=1e-9)
        if wanted.path.update_rows is not None:
            assert_array_equal(found.path.update_rows[1:], rows[wanted.path.update_rows[1:]])
    return found


MODELS = ["regression", "least-squares", "logistic", "lda", "svm", "signed-distance"]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "options",
    [{}, {"degree": 3}, {"intercept": False}, {"l2": 3.0, "cost": 1e-6}, {"l2": 3.0, "standardize": True}],
    ids=str,
)
def test_counts_equal_repeated_rows(model, classes, options):
    assert_same_as_repeated(counted(model, classes), Settings(model, **options), rtol=1e-6)


@pytest.mark.parametrize(("model", "classes"), [("regression", 2), ("logistic", 2), ("logistic", 3)])
@pytest.mark.parametrize("optimizer", ["gd", "minibatch", "sgd", "newton"])
@pytest.mark.parametrize("reduction", ["mean", "sum"])
def test_training_under_counts_takes_the_steps_of_repeated_rows(model, classes, optimizer, reduction):
    settings = Settings(
        model,
        l2=0.5,
        standardize=True,
        optimizer=optimizer,
        epochs=3,
        learning_rate=0.003,
        reduction=reduction,
    )
    assert_same_as_repeated(counted(model, classes), settings)


def test_a_diverged_descent_suggests_the_rate_of_repeated_rows():
    found = assert_same_as_repeated(
        counted("regression"), Settings("regression", optimizer="gd", learning_rate=2.0, epochs=5)
    )
    assert found.status == "diverged"


@pytest.mark.parametrize("model", MODELS)
def test_counts_with_a_far_point(model):
    problem = counted(model)
    problem.X[5], problem.counts[5] = (3e6, -1e6), 3
    assert_same_as_repeated(problem, Settings(model), rtol=1e-5)


def test_an_svm_of_many_counted_rows():
    assert_same_as_repeated(counted("svm", count=4000), Settings("svm"), rtol=1e-6)


def test_a_row_that_counts_for_nothing_does_not_prevent_separation():
    problem = counted("logistic", gap=9.0)
    problem.y[7], problem.counts[7] = 1 - problem.y[7], 0
    assert assert_same_as_repeated(problem, Settings(), rtol=1e-5).status == "separable"


@pytest.mark.parametrize("model", ["logistic", "lda", "least-squares"])
def test_a_class_whose_counts_are_all_zero_is_absent(model):
    problem = counted(model, 3)
    problem.counts[problem.y == 1] = 0
    assert_same_as_repeated(problem, Settings(model))


def test_huge_counts_shrink_the_standard_errors_alone():
    problem = counted("logistic")
    few, many = solve(problem, Settings()), solve(replace(problem, counts=problem.counts * 1e12), Settings())
    assert many.status == "ok"
    assert_allclose(parameters(many), parameters(few), rtol=1e-8)
    assert_allclose(many.standard_errors * 1e6, few.standard_errors, rtol=1e-5)


def test_a_line_by_hand_is_judged_on_the_counted_rows():
    problem, settings = counted("logistic"), Settings(l2=2.0, standardize=True)
    long, _ = repeated(problem)
    found, wanted = (
        from_weights([1, 2], 3, each, settings).objective_value(each) for each in (problem, long)
    )
    assert found == pytest.approx(wanted)


@pytest.mark.parametrize("unit", [1.0, 1e-30, 1e30])
def test_precision_weights_give_weighted_least_squares(unit):
    problem = counted("regression")
    weights = problem.counts * 0.37
    found = solve(replace(problem, counts=None, sample_weight=weights * unit), Settings("regression"))
    X = np.column_stack([problem.X, np.ones(len(weights))])
    inverse = np.linalg.inv(X.T * weights @ X)
    wanted = inverse @ (X.T * weights @ problem.y)
    variance = weights @ (problem.y - X @ wanted) ** 2 / (np.count_nonzero(weights) - 3)
    assert found.status == "ok"
    assert_allclose(parameters(found), wanted)
    assert_allclose(found.standard_errors, np.sqrt(variance * inverse.diagonal()))


def test_weights_that_are_all_zero_leave_nothing_to_fit():
    found = solve(replace(counted("regression"), counts=np.zeros(60)), Settings("regression"))
    assert found.status == "needs-data"
    assert "weight of 0" in found.message


def test_weights_that_a_model_does_not_take_are_refused():
    with pytest.raises(SolverError, match="takes no counts"):
        solve(counted("perceptron"), Settings("perceptron"))
    with pytest.raises(SolverError, match="no precision weights"):
        solve(replace(counted("logistic"), sample_weight=np.ones(60)), Settings())
