"""The Lessons menu, and what its commands do."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from linviz.data.errors import DataError
from linviz.gui.appearance import Appearance
from linviz.gui.canvas.plane_canvas import PlaneCanvas
from linviz.gui.commands import Commands
from linviz.gui.dialogs.messages import Button, ask, show_dialog, show_error
from linviz.gui.document import Document
from linviz.gui.exports import Exports
from linviz.gui.files import Files
from linviz.gui.lessons.homework import Homework
from linviz.gui.lessons.kept_progress import KeptProgress
from linviz.gui.tasks import run_task
from linviz.gui.widgets import without_margins
from linviz.gui.worker import Cancelled
from linviz.progress import ProgressCallback
from linviz.scene import lessons
from linviz.scene.workspace import Workspace

if TYPE_CHECKING:
    from linviz.gui.lessons.screen import LessonScreen

T = TypeVar("T")
Condition = Callable[[Workspace], bool]


def _has_earlier(workspace: Workspace) -> bool:
    return workspace.index > 0


def _has_later(workspace: Workspace) -> bool:
    return workspace.index < len(workspace.pages) - 1


def _has_next_lesson(workspace: Workspace) -> bool:
    return lessons.shipped_lesson(workspace.next_lesson) is not None


def _has_answers(workspace: Workspace) -> bool:
    return not workspace.is_student_copy


class Lessons(QObject):
    """Carries out the commands of the Lessons menu, and has a LessonScreen while a lesson is open."""

    screen_changed = Signal()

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
        self.screen: LessonScreen | None = None
        # The window's left and middle columns, to which the screen adds its parts.
        self.left, self.middle = without_margins(QVBoxLayout()), without_margins(QVBoxLayout())
        self.kept_progress = KeptProgress(self, document)
        self.homework = Homework(window, document, files, exports)
        self._conditions: dict[QAction, Condition] = {}  # for commands that need an open lesson
        document.workspace_changed.connect(self._follow_step)

    def fill_menu(self, menu: QMenu, commands: Commands) -> None:
        self._commands = commands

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
            mnemonic = "&" if number < 10 else ""
            menu.addAction(f"{mnemonic}{number}  {lesson.title}", partial(self.open, lesson))
        menu.addSeparator()
        add("next-step", "&Next step", self.go_on, "Your work on this one is kept.", "PgDown", self._has_next)
        add("previous-step", "&Previous step", self.go_back, "As you left it.", "PgUp", self._has_previous)
        add("next-lesson", "Next lesson", self.open_next, "The one that follows this.", when=_has_next_lesson)
        add("go-to-the-text", "&Go to the text or the plane", self.switch_focus, "For the keyboard.", "F6")
        add("all-controls", "All controls", self.toggle_all_controls, "Or only those of this step.", "F4")
        add("reset-step", "&Reset step", self.reset, "Start this step again. Undo takes that back.")
        add(
            "start-afresh",
            "Start a&fresh…",
            self.reset_all,
            "Clear every attempt and answer.",
            when=_has_answers,
        )
        add(
            "export-a-pdf-handout",
            "Export a PDF &handout…",
            self.ask_for_handout,
            "Every step, with your attempts.",
        )
        add("leave-the-lesson", "&Leave the lesson", self._files.leave_lesson, "Go back to your own work.")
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
        if self._document.lesson is not None:
            from linviz.gui.lessons.screen import LessonScreen  # neither is needed at the start
            from linviz.gui.lessons.step_controls import first_tool

            if self.screen is None:
                parts = self._document, self._appearance, self._commands, self._exports
                self.screen = LessonScreen(*parts, self.left, self.middle)
                self.screen.changed.connect(self._follow_screen)
            self.screen.show_step()
            self._canvas.use_tool(first_tool(self._document.lesson.page.step, self._document.scene))
            return
        if self.screen is not None:
            self.screen.close()
            self.screen = None
            self._canvas.use_tool("point")
        self._follow_screen()

    @Slot()
    def _follow_screen(self) -> None:
        lesson = self._document.lesson
        for action, condition in self._conditions.items():
            action.setEnabled(lesson is not None and condition(lesson))
        self.screen_changed.emit()

    @property
    def _at_recap(self) -> bool:
        return self.screen is not None and self.screen.at_recap

    def _has_next(self, _: Workspace) -> bool:
        return not self._at_recap

    def _has_previous(self, workspace: Workspace) -> bool:
        return self._at_recap or _has_earlier(workspace)

    @property
    def idle(self) -> bool:
        return self.screen is None or self.screen.progress.worker.idle

    def close(self) -> None:
        self.kept_progress.write()
        if self.screen is not None:
            self.screen.progress.worker.close()

    def open(self, lesson: lessons.ShippedLesson) -> None:
        self._files.load(partial(self.kept_progress.resume, lesson), then=self._canvas.setFocus)

    def open_next(self) -> None:
        if lesson := lessons.shipped_lesson(self._document.workspace.next_lesson):
            self.open(lesson)

    def go_on(self) -> None:
        workspace = self._document.workspace
        if _has_later(workspace):
            self._go_to(workspace.index + 1)
        elif self.screen is not None:
            self.screen.show_recap()
            self.screen.scroll.setFocus()

    def go_back(self) -> None:
        index = self._document.workspace.index
        self._go_to(index if self._at_recap else index - 1)

    def _go_to(self, index: int) -> None:
        focus = self._window.focusWidget()
        if self.screen is None or focus is None or not self.screen.footer.isAncestorOf(focus):
            self._canvas.setFocus()  # a half-typed number belongs to the step that is left
        self._document.go_to_step(index)

    def switch_focus(self) -> None:
        (self.screen.scroll if self.screen and self._canvas.hasFocus() else self._canvas).setFocus()

    def toggle_all_controls(self) -> None:
        if self.screen is not None and self._document.may_go_on():
            self.screen.toggle_all()

    def reset(self) -> None:
        page = self._document.workspace.page
        self._document.commit(page.as_shown(page.step.scene), "Reset step")

    def reset_all(self) -> None:
        def reset() -> None:
            for page in self._document.workspace.pages:
                page.answers = ()
                lessons.reset(page)
            self._document.workspace.furthest = 0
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
