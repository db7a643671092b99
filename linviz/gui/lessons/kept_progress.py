"""The work on the shipped lessons, kept between starts without a question."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal, Slot

from linviz.data.errors import DataError
from linviz.gui.document import Document
from linviz.gui.user_files import data_folder, preferences
from linviz.scene.lessons import ShippedLesson
from linviz.scene.project_file import SUFFIX, load_project, save_project
from linviz.scene.workspace import OpenStep, Workspace

_PAUSE = 1500  # milliseconds of quiet before the work is written


def _path(name: str) -> Path:
    return data_folder() / "progress" / f"{name}{SUFFIX}"


def attempt_key(page: OpenStep) -> Hashable:
    """Return a value that no two attempts share. The version alone misses a task that is solved in a view."""
    return page.history.version, page.work_in(page.history.scene).display


def _work_on(lesson: Workspace) -> object:
    return [(attempt_key(page), page.answers) for page in lesson.pages]


class KeptProgress(QObject):
    """Writes the attempts and answers of an open shipped lesson, and puts them back later."""

    failed = Signal(str)

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self._document = document
        self._lesson: Workspace | None = None
        self._written: object = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self._write_unless_busy)
        document.workspace_changed.connect(self._follow_lesson)
        document.committed.connect(self._follow_work)

    def resume(self, lesson: ShippedLesson) -> Workspace:
        """Load a shipped lesson as it was left. Its words and goals are always today's."""
        self.write()
        path, work = _path(lesson.name), None
        try:
            work = lesson.workspace(load_project(path)) if path.exists() else None
        except DataError:
            self.failed.emit("Your earlier work on this lesson could not be read, so it starts afresh.")
        workspace = work or lesson.workspace()
        place = str(preferences().value(f"steps/{lesson.name}"))
        if place.isdecimal():
            workspace.index = min(int(place), len(workspace.pages) - 1)
        return workspace

    @Slot()
    def _follow_lesson(self) -> None:
        self.write()
        if self._lesson is not self._document.lesson:
            self._lesson = self._document.lesson
            self._written = self._lesson and _work_on(self._lesson)
        if self._lesson is not None and self._lesson.keeps_progress:
            preferences().setValue(f"steps/{self._lesson.shipped_name}", self._lesson.index)

    @Slot()
    def _follow_work(self) -> None:
        if self._lesson is not None:
            self._pause.start()

    @Slot()
    def _write_unless_busy(self) -> None:
        if not self._document.in_gesture:  # its end starts the timer again
            self.write()

    def write(self) -> None:
        """Write the work on the lesson now, if there is anything new."""
        self._pause.stop()
        lesson = self._lesson
        if lesson is None or not lesson.keeps_progress or _work_on(lesson) == self._written:
            return
        path = _path(lesson.shipped_name)
        with suppress(OSError):  # saving then says why
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            save_project(lesson.project(), path)
            self._written = _work_on(lesson)
        except DataError as error:
            lesson.shipped_name = ""  # so that leaving asks to save it
            self.failed.emit(f"Your progress cannot be kept. {error}")
