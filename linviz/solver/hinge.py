"""Minimises ½ Σ penalty·a² + Σ cost·max(0, 1 − a·z) in time linear in the number of points z."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats, Mask
from linviz.solver.hinge_active_set import primal_active_set
from linviz.solver.linear_algebra import cross, inverse_root, least, triangular_root, weighted_gram
from linviz.solver.losses import steepened_least_squares
from linviz.solver.optimality import DualityGap

_DIRECT_POINTS = 2000
_FEW_TERMS = 15
_MAX_STEPS = 150
_GAP = 1e-16  # relative to the objective
_GOOD_GAP = 1e-9  # below this, a gap that no longer shrinks is rounding
_TO_BOUNDARY = 0.995
_ON_MARGIN = 1e-9
_NEAR_MARGIN = 1e-4
_JITTERS = (0.0, 1e-15, 1e-14, 1e-13, 1e-12)
_REPAIRS = 5
_ROUNDING = 1e-13  # of a margin, as a share of its terms


class HingeSolution(NamedTuple):
    theta: Floats
    multipliers: Floats  # each point's α, between 0 and its cost
    gap: DualityGap | None = None  # if it was worked out on the way


def duality_gap(
    points: Floats,
    costs: Floats,
    penalty: Floats,
    solution: HingeSolution,
    stretch: float = 1.0,
    factors: Floats | None = None,
) -> DualityGap:
    """How far an answer can be from the optimum, judged from the points alone.

    What the multipliers leave unbalanced is worth little where there is a penalty. Elsewhere it is charged
    over the distance at which the optimum may lie, `stretch` times the usual in squeezed coordinates.
    Points that were multiplied by `factors` below 1 count that much less towards the dual bound.
    """
    theta, shares = solution.theta, np.minimum(np.maximum(solution.multipliers, 0.0), costs)
    slack, penalty_gradient = 1 - theta.dot(points), penalty * theta
    offsets = np.abs(slack)
    near = (offsets < _NEAR_MARGIN).nonzero()[0]
    slack[offsets <= _ON_MARGIN] = 0.0
    if np.count_nonzero(slack[near]):
        slack[near] *= offsets[near] > _ON_MARGIN + _ROUNDING * np.abs(theta).dot(np.abs(points[:, near]))
    hinges = float(slack.dot(costs * (slack > 0)))
    distance = math.sqrt(theta.dot(theta) + costs.sum())
    distances = np.where(penalty > least(penalty), distance * stretch, distance)
    objective = hinges + float(theta.dot(penalty_gradient)) / 2
    for _ in range(_REPAIRS):
        imbalance = np.abs(penalty_gradient - points.dot(shares))
        unbalanced = float(imbalance.dot(np.fmin(imbalance / penalty, distances)))
        discount = 0.0 if factors is None else float(shares.dot(1 - factors))
        gap = DualityGap(hinges - float(shares.dot(slack)) + unbalanced + discount, objective)
        if gap.closed or not math.isfinite(gap.excess):
            break
        # Only points on the margin have a choice of multiplier, and they take up the imbalance.
        chosen, shares = shares[near], costs * (slack > 0)
        shares[near] = chosen
        room = np.minimum(chosen, costs[near] - chosen)
        prices = 1 / (np.sqrt(penalty * objective) + 1e-4 * objective / distances)
        moves = prices[:, None] * points[:, near] * room
        shares[near] += room * np.linalg.lstsq(moves, prices * (penalty_gradient - points.dot(shares)))[0]
        np.clip(shares, 0.0, costs, out=shares)
    return gap


def minimise_hinge(
    points: Floats, costs: Floats, penalty: Floats, guess: Floats | None, callback: Callable[[Floats], None]
) -> HingeSolution:
    """The optimum for (size, n) points, each already multiplied by its class's sign.

    Of many points only those near the margin matter one by one. Those well outside cost nothing, and those
    well inside cost what their mean does. Grouping them can only lower the objective, so the answer is
    exact once every point lies where it was assumed to. `callback` hears each iterate.
    """
    size, count = points.shape
    if count <= max(_DIRECT_POINTS, 20 * size):
        return _minimise_directly(points, costs, penalty, guess, callback)
    kept = int(np.sqrt(size) * count ** (2 / 3))
    if guess is None:
        sample = np.random.default_rng(0).integers(count, size=min(kept, count // 2))
        share = costs[sample].sum() / costs.sum()
        guess = minimise_hinge(points[:, sample], costs[sample], penalty * share, None, callback).theta
    else:
        kept = 100 * size
    # The least turn takes a far point across the margin. Any other is at most 1 long, being whitened.
    far = np.empty(0, dtype=np.intp)
    if max(points.max(), -points.min()) > 2:
        far = np.flatnonzero(np.abs(points).max(axis=0) > 2)
    while kept < count // 2:
        inside, near = _sides(guess @ points, kept)
        near[far] = True
        for _ in range(4):
            grouped = costs * (inside & ~near)
            members = grouped.sum() or 1.0
            some = np.column_stack([points[:, near], points @ grouped / members])
            found, shares, _ = _minimise_directly(
                some, np.append(costs[near], members), penalty, guess, callback
            )
            strayed = _crossed(found @ points, inside) & ~near
            if not strayed.any():
                multipliers = grouped * (shares[-1] / members)
                multipliers[near] = shares[:-1]
                return HingeSolution(found, multipliers)
            if np.count_nonzero(strayed) > kept:
                break
            near |= strayed
        kept *= 4
    return _minimise_directly(points, costs, penalty, guess, callback)


def _minimise_directly(
    points: Floats, costs: Floats, penalty: Floats, guess: Floats | None, callback: Callable[[Floats], None]
) -> HingeSolution:
    """The optimum by an active-set method where that needs few steps, and otherwise by interior points."""
    if len(points) <= _FEW_TERMS:
        if guess is None:
            guess = steepened_least_squares(points.dot(costs), float(costs.sum()))
        if found := primal_active_set(points, costs, penalty, guess, callback):
            gap = duality_gap(points, costs, penalty, HingeSolution(*found))
            if gap.closed:
                return HingeSolution(*found, gap)
    return _interior_point(points, costs, penalty, callback)


def _sides(margins: Floats, kept: int) -> tuple[Mask, Mask]:
    """Which points are inside the margin, and which are among the nearest to it."""
    inside, near = margins < 1, np.zeros(len(margins), dtype=bool)
    margins -= 1
    near[np.argpartition(np.abs(margins, out=margins), kept)[:kept]] = True
    return inside, near


def _crossed(margins: Floats, inside: Mask) -> Mask:
    return np.where(inside, margins > 1 + _ON_MARGIN, margins < 1 - _ON_MARGIN)


def _interior_point(
    points: Floats, costs: Floats, penalty: Floats, callback: Callable[[Floats], None]
) -> HingeSolution:
    """Mehrotra's predictor-corrector method, on margin + shortfall − surplus = 1.

    The rows of `state` are the surplus and the shortfall, then their multipliers α and cost − α.
    """
    size, count = points.shape
    theta, curvature = np.zeros(size), np.diag(penalty)
    state = np.ones((4, count))
    # A far point starts with no more pull than any other.
    state[0] = np.maximum(np.abs(points).max(axis=0), 1.0)
    state[1], state[2] = 2.0, costs / 2 / state[0]
    state[3] = costs - state[2]
    primal, dual = state[:2], state[2:]
    change = np.empty_like(state)
    best, lowest, multipliers, least_doubt = theta, np.inf, dual[0].copy(), np.inf
    gaps: list[float] = []
    for _ in range(_MAX_STEPS):
        margins, penalty_gradient = theta.dot(points), penalty * theta
        objective = theta.dot(penalty_gradient) / 2 + costs.dot(np.maximum(1 - margins, 0))
        gap = float(np.vdot(primal, dual))
        # Rounding in the margins adds to the objective what the shortfalls do not.
        smooth = min(objective, theta.dot(penalty_gradient) / 2 + costs.dot(primal[1]))
        if smooth <= lowest * (1 + 1e-13):
            best, lowest = theta, smooth
        imbalance = points.dot(dual[0]) - penalty_gradient
        # The last steps can spoil the multipliers' balance while they still improve the point.
        if (doubt := gap + np.sqrt(imbalance.dot(imbalance) * (theta.dot(theta) + count))) < least_doubt:
            multipliers, least_doubt = dual[0].copy(), doubt
        gaps.append(gap)
        stuck = len(gaps) > 4 and gaps[-5] < min(_GOOD_GAP * smooth, 2 * min(gaps[-4:]))
        if not gap > _GAP * smooth or stuck:
            break
        ratios = primal / dual
        weights = 1 / (ratios[0] + ratios[1])
        weighted = points * weights
        inverse = _inverse(curvature + weighted_gram(points, weights))
        if inverse is None:
            break
        wanted = np.zeros_like(primal)  # each product of a variable and its multiplier, over the multiplier
        for predicting in (True, False):
            residual = 1 - margins + wanted[0] - wanted[1]
            step = inverse.dot(imbalance + weighted.dot(residual))
            np.multiply(residual - step.dot(points), weights, out=change[2])
            np.negative(change[2], out=change[3])
            np.subtract(wanted - primal, ratios * change[2:], out=change[:2])
            length = 1 / max(-(change / state).min() / _TO_BOUNDARY, 1.0)
            if predicting:
                products = change[:2] * change[2:]
                left = max(1 - length + length**2 * products.sum() / gap, 0.0)
                wanted = (left**3 * gap / (2 * count) - length * products) / dual
        theta = theta + length * step
        state += length * change
        callback(theta)
    return HingeSolution(_polished(best, points, costs, penalty), multipliers)


def _inverse(normal: Floats) -> Floats | None:
    """The inverse of the normal equations' matrix, with its diagonal raised if rounding leaves it indefinite.

    LAPACK's eigenvalue and SVD routines can fail to converge here, as many eigenvalues are all but 1.
    """
    for jitter in _JITTERS:
        with suppress(np.linalg.LinAlgError):
            root = inverse_root(normal + np.diag(jitter * normal.diagonal()))
            return cross(root, root)
    return None


def _polished(theta: Floats, points: Floats, costs: Floats, penalty: Floats) -> Floats:
    """The exact optimum with the points that are all but on the margin held there, if that is no worse.

    Where more points lie on the margin than are needed, as on a grid, the iterates get only half the digits.
    """

    def objective(candidate: Floats) -> float:
        slack = 1 - candidate.dot(points)
        return float(candidate.dot(penalty * candidate) / 2 + costs.dot(slack * (slack > 1e-13)))

    slack, to_beat = 1 - theta.dot(points), objective(theta) * (1 + 1e-14)
    for nearness in (1e-2, 1e-4, 1e-6):
        held = np.abs(slack) < nearness
        if not held.any():
            break
        root = triangular_root([np.vstack([points[:, held], slack[held]])], len(theta) + 1)
        left, singular, right = np.linalg.svd(root[:-1, :-1])
        rank = np.count_nonzero(singular > 1e-10 * singular[0])
        candidate = theta + (root[:-1, -1] @ left[:, :rank] / singular[:rank]) @ right[:rank]
        free = right[rank:]
        negative_gradient = points.dot(costs * (slack >= nearness)) - penalty * candidate
        candidate += np.linalg.lstsq((free * penalty) @ free.T, free @ negative_gradient)[0] @ free
        if objective(candidate) <= to_beat:
            return np.asarray(candidate)
    return theta
