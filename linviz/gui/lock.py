"""The lock that keeps stray clicks from changing the points, and the tool that goes with it."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QObject, Slot
from PySide6.QtWidgets import QMenu

from linviz.gui.canvas.plane_canvas import PlaneCanvas
from linviz.gui.commands import Commands
from linviz.gui.document import Document


class Lock(QObject):
    """The Lock command. Locking picks the Select tool, and unlocking the Point tool."""

    def __init__(self, parent: QObject, document: Document, canvas: PlaneCanvas) -> None:
        super().__init__(parent)
        self._document, self._canvas = document, canvas
        self._locked = False  # when the tool was last picked

    def add_command(self, commands: Commands, menu: QMenu) -> None:
        tip = (
            "While the points are locked, no click adds, moves or erases one. The question can still change."
        )
        self._action = commands.add(menu, "lock", "&Lock points", self._toggle, ["Ctrl+L"], tip, "lock", True)
        self._action.setIconText("Lock")
        self._action.toggled.connect(lambda locked: self._action.setIconText("Locked" if locked else "Lock"))
        self._document.committed.connect(self._follow_scene)
        self._document.refused.connect(self._follow_scene)
        self._document.workspace_changed.connect(self._on_workspace_changed)

    @Slot()
    def pick_tool(self) -> None:
        # A locked lesson keeps the Point tool, with which students drag the boundary.
        selects = self._document.scene.locked and not self._document.workspace.is_lesson
        self._canvas.use_tool("select" if selects else "point")

    def _toggle(self) -> None:
        scene = self._document.scene
        self._document.commit(replace(scene, locked=not scene.locked), "Lock or unlock points")

    @Slot()
    def _follow_scene(self) -> None:
        was_locked, self._locked = self._locked, self._document.scene.locked
        self._action.setChecked(self._locked)
        if self._locked != was_locked:
            self.pick_tool()

    @Slot()
    def _on_workspace_changed(self) -> None:
        """Pick the tool for the work just opened. A lesson, or a hand-placed line, picks its own."""
        self._locked = self._document.scene.locked
        if not self._document.workspace.is_lesson and self._document.scene.my_line is None:
            self.pick_tool()
