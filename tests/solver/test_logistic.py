import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from linviz.solver.from_arrays import fit_arrays
from tests.solver.samples import blobs, parameters


def peer(l2, intercept=True):
    return LogisticRegression(C=1 / l2, fit_intercept=intercept, solver="newton-cholesky", tol=1e-12)


@pytest.mark.parametrize("count", [60, 30_000])
def test_weights_and_standard_errors_agree_with_statsmodels(count):
    X, y = blobs(count)
    result = fit_arrays(X, y, degree=2)
    expected = sm.Logit(y, sm.add_constant(result.terms(X), prepend=False)).fit(disp=0, tol=1e-12)
    assert result.status == "ok"
    assert_allclose(parameters(result), expected.params, rtol=1e-8)
    assert_allclose(result.standard_errors, expected.bse, rtol=1e-5)


def test_softmax_agrees_with_statsmodels_and_sums_to_zero():
    X, y = blobs(150, classes=3)
    result = fit_arrays(X, y)
    expected = sm.MNLogit(y, sm.add_constant(X, prepend=False)).fit(disp=0, tol=1e-12)
    centre = np.kron(np.eye(3)[:, 1:] - 1 / 3, np.eye(3))
    assert_allclose(parameters(result).ravel(), centre @ expected.params.T.ravel(), rtol=1e-8)
    variances = np.diag(centre @ expected.cov_params() @ centre.T)
    assert_allclose(result.standard_errors.ravel(), np.sqrt(variances), rtol=1e-5)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("standardize", [True, False])
def test_a_penalty_agrees_with_scikit_learn(classes, intercept, standardize):
    X, y = blobs(classes=classes, gap=3)
    result = fit_arrays(X, y, degree=2, l2=0.7, intercept=intercept, standardize=standardize)
    scaler = StandardScaler(with_mean=standardize and intercept, with_std=standardize)
    terms = scaler.fit_transform(result.terms(X))
    assert result.status == "ok"
    assert_allclose(
        result.decision_function(X), peer(0.7, intercept).fit(terms, y).decision_function(terms), atol=1e-7
    )


def test_separable_classes_get_the_fallback_penalty_that_is_named():
    X, y = blobs(gap=6)
    result = fit_arrays(X, y)
    terms = StandardScaler().fit_transform(X)
    assert result.status == "separable"
    assert (result.objective.penalty.l2, result.objective.penalty.standardized) == (0.01, True)
    assert "0.01" in result.message
    assert_allclose(result.decision_function(X), peer(0.01).fit(terms, y).decision_function(terms), atol=1e-7)


@pytest.mark.parametrize("gap", [1e-2, 1e-5, 1e-8])
def test_a_narrow_gap_lowers_the_fallback_until_all_points_are_right(gap):
    x, y = [0, 1, 2, 2.5, 2.9, 3, 3 + gap, 9], [0, 0, 0, 0, 0, 0, 1, 1]
    result = fit_arrays(x, y)
    assert result.status == "separable"
    assert result.objective.penalty.l2 < 0.01
    assert_array_equal(result.predict(x), y)


@pytest.mark.parametrize("overlap", [1e-2, 1e-5, 1e-8, 1e-10])
def test_a_narrow_overlap_has_an_optimum(overlap):
    x, y = np.array([0, 1, 2, 3 + overlap, 3, 4, 5, 7]), np.repeat([0, 1], 4)
    result = fit_arrays(x, y)
    residuals = result.outputs(result.decision_function(x)) - y
    assert result.status == "ok"
    assert abs(residuals @ (x - 3)) < 1e-4 * overlap


@pytest.mark.parametrize("far", [1e3, 1e6, 1e9])
def test_a_far_point_on_its_own_side_changes_nothing(far):
    x, y = [1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1]
    result = fit_arrays([*x, far], [*y, 1])
    assert result.status == "ok"
    assert_allclose(parameters(result), parameters(fit_arrays(x, y)), rtol=1e-6)


def test_ties_at_the_origin_do_not_hide_separation():
    assert fit_arrays([0, 0, 1, 2, -1], [0, 1, 1, 1, 0], intercept=False).status == "separable"


def separable_pairs(X, y, classes):
    """By linear programming: each (point, rival class) that some weights put ahead with none behind."""
    pairs = [(row, rival) for row in range(len(y)) for rival in range(classes) if rival != y[row]]
    unit = np.eye(classes)
    leads = np.array([np.kron(unit[y[row]] - unit[rival], [*X[row], 1]) for row, rival in pairs])
    count, size = leads.shape
    answer = linprog(
        np.append(np.zeros(size), -np.ones(count)),
        A_ub=np.hstack([-leads, np.eye(count)]),
        b_ub=np.zeros(count),
        bounds=[(None, None)] * size + [(0, 1)] * count,
    )
    return [pair for pair, ahead in zip(pairs, answer.x[size:], strict=True) if ahead > 0.5]


@pytest.mark.parametrize("classes", [2, 3, 4])
def test_separation_agrees_with_linear_programming(classes):
    statuses, earlier = set(), None
    for seed in range(40):
        X, y = blobs(8 * classes, classes, gap=1.5, seed=seed)
        X = np.round(X)  # so that there are ties
        result, pairs = fit_arrays(X, y), separable_pairs(X, y, classes)
        earlier = fit_arrays(X, y, warm=earlier)
        scores = result.decision_function(X) if classes > 2 else np.outer(result.decision_function(X), [0, 1])
        assert (result.status == "separable") == bool(pairs)
        assert all(scores[row, y[row]] > scores[row, rival] for row, rival in pairs)
        assert_allclose(parameters(earlier), parameters(result), atol=1e-6)
        statuses.add(result.status)
    assert statuses == {"ok", "separable"}


@pytest.mark.parametrize("classes", [2, 3])
def test_a_drag_in_and_out_of_separation_matches_cold_fits(classes):
    X, y = blobs(30, classes, gap=5)
    start, end = X[0].copy(), 1.5 * X[y == 1].mean(axis=0) - 0.5 * X[0]
    statuses, dragged = set(), None
    for share in np.abs(np.sin(np.linspace(0, np.pi, 41))):
        X[0] = start + share * (end - start)
        dragged, cold = fit_arrays(X, y, warm=dragged), fit_arrays(X, y)
        assert dragged.message == cold.message
        assert_allclose(parameters(dragged), parameters(cold), rtol=1e-6, atol=1e-7)
        statuses.add(cold.message)
    assert len(statuses) > 1


def test_an_earlier_fit_does_not_hide_columns_that_became_collinear():
    X, y = blobs(400)
    earlier = fit_arrays(X, y)
    X[:, 1] = X[:, 0]
    assert fit_arrays(X, y, warm=earlier).status == "not-unique"


def test_a_warm_fit_equals_a_cold_one_under_a_faint_fallback():
    random = np.random.default_rng(0)
    y = np.arange(120) % 2
    X = random.normal(size=(120, 2)) * [3, 7] + np.outer(y, [6, 10]) + [40, 190]
    earlier = fit_arrays(X, y, degree=10, intercept=False)
    X[0] += 2
    warm, cold = (fit_arrays(X, y, degree=10, intercept=False, warm=start) for start in (earlier, None))
    assert cold.objective.penalty.l2 < 1e-12
    assert warm.decision_function(X) == pytest.approx(cold.decision_function(X))
