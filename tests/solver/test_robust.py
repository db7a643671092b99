"""Huber and quantile regression through `fit`. Their solvers have tests of their own."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import QuantileRegressor

from linviz.solver import Problem, Settings, SolverError, solve
from linviz.solver.from_arrays import fit_arrays
from tests.solver.samples import parameters

both = pytest.mark.parametrize("model", ["huber", "quantile"])


def sample(count=41, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(-2, 3, count)
    return x, 1 + 2 * x + random.standard_t(2, count)


@pytest.mark.parametrize(("degree", "intercept"), [(1, True), (3, True), (2, False)])
def test_the_fits_agree_with_statsmodels_and_scikit_learn(degree, intercept):
    x, y = sample()
    terms = x[:, None] ** np.array([*range(1, degree + 1), 0][: degree + intercept])
    options, free = {"degree": degree, "intercept": intercept}, slice(degree + intercept)
    huber = sm.RLM(y, terms).fit(conv="coefs", tol=1e-12, maxiter=500)
    ours = fit_arrays(x, y, "huber", **options)
    assert_allclose(parameters(ours)[free], huber.params, atol=1e-4)  # their 0.6745 has more digits
    quantile = QuantileRegressor(quantile=0.8, alpha=0, fit_intercept=False).fit(terms, y)
    assert_allclose(parameters(fit_arrays(x, y, "quantile", quantile=0.8, **options))[free], quantile.coef_)


@both
def test_the_fit_minimises_its_objective_and_has_no_standard_errors(model):
    x, y = sample()
    problem = Problem(x[:, None], y)
    best = solve(problem, Settings(model, quantile=0.3))
    assert (best.status, best.standard_errors) == ("ok", None)
    for change in np.random.default_rng(0).normal(0, 1e-3, (20, 2)):
        moved = best.with_parameters(best.weights + change[0], best.intercept + change[1])
        assert moved.objective_value(problem) > best.objective_value(problem)


@both
@pytest.mark.parametrize("height", [1e6, 1e15, 1e100])
def test_an_outlier_pulls_no_harder_for_being_farther(model, height):
    x, y = sample()
    near, far = (fit_arrays(x, np.append(top, y[1:]), model) for top in (100.0, height))
    assert far.status == "ok"
    assert_allclose(parameters(far), parameters(near), rtol=1e-8)


@both
@pytest.mark.parametrize("distance", [1e4, 1e9])
def test_a_far_point_along_x_is_followed(model, distance):
    x, y = sample()
    result = fit_arrays(np.append(x, distance), np.append(y, 5 * distance), model)
    assert result.status == "ok"
    assert_allclose(result.weights, 5, rtol=1e-3)


@both
def test_a_fitted_value_that_is_lost_in_rounding_is_not_called_the_best(model):
    x, y = sample()
    result = fit_arrays(np.append(x, 1e9), np.append(y, 0), model, degree=3)
    assert result.status == "stopped"
    assert "so far" in result.message


@both
def test_years_as_x_and_an_offset_in_y_change_nothing(model):
    x, y = np.arange(41.0), np.round(sample()[1] * 1024) / 1024
    plain, shifted = fit_arrays(x, y, model, degree=6), fit_arrays(x + 1990, y + 1e9, model, degree=6)
    assert shifted.status == "ok"
    assert_allclose(shifted.decision_function(x + 1990) - 1e9, plain.decision_function(x), atol=1e-5)


@both
def test_counts_are_repeated_rows(model):
    x, y = sample()
    counts = np.random.default_rng(1).integers(0, 4, len(x))
    counted = solve(Problem(x[:, None], y, counts=counts * 1.0), Settings(model, degree=2))
    repeated = fit_arrays(x.repeat(counts), y.repeat(counts), model, degree=2)
    assert counted.status == repeated.status
    assert_allclose(parameters(counted), parameters(repeated), rtol=1e-8)


@both
def test_collinear_terms_and_too_few_points_are_not_unique(model):
    x, y = sample()
    twice = fit_arrays(np.column_stack([x, 2 * x + 1]), y, model)
    assert twice.status == "not-unique"
    assert_allclose(twice.predict(np.column_stack([x, 2 * x + 1])), fit_arrays(x, y, model).predict(x))
    few = fit_arrays([1, 2], [5, 3], model, degree=3)
    assert few.status == "not-unique"
    assert_allclose(few.predict([1, 2]), [5, 3])
    assert fit_arrays([0, 0], [5, 3], model, intercept=False).status == "not-unique"


def test_tied_quantile_optima_are_not_unique():
    assert fit_arrays([0, 0, 1, 1], [0, 1, 0, 1], "quantile").status == "not-unique"


@both
def test_the_line_through_the_majority(model):
    x = np.arange(9.0)
    result = fit_arrays(x, np.where(x == 7, 50, 2 * x), model)
    assert result.status == "ok"
    assert_allclose(result.weights, 2)
    assert result.intercept == 0


def test_at_a_scale_of_zero_only_the_majority_has_weight():
    x = np.arange(9.0) / 10
    y = np.where(x == 0.7, 50, 0.3 * x + 0.1)
    result = fit_arrays(x, y, "huber")
    assert "More than half" in result.message
    assert_array_equal(result.objective.loss.weight(y - result.predict(x)), x != 0.7)


@pytest.mark.parametrize("quantile", [0, 1, -0.1, np.nan])
def test_a_quantile_lies_between_0_and_1(quantile):
    with pytest.raises(SolverError, match="quantile must be"):
        fit_arrays(*sample(), "quantile", quantile=quantile)
