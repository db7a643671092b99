"""A searchable list of a table's columns, with each one's kind and a small picture."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt, Slot
from PySide6.QtGui import QKeyEvent, QPainter, QPalette
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from linviz.data.dataset import Column
from linviz.data.outcomes import holds_classes
from linviz.gui.widgets import MUTED, Index, ems, tooltip, with_accessible_text
from linviz.wording import plural, shorten

NAME = Qt.ItemDataRole.UserRole
_BINS = 16


def describe_kind(column: Column) -> str:
    """Say in a word or two what a column holds."""
    if column.is_numeric:
        # The first rows nearly always settle it, without a pass over a million.
        empty = column.labels is None and np.isnan(column.values[:1_000]).all() and column.gaps.all()
        return "empty" if empty and len(column.values) else column.kind
    return plural(len(column.labels or ()), "{count} level", "{count} levels")


def histogram(column: Column) -> list[float]:
    """Return the heights of a column's bars, with 1 for the tallest. Each class or level gets its own."""
    values = column.values[~column.gaps]
    if not len(values):
        return []
    if holds_classes(column):
        counts = np.unique(values, return_counts=True)[1][:_BINS]
    else:
        numbers = column.numbers[~column.gaps]
        halves = numbers / 2 - numbers.min() / 2  # so that no difference overflows
        width = halves.max() / _BINS or 1.0
        if not (numbers % 1).any():  # as many whole numbers in each bar, or years would look uneven
            width = np.ceil(2 * width + 1 / _BINS) / 2
        counts = np.bincount(np.minimum(halves // width, _BINS - 1).astype(np.intp))
    heights: list[float] = (counts / counts.max()).tolist()
    return heights


class PictureDelegate(QStyledItemDelegate):
    """Paints a picture of each row's column. Only the rows in view are ever asked for."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(ems(8), ems(2.2))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        role = QPalette.ColorRole.HighlightedText if selected else QPalette.ColorRole.Link
        area = QRectF(option.rect).adjusted(4, 5, -8, -5)
        for bar in self.bars(index.sibling(index.row(), 0).data(NAME), area):
            painter.fillRect(bar, option.palette.color(role))

    def bars(self, name: str, area: QRectF) -> Iterable[QRectF]:
        """Return the rectangles to fill for a column."""
        raise NotImplementedError


class ColumnList(QTreeWidget):
    """A list of columns. Its `search` box narrows the list, and passes on the keys that move through it."""

    def __init__(self, headings: tuple[str, str, str], tip: str, picture: PictureDelegate) -> None:
        super().__init__()
        with_accessible_text(self, "Columns", tip)
        self.setToolTip("")
        self.setHeaderLabels(headings)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        picture.setParent(self)
        self.setItemDelegateForColumn(2, picture)
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionsMovable(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(1, ems(7.5))
        header.resizeSection(2, ems(10))
        self.search = with_accessible_text(QLineEdit(), "Search columns", "Type a part of a column's name.")
        self.search.setPlaceholderText("Search")
        self.search.textChanged.connect(self._narrow)
        self.search.installEventFilter(self)

    def add_column(self, name: str, kind: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self, [shorten(name, 200), kind])
        item.setData(0, NAME, name)
        item.setToolTip(0, tooltip(name))
        item.setForeground(1, self.palette().brush(MUTED))
        return item

    def items(self) -> list[QTreeWidgetItem]:
        return list(filter(None, map(self.topLevelItem, range(self.topLevelItemCount()))))

    def matches(self) -> list[QTreeWidgetItem]:
        """Return the rows that the search leaves, and that can be chosen."""
        return [item for item in self.items() if not item.isHidden() and not item.isDisabled()]

    @Slot(str)
    def _narrow(self, text: str) -> None:
        for item in self.items():
            item.setHidden(text.strip().casefold() not in item.data(0, NAME).casefold())
        matches = self.matches()
        if matches and self.currentItem() not in matches:
            self.setCurrentItem(matches[0])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self.search and isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            keys = Qt.Key
            if event.key() in (keys.Key_Up, keys.Key_Down, keys.Key_PageUp, keys.Key_PageDown):
                self.setFocus()
                return QApplication.sendEvent(self, event)
        return super().eventFilter(watched, event)

    def sizeHint(self) -> QSize:
        rows = min(max(self.topLevelItemCount(), 4), 11.5)
        return QSize(ems(36), round(rows * ems(2.2)) + self.header().sizeHint().height() + 6)
