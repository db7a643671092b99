"""The first rows of a table as they would be read, with the choices that change it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QTableView, QVBoxLayout, QWidget

from linviz.analysis.summary import short
from linviz.data.errors import DataError
from linviz.data.reading import ReadOptions, Table
from linviz.gui.panels.table import plain_table
from linviz.gui.panels.table_model import ColumnsModel
from linviz.gui.widgets import MUTED, WARNING, Choice, Label, described, ems

PREVIEW_ROWS = 200
_CHOICES: dict[str, tuple[str, dict[object, str]]] = {
    "sheet": ("Sheet", {}),
    "separator": ("Separator", {",": "Comma", ";": "Semicolon", "\t": "Tab", " ": "Spaces", "|": "Bar"}),
    "decimal": ("Decimal mark", {".": "Point (1.5)", ",": "Comma (1,5)"}),
    "header": ("First row", {True: "Names the columns", False: "Is data"}),
}


class PreviewDialog(QDialog):
    chosen = Signal(object)  # ReadOptions

    def __init__(
        self,
        parent: QWidget,
        name: str,
        read: Callable[[ReadOptions], Table],
        sheets: Sequence[str],
        problem: str,
    ) -> None:
        """`read` gives the first rows. `problem` is what reading all of them ran into."""
        super().__init__(parent)
        self.setWindowTitle(f"Read {name}")
        self.resize(ems(58), ems(36))
        self._read, self._problem = read, problem
        self.choices: dict[str, Choice] = {}
        self._captions: dict[str, Label] = {}
        options = QHBoxLayout()
        for field, (caption, items) in _CHOICES.items():
            choice = Choice([(None, "Automatic"), *items.items()])
            described(choice, caption, f"Overrule the {caption.lower()} that linviz would choose.")
            choice.currentIndexChanged.connect(self._show)
            self.choices[field], self._captions[field] = choice, Label(caption, wrap=False)
            options.addWidget(self._captions[field])
            options.addWidget(choice, 1)
        self.columns, self.message = ColumnsModel(self), Label()
        view = described(
            QTableView(), "Preview", "The first rows. Numbers stand to the right and text to the left."
        )
        view.setModel(self.columns)
        plain_table(view)
        self._buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel
        )
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: self.chosen.emit(self._options()))
        layout = QVBoxLayout(self)
        layout.addLayout(options)
        for widget in (view, self.message, self._buttons):
            layout.addWidget(widget)
        self.choices["sheet"].offer([(name, short(name, 40)) for name in sheets])
        for field in ("separator", "decimal") if sheets else ("sheet",):
            self.choices[field].hide()
            self._captions[field].hide()
        self._first_options = self._options()
        self._show()

    def _options(self) -> ReadOptions:
        return replace(
            ReadOptions(), **{field: choice.currentData() for field, choice in self.choices.items()}
        )

    @Slot()
    def _show(self) -> None:
        options = self._options()
        problem = self._problem if options == self._first_options else ""
        try:
            table = self._read(options)
        except DataError as error:
            self.columns.show(())
            problem = str(error)
        else:
            self.columns.show(table.data.columns)
            self.message.setText(" ".join(table.notes))
            self._show_decisions(table)
        self.message.setForegroundRole(WARNING if problem else MUTED)
        if problem:
            self.message.setText(problem)
        self._buttons.button(QDialogButtonBox.StandardButton.Open).setEnabled(not problem)

    def _show_decisions(self, table: Table) -> None:

        for field, (_, items) in _CHOICES.items():
            if items and self.choices[field].currentIndex() == 0:
                decided = items.get(getattr(table.options, field))
                self.choices[field].setItemText(
                    0, f"Automatic: {decided.lower()}" if decided else "Automatic"
                )
