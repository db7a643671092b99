"""Which steps of the open lesson are done."""

from __future__ import annotations

from collections.abc import Hashable

from PySide6.QtCore import QObject, Signal, Slot

from linviz.analysis.answers import check_answer
from linviz.analysis.result import analyse
from linviz.analysis.tasks import TaskResult, check
from linviz.gui.document import Document
from linviz.gui.lessons.kept_progress import attempt_key
from linviz.gui.worker import Worker
from linviz.progress import ProgressCallback
from linviz.scene.workspace import OpenStep

Verdicts = dict[Hashable, TaskResult]  # by `attempt_key`


class LessonProgress(QObject):
    """Judges the tasks that have no card on show, on a worker, each attempt once."""

    changed = Signal()

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self._document, self.worker = document, Worker(self)
        self._verdicts: Verdicts = {}
        self.worker.done.connect(self._take)

    def catch_up(self, but_for: OpenStep | None = None) -> None:
        """Judge the attempts that have no verdict yet, but for that of a step whose card does it."""
        waiting = {
            key: (page.step, page.history.scene)
            for page in self._document.workspace.pages
            if page is not but_for and page.step.task is not None and page.scene != page.step.scene
            if (key := attempt_key(page)) not in self._verdicts
        }

        def job(on_progress: ProgressCallback) -> Verdicts:
            return {key: check(step, analyse(scene, on_progress)) for key, (step, scene) in waiting.items()}

        if waiting:
            self.worker.submit(job, 0.0)

    @Slot(object)
    def _take(self, verdicts: Verdicts) -> None:
        self._verdicts |= verdicts
        self.changed.emit()

    def done(self, open_verdict: TaskResult | None) -> list[bool]:
        """Return whether each step is done. One that asks nothing is, once it has been reached."""
        workspace = self._document.workspace
        return [
            _is_done(
                page, self._verdicts.get(attempt_key(page), open_verdict if page is workspace.page else None)
            )
            and (place <= workspace.furthest or page.step.task is not None or bool(page.step.questions))
            for place, page in enumerate(workspace.pages)
        ]


def _is_done(page: OpenStep, verdict: TaskResult | None) -> bool:
    step = page.attempted
    for place, question in enumerate(step.questions):
        answer = check_answer(question, step.answer(place))
        if not (answer.is_done or (question.guess_first and answer.status == "wrong")):  # a guess may miss
            return False
    if step.task is None:
        return True
    if verdict is None or verdict.objections:
        return False
    return verdict.solved or (not verdict.is_judged and page.is_attempted)
