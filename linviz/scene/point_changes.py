"""How the points of one table differ from those of another, row by row."""

import numpy as np

from linviz.arrays import Ints, Mask
from linviz.data.dataset import NO_LABEL, Column, Dataset

_ROUNDING = 1e-12  # a generator's last digits differ between processors


def count_point_changes(start: Dataset, now: Dataset, class_column: str | None) -> dict[str, int]:
    """Count the points that were added, removed, moved and relabelled. To exclude a row is to remove it."""
    if start is now:
        return {}
    start, now = start.included, now.included
    kept, before, after = np.intersect1d(start.ids, now.ids, assume_unique=True, return_indices=True)
    moved, relabelled = np.zeros((2, len(kept)), dtype=bool)
    for column in start.columns:
        if column.name in now.names:
            changed = relabelled if column.name == class_column else moved
            changed |= _differing(column, before, now[column.name], after)
    counts = {
        "points.add": len(now) - len(kept),
        "points.remove": len(start) - len(kept),
        "points.move": int(moved.sum()),
        "points.relabel": int(relabelled.sum()),
    }
    return {change: count for change, count in counts.items() if count}


def is_renamed(start: Column, now: Column) -> bool:
    """Return whether a text column has as many labels as before, but other ones."""
    if start.labels is None or now.labels is None:
        return False
    return start.labels != now.labels and len(start.labels) == len(now.labels)


def _differing(start: Column, before: Ints, now: Column, after: Ints) -> Mask:
    if start.labels is None or now.labels is None:
        old, new = start.numbers[before], now.numbers[after]
        return ~np.isclose(old, new, rtol=_ROUNDING, atol=0, equal_nan=True)
    codes = start.values[before]
    if not is_renamed(start, now):
        position = {label: code for code, label in enumerate(now.labels)}
        codes = np.array([*(position.get(label, len(position)) for label in start.labels), NO_LABEL])[codes]
    return np.asarray(codes != now.values[after])
