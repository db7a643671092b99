"""Figures, predictions, equations and programs, out of the window."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from matplotlib.backend_bases import get_registered_canvas_class
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from linviz.analysis.coefficient_text import Field, coefficient_fields
from linviz.analysis.coefficients import coefficient_table
from linviz.analysis.exported_table import exported_columns
from linviz.analysis.latex import equation_as_latex
from linviz.analysis.result import Result, analyse
from linviz.analysis.summary import heading, named_outcome
from linviz.data.errors import DataError
from linviz.gui.background import keep_painting, run_in_background, save_csv
from linviz.gui.dialogs.messages import show_dialog, show_error
from linviz.gui.dialogs.paths import ask_to_write
from linviz.gui.document import Document
from linviz.gui.worker import Cancelled
from linviz.progress import ProgressCallback
from linviz.scene.atomic import atomic_write
from linviz.scene.display import AxisLabels

if TYPE_CHECKING:
    from linviz.plots.figure_options import FigureOptions

_WITHOUT_LINE = "It has no fitted line, as chosen in Export figure."
_FIGURES = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}


class Exports(QObject):
    """Carries out the commands that export or copy figures, predictions, equations and programs."""

    status_message = Signal(str)
    busy = Signal(str, float)  # what is about to hold this thread, and the fraction of it that is done

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document

    def with_result(self, use: Callable[[Result], object]) -> None:
        """Call `use` with the result of the scene as it is now, even if its fit is still running."""
        scene, result = self._document.scene, self._document.finished_result
        try:
            if result is None or result.scene != scene:
                result = run_in_background(
                    self._window, "Fitting…", lambda on_progress: analyse(scene, on_progress)
                )
            use(result)
        except DataError as error:
            show_error(self._window, str(error))
        except Cancelled:
            pass

    def ask_where(
        self, title: str, name: str, kinds: Mapping[str, str], chosen: Callable[[Path], object]
    ) -> None:
        """Ask where an export goes. It may replace neither an open table nor an open project."""
        ask_to_write(self._window, title, name, kinds, chosen, self._inputs())

    def _inputs(self) -> list[Path]:
        workspaces = filter(None, (self._document.own, self._document.lesson))
        return [path for workspace in workspaces for path in (workspace.table_path, workspace.path) if path]

    def _figure_name(self, view: str) -> str:
        return self._document.workspace.name + ("" if view == "plane" else f" {view}")

    def _figure_subject(self, view: str) -> str:
        """What a remembered title is the title of."""
        return f"{self._figure_name(view)}: {heading(self._document.scene)}"

    def ask_for_figure(self, view: str = "plane") -> None:
        from linviz.gui.dialogs.figure import FigureDialog  # none of these is needed at the start
        from linviz.gui.figure_preferences import remember_options

        def keep(options: FigureOptions, labels: AxisLabels) -> None:
            remember_options(options, self._figure_subject(view))
            if labels != self._document.scene.display.axis_labels:
                self._document.commit(self._document.scene.with_display(axis_labels=labels), "Label axes")

        def ask_where() -> None:
            self.ask_where(
                "Export figure", self._figure_name(view), _FIGURES, partial(self.figure, view=view)
            )

        def show(result: Result) -> None:
            dialog = FigureDialog(self._window, result, view, self._figure_options(view))
            dialog.chosen.connect(keep)
            dialog.copy_wanted.connect(lambda: self.copy_figure(view))
            dialog.save_wanted.connect(ask_where)
            show_dialog(dialog)

        self.with_result(show)

    def _render(self, result: Result, view: str, kind: str) -> Callable[[], bytes]:
        """Draw a figure, and return the function that makes its file's contents on any thread."""
        from linviz.plots.export import FigureExport

        options = self._figure_options(view)

        def prepare(on_progress: ProgressCallback) -> FigureExport:
            get_registered_canvas_class(kind)  # imports the format's backend, which is slow for PDF
            return FigureExport.of(result, view, on_progress, options=options)

        picture = run_in_background(self._window, "Preparing the figure…", prepare)
        self._report_drawing(0.0)
        drawing = picture.draw(self._report_drawing)
        self._report_drawing(0.0)
        return drawing.render(kind)

    def _report_drawing(self, fraction: float) -> None:
        self.busy.emit("Drawing the figure…", fraction)
        keep_painting()

    def _figure_options(self, view: str) -> FigureOptions:
        from linviz.gui.figure_preferences import remembered_options

        return remembered_options(self._figure_subject(view))

    def _report_figure(self, view: str, done: str) -> None:
        self.status_message.emit(done if self._figure_options(view).line else f"{done} {_WITHOUT_LINE}")

    def figure(self, path: Path, view: str = "plane") -> None:
        from linviz.plots.export import file_format

        def export(result: Result) -> None:
            contents = self._render(result, view, file_format(path))

            def write(_: ProgressCallback) -> None:
                with atomic_write(path) as stream:
                    stream.write(contents())

            run_in_background(self._window, f"Writing {path.name}…", write, cancellable=False)
            self._report_figure(view, f"Exported {path.name}.")

        self.with_result(export)

    def copy_figure(self, view: str = "plane") -> None:
        def copy(result: Result) -> None:
            png = self._render(result, view, "png")
            image = run_in_background(
                self._window, "Copying…", lambda _: QImage.fromData(png()), cancellable=False
            )
            QApplication.clipboard().setImage(image)
            self._report_figure(view, "Copied the figure.")

        self.with_result(copy)

    def ask_for_predictions(self) -> None:
        name = f"{self._document.workspace.name} with predictions"
        self.ask_where("Export data", name, {".csv": "CSV table"}, self.predictions)

    def predictions(self, path: Path) -> None:
        def export(result: Result) -> None:
            if save_csv(self._window, path, partial(exported_columns, result)):
                self.status_message.emit(f"Exported {path.name}.")

        self.with_result(export)

    def copy_latex(self) -> None:
        def copy(result: Result) -> None:
            latex = equation_as_latex(result)
            if latex is not None:
                QApplication.clipboard().setText(latex)
            self.status_message.emit(
                "Copied the equation as LaTeX." if latex else "There is no equation yet."
            )

        self.with_result(copy)

    def show_program(self) -> None:
        from linviz.gui.dialogs.program import ProgramDialog  # its templates are not needed at the start

        self.with_result(lambda result: show_dialog(ProgramDialog(self._window, result, self._inputs())))

    def with_coefficients(self, use: Callable[[list[Field]], None]) -> None:
        """Hand the finished fit's coefficient table to a function that copies it."""

        def copy(result: Result) -> None:
            table = coefficient_table(result)
            if table is None:
                raise DataError(f"There is no table to copy. {result.message}")
            first, *others = coefficient_fields(table)
            facts = {"outcome": named_outcome(result.scene), "reference": table.reference_levels}
            known = (f"({name}: {value})" for name, value in facts.items() if value)
            use([first._replace(heading=" ".join([first.heading, *known])), *others])
            self.status_message.emit("Copied the coefficient table.")

        self.with_result(copy)

    def copy_coefficients(self) -> None:
        from linviz.gui.dialogs.coefficients import copy_table

        self.with_coefficients(copy_table)

    def show_coefficients(self) -> None:
        from linviz.gui.dialogs.coefficients import CoefficientsDialog

        dialog = self._window.findChild(CoefficientsDialog)
        if dialog is None or not dialog.isVisible():
            dialog = CoefficientsDialog(self._window, self._document, self.with_coefficients)
            dialog.finished.connect(dialog.deleteLater)
            dialog.show()
        dialog.activateWindow()

    def show_predictions(self) -> None:
        from linviz.data.reading import ReadOptions  # neither is needed at the start
        from linviz.gui.dialogs.predict import PredictDialog

        def show(result: Result) -> None:
            if result.shown is None:
                raise DataError(f"There is no fit to predict with. {result.message}")
            source = self._document.workspace.source
            options = ReadOptions() if source is None else source.options.for_another_table
            show_dialog(PredictDialog(self._window, result, self._inputs(), options))

        self.with_result(show)
