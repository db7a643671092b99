"""A small table of text, painted as one widget so that its numbers can change in every frame."""

from __future__ import annotations

import html
import math
from collections.abc import Sequence
from statistics import median

from PySide6.QtCore import QEvent, QRect, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QSizePolicy, QToolTip

from linviz.analysis.coefficient_grid import GridRow
from linviz.gui.widgets import MUTED, PLAIN, ems

_LEFT, _RIGHT = (
    Qt.AlignmentFlag.AlignVCenter | side for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
_GAP = 0.7  # ems between columns
_FEWEST_ROWS = 4
_OUTSIZE = 1.4  # times the median length of the cells in a column


def _indent(row: GridRow) -> int:
    return ems(0.8) if row.indented else 0


class TextGrid(QAbstractScrollArea):
    """Headings over rows. The first column takes the spare room, and the others are aligned to the right.

    A name that has no room beside its numbers gets a line of its own above them. Before it comes to
    that, a cell that is far longer than the rest of its column takes room from its own row alone.
    """

    selection_changed = Signal()
    reshaped = Signal()  # it has another number of lines

    def __init__(self, most_rows: int) -> None:
        super().__init__()
        self.headings: Sequence[str] = ("",)
        self.rows: Sequence[GridRow] = ()
        self.selected: int | None = None  # the key of a row
        self._most_rows = self._row_limit = most_rows
        self._lines: list[GridRow] = []
        self._long_names: set[str] = set()
        self._widths: list[int] = []
        self._longest: list[float] = []  # for each column, the letters of a cell that may widen it
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setBackgroundRole(QPalette.ColorRole.Window)

    def set_rows(self, headings: Sequence[str], rows: Sequence[GridRow]) -> None:
        """Show other rows. While the shape stays, columns only widen, so that live numbers do not jitter."""
        if (headings, rows) == (self.headings, self.rows):
            return
        same_shape = (headings, len(rows)) == (self.headings, len(self.rows))
        same_names = {row.cells[0] for row in rows} == {row.cells[0] for row in self.rows}
        self.headings, self.rows = headings, rows
        if not same_shape:
            self.selected = None
        if not (same_shape and same_names):
            self._measure()
        before = self._lines
        self._break_lines()
        if self._widen_columns() or not (same_shape and same_names) or len(before) != len(self._lines):
            self.viewport().update()
            return
        first = self.verticalScrollBar().value()
        for line, (old, new) in enumerate(zip(before[first:], self._lines_in_view(), strict=False), start=1):
            if old != new:  # a drag among many points changes few digits
                self.viewport().update(self._box_of(line))

    def take_spare_height(self, pixels: int) -> None:
        """Show as many more rows as fit in these pixels or, if they are negative, as many fewer."""
        rows = min(len(self._lines), self._row_limit) + pixels // self._row_height
        self._row_limit = min(max(rows, _FEWEST_ROWS), self._most_rows)
        self.updateGeometry()

    def _measure(self) -> None:
        """Give each column the width of its longest cell, and find the names that then have no room."""
        numbered = [row for row in self.rows if len(row.cells) > 1]
        _, *columns = zip(self.headings, *(row.cells for row in numbered), strict=True)
        advance, width = self.fontMetrics().horizontalAdvance, self.viewport().width()
        widest = {row.cells[0]: row for row in sorted(numbered, key=lambda row: len("".join(row.cells)))}
        for outsize in (math.inf, _OUTSIZE):
            self._longest = [
                max(len(cells[0]), outsize * (median(map(len, cells)) or 1)) for cells in columns
            ]
            self._widths = [
                self._width_of(max((cell for cell in cells if len(cell) <= longest), key=len))
                for cells, longest in zip(columns, self._longest, strict=True)
            ]
            self._long_names = {
                name for name, row in widest.items() if advance(name) > self._room(row, width)
            }
            if not self._long_names:
                break

    def _break_lines(self) -> None:
        count, self._lines = len(self._lines), []
        for row in self.rows:
            if len(row.cells) > 1 and row.cells[0] in self._long_names:
                self._lines += row._replace(cells=row.cells[:1]), row._replace(cells=("", *row.cells[1:]))
            else:
                self._lines.append(row)
        if count != len(self._lines):
            self.updateGeometry()
            self._fit_scroll_bar()
            self.reshaped.emit()

    def _width_of(self, cell: str) -> int:
        return self.fontMetrics().horizontalAdvance(cell) + ems(_GAP)

    def _widths_in(self, row: GridRow) -> list[int]:
        """The pixels that each of the row's numbers takes: its column's, or more if it is outsize."""
        return [
            width if len(cell) <= longest else max(width, self._width_of(cell))
            for cell, width, longest in zip(row.cells[1:], self._widths, self._longest, strict=False)
        ]

    @property
    def _row_height(self) -> int:
        return round(self.fontMetrics().height() * 1.25)

    @property
    def _rows_in_view(self) -> int:
        return max(1, self.height() // self._row_height - 1)

    def sizeHint(self) -> QSize:
        return QSize(ems(20), (1 + min(len(self._lines), self._row_limit)) * self._row_height + 1)

    def minimumSizeHint(self) -> QSize:
        return QSize(ems(10), self.sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure()
        self._break_lines()
        self._fit_scroll_bar()
        self._scroll_to_selected()

    def _fit_scroll_bar(self) -> None:
        self.verticalScrollBar().setRange(0, max(0, len(self._lines) - self._rows_in_view))
        self.verticalScrollBar().setPageStep(self._rows_in_view)

    def _lines_in_view(self) -> list[GridRow]:
        first = self.verticalScrollBar().value()
        return self._lines[first : first + self._rows_in_view + 1]

    def _box_of(self, line: int) -> QRect:
        height = self._row_height
        return QRect(0, line * height, self.viewport().width(), height)

    def _widen_columns(self) -> bool:
        """Make room for the cells in view, and return whether any column grew."""
        before = list(self._widths)
        for cells in (self.headings, *(row.cells for row in self._lines_in_view())):
            for column, cell in enumerate(cells[1:]):
                if len(cell) <= self._longest[column]:
                    self._widths[column] = max(self._widths[column], self._width_of(cell))
        return self._widths != before

    def paintEvent(self, event: QPaintEvent) -> None:
        height, region = self._row_height, event.region()
        if region.intersects(self._box_of(0)):  # all of it, as after a scroll that may bring wider cells
            self._widen_columns()
        with QPainter(self.viewport()) as painter:
            for line, row in enumerate([GridRow(tuple(self.headings)), *self._lines_in_view()]):
                if region.intersects(box := self._box_of(line)):
                    self._paint_row(painter, row, box)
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
        for cell, width in reversed(list(zip(row.cells[1:], self._widths_in(row), strict=True))):
            painter.drawText(box, _RIGHT, cell)
            box.setRight(box.right() - width)

    def _room(self, row: GridRow, width: int) -> int:
        """The pixels that the row's name has before it would run into its own number."""
        numbers = sum(self._widths_in(row)[1:]) + self._width_of(row.cells[1]) if len(row.cells) > 1 else 0
        return width - _indent(row) - numbers

    def _name_in(self, row: GridRow, width: int) -> str:
        return self.fontMetrics().elidedText(
            row.cells[0], Qt.TextElideMode.ElideMiddle, self._room(row, width)
        )

    def _row_at(self, y: int) -> GridRow | None:
        line = y // self._row_height
        index = self.verticalScrollBar().value() + line - 1
        return self._lines[index] if line > 0 and index < len(self._lines) else None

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
        keys = [row.key for row in self.rows if row.key is not None]
        if step is None or not keys:
            super().keyPressEvent(event)
            return
        place = keys.index(self.selected) + step if self.selected in keys else 0
        self.select(keys[min(max(place, 0), len(keys) - 1)])
        self._scroll_to_selected()

    def _scroll_to_selected(self) -> None:
        lines = [line for line, row in enumerate(self._lines) if row.key == self.selected]
        if lines and self.selected is not None:
            bar = self.verticalScrollBar()
            bar.setValue(min(max(bar.value(), lines[-1] - self._rows_in_view + 1), lines[0]))
