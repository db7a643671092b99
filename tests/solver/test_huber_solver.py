"""Huber regression, against statsmodels and against its definition."""

import numpy as np
import pytest
from statsmodels.datasets import stackloss
from statsmodels.robust.robust_linear_model import RLM

from linviz.solver import huber
from linviz.solver.huber import fit_huber
from linviz.solver.selection import median_rows


def sample(count, size=3, seed=0):
    random = np.random.default_rng(seed)
    terms = np.vstack([random.normal(size=(size - 1, count)), np.ones(count)])
    return terms, terms.sum(axis=0) + random.standard_t(1.5, size=count)


def test_stack_loss_agrees_with_r():
    # From MASS::rlm(stack.loss ~ ., stackloss, acc = 1e-13, maxit = 500).
    data = stackloss.load_pandas()
    fit = fit_huber(np.vstack([data.exog.to_numpy().T, np.ones(21)]), data.endog.to_numpy())
    assert [*fit.coefficients, fit.scale] == pytest.approx(
        [0.82938577025, 0.92605941555, -0.12784631797, -41.026485373, 2.440489046], rel=1e-8
    )


@pytest.mark.parametrize("count", [12, 25, 100, 3001])
@pytest.mark.parametrize("seed", range(4))
def test_it_agrees_with_statsmodels(count, seed):
    terms, y = sample(count, seed=seed)
    peer = RLM(y, terms.T).fit(
        scale_est=lambda _, residuals: np.median(np.abs(residuals)) / 0.6745,
        conv="coefs",
        tol=1e-13,
        maxiter=2000,
    )
    fit = fit_huber(terms, y)
    assert fit.converged
    assert fit.unique
    assert fit.coefficients == pytest.approx(peer.params, abs=1e-8)
    assert fit.scale == pytest.approx(np.median(np.abs(peer.resid)) / 0.6745, rel=1e-7)
    assert fit.weights == pytest.approx(peer.weights, abs=1e-7)


@pytest.mark.parametrize("count", [20, 21, 1500])
def test_counts_equal_repeated_rows(count):
    terms, y = sample(count)
    counts = np.random.default_rng(1).integers(4, size=count)
    counted = fit_huber(terms, y, counts * 1.0)
    repeated = fit_huber(terms.repeat(counts, axis=1), y.repeat(counts))
    assert counted.coefficients == pytest.approx(repeated.coefficients, rel=1e-9)
    assert counted.scale == pytest.approx(repeated.scale, rel=1e-9)
    assert counted.weights.repeat(counts) == pytest.approx(repeated.weights, rel=1e-9)


@pytest.mark.parametrize("line", [(0.3, 0.1), (0.0, 0.0)])
@pytest.mark.parametrize("outliers", [0, 3])
def test_a_scale_of_zero_gives_the_line_through_the_majority(line, outliers):
    terms, noise = sample(30, size=2)
    off = np.arange(30) < outliers
    fit = fit_huber(terms, line @ terms + off * noise)
    assert fit.converged
    assert fit.scale == 0
    assert fit.coefficients == pytest.approx(line, abs=1e-14)
    assert (fit.weights == ~off).all()


def test_how_far_an_outlier_is_does_not_matter():
    terms, y = sample(40)
    y[0] = 1e3
    near = fit_huber(terms, y)
    y[0] = 1e100
    far = fit_huber(terms, y)
    assert far.converged
    assert far.coefficients == pytest.approx(near.coefficients, rel=1e-9)


def test_a_category_of_two_opposite_outliers_is_not_determined():
    terms, y = sample(30)
    y[:2] = -100, 100
    fit = fit_huber(np.vstack([terms, np.arange(30) < 2]), y)
    assert fit.converged
    assert not fit.unique


def test_a_run_that_is_cut_short_fails_the_check(monkeypatch):
    monkeypatch.setattr(huber, "_MAX_STEPS", 1)
    heard = []
    assert not fit_huber(*sample(40), callback=heard.append).converged
    assert len(heard) == 1


@pytest.mark.parametrize("count", [1, 2, 7, 8, 2000, 2001])
def test_the_median_with_counts_is_that_of_repeated_values(count):
    random = np.random.default_rng(count)
    values, counts = random.normal(size=count), random.integers(3, size=count)
    counts[0] += 1
    assert values[median_rows(values)].mean() == np.median(values)
    assert values[median_rows(values, np.ones(count))].mean() == np.median(values)
    assert values[median_rows(values, counts * 1.0)].mean() == np.median(values.repeat(counts))
