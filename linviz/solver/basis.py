"""Polynomials in centred, scaled features, and the way to and from the user's units.

Every vector of terms or coefficients lists the monomials by rising degree and ends with the constant.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from linviz.arrays import Floats, batch_slices
from linviz.solver.cells import CellStructure, SparseBlock, cells_for
from linviz.solver.errors import SolverError
from linviz.solver.linear_algebra import largest
from linviz.solver.monomials import Monomials
from linviz.solver.substitution import Substitution

MAX_EXPONENT = 140  # terms stay within 1e±140, so that sums of their squares stay finite
EPSILON = float(np.finfo(np.float64).eps)

_HALF = np.array(0.5)  # quicker than a Python float, which NumPy converts on every call
_CENTRE_SAMPLE, _WIDE_CENTRE_SAMPLE = 200, 64  # rows; the fewer with more features than the first
_FAR_TERMS = 1e4  # a far point's terms are this many times a typical point's,
_FAR_DEVIATIONS = 10.0  # and it lies at least this many median deviations from the centre
_BLOCK_CELLS = 30_000  # a block of terms and its temporaries fit in the processor's cache
_BLOCK_ROWS = 10_000  # above this BLAS starts threads, which cost more than they save
_CACHED_CELLS = 100_000  # as many fit in the cache where there are few temporaries
_FOLD = 128
_LONG_ROW = 32  # values, from which NumPy works on a row at about its full speed


def extremes(values: Floats) -> tuple[float, float]:
    """The least and the greatest value."""
    return float(np.minimum.reduce(values)), float(np.maximum.reduce(values))


def _column_extremes(X: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest value of each column.

    NumPy is slow to reduce short rows. So where X is stored row by row, runs of rows are joined into long
    ones and reduced first, a cacheful at a time.
    """
    width = X.shape[1]
    if X.flags.c_contiguous and 2 < width < _FOLD <= len(X) // 8:
        whole = len(X) - len(X) % _FOLD
        runs, found = X[:whole].reshape(-1, _FOLD * width), [X[whole:]]
        for some in batch_slices(len(runs), max(_CACHED_CELLS // runs.shape[1], _FOLD // 2)):
            found += [pick.reduce(runs[some]).reshape(-1, width) for pick in (np.minimum, np.maximum)]
        X = np.concatenate(found)
    if width <= 2:
        low, high = np.array([extremes(column) for column in X.T]).T
        return low, high
    if width < _LONG_ROW and X.size <= _CACHED_CELLS:
        X = np.asfortranarray(X)
    return np.minimum.reduce(X), np.maximum.reduce(X)


def _power_of_two_above(values: Floats) -> Floats:
    powers: Floats = np.ldexp(1.0, np.frexp(values)[1])
    return powers


def _middles(samples: Floats, count: int) -> Floats:
    """Each sorted row's median; or of many values, a round number near it, which stays put as one moves."""
    last = samples.shape[1] - 1
    medians: Floats = samples[:, last // 2] * _HALF + samples[:, last - last // 2] * _HALF
    if last + 1 == count:
        return medians
    spreads = samples[:, last - last // 4] / 8 - samples[:, last // 4] / 8
    units = _power_of_two_above(spreads)
    return np.where(spreads, np.rint(medians / units) * units, medians)


class Basis:
    """The monomials of u = (x − centre) / scale, in which high degrees stay well conditioned."""

    def __init__(
        self,
        centres: Sequence[float] | Floats,
        scales: Sequence[float] | Floats,
        monomials: Monomials,
        samples: Floats | None = None,
    ) -> None:
        self._samples = samples  # a row of some sorted values for each feature
        self._centres, self._scales = np.asarray(centres, np.float64), np.asarray(scales, np.float64)
        self.monomials = monomials
        self.size = monomials.size

    @property
    def centres(self) -> tuple[float, ...]:
        return tuple(self._centres.tolist())

    @property
    def scales(self) -> tuple[float, ...]:
        return tuple(self._scales.tolist())

    @classmethod
    def raw(cls, monomials: Monomials) -> "Basis":
        """The monomials of the features as they are."""
        return cls(np.zeros(monomials.features), np.ones(monomials.features), monomials)

    @classmethod
    def around(cls, X: Floats, monomials: Monomials) -> "Basis":
        """A basis in which every term of every row lies within ±1.

        The centre is a median, which an outlier does not move; the scale is a power of two, which
        divides exactly.
        """
        sampled = _CENTRE_SAMPLE if X.shape[1] <= _CENTRE_SAMPLE else _WIDE_CENTRE_SAMPLE
        samples = X[:: len(X) // sampled + 1].T.copy()
        samples.sort()
        low, high = (samples[:, 0], samples[:, -1]) if len(X) == samples.shape[1] else _column_extremes(X)
        centres = np.where(monomials.shiftable, _middles(samples, len(X)), 0.0)
        reaches = np.maximum(high - centres, centres - low)
        if categorical := list(monomials.categorical):
            samples[categorical], reaches[categorical] = 0.0, 0.5  # for a scale of 1
        sizes = np.maximum(reaches, np.abs(centres))
        # A feature that is constant but for rounding must not be magnified into a signal.
        if np.count_nonzero(constant := reaches <= 4 * EPSILON * sizes):
            sizes[sizes == 0] = 1.0
            reaches[constant] = sizes[constant]
        widest = largest(np.maximum(sizes, np.maximum(sizes, 1.0) / reaches))
        if monomials.degree * math.log10(widest) > MAX_EXPONENT:
            raise SolverError(
                f"A feature's values are too large or too close together for degree {monomials.degree}: "
                f"its terms would pass 1e±{MAX_EXPONENT}. Use other units or a lower degree."
            )
        return cls(centres, _power_of_two_above(reaches), monomials, samples)

    @cached_property
    def bulk(self) -> "Basis":
        """This basis, scaled to the bulk of the points where far ones have stretched it; else itself."""
        if (samples := self._samples) is None:
            return self
        degree, half = self.monomials.degree, samples.shape[1] // 2
        middles = samples[:, half] * self.monomials.shiftable
        # A scale is up to twice the farthest point's distance.
        limits = self._scales / (2 * max(_FAR_DEVIATIONS, _FAR_TERMS ** (1 / degree)))
        quartiles = np.minimum(middles - samples[:, half - half // 2], samples[:, half + half // 2] - middles)
        if not np.count_nonzero(quartiles < limits):  # half of the points are beyond the limit
            return self
        deviations = np.abs(samples - middles[:, None])
        real = deviations > 4 * EPSILON * np.abs(self._centres)[:, None]
        stretched = 2 * (real & (deviations < limits[:, None])).sum(axis=1) > real.sum(axis=1)
        if not stretched.any():
            return self
        scales = self._scales.copy()
        for feature in np.flatnonzero(stretched):
            ordered = np.sort(deviations[feature, real[feature]])
            floor = scales[feature] * 10 ** (-MAX_EXPONENT / degree)
            scales[feature] = _power_of_two_above(np.maximum(2 * ordered[len(ordered) // 2], floor))
        return Basis(self._centres, scales, self.monomials)

    @cached_property
    def bulk_sizes(self) -> Floats:
        """How large each term gets among the bulk of the points."""
        return self.monomials.at(self.bulk._scales / self._scales)

    def same_as(self, other: "Basis") -> bool:
        return (self.centres, self.scales, self.size) == (other.centres, other.scales, other.size)

    @cached_property
    def rounding(self) -> float:
        """How far the rounding of the features themselves can move a term."""
        offset = largest(np.abs(self._centres / self._scales))
        return EPSILON * self.monomials.degree * (1 + offset)

    def substitution_from(self, other: "Basis") -> Substitution:
        """What takes a polynomial's coefficients in another basis to this one."""
        return self.monomials.substitution(
            (self._centres - other._centres) / other._scales, self._scales / other._scales
        )

    def coefficients_from(self, other: "Basis") -> Floats:
        """The matrix of `substitution_from`."""
        return self.substitution_from(other).matrix

    @cached_property
    def expansion(self) -> Substitution:
        """What takes weights and intercept in the user's units to coefficients, and terms to raw terms."""
        return self.monomials.substitution(self._centres, self._scales)

    @property
    def from_user(self) -> Floats:
        """The matrix of `expansion`."""
        return self.expansion.matrix

    @cached_property
    def inverse_expansion(self) -> Substitution:
        """What takes coefficients to weights and intercept in the user's units."""
        return self.monomials.substitution(-self._centres / self._scales, np.reciprocal(self._scales))

    @property
    def to_user(self) -> Floats:
        """The matrix of `inverse_expansion`."""
        return self.inverse_expansion.matrix

    def blocks(self, rows: int) -> list[slice]:
        """Runs of rows that fit in the cache or, with many terms, that dwarf their Gram matrix."""
        step = min(max(_BLOCK_CELLS // self.size, 1024, 8 * self.size), _BLOCK_ROWS)
        return batch_slices(rows, step)

    def terms(self, X: Floats) -> Floats:
        """The terms of (n, d) points, as (size, n)."""
        if self.monomials.are_features and X.shape[1] >= _LONG_ROW and X.flags.c_contiguous:
            # Transposing such a table would cost more than the arithmetic, so the points stay together.
            points = np.empty((len(X), self.size))
            np.subtract(X, self._centres, out=points[:, :-1])
            points[:, -1] = 1.0
            points *= np.append(np.reciprocal(self._scales), 1.0)
            return points.T
        workspace = self.monomials.workspace(len(X))
        for rows, features, levels in self.monomials.runs:
            part = workspace[rows]
            if levels is None:
                np.subtract(X.T[features], self._centres[features, None], out=part)
                part *= np.reciprocal(self._scales[features, None])
            else:
                np.equal(X.T[features], levels, out=part)
        return self.monomials.complete(workspace)

    def sparse_blocks(self, rows: int, cells: CellStructure) -> list[slice]:
        """The same as `blocks`, for `sparse_terms`."""
        return batch_slices(rows, max(_CACHED_CELLS // cells.parts.size, 2 * cells.count))

    def sparse_terms(self, X: Floats, cells: CellStructure) -> SparseBlock:
        """The same as `terms`, in sparse form."""
        return SparseBlock(cells, cells.of_rows(X), Basis(self._centres, self._scales, cells.parts).terms(X))

    def evaluate(self, coefficients: Floats, X: Floats) -> Floats:
        """Polynomials (size,) or (K, size) at some points, as (n,) or (n, K)."""
        values, cells = np.empty((*coefficients.shape[:-1], len(X))), cells_for(self.monomials, len(X))
        for rows in self.sparse_blocks(len(X), cells) if cells else self.blocks(len(X)):
            values[..., rows] = coefficients @ (
                self.sparse_terms(X[rows], cells) if cells else self.terms(X[rows])
            )
        return values.T
