"""Predictions for the rows of another file, or for pasted rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Slot
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QPushButton,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from linviz.analysis.new_rows import NewRows, predict_new_rows, read_new_rows
from linviz.analysis.result import Result
from linviz.analysis.summary import heading
from linviz.data.errors import DataError
from linviz.data.reading import TABLE_SUFFIXES, ReadOptions
from linviz.data.reading.source import Source
from linviz.data.writing import as_tsv
from linviz.gui.background import run_in_background, save_csv
from linviz.gui.dialogs.paths import ask_to_open, ask_to_write
from linviz.gui.panels.table import plain_table
from linviz.gui.panels.table_model import ColumnsModel
from linviz.gui.widgets import MUTED, WARNING, Label, ems, with_accessible_text
from linviz.gui.worker import Cancelled
from linviz.progress import ProgressCallback
from linviz.wording import listed


class PredictDialog(QDialog):
    """A dialog that applies one finished fit to other rows. Later edits do not change what it shows."""

    def __init__(self, parent: QWidget, result: Result, inputs: Sequence[Path], options: ReadOptions) -> None:
        """`inputs` are the files that the saved predictions must not replace. `options` read the new rows."""
        super().__init__(parent)
        self.setWindowTitle("Predict")
        self._result, self._inputs, self._options = result, list(inputs), options
        self.new_rows: NewRows | None = None
        self.model, self.notes, self.problem = ColumnsModel(self), Label(tone=MUTED), Label(tone=WARNING)
        self._table = with_accessible_text(
            QTableView(), "Predictions", "The new rows, after their predictions."
        )
        self._table.setModel(self.model)
        plain_table(self._table)
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self._buttons.rejected.connect(self.reject)
        self._add_button("Open a table…", lambda: ask_to_open(self, list(TABLE_SUFFIXES), self.predict))
        self._add_button("Paste rows", self.paste)
        self._outputs = [
            self._add_button("Copy", self.copy),
            self._add_button("Save as CSV…", self._ask_to_save),
        ]
        QShortcut(QKeySequence.StandardKey.Paste, self).activated.connect(self.paste)
        layout = QVBoxLayout(self)
        layout.addWidget(Label(heading(result.scene), scale=1.15))
        layout.addWidget(
            Label(f"Open or paste rows that have the columns {listed(result.scene.features, 8)}.")
        )
        layout.addWidget(self._table, 1)
        for widget in (self.problem, self.notes, self._buttons):
            layout.addWidget(widget)
        self.resize(ems(56), ems(30))
        self._show(None)

    def _add_button(self, text: str, slot: Callable[[], object]) -> QPushButton:
        button = self._buttons.addButton(text, QDialogButtonBox.ButtonRole.ActionRole)
        button.setAutoDefault(False)
        button.clicked.connect(lambda: slot())
        return button

    @Slot()
    def paste(self) -> None:
        text = QApplication.clipboard().text()
        if text.strip():
            self.predict(text)
        else:
            self._show(None, "There are no rows on the clipboard.")

    def predict(self, origin: Path | str) -> None:
        """Read a file or pasted text, and show its rows with their predictions."""

        def job(on_progress: ProgressCallback) -> NewRows:
            rows = read_new_rows(Source(origin, self._options), self._result.scene, on_progress)
            return predict_new_rows(self._result, rows)

        try:
            self._show(run_in_background(self, "Predicting…", job))
        except DataError as error:
            self._show(None, str(error))
        except Cancelled:
            return
        if isinstance(origin, Path):
            self._inputs.append(origin)

    def _show(self, new_rows: NewRows | None, problem: str = "") -> None:
        self.new_rows = new_rows
        self.problem.set_text(problem)
        self.notes.set_text("" if new_rows is None else " ".join(new_rows.notes))
        for button in self._outputs:
            button.setEnabled(new_rows is not None)
        if new_rows is None:
            self.model.show([])
        else:
            self.model.show([*new_rows.predicted, *new_rows.table.columns], new_rows.predicted)
            self._table.resizeColumnsToContents()

    def copy(self) -> None:
        if (new_rows := self.new_rows) is not None:
            text = run_in_background(self, "Copying…", lambda _: as_tsv(new_rows.columns), cancellable=False)
            QApplication.clipboard().setText(text)

    def _ask_to_save(self) -> None:
        ask_to_write(self, "Save predictions", "predictions", {".csv": "CSV table"}, self.save, self._inputs)

    def save(self, path: Path) -> None:
        rows = self.new_rows
        assert rows is not None
        save_csv(self, path, lambda: rows.columns)
