"""Newton's method for a log loss whose curvature differs too much between directions for `newton.py`.

A far point acts as a wall: it costs nothing on its own side, and without limit just across. So each step
comes from the Hessian's triangular root, which keeps twice the digits, and ends at the first wall it meets.
"""

import math

import numpy as np

from linviz.arrays import Floats
from linviz.solver.likelihood import Likelihood
from linviz.solver.linear_algebra import triangular_inverse
from linviz.solver.newton import Iterate, Patience
from linviz.solver.newton_step import STEP_TOLERANCE

_MAX_STEPS = 300
_UNDERFLOW_MARGIN = 700.0  # past this margin a point's loss underflows
_HALVINGS = 60


def minimise_by_qr(likelihood: Likelihood, theta: Floats, max_steps: int | None = None) -> Iterate:
    """The optimum, which must be finite, or the point at which the search stalled."""
    best, patience = Iterate(theta, "stalled"), Patience(likelihood)
    for _ in range(max_steps or _MAX_STEPS):
        try:
            inverse_root = triangular_inverse(likelihood.hessian_root(theta).T).T
        except np.linalg.LinAlgError:
            break
        scaled_gradient = likelihood.derivatives(theta).negative_gradient @ inverse_root
        step, decrement = inverse_root @ scaled_gradient, float(scaled_gradient @ scaled_gradient)
        if not math.isfinite(decrement) or patience.runs_out(decrement):
            break
        margins = likelihood.margins(theta)
        changes = np.where(np.isfinite(margins), likelihood.margins(step), 0.0)
        in_play = np.minimum(margins, margins + changes) < _UNDERFLOW_MARGIN
        max_change = np.abs(changes[in_play]).max(initial=0.0)
        if max_change < 0.5:
            if decrement > best.excess / 2:  # only rounding is left
                return best
            best = Iterate(theta + step, "optimum", inverse_root @ inverse_root.T, decrement)
            if max_change < STEP_TOLERANCE:
                return best
        elif share := _line_search(likelihood, theta, step, margins, changes):
            step *= share
        else:
            break
        theta = theta + step
        likelihood.offer(theta)
    return best if best.state == "optimum" else Iterate(theta, "stalled")


def _line_search(
    likelihood: Likelihood, theta: Floats, step: Floats, margins: Floats, changes: Floats
) -> float:
    """The share of a step, at most all of it, at which the objective is least; by bisection on its slope."""
    slope, curvature = likelihood.penalty_gradient(theta) @ step, likelihood.penalty_gradient(step) @ step

    def falls(share: float) -> bool:
        likelihood.design.progress()
        moved = margins + share * changes
        least = np.minimum(moved.min(axis=0), 0.0)
        odds = np.exp(least - moved)
        rivals = odds / (np.exp(least) + odds.sum(axis=0))
        return bool(slope + share * curvature <= np.vdot(likelihood.design.weighted(rivals), changes))

    if falls(1.0):
        return 1.0
    low, high, largest = 0.0, 1.0, np.abs(changes).max()
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if falls(middle) else (low, middle)
        if (high - low) * largest < 0.1 and low:
            break
    return low
