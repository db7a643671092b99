"""Adding, choosing and moving points with no mouse."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from linviz.analysis.adjustment import move_drawn_points
from linviz.arrays import Floats
from linviz.gui.canvas.point_gestures import with_point
from linviz.gui.document import Document
from linviz.plots.scatter import NO_ROWS
from linviz.scene.display import Limits
from linviz.scene.scene import Scene

KEYS = (
    ("Arrow keys", "Move the cross-hair, or the selected points"),
    ("Shift+Arrow keys", "The same, in fine steps"),
    ("Ctrl+Arrow keys", "Pan"),
    ("Enter or Space", "Add a point of the active class at the cross-hair"),
    ("Shift+Enter", "Add a point of the other class"),
    ("N, Shift+N", "Select the next or the previous point"),
    ("Esc", "Drop the selection, or cancel a drag"),
)
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Down: (0, -1),
    Qt.Key.Key_Up: (0, 1),
}
_STEP, _FINE_STEP = 0.04, 0.005  # of the view


class Keyboard:
    """Handles the keys that add, select and move points on the plane."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.cursor: Floats | None = None

    def press(self, event: QKeyEvent, limits: Limits) -> bool:
        """Whether the key meant something."""
        key, document = event.key(), self._document
        shift = Qt.KeyboardModifier.ShiftModifier in event.modifiers()
        if key in ARROWS:
            step = np.multiply(ARROWS[key], limits.size) * (_FINE_STEP if shift else _STEP)
            self._arrow(step, limits, pan=Qt.KeyboardModifier.ControlModifier in event.modifiers())
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            position = self.cursor = self._cursor_within(limits)
            code = document.scene.class_after(document.active_class) if shift else document.active_class
            document.edit_points("Add point", lambda scene: with_point(scene, position, code))
        elif key == Qt.Key.Key_N:
            self._select_next(-1 if shift else 1)
        elif key == Qt.Key.Key_Escape and (len(document.selected) or self.cursor is not None):
            self.cursor = None
            document.select(NO_ROWS)
        else:
            return False
        return True

    def _cursor_within(self, limits: Limits, step: Floats | float = 0.0) -> Floats:
        position = np.array(limits.centre) if self.cursor is None else self.cursor + step
        return np.asarray(position.clip(*np.transpose([limits.x, limits.y])))

    def _arrow(self, step: Floats, limits: Limits, pan: bool) -> None:
        document, rows = self._document, self._document.selected
        dx, dy = step.tolist()

        def moved(scene: Scene) -> Scene:
            across = np.sign(dx) if scene.axes.x.categorical else dx
            return move_drawn_points(scene, document.current_result, rows, across, dy)

        if pan:
            limits = limits.shifted(2 * dx, 0.0 if document.scene.axes.y is None else 2 * dy)
            if limits.drawable:
                document.show("Pan", merge_id="pan", limits=limits)
        elif len(rows):
            document.edit_points("Move points", moved, merge_id="move-points")
        else:
            self.cursor = self._cursor_within(limits, step)

    def _select_next(self, direction: int) -> None:
        document, self.cursor = self._document, None
        if count := len(document.scene.data):
            last = document.selected[-1] if len(document.selected) else min(0, -direction)
            document.select(np.array([(last + direction) % count]))
