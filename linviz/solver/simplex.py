"""Barrodale and Roberts's simplex method for the check loss, with Portnoy and Koenker's grouping of far rows.

A vertex is a fit through as many rows as there are terms: its basis. Each step frees one of those rows and
follows the edge to its lowest point. The targets must have no ties, or the steps may have no length.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats, Ints, Mask
from linviz.solver.selection import weighted_select

_DIRECT_ROWS = 3000
_PIVOT = 1e-11  # a row that moves less than this along an edge, for its size, is parallel to it


class Vertex(NamedTuple):
    coefficients: Floats
    basis: Ints  # −1 where the rows do not span the terms
    above: Mask  # the rows with a positive residual; arbitrary for those of the basis


def dual_tolerance(inverse: Floats, totals: Floats, weights: Floats) -> Floats:
    """The rounding in the dual values of a basis's rows, given Σ weight·|term| over all rows."""
    tolerance: Floats = 1e-14 * np.abs(inverse).dot(totals) + 1e-10 * weights
    return tolerance


def minimise_check_loss(
    terms: Floats,
    targets: Floats,
    weights: Floats,
    quantile: float,
    callback: Callable[[Floats], None],
    warm: bool = False,
) -> Vertex:
    """The optimal vertex for (size, n) terms. `warm` says that coefficients of 0 are a good guess.

    Of many rows only those near the fit matter one by one; those above it cost what their mean does, and so
    do those below. Grouping can only lower the objective, so the answer is exact once no row changes side.
    """
    size, count = terms.shape
    kept = int(math.sqrt(size) * count ** (2 / 3))
    guess = np.zeros(size)
    if count > _DIRECT_ROWS and kept < count // 4 and not warm:
        sample = np.random.default_rng(0).integers(count, size=kept)
        guess = minimise_check_loss(
            terms[:, sample], targets[sample], weights[sample], quantile, callback
        ).coefficients
    residuals = targets - guess.dot(terms)

    def report(change: Floats) -> None:
        callback(guess + change)

    while count > _DIRECT_ROWS and 2 * kept < count // 2:
        vertex = _grouped(terms, residuals, weights, quantile, report, 2 * kept)
        if vertex is not None:
            break
        if warm:
            return minimise_check_loss(terms, targets, weights, quantile, callback)
        kept *= 3
    else:
        vertex = _simplex(terms, residuals, weights, quantile, report)
    return vertex._replace(coefficients=guess + vertex.coefficients)


def _grouped(
    terms: Floats,
    targets: Floats,
    weights: Floats,
    quantile: float,
    callback: Callable[[Floats], None],
    kept: int,
) -> Vertex | None:
    """The optimum, if about `kept` of the rows nearest to a fit of 0 are enough to find it."""
    distances = np.abs(targets) / np.sqrt(np.einsum("ij,ij->j", terms, terms) + 1e-300)
    near, above = distances <= np.partition(distances, kept)[kept], targets > 0
    for _ in range(4):
        rows = near.nonzero()[0]
        groups = [weights * side for side in (above & ~near, ~(above | near)) if side.any()]
        totals = np.array([group.sum() for group in groups])
        vertex = _simplex(
            np.column_stack([terms[:, rows], *(terms.dot(group) / group.sum() for group in groups)]),
            np.append(targets[rows], [targets.dot(group) for group in groups] / totals),
            np.append(weights[rows], totals),
            quantile,
            callback,
        )
        strayed = ((targets > vertex.coefficients.dot(terms)) != above) & ~near
        if not strayed.any() and vertex.basis.min() >= 0 and vertex.basis.max() < len(rows):
            above[rows] = vertex.above[: len(rows)]
            return Vertex(vertex.coefficients, rows[vertex.basis], above)
        if not 0 < np.count_nonzero(strayed) <= kept:
            break
        near |= strayed
    return None


def _simplex(
    terms: Floats, targets: Floats, weights: Floats, quantile: float, callback: Callable[[Floats], None]
) -> Vertex:
    """Start at 0, with the coordinate axes in place of a basis, and exchange them for rows first."""
    size = len(terms)
    coefficients, residuals = np.zeros(size), targets.copy()
    basis, basis_weights = np.full(size, -1), np.zeros(size)
    matrix, edges = np.eye(size), np.eye(size)  # edge k raises the fit by 1 at row k of the basis alone
    sizes = np.abs(terms)
    totals = sizes.dot(weights)
    free_weights = weights.copy()  # 0 for the rows of the basis
    # Among tied optima the lowest in this direction is taken, so that the start does not matter.
    tie_break = np.cos(np.arange(1.0, size + 1))
    axes, updates = list(range(size)), 0
    for _ in range(200 + 100 * size):
        callback(coefficients)
        above = residuals > 0
        pull = edges.dot(terms.dot(free_weights * (quantile - ~above)))
        raising, lowering = pull - (1 - quantile) * basis_weights, -pull - quantile * basis_weights
        gains, signs = np.maximum(raising, lowering), np.where(raising > lowering, 1.0, -1.0)
        tolerance = dual_tolerance(edges, totals, basis_weights)
        if axes:
            leaving = axes.pop(int(gains[axes].argmax()))
        elif (gains > tolerance).any():
            leaving = int(((gains > tolerance) * gains / np.sqrt(np.vecdot(edges, edges))).argmax())
        elif updates:  # confirm the optimum without the rounding that the updates have gathered
            edges, updates = np.asarray(np.linalg.inv(matrix)), 0
            continue
        else:
            level = (gains >= -tolerance) & (signs * edges.dot(tie_break) < 0) & (basis >= 0)
            if not level.any():
                break
            leaving = int(level.argmax())

        for sign in (signs[leaving], -signs[leaving]):  # a level axis may meet rows on one side only
            edge = sign * edges[leaving]
            rates = edge.dot(terms)
            speeds = np.abs(rates)
            ahead = ((rates > 0) == above) & (
                speeds * free_weights > _PIVOT * np.abs(edge).dot(sizes) * weights
            )
            rows = ahead.nonzero()[0]
            if len(rows) or basis[leaving] >= 0:
                break
        if not len(rows):
            if basis[leaving] >= 0:
                break
            continue
        # The slope rises at each row that the fit passes, and the lowest point is where it reaches 0.
        lengths = residuals[rows] / rates[rows]
        stop = weighted_select(lengths, speeds[rows] * weights[rows], gains[leaving] - tolerance[leaving])
        entering = rows[stop]
        coefficients = coefficients + lengths[stop] * edge
        residuals -= lengths[stop] * rates
        if basis[leaving] >= 0:
            free_weights[basis[leaving]] = basis_weights[leaving]
            residuals[basis[leaving]] = -sign * max(lengths[stop], 1e-300)
        residuals[entering] = free_weights[entering] = 0.0
        basis[leaving], basis_weights[leaving] = entering, weights[entering]
        matrix[:, leaving] = terms[:, entering]
        pivot = edge / rates[entering]
        edges -= edges.dot(terms[:, entering])[:, None] * pivot
        edges[leaving], updates = pivot, updates + 1
    return Vertex(coefficients, basis, residuals > 0)
