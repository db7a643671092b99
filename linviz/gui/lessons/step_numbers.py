"""The numbers that a step asks to have on show."""

from __future__ import annotations

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QVBoxLayout, QWidget

from linviz.analysis.quantities import QUANTITIES
from linviz.gui.appearance import Appearance
from linviz.gui.document import Document
from linviz.gui.exports import Exports
from linviz.gui.panels.coefficients import CoefficientsPanel
from linviz.gui.panels.confusion import ConfusionSection
from linviz.gui.widgets import MUTED, Label, ems, row, without_margins


class StepNumbers(QWidget):
    """The step's own quantities, its confusion matrix, and any table of weights."""

    def __init__(self, document: Document, appearance: Appearance, exports: Exports) -> None:
        super().__init__()
        self._document, step = document, document.workspace.page.step
        column = without_margins(QVBoxLayout(self), ems(0.3))
        self.values = {key: Label(wrap=False) for key in step.quantities if key in QUANTITIES}
        for key, value in self.values.items():
            column.addWidget(row(Label(QUANTITIES[key].title, MUTED), value))
        if "confusion" in step.controls:
            column.addWidget(ConfusionSection(document, appearance))
        self.coefficients = CoefficientsPanel(document)
        self.coefficients.copy_wanted.connect(exports.copy_coefficients)
        self.coefficients.details_wanted.connect(exports.show_coefficients)
        self.coefficients.predict_wanted.connect(exports.show_predictions)
        column.addWidget(self.coefficients)
        document.result_changed.connect(self._show)
        self._show()

    @Slot()
    def _show(self) -> None:
        self.coefficients.refresh()
        self.coefficients.setVisible(self._document.summary.grid is not None)
        if (result := self._document.finished_result) is not None:
            for key, label in self.values.items():
                value = QUANTITIES[key].of(result.visible)
                label.setText("–" if value is None else QUANTITIES[key].text(value))
