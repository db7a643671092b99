"""The base class of the views. While one is visible, it computes its data from each result on a worker."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Generic

from PySide6.QtCore import Qt, QTimer, Signal, Slot
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from linviz.analysis.result import Result
from linviz.analysis.views.calculator import F, ViewCalculator
from linviz.gui.appearance import Appearance
from linviz.gui.bindings import Bindings
from linviz.gui.document import Document
from linviz.gui.exports import Exports
from linviz.gui.widgets import without_margins
from linviz.gui.worker import Job, Worker


class View(QWidget, Generic[F]):
    """A widget that shows something computed from the document's result.

    A subclass adds its widgets to `column`, and shows `view_data` in `redraw`.
    """

    painted = Signal()  # new data is on show
    step_wanted = Signal(int)  # a record of the training path

    def __init__(self, document: Document, appearance: Appearance, calculator: ViewCalculator[F]) -> None:
        super().__init__()
        self.document, self.appearance, self.calculator = document, appearance, calculator
        self.view_data: F | str = ""
        self.bind, self.worker = Bindings(self, document), Worker(self)
        self.column = without_margins(QVBoxLayout(self), 4)
        self._last_update = 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.compute_now)
        self.worker.done.connect(self.set_view_data)
        document.result_changed.connect(self.refresh)
        document.result_dropped.connect(self._forget)

    @property
    def idle(self) -> bool:
        return self.worker.idle and not self._timer.isActive()

    @property
    def update_interval(self) -> float:
        """Seconds from one update to the next, which leaves most frames to the plane."""
        return 0.038

    def redraw(self) -> None:
        raise NotImplementedError

    def exports(self, exports: Exports, name: str) -> dict[str, Callable[[], object]]:
        """Return the entries of the view's export menu."""
        return {
            "Export figure…": lambda: exports.ask_for_figure(name),
            "Copy figure": lambda: exports.copy_figure(name),
        }

    def add_row(self, *widgets: QWidget, stretching: tuple[int, ...] = (0,)) -> None:
        layout = without_margins(QHBoxLayout(), 6)
        for index, widget in enumerate(widgets):
            layout.addWidget(widget, 1 if index in stretching else 0)
        self.column.addLayout(layout)

    def job(self, result: Result) -> Job:
        calculator, in_gesture = self.calculator, self.document.in_gesture
        return lambda on_progress: calculator.run(result, on_progress, in_gesture)

    @Slot()
    def refresh(self) -> None:
        if self.isVisible() and not self._timer.isActive():
            self._timer.start(
                max(0, round(1000 * (self._last_update + self.update_interval - time.monotonic())))
            )

    @Slot()
    def compute_now(self) -> None:
        now = time.monotonic()  # a timer that came late behind a frame must not slow the pace
        self._last_update = min(
            now, max(self._last_update + self.update_interval, now - self.update_interval / 2)
        )
        if (result := self.document.result) is not None:
            self.document.submit(self.worker, self.job(result))

    @Slot(object)
    def set_view_data(self, view_data: F | str) -> None:
        self.view_data = view_data
        self.redraw()
        self.painted.emit()
        if self.calculator.unfinished:
            self.refresh()

    @Slot()
    def _forget(self) -> None:
        self.worker.abandon()
        self.view_data = ""
        if self.isVisible():
            self.redraw()

    def stop(self) -> None:
        self._timer.stop()
        self.worker.close()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
        self.worker.abandon()
        self.view_data = ""  # it would be stale by the time it was seen again, and holds a whole table
        self.redraw()
