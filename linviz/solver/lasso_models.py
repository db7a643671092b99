"""The squared error under an L1 penalty, and what `proximal_newton.py` shares with it.

The penalty is not smooth, so both work on the user's own weights, where its zeros are exact.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from linviz.arrays import Floats, Mask
from linviz.solver.basis import EPSILON
from linviz.solver.context import FitContext, Solution
from linviz.solver.lasso import LassoFit, fit_lasso
from linviz.solver.optimality import DualityGap
from linviz.solver.penalty import Penalty
from linviz.solver.roots import squared_error_root
from linviz.solver.whitening import whiten

_TIED = 1e-7  # how near l1 a column's correlation is when the column could join at no cost


def parameter_strengths(penalty: Penalty, size: int) -> tuple[Floats, Floats]:
    """The l1 and the l2 of each of a score's `size` parameters, of which the last is the intercept."""
    both = np.zeros((2, size))
    both[0, :-1], both[1, :-1] = penalty.l1_strengths(size - 1), np.square(penalty.l2_roots(size - 1))
    return both[0], both[1]


def squared_error_lasso(context: FitContext) -> Solution:
    """The lasso or elastic net for one score, or for each class's score apart."""
    design, size = context.design, context.design.basis.size
    level = design.mean(context.targets) * design.intercept
    root, targets = squared_error_root(design, context.targets - level)
    free = slice(None if design.intercept else -1)
    l1, l2 = parameter_strengths(context.penalty_in_user_units, size)
    starts = None if context.earlier is None else context.earlier[1].parameters.reshape(-1, size)
    parameters, tied = np.zeros((targets.shape[1], size)), np.zeros((targets.shape[1], size), dtype=bool)
    converged = True

    def best_so_far(score: int, weights: Floats) -> Solution:
        current = parameters.copy()
        current[score, free] = weights
        current[:, -1] += level
        return Solution(
            design.basis.expansion.of_coefficients(current).reshape(context.shape),
            current.reshape(context.shape),
        )

    for score, wanted in enumerate(targets.T):
        start = None if starts is None else starts[score, free]
        offer = partial(context.progress.offer, best_so_far, score)
        found = warm_started_lasso(root[:, free], wanted, l1[free], l2[free], start, offer)
        parameters[score, free], converged = found.weights, converged and found.converged
        tied[score, free] = equicorrelated(root[:, free], found, l1[free])
    # Rounding the weights moves the scores, by more the more their terms cancel.
    blur = np.square(EPSILON * np.abs(parameters).dot(np.abs(root.T))).sum()
    gap = DualityGap(0.0 if converged else math.inf, float(np.vdot(targets, targets))).as_shown(blur)
    parameters[:, -1] += level
    return lasso_solution(
        context, parameters.reshape(context.shape), gap, is_unique(context, parameters, tied)
    )


def warm_started_lasso(
    root: Floats,
    targets: Floats,
    l1: Floats,
    l2: Floats,
    start: Floats | None,
    callback: Callable[[Floats], None],
) -> LassoFit:
    """The lasso from a start, or afresh if that start leads nowhere."""
    found = fit_lasso(root, targets, l1, l2, start=start, callback=callback)
    return (
        found
        if found.converged or start is None
        else warm_started_lasso(root, targets, l1, l2, None, callback)
    )


def equicorrelated(root: Floats, found: LassoFit, l1: Floats) -> Mask:
    """The columns that have a weight, or could take one at no cost: the equicorrelation set."""
    tied: Mask = (found.weights != 0) | (np.abs(found.residuals.dot(root)) >= l1 * (1 - _TIED))
    return tied


def is_unique(context: FitContext, parameters: Floats, tied: Mask) -> bool:
    """Whether each score's tied terms are linearly independent, so that no weight can pass between them."""
    design = context.design
    if context.penalty.l2 or not parameters[:, :-1].any() or design.rising_root is not None:
        return True
    if not design.is_wide and whiten(design.bulk).unique:
        return True
    columns = design.basis.expansion.of_terms(design.root)
    columns /= np.maximum(np.linalg.norm(columns, axis=0), 1e-300)
    return all(np.linalg.matrix_rank(columns[:, own], tol=1e-11) == own.sum() for own in tied if own.any())


def lasso_solution(context: FitContext, parameters: Floats, gap: DualityGap, unique: bool) -> Solution:
    """The solution with these parameters, and the status that their zeros and ties call for."""
    solution = Solution(context.design.basis.expansion.of_coefficients(parameters), parameters, gap=gap)
    if context.coding.classes and not parameters[..., :-1].any():
        message = "The lasso sets every weight to 0, so there is no boundary; a smaller λ may keep some."
        return replace(solution, status="no-boundary", message=message)
    if not unique:
        message = "Many weights fit equally well and bear the same lasso penalty; one such fit is shown."
        return replace(solution, status="not-unique", message=message)
    return solution
