"""Newton's method on many samples at once, for squared error and the two-class log loss.

All samples share the whitened coordinates of the original problem, in which their Hessians are near the
identity. This is only the easy case: a sample that is ill-conditioned or slow to converge is left
unsettled, for `solve` and its safeguards.
"""

from typing import NamedTuple

import numpy as np

from linviz.arrays import Array, Floats, Ints, Mask
from linviz.progress import Progress
from linviz.solver.design import Design
from linviz.solver.fitted_model import FittedModel
from linviz.solver.losses import LOG, SQUARED, SQUARED_PER_CLASS, log_loss_derivatives
from linviz.solver.newton import CLEAR_MARGIN, STEP_TOLERANCE
from linviz.solver.problem import Problem
from linviz.solver.samples import Samples
from linviz.solver.whitening import Whitening, whiten

_MAX_TERMS = 40  # beyond these sizes a single fit's overhead no longer matters
_MAX_PRODUCTS = 1 << 22
_MAX_CONDITION = 1e8  # of a Hessian; it leaves the weights about eight digits
_MAX_STEPS = 30


class BatchSolution(NamedTuple):
    """Arrays with the samples on their first axis. Only those of `solved` samples mean anything."""

    coefficients: Floats  # (B, p + 1) or (B, K, p + 1), in the fit's basis
    parameters: Floats  # the same in the user's units
    covariance: Floats | None  # (B, p + 1, p + 1), of the coefficients
    solved: Mask
    separated: Mask


class _Optima(NamedTuple):
    theta: Floats  # (B, scores, size)
    inverse_hessian: Floats
    solved: Mask
    separated: Mask


class BatchSolver:
    """Refits one fit's model to variants of its problem."""

    def __init__(self, fit: FittedModel, problem: Problem, design: Design, whitening: Whitening) -> None:
        self._fit, self._problem, self._design, self._whitening = fit, problem, design, whitening
        self._settings = fit.model.effective(fit.settings)
        self._change = fit.basis.coefficients_from(design.basis)
        self._terms = design.basis.terms(problem.X)
        self._points = whitening.transform.T @ self._terms
        self._products = (self._points[:, None] * self._points).reshape(-1, len(problem.y))

    @classmethod
    def of(cls, fit: FittedModel, problem: Problem) -> "BatchSolver | None":
        """Return None unless the model, its options and the problem all suit a batch."""
        settings, size = fit.model.effective(fit.settings), fit.basis.size
        if (
            fit.model.method not in ("least-squares", "logistic")
            or fit.objective.loss not in (SQUARED, SQUARED_PER_CLASS, LOG)
            or settings.l1
            or settings.optimizer != "exact"
            or size > _MAX_TERMS
            or size**2 * len(problem.y) > _MAX_PRODUCTS
        ):
            return None
        used, _ = problem.without_zero_weights()
        design = Design(used.X, fit.basis.monomials, settings.intercept, Progress(), used.row_weights)
        whitening = whiten(design, settings.l2, settings.standardize)
        if design.has_far_points or not (whitening.full_rank and whitening.size):
            return None
        return cls(fit, problem, design, whitening)

    def solve(self, samples: Samples, with_covariance: bool = False) -> BatchSolution:
        """Fit every sample. `with_covariance` is for unpenalised fits of a single score."""
        fit, whitening, count = self._fit, self._whitening, len(samples)
        y = self._problem.y[None] if samples.y is None else samples.y
        terms, points = self._terms, self._points
        if samples.X is not None:
            terms = self._design.basis.terms(samples.X.reshape(-1, samples.X.shape[-1]))
            terms = terms.reshape(-1, *samples.X.shape[:2]).transpose(1, 0, 2)
            points = whitening.transform.T @ terms
        weights = self._row_weights(samples, y)
        penalty = self._penalty(terms, weights)
        level, dispersion = np.zeros((1, 1)), np.ones(1)
        if fit.objective.loss is LOG:
            optima = self._logistic(points, np.where(y == fit.positive, 1.0, -1.0), weights, penalty)
        else:
            targets = fit.targets(y.ravel()).reshape(*y.shape, -1).transpose(0, 2, 1)
            if self._settings.intercept:
                level = targets.mean(axis=-1)
            targets = targets - level[..., None]
            optima = self._least_squares(points, targets, weights, penalty)
            if with_covariance:
                squares = np.vecdot(weights, np.square(targets - optima.theta @ points)[:, 0])
                dispersion = squares / (self._problem.n_cases - whitening.size)

        def mapped(matrix: Floats) -> Floats:
            values = (optima.theta.reshape(-1, whitening.size) @ matrix.T).reshape(count, -1, len(matrix))
            values[..., -1] += level
            return values.reshape(count, *fit.solution.parameters.shape)

        to_basis, covariance = self._change @ whitening.to_basis, None
        if with_covariance:
            covariance = to_basis @ optima.inverse_hessian @ to_basis.T * dispersion[:, None, None]
        return BatchSolution(
            mapped(to_basis), mapped(whitening.to_user), covariance, optima.solved, optima.separated
        )

    def _row_weights(self, samples: Samples, y: Array) -> Floats:
        problem, coding = self._problem, self._fit.coding
        weights = problem.counts if samples.counts is None else samples.counts
        weights = np.broadcast_to(1.0 if weights is None else weights, (len(samples), len(problem.y)))
        if problem.sample_weight is not None:
            weights = weights * problem.sample_weight
        if self._settings.balance:
            pairs = zip(np.broadcast_to(y, weights.shape), weights, strict=True)
            weights = weights * [coding.balanced_weights(codes, row)[codes] for codes, row in pairs]
        return weights

    def _penalty(self, terms: Floats, weights: Floats) -> Floats:
        """Each sample's Hessian of the penalty. Standardising goes by the sample's own deviations."""
        settings, whitening, design = self._settings, self._whitening, self._design
        if not (settings.l2 and settings.standardize):
            return np.broadcast_to(whitening.penalty, (len(weights), whitening.size, whitening.size))
        raw = design.basis.from_user[:-1, :-1].T @ (terms[..., :-1, :] - design.means[:-1, None])
        shares = weights / weights.sum(axis=1, keepdims=True)
        squares = _row_sums(shares, np.square(raw))
        variances = squares - np.square(_row_sums(shares, raw))
        variances[~(variances > squares / _MAX_CONDITION)] = np.nan  # a constant term is left to `solve`
        to_user = whitening.to_user[:-1]
        hessians: Floats = settings.l2 * (to_user.T * variances[:, None]) @ to_user
        return hessians

    def _gram(self, points: Floats, weights: Floats) -> Floats:
        """Σ v·zzᵀ for each sample. Where they share their points, that is one matrix product."""
        if points.ndim == 2:
            return _row_sums(weights, self._products).reshape(len(weights), len(points), len(points))
        return (points * weights[:, None]) @ points.transpose(0, 2, 1)

    def _least_squares(self, points: Floats, targets: Floats, weights: Floats, penalty: Floats) -> _Optima:
        """On a quadratic, Newton's first step lands on the optimum."""
        inverse, solved = _inverses(self._gram(points, weights) + penalty)
        products = targets[:, :, None] * points.reshape(-1, 1, *points.shape[-2:])
        products = products.reshape(len(products), -1, weights.shape[1])
        moments = _row_sums(weights, products[0] if len(products) == 1 else products)
        moments = moments.reshape(len(weights), -1, self._whitening.size)
        return _Optima(moments @ inverse, inverse, solved, np.zeros_like(solved))

    def _logistic(self, points: Floats, signs: Floats, weights: Floats, penalty: Floats) -> _Optima:
        """Full steps from 0, until they are short enough to prove an optimum, or the classes separate."""
        count, size = len(weights), self._whitening.size
        theta, inverses = np.zeros((count, size)), np.zeros((count, size, size))
        solved, separated = np.zeros((2, count), dtype=bool)
        longest_row = np.sqrt(np.square(points).sum(axis=-2).max())
        signs = np.broadcast_to(signs, weights.shape)
        moving: Ints = np.arange(count)
        for _ in range(_MAX_STEPS):
            here = theta[moving]
            margins = here @ points if points.ndim == 2 else (here[:, None] @ points)[:, 0]
            margins *= signs
            if not self._settings.l2:
                separated[moving] = ~((margins <= CLEAR_MARGIN) & (weights > 0)).any(axis=1)
            slopes, curvatures = log_loss_derivatives(margins, signs, weights)
            inverse, regular = _inverses(self._gram(points, curvatures) + penalty)
            step = np.vecdot(
                inverse, (_row_sums(slopes, points) - np.vecdot(penalty, here[:, None]))[:, None]
            )
            theta[moving], inverses[moving] = here + step, inverse
            solved[moving] = regular & (np.vecdot(step, step) < (STEP_TOLERANCE / longest_row) ** 2)
            going_on = regular & ~(solved | separated)[moving]
            if not going_on.any():
                break
            if not going_on.all():
                signs, weights, penalty = signs[going_on], weights[going_on], penalty[going_on]
                moving = moving[going_on]
                points = points if points.ndim == 2 else points[going_on]
        return _Optima(theta[:, None], inverses, solved & ~separated, separated)


def _row_sums(weights: Floats, values: Floats) -> Floats:
    """Σ v·value over the rows, for (B, n) weights and (m, n) or (B, m, n) values."""
    return weights @ values.T if values.ndim == 2 else np.vecdot(values, weights[:, None])


def _inverses(matrices: Floats) -> tuple[Floats, Mask]:
    """The inverses of (B, m, m) symmetric matrices, and which of them are well conditioned.

    It applies the sweep operator to all at once, since NumPy's `inv` gives up on all if one is singular.
    """
    swept = matrices.transpose(1, 2, 0).copy()
    scale = np.maximum(np.trace(swept), 1.0)  # a Hessian that has all but vanished is only rounding
    for k in range(len(swept)):
        reciprocal = 1 / swept[k, k]
        row = swept[k] * reciprocal
        swept -= swept[:, k, None] * row
        swept[k], swept[:, k], swept[k, k] = row, row, -reciprocal
    return -swept.transpose(2, 0, 1), np.abs(swept).max(axis=(0, 1)) * scale < _MAX_CONDITION
