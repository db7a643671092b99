"""Every convex model's fit minimises the objective that it states."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from linviz.solver import MODELS, Problem, Settings, solve
from linviz.solver.penalty import Penalty
from tests.solver.samples import blobs, parameters

MINIMISERS = [
    name for name, model in MODELS.items() if model.method not in ("lda", "signed-distance", "perceptron")
]
OPTIONS = [
    {},
    {"l2": 4.0, "cost": 0.2, "balance": True},
    {"l1": 3.0},
    {"l1": 3.0, "intercept": False, "degree": 2},
    {"l1": 2.0, "l2": 5.0, "standardize": True, "balance": True, "degree": 2},
]


def problem_for(model, classes, weighted):
    X, y = blobs(90, classes)
    X, random = X * [1, 20], np.random.default_rng(1)
    counts = random.integers(0, 4, 90).astype(float) if weighted else None
    if MODELS[model].is_classifier:
        return Problem(X, y, tuple("abc"[:classes]), counts=counts)
    return Problem(X, X @ [1, 0.01] + random.normal(size=90), counts=counts)


@pytest.mark.parametrize(("classes", "weighted"), [(2, False), (2, True), (3, True)])
@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize("model", MINIMISERS)
def test_no_nearby_weights_have_a_lower_objective(model, options, classes, weighted):
    problem = problem_for(model, classes, weighted)
    fit = solve(problem, Settings(model, **options))
    assert fit.status in ("ok", "not-unique")
    best, least = parameters(fit), fit.objective_value(problem)
    moves = [*np.eye(best.size), *np.random.default_rng(0).normal(size=(5, best.size))]
    for move in moves:
        for length in (1e-5, -1e-5):
            moved = best + length * move.reshape(best.shape)
            intercept = moved[..., -1] if options.get("intercept", True) else 0.0
            assert fit.with_parameters(moved[..., :-1], intercept).objective_value(problem) >= least * (
                1 - 1e-12
            )


def test_the_objective_is_the_documented_sum():
    problem = problem_for("logistic", 2, weighted=True)
    fit = solve(problem, Settings(l1=2.0, l2=5.0, standardize=True, balance=True, reduction="sum"))
    counts, y, z = problem.counts, problem.y, problem.X @ fit.weights + fit.intercept
    v = counts * counts.sum() / (2 * np.bincount(y, counts)[y])
    w = fit.weights * np.sqrt(np.cov(problem.X.T, aweights=v, ddof=0).diagonal())
    wanted = v @ (np.logaddexp(0, z) - y * z) + 2 * np.abs(w).sum() + 5 / 2 * w @ w
    assert fit.objective_value(problem) == pytest.approx(wanted)


def test_the_proximal_step_minimises_the_l1_penalty_plus_the_squared_distance():
    penalty, weights = Penalty(l1=2.0, scales=np.array([1.0, 3.0, 0.5])), np.array([1.0, -0.5, -2.0])
    grid = np.linspace(-3, 3, 601)[:, None]
    costs = 0.1 * penalty.values(grid) + (grid - weights) ** 2 / 2
    assert_allclose(penalty.proximal(weights, 0.1), grid[costs.argmin(axis=0), 0], atol=1e-12)


@pytest.mark.parametrize(
    ("model", "peer", "classes"),
    [
        ("logistic", LogisticRegression(C=np.inf, class_weight="balanced", solver="newton-cg", tol=1e-12), 2),
        ("logistic", LogisticRegression(C=np.inf, class_weight="balanced", solver="newton-cg", tol=1e-12), 3),
        ("svm", SVC(kernel="linear", class_weight="balanced", tol=1e-9), 2),
    ],
)
def test_balanced_classes_agree_with_scikit_learn(model, peer, classes):
    X, y = blobs(200, classes)
    kept = (y > 0) | (np.arange(200) < 50)
    fit = solve(Problem(X[kept], y[kept], tuple("abc"[:classes])), Settings(model, balance=True))
    peer.fit(X[kept], y[kept])
    assert (fit.status, fit.standard_errors) == ("ok", None)
    assert_allclose(parameters(fit), np.column_stack([peer.coef_, peer.intercept_]).squeeze(), atol=1e-4)


@pytest.mark.parametrize("model", ["least-squares", "logistic", "svm"])
def test_balancing_counts_cases(model):
    problem, settings = problem_for(model, 3, weighted=True), Settings(model, balance=True)
    repeated = replace(problem.take(np.arange(90).repeat(problem.counts.astype(int))), counts=None)
    assert_allclose(parameters(solve(problem, settings)), parameters(solve(repeated, settings)), atol=1e-7)
