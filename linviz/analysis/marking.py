"""Marking a folder of hand-ins against the teacher's own lesson."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import numpy as np

from linviz.analysis.answers import check_answer
from linviz.analysis.result import analyse
from linviz.analysis.tasks import check, goal_of, objections_to
from linviz.data.dataset import Column
from linviz.data.errors import DataError
from linviz.data.writing import write_csv
from linviz.progress import ProgressCallback, ignore_progress, subtask_progress
from linviz.scene.exercises import Question
from linviz.scene.homework import with_work_of
from linviz.scene.overwriting import same_file
from linviz.scene.project import Project, Step
from linviz.scene.project_file import is_project, load_project
from linviz.scene.scene import Scene

_SPARE_BYTES, _BYTES_PER_CELL = 5_000_000, 50  # a hand-in may hold each step's table twice, and more points
_SPARE_SECONDS, _SLOWDOWN = 1.0, 10  # for a fit: this, and so many times as long as the teacher's own
_SECONDS_PER_CELL = 1e-5  # for reading a file
_CONVERTED = re.compile(r"0\d+|\d{16,}|\d+([/:-]\d+)+")  # a spreadsheet would change 007 and 1/2


@dataclass(frozen=True)
class GradeItem:
    """A task or a question, as a column of the class table."""

    step: int  # counting from 0
    part: str  # "task", or "question" and its number
    prompt: str
    is_scored: bool

    @property
    def title(self) -> str:
        return f"step {self.step + 1} {self.part}"


@dataclass(frozen=True)
class Mark:
    """How a student did at one task or question."""

    right: bool | None  # None: it is for the teacher to read
    text: str  # the answer, or where the task stands

    @property
    def cell(self) -> str:
        return self.text if self.right is None else str(int(self.right))


@dataclass(frozen=True)
class MarkedFile:
    """One row of the class table."""

    path: Path
    name: str = ""
    marks: tuple[Mark, ...] = ()  # by the table's headings
    problem: str = ""  # why it has no marks

    @property
    def score(self) -> int | None:
        return None if self.problem else sum(mark.right is True for mark in self.marks)


@dataclass(frozen=True)
class ClassTable:
    """The marks of every file in a folder."""

    headings: tuple[GradeItem, ...]
    rows: tuple[MarkedFile, ...]

    @property
    def full_score(self) -> int:
        return sum(heading.is_scored for heading in self.headings)

    def write_csv(self, stream: TextIO) -> None:
        """Write 1 or 0 for what is scored, and free text as it is. A problem stands in the first of these."""
        lines = [
            [
                row.path.name.encode(errors="backslashreplace").decode(),
                row.name,
                *([mark.cell for mark in row.marks] or [row.problem, *[""] * (len(self.headings) - 1)]),
                "" if row.score is None else str(row.score),
            ]
            for row in self.rows
        ]
        titles = ["file", "name", *(heading.title for heading in self.headings), "score"]
        write_csv(stream, list(map(_text_column, titles, zip(*lines, strict=True))))


def _text_column(name: str, cells: Sequence[str]) -> Column:
    labels = tuple(f"'{cell}" if _CONVERTED.fullmatch(cell.strip()) else cell for cell in cells)
    return Column(name, np.arange(len(cells), dtype=np.int32), labels)


def hand_ins(folder: Path) -> list[Path]:
    """Return the project files in a folder, by name. Raises DataError if there are none."""
    try:
        paths = sorted(filter(is_project, folder.iterdir()), key=_natural_order)
    except OSError as error:
        raise DataError(f"The folder “{folder.name}” cannot be read: {error.strerror}.") from error
    if not paths:
        raise DataError(f"The folder “{folder.name}” holds no .linviz file.")
    return paths


def _natural_order(path: Path) -> tuple[str, Path]:
    """Put "2" before "10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.casefold()), path


def _check_markable(lesson: Project) -> None:
    """Raise DataError unless hand-ins can be marked against this lesson."""
    if lesson.is_student_copy:
        raise DataError("This is a student's copy, which has no answers. Use the teacher's own file.")
    if not any(step.task or step.questions for step in lesson.steps):
        raise DataError("This file has no task and no question to mark.")


def load_hand_in(lesson: Project, path: Path, on_progress: ProgressCallback = ignore_progress) -> Project:
    """Return the lesson with the work from a student's file. Raises DataError with the reason why not."""
    scenes = ((step.task and step.task.solution) or step.scene for step in lesson.steps)
    cells = sum(len(scene.data) * len(scene.data.columns) for scene in scenes)
    if not path.is_file():  # reading a pipe would never end
        raise DataError("This is not a file that can be read.")
    if path.stat().st_size <= _SPARE_BYTES + _BYTES_PER_CELL * cells:
        with suppress(_TooSlow):
            watch = _with_deadline(on_progress, _SPARE_SECONDS + _SECONDS_PER_CELL * cells)
            return with_work_of(lesson, load_project(path, watch))
    raise DataError("This file is far too large to be an attempt at this lesson.")


def mark_files(
    lesson: Project,
    paths: Sequence[Path],
    lesson_path: Path | None = None,
    on_progress: ProgressCallback = ignore_progress,
) -> ClassTable:
    """Judge each file afresh. Tasks, goals and answers come from `lesson` alone."""
    _check_markable(lesson)
    seconds = [_time_allowed(step, subtask_progress(on_progress, 0, 0)) for step in lesson.steps]
    rows = []
    for done, path in enumerate(paths):
        report = subtask_progress(on_progress, done / len(paths), done / len(paths))
        report(0)
        if lesson_path is not None and same_file(path, lesson_path):
            rows.append(MarkedFile(path, problem="This is the teacher's own file."))
        else:
            rows.append(_mark_file(lesson, path, seconds, report))
    return ClassTable(tuple(_headings(lesson)), tuple(rows))


def _headings(lesson: Project) -> Iterator[GradeItem]:
    for place, step in enumerate(lesson.steps):
        if step.task is not None:
            yield GradeItem(place, "task", step.task.prompt or goal_of(step.task), True)
        for number, question in enumerate(step.questions, start=1):
            yield GradeItem(place, f"question {number}", question.prompt, question.is_judged)


def _time_allowed(step: Step, on_progress: ProgressCallback) -> float:
    started = time.thread_time()
    if step.task is not None:
        analyse(step.task.solution or step.scene, on_progress)
    return _SPARE_SECONDS + _SLOWDOWN * (time.thread_time() - started)


def _mark_file(
    lesson: Project, path: Path, seconds: list[float], on_progress: ProgressCallback
) -> MarkedFile:
    try:
        work = load_hand_in(lesson, path, on_progress)
        marks = []
        for step, allowance in zip(work.steps, seconds, strict=True):
            if step.task is not None:
                marks.append(_mark_task(step, step.attempt or step.scene, allowance, on_progress))
            marks += [_mark_answer(question, step.answer(i)) for i, question in enumerate(step.questions)]
    except DataError as error:
        return MarkedFile(path, problem=str(error))
    except (ArithmeticError, AssertionError, LookupError, MemoryError, OSError, ValueError) as error:
        return MarkedFile(path, problem=f"This file could not be marked: {error!r}.")
    return MarkedFile(path, work.student, tuple(marks))


class _TooSlow(Exception):
    """Ends a job that has used up its time."""


def _with_deadline(on_progress: ProgressCallback, seconds: float) -> ProgressCallback:
    """The time is this thread's own, so that a busy machine changes no mark."""
    deadline = time.thread_time() + seconds

    def watch(fraction: float) -> None:
        on_progress(fraction)
        if time.thread_time() > deadline:
            raise _TooSlow

    return watch


def _mark_task(step: Step, attempt: Scene, seconds: float, on_progress: ProgressCallback) -> Mark:
    if objections := objections_to(step, attempt):  # first, so that a forbidden fit is never run
        return Mark(False, " ".join(objections))
    try:
        verdict = check(step, analyse(attempt.with_display(line=True), _with_deadline(on_progress, seconds)))
    except _TooSlow:
        return Mark(None, "Not marked: the fit takes too long. Open the attempt to judge it.")
    return Mark(verdict.solved, verdict.text)


def _mark_answer(question: Question, answer: str) -> Mark:
    return Mark(check_answer(question, answer).status == "right" if question.is_judged else None, answer)
