import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression, Ridge

from linviz.solver.from_arrays import fit_arrays
from tests.solver.samples import blobs, exact_least_squares, parameters

NOISE = np.random.default_rng(0).normal(size=(40, 3))
HARD = {
    "years": (np.arange(1980.0, 2020.0), 6),
    "timestamps": (1.7e9 + 60 * np.arange(40.0), 3),
    "tiny units": (NOISE[:, 0] * 1e-9, 3),
    "huge units": (NOISE[:, 0] * 1e9, 3),
    "mixed units": (NOISE[:, :2] * [1e-9, 1e9], 2),
    "degree ten off centre": (np.linspace(-9, -3, 40), 10),
    "skewed": (np.exp(2 * NOISE[:, 0]), 5),
    "an outlier": (np.append(NOISE[:-1, 0], 1e9), 1),
    "two years": (np.round(2000 + 10 * NOISE[:, :2]), 3),
}


@pytest.mark.parametrize("data", HARD)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"intercept": False},
        {"l2": 2.0},
        {"l2": 2.0, "standardize": True},
        {"l2": 0.5, "intercept": False},
    ],
    ids=str,
)
def test_hard_data_agrees_with_rational_arithmetic(data, options):
    (X, degree), y = HARD[data], np.sin(np.arange(40) / 5) + NOISE[:, 2]
    result = fit_arrays(X, y, "regression", degree=degree, **options)
    assert result.status == "ok"
    expected = exact_least_squares(X, y, result.powers, **options)
    # A penalised weight that is lost in the rounding of the other weights has no digits to get right.
    floor = 1e-15 * np.abs(expected[:-1]).max() if "l2" in options else 0
    assert_allclose(parameters(result), expected, rtol=1e-7, atol=floor)


def test_longley_has_its_certified_digits():
    # Certified by the NIST Statistical Reference Datasets.
    weights = [
        15.0618722713733,
        -0.035819179292591,
        -2.02022980381683,
        -1.03322686717359,
        -0.0511041056535807,
        1829.15146461355,
    ]
    data = sm.datasets.longley.load()
    result = fit_arrays(data.exog, data.endog, "regression")
    assert_allclose(parameters(result), [*weights, -3482258.63459582], rtol=1e-11)


@pytest.mark.parametrize("ratio", [1.0, 0.1])
def test_wampler_polynomials_are_recovered(ratio):
    x, coefficients = np.arange(21.0), ratio ** np.arange(6)
    result = fit_arrays(x, np.polyval(coefficients[::-1], x), "regression", degree=5)
    assert_allclose([result.intercept, *result.weights], coefficients, rtol=1e-8)


def test_ridge_agrees_with_scikit_learn_over_many_blocks():
    X, _ = blobs(25_000, features=4)
    y = np.sin(X).sum(axis=1)
    result = fit_arrays(X, y, "regression", degree=3, l2=3.0)
    peer = Ridge(alpha=3.0).fit(result.terms(X), y)
    assert_allclose(parameters(result), [*peer.coef_, peer.intercept_], atol=1e-9)


@pytest.mark.parametrize("intercept", [True, False])
def test_standard_errors_agree_with_statsmodels(intercept):
    X, y = NOISE[:, :2] + 3, NOISE[:, 2]
    result = fit_arrays(X, y, "regression", degree=2, intercept=intercept)
    terms = result.terms(X)
    expected = sm.OLS(y, sm.add_constant(terms, prepend=False) if intercept else terms).fit().bse
    assert_allclose(result.standard_errors[: len(expected)], expected, rtol=1e-9)


def test_no_standard_errors_with_a_penalty_or_no_spare_point():
    assert fit_arrays([1, 2, 4], [1, 3, 2], "regression", l2=1.0).standard_errors is None
    assert fit_arrays([1, 2], [1, 3], "regression").standard_errors is None


@pytest.mark.parametrize(
    "X",
    [
        np.column_stack([NOISE[:, 0], 1.8 * NOISE[:, 0] + 32]),
        np.column_stack([NOISE[:, 0], NOISE[:, 0] + 1e6]),
        np.column_stack([NOISE[:, 0], np.full(40, 0.1)]),
        np.column_stack([NOISE[:, 0], np.tile([0.3, 0.1 + 0.2], 20)]),
    ],
    ids=["fahrenheit", "far offset", "constant", "constant but for rounding"],
)
def test_a_redundant_column_leaves_the_fitted_values(X):
    result = fit_arrays(X, NOISE[:, 2], "regression")
    assert result.status == "not-unique"
    assert_allclose(
        result.predict(X), fit_arrays(X[:, 0], NOISE[:, 2], "regression").predict(X[:, 0]), atol=1e-8
    )
    assert fit_arrays(X, NOISE[:, 2], "regression", l2=1.0).status == "ok"


def test_too_few_points_are_interpolated():
    result = fit_arrays([1, 2, 4], [1, 3, 2], "regression", degree=8)
    assert result.status == "not-unique"
    assert_allclose(result.predict([1, 2, 4]), [1, 3, 2])
    assert_array_equal(parameters(fit_arrays([5], [3], "regression")), [0, 3])


def test_a_column_of_ones_can_stand_for_the_intercept():
    result = fit_arrays(
        np.column_stack([NOISE[:, 0], np.ones(40)]), NOISE[:, 2], "regression", intercept=False
    )
    assert result.status == "ok"
    assert_allclose(result.weights, parameters(fit_arrays(NOISE[:, 0], NOISE[:, 2], "regression")))


def test_rounding_is_not_reported_as_a_weight():
    x = np.array([0.1, 0.7, 1.3, 2.9])
    assert fit_arrays(x, 2 * x, "regression").intercept == 0
    assert_array_equal(parameters(fit_arrays(x, [0.1] * 4, "regression", degree=2)), [0, 0, 0.1])


@pytest.mark.parametrize(
    ("labels", "options", "levels"),
    [
        ((1, 2), {}, (1, 2)),
        ((2, 10), {}, (2, 10)),
        ((1, 2), {"positive": 1}, (0, 1)),
        (("no", "yes"), {}, (0, 1)),
        ((1, 2), {"targets": "zero-one"}, (0, 1)),
        ((1, 2), {"targets": "plus-minus"}, (-1, 1)),
    ],
)
def test_least_squares_targets(labels, options, levels):
    X, y = blobs()
    result = fit_arrays(X, np.array(labels)[y], "least-squares", **options)
    peer = LinearRegression().fit(X, np.array(levels)[1 - y if "positive" in options else y])
    assert (result.levels, result.default_threshold) == (levels, sum(levels) / 2)
    assert_allclose(parameters(result), [*peer.coef_, peer.intercept_])


@pytest.mark.parametrize(("classes", "options"), [(4, {}), (2, {"targets": "one-hot"})])
def test_one_hot_targets_give_each_class_a_score(classes, options):
    X, y = blobs(classes=classes)
    result, peer = fit_arrays(X, y, "least-squares", **options), LinearRegression().fit(X, np.eye(classes)[y])
    assert result.default_threshold is None
    assert_allclose(parameters(result), np.column_stack([peer.coef_, peer.intercept_]))
    assert_array_equal(result.predict(X), peer.predict(X).argmax(axis=1))


@pytest.mark.parametrize(
    ("x", "degree", "intercept"),
    [
        ([55.4, 179.0, 266.2, 283.7, 291.2, 312.0, 619.8, 791.4], 10, True),
        ([-4214.5, -3573.2, -3222.4, 145.9, 253.9, 4766.0], 8, False),
        ([11.1, 88.7, 89.8, 92.7, 94.6], 10, True),  # the first is far from the others
    ],
)
def test_a_faint_ridge_penalty_decides_the_curve_between_too_few_points(x, degree, intercept):
    X, y = np.array(x)[:, None], np.random.default_rng(0).normal(size=len(x))
    result = fit_arrays(X, y, "regression", degree=degree, l2=1e-4, intercept=intercept)
    *weights, level = exact_least_squares(X, y, result.powers, l2=1e-4, intercept=intercept)
    between = np.linspace(min(x), max(x), 50)
    expected = np.polyval([*weights[::-1], level], between)
    assert_allclose(result.decision_function(between[:, None]), expected, atol=1e-6 * np.abs(expected).max())


@pytest.mark.parametrize("seed", range(5))
def test_ridge_on_more_huge_features_than_rows(seed):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(3, 4)) * 10.0 ** random.integers(10, 16, size=4), random.normal(size=3)
    result, sizes = fit_arrays(X, y, "regression", l2=1e-3), [*np.abs(X).max(axis=0), 1]
    expected = np.multiply(exact_least_squares(X, y, result.powers, l2=1e-3), sizes)
    assert_allclose(parameters(result) * sizes, expected, atol=1e-8)


@pytest.mark.parametrize("seed", range(4))
def test_ridge_shares_a_weight_evenly_among_copies_of_a_huge_term(seed):
    X = np.random.default_rng(seed).integers(-50, 50, (12, 2)) * 1e6
    result = fit_arrays(X[:, [0, 1, 0]], np.arange(12.0) % 5, "regression", degree=2, l2=1.0)
    squares = [w for w, power in zip(result.weights, result.powers, strict=True) if power[0] + power[2] == 2]
    assert_allclose(squares, [squares[0]] * 3, rtol=1e-5)


def test_ridge_on_repeated_years_and_a_far_one_passes_through_it():
    x = np.array([1990, 2000, 2010, 2020] * 3 + [128000.0])[:, None]
    result = fit_arrays(x, np.arange(13.0) % 5, "regression", degree=5, l2=1.0)
    assert result.decision_function(x[-1:]) == pytest.approx(2, abs=0.2)
