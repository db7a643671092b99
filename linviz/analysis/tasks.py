"""Whether a Result does what a lesson's task asks."""

from __future__ import annotations

from dataclasses import dataclass, replace

from linviz.analysis.quantities import QUANTITIES, Quantity
from linviz.analysis.result import Pipeline, Result
from linviz.scene.change_names import why_forbidden
from linviz.scene.changes import forbidden_changes, unasked_display
from linviz.scene.exercises import Condition, Task
from linviz.scene.project import Step
from linviz.scene.scene import Scene
from linviz.wording import shorten

_ROUNDING = 1e-12  # 7 of 10 is 70%, whatever the last bit says
# By Condition.comparison, whose values are ids in the project file.
_GOALS = {"at most": "at most {value}", "at least": "at least {value}", "equal to": "equal to {value}"}


@dataclass(frozen=True)
class Reading:
    """Where one of a task's conditions stands."""

    met: bool
    text: str  # the quantity and its goal, or why it cannot be told


@dataclass(frozen=True)
class TaskResult:
    """How far a lesson's task is solved."""

    readings: tuple[Reading, ...]  # one for each condition
    objections: tuple[str, ...] = ()  # a sentence for each change that the step does not allow
    is_judged: bool = True  # False in a student's copy that leaves out a goal

    @property
    def solved(self) -> bool:
        return not self.objections and all(reading.met for reading in self.readings)

    @property
    def text(self) -> str:
        """One line: the objections, or else the readings."""
        return " ".join(self.objections) or "; ".join(reading.text for reading in self.readings)


def goal_of(task: Task) -> str:
    """Return a task's goals as text, such as "Recall: at least 90%"."""
    return "; ".join(map(_goal, task.conditions))


def _goal(condition: Condition) -> str:
    quantity = QUANTITIES.get(condition.quantity)
    title = shorten(condition.quantity, 40) if quantity is None else quantity.title
    return f"{title}: {_target(condition, quantity.unit if quantity else '')}"


def _target(condition: Condition, unit: str) -> str:
    if condition.hidden or condition.value is None:
        return "yours to work out"
    value = f"{condition.value + 0.0:,.10g}".replace("-", "−")
    if condition.comparison == "equal to" and condition.tolerance:
        value = f"{value} ± {condition.tolerance:,.10g}"
    return _GOALS[condition.comparison].format(value=value + unit)


def objections_to(step: Step, attempt: Scene) -> tuple[str, ...]:
    """Return a sentence for each change in an attempt that its step does not allow."""
    return _reasons(step, forbidden_changes(step.scene, attempt, step.allowed))


def _reasons(step: Step, changes: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(why_forbidden(change, step.scene, step.allowed) for change in changes))


def check(step: Step, result: Result) -> TaskResult:
    """Check whether a finished result solves the task of a step, which must have one.

    It is judged at the end of its training and with the views' options as the step set them, unless it allows
    others. So neither playback nor looking around gives a tick or takes one away.
    """
    assert step.task is not None
    conditions, attempt = step.task.conditions, result.scene
    if result.step is not None:
        result = Pipeline().revised(replace(result, step=None), attempt)
    is_hidden = result.visible.shown is None
    is_judged = all(condition.value is not None for condition in conditions)

    def read(**display: object) -> tuple[Reading, ...]:
        seen = replace(result, scene=attempt.with_display(**display)) if display else result
        return tuple(_read(condition, seen, is_hidden) for condition in conditions)

    if objections := objections_to(step, attempt):
        return TaskResult(read(), objections, is_judged)
    restored = unasked_display(step.scene, attempt, step.allowed)
    readings = read(**restored)
    if restored and not all(reading.met for reading in readings) and readings != (on_screen := read()):
        causes = [name for name, value in restored.items() if read(**{name: value}) != on_screen]
        objections = _reasons(step, [f"display.{name}" for name in causes])
    return TaskResult(readings, objections, is_judged)


def _read(condition: Condition, result: Result, is_hidden: bool) -> Reading:
    quantity = QUANTITIES.get(condition.quantity)
    if quantity is None:
        return Reading(False, f"This linviz cannot check the quantity “{shorten(condition.quantity, 40)}”.")
    value = quantity.of(result)
    if value is None:
        return Reading(False, f"{quantity.title}: needs {quantity.needs}.")
    shown = "hidden with the line" if is_hidden else quantity.text(value)
    text = f"{quantity.title}: {shown} (goal: {_target(condition, quantity.unit)})"
    return Reading(_meets(value, condition, quantity), text)


def is_within(value: float, goal: float, tolerance: float) -> bool:
    """Return whether a value is within a tolerance of a goal, whatever their last bits say."""
    return abs(value - goal) <= tolerance + _ROUNDING * max(1, abs(goal))


def _meets(value: float, condition: Condition, quantity: Quantity) -> bool:
    goal = condition.value
    if goal is None:
        return False
    if is_within(value, goal, 0):
        return True
    if condition.comparison != "equal to":
        return value < goal if condition.comparison == "at most" else value > goal
    if condition.tolerance is not None:
        return is_within(value, goal, condition.tolerance)
    return not quantity.whole and quantity.text(value) == quantity.text(goal)
