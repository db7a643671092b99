"""What a lesson's step asks of the student. All of it is data, and every text is Markdown."""

from dataclasses import dataclass
from typing import Literal

from linviz.scene.scene import Scene

Operator = Literal["at most", "at least", "equal to"]
QuestionKind = Literal["choice", "number", "text"]


@dataclass(frozen=True)
class Allowed:
    """What the student may change in a step. Any other change voids its task.

    A change has a dotted id, as `changes.py` gives it, and an id covers those that extend it: "settings"
    covers "settings.model", which covers "settings.model.lda".
    """

    changes: tuple[str, ...] = ()
    max_points: int | None = None  # how many points may be added, moved, relabelled or removed in all

    def permits(self, change: str) -> bool:
        """Return whether a change is allowed."""
        return any(_covers(allowed, change) for allowed in self.changes)

    @property
    def is_unrestricted(self) -> bool:
        """Whether the step is for free exploring: it allows every setting, as all those of format 1 do."""
        return self.permits("settings")

    def permits_some(self, change: str) -> bool:
        """Return whether a change is allowed at least in part, as the model is if one may be chosen."""
        return self.permits(change) or any(_covers(change, allowed) for allowed in self.changes)


def _covers(wider: str, narrower: str) -> bool:
    return f"{narrower}.".startswith(f"{wider}.")


@dataclass(frozen=True)
class Condition:
    """A goal for one quantity."""

    quantity: str
    comparison: Operator
    value: float | None  # None: a student's copy leaves out a hidden goal
    tolerance: float | None = None  # of "equal to"; None: to the digits shown
    hidden: bool = False  # the goal is what the student must work out


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """The help that a task or a question can have."""

    hints: tuple[str, ...] = ()
    solution: Scene | None = None  # what "Show me" shows
    explanation: str = ""  # for once it is solved


@dataclass(frozen=True)
class Task(Exercise):
    """Something to do to the scene, until it meets every condition."""

    prompt: str
    conditions: tuple[Condition, ...]

    @property
    def needs_checking(self) -> bool:
        """Whether its tick waits for Check, so that sweeping a control cannot find a hidden goal."""
        return any(condition.hidden and condition.value is not None for condition in self.conditions)


@dataclass(frozen=True)
class Choice:
    """One of the answers that a question offers."""

    text: str
    correct: bool = False
    feedback: str = ""  # for a student who picks it


@dataclass(frozen=True)
class Question(Exercise):
    """Something to answer by a choice, a number or free text."""

    prompt: str
    kind: QuestionKind = "text"
    choices: tuple[Choice, ...] = ()
    value: float | None = None  # the right number
    tolerance: float = 0.0
    guess_first: bool = False  # the step's result is held back until this is answered

    @property
    def is_judged(self) -> bool:
        """Whether it has a right answer. Free text has none, nor has any question of a student's copy."""
        if self.kind == "choice":
            return any(choice.correct for choice in self.choices)
        return self.kind == "number" and self.value is not None
