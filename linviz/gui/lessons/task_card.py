"""A step's task, with a live reading of each of its conditions."""

from __future__ import annotations

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QWidget

from linviz.analysis.tasks import TaskResult, check, goal_of
from linviz.gui.appearance import Appearance
from linviz.gui.document import Document
from linviz.gui.lessons.cards import ExerciseCard
from linviz.gui.links import Link
from linviz.gui.typeset import escape_markdown
from linviz.gui.widgets import GOOD, MUTED, PLAIN, WARNING, Label
from linviz.scene.exercises import Task


class TaskCard(ExerciseCard):
    """It holds the step's controls above all that comes and goes, so that none moves under the hand."""

    def __init__(self, document: Document, appearance: Appearance, task: Task, controls: QWidget) -> None:
        prompt = task.prompt or escape_markdown(goal_of(task))
        self.readings = [Label(tone=MUTED) for _ in task.conditions]
        self.undo_link = Link("Undo", "Take back the last change.")
        super().__init__(
            document, appearance, task, f"**Task.** {prompt}", [*self.readings, controls], self.undo_link
        )
        self._task = task
        self.verdict: TaskResult | None = None  # None: there is no finished fit yet
        self.undo_link.clicked.connect(document.undo)
        document.result_changed.connect(self._check)
        document.committed.connect(self._show_verdict)
        self._check()

    @Slot()
    def _check(self) -> None:
        step, result = self._document.workspace.page.step, self._document.finished_result
        if result is not None and step.task is self._task:
            self.verdict = verdict = check(step, result)
            for label, reading in zip(self.readings, verdict.readings, strict=True):
                is_ticked = reading.met and not verdict.objections
                label.setText(f"{'✓' if is_ticked else '○'}  {reading.text}")
                label.setForegroundRole(GOOD if is_ticked else MUTED)
        self._show_verdict()

    @Slot()
    def _show_verdict(self) -> None:
        page, verdict = self._document.workspace.page, self.verdict
        if self._document.in_gesture:
            return
        is_done, status, tone = False, "", PLAIN
        if verdict is not None and verdict.objections:
            status, tone = " ".join(["This does not count.", *verdict.objections]), WARNING
        elif verdict is not None and verdict.solved:
            is_done, status, tone = True, "✓ Solved", GOOD
        elif verdict is not None and not verdict.is_judged and page.is_attempted:
            is_done, status = True, "Recorded. Your teacher's file has the goal."
        self.undo_link.set_text("Undo" if tone == WARNING and page.history.undo_text else "")
        self.show_state(is_done, status, tone, self._task.solution is not None and not is_done)
