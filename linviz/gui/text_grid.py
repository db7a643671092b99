"""A small table of text, painted as one widget so that its numbers can change in every frame."""

from __future__ import annotations

import html
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRect, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QSizePolicy, QToolTip

from linviz.analysis.coefficient_grid import GridRow
from linviz.gui.widgets import MUTED, PLAIN, ems

_LEFT, _RIGHT = (
    Qt.AlignmentFlag.AlignVCenter | side for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
_GAP = 0.7  # ems between columns


def _indent(row: GridRow) -> int:
    return ems(0.8) if row.indented else 0


class TextGrid(QAbstractScrollArea):
    """Headings over rows. The first column takes the spare room, and the others are aligned to the right."""

    selection_changed = Signal()

    def __init__(self, most_rows: int) -> None:
        super().__init__()
        self.headings: Sequence[str] = ("",)
        self.rows: Sequence[GridRow] = ()
        self.selected: int | None = None  # the key of a row
        self._most_rows = most_rows
        self._widths: list[int] = []
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setBackgroundRole(QPalette.ColorRole.Window)

    def set_rows(self, headings: Sequence[str], rows: Sequence[GridRow]) -> None:
        """Show other rows. While the shape stays, columns only widen, so that live numbers do not jitter."""
        reshaped = (headings, len(rows)) != (self.headings, len(self.rows))
        self.headings, self.rows = headings, rows
        if reshaped:
            self.selected, self._widths = None, [0] * (len(headings) - 1)
            self.updateGeometry()
            self._fit_scroll_bar()
        self.viewport().update()

    @property
    def _row_height(self) -> int:
        return round(self.fontMetrics().height() * 1.25)

    @property
    def _rows_in_view(self) -> int:
        return max(1, self.height() // self._row_height - 1)

    def sizeHint(self) -> QSize:
        return QSize(ems(20), (1 + min(len(self.rows), self._most_rows)) * self._row_height + 1)

    def minimumSizeHint(self) -> QSize:
        return QSize(ems(10), self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._widths = [0] * len(self._widths)  # the text size may have changed
        self._fit_scroll_bar()

    def _fit_scroll_bar(self) -> None:
        self.verticalScrollBar().setRange(0, max(0, len(self.rows) - self._rows_in_view))
        self.verticalScrollBar().setPageStep(self._rows_in_view)

    def paintEvent(self, event: QPaintEvent) -> None:
        first, height, metrics = self.verticalScrollBar().value(), self._row_height, self.fontMetrics()
        shown = [GridRow(tuple(self.headings)), *self.rows[first : first + self._rows_in_view + 1]]
        for row in shown:
            for column, cell in enumerate(row.cells[1:]):
                self._widths[column] = max(self._widths[column], metrics.horizontalAdvance(cell) + ems(_GAP))
        with QPainter(self.viewport()) as painter:
            for line, row in enumerate(shown):
                self._paint_row(painter, row, QRect(0, line * height, self.viewport().width(), height))
            painter.setPen(self.palette().color(QPalette.ColorRole.Mid))
            painter.drawLine(0, height - 1, self.viewport().width(), height - 1)

    def _paint_row(self, painter: QPainter, row: GridRow, box: QRect) -> None:
        if row.key is not None and row.key == self.selected:
            tint = self.palette().color(QPalette.ColorRole.Highlight)
            tint.setAlpha(50)
            painter.fillRect(box, tint)
        painter.setPen(self.palette().color(MUTED if row.key is None else PLAIN))
        name = self._name_in(row, box.width())
        painter.drawText(box.adjusted(_indent(row), 0, 0, 0), _LEFT, name)
        for cell, width in reversed(list(zip(row.cells[1:], self._widths, strict=False))):
            painter.drawText(box, _RIGHT, cell)
            box.setRight(box.right() - width)

    def _name_in(self, row: GridRow, width: int) -> str:
        """The row's first cell, shortened if it would run into its own number."""
        name, *numbers = row.cells
        metrics, room = self.fontMetrics(), width - _indent(row)
        if numbers:
            room -= sum(self._widths[1:]) + metrics.horizontalAdvance(numbers[0]) + ems(_GAP)
        return metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room)

    def _row_at(self, y: int) -> GridRow | None:
        line = y // self._row_height
        index = self.verticalScrollBar().value() + line - 1
        return self.rows[index] if line > 0 and index < len(self.rows) else None

    def viewportEvent(self, event: QEvent) -> bool:
        """Give a shortened name in full as the tooltip."""
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            row = self._row_at(event.y())
            if row is not None and self._name_in(row, self.viewport().width()) != row.cells[0]:
                QToolTip.showText(event.globalPos(), f"<p>{html.escape(row.cells[0])}</p>", self)
                return True
        return super().viewportEvent(event)

    def select(self, key: int | None) -> None:
        self.selected = key
        self.viewport().update()
        self.selection_changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self._row_at(int(event.position().y()))
        key = None if row is None else row.key
        self.select(None if key == self.selected else key)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key()))
        lines = {row.key: line for line, row in enumerate(self.rows) if row.key is not None}
        if step is None or not lines:
            super().keyPressEvent(event)
            return
        keys = list(lines)
        key = keys[
            0 if self.selected not in keys else min(max(keys.index(self.selected) + step, 0), len(keys) - 1)
        ]
        bar = self.verticalScrollBar()
        bar.setValue(min(max(bar.value(), lines[key] - self._rows_in_view + 1), lines[key]))
        self.select(key)
