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

_TIP = "Rows are the actual classes, and columns the predicted ones. The diagonal counts correct predictions."
_ACTUAL, _PREDICTED, _COUNTED = "actual", "predicted", "(training rows)"


class ConfusionMatrix(QWidget):
    """Counts of the training rows by actual and predicted class."""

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
        before, header = self.counts, (self._names, self._tints, self._longest_count)
        self.counts, self._names, self._tints = counts, names, tints
        cells = (
            f"actual {actual}, predicted {predicted}: {count}"
            for actual, row in zip(names, counts, strict=True)
            for predicted, count in zip(names, row, strict=True)
        )
        self.setAccessibleDescription("; ".join([_COUNTED, *cells]))
        if len(counts) != len(before):
            self.updateGeometry()
        if header != (names, tints, self._longest_count):
            self.update()
            return
        cell = self._cells()
        for row, column in np.argwhere(np.not_equal(counts, before)).tolist():
            self.update(cell(row, column).toAlignedRect())

    @property
    def _longest_count(self) -> str:
        """A string of zeros as wide as the largest count."""
        return re.sub(r"\d", "0", f"{max(map(max, self.counts), default=0):,}")

    @property
    def _row_height(self) -> int:
        return round(self.fontMetrics().height() * (1.55 if len(self.counts) <= 3 else 1.15))

    @property
    def _header_height(self) -> int:
        return 2 * self.fontMetrics().height() + 3

    def _cells(self) -> Callable[[int, int], QRectF]:
        """Return a function from a row and a column to the rectangle of their cell."""
        metrics, top, height = self.fontMetrics(), self._header_height, self._row_height
        needed = max(map(metrics.horizontalAdvance, [*distinct_parts(self._names), _COUNTED])) + 6
        left = min(needed, self.width() * (0.45 if len(self.counts) <= 2 else 0.3))
        width = (self.width() - left) / len(self.counts)
        return lambda row, column: QRectF(left + column * width, top + row * height, width - 2, height - 2)

    def sizeHint(self) -> QSize:
        return QSize(100, self._row_height * len(self.counts) + self._header_height)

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
                    rect = cell(row, column)
                    painter.fillRect(rect, QColor(self._tints[row]) if row == column else plain)
                    painter.setPen(palette.color(QPalette.ColorRole.WindowText if count else MUTED))
                    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, f"{count:,}")

    def _paint_headings(self, painter: QPainter, cell: Callable[[int, int], QRectF]) -> None:
        metrics, names, first = self.fontMetrics(), distinct_parts(self._names), cell(0, 0)
        line, columns_width = metrics.height(), self.width() - first.left()

        def write(rect: QRectF, text: str, alignment: Qt.AlignmentFlag) -> None:
            elided = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(rect.width())) or text[:1]
            painter.drawText(rect, alignment | Qt.AlignmentFlag.AlignVCenter, elided)

        left, centre = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter
        painter.setPen(self.palette().color(MUTED))
        write(QRectF(0, 0, self.width() / 2, line), _COUNTED, left)
        write(QRectF(first.left(), 0, columns_width, line), _PREDICTED, centre)
        write(QRectF(0, line, first.left(), line), _ACTUAL, left)
        painter.setPen(self.palette().color(QPalette.ColorRole.WindowText))
        for index, name in enumerate(names):
            write(QRectF(cell(0, index).left(), line, first.width(), line), name, centre)
            write(QRectF(0, cell(index, 0).top(), first.left() - 3, first.height()), name, left)


class ConfusionSection(Section):
    """A section that holds the confusion matrix. Its panel decides when it is visible."""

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
