"""One step of Newton's method, for one fit (`newton.py`) or for many at once (`batch_newton.py`).

For many fits, every array has a leading axis, and every number or truth value is an array along that axis.
"""

from typing import Any, NamedTuple

import numpy as np

from linviz.arrays import Floats
from linviz.solver.linear_algebra import Matrix, positive_definite_inverse, squared_norm, weighted_gram
from linviz.solver.losses import ONE

PerFit = Any  # a number or a truth value, or an array with one for each fit

# A step that moves no score by more than this is the last: the error left is less than its square.
STEP_TOLERANCE = 3e-6
CLEAR_MARGIN = 1e-6  # the classes separate if every point's margin is larger

_ROUNDING_STEP = 1e-3  # steps this small that no longer shrink are rounding


class NewtonStep(NamedTuple):
    direction: Floats
    decrement: PerFit  # twice what the quadratic model gains
    inverse_hessian: Floats
    regular: PerFit  # if False, the rest means nothing


def log_loss_sums(
    terms: Matrix, margins: Floats, signs: Floats, weights: Floats | None
) -> tuple[Floats, Floats]:
    """The negative gradient and the Hessian of some points' two-class log loss. It overwrites `margins`."""
    wrong = np.exp(margins, out=margins)
    wrong += ONE
    np.reciprocal(wrong, out=wrong)  # now the probability of the wrong class
    weighted = wrong if weights is None else wrong * weights
    negative_gradient = terms @ (weighted * signs)
    weighted -= weighted * wrong
    return negative_gradient, weighted_gram(terms, weighted)


def newton_step(
    negative_gradient: Floats, hessian: Floats, max_condition: float, least_scale: float
) -> NewtonStep:
    """The step to the least of the quadratic model. A Hessian well below `least_scale` is only rounding."""
    try:
        inverse = positive_definite_inverse(hessian)
    except np.linalg.LinAlgError:
        inverse = hessian * np.nan
    direction = np.vecdot(inverse, negative_gradient[..., None, :])
    regular = squared_norm(inverse) * (squared_norm(hessian) + least_scale**2) < max_condition**2
    return NewtonStep(direction, np.vecdot(direction, negative_gradient), inverse, regular)


def descends(max_change: PerFit, decrement: PerFit, final_slope: PerFit) -> PerFit:
    """Whether a step may be taken without computing the objective, given the most that it moves any score.

    The objective is convex, so that holds for a short step, and for one that ends about level.
    """
    return (max_change < 0.5) | (final_slope <= 0) | ((max_change < 4) & (final_slope <= 0.1 * decrement))


def is_last(max_change: PerFit, last_change: PerFit, tolerance: float = STEP_TOLERANCE) -> PerFit:
    """Whether a step ends at the optimum, given the most that it and the one before move any score."""
    return (max_change < tolerance) | ((last_change / 2 < max_change) & (max_change < _ROUNDING_STEP))
