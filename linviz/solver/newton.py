"""Newton's method on the log loss, which also tells whether a finite optimum exists."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from linviz.solver.likelihood import Derivatives, Likelihood
from linviz.solver.problem import Floats

_MAX_STEPS = 200
_SINGULAR = 1e12  # the Hessian's condition number, on a whitened design
_SETTLED = 3e-6  # a step that moves no score by more than this leaves an error of about its square
_NOISY = 1e-3  # steps this small that no longer shrink are rounding
_CLEAR_MARGIN = 1e-6

Verdict = Literal["moving", "optimum", "separated", "singular"]


class Iterate(NamedTuple):
    point: Floats
    verdict: Verdict
    hessian: Floats


def iterates(objective: Likelihood, point: Floats, stop_if_separated: bool) -> Iterator[Iterate]:
    """The start, then the point after each step. Only the last has a verdict other than `moving`.

    With no penalty, a step that changes no margin by as much as 1 proves that the optimum is finite,
    so `optimum` is never reported for classes that separate.
    """
    here = objective.derivatives(point)
    last_reach = math.inf
    for _ in range(_MAX_STEPS):
        if stop_if_separated and here.least_margin > _CLEAR_MARGIN:
            yield Iterate(point, "separated", here.hessian)
            return
        values, vectors = np.linalg.eigh(here.hessian)
        floor = values[-1] / _SINGULAR
        if not values[0] > floor:
            if stop_if_separated or not floor > 0:
                break
            values = np.maximum(values, floor * 1e-3)
        yield Iterate(point, "moving", here.hessian)
        step = vectors.dot(here.gradient.dot(vectors) / -values)
        reach = _reach(objective, step)
        if reach < _SETTLED or last_reach / 2 < reach < _NOISY:
            yield Iterate(point + step, "optimum", here.hessian)
            return
        moved = _advance(objective, point, step, reach)
        if moved is None:
            break
        (point, here), last_reach = moved, reach
    yield Iterate(point, "singular", here.hessian)


def minimise(objective: Likelihood, point: Floats, stop_if_separated: bool = False) -> Iterate:
    """The last of the iterates."""
    *_, last = iterates(objective, point, stop_if_separated)
    return last


def _reach(objective: Likelihood, step: Floats) -> float:
    """A bound on how far a step moves any score: whitened rows, and the basis's terms, are at most 1."""
    length = math.sqrt(step.dot(step))
    # The second bound is the tighter one only where there are many more points than terms.
    if objective.design.count < 1000:
        return length
    return min(length, float(np.abs(objective.coefficients(step)).sum()))


def _advance(
    objective: Likelihood, point: Floats, step: Floats, reach: float
) -> tuple[Floats, Derivatives] | None:
    """Take the step, halved until the objective falls."""
    ahead = point + step
    there = objective.derivatives(ahead)
    # A short step, or one that ends still going downhill, is sure to have lowered a convex objective.
    if reach < 0.5 or there.gradient.dot(step) <= 0:
        return ahead, there
    before = objective.value(point)
    for halvings in range(60):
        ahead = point + step / 2**halvings
        if objective.value(ahead) <= before:
            return ahead, objective.derivatives(ahead) if halvings else there
    return None
