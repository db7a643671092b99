"""Columns as a Qt table. Cells are formatted when they are looked at, so a million rows cost nothing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont

from linviz.analysis.numbers import number
from linviz.analysis.summary import short
from linviz.arrays import Ints, Mask
from linviz.data.dataset import Column

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ColumnsModel(QAbstractTableModel):
    typed = Signal(int, str, str)  # the table's row, the column's name, the text

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = ()
        self.order: Ints | None = None  # the table's row for each row on show; None: as they come
        self.marked: Mask | None = None  # by the table's rows
        self.mark_colour = QColor()
        self.editable = False
        self._own = 0  # the columns after these are predictions
        self._italic = QFont()
        self._italic.setItalic(True)

    def show(self, own: Sequence[Column], computed: Sequence[Column] = (), order: Ints | None = None) -> None:
        columns = (*own, *computed)
        reshaped = (len(columns), len(columns[0].values) if columns else 0) != (
            self.columnCount(),
            self.rowCount(),
        )
        if reshaped:
            self.beginResetModel()
        self.columns, self._own, self.order = columns, len(own), order
        if reshaped:
            self.marked = None
            self.endResetModel()
        elif columns:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)

    def table_rows(self, shown: Any) -> Any:
        return shown if self.order is None else self.order[shown]

    def shown_row(self, table_row: int) -> int:
        return table_row if self.order is None else int(np.argmax(self.order == table_row))

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns[0].values) if self.columns and not parent.isValid() else 0

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self.editable and index.column() < self._own else flags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.DisplayRole, _Role.EditRole):
            column, row = self.columns[index.column()], self.table_rows(index.row())
            text = column.text(row)
            if role == _Role.EditRole or column.labels is not None or not text:
                return text
            if index.column() >= self._own:
                return number(column.values[row], 4)
            return text if len(text) <= 10 else f"{column.values[row]:.6g}"
        if role == _Role.TextAlignmentRole and self.columns[index.column()].labels is None:
            return _RIGHT
        if role == _Role.FontRole and index.column() >= self._own:
            return self._italic
        if (
            role == _Role.BackgroundRole
            and self.marked is not None
            and self.marked[self.table_rows(index.row())]
        ):
            return self.mark_colour
        return None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        if value != self.data(index, _Role.EditRole):
            self.typed.emit(int(self.table_rows(index.row())), self.columns[index.column()].name, str(value))
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role != _Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return short(self.columns[section].name) if section < len(self.columns) else None
        return str(self.table_rows(section) + 1) if section < self.rowCount() else None
