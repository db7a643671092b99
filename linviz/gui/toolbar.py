"""The toolbar."""

from __future__ import annotations

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton, QWidget

from linviz.gui.commands import Commands
from linviz.gui.widgets import described, ems

_WIDTH_FOR_WORDS = 92  # ems


class ToolBar(QToolBar):
    def __init__(self, window: QWidget, commands: Commands, classes: QWidget) -> None:
        super().__init__("Tools", window, movable=False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._worded: list[QToolButton] = []
        self._add(commands["Open"], worded=True)
        self._add_menu(window, commands, "Samples", "Real tables, and generated points with live parameters.")
        for name in ("Undo", "Redo"):
            self._add(commands[name])
        self.addSeparator()
        for name in ("Point", "Brush", "Select", "Lasso", "Erase", "My line"):
            self._add(commands[name], worded=name != "Lasso")
        self.addSeparator()
        self.addWidget(classes)
        for name in ("Pan", "Fit to data", "Lock points", "Table"):
            self._add(commands[name])
        self.addSeparator()
        self._add_menu(window, commands, "Lessons", "Guided lessons, and writing your own.")
        self._add(commands["Present"], worded=True)

    def _add(self, action: QAction, worded: bool = False) -> QToolButton:
        self.addAction(action)
        button = self.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setAccessibleName(action.iconText())
        if worded:
            self._worded.append(button)
        return button

    def _add_menu(self, window: QWidget, commands: Commands, title: str, tip: str) -> None:
        menu = window.findChild(QMenu, title)
        assert menu is not None
        action = QAction(title, self)
        commands.give_icon(action, title.lower())
        button = described(self._add(action, worded=True), title, tip)
        action.triggered.connect(lambda: menu.popup(button.mapToGlobal(button.rect().bottomLeft())))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_words()

    def fit_words(self) -> None:
        self.setIconSize(QSize(ems(1.45), ems(1.45)))
        styles = Qt.ToolButtonStyle
        roomy = self.width() >= ems(_WIDTH_FOR_WORDS)
        for button in self._worded:
            button.setToolButtonStyle(styles.ToolButtonTextBesideIcon if roomy else styles.ToolButtonIconOnly)
