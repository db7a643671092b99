"""Gestures that add, move, erase and select points."""

from __future__ import annotations

import numpy as np

from linviz.analysis.adjustment import move_drawn_points
from linviz.arrays import Floats, Ints, Mask
from linviz.gui.canvas.gesture import Gesture
from linviz.gui.canvas.pointer import Pointer
from linviz.gui.document import Document
from linviz.plots.plane_state import PlaneState
from linviz.scene.edits import add_points, change_points, delete_points
from linviz.scene.positions import class_at_height
from linviz.scene.scene import Scene

BRUSH_RADIUS = 26.0  # typographic points
ERASER_RADIUS = 14.0
_DAB_SPACING = 5.0
_STENCIL_CELLS = 2  # in a typographic point


def class_for(scene: Scene, height: float, code: int) -> int:
    """Return the class that a click adds. With one feature, the height of the click picks it."""
    return class_at_height(scene, height, code) if scene.axes.y is None and scene.classes else code


def with_point(scene: Scene, position: Floats, code: int) -> Scene:
    """Add one point at a place on the plane."""
    return add_points(scene, position[0], position[1], class_for(scene, position[1], code))


class MovePoints(Gesture):
    """Points follow the pointer. With one feature, a single point also takes the class at its height."""

    def __init__(self, document: Document, start: Pointer, rows: Ints) -> None:
        super().__init__(document, start)
        self.name = "Move point" if len(rows) == 1 else "Move points"
        self._rows, self._from = rows, self.base

    def drag(self, pointer: Pointer) -> None:
        rows, (dx, dy) = self._rows, pointer.position - self.start.position
        scene = move_drawn_points(self._from, self.result, rows, dx, dy)
        own = int(scene.codes[rows[0]])
        takes_class = len(rows) == 1 and not scene.specification.trials  # there the height is a proportion
        if takes_class and (code := class_for(scene, pointer.position[1], own)) != own:
            scene = change_points(scene, rows, code=code)
        self.show(scene, rows)


class AddPoint(MovePoints):
    """The point appears at the press, and follows the mouse until the release."""

    def __init__(self, document: Document, start: Pointer, code: int) -> None:
        super().__init__(document, start, np.array([len(document.scene.data)]))
        self.name, self._from = "Add point", with_point(self.base, start.position, code)
        self.show(self._from, self._rows)


def _stroke(last: Pointer, pointer: Pointer, spacing: float) -> Floats:
    """Places from one event to the next, so that a quick mouse leaves no gaps."""
    length = np.hypot(*((pointer.position - last.position) / pointer.per_point))
    count = int(length / spacing)
    return np.asarray(
        last.position + np.arange(1, count + 1)[:, None] / max(count, 1) * (pointer.position - last.position)
    )


class Brush(Gesture):
    """Sprays points around the pointer's path."""

    name = "Brush points"
    drag_threshold = 0.0

    def __init__(self, document: Document, start: Pointer, code: int) -> None:
        super().__init__(document, start)
        self._code, self._last = class_for(self.base, start.position[1], code), start
        self._random = np.random.default_rng([len(self.base.data), *np.abs(start.pixel).astype(int)])
        self._spray(np.tile(start.position, (4, 1)))

    def drag(self, pointer: Pointer) -> None:
        if len(places := _stroke(self._last, pointer, _DAB_SPACING)):
            self._last = pointer
            self._spray(places)

    def _spray(self, places: Floats) -> None:
        x, y = (places + self._random.normal(size=places.shape) * self.start.per_point * BRUSH_RADIUS / 2).T
        scene = add_points(self.document.scene, x, y, self._code)
        self.show(scene, np.arange(len(self.base.data), len(scene.data)))


class Erase(Gesture):
    """Deletes the points that the pointer passes over."""

    name = "Erase points"
    drag_threshold = 0.0

    def __init__(self, document: Document, start: Pointer) -> None:
        super().__init__(document, start)
        self._last = start
        self.drag(start)

    def drag(self, pointer: Pointer) -> None:
        scene = self.document.scene
        points = PlaneState(scene, adjusted_by=self.result).points
        rows = pointer.rows_within(ERASER_RADIUS, points.x, points.y, self._last)
        self._last = pointer
        if len(rows):
            self.show(delete_points(scene, rows))


class SelectBox(Gesture):
    """Selects the points in a rectangle."""

    drag_threshold = 3.0

    def drag(self, pointer: Pointer) -> None:
        (left, top), (right, bottom) = self.start.position, pointer.position
        self.outline = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])

    def finish(self) -> None:
        rows = self.document.selected if self.start.adding else np.zeros(0, dtype=int)
        if self.outline is not None:
            points = PlaneState(self.base, adjusted_by=self.result).points
            x, y = points.x, points.y
            (left, bottom), (right, top) = self.outline.min(axis=0), self.outline.max(axis=0)
            chosen = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
            chosen[chosen] = self._encloses(x[chosen], y[chosen])
            chosen[rows] = True
            rows = np.flatnonzero(chosen)
        self.document.select(rows)

    def _encloses(self, x: Floats, y: Floats) -> Mask | bool:
        """Which of some points inside the outline's bounding box are inside the outline."""
        return True


class SelectLasso(SelectBox):
    """Dragging selects the points inside a freehand loop."""

    def drag(self, pointer: Pointer) -> None:
        self.outline = np.vstack(
            [self.start.position if self.outline is None else self.outline, pointer.position]
        )

    def _encloses(self, x: Floats, y: Floats) -> Mask | bool:
        """Through a stencil of the loop, which costs the same however many corners it has."""
        from PIL import Image, ImageDraw

        assert self.outline is not None
        origin, cell = self.outline.min(axis=0), self.start.per_point / _STENCIL_CELLS
        corners = ((self.outline - origin) / cell).astype(int)
        stencil = Image.new("1", tuple((corners.max(axis=0) + 1).tolist()))
        ImageDraw.Draw(stencil).polygon(corners.ravel().tolist(), fill=1)
        columns, rows = (
            ((values - origin[axis]) / cell[axis]).astype(int) for axis, values in enumerate((x, y))
        )
        inside: Mask = np.asarray(stencil)[rows, columns]
        return inside
