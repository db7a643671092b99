"""Huber regression with the scale estimated from the residuals, as in R's `MASS::rlm`.

The fit is a fixed point: it minimises Huber's loss at δ = 1.345·s, and s = median|residual| / 0.6745 for its
own residuals. There can be several, so the search is `rlm`'s: iteratively reweighted least squares (IRLS)
from the least-squares fit, never from an earlier fit. Once that slows down, Newton's method finishes it.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats, Mask
from linviz.solver.linear_algebra import cross, largest, least, regular_inverse
from linviz.solver.selection import median_rows

TUNING = 1.345  # δ in units of s: 95% as efficient as least squares where the errors are normal
NORMAL_MAD = 0.6745  # median|error| in standard deviations, where the errors are normal

_DELTA_PER_MEDIAN = TUNING / NORMAL_MAD
_MAX_STEPS = 2000
_MAX_NEWTON_STEPS = 40
_SLOW = 0.01  # IRLS has slowed down when it moves no residual by more than this share of δ
_PATIENCE = 30  # or after this many steps, as when s is on its way to 0
_SHORT_STEPS, _SHRINK = 12, 0.7  # Newton's first steps keep at least this share of δ
_BALANCE = 1e-11  # the error allowed in each clipped residual, as a share of δ
_ARITHMETIC = 5e-16  # and as a share of the fitted value
_WELL_CONDITIONED, _SINGULAR = 1e6, 1e-13


class HuberFit(NamedTuple):
    coefficients: Floats
    scale: float  # s; 0 if the fit passes through the majority
    weights: Floats  # min(1, δ/|residual|) for each row; where s is 0, 1 on the fit and 0 off it
    converged: bool  # the coefficients solve the estimating equations at their own s
    unique: bool  # the rows within δ of the fit determine it


class _Iterate(NamedTuple):
    coefficients: Floats
    residuals: Floats
    distances: Floats
    middle: list[int]  # the rows of the median distance
    delta: float


def residual_scale(distances: Floats, counts: Floats | None) -> float:
    """Return s, a standard deviation that outliers do not inflate, from the sizes of the residuals."""
    return float(distances[median_rows(distances, counts)].mean()) / NORMAL_MAD


def fit_huber(
    terms: Floats,
    targets: Floats,
    counts: Floats | None = None,
    *,
    rounding: float = 1e-14,
    callback: Callable[[Floats], None] | None = None,
) -> HuberFit:
    """Fit (n,) targets by well-conditioned (size, n) terms, with each row repeated `counts` times.

    `rounding` is the relative error of the data, within which a row counts as lying on the fit. The callback
    hears the coefficients so far at each step, and cancels by raising.
    """
    problem = _Problem(terms, targets, counts, rounding, callback)
    here = problem.at(problem.least_squares(np.ones(len(targets))))
    slow, next_try = False, 0
    for step in range(_MAX_STEPS):
        if not here.delta or (step >= next_try and (slow or step >= _PATIENCE)):
            if problem.is_fixed_point(here):
                break
            finished = problem.newton(here, 0.0 if step >= _PATIENCE else _SHRINK * here.delta)
            if finished is not None:
                return problem.result(finished, True)
            next_try = step + 1 + step // 4
        ahead = problem.reweighted(here)
        slow = largest(np.abs(ahead.residuals - here.residuals)) <= _SLOW * ahead.delta
        here = ahead
    return problem.result(here, problem.is_fixed_point(here))


class _Problem:
    """The data, with the steps and the check that work on it."""

    def __init__(
        self,
        terms: Floats,
        targets: Floats,
        counts: Floats | None,
        rounding: float,
        callback: Callable[[Floats], None] | None,
    ) -> None:
        self.terms, self.targets, self.counts = terms, targets, counts
        self.rounding, self.callback = rounding, callback
        # A fit that tends to 0 has no size of its own to judge rounding by.
        nonzero = targets[targets != 0]
        self.least_error = rounding * least(np.abs(nonzero)) if len(nonzero) else 0.0
        self.sizes = np.abs(terms)
        self.sizes += np.add.reduce(self.sizes, axis=1, keepdims=True) / len(targets)
        self.largest_errors = rounding * np.maximum.reduce(self.sizes, axis=1)

    def counted(self, values: Floats | Mask) -> Floats:
        return np.asarray(values, dtype=np.float64) if self.counts is None else values * self.counts

    def errors(self, coefficients: Floats, rows: list[int] | slice = slice(None)) -> Floats:
        """The rounding in the residuals of rows near the fit."""
        errors: Floats = (self.rounding * np.abs(coefficients)).dot(self.sizes[:, rows])
        return errors + self.least_error

    def at(self, coefficients: Floats) -> _Iterate:
        residuals = self.targets - coefficients.dot(self.terms)
        distances = np.abs(residuals)
        middle = median_rows(distances, self.counts)
        low, high = map(distances.item, middle)
        small = low <= np.abs(coefficients).dot(self.largest_errors) + self.least_error
        exact = small and (distances[middle] <= self.errors(coefficients, middle)).all()
        delta = 0.0 if exact else _DELTA_PER_MEDIAN * (low + high) / 2
        return _Iterate(coefficients, residuals, distances, middle, delta)

    def inliers(self, here: _Iterate) -> Mask:
        return here.distances <= here.delta + self.errors(here.coefficients)

    def weights(self, here: _Iterate) -> Floats:
        if not here.delta:
            return self.inliers(here).astype(np.float64)
        return here.delta / np.maximum(here.distances, here.delta)

    def normal_equations(self, weights: Floats | Mask) -> tuple[Floats, Floats, bool]:
        """The weighted terms, the pseudo-inverse of their Gram matrix, and whether that has full rank."""
        weighted = self.terms * self.counted(weights)
        gram = cross(weighted, self.terms)
        if (inverse := regular_inverse(gram, _WELL_CONDITIONED)) is not None:
            return weighted, inverse, True
        units = np.where(gram.diagonal() > 0, gram.diagonal(), 1.0) ** -0.5
        # Not eigh, which can fail to converge where many eigenvalues are all but 1.
        vectors, values, _ = np.linalg.svd(gram * units * units[:, None])
        kept = values > _SINGULAR
        vectors = vectors[:, kept] * units[:, None]
        return weighted, (vectors / values[kept]).dot(vectors.T), bool(kept.all())

    def least_squares(self, weights: Floats) -> Floats:
        weighted, inverse, _ = self.normal_equations(weights)
        return self.refined(inverse.dot(weighted.dot(self.targets)), weighted, inverse)

    def refined(self, coefficients: Floats, weighted: Floats, inverse: Floats) -> Floats:
        step: Floats = inverse.dot(weighted.dot(self.targets - coefficients.dot(self.terms)))
        return coefficients + step

    def reweighted(self, here: _Iterate) -> _Iterate:
        """One step of IRLS."""
        if self.callback:
            self.callback(here.coefficients)
        weighted, inverse, _ = self.normal_equations(self.weights(here))
        return self.at(here.coefficients + inverse.dot(weighted.dot(here.residuals)))

    def newton(self, here: _Iterate, least_delta: float) -> _Iterate | None:
        """The fixed point that Newton's method reaches, unless its steps stop shrinking or δ strays.

        While the same rows are outliers and the same ones give the median, the equations are linear in the
        coefficients and δ together, so the last step is exact.
        """
        moves, most_delta = [math.inf, math.inf], 2 * here.delta
        for step in range(_MAX_NEWTON_STEPS):
            if self.callback:
                self.callback(here.coefficients)
            inliers, signs = self.inliers(here), np.sign(here.residuals)
            weighted, inverse, full_rank = self.normal_equations(inliers)
            # The fit is base + δ·drift. Solving for the base afresh makes it exact where it should be 0.
            base = inverse.dot(weighted.dot(self.targets)) if full_rank else here.coefficients
            base = self.refined(base, weighted, inverse)
            outliers = signs * ~inliers
            drift = inverse.dot(self.terms.dot(self.counted(outliers)))
            shares = signs[here.middle] * (_DELTA_PER_MEDIAN / 2)
            middle = self.terms[:, here.middle].dot(shares)
            intercept, slope = self.targets[here.middle].dot(shares) - base.dot(middle), -drift.dot(middle)
            # A slope of 1 or more would lead to a fixed point that IRLS moves away from.
            delta = intercept / (1 - slope) if slope < 1 else intercept + slope * here.delta
            if max(delta, 0.0) < least_delta:
                break
            # A long step could pass the nearest fixed point, so the first few are short.
            short = step < _SHORT_STEPS and delta < _SHRINK * here.delta
            ahead = self.at(base + (_SHRINK * here.delta if short else max(delta, 0.0)) * drift)
            if not ahead.delta <= most_delta:
                break
            if self.is_fixed_point(ahead):
                return ahead
            if not short:
                moves.append(largest(np.abs(ahead.residuals - here.residuals)))
                if not moves[-1] < 0.9 * moves[-3]:
                    break
            here = ahead
        return None

    def is_fixed_point(self, here: _Iterate) -> bool:
        """Whether the residuals, clipped at their own δ, are orthogonal to every term."""
        if not here.delta:
            return True
        clipped = self.counted(np.minimum(np.maximum(here.residuals, -here.delta), here.delta))
        noise = (_ARITHMETIC * np.abs(here.coefficients)).dot(self.sizes)
        allowed = noise * (here.distances <= here.delta) + _BALANCE * here.delta
        return bool((np.abs(self.terms.dot(clipped)) <= self.sizes.dot(self.counted(allowed))).all())

    def result(self, here: _Iterate, converged: bool) -> HuberFit:
        # The search stops once half of the rows are within rounding. A fit to those alone is exact.
        if not here.delta and not (exact := self.reweighted(here)).delta:
            here = exact
        *_, unique = self.normal_equations(self.inliers(here))
        return HuberFit(here.coefficients, here.delta / TUNING, self.weights(here), converged, unique)
