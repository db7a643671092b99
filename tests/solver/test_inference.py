import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from linviz.solver import SolverError, fit

RANDOM = np.random.default_rng(2)
X = RANDOM.normal(size=(60, 2)) + np.array([2000, 0])
Y = X[:, 1] + RANDOM.normal(size=60)
DESIGN = np.column_stack([X, np.ones(60)])


def test_a_regressions_covariance_and_intervals_agree_with_statsmodels():
    ours, peer = fit(X, Y, "regression"), sm.OLS(Y, DESIGN).fit()
    assert_allclose(ours.covariance, peer.cov_params(), rtol=1e-7)
    assert_allclose(ours.interval(level=0.9), peer.conf_int(0.1), rtol=1e-7)
    assert_allclose(ours.interval(X[:4]), peer.get_prediction(DESIGN[:4]).conf_int(), rtol=1e-6)
    assert_allclose(ours.interval(X[:4], prediction=True), peer.get_prediction(DESIGN[:4]).conf_int(obs=True))


def test_a_probabilitys_interval_is_that_of_its_score():
    ours, peer = fit(X, Y > 0), sm.GLM(Y > 0, DESIGN, sm.families.Binomial()).fit(tol=1e-13)
    assert_allclose(ours.covariance, peer.cov_params(), rtol=1e-4)
    assert_allclose(ours.interval(X[0]), peer.get_prediction(DESIGN[:1]).conf_int(), rtol=1e-5)


def test_there_is_no_interval_where_none_is_valid():
    penalised = fit(X, Y, "regression", l2=1.0)
    assert penalised.covariance is None
    with pytest.raises(SolverError, match="unpenalised"):
        penalised.interval()
    with pytest.raises(SolverError, match="between 0 and 1"):
        fit(X, Y, "regression").interval(level=95)
    with pytest.raises(SolverError, match="Only a regression"):
        fit(X, Y > 0).interval(X, prediction=True)
