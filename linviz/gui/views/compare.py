"""The Compare view."""

from __future__ import annotations

from PySide6.QtWidgets import QPushButton

from linviz.analysis.result import Result
from linviz.analysis.views.compare import CompareCalculator, ComparisonData
from linviz.gui.appearance import Appearance
from linviz.gui.document import Document
from linviz.gui.panels.compare import compare_button, pin_line
from linviz.gui.views.plot_view import PlotView
from linviz.gui.widgets import with_accessible_text
from linviz.gui.worker import Job
from linviz.plots.views.compare import ComparePlot, cells


class CompareView(PlotView[ComparisonData]):
    """Shows the training and test error of every line on the plane."""

    hint = "How each line on the plane does on the same points. Shorter bars are better."
    caption_lines = 1

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__(document, appearance, ComparePlot)
        name = "Pin this line"
        self.pin = with_accessible_text(
            QPushButton(name), name, "Keep this line, to see what an edit does to it."
        )
        self.pin.clicked.connect(lambda: pin_line(document))
        self.add_row(self.caption)
        self.add_row(compare_button(self.bind), self.pin)
        document.others_changed.connect(self.refresh)

    def job(self, result: Result) -> Job:
        calculator = CompareCalculator()
        calculator.others = self.document.others
        return lambda on_progress: calculator.run(result, on_progress)

    def describe(self, view_data: ComparisonData) -> str:
        return "; ".join(", ".join(filter(None, row)) for row in cells(view_data))


VIEW = CompareView
