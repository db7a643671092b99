"""An open project or lesson: its steps, a history for each, and whether it has been saved."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from linviz.scene.changes import unasked_display
from linviz.scene.history import History
from linviz.scene.positions import with_limits
from linviz.scene.project import Project, Step
from linviz.scene.scene import Scene

if TYPE_CHECKING:
    from linviz.data.reading.source import Source


@dataclass
class OpenStep:
    """A step as its author wrote it, and what has been done to its scene since."""

    history: History
    preview: Scene | None = None  # where a gesture has got to
    answers: tuple[str, ...] = ()  # as in Step; Undo and Reset leave them

    @property
    def step(self) -> Step:
        return self.history.authored

    @property
    def scene(self) -> Scene:
        return self.preview or self.history.scene

    @property
    def attempted(self) -> Step:
        """The step with the student's attempt and answers."""
        attempt = None if self.scene == self.step.scene else self.scene
        return replace(self.step, attempt=attempt, answers=self.answers)

    @property
    def awaits_guess(self) -> bool:
        """Whether a "guess first" question has no answer yet, so that the result must be held back."""
        step = replace(self.step, answers=self.answers)
        return any(q.guess_first and not step.answer(i) for i, q in enumerate(step.questions))

    def work_in(self, scene: Scene) -> Scene:
        """Return a scene without mere looking around: a view's option stays only if the step asks for it."""
        start = self.step.scene
        looking = {"limits": start.display.limits, "line": start.display.line}
        return scene.with_display(**unasked_display(start, scene, self.step.allowed) | looking)

    @property
    def is_attempted(self) -> bool:
        """Whether any work has been done on the scene."""
        return self.work_in(self.scene) != self.step.scene

    def as_shown(self, scene: Scene) -> Scene:
        """Return one of the author's scenes with its line on show, once the guesses that hid it are made."""
        has_guessed = any(question.guess_first for question in self.step.questions) and not self.awaits_guess
        return scene.with_display(line=True) if has_guessed else scene

    def answer(self, position: int, text: str) -> None:
        """Record the answer to one of the step's questions."""
        answers = [*self.answers, *[""] * (position + 1 - len(self.answers))]
        answers[position] = text
        self.answers = tuple(answers)

    @classmethod
    def of(cls, step: Step) -> OpenStep:
        scene = with_limits(step.scene)
        authored = replace(step, scene=scene, attempt=None, answers=())
        return cls(History(with_limits(step.attempt or scene), authored), answers=step.answers)


class Workspace:
    """An open project or lesson, with an undo history for each step."""

    def __init__(self, project: Project, name: str = "Untitled", path: Path | None = None) -> None:
        self.name = name
        self.path = path  # where Save writes; never a table
        self.checksum: bytes | None = None  # of the file at `path`, when it was last read or saved
        self.source: Source | None = None  # of a table
        self.title = project.title or ("Lesson" if project.is_lesson else "")
        # While an editor is open: gives what has been typed there, if anything, for a recovery copy to hold.
        self.draft: Callable[[], Project | None] | None = None
        self.recap, self.next_lesson = project.recap, project.next_lesson
        self.student, self.is_student_copy = project.student, project.is_student_copy
        self.pages = [OpenStep.of(step) for step in project.steps]
        self.index = self.furthest = 0  # the open step, and the last that has been reached
        self.shipped_name = ""  # of the shipped lesson that it was opened as
        self._as_opened = self._authored
        self.saved_state: object = self.state

    @classmethod
    def of_scene(cls, scene: Scene, name: str = "Untitled") -> Workspace:
        return cls(Project((Step(scene),)), name)

    @property
    def is_lesson(self) -> bool:
        return bool(self.title)

    @property
    def table_path(self) -> Path | None:
        return None if self.source is None else self.source.path

    @property
    def page(self) -> OpenStep:
        return self.pages[self.index]

    @property
    def state(self) -> object:
        """A value that is equal at two moments if there is nothing new to save between them.

        What is in view counts only once there is a file: looking around in a table is not yet work.
        """
        pages = [(p.step if self.is_lesson else None, p.history.version, p.answers) for p in self.pages]
        words = self._drafted, self.title, self.recap, self.next_lesson, self.student
        return words, pages, self.path and [page.history.scene.display for page in self.pages]

    @property
    def _authored(self) -> object:
        return self._drafted, self.title, self.recap, self.next_lesson, [page.step for page in self.pages]

    @property
    def _drafted(self) -> Project | None:
        return None if self.draft is None else self.draft()

    @property
    def keeps_progress(self) -> bool:
        """Whether it is a shipped lesson, unedited and with no file, whose work is kept without asking."""
        return bool(self.shipped_name) and self.path is None and self._authored == self._as_opened

    @property
    def modified(self) -> bool:
        return self.state != self.saved_state and not self.keeps_progress

    @property
    def scene(self) -> Scene:
        return self.page.scene

    def project(self) -> Project:
        if not self.is_lesson:
            return Project((Step(self.scene),))
        steps = tuple(page.attempted for page in self.pages)
        kept = Project(steps, self.title, self.recap, self.next_lesson, self.student, self.is_student_copy)
        return self._drafted or kept
