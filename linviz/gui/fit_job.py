"""The job that takes a Scene to its Result on the document's worker."""

from __future__ import annotations

from typing import NamedTuple

from linviz.analysis.result import Pipeline, Result
from linviz.analysis.summary import Summary, summarise
from linviz.gui.worker import Worker
from linviz.progress import ProgressCallback
from linviz.scene.scene import Scene


class Request(NamedTuple):
    scene: Scene
    step: int | None
    in_gesture: bool


class FitJob:
    """One fit. The GUI thread may replace `request` at any time by another that has the same fit.

    A threshold or a hand-placed line then follows the hand while a long fit is still running.
    """

    def __init__(self, worker: Worker, pipeline: Pipeline, request: Request) -> None:
        self._worker, self._pipeline, self.request = worker, pipeline, request

    def __call__(self, on_progress: ProgressCallback) -> tuple[Result, Summary]:
        provisional: Result | None = None
        answered: Request | None = None

        def follow_request() -> None:
            nonlocal answered
            while provisional is not None and (request := self.request) is not answered:
                answered = request
                self._hand_over(provisional, request.scene, pause=request.in_gesture)

        def on_provisional(result: Result) -> None:
            nonlocal provisional
            provisional = result
            if answered is not None and answered is self.request:
                self._hand_over(result, answered.scene, pause=False)
            follow_request()

        def report_progress(fraction: float) -> None:
            on_progress(fraction)
            follow_request()

        scene, step, _ = self.request
        result = self._pipeline.run(scene, step, report_progress, on_provisional)
        if answered is not None:  # the picture has moved on, and must not go back
            result = self._pipeline.run(answered.scene, answered.step)
        return result, summarise(result)

    def _hand_over(self, provisional: Result, scene: Scene, pause: bool) -> None:
        result = self._pipeline.revised(provisional, scene)
        self._worker.hand_over((result, summarise(result)), pause)
