import numpy as np
import pytest

from linviz.analysis.curves import boundary, crossings
from linviz.analysis.result import analyse
from linviz.analysis.slices import Slice
from tests.scenes import PLANE, blobs, sample


def corners(path):
    return path[~np.isnan(path).any(axis=1)]


@pytest.mark.parametrize(("degree", "tolerance"), [(1, 1e-9), (3, 0.02)])
def test_the_boundary_lies_where_the_score_is_the_cut(degree, tolerance):
    fit = Slice.of(analyse(blobs(200, degree=degree)))
    points = corners(boundary(fit, 0.7, PLANE))
    assert len(points) >= 2
    assert fit.decision_function(points) == pytest.approx(0.7, abs=tolerance)


@pytest.mark.parametrize(("degree", "tolerance"), [(1, 1e-9), (2, 0.2)])
def test_borders_are_where_the_two_best_classes_tie_and_none_is_missing(degree, tolerance):
    fit = Slice.of(analyse(blobs(400, "ABCDE", degree=degree)))
    path = boundary(fit, 0, PLANE)
    ranked = np.sort(fit.decision_function(corners(path)), axis=1)
    assert ranked[:, -1] == pytest.approx(ranked[:, -2], abs=tolerance)

    xs = np.linspace(0.1, 9.9, 99)
    winners = fit.grid(xs, xs).argmax(axis=0)
    rows, columns = np.nonzero(np.diff(winners, axis=1))
    dense = corners(np.linspace(path[:-1], path[1:], 200 if degree == 1 else 2).reshape(-1, 2))
    gaps = np.hypot(xs[columns, None] - dense[:, 0], xs[rows, None] - dense[:, 1]).min(axis=1)
    assert gaps.max() < 0.2


def test_a_boundary_out_of_view_is_empty():
    assert not len(boundary(Slice.of(analyse(blobs())), 1e3, PLANE))


def test_the_crossing_of_the_three_students():
    assert crossings(Slice.of(analyse(sample("Three students"))), 0, (0, 10)) == pytest.approx(
        [2.4158], abs=1e-4
    )
