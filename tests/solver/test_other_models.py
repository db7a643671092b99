"""Signed distance, the perceptron, LDA and the support vector machine."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import lsq_linear
from scipy.stats import multivariate_normal
from sklearn.svm import SVC

from linviz.progress import Progress
from linviz.solver import Problem, Settings, hinge, solve, training_errors
from linviz.solver.from_arrays import fit_arrays
from linviz.solver.pocket import fewest_errors
from tests.solver.precise import precise_optimum
from tests.solver.samples import blobs, parameters


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("degree", [1, 3])
def test_signed_distance_is_its_closed_form(intercept, degree):
    X, y = blobs()
    result = fit_arrays(X, y, "signed-distance", intercept=intercept, degree=degree)
    terms = result.terms(X)
    centre = terms.mean(axis=0) * intercept
    direction = (2 * y - 1) @ (terms - centre)
    direction /= np.linalg.norm(direction)
    assert_allclose(parameters(result), [*direction, -direction @ centre])
    assert_allclose(result.decision_function(X), (terms - centre) @ direction)


def rosenblatt(X, y, epochs):
    """The weights after each update, and the rows that caused them."""
    history, update_rows = [np.zeros(X.shape[1] + 1)], [-1]
    for row in list(range(len(y))) * epochs:
        point = (2 * y[row] - 1) * np.append(X[row], 1)
        if point @ history[-1] <= 0:
            history.append(history[-1] + point)
            update_rows.append(row)
    return np.array(history), update_rows


@pytest.mark.parametrize(("gap", "status"), [(1, "stopped"), (5, "ok")])
def test_the_perceptron_follows_its_rule(gap, status):
    X, y = blobs(600, gap=gap)
    X = np.round(4 * X)
    result, (history, update_rows) = fit_arrays(X, y, "perceptron", epochs=20), rosenblatt(X, y, 20)
    errors = ((history[:, :2] @ X.T + history[:, 2:] >= 0) != y).sum(axis=1)
    assert result.status == status
    assert_array_equal(result.path.parameters, history)
    assert_array_equal(result.path.update_rows, update_rows)
    assert_array_equal(training_errors(result, Problem(X, y, ("0", "1"))), errors)
    assert_array_equal(parameters(result), history[-1 if status == "ok" else errors.argmin()])
    assert (result.predict(X) != y).sum() == errors.min()


@pytest.mark.parametrize(("features", "unit"), [(1, 1), (2, 1), (2, 1e9), (6, 1e-9)])
def test_bounding_finds_the_earliest_weights_with_the_fewest_errors(features, unit):
    random = np.random.default_rng(features)
    terms = np.vstack([random.integers(-9, 10, (features, 900)) * unit, np.ones(900)])
    positive = terms[0] + random.normal(0, 4 * unit, 900) > 0
    weights = random.integers(-6, 7, (20_000, features + 1)) / np.append(np.full(features, unit), 1)
    errors = ((weights @ terms >= 0) != positive).sum(axis=1)
    assert fewest_errors(weights, terms, positive, 900, Progress()) == (errors.min(), errors.argmin())
    assert fewest_errors(weights, terms, positive, errors.min(), Progress()) == (errors.min(), None)


def test_a_long_perceptron_run_keeps_the_record_of_its_best_weights():
    result = fit_arrays(*blobs(600, gap=1), "perceptron", epochs=200)
    assert len(result.path.steps) < result.path.total_steps / 2
    assert_array_equal(result.path.parameters[result.path.best], parameters(result))


def test_the_perceptron_does_not_settle_on_a_point_that_only_rounding_keeps_off_the_line():
    X, y = [[0, 0.6], [0.4, 0.2], [0.6, 0.6], [0.9, 0.3]], [1, 0, 0, 0]
    result = fit_arrays(X, y, "perceptron")
    assert_allclose(parameters(result), [-1, 0.4, 0])  # worked by hand
    assert (result.status, result.predict(X).tolist()) == ("ok", y)


@pytest.mark.parametrize("unit", [1, 1e9])
def test_an_svm_with_no_weights_calls_every_point_the_larger_class(unit):
    result = fit_arrays(np.array([1, 4, 4, 2, 1, 2]) * unit, [1, 0, 0, 1, 0, 0], "svm")
    assert (result.status, result.intercept) == ("no-boundary", -1)


def test_a_perceptron_that_starts_right_makes_no_update():
    result = fit_arrays([1, 3], [0, 1], "perceptron", start=(1, -2))
    assert (result.status, result.path.total_steps, result.intercept) == ("ok", 0, -2)


@pytest.mark.parametrize("classes", [2, 4])
def test_lda_gives_the_posterior_of_pooled_gaussians(classes):
    X, y = blobs(classes=classes)
    means = np.array([X[y == k].mean(axis=0) for k in range(classes)])
    pooled = (X - means[y]).T @ (X - means[y]) / (len(y) - classes)
    joint = np.column_stack([multivariate_normal(mean, pooled).pdf(X) for mean in means]) * np.bincount(y)
    posterior = joint / joint.sum(axis=1, keepdims=True)
    result = fit_arrays(X, y, "lda")
    assert_allclose(
        result.outputs(result.decision_function(X)), posterior if classes > 2 else posterior[:, 1]
    )


@pytest.mark.parametrize("angle", [0.0, 0.4, 1.0])
def test_lda_trusts_a_direction_with_no_spread(angle):
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    X, y = blobs(500)
    X[:, 0] = 1 + 3 * y
    result = fit_arrays(X @ turn, y, "lda")
    assert result.status == "not-unique"
    assert_array_equal(
        result.predict(np.array([[2.499, -9], [2.499, 9], [2.501, -9], [2.501, 9]]) @ turn), [0, 0, 1, 1]
    )


def test_svm_agrees_with_libsvm():
    X, y = blobs()
    result, peer = fit_arrays(X, y, "svm", cost=2.0), SVC(kernel="linear", C=2.0, tol=1e-9).fit(X, y)
    assert_allclose(parameters(result), [*peer.coef_[0], *peer.intercept_], rtol=1e-4)
    assert_array_equal(result.support_vectors, np.sort(peer.support_))


@pytest.mark.parametrize("count", [12, 200, 12_000])
@pytest.mark.parametrize("cost", [1e-7, 0.05, 1.0, 1e3])
@pytest.mark.parametrize("intercept", [True, False])
def test_svm_meets_the_conditions_for_an_optimum(count, cost, intercept):
    X, y = blobs(count)
    result, signs = fit_arrays(X, y, "svm", cost=cost, intercept=intercept, degree=2), 2 * y - 1
    slack = 1 - signs * result.decision_function(X)
    points = signs[:, None] * np.column_stack([result.terms(X), np.full(count, intercept)])
    # w / C is the sum of the points inside the margin, plus a share of each point on it.
    rest = np.append(result.weights / cost, 0) - points[slack > 1e-9].sum(axis=0)
    on_margin = points[np.abs(slack) <= 1e-9].T
    if on_margin.size:
        rest -= on_margin @ lsq_linear(on_margin, rest, (0, 1), method="bvls").x
    assert_allclose(rest, 0, atol=1e-6)


def test_svm_takes_the_middle_of_the_best_intercepts():
    # Every point is inside the margin, so w = C·Σ y·x, and b is free until 0 or 7 reaches it.
    assert_allclose(parameters(fit_arrays([0, 1, 2, 7], [0, 0, 1, 1], "svm", cost=0.01)), [0.08, -0.28])
    tiny = fit_arrays(np.array([0, 1, 2, 7]) * 1e-9, [0, 0, 1, 1], "svm")
    assert_allclose(parameters(tiny), [8e-9, -28e-18])


def test_svm_in_huge_units_finds_the_widest_margin():
    X, y = blobs(gap=5)
    assert_allclose(
        fit_arrays(X * 1e9, y, "svm").decision_function(X * 1e9),
        fit_arrays(X, y, "svm", cost=1e4).decision_function(X),
        atol=1e-7,
    )


@pytest.mark.parametrize(("degree", "unit"), [(4, 1e4), (5, 1e3)])
def test_svm_at_a_high_degree_in_large_units_finds_the_widest_margin(degree, unit):
    X, y = blobs(30, gap=3.0)
    X = (X + 6) * unit
    result = fit_arrays(X, y, "svm", degree=degree)
    # The reference needs an objective that is not tiny, and a hard margin is the same under this penalty.
    expected = precise_optimum(X, y, result.powers, hinge=True, l2=0.1 / (result.weights @ result.weights))
    assert result.status == "ok"
    assert np.linalg.norm(result.weights - expected[:-1]) < 1e-6 * np.linalg.norm(expected[:-1])


def test_the_interior_point_method_needs_no_eigenvalues_of_a_singular_matrix(monkeypatch):
    monkeypatch.delattr(np.linalg, "svd")
    monkeypatch.delattr(np.linalg, "eigh")
    singular = np.ones((3, 3))
    assert_allclose(singular @ hinge._inverse(singular) @ np.ones(3), 1.0, rtol=0.5)


def test_svm_has_no_boundary_when_a_small_class_is_surrounded():
    result = fit_arrays([0, 1, 2.2, 3, 4], [0, 0, 1, 0, 0], "svm")
    assert result.status == "no-boundary"
    assert_array_equal(parameters(result), [0, -1])


@pytest.mark.parametrize("cost", [1.0, 1e4])
def test_svm_on_a_grid_has_clear_weights_or_none(cost):
    random = np.random.default_rng(0)
    for _ in range(60):
        X, y = random.integers(4, size=(9, 2)), np.append([0, 1], random.random(7) < 0.35)
        weights = np.abs(fit_arrays(X, y, "svm", cost=cost).weights)
        assert ((weights < 1e-9) | (weights > 0.05)).all()


def test_a_large_svm_first_offers_the_fit_of_a_sample_and_ends_where_it_would_have(monkeypatch):
    monkeypatch.setattr("linviz.solver.models.svm._MANY_CELLS", 100)
    problem, settings, offers = Problem(*blobs(5000), ("a", "b")), Settings("svm"), []
    fit = solve(problem, settings, on_offer=lambda make: offers.append(make()))
    of_sample = [offer for offer in offers if offer.support_vectors is None]
    assert of_sample[-1].objective_value(problem) == pytest.approx(fit.objective_value(problem), rel=0.02)
    assert (fit.weights == solve(problem, settings).weights).all()
