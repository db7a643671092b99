"""The import preview's table model, and its list of guesses that can be reversed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QSignalBlocker, Qt, Signal, Slot
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from linviz.arrays import Array
from linviz.data.dataset import Column, Dataset
from linviz.gui.panels.table_model import ColumnsModel
from linviz.gui.widgets import Index, Label, tooltip, with_accessible_text, without_margins
from linviz.wording import quoted, shorten

_Role = Qt.ItemDataRole
_MAX_LINES = 4


class PreviewModel(ColumnsModel):
    """Greys the excluded rows, and gives a column's kind below its name and its notes as the tooltip."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._exclusions: Array | None = None

    def show_data(self, data: Dataset) -> None:
        self._replace(data.columns, data.exclusions)

    def show_lines(self, lines: Sequence[str]) -> None:
        """Show the text of a file that cannot be read as a table."""
        self._replace(
            [Column("As it is written", np.arange(len(lines)), tuple(lines))] if lines else [], None
        )

    def _replace(self, columns: Sequence[Column], exclusions: Array | None) -> None:
        self.beginResetModel()
        self.columns, self._exclusions = columns, exclusions
        self.endResetModel()

    def _is_excluded(self, row: int) -> bool:
        return self._exclusions is not None and 0 <= row < self.rowCount() and bool(self._exclusions[row])

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role == _Role.ForegroundRole and self._is_excluded(index.row()):
            return QApplication.palette().color(QPalette.ColorRole.PlaceholderText)
        return super().data(index, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role == _Role.DisplayRole and self._is_excluded(section):
                return f"{section + 1} (excluded)"
        elif role == _Role.DisplayRole and self._exclusions is not None and 0 <= section < len(self.columns):
            column = self.columns[section]
            return f"{shorten(column.name)}\n{'date?' if column.ambiguity else column.kind}"
        elif role == _Role.ToolTipRole and 0 <= section < len(self.columns) and self.columns[section].notes:
            return tooltip(" ".join(self.columns[section].notes))
        return super().headerData(section, orientation, role)


class GuessList(QWidget):
    """A check box for each column in which a gap code was guessed or labels were merged."""

    changed = Signal()

    def __init__(self, kept: Sequence[str]) -> None:
        super().__init__()
        self.kept = tuple(kept)  # the columns whose box is cleared, for `ReadOptions.keep`
        self.list = with_accessible_text(
            QListWidget(), "Guesses", "Clear a box to keep that column as it is written."
        )
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(self._toggle)
        layout = without_margins(QVBoxLayout(self), 3)
        layout.addWidget(Label("Guesses. Clear a box to keep that column as it is written."))
        layout.addWidget(self.list)

    def reset(self) -> None:
        """Accept every guess again."""
        self.kept = ()

    def show_columns(self, columns: Sequence[Column]) -> None:
        """List those of `columns` that have a guess, or whose guess was reversed."""
        row, scrolled = self.list.currentRow(), self.list.verticalScrollBar().value()
        with QSignalBlocker(self.list):
            self.list.clear()
            for column in columns:
                kept = column.name in self.kept
                if kept or column.guesses:
                    text = " ".join(column.guesses) or f"{quoted(column.name)} is kept as it is written."
                    item = QListWidgetItem(text, self.list)
                    item.setToolTip(tooltip(text))
                    item.setData(_Role.UserRole, column.name)
                    item.setCheckState(Qt.CheckState.Unchecked if kept else Qt.CheckState.Checked)
        lines = min(self.list.count(), _MAX_LINES)
        self.list.setFixedHeight(lines * self.list.sizeHintForRow(0) + 2 * self.list.frameWidth() + 2)
        self.list.setCurrentRow(row)
        self.list.verticalScrollBar().setValue(scrolled)
        self.setVisible(lines > 0)

    @Slot(QListWidgetItem)
    def _toggle(self, item: QListWidgetItem) -> None:
        name = item.data(_Role.UserRole)
        others = tuple(kept for kept in self.kept if kept != name)
        self.kept = others if item.checkState() == Qt.CheckState.Checked else (*others, name)
        self.changed.emit()
