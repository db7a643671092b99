"""The data table beside the canvas."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QItemSelectionModel, QPoint, QSignalBlocker, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from linviz.analysis.cache import LastValueCache
from linviz.analysis.exported_table import prediction_columns
from linviz.arrays import Ints
from linviz.data.dataset import Column
from linviz.gui.appearance import Appearance
from linviz.gui.document import Document
from linviz.gui.panels.table_model import ColumnsModel
from linviz.gui.widgets import ems, with_accessible_text
from linviz.scene.edits import type_cell

_REFRESH_INTERVAL = 120  # milliseconds between refreshes while the plane is changing
_MEASURED_ROWS = 20
_WIDEST = 14  # ems


def plain_table(view: QTableView) -> None:
    """Give a table view rows of one height, so that Qt never measures a million of them."""
    view.setWordWrap(False)
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    view.verticalHeader().setDefaultSectionSize(ems(1.8))
    view.horizontalHeader().setDefaultSectionSize(ems(5.9))
    view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
    view.setTabKeyNavigation(False)


class DataTable(QTableView):
    """Shows every row with its prediction, and shares its selection with the plane."""

    menu_wanted = Signal(QPoint)  # for the selected rows, at a place on the screen

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__()
        with_accessible_text(
            self, "Data table", "Double-click a cell to edit it, or click a heading to sort by it."
        )
        self._document, self._appearance = document, appearance
        self._order, self._predictions = LastValueCache[Ints | None](), LastValueCache[list[Column]]()
        self._selecting = False
        self._fitted: list[str] = []  # the columns that the widths were set for
        self.columns = ColumnsModel(self)
        self.setModel(self.columns)
        plain_table(self)
        self.setMinimumWidth(ems(12))
        self.setCornerButtonEnabled(False)
        # A header asks row by row whether its whole column is selected, so it gets a selection of its own.
        header = self.horizontalHeader()
        header.setSelectionModel(QItemSelectionModel(self.columns, header))
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._refresh)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)

        self._due = QTimer(self, singleShot=True, interval=_REFRESH_INTERVAL)
        self._due.timeout.connect(self._refresh)
        self.columns.typed.connect(self._type)
        self.selectionModel().selectionChanged.connect(self._share_selection)
        document.result_changed.connect(self._refresh_soon)
        document.committed.connect(self._refresh)
        document.workspace_changed.connect(self._forget_sorting)
        document.selection_changed.connect(self._take_selection)

    @property
    def idle(self) -> bool:
        return not self._due.isActive()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._document.has_selection:
            self.menu_wanted.emit(event.globalPos())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A right-click on a selected row keeps the selection, of which Qt knows only what was made here."""
        row = self.rowAt(round(event.position().y()))
        on_selection = row >= 0 and self.columns.table_rows(row) in self._document.selected
        if not (event.button() == Qt.MouseButton.RightButton and on_selection):
            super().mousePressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            command = Qt.KeyboardModifier.ControlModifier in event.modifiers()
            if event.text().isprintable() and event.text() and not command and self.currentIndex().isValid():
                event.accept()  # it starts typing in the cell, and is no one-key shortcut
                return True
        return super().event(event)

    @property
    def shown_order(self) -> Ints:
        """The indices of the table's rows, in the order in which they are shown."""
        count, order = len(self._document.scene.data), self.columns.order
        return order if self.isVisible() and order is not None and len(order) == count else np.arange(count)

    def selectAll(self) -> None:
        self._document.select(np.arange(len(self._document.scene.data)))

    @Slot()
    def _forget_sorting(self) -> None:
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    @Slot()
    def _refresh_soon(self) -> None:
        if self.isVisible() and not self._due.isActive():
            self._due.start()

    @Slot()
    def _refresh(self) -> None:
        if not self.isVisible():
            return
        scene, predicted = self._document.scene, self._prediction_columns()
        names = dict.fromkeys((*scene.specification.columns, scene.class_column))
        in_use = [scene.data[name] for name in names if name is not None]
        columns = (*in_use, *predicted, *(column for column in scene.data.columns if column not in in_use))
        self.columns.editable, self.columns.exclusions = not scene.locked, scene.data.exclusions
        with QSignalBlocker(self.selectionModel()):
            self.columns.show(columns, predicted, self._row_order(columns, predicted))
        self._fit_widths(columns)
        self._mark_selection()

    def _fit_widths(self, columns: Sequence[Column]) -> None:
        """When other columns come, widen each for its name and for the dates or text in its first rows."""
        if (names := [column.name for column in columns]) == self._fitted:
            return
        self._fitted, header = names, self.horizontalHeader()
        for place, column in enumerate(columns):
            rows = range(0 if column.kind == "number" else min(len(column.values), _MEASURED_ROWS))
            longest = max(column.name, *map(column.text, rows), "", key=len)
            wanted = self.fontMetrics().horizontalAdvance(longest) + ems(1)
            header.resizeSection(place, min(max(wanted, header.defaultSectionSize()), ems(_WIDEST)))

    def _prediction_columns(self) -> list[Column]:
        """Return the columns of predictions, which are blank while the next fit is on its way."""
        data, result = self._document.scene.data, self._document.current_result
        if result is not None and result.scene.data.ids is data.ids:
            return self._predictions.get((result.rows, result.evaluation), lambda: prediction_columns(result))
        return [Column(c.name, np.broadcast_to(np.nan, len(data))) for c in self._predictions.value or []]

    def _row_order(self, columns: Sequence[Column], predicted: list[Column]) -> Ints | None:
        """Sort the rows as the header asks. They keep their places while edited, as in a spreadsheet."""
        header, page = self.horizontalHeader(), self._document.workspace.page
        place = header.sortIndicatorSection()
        descending = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        column = columns[place] if 0 <= place < len(columns) else None
        is_blank = column in predicted and predicted is not self._predictions.value
        key = place, descending, page.history, len(page.scene.data), page.scene.specification, is_blank
        return self._order.get(key, lambda: None if column is None else _order(column, descending))

    def _mark_selection(self) -> None:
        marked = np.zeros(self.columns.rowCount(), dtype=bool)
        rows = self._document.selected
        marked[rows[rows < len(marked)]] = True
        style = self._appearance.style
        self.columns.marked, self.columns.mark_colour = marked, QColor(style.tint(style.accent))
        self.viewport().update()
        self.verticalHeader().viewport().update()

    @Slot()
    def _share_selection(self) -> None:
        chosen = np.zeros(self.columns.rowCount(), dtype=bool)
        selection = self.selectionModel().selection()
        for span in map(selection.at, range(selection.count())):
            chosen[self.columns.table_rows(slice(span.top(), span.bottom() + 1))] = True
        self._selecting = True
        self._document.select(np.flatnonzero(chosen[: len(self._document.scene.data)]))
        self._selecting = False

    @Slot()
    def _take_selection(self) -> None:
        if not self.isVisible():
            return
        rows = self._document.selected
        if not self._selecting:
            with QSignalBlocker(self.selectionModel()):
                self.clearSelection()
            if len(rows) and rows[0] < self.columns.rowCount():
                self.scrollTo(
                    self.columns.index(self.columns.shown_row(int(rows[0])), max(0, self.columnAt(0)))
                )
        self._mark_selection()

    @Slot(int, str, str)
    def _type(self, row: int, name: str, text: str) -> None:
        if name in self._document.scene.data.names and row < len(self._document.scene.data):
            self._document.edit_points("Edit cell", lambda scene: type_cell(scene, row, name, text))


def _order(column: Column, descending: bool) -> Ints:
    """Return the indices that sort a column. Gaps go last in either direction."""
    values = np.where(column.gaps, np.inf, -column.values if descending else column.values)
    if column.labels is not None and len(column.labels) < 2**15:  # a stable sort of small integers is linear
        return np.argsort(values.clip(max=2**15 - 1).astype(np.int16), kind="stable")
    return np.argsort(values)
