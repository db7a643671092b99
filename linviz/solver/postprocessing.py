"""The last steps that several models share, from coordinates to a Solution."""

from dataclasses import replace

import numpy as np

from linviz.arrays import Floats
from linviz.solver.context import FitContext, Solution, Uncertainty
from linviz.solver.linear_algebra import largest
from linviz.solver.optimality import DualityGap, open_gap_message
from linviz.solver.whitening import Whitening

_ROUNDING = 4e-15


def solution_at(
    coordinates: Floats,
    whitening: Whitening,
    level: Floats | None = None,
    uncertainty: Uncertainty | None = None,
    warm_start: object = None,
    gap: DualityGap | None = None,
    hat_transform: Floats | None = None,
) -> Solution:
    """The solution at some coordinates, raised by a level; `not-unique` if the design lacks a direction."""
    coefficients, parameters = coordinates.dot(whitening.to_basis.T), coordinates.dot(whitening.to_user.T)
    if level is not None:
        coefficients.T[-1] += level
        parameters.T[-1] += level
    solution = Solution(
        coefficients,
        parameters,
        uncertainty=uncertainty,
        gap=gap,
        warm_start=warm_start,
        hat_transform=hat_transform,
    )
    return solution if whitening.unique else as_not_unique(solution)


def as_not_unique(solution: Solution) -> Solution:
    """The solution as one of many that fit equally well."""
    message = (
        "Many weights fit equally well, because there are too few points or a term is constant or "
        "repeats others; one such fit is shown."
    )
    return replace(solution, status="not-unique", message=message, uncertainty=None, warm_start=None)


def verify_optimum(context: FitContext, solution: Solution) -> Solution:
    """The solution, as `stopped` if its duality gap does not bear out that it is the optimum."""
    if solution.gap is None or solution.gap.closed:
        return solution
    message = open_gap_message(context.design.has_far_points)
    return replace(solution, status="stopped", message=message, uncertainty=None, warm_start=None)


def zero_rounding_errors(context: FitContext, solution: Solution) -> Solution:
    """An unpenalised solution with exact zeros in place of weights that are only rounding.

    Points on y = 2x then give an intercept of 0, not 4e-16.
    """
    if context.settings.l2 or not context.settings.intercept:
        return solution
    sizes, to_user = np.abs(solution.coefficients), context.design.basis.to_user.T
    negligible = sizes < _ROUNDING * largest(sizes[..., :-1])
    if not (
        np.count_nonzero(negligible)
        or np.count_nonzero(np.abs(solution.parameters) < _ROUNDING * sizes.dot(np.abs(to_user)))
    ):
        return solution
    # A far point makes the highest terms' coefficients huge, and the others are not negligible for that.
    in_bulk = sizes * context.design.basis.bulk_sizes
    negligible &= in_bulk < _ROUNDING * largest(in_bulk[..., :-1])
    coefficients = np.where(negligible, 0.0, solution.coefficients)
    parameters = coefficients.dot(to_user)
    parameters[np.abs(parameters) < _ROUNDING * np.abs(coefficients).dot(np.abs(to_user))] = 0.0
    return replace(solution, coefficients=coefficients, parameters=parameters)


def intercept_only(context: FitContext, solution: Solution, intercept: Floats | float) -> Solution:
    """A solution whose weights are zero but for rounding, with weights of exactly 0."""
    parameters = np.zeros(context.shape)
    parameters[..., -1] = intercept if context.settings.intercept else 0.0
    solution = replace(solution, coefficients=parameters, parameters=parameters)
    if solution.status != "ok" or not context.coding.classes:
        return solution
    message = "The best weights are all 0, so there is no boundary; a higher degree may find a curved one."
    return replace(solution, status="no-boundary", message=message, uncertainty=None)


def with_absent_classes(context: FitContext, solution: Solution) -> Solution:
    """Add rows for the classes that have no points: so far below the others' mean that they never win."""
    if all(context.class_totals):
        return solution
    present = np.array(context.class_totals) > 0

    def widened(rows: Floats) -> Floats:
        wide = np.tile(rows.mean(axis=0), (len(present), 1))
        wide[:, -1] -= 40.0
        wide[present] = rows
        return wide

    return replace(
        solution,
        coefficients=widened(solution.coefficients),
        parameters=widened(solution.parameters),
        uncertainty=None,
    )
