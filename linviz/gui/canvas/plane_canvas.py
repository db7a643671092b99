"""The canvas in the middle of the window: it turns events into gestures, and the document into frames."""

from __future__ import annotations

from html import escape

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from linviz.analysis.my_line import with_default_line
from linviz.analysis.readout import describe_row
from linviz.gui.appearance import Appearance
from linviz.gui.canvas.gesture import Gesture
from linviz.gui.canvas.keyboard import Keyboard
from linviz.gui.canvas.live_canvas import LiveCanvas
from linviz.gui.canvas.pointer import Pointer
from linviz.gui.canvas.tools import TOOLS, Press, may_place_line, pan
from linviz.gui.canvas.without_selection import WithoutSelection
from linviz.gui.document import Document
from linviz.plots.plane import PlanePlot, needs_equal_scales
from linviz.plots.plane_state import PlaneState, ToolOverlay

# A result that comes within this many milliseconds shares a frame with the point that caused it.
_WAIT_FOR_RESULT = 16
_ZOOM_PER_NOTCH = 0.85


class PlaneCanvas(LiveCanvas[PlanePlot]):
    """Shows the plane, and starts a gesture of the current tool at each mouse press."""

    hovered = Signal(object, object)  # a place in data coordinates and the row there; either may be None
    tool_changed = Signal()
    points_menu_wanted = Signal(QPoint)
    axes_wanted = Signal()

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__(PlanePlot, appearance)
        self.document = document
        self.tool = "point"
        self.keyboard = Keyboard(document)
        self.without_selection = WithoutSelection(self, document)
        self.without_selection.changed.connect(self.redraw_within)
        self._gesture: Gesture | None = None
        self._pointer: Pointer | None = None
        self.setAccessibleName("Plane of points")
        self.setMinimumSize(200, 160)
        document.scene_changed.connect(self._on_scene)
        document.workspace_changed.connect(self._on_workspace)
        document.result_dropped.connect(self._refresh)
        document.others_changed.connect(self._on_other_lines)
        document.cloud_changed.connect(self._on_other_lines)
        document.selection_changed.connect(self._refresh)
        self.update_plot()

    def use_tool(self, name: str) -> None:
        self.tool, document = name, self.document
        self.setCursor(TOOLS[name].cursor)
        result = document.current_result
        if name == "line" and document.scene.my_line is None and result and may_place_line(document):
            document.commit(
                with_default_line(result, document.scene, self.plot.frame.limits), "Place my line"
            )
        self.tool_changed.emit()
        self.redraw_within()

    def zoom(self, factor: float, pixel: tuple[float, float] | None = None) -> None:
        """Zoom about a pixel, or the middle. Over one axis's labels, only that axis zooms."""
        scene, limits, box = self.document.scene, self.plot.frame.limits, self.plot.axes.bbox
        if self._gesture is not None:
            return
        share = np.full(2, 0.5) if pixel is None else (pixel - box.p0) / box.size
        x, y = ((limits.x[0], limits.y[0]) + share.clip(0, 1) * limits.size).tolist()
        by = tuple(1.0 if share[axis] < 0 and not needs_equal_scales(scene) else factor for axis in (0, 1))
        limits = limits.zoomed((x, y), (by[0], 1.0 if scene.axes.y is None else by[1]))
        if limits.drawable:
            self.document.show("Zoom", merge_id="zoom", limits=limits)
            self.update_plot()  # the next turn of the wheel starts from here

    def update_plot(self) -> None:
        document, tool, pointer = self.document, TOOLS[self.tool], self._pointer
        scene = document.scene
        result = document.current_result
        ring = (
            (pointer.position[0], pointer.position[1], tool.radius)
            if tool.radius and pointer is not None
            else None
        )
        cursor = self.keyboard.cursor
        marks = ToolOverlay(
            outline=None if self._gesture is None else self._gesture.outline,
            ring=ring,
            cursor=None if cursor is None else (cursor[0], cursor[1]),
            handles=self.tool == "line",
        )
        others = (*document.others, *self.without_selection.lines) if result is not None else ()
        gesture = None if self._gesture is None or self._gesture.interrupted else self._gesture
        self.plot.show(
            PlaneState(
                scene,
                result,
                others,
                document.selected,
                document.dragged,
                marks,
                standalone=self._appearance.presenting,
                adjusted_by=None if gesture is None else gesture.result,
                in_gesture=document.in_gesture,
                cloud=document.cloud,
            )
        )

    @Slot()
    def _on_scene(self) -> None:
        """The point does not wait for a result that is likely to be late."""
        expected = self.document.latency
        self.redraw_within(0 if 1000 * expected > 1.5 * _WAIT_FOR_RESULT else _WAIT_FOR_RESULT)

    @Slot()
    def _refresh(self) -> None:
        self.redraw_within(0 if self.document.idle else _WAIT_FOR_RESULT)

    @Slot()
    def _on_other_lines(self) -> None:
        """In a gesture the lines share a frame with the next move."""
        self.redraw_within(_WAIT_FOR_RESULT if self.document.in_gesture else 0)

    @Slot()
    def _on_workspace(self) -> None:
        self._gesture = self.keyboard.cursor = None
        self.update_plot()
        self.use_tool("line" if self.document.scene.my_line else "point")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (
            self._gesture is not None
            and not self._gesture.interrupted
            and event.button() != self._gesture.start.button
        ):
            return
        self.update_plot()
        pointer = self.pointer_of(event)
        press, self.keyboard.cursor = Press(self.document, self.plot, pointer), None
        self._gesture = None
        self._name_row(None)
        self.redraw_within(_WAIT_FOR_RESULT)
        if not pointer.inside:
            if pointer.is_double_click:
                self.axes_wanted.emit()
        elif pointer.button is Qt.MouseButton.MiddleButton:
            self._gesture = pan(press)
        elif pointer.button is Qt.MouseButton.RightButton and self._offers_menu(press):
            height = self.figure.bbox.height
            position = np.array([pointer.pixel[0], height - pointer.pixel[1]]) / self.device_pixel_ratio
            self.points_menu_wanted.emit(self.mapToGlobal(QPoint(*position.astype(int).tolist())))
        elif pointer.button in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            self._gesture = TOOLS[self.tool].start_gesture(press)

    def _offers_menu(self, press: Press) -> bool:
        """With the Point tool a right click adds a point, unless it is on one that is selected."""
        row = None if TOOLS[self.tool].radius else press.row()
        if row is not None and self.tool != "point" and row not in self.document.selected:
            self.document.select(np.array([row]))
        return row is not None and row in self.document.selected

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = self.pointer_of(event)
        self._pointer = pointer if pointer.inside else None
        if self._gesture is not None and self._gesture.interrupted:
            self._gesture = None
            self._refresh()
        if self._gesture is not None:
            self._gesture.move(pointer)
        else:
            self._hover(pointer)
        if TOOLS[self.tool].radius or (self._gesture is not None and self._gesture.outline is not None):
            self._refresh()

    def _hover(self, pointer: Pointer) -> None:
        if self.plot.data is None or self.plot.data.scene is not self.document.scene:
            self.update_plot()
        press, cursor = Press(self.document, self.plot, pointer), TOOLS[self.tool].cursor
        row = press.row() if pointer.inside else None
        self.hovered.emit(pointer.position if pointer.inside else None, row)
        self._name_row(row)
        if not pointer.inside:
            cursor = Qt.CursorShape.ArrowCursor
        elif self.tool == "point" and row is not None:
            cursor = Qt.CursorShape.OpenHandCursor
        elif self.tool == "point" and (press.on_boundary() or press.on_level_line()):
            cursor = Qt.CursorShape.SizeAllCursor
        if cursor != self.cursor().shape():
            self.setCursor(cursor)

    def _name_row(self, row: int | None) -> None:
        """Give the point under the pointer a tooltip, or take the last one away."""
        text = ""
        if row is not None:
            title, values = describe_row(self.document.scene, row)
            text = f"<qt><b>{escape(title)}</b><br>{'<br>'.join(map(escape, values))}</qt>"
        if text != self.toolTip():
            self.setToolTip(text)
            QToolTip.hideText()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture = self._gesture
        if gesture is not None and event.button() == gesture.start.button:
            self._gesture = None
            if not gesture.interrupted:
                gesture.release()
            self._refresh()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.hovered.emit(None, None)
        if TOOLS[self.tool].radius:
            self.redraw_within()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if notches := event.angleDelta().y() / 120:
            self.zoom(_ZOOM_PER_NOTCH ** max(-10, min(10, notches)), self.mouseEventCoords(event))

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            at = self.mapFromGlobal(
                event.globalPosition()
            )  # Qt leaves position() in the window's coordinates
            self.zoom(1 / max(0.2, 1 + event.value()), self.mouseEventCoords(at))
            return True
        return bool(super().event(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._gesture is not None:
            if event.key() == Qt.Key.Key_Escape:
                self._gesture = None
                self.document.cancel_gesture()
        elif self.keyboard.press(event, self.plot.frame.limits):
            self.update_plot()
            self.hovered.emit(self.keyboard.cursor, None)
        else:
            event.ignore()
            return
        self._refresh()
