"""Finding sentinel values: numbers such as -999 that stand for a missing value."""

import re

import numpy as np

from linviz.arrays import Floats
from linviz.solver.classes import number_name

_NINES = [float("9" * whole + "." + "9" * decimals) for whole in range(2, 11) for decimals in range(5)]
_OTHERS = [-777.0, -888.0, -999.25, -7777.0, -8888.0, -32767.0, -32768.0]
_CANDIDATES = np.array([*_NINES, *(-code for code in _NINES), *_OTHERS])
_FEWEST_OTHERS = 3
_PRICE = re.compile(r"9(?:\.95)?$")


def find_sentinels(values: Floats, *, positive: bool = True) -> list[float]:
    """Return the usual codes for a missing value that lie far outside the other values.

    With `positive` false, only negative codes are considered.
    """
    if not len(values):
        return []
    ends = np.fmin.reduce(values), np.fmax.reduce(values)
    if not np.isin(ends, _CANDIDATES).any():
        return []
    is_candidate = np.isin(values, _CANDIDATES)
    others = values[~is_candidate & ~np.isnan(values)]
    if len(others) < _FEWEST_OTHERS:
        return []
    low, high = float(others.min()), float(others.max())
    positive = positive and not _are_prices(others)
    codes, counts = np.unique(values[is_candidate], return_counts=True)
    found = []
    # From the inside out: a candidate that proves to be data widens the range for the next.
    for code, count in sorted(zip(codes.tolist(), counts.tolist(), strict=True), key=lambda c: abs(c[0])):
        if code < 0:
            is_sentinel = _is_far_below(code, low, high, common=count > 1 or len(others) >= 20)
        else:
            is_sentinel = positive and _is_far_above(code, low, high, repeated=count > 1)
        if is_sentinel:
            found.append(code)
        else:
            low, high = min(low, code), max(high, code)
    return sorted(found)


def _is_far_below(code: float, low: float, high: float, *, common: bool) -> bool:
    if low >= 0 and common:  # in a column of incomes, the sign alone gives -999 away
        return True
    return code < 2 * low and low - code > (high - low) / 2


def _is_far_above(code: float, low: float, high: float, *, repeated: bool) -> bool:
    """Large values are often real, so a positive code needs more evidence than a negative one."""
    if low == high or (code < 1_000 and not repeated):
        return False
    return code > 3 * high and code - high > 3 * (high - low)


def _are_prices(values: Floats) -> bool:
    """Whether most values end in nine, so that 999 or 99.99 is one more of their kind."""
    sample = values[:100].tolist()
    return 2 * sum(_PRICE.search(number_name(value)) is not None for value in sample) > len(sample)
