"""The place for a large view in the middle of the window."""

from __future__ import annotations

from PySide6.QtCore import Slot
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from linviz.gui.document import Document
from linviz.gui.views.plot_view import Caption
from linviz.gui.widgets import PLAIN, ems, without_margins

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

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._follow()

    @Slot()
    def _follow(self) -> None:
        def fits(text: str) -> bool:
            return self.numbers.fontMetrics().horizontalAdvance(text) <= self.width() - ems(5.5)

        if self.numbers.isVisible():
            summary, result = self._document.summary, self._document.result
            parts = [f"{value} {caption}" for value, caption in summary.figures]
            figures = _DOT.join(next((parts[:n] for n in (3, 2) if fits(_DOT.join(parts[:n]))), parts[:1]))
            diverged = result is not None and result.status == "diverged" and result.shown is result.fit
            equation = summary.equation if "\n" not in summary.equation and fits(summary.equation) else ""
            lines = [summary.status] if diverged or not figures else [equation, figures]
            self.numbers.setText("\n".join(filter(None, lines)))
