"""Properties that each row of the table of models must have."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from linviz.solver import MODELS, Problem, Settings, from_weights, gradient, solve, training_losses
from linviz.solver.from_arrays import fit_arrays
from tests.solver.samples import XOR, blobs, parameters

CLASSIFIERS = [name for name, model in MODELS.items() if model.is_classifier]
ORDER_FREE = [name for name in MODELS if name != "perceptron"]
seeded = settings(derandomize=True, max_examples=15, deadline=None, database=None)
seeds = st.integers(0, 10**6)


def quick(model, X, y, **options):
    return fit_arrays(X, y, model, **options, **({"epochs": 20} if model == "perceptron" else {}))


@pytest.mark.parametrize("model", ORDER_FREE)
@seeded
@given(seed=seeds, classes=st.integers(2, 4), degree=st.integers(1, 2))
def test_the_order_of_rows_does_not_matter(model, seed, classes, degree):
    X, y = blobs(40, classes, seed=seed)
    forwards, backwards = (
        fit_arrays(X, y, model, degree=degree),
        fit_arrays(X[::-1], y[::-1], model, degree=degree),
    )
    assert forwards.status == backwards.status
    assert_allclose(parameters(forwards), parameters(backwards), atol=1e-6)


@pytest.mark.parametrize("model", CLASSIFIERS)
@seeded
@given(seed=seeds, gap=st.sampled_from([1, 6]))
def test_swapping_the_classes_mirrors_the_score(model, seed, gap):
    X, y = blobs(30, gap=gap, seed=seed)
    one, other = quick(model, X, y), quick(model, X, y, positive=0)
    assert_allclose(
        one.decision_function(X) - one.cutoff(), other.cutoff() - other.decision_function(X), atol=1e-7
    )
    assert other.output_classes == ("1", "0")


@pytest.mark.parametrize("model", ORDER_FREE)
@seeded
@given(seed=seeds, shift=st.sampled_from([2000.0, 1.7e9]), gap=st.sampled_from([1, 6]))
def test_shifting_the_points_shifts_the_fit(model, seed, shift, gap):
    X, y = blobs(30, gap=gap, seed=seed)
    X = np.round(X * 64) / 64
    assert_allclose(
        fit_arrays(X + shift, y, model).decision_function(X + shift),
        fit_arrays(X, y, model).decision_function(X),
        atol=1e-6,
    )


@pytest.mark.parametrize("model", ["regression", "huber", "quantile", "least-squares", "logistic", "lda"])
@seeded
@given(seed=seeds, classes=st.integers(2, 3), degree=st.integers(1, 2), gap=st.sampled_from([1, 6]))
def test_units_do_not_matter(model, seed, classes, degree, gap):
    X, y = blobs(50, classes, gap, seed=seed)
    scaled = X * [1e-9, 1e9]
    plain, other = fit_arrays(X, y, model, degree=degree), fit_arrays(scaled, y, model, degree=degree)
    assert plain.status == other.status
    assert_allclose(other.decision_function(scaled), plain.decision_function(X), rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("model", MODELS)
@seeded
@given(
    seed=seeds, other=st.sampled_from(list(MODELS)), count=st.sampled_from([10, 2500]), move=st.floats(0, 3)
)
def test_a_warm_start_gives_the_cold_answer(model, seed, other, count, move):
    X, y = blobs(count if "perceptron" not in (model, other) else 10, seed=seed)
    earlier = quick(model, X, y), quick(other, X * 1e6, y, degree=2), quick(model, X * 1e-3, 1 - y)
    X[0] += move
    cold = quick(model, X, y)
    for warm in earlier:
        again = quick(model, X, y, warm=warm)
        assert again.status == cold.status
        assert_allclose(parameters(again), parameters(cold), rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize("model", MODELS)
@settings(seeded, max_examples=60)
@given(
    rows=st.lists(st.tuples(st.integers(-2, 2), st.integers(0, 1), st.integers(0, 2)), max_size=8),
    unit=st.sampled_from([1e-9, 0.1, 1e9]),
    shift=st.sampled_from([0.0, 2000.0]),
    options=st.fixed_dictionaries(
        {
            "degree": st.sampled_from([1, 2, 5]),
            "l2": st.sampled_from([0.0, 1.0]),
            "intercept": st.booleans(),
            "standardize": st.booleans(),
            "optimizer": st.sampled_from(["exact", "exact", "gd", "sgd", "momentum", "adam", "newton"]),
        }
    ),
)
def test_every_number_is_finite(model, rows, unit, shift, options):
    table = np.array(rows, dtype=int).reshape(-1, 3)
    X, y = table[:, :2] * unit + shift, table[:, 2]
    problem = Problem(X, y, ("a", "b", "c")) if model in CLASSIFIERS else Problem(X, y * unit)
    result = solve(problem, Settings(model, epochs=10, **options))
    scores = result.decision_function(X)
    numbers = [
        parameters(result),
        result.outputs(scores),
        result.losses(scores, problem.y),
        gradient(result, problem),
    ]
    numbers += [result.standard_errors, result.path and training_losses(result, problem)]
    assert all(np.isfinite(values).all() for values in numbers if values is not None)
    assert result.message.endswith(".")


@pytest.mark.parametrize("model", CLASSIFIERS)
def test_xor_needs_a_curve(model):
    is_linear, curved = fit_arrays(*XOR, model), fit_arrays(XOR[0] * 10 - 4, XOR[1], model, degree=2)
    assert is_linear.status == ("stopped" if model == "perceptron" else "no-boundary")
    if model != "perceptron":
        assert not is_linear.has_boundary
        assert_array_equal(is_linear.weights, [0, 0])
        assert_array_equal(is_linear.predict(XOR[0]), [1, 1, 1, 1])
    assert_array_equal(curved.predict(XOR[0] * 10 - 4), XOR[1])


@pytest.mark.parametrize("model", CLASSIFIERS)
def test_too_little_data(model):
    assert fit_arrays([], [], model).status == "needs-data"
    assert not fit_arrays([1, 2], ["a", "a"], model).is_fitted
    assert_array_equal(fit_arrays([[1, 2], [3, 1]], ["b", "a"], model).predict([[1, 2], [3, 1]]), ["b", "a"])


@pytest.mark.parametrize("model", CLASSIFIERS)
def test_one_class_against_the_rest(model):
    X, y = blobs(classes=3)
    result = quick(model, X, np.array(["a", "b", "c"])[y], positive="b")
    assert result.output_classes == ("not b", "b")
    assert "b against the rest" in result.message
    assert_allclose(parameters(result), parameters(quick(model, X, y == 1)))
    assert quick(model, X, y).per_class == MODELS[model].multiclass


@pytest.mark.parametrize("model", [name for name in MODELS if MODELS[name].multiclass])
def test_a_class_with_no_points_never_wins(model):
    X, y = blobs(classes=3)
    result = solve(Problem(X, np.array([0, 1, 3])[y], tuple("abcd")), Settings(model))
    assert_array_equal(result.predict(X), fit_arrays(X, np.array(["a", "b", "d"])[y], model).predict(X))


@pytest.mark.parametrize("model", MODELS)
def test_solve_passes_over_options_that_the_model_lacks(model):
    X, y = blobs()
    problem = Problem(X, y, ("a", "b")) if model in CLASSIFIERS else Problem(X, y * 1.0)
    every = {"l2": 5.0, "cost": 9.0, "intercept": False, "standardize": True, "optimizer": "gd", "epochs": 3}
    own = {name: value for name, value in every.items() if name in MODELS[model].options}
    assert_array_equal(
        parameters(solve(problem, Settings(model, **every))), parameters(fit_arrays(X, y, model, **own))
    )


@pytest.mark.parametrize("model", CLASSIFIERS)
@pytest.mark.parametrize("classes", [("a", "b"), ("a", "b", "c")])
def test_a_line_needs_no_points(model, classes):
    empty = Problem(np.empty((0, 2)), np.empty(0, dtype=int), classes)
    placed = from_weights([1, -2], 0.5, empty, Settings(model, degree=3, standardize=True, targets="one-hot"))
    assert (placed.is_fitted, placed.is_linear, placed.per_class) == (True, True, False)
    assert_array_equal(placed.decision_function([[3, 1]]), [1.5])
