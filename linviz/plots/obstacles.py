"""What has been painted in a frame, so that a label or a legend can keep clear of it."""

from __future__ import annotations

from typing import Any

import numpy as np

from linviz.arrays import Array, Floats

_MAX_LINE_SAMPLES = 200_000


class Obstacles:
    """Collects markers, text and lines, in pixels. It does no work until room is asked for."""

    def __init__(self) -> None:
        self.marks: list[tuple[Floats, Floats | float]] = []  # centres, and half their width and height
        self.boxes: list[tuple[Floats, Floats]] = []  # of text: the same
        self.lines: list[tuple[Floats, float]] = []  # paths, and half their width

    def add_box(self, corner: Floats, size: Floats) -> None:
        """Add a rectangle, given its lower left corner."""
        self.boxes.append(((corner + size / 2)[None], size / 2))

    def occupancy(self, box: Any, cell: float, thinnest: float = 0.0) -> Occupancy:
        """Rasterise the obstacles within a Bbox, in square cells. Lines below a width are left out."""
        lines = [
            (_along(path, box, cell), half + cell / 2) for path, half in self.lines if 2 * half >= thinnest
        ]
        marks = [*self.marks, *self.boxes, *lines]
        lows = np.concatenate([np.zeros((0, 2)), *(centres - reach for centres, reach in marks)])
        highs = np.concatenate([np.zeros((0, 2)), *(centres + reach for centres, reach in marks)])
        inside = ((highs >= box.p0) & (lows <= box.p1)).all(axis=1)
        return Occupancy(box, cell, lows[inside], highs[inside])


class Occupancy:
    """A summed-area table of the cells that some rectangles touch, which tests any other in four look-ups."""

    def __init__(self, box: Any, cell: float, lows: Floats, highs: Floats) -> None:
        self._box, self._cell = box, cell
        self._shape = np.ceil(box.size / cell).astype(int) + 1
        (x0, y0), (x1, y1) = self._cells(lows, highs)
        width, height = self._shape + 1
        # Each rectangle is +1 and -1 at its corners, and the running sums fill it in.
        plus = np.bincount(np.append(x0 * height + y0, x1 * height + y1), minlength=width * height)
        minus = np.bincount(np.append(x0 * height + y1, x1 * height + y0), minlength=width * height)
        covered = (plus - minus).reshape(width, height).cumsum(axis=0).cumsum(axis=1) > 0
        self._table = np.zeros((width, height), dtype=np.int32)
        self._table[1:, 1:] = covered[:-1, :-1].cumsum(axis=0, dtype=np.int32).cumsum(axis=1)

    def _cells(self, lows: Floats, highs: Floats) -> tuple[Array, Array]:
        """The first cell of each rectangle, and the one after its last, each as rows of x and y."""
        first, last = (
            ((ends - self._box.p0) / self._cell).clip(0, self._shape - 1) for ends in (lows, highs)
        )
        return first.astype(int).T, last.astype(int).T + 1

    def overlap(self, corners: Floats, size: Floats) -> Floats:
        """Count the taken cells under rectangles with these lower left corners. Outside the box it is inf."""
        inside = ((corners >= self._box.p0) & (corners + size <= self._box.p1)).all(axis=1)
        corners = np.where(inside[:, None], corners, self._box.p0)
        (x0, y0), (x1, y1) = self._cells(corners, corners + size)
        table = self._table
        return np.where(inside, table[x1, y1] - table[x0, y1] - table[x1, y0] + table[x0, y0], np.inf)


def _along(path: Floats, box: Any, step: float) -> Floats:
    """Return points at most `step` apart along the part of a path that is within a Bbox."""
    starts, spans = path[:-1], np.diff(path, axis=0)
    with np.errstate(all="ignore"):  # Liang and Barsky's clipping; a level or upright segment divides by 0
        one, other = (box.p0 - step - starts) / spans, (box.p1 + step - starts) / spans
        enter = np.minimum(one, other).max(axis=1).clip(0)
        leave = np.maximum(one, other).min(axis=1).clip(None, 1)
    seen = enter <= leave  # which NaN is not
    starts, spans = starts[seen] + enter[seen, None] * spans[seen], (leave - enter)[seen, None] * spans[seen]
    lengths = np.hypot(*spans.T)
    counts = (lengths / max(step, lengths.sum() / _MAX_LINE_SAMPLES)).astype(int) + 2
    segment = np.repeat(np.arange(len(counts)), counts)
    shares = (np.arange(len(segment)) - (counts.cumsum() - counts)[segment]) / (counts - 1)[segment]
    return np.asarray(starts[segment] + shares[:, None] * spans[segment])
