"""The first rows of a table as they would be read, with the choices that change it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QTableView, QVBoxLayout, QWidget

from linviz.data.dataset import Column
from linviz.data.errors import DataError
from linviz.data.reading import ReadOptions, Table
from linviz.data.source import Source
from linviz.data.table import ENCODINGS
from linviz.gui.inputs import Choice
from linviz.gui.panels.table import plain_table
from linviz.gui.panels.table_model import ColumnsModel
from linviz.gui.tasks import run_task
from linviz.gui.widgets import MUTED, WARNING, Label, described, ems
from linviz.wording import short

_ROWS = 200
_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "sheet": ("Sheet", {}),
    "separator": ("Separator", {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Spaces", "|": "Bar"}),
    "decimal": ("Decimal mark", {".": "Point (1.5)", ",": "Comma (1,5)"}),
    "header": ("First row", {True: "Names", False: "Data"}),
    "encoding": ("Encoding", {**ENCODINGS}),
}


class PreviewDialog(QDialog):
    chosen = Signal(object)  # the Source, with the user's options

    def __init__(self, parent: QWidget, source: Source, problem: str = "") -> None:
        """`problem` is what reading all of the rows ran into."""
        super().__init__(parent)
        self.setWindowTitle(f"Read {source.name}")
        self.resize(ems(66), ems(36))
        self._source, self._problem = source, problem
        self.choices: dict[str, Choice] = {}
        sheets, options = source.sheets(), QHBoxLayout()
        fields = ("sheet", "header") if sheets else ("separator", "decimal", "header", "encoding")
        for field in fields if source.path else fields[:-1]:
            caption, items = _CHOICES[field]
            choice = self.choices[field] = Choice()
            offered = [(None, "Automatic"), *items.items()] if items else [(s, short(s, 40)) for s in sheets]
            choice.offer(offered, getattr(source.options, field))
            described(choice, caption, f"Overrule the {caption.lower()} that linviz would choose.")
            choice.currentIndexChanged.connect(self._show)
            options.addWidget(Label(caption, wrap=False))
            options.addWidget(choice, 1)
        self.columns, self.message = ColumnsModel(self), Label()
        view = self._view = described(
            QTableView(), "Preview", "The first rows. Numbers stand to the right and text to the left."
        )
        view.setModel(self.columns)
        plain_table(view)
        self._buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel
        )
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: self.chosen.emit(self._chosen()))
        layout = QVBoxLayout(self)
        layout.addLayout(options)
        for widget in (view, self.message, self._buttons):
            layout.addWidget(widget)
        self._first = self._chosen()
        self._show()

    def _chosen(self) -> Source:
        options = ReadOptions(**{field: choice.currentData() for field, choice in self.choices.items()})
        return replace(self._source, options=options)

    @Slot()
    def _show(self) -> None:
        source = self._chosen()
        problem = self._problem if source == self._first else ""
        try:
            table = run_task(self, "Reading…", lambda watch: source.read(watch, _ROWS), cancellable=False)
        except DataError as error:
            lines = source.first_lines(_ROWS)
            self.columns.show([Column("As it is written", np.arange(len(lines)), tuple(lines))] * bool(lines))
            problem = str(error)
        else:
            self.columns.show(table.data.columns)
            self.message.setText(" ".join(table.notes))
            self._show_decisions(table)
        self._view.horizontalHeader().setStretchLastSection(self.columns.columnCount() == 1)
        self.message.setForegroundRole(WARNING if problem else MUTED)
        if problem:
            self.message.setText(problem)
        self._buttons.button(QDialogButtonBox.StandardButton.Open).setEnabled(not problem)

    def _show_decisions(self, table: Table) -> None:
        for field, choice in self.choices.items():
            if choice.currentData() is None:
                decided = _CHOICES[field][1].get(getattr(table.options, field))
                choice.setItemText(0, f"Auto: {decided.lower()}" if decided else "Automatic")
