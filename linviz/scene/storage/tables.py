"""Conversion between a Dataset and its stored form."""

import base64

import numpy as np
from msgspec import convert

from linviz.arrays import Array
from linviz.data.cells import has_own_spelling
from linviz.data.conventions import Conventions
from linviz.data.dataset import NO_LABEL, Column, Dataset, Exclusion, Origin
from linviz.scene.storage.schema import StoredArray, StoredColumn, StoredConventions, StoredTable

_MAX_LIST_LENGTH = 2000  # longer columns are base64: a million numbers as JSON would hold the GIL for long
_FLOAT64, _INT32, _INT8 = "<f8", "<i4", "i1"


def store_table(data: Dataset) -> StoredTable:
    """Convert a table to its stored form."""
    ids_are_positions = not len(data) or data.ids[-1] == len(data) - 1
    return StoredTable(
        columns=tuple(_store_column(column) for column in data.columns),
        ids=None if ids_are_positions else _pack(data.ids, _INT32),
        origins=_pack(data.origins, _INT8) if data.origins.any() else None,
        exclusions=_pack(data.exclusions, _INT8) if data.exclusions.any() else None,
        deleted=data.deleted,
    )


def restore_table(stored: StoredTable) -> Dataset:
    """Rebuild a table, or raise a ValueError that says what is wrong with it."""
    if not stored.columns:
        raise ValueError("a table has no columns")
    default = Dataset.of(_restore_column(column) for column in stored.columns)
    data = Dataset(
        columns=default.columns,
        ids=default.ids if stored.ids is None else _unpack(stored.ids, _INT32),
        origins=default.origins if stored.origins is None else _unpack(stored.origins, _INT8),
        exclusions=default.exclusions if stored.exclusions is None else _unpack(stored.exclusions, _INT8),
        deleted=stored.deleted,
    )
    _validate(data)
    return data


def _validate(data: Dataset) -> None:
    ids = data.ids
    arrays = (data.origins, data.exclusions, *(column.values for column in data.columns))
    if any(len(array) != len(ids) for array in arrays):
        raise ValueError("the columns of a table differ in length")
    if len(data.names) < len(data.columns):
        raise ValueError("two columns have the same name")
    if len(ids) and (ids[0] < 0 or ids[-1] >= 2**30 or (ids[1:] <= ids[:-1]).any()):
        raise ValueError("the row ids do not rise")
    if not np.isin(data.origins, list(Origin)).all():
        raise ValueError("a row has an unknown origin")
    if not np.isin(data.exclusions, list(Exclusion)).all():
        raise ValueError("a row is excluded for an unknown reason")
    if not 0 <= data.deleted < 2**30:
        raise ValueError("the count of deleted rows is out of range")


def _store_column(column: Column) -> StoredColumn:
    return StoredColumn(
        name=column.name,
        values=_pack(column.values, _FLOAT64 if column.labels is None else _INT32),
        labels=column.labels,
        names_rows=column.is_metadata,
        notes=column.notes,
        kind=column.declared_kind,
        ambiguity=column.ambiguity,
        spellings=tuple(column.spellings.values()),
        conventions=convert(column.conventions, StoredConventions, from_attributes=True),
    )


def _restore_column(stored: StoredColumn) -> Column:
    values = _unpack(stored.values, _FLOAT64 if stored.labels is None else _INT32)
    if stored.labels is None:
        if np.isinf(values).any():
            raise ValueError(f"column “{stored.name}” holds an infinite number")
        if stored.kind == "category":
            raise ValueError(f"column “{stored.name}” is a category without labels")
    elif ((values < NO_LABEL) | (values >= len(stored.labels))).any():
        raise ValueError(f"column “{stored.name}” points to a label that it lacks")
    if not all(map(has_own_spelling, stored.spellings)):
        raise ValueError(f"column “{stored.name}” has a spelling that is no whole number")
    return Column(
        name=stored.name,
        values=values,
        labels=stored.labels,
        is_metadata=stored.names_rows,
        notes=stored.notes,
        declared_kind=stored.kind,
        ambiguity=stored.ambiguity,
        spellings={float(text): text for text in stored.spellings},
        conventions=convert(stored.conventions, Conventions, from_attributes=True),
    )


def _pack(values: Array, dtype: str) -> StoredArray:
    if len(values) > _MAX_LIST_LENGTH:
        return base64.b64encode(np.ascontiguousarray(values, dtype=dtype).data).decode("ascii")
    return [None if value != value else value for value in values.tolist()]  # JSON has no NaN


def _unpack(packed: StoredArray, dtype: str) -> Array:
    if isinstance(packed, str):
        return np.frombuffer(base64.b64decode(packed, validate=True), dtype=dtype)
    return np.array(packed, dtype=dtype)
