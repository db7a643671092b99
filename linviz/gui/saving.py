"""Saving projects and lessons, and asking to save them before they are closed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from linviz.data.errors import DataError
from linviz.gui.background import run_in_background
from linviz.gui.dialogs.messages import Button, ask
from linviz.gui.dialogs.paths import ask_to_write
from linviz.gui.document import Document
from linviz.gui.user_files import remember_file
from linviz.progress import ProgressCallback
from linviz.scene.overwriting import checksum, protect_inputs, same_file
from linviz.scene.project_file import SUFFIX, save_project
from linviz.scene.workspace import Workspace

Then = Callable[[], object]


class Saving(QObject):
    """Carries out Save and Save as. It asks before it replaces what someone else has written."""

    status_message = Signal(str)

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document

    def confirm_discard(self, workspaces: Sequence[Workspace], then: Then) -> None:
        """Have the user save or give up each of `workspaces` that has changed, and only then go on."""
        changed = [workspace for workspace in workspaces if workspace.modified]
        if not changed:
            then()
            return
        workspace, go_on = changed[0], partial(self.confirm_discard, changed[1:], then)
        if workspace.is_lesson:
            question = f"Save your work in the lesson “{workspace.name}”?"
        else:
            question = f"Save your changes to “{workspace.name}”?"
        ask(self._window, question, {Button.Save: lambda: self.save(workspace, go_on), Button.Discard: go_on})

    def save(self, workspace: Workspace | None = None, then: Then = lambda: None) -> None:
        workspace = workspace or self._document.workspace
        if workspace.path is None:
            self.save_as(workspace, then)
        else:
            self.save_to(workspace.path, workspace, then)

    def save_as(self, workspace: Workspace | None = None, then: Then = lambda: None) -> None:
        workspace = workspace or self._document.workspace
        save = partial(self.save_to, workspace=workspace, then=then)
        ask_to_write(
            self._window, "Save", workspace.name + SUFFIX, {SUFFIX: "linviz project"}, save, self._tables()
        )

    def save_to(self, path: Path, workspace: Workspace, then: Then = lambda: None) -> None:
        """Save `workspace`, asking first if that would replace what someone else has written to its file."""
        write = partial(self._write, path, workspace, then)
        if not self._changed_on_disk(path, workspace):
            write()
            return
        question = (
            f"“{path.name}” has changed on disk since you opened or last saved it here.\n\n"
            "Replacing it loses those changes. Save under another name to keep both."
        )
        answers = {Button.Save: partial(self.save_as, workspace, then), Button.Discard: write}
        ask(self._window, question, answers, {Button.Save: "Save as…", Button.Discard: "Replace"})

    def _changed_on_disk(self, path: Path, workspace: Workspace) -> bool:
        if workspace.path is None or not same_file(path, workspace.path):
            return False
        now = run_in_background(
            self._window, f"Saving {path.name}…", lambda _: checksum(path), cancellable=False
        )
        return now is not None and now != workspace.checksum  # a file that is gone has nothing to lose

    def _tables(self) -> list[Path]:
        return list(filter(None, [self._document.own.table_path]))  # a lesson is never read from a table

    def _write(self, path: Path, workspace: Workspace, then: Then) -> None:
        if self._document.in_gesture:  # what is saved must not be taken back by Esc
            self._document.commit(self._document.scene, "Edit")
        project = workspace.project()

        def job(_: ProgressCallback) -> bytes | None:
            save_project(project, path)
            return checksum(path)

        try:
            protect_inputs(path, self._tables())
            workspace.checksum = run_in_background(
                self._window, f"Saving {path.name}…", job, cancellable=False
            )
        except DataError as error:
            ask(
                self._window,
                str(error),
                {Button.Save: partial(self.save_as, workspace, then)},
                {Button.Save: "Save as…"},
            )
            return
        workspace.path, workspace.name = path, path.stem
        workspace.saved_state = workspace.state
        remember_file(path)
        self._document.committed.emit()
        self.status_message.emit(f"Saved {path.name}.")
        then()
