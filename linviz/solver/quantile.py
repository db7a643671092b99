"""Quantile regression: minimises Σ weight·r·(τ − [r < 0]) over the residuals r, exactly."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats
from linviz.solver.simplex import Vertex, dual_tolerance, minimise_check_loss

# The search breaks ties with noise of this relative size. If that moved the optimum, it goes on with less.
_PERTURBATIONS = (1e-10, 1e-12, 1e-14, 1e-15)
_SCALE_SAMPLE = 200


class QuantileFit(NamedTuple):
    coefficients: Floats
    converged: bool  # a feasible dual point closes the duality gap, row by row
    unique: bool


def fit_quantile(
    terms: Floats,
    targets: Floats,
    quantile: float = 0.5,
    sample_weight: Floats | None = None,
    *,
    start: Floats | None = None,
    rounding: float = 1e-14,
    callback: Callable[[Floats], None] | None = None,
) -> QuantileFit:
    """Fit (n,) targets by (size, n) terms, which must have full rank on the rows with a weight above 0.

    The fit passes through `size` of the rows. Of tied optima it is the same one whatever the start.
    `rounding` is the relative error of the data, within which a row counts as lying on the fit. The callback
    hears the coefficients so far before each step, and cancels by raising.
    """
    weights = np.ones(len(targets)) if sample_weight is None else sample_weight
    if not weights.all():
        used = weights > 0
        terms, targets, weights = terms[:, used], targets[used], weights[used]
    if not len(terms):
        return QuantileFit(np.zeros(0), True, True)
    coefficients = np.zeros(len(terms)) if start is None else start
    warm = start is not None

    def report(change: Floats) -> None:
        if callback:
            callback(coefficients + change)

    for perturbation in _PERTURBATIONS:
        residuals = _perturbed(targets - coefficients.dot(terms), perturbation)
        vertex = minimise_check_loss(terms, residuals, weights, quantile, report, warm)
        if vertex.basis.min() < 0:
            return QuantileFit(coefficients + vertex.coefficients, False, False)
        fit = check_vertex(terms, targets, weights, quantile, vertex, rounding)
        if fit.converged:
            break
        coefficients, warm = fit.coefficients, True
    return fit


def check_vertex(
    terms: Floats, targets: Floats, weights: Floats, quantile: float, vertex: Vertex, rounding: float
) -> QuantileFit:
    """The fit through a vertex's basis, and what duality proves about it.

    A row's dual value is τ·weight above the fit and (τ − 1)·weight below it. The fit is optimal if the
    basis's rows can balance those with values between the two. Judging each row by itself keeps a far
    outlier, which dominates the objective, from hiding a gap.
    """
    basis = np.sort(vertex.basis)
    matrix = terms[:, basis]
    edges = np.asarray(np.linalg.inv(matrix))
    coefficients = np.asarray(np.linalg.solve(matrix.T, targets[basis]))
    coefficients += (targets[basis] - coefficients.dot(matrix)).dot(edges)
    residuals, sizes = targets - coefficients.dot(terms), np.abs(terms)

    # The rounding at the basis's rows carries over to each other row. The first bound is the cheaper one.
    errors = rounding * np.abs(coefficients).dot(sizes[:, basis])
    errors += rounding * errors.max()
    close = (np.abs(residuals) <= 2 * errors.dot(np.abs(edges)).dot(sizes)).nonzero()[0]
    rates = edges.dot(terms[:, close])
    own_errors = rounding * np.abs(coefficients).dot(sizes[:, close])
    on_fit = np.abs(residuals[close]) <= errors.dot(np.abs(rates)) + own_errors
    above = residuals > 0
    above[close[on_fit]] = vertex.above[close[on_fit]]

    duals = weights * (quantile - ~above)
    duals[basis] = 0.0
    balancing = -edges.dot(terms.dot(duals))
    to_upper, to_lower = quantile * weights[basis] - balancing, balancing + (1 - quantile) * weights[basis]
    slack = np.minimum(to_upper, to_lower)
    tolerance = 2 * dual_tolerance(edges, sizes.dot(weights), weights[basis])
    if not (slack >= -tolerance).all():
        return QuantileFit(coefficients, False, True)
    level = slack <= tolerance
    if not level.any():
        return QuantileFit(coefficients, True, True)
    # An edge whose dual value is at a bound costs nothing, unless it takes a row on the fit across it.
    others = on_fit & ~np.isin(close, basis)
    directions = np.where(to_lower < to_upper, 1.0, -1.0)[level, None]
    clearances = directions * rates[level][:, others] * np.where(above[close[others]], -1.0, 1.0)
    return QuantileFit(coefficients, True, not _has_feasible_mixture(clearances))


def _has_feasible_mixture(clearances: Floats) -> bool:
    """Whether some convex combination of the rows has no negative entry.

    With the shares as further entries, the least sum of negative parts is a check loss at τ = 0.
    """
    entries = np.hstack([clearances, np.eye(len(clearances))])
    entries[np.abs(entries) < 1e-10] = 0.0
    mixture, differences = entries[0], entries[0] - entries[1:]
    if len(differences):
        vertex = minimise_check_loss(
            differences, _perturbed(mixture, 1e-13), np.ones(len(mixture)), 0.0, lambda _: None
        )
        mixture = mixture - vertex.coefficients.dot(differences)
    return bool(mixture.min() > -1e-9)


def _perturbed(values: Floats, share: float) -> Floats:
    sizes = np.abs(values)
    sample = sizes[:: len(sizes) // _SCALE_SAMPLE + 1]
    sample = np.sort(sample[sample > 0] if sample.any() else sizes[sizes > 0])
    sizes += sample[len(sample) // 2] if len(sample) else 1.0
    sizes *= np.random.default_rng(0).uniform(-share, share, len(values))
    return values + sizes
