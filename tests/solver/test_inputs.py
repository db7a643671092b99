import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from linviz.solver import SolverError, fit, sort_classes

X, Y = [1, 2, 3, 4], [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("negative", "positive"), [(0, 1), (False, True), ("no", "Yes"), (9, 10), ("9", "10"), (-0.5, 2.0)]
)
def test_labels_come_back_as_they_went_in(negative, positive):
    y = [positive, positive, negative, negative]
    result = fit(X, y)
    assert result.weights[0] < 0
    assert [(type(label), label) for label in result.predict(X).tolist()] == [
        (type(label), label) for label in y
    ]
    assert fit(X, y, positive=negative).predict(X).tolist() == y


def test_classes_sort_as_numbers_then_as_text():
    assert sort_classes(["b", "10", "A", "9"]) == ("9", "10", "A", "b")


def test_a_rare_class_is_found():
    y = np.zeros(5000, dtype=int)
    y[1234] = 7
    assert fit(np.arange(5000), y, "lda").classes == ("0", "7")


def test_pandas_columns_and_read_only_arrays_are_accepted():
    table = pd.DataFrame({"x": X, "y": list("aabb")})
    assert_array_equal(fit(table[["x"]], table["y"]).predict(table[["x"]]), list("aabb"))
    frozen = np.array(X, dtype=float)
    frozen.flags.writeable = False
    assert fit(frozen, frozen, "regression").weights == pytest.approx([1])


@pytest.mark.parametrize(
    ("points", "labels", "options", "cause"),
    [
        ([1, np.nan, 3, 4], Y, {}, "X has a missing or infinite value at index 1"),
        (["a", "b", "c", "d"], Y, {}, "only real numbers"),
        ([1j, 2, 3, 4], Y, {}, "only real numbers"),
        ([[1, 2], [3]], [0, 1], {}, "equal length"),
        (np.ones((4, 2, 2)), Y, {}, "shape"),
        (X, [0, 1], {}, "each of the 4 points"),
        (X, [0, 1, np.nan, 1], {}, "missing"),
        (X, ["a", "b", np.nan, "a"], {}, "missing"),
        (X, ["a", "b", None, "a"], {}, "missing"),
        (range(100), ["a", pd.NA, *"ab" * 49], {}, "missing"),
        (X, list("aabb"), {"model": "regression"}, "only real numbers"),
        (range(11), range(11), {}, "more than 10 classes"),
        (X, Y, {"model": "forest"}, "no model forest"),
        (X, Y, {"counts": [1, 1, -1, 1]}, "counts has a negative value at index 2"),
        (X, Y, {"counts": [1, 0.5, 1, 1]}, "fraction at index 1"),
        (X, Y, {"counts": [1, 1]}, "one value for each of the 4 points"),
        (X, Y, {"sample_weight": [1, 1, 1, 1]}, "takes no precision weights"),
        (X, Y, {"model": "svm", "l2": 1.0}, "svm has no option l2"),
        (X, Y, {"epochs": 5}, "no option epochs with the optimizer exact"),
        (X, Y, {"degree": 11}, "from 1 to 10"),
        (X, Y, {"degree": 1.5}, "whole number"),
        (X, Y, {"l2": -1}, "l2 must be"),
        (X, Y, {"l2": np.nan}, "l2 must be"),
        (X, Y, {"optimizer": "lbfgs"}, "one of exact"),
        (X, Y, {"positive": 2}, "no class 2"),
        (X, list("aabb"), {"model": "least-squares", "targets": "numbers"}, "own numbers"),
        (X, Y, {"optimizer": "gd", "start": [1, 2, 3]}, "needs 2 numbers"),
        (np.ones((4, 30)), Y, {"degree": 10}, "the limit is 2,000"),
        ([1e30, 2e30, 3e30, 4e30], Y, {"degree": 10}, "other units"),
        (X, [1e200, 0, 0, 0], {"model": "regression"}, "too large"),
    ],
)
def test_bad_input_is_refused_with_its_cause(points, labels, options, cause):
    with pytest.raises(SolverError, match=cause):
        fit(points, labels, **options)


def test_predict_checks_its_points():
    with pytest.raises(SolverError, match="as many columns"):
        fit(X, Y).predict([[1, 2]])
    with pytest.raises(SolverError, match="one class"):
        fit(X, [0] * 4).predict(X)


@pytest.mark.parametrize(
    ("X", "y", "options", "cause"),
    [
        (np.ma.masked_equal([1, 2, -999], -999), [0, 1, 1], {}, "X has a masked value at index 2"),
        ([1, 2, 3], np.ma.masked_equal([0, 9, 1], 9), {}, "y has a masked value at index 1"),
        (np.array(["2020", "NaT", "2022"], "datetime64[D]"), [0, 1, 1], {}, "missing .* at index 1"),
        ([1, 2, 3], [0, 1, 1], {"warm": 1}, "earlier fit"),
    ],
)
def test_hidden_gaps_are_refused(X, y, options, cause):
    with pytest.raises(SolverError, match=cause):
        fit(X, y, **options)


def test_a_threshold_that_is_no_probability_is_refused():
    with pytest.raises(SolverError, match="between 0 and 1"):
        fit([1, 2, 3], [0, 1, 1]).predict([1], threshold=2)
