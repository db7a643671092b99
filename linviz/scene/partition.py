"""Which rows are in use, why the others are not, and which of those in use form the test set."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from linviz.arrays import Array, Ints, Mask
from linviz.data.dataset import Column, Dataset, Exclusion
from linviz.scene.cases import MAX_CASES, Cases, counted_cases, single_cases
from linviz.scene.row_weights import TRIAL_CLASSES, value_refusal
from linviz.scene.specification import Specification
from linviz.scene.transforms import TRANSFORMS
from linviz.solver import MAX_CLASSES
from linviz.wording import quoted

if TYPE_CHECKING:
    from linviz.scene.scene import Split


class RowState(IntEnum):
    """Whether a row is in use, and if not, why. A row has one state: the first reason that applies."""

    USED = Exclusion.NONE
    BY_USER = Exclusion.BY_USER
    TOTAL = Exclusion.TOTAL
    STATISTIC = Exclusion.STATISTIC
    REMARK = Exclusion.REMARK
    GAP = 16  # clear of the numbers that a table stores
    FILTERED = 17
    OUT_OF_DOMAIN = 18  # of a transform, as 0 is of the log
    UNSEEN_LEVEL = 19  # it was drawn for the test set, and no training row has its level of a category
    ZERO_WEIGHT = 20


@dataclass(frozen=True, eq=False)
class Partition:
    """A table's rows as training cases, test cases and rows that are not in use."""

    states: Array  # one RowState for each row of the table, as int8
    ids: Ints
    label: Column | None
    split: Split
    counts: Column | None = None  # how many cases each row stands for
    successes: Column | None = None  # how many of those are successes
    refusal: str = ""  # why no fit may use these rows; if their weights are why, each counts once
    drawn: Cases | None = None  # if the test set was drawn before some of its rows were set aside

    def __hash__(self) -> int:
        return hash((self.label, self.split))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Partition)
            and self.ids is other.ids
            and (self.label, self.split) == (other.label, other.split)
            and (self.counts, self.successes, self.refusal) == (other.counts, other.successes, other.refusal)
            and (self.states is other.states or np.array_equal(self.states, other.states))
        )

    @cached_property
    def cases(self) -> Cases:
        """The points of the fit."""
        if self.drawn is not None:
            return self.drawn
        rows = np.flatnonzero(self.states == RowState.USED.value)
        if self.counts is None:
            return single_cases(rows, self.ids, self.split)
        successes = None if self.successes is None else _whole(self.successes)
        return counted_cases(rows, _whole(self.counts), successes, self.split)

    @property
    def in_table(self) -> Ints:
        """The row of each point. Under counts or trials, a row may come several times."""
        return self.cases.in_table

    @property
    def index(self) -> Ints | slice:
        """Picks each point's value from a column, with no copy where the points are the table's rows."""
        return (
            slice(None) if self.counts is None and len(self.in_table) == len(self.states) else self.in_table
        )

    @property
    def held_out(self) -> Mask | None:
        """For each point, whether it is in the test set; None if there is no test set."""
        return self.cases.held_out

    @property
    def training_index(self) -> Ints | slice:
        """Picks each training point's value from a column."""
        return self.index if self.held_out is None else self.in_table[~self.held_out]

    @cached_property
    def unused(self) -> dict[RowState, int]:
        """How many rows each reason keeps out of use."""
        if isinstance(self.index, slice):
            return {}
        counts = {state: int(np.count_nonzero(self.states == state.value)) for state in RowState if state}
        return {state: count for state, count in counts.items() if count}

    @cached_property
    def training_counts(self) -> Ints:
        """How many training points each class has."""
        if self.label is None:
            return np.zeros(0, dtype=np.intp)
        if not self.unused and self.held_out is None:
            return self.label.counts
        codes = self.label.values[self.training_index]
        return np.bincount(codes + 1, minlength=len(self.label.counts) + 1)[1:]

    @cached_property
    def codes_in_use(self) -> list[int]:
        """The classes that have a row in use."""
        return [] if self.label is None else np.unique(self.label.values[self.index]).tolist()

    @cached_property
    def class_cases(self) -> Ints | None:
        """How many cases in use each class has; None unless the rows have counts or trials."""
        cases = self.cases
        if cases.outcomes is not None:
            return np.bincount(cases.outcomes, cases.counts, len(TRIAL_CLASSES)).astype(np.int64)
        if cases.counts is None or self.label is None:
            return None
        codes = self.label.values[cases.in_table]
        return np.bincount(codes + 1, cases.counts, len(self.label.counts) + 1)[1:].astype(np.int64)


def partition(data: Dataset, specification: Specification, label: Column | None, split: Split) -> Partition:
    """Divide a table's rows for a fit. `label` is the column whose classes are to be counted."""
    states = data.exclusions
    for state, applies in _reasons(data, specification):
        if applies.any():
            states = states + (applies & (states == 0)) * np.int8(state)
    rows = _reused(_weighted(Partition(states, data.ids, label, split), data, specification))
    if label is not None and len(label.labels or ()) > MAX_CLASSES and len(rows.codes_in_use) > MAX_CLASSES:
        count = len(rows.codes_in_use)
        refusal = f"{quoted(label.name)} would have {count} classes in use; the limit is {MAX_CLASSES}."
        return replace(rows, refusal=refusal)
    categories = [data[variable.column] for variable in specification.variables if variable.categorical]
    return _without_unseen_levels(rows, categories) if categories else rows


def _weighted(rows: Partition, data: Dataset, specification: Specification) -> Partition:
    """Check the row weights of the rows in use, and set aside those of 0."""
    if specification.row_weights is None or specification.outcome is None:
        return rows
    kind, weights = specification.row_weights.kind, data[specification.row_weights.column]
    successes = data[specification.outcome.column] if kind == "trials" else None
    in_use = rows.states == RowState.USED.value
    if refusal := value_refusal(kind, weights, successes, in_use):
        return replace(rows, refusal=refusal)
    states = rows.states + (in_use & (weights.numbers == 0)) * np.int8(RowState.ZERO_WEIGHT)
    return replace(rows, states=states, counts=None if kind == "weights" else weights, successes=successes)


def _whole(column: Column) -> Ints:
    """A column of counts as integers. A row that is not in use may hold anything."""
    return np.nan_to_num(column.numbers).clip(0, MAX_CASES).astype(np.int64)


def _reasons(data: Dataset, specification: Specification) -> Iterator[tuple[RowState, Mask]]:
    """Each reason to set rows aside and the rows that it applies to, in order of precedence."""
    if specification.where is not None:
        passes, fails = specification.where.evaluate(data)
        yield RowState.FILTERED, fails
        yield RowState.GAP, ~passes
    if specification.outcome is None:
        yield RowState.GAP, np.ones(len(data), dtype=bool)
    for name in specification.model_columns:
        yield RowState.GAP, data[name].gaps
    for variable in specification.transformed:
        assert variable.transform is not None
        yield RowState.OUT_OF_DOMAIN, ~TRANSFORMS[variable.transform].in_domain(data[variable.column].numbers)


def _without_unseen_levels(rows: Partition, categories: list[Column]) -> Partition:
    """Set aside the test rows that a fit could not score."""
    if rows.held_out is None:
        return rows
    unseen = np.zeros(len(rows.in_table), dtype=bool)
    for column in categories:
        counts = np.bincount(column.values[rows.training_index], minlength=len(column.labels or ()))
        unseen |= counts[column.values[rows.index]] == 0
    if not unseen.any():
        return rows
    states = rows.states.copy()
    states[rows.in_table[unseen]] = RowState.UNSEEN_LEVEL
    return replace(rows, states=states, drawn=rows.cases.take(~unseen))


@lru_cache(maxsize=1)
def _reused(new: Partition) -> Partition:
    """An equal one that has done its counting: moving a point leaves every row where it was."""
    return new
