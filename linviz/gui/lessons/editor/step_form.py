"""The tabs in which one step is written."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QFrame, QScrollArea, QTabWidget, QWidget

from linviz.gui.appearance import Appearance
from linviz.gui.lessons.editor.fields import MarkdownEdit, TickList, check_box, form_layout, line_edit
from linviz.gui.lessons.editor.questions_form import QuestionsForm
from linviz.gui.lessons.editor.task_form import TaskForm, Trial, quantity_title
from linviz.plots.named_colours import named_colours
from linviz.scene.project import Controls, Step
from linviz.scene.scene import Scene

_CONTROL_TITLES: dict[str, str] = {
    "columns": "Outcome and features",
    "model": "Model",
    "shape": "Curve and penalty",
    "training": "Training",
    "my line": "My line",
    "compare": "Compare",
    "show": "The Show button",
    "confusion": "Confusion matrix",
}


def _scrolling(form: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(form)
    return area


class StepForm(QTabWidget):
    """A step's text, task, questions and scene. `attempt` is what the author has made of its scene."""

    def __init__(self, appearance: Appearance, step: Step, attempt: Scene | None, trial: Trial) -> None:
        super().__init__()
        self._step, self._attempt, self._trial = step, attempt, trial
        self.title = line_edit(step.title, "Step title", "A few words above the text")
        colours = named_colours(step, attempt or step.scene, appearance.style)
        self.text = MarkdownEdit(appearance, step.text, "Step text", colours)
        words = QWidget()
        form = form_layout(words)
        form.addRow("Title", self.title)
        form.addRow(self.text)
        self.addTab(words, "Te&xt")
        self.task = TaskForm(step, attempt, trial)
        self.addTab(_scrolling(self.task), "&Task")
        self.questions = QuestionsForm(step.questions, attempt)
        self.addTab(_scrolling(self.questions), "&Questions")
        self.addTab(_scrolling(self._scene_form()), "&Scene")
        self._as_opened = self._filled_in()

    def _scene_form(self) -> QWidget:
        step, trial, page = self._step, self._trial, QWidget()
        self.adopt = check_box(
            False, "Start from the scene as it is now", "Else your changes are an attempt."
        )
        self.adopt.setEnabled(self._attempt is not None)
        self.adopt.toggled.connect(self._follow_start)
        self.lock = check_box(
            step.scene.locked, "Lock the points", "No click then adds, moves or erases one."
        )
        tip = "It appears once the step's guesses are made."
        self.hide_line = check_box(not step.scene.display.line, "Start with the line hidden", tip)
        titles = {key: quantity_title(q) for group in trial.quantities.values() for key, q in group.items()}
        self.numbers = TickList("Numbers", "Live numbers beneath the text.", titles, step.quantities)
        tip = "Controls to show besides those for what may change."
        self.controls = TickList("Also show", tip, _CONTROL_TITLES, step.controls)
        form = form_layout(page)
        for box in (self.adopt, self.lock, self.hide_line):
            form.addRow(box)
        form.addRow("Numbers", self.numbers)
        form.addRow("Also show", self.controls)
        return page

    @Slot(bool)
    def _follow_start(self, is_adopted: bool) -> None:
        if is_adopted and self._attempt is not None and self._attempt.locked:
            self.lock.setChecked(True)
        self.task.use_trial(self._trial.from_attempt() if is_adopted else self._trial)

    def _filled_in(self) -> Step:
        scene = (self._attempt if self.adopt.isChecked() else None) or self._step.scene
        return replace(
            self.task.written(self._step),
            scene=replace(
                scene.with_display(line=not self.hide_line.isChecked()), locked=self.lock.isChecked()
            ),
            title=self.title.text().strip(),
            text=self.text.box.toPlainText(),
            questions=self.questions.written(),
            quantities=self.numbers.ticked(),
            controls=cast(tuple[Controls, ...], self.controls.ticked()),
        )

    def written(self) -> Step:
        """Return the step as it is written, which is the very same one if no field has changed."""
        step = self._filled_in()
        return self._step if step == self._as_opened else step
