"""The design matrix of a problem, a block of rows at a time, and what is measured on it."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from linviz.arrays import Floats, Mask, batch_slices
from linviz.progress import Progress
from linviz.solver.basis import Basis
from linviz.solver.cells import Block, cells_for
from linviz.solver.linear_algebra import cholesky_root, triangular_root, weighted_gram
from linviz.solver.monomials import Monomials

_KEPT_CELLS = 1 << 19  # above this, rebuilding the terms on each pass is quicker than storing them
_MANY_FEATURES = 12  # but from here a design that is no larger than X is worth storing
_FEW_BLOCKS = 2
_LONGEST = 1e10  # in whitened coordinates, where it leaves a margin about five digits
_ALL = slice(None)

B = TypeVar("B", covariant=True)


class Blocks(Generic[B]):
    """A (terms, n) matrix as a series of (rows, block) pairs."""

    def __init__(self, rows: list[slice], build: Callable[[int], B], keep: bool, progress: Progress) -> None:
        self._rows = rows
        self._build = build
        self._keep = keep
        self._kept: dict[int, B] = {}
        self._progress = progress

    def _block(self, index: int) -> B:
        block = self._kept.get(index)
        if block is None:
            block = self._build(index)
            if self._keep:
                self._kept[index] = block
        return block

    def __iter__(self) -> Iterator[tuple[slice, B]]:
        for index, rows in enumerate(self._rows):
            self._progress()
            yield rows, self._block(index)

    def once(self) -> Iterator[tuple[slice, B]]:
        """A pass that is likely to be the only one. It keeps no long series, and so stays in the cache."""
        keep = self._keep and len(self._rows) <= _FEW_BLOCKS
        return iter(self if keep or self._kept else Blocks(self._rows, self._build, False, self._progress))

    def map(self, change: Callable[[slice, B], Floats]) -> "Blocks[Floats]":
        """Another matrix, each block of which is made from this one's rows and block."""
        return Blocks(self._rows, lambda i: change(self._rows[i], self._block(i)), self._keep, self._progress)


class Design:
    """The terms of every point in a well-conditioned basis.

    The blocks hold the terms alone. Every sum over the rows is weighted by their `weights`, all above 0.
    """

    def __init__(
        self,
        X: Floats,
        monomials: Monomials,
        intercept: bool,
        progress: Progress,
        weights: Floats | None = None,
    ) -> None:
        self.X = X
        self.basis = basis = Basis.around(X, monomials)
        self.count = len(X)
        self.weights = weights
        self.total_weight = float(self.count if weights is None else weights.sum())
        self.progress = progress
        self.intercept = intercept
        self._gram: Floats | None = None
        rows = basis.blocks(self.count)
        keep = self.count * basis.size <= _KEPT_CELLS or max(_MANY_FEATURES, basis.size - 1) <= X.shape[1]
        self.blocks = Blocks(rows, lambda index: basis.terms(X[rows[index]]), keep, progress)
        self.quick_blocks: Blocks[Block] = self.blocks  # for those who only multiply them
        if cells := cells_for(monomials, self.count):
            runs, keep = basis.sparse_blocks(self.count, cells), cells.parts.size <= X.shape[1] + 1
            self.quick_blocks = Blocks(
                runs, lambda index: basis.sparse_terms(X[runs[index]], cells), keep, progress
            )

    @property
    def row_weights(self) -> Floats:
        """Each row's weight, which is 1 if there are none."""
        return np.ones(self.count) if self.weights is None else self.weights

    def weighted(self, values: Floats, rows: slice | Mask = _ALL) -> Floats:
        """Values with some rows on their last axis, times those rows' weights."""
        return values if self.weights is None else values * self.weights[rows]

    def root_weighted(self, values: Floats, rows: slice | Mask = _ALL) -> Floats:
        """The same with the weights' square roots, for values that will be squared."""
        return values if self.weights is None else values * np.sqrt(self.weights[rows])

    def mean(self, values: Floats) -> Floats:
        """The weighted mean of (n,) or (n, K) values."""
        mean: Floats = self.weighted(values.T).sum(axis=-1) / self.total_weight
        return mean

    @cached_property
    def longest_whitened_row(self) -> float:
        """A bound on the length of any row in whitened coordinates."""
        return 1.0 if self.weights is None else 1 / math.sqrt(min(self.weights.min(), 1.0))

    def first_pass(self) -> Iterator[tuple[slice, Block]]:
        """The blocks, with the Gram matrix summed on the way, for a method that may need no other pass."""
        return self._summing_gram(self.quick_blocks.once())

    def _summing_gram(self, blocks: Iterable[tuple[slice, Block]]) -> Iterator[tuple[slice, Block]]:
        gram = None
        for rows, block in blocks:
            part = weighted_gram(block, None if self.weights is None else self.weights[rows])
            gram = part if gram is None else np.add(gram, part, out=gram)
            yield rows, block
        self._gram = gram

    @property
    def gram(self) -> Floats:
        """Σ v·ψψᵀ over the points' terms ψ."""
        if self._gram is None:
            deque(self._summing_gram(self.quick_blocks), maxlen=0)
        assert self._gram is not None
        return self._gram

    @property
    def is_wide(self) -> bool:
        """Whether there are more terms than rows, so that the Gram matrix is larger than the design."""
        return self.count < self.basis.size - 1

    def has_at_most_distinct(self, points: int) -> bool:
        """Whether there are no more distinct points. With no intercept, one at the origin does not count."""
        seen: set[bytes] = set()
        for rows in batch_slices(self.count, 10_000):
            some = self.X[rows] + 0.0  # which turns −0 into 0
            seen.update(row.tobytes() for row in np.unique(some, axis=0) if self.intercept or row.any())
            if len(seen) > points:
                return False
        return True

    @cached_property
    def terms(self) -> Floats:
        """All the blocks as one (size, n) matrix. This and what is made of it are for wide designs."""
        blocks = [block for _, block in self.blocks]
        return blocks[0] if len(blocks) == 1 else np.hstack(blocks)

    @property
    def raw_terms(self) -> Floats:
        """The (n, p) terms in the user's units."""
        return self.basis.raw(self.basis.monomials).terms(self.X)[:-1].T

    @cached_property
    def centred_terms(self) -> Floats:
        """The raw terms less their means, without the digits that this subtraction would lose."""
        centred = self.terms.T - self.means
        centred[:, -1] = 0.0
        return self.basis.expansion.of_terms(centred, out=centred)[:, :-1]

    @cached_property
    def root(self) -> Floats:
        """A root of the Gram matrix: triangular, or the weighted rows themselves if they are fewer."""
        if self.is_wide:
            return self.root_weighted(self.terms).T
        blocks = (self.root_weighted(block, rows) for rows, block in self.blocks)
        return triangular_root(blocks, self.basis.size)

    @cached_property
    def rising_root(self) -> Floats | None:
        """The Gram matrix's Cholesky root, with the constant moved first; None if that would lose digits."""
        if self.is_wide:
            return None
        rising = np.arange(-1, self.basis.size - 1)
        return cholesky_root(self.gram[rising][:, rising])

    def root_of(self, chosen: Mask) -> Floats:
        """The triangular root of some rows' Gram matrix."""
        blocks = (self.root_weighted(block, rows)[:, chosen[rows]] for rows, block in self.blocks)
        return triangular_root(blocks, self.basis.size)

    @property
    def has_far_points(self) -> bool:
        return self.basis.bulk is not self.basis

    @cached_property
    def shortened(self) -> "ScaledDesign":
        """The design with each far point's terms divided down to the size of the others'.

        It has the same rank and the same separable points, and no point's digits drown another's.
        """
        bulk, distances = self.basis.bulk, np.ones(self.count)
        for feature, (centre, scale) in enumerate(zip(bulk.centres, bulk.scales, strict=True)):
            if feature not in bulk.monomials.categorical:
                np.maximum(distances, np.abs(self.X[:, feature] - centre) / scale, out=distances)
        return ScaledDesign(self, distances**-bulk.monomials.degree)

    @property
    def bulk(self) -> "Design":
        """The shortened design if there are far points, and otherwise this one."""
        return self.shortened if self.has_far_points else self

    def capped(self, transform: Floats) -> "ScaledDesign":
        """The design with no point so long, in some coordinates, that rounding could decide its side."""
        lengths = np.concatenate([np.abs(transform.T @ block).max(axis=0) for _, block in self.blocks])
        return ScaledDesign(self, np.minimum(_LONGEST / lengths, 1.0))

    @property
    def rounding(self) -> float:
        """How far the rounding of the features can move a term, as a share of its size."""
        return self.basis.rounding

    @property
    def feature_sizes(self) -> list[float]:
        """How large each feature gets in the basis."""
        return [1.0] * self.basis.monomials.features

    @property
    def tolerance(self) -> float:
        """The relative size below which a direction in the data is only rounding."""
        return min(max(1e-13, 8 * self.rounding), 1e-7)

    @cached_property
    def means(self) -> Floats:
        """The mean of each term of the basis."""
        sums = self.moments(np.ones(self.count)) if self.is_wide else self.gram[-1]
        means: Floats = sums / self.total_weight
        return means

    @property
    def term_means(self) -> Floats:
        """The mean of each raw term."""
        return self.basis.expansion.of_terms(self.means)[:-1]

    @cached_property
    def term_deviations(self) -> Floats:
        """The standard deviation of each raw term (dividing by n); 0 where it is constant."""
        if self.is_wide:
            squares = np.vecdot(self.weighted(self.terms), self.terms) / self.total_weight
            variances = (
                np.vecdot(self.weighted(self.centred_terms.T), self.centred_terms.T) / self.total_weight
            )
            squares[-1] = 0.0
            sizes = abs(self.basis.expansion).of_terms(np.sqrt(squares))[:-1]
        else:
            means, expansion = self.means[:-1], self.basis.from_user[:-1, :-1]
            squares = self.gram[:-1, :-1] / self.total_weight
            variances = ((squares - means[:, None] * means) @ expansion * expansion).sum(axis=0)
            sizes = np.sqrt(squares.diagonal()) @ np.abs(expansion)
        # A variance that is lost in the cancellation above, or in the data's rounding, is none.
        floor = np.maximum(1e-7 * sizes, 1e-15 * np.abs(self.term_means))
        deviations: Floats = np.sqrt(np.where(variances > floor**2, variances, 0.0))
        return deviations

    @property
    def term_mean_squares(self) -> Floats:
        """The mean square of each raw term, about its mean if there is an intercept."""
        squares = np.square(self.term_deviations)
        return squares if self.intercept else squares + np.square(self.term_means)

    @cached_property
    def term_scales(self) -> Floats:
        """What standardising divides each raw term by."""
        return np.where(self.term_deviations > 0, self.term_deviations, 1.0)

    @property
    def standardising(self) -> tuple[Floats, Floats]:
        """What is subtracted from each raw term (nothing without an intercept), and what it is divided by."""
        return self.term_means * self.intercept, self.term_scales

    def moments(self, values: Floats) -> Floats:
        """Σ v·value·ψ for (n,) or (n, K) values, as (size,) or (size, K)."""
        moments = np.zeros((self.basis.size, *values.shape[1:]))
        for rows, block in self.quick_blocks:
            moments += block @ self.weighted(values[rows].T, rows).T
        return moments

    def is_unrelated(self, values: Floats) -> bool:
        """Whether no term correlates with the values beyond rounding, so that the best weights are 0."""
        sizes = np.sqrt(self.gram.diagonal())
        if self.intercept:
            values = values - values[0]  # exactly 0 if they are constant
            values -= self.mean(values)
            moments, sizes = self.moments(values)[:-1], sizes[:-1]
        else:
            expansion = self.basis.from_user[:, :-1].T
            moments, sizes = expansion @ self.moments(values), np.abs(expansion) @ sizes
        noise = self.tolerance * math.sqrt(np.vdot(self.weighted(values.T).T, values))
        return bool((np.abs(moments.T) <= noise * sizes).all())


class ScaledDesign(Design):
    """A design whose far points' terms, the constant included, are multiplied by factors below 1."""

    def __init__(self, whole: Design, factors: Floats) -> None:
        self.X, self.basis, self.count = whole.X, whole.basis, whole.count
        self.intercept, self.progress = whole.intercept, whole.progress
        self.weights, self.total_weight = whole.weights, whole.total_weight
        self.factors = factors
        self.blocks = self.quick_blocks = whole.blocks.map(lambda rows, block: block * factors[rows])
        self.term_scales = whole.term_scales  # the penalty stays as it was
        self._gram = None

    @property
    def rounding(self) -> float:
        return self.basis.bulk.rounding

    @property
    def feature_sizes(self) -> list[float]:
        return list(np.divide(self.basis.bulk.scales, self.basis.scales))
