"""Text beside a point, placed after all else is painted, where no line, marker or legend is."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.transforms import Bbox

from linviz.arrays import Floats

if TYPE_CHECKING:
    from linviz.plots.painter import Painter

_CELL = 0.2  # ems
_INK = 0.8  # the share of a line's height that letters reach
# Right, left, above, below, and then between them.
_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
_DIRECTIONS = _SIDES / np.hypot(*_SIDES.T)[:, None]
_NEAR, _FAR = (0.6, 0.85, 1.1), (1.4, 1.8, 2.3, 3.0)  # ems from the point to its label's edge


@dataclass(frozen=True, eq=False)
class Annotation:
    """A line of text, and the pixel that it names."""

    pixel: Floats
    text: str
    colour: str | None
    scale: float
    optional: bool  # one of many, and left out if there is no room close to its point


def paint_labels(painter: Painter) -> None:
    """Paint the frame's labels. Those that must be shown choose first, and then the others in their order."""
    if not painter.labels:
        return
    labels = sorted(painter.labels, key=lambda label: label.optional)
    sizes = np.array([painter.text_size(label.text, label.scale) for label in labels]) * (1, _INK)
    sizes[:, 0] += 0.2 * painter.em
    pixels, reach = np.array([label.pixel for label in labels]), sizes.max(axis=0) + _FAR[-1] * painter.em + 1
    around = np.clip(
        [np.fmin.reduce(pixels) - reach, np.fmax.reduce(pixels) + reach], painter.box.p0, painter.box.p1
    )
    occupancy = painter.obstacles.occupancy(Bbox(np.nan_to_num(around)), _CELL * painter.em)
    placed = np.zeros((0, 2, 2))  # the corners of each
    for label, size in zip(labels, sizes, strict=True):
        gaps = np.array(_NEAR if label.optional else _NEAR + _FAR)[:, None, None] * painter.em
        corners = (label.pixel + _DIRECTIONS * gaps + (_SIDES - 1) / 2 * size).reshape(-1, 2)
        overlap = occupancy.overlap(corners, size)
        meets = (corners[:, None] < placed[:, 1]) & (placed[:, 0] < corners[:, None] + size)
        overlap[meets.all(axis=2).any(axis=1)] = np.inf
        best = overlap.argmin()
        if overlap[best] == np.inf or (label.optional and overlap[best]):
            continue
        corner = corners[best]
        placed = np.append(placed, [(corner, corner + size)], axis=0)
        if overlap[best] or painter.style.greyscale or painter.style.grid:  # lines then stop short of it
            painter.erase(corner, size)
        painter.text(corner + size / 2, label.text, label.colour, (0.5, 0.5), label.scale)
