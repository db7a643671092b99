"""What the window gains while presenting."""

from __future__ import annotations

from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtWidgets import QBoxLayout, QMenu

from linviz.gui.menus import WindowParts
from linviz.gui.panels.compare import CompareMenu
from linviz.gui.popups import add_choice
from linviz.gui.presenting.bar import PresentingBar
from linviz.gui.presenting.headline import Headline


class PresentingScreen(QObject):
    """Puts the headline above `column` and the bar beneath it, and knows which side panels are wanted."""

    panels_changed = Signal()

    def __init__(self, parts: WindowParts, column: QBoxLayout, show_menu: QMenu) -> None:
        super().__init__(parts.window)
        self._parts, self._column, self._show_menu = parts, column, show_menu
        self.wants_controls = self.wants_results = False
        self._build()
        parts.appearance.changed.connect(self._rebuild)

    def _build(self) -> None:
        self.headline = Headline(self._parts.document)
        self.bar = PresentingBar(self._parts, self._more_menu())
        self._parts.files.recovery.failed.connect(self.headline.show_warning)
        self._column.insertWidget(0, self.headline)
        self._column.addWidget(self.bar)

    def _remove_widgets(self) -> None:
        for widget in (self.headline, self.bar):
            self._column.removeWidget(widget)
            widget.hide()
            widget.deleteLater()

    @Slot()
    def _rebuild(self) -> None:
        """Make the widgets again, since they keep the sizes and icons that they were made with."""
        self._remove_widgets()
        self._build()

    def close(self) -> None:
        self._parts.appearance.changed.disconnect(self._rebuild)
        self._remove_widgets()
        self.deleteLater()

    def _more_menu(self) -> QMenu:
        commands, menu = self._parts.commands, QMenu()
        menu.addActions([commands[name] for name in ("undo", "redo", "open", "adjust-generated-points")])
        menu.addSeparator()
        menu.addMenu(CompareMenu(self._parts.document, menu))
        menu.addMenu(self._show_menu)
        add_choice(menu, "All controls", self._toggle_controls, self.wants_controls)
        add_choice(menu, "All results", self._toggle_results, self.wants_results)
        menu.addSeparator()
        menu.addActions(self._parts.window.menuBar().actions())
        menu.addSeparator()
        menu.addAction("Stop presenting\tEsc", self._parts.toggle_presenting)
        return menu

    def _toggle_controls(self) -> None:
        self.wants_controls = not self.wants_controls
        self.panels_changed.emit()

    def _toggle_results(self) -> None:
        self.wants_results = not self.wants_results
        self.panels_changed.emit()
