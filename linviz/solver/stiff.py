"""Newton's method for a log loss whose curvature differs too much between directions for `newton.py`.

A far point acts as a wall: it costs nothing on its own side, and without limit just across. So each step
comes from the Hessian's triangular root, which keeps twice the digits, and ends at the first wall it meets.
"""

import math

import numpy as np

from linviz.arrays import Floats
from linviz.solver.likelihood import Likelihood
from linviz.solver.newton import SETTLED, Iterate

_MAX_STEPS = 300
_WEIGHTLESS = 700.0  # past this margin a point's loss underflows
_HALVINGS = 60


def minimise_stiff(objective: Likelihood, point: Floats) -> Iterate:
    """The optimum, which must be finite, or the point at which the search stalled."""
    best = Iterate(point, "stalled")
    for _ in range(_MAX_STEPS):
        try:
            inverse_root = np.linalg.inv(objective.hessian_root(point))
        except np.linalg.LinAlgError:
            break
        pull = objective.derivatives(point).downhill @ inverse_root
        step, promise = inverse_root @ pull, float(pull @ pull)
        if not math.isfinite(promise):
            break
        margins = objective.margins(point)
        changes = np.where(np.isfinite(margins), objective.margins(step), 0.0)
        in_play = np.minimum(margins, margins + changes) < _WEIGHTLESS
        reach = np.abs(changes[in_play]).max(initial=0.0)
        if reach < 0.5:
            if promise > best.excess / 2:  # only rounding is left
                return best
            best = Iterate(point + step, "optimum", inverse_root @ inverse_root.T, promise)
            if reach < SETTLED:
                return best
        elif share := _share_to_take(objective, point, step, margins, changes):
            step *= share
        else:
            break
        point = point + step
        objective.offer(point)
    return best if best.verdict == "optimum" else Iterate(point, "stalled")


def _share_to_take(
    objective: Likelihood, point: Floats, step: Floats, margins: Floats, changes: Floats
) -> float:
    """The share of a step, at most all of it, at which the objective is least; by bisection on its slope."""
    pull, curvature = objective.pull(point) @ step, objective.pull(step) @ step

    def falls(share: float) -> bool:
        objective.design.progress()
        moved = margins + share * changes
        least = np.minimum(moved.min(axis=0), 0.0)
        odds = np.exp(least - moved)
        rivals = odds / (np.exp(least) + odds.sum(axis=0))
        return bool(pull + share * curvature <= np.vdot(objective.design.weighted(rivals), changes))

    if falls(1.0):
        return 1.0
    low, high, largest = 0.0, 1.0, np.abs(changes).max()
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if falls(middle) else (low, middle)
        if (high - low) * largest < 0.1 and low:
            break
    return low
