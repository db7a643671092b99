"""What a .linviz file holds: a plain project has one step, a lesson has several with text."""

from dataclasses import dataclass
from typing import Literal

from linviz.scene.scene import Scene

Operator = Literal["at most", "at least", "equal to"]
Controls = Literal["columns", "model", "shape", "training", "my line", "compare", "show", "confusion"]


@dataclass(frozen=True)
class Task:
    """A goal for the student. It is data: a quantity by name, never an expression."""

    prompt: str
    quantity: str
    comparison: Operator
    value: float


@dataclass(frozen=True)
class Step:
    """One step of a lesson: a scene, its text, its task, and the student's attempt."""

    scene: Scene
    title: str = ""
    text: str = ""  # Markdown, with formulas between dollar signs
    task: Task | None = None
    controls: tuple[Controls, ...] = ()  # the parts of the left panel that stay while presenting
    attempt: Scene | None = None  # the scene as the student left it


@dataclass(frozen=True)
class Project:
    """The steps of a project or a lesson. A lesson has a title."""

    steps: tuple[Step, ...]
    title: str = ""  # only a lesson has one

    @property
    def is_lesson(self) -> bool:
        return bool(self.title) or len(self.steps) > 1
