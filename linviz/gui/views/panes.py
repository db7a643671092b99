"""The place for a large view in the middle of the window."""

from __future__ import annotations

from PySide6.QtCore import Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from linviz.gui.document import Document
from linviz.gui.views.plot_view import Caption
from linviz.gui.widgets import PLAIN, ems, without_margins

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
        self.column, self.top = without_margins(QVBoxLayout(self), 4), without_margins(QHBoxLayout(), 6)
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
