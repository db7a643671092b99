"""Many fits of one design at once: of resamples, or under many penalties.

All fits share the whitened coordinates of the original problem, in which their Hessians are near the
identity. This is only the easy case: a fit that is ill-conditioned or slow to converge is left
unsettled, for `solve` and its safeguards.
"""

from typing import NamedTuple

import numpy as np

from linviz.arrays import Array, Floats, Mask
from linviz.progress import Progress
from linviz.solver.batch_newton import MAX_CONDITION, ProximalSteps, least_squares, logistic
from linviz.solver.design import Design
from linviz.solver.fitted_model import FittedModel
from linviz.solver.losses import LOG, SQUARED, SQUARED_PER_CLASS, steepened_least_squares
from linviz.solver.problem import Problem
from linviz.solver.samples import Samples
from linviz.solver.stacked_points import StackedPoints, row_sums
from linviz.solver.whitening import Whitening, whiten

_MAX_TERMS = 40  # beyond these sizes a single fit's overhead no longer matters
_MAX_PRODUCTS = 1 << 22
_BATCH_CELLS = 1 << 16  # fits times rows; a batch's arrays stay in the processor's cache
_MAX_LASSO_CONDITION = 1e3  # of the raw terms, whose normal equations the lasso solves


class BatchSolution(NamedTuple):
    """Arrays with the fits on their first axis. Only those of `solved` fits mean anything."""

    coefficients: Floats  # (B, p + 1) or (B, K, p + 1), in the fit's basis
    parameters: Floats  # the same in the user's units
    covariance: Floats | None  # (B, p + 1, p + 1), of the coefficients
    solved: Mask
    separated: Mask


def fits_per_batch(rows: int, size: int) -> int:
    """How many fits of `size` coefficients to so many rows are solved at once."""
    return max(_BATCH_CELLS // max(rows, size**2 // 4), 1)


class BatchSolver:
    """Refits one fit's model to variants of its problem: squared error, or the two-class log loss."""

    def __init__(self, fit: FittedModel, problem: Problem, design: Design, whitening: Whitening) -> None:
        self._fit, self._problem, self._design, self._whitening = fit, problem, design, whitening
        self._settings = fit.model.effective(fit.settings)
        self._change = fit.basis.coefficients_from(design.basis)
        self._terms = design.basis.terms(problem.X)
        self._points = StackedPoints(whitening.transform.T @ self._terms)

    @classmethod
    def of(cls, fit: FittedModel, problem: Problem) -> "BatchSolver | None":
        """Return None unless the model, its options and the problem all suit a batch."""
        settings, size = fit.model.effective(fit.settings), fit.basis.size
        if (
            fit.model.method not in ("least-squares", "logistic")
            or fit.objective.loss not in ((LOG,) if settings.l1 else (SQUARED, SQUARED_PER_CLASS, LOG))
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
        if settings.l1 and not np.linalg.cond(_to_lasso(design, whitening)[0]) < _MAX_LASSO_CONDITION:
            return None
        return cls(fit, problem, design, whitening)

    def solve(
        self,
        samples: Samples,
        with_covariance: bool = False,
        *,
        l1: Floats | None = None,
        l2: Floats | None = None,
        warm: Floats | None = None,
    ) -> BatchSolution:
        """Fit every sample. `with_covariance` is for unpenalised fits of a single score.

        `l1` or `l2` gives each sample a penalty of its own, above 0, in place of the settings' one.
        `warm` has coefficients near each sample's optimum, or NaN.
        """
        fit, whitening, count = self._fit, self._whitening, len(samples)
        y = self._problem.y[None] if samples.y is None else samples.y
        terms, points = self._terms, self._points
        if samples.X is not None:
            terms = self._design.basis.terms(samples.X.reshape(-1, samples.X.shape[-1]))
            terms = terms.reshape(-1, *samples.X.shape[:2]).transpose(1, 0, 2)
            points = StackedPoints(whitening.transform.T @ terms)
        weights = self._row_weights(samples, y)
        lasso, ridge = self._penalties(terms, weights, l1, l2)
        proximal = None
        if lasso is not None:
            to_lasso, units = _to_lasso(self._design, whitening)
            proximal = ProximalSteps(to_lasso, lasso * units[: lasso.shape[1]])
        level, dispersion, to_basis = np.zeros((1, 1)), np.ones(1), self._change @ whitening.to_basis
        if fit.objective.loss is LOG:
            signs = np.where(y == fit.positive, 1.0, -1.0)
            if samples.y is None and l1 is None and l2 is None and fit.status == "ok":
                # The optima of resamples lie around the original's.
                start: Array = np.linalg.lstsq(to_basis, fit.solution.coefficients)[0]
            else:
                start = 2 * steepened_least_squares(points @ (weights * signs), self._design.total_weight)
            if warm is not None:
                nearer = warm @ np.linalg.pinv(to_basis).T
                start = np.where(np.isnan(nearer), start, nearer)
            optima = logistic(points, signs, weights, start, ridge, proximal)
        else:
            targets = fit.targets(y.ravel()).reshape(*y.shape, -1).transpose(0, 2, 1)
            if self._settings.intercept:
                level = targets.mean(axis=-1)
            targets = targets - level[..., None]
            optima = least_squares(points, targets, weights, ridge)
            if with_covariance:
                squares = np.vecdot(weights, np.square(targets[:, 0] - points.scores(optima.theta[:, 0])))
                dispersion = squares / (self._problem.n_cases - whitening.size)

        def mapped(matrix: Floats) -> Floats:
            values = (optima.theta.reshape(-1, whitening.size) @ matrix.T).reshape(count, -1, len(matrix))
            values[..., -1] += level
            return values.reshape(count, *fit.solution.parameters.shape)

        parameters, covariance = mapped(whitening.to_user), None
        if proximal:
            parameters[:, :-1][proximal.removed[:, : fit.basis.size - 1]] = 0.0
        if with_covariance:
            covariance = to_basis @ optima.inverse_hessian @ to_basis.T * dispersion[:, None, None]
        return BatchSolution(mapped(to_basis), parameters, covariance, optima.solved, optima.separated)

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

    def _penalties(
        self, terms: Floats, weights: Floats, l1: Floats | None, l2: Floats | None
    ) -> tuple[Floats | None, Floats | None]:
        """Each sample's lasso penalty on each weight and the Hessian of its ridge penalty, or None."""
        settings, to_user = self._settings, self._whitening.to_user[:-1]
        if l1 is None and l2 is None and not (settings.l1 or settings.l2):
            return None, None
        variances = (
            self._variances(terms, weights) if settings.standardize else np.ones((len(weights), len(to_user)))
        )
        lasso = (settings.l1 if l1 is None else l1[:, None]) * np.sqrt(variances)
        ridge = (settings.l2 if l2 is None else l2[:, None]) * variances
        return lasso if lasso.any() else None, (to_user.T * ridge[:, None]) @ to_user if ridge.any() else None

    def _variances(self, terms: Floats, weights: Floats) -> Floats:
        """Each raw term's variance in each sample. A constant term gets NaN, and is left to `solve`."""
        raw = self._design.basis.from_user[:-1, :-1].T @ (terms[..., :-1, :] - self._design.means[:-1, None])
        shares = weights / weights.sum(axis=1, keepdims=True)
        squares = row_sums(shares, np.square(raw))
        variances = squares - np.square(row_sums(shares, raw))
        return np.where(variances > squares / MAX_CONDITION, variances, np.nan)


def _to_lasso(design: Design, whitening: Whitening) -> tuple[Floats, Floats]:
    """The matrix from θ to the raw weights and any intercept's score at the centre, and the unit of each.

    The units make its rows alike in size. Otherwise elimination would pick its pivots by the terms' units.
    """
    matrix = np.vstack([whitening.to_user[:-1], whitening.to_basis[-1]])[: None if design.intercept else -1]
    units = np.abs(matrix).max(axis=1)
    return matrix / units[:, None], units
