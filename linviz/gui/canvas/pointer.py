"""Where the mouse is, and what is under it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent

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
    button: Qt.MouseButton = Qt.MouseButton.NoButton
    adding: bool = False  # Shift or Ctrl is down
    is_double_click: bool = False

    @classmethod
    def of(cls, event: QMouseEvent, pixel: tuple[float, float], plot: Plot[Any]) -> Pointer:
        """Place an event, which is at a pixel of the figure, on the axes of a plot."""
        (low, high), limits = plot.axes.bbox.get_points(), plot.frame.limits
        whole, size, point = np.trunc(pixel), np.array(limits.size), plot.figure.dpi / 72
        share = (whole - low) / (high - low)
        return cls(
            position=share.clip(0, 1) * size + (limits.x[0], limits.y[0]),
            pixel=whole,
            per_point=size / (high - low) * point,
            point=point,
            inside=all(0 <= part <= 1 for part in share.tolist()),
            button=event.button(),
            adding=bool(event.modifiers() & _ADDING),
            is_double_click=event.type() == QEvent.Type.MouseButtonDblClick,
        )

    def travelled_from(self, start: Pointer) -> float:
        """Return the distance from an earlier event, in typographic points."""
        return math.dist(self.pixel, start.pixel) / self.point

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
