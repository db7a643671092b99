"""The confusion matrix, painted as one widget so that a hundred cells cost no more than four."""

from __future__ import annotations

from PySide6.QtCore import QRectF, QSize, Qt, Slot
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPalette, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from linviz.analysis.summary import distinct_parts
from linviz.gui.appearance import Appearance
from linviz.gui.document import Document
from linviz.gui.sections import Section
from linviz.gui.widgets import MUTED, described
from linviz.plots.shading import outcome_colours

_TIP = "Rows are what the points are, and columns what the model calls them. The diagonal is right."
_MOST_WITH_WORDS = 2
_CORNER = "is ↓ called →"


class ConfusionMatrix(QWidget):
    def __init__(self) -> None:
        super().__init__()
        described(self, "Confusion matrix", _TIP)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.counts: list[list[int]] = []
        self._names: tuple[str, ...] = ()
        self._tints: tuple[str, ...] = ()

    def show_counts(self, counts: list[list[int]], names: tuple[str, ...], tints: tuple[str, ...]) -> None:
        if (counts, names, tints) == (self.counts, self._names, self._tints):
            return
        if len(counts) != len(self.counts):
            self.updateGeometry()
        self.counts, self._names, self._tints = counts, names, tints
        rows = (
            f"{name}, called {', '.join(f'{n} {c}' for n, c in zip(names, row, strict=True))}"
            for name, row in zip(names, counts, strict=True)
        )
        self.setAccessibleDescription("; ".join(rows))
        self.update()

    @property
    def _row_height(self) -> int:
        return round(self.fontMetrics().height() * (1.55 if len(self.counts) <= 3 else 1.15))

    def sizeHint(self) -> QSize:
        return QSize(100, self._row_height * len(self.counts) + self.fontMetrics().height() + 3)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.counts:
            return
        size, metrics, palette = len(self.counts), self.fontMetrics(), self.palette()
        wordy = size <= _MOST_WITH_WORDS
        names = distinct_parts(self._names)
        sides = [f"is {name}" if wordy else name for name in names]
        left = min(
            max(map(metrics.horizontalAdvance, sides if wordy else [*sides, _CORNER])) + 6,
            self.width() * (0.45 if wordy else 0.3),
        )
        top, width, height = metrics.height() + 3, (self.width() - left) / size, self._row_height
        centred, bold = Qt.AlignmentFlag.AlignCenter, QFont(self.font())
        bold.setWeight(QFont.Weight.DemiBold)
        widest = metrics.horizontalAdvance(f"{max(map(max, self.counts)):,}") * 1.15 + 4
        bold.setPointSizeF(bold.pointSizeF() * min(1, width / widest))

        called = "called" if max(metrics.horizontalAdvance(f"called {n}") for n in names) < width - 3 else "→"

        def fitted(text: str, room: float) -> str:
            return metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(room) - 3) or text[:1]

        with QPainter(self) as painter:
            painter.setPen(palette.color(MUTED))
            if not wordy:
                painter.drawText(QRectF(0, 0, left, top), Qt.AlignmentFlag.AlignVCenter, _CORNER)
            for place, name in enumerate(names):
                heading = fitted(f"{called} {name}" if wordy else name, width)
                painter.drawText(QRectF(left + place * width, 0, width, top), centred, heading)
                side = QRectF(0, top + place * height, left, height)
                painter.drawText(side, Qt.AlignmentFlag.AlignVCenter, fitted(sides[place], left))
            painter.setFont(bold)
            for row, counts in enumerate(self.counts):
                for column, count in enumerate(counts):
                    cell = QRectF(left + column * width, top + row * height, width - 2, height - 2)
                    plain = palette.color(QPalette.ColorRole.AlternateBase)
                    painter.fillRect(cell, QColor(self._tints[row]) if row == column else plain)
                    painter.setPen(palette.color(QPalette.ColorRole.WindowText if count else MUTED))
                    painter.drawText(cell, centred, f"{count:,}")


class ConfusionSection(Section):
    """Whoever holds it decides when it shows."""

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__("Confusion matrix", "Which classes are mistaken for which.")
        self._document, self._appearance = document, appearance
        self.matrix = ConfusionMatrix()
        self.add(self.matrix)
        document.result_changed.connect(self._show)
        appearance.changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    @Slot()
    def _show(self) -> None:
        result = self._document.result
        if not self.isVisible() or result is None:
            return
        if result.shown is None or result.train is None or result.train.confusion is None:
            self.matrix.show_counts([], (), ())
        else:
            tints = tuple(map(self._appearance.style.tint, outcome_colours(result)))
            self.matrix.show_counts(result.train.confusion.tolist(), result.shown.outcomes, tints)
