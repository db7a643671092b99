"""The data that a model is fitted to."""

from dataclasses import dataclass

from linviz.arrays import Array, Floats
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

    def monomials(self, degree: int) -> Monomials:
        """The columns of the design matrix at a polynomial degree."""
        return monomials(self.terms or Terms.linear(self.X.shape[1]), degree)
