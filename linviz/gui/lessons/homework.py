"""The commands that hand a lesson out as homework and mark what comes back."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from linviz.data.errors import DataError
from linviz.gui.background import attempt, run_in_background
from linviz.gui.dialogs.messages import show_error
from linviz.gui.dialogs.paths import ask_for_folder
from linviz.gui.document import Document
from linviz.gui.exports import Exports
from linviz.gui.files import Files
from linviz.gui.worker import Cancelled
from linviz.scene.homework import student_copy
from linviz.scene.project import Project
from linviz.scene.project_file import SUFFIX, save_project
from linviz.scene.workspace import Workspace


class Homework:
    """Exports a student's copy of the open lesson, and marks a folder against it."""

    def __init__(self, window: QWidget, document: Document, files: Files, exports: Exports) -> None:
        self._window, self._document, self._files, self._exports = window, document, files, exports

    def ask_for_student_copy(self) -> None:
        name, kinds = f"{self._document.workspace.name} for students{SUFFIX}", {SUFFIX: "linviz lesson"}
        self._exports.ask_where("Export a student's copy", name, kinds, self.export_student_copy)

    def export_student_copy(self, path: Path) -> None:
        copy = student_copy(self._document.workspace.project())
        if attempt(self._window, f"Writing {path.name}…", lambda _: save_project(copy, path), False):
            self._exports.status_message.emit(f"Exported {path.name}. Keep your own file to mark with.")

    def ask_to_mark(self) -> None:
        ask_for_folder(self._window, "Mark a folder", self.mark)

    def mark(self, folder: Path) -> None:
        from linviz.analysis.marking import hand_ins, mark_files  # neither is needed at the start
        from linviz.gui.lessons.marks_dialog import MarksDialog

        lesson, path = self._document.workspace.project(), self._document.workspace.path
        try:
            table = run_in_background(
                self._window, "Marking…", partial(mark_files, lesson, hand_ins(folder), path)
            )
        except DataError as error:
            show_error(self._window, str(error))
        except Cancelled:
            pass
        else:
            dialog = MarksDialog(self._window, lesson.title, table, [path] if path else [])
            dialog.attempt_chosen.connect(partial(self._open_attempt, lesson))
            dialog.finished.connect(dialog.deleteLater)
            dialog.show()

    def _open_attempt(self, lesson: Project, path: Path, step: int) -> None:
        """Open the teacher's lesson with a student's work in it, and no file for Save to replace."""
        from linviz.analysis.marking import load_hand_in

        def read() -> Workspace:
            work = run_in_background(
                self._window, f"Opening {path.name}…", lambda _: load_hand_in(lesson, path), False
            )
            workspace = Workspace(work, f"{path.stem}, marked")
            workspace.index = step
            return workspace

        self._window.raise_()
        self._window.activateWindow()
        self._files.load(read)
