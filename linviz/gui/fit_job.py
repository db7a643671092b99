"""The job that takes a Scene to its Result on the document's worker."""

from __future__ import annotations

from typing import NamedTuple

from linviz.analysis.result import Pipeline, Result
from linviz.analysis.summary import Summary, summarise
from linviz.gui.worker import Worker
from linviz.progress import ProgressCallback
from linviz.scene.scene import Scene

GESTURE_GRACE_PERIOD = 0.7  # seconds; a fit that always gave way to a moving mouse would never be seen


class FitRequest(NamedTuple):
    scene: Scene
    step: int | None
    in_gesture: bool


class FitJob:
    """One fit. The GUI thread may replace `request` at any time by another that has the same fit.

    A threshold or a hand-placed line then follows the mouse while a long fit is still running.
    """

    def __init__(self, worker: Worker, pipeline: Pipeline, request: FitRequest) -> None:
        self._worker, self._pipeline, self.request = worker, pipeline, request
        self._provisional: Result | None = None
        self._answered: FitRequest | None = None  # the last request that was given a provisional Result

    def __call__(self, on_progress: ProgressCallback) -> tuple[Result, Summary]:
        def report_progress(fraction: float) -> None:
            on_progress(fraction)
            self._follow_request()

        scene, step, _ = self.request
        try:
            result = self._pipeline.run(scene, step, report_progress, self._on_provisional)
            if self._answered is not None:  # the picture may have moved on, and must not go back
                result = self._pipeline.run(self._answered.scene, self._answered.step)
        finally:
            self._provisional = self._answered = None
        return result, summarise(result.visible)

    def _on_provisional(self, result: Result) -> None:
        self._provisional = result
        if self._answered is self.request:
            self._hand_over(result, self.request.scene)
        self._follow_request()

    def _follow_request(self) -> None:
        while self._provisional is not None and (request := self.request) is not self._answered:
            self._answered = request
            self._hand_over(self._provisional, request.scene)
            if request.in_gesture:
                self._worker.pause(unless=lambda: self.request is not self._answered)

    def _hand_over(self, provisional: Result, scene: Scene) -> None:
        result = self._pipeline.revised(provisional, scene)
        self._worker.hand_over((result, summarise(result.visible)))
