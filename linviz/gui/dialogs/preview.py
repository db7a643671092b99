"""A table as it would be read, with the choices that change it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QRegularExpression, Qt, Signal, Slot
from PySide6.QtGui import QKeyEvent, QRegularExpressionValidator
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLineEdit,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from linviz.data.date_formats import DATE_ORDERS
from linviz.data.durations import DURATION_FORMATS
from linviz.data.errors import DataError
from linviz.data.reading import ReadOptions, Table
from linviz.data.reading.options import ENCODINGS
from linviz.data.reading.source import Source
from linviz.gui.background import run_in_background
from linviz.gui.dialogs.preview_kinds import KindPicker
from linviz.gui.dialogs.preview_parts import GuessList, PreviewModel
from linviz.gui.inputs import ComboBox
from linviz.gui.panels.table import plain_table
from linviz.gui.widgets import MUTED, WARNING, Label, ems, with_accessible_text
from linviz.wording import plural, shorten

_FIRST_ROWS = 200
_LARGE_FILE = 2_000_000  # bytes; of a larger one, only the first rows are read at each change
_MAX_NOTES = 4
_MAX_FITTED = 30  # columns that are sized to their contents
_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "sheet": ("Sheet", {}),
    "separator": ("Separator", {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Spaces", "|": "Bar"}),
    "decimal": ("Decimal mark", {".": "Point (1.5)", ",": "Comma (1,5)"}),
    "encoding": ("Encoding", {**ENCODINGS}),
    "header": ("Header", {True: "Yes", False: "None"}),
    "dates": ("Dates", {**DATE_ORDERS}),
    "durations": ("12:30 is", {**DURATION_FORMATS}),
}


class PreviewDialog(QDialog):
    """Shows the table again after each change of a reading option."""

    chosen = Signal(object)  # the Source, with the user's options

    def __init__(self, parent: QWidget, source: Source, problem: str = "") -> None:
        """Open on `source`. `problem` is what reading all of its rows ran into."""
        super().__init__(parent)
        self.setWindowTitle(f"Read {source.name}")
        self.resize(ems(66), ems(42))
        self._source, self._problem = source, problem
        self.choices: dict[str, ComboBox] = {}
        self.columns, self.message = PreviewModel(self), Label()
        self._view = with_accessible_text(
            QTableView(),
            "Preview",
            "Numbers stand to the right and text to the left. Excluded rows are grey.",
        )
        self._view.setModel(self.columns)
        plain_table(self._view)
        self._view.horizontalHeader().setResizeContentsPrecision(20)
        self._view.horizontalHeader().setMinimumSectionSize(ems(6))
        self.guesses = GuessList(source.options.keep)
        self.guesses.changed.connect(self._refresh, Qt.ConnectionType.QueuedConnection)
        self.kinds = KindPicker(source.options.types)
        self.kinds.changed.connect(self._refresh)
        self._view.horizontalHeader().sectionClicked.connect(self.kinds.column.setCurrentIndex)
        self._counts = Label(tone=MUTED, wrap=False)
        self.all_rows = with_accessible_text(
            QCheckBox("Read all rows"), "Read all rows", "Totals and codes for a gap may lie further down."
        )
        self.all_rows.setChecked(not _is_large(source))
        self.all_rows.toggled.connect(self._refresh)
        self._buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel
        )
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: self.chosen.emit(self._chosen_source()))

        footer = QHBoxLayout()
        for widget in (self._counts, self.all_rows, self._buttons):
            footer.addWidget(widget)
        layout = QVBoxLayout(self)
        layout.addLayout(self._format_controls())
        layout.addLayout(self._header_and_gap_controls())
        layout.addLayout(self._kind_controls())
        layout.addWidget(self._view, 1)
        layout.addWidget(self.guesses)
        layout.addWidget(self.message)
        layout.addLayout(footer)
        self.all_rows.setVisible(not self.all_rows.isChecked())
        self._initial = self._chosen_source()
        self._shown: tuple[Source, bool] | None = None
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Let Enter in a field show its effect, without opening the table."""
        typing = self.focusWidget() in (self.missing, self.header_row)  # even after a progress dialog
        if not (typing and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)):
            super().keyPressEvent(event)

    def _add_choice(self, layout: QHBoxLayout, field: str, offered: list[tuple[Any, str]]) -> None:
        caption = _CHOICES[field][0]
        choice = self.choices[field] = ComboBox()
        choice.set_items(offered, getattr(self._source.options, field))
        with_accessible_text(choice, caption, "Overrule what linviz would choose.")
        choice.currentIndexChanged.connect(self._refresh)
        layout.addWidget(Label(caption, wrap=False))
        layout.addWidget(choice, 1)

    def _format_controls(self) -> QHBoxLayout:
        layout = QHBoxLayout()
        if sheets := self._source.sheets():
            self._add_choice(layout, "sheet", [(sheet, shorten(sheet, 40)) for sheet in sheets])
            return layout
        for field in ("separator", "decimal", "encoding") if self._source.path else ("separator", "decimal"):
            self._add_choice(layout, field, [(None, "Automatic"), *_CHOICES[field][1].items()])
        return layout

    def _header_and_gap_controls(self) -> QHBoxLayout:
        layout, options = QHBoxLayout(), self._source.options
        self._add_choice(layout, "header", [(None, "Automatic"), *_CHOICES["header"][1].items()])
        self.header_row = with_accessible_text(
            QLineEdit(str(options.header_row or "")),
            "Header is on row",
            "The row of the file that names the columns. Empty rows count.",
        )
        self.header_row.setValidator(
            QRegularExpressionValidator(QRegularExpression("([1-9][0-9]{0,3})?"), self)
        )
        self.missing = with_accessible_text(
            QLineEdit("; ".join(options.missing), placeholderText="such as 77; unknown"),
            "Codes for a gap",
            "Cells that stand for a missing value, in any column. Put a semicolon between them.",
        )
        for widget, stretch in ((self.header_row, 1), (self.missing, 2)):
            widget.editingFinished.connect(self._finish_editing)
            layout.addWidget(Label(widget.accessibleName(), wrap=False))
            layout.addWidget(widget, stretch)
        return layout

    def _kind_controls(self) -> QHBoxLayout:
        layout = QHBoxLayout()
        for field in ("dates", "durations"):
            self._add_choice(layout, field, [(None, "Automatic"), *_CHOICES[field][1].items()])
        layout.addWidget(self.kinds, 3)
        return layout

    def _chosen_source(self) -> Source:
        options = ReadOptions(**{field: choice.currentData() for field, choice in self.choices.items()})
        row = self.header_row.text()
        # A comma without a space may be a decimal mark.
        codes = (code.strip() for code in self.missing.text().replace(", ", ";").split(";"))
        options = replace(
            options,
            header_row=int(row) if row and options.header is not False else None,
            missing=tuple(filter(None, codes)),
            keep=self.guesses.kept,
            types=tuple(self.kinds.types.items()),
        )
        return replace(self._source, options=options)

    @Slot()
    def _finish_editing(self) -> None:
        # A progress dialog between the press and the release would swallow a click on Open.
        if QApplication.mouseButtons() == Qt.MouseButton.NoButton or not self._buttons.underMouse():
            self._refresh()

    @Slot()
    def _refresh(self) -> None:
        source, whole = self._chosen_source(), self.all_rows.isChecked()
        if self._shown == (source, whole):
            return
        if self._shown and _layout_of(source) != _layout_of(self._shown[0]):
            self.guesses.reset()  # the columns may now have other names
            self.kinds.reset()
            source = self._chosen_source()
        self._shown = source, whole
        self.header_row.setEnabled(source.options.header is not False)
        problem = self._problem if source == self._initial else ""
        max_rows = None if whole else _FIRST_ROWS
        try:
            table = run_in_background(
                self, "Reading…", lambda on_progress: source.read(on_progress, max_rows), cancellable=False
            )
        except DataError as error:
            self.columns.show_lines(source.first_lines(_FIRST_ROWS))
            self.guesses.show_columns(())
            self._counts.clear()
            self._show_decisions(ReadOptions())
            problem = str(error)
        else:
            self._show_table(table, whole)
        for column in range(min(self.columns.columnCount(), _MAX_FITTED)):
            self._view.resizeColumnToContents(column)
            self._view.setColumnWidth(column, min(self._view.columnWidth(column), ems(12)))
        self._view.horizontalHeader().setStretchLastSection(self.columns.columnCount() == 1)
        self.message.setForegroundRole(WARNING if problem else MUTED)
        if problem:
            self.message.set_text(problem)
        self._buttons.button(QDialogButtonBox.StandardButton.Open).setEnabled(not problem)

    def _show_table(self, table: Table, whole: bool) -> None:
        data = table.data
        self.columns.show_data(data)
        self.guesses.show_columns(data.columns)
        self.kinds.show_columns(data.columns)
        self._show_decisions(table.options)
        guesses = {guess for column in data.columns for guess in column.guesses}
        every_note = [*table.notes, *(note for column in data.columns for note in column.notes)]
        notes = [note for note in dict.fromkeys(every_note) if note not in guesses]
        if len(notes) > _MAX_NOTES:
            notes[_MAX_NOTES:] = ["Point at a column's name for its notes."]
        self.message.set_text(" ".join(notes))
        excluded = np.count_nonzero(data.exclusions)
        if not whole:
            count = plural(len(data), "The first {count} row", "The first {count} rows")
        elif excluded:
            count = plural(
                len(data),
                "{count} row, {excluded:,} of them excluded",
                "{count} rows, {excluded:,} of them excluded",
                excluded=excluded,
            )
        else:
            count = plural(len(data), "{count} row", "{count} rows")
        self._counts.setText(count)

    def _show_decisions(self, decided: ReadOptions) -> None:
        """Name the reader's own choice in each control that is left to it."""
        for field, choice in self.choices.items():
            if choice.currentData() is None:
                title = _CHOICES[field][1].get(getattr(decided, field))
                choice.setItemText(0, f"Auto: {title}" if title else "Automatic")
        row = None if self.header_row.text() else decided.header_row
        self.header_row.setPlaceholderText(f"Auto: {row}" if row else "Automatic")


def _is_large(source: Source) -> bool:
    with suppress(OSError):
        return source.path is not None and source.path.stat().st_size > _LARGE_FILE
    return False


def _layout_of(source: Source) -> ReadOptions:
    """Return those of the options that decide what the columns are called."""
    return replace(source.options, decimal=None, missing=(), keep=(), dates=None, durations=None, types=())
