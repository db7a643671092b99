"""L-BFGS, which brings a large problem near its optimum without ever forming a Hessian.

It proves nothing. Newton's method goes on from where it ends, and then mostly needs a single step.
"""

import math

import numpy as np

from linviz.arrays import Floats
from linviz.solver.likelihood import Likelihood

_FEW_PARAMETERS = 40  # up to here, a Hessian costs little more than a gradient
_MAX_STEPS = 150
_FIRST_SCALE = 4.0  # in whitened coordinates, the log loss curves by at most about 1/4
_BACKTRACKS = 20


class _InverseHessian:
    """The estimate from every step s and change of gradient y so far, in the compact form of Byrd et al."""

    def __init__(self, size: int, steps: int) -> None:
        self._steps, self._changes = np.empty((2, steps, size))
        self._inverse = np.zeros((steps, steps))  # of the upper triangle of the products sᵢ·yⱼ
        self._curvatures = np.empty(steps)
        self._count, self._scale = 0, _FIRST_SCALE

    def update(self, step: Floats, change: Floats, curvature: float) -> None:
        k = self._count
        self._steps[k], self._changes[k], self._curvatures[k] = step, change, curvature
        self._inverse[:k, k] = self._inverse[:k, :k].dot(self._steps[:k].dot(change)) / -curvature
        self._inverse[k, k] = 1 / curvature
        self._count, self._scale = k + 1, curvature / change.dot(change)

    def dot(self, vector: Floats) -> Floats:
        k = self._count
        steps, changes, inverse = self._steps[:k], self._changes[:k], self._inverse[:k, :k]
        shares = inverse.dot(steps.dot(vector))
        rest = self._scale * (vector - shares.dot(changes))
        product: Floats = rest + (self._curvatures[:k] * shares - changes.dot(rest)).dot(inverse).dot(steps)
        return product


def approach(likelihood: Likelihood, start: Floats, tolerance: float, detect_separation: bool) -> Floats:
    """A better start for Newton's method, whose first step from there should be below the tolerance.

    With `detect_separation` there may be no optimum, and a search that does not settle is thrown away.
    """
    if len(start) <= _FEW_PARAMETERS:
        return start
    steps = min(len(start), _MAX_STEPS)
    theta, inverse = start, _InverseHessian(len(start), steps)
    downhill, _ = likelihood.negative_gradient(theta)
    for _ in range(steps):
        step = inverse.dot(downhill)
        if math.sqrt(step.dot(step)) < tolerance / 5:
            return theta + step
        for _ in range(_BACKTRACKS):
            ahead, separated = likelihood.negative_gradient(theta + step)
            before, after = downhill.dot(step), ahead.dot(step)
            if after >= -0.5 * before:
                break
            step *= max(0.1, before / (before - after))  # to where the slope would be 0 on a parabola
        else:
            break
        if not before > after:
            break
        theta = theta + step
        if separated and detect_separation:
            return theta
        inverse.update(step, downhill - ahead, before - after)
        downhill = ahead
        likelihood.offer(theta)
    return start if detect_separation else theta
