"""Linear regression: min ½ Σ v·(z − y)² + penalty."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats
from linviz.solver.cells import Block
from linviz.solver.coding import Coding
from linviz.solver.context import FitContext, Solution, Uncertainty
from linviz.solver.descent import descend, retrace
from linviz.solver.dual_ridge import dual_ridge
from linviz.solver.lasso_models import squared_error_lasso
from linviz.solver.losses import SQUARED
from linviz.solver.model import OPTIMIZERS, SMOOTH_OPTIONS, Model
from linviz.solver.optimality import DualityGap
from linviz.solver.postprocessing import intercept_only, solution_at, zero_rounding_errors
from linviz.solver.row_space import solve_in_row_space
from linviz.solver.whitening import Whitening, whiten, whiten_points, whiten_roughly

_MAX_STEPS = 5
_SETTLED = 1e-12  # a step that is this share of the fitted values ends their refinement


class _Projection(NamedTuple):
    whitening: Whitening
    level: Floats
    coordinates: Floats
    squares: float  # of the residuals
    gap: DualityGap


def solve(context: FitContext) -> Solution:
    """The least-squares fit to the context's targets, by the chosen optimizer."""
    if context.penalty.l1:
        optimum = squared_error_lasso(context)
    else:
        optimum = solve_in_row_space(context, _optimum, dual_ridge)
    if context.settings.optimizer == "exact":
        return optimum
    if context.settings.optimizer == "newton":  # on a quadratic, its first step lands on the optimum
        return retrace(context, [optimum.coefficients], [optimum.parameters], optimum)
    return descend(context, optimum)


def _residual_sums(
    context: FitContext,
    blocks: Iterable[tuple[slice, Block]],
    level: Floats,
    coefficients: Floats | None = None,
) -> tuple[Floats, float]:
    """Σ v·r·ψ and Σ v·r² for the residuals r of a level plus a polynomial."""
    moments, squares = np.zeros(()), 0.0
    for rows, block in blocks:
        residuals = context.targets[rows].T - level[..., None]
        if coefficients is not None:
            residuals -= coefficients @ block
        weighted = context.design.weighted(residuals, rows)
        moments = moments + (block @ weighted.T).T
        squares += float(np.vdot(weighted, residuals))
    return moments, squares


def _projection(context: FitContext) -> _Projection:
    """In whitened coordinates the Hessian is the identity, so one Newton step is exact but for rounding.

    Further steps work on its residuals, and win back the digits that were lost. The residuals less their
    projection are multipliers that balance, so the next step's squared length bounds the duality gap.
    """
    design, settings, targets = context.design, context.settings, context.targets
    level = design.mean(targets) if settings.intercept else np.zeros(context.shape[:-1])
    if settings.l2 and not settings.standardize and (rough := whiten_roughly(design, settings.l2)):
        found = _refined(context, rough, level, *_residual_sums(context, design.quick_blocks, level))
        # Where single precision underflows, the refinement can run off to infinity.
        if found.gap.excess <= _SETTLED**2 * np.vdot(found.coordinates, found.coordinates) < np.inf:
            return found
    moments, total = _residual_sums(context, design.first_pass(), level)
    whitening = whiten(design, settings.l2, settings.standardize)
    transform = whitening.transform
    coordinates = moments.dot(transform)
    explained = float(np.vdot(coordinates, coordinates))
    if whitening.well_conditioned and total - explained > 1e-3 * explained:
        step = (moments - coordinates.dot(transform.T).dot(design.gram)).dot(transform)
        if settings.l2:
            step -= whitening.penalty_gradient(coordinates)
        gap = DualityGap(float(np.vdot(step, step)), total)
        return _Projection(whitening, level, coordinates, total - explained, gap)
    if design.has_far_points:
        return _far_projection(context)
    return _refined(context, whitening, level, moments, total)


def _refined(
    context: FitContext, whitening: Whitening, level: Floats, moments: Floats, total: float
) -> _Projection:
    """Project the targets, whose moments and sum of squares these are, and then the residuals."""
    transform, blocks = whitening.transform, context.design.quick_blocks
    coordinates = moments.dot(transform)
    explained = float(np.vdot(coordinates, coordinates))
    for _ in range(_MAX_STEPS):
        moments, squares = _residual_sums(context, blocks, level, coordinates.dot(transform.T))
        step = moments.dot(transform) - whitening.penalty_gradient(coordinates)
        coordinates += step
        gain = float(np.vdot(step, step))
        if gain <= _SETTLED**2 * explained or (whitening.well_conditioned and squares > 1e-3 * gain):
            break
    return _Projection(whitening, level, coordinates, max(squares - gain, 0.0), DualityGap(gain, total))


def _far_projection(context: FitContext) -> _Projection:
    """The same step, in coordinates that keep every point's digits."""
    design, settings = context.design, context.settings
    whitening, points = whiten_points(design, settings.l2, settings.standardize)
    # Subtracting a mean that a far target has carried off would round the other targets away.
    level = (np.mean if context.coding.classes else np.median)(context.targets, axis=0) * settings.intercept
    coordinates, total = _residual_sums(context, points, level)
    moments, squares = _residual_sums(context, points, level, coordinates)
    step = moments - whitening.penalty_gradient(coordinates)
    _, evaluated = _residual_sums(context, design.blocks, level, coordinates.dot(whitening.transform.T))
    gap = DualityGap(float(np.vdot(step, step)), total).as_shown(evaluated - squares)
    return _Projection(whitening, level, coordinates, squares, gap)


def _optimum(context: FitContext) -> Solution:
    design, settings, targets = context.design, context.settings, context.targets
    whitening, level, coordinates, squares, gap = _projection(context)
    explained = float(np.vdot(coordinates, coordinates))
    errors, spare = None, context.problem.n_cases - whitening.size
    if spare > 0 and not settings.l2 and not context.coding.classes:
        variance = squares / spare
        errors = Uncertainty(
            whitening.to_user, whitening.to_basis, np.eye(whitening.size) * variance, spare, variance
        )
    hat_transform = whitening.transform if whitening.well_conditioned else None
    solution = solution_at(coordinates, whitening, level, errors, gap=gap, hat_transform=hat_transform)
    if explained <= 1e-12 * squares + 1e-28 * design.total_weight * np.vdot(
        level, level
    ) and design.is_unrelated(targets):
        return intercept_only(context, solution, design.mean(targets))
    return zero_rounding_errors(context, solution)


MODEL = Model(
    name="regression",
    title="Linear regression",
    explanation="Finds the line with the smallest sum of squared vertical distances to the points.",
    method="least-squares",
    scale=None,
    has_inference=True,
    options=SMOOTH_OPTIONS,
    row_weights=frozenset({"counts", "sample_weight"}),
    optimizers=OPTIMIZERS,
    loss_name="half squared error",
    loss=SQUARED,
    coding=lambda classes, settings: Coding(),
    solve=solve,
)
