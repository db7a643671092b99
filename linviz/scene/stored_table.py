"""A table as the project file holds it."""

import base64
from dataclasses import dataclass

import numpy as np

from linviz.arrays import Array
from linviz.data.dataset import NO_LABEL, Column, Dataset, Origin

_LONGEST_LIST = 2000  # longer columns are base64: a million numbers as JSON would hold the GIL for long
_NUMBERS, _CODES, _ORIGINS = "<f8", "<i4", "i1"

Packed = str | list[int | float | None]


@dataclass(frozen=True)
class StoredColumn:
    name: str
    values: Packed
    labels: tuple[str, ...] | None = None
    strays: tuple[str, ...] = ()
    names_rows: bool = False


@dataclass(frozen=True)
class StoredTable:
    columns: tuple[StoredColumn, ...]
    ids: Packed | None = None  # None: 0, 1, 2, ...
    origins: Packed | None = None  # None: every row is as it was read


def _pack(values: Array, dtype: str) -> Packed:
    if len(values) > _LONGEST_LIST:
        return base64.b64encode(np.ascontiguousarray(values, dtype=dtype).data).decode("ascii")
    return [None if value != value else value for value in values.tolist()]


def _unpack(packed: Packed, dtype: str) -> Array:
    if isinstance(packed, str):
        return np.frombuffer(base64.b64decode(packed, validate=True), dtype=dtype)
    return np.array(packed, dtype=dtype)


def store(data: Dataset) -> StoredTable:
    columns = tuple(
        StoredColumn(
            c.name,
            _pack(c.values, _NUMBERS if c.labels is None else _CODES),
            c.labels,
            c.strays,
            c.names_rows,
        )
        for c in data.columns
    )
    counted = not len(data) or data.ids[-1] == len(data) - 1
    return StoredTable(
        columns,
        None if counted else _pack(data.ids, _CODES),
        _pack(data.origins, _ORIGINS) if data.origins.any() else None,
    )


def restore(table: StoredTable) -> Dataset:
    """The table, or a ValueError that says what is wrong with it."""
    if not table.columns:
        raise ValueError("a table has no columns")
    plain = Dataset.of(map(_restore_column, table.columns))
    ids = plain.ids if table.ids is None else _unpack(table.ids, _CODES)
    origins = plain.origins if table.origins is None else _unpack(table.origins, _ORIGINS)
    if len({len(ids), len(origins), *(len(column.values) for column in plain.columns)}) > 1:
        raise ValueError("the columns of a table differ in length")
    if len(plain.names) < len(plain.columns):
        raise ValueError("two columns have the same name")
    if len(ids) and (ids[0] < 0 or ids[-1] >= 2**30 or (ids[1:] <= ids[:-1]).any()):
        raise ValueError("the row ids do not rise")
    if ((origins < min(Origin)) | (origins > max(Origin))).any():
        raise ValueError("a row has an unknown origin")
    return Dataset(plain.columns, ids, origins, plain.exclusions)


def _restore_column(stored: StoredColumn) -> Column:
    values = _unpack(stored.values, _NUMBERS if stored.labels is None else _CODES)
    if stored.labels is None:
        if np.isinf(values).any():
            raise ValueError(f"column “{stored.name}” holds an infinite number")
    elif ((values < NO_LABEL) | (values >= len(stored.labels))).any():
        raise ValueError(f"column “{stored.name}” points to a label that it lacks")
    return Column(stored.name, values, stored.labels, stored.strays, stored.names_rows)
