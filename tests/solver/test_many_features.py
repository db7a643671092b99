"""Fits with many terms: the rows' space and L-BFGS must change nothing but the time."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

from linviz.solver import Problem, Settings, fit, hinge, quasi_newton, row_space, solve
from linviz.solver.basis import Basis
from linviz.solver.linear_algebra import positive_definite_inverse
from linviz.solver.monomials import Factor, Terms, monomials


def table(rows=24, columns=60, classes=2, spread=0.0):
    """Correlated features whose units span `spread` powers of ten each way."""
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))
    scores = X @ random.normal(size=(columns, classes or 1)) / np.sqrt(columns)
    scores += random.gumbel(size=scores.shape)
    X = (X + 3) * 10 ** random.uniform(-spread, spread, columns)
    return X, scores.argmax(axis=1) if classes else scores[:, 0]


@pytest.fixture
def reductions(monkeypatch):
    """For each fit that tried the rows' space, whether its answer was kept."""
    kept, reduce = [], row_space._reduced_solution

    def spy(*arguments):
        solution = reduce(*arguments)
        kept.append(solution is not None)
        return solution

    monkeypatch.setattr(row_space, "_reduced_solution", spy)
    return kept


def in_term_space(monkeypatch, run):
    with monkeypatch.context() as patch:
        patch.setattr(row_space, "_FEW_TERMS", np.inf)
        patch.setattr(quasi_newton, "_FEW_PARAMETERS", np.inf)
        return run()


def assert_same(found, expected, X):
    assert found.status == expected.status
    effects = X.std(axis=0)
    np.testing.assert_allclose(
        found.weights * effects,
        expected.weights * effects,
        atol=1e-7 * np.abs(expected.weights * effects).max(),
    )
    np.testing.assert_allclose(found.intercept, expected.intercept, atol=1e-6)
    np.testing.assert_allclose(found.decision_function(X), expected.decision_function(X), atol=1e-7)


@pytest.mark.parametrize(
    ("model", "classes"),
    [("regression", 0), ("least-squares", 3), ("logistic", 2), ("logistic", 3), ("svm", 2)],
)
@pytest.mark.parametrize(
    "case", ["plain", "units", "timestamp", "standardize", "origin", "counts", "repeats"]
)
def test_the_rows_space_gives_the_same_fit(monkeypatch, reductions, model, classes, case):
    X, y = table(classes=classes, spread=2 if case in ("units", "standardize") else 0)
    options = {} if model == "svm" else {"l2": 0.7, "standardize": case == "standardize"}
    options["intercept"] = case != "origin"
    if case == "timestamp":
        X[:, 5] = 1.7e9 + 1e7 * X[:, 5]
    elif case == "counts":
        options["counts"] = np.arange(len(X)) % 4
    elif case == "repeats":
        X[3:6], X[:, 7], X[:, 8] = X[0], 2.5, X[:, 9]
    found = fit(X, y, model, **options)
    assert (found.status, reductions) == ("ok", [True])
    assert_same(found, in_term_space(monkeypatch, lambda: fit(X, y, model, **options)), X)


def test_a_category_and_its_products_in_the_rows_space(monkeypatch, reductions):
    X, y = table(rows=30, columns=2)
    X[:, 1] = np.arange(30) % 25
    levels = [(Factor(1, level),) for level in range(1, 25)]
    terms = Terms(2, ((Factor(0),), *levels), tuple((Factor(0), *level) for level in levels))
    problem, settings = Problem(X, y, ("a", "b"), terms=terms), Settings(l2=0.5, degree=2)
    expected = in_term_space(monkeypatch, lambda: solve(problem, settings))
    np.testing.assert_allclose(solve(problem, settings).weights, expected.weights, atol=1e-8)
    assert reductions == [True]


@pytest.mark.parametrize("cost", [0.03, 1.0])
def test_a_wide_svm_needs_no_interior_point_search(monkeypatch, cost):
    X, y = table()
    expected = in_term_space(monkeypatch, lambda: fit(X, y, "svm", cost=cost))
    monkeypatch.delattr(hinge, "_interior_point")
    found = fit(X, y, "svm", cost=cost)
    assert_same(found, expected, X)
    assert found.support_vectors.tolist() == expected.support_vectors.tolist()


def test_wide_ridge_agrees_with_scikit_learn():
    X, y = table(columns=400, classes=0, spread=1)
    np.testing.assert_allclose(fit(X, y, "regression", l2=3).weights, Ridge(3).fit(X, y).coef_, atol=1e-11)


@pytest.mark.parametrize("shape", [(500, 220), (220, 500)])
@pytest.mark.parametrize("noise", [1.0, 0.01, 1e-4])
@pytest.mark.parametrize("intercept", [True, False])
def test_single_precision_costs_a_large_ridge_regression_no_digits(shape, noise, intercept):
    random = np.random.default_rng(0)
    X = noise * random.normal(size=shape) + random.normal(size=(shape[0], 1))
    y, l2 = X[:, 0] + random.normal(size=shape[0]), noise**2
    left, singular, right = np.linalg.svd(X - X.mean(axis=0) * intercept, full_matrices=False)
    expected = ((y - y.mean() * intercept) @ left * singular / (singular**2 + l2)) @ right
    found = fit(X, y, "regression", l2=l2, intercept=intercept)
    assert found.status == "ok"
    np.testing.assert_allclose(found.weights, expected, rtol=0, atol=1e-10 / noise * np.abs(expected).max())


def test_row_weights_below_single_precision_change_nothing():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(260, 205)), random.normal(size=260)
    found = fit(X, y, "regression", l2=1e-80, intercept=False, sample_weight=np.full(260, 1e-50))
    assert_same(found, fit(X, y, "regression", intercept=False), X)


def test_repeated_rows_are_not_taken_for_far_points_in_the_rows_space(monkeypatch, reductions):
    X, y = table()
    X[-4:] = X[:4]
    monkeypatch.delattr("linviz.solver.design.Design.shortened")
    found = fit(X, y, "regression", l2=1e-10, counts=10 ** (np.arange(24) % 7))
    assert (found.status, reductions) == ("ok", [True])


def test_with_no_penalty_the_standardised_weights_are_shortest():
    X, y = table(classes=0, spread=3)
    found = fit(X, y, "regression")
    shortest = np.linalg.lstsq((X - X.mean(axis=0)) / X.std(axis=0), y - y.mean(), rcond=1e-10)[0]
    assert (found.status, found.standard_errors) == ("not-unique", None)
    np.testing.assert_allclose(found.weights * X.std(axis=0), shortest, atol=1e-10)


@pytest.mark.parametrize("classes", [2, 3])
def test_wide_classes_separate_and_get_the_usual_fallback(monkeypatch, classes):
    X, y = table(classes=classes, spread=2)
    found = fit(X, y)
    assert found.status == "separable"
    assert_same(found, in_term_space(monkeypatch, lambda: fit(X, y)), X)


def test_rows_that_differ_only_slightly_are_not_taken_for_repeats():
    X, y = table(classes=0)
    X[1] = X[0] + 1e-6 * X[1]
    np.testing.assert_allclose(fit(X, y, "regression").predict(X), y, atol=1e-6)


def test_a_wrong_reduction_is_caught(monkeypatch, reductions):
    X, y = table()
    expected, reduce = fit(X, y, l2=1), row_space._row_space
    monkeypatch.setattr(row_space, "_row_space", lambda terms: reduce(terms * 1.0001))
    assert_same(fit(X, y, l2=1), expected, X)
    assert reductions == [True, False]


def test_provisional_fits_have_every_weight():
    X, y = table(classes=3)
    offers = []
    problem = Problem(X, y, ("a", "b", "c", "absent"))
    found = solve(problem, Settings(l2=1), on_offer=lambda make: offers.append(make()))
    np.testing.assert_allclose(offers[-1].weights, found.weights, atol=1e-3)


@pytest.mark.parametrize(("classes", "l2"), [(2, 0), (2, 1), (4, 1)])
def test_many_features_agree_with_scikit_learn(classes, l2):
    X, y = table(rows=600, columns=50, classes=classes)
    peer = LogisticRegression(C=1 / l2 if l2 else np.inf, solver="newton-cholesky", tol=1e-12).fit(X, y)
    found = fit(X, y, l2=l2)
    assert found.status == "ok"
    np.testing.assert_allclose(np.atleast_2d(found.weights), peer.coef_, atol=1e-8)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("options", [{}, {"intercept": False}, {"standardize": True}], ids=str)
def test_a_ridge_optimum_of_many_features_is_proved_without_a_hessian(monkeypatch, classes, options):
    X, y = table(rows=300, columns=100, classes=classes)
    expected = in_term_space(monkeypatch, lambda: fit(X, y, l2=5.0, **options))
    monkeypatch.delattr("linviz.solver.newton.iterates")
    assert_same(fit(X, y, l2=5.0, **options), expected, X)


def test_a_faint_ridge_on_separable_classes_is_not_taken_for_proved(monkeypatch):
    X, y = table(rows=70, columns=60)
    assert_same(fit(X, y, l2=1e-7), in_term_space(monkeypatch, lambda: fit(X, y, l2=1e-7)), X)


def test_one_separating_column_among_many_is_noticed():
    X, y = table(rows=600, columns=50)
    X[:, 0] = (np.arange(600) < 8) & (y == 1)
    assert fit(X, y).status == "separable"


def test_the_sparse_products_equal_the_dense_ones():
    random = np.random.default_rng(0)
    expansion = Basis([1.5, -2, 3], [2, 4, 0.5], monomials(Terms.linear(3), 6)).expansion
    values = random.normal(size=(4, 84))
    np.testing.assert_allclose(expansion.of_coefficients(values), values @ expansion.matrix.T)
    np.testing.assert_allclose(expansion.of_terms(values), values @ expansion.matrix)
    dense = expansion.matrix.T * values[0] @ expansion.matrix
    np.testing.assert_allclose(expansion.gram(values[0]), dense, atol=1e-13 * np.abs(dense).max())
    right = random.normal(size=(150, 400))
    gram = right @ right.T
    np.testing.assert_allclose(positive_definite_inverse(gram) @ gram, np.eye(150), atol=1e-12)


@pytest.mark.parametrize(("model", "classes"), [("regression", 0), ("logistic", 2), ("logistic", 3)])
@pytest.mark.parametrize("l2", [0, 0.2])
@pytest.mark.parametrize("intercept", [True, False])
def test_a_wide_lasso_meets_the_optimality_conditions(model, classes, l2, intercept):
    X, y = table(rows=40, columns=120, classes=classes, spread=1)
    counts = np.arange(40) % 3 + 1
    found = fit(X, y, model, l1=0.5, l2=l2, intercept=intercept, counts=counts)
    errors = found.predict_proba(X) - np.eye(classes)[y] if classes else (found.predict(X) - y)[:, None]
    errors = counts[:, None] * (errors[:, 1:] if classes == 2 else errors)
    weights = np.atleast_2d(found.weights)
    slopes = errors.T @ X + l2 * weights
    assert found.status == "ok"
    assert np.abs(slopes).max() <= 0.5 + 1e-6
    np.testing.assert_allclose(slopes[weights != 0], -0.5 * np.sign(weights[weights != 0]), atol=1e-6)
    assert not intercept or np.abs(errors.sum(axis=0)).max() < 1e-7
