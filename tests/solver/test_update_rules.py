"""Momentum and Adam, against PyTorch and against their definitions."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from linviz.solver import Problem, Settings, SolverError, solve
from linviz.solver.from_arrays import fit_arrays
from tests.solver.samples import blobs, parameters

X, Y = np.array([1.0, 2.0]), np.array([2.0, 3.0])  # at θ = 0 the summed gradient is (−8, −5)


def two_steps(optimizer):
    options = {"learning_rate": 0.1, "epochs": 2, "reduction": "sum", "momentum": 0.5}
    problem = Problem(X[:, None], Y)
    return solve(problem, Settings("regression", optimizer=optimizer, **options)).path.parameters


def test_momentum_by_hand():
    # At (0.8, 0.5) the gradient is (−2.5, −1.6), so the velocity becomes (−6.5, −4.1).
    assert_allclose(two_steps("momentum"), [[0, 0], [0.8, 0.5], [1.45, 0.91]])


def test_adam_by_hand():
    first, second = np.array([-8, -5]), np.array([-7.2, -4.5])
    mean, mean_square = (0.5 * first + second) / 1.5, (0.999 * first**2 + second**2) / 1.999
    assert_allclose(two_steps("adam"), [[0, 0], [0.1, 0.1], 0.1 - 0.1 * mean / np.sqrt(mean_square)], 1e-7)


@pytest.mark.parametrize("optimizer", ["momentum", "adam"])
@pytest.mark.parametrize(("model", "classes"), [("regression", 2), ("logistic", 2), ("logistic", 3)])
@pytest.mark.parametrize(
    "options", [{}, {"l2": 2.0, "momentum": 0.6}, {"reduction": "sum", "intercept": False, "l2": 0.5}]
)
def test_every_step_is_pytorchs(optimizer, model, classes, options):
    torch = pytest.importorskip("torch")
    X, y = blobs(30, classes)
    settings = Settings(model, optimizer=optimizer, learning_rate=0.004, epochs=60, **options)
    problem = Problem(X, y * 1.0) if model == "regression" else Problem(X, y, tuple("abc"[:classes]))
    path = solve(problem, settings).path.parameters

    theta = torch.full(path.shape[1:], 0.0, dtype=torch.float64, requires_grad=True)
    terms = torch.tensor(np.column_stack([X, np.full(len(X), settings.intercept)]))
    if optimizer == "adam":
        theirs = torch.optim.Adam([theta], lr=0.004, betas=(settings.momentum, 0.999))
    else:
        theirs = torch.optim.SGD([theta], lr=0.004, momentum=settings.momentum)
    for ours in path[1:]:
        if classes == 3:
            loss = torch.nn.functional.cross_entropy(terms @ theta.T, torch.tensor(y), reduction="sum")
        elif model == "logistic":
            scores = terms @ theta
            loss = (torch.nn.functional.softplus(scores) - scores * torch.tensor(y)).sum()
        else:
            loss = ((terms @ theta - torch.tensor(y)) ** 2).sum() / 2
        loss = loss + settings.l2 / 2 * (theta[..., :-1] ** 2).sum()
        theirs.zero_grad()
        (loss if settings.reduction == "sum" else loss / len(X)).backward()
        theirs.step()
        assert_allclose(ours, theta.detach().numpy(), rtol=1e-7, atol=1e-8)


def test_no_momentum_is_gradient_descent_and_more_gets_there_sooner():
    X, y = blobs(40)
    plain = fit_arrays(X, y, optimizer="gd", epochs=600)
    assert_allclose(
        parameters(fit_arrays(X, y, optimizer="momentum", momentum=0, epochs=600)), parameters(plain)
    )
    best, heavy = parameters(fit_arrays(X, y)), fit_arrays(X, y, optimizer="momentum", epochs=600)
    assert np.linalg.norm(parameters(heavy) - best) < np.linalg.norm(parameters(plain) - best) / 10


@pytest.mark.parametrize("optimizer", ["momentum", "adam"])
def test_under_the_lasso_they_reach_its_optimum_and_its_zeros(optimizer):
    X = np.random.default_rng(0).normal(size=(50, 3))
    y = X @ [2.0, 0.05, -1.0] + 1
    exact = fit_arrays(X, y, "regression", l1=10, l2=1)
    trained = fit_arrays(X, y, "regression", l1=10, l2=1, optimizer=optimizer, learning_rate=0.02)
    assert exact.weights[1] == trained.weights[1] == 0
    assert_allclose(parameters(trained), parameters(exact), atol=1e-6)


def test_divergence_names_a_rate_only_where_curvature_gives_one():
    x, y = [10, 20, 30, 40, 50], [27, 43, 66, 84, 105]
    rate = float(re.search(r"rate of (\S+)", fit_arrays(x, y, "regression", optimizer="momentum").message)[1])
    assert fit_arrays(x, y, "regression", optimizer="momentum", learning_rate=rate).status != "diverged"
    adam = fit_arrays(x, y, "regression", optimizer="adam", learning_rate=100, epochs=1)
    assert adam.status == "diverged"
    assert "rate of" not in adam.message


def test_momentum_is_refused_where_it_is_not_read():
    with pytest.raises(SolverError, match="momentum"):
        fit_arrays(X, Y, "regression", optimizer="gd", momentum=0.5)
