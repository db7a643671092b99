"""How strongly two columns go together, on one scale from 0 to 1 whatever their kinds."""

import math

import numpy as np

from linviz.arrays import Array, Floats, Ints
from linviz.data.dataset import Column, Dataset

SAMPLE_SIZE = 4_000  # a correlation is then known to about 0.03


def sample_rows(data: Dataset, rows: Ints | None = None) -> Dataset:
    """Return a seeded sample of `rows`, or of those not excluded, for guesses that must be quick."""
    if rows is None:
        rows = np.flatnonzero(data.exclusions == 0)
    if len(rows) > SAMPLE_SIZE:
        rows = np.sort(np.random.default_rng(0).choice(rows, SAMPLE_SIZE, replace=False))
    return data.take(rows)


def association(one: Column, other: Column) -> float:
    """Return |r| for two columns of numbers, η for numbers and labels, and Cramér's V for two of labels.

    What chance alone would give is taken off, or a category with many levels would always seem strong.
    """
    if one.labels is not None and other.labels is None:
        one, other = other, one
    known = ~(one.gaps | other.gaps)
    a, b = one.values[known], other.values[known]
    if len(a) < 3 or (a == a[0]).all() or (b == b[0]).all():
        return 0.0
    if other.labels is None:
        explained, chance = float(_unit_vector(a) @ _unit_vector(b)) ** 2, 1.0
    elif one.labels is None:
        codes, counts = _levels(b)
        explained = float((np.bincount(codes, _unit_vector(a)) ** 2 / counts).sum())
        chance = len(counts) - 1
    else:
        explained, chance = _squared_cramers_v(a, b)
    chance /= len(a) - 1
    return math.sqrt(min(max(explained - chance, 0) / (1 - chance), 1)) if chance < 1 else 0.0


def _unit_vector(values: Floats) -> Floats:
    scaled = values / np.abs(values).max()  # so that no square overflows
    centred = scaled - scaled.mean()
    unit: Floats = centred / (np.linalg.norm(centred) or 1.0)
    return unit


def _levels(codes: Array) -> tuple[Ints, Ints]:
    """Number the levels that are present from 0, and count their rows."""
    counts = np.bincount(codes)
    return (np.cumsum(counts > 0) - 1)[codes], counts[counts > 0]


def _squared_cramers_v(a: Array, b: Array) -> tuple[float, float]:
    """Return V², and n − 1 times its expected value under independence."""
    (rows, row_totals), (columns, column_totals) = _levels(a), _levels(b)
    width = len(column_totals)
    cells, counts = np.unique(rows * width + columns, return_counts=True)
    phi_squared = (counts**2 / row_totals[cells // width] / column_totals[cells % width]).sum() - 1
    fewer, more = sorted((len(row_totals), width))
    return float(phi_squared) / (fewer - 1), more - 1
