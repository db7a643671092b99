"""The input in which a feature's held value is typed or picked."""

from __future__ import annotations

import math

from PySide6.QtCore import QEvent, QObject, Qt, Slot
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from linviz.analysis.readout import format_held
from linviz.data.errors import DataError
from linviz.gui.document import Document
from linviz.gui.inputs import ComboBox, is_shortcut
from linviz.gui.widgets import with_accessible_text, without_margins
from linviz.scene.scene import Scene
from linviz.wording import quoted, shorten

UNDO_TEXT = "Change held value"


class HeldInput(QWidget):
    """A box for a number, or a picker for a level. Its owner says when to show a feature's value."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document, self.column = document, ""
        self._shown: object = None
        self.box, self.levels = QLineEdit(), ComboBox()
        self.box.setAlignment(Qt.AlignmentFlag.AlignRight)
        row = without_margins(QHBoxLayout(self))
        row.addWidget(self.box)
        row.addWidget(self.levels)
        self.box.installEventFilter(self)
        self.box.editingFinished.connect(self._typed)
        self.levels.currentIndexChanged.connect(self._picked)

    def show_feature(self, name: str) -> None:
        """Show a feature's held value. While that stays the same, what is being typed is left alone."""
        scene = self._document.scene
        if name not in scene.features:
            return
        if name != self.column:
            self.column, self._shown = name, None
            with_accessible_text(
                self.box, f"{name} held at", "Type a value, or clear it to go back to the mean."
            )
            with_accessible_text(self.levels, f"{name} level", f"The level at which {name} is held.")
        column, value = scene.data[name], scene.held_values[name]
        if isinstance(value, str):
            levels = column.levels_in(scene.partition.training_index)
            if self._shown != (value, levels):
                self._shown = value, levels
                self.levels.set_items(((level, shorten(level, 24)) for level in levels), value)
        elif self._shown != value:
            self._shown = value
            text = format_held(scene, name)
            self.box.setText(f"{value:.4g}" if "×" in text else text)  # 5e-06 can be edited, and 5×10⁻⁶ not
            self.box.setCursorPosition(0)
        self.box.setHidden(isinstance(value, str))
        self.levels.setVisible(isinstance(value, str))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keep shortcuts out of the box, unless it holds a date or a duration, which may have letters."""
        if is_shortcut(event, lambda: self.box) and self._document.scene.data[self.column].kind == "number":
            event.ignore()
            return True
        return False

    @Slot()
    def _typed(self) -> None:
        if not self.box.isModified() or self.column not in self._document.scene.features:
            return
        name, text = self.column, self.box.text()
        self.box.setModified(False)

        def holding(scene: Scene) -> Scene:
            value = scene.data[name].parse(text)
            scene = scene.with_held(name, None if math.isnan(value) else value)
            if not math.isnan(value) and scene.held_values[name] != value:
                raise DataError(f"The transform of {quoted(name)} cannot take {quoted(text)}.")
            return scene

        self._document.edit(UNDO_TEXT, holding)
        self._shown = None
        self.show_feature(name)

    @Slot()
    def _picked(self) -> None:
        if self.column in (scene := self._document.scene).features:
            self._document.commit(scene.with_held(self.column, self.levels.currentData()), UNDO_TEXT)
