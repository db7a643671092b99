"""The status bar: what the mouse would do, what is under it, and how many rows are in use."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QEvent, QTimer, Slot
from PySide6.QtWidgets import QApplication, QProgressBar, QStatusBar

from linviz.analysis.adjustment import adjusted_positions
from linviz.analysis.readout import describe_place, describe_row
from linviz.arrays import Floats
from linviz.gui.bindings import Bindings
from linviz.gui.canvas.plane_canvas import PlaneCanvas
from linviz.gui.document import Document
from linviz.gui.links import Link
from linviz.gui.panels.hints import hints
from linviz.gui.widgets import (
    MUTED,
    PLAIN,
    WARNING,
    ElidedLabel,
    FittedLabel,
    Label,
    with_accessible_text,
)
from linviz.plots.plane_state import PlaneState
from linviz.scene.edits import include_rows
from linviz.scene.exercises import Allowed
from linviz.scene.partition import RowState
from linviz.scene.positions import unused_rows
from linviz.scene.question_edits import with_filter
from linviz.scene.scene import Scene
from linviz.wording import shorten

NOTICE_TIME = 6000  # milliseconds
_MAX_READOUT_LENGTH = 100
_PULSE = 100


class StatusBar(QStatusBar):
    """Shows hints and messages, the prediction under the pointer, and the counts of the rows."""

    def __init__(self, document: Document, canvas: PlaneCanvas) -> None:
        super().__init__(sizeGripEnabled=False)
        self._document, self._canvas = document, canvas
        self._place: Floats | None = None
        self._out_of_view = 0
        self.hints, self.readout, self.rows = ElidedLabel(), Label(wrap=False), FittedLabel(MUTED)
        self.progress = with_accessible_text(QProgressBar(maximum=100), "Progress", "A long fit is running.")
        self.progress.setFixedWidth(140)
        self.progress.setMaximumHeight(self.fontMetrics().height())
        self.setContentsMargins(6, 0, 6, 0)
        self.setMinimumWidth(1)  # long readouts must not widen the window
        self.addWidget(self.hints, 1)
        self.left_out = Link("Rows left out", "Show the rows that have a gap in a column in use.")
        self.excluded = Link("Excluded rows", "Bring every excluded row back into the fit.")
        for widget in (self.readout, self.progress, self.rows, self.left_out, self.excluded):
            self.addPermanentWidget(widget)
        self.left_out.hide()
        self.excluded.hide()
        self.left_out.clicked.connect(self._show_left_out)
        self.excluded.clicked.connect(self._include_excluded)
        self.readout.setContentsMargins(0, 0, 14, 0)
        self.progress.hide()

        self._notice = QTimer(self, singleShot=True, interval=NOTICE_TIME)
        self._notice.timeout.connect(self._show_hints)
        self._pulse = QTimer(self, interval=_PULSE)
        self._pulse.timeout.connect(self._show_progress)
        Bindings(self, document).follow(
            lambda scene: (_hinted(scene), self._allowed), lambda _: self._show_hints()
        )
        canvas.tool_changed.connect(self._show_hints)
        canvas.hovered.connect(self._hover)
        document.active_class_changed.connect(self._show_hints)
        document.scene_changed.connect(self._await_fit)
        document.result_changed.connect(self._show_result)
        document.refused.connect(self.show_warning)
        document.warned.connect(self.show_warning)

    @Slot(str)
    def show_warning(self, text: str) -> None:
        self.show_message(text)
        self.hints.setForegroundRole(WARNING)

    @Slot(str)
    def show_message(self, text: str) -> None:
        self.hints.setForegroundRole(PLAIN)
        self.hints.set_text(text)
        self._notice.start()

    @Slot()
    def _show_hints(self) -> None:
        scene, active, tool = self._document.scene, self._document.active_class, self._canvas.tool
        names = [f"“{shorten(name, 16)}”" for name in scene.classes] or ["a point"]
        words = "      ".join(hints(tool, scene, self._allowed))
        self.hints.setForegroundRole(PLAIN)
        self.hints.set_text(words.format(active=names[active], other=names[scene.class_after(active)]))

    @property
    def _allowed(self) -> Allowed | None:
        """What the open step allows, if it asks anything. One that is still being written does not."""
        step = self._document.workspace.page.step
        return step.allowed if step.task or step.questions else None

    @Slot(object, object)
    def _hover(self, position: Floats | None, row: int | None = None) -> None:
        self._place, result = position, self._document.current_result
        if row is not None:
            title, values = describe_row(self._document.scene, row)
            self.readout.setText(shorten(f"{title}: {', '.join(values)}", _MAX_READOUT_LENGTH))
        else:
            self.readout.setText(
                "" if position is None or result is None else describe_place(result, position)
            )

    @Slot()
    def _await_fit(self) -> None:
        self._pulse.start()

    @Slot()
    def _show_result(self) -> None:
        if not self._document.in_gesture:
            self._out_of_view = self._count_out_of_view()
        unseen = f" · {self._out_of_view:,} out of view (F)" if self._out_of_view else ""
        counts = self._document.summary.counts
        self.rows.set_text(counts.used + unseen)
        self.left_out.set_text(counts.left_out)
        scene = self._document.scene
        reversible = counts.excluded and (len(scene.excluded) or scene.specification.where is not None)
        self.excluded.set_text(f"{counts.excluded} (include)" if reversible else counts.excluded)
        self._hover(None if self._document.in_gesture else self._place)
        self._show_progress()

    @Slot()
    def _show_left_out(self) -> None:
        document = self._document
        document.show("Show or hide the table", table=True)
        document.select(np.flatnonzero(document.scene.partition.states == RowState.GAP.value))

    @Slot()
    def _include_excluded(self) -> None:
        self._document.edit_rows(
            "Include rows", lambda scene: with_filter(include_rows(scene, scene.excluded), "")
        )

    def _count_out_of_view(self) -> int:
        scene, result = self._document.scene, self._document.current_result
        limits = self._canvas.plot.frame_for(PlaneState(scene, result)).limits
        x, y = adjusted_positions(scene, result)
        outside = (x < limits.x[0]) | (x > limits.x[1]) | (y < limits.y[0]) | (y > limits.y[1])
        outside[unused_rows(scene)] = False
        return int(np.count_nonzero(outside))

    @Slot(str, float)
    def show_busy(self, text: str, fraction: float) -> None:
        """Paint a message and a progress bar now, before work that will block the GUI thread."""
        self.show_message(text)
        self.progress.setFormat("Drawing…")
        self.progress.setValue(round(100 * fraction))
        self.progress.show()
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.repaint()
        self._pulse.start()

    @Slot()
    def _show_progress(self) -> None:
        running_job = self._document.fitter.running_job
        slow = running_job is not None and running_job.age * 1000 >= _PULSE / 2
        if running_job is None:
            self._pulse.stop()
        elif slow:
            self.progress.setFormat("Fitting…")
            self.progress.setValue(round(100 * running_job.progress))
        if slow == self.progress.isHidden():
            self.progress.setVisible(slow)


def _hinted(scene: Scene) -> object:
    classes = scene.classes, scene.offered_codes
    return (
        classes,
        scene.locked,
        scene.axes,
        scene.model.is_classifier,
        scene.scores_each_class,
        scene.has_intercept,
    )
