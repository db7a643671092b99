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

    def monomials(self, degree: int) -> Monomials:
        """The columns of the design matrix at a polynomial degree."""
        return monomials(self.terms or Terms.linear(self.X.shape[1]), degree)
