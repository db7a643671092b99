"""The linear support vector machine: min ½‖w‖² + C Σ v·hinge, with b free."""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats
from linviz.solver.coding import signs
from linviz.solver.context import FitContext, Solution
from linviz.solver.hinge import HingeSolution, duality_gap, minimise_hinge
from linviz.solver.hinge_active_set import dual_active_set
from linviz.solver.losses import HINGE
from linviz.solver.model import Model
from linviz.solver.optimality import DualityGap
from linviz.solver.penalty import Penalty
from linviz.solver.postprocessing import intercept_only, solution_at
from linviz.solver.row_space import PenalisedTerms, solve_in_row_space
from linviz.solver.whitening import Whitening, whiten

_ON_MARGIN = 1e-6
_NEAR_MARGIN = 0.01  # an iterate keeps its support vectors a little outside the margins
_MAX_STRETCH = 1e12  # past this, coordinates that suit far points hold no digits of the others
_MAX_RAISES = 6
_MANY_CELLS = 3_000_000  # terms × points
_SAMPLE_SIZE = 1000
_NO_GAIN = 1e-13  # weights that lower the objective by a smaller share than this are rounding


class _Candidate(NamedTuple):
    solution: Solution
    margins: Floats
    objective: float
    gap: DualityGap


def solve(context: FitContext) -> Solution:
    return solve_in_row_space(context, _optimum, _dual_optimum)


def _optimum(context: FitContext) -> Solution:
    """The optimum on the terms themselves. If rounding hides its penalty, a stronger one may stand in."""
    design = context.design
    cost = _cost_to_solve_at(context, float(design.term_mean_squares.sum()) * design.total_weight)
    l2 = 1 / cost
    found = _best_search(context, l2)
    for _ in range(_MAX_RAISES):
        if found.gap.closed or not 2 * l2 < (raised := _hard_margin_penalty(context, found)) < math.inf:
            break
        l2, found = raised, _best_search(context, raised)
    return _finished(context, found, cost)


def _hard_margin_penalty(context: FitContext, found: _Candidate) -> float:
    """A penalty up to which the optimum stays the same, if a candidate separates the classes; otherwise 0.

    Rounding can hide a faint penalty, though it alone picks among the lines that separate. The multipliers of
    a hard margin add up to λ‖w‖², so they stay below the rows' costs for as long as that does.
    """
    margin, weights = max(found.margins.min(), 0.0), found.solution.parameters[:-1]
    return float(context.design.row_weights.min() / 2 * margin**2 / weights.dot(weights))


def _best_search(context: FitContext, l2: float) -> _Candidate:
    """The optimum under a penalty. With far points, that may take a second search."""
    has_far_points = context.design.has_far_points
    found = _search(context, l2, shortened=has_far_points)
    if has_far_points and not found.gap.closed:  # the far points may be the ones that decide
        again = _search(context, l2, shortened=False)
        if again.gap.closed or again.objective < found.objective:
            return again
    return found


def _dual_optimum(context: FitContext, terms: PenalisedTerms) -> Solution | None:
    """The optimum from the rows' inner products; None if that search does not end or fails its check."""
    design, targets = context.design, context.targets
    costs = design.row_weights
    cost = _cost_to_solve_at(context, float(np.vecdot(terms.values, terms.values).dot(costs)))
    points, penalty = np.empty((design.count, design.basis.size)).T, np.full(design.basis.size, 1 / cost)
    np.multiply(terms.values.T, targets, out=points[:-1])
    points[-1], penalty[-1] = targets * design.intercept, 0.0
    found = dual_active_set(points, costs, 1 / cost, design.intercept)
    if found is None:
        return None
    optimum = HingeSolution(*found)
    solution, margins = terms.solution(optimum.theta[:-1], optimum.theta[-1]), optimum.theta @ points
    gap = duality_gap(points, costs, penalty, optimum, stretch=math.inf)  # these points are not whitened
    if not (gap.closed and terms.gives(solution, margins * targets)):
        return None
    return _finished(context, _Candidate(solution, margins, gap.scale, gap), cost)


def _finished(context: FitContext, found: _Candidate, cost: float) -> Solution:
    """The optimum at the settings' own cost, with the middle intercept and its support vectors."""
    design, targets = context.design, context.targets
    solution, scores, objective, gap = found
    coefficients, parameters = solution.coefficients, solution.parameters
    without_weights = 2 * min(context.class_totals) if design.intercept else design.total_weight
    flat = objective >= without_weights * (1 - _NO_GAIN)
    scores *= 0.0 if flat else targets
    if design.intercept:
        scores -= coefficients[-1]
        parameters[-1] -= coefficients[-1]
        coefficients[-1] = 0.0
    shrink = 0.0 if flat else context.settings.cost / cost
    level = _middle_intercept(context, scores, shrink) if design.intercept else 0.0
    for values in (scores, coefficients, parameters):
        values *= shrink
    coefficients[-1] += level
    parameters[-1] += level
    support = np.flatnonzero((scores + level) * targets <= 1 + _ON_MARGIN * shrink)
    solution = replace(solution, support_vectors=support, gap=gap)
    return intercept_only(context, solution, level) if flat else solution


def _search(context: FitContext, l2: float, shortened: bool) -> _Candidate:
    """The optimum, in coordinates that suit all the points or, if `shortened`, the bulk of them."""
    design = context.design
    whitening = whiten(design.shortened if shortened else design, l2)
    rotation, penalty = _principal_penalties(whitening)
    transform = (whitening.transform @ rotation).T
    capped = design.capped(transform.T) if shortened else None
    if context.progress.on_offer and capped is None and design.count * whitening.size > _MANY_CELLS:
        _offer_fit_of_sample(context, whitening, rotation, penalty)
    points = np.empty((whitening.size, design.count))
    for rows, block in (capped or design).blocks:
        points[:, rows] = transform.dot(block) * context.targets[rows]

    def best_so_far(theta: Floats) -> Solution:
        support = np.flatnonzero(theta.dot(points) <= 1 + _NEAR_MARGIN)
        return replace(solution_at(rotation @ theta, whitening), support_vectors=support)

    warm = None if shortened else context.warm
    guess = None if warm is None else whitening.locate(design, warm) @ rotation
    costs = design.row_weights
    optimum = minimise_hinge(points, costs, penalty, guess, partial(context.progress.offer, best_so_far))
    margins = optimum.theta.dot(points)
    penalised = float(optimum.theta.dot(penalty * optimum.theta)) / 2
    objective = penalised + float(costs.dot(np.maximum(1 - margins, 0)))
    solution = solution_at(rotation @ optimum.theta, whitening)
    # The gap is that of the whitened penalty, whose faintest parts are rounding.
    misjudged = abs(float(Penalty(l2=l2).values(solution.parameters[:-1]).sum()) - penalised)
    if not design.has_far_points:
        excess, scale = optimum.gap or duality_gap(points, costs, penalty, optimum)
        return _Candidate(solution, margins, objective, DualityGap(excess + misjudged, scale))

    stretch = 1.0 if shortened else 1 / design.shortened.factors.min()
    excess, scale = duality_gap(
        points, costs, penalty, optimum, stretch, None if capped is None else capped.factors
    )
    if stretch > _MAX_STRETCH or not (shortened or whitening.full_rank):
        excess = math.inf
    scores = design.basis.evaluate(solution.coefficients, design.X)
    shown = penalised + float(costs.dot(HINGE.value(scores, context.targets)))
    # A wide margin makes the objective tiny, so the blur is judged beside one point's loss at least.
    gap = DualityGap(excess + misjudged, scale).as_shown((shown - objective) * min(scale, 1.0))
    return _Candidate(solution, margins, shown, gap)


def _offer_fit_of_sample(
    context: FitContext, whitening: Whitening, rotation: Floats, penalty: Floats
) -> None:
    """Offer the iterates for a few of the points, since merely laying out all their terms takes a while."""
    design = context.design
    rows = np.random.default_rng(0).integers(design.count, size=min(_SAMPLE_SIZE, design.count))
    points = (whitening.transform @ rotation).T @ design.basis.terms(design.X[rows]) * context.targets[rows]
    costs = design.row_weights[rows]
    offer = partial(context.progress.offer, lambda theta: solution_at(rotation @ theta, whitening))
    minimise_hinge(points, costs, penalty * costs.sum() / design.total_weight, None, offer)


def _principal_penalties(whitening: Whitening) -> tuple[Floats, Floats]:
    """A rotation that makes the penalty's Hessian diagonal, and that diagonal.

    In large units the penalty is tiny, yet it alone picks among the lines that separate the classes.
    """
    assert whitening.penalty_root is not None
    _, singular, rotation = np.linalg.svd(whitening.penalty_root)
    roots = np.full(whitening.size, 1e-14 * singular[0])
    roots[: len(singular)] = np.maximum(singular, roots[0])
    return rotation.T, roots**2


def _cost_to_solve_at(context: FitContext, scatter: float) -> float:
    """The settings' cost, unless it is so low that no score can cross the margins.

    There the weights just shrink in proportion. Solving at the highest such cost and scaling down keeps the
    digits of weights that are tiny beside the intercept. `scatter` is the penalised terms' sum of squares.
    """
    highest = 0.5 / (math.sqrt(context.design.total_weight) * scatter) if scatter else 1.0
    return max(context.settings.cost, highest)


def _middle_intercept(context: FitContext, scores: Floats, shrink: float) -> float:
    """The middle of the best intercepts. The loss's slope is −positives, plus each passed kink's weight."""
    targets, weights, positives = context.targets, context.design.weights, context.class_totals[1]
    if weights is None:
        around = [int(positives) - 1, int(positives)]
        low, high = np.argpartition(targets - scores, around)[around]
    else:
        order = np.argsort(targets - scores)
        rounding = min(1e-9 * positives, weights.min() / 4)
        low, high = order[weights[order].cumsum().searchsorted([positives - rounding, positives + rounding])]
    return float((targets[low] + targets[high]) - shrink * (scores[low] + scores[high])) / 2


MODEL = Model(
    name="svm",
    title="Support vector machine",
    explanation="Finds the widest margin between the classes, at a cost for each point that strays in.",
    method="svm",
    scale="score",
    options=frozenset({"degree", "intercept", "positive", "cost", "balance"}),
    loss_name="hinge loss",
    loss=HINGE,
    has_margins=True,
    coding=signs,
    solve=solve,
)
