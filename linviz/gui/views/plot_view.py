"""A view that is a picture, with a caption and the mouse and keys to work it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QSizePolicy

from linviz.analysis.views.calculator import MAX_DRAWN_POINTS, F, random_subset
from linviz.arrays import Ints
from linviz.gui.appearance import Appearance
from linviz.gui.canvas.gesture import Gesture
from linviz.gui.canvas.keyboard import ARROWS
from linviz.gui.canvas.live_canvas import LiveCanvas
from linviz.gui.canvas.pointer import Pointer
from linviz.gui.document import Document
from linviz.gui.live_fit import same_model
from linviz.gui.views.view import View
from linviz.gui.widgets import MUTED, Label, ems, tooltip, with_accessible_text
from linviz.plots.scatter import NO_ROWS
from linviz.plots.views.view_plot import ViewPlot, ViewState
from linviz.scene.scene import Scene


class Drag(Gesture):
    """A gesture in a view, defined by two functions.

    `change` gives the scene for a position of the pointer, or None if it has dealt with the move itself.
    Without `click`, a click makes the change that a drag to there would.
    """

    drag_threshold = 2.0

    def __init__(
        self,
        document: Document,
        start: Pointer,
        name: str,
        change: Callable[[Scene, Pointer], Scene | None],
        click: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(document, start)
        self.name, self._change, self._click = name, change, click

    def drag(self, pointer: Pointer) -> None:
        if (scene := self._change(self.base, pointer)) is not None:
            self.show(scene)

    def click(self) -> None:
        if self._click is None:
            self.drag(self.start)
        else:
            self._click()


class _Canvas(LiveCanvas[Any]):
    pressed = Signal(object)  # a Pointer
    moved = Signal(object)
    released = Signal(object)  # the button

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed.emit(self.pointer_of(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.moved.emit(self.pointer_of(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit(event.button())

    def sizeHint(self) -> QSize:
        return QSize(ems(20), ems(12))

    def minimumSizeHint(self) -> QSize:
        return QSize(ems(12), ems(11))


class Caption(Label):
    """A label of a fixed height, so that live numbers never resize the picture above it."""

    def __init__(self, lines: int) -> None:
        super().__init__(tone=MUTED, scale=0.92)
        self._lines = lines
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(ems(8), self._lines * self.fontMetrics().lineSpacing() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def heightForWidth(self, width: int) -> int:
        return self.sizeHint().height()


class PlotView(View[F]):
    """A view that shows a plot. A subclass adds its controls and `caption` beneath the canvas."""

    hint = ""  # what the mouse and the keys can do
    caption_lines = 2

    def __init__(self, document: Document, appearance: Appearance, plot: type[ViewPlot[F]]) -> None:
        super().__init__(document, appearance, plot.calculator())
        self.canvas = _Canvas(plot, appearance)
        self.caption = Caption(self.caption_lines)
        self.gesture: Gesture | None = None
        self.column.addWidget(self.canvas, 1)
        self.canvas.pressed.connect(self._on_press)
        self.canvas.moved.connect(self._on_move)
        self.canvas.released.connect(self._on_release)
        self.canvas.installEventFilter(self)
        with_accessible_text(self.canvas, "Picture", self.hint)
        document.selection_changed.connect(self._on_selection)

    @property
    def plot(self) -> ViewPlot[F]:
        plot: ViewPlot[F] = self.canvas.plot
        return plot

    @property
    def idle(self) -> bool:
        return super().idle and self.canvas.idle

    def start_gesture(self, view_data: F, pointer: Pointer) -> Gesture | None:
        """Return the gesture that a mouse press starts. By default it selects the point under it."""
        self.pick(view_data, pointer)
        return None

    def on_arrow_key(self, view_data: F, across: float, up: float) -> None:
        """Handle an arrow key. A step is 1, or less with Shift."""

    def on_enter_key(self, view_data: F) -> None:
        """Handle the Enter key."""

    def describe(self, view_data: F) -> str:
        """Describe the plot for a screen reader."""
        return view_data.caption

    def redraw(self) -> None:
        self._update_plot()
        if self.isVisible():
            self.canvas.redraw()
        caption = "" if isinstance(self.view_data, str) else self.view_data.caption
        self.caption.setText(caption)
        if not self.document.in_gesture:
            said = (
                self.view_data
                if isinstance(self.view_data, str)
                else f"{self.describe(self.view_data)} {self.hint}"
            )
            self.canvas.setAccessibleDescription(said)
            self.caption.setToolTip(caption and tooltip(caption))  # a long one may be cut short

    def _update_plot(self) -> None:
        view_data, document = self.view_data, self.document
        selected: Ints = NO_ROWS
        if not isinstance(view_data, str) and (len(document.dragged) or document.has_selection):
            rows = document.dragged if len(document.dragged) == 1 else document.selected
            marked = document.scene.data.ids[rows[random_subset(len(rows), MAX_DRAWN_POINTS)]]
            selected = view_data.result.rows.find(view_data.result.scene.data.rows_of(marked))
        self.plot.data = ViewState(view_data, selected, steady=document.in_gesture)

    @Slot()
    def _on_selection(self) -> None:
        if self.isVisible():
            self._update_plot()
            self.canvas.redraw_within(30)

    def pick(self, view_data: F, pointer: Pointer) -> None:
        rows, x, y = self.plot.drawn_rows(view_data)
        if not len(rows):
            return
        document, result, nearest = self.document, view_data.result, pointer.nearest(x, y)
        ids = result.scene.data.ids[result.rows.in_table[rows[[] if nearest is None else [nearest]]]]
        picked = document.scene.data.rows_of(ids)
        document.select(np.setxor1d(document.selected, picked) if pointer.adding else picked)

    def current(self) -> F | None:
        """Return the view's data, unless it is of another model than the scene now has."""
        view_data = self.plot.view_data
        return (
            view_data
            if view_data is not None and same_model(view_data.result.scene, self.document.scene)
            else None
        )

    def _on_press(self, pointer: Pointer) -> None:
        if (view_data := self.current()) is not None and pointer.button is Qt.MouseButton.LeftButton:
            self.gesture = self.start_gesture(view_data, pointer)

    def _on_move(self, pointer: Pointer) -> None:
        if self.gesture is not None and not self.gesture.interrupted:
            self.gesture.move(pointer)

    def _on_release(self, button: Qt.MouseButton) -> None:
        if self.gesture is not None and button is Qt.MouseButton.LeftButton:
            gesture, self.gesture = self.gesture, None
            if not gesture.interrupted:
                gesture.release()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        key, view_data = event.key(), self.current()
        if self.gesture is not None:
            if key == Qt.Key.Key_Escape:
                self.gesture = None
                self.document.cancel_gesture()
        elif view_data is not None and key in ARROWS:
            step = 0.2 if Qt.KeyboardModifier.ShiftModifier in event.modifiers() else 1.0
            self.on_arrow_key(view_data, ARROWS[key][0] * step, ARROWS[key][1] * step)
        elif view_data is not None and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.on_enter_key(view_data)
        else:
            event.ignore()  # on to the window, which matplotlib's own handler would prevent
        return True
