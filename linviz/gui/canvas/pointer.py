"""Where the mouse is, and what is under it."""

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
    """A mouse event: its position in pixels and in data coordinates, and its button."""

    position: Floats  # in data coordinates, kept inside the axes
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
            position=(limits.x[0], limits.y[0]) + share.clip(0, 1) * limits.size,
            pixel=pixel,
            per_point=np.divide(limits.size, box.size) * point,
            point=point,
            inside=bool(((share >= 0) & (share <= 1)).all()),
            button=event.button if isinstance(event.button, MouseButton) else None,
            # From Qt's event: matplotlib asks the application, whose idea of the keys can lag.
            adding=event.guiEvent is not None and bool(event.guiEvent.modifiers() & _ADDING),
        )

    def travelled_from(self, start: Pointer) -> float:
        """Return the distance from an earlier event, in typographic points."""
        return float(np.hypot(*(self.pixel - start.pixel))) / self.point

    def rows_within(self, radius: float, x: Floats, y: Floats, start: Pointer | None = None) -> Ints:
        """The points within `radius` typographic points of here, or of the stroke from `start` to here."""
        ends = np.array([self.position, (start or self).position])
        low, high = ends.min(axis=0) - radius * self.per_point, ends.max(axis=0) + radius * self.per_point
        rows = np.flatnonzero((x >= low[0]) & (x <= high[0]) & (y >= low[1]) & (y <= high[1]))
        across, up = self._offsets(x[rows], y[rows])
        back = (ends[1] - ends[0]) / self.per_point
        along = ((across * back[0] + up * back[1]) / max(float(back @ back), 1e-9)).clip(0, 1)
        near: Ints = rows[np.square(across - along * back[0]) + np.square(up - along * back[1]) <= radius**2]
        return near

    def nearest(self, x: Floats, y: Floats, radius: float = GRAB_POINT) -> int | None:
        rows = self.rows_within(radius, x, y)[::-1]  # of equals, the newest
        return int(rows[np.hypot(*self._offsets(x[rows], y[rows])).argmin()]) if len(rows) else None

    def _offsets(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        return (x - self.position[0]) / self.per_point[0], (y - self.position[1]) / self.per_point[1]

    @np.errstate(all="ignore")
    def touches(self, path: Floats) -> bool:
        """Whether a path in data coordinates passes under the pointer."""
        corners = (path - self.position) / self.per_point
        starts, strokes = corners[:-1], np.diff(corners, axis=0)
        along = (-(starts * strokes).sum(axis=1) / (strokes**2).sum(axis=1)).clip(0, 1)
        return bool((np.hypot(*(starts + along[:, None] * strokes).T) <= GRAB_LINE).any())
