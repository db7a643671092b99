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
from linviz.scene.specification import Specification
from linviz.scene.transforms import TRANSFORMS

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


@dataclass(frozen=True, eq=False)
class Partition:
    """A table's rows as training rows, test rows and rows that are not in use."""

    states: Array  # one RowState for each row of the table, as int8
    ids: Ints
    label: Column | None
    split: Split
    drawn: Mask | None = None  # the test set, if it was drawn before some of its rows were set aside

    def __hash__(self) -> int:
        return hash((self.label, self.split))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Partition)
            and self.ids is other.ids
            and (self.label, self.split) == (other.label, other.split)
            and (self.states is other.states or np.array_equal(self.states, other.states))
        )

    @cached_property
    def in_table(self) -> Ints:
        """The rows in use."""
        return np.flatnonzero(self.states == RowState.USED.value)

    @property
    def index(self) -> Ints | slice:
        """Picks the rows in use from a column, with no copy where that is all of them."""
        return self.in_table if len(self.in_table) < len(self.states) else slice(None)

    @cached_property
    def held_out(self) -> Mask | None:
        """For each row in use, whether it is in the test set; None if there is no test set."""
        if self.drawn is not None:
            return self.drawn if self.drawn.any() else None
        return _held_out(self.ids[self.index], self.split) if self.split.share else None

    @property
    def training_index(self) -> Ints | slice:
        """Picks the training rows from a column."""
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
        """How many training rows each class has."""
        if self.label is None:
            return np.zeros(0, dtype=np.intp)
        if not self.unused and self.held_out is None:
            return self.label.counts
        codes = self.label.values[self.training_index]
        return np.bincount(codes + 1, minlength=len(self.label.counts) + 1)[1:]


def partition(data: Dataset, specification: Specification, label: Column | None, split: Split) -> Partition:
    """Divide a table's rows for a fit. `label` is the column whose classes are to be counted."""
    states = data.exclusions
    for state, applies in _reasons(data, specification):
        if applies.any():
            states = states + (applies & (states == 0)) * np.int8(state)
    rows = _reused(Partition(states, data.ids, label, split))
    categories = [data[variable.column] for variable in specification.variables if variable.categorical]
    return _without_unseen_levels(rows, categories) if categories else rows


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
    return replace(rows, states=states, drawn=rows.held_out[~unseen])


def _held_out(ids: Ints, split: Split) -> Mask | None:
    """Each row draws a lot from its id, so adding or deleting a point moves at most one other across."""
    count = round(split.share * len(ids))
    if not count:
        return None
    lots = ids.astype(np.uint64) + np.random.default_rng(split.seed).integers(2**63, dtype=np.uint64)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        lots *= np.uint64(multiplier)
        lots ^= lots >> np.uint64(31)
    held_out: Mask = lots <= np.partition(lots, count - 1)[count - 1]
    return held_out


@lru_cache(maxsize=1)
def _reused(new: Partition) -> Partition:
    """An equal one that has done its counting: moving a point leaves every row where it was."""
    return new
