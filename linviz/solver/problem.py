"""The data that a model is fitted to."""

from dataclasses import dataclass, replace

import numpy as np

from linviz.arrays import Array, Floats, Ints, Mask
from linviz.solver.monomials import Monomials, Terms, monomials


@dataclass(frozen=True, eq=False)
class Problem:
    """Finite features (n, d), with codes into `classes` for a classifier or numbers for regression."""

    X: Floats
    y: Array
    classes: tuple[str, ...] = ()
    labels: Array | None = None  # what `predict` calls each class, if not its name
    terms: Terms | None = None  # None: one term for each column of X
    counts: Floats | None = None  # (n,) whole numbers of at least 0: each row stands for that many cases
    sample_weight: Floats | None = None  # (n,) numbers of at least 0: each row's relative precision

    @property
    def row_weights(self) -> Floats | None:
        """What each row's loss is multiplied by; None if the rows are not weighted."""
        if self.counts is None or self.sample_weight is None:
            return self.sample_weight if self.counts is None else self.counts
        return self.counts * self.sample_weight

    @property
    def n_cases(self) -> int:
        """The n of means and degrees of freedom: the cases in the rows that have a weight above 0."""
        if self.sample_weight is None:
            return len(self.y) if self.counts is None else int(self.counts.sum())
        used = self.sample_weight > 0
        return int(np.count_nonzero(used) if self.counts is None else self.counts @ used)

    def take(self, rows: Ints | Mask | slice) -> "Problem":
        """Some of the rows, with their weights."""
        return replace(
            self,
            X=self.X[rows],
            y=self.y[rows],
            counts=None if self.counts is None else self.counts[rows],
            sample_weight=None if self.sample_weight is None else self.sample_weight[rows],
        )

    def repeated(self) -> "Problem":
        """The same problem with a row for each case, and no counts."""
        if self.counts is None:
            return self
        return replace(self, counts=None).take(np.repeat(np.arange(len(self.y)), self.counts.astype(np.intp)))

    def without_zero_weights(self) -> tuple["Problem", Ints | None]:
        """The rows that have a weight above 0, and their indices unless they are all the rows."""
        weights = self.row_weights
        if weights is None or weights.all():
            return self, None
        rows = np.flatnonzero(weights)
        return self.take(rows), rows

    def monomials(self, degree: int) -> Monomials:
        """The columns of the design matrix at a polynomial degree."""
        return monomials(self.terms or Terms.linear(self.X.shape[1]), degree)
