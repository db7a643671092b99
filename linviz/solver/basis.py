"""Polynomials in centred, scaled features, and the way to and from the user's units.

Every vector of terms or coefficients lists the monomials by rising degree and ends with the constant.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from linviz.arrays import Floats, batch_slices
from linviz.solver.errors import SolverError
from linviz.solver.monomials import NUMERIC, Monomials

MAX_EXPONENT = 140  # terms stay within 1e±140, so that sums of their squares stay finite
EPSILON = float(np.finfo(np.float64).eps)

_CENTRE_SAMPLE = 200
_FAR_TERMS = 1e4  # a far point's terms are this many times a typical point's,
_FAR_DEVIATIONS = 10.0  # and it lies at least this many median deviations from the centre
_BLOCK_CELLS = 30_000  # a block of terms and its temporaries fit in the processor's cache
_BLOCK_ROWS = 10_000  # above this BLAS starts threads, which cost more than they save
_FOLD = 128


def extremes(values: Floats) -> tuple[float, float]:
    """The least and the greatest value."""
    return float(np.minimum.reduce(values)), float(np.maximum.reduce(values))


def _column_extremes(X: Floats) -> list[tuple[float, float]]:
    """The least and the greatest value of each column.

    Where X is stored row by row, reducing runs of rows first reads it twice in all, not twice a column.
    """
    if len(X) >= 8 * _FOLD:
        if X.shape[1] <= 2 or not X.flags.c_contiguous:
            return [extremes(column) for column in X.T]
        whole = len(X) - len(X) % _FOLD
        runs = X[:whole].reshape(-1, _FOLD, X.shape[1])
        X = np.concatenate([np.minimum.reduce(runs), np.maximum.reduce(runs), X[whole:]])
    columns = X.T.copy()
    return list(
        zip(np.minimum.reduce(columns, 1).tolist(), np.maximum.reduce(columns, 1).tolist(), strict=True)
    )


def _power_of_two_above(value: float) -> float:
    return math.ldexp(1.0, math.frexp(value)[1])


def _middle(sample: Floats, count: int) -> float:
    """The median; or of many values, a round number near it, which stays put while one point moves."""
    last = len(sample) - 1
    median = sample.item(last // 2) / 2 + sample.item(last - last // 2) / 2
    spread = sample.item(last - last // 4) / 2 - sample.item(last // 4) / 2
    if len(sample) == count or not spread:
        return float(median)
    return float(median - math.remainder(median, _power_of_two_above(spread / 4)))


class Basis:
    """The monomials of u = (x − centre) / scale, in which high degrees stay well conditioned."""

    def __init__(
        self,
        centres: Sequence[float],
        scales: Sequence[float],
        monomials: Monomials,
        samples: Sequence[Floats] = (),
    ) -> None:
        self._samples = samples  # some sorted values of each feature
        self.centres = tuple(centres)
        self.scales = tuple(scales)
        self.monomials = monomials
        self.size = self.monomials.size

    @classmethod
    def raw(cls, monomials: Monomials) -> "Basis":
        """The monomials of the features as they are."""
        return cls([0.0] * monomials.features, [1.0] * monomials.features, monomials)

    @classmethod
    def around(cls, X: Floats, monomials: Monomials) -> "Basis":
        """A basis in which every term of every row lies within ±1.

        The centre is a median, which an outlier does not move; the scale is a power of two, which
        divides exactly.
        """
        degree, raw = monomials.degree, cls.raw(monomials)
        centres, scales = list(raw.centres), list(raw.scales)
        samples = X[:: len(X) // _CENTRE_SAMPLE + 1].T.copy()
        samples.sort()
        for feature, (low, high) in enumerate(_column_extremes(X)):
            if feature in monomials.categorical:
                samples[feature] = 0.0
                continue
            if monomials.shiftable[feature]:
                centres[feature] = _middle(samples[feature], len(X))
            centre = centres[feature]
            reach = max(high - centre, centre - low) or abs(centre) or 1.0
            size = max(reach, abs(centre))
            if degree * math.log10(max(size, 1 / reach, size / reach)) > MAX_EXPONENT:
                raise SolverError(
                    f"A feature's values are too large or too close together for degree {degree}: "
                    f"its terms would pass 1e±{MAX_EXPONENT}. Use other units or a lower degree."
                )
            if reach <= 4 * EPSILON * size:
                reach = size  # constant but for rounding, which must not be magnified into a signal
            scales[feature] = _power_of_two_above(reach)
        return cls(centres, scales, monomials, list(samples))

    @cached_property
    def bulk(self) -> "Basis":
        """This basis, scaled to the bulk of the points where far ones have stretched it; else itself."""
        degree, scales = self.monomials.degree, list(self.scales)
        far = max(_FAR_DEVIATIONS, _FAR_TERMS ** (1 / degree))
        for feature, (sample, centre) in enumerate(zip(self._samples, self.centres, strict=False)):
            deviations = np.abs(
                sample - sample[len(sample) // 2] if self.monomials.shiftable[feature] else sample
            )
            deviations = np.sort(deviations[deviations > 4 * EPSILON * abs(centre)])
            # A scale is up to twice the farthest point's distance.
            if len(deviations) and 2 * far * (typical := deviations[len(deviations) // 2]) < scales[feature]:
                least = scales[feature] * 10 ** (-MAX_EXPONENT / degree)
                scales[feature] = _power_of_two_above(max(2 * typical, least))
        return self if tuple(scales) == self.scales else Basis(self.centres, scales, self.monomials)

    @cached_property
    def bulk_sizes(self) -> Floats:
        """How large each term gets among the bulk of the points."""
        return self.monomials.at(np.divide(self.bulk.scales, self.scales).tolist())

    def same_as(self, other: "Basis") -> bool:
        return (self.centres, self.scales, self.size) == (other.centres, other.scales, other.size)

    @cached_property
    def rounding(self) -> float:
        """How far the rounding of the features themselves can move a term."""
        offset = max(abs(centre) / scale for centre, scale in zip(self.centres, self.scales, strict=True))
        return EPSILON * self.monomials.degree * (1 + offset)

    def coefficients_from(self, other: "Basis") -> Floats:
        """The matrix that takes a polynomial's coefficients in another basis to this one."""
        pairs = list(zip(self.centres, self.scales, other.centres, other.scales, strict=True))
        return self.monomials.substitution(
            [(centre - origin) / unit for centre, _, origin, unit in pairs],
            [scale / unit for _, scale, _, unit in pairs],
        )

    @cached_property
    def from_user(self) -> Floats:
        """The matrix that takes weights and intercept in the user's units to coefficients."""
        return self.monomials.substitution(self.centres, self.scales)

    @cached_property
    def to_user(self) -> Floats:
        """The inverse of `from_user`."""
        shifts = [-centre / scale for centre, scale in zip(self.centres, self.scales, strict=True)]
        return self.monomials.substitution(shifts, [1 / scale for scale in self.scales])

    def blocks(self, rows: int) -> list[slice]:
        """Runs of rows that are small enough to work on in the cache."""
        step = min(max(_BLOCK_CELLS // self.size, 1024), _BLOCK_ROWS)
        return batch_slices(rows, step)

    def terms(self, X: Floats) -> Floats:
        """The terms of (n, d) points, as (size, n)."""
        workspace = self.monomials.workspace(len(X))
        for (feature, level), place in self.monomials.factor_rows.items():
            row = workspace[place]
            if level == NUMERIC:
                np.subtract(X[:, feature], self.centres[feature], out=row)
                row *= 1 / self.scales[feature]
            else:
                np.equal(X[:, feature], level, out=row)
        return self.monomials.complete(workspace)

    def evaluate(self, coefficients: Floats, X: Floats) -> Floats:
        """Polynomials (size,) or (K, size) at some points, as (n,) or (n, K)."""
        values = np.empty((*coefficients.shape[:-1], len(X)))
        for rows in self.blocks(len(X)):
            values[..., rows] = coefficients @ self.terms(X[rows])
        return values.T
