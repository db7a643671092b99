"""The bootstrap, and the many fits at once behind it."""

import tracemalloc

import numpy as np
import pytest

from linviz.solver import MODELS, Problem, Settings, SolverError, bootstrap, fit, resampling, solve
from linviz.solver.inference import covariance
from linviz.solver.monomials import Factor, Terms
from linviz.solver.resampling import Failure, Refits, iter_refits, percentile_interval, refit
from linviz.solver.samples import Samples, bootstrap_sampler, permutation_sampler
from tests.solver.samples import parameters


def data(model, count=40, classes=2, gap=1.0, seed=1):
    random = np.random.default_rng(seed)
    codes = np.arange(count) % classes
    X = (random.normal(size=(count, 2)) + gap * codes[:, None]) * [1, 300] + [1000, 5]
    return X, codes if MODELS[model].is_classifier else X @ [2, 0.01] + random.normal(size=count)


def single_fits(X, y, model, count, **options):
    """The fit of each resample's repeated rows."""
    weights = options.pop("sample_weight", None)
    for rows in np.sort(np.random.default_rng(0).integers(len(y), size=(count, len(y)))):
        yield fit(
            X[rows], y[rows], model, sample_weight=None if weights is None else weights[rows], **options
        )


@pytest.fixture
def no_single_fits(monkeypatch):
    monkeypatch.setattr(resampling, "solve", lambda *_, **__: pytest.fail("The batch left a sample."))


@pytest.mark.parametrize(
    ("model", "classes", "options"),
    [
        ("regression", 2, {}),
        ("regression", 2, {"degree": 3}),
        ("regression", 2, {"intercept": False}),
        ("regression", 2, {"l2": 3.0}),
        ("regression", 2, {"l2": 3.0, "standardize": True, "degree": 2}),
        ("regression", 2, {"sample_weight": np.linspace(0.1, 5, 40)}),
        ("least-squares", 2, {"targets": "plus-minus", "balance": True}),
        ("least-squares", 3, {}),
        ("logistic", 2, {}),
        ("logistic", 2, {"l1": 3.0}),
        ("logistic", 2, {"l1": 3.0, "l2": 0.5, "standardize": True}),
        ("logistic", 2, {"l2": 0.5, "standardize": True, "balance": True}),
        ("logistic", 3, {"positive": 1, "intercept": False}),
    ],
)
def test_each_row_of_a_batch_is_the_single_fit(model, classes, options, no_single_fits):
    X, y = data(model, classes=classes, gap=0.7)
    expected = [parameters(each) for each in single_fits(X, y, model, 30, **options)]
    np.testing.assert_allclose(bootstrap(X, y, model, 30, **options), expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("model", "classes", "options"),
    [
        ("huber", 2, {}),
        ("quantile", 2, {"quantile": 0.31}),
        ("regression", 2, {"l1": 5.0}),
        ("logistic", 3, {}),
        ("lda", 3, {}),
        ("svm", 2, {}),
        ("signed-distance", 2, {}),
    ],
)
def test_each_row_of_another_model_is_the_single_fit(model, classes, options):
    X, y = data(model, 60, classes)
    expected = [parameters(each) for each in single_fits(X, y, model, 8, **options)]
    np.testing.assert_allclose(bootstrap(X, y, model, 8, **options), expected, rtol=1e-5)


def test_the_perceptron_gets_repeated_rows():
    X, y = np.arange(-10.0, 10)[:, None], np.arange(20) // 10
    expected = [parameters(each) for each in single_fits(X, y, "perceptron", 8)]
    np.testing.assert_allclose(bootstrap(X, y, "perceptron", 8), expected)


@pytest.mark.parametrize(
    ("model", "X", "y", "options"),
    [
        ("logistic", *data("logistic", 14), {}),
        ("logistic", np.array([0, 0, 1, 1, 1, 2, 2, 3.0]), np.array([0, 1, 0, 0, 1, 0, 1, 1]), {}),
        ("regression", np.array([1, 1, 2, 3.0]), np.array([1, 2, 4, 3.0]), {}),
        ("regression", np.arange(12.0), np.cos(np.arange(12)), {"degree": 6}),
        ("regression", np.array([1, 2, 3, 1e9]), np.array([1, 3, 2, 5.0]), {}),
    ],
)
def test_a_row_is_nan_exactly_where_the_single_fit_has_no_optimum(model, X, y, options):
    rows = bootstrap(X, y, model, 150, **options)
    singles = list(single_fits(X, y, model, 150, **options))
    solved = np.array([each.status in ("ok", "no-boundary") for each in singles])
    assert 0 < solved.sum() < 150
    assert np.isnan(rows[~solved]).all()
    expected = [parameters(each) for each, kept in zip(singles, solved, strict=True) if kept]
    np.testing.assert_allclose(rows[solved], expected, rtol=1e-5, atol=1e-8)


def test_tied_quantile_optima_count():
    x = np.arange(24.0) % 2
    assert fit(x, np.arange(24.0), "quantile").status == "not-unique"
    assert np.isfinite(bootstrap(x, np.arange(24.0), "quantile", 20)).all()


def test_a_lost_class_or_level_fails_even_under_a_penalty():
    X = np.column_stack([np.arange(12.0), [0] + [1] * 11])  # the rare level is the reference
    terms = Terms(2, ((Factor(0),), (Factor(1, 1),)))
    problem = Problem(X, np.array([0] * 11 + [1]), ("a", "b"), terms=terms)
    refits = refit(solve(problem, Settings(l2=1.0)), problem, bootstrap_sampler(problem, 0), 100)
    counts = bootstrap_sampler(problem, 0)(100).counts
    expected = np.select([counts[:, -1] == 0, counts[:, 0] == 0], [Failure.LOST_CLASS, Failure.LOST_LEVEL])
    np.testing.assert_array_equal(refits.failures, expected)
    np.testing.assert_array_equal(np.isnan(refits.parameters).all(axis=1), expected > 0)


def test_counts_draw_cases_and_a_weight_of_zero_is_no_case():
    X, y = data("regression", 10)
    counts = np.arange(10)
    repeated = bootstrap(X.repeat(counts, axis=0), y.repeat(counts), "regression", 50)
    np.testing.assert_allclose(bootstrap(X, y, "regression", 50, counts=counts), repeated)
    weighted = bootstrap(X, y, "regression", 50, sample_weight=counts)
    np.testing.assert_allclose(weighted, bootstrap(X[1:], y[1:], "regression", 50, sample_weight=counts[1:]))


def test_billions_of_cases_give_the_textbook_error():
    arguments = {"X": [0, 0, 1, 1], "y": [0, 1, 0, 1], "counts": [3e9, 1e9, 1e9, 2e9]}
    spread = bootstrap(**arguments, resamples=2000).std(axis=0)
    np.testing.assert_allclose(spread, fit(**arguments).standard_errors, rtol=0.06)


@pytest.mark.parametrize("model", ["regression", "logistic"])
@pytest.mark.parametrize("source", ["shuffled", "fresh"])
def test_other_samples_and_their_covariances_match_single_fits(model, source, no_single_fits):
    problem = Problem(*data(model), ("a", "b") if model == "logistic" else ())
    original = solve(problem, Settings(model))
    samples = permutation_sampler(problem, 0)(10)
    if source == "fresh":
        X, y = map(np.array, zip(*(data(model, gap=0.5, seed=seed) for seed in range(10)), strict=True))
        samples = Samples(y=y, X=X)
    refits = Refits.concatenate(
        list(iter_refits(original, problem, lambda _: samples, 10, with_covariance=True))
    )
    to_user = original.basis.to_user
    for index in range(10):
        single = solve(samples.problem(problem, index), original.settings)
        np.testing.assert_allclose(refits.parameters[index], single.solution.parameters, rtol=1e-6)
        np.testing.assert_allclose(to_user @ refits.coefficients[index], refits.parameters[index], rtol=1e-6)
        np.testing.assert_allclose(
            to_user @ refits.covariance[index] @ to_user.T, covariance(single), rtol=1e-4
        )


def test_the_draws_depend_on_the_seed_and_not_on_the_batches():
    X, y = data("regression", 999)
    rows = bootstrap(X, y, "regression", 100, seed=3)
    np.testing.assert_allclose(bootstrap(X, y, "regression", 7, seed=3), rows[:7])
    assert not np.allclose(bootstrap(X, y, "regression", 7, seed=4), rows[:7])
    problem = Problem(X, y)
    draw = bootstrap_sampler(problem, 3)
    in_parts = np.vstack([draw(1).counts, draw(4).counts])
    np.testing.assert_array_equal(in_parts, bootstrap_sampler(problem, 3)(5).counts)


def test_memory_is_bounded_and_progress_can_cancel():
    X, y = data("regression", 5000)
    fractions = []
    tracemalloc.start()
    bootstrap(X, y, "regression", 1000, on_progress=fractions.append)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8e6  # all the draws at once would take 40 MB
    assert fractions == sorted(fractions)
    assert fractions[-1] > 0.9

    def cancel(fraction):
        if fraction > 0.1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bootstrap(X[:30], y[:30], "huber", 20, on_progress=cancel)


@pytest.mark.parametrize(
    ("failed", "level", "exists"), [(25, 0.95, True), (26, 0.95, False), (50, 0.9, True)]
)
def test_there_is_no_interval_once_failures_could_fill_a_tail(failed, level, exists):
    values = np.arange(1000.0)
    assert (percentile_interval(values, values >= failed, level) is not None) == exists


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"resamples": 0}, "number of resamples"),
        ({"resamples": 2.5}, "number of resamples"),
        ({"resamples": 10**9}, "number of resamples"),
        ({"seed": -1}, "(?i)seed"),
        ({"cost": 2.0}, "no option cost"),
        ({"y": [1, 1, 1]}, "one class"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(SolverError, match=message):
        bootstrap(**{"X": [1, 2, 3], "y": [0, 1, 0]} | options)
