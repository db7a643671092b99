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
from linviz.solver.linear_algebra import triangular_inverse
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


def solve_in_row_space(context: FitContext, solve: Callable[[FitContext], Solution]) -> Solution:
    """What `solve` finds for a context, by way of the rows' space where that is smaller and keeps the digits.

    With no penalty, the fit is the one whose standardised weights are shortest.
    """
    design = context.design
    if design.is_wide and design.basis.size > _FEW_TERMS and not design.has_far_points:
        return _reduced_solution(context, solve) or solve(context)
    return solve(context)


def _reduced_solution(context: FitContext, solve: Callable[[FitContext], Solution]) -> Solution | None:
    design, basis = context.design, context.design.basis
    terms, scales = design.centred_terms if design.intercept else design.raw_terms, np.ones(basis.size - 1)
    if context.settings.standardize or not context.penalty:
        terms, scales = terms / design.term_scales, design.term_scales
    space = _row_space(terms)
    if space is None:
        return None

    def carried_back(reduced: Solution) -> Solution:
        parameters = np.zeros((*reduced.parameters.shape[:-1], basis.size))
        parameters[..., :-1] = space.weights(reduced.parameters[..., :-1]) / scales
        coefficients = basis.expansion.of_coefficients(parameters)
        if design.intercept:  # the small problem's is the score at the terms' means
            level = reduced.parameters[..., -1]
            parameters[..., -1] = level - parameters[..., :-1].dot(design.term_means)
            coefficients[..., -1] = level - coefficients[..., :-1].dot(design.means[:-1])
        return replace(
            reduced, coefficients=coefficients, parameters=parameters, uncertainty=None, warm_start=None
        )

    progress = Progress(design.progress)
    progress.on_offer = lambda make: design.progress.offer(lambda: carried_back(make()))
    reduced = solve(_reduced_context(context, space.coordinates, progress))
    solution = carried_back(reduced)
    weights = reduced.parameters[..., :-1]
    scores = weights.dot(space.coordinates.T) + reduced.parameters[..., -1:]
    real_scores = solution.coefficients.dot(design.terms)
    length, real_length = np.linalg.norm(weights), np.linalg.norm(solution.parameters[..., :-1] * scales)
    if not (
        np.abs(real_scores - scores).max() <= _AGREEMENT * np.abs(scores).max()
        and abs(real_length - length) <= _AGREEMENT * length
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
        factor = np.asarray(np.linalg.cholesky(products[independent][:, independent]))
    except np.linalg.LinAlgError:
        return None
    combinations, coordinates = np.zeros((len(factor), count)), np.empty((count, len(factor)))
    combinations[:, independent] = triangular_inverse(factor)
    coordinates[independent], coordinates[~independent] = factor, products[~independent].dot(combinations.T)
    left = terms[~independent] - coordinates[~independent].dot(combinations) @ terms
    if not len(factor) or not np.vdot(left, left) <= _DEPENDENT**2 * lengths.sum():
        return None
    return _RowSpace(np.hstack([own, coordinates]), outsized, terms, combinations)
