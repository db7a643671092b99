"""The question that a model answers: the outcome, the terms that predict it, and the rows to use."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from linviz.arrays import Floats
from linviz.scene.filters import Filter
from linviz.scene.transforms import TRANSFORMS, TransformName

MAX_LEVELS = 200

RowWeightKind = Literal["counts", "weights", "trials"]


@dataclass(frozen=True)
class Variable:
    """A column as a model reads it: as a category, or as numbers that may be transformed."""

    column: str
    transform: TransformName | None = None
    power: int = 1  # applied after the transform
    categorical: bool = False

    @property
    def base(self) -> Variable:
        """The variable without its power."""
        return self if self.power == 1 else replace(self, power=1)

    @property
    def is_plain(self) -> bool:
        """Whether it is the column's own numbers."""
        return self.transform is None and self.power == 1 and not self.categorical

    def with_column_renamed(self, old: str, new: str) -> Variable:
        """Follow a column to its new name."""
        return replace(self, column=new) if self.column == old else self

    def apply(self, values: Floats) -> Floats:
        """Turn the column's numbers into the variable's. Outside the transform's domain they are NaN."""
        if self.is_plain:
            return values
        with np.errstate(all="ignore"):
            if self.transform is not None:
                transform = TRANSFORMS[self.transform]
                values = np.where(transform.in_domain(values), transform.forward(values), np.nan)
            return values if self.power == 1 else values**self.power

    def invert(self, values: Floats) -> Floats:
        """Turn the variable's numbers back into the column's. An even power gives the positive root."""
        with np.errstate(all="ignore"):
            if self.power > 1:
                values = np.maximum(values, 0) if self.power % 2 == 0 else values
                values = np.sign(values) * np.abs(values) ** (1 / self.power)
            return values if self.transform is None else TRANSFORMS[self.transform].inverse(values)


Term = tuple[Variable, ...]  # a main effect has one variable, and an interaction is the product of several


@dataclass(frozen=True)
class RowWeights:
    """The column that says how much each row counts."""

    kind: RowWeightKind
    column: str


@dataclass(frozen=True)
class Specification:
    """What is predicted, from what, on which rows. A formula is the text form of its outcome and terms."""

    outcome: Variable | None  # None while points have no classes yet
    terms: tuple[Term, ...]  # main effects first
    references: tuple[tuple[str, str], ...] = ()  # (column, level), where that is not the first level
    where: Filter | None = None
    row_weights: RowWeights | None = None

    @classmethod
    def of_columns(cls, outcome: str | None, features: Iterable[str]) -> Specification:
        """Predict one column from the plain numbers of others."""
        return cls(None if outcome is None else Variable(outcome), tuple((Variable(f),) for f in features))

    @property
    def trials(self) -> str | None:
        """The column of trials, if the outcome counts the successes among them."""
        weights = self.row_weights
        return weights.column if weights is not None and weights.kind == "trials" else None

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """The distinct variables of the terms, without their powers, in the order in which they come."""
        return tuple(dict.fromkeys(variable.base for term in self.terms for variable in term))

    @cached_property
    def features(self) -> tuple[str, ...]:
        """The columns that the terms read."""
        return tuple(dict.fromkeys(variable.column for variable in self.variables))

    @cached_property
    def is_plain(self) -> bool:
        """Whether the outcome and every term are columns as they stand."""
        plain_outcome = self.outcome is None or self.outcome.is_plain
        return plain_outcome and all(len(term) == 1 and term[0].is_plain for term in self.terms)

    @cached_property
    def transformed(self) -> tuple[Variable, ...]:
        """The variables that are under a transform, the outcome among them."""
        return tuple(v for v in (*self.variables, self.outcome) if v is not None and v.transform is not None)

    @cached_property
    def model_columns(self) -> tuple[str, ...]:
        """The columns in which a row needs a value: the features, the outcome and the row weights."""
        others = (part.column for part in (self.outcome, self.row_weights) if part is not None)
        return tuple(dict.fromkeys([*self.features, *others]))

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """Every column that decides the fit, the filter's included."""
        return tuple(
            dict.fromkeys([*self.model_columns, *(() if self.where is None else self.where.columns)])
        )

    def with_terms(self, terms: Iterable[Term]) -> Specification:
        """Take these terms, each once and main effects first.

        An interaction with a category brings its main effects. Without them the fit would depend on
        which level is the reference.
        """
        written = distinct_terms(terms)
        main_effects: list[Term] = []
        for term in written:
            if len(term) == 1:
                main_effects.append(term)
            elif any(variable.categorical for variable in term):
                main_effects += [(variable,) for variable in term if (variable,) not in written]
        ordered = distinct_terms([*main_effects, *written])
        categories = {variable.column for term in ordered for variable in term if variable.categorical}
        references = tuple(pair for pair in self.references if pair[0] in categories)
        return replace(self, terms=ordered, references=references)

    def without_feature(self, column: str) -> Specification:
        """Drop every term that reads a column."""
        return self.with_terms(term for term in self.terms if all(v.column != column for v in term))

    def with_variables_changed(self, change: Callable[[Variable], Variable]) -> Specification:
        """Pass each variable of each term through a function."""
        return self.with_terms(tuple(map(change, term)) for term in self.terms)

    def with_reference(self, column: str, level: str) -> Specification:
        """Compare a category's other levels with this one."""
        return replace(self, references=tuple((dict(self.references) | {column: level}).items()))

    def with_column_renamed(self, old: str, new: str) -> Specification:
        """Follow a column to its new name."""
        weights = self.row_weights
        return Specification(
            self.outcome and self.outcome.with_column_renamed(old, new),
            tuple(tuple(v.with_column_renamed(old, new) for v in term) for term in self.terms),
            tuple((new if column == old else column, level) for column, level in self.references),
            self.where and self.where.changed(lambda c: replace(c, column=new) if c.column == old else c),
            replace(weights, column=new) if weights and weights.column == old else weights,
        )

    def with_level_renamed(self, column: str, old: str, new: str) -> Specification:
        """Follow a level of a category to its new name."""
        references = tuple((column, new) if pair == (column, old) else pair for pair in self.references)
        where = self.where and self.where.changed(
            lambda c: (
                replace(c, values=tuple(new if value == old else value for value in c.values))
                if c.column == column
                else c
            )
        )
        return replace(self, references=references, where=where)


def reference_level(references: Iterable[tuple[str, str]], column: str, levels: tuple[str, ...]) -> str:
    """Return a category's reference level: the chosen one if it is among `levels`, or else the first."""
    chosen = dict(references).get(column)
    return chosen if chosen in levels else levels[0]


def distinct_terms(terms: Iterable[Term]) -> tuple[Term, ...]:
    """Keep the first of the terms that have the same variables, and each variable of a term once."""
    distinct: dict[frozenset[Variable], Term] = {}
    for term in terms:
        distinct.setdefault(frozenset(term), tuple(dict.fromkeys(term)))
    return tuple(distinct.values())
