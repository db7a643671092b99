"""Newton's method on the log loss, which also tells whether a finite optimum exists.

With no penalty, a full step that changes no margin by as much as 1 proves that the optimum is finite.
Where the classes separate, the steps never get that short: either every margin turns positive, or the
loss levels off while the Hessian turns singular.

The slopes that such a step predicts for the points' losses balance exactly, so they are multipliers for
`optimality.py`, and their duality gap is at most what the step promises to gain.
"""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from linviz.arrays import Floats
from linviz.solver.likelihood import Derivatives, Likelihood

# A step that moves no score by more than this is the last: the error left is less than its square.
SETTLED = 3e-6
CLEAR_MARGIN = 1e-6

_MAX_STEPS = 200
_SINGULAR = 1e12  # the Hessian's condition number, on a whitened design
_LEVEL = 1e-7  # what a step promises to gain when the loss has levelled off
NOISY = 1e-3  # steps this small that no longer shrink are rounding
_STRIDE = 3.0
_TINY = 1e-150

Verdict = Literal["moving", "optimum", "separated", "singular", "stalled"]


class Iterate(NamedTuple):
    point: Floats
    verdict: Verdict
    covariance: Floats | None = None  # the inverse Hessian, at an optimum
    excess: float = math.inf  # a bound on the duality gap


def iterates(
    objective: Likelihood, point: Floats, *, testing: bool, settled: float = SETTLED, white: bool = True
) -> Iterator[Iterate]:
    """The start, then the point after each step. Only the last has a verdict other than `moving`.

    `testing` for separation hurries along a runaway direction, and ends as soon as that is certain.
    `white` is False if the coordinates were whitened for other points than these.
    """
    here = objective.derivatives(point)
    last_reach = math.inf
    for _ in range(_MAX_STEPS):
        if testing and here.least_margin > CLEAR_MARGIN:
            yield Iterate(point, "separated")
            return
        # Points at the origin of a fit without intercept leave the whole Hessian free to vanish.
        inverse, singular = _inverted(
            here.hessian, 0.01 / objective.design.total_weight if testing else _TINY
        )
        step = inverse.dot(here.downhill)
        promise = here.downhill.dot(step)
        if singular and testing and not promise > _LEVEL:
            yield Iterate(point, "singular")
            return
        yield Iterate(point, "moving")
        reach = _reach(objective, step, white)
        if (reach < settled or last_reach / 2 < reach < NOISY) and not (singular and testing):
            # Taking the step leaves less than the share `reach` of the gap.
            yield Iterate(point + step, "optimum", inverse, math.inf if singular else abs(promise) * reach)
            return
        if testing and abs(reach - last_reach) < 0.03 * reach:
            moved = _advance(objective, point, _STRIDE * step, _STRIDE * reach, promise)
        else:
            moved = _advance(objective, point, step, reach, promise)
        if moved is None:
            break
        (point, here), last_reach = moved, reach
        objective.offer(point)
    yield Iterate(point, "stalled")


def minimise(objective: Likelihood, point: Floats, *, testing: bool) -> Iterate:
    """The last of the iterates."""
    *_, last = iterates(objective, point, testing=testing)
    return last


def _inverted(hessian: Floats, least_scale: float) -> tuple[Floats, bool]:
    """The inverse, and whether the Hessian is singular; if so its smallest eigenvalues are raised first."""
    try:
        inverse: Floats = np.asarray(np.linalg.inv(hessian))
        if np.vdot(inverse, inverse) * max(float(np.vdot(hessian, hessian)), least_scale**2) < _SINGULAR**2:
            return inverse, False
    except np.linalg.LinAlgError:
        pass
    values, vectors = np.linalg.eigh(np.nan_to_num(hessian))
    floor = max(values.item(-1), least_scale) / _SINGULAR
    return (vectors / np.maximum(values, floor / 100)).dot(vectors.T), values.item(0) <= floor


def _reach(objective: Likelihood, step: Floats, white: bool) -> float:
    """A bound on how far a step moves any score: whitened rows are short, and the basis's terms at most 1."""
    length = math.sqrt(step.dot(step)) * objective.design.longest_whitened_row if white else math.inf
    if white and objective.design.total_weight < 1000:  # the other bound is tighter only with many points
        return length
    return min(length, float(sum(map(abs, objective.coefficients(step).ravel().tolist()))))


def _advance(
    objective: Likelihood, point: Floats, step: Floats, reach: float, promise: float
) -> tuple[Floats, Derivatives] | None:
    """Take the step, halved until the objective falls."""
    ahead = point + step
    there = objective.derivatives(ahead)
    # The objective is convex, so it need not be computed after a short step or one that ends about level.
    if reach < 0.5 or -there.downhill.dot(step) <= (0.1 * promise if reach < 4 else 0.0):
        return ahead, there
    before = objective.value(point)
    # Where every point is far from the boundary the Hessian all but vanishes, and the step is absurd.
    room = 100 * (math.hypot(*point.tolist()) + math.sqrt(objective.design.total_weight))
    share = min(room / math.hypot(*step.tolist()), 1.0)
    for _ in range(60):
        ahead = point + share * step
        if objective.value(ahead) <= before * (1 + 1e-15):
            return ahead, there if share == 1 else objective.derivatives(ahead)
        share /= 2
    return None
