"""Whether a Result does what a lesson's task asks."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linviz.analysis.quantities import QUANTITIES, Quantity
from linviz.analysis.result import Result
from linviz.data.dataset import Dataset
from linviz.scene.project import Task
from linviz.scene.scene import Scene
from linviz.wording import shorten

_ROUNDING = 1e-12  # 7 of 10 is 70%, whatever the last bit says
# By Task.comparison, whose values are ids in the project file.
_GOALS = {"at most": "at most {value}", "at least": "at least {value}", "equal to": "equal to {value}"}


@dataclass(frozen=True)
class TaskResult:
    """Whether a lesson's task is solved, and a line that says how far off it is."""

    solved: bool
    reading: str  # where the quantity stands, or why it cannot be told


def goal_of(task: Task) -> str:
    """Return a task's goal as text, such as "Recall: at least 90%"."""
    quantity = QUANTITIES.get(task.quantity)
    title = shorten(task.quantity, 40) if quantity is None else quantity.title
    return f"{title}: {_target(task, quantity)}"


def _target(task: Task, quantity: Quantity | None) -> str:
    value = f"{task.value + 0.0:,.10g}".replace("-", "−")
    return _GOALS[task.comparison].format(value=value + quantity.unit if quantity else value)


def check(task: Task, result: Result, start: Scene) -> TaskResult:
    """Check whether a result solves a task.

    `start` is the step as its author left it. If that is locked, its points must be as they were.
    """
    quantity = QUANTITIES.get(task.quantity)
    if quantity is None:
        return TaskResult(False, f"This linviz cannot check the quantity “{shorten(task.quantity, 40)}”.")
    if start.locked and not _same_points(start.data, result.scene.data):
        return TaskResult(False, "This task is about the points as they were. Reset brings them back.")
    value = quantity.of(result)
    if value is None:
        return TaskResult(False, f"{quantity.title}: needs {quantity.needs}.")
    reading = f"{quantity.title}: {quantity.text(value)} (goal: {_target(task, quantity)})"
    return TaskResult(_meets(value, task, quantity), reading)


def _meets(value: float, task: Task, quantity: Quantity) -> bool:
    if math.isclose(value, task.value, rel_tol=_ROUNDING, abs_tol=_ROUNDING):
        return True
    if task.comparison == "equal to":  # to the digits shown
        return not quantity.whole and quantity.text(value) == quantity.text(task.value)
    return value < task.value if task.comparison == "at most" else value > task.value


def _same_points(start: Dataset, now: Dataset) -> bool:
    if start is now:
        return True
    return all(
        column.name in now.names and np.array_equal(column.values, now[column.name].values, equal_nan=True)
        for column in start.columns
    )
