"""Writing one step of a lesson: its words, its task and the controls that stay while presenting."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QTimer, Slot
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QWidget,
)

from linviz.analysis.quantities import QUANTITIES
from linviz.analysis.tasks import check
from linviz.gui.appearance import Appearance
from linviz.gui.dialogs.messages import Button, ask
from linviz.gui.document import Document
from linviz.gui.inputs import ComboBox, SpinBox
from linviz.gui.typeset import MarkdownView
from linviz.gui.widgets import MUTED, Label, ems, row, with_accessible_text, without_margins
from linviz.scene.exercises import Allowed, Condition, Operator, Task
from linviz.scene.lessons import rewrite_step
from linviz.scene.project import Controls, Step
from linviz.wording import shorten

_TYPING_PAUSE = 250  # milliseconds before the preview follows
_OPERATOR_TITLES: dict[Operator, str] = {"at most": "at most", "at least": "at least", "equal to": "equal to"}
_CONTROL_TITLES: dict[Controls, str] = {
    "columns": "Predict",
    "model": "Model",
    "shape": "Curve, Penalty",
    "training": "Training",
    "my line": "My line",
    "compare": "Compare",
    "show": "Show",
    "confusion": "Confusion",
}


class StepEditor(QDialog):
    """Edits the open step. It never closes on changes without asking."""

    def __init__(self, parent: QWidget, document: Document, appearance: Appearance) -> None:
        super().__init__(parent)
        self._document, self._work, self._page = document, document.workspace, document.workspace.page
        self._step = self._page.step
        self.setWindowTitle(f"Edit step {self._work.index + 1}")
        self._form = QFormLayout(self)
        self._add_words(appearance)
        self._add_task()
        self._add_scene_options()
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._form.addRow(buttons)
        self._as_opened = self._written()
        self._follow_changes()
        self._try_task()
        self.resize(ems(58), ems(36))
        self.title.setFocus()

    def _add_words(self, appearance: Appearance) -> None:
        step = self._step
        self.lesson_title = with_accessible_text(
            QLineEdit(self._work.title), "Lesson title", "The whole lesson's name."
        )
        self.title = with_accessible_text(QLineEdit(step.title), "Step title", "A few words above the text.")
        tip = "Markdown: **bold**, *italic*, lists and tables. Formulas are LaTeX between dollar signs."
        self.text = with_accessible_text(QPlainTextEdit(step.text, tabChangesFocus=True), "Step text", tip)
        self.text.setPlaceholderText(tip)
        self.preview = with_accessible_text(
            MarkdownView(appearance), "Preview", "The text as the student will see it."
        )
        self.preview.document().setDocumentMargin(4)
        self.preview.set_markdown(step.text)
        pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE)
        pause.timeout.connect(self._show_preview)
        self.text.textChanged.connect(pause.start)
        both = without_margins(QHBoxLayout(), 6)
        both.addWidget(self.text, 1)
        both.addWidget(self.preview, 1)
        self._form.addRow("Lesson", self.lesson_title)
        self._form.addRow("Step", self.title)
        self._form.addRow("Text", both)

    def _add_task(self) -> None:
        self._first_task = self._step.task or Task("", (Condition("errors", "at most", 0.0),))
        prompt, task = self._first_task.prompt, self._first_task.conditions[0]
        self.has_task = with_accessible_text(
            QCheckBox("Task"), "Task", "Ask for something, and tick it when it is done."
        )
        self.prompt = with_accessible_text(QLineEdit(prompt), "Task prompt", "What the student is to do.")
        self.prompt.setPlaceholderText("Move the threshold until no point is wrong.")
        titles = {key: q.title + (f" ({q.unit})" if q.unit else "") for key, q in QUANTITIES.items()}
        titles.setdefault(task.quantity, f"{shorten(task.quantity)} (unknown)")
        self.quantity = with_accessible_text(
            ComboBox(titles.items()), "Quantity", "The number that is checked."
        )
        comparisons = ComboBox(_OPERATOR_TITLES.items())
        self.comparison = with_accessible_text(
            comparisons, "Comparison", "“Equal to” means to the digits shown."
        )
        self.comparison.setMinimumContentsLength(8)
        self.value = with_accessible_text(SpinBox(step=1.0), "Goal", "What the quantity is compared with.")
        self.quantity.set_value(task.quantity)
        self.comparison.set_value(task.comparison)
        self.value.set_value(task.value or 0.0)
        self.trial = Label(tone=MUTED, wrap=False)
        self.trial.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._goal = row(self.quantity, self.comparison, self.value)
        self.has_task.setChecked(self._step.task is not None)
        self._form.addRow(self.has_task, self.prompt)
        self._form.addRow("", self._goal)
        self._form.addRow("", self.trial)
        self.prompt.textEdited.connect(lambda: self.has_task.setChecked(True))
        self.has_task.toggled.connect(self._try_task)
        self.quantity.currentIndexChanged.connect(self._try_task)
        self.comparison.currentIndexChanged.connect(self._try_task)
        self.value.valueChanged.connect(self._try_task)
        self._document.result_changed.connect(self._try_task)

    def _add_scene_options(self) -> None:
        step = self._step
        tip = "The task then counts only while the points are as you left them."
        self.lock = with_accessible_text(QCheckBox("Lock the points"), "Lock the points", tip)
        self.lock.setChecked(step.scene.locked)
        name = "Start the step from the scene as it is now"
        self.adopt = with_accessible_text(
            QCheckBox(name), name, "Otherwise what you changed is kept as an attempt."
        )
        self.adopt.setEnabled(self._page.scene != step.scene)
        self.adopt.toggled.connect(self._follow_lock)
        self._form.addRow("Scene", self.adopt)
        self._form.addRow("", self.lock)
        self.controls: dict[Controls, QCheckBox] = {}
        boxes = without_margins(QGridLayout(), 4)
        for place, (section, title) in enumerate(_CONTROL_TITLES.items()):
            box = with_accessible_text(
                QCheckBox(title), f"Keep {title}", "Keep these controls while presenting."
            )
            box.setChecked(section in step.controls)
            boxes.addWidget(box, *divmod(place, 4))
            self.controls[section] = box
        self._form.addRow("Presenting", boxes)

    @Slot()
    def _show_preview(self) -> None:
        self.preview.set_markdown(self.text.toPlainText())

    def _follow_changes(self) -> None:
        for changed in (
            *(line.textChanged for line in (self.lesson_title, self.title, self.prompt)),
            *(box.toggled for box in self.findChildren(QCheckBox)),
            *(choice.currentIndexChanged for choice in (self.quantity, self.comparison)),
            self.text.textChanged,
            self.value.valueChanged,
        ):
            changed.connect(self._keep_draft)

    @Slot()
    def _keep_draft(self) -> None:
        """Put what has been typed where the recovery copy finds it."""
        if self.isVisible() and (written := self._written()) != self._as_opened:
            self._work.draft_title, self._page.draft = written
        else:
            self._drop_draft()

    def _drop_draft(self) -> None:
        self._work.draft_title, self._page.draft = "", None

    @Slot(bool)
    def _follow_lock(self, adopted: bool) -> None:
        if adopted and self._page.scene.locked:
            self.lock.setChecked(True)

    def _task(self) -> Task | None:
        if not self.has_task.isChecked():
            return None
        quantity, comparison = self.quantity.currentData(), self.comparison.currentData()
        first, *others = self._first_task.conditions
        first = replace(first, quantity=quantity, comparison=comparison, value=self.value.value())
        return replace(self._first_task, prompt=self.prompt.text().strip(), conditions=(first, *others))

    @Slot()
    def _try_task(self) -> None:
        task, result = self._task(), self._document.finished_result
        self._goal.setEnabled(task is not None)
        if task is None or result is None:
            self.trial.setText("")
        else:
            verdict = check(Step(result.scene, task=task), result)
            status = "Solved as it is now." if verdict.solved else "Not solved as it is now."
            self.trial.setText(f"{status} {verdict.text}")

    def _written(self) -> tuple[str, Step]:
        scene = self._page.scene if self.adopt.isChecked() else self._step.scene
        free = ("settings", "threshold", "my_line", *(() if self.lock.isChecked() else ("points",)))
        step = replace(
            self._step,
            scene=replace(scene, locked=self.lock.isChecked()),
            title=self.title.text().strip(),
            text=self.text.toPlainText(),
            task=self._task(),
            controls=tuple(name for name, box in self.controls.items() if box.isChecked()),
            allowed=self._step.allowed if self._step.task else Allowed(free),
        )
        return self.lesson_title.text().strip() or self._work.title, step

    def accept(self) -> None:
        self.value.interpretText()
        self._drop_draft()
        if self._written() != self._as_opened:
            rewrite_step(self._work, *self._written())
            self._document.go_to_step(self._work.index)
        super().accept()

    def done(self, result: int) -> None:
        super().done(result)
        self._drop_draft()

    def reject(self) -> None:
        if self._written() == self._as_opened:
            super().reject()
            return
        question = "Keep your changes to this step?"
        ask(self, question, {Button.Save: self.accept, Button.Discard: super().reject}, {Button.Save: "Keep"})
