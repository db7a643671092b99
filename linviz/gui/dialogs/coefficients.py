"""The whole coefficient table, the statistics of the fit and the tests of its terms."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QMimeData, Slot
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLayout,
    QVBoxLayout,
    QWidget,
)

from linviz.analysis.coefficient_grid import grid_of_fields
from linviz.analysis.coefficient_text import (
    Field,
    as_cells,
    as_html,
    as_latex,
    as_markdown,
    coefficient_fields,
    statistic_phrases,
    term_test_fields,
)
from linviz.analysis.coefficients import CoefficientTable, coefficient_table, fit_statistics
from linviz.analysis.interpretation import interpret
from linviz.analysis.result import Result
from linviz.analysis.summary import heading
from linviz.analysis.term_tests import TOO_LARGE, term_tests, too_large_for_term_tests
from linviz.gui.bindings import Bindings
from linviz.gui.document import Document
from linviz.gui.inputs import SpinBox
from linviz.gui.text_grid import TextGrid
from linviz.gui.widgets import MUTED, Label, with_accessible_text
from linviz.gui.worker import Worker
from linviz.progress import ProgressCallback


class _Report(NamedTuple):
    result: Result
    table: CoefficientTable | None
    coefficients: list[Field]
    tests: list[Field]
    statistics: str


def _report(result: Result, on_progress: ProgressCallback) -> _Report:
    table = coefficient_table(result)
    if table is None:
        return _Report(result, None, [], [], result.message)
    tests, too_large = term_tests(result, on_progress), TOO_LARGE if too_large_for_term_tests(result) else ""
    lines = (
        " · ".join(statistic_phrases(fit_statistics(result))),
        table.contrast,
        table.why_no_inference,
        too_large,
    )
    test_fields = term_test_fields(tests, result.scene.model.is_classifier) if tests else []
    return _Report(result, table, coefficient_fields(table), test_fields, "\n".join(filter(None, lines)))


def copy_table(fields: list[Field]) -> None:
    """Put a table on the clipboard as cells for a spreadsheet and as a table for a word processor."""
    contents = QMimeData()
    contents.setText(as_cells(fields))
    contents.setHtml(as_html(fields))
    QApplication.clipboard().setMimeData(contents)


class CoefficientsDialog(QDialog):
    """The whole table, in a dialog that stays open beside the plane and follows every edit."""

    def __init__(
        self, parent: QWidget, document: Document, copy: Callable[[Callable[[list[Field]], None]], None]
    ) -> None:
        """`copy` hands the finished fit's table to a function."""
        super().__init__(parent)
        self.setWindowTitle("Coefficients")
        self._document, self.worker = document, Worker(self)
        self._report: _Report | None = None
        self._heading, self.statistics = Label(scale=1.15), Label()
        self.meaning = Label(tone=MUTED)
        self.meaning.setMinimumHeight(3 * self.fontMetrics().height())
        self.coefficients = with_accessible_text(
            TextGrid(12), "Coefficients", "Click a row to read what it means."
        )
        tip = (
            "Each term as a whole, against the model without it and without the interactions that contain it."
        )
        self.tests = with_accessible_text(TextGrid(6), "Tests of the terms", tip)
        percent = (
            (lambda s: round(100 * s.display.level, 8)),
            (lambda s, value: s.with_display(level=value / 100)),
        )
        level = Bindings(self, document).number(
            "Confidence level", "Of every interval and band, in per cent.", percent, SpinBox(1, 99.999, 1.0)
        )
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        for text, write in (
            ("Copy", copy_table),
            ("Copy Markdown", lambda fields: QApplication.clipboard().setText(as_markdown(fields))),
            ("Copy LaTeX", lambda fields: QApplication.clipboard().setText(as_latex(fields))),
        ):
            button = buttons.addButton(text, QDialogButtonBox.ButtonRole.ActionRole)
            button.setAutoDefault(False)
            button.clicked.connect(lambda _=False, write=write: copy(write))
        bottom = QHBoxLayout()
        for widget in (Label("Confidence level, %", wrap=False), level, buttons):
            bottom.addWidget(widget)
        layout = QVBoxLayout(self)
        for part in (self._heading, self.coefficients, self.meaning, self.statistics, self.tests):
            layout.addWidget(part)
        layout.addStretch(1)
        layout.addLayout(bottom)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetMinimumSize)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.worker.close)
        self.worker.done.connect(self._show)
        self.coefficients.selection_changed.connect(self._explain)
        document.result_changed.connect(self._request)
        self._request()

    @Slot()
    def _request(self) -> None:
        if (result := self._document.result) is not None:
            self._document.submit(self.worker, lambda on_progress: _report(result, on_progress))

    @Slot(object)
    def _show(self, report: _Report) -> None:
        first, self._report = self._report is None, report
        self._heading.setText(heading(report.result.scene))
        self.statistics.set_text(report.statistics)
        for grid, fields in ((self.coefficients, report.coefficients), (self.tests, report.tests)):
            grid.setVisible(bool(fields))
            if fields:
                grid.set_rows(*grid_of_fields(fields))
        self._explain()
        if first:
            self.adjustSize()

    @Slot()
    def _explain(self) -> None:
        report, key = self._report, self.coefficients.selected
        if report is None or report.table is None or key is None:
            self.meaning.setText("Click a row to read what it means.")
        else:
            self.meaning.setText(interpret(report.result, report.table.rows[key]))
