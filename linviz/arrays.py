"""The array types that the packages pass to one another, and a few things that NumPy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def batch_slices(count: int, length: int) -> list[slice]:
    """`count` rows as slices of at most `length`, for work that is done a part at a time."""
    return [slice(start, start + length) for start in range(0, count, length)]


def positions_in(rising: Ints, wanted: Ints) -> Ints:
    """The positions in `rising`, which starts at 0 or above, of those of `wanted` that it holds."""
    if len(rising) and rising[-1] == len(rising) - 1:  # 0, 1, 2..., as in a table that has lost no row
        return wanted[wanted < len(rising)].astype(np.intp)
    places = np.searchsorted(rising, wanted.astype(rising.dtype, copy=False))
    inside = places < len(rising)
    found: Ints = places[inside][rising[places[inside]] == wanted[inside]]
    return found


def complement(count: int, rows: Ints) -> Ints:
    """The positions below `count` that are not among `rows`. To index several arrays they beat a mask."""
    chosen = np.ones(count, dtype=bool)
    chosen[rows] = False
    return np.flatnonzero(chosen)


def bitwise_not_equal(one: Array, other: Array) -> Mask:
    """Compared as bits, so that NaN equals NaN and −0.0 differs from 0.0."""
    bits = f"u{one.itemsize}"
    differs: Mask = one.view(bits) != other.view(bits)
    return differs
