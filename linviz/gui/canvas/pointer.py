"""Where the hand is, and what is under it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.backend_bases import MouseButton, MouseEvent
from PySide6.QtCore import Qt

from linviz.arrays import Floats, Ints
from linviz.plots.plot import Plot

GRAB_POINT = 6.5  # typographic points
GRAB_LINE = 4.0
_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


@dataclass(frozen=True, eq=False)
class Pointer:
    place: Floats  # in data coordinates, kept inside the axes
    pixel: Floats  # physical, and not kept inside
    per_point: Floats  # data units in one typographic point, along each axis
    point: float  # pixels in one typographic point
    inside: bool
    button: MouseButton | None = None
    adding: bool = False  # Shift or Ctrl is down

    @classmethod
    def of(cls, event: MouseEvent, plot: Plot[Any]) -> Pointer:
        box, limits = plot.axes.bbox, plot.frame.limits
        pixel = np.array([event.x, event.y], dtype=float)
        share, point = (pixel - box.p0) / box.size, plot.figure.dpi / 72
        return cls(
            place=(limits.x[0], limits.y[0]) + share.clip(0, 1) * limits.size,
            pixel=pixel,
            per_point=np.divide(limits.size, box.size) * point,
            point=point,
            inside=bool(((share >= 0) & (share <= 1)).all()),
            button=event.button if isinstance(event.button, MouseButton) else None,
            # From Qt's event: matplotlib asks the application, whose idea of the keys can lag.
            adding=event.guiEvent is not None and bool(event.guiEvent.modifiers() & _ADDING),
        )

    def travelled_from(self, start: Pointer) -> float:
        """In typographic points."""
        return float(np.hypot(*(self.pixel - start.pixel))) / self.point

    def rows_within(self, radius: float, x: Floats, y: Floats) -> tuple[Ints, Floats]:
        """The points within `radius` typographic points, and how far each is."""
        reach = radius * self.per_point[0]
        rows = np.flatnonzero((x >= self.place[0] - reach) & (x <= self.place[0] + reach))
        with np.errstate(over="ignore"):
            distances = np.hypot(*((np.column_stack([x[rows], y[rows]]) - self.place) / self.per_point).T)
        return rows[distances <= radius], distances[distances <= radius]

    def nearest(self, x: Floats, y: Floats, radius: float = GRAB_POINT) -> int | None:
        rows, distances = self.rows_within(radius, x, y)
        return int(rows[::-1][distances[::-1].argmin()]) if len(rows) else None  # of equals, the newest

    @np.errstate(all="ignore")
    def touches(self, path: Floats) -> bool:
        """Whether a path in data coordinates passes under the pointer."""
        corners = (path - self.place) / self.per_point
        starts, strokes = corners[:-1], np.diff(corners, axis=0)
        along = (-(starts * strokes).sum(axis=1) / (strokes**2).sum(axis=1)).clip(0, 1)
        return bool((np.hypot(*(starts + along[:, None] * strokes).T) <= GRAB_LINE).any())
