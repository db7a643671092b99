"""Ridge regression with more terms than rows, by its dual.

The weights combine the rows, each by its weighted residual over λ. These shares α solve (K + λ/v)·α = y,
where K holds the rows' inner products.
"""

from dataclasses import replace

import numpy as np

from linviz.arrays import Floats
from linviz.solver.context import FitContext, Solution
from linviz.solver.linear_algebra import ROUGH_GRAM_SIZE, inverse_root, largest, rough_gram
from linviz.solver.optimality import DualityGap
from linviz.solver.row_space import PenalisedTerms

_MAX_STEPS = 5
_ERROR = 1e-10  # allowed in the fitted values, beside the largest
_FAINT = 1e-6  # fitted values that are less than this share of the targets may be rounding


def dual_ridge(context: FitContext, terms: PenalisedTerms) -> Solution | None:
    """The optimum; None if the inner products have too few digits for it."""
    rows = terms.values
    if len(rows) >= ROUGH_GRAM_SIZE and (found := _refined(context, terms, rough_gram(rows))):
        return found
    return _refined(context, terms, rows @ rows.T)


def _refined(context: FitContext, terms: PenalisedTerms, system: Floats) -> Solution | None:
    """Solve with some inner products, which are overwritten, and again for the errors that this leaves."""
    design, rows = context.design, terms.values
    level, ridge = design.mean(context.targets) * design.intercept, context.penalty.l2 / design.row_weights
    if design.intercept:  # the shares sum to 0, so this only lifts the direction that centring took away
        system += system.trace() / system.size
    system.flat[:: design.count + 1] += ridge
    try:
        root = inverse_root(system)
    except np.linalg.LinAlgError:
        return None
    errors = targets = (context.targets - level).T
    shares = np.zeros(targets.shape)
    for _ in range(_MAX_STEPS):
        shares += root.dot(errors.dot(root).T).T
        weights, fitted = shares @ rows, targets - ridge * shares
        errors = fitted - weights @ rows.T
        if largest(np.abs(errors)) <= _ERROR * (size := largest(np.abs(fitted))):
            break
    else:
        return None
    solution = terms.solution(weights, level)
    if not (size > _FAINT * largest(np.abs(targets)) and terms.gives(solution, fitted + level[..., None])):
        return None
    # The residuals are multipliers that balance, and their gap is half the fitted values' squared error.
    excess, total = (float(np.vdot(design.weighted(each), each)) for each in (errors, targets))
    return replace(solution, gap=DualityGap(excess / 2, total))
