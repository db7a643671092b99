"""The confusion matrix, painted as one widget so that a hundred cells cost no more than four."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Slot
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPalette, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from linviz.analysis.summary import distinct_parts
from linviz.gui.appearance import Appearance
from linviz.gui.document import Document
from linviz.gui.sections import Section
from linviz.gui.widgets import MUTED, with_accessible_text
from linviz.plots.shading import output_class_colours

_TIP = "Rows are what the points are, and columns what the model calls them. The diagonal is right."
_MOST_WITH_WORDS = 2
_CORNER = "is ↓ called →"


class ConfusionMatrix(QWidget):
    def __init__(self) -> None:
        super().__init__()
        with_accessible_text(self, "Confusion matrix", _TIP)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.counts: list[list[int]] = []
        self._names: tuple[str, ...] = ()
        self._tints: tuple[str, ...] = ()

    def show_counts(self, counts: list[list[int]], names: tuple[str, ...], tints: tuple[str, ...]) -> None:
        if (counts, names, tints) == (self.counts, self._names, self._tints):
            return
        before, look = self.counts, (self._names, self._tints, self._longest_count)
        self.counts, self._names, self._tints = counts, names, tints
        rows = (
            f"{name}, called {', '.join(f'{n} {c}' for n, c in zip(names, row, strict=True))}"
            for name, row in zip(names, counts, strict=True)
        )
        self.setAccessibleDescription("; ".join(rows))
        if len(counts) != len(before):
            self.updateGeometry()
        if look != (names, tints, self._longest_count):
            self.update()
            return
        cell = self._cells()
        for row, column in np.argwhere(np.not_equal(counts, before)).tolist():
            self.update(cell(row, column).toAlignedRect())

    @property
    def _longest_count(self) -> str:
        """As wide as the largest."""
        return re.sub(r"\d", "0", f"{max(map(max, self.counts), default=0):,}")

    @property
    def _row_height(self) -> int:
        return round(self.fontMetrics().height() * (1.55 if len(self.counts) <= 3 else 1.15))

    @property
    def _is_wordy(self) -> bool:
        return len(self.counts) <= _MOST_WITH_WORDS

    def _sides(self) -> list[str]:
        return [f"is {name}" if self._is_wordy else name for name in distinct_parts(self._names)]

    def _cells(self) -> Callable[[int, int], QRectF]:
        """The place of the cell in each row and column."""
        metrics, wordy, height = self.fontMetrics(), self._is_wordy, self._row_height
        needed = max(map(metrics.horizontalAdvance, [*self._sides(), "" if wordy else _CORNER])) + 6
        left, top = min(needed, self.width() * (0.45 if wordy else 0.3)), metrics.height() + 3
        width = (self.width() - left) / len(self.counts)
        return lambda row, column: QRectF(left + column * width, top + row * height, width - 2, height - 2)

    def sizeHint(self) -> QSize:
        return QSize(100, self._row_height * len(self.counts) + self.fontMetrics().height() + 3)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.counts:
            return
        cell, palette, stale = self._cells(), self.palette(), event.rect()
        first, bold = cell(0, 0), QFont(self.font())
        bold.setWeight(QFont.Weight.DemiBold)
        widest = self.fontMetrics().horizontalAdvance(self._longest_count) * 1.15 + 2
        bold.setPointSizeF(bold.pointSizeF() * min(1, max(first.width(), 1) / widest))
        plain, region = palette.color(QPalette.ColorRole.AlternateBase), event.region()
        with QPainter(self) as painter:
            if stale.top() < first.top() or stale.left() < int(first.left()):
                self._paint_headings(painter, cell)
            painter.setFont(bold)
            for row, counts in enumerate(self.counts):
                if not region.intersects(cell(row, 0).toRect().adjusted(0, 0, self.width(), 0)):
                    continue
                for column, count in enumerate(counts):
                    place = cell(row, column)
                    painter.fillRect(place, QColor(self._tints[row]) if row == column else plain)
                    painter.setPen(palette.color(QPalette.ColorRole.WindowText if count else MUTED))
                    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, f"{count:,}")

    def _paint_headings(self, painter: QPainter, cell: Callable[[int, int], QRectF]) -> None:
        metrics, names, first = self.fontMetrics(), distinct_parts(self._names), cell(0, 0)
        roomy = max(metrics.horizontalAdvance(f"called {name}") for name in names) < first.width()
        y_pred = ("called " if roomy else "→ ") * self._is_wordy

        def write(place: QRectF, text: str, alignment: Qt.AlignmentFlag) -> None:
            fitted = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(place.width())) or text[:1]
            painter.drawText(place, alignment | Qt.AlignmentFlag.AlignVCenter, fitted)

        painter.setPen(self.palette().color(MUTED))
        left, middle = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter
        write(QRectF(0, 0, first.left(), first.top()), "" if self._is_wordy else _CORNER, left)
        for place, (name, side) in enumerate(zip(names, self._sides(), strict=True)):
            write(QRectF(cell(0, place).left(), 0, first.width(), first.top()), y_pred + name, middle)
            write(QRectF(0, cell(place, 0).top(), first.left() - 3, first.height()), side, left)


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
            tints = tuple(map(self._appearance.style.tint, output_class_colours(result)))
            self.matrix.show_counts(result.train.confusion.tolist(), result.shown.output_classes, tints)
