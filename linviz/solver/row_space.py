"""Fits a model that has more terms than rows by solving an equivalent problem in the rows' space.

The weights that a ridge penalty picks are a combination of the rows (the representer theorem). So the rows'
coordinates in an orthonormal basis of their span can stand in for their terms, under the same loss and the
same penalty. Those coordinates are the Cholesky factor of the rows' inner products.

The dual problem sees only these inner products, so the small problem's lower bound holds for the real one.
Its weights are then carried back, and must give the same scores and penalty on the real terms.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats, Ints
from linviz.progress import Progress
from linviz.solver.context import FitContext, Solution
from linviz.solver.design import Design
from linviz.solver.linear_algebra import largest, triangular_inverse
from linviz.solver.penalty import Penalty
from linviz.solver.postprocessing import as_not_unique

_FEW_TERMS = 40  # up to here, the terms' own space is as quick
_OUTSIZED = 1e4  # a term whose sum of squares is this many times the rest's would drown them
_JITTER = 1e-13  # lets Cholesky's method pass over a row that depends on earlier ones
_LEAST_PIVOT = 1e-7  # a row's squared distance from the span of earlier ones, beside its squared length
_DEPENDENT = 1e-11  # and its distance, if it is to count as within that span
_AGREEMENT = 1e-9


class _RowSpace(NamedTuple):
    """The terms (n, p) as (n, r) `coordinates`. Outsized terms come first, as coordinates of their own."""

    coordinates: Floats
    outsized: Ints
    terms: Floats  # with 0 for the outsized ones
    combinations: Floats  # a row for each other coordinate: its unit vector, as a combination of the rows

    def weights(self, reduced: Floats) -> Floats:
        """The terms' weights that have the same scores and length as some weights of the coordinates."""
        own = len(self.outsized)
        weights: Floats = reduced[..., own:].dot(self.combinations) @ self.terms
        weights[..., self.outsized] = reduced[..., :own]
        return weights


class PenalisedTerms:
    """The (n, p) terms whose weights the penalty treats alike: centred, and standardised if it asks that."""

    def __init__(self, context: FitContext) -> None:
        self._design = design = context.design
        self.values = design.centred_terms if design.intercept else design.raw_terms
        self._scales: Floats | float = 1.0
        if context.settings.standardize or not context.penalty:
            self.values, self._scales = self.values / design.term_scales, design.term_scales

    def solution(self, weights: Floats, level: Floats) -> Solution:
        """The solution that has these weights, and this score where all of these terms are 0."""
        design = self._design
        parameters = np.zeros((*weights.shape[:-1], design.basis.size))
        parameters[..., :-1] = weights / self._scales
        coefficients = design.basis.expansion.of_coefficients(parameters)
        if design.intercept:
            parameters[..., -1] = level - parameters[..., :-1].dot(design.term_means)
            coefficients[..., -1] = level - coefficients[..., :-1].dot(design.means[:-1])
        return Solution(coefficients, parameters)

    def gives(self, solution: Solution, scores: Floats) -> bool:
        """Whether a solution has these scores on the real terms."""
        errors = solution.coefficients.dot(self._design.terms) - scores
        return largest(np.abs(errors)) <= _AGREEMENT * largest(np.abs(scores))


Solver = Callable[[FitContext], Solution]
DualSolver = Callable[[FitContext, PenalisedTerms], Solution | None]


def solve_in_row_space(context: FitContext, solve: Solver, solve_dual: DualSolver | None = None) -> Solution:
    """What `solve` finds for a context, by way of the rows' space where that is smaller and keeps the digits.

    `solve_dual` works on the rows' inner products themselves. It is tried first, and may give up.
    With no penalty, the fit is the one whose standardised weights are shortest.
    """
    design = context.design
    if design.is_wide and design.basis.size > _FEW_TERMS and not design.has_far_points:
        return _reduced_solution(context, solve, solve_dual) or solve(context)
    return solve(context)


def _reduced_solution(context: FitContext, solve: Solver, solve_dual: DualSolver | None) -> Solution | None:
    terms = PenalisedTerms(context)
    if solve_dual and context.penalty and (found := solve_dual(context, terms)):
        return found
    space = _row_space(terms.values)
    if space is None:
        return None

    def carried_back(reduced: Solution, weights: Floats | None = None) -> Solution:
        weights = space.weights(reduced.parameters[..., :-1]) if weights is None else weights
        real = terms.solution(weights, reduced.parameters[..., -1])
        return replace(
            reduced,
            coefficients=real.coefficients,
            parameters=real.parameters,
            uncertainty=None,
            warm_start=None,
            hat_transform=None,
        )

    progress = Progress(context.progress)
    progress.on_offer = lambda make: context.progress.offer(lambda: carried_back(make()))
    reduced = solve(_reduced_context(context, space.coordinates, progress))
    slopes, level = reduced.parameters[..., :-1], reduced.parameters[..., -1:]
    weights, length = space.weights(slopes), np.linalg.norm(slopes)
    solution = carried_back(reduced, weights)
    if not (
        terms.gives(solution, slopes.dot(space.coordinates.T) + level)
        and abs(np.linalg.norm(weights) - length) <= _AGREEMENT * length
        and (reduced.gap is None or reduced.gap.closed)
    ):
        return None
    return solution if context.penalty or solution.status == "separable" else as_not_unique(solution)


def _reduced_context(context: FitContext, coordinates: Floats, progress: Progress) -> FitContext:
    problem = replace(context.problem, X=coordinates, terms=None)
    design = Design(
        coordinates, problem.monomials(1), context.design.intercept, progress, context.design.weights
    )
    design.term_scales = np.ones(coordinates.shape[1])  # any standardising is done
    # No point is far, though the rounding in a triangular factor's zeros can make its other entries seem so.
    design.basis.bulk = design.basis
    return replace(
        context,
        problem=problem,
        settings=replace(context.settings, degree=1, standardize=False),
        penalty=Penalty(l2=context.penalty.l2),
        design=design,
        progress=progress,
        earlier=None,
    )


def _row_space(terms: Floats) -> _RowSpace | None:
    """The space of some (n, p) terms; None if rounding leaves its dimension in doubt."""
    count = len(terms)
    squares = np.einsum("ij,ij->j", terms, terms)
    # The n largest terms could fill the space, so the others set the size of its weakest direction.
    rest = np.partition(squares, -count)[: 1 - count].sum()
    outsized = np.flatnonzero(squares > _OUTSIZED * rest)
    own = terms[:, outsized]
    if len(outsized):
        terms = terms.copy()
        terms[:, outsized] = 0.0
    products = terms @ terms.T
    lengths = products.diagonal()
    try:
        jittered = np.linalg.cholesky(products + np.diag(_JITTER * np.where(lengths, lengths, 1.0)))
        independent = (np.square(jittered.diagonal()) > _LEAST_PIVOT * lengths) & (lengths > 0)
        factor = np.asarray(np.linalg.cholesky(products.compress(independent, 0).compress(independent, 1)))
    except np.linalg.LinAlgError:
        return None
    combinations, coordinates = np.zeros((len(factor), count)), np.empty((count, len(factor)))
    combinations[:, independent] = triangular_inverse(factor)
    coordinates[independent], coordinates[~independent] = factor, products[~independent].dot(combinations.T)
    left = terms[~independent] - coordinates[~independent].dot(combinations) @ terms
    if not len(factor) or not np.vdot(left, left) <= _DEPENDENT**2 * lengths.sum():
        return None
    return _RowSpace(np.hstack([own, coordinates]), outsized, terms, combinations)
