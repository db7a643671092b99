"""The form for a step's task, and for what the student may change."""

from __future__ import annotations

import decimal
from dataclasses import dataclass, replace

from PySide6.QtCore import Signal, SignalInstance, Slot
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from linviz.analysis.quantities import QUANTITIES, Quantity, suitable_quantities
from linviz.analysis.result import Result, analyse
from linviz.analysis.tasks import check
from linviz.gui.group_headings import GroupHeadings
from linviz.gui.inputs import ComboBox, SpinBox
from linviz.gui.lessons.editor.fields import (
    Row,
    RowList,
    TickList,
    check_box,
    form_layout,
    number_box,
    text_edit,
)
from linviz.gui.lessons.editor.help_fields import HelpFields
from linviz.gui.links import Link
from linviz.gui.widgets import GOOD, MUTED, WARNING, Label, row, with_accessible_text, without_margins
from linviz.progress import ProgressCallback
from linviz.scene.change_names import possible_changes
from linviz.scene.changes import changes
from linviz.scene.exercises import Allowed, Condition, Operator, Task
from linviz.scene.project import Step
from linviz.scene.scene import Scene
from linviz.scene.workspace import OpenStep
from linviz.solver import MODELS
from linviz.wording import shorten

_OPERATOR_TITLES: dict[Operator, str] = {"at most": "at most", "at least": "at least", "equal to": "equal to"}
_STALE_SOLUTION = "Your solution solves it, but the one saved for Show me does not."
_NO_SOLUTION = "To try the task, close the editor, solve the step in the window, and come back."


@dataclass(frozen=True)
class Trial:
    """The fits that a task is tried on."""

    start: Result
    attempt: Result | None  # what the author has made of the start
    saved: Result | None  # the task's Show me
    quantities: dict[str, dict[str, Quantity]]  # that suit the scene, by group

    @classmethod
    def of(cls, page: OpenStep, on_progress: ProgressCallback) -> Trial:
        def fitted(scene: Scene | None) -> Result | None:
            return None if scene is None else analyse(scene, on_progress)

        start, task = analyse(page.step.scene, on_progress), page.step.task
        saved = fitted(None if task is None else task.solution)
        # Looking around does not displace a saved solution, but a new task may ask for just that.
        attempt = fitted(page.attempted.attempt if page.is_attempted or saved is None else None)
        return cls(start, attempt, saved, suitable_quantities(attempt or saved or start))

    @property
    def solution(self) -> Result | None:
        return self.attempt or self.saved

    def from_attempt(self) -> Trial:
        """Return the trial of the step once its start is the author's attempt."""
        return replace(self, start=self.attempt or self.start, attempt=None)


def quantity_title(quantity: Quantity) -> str:
    """Return a quantity's title with its unit."""
    return f"{quantity.title} ({quantity.unit})" if quantity.unit else quantity.title


class _ConditionRow(Row):
    def __init__(self, trial: Trial, changed: SignalInstance, condition: Condition | None) -> None:
        super().__init__()
        self._trial = trial
        groups = {key: title for title, group in trial.quantities.items() for key in group}
        first = Condition(next(iter(groups), "errors"), "at most", 0.0)
        self._condition = shown = condition or first
        groups.setdefault(shown.quantity, "Not in this scene")
        items = (
            (key, quantity_title(QUANTITIES[key]) if key in QUANTITIES else shorten(key)) for key in groups
        )
        self.quantity = with_accessible_text(ComboBox(items), "Quantity", "The number that is checked.")
        self.quantity.setItemDelegate(GroupHeadings(self.quantity, list(groups.values())))
        self.quantity.set_value(shown.quantity)
        self.comparison = with_accessible_text(
            ComboBox(_OPERATOR_TITLES.items()), "Comparison", "With the goal."
        )
        self.comparison.setMinimumContentsLength(7)
        self.comparison.set_value(shown.comparison)
        self.value = number_box(shown.value, "Goal", "It starts as what your own solution gives.")
        self.tolerance = number_box(shown.tolerance, "Tolerance", "At 0 it is to the digits shown.", low=0)
        self.hidden = check_box(
            shown.hidden, "Hide", "The goal is the answer, and the student never sees it."
        )
        self._plus_minus = Label("±", wrap=False)
        grid = without_margins(QGridLayout(self), 4)
        grid.addWidget(self.quantity, 0, 0, 1, 5)
        grid.addWidget(self.remove_link, 0, 5)
        for place, part in enumerate(
            (self.comparison, self.value, self._plus_minus, self.tolerance, self.hidden)
        ):
            grid.addWidget(part, 1, place)
        grid.setColumnStretch(1, 1)
        self.setFocusProxy(self.quantity)
        if condition is None:
            self._suggest_goal()
        self._offer_tolerance()
        self.quantity.currentIndexChanged.connect(self._suggest_goal)
        self.comparison.currentIndexChanged.connect(self._offer_tolerance)
        for picker in (self.quantity, self.comparison):
            picker.currentIndexChanged.connect(changed)
        for box in (self.value, self.tolerance):
            box.valueChanged.connect(changed)

    @Slot()
    def _suggest_goal(self) -> None:
        """Go the way that the solution went, as far as a round number that it reaches."""
        quantity, trial = QUANTITIES.get(self.quantity.currentData()), self._trial
        if quantity is None or (value := quantity.of(trial.solution or trial.start)) is None:
            return
        start = quantity.of(trial.start)
        has_risen = start is not None and value > start
        rounding = decimal.Context(3, decimal.ROUND_FLOOR if has_risen else decimal.ROUND_CEILING)
        self.comparison.set_value("at least" if has_risen else "at most")
        self.value.set_value(value if quantity.whole else float(rounding.create_decimal(f"{value:.12g}")))
        self._offer_tolerance()

    @Slot()
    def _offer_tolerance(self) -> None:
        for part in (self._plus_minus, self.tolerance):
            part.setVisible(self.comparison.currentData() == "equal to")

    def written(self) -> Condition:
        old, value, tolerance = self._condition, self.value.value(), self.tolerance.value()
        return Condition(
            self.quantity.currentData(),
            self.comparison.currentData(),
            None if old.value is None and not value else value,  # a student's copy has no hidden goal
            old.tolerance if tolerance == (old.tolerance or 0) else tolerance or None,
            self.hidden.isChecked(),
        )


def _change_titles(scene: Scene) -> dict[str, str]:
    models = {f"settings.model.{name}": f"Model: {model.title} only" for name, model in MODELS.items()}
    return (
        possible_changes(scene) | models | {"points": "Any change to the points", "settings": "Every setting"}
    )


class TaskForm(QWidget):
    """A new task starts from the author's own attempt: as its solution, and as what may change."""

    changed = Signal()

    def __init__(self, step: Step, attempt: Scene | None, trial: Trial) -> None:
        super().__init__()
        self._step, self._trial = step, trial
        task = step.task or Task("", ())
        self.has_task = check_box(step.task is not None, "Task", "Ask for something, and tick it when done.")
        self.prompt = text_edit(task.prompt, "Task prompt", "What the student is to do.")
        self.conditions = RowList(
            list(map(self._condition_row, task.conditions)), "Condition", self._condition_row, 10
        )
        self.verdict = Label(tone=MUTED)
        self.verdict.setFixedHeight(2 * self.verdict.fontMetrics().lineSpacing())
        tip = "The step has a control for each of these. Any other change voids the task."
        self.allowed = TickList("May change", tip, _change_titles(step.scene), step.allowed.changes)
        self.as_mine = Link("As in my solution", "Allow just what your own solution changed.")
        self.as_mine.setText("As in my solution")
        self.max_points = SpinBox(0, 10**9, 1)
        with_accessible_text(self.max_points, "Most points", "How many points may change. At 0, any number.")
        self.max_points.set_value(step.allowed.max_points or 0)
        self.help = HelpFields(task, attempt)
        form = form_layout(self)
        form.addRow(self.has_task, self.prompt)
        form.addRow("Until", self.conditions)
        form.addRow(self.verdict)
        form.addRow("May change", self.allowed)
        form.addRow("Most points", row(self.max_points, self.as_mine))
        self.help.add_to(form)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.as_mine.clicked.connect(self._allow_mine)
        for box in (
            self.prompt,
            self.help.hints,
            self.help.explanation,
        ):  # without a task, OK would drop these
            box.textChanged.connect(lambda: self.has_task.setChecked(True))
        self.has_task.toggled.connect(self._begin_task)
        for signal in (
            self.changed,
            self.conditions.changed,
            self.allowed.itemChanged,
            self.max_points.valueChanged,
            self.help.show_me.currentIndexChanged,
        ):
            signal.connect(self._try_task)
        self.use_trial(trial)

    def use_trial(self, trial: Trial) -> None:
        """Try the task on these fits from now on."""
        self._step, self._trial = replace(self._step, scene=trial.start.scene), trial
        self.as_mine.setEnabled(trial.solution is not None)
        self._try_task()

    def _condition_row(self, condition: Condition | None = None) -> _ConditionRow:
        return _ConditionRow(self._trial, self.changed, condition)

    @Slot(bool)
    def _begin_task(self, is_wanted: bool) -> None:
        if is_wanted and not self.conditions.rows:
            self.conditions.add(self._condition_row())
            if self._trial.attempt is not None:
                self.help.show_me.set_value("now")
            if not self.allowed.ticked():
                self._allow_mine()
        self._try_task()

    @Slot()
    def _allow_mine(self) -> None:
        if self._trial.solution is not None:
            found = changes(self._step.scene, self._trial.solution.scene)
            self.allowed.tick(found)
            self.max_points.set_value(sum(n for change, n in found.items() if change.startswith("points.")))
        self._try_task()

    @Slot()
    def _try_task(self) -> None:
        step, trial = self.written(self._step), self._trial
        self.conditions.setEnabled(self.has_task.isChecked())
        text, tone = "", WARNING
        if step.task is None:
            pass
        elif check(step, trial.start).solved:
            text = "The task is solved before the student has done anything."
        elif trial.solution is None:
            text, tone = _NO_SOLUTION, MUTED
        elif not (verdict := check(step, trial.solution)).solved:
            text = f"Your solution does not solve it. {verdict.text}"
        elif (
            trial.saved and self.help.show_me.currentData() == "saved" and not check(step, trial.saved).solved
        ):
            text = _STALE_SOLUTION
        else:
            text, tone = "✓ Your solution solves it.", GOOD
        self.verdict.setForegroundRole(tone)
        self.verdict.setText(text)

    @property
    def fault(self) -> str:
        """Why the task cannot be kept as it is, if it cannot."""
        return "The task needs a condition." if self.has_task.isChecked() and not self.conditions.rows else ""

    def written(self, step: Step) -> Step:
        """Return `step` with the task. A file needs a condition, so one with none yet gets a stand-in."""
        conditions = tuple(each.written() for each in self.conditions.rows) or (
            Condition("points", "at most", -1),
        )
        task = Task(self.prompt.toPlainText().strip(), conditions, **self.help.written())
        allowed = Allowed(self.allowed.ticked(), int(self.max_points.value()) or None)
        return replace(step, task=task if self.has_task.isChecked() else None, allowed=allowed)
