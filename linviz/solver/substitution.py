"""The sparse matrix of a change of variables in a polynomial."""

from functools import cached_property

import numpy as np

from linviz.arrays import Floats, Ints

_SMALL = 64  # up to this size, the whole matrix is quicker


class Substitution:
    """A square matrix M that is diagonal but for the rows of the terms that divide other terms.

    For a linear model that is the constant's row alone, so a product with M costs little however wide it is.
    """

    def __init__(self, size: int, rows: Ints, columns: Ints, values: Floats) -> None:
        self._size, self._rows, self._columns, self._values = size, rows, columns, values

    @cached_property
    def matrix(self) -> Floats:
        matrix = np.zeros((self._size, self._size))
        matrix[self._rows, self._columns] = self._values
        return matrix

    @cached_property
    def _parts(self) -> tuple[Floats, Ints, Floats]:
        """The diagonal, the rows that have other entries, and those entries."""
        off = self._rows != self._columns
        full = np.flatnonzero(np.bincount(self._rows[off]))
        entries = np.zeros((len(full), self._size))
        entries[full.searchsorted(self._rows[off]), self._columns[off]] = self._values[off]
        return self._values[~off], full, entries

    def __abs__(self) -> "Substitution":
        return Substitution(self._size, self._rows, self._columns, np.abs(self._values))

    def of_coefficients(self, coefficients: Floats) -> Floats:
        """M·c for each c along the last axis."""
        if self._size <= _SMALL:
            return coefficients @ self.matrix.T
        diagonal, full, entries = self._parts
        product = coefficients * diagonal
        product[..., full] += coefficients.dot(entries.T)
        return product

    def of_terms(self, terms: Floats) -> Floats:
        """Mᵀ·ψ for each ψ along the last axis: the terms that the coefficients had before the change."""
        if self._size <= _SMALL:
            return terms @ self.matrix
        diagonal, full, entries = self._parts
        product = terms * diagonal
        if (lower := terms[..., full]).any():
            product += lower.dot(entries)
        return product
