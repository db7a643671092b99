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
from linviz.gui.background import run_in_background
from linviz.gui.canvas.plane_canvas import PlaneCanvas
from linviz.gui.commands import Commands
from linviz.gui.dialogs.messages import Button, ask, show_dialog, show_error
from linviz.gui.document import Document
from linviz.gui.exports import Exports
from linviz.gui.files import Files
from linviz.gui.lessons.homework import Homework
from linviz.gui.lessons.kept_progress import KeptProgress
from linviz.gui.widgets import without_margins
from linviz.gui.worker import Cancelled
from linviz.progress import ProgressCallback
from linviz.scene import lessons
from linviz.scene.project import Step
from linviz.scene.workspace import OpenStep, Workspace

if TYPE_CHECKING:
    from linviz.gui.lessons.editor import LessonEditor
    from linviz.gui.lessons.screen import LessonScreen

T = TypeVar("T")
AppliesTo = Callable[[Workspace], bool]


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
        self._lesson_commands: dict[QAction, AppliesTo] = {}
        document.workspace_changed.connect(self._follow_step)

    def fill_menu(self, menu: QMenu, commands: Commands) -> None:
        self._commands = commands

        def add(
            command_id: str,
            text: str,
            slot: Callable[[], object],
            tip: str,
            keys: str = "",
            when: AppliesTo = lambda _: True,
        ) -> None:
            """Add a command that needs an open lesson."""
            self._lesson_commands[commands.add(menu, command_id, text, slot, keys.split(), tip)] = when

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
        add(
            "edit-the-lesson",
            "&Edit the lesson…",
            self.edit,
            "Its steps, tasks and questions.",
            "Shift+F2",
            _has_answers,
        )
        add(
            "add-this-scene-as-a-step",
            "&Add this scene as a step…",
            self.add_this_scene,
            "After this one.",
            when=_has_answers,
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
            if self._document.lesson.is_student_copy and not self._document.lesson.student:
                self.screen.name.setFocus()
            return
        if self.screen is not None:
            self.screen.close()
            self.screen = None
            self._canvas.use_tool("point")
        self._follow_screen()

    @Slot()
    def _follow_screen(self) -> None:
        lesson = self._document.lesson
        for action, applies_to in self._lesson_commands.items():
            action.setEnabled(lesson is not None and applies_to(lesson))
        self.screen_changed.emit()

    @property
    def _at_recap(self) -> bool:
        return self.screen is not None and self.screen.at_recap

    def _has_next(self, _: Workspace) -> bool:
        return not self._at_recap

    def _has_previous(self, workspace: Workspace) -> bool:
        return self._at_recap or workspace.index > 0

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
        if workspace.page is not workspace.pages[-1]:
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
        def begin() -> None:
            self.toggle_all_controls()  # its steps have none of their own yet
            self.edit()

        self._files.open_workspace(lessons.new_lesson(self._document.scene), then=begin)

    def edit(self) -> LessonEditor:
        from linviz.gui.lessons.editor import LessonEditor  # not needed at the start

        editor = LessonEditor(self._window, self._document, self._appearance)
        show_dialog(editor)
        return editor

    def add_this_scene(self) -> None:
        """Turn the attempt at the open step into a new step after it."""
        page, editor = self._document.workspace.page, self.edit()
        editor.add_steps([Step(page.scene)])
        editor.accepted.connect(partial(self._reset_unless_open, page))

    def _reset_unless_open(self, page: OpenStep) -> None:
        if page is not self._document.workspace.page:
            lessons.reset(page)

    def ask_for_handout(self) -> None:
        name = self._document.workspace.name
        self._exports.ask_where("Export a handout", name, {".pdf": "PDF document"}, self.export_handout)

    def export_handout(self, path: Path) -> None:
        from linviz.gui.lessons.handout import write_handout  # not needed at the start

        def run(job: Callable[[ProgressCallback], T]) -> T:
            self._exports.busy.emit(f"Writing {path.name}…", 0.0)
            return run_in_background(self._window, f"Writing {path.name}…", job)

        try:
            write_handout(self._document.workspace.project(), path, run)
        except DataError as error:
            show_error(self._window, str(error))
        except Cancelled:
            pass
        else:
            self._exports.status_message.emit(f"Exported {path.name}.")
