"""A mouse gesture on a canvas, from the press to the release, which makes one step of undo."""

from __future__ import annotations

from linviz.analysis.adjustment import with_view_limits
from linviz.arrays import Floats, Ints
from linviz.gui.canvas.pointer import Pointer
from linviz.gui.document import Document
from linviz.plots.scatter import NO_ROWS
from linviz.scene.scene import Scene


class Gesture:
    """A subclass says what a drag does, and what a click does if the pointer never moved."""

    name = ""  # in the Undo menu
    drag_threshold = 1.4  # typographic points that the pointer may wander in a click

    def __init__(self, document: Document, start: Pointer) -> None:
        self.document, self.start = document, start
        self._pressed_on = document.scene
        self.result = document.current_result  # points stay adjusted by this fit until the release
        self.base = with_view_limits(document.scene, self.result)
        self.outline: Floats | None = None
        self._dragging = False
        self._shown: Scene | None = None

    def drag(self, pointer: Pointer) -> None:
        raise NotImplementedError

    def click(self) -> None:
        pass

    def finish(self) -> None:
        if self._shown is not None:
            self.document.commit(self._shown, self.name)

    def show(self, scene: Scene, dragged: Ints = NO_ROWS) -> None:
        self.document.preview(scene, dragged)
        self._shown = self.document.scene

    @property
    def interrupted(self) -> bool:
        """Whether something else, such as Undo, changed the scene while the button was down."""
        return self.document.scene is not (self._shown or self._pressed_on)

    def move(self, pointer: Pointer) -> None:
        self._dragging = self._dragging or pointer.travelled_from(self.start) >= self.drag_threshold
        if self._dragging:
            self.drag(pointer)

    def release(self) -> None:
        if not self._dragging:
            self.click()
        self.finish()
