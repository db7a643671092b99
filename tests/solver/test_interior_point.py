import numpy as np
import pytest
from numpy.testing import assert_allclose

from linviz.solver import Problem, interior_point, newton
from linviz.solver.from_arrays import fit_arrays
from tests.solver.samples import blobs, parameters


def barely_separable():
    X, y = blobs(200, 2, gap=1, seed=33)
    return X + 5, y


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_barrier_ends_at_newtons_optimum(monkeypatch, classes, weighted):
    X, y = blobs(60, classes, gap=1)
    iterates, ends = newton.iterates, []

    def compared(likelihood, theta, **options):
        *steps, last = iterates(likelihood, theta, **options)
        found = interior_point.minimise_by_barrier(likelihood, np.zeros_like(theta))
        ends.append((likelihood.value(found), likelihood.value(last.theta)))
        return iter([*steps, last])

    monkeypatch.setattr(newton, "iterates", compared)
    fit_arrays(X, y, degree=3, l2=0.01, counts=np.arange(60) % 4 + 1 if weighted else None)
    assert_allclose(*ends[0], rtol=1e-6)


def test_barely_separable_classes_get_a_lower_objective_than_newton_alone_finds(monkeypatch):
    X, y = barely_separable()
    fit, problem = fit_arrays(X, y, degree=9), Problem(X, y, ("0", "1"))
    monkeypatch.setattr(interior_point, "suits", lambda likelihood: False)
    alone = fit_arrays(X, y, degree=9)
    assert fit.status == "separable"
    assert ((fit.decision_function(X) > 0) == y).all()
    assert fit.objective_value(problem) < 0.9 * alone.objective_value(problem)


def test_such_a_fit_is_the_same_whatever_came_before():
    X, y = barely_separable()
    before = fit_arrays(X + 0.01 * (np.arange(len(X)) == 0)[:, None], y, degree=9)
    assert_allclose(
        parameters(fit_arrays(X, y, degree=9, warm=before)), parameters(fit_arrays(X, y, degree=9))
    )
