"""The difference between two tables, so that undo keeps the changed rows and not copies."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from linviz.arrays import Array, Ints, bitwise_not_equal, complement
from linviz.data.dataset import Column, Dataset

_NO_ROWS = np.zeros(0, dtype=np.int32)
_ENTRY_BYTES = 40  # of a label or a spelling, whose text the tables share


@dataclass(frozen=True, eq=False)
class _ArrayPatch:
    rows: Ints | None  # None: `values` is the whole array
    values: Array


@dataclass(frozen=True, eq=False)
class _ColumnPatch:
    empty_column: Column  # all but its values
    source: int | None
    change: _ArrayPatch


class Patch:
    """The changes that turn `source`, or a table equal to it, into `target`."""

    def __init__(self, source: Dataset, target: Dataset) -> None:
        self._removed = _missing(source.ids, target.ids)
        grew = len(target) > len(source) - len(self._removed)
        self._inserted = _missing(target.ids, source.ids) if grew else _NO_ROWS
        align = self._aligner(len(source))
        self._ids = _compare(align(source.ids), target.ids)
        self._origins = _compare(align(source.origins), target.origins)
        self._exclusions = _compare(align(source.exclusions), target.exclusions)
        self._deleted = target.deleted
        self._columns = []
        shared = {id(texts) for column in source.columns for texts in (column.labels, column.spellings)}
        own = (texts for c in target.columns for texts in (c.labels, c.spellings) if id(texts) not in shared)
        self._entries = sum(len(texts or ()) for texts in own)
        for index, column in enumerate(target.columns):
            old = align(source.columns[index].values) if index < len(source.columns) else None
            empty_column = replace(column, values=np.empty(0, column.values.dtype))
            change = _compare(old, column.values)
            self._columns.append(_ColumnPatch(empty_column, None if change.rows is None else index, change))

    @property
    def size(self) -> int:
        """The memory that the patch holds, roughly, in bytes."""
        changes = [self._ids, self._origins, self._exclusions, *(column.change for column in self._columns)]
        held = sum(c.values.nbytes + (0 if c.rows is None else c.rows.nbytes) + 500 for c in changes)
        return held + self._removed.nbytes + self._inserted.nbytes + _ENTRY_BYTES * self._entries

    def apply(self, source: Dataset) -> Dataset:
        align = self._aligner(len(source))

        def patched(old: Array, change: _ArrayPatch) -> Array:
            if change.rows is None:
                return change.values
            values = align(old)
            if len(change.rows):
                values = values.copy() if values is old else values
                values[change.rows] = change.values
            return values

        def column(patch: _ColumnPatch) -> Column:
            old = patch.empty_column if patch.source is None else source.columns[patch.source]
            return replace(patch.empty_column, values=patched(old.values, patch.change))

        return Dataset(
            tuple(map(column, self._columns)),
            patched(source.ids, self._ids),
            patched(source.origins, self._origins),
            patched(source.exclusions, self._exclusions),
            self._deleted,
        )

    def _aligner(self, count: int) -> Callable[[Array], Array]:
        """What puts `count` old values in the new rows, with zeros in the inserted ones."""
        kept = complement(count, self._removed) if len(self._removed) else None
        length = count - len(self._removed) + len(self._inserted)
        places = complement(length, self._inserted) if len(self._inserted) else None

        def align(old: Array) -> Array:
            old = old if kept is None else old[kept]
            if places is None:
                return old
            values = np.zeros(length, old.dtype)
            values[places] = old
            return values

        return align


def _compare(old: Array | None, new: Array) -> _ArrayPatch:
    if old is None or old.dtype != new.dtype:
        return _ArrayPatch(None, new)
    rows = _NO_ROWS if old is new else np.flatnonzero(bitwise_not_equal(old, new))
    if len(rows) > len(new) // 2:
        return _ArrayPatch(None, new)
    return _ArrayPatch(rows.astype(np.int32), new[rows])


def _missing(ids: Ints, rest: Ints) -> Ints:
    """Positions in `ids` of those that `rest` lacks."""
    shared = min(len(ids), len(rest))
    if ids is rest or np.array_equal(ids[:shared], rest[:shared]):
        return np.arange(shared, len(ids), dtype=np.int32)
    return np.flatnonzero(np.isin(ids, rest, assume_unique=True, invert=True)).astype(np.int32)
