"""The lasso and the elastic net as options of the models, and their paths."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import ElasticNet, LogisticRegression

from linviz.solver import Problem, Settings, SolverError, gradient, lasso_models, regularization_path, solve
from linviz.solver.lasso import fit_lasso
from linviz.solver.monomials import NUMERIC, Factor, Terms
from tests.solver.samples import blobs, parameters

KINDS = [("regression", 0), ("least-squares", 3), ("logistic", 2), ("logistic", 3)]


def correlated(classes=0, count=120, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(count, 6)) + random.normal(size=(count, 1))
    y = X[:, :3] @ [2.0, -1.0, 0.5] + 3 + 2 * random.normal(size=count)
    if not classes:
        return Problem(X, y)
    return Problem(X, y.argsort().argsort() * classes // count, tuple("abcd"[:classes]))


def assert_stationary(fit, problem, tolerance=1e-6):
    """The Karush-Kuhn-Tucker conditions, on the rows themselves."""
    slopes, l1 = gradient(fit, problem) * problem.n_cases, fit.settings.l1
    excess = np.where(
        fit.weights == 0, np.abs(slopes[..., :-1]) - l1, np.abs(slopes[..., :-1] + l1 * np.sign(fit.weights))
    )
    assert max(excess.max(), np.abs(slopes[..., -1]).max()) < tolerance


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("l2", [0.0, 10.0])
def test_regression_agrees_with_scikit_learn(l2, intercept):
    problem, weights = correlated(), np.random.default_rng(0).uniform(size=120)
    fit = solve(
        replace(problem, sample_weight=weights), Settings("regression", l1=15.0, l2=l2, intercept=intercept)
    )
    peer = ElasticNet((15 + l2) / weights.sum(), l1_ratio=15 / (15 + l2), fit_intercept=intercept, tol=1e-14)
    peer.fit(problem.X, problem.y, weights)
    assert (fit.status, fit.standard_errors) == ("ok", None)
    assert_allclose(parameters(fit), [*peer.coef_, peer.intercept_], atol=1e-9)
    assert_array_equal(fit.weights == 0, peer.coef_ == 0)
    assert not fit.weights.all()


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("l2", [0.0, 2.0])
def test_logistic_regression_agrees_with_scikit_learn(l2, classes):
    problem = correlated(classes)
    fit = solve(problem, Settings(l1=3.0, l2=l2))
    peer = LogisticRegression(
        C=1 / (3 + l2), l1_ratio=3 / (3 + l2), solver="saga", tol=1e-10, max_iter=10**5, random_state=0
    )
    peer.fit(problem.X, problem.y)
    assert fit.status == "ok"
    assert_allclose(parameters(fit), np.column_stack([peer.coef_, peer.intercept_]).squeeze(), atol=1e-6)
    assert_array_equal(fit.weights == 0, peer.coef_.squeeze() == 0)


@pytest.mark.parametrize(("model", "classes"), KINDS)
@pytest.mark.parametrize("options", [{"standardize": True}, {"intercept": False}, {"degree": 2}], ids=str)
def test_counts_and_warm_starts_change_nothing(model, classes, options):
    problem, settings = correlated(classes), Settings(model, l1=4.0, **options)
    counts = np.random.default_rng(0).integers(0, 4, 120)
    wanted = solve(problem.take(np.arange(120).repeat(counts)), settings)
    counted = replace(problem, counts=counts.astype(float))
    for warm in (None, solve(correlated(classes, seed=1), replace(settings, l1=0.0))):
        fit = solve(counted, settings, warm=warm)
        assert fit.status == "ok"
        assert_allclose(parameters(fit), parameters(wanted), atol=1e-8)
        assert_stationary(fit, counted)


@pytest.mark.parametrize(("model", "classes"), KINDS)
@pytest.mark.parametrize("optimizer", ["gd", "newton"])
def test_training_reaches_the_same_zeros(model, classes, optimizer):
    problem, settings = correlated(classes), Settings(model, l1=8.0, l2=1.0, standardize=True)
    exact = solve(problem, settings)
    trained = solve(problem, replace(settings, optimizer=optimizer, learning_rate=0.4, epochs=1500))
    assert trained.status == "ok"
    assert_array_equal(trained.weights == 0, exact.weights == 0)
    assert_allclose(trained.weights, exact.weights, atol=1e-5)


@pytest.mark.parametrize(("model", "classes"), KINDS)
def test_a_strong_lasso_leaves_only_the_intercept(model, classes):
    problem = correlated(classes)
    fit = solve(problem, Settings(model, l1=1e6))
    assert fit.status == ("no-boundary" if classes else "ok")
    assert not fit.weights.any()
    assert_stationary(fit, problem)


@pytest.mark.parametrize(("model", "classes"), KINDS)
def test_a_repeated_column_makes_the_lasso_but_not_the_elastic_net_ambiguous(model, classes):
    problem = correlated(classes)
    problem = replace(problem, X=problem.X[:, [0, 1, 2, 0]])
    lasso, net = (solve(problem, Settings(model, l1=2.0, l2=l2)) for l2 in (0.0, 1.0))
    assert (lasso.status, net.status) == ("not-unique", "ok")
    assert_stationary(lasso, problem)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("l1", [1.0, 1e-6])
def test_separable_classes_have_a_lasso_optimum(l1, classes):
    problem = Problem(*blobs(60, classes, gap=9.0), tuple("abc"[:classes]))
    fit = solve(problem, Settings(l1=l1))
    assert fit.status == "ok"
    assert_stationary(fit, problem, 1e-5 * l1)


@pytest.mark.parametrize("seed", range(8))
def test_columns_that_differ_only_at_a_far_point_give_the_optimum_or_stop(seed):
    problem = correlated(2, count=14, seed=seed)
    problem.X[:, 1] = -0.07 * problem.X[:, 0]
    problem.X[2, 0] *= 1e8
    fit = solve(problem, Settings(l1=0.5, standardize=True))
    assert fit.status == "stopped" or np.abs(gradient(fit, problem)).max() * 14 < 0.51


def test_a_far_point_on_its_own_side_changes_nothing():
    problem, settings = correlated(2), Settings(l1=2.0)
    wanted = solve(problem, settings)
    far = replace(problem, X=np.vstack([problem.X, 1e8 * wanted.weights]), y=np.append(problem.y, 1))
    fit = solve(far, settings)
    assert fit.status == "ok"
    assert_allclose(parameters(fit), parameters(wanted), atol=1e-7)


@pytest.mark.parametrize(("model", "classes"), KINDS)
def test_a_search_that_fails_its_check_is_stopped(model, classes, monkeypatch):
    monkeypatch.setattr(
        lasso_models, "fit_lasso", lambda *a, **k: fit_lasso(*a, **k)._replace(converged=False)
    )
    assert solve(correlated(classes), Settings(model, l1=2.0)).status == "stopped"


@pytest.mark.parametrize(("model", "classes"), KINDS)
@pytest.mark.parametrize(
    ("option", "others"),
    [("l1", {}), ("l1", {"l2": 2.0, "standardize": True}), ("l2", {"intercept": False}), ("l2", {"l1": 2.0})],
    ids=str,
)
def test_a_path_equals_separate_fits(model, classes, option, others):
    problem = replace(correlated(classes), counts=np.arange(120.0) % 3)
    settings = Settings(model, **others)
    path = regularization_path(problem, settings, option, count=7)
    separate = [parameters(solve(problem, replace(settings, **{option: value}))) for value in path.strengths]
    assert path.converged.all()
    assert_allclose(path.parameters, separate, atol=1e-7)
    if option == "l1":
        assert [row[..., :-1].any() for row in path.parameters[:2]] == [False, True]


@pytest.mark.parametrize("option", ["l1", "l2"])
def test_a_logistic_path_is_solved_in_batches_with_exact_zeros(option, monkeypatch):
    monkeypatch.delattr("linviz.solver.penalty_path._warm_started_fits")
    problem = correlated(2)
    path = regularization_path(problem, Settings(), option, count=30)
    separate = [parameters(solve(problem, Settings(**{option: value}))) for value in path.strengths]
    assert_allclose(path.parameters, separate, atol=1e-8)
    assert (path.parameters == 0)[:, :-1].tolist() == np.equal(separate, 0)[:, :-1].tolist()


@pytest.mark.parametrize("seed", range(4))
def test_a_logistic_path_in_batches_does_not_depend_on_the_units(seed):
    X, y = blobs(seed=seed)
    settings, strengths = Settings(degree=3, standardize=True), [8.0, 2.0, 0.5]
    small, large = (
        regularization_path(Problem(X * each, y, ("a", "b")), settings, "l1", strengths) for each in (1, 1e6)
    )
    assert large.converged.all()
    assert_allclose(large.parameters[:, -1], small.parameters[:, -1], atol=1e-7)


def test_a_path_needs_points_and_a_penalty():
    with pytest.raises(SolverError, match="no option l1"):
        regularization_path(correlated(2), Settings("lda"))
    with pytest.raises(SolverError, match="no points"):
        regularization_path(correlated().take(slice(0)), Settings("regression"))


def test_the_indicators_of_a_category_are_penalised_one_by_one():
    random = np.random.default_rng(0)
    x, level = random.normal(size=200), random.integers(4, size=200)
    y = x + np.array([0, 0, 2, -1])[level] + random.normal(size=200)
    terms = Terms(2, ((Factor(0, NUMERIC),), *((Factor(1, code),) for code in (1, 2, 3))))
    settings = Settings("regression", l1=15.0, standardize=True)
    fit = solve(Problem(np.column_stack([x, level]), y, terms=terms), settings)
    by_hand = solve(Problem(np.column_stack([x, level[:, None] == [1, 2, 3]]), y), settings)
    assert_allclose(parameters(fit), parameters(by_hand))
    assert (fit.weights == 0).tolist() == [False, True, False, False]


@pytest.mark.parametrize(("model", "classes"), KINDS)
def test_a_long_search_offers_its_best_so_far(model, classes):
    problem, offers = correlated(classes, count=12), []
    problem = replace(problem, classes=(*problem.classes, "absent") if classes > 2 else problem.classes)
    fit = solve(problem, Settings(model, l1=0.1, degree=2), on_offer=lambda make: offers.append(make()))
    assert len(offers) > 1
    assert offers[-1].objective_value(problem) < offers[0].objective_value(problem)
    assert offers[-1].weights.shape == fit.weights.shape
