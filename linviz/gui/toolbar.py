"""The toolbar."""

from __future__ import annotations

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton, QWidget

from linviz.gui.commands import Commands, plain_text
from linviz.gui.panels.classes import ClassBar
from linviz.gui.popups import pop_up_below
from linviz.gui.widgets import ems, with_accessible_text

# The buttons that have words beside their icons, in the order in which they give them up for lack of room.
_WITH_TEXT = (
    *("open", "present", "lessons", "tool-erase", "tool-select"),
    *("tool-brush", "tool-point", "samples", "tool-line", "lock"),
)


class ToolBar(QToolBar):
    """The window's toolbar. Its buttons drop their text one by one as the window narrows."""

    def __init__(self, window: QWidget, commands: Commands, classes: ClassBar) -> None:
        super().__init__("Tools", window, movable=False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._classes = classes
        self._buttons: dict[str, QToolButton] = {}
        self._add(commands["open"])
        self._add_menu(
            window, commands, "samples", "Samples", "Real tables, and generated points with live parameters."
        )
        for name in ("undo", "redo"):
            self._add(commands[name])
        self.addSeparator()
        for name in ("point", "brush", "select", "lasso", "erase", "line"):
            self._add(commands[f"tool-{name}"])
        self._add(commands["lock"]).setAccessibleName("Lock points")
        commands["lock"].toggled.connect(self.update_button_texts)
        self.addSeparator()
        self.addWidget(classes)
        for name in ("tool-pan", "fit-to-data", "table"):
            self._add(commands[name])
        self.addSeparator()
        self._add_menu(window, commands, "lessons", "Lessons", "Guided lessons, and writing your own.")
        self._add(commands["present"])

    def _add(self, action: QAction) -> QToolButton:
        self.addAction(action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setAccessibleName(plain_text(action))
        self._buttons[action.objectName()] = button
        return button

    def _add_menu(self, window: QWidget, commands: Commands, name: str, title: str, tip: str) -> None:
        menu = window.findChild(QMenu, name)
        assert menu is not None
        action = QAction(title, self)
        action.setObjectName(name)
        commands.set_icon(action, name)
        button = with_accessible_text(self._add(action), title, tip)
        action.triggered.connect(lambda: pop_up_below(menu, button))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.update_button_texts()

    def update_button_texts(self) -> None:
        if self.iconSize() != (size := QSize(ems(1.45), ems(1.45))):
            self.setIconSize(size)
            QTimer.singleShot(0, self, self.update_button_texts)  # the buttons take their new sizes later
        for name in _WITH_TEXT:
            self._buttons[name].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for name in _WITH_TEXT:
            buttons = sum(button.sizeHint().width() + 1 for button in self._buttons.values())
            if buttons + self._classes.width_for_names() + ems(3) <= self.width():
                break
            self._buttons[name].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
