"""Fitting the lines that are compared with the primary one, without holding that one up."""

from __future__ import annotations

import math
import time
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Slot

from linviz.analysis.comparison import ComparedLine, Comparison, has_others
from linviz.gui.fit_job import GESTURE_GRACE_PERIOD
from linviz.gui.worker import Worker
from linviz.progress import ProgressCallback

if TYPE_CHECKING:
    from linviz.gui.live_fit import LiveFit

_SHARE = 0.25


class Comparer(QObject):
    """Fits the compared lines of a Document's newest result. They arrive by the signals of `worker`."""

    def __init__(self, document: LiveFit) -> None:
        super().__init__(document)
        self._document, self._comparison = document, Comparison()
        self.worker, self._started = Worker(self), 0.0
        self._due = QTimer(self, singleShot=True)
        self._due.timeout.connect(self._compare)

    @property
    def idle(self) -> bool:
        return self.worker.idle and not self._due.isActive()

    def reset(self) -> None:
        """Abandon the running job, and forget the earlier fits."""
        self.worker.abandon()
        self._comparison = Comparison()

    def request(self) -> None:
        """Fit the lines soon. In a gesture they get a share of the time, to leave most frames free."""
        due = self._started + min(self.worker.latency / _SHARE, GESTURE_GRACE_PERIOD)
        if not self._document.in_gesture or (wait := due - time.monotonic()) <= 0:
            self._compare()
        elif not self._due.isActive():
            self._due.start(math.ceil(1000 * wait))

    @Slot()
    def _compare(self) -> None:
        self._due.stop()
        self._started = time.monotonic()
        result = self._document.result
        if result is None or not has_others(result.scene):
            return
        comparison, worker, in_gesture = self._comparison, self.worker, self._document.in_gesture

        def job(on_progress: ProgressCallback) -> tuple[ComparedLine, ...]:
            lines = comparison.others(result, on_progress, hurry=True)
            # Slow lines are finished only after the primary one, which they would hold up.
            if result.provisional or not any(line.provisional for line in lines):
                return lines
            worker.hand_over(lines)
            if in_gesture:
                worker.pause()
            return comparison.others(result, on_progress)

        self._document.submit(worker, job)
