"""The lock that keeps stray clicks from changing the points, and the tool that goes with it."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QObject, Slot
from PySide6.QtWidgets import QMenu

from linviz.gui.canvas.plane_canvas import PlaneCanvas
from linviz.gui.commands import Commands
from linviz.gui.document import Document


class Lock(QObject):
    """Locking picks the Select tool, and unlocking the Point tool."""

    def __init__(self, parent: QObject, document: Document, canvas: PlaneCanvas) -> None:
        super().__init__(parent)
        self._document, self._canvas = document, canvas

    def add_command(self, commands: Commands, menu: QMenu) -> None:
        tip = (
            "While the points are locked, no click adds, moves or erases one. The question can still change."
        )
        self._action = commands.add(menu, "lock", "&Lock points", lambda: None, ["Ctrl+L"], tip, "lock", True)
        self._action.setIconText("Lock")
        self._action.toggled.connect(self._on_toggled)
        self._document.committed.connect(self._follow_scene)
        self._document.workspace_changed.connect(self._on_work)

    @Slot()
    def pick_tool(self) -> None:
        # A locked lesson keeps the Point tool, with which students drag the boundary.
        selects = self._document.scene.locked and not self._document.workspace.is_lesson
        self._canvas.use_tool("select" if selects else "point")

    @Slot(bool)
    def _on_toggled(self, locked: bool) -> None:
        self._action.setIconText("Locked" if locked else "Lock")
        if locked != self._document.scene.locked:
            self._document.commit(replace(self._document.scene, locked=locked), "Lock or unlock points")
            self.pick_tool()

    @Slot()
    def _follow_scene(self) -> None:
        if self._action.isChecked() != self._document.scene.locked:  # as after Undo
            self._action.toggle()
            self.pick_tool()

    @Slot()
    def _on_work(self) -> None:
        """Show the lock of the work just opened. A lesson, or a hand-placed line, picks its own tool."""
        self._action.setChecked(self._document.scene.locked)
        if not self._document.workspace.is_lesson and self._document.scene.my_line is None:
            self.pick_tool()
