"""A step's task, with a live reading of each of its conditions."""

from __future__ import annotations

from PySide6.QtCore import Slot
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from linviz.analysis.tasks import TaskResult, check, goal_of
from linviz.gui.appearance import Appearance
from linviz.gui.document import Document
from linviz.gui.lessons.cards import ExerciseCard, main_button
from linviz.gui.links import Link
from linviz.gui.typeset import escape_markdown
from linviz.gui.widgets import GOOD, MUTED, PLAIN, WARNING, Label
from linviz.scene.exercises import Task
from linviz.scene.scene import Scene


class TaskCard(ExerciseCard):
    """It holds the step's controls above all that comes and goes, so that none moves under the hand.

    A task with a hidden goal is judged only when Check is pressed, and stays so until the attempt changes.
    """

    def __init__(self, document: Document, appearance: Appearance, task: Task, controls: QWidget) -> None:
        prompt = f"**Task.** {task.prompt or escape_markdown(goal_of(task))}"
        self.readings = [Label(tone=MUTED) for _ in task.conditions]
        button = main_button("Check", "Have your attempt judged.")
        self.undo_link = Link("Undo", "Take back the last change.")
        body = [*self.readings, controls]
        super().__init__(document, appearance, task, prompt, body, button, self.undo_link)
        self._task, self._page = task, document.workspace.page
        self._has_been_open = False  # if not, it was solved on an earlier visit
        self._checked: Scene | None = None  # the attempt that was last handed in
        self.verdict: TaskResult | None = None  # None: there is no finished fit, or it has not been checked
        if self._page.is_attempted:  # the progress dots have judged it already
            self._hand_in()
        self.button.clicked.connect(self._check)
        self.undo_link.clicked.connect(document.undo)
        document.result_changed.connect(self._judge)
        document.committed.connect(self._show_verdict)
        self._judge()

    def _hand_in(self) -> None:
        self._checked = self._page.work_in(self._page.scene)

    @Slot()
    def _check(self) -> None:
        self._hand_in()
        self._judge()
        self.grew.emit(self.status)

    @Slot()
    def _show_me(self) -> None:
        super()._show_me()
        self._hand_in()

    @Slot()
    def _judge(self) -> None:
        step, result = self._document.workspace.page.step, self._document.finished_result
        if result is not None and step.task is self._task:
            verdict = check(step, result)
            is_due = not self._task.needs_checking or self._page.work_in(result.scene) == self._checked
            self.verdict = verdict if is_due or verdict.objections else None
            for label, reading, condition in zip(
                self.readings, verdict.readings, self._task.conditions, strict=True
            ):
                is_ticked = reading.met and not verdict.objections and (is_due or not condition.hidden)
                label.setText(f"{'✓' if is_ticked else '○'}  {reading.text}")
                label.setForegroundRole(GOOD if is_ticked else MUTED)
        self._show_verdict()

    @Slot()
    def _show_verdict(self) -> None:
        if self._document.in_gesture:
            return
        was_done, (is_done, status, tone) = self.is_done, self._state()
        is_void = self.verdict is not None and bool(self.verdict.objections)
        self.undo_link.set_text("Undo" if is_void and self._page.history.undo_text else "")
        self.offer_button(self._task.needs_checking and not is_done)
        self.show_state(is_done, status, tone, self._task.solution is not None and not is_done)
        if is_done and not was_done and self._has_been_open:
            self.grew.emit(self.explanation if self._task.explanation else self.status)
        self._has_been_open |= not is_done and self._document.finished_result is not None

    def _state(self) -> tuple[bool, str, QPalette.ColorRole]:
        """Return whether the task is done, and the words and the tone that say so."""
        verdict = self.verdict
        if verdict is None:
            return False, "", PLAIN
        if verdict.objections:
            return False, " ".join(["This does not count.", *verdict.objections]), WARNING
        if verdict.solved:
            return True, "✓ Solved", GOOD
        if not verdict.is_judged and self._page.is_attempted:
            return True, "Recorded. Your teacher's file has the goal.", PLAIN
        return False, "Not quite" if self._task.needs_checking else "", WARNING
