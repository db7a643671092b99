"""The toolbar."""

from __future__ import annotations

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton, QWidget

from linviz.gui.commands import Commands
from linviz.gui.panels.classes import ClassBar
from linviz.gui.widgets import ems, with_accessible_text

# The buttons that have words beside their icons, in the order in which they give them up for lack of room.
_WORDED = ("Open", "Present", "Lessons", "Erase", "Select", "Brush", "Point", "Samples", "My line")


class ToolBar(QToolBar):
    def __init__(self, window: QWidget, commands: Commands, classes: ClassBar) -> None:
        super().__init__("Tools", window, movable=False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._classes = classes
        self._buttons: dict[str, QToolButton] = {}
        self._add(commands["Open"])
        self._add_menu(window, commands, "Samples", "Real tables, and generated points with live parameters.")
        for name in ("Undo", "Redo"):
            self._add(commands[name])
        self.addSeparator()
        for name in ("Point", "Brush", "Select", "Lasso", "Erase", "My line"):
            self._add(commands[name])
        self.addSeparator()
        self.addWidget(classes)
        for name in ("Pan", "Fit to data", "Lock points", "Table"):
            self._add(commands[name])
        self.addSeparator()
        self._add_menu(window, commands, "Lessons", "Guided lessons, and writing your own.")
        self._add(commands["Present"])

    def _add(self, action: QAction) -> QToolButton:
        self.addAction(action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        name = action.iconText().rstrip("…")  # Qt 6.9 leaves it on
        button.setAccessibleName(name)
        self._buttons[name] = button
        return button

    def _add_menu(self, window: QWidget, commands: Commands, title: str, tip: str) -> None:
        menu = window.findChild(QMenu, title)
        assert menu is not None
        action = QAction(title, self)
        commands.give_icon(action, title.lower())
        button = with_accessible_text(self._add(action), title, tip)
        action.triggered.connect(lambda: menu.popup(button.mapToGlobal(button.rect().bottomLeft())))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_words()

    def fit_words(self) -> None:
        if self.iconSize() != (size := QSize(ems(1.45), ems(1.45))):
            self.setIconSize(size)
            QTimer.singleShot(0, self, self.fit_words)  # the buttons take their new sizes only later
        for name in _WORDED:
            self._buttons[name].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for name in _WORDED:
            buttons = sum(button.sizeHint().width() + 1 for button in self._buttons.values())
            if buttons + self._classes.width_for_names() + ems(3) <= self.width():
                break
            self._buttons[name].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
