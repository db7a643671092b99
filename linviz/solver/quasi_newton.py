"""L-BFGS, which brings a large problem near its optimum without ever forming a Hessian.

Under a ridge penalty a short enough gradient proves the optimum. Otherwise Newton's method goes on from where
it ends, and then mostly needs a single step.
"""

import math

import numpy as np

from linviz.arrays import Floats
from linviz.solver.likelihood import Likelihood

_FEW_PARAMETERS = 40  # up to here, a Hessian costs little more than a gradient
_MAX_STEPS = 150
_FIRST_SCALE = 4.0  # in whitened coordinates, the log loss curves by at most about 1/4
_BACKTRACKS = 20
_PROVED_ERROR = 1e-7  # of the weights, as a share of their length; the bound is loose, and the error far less
_WITHIN_REACH = 1e-3  # from such a bound, more steps cost less than a Hessian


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


def approach(
    likelihood: Likelihood, start: Floats, tolerance: float, detect_separation: bool
) -> tuple[Floats, float]:
    """A θ from which Newton's step should be below the tolerance, and its duality gap if that is known.

    With `detect_separation` there may be no optimum, and a search that does not settle is thrown away.
    """
    if len(start) <= _FEW_PARAMETERS:
        return start, math.inf
    steps = min(len(start), _MAX_STEPS)
    theta, inverse = start, _InverseHessian(len(start), steps)
    sums, _ = likelihood.residual_sums(theta)
    downhill = likelihood.negative_gradient(theta, sums)
    for _ in range(steps):
        step = inverse.dot(downhill)
        if math.sqrt(step.dot(step)) < tolerance / 5:
            error, excess = _ridge_bounds(likelihood, theta, sums)
            if error < _PROVED_ERROR:
                return theta, excess
            if not error < _WITHIN_REACH:
                return theta + step, math.inf
        for _ in range(_BACKTRACKS):
            sums, separated = likelihood.residual_sums(theta + step)
            ahead = likelihood.negative_gradient(theta + step, sums)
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
            return theta, math.inf
        inverse.update(step, downhill - ahead, before - after)
        downhill = ahead
        likelihood.offer(theta)
    return start if detect_separation else theta, math.inf


def _ridge_bounds(likelihood: Likelihood, theta: Floats, residual_sums: Floats) -> tuple[float, float]:
    """Bounds on the weights' relative error and on the duality gap; inf with no ridge penalty.

    The residuals are the multipliers. The objective curves at least as much as the penalty, so what they
    leave unbalanced is worth half its square. The intercept's share is charged over the scores' size.
    """
    design, whitening = likelihood.design, likelihood.whitening
    if whitening.strengths is None or whitening.penalty_root is None:
        return math.inf, math.inf
    sums, unpenalised = residual_sums.copy(), 0.0
    if design.intercept:
        sums[..., -1], unpenalised = 0.0, float(np.abs(residual_sums[..., -1]).sum())
    weights = likelihood.unfold(theta).dot(whitening.penalty_root.T)
    pulls = design.basis.expansion.of_terms(sums)[..., :-1] / whitening.strengths
    imbalance, length = np.linalg.norm(pulls - weights), np.linalg.norm(weights)
    reach = 1 + math.sqrt(theta.dot(theta) / design.total_weight)
    # The residuals that hold the intercept in place add up to about length² over a margin, or more.
    return float((imbalance + unpenalised / length) / length), float(imbalance**2 / 2 + unpenalised * reach)
