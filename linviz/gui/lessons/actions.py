"""The Lessons menu, and what its commands do."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Slot
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from linviz.data.errors import DataError
from linviz.gui.appearance import Appearance
from linviz.gui.canvas.plane_canvas import PlaneCanvas
from linviz.gui.commands import Commands
from linviz.gui.dialogs.messages import Button, ask, show_dialog, show_error
from linviz.gui.document import Document
from linviz.gui.exports import Exports
from linviz.gui.files import Files
from linviz.gui.lessons.card import LessonCard
from linviz.gui.lessons.homework import Homework
from linviz.gui.tasks import run_task
from linviz.gui.worker import Cancelled
from linviz.progress import ProgressCallback
from linviz.scene import lessons
from linviz.scene.workspace import Workspace

T = TypeVar("T")
Condition = Callable[[Workspace], bool]


def _has_earlier(workspace: Workspace) -> bool:
    return workspace.index > 0


def _has_later(workspace: Workspace) -> bool:
    return workspace.index < len(workspace.pages) - 1


def _has_answers(workspace: Workspace) -> bool:
    return not workspace.is_student_copy


class Lessons(QObject):
    """Carries out the commands of the Lessons menu, and owns the card that shows the open step."""

    def __init__(
        self,
        window: QWidget,
        document: Document,
        appearance: Appearance,
        files: Files,
        exports: Exports,
        canvas: PlaneCanvas,
    ) -> None:
        super().__init__(window)
        self._window, self._document, self._appearance, self._files = window, document, appearance, files
        self._exports, self._canvas = exports, canvas
        self.card = LessonCard(document, appearance)
        self.homework = Homework(window, document, files, exports)
        self._conditions: dict[QAction, Condition] = {}  # for commands that need an open lesson
        self._was_in_lesson = False
        document.workspace_changed.connect(self._follow_step)

    def fill_menu(self, menu: QMenu, commands: Commands) -> None:
        def add(
            command_id: str,
            text: str,
            slot: Callable[[], object],
            tip: str,
            keys: str = "",
            when: Condition = lambda _: True,
        ) -> QAction:
            action = commands.add(menu, command_id, text, slot, keys.split(), tip)
            self._conditions[action] = when
            return action

        for number, lesson in enumerate(lessons.LESSONS, start=1):
            menu.addAction(f"&{number}  {lesson.title}", partial(self.open, lesson))
        menu.addSeparator()
        on = add(
            "next-step",
            "&Next step",
            partial(self.move_by, 1),
            "Your work on this one is kept.",
            "PgDown",
            _has_later,
        )
        back = add(
            "previous-step",
            "&Previous step",
            partial(self.move_by, -1),
            "As you left it.",
            "PgUp",
            _has_earlier,
        )
        reset = add("reset-step", "&Reset step", self.reset, "Start this step again. Undo takes that back.")
        add(
            "reset-every-step",
            "Reset every step",
            self.reset_all,
            "Clear all attempts, as before handing the file out.",
        )
        add(
            "export-a-pdf-handout",
            "Export a PDF &handout…",
            self.ask_for_handout,
            "Every step, with your attempts.",
        )
        leave = add(
            "leave-the-lesson", "&Leave the lesson", self._files.leave_lesson, "Go back to your own work."
        )
        for action, words in ((back, "‹ Back"), (on, "Next ›"), (reset, "Reset"), (leave, "Leave")):
            self.card.add_button(action, words, leading=action in (back, on))
        menu.addSeparator()
        commands.add(
            menu,
            "write-a-new-lesson",
            "&Write a new lesson…",
            self.write_new,
            tip="Its first step is this scene.",
        )
        add("edit-this-step", "&Edit this step…", self.edit, "Its title, text and task.")
        add(
            "add-this-scene-as-a-step",
            "&Add this scene as a step…",
            partial(self._add, lessons.branch_step),
            "After this one.",
        )
        add(
            "add-my-own-work-as-a-step",
            "Add my &own work as a step…",
            partial(self._add, self._add_own),
            "The scene under the lesson.",
        )
        add(
            "move-step-earlier",
            "Move step earlier",
            partial(self.move, -1),
            "Swap it with the one before.",
            when=_has_earlier,
        )
        add(
            "move-step-later",
            "Move step later",
            partial(self.move, 1),
            "Swap it with the one after.",
            when=_has_later,
        )
        add(
            "delete-step",
            "Delete step…",
            self.ask_to_delete,
            "With its text.",
            when=lambda workspace: len(workspace.pages) > 1,
        )
        menu.addSeparator()
        add(
            "export-a-students-copy",
            "Export a student's &copy…",
            self.homework.ask_for_student_copy,
            "This lesson without its answers, to hand out as homework.",
            when=_has_answers,
        )
        add(
            "mark-a-folder",
            "&Mark a folder…",
            self.homework.ask_to_mark,
            "Judge every attempt in a folder against this lesson.",
            when=_has_answers,
        )

    @Slot()
    def _follow_step(self) -> None:
        lesson, scene = self._document.lesson, self._document.scene
        for action, condition in self._conditions.items():
            action.setEnabled(lesson is not None and condition(lesson))
        if lesson is not None or self._was_in_lesson:  # a presenter has no toolbar to pick the tool from
            is_manual = lesson is not None and scene.my_line is not None and scene.locked
            self._canvas.use_tool("line" if is_manual else "point")
        self._was_in_lesson = lesson is not None

    def open(self, lesson: lessons.ShippedLesson) -> None:
        self._files.load(lesson.workspace, then=self._canvas.setFocus)

    def move_by(self, by: int) -> None:
        if not self.card.isAncestorOf(self._window.focusWidget() or self._window):
            self._canvas.setFocus()  # a half-typed number belongs to the step that is left
        self._document.go_to_step(self._document.workspace.index + by)

    def reset(self) -> None:
        self._document.commit(self._document.workspace.page.step.scene, "Reset step")

    def reset_all(self) -> None:
        def reset() -> None:
            for page in self._document.workspace.pages:
                lessons.reset(page)
                page.answers = ()
            self._document.go_to_step(0)

        ask(self._window, "Clear the attempts and answers at every step of this lesson?", {Button.Yes: reset})

    def write_new(self) -> None:
        self._files.open_workspace(lessons.new_lesson(self._document.scene), then=self.edit)

    def edit(self, cancelled: Callable[[], None] = lambda: None) -> None:
        from linviz.gui.lessons.editor import StepEditor  # not needed at the start

        editor = StepEditor(self._window, self._document, self._appearance)
        editor.rejected.connect(cancelled)
        show_dialog(editor)

    def _change(self, change: Callable[[Workspace], None]) -> None:
        workspace = self._document.workspace
        change(workspace)
        self._document.go_to_step(workspace.index)

    def _add(self, add: Callable[[Workspace], None]) -> None:
        workspace = self._document.workspace
        index, history, scene = workspace.index, workspace.page.history, workspace.page.history.scene

        def undo_and_forget() -> None:
            lessons.remove_step(workspace)
            if history.scene is not scene:
                history.undo_and_forget()
            self._document.go_to_step(index)

        self._change(add)
        self.edit(undo_and_forget)

    def _add_own(self, workspace: Workspace) -> None:
        lessons.add_step(workspace, self._document.own.scene)

    def move(self, by: int) -> None:
        self._change(partial(lessons.move_step, by=by))

    def ask_to_delete(self) -> None:
        question = f"Delete step {self._document.workspace.index + 1} with its text? This cannot be undone."
        delete = partial(self._change, lessons.remove_step)
        ask(self._window, question, {Button.Yes: delete}, {Button.Yes: "Delete"}, default=Button.Cancel)

    def ask_for_handout(self) -> None:
        name = self._document.workspace.name
        self._exports.ask_where("Export a handout", name, {".pdf": "PDF document"}, self.export_handout)

    def export_handout(self, path: Path) -> None:
        from linviz.gui.lessons.handout import write_handout  # not needed at the start

        def run(job: Callable[[ProgressCallback], T]) -> T:
            self._exports.busy.emit(f"Writing {path.name}…")
            return run_task(self._window, f"Writing {path.name}…", job)

        try:
            write_handout(self._document.workspace.project(), path, run)
        except DataError as error:
            show_error(self._window, str(error))
        except Cancelled:
            pass
        else:
            self._exports.status_message.emit(f"Exported {path.name}.")
