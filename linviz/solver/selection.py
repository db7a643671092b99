"""Weighted order statistics in time linear in the number of values."""

import numpy as np

from linviz.arrays import Floats

_SORTED = 500  # so few values are quicker to sort than to halve


def weighted_select(values: Floats, weights: Floats, amount: float) -> int:
    """The index of the least value at which the cumulative weight reaches `amount`, or of the greatest."""
    if len(values) <= _SORTED:
        order = values.argsort()
        return int(order[weights[order].cumsum()[:-1].searchsorted(amount)])
    half = len(values) // 2
    order = values.argpartition(half)
    below = float(weights[order[:half]].sum())
    part, amount = (order[:half], amount) if below >= amount else (order[half:], amount - below)
    return int(part[weighted_select(values[part], weights[part], amount)])


def median_rows(values: Floats, counts: Floats | None = None) -> list[int]:
    """The indices of the two values whose mean is the median, with each value repeated `counts` times."""
    if counts is not None:
        half = float(counts.sum()) / 2
        return [weighted_select(values, counts, amount) for amount in (half, np.nextafter(half, np.inf))]
    half = len(values) // 2
    order = values.argpartition(half)
    lower = half if len(values) % 2 else values[order[:half]].argmax()
    return [int(order[lower]), int(order[half])]
