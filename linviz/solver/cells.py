"""A sparse form of the terms of a model with categories, whose cost does not grow with their levels.

A cell is one combination of levels. Each term is an indicator, which depends on the cell alone, times a
numeric part, of which there are few. So a sum over the rows is first taken within each cell.
"""

from __future__ import annotations

import math
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement

import numpy as np

from linviz.arrays import Floats, Ints
from linviz.solver.monomials import NUMERIC, Monomials, Terms

_FEW_ROWS = 2000
_ROWS_PER_CELL = 8
_MAX_CELLS = 4000
_TERMS_PER_PART = 2.5  # with fewer, dense terms are as quick


class CellStructure:
    """The cells of some monomials, and each term's indicator and numeric part."""

    def __init__(self, whole: Monomials) -> None:
        self._terms = [*whole.terms, ()]
        self._beyond: dict[int, int] = {}  # for each category, the first code from which none has a term
        for feature, level in whole.factor_rows:
            if level != NUMERIC:
                self._beyond[feature] = max(self._beyond.get(feature, 0), level + 1)
        self._shape = [beyond + 1 for beyond in self._beyond.values()]
        self.count = math.prod(self._shape)
        parts = [tuple(factor for factor in term if factor.level == NUMERIC) for term in self._terms]
        self.parts = Monomials(Terms(whole.features, (), tuple(filter(None, parts))), 1)
        places = {part: place for place, part in enumerate([*self.parts.terms, ()])}
        self.part_of = np.array([places[part] for part in parts])

    @cached_property
    def indicators(self) -> Floats:
        """(size, cells): 1 where a term is not 0 throughout a cell."""
        codes = dict(zip(self._beyond, np.indices(self._shape).reshape(-1, self.count), strict=True))
        indicators = np.ones((len(self._terms), self.count))
        for row, term in zip(indicators, self._terms, strict=True):
            for feature, level in term:
                if level != NUMERIC:
                    row *= codes[feature] == level
        return indicators

    @cached_property
    def terms_of(self) -> list[Ints]:
        """The terms that have each part."""
        return [np.flatnonzero(self.part_of == part) for part in range(self.parts.size)]

    @cached_property
    def varies(self) -> list[bool]:
        """For each part, whether any of its terms has an indicator."""
        return [not self.indicators[terms].all() for terms in self.terms_of]

    def of_rows(self, X: Floats) -> Ints:
        """Each row's cell."""
        cells = np.zeros(len(X))
        for feature, beyond in self._beyond.items():
            cells *= beyond + 1
            cells += np.fmin(X[:, feature], beyond)
        return cells.astype(np.intp)


def cells_for(monomials: Monomials, rows: int) -> CellStructure | None:
    """The cells of some monomials, if the sparse form is the quicker for so many rows."""
    if rows <= _FEW_ROWS or not monomials.categorical:
        return None
    cells = _cells(monomials)
    few = cells.count <= min(rows / _ROWS_PER_CELL, _MAX_CELLS)
    return cells if few and monomials.size >= _TERMS_PER_PART * cells.parts.size else None


_cells = lru_cache(maxsize=4)(CellStructure)


class SparseBlock:
    """A (size, n) block of terms that can only be multiplied: `coefficients @ block`, `block @ values`."""

    __array_ufunc__ = None  # makes NumPy leave `array @ block` to this class

    def __init__(self, cells: CellStructure, cell_of: Ints, parts: Floats) -> None:
        self._cells, self._cell_of, self._parts = cells, cell_of, parts

    def _cell_sums(self, left: Floats, right: Floats, varies: bool) -> Floats:
        """Σ left·right in each cell. Where no indicator tells the cells apart, the first gets it all."""
        if varies:
            return np.asarray(np.bincount(self._cell_of, left * right, self._cells.count), np.float64)
        sums = np.zeros(self._cells.count)
        sums[0] = left.dot(right)
        return sums

    def __rmatmul__(self, coefficients: Floats) -> Floats:
        cells, scores = self._cells, np.zeros((*coefficients.shape[:-1], len(self._cell_of)))
        for part, terms, varies in zip(self._parts, cells.terms_of, cells.varies, strict=True):
            slopes = coefficients[..., terms].dot(cells.indicators[terms])
            scores += part * (slopes.take(self._cell_of, axis=-1) if varies else slopes[..., :1])
        return scores

    def __matmul__(self, values: Floats) -> Floats:
        if values.ndim > 1:
            return np.column_stack([self @ column for column in values.T])
        cells = self._cells
        sums = [
            self._cell_sums(part, values, each) for part, each in zip(self._parts, cells.varies, strict=True)
        ]
        moments: Floats = np.vecdot(cells.indicators, np.array(sums)[cells.part_of])
        return moments

    def gram(self, weights: Floats | None) -> Floats:
        """Σ v·ψψᵀ."""
        cells, weighted = self._cells, self._parts if weights is None else self._parts * weights
        gram = np.empty((len(cells.part_of),) * 2)
        for j, k in combinations_with_replacement(range(len(self._parts)), 2):
            sums = self._cell_sums(weighted[j], self._parts[k], cells.varies[j] or cells.varies[k])
            rows, columns = cells.terms_of[j], cells.terms_of[k]
            products = (cells.indicators[rows] * sums).dot(cells.indicators[columns].T)
            gram[rows[:, None], columns], gram[columns[:, None], rows] = products, products.T
        return gram


Block = Floats | SparseBlock
