"""The line that a regression would have without the selected points."""

from __future__ import annotations

from PySide6.QtCore import QObject, Signal, Slot

from linviz.analysis.comparison import ComparedLine
from linviz.analysis.influence import fit_without
from linviz.analysis.readout import describe_row
from linviz.gui.document import Document
from linviz.gui.live_fit import same_model
from linviz.gui.worker import Worker
from linviz.progress import ProgressCallback
from linviz.scene.scene import Scene
from linviz.wording import shorten


def _is_wanted(scene: Scene) -> bool:
    """It belongs to Residuals. A drag selects its point too, so the first plot has it only under the lock."""
    display = scene.display
    shows_residuals = display.view == "scores" and not scene.model.is_classifier
    return shows_residuals and display.line and (scene.locked or display.residuals_by != "fitted")


class WithoutSelection(QObject):
    """Refits without the selected rows on a worker, whenever they or the fit change. GUI thread only."""

    changed = Signal()

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self._document, self.worker = document, Worker(self)
        self._lines: tuple[ComparedLine, ...] = ()
        self._scene = document.scene  # that they were fitted for
        self.worker.done.connect(self._take)
        for signal in (document.selection_changed, document.result_changed, document.result_dropped):
            signal.connect(self._request)

    @property
    def lines(self) -> tuple[ComparedLine, ...]:
        """The line, unless there is none for the model on show."""
        return self._lines if self._lines and same_model(self._scene, self._document.scene) else ()

    @Slot()
    def _request(self) -> None:
        document, result = self._document, self._document.current_result
        if result is None or not (document.has_selection and _is_wanted(document.scene)):
            self.worker.abandon()
            self._take((self._scene, ()))
            return
        rows = result.scene.data.rows_of(document.scene.data.ids[document.selected])

        def job(on_progress: ProgressCallback) -> tuple[Scene, tuple[ComparedLine, ...]]:
            predictor = fit_without(result, rows, on_progress)
            if predictor is None:
                return result.scene, ()
            name = describe_row(result.scene, int(rows[0]))[0] if len(rows) == 1 else f"{len(rows):,} rows"
            return result.scene, (ComparedLine(f"Without {shorten(name)}", predictor),)

        if not result.provisional:
            document.submit(self.worker, job)

    @Slot(object)
    def _take(self, outcome: tuple[Scene, tuple[ComparedLine, ...]]) -> None:
        had_line, (self._scene, self._lines) = bool(self._lines), outcome
        if had_line or self._lines:
            self.changed.emit()
