"""The two places for a view in the middle of the window."""

from __future__ import annotations

from PySide6.QtCore import Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from linviz.gui.appearance import Appearance
from linviz.gui.document import Document
from linviz.gui.views.plot_view import Caption
from linviz.gui.views.scores import StandIn
from linviz.gui.widgets import PLAIN, ems, flush

_MAX_EQUATION_LENGTH = 56
_DOT = " · "


class LargePane(QWidget):
    """Holds the enlarged view beside the plane.

    It can head the view with the key numbers, since in a narrow window the right panel makes way.
    """

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.numbers = Caption(2)
        self.numbers.setForegroundRole(PLAIN)
        self.column, self.top = flush(QVBoxLayout(self), 4), flush(QHBoxLayout(), 6)
        self.column.setContentsMargins(8, 6, 10, 6)
        self.column.addLayout(self.top)
        self.top.addWidget(self.numbers, 1)
        document.result_changed.connect(self._follow)
        self.numbers.hide()
        self.hide()

    def show_numbers(self, visible: bool) -> None:
        self.numbers.setVisible(visible)
        self._follow()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    @Slot()
    def _follow(self) -> None:
        if self.numbers.isVisible():
            summary, result = self._document.summary, self._document.result
            parts = [f"{value} {caption}" for value, caption in summary.figures]
            fits = self.numbers.fontMetrics().horizontalAdvance(_DOT.join(parts)) <= self.width() - ems(5.5)
            figures = _DOT.join(parts if fits else parts[:2])
            troubled = result is not None and result.status == "diverged" and result.shown is result.fit
            equation = summary.equation if len(summary.equation) <= _MAX_EQUATION_LENGTH else ""
            lines = [summary.status] if troubled or not figures else [equation, figures]
            self.numbers.setText("\n".join(filter(None, lines)))


class CentralPane(QWidget):
    """Takes the plane's place with a Scores view, which it makes when it is first shown."""

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__()
        self._document, self._appearance = document, appearance
        self.view: StandIn | None = None
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 4)
        document.result_changed.connect(self._pass_on)  # a view made later would hear of it after the window

    @Slot()
    def _pass_on(self) -> None:
        if self.view is not None:
            self.view.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self.view is None:
            self.view = StandIn(self._document, self._appearance)
            self._document.result_changed.disconnect(self.view.refresh)
            self.view.caption.setIndent(ems(0.8))
            self._column.addWidget(self.view)
            self.view.show()
