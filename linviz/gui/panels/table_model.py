"""Columns as a Qt table. Cells are formatted when they are looked at, so a million rows cost nothing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QApplication

from linviz.analysis.numbers import number
from linviz.arrays import Array, Ints, Mask
from linviz.data.dataset import Column
from linviz.gui.widgets import MUTED, Index, tooltip
from linviz.wording import shorten

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ColumnsModel(QAbstractTableModel):
    """A Qt table model over columns, in any order of their rows."""

    typed = Signal(int, str, str)  # the table's row, the column's name, the text

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = ()
        self.order: Ints | None = None  # the table's row for each row on show; None: as they come
        self.marked: Mask | None = None  # by the table's rows
        self.mark_colour = QColor()
        self.exclusions: Array | None = None  # by the table's rows; those not 0 are greyed
        self.editable = False
        self._computed: Sequence[Column] = ()
        self._italic = QFont()
        self._italic.setItalic(True)

    def show(
        self, columns: Sequence[Column], computed: Sequence[Column] = (), order: Ints | None = None
    ) -> None:
        """Show `columns` in this order of rows. `computed` are those that hold predictions."""
        shape = len(columns[0].values) if columns else 0, len(columns)
        reshaped = shape != (self.rowCount(), self.columnCount())
        if reshaped:
            self.beginResetModel()
        self.columns, self._computed, self.order = columns, computed, order
        if reshaped:
            self.marked = None
            self.endResetModel()
        elif columns:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)

    def _is_computed(self, index: Index) -> bool:
        return self.columns[index.column()] in self._computed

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
        return flags | Qt.ItemFlag.ItemIsEditable if self.editable and not self._is_computed(index) else flags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.DisplayRole, _Role.EditRole):
            column, row = self.columns[index.column()], self.table_rows(index.row())
            text = column.text(row)
            if role == _Role.EditRole or column.labels is not None or not text:
                return text
            if column.kind != "number":
                return text.partition(".")[0] if column.kind == "date" else text  # to the second
            if self._is_computed(index):
                return number(column.values[row], 4)
            return text if len(text) <= 10 or text.isdecimal() else f"{column.values[row]:.6g}"
        if role == _Role.TextAlignmentRole and self.columns[index.column()].labels is None:
            return _RIGHT
        if role == _Role.ForegroundRole and self.exclusions is not None:
            return (
                QApplication.palette().color(MUTED) if self.exclusions[self.table_rows(index.row())] else None
            )
        if role == _Role.FontRole and self._is_computed(index):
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
        if orientation == Qt.Orientation.Vertical:
            shown = role == _Role.DisplayRole and 0 <= section < self.rowCount()
            return str(self.table_rows(section) + 1) if shown else None
        if role in (_Role.DisplayRole, _Role.ToolTipRole) and 0 <= section < len(self.columns):
            return (shorten if role == _Role.DisplayRole else tooltip)(self.columns[section].name)
        return None
