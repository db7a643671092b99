"""The sparse matrix of a change of variables in a polynomial."""

from functools import cached_property

import numpy as np

from linviz.arrays import Floats, Ints

_SMALL = 64  # up to this size, the whole matrix is quicker


class Sparsity:
    """Where a square matrix has entries. They are listed with the whole diagonal first."""

    def __init__(self, size: int, rows: Ints, columns: Ints) -> None:
        self.size, self.places = size, rows * size + columns
        self.full_rows, positions = np.unique(rows[size:], return_inverse=True)  # those with other entries
        self.places_in_full_rows = positions * size + columns[size:]


class Substitution:
    """A square matrix M that is diagonal but for the rows of the terms that divide other terms.

    For a linear model that is the constant's row alone, so a product with M costs little however wide it is.
    """

    def __init__(self, sparsity: Sparsity, values: Floats) -> None:
        self._size, self._sparsity, self._values = sparsity.size, sparsity, values

    @cached_property
    def matrix(self) -> Floats:
        matrix = np.zeros((self._size, self._size))
        matrix.put(self._sparsity.places, self._values)
        return matrix

    @cached_property
    def _parts(self) -> tuple[Floats, Ints, Floats]:
        """The diagonal, the rows that have other entries, and those entries."""
        full = self._sparsity.full_rows
        entries = np.zeros((len(full), self._size))
        entries.put(self._sparsity.places_in_full_rows, self._values[self._size :])
        return self._values[: self._size], full, entries

    def __abs__(self) -> "Substitution":
        return Substitution(self._sparsity, np.abs(self._values))

    def of_coefficients(self, coefficients: Floats) -> Floats:
        """M·c for each c along the last axis."""
        if self._size <= _SMALL:
            small: Floats = coefficients.dot(self.matrix.T)
            return small
        diagonal, full, entries = self._parts
        product = coefficients * diagonal
        product[..., full] += coefficients.dot(entries.T)
        return product

    def of_terms(self, terms: Floats, out: Floats | None = None) -> Floats:
        """Mᵀ·ψ for each ψ along the last axis: the terms that the coefficients had before the change."""
        if self._size <= _SMALL:
            return np.matmul(terms, self.matrix, out=out)
        diagonal, full, entries = self._parts
        lower = terms[..., full]
        product: Floats = np.multiply(terms, diagonal, out=out)
        if lower.any():
            product += lower.dot(entries)
        return product

    def gram(self, weights: Floats) -> Floats:
        """Mᵀ·diag(weights)·M."""
        weighted = self.matrix.T * weights
        return self.of_terms(weighted, out=weighted)
