"""The active-set lasso, against scikit-learn and against exact rational arithmetic."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet, LassoLars

from linviz.solver.basis import Basis
from linviz.solver.lasso import fit_lasso, is_optimal, lasso_path
from linviz.solver.monomials import Terms, monomials
from linviz.solver.roots import in_raw_terms


def correlated(rows, columns):
    """Features, the same with a constant last, targets, and 1 for each weight but the intercept."""
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))
    y = X[:, :4] @ [2.0, -1.0, 0.5, 0.1] + 3 + random.normal(size=rows)
    return X, np.column_stack([X, np.ones(rows)]), y, np.append(np.ones(columns), 0.0)


@pytest.mark.parametrize("shape", [(100, 10), (60, 1000)])
@pytest.mark.parametrize("l1", [0.3, 20.0, 1e6])
def test_the_lasso_agrees_with_least_angle_regression(shape, l1):
    X, root, y, penalised = correlated(*shape)
    peer = LassoLars(alpha=l1 / len(y), max_iter=5000).fit(X, y)
    fit = fit_lasso(root, y, l1 * penalised)
    assert fit.converged
    assert fit.weights == pytest.approx([*peer.coef_, peer.intercept_], abs=1e-9)
    assert ((fit.weights[:-1] == 0) == (np.abs(peer.coef_) < 1e-12)).all()


@pytest.mark.parametrize("shape", [(100, 10), (20, 200)])
def test_the_elastic_net_agrees_with_coordinate_descent(shape):
    X, root, y, penalised = correlated(*shape)
    peer = ElasticNet(alpha=32 / len(y), l1_ratio=2 / 32, tol=1e-13, max_iter=100_000).fit(X, y)
    fit = fit_lasso(root, y, 2 * penalised, 30 * penalised)
    assert fit.converged
    assert fit.weights == pytest.approx([*peer.coef_, peer.intercept_], abs=1e-8)


def test_singular_problems_meet_the_optimality_conditions_from_any_start():
    for seed in range(300):
        random = np.random.default_rng(seed)
        rows, columns = random.integers(1, 20, 2)
        X = random.normal(size=(rows, columns)).round()
        X[:, random.integers(columns, size=3)] = X[:, random.integers(columns, size=3)]
        y = random.normal(scale=3, size=rows).round()
        l1 = np.full(columns, 10.0 ** random.integers(-4, 2))
        l1[: random.integers(4)] = 0
        l2 = (l1 > 0) * random.choice([0, 0, 1e-6, 1.0])
        fit = fit_lasso(X, y, l1, l2, start=random.normal(size=columns) if seed % 3 else None)
        pull = (y - X @ fit.weights) @ X - l2 * fit.weights
        excess = np.where(fit.weights == 0, np.abs(pull) - l1, np.abs(pull - l1 * np.sign(fit.weights)))
        assert fit.converged, seed
        assert excess.max() < 1e-8, seed


def exact_optimum(terms, y, l1, signs):
    """The optimum in fractions, which must have these signs."""
    active = np.flatnonzero(signs)
    gram, moments = terms.T @ terms, y @ terms
    system = np.column_stack([gram[np.ix_(active, active)], (moments - l1 * signs)[active]])
    for k in range(len(active)):
        pivot = system[k] / system[k, k]
        system -= np.outer(system[:, k], pivot)
        system[k] = pivot
    weights = np.zeros(len(signs), dtype=object)
    weights[active] = system[:, -1]
    assert (weights * signs * l1 >= 0).all()
    assert (np.abs(moments - gram @ weights) <= l1).all()
    return weights.astype(float)


@pytest.mark.parametrize(("first", "degree"), [(1, 10), (1990, 3), (1990, 6), (1990, 8)])
@pytest.mark.parametrize("strength", [1e-9, 1e-3, 10.0])
def test_raw_powers_keep_their_digits(first, degree, strength):
    x = np.arange(first, first + 31.0)
    y = np.sin((x - first) / 5) + np.random.default_rng(0).normal(scale=0.1, size=len(x))
    basis = Basis.around(x[:, None], monomials(Terms.linear(1), degree))
    l1 = np.append(np.full(degree, strength), 0.0)
    fit = fit_lasso(*in_raw_terms(basis.terms(x[:, None]).T, y, basis), l1)
    exact = np.vectorize(Fraction, otypes=[object])
    terms = exact(x)[:, None] ** np.array([*range(1, degree + 1), 0], dtype=object)
    signs = np.sign(fit.weights).astype(int).astype(object)
    assert fit.converged
    assert fit.weights == pytest.approx(exact_optimum(terms, exact(y), exact(l1), signs), rel=1e-7, abs=0)


@pytest.mark.parametrize("shape", [(100, 10), (15, 40)])
@pytest.mark.parametrize("l2", [0.0, 5.0])
def test_the_path_equals_separate_fits(shape, l2):
    _, root, y, penalised = correlated(*shape)
    strengths = np.outer(np.geomspace(1e3, 1e-2, 40), penalised)
    weights, converged = lasso_path(root, y, strengths, l2 * penalised)
    separate = np.array([fit_lasso(root, y, l1, l2 * penalised).weights for l1 in strengths])
    assert converged.all()
    assert weights == pytest.approx(separate, abs=1e-9)
    assert ((weights == 0) == (separate == 0)).all()


def test_the_check_refuses_what_is_not_the_optimum():
    _, root, y, penalised = correlated(100, 10)
    l1, l2 = 5 * penalised, 0 * penalised
    weights, residuals, _ = fit_lasso(root, y, l1)
    nudged = weights * (1 + 1e-6)
    assert is_optimal(root, y, l1, l2, weights, residuals)
    assert not is_optimal(root, y, l1, l2, nudged, residuals)
    assert not is_optimal(root, y, l1, l2, nudged, y - root @ nudged)
    assert not is_optimal(root, y, l1, l2, *fit_lasso(root, y, l1 * 1.0001)[:2])


def test_the_callback_hears_ever_better_weights_and_a_warm_start_takes_one_step():
    _, root, y, penalised = correlated(30, 100)
    heard, again = [], []
    fit = fit_lasso(root, y, penalised, callback=heard.append)
    values = [((y - root @ w) ** 2).sum() / 2 + penalised @ np.abs(w) for w in heard]
    fit_lasso(root, y, penalised, start=fit.weights, callback=again.append)
    assert len(values) > 3
    assert np.diff(values).max() < 1e-9
    assert len(again) == 1
