"""Active-set methods for the problem of `hinge.py`, whose points z are (size, n).

Once it is known which points lie on the margin and which inside it, the optimum solves a linear system. These
methods search for those sets. They are quick and exact where they end, but may not end, so the caller checks.
"""

from collections.abc import Callable

import numpy as np

from linviz.arrays import Floats

_GUESSES = 25
_STEPS_PER_TERM = 15
_PERTURBATION = 1e-10  # of each point's margin, so that no more points meet it at once than are needed
_RELEASED = 1e-14  # how far from the margin a point is put when it leaves
_FEASIBLE = 1e-11  # how far a multiplier may pass its bounds, beside the largest


def dual_active_set(
    points: Floats, costs: Floats, l2: float, intercept: bool
) -> tuple[Floats, Floats] | None:
    """θ and the multipliers for a few points of many terms, of which the last is the constant.

    It guesses the sets, solves, and mends every wrong guess at once. That ends in a few steps unless most
    points are inside the margin.
    """
    terms, count = points[:-1], len(costs)
    system, goal = np.zeros((count + 1, count + 1)), np.ones(count + 1)
    np.divide(terms.T @ terms, l2, out=system[:-1, :-1])
    system[-1, :-1] = system[:-1, -1] = points[-1]
    goal[-1], curvatures = 0.0, system.diagonal()[:-1]
    free, inside = np.ones(count + 1, dtype=bool), np.zeros(count, dtype=bool)
    free[-1] = intercept
    for _ in range(_GUESSES):
        unknowns, chosen = np.zeros(count + 1), free.nonzero()[0]
        shares = np.multiply(costs, inside, out=unknowns[:-1])
        rows = system.take(chosen, axis=0)
        try:
            unknowns[chosen] = np.linalg.solve(rows.take(chosen, axis=1), goal[chosen] - rows.dot(unknowns))
        except np.linalg.LinAlgError:
            return None
        wanted = shares + (goal - system.dot(unknowns))[:-1] / curvatures
        before, inside = inside, wanted >= costs
        on_margin = (wanted > 0) & ~inside
        if not np.count_nonzero((on_margin != free[:-1]) | (inside != before)):
            return np.append(terms.dot(shares) / l2, unknowns[-1]), shares
        free[:-1] = on_margin
    return None


def primal_active_set(
    points: Floats, costs: Floats, penalty: Floats, theta: Floats, callback: Callable[[Floats], None]
) -> tuple[Floats, Floats] | None:
    """θ and the multipliers for many points of a few terms, from a start.

    Each step heads for the optimum with some points held on the margin, and holds the point that stops it.
    If none does, a point whose multiplier is out of bounds is released.
    """
    size, count = points.shape
    system, goal = np.zeros((2 * size, 2 * size)), np.zeros(2 * size)
    system.flat[: size * (2 * size + 1) : 2 * size + 1] = penalty
    slack = 1 + _PERTURBATION * np.sin(np.arange(count)) - theta.dot(points)  # −inf for a held point
    held: list[int] = []
    for _ in range(_STEPS_PER_TERM * size):
        shares, order = costs * np.heaviside(slack, 0.0), size + len(held)
        downhill = np.subtract(points.dot(shares), penalty * theta, out=goal[:size])
        try:
            solved = np.linalg.solve(system[:order, :order], goal[:order])
        except np.linalg.LinAlgError:
            return None
        if len(held) < size:
            step = solved[:size]
            rates = step.dot(points)
            length, stop = _line_search(slack, rates, costs, float(step.dot(downhill)))
            theta = theta + length * step
            slack -= length * rates
            if stop is not None:
                system[order, :size] = system[:size, order] = points[:, stop]
                slack[stop] = -np.inf
                held.append(stop)
            if stop is not None or length < 1:
                continue
        callback(theta)
        multipliers = [-value for value in solved[size:].tolist()]
        excesses = [
            max(-share, share - costs.item(row)) for share, row in zip(multipliers, held, strict=True)
        ]
        if not held or max(excesses) <= _FEASIBLE * max(multipliers):
            # A last step takes the perturbation out again.
            goal[:size], goal[size:order] = (
                points.dot(shares) - penalty * theta,
                1 - theta.dot(points[:, held]),
            )
            solved = np.linalg.solve(system[:order, :order], goal[:order])
            shares[held] = -solved[size:]
            return theta + solved[:size], shares
        worst = excesses.index(max(excesses))
        slack[held[worst]] = _RELEASED if multipliers[worst] > 0 else -_RELEASED
        system[size + worst, :size] = system[:size, size + worst] = points[:, held[-1]]
        held[worst] = held[-1]
        held.pop()
    return None


def _line_search(slack: Floats, rates: Floats, costs: Floats, descent: float) -> tuple[float, int | None]:
    """The share of a step at which the objective is least, and the point that is then on the margin, if any.

    The slope rises evenly from −descent to 0 along the step, and jumps as each point crosses the margin.
    """
    speeds = rates / slack
    crossing = (speeds > 1).nonzero()[0]
    if not len(crossing):
        return 1.0, None
    crossing = crossing[speeds[crossing].argsort()[::-1]]
    kinks, jumps = np.reciprocal(speeds[crossing]), np.abs(rates * costs)[crossing].cumsum()
    passed = int((kinks * descent + jumps).searchsorted(descent))
    length = 1 - jumps.item(passed - 1) / descent if passed else 1.0
    if passed < len(kinks) and kinks.item(passed) <= length:
        return kinks.item(passed), crossing.item(passed)
    if length <= kinks.item(passed - 1):  # by rounding
        return kinks.item(passed - 1), crossing.item(passed - 1)
    return length, None
