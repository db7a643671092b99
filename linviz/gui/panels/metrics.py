"""The few numbers that say how good the fit is."""

from __future__ import annotations

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from linviz.gui.document import Document
from linviz.gui.widgets import MUTED, Label, without_margins


class MetricsRow(QWidget):
    """Three large values, each over its caption: side by side, or one above another."""

    def __init__(self, scale: float = 1.55, stacked: bool = False) -> None:
        super().__init__()
        grid = without_margins(QGridLayout(self))
        grid.setHorizontalSpacing(6)
        self._pairs = [(Label(scale=scale, wrap=False), Label(tone=MUTED, scale=0.95)) for _ in range(3)]
        for index, pair in enumerate(self._pairs):
            for line, label in enumerate(pair):
                label.setSizePolicy(QSizePolicy.Policy.Ignored, label.sizePolicy().verticalPolicy())
                label.setAlignment(Qt.AlignmentFlag.AlignTop)
                grid.addWidget(label, *((2 * index + line, 0) if stacked else (line, index)))
            if not stacked:
                grid.setColumnStretch(index, (6, 6, 7)[index])

    def set_text(self, figures: tuple[tuple[str, str], ...], suffix: str = "") -> None:
        for (value, caption), (number, words) in zip(self._pairs, figures, strict=False):
            value.setText(number)
            caption.setText(words + suffix)
        if self.isHidden() == bool(figures) or not figures:
            self.setVisible(bool(figures))


class KeyNumbers(QWidget):
    """Shows the equation and the main metrics while presenting, when the right panel is hidden."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._equation, self._figures, self._status = Label(), MetricsRow(stacked=True), Label(tone=MUTED)
        layout = without_margins(QVBoxLayout(self), 6)
        for widget in (self._equation, self._figures, self._status):
            layout.addWidget(widget)
        document.result_changed.connect(self._show)
        document.result_dropped.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    @Slot()
    def _show(self) -> None:
        if self.isVisible():
            summary = self._document.summary
            self._equation.set_text(summary.equation if len(summary.equation) < 60 else "")
            self._figures.set_text(summary.figures)
            tested = ", ".join(f"{value} {caption}" for value, caption in summary.test_figures[:2])
            self._status.set_text(
                f"Test set: {tested}" if tested else "" if summary.figures else summary.status
            )
