"""The difference between two tables, so that undo keeps the changed rows and not copies."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from linviz.arrays import Array, Ints, differences
from linviz.data.dataset import Column, Dataset

_NO_ROWS = np.zeros(0, dtype=np.int32)


@dataclass(frozen=True, eq=False)
class _ArrayPatch:
    rows: Ints | None  # None: `values` is the whole array
    values: Array


@dataclass(frozen=True, eq=False)
class _ColumnPatch:
    shell: Column  # the column without its values
    source: int | None
    change: _ArrayPatch


class Patch:
    """Turns `source`, or a table equal to it, into `target`."""

    def __init__(self, source: Dataset, target: Dataset) -> None:
        self._removed = _missing(source.ids, target.ids)
        grew = len(target) > len(source) - len(self._removed)
        self._inserted = _missing(target.ids, source.ids) if grew else _NO_ROWS
        self._ids = self._compare(source.ids, target.ids)
        self._origins = self._compare(source.origins, target.origins)
        self._columns = []
        for place, column in enumerate(target.columns):
            old = source.columns[place].values if place < len(source.columns) else None
            shell = replace(column, values=np.empty(0, column.values.dtype))
            change = self._compare(old, column.values)
            self._columns.append(_ColumnPatch(shell, None if change.rows is None else place, change))

    @property
    def size(self) -> int:
        """Bytes held, roughly."""
        changes = [self._ids, self._origins, *(column.change for column in self._columns)]
        held = sum(c.values.nbytes + (0 if c.rows is None else c.rows.nbytes) + 500 for c in changes)
        return held + self._removed.nbytes + self._inserted.nbytes

    def apply(self, source: Dataset) -> Dataset:
        def column(patch: _ColumnPatch) -> Column:
            old = patch.shell if patch.source is None else source.columns[patch.source]
            return replace(patch.shell, values=self._patched(old.values, patch.change))

        return Dataset(
            tuple(map(column, self._columns)),
            self._patched(source.ids, self._ids),
            self._patched(source.origins, self._origins),
        )

    def _aligned(self, old: Array) -> Array:
        """The old values in the new rows, with zeros in the inserted ones."""
        if len(self._removed):
            old = np.delete(old, self._removed)
        if len(self._inserted):
            old = np.insert(old, self._inserted - np.arange(len(self._inserted)), 0)
        return old

    def _compare(self, old: Array | None, new: Array) -> _ArrayPatch:
        if old is None or old.dtype != new.dtype:
            return _ArrayPatch(None, new)
        aligned = self._aligned(old)
        rows = _NO_ROWS if aligned is new else np.flatnonzero(differences(aligned, new))
        if len(rows) > len(new) // 2:
            return _ArrayPatch(None, new)
        return _ArrayPatch(rows.astype(np.int32), new[rows])

    def _patched(self, old: Array, change: _ArrayPatch) -> Array:
        if change.rows is None:
            return change.values
        values = self._aligned(old)
        if len(change.rows):
            values = values.copy() if values is old else values
            values[change.rows] = change.values
        return values


def _missing(ids: Ints, others: Ints) -> Ints:
    """Positions in `ids` of those that `others` lacks."""
    shared = min(len(ids), len(others))
    if ids is others or np.array_equal(ids[:shared], others[:shared]):
        return np.arange(shared, len(ids), dtype=np.int32)
    return np.flatnonzero(np.isin(ids, others, assume_unique=True, invert=True)).astype(np.int32)
