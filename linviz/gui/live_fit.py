"""The fit of the open scene, kept up to date on a worker."""

from __future__ import annotations

import math
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal, Slot

from linviz.analysis.cloud import Cloud
from linviz.analysis.comparison import ComparedLine, has_others
from linviz.analysis.result import Pipeline, Result, fit_key, question_key
from linviz.analysis.summary import Summary
from linviz.gui.comparer import Comparer
from linviz.gui.fit_job import GESTURE_GRACE_PERIOD, FitJob, FitRequest
from linviz.gui.worker import Job, Worker
from linviz.scene.scene import Scene
from linviz.scene.workspace import Workspace

AWAITS_GUESS = "The result appears once you have guessed."
_STALE_AFTER = 400  # milliseconds for which the last result may stand in for one that is being fitted
_FEW_POINTS = 2_000
_TURN = 0.012  # seconds


class LiveFit(QObject):
    """The half of a Document that fits its scene, and holds the newest result. GUI thread only."""

    result_changed = Signal()
    result_dropped = Signal()  # there is none until a long fit ends, or the next step is fitted
    others_changed = Signal()
    cloud_changed = Signal()
    step_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._result: Result | None = None
        self.summary = Summary()
        self.others: tuple[ComparedLine, ...] = ()
        self._cloud: Cloud | None = None
        self.step: int | None = None  # the record of the training path on show; None is the end
        self.fitter, self._comparer = Worker(self), Comparer(self)
        self._pipeline = Pipeline()
        self._requested: object = None
        self._job: FitJob | None = None
        self._stale = QTimer(self, singleShot=True, interval=_STALE_AFTER)
        self._stale.timeout.connect(self._drop_stale_result)
        for worker, take in ((self.fitter, self._take_result), (self._comparer.worker, self._take_others)):
            worker.handed_over.connect(take)
            worker.done.connect(take)

    @property
    def workspace(self) -> Workspace:
        raise NotImplementedError

    @property
    def scene(self) -> Scene:
        return self.workspace.scene

    @property
    def in_gesture(self) -> bool:
        return self.workspace.page.preview is not None

    @property
    def idle(self) -> bool:
        return self.fitter.idle and self._comparer.idle

    def close(self) -> None:
        self.fitter.close()
        self._comparer.worker.close()

    def _forget_fits(self) -> None:
        self.fitter.abandon()
        self._comparer.reset()
        self._pipeline = Pipeline()  # no fit of other work may stand in
        self._result, self.summary, self.others = None, Summary(), ()
        self._requested = None

    def show_step(self, step: int | None) -> None:
        if step != self.step:
            self.step = step
            self._request()
            self.step_changed.emit()

    def _end_playback_if_refitted(self) -> None:
        if self.step is not None and fit_key(self.scene) != self._requested:
            self.step = None
            self.step_changed.emit()

    def _request(self) -> None:
        request, key = FitRequest(self.scene, self.step, self.in_gesture), fit_key(self.scene)
        if self._job is not None and key == self._requested:
            self._job.request = request
            self.submit(self.fitter, self._job, math.inf)
        else:
            self._job, self._requested = FitJob(self.fitter, self._pipeline, request), key
            self.submit(self.fitter, self._job)
        self._stale.start()

    @Slot()
    def _drop_stale_result(self) -> None:
        outdated = self.result is None or fit_key(self.result.scene) != self._requested
        if outdated and not self.fitter.idle and not self.in_gesture:
            self._comparer.worker.abandon()
            self._result, self.summary, self.others = None, Summary(status="Fitting…"), ()
            self.result_dropped.emit()

    def submit(self, worker: Worker, job: Job, grace_period: float | None = None) -> None:
        """Run the fit, or a job that follows from it, at the least cost to a gesture's frames.

        Among few points a job is all short NumPy calls. Threads that pass the GIL between those take longer
        together than in turn, so the job gets a moment to itself.
        """
        if grace_period is None:
            grace_period = GESTURE_GRACE_PERIOD if self.in_gesture or self.step is not None else 0.0
        worker.submit(job, grace_period)
        if self.in_gesture and len(self.scene.data) <= _FEW_POINTS:
            worker.wait(_TURN)

    @property
    def latency(self) -> float:
        """How many seconds the scene's result is likely to take. A slow fit is not waited for twice."""
        is_fitted = self._result is not None and fit_key(self._result.scene) == fit_key(self.scene)
        return 0.0 if is_fitted else self.fitter.latency

    @Slot(object)
    def _take_result(self, outcome: tuple[Result, Summary]) -> None:
        result, self.summary = outcome
        if result.visible.status == "hidden" and self.workspace.page.awaits_guess:
            result = replace(result, why_hidden=AWAITS_GUESS)
            self.summary = replace(self.summary, status=AWAITS_GUESS)
        if (
            self.result is None
            or not same_model(self.result.scene, result.scene)
            or not has_others(result.scene)
            or result.scene.display.line != self.result.scene.display.line
        ):
            self._comparer.worker.abandon()
            self.others = ()
        self._result = result
        self.result_changed.emit()
        if has_others(result.scene) and result is self._result:
            self._comparer.request()

    @Slot(object)
    def _take_others(self, others: tuple[ComparedLine, ...]) -> None:
        self.others = others
        self.others_changed.emit()

    @property
    def result(self) -> Result | None:
        """What may be shown of the newest result, which may be provisional or of an earlier scene."""
        return None if self._result is None else self._result.visible

    def show_cloud(self, cloud: Cloud | None) -> None:
        """Put the Resample view's lines on the plane, or take them off."""
        if cloud is not self._cloud:
            self._cloud = cloud
            self.cloud_changed.emit()

    @property
    def cloud(self) -> Cloud | None:
        """Those lines, unless the fit is hidden or they answer another question than the scene now asks."""
        cloud, result = self._cloud, self.current_result
        if cloud is None or result is None or result.fit is None:
            return None
        return cloud if same_model(cloud.result.scene, self.scene) else None

    @property
    def current_result(self) -> Result | None:
        """The newest result, unless it answers a different question than the scene now asks."""
        return self.result if self.result is not None and same_model(self.result.scene, self.scene) else None

    @property
    def finished_result(self) -> Result | None:
        """The newest result, even if hidden, unless it is provisional. Keep or judge only this."""
        return None if self._result is None or self._result.provisional else self._result


def same_model(one: Scene, other: Scene) -> bool:
    """Return whether two scenes have the same specification, model and classes."""
    return question_key(one) == question_key(other)
