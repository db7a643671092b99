"""From a table's columns to the solver's X and terms, and from the solver's terms back to names."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product

import numpy as np

from linviz.analysis.numbers import to_subscript, to_superscript
from linviz.arrays import Floats, Ints
from linviz.data.dataset import Column, Dataset
from linviz.scene.scene import Scene
from linviz.scene.specification import Term, Variable, reference_level
from linviz.scene.transforms import TRANSFORMS
from linviz.solver import MAX_TERMS, SolverError
from linviz.solver.monomials import NUMERIC, Factor, Monomial, Monomials, Terms
from linviz.wording import quoted


@dataclass(frozen=True)
class FeatureMap:
    """What a fit learns of its features before it is solved, which is the levels of each category.

    X has a column for each of `variables`. That of a category holds positions in its `levels`.
    """

    terms: tuple[Term, ...]
    variables: tuple[Variable, ...]
    levels: tuple[tuple[str, ...], ...]  # of each variable, those with training rows; none for a number
    references: tuple[tuple[str, str], ...]
    intercept: bool

    @staticmethod
    def of(scene: Scene) -> FeatureMap:
        """Learn the map from the scene's training rows."""
        specification, rows = scene.specification, scene.partition
        levels = tuple(
            scene.data[variable.column].levels_in(rows.training_index) if variable.categorical else ()
            for variable in specification.variables
        )
        intercept = scene.has_intercept or not any(levels)
        return _reused(
            FeatureMap(
                specification.terms, specification.variables, levels, specification.references, intercept
            )
        )

    def transform(self, data: Dataset, rows: Ints | slice = slice(None)) -> Floats:
        """X for some rows of any table with these columns. It is NaN for a gap, a value outside a
        transform's domain and an unknown level.
        """
        columns = [
            _level_positions(data[variable.column], levels, rows)
            if variable.categorical
            else variable.apply(data[variable.column].numbers[rows])
            for variable, levels in zip(self.variables, self.levels, strict=True)
        ]
        return np.stack(columns).T

    def reference(self, feature: int) -> int:
        """The position of the level that a category's other levels are compared with."""
        levels = self.levels[feature]
        return levels.index(self.reference_level(self.variables[feature])) if levels else 0

    def reference_level(self, variable: Variable) -> str:
        """The name of a category's reference level."""
        return reference_level(self.references, variable.column, self.levels[self.variables.index(variable)])

    def keeps_every_level(self, term: Term) -> bool:
        """Whether the term is the first category of a model with no intercept to stand for its reference."""
        return not self.intercept and term == next((t for t in self.terms if t[0].categorical), None)

    @cached_property
    def monomials_of(self) -> dict[Term, tuple[Monomial, ...]]:
        """The columns of the design matrix that each term of the formula makes.

        Raises SolverError past the limit on their number.
        """
        position = {variable: feature for feature, variable in enumerate(self.variables)}
        found = {}
        for term in self.terms:
            choices = [self._factors(position[v.base], v.power, self.keeps_every_level(term)) for v in term]
            if math.prod(map(len, choices)) > MAX_TERMS:
                name = quoted(term_name(term))
                raise SolverError(f"{name} makes more than {MAX_TERMS:,} terms, which is the limit.")
            # The first variable's levels vary fastest, as in R.
            found[term] = tuple(tuple(sorted(sum(parts, ()))) for parts in product(*reversed(choices)))
        return found

    def _factors(self, feature: int, power: int, every_level: bool) -> list[Monomial]:
        if not self.variables[feature].categorical:
            return [(Factor(feature),) * power]
        skipped = None if every_level else self.reference(feature)
        return [(Factor(feature, level),) for level in range(len(self.levels[feature])) if level != skipped]

    @cached_property
    def solver_terms(self) -> Terms:
        """The terms as the solver takes them. Raises SolverError if there are too many, or none."""
        main_effects, interactions = (
            tuple(
                m
                for term, monomials in self.monomials_of.items()
                if (len(term) > 1) == many
                for m in monomials
            )
            for many in (False, True)
        )
        if not main_effects and not interactions:
            name = quoted(self.variables[0].column)
            raise SolverError(f"{name} needs rows of at least two levels to be a feature.")
        return Terms(len(self.variables), main_effects, interactions)

    def term_of(self, monomial: Monomial) -> Term:
        """The term of the formula that makes a column of the design matrix, or that would make it."""
        if monomial in self._written_terms:
            return self._written_terms[monomial]
        return tuple(replace(self.variables[f.feature], power=p) for f, p in Counter(monomial).items())

    @cached_property
    def _written_terms(self) -> dict[Monomial, Term]:
        return {m: term for term, monomials in reversed(self.monomials_of.items()) for m in monomials}

    def expanded_terms(self, monomials: Monomials) -> tuple[Term, ...]:
        """The formula's terms together with those that the degree adds, in the order of the weights."""
        return tuple(dict.fromkeys(map(self.term_of, monomials.terms)))

    def names(self, monomials: Monomials) -> list[str]:
        """A name for each weight, such as log(wt), hp², species[Gentoo] or wt × am[1]."""
        return list(_names(self, monomials))

    def factors(self, monomial: Monomial) -> list[tuple[Variable, str | None]]:
        """The variables that a column of the design matrix multiplies, each category with its level."""
        levels = {self.variables[j]: self.levels[j][level] for j, level in monomial if level != NUMERIC}
        return [(variable, levels.get(variable)) for variable in self.term_of(monomial)]


@lru_cache(maxsize=2)
def _names(feature_map: FeatureMap, monomials: Monomials) -> tuple[str, ...]:
    return tuple(
        " × ".join(variable_name(v) if level is None else f"{v.column}[{level}]" for v, level in factors)
        for factors in map(feature_map.factors, monomials.terms)
    )


def symbolic_names(monomials: Monomials) -> list[str]:
    """Name the weights by the positions of their features: x₁, x₂, x₁², x₁x₂, and [x₂ = 1] for a level."""
    names = (
        ["x"] if monomials.features == 1 else [f"x{to_subscript(j + 1)}" for j in range(monomials.features)]
    )

    def spelled(factor: Factor, power: int) -> str:
        if factor.level != NUMERIC:
            return f"[{names[factor.feature]} = {factor.level}]"
        return names[factor.feature] if power == 1 else names[factor.feature] + to_superscript(power)

    return ["".join(spelled(*factor) for factor in Counter(term).items()) for term in monomials.terms]


def variable_name(variable: Variable) -> str:
    """A variable as it is shown: wt, log(wt) or wt²."""
    name = variable.column
    if variable.transform is not None:
        name = TRANSFORMS[variable.transform].pattern.format(name)
    if variable.power == 1:
        return name
    return (f"({name})" if variable.transform == "inverse" else name) + to_superscript(variable.power)


def term_name(term: Term) -> str:
    """A term as it is shown, such as wt × am."""
    return " × ".join(map(variable_name, term))


@lru_cache(maxsize=4)
def _reused(feature_map: FeatureMap) -> FeatureMap:
    """An equal map that has worked out its terms already: moving a point seldom changes it."""
    return feature_map


def _level_positions(column: Column, levels: tuple[str, ...], rows: Ints | slice) -> Floats:
    """Each row's position in `levels`. In another table a level may differ in case, or be 1.0 for 1."""
    column = column.as_classes()
    exact = {level: position for position, level in enumerate(levels)}
    labels = column.labels or ()
    positions = np.array([*(exact.get(label, np.nan) for label in labels), np.nan], dtype=np.float64)
    for level in exact.keys() - set(labels):
        if (alike := column.label_like(level)) is not None and alike not in exact:
            positions[labels.index(alike)] = exact[level]
    return positions[column.values[rows]]
