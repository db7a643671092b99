"""What a .linviz file holds: a plain project has one step, a lesson has several with text."""

from dataclasses import dataclass, field
from typing import Literal

from linviz.scene.exercises import Allowed, Question, Task
from linviz.scene.scene import Scene

Controls = Literal["columns", "model", "shape", "training", "my line", "compare", "show", "confusion"]


@dataclass(frozen=True)
class Step:
    """One step of a lesson: a scene, its text, what it asks, and the student's work on it."""

    scene: Scene
    title: str = ""
    text: str = ""  # Markdown, with formulas between dollar signs
    task: Task | None = None
    controls: tuple[Controls, ...] = ()  # the parts of the left panel that stay while presenting
    attempt: Scene | None = None  # the scene as the student left it
    allowed: Allowed = field(default_factory=Allowed)
    questions: tuple[Question, ...] = ()
    answers: tuple[str, ...] = ()  # by the questions' positions: a choice's text, or what was typed
    quantities: tuple[str, ...] = ()  # numbers to show, besides those of the task

    def answer(self, position: int) -> str:
        """Return the answer to a question, which is empty if there is none."""
        return self.answers[position] if position < len(self.answers) else ""


@dataclass(frozen=True)
class Project:
    """The steps of a project or a lesson. A lesson has a title."""

    steps: tuple[Step, ...]
    title: str = ""  # only a lesson has one
    recap: str = ""  # Markdown, for after the last step
    next_lesson: str = ""  # the name of a shipped lesson
    student: str = ""  # the name of whoever gave the answers
    is_student_copy: bool = False  # the right answers have been taken out

    @property
    def is_lesson(self) -> bool:
        return bool(self.title) or len(self.steps) > 1
