"""The sparse form of a design with categories must change nothing but the time."""

import numpy as np
import pytest

from linviz.solver import Problem, Settings, cells, solve
from linviz.solver.basis import Basis
from linviz.solver.monomials import Factor, Terms, monomials

ROWS = 2500
X_TERM = (Factor(0),)
FIRST = [(Factor(1, level),) for level in range(12) if level != 4]
SECOND = [(Factor(2, level),) for level in range(2)]  # its last level is the reference
TERMS = {
    "main effects": Terms(3, (X_TERM, *FIRST, *SECOND)),
    "no numbers": Terms(3, (*FIRST, *SECOND), tuple(a + b for a in FIRST for b in SECOND)),
    "slopes": Terms(3, (X_TERM, *FIRST, *SECOND), tuple(X_TERM + level for level in FIRST)),
}
random = np.random.default_rng(0)
X = np.column_stack(
    [random.normal(50, 3, ROWS), random.integers(12, size=ROWS), random.integers(3, size=ROWS)]
)
SCORES = (X[:, 0] - 50) / 3 + np.sin(X[:, 1]) + X[:, 2] / 2 + random.logistic(size=ROWS)


@pytest.mark.parametrize("terms", TERMS)
def test_the_products_equal_those_of_the_dense_terms(terms):
    basis = Basis.around(X, monomials(TERMS[terms], 2))
    points = X.copy()
    points[0, 1], points[1, 1] = np.nan, 40  # unknown levels
    dense, sparse = basis.terms(points), basis.sparse_terms(points, cells.cells_for(basis.monomials, ROWS))
    coefficients, values = random.normal(size=(3, basis.size)), random.uniform(size=(ROWS, 2))
    np.testing.assert_allclose(coefficients @ sparse, coefficients @ dense, atol=1e-12)
    np.testing.assert_allclose(sparse @ values, dense @ values, atol=1e-10)
    np.testing.assert_allclose(sparse.gram(values[:, 0]), dense * values[:, 0] @ dense.T, atol=1e-10)


@pytest.mark.parametrize("terms", TERMS)
@pytest.mark.parametrize(
    ("settings", "cuts", "status"),
    [
        (Settings("regression"), None, "ok"),
        (Settings("regression", l1=30.0, standardize=True), None, "ok"),
        (Settings("least-squares", l2=1.0), [0, 1], "ok"),
        (Settings(), [0], "ok"),
        (Settings(intercept=False, l2=1.0), [0], "ok"),
        (Settings(l2=1.0), [0, 1], "ok"),
        (Settings(), [0], "separable"),
    ],
)
def test_the_fit_is_that_of_the_dense_terms(monkeypatch, terms, settings, cuts, status):
    y, classes = (SCORES, ()) if cuts is None else (np.digitize(SCORES, cuts), tuple("abc"[: len(cuts) + 1]))
    if status == "separable":
        y = y * (X[:, 1] != 7)
    problem = Problem(X, y, classes, terms=TERMS[terms], counts=np.arange(ROWS) % 3 + 1.0)
    found = solve(problem, settings)
    assert cells.cells_for(found.basis.monomials, ROWS)
    scores = found.decision_function(X)
    monkeypatch.setattr(cells, "_FEW_ROWS", ROWS)
    expected = solve(problem, settings)
    assert (found.status, found.message) == (status, expected.message)
    np.testing.assert_allclose(found.weights, expected.weights, atol=1e-7)
    np.testing.assert_allclose(scores, expected.decision_function(X), atol=1e-7)
    if expected.standard_errors is not None:
        np.testing.assert_allclose(found.standard_errors, expected.standard_errors, rtol=1e-5)
