"""The tabs and the view that they pick. One stack moves between the side panel and the large pane."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from linviz.analysis.views import VIEWS
from linviz.gui.appearance import Appearance
from linviz.gui.document import Document
from linviz.gui.views.player import PlaybackBar, Player
from linviz.gui.views.tabs import Tabs
from linviz.gui.views.view import View
from linviz.gui.widgets import row, without_margins
from linviz.scene.display import ViewName


class ViewStack(QWidget):
    """Holds the views that have been opened, and shows one of them beneath the tabs."""

    def __init__(self, document: Document, appearance: Appearance, player: Player) -> None:
        super().__init__()
        self._document, self._appearance, self._player = document, appearance, player
        self.opened: dict[ViewName, View[Any]] = {}
        self.current: View[Any] | None = None
        self.tabs, self.playback_bar = Tabs(), PlaybackBar(player, appearance)
        self._column = without_margins(QVBoxLayout(self), 3)
        self.tab_row = without_margins(QHBoxLayout(), 4)
        self.tab_row.addWidget(self.tabs, 1)
        self._column.addLayout(self.tab_row)
        self._playback_row = row(self.playback_bar)
        self._column.addWidget(self._playback_row)

    def show_controls(self, tabs: bool, playback: bool) -> None:
        """Set whether the tabs and the playback bar show."""
        self.tabs.setVisible(tabs)
        self._playback_row.setVisible(playback)

    def view(self, name: ViewName) -> View[Any]:
        """Return a view, importing its modules and making its widgets when it is first wanted."""
        if name not in self.opened:
            module = import_module(f"{__package__}.{VIEWS[name].module}")
            view = self.opened[name] = module.VIEW(self._document, self._appearance)
            view.step_wanted.connect(self._player.go_to)
            view.hide()
            self._column.insertWidget(1, view, 1)
        return self.opened[name]

    def set_current(self, name: ViewName | None) -> None:
        view = None if name is None else self.view(name)
        if view is not self.current:
            if self.current is not None:
                self.current.hide()
            if view is not None:
                view.show()
            self.current = view
