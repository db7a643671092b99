"""The tools of the toolbar: which gesture a press begins."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt

from linviz.analysis.my_line import can_place
from linviz.gui.canvas.gesture import Gesture
from linviz.gui.canvas.line_gestures import MoveThreshold, Pan, PlaceLine
from linviz.gui.canvas.point_gestures import (
    BRUSH_RADIUS,
    ERASER_RADIUS,
    AddPoint,
    Brush,
    Erase,
    MovePoints,
    SelectBox,
    SelectLasso,
    with_point,
)
from linviz.gui.canvas.pointer import GRAB_LINE, GRAB_POINT, Pointer
from linviz.gui.document import Document
from linviz.plots.model_lines import height_of
from linviz.plots.plane import PlanePlot
from linviz.plots.scatter import MAX_DECORATED, NO_ROWS


@dataclass(frozen=True)
class Press:
    """A pointer over the plane, with what it would take hold of."""

    document: Document
    plot: PlanePlot
    pointer: Pointer

    @property
    def code(self) -> int:
        """The active class or, for the right button, the next one."""
        other = self.pointer.button is Qt.MouseButton.RightButton
        active = self.document.active_class
        return self.document.scene.class_after(active) if other else active

    def row(self) -> int | None:
        """The row whose point is drawn under the pointer."""
        assert self.plot.data is not None
        points = self.plot.data.points
        return self.pointer.nearest(points.x, points.y, GRAB_POINT * self.plot.style.weight)

    def on_boundary(self) -> bool:
        result = self.document.current_result
        return (
            result is not None
            and result.threshold is not None
            and result.scene.group_column is None
            and self.pointer.touches(self.plot.model_path())
        )

    def on_level_line(self) -> bool:
        result = self.document.current_result
        if (
            result is None
            or result.shown is None
            or result.threshold is None
            or result.scene.axes.y is not None
        ):
            return False
        gap = abs(height_of(result.shown, result.threshold) - self.pointer.position[1])
        return bool(gap <= GRAB_LINE * self.pointer.per_point[1])


def pan(press: Press) -> Gesture:
    return Pan(press.document, press.pointer, press.plot.frame.limits)


def _grab(press: Press, row: int) -> Gesture | None:
    """Select a point, and move it together with any that are selected with it."""
    document, selected = press.document, press.document.selected
    if press.pointer.adding:
        document.select(np.setxor1d(selected, [row]))
        return None
    if row not in selected:
        document.select(np.array([row]))
    return None if document.scene.locked else MovePoints(document, press.pointer, document.selected)


def _point(press: Press) -> Gesture | None:
    document, pointer, result = press.document, press.pointer, press.document.current_result
    if pointer.button is Qt.MouseButton.LeftButton:
        row, on_level = press.row(), press.on_level_line()
        # In a crowd there is a point under every pixel, and the line could never be taken.
        line_first = row is None or len(document.scene.data) > MAX_DECORATED
        if result is not None and line_first and (on_level or press.on_boundary()):

            def add() -> None:
                document.edit_points(
                    "Add point", lambda scene: with_point(scene, pointer.position, press.code)
                )

            return MoveThreshold(document, pointer, result, on_level, add)
        if row is not None:
            return _grab(press, row)
    document.select(NO_ROWS)
    return AddPoint(document, pointer, press.code) if document.may_change_points() else pan(press)


def _brush(press: Press) -> Gesture | None:
    return Brush(press.document, press.pointer, press.code) if press.document.may_change_points() else None


def _erase(press: Press) -> Gesture | None:
    return Erase(press.document, press.pointer) if press.document.may_change_points() else None


def _selecting(gesture: type[SelectBox]) -> Callable[[Press], Gesture | None]:
    def start_gesture(press: Press) -> Gesture | None:
        row = press.row()
        crowded = len(press.document.scene.data) > MAX_DECORATED
        if row is None or (crowded and row not in press.document.selected):
            return gesture(press.document, press.pointer)
        return _grab(press, row)

    return start_gesture


def may_place_line(document: Document) -> bool:
    """Whether a line can be drawn by hand on these axes. If not, the user is told why."""
    if not can_place(document.scene):
        document.refused.emit("My line needs each axis to be a numeric term of the model by itself.")
    return can_place(document.scene)


def _my_line(press: Press) -> Gesture | None:
    result, pointer, handles = press.document.current_result, press.pointer, press.plot.handles()
    if result is None or not may_place_line(press.document):
        return None
    handle = pointer.nearest(handles[:, 0], handles[:, 1], 1.5 * GRAB_POINT)
    pivot = None if len(handles) and pointer.touches(press.plot.model_path()) else pointer.position
    if handle is not None:
        pivot = handles[1 - handle]
    return PlaceLine(press.document, pointer, result, press.plot.frame.limits, pivot, handles)


@dataclass(frozen=True)
class Tool:
    """A tool of the toolbar: its texts, its shortcut, and the gesture that a press starts."""

    title: str
    key: str
    tip: str
    start_gesture: Callable[[Press], Gesture | None]
    cursor: Qt.CursorShape = Qt.CursorShape.CrossCursor
    radius: float | None = None


TOOLS = {
    "point": Tool(
        "Point",
        "P",
        "Click to add a point. Drag a point to move it, or the boundary to move the threshold.",
        _point,
    ),
    "brush": Tool(
        "Brush",
        "B",
        "Spray many points at once.",
        _brush,
        radius=BRUSH_RADIUS,
    ),
    "select": Tool(
        "Select",
        "S",
        "Drag a box around points to move, relabel, copy or delete them. Shift adds to the selection.",
        _selecting(SelectBox),
    ),
    "lasso": Tool(
        "Lasso",
        "O",
        "Draw a loop around points to select them. Shift adds to the selection.",
        _selecting(SelectLasso),
    ),
    "erase": Tool("Erase", "E", "Rub points out.", _erase, radius=ERASER_RADIUS),
    "line": Tool(
        "My line",
        "L",
        "Place a line by hand and see how it scores, then reveal the best fit.",
        _my_line,
    ),
    "pan": Tool(
        "Pan",
        "M",
        "Drag the plane around. The middle button does this with any tool.",
        pan,
        Qt.CursorShape.OpenHandCursor,
    ),
}
