"""Takes the steps of `newton_step.py` for many fits at once, and drops each fit as it ends.

Every array has the fits on its first axis. `ridge` is the Hessian of each fit's ridge penalty.
"""

from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats, Ints, Mask
from linviz.solver.lasso import guess_signs
from linviz.solver.newton_step import CLEAR_MARGIN, NewtonStep, descends, is_last, log_loss_sums, newton_step
from linviz.solver.stacked_points import StackedPoints

MAX_CONDITION = 1e8  # of a Hessian; it leaves the weights about eight digits
_MAX_STEPS = 30


class Optima(NamedTuple):
    theta: Floats  # (B, scores, size)
    inverse_hessian: Floats
    solved: Mask
    separated: Mask


class _Move(NamedTuple):
    """The last step of each fit, with what it takes to judge it at its end."""

    step: Floats
    max_change: Floats
    decrement: Floats
    rise: Floats  # of the lasso penalty


class ProximalSteps:
    """Turns each fit's Newton step into the one that minimises its quadratic model plus a lasso penalty."""

    def __init__(self, to_weights: Floats, l1: Floats) -> None:
        self._to_weights, self._to_theta = to_weights, np.linalg.inv(to_weights)
        self._l1 = np.pad(l1, ((0, 0), (0, len(to_weights) - l1.shape[1])))
        self.removed = np.ones(self._l1.shape, dtype=bool)  # the weights that the last step set to 0

    def instead_of(
        self, step: NewtonStep, fits: Ints, theta: Floats, downhill: Floats, hessian: Floats
    ) -> tuple[NewtonStep, Floats]:
        """The steps of some fits, and how much each raises the penalty."""
        l1, before = self._l1[fits], theta @ self._to_weights.T
        hessian = np.where(step.regular[:, None, None], hessian, np.eye(theta.shape[1]))  # or all would fail
        gram = self._to_theta.T @ hessian @ self._to_theta
        moments = np.vecdot(gram, before[:, None]) + downhill @ self._to_theta
        after, settled = guess_signs(gram, moments, l1, before)
        direction = after @ self._to_theta.T - theta
        rise, self.removed[fits] = np.vecdot(l1, np.abs(after) - np.abs(before)), after == 0
        decrement = np.vecdot(downhill, direction) - rise
        return NewtonStep(direction, decrement, step.inverse_hessian, step.regular & settled), rise


def least_squares(points: StackedPoints, targets: Floats, weights: Floats, ridge: Floats | None) -> Optima:
    """On a quadratic, Newton's first step from 0 lands on the optimum. Scores share their Hessian."""
    hessian = points.gram(weights) if ridge is None else points.gram(weights) + ridge
    moments = np.array([points.times(each) @ weights for each in targets.transpose(1, 0, 2)])
    step = newton_step(moments, hessian, MAX_CONDITION, 1.0)
    return Optima(
        step.direction.transpose(1, 0, 2), step.inverse_hessian, step.regular, np.zeros_like(step.regular)
    )


def logistic(
    points: StackedPoints,
    signs: Floats,
    weights: Floats,
    start: Floats,
    ridge: Floats | None,
    proximal: ProximalSteps | None,
) -> Optima:
    """Newton's steps, until they are short enough to prove an optimum, or the classes separate."""
    count, size = len(weights), points.size
    theta = np.broadcast_to(start, (count, size)).copy()
    inverses, (solved, separated) = np.zeros((count, size, size)), np.zeros((2, count), dtype=bool)
    signs, longest_row = np.broadcast_to(signs, weights.shape), points.longest
    moving: Ints = np.arange(count)
    last = _Move(np.zeros((count, size)), np.full(count, np.inf), np.zeros(count), np.zeros(count))
    for _ in range(_MAX_STEPS):
        here = theta[moving]
        margins = points.scores(here)
        margins *= signs
        if proximal is None and ridge is None:
            separated[moving] = ~((margins <= CLEAR_MARGIN) & (weights > 0)).any(axis=1)
        downhill, hessian = log_loss_sums(points, margins, signs, weights)
        if ridge is not None:
            downhill -= np.vecdot(ridge[moving], here[:, None])
            hessian += ridge[moving]
        step, rise = newton_step(downhill, hessian, MAX_CONDITION, 1.0), np.zeros(len(moving))
        if proximal:
            step, rise = proximal.instead_of(step, moving, here, downhill, hessian)
        change = np.sqrt(np.vecdot(step.direction, step.direction)) * longest_row
        move = _Move(step.direction, change, step.decrement, rise)
        kept = descends(last.max_change, last.decrement, last.rise - np.vecdot(downhill, last.step))
        solved[moving] = kept & step.regular & is_last(change, last.max_change)
        theta[moving], inverses[moving] = here + step.direction, step.inverse_hessian
        if not kept.all():  # half of the last step is taken back instead
            theta[moving[~kept]] = (here - last.step / 2)[~kept]
            for new, old in zip(move, last, strict=True):
                new[~kept] = old[~kept] / 2
        going_on, last = (step.regular | ~kept) & ~(solved | separated)[moving], move
        if not going_on.any():
            break
        if not going_on.all():
            moving, points = moving[going_on], points[going_on]
            signs, weights = signs[going_on], weights[going_on]
            last = _Move(*(part[going_on] for part in move))
    return Optima(theta[:, None], inverses, solved & ~separated, separated)
