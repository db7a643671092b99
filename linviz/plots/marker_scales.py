"""Markers whose area shows a row's weight."""

from collections.abc import Iterator

import numpy as np

from linviz.arrays import Floats, Mask

_LARGEST, _SMALLEST = 2.6, 0.4  # times the usual diameter
_STEPS = 16  # in one usual diameter; markers of one size are painted in one call


def marker_scales(weights: Floats | None) -> Floats | None:
    """Return each marker's diameter as a multiple of the usual one. A gap or a 0 keeps the usual size."""
    if weights is None or not (drawn := weights > 0).any():
        return None
    usual = max(weights[drawn].mean(), weights[drawn].max() / _LARGEST**2)
    scales: Floats = np.sqrt(np.where(drawn, weights / usual, 1.0)).clip(_SMALLEST)
    return np.round(scales * _STEPS) / _STEPS


def by_scale(scales: Floats | None) -> Iterator[tuple[Mask | slice, float]]:
    """Yield the markers of each size, the largest first so that it hides no other."""
    if scales is None:
        yield slice(None), 1.0
    else:
        for scale in np.unique(scales)[::-1].tolist():
            yield scales == scale, scale
