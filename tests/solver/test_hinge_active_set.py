"""The SVM's active-set method must change nothing but the time."""

import numpy as np
import pytest

from linviz.solver import fit, hinge


@pytest.mark.parametrize("grid", [False, True])
@pytest.mark.parametrize("cost", [0.01, 1.0, 1000.0])
@pytest.mark.parametrize("options", [{}, {"degree": 2}, {"intercept": False}, {"balance": True}], ids=str)
def test_a_small_svm_needs_no_interior_point_search(monkeypatch, grid, cost, options):
    random = np.random.default_rng(0)
    y = random.integers(2, size=80)
    X = 2 * random.normal(size=(80, 2)) + 3 * y[:, None]
    X = X.round() if grid else X  # repeats points, and puts more on the margin than are needed
    with monkeypatch.context() as patch:
        patch.setattr(hinge, "primal_active_set", lambda *_: None)
        expected = fit(X, y, "svm", cost=cost, **options)
    monkeypatch.delattr(hinge, "_interior_point")
    for warm in (None, fit(X[1:], y[1:], "svm", cost=cost, **options)):
        found = fit(X, y, "svm", cost=cost, warm=warm, **options)
        assert found.status == expected.status
        np.testing.assert_allclose(found.decision_function(X), expected.decision_function(X), atol=1e-7)
        assert found.support_vectors.tolist() == expected.support_vectors.tolist()
