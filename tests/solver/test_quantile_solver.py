"""Quantile regression, against SciPy's linear programming."""

import numpy as np
import pytest
from scipy.optimize import linprog

from linviz.solver.quantile import check_vertex, fit_quantile
from linviz.solver.simplex import Vertex


def loss(terms, y, quantile, weights, coefficients):
    residuals = y - coefficients @ terms
    return weights @ (residuals * (quantile - (residuals < 0)))


def least_loss(terms, y, quantile, weights):
    bounds = np.column_stack([(quantile - 1) * weights, quantile * weights])
    return -linprog(-y, A_eq=terms, b_eq=np.zeros(len(terms)), bounds=bounds, method="highs-ipm").fun


def width_of_optima(terms, y, quantile, weights, direction):
    size, count = terms.shape
    costs = np.concatenate([np.zeros(size), quantile * weights, (1 - quantile) * weights])
    optima = {
        "A_ub": costs[None],
        "b_ub": [least_loss(terms, y, quantile, weights) + 1e-10],
        "A_eq": np.hstack([terms.T, np.eye(count), -np.eye(count)]),
        "b_eq": y,
        "bounds": [(None, None)] * size + [(0, None)] * (2 * count),
    }
    return -sum(linprog(np.append(sign * direction, np.zeros(2 * count)), **optima).fun for sign in (1, -1))


def line(count):
    random = np.random.default_rng(0)
    x = random.normal(size=count)
    return np.array([x, np.ones(count)]), x + random.normal(size=count)


def test_small_grids_reach_the_optimum_from_any_start_and_tell_whether_it_is_tied():
    verdicts = set()
    for seed in range(120):
        random = np.random.default_rng(seed)
        size, count = random.integers(1, 5), random.integers(6, 16)
        terms, y = random.integers(-1, 2, (size, count)) * 1.0, random.integers(4, size=count) * 1.0
        terms[-1] = 1
        weights = random.integers(3, size=count) * 1.0 if seed % 2 else np.ones(count)
        problem = terms, y, random.choice([0.25, 0.5, 0.5, 0.9]), weights
        if np.linalg.matrix_rank(terms * weights) < size:
            continue
        fit, warm = fit_quantile(*problem), fit_quantile(*problem, start=random.normal(size=size))
        assert fit.converged, seed
        assert loss(*problem, fit.coefficients) == pytest.approx(least_loss(*problem), abs=1e-9), seed
        assert fit.unique == (width_of_optima(*problem, random.normal(size=size)) < 1e-6), seed
        assert warm.coefficients == pytest.approx(fit.coefficients, abs=1e-12), seed
        verdicts.add(fit.unique)
    assert verdicts == {True, False}


@pytest.mark.parametrize("kind", ["plain", "grid", "mostly zero", "weights", "rare category", "powers"])
@pytest.mark.parametrize("quantile", [0.5, 0.98])
def test_grouping_many_rows_changes_nothing(kind, quantile):
    count = 6000
    (terms, y), weights = line(count), np.ones(count)
    if kind == "grid":
        terms, y = terms.round(), y.round()
    elif kind == "mostly zero":
        y[count // 10 :] = 0
    elif kind == "weights":
        weights = np.random.default_rng(1).lognormal(sigma=2, size=count)
    elif kind == "rare category":
        terms = np.vstack([terms, np.arange(count) < 3])
    elif kind == "powers":
        terms = np.vander(terms[0] / 2, 5).T
    problem = terms, y, quantile, weights
    best = least_loss(*problem)
    for start in (None, np.full(len(terms), 5.0)):
        fit = fit_quantile(*problem, start=start)
        assert fit.converged
        assert loss(*problem, fit.coefficients) == pytest.approx(best, rel=1e-9)


@pytest.mark.parametrize("count", [51, 20_001])
def test_how_far_an_outlier_is_does_not_matter(count):
    terms, y = line(count)
    y[:5] = 100
    near = fit_quantile(terms, y)
    y[:5] = 1e100
    far = fit_quantile(terms, y)
    assert far.converged
    assert far.coefficients == pytest.approx(near.coefficients, rel=1e-12)


def test_counts_equal_repeated_rows_even_where_optima_tie():
    terms, y, counts = np.ones((1, 4)), np.array([1.0, 2, 3, 4]), np.array([2, 1, 0, 3])
    counted = fit_quantile(terms, y, 0.5, counts * 1.0)
    assert not counted.unique
    assert counted == fit_quantile(terms.repeat(counts, axis=1), y.repeat(counts))


def test_the_check_refuses_every_other_vertex():
    terms, y = line(9)
    y[0] = 1e30
    passed = []
    for basis in np.transpose(np.triu_indices(9, 1)):
        vertex = Vertex(np.zeros(2), basis, np.zeros(9, dtype=bool))
        fit = check_vertex(terms, y, np.ones(9), 0.5, vertex, 1e-14)
        if fit.converged:
            passed.append(fit.coefficients)
    assert np.array(passed) == pytest.approx(fit_quantile(terms, y).coefficients[None])


def test_dependent_terms_are_not_passed_as_solved():
    terms, y = line(20)
    assert not fit_quantile(terms[[0, 0, 1]], y).converged


def test_the_callback_hears_ever_better_fits():
    (terms, y), heard = line(200), []
    fit = fit_quantile(terms, y, callback=heard.append)
    assert np.diff([loss(terms, y, 0.5, np.ones(200), a) for a in heard]).max() < 1e-6
    assert heard[-1] == pytest.approx(fit.coefficients, abs=1e-8)
