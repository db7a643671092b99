import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import hinge_loss, log_loss

from linviz.solver.from_arrays import fit_arrays
from tests.solver.samples import blobs


def test_terms_come_by_rising_degree_and_give_the_scores():
    X, y = blobs()
    result = fit_arrays(X, y, degree=2)
    assert result.powers == ((1, 0), (0, 1), (2, 0), (1, 1), (0, 2))
    assert_array_equal(result.terms([[2, 3]]), [[2, 3, 4, 6, 9]])
    assert_allclose(result.terms(X) @ result.weights + result.intercept, result.decision_function(X))


def test_the_centred_form_draws_the_curve_with_few_digits():
    years = np.arange(1980.0, 2020.0)
    result = fit_arrays(years, np.sin(years / 6), "regression", degree=6)
    (centre,), (scale,), weights, intercept = result.centred()
    curve = np.polyval(np.round([*weights[::-1], intercept], 7), (years - centre) / scale)
    assert (centre, scale) == (2000, 10)
    assert_allclose(curve, result.predict(years), atol=1e-5)


def test_thresholds_are_on_the_models_scale():
    X, y = blobs()
    result = fit_arrays(X, y)
    scores = result.decision_function(X)
    assert result.threshold_at(result.cutoff(0.8)) == pytest.approx(0.8)
    assert_array_equal(result.predict_codes(scores, 0.8), result.outputs(scores) >= 0.8)
    assert_array_equal(result.predict_codes(np.array([-1e6, 0.0]), 0.0), [1, 1])
    assert fit_arrays(X, y, "svm").cutoff(0.8) == 0.8


def test_a_point_on_the_boundary_is_positive():
    result = fit_arrays([0.1, 0.2, 0.4, 0.5], [0, 0, 1, 1], "least-squares")
    assert_array_equal(result.predict([0.2999999, 0.3]), [0, 1])


@pytest.mark.parametrize("classes", [2, 3])
def test_log_loss_agrees_with_scikit_learn(classes):
    X, y = blobs(classes=classes)
    result = fit_arrays(X, y)
    scores = result.decision_function(X)
    assert result.losses(scores, y).mean() == pytest.approx(log_loss(y, result.outputs(scores)))


def test_losses_broadcast_over_many_scores():
    X, y = blobs()
    result = fit_arrays(X, y, "svm")
    scores = np.outer([1, 2, -1], result.decision_function(X))
    assert_allclose(result.losses(scores, y).mean(axis=1), [hinge_loss(y, row) for row in scores])
