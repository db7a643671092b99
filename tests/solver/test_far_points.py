"""A point that is dragged far away leaves every model's answer right, or the status says otherwise."""

from decimal import Decimal, localcontext

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from linviz.solver import hinge, hinge_active_set, interior_point, newton, newton_qr
from linviz.solver.from_arrays import fit_arrays
from tests.solver.precise import exact_terms, precise_optimum, solved, with_far_points
from tests.solver.samples import blobs, exact_least_squares, parameters

seeded = settings(derandomize=True, max_examples=12, deadline=None, database=None)
seeds = st.integers(0, 10**6)
# Degrees, with distances at which a far point's score still has digits.
reaches = st.sampled_from([(1, 1e4), (1, 1e9), (2, 1e3), (2, 1e5), (3, 999.0)])
extremes = st.sampled_from([(1, 1e9), (1, 1e15), (1, 1e100), (2, 1e9), (3, 999.0), (3, 1e9), (4, 1e30)])
penalties = st.sampled_from([{}, {"l2": 1.0}, {"l2": 1.0, "standardize": True}, {"intercept": False}])


def assert_agrees(result, expected, tolerance=1e-6):
    expected = np.array(expected, dtype=float)
    assert_allclose(parameters(result), expected, rtol=tolerance, atol=tolerance * np.abs(expected).max())


@pytest.mark.parametrize(
    ("model", "classes", "options"),
    [
        ("logistic", 2, {}),
        ("logistic", 2, {"l2": 1.0}),
        ("logistic", 2, {"intercept": False}),
        ("logistic", 3, {}),
        ("logistic", 3, {"l2": 1.0}),
        ("svm", 2, {}),
        ("svm", 2, {"intercept": False}),
    ],
    ids=str,
)
@seeded
@given(seed=seeds, reach=extremes, far=st.integers(1, 5), count=st.sampled_from([150, 150, 2500]))
def test_far_points_on_their_own_side_change_nothing(model, classes, options, seed, reach, far, count):
    degree, distance = reach
    X, y = blobs(count, classes, gap=0.6, seed=seed)
    without = fit_arrays(X, y, model, degree=degree, **options)
    assume(without.status == "ok")
    added = distance * np.random.default_rng(seed).normal(size=(far, 2))
    result = fit_arrays(np.vstack([X, added]), [*y, *without.predict(added)], model, degree=degree, **options)
    assert result.status == "ok"
    assert_agrees(result, parameters(without))
    assert_array_equal(result.predict(X), without.predict(X))
    if without.standard_errors is not None:
        assert_allclose(result.standard_errors, without.standard_errors, rtol=1e-4)


@seeded
@given(seed=seeds, reach=reaches, far=st.integers(1, 3), classes=st.integers(2, 3), options=penalties)
def test_logistic_regression_with_far_points_on_any_side(seed, reach, far, classes, options):
    X, y = with_far_points(seed, reach[1], far, classes, features=1 if reach[0] > 1 else 2, count=40)
    result = fit_arrays(X, y, degree=reach[0], **options)
    assert result.status == "ok"
    assert_agrees(result, precise_optimum(X, y, result.powers, classes=classes, **options))


@seeded
@given(seed=seeds, reach=reaches, far=st.integers(1, 3), intercept=st.booleans())
def test_the_svm_with_far_points_on_any_side(seed, reach, far, intercept):
    X, y = with_far_points(seed, reach[1], far, count=40)
    result = fit_arrays(X, y, "svm", degree=reach[0], intercept=intercept)
    assert result.status in ("ok", "no-boundary")
    expected = precise_optimum(X, y, result.powers, hinge=True, l2=1.0, intercept=intercept)
    assert_allclose(result.weights, expected[:-1], atol=1e-6)


@pytest.mark.parametrize("model", ["regression", "least-squares"])
@seeded
@given(seed=seeds, reach=reaches, far=st.integers(1, 3), options=penalties)
def test_least_squares_with_far_points(model, seed, reach, far, options):
    X, y = with_far_points(seed, reach[1], far, count=30)
    result = fit_arrays(X, y, model, degree=reach[0], **options)
    assert result.status == "ok"
    assert_agrees(result, exact_least_squares(X, y.tolist(), result.powers, **options), 1e-8)


@pytest.mark.parametrize("far", [1e9, 1e15, 1e30])
def test_a_far_point_on_the_line_keeps_the_intercept(far):
    x, y = [0, 1, 2, 3, 4, far], [3.5, 5, 7.25, 8.5, 11, 2 * far]
    result = fit_arrays(x, y, "regression")
    assert result.status == "ok"
    assert_allclose(parameters(result), exact_least_squares(x, y, result.powers), rtol=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_ridge_on_similar_columns_that_are_all_but_zero_in_most_rows(seed):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(30, 1)) + 1e-6 * random.normal(size=(30, 4)), random.normal(size=30)
    X[:, 2:] *= np.where(random.random((30, 2)) < 0.15, 1.0, 1e-15)
    result = fit_arrays(X, y, "regression", l2=1e-6)
    assert result.status == "ok"
    assert_agrees(result, exact_least_squares(X, y, result.powers, l2=1e-6))


def test_a_score_that_is_lost_in_rounding_is_not_called_ok():
    X, y = with_far_points(0, 1e9, count=30)
    result = fit_arrays(X, y, "regression", degree=3)
    assert (result.status, result.standard_errors) == ("stopped", None)
    assert "far from the others" in result.message
    assert_agrees(result, exact_least_squares(X, y.tolist(), result.powers), 1e-9)


@seeded
@given(seed=seeds, reach=st.one_of(reaches, extremes), far=st.integers(1, 2))
def test_lda_and_signed_distance_with_far_points(seed, reach, far):
    X, y = with_far_points(seed, reach[1], far)
    lda, signed = (fit_arrays(X, y, model, degree=reach[0]) for model in ("lda", "signed-distance"))
    with localcontext(prec=400):
        terms = exact_terms(X, lda.powers, intercept=False)
        means = np.array([terms[y == k].sum(axis=0) / int(sum(y == k)) for k in (0, 1)])
        deviations = terms - means[y]
        weights = solved(deviations.T @ deviations / (len(y) - 2), means[1] - means[0])
        level = Decimal(np.log(y.sum() / (1 - y).sum())) - weights @ (means[0] + means[1]) / 2
        direction = (means[1] - means[0]) / sum((means[1] - means[0]) ** 2).sqrt()
        offset = -direction @ terms.sum(axis=0) / len(y)
    assert (lda.status, signed.status) == ("ok", "ok")
    assert_agrees(lda, [*weights, level])
    assert_allclose(parameters(signed), np.array([*direction, offset], dtype=float), rtol=1e-9)


def test_the_perceptron_passes_over_a_far_point_on_its_own_side():
    X, y = blobs(30, gap=6)
    without, far = fit_arrays(X, y, "perceptron"), 1e12 * (X[1] - X[0])
    assert_array_equal(parameters(fit_arrays([*X, far], [*y, 1], "perceptron")), parameters(without))


@pytest.mark.parametrize(("model", "classes"), [("logistic", 2), ("logistic", 3), ("svm", 2)])
@pytest.mark.parametrize("degree", [1, 3])
@pytest.mark.parametrize("way", [1, -1])
def test_a_point_dragged_out_and_back_gives_the_cold_fits(model, classes, degree, way):
    X, y = blobs(120, classes, gap=0.6)
    dragged = None
    for power in [0, 1, 2, 3, 5, 9, 14, 9, 5, 3, 2, 1, 0]:
        X[0] = way * 10.0**power * np.array([1, 0.7])
        dragged, cold = (
            fit_arrays(X, y, model, degree=degree, warm=dragged),
            fit_arrays(X, y, model, degree=degree),
        )
        assert (dragged.status, cold.status) == ("ok", "ok")
        assert_agrees(dragged, parameters(cold))


@seeded
@given(seed=seeds, reach=reaches, classes=st.integers(2, 3), options=penalties)
def test_a_near_point_dragged_beside_a_far_one_gives_the_cold_fits(seed, reach, classes, options):
    X, y = with_far_points(seed, reach[1], classes=classes)
    dragged, options = None, options | {"degree": reach[0]}
    for move in np.random.default_rng(seed).normal(size=(4, 2)):
        X[0] += move
        dragged, cold = fit_arrays(X, y, warm=dragged, **options), fit_arrays(X, y, **options)
        assert dragged.status == cold.status
        assert_agrees(dragged, parameters(cold))


@pytest.mark.parametrize("degree", [1, 3])
def test_a_drag_that_separates_the_classes_beside_a_far_point_is_noticed(degree):
    x = np.array([*range(-20, 0), *range(1, 21), 1e9, -10.5, 10.5, -15.5, 15.5])
    y = np.array([0] * 20 + [1] * 21 + [1, 0, 1, 0])
    overlapping = fit_arrays(x[:, None], y, degree=degree)
    x[-4:] *= -1
    assert overlapping.status == "ok"
    assert fit_arrays(x[:, None], y, degree=degree, warm=overlapping).status == "separable"


@pytest.mark.parametrize(("degree", "distance"), [(1, 1e9), (1, 1e20), (3, 999.0), (3, 1e9)])
def test_separable_classes_stay_separable_with_a_far_point(degree, distance):
    X, y = blobs(30, gap=6)
    X[1] = distance * (X[1] - X[0])
    result = fit_arrays(X, y, degree=degree)
    assert result.status == "separable"
    assert_array_equal(result.predict(X), y)


def test_the_centred_form_suits_the_bulk_of_the_points():
    result = fit_arrays([1, 2, 3, 4, 5, 6, 1e9], [0, 0, 1, 0, 1, 1, 1], degree=2, l2=1.0)
    (centre,), (scale,), _, _ = result.centred()
    assert (centre, scale) == (4, 1)


@pytest.mark.parametrize(("model", "options"), [("svm", {}), ("logistic", {"l2": 1.0})])
def test_a_search_that_is_cut_short_is_stopped(monkeypatch, model, options):
    for module in (hinge, interior_point, newton, newton_qr):
        monkeypatch.setattr(module, "_MAX_STEPS", 1)
    monkeypatch.setattr(hinge_active_set, "_STEPS_PER_TERM", 0)
    result = fit_arrays(*blobs(), model, **options)
    assert result.status == "stopped"
    assert "confirmed" in result.message
