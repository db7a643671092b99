"""The columns of a design matrix, each a product of features and of categories' indicators.

Every vector of terms or coefficients follows the order of `Monomials.terms` and ends with the constant.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement, groupby
from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats, Ints
from linviz.solver.errors import SolverError
from linviz.solver.substitution import Sparsity, Substitution

MAX_TERMS = 2000
NUMERIC = -1


class Factor(NamedTuple):
    """A column of X or, with a level, the 0/1 indicator of the rows in which that column holds the level."""

    feature: int
    level: int = NUMERIC


Monomial = tuple[Factor, ...]  # sorted, with a numeric factor repeated for each power


class Run(NamedTuple):
    """Adjacent rows of a workspace that hold adjacent numeric features, or some levels of one feature."""

    rows: slice
    features: slice
    levels: Floats | None  # a column


@dataclass(frozen=True)
class Terms:
    """The terms that a model has at degree 1."""

    features: int  # how many columns X has
    main_effects: tuple[Monomial, ...]
    interactions: tuple[Monomial, ...] = ()

    @staticmethod
    @lru_cache(maxsize=16)
    def linear(features: int) -> Terms:
        """One term for each column of X."""
        return Terms(features, tuple((Factor(feature),) for feature in range(features)))


def _expand(terms: Terms, degree: int) -> list[Monomial]:
    """List the main effects, the higher monomials of the numeric ones, and then the interactions."""
    present = set(terms.main_effects)
    # Beside x, a written x² is one of x's own monomials. Without x it is a feature in its own right.
    numeric = [
        t for t in terms.main_effects if t[0].level == NUMERIC and (len(t) == 1 or t[:1] not in present)
    ]
    count = math.comb(len(numeric) + degree, degree) - 1
    if count > MAX_TERMS:
        raise SolverError(
            f"{len(numeric):,} features at degree {degree} make {count:,} terms; the limit is {MAX_TERMS:,}."
        )
    higher = [
        tuple(sorted(factor for term in chosen for factor in term))
        for size in range(2, degree + 1)
        for chosen in combinations_with_replacement(numeric, size)
    ]
    expanded = list(dict.fromkeys([*terms.main_effects, *higher, *terms.interactions]))
    if len(expanded) > MAX_TERMS:
        raise SolverError(f"The model has {len(expanded):,} terms; the limit is {MAX_TERMS:,}.")
    return expanded


def _runs(factor_rows: dict[Factor, int]) -> list[Run]:
    """Group the factors so that each group takes one operation on arrays."""

    def key(entry: tuple[int, tuple[Factor, int]]) -> tuple[bool, int, int]:
        place, ((feature, level), row) = entry
        return level == NUMERIC, row - place, feature - place if level == NUMERIC else feature

    runs = []
    for (numeric, _, _), entries in groupby(enumerate(factor_rows.items()), key):
        factors, rows = zip(*(entry for _, entry in entries), strict=True)
        levels = None if numeric else np.array([[factor.level] for factor in factors], dtype=np.float64)
        runs.append(
            Run(slice(rows[0], rows[-1] + 1), slice(factors[0].feature, factors[-1].feature + 1), levels)
        )
    return runs


class Monomials:
    """Some terms at a polynomial degree, and how to compute them."""

    def __init__(self, terms: Terms, degree: int) -> None:
        self._arguments = terms, degree
        self.features = terms.features
        self.terms = tuple(_expand(terms, degree))
        self.size = len(self.terms) + 1
        self.degree = max(map(len, self.terms), default=1)
        self.are_features = self.terms == tuple((Factor(feature),) for feature in range(self.features))
        # Rows past the constant hold the partial products that are not terms themselves.
        self._rows = {term: row for row, term in enumerate([*self.terms, ()])}
        numeric = {f.feature for term in self.terms for f in term if f.level == NUMERIC}
        self.categorical = frozenset(range(self.features)) - numeric
        # Moving a feature's origin must not bring in a term that the model lacks, as it would for a lone x·y.
        fixed = {
            factor.feature
            for term in self.terms
            for place, factor in enumerate(term)
            if term[:place] + term[place + 1 :] not in self._rows
        }
        self.shiftable = np.array([j not in fixed and j in numeric for j in range(self.features)])
        rows, columns, binomials, quotients = self._binomial_entries()
        self._sparsity, self._binomial_theorem = (
            Sparsity(self.size, rows, columns),
            (rows, binomials, quotients),
        )
        for term in list(self._rows):
            for length in range(1, len(term) + 1):
                self._row_of(term[:length])
                self._row_of(term[length - 1 : length])
        self.factor_rows = {term[0]: row for term, row in self._rows.items() if len(term) == 1}
        self.runs = _runs(self.factor_rows)
        self._products = [
            (self._rows[term], self._rows[term[:-1]], self._rows[term[-1:]])
            for term in sorted(self._rows, key=len)
            if len(term) > 1
        ]

    def __reduce__(self) -> tuple[object, tuple[Terms, int]]:
        return monomials, self._arguments

    def _row_of(self, term: Monomial) -> int:
        return self._rows.setdefault(term, len(self._rows))

    def _binomial_entries(self) -> tuple[Ints, Ints, Floats, Ints]:
        """Monomial k of (a + x) holds binomial · (monomial j of x) · (monomial q of a): j, k, binomial, q."""
        entries, shiftable = [], self.shiftable.tolist()
        for column, term in enumerate([*self.terms, ()]):
            parts: list[tuple[Monomial, Monomial, int]] = [((), (), 1)]
            for factor in dict.fromkeys(term):
                power = term.count(factor)
                parts = [
                    (of_x + (factor,) * k, of_shift + (factor,) * (power - k), binomial * math.comb(power, k))
                    for of_x, of_shift, binomial in parts
                    for k in range(0 if shiftable[factor.feature] else power, power + 1)
                ]
            for of_x, of_shift, binomial in parts:
                entries.append((self._rows[of_x], column, binomial, self._row_of(of_shift)))
        entries.sort(key=lambda entry: entry[0] != entry[1])
        rows, columns, binomials, quotients = np.array(entries).T.copy()
        return rows, columns, binomials.astype(np.float64), quotients

    @cached_property
    def powers(self) -> tuple[tuple[int, ...], ...]:
        """For each term, the exponent of each feature. An indicator counts as the first power."""
        exponents = np.zeros((len(self.terms), self.features), dtype=int)
        for row, term in enumerate(self.terms):
            for factor in term:
                exponents[row, factor.feature] += 1
        return tuple(map(tuple, exponents.tolist()))

    def workspace(self, count: int) -> Floats:
        """An array for `count` points, whose `factor_rows` the caller fills before calling `complete`."""
        return np.empty((len(self._rows), count))

    def complete(self, workspace: Floats) -> Floats:
        """Multiply out the factors in a workspace, and return its (size, count) part that holds the terms."""
        for row, parent, factor in self._products:
            np.multiply(workspace[parent], workspace[factor], out=workspace[row])
        workspace[self.size - 1] = 1.0
        return workspace[: self.size]

    def _workspace_at(self, points: Floats) -> Floats:
        """The workspace of some (features, count) points, with every indicator taken as 1."""
        workspace = self.workspace(points.shape[1])
        for rows, features, levels in self.runs:
            workspace[rows] = points[features] if levels is None else 1.0
        self.complete(workspace)
        return workspace

    def at(self, point: Floats) -> Floats:
        """Each term's value at one point, with every indicator taken as 1."""
        return self._workspace_at(point[:, None])[: self.size, 0]

    def substitution(self, shifts: Floats, stretches: Floats) -> Substitution:
        """The matrix that takes a polynomial's coefficients in x to those in t, for x = shift + stretch·t.

        A feature that is not `shiftable` must have a shift of 0.
        """
        rows, binomials, quotients = self._binomial_theorem
        of_shifts, of_stretches = self._workspace_at(np.array([shifts, stretches]).T).T
        return Substitution(self._sparsity, binomials * of_shifts[quotients] * of_stretches[rows])


@lru_cache(maxsize=16)
def monomials(terms: Terms, degree: int) -> Monomials:
    """Return the same object for the same terms, which is how a warm start knows that it fits."""
    return Monomials(terms, degree)
