"""Newton's method on the log loss, which also tells whether a finite optimum exists.

With no penalty, a full step that changes no margin by as much as 1 proves that the optimum is finite.
Where the classes separate, the steps never get that short: either every margin turns positive, or the
loss levels off while the Hessian turns singular.

The slopes that such a step predicts for the points' losses balance exactly, so they are multipliers for
`optimality.py`, and their duality gap is at most the step's Newton decrement.
"""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from linviz.arrays import Floats
from linviz.solver import interior_point
from linviz.solver.likelihood import Derivatives, Likelihood
from linviz.solver.newton_step import CLEAR_MARGIN, STEP_TOLERANCE, NewtonStep, descends, is_last, newton_step
from linviz.solver.optimality import DualityGap
from linviz.solver.quasi_newton import approach

_MAX_STEPS = 200
_SINGULAR = 1e12  # the Hessian's condition number, on a whitened design
_FLAT_DECREMENT = 1e-7  # the Newton decrement when the loss has levelled off
_EXTRAPOLATION = 3.0
_TINY = 1e-150
_FAINT_GAIN = 1e-12  # for each point
_FAINT_WORK = 1e7  # steps of a faint gain, times the Hessian's entries
_FAINT_STEPS = 20
_INEXACT_WORK = 1e6  # inexact steps times the Hessian's entries, after which a barrier is the quicker way

State = Literal["moving", "optimum", "separated", "singular", "stalled"]


class Iterate(NamedTuple):
    theta: Floats
    state: State
    covariance: Floats | None = None  # the inverse Hessian, at an optimum that Newton's method found
    excess: float = math.inf  # a bound on the duality gap
    regular: bool = True  # whether the Hessian here has the digits for an exact step


class Patience:
    """Ends a search in many dimensions whose costly steps go on gaining next to nothing."""

    def __init__(self, likelihood: Likelihood) -> None:
        self._likelihood, self._faint_steps = likelihood, 0

    def runs_out(self, decrement: float) -> bool:
        """Count a step with this Newton decrement."""
        self._faint_steps += bool(decrement < _FAINT_GAIN * self._likelihood.design.total_weight)
        return self._faint_steps > max(_FAINT_STEPS, _FAINT_WORK / self._likelihood.size**2)


def iterates(
    likelihood: Likelihood,
    theta: Floats,
    *,
    detect_separation: bool,
    tolerance: float = STEP_TOLERANCE,
    whitened: bool = True,
) -> Iterator[Iterate]:
    """Yield the start, then θ after each step. Only the last has a state other than `moving`.

    `detect_separation` hurries along a separating direction, and ends as soon as separation is certain.
    `whitened` is False if the coordinates were whitened for other points than these.
    """
    here = likelihood.derivatives(theta)
    last_change, patience = math.inf, Patience(likelihood)
    # Points at the origin of a fit without intercept leave the whole Hessian free to vanish.
    least_scale = 0.01 / likelihood.design.total_weight if detect_separation else _TINY
    for _ in range(_MAX_STEPS):
        if detect_separation and here.least_margin > CLEAR_MARGIN:
            yield Iterate(theta, "separated")
            return
        step, decrement, inverse, regular = newton_step(
            here.negative_gradient, here.hessian, _SINGULAR, least_scale
        )
        if not regular:
            step, decrement, inverse, regular = _step_by_eigenvalues(here, least_scale)
        if detect_separation and not regular and not decrement > _FLAT_DECREMENT:
            yield Iterate(theta, "singular")
            return
        yield Iterate(theta, "moving", regular=regular)
        max_change = _max_change(likelihood, step, whitened)
        if is_last(max_change, last_change, tolerance) and (regular or not detect_separation):
            # Taking the step leaves less than the share `max_change` of the gap.
            yield Iterate(
                theta + step, "optimum", inverse, abs(decrement) * max_change if regular else math.inf
            )
            return
        if not regular and patience.runs_out(decrement):
            break
        if detect_separation and abs(max_change - last_change) < 0.03 * max_change:
            moved = _backtrack(
                likelihood, theta, _EXTRAPOLATION * step, _EXTRAPOLATION * max_change, decrement
            )
        else:
            moved = _backtrack(likelihood, theta, step, max_change, decrement)
        if moved is None:
            break
        (theta, here), last_change = moved, max_change
        likelihood.offer(theta)
    yield Iterate(theta, "stalled")


def minimise(likelihood: Likelihood, theta: Floats, *, detect_separation: bool) -> Iterate:
    """The last of the iterates, unless the cheaper steps that improve their start prove an optimum.

    Where a faint penalty stalls them, it is the end of an interior-point method, which proves nothing.
    """
    theta, excess = approach(
        likelihood, theta, STEP_TOLERANCE / likelihood.design.longest_whitened_row, detect_separation
    )
    if DualityGap(excess, likelihood.design.total_weight).closed:
        return Iterate(theta, "optimum", excess=excess)
    inexact = 0
    for last in iterates(likelihood, theta, detect_separation=detect_separation):
        inexact += not last.regular
        is_stuck = last.state == "stalled" or inexact * likelihood.size**2 > _INEXACT_WORK
        if is_stuck and interior_point.suits(likelihood):
            found = interior_point.minimise_by_barrier(likelihood, theta)
            return Iterate(min(found, last.theta, key=likelihood.value), "stalled")
    return last


def _step_by_eigenvalues(here: Derivatives, least_scale: float) -> NewtonStep:
    """The step for a Hessian that may be singular, with its smallest eigenvalues raised."""
    values, vectors = np.linalg.eigh(np.nan_to_num(here.hessian))
    floor = max(values.item(-1), least_scale) / _SINGULAR
    inverse = (vectors / np.maximum(values, floor / 100)).dot(vectors.T)
    step = inverse.dot(here.negative_gradient)
    return NewtonStep(step, here.negative_gradient.dot(step), inverse, not values.item(0) <= floor)


def _max_change(likelihood: Likelihood, step: Floats, whitened: bool) -> float:
    """A bound on how far a step moves any score: whitened rows are short, and the basis's terms at most 1."""
    length = math.sqrt(step.dot(step)) * likelihood.design.longest_whitened_row if whitened else math.inf
    if whitened and likelihood.design.total_weight < 1000:  # the other bound is tighter only with many points
        return length
    return min(length, float(sum(map(abs, likelihood.coefficients(step).ravel().tolist()))))


def _backtrack(
    likelihood: Likelihood, theta: Floats, step: Floats, max_change: float, decrement: float
) -> tuple[Floats, Derivatives] | None:
    """Take the step, halved until the objective falls."""
    ahead = theta + step
    there = likelihood.derivatives(ahead)
    if descends(max_change, float(decrement), -float(there.negative_gradient.dot(step))):
        return ahead, there
    before = likelihood.value(theta)
    # Where every point is far from the boundary the Hessian all but vanishes, and the step is absurd.
    room = 100 * (math.hypot(*theta.tolist()) + math.sqrt(likelihood.design.total_weight))
    share = min(room / math.hypot(*step.tolist()), 1.0)
    for _ in range(60):
        ahead = theta + share * step
        if likelihood.value(ahead) <= before * (1 + 1e-15):
            return ahead, there if share == 1 else likelihood.derivatives(ahead)
        share /= 2
    return None
