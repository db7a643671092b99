"""Opening projects, lessons and tables. Unsaved work is never dropped without asking."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from linviz.data.errors import AmbiguousTable, DataError
from linviz.gui.background import run_in_background
from linviz.gui.dialogs.messages import Button, ask, show_dialog, show_error
from linviz.gui.dialogs.paths import ask_to_open
from linviz.gui.document import Document
from linviz.gui.recovery import Recovery, RecoveryFile, orphaned_recovery_files
from linviz.gui.saving import Saving, Then
from linviz.gui.user_files import remember_file
from linviz.gui.worker import Cancelled
from linviz.progress import ProgressCallback
from linviz.scene.new_scenes import Blank, blank, from_table, outcome_is_in_doubt, predicting
from linviz.scene.overwriting import checksum
from linviz.scene.project_file import SUFFIX, is_project, load_project
from linviz.scene.samples import Sample
from linviz.scene.scene import Scene
from linviz.scene.workspace import Workspace

if TYPE_CHECKING:
    from linviz.data.reading.options import Table
    from linviz.data.reading.source import Source


def _table_workspace(scene: Scene, source: Source) -> Workspace:
    workspace = Workspace.of_scene(scene, Path(source.name).stem)
    workspace.source = source
    if source.path is None:
        workspace.saved_state = None  # it exists nowhere else
    return workspace


class Files(QObject):
    """Carries out the commands that open and recover projects, lessons and tables."""

    status_message = Signal(str)

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document
        self.recovery, self.saving = Recovery(self, document), Saving(window, document)
        self.saving.status_message.connect(self.status_message)

    def new(self, kind: Blank) -> None:
        self.open_workspace(Workspace.of_scene(blank(kind)))

    def open_sample(self, sample: Sample) -> None:
        scene = run_in_background(
            self._window, f"Opening {sample.title}…", lambda _: sample.scene(), cancellable=False
        )
        scene = scene.with_display(line=self._document.scene.display.line)  # a class may be about to guess
        self.open_workspace(Workspace.of_scene(scene, sample.title))

    def ask_to_open(self) -> None:
        from linviz.data.reading import TABLE_SUFFIXES

        ask_to_open(self._window, [SUFFIX, *TABLE_SUFFIXES], self.open)

    def open(self, path: Path, asking: bool = True) -> bool:
        """Open a project, a lesson or a table, and return whether the file was read.

        Without `asking`, unsaved work is set aside for recovery.
        """
        from linviz.data.reading.source import Source

        if not is_project(path):
            return self._open_table(Source(path.absolute()), asking)

        def job(_: ProgressCallback) -> Workspace:
            as_read = checksum(path)  # first, so that a change during the reading counts as a change
            workspace = Workspace(load_project(path), path.stem, path.absolute())
            workspace.checksum = as_read
            return workspace

        read = partial(run_in_background, self._window, f"Opening {path.name}…", job, cancellable=False)
        return self.load(read, asking, then=partial(remember_file, path))

    def load(
        self,
        read: Callable[[], Workspace],
        asking: bool = True,
        then: Then = lambda: None,
        confirmed: Sequence[Workspace] = (),
    ) -> bool:
        """Open the project or lesson that `read` takes from a file, and return whether it could be read.

        Answering Save may write that very file, so it is read again after the questions. The reading
        before them only shows that it is sound, and what it would displace.
        """
        try:
            workspace = read()
        except DataError as error:
            show_error(self._window, str(error))
            return False
        unsaved = [old for old in self._displaced_by(workspace) if old.modified and old not in confirmed]
        if asking and unsaved:
            self.saving.confirm_discard(
                unsaved, partial(self.load, read, asking, then, [*confirmed, *unsaved])
            )
        else:
            self._switch_to(workspace, asking, then)
        return True

    def open_text(self, text: str) -> None:
        from linviz.data.reading.source import Source

        self._open_table(Source(text))

    def read_again(self) -> None:
        if source := self._document.workspace.source:
            self._preview(source)

    def _open_table(self, source: Source, asking: bool = True) -> bool:
        def job(on_progress: ProgressCallback) -> tuple[Workspace, Then] | None:
            table = source.read(on_progress)
            if asking and len(table.sheets) > 1 and source.options.sheet is None:
                return None
            scene = from_table(table)
            in_doubt = asking and outcome_is_in_doubt(table, scene)
            then = partial(self._ask_outcome, source, table) if in_doubt else lambda: None
            return _table_workspace(scene, source), then

        try:
            opened = run_in_background(self._window, f"Opening {source.name}…", job)
        except AmbiguousTable as error:
            self._preview(source, str(error))
        except DataError as error:
            text = f"“{source.name}” could not be opened.\n\n{error}"
            answers = {Button.Open: partial(self._preview, source)}
            ask(self._window, text, answers, {Button.Open: "Reading options…"})
        except Cancelled:
            pass
        else:
            if opened is None:
                self._preview(source)
                return False
            if source.path is not None:
                remember_file(source.path)
            workspace, then = opened
            self.open_workspace(workspace, asking, then)
            return True
        return False

    def _ask_outcome(self, source: Source, table: Table) -> None:
        """Ask what to predict, over the best guess. Another answer opens the table afresh."""
        from linviz.gui.dialogs.outcome import OutcomeDialog

        guess = self._document.scene.target

        def predict(name: str) -> None:
            if name == guess:
                return
            try:
                scene = run_in_background(
                    self._window,
                    f"Opening {source.name}…",
                    lambda _: predicting(table, name),
                    cancellable=False,
                )
            except DataError as error:
                ask(self._window, str(error), {Button.Retry: partial(self._ask_outcome, source, table)})
            else:
                self._switch_to(_table_workspace(scene, source), asked=True, then=lambda: None)

        dialog = OutcomeDialog(self._window, table.data, guess)
        dialog.chosen.connect(predict)
        self._document.workspace_changed.connect(dialog.reject)
        show_dialog(dialog)

    def _preview(self, source: Source, problem: str = "") -> None:
        from linviz.gui.dialogs.preview import PreviewDialog

        dialog = PreviewDialog(self._window, source, problem)
        dialog.chosen.connect(self._open_table)
        show_dialog(dialog)

    def open_workspace(self, workspace: Workspace, asking: bool = True, then: Then = lambda: None) -> None:
        """Make `workspace` the open one. A lesson displaces only another lesson."""
        displaced = self._displaced_by(workspace) if asking else []
        self.saving.confirm_discard(displaced, partial(self._switch_to, workspace, asking, then))

    def _displaced_by(self, workspace: Workspace) -> list[Workspace]:
        return list(
            filter(None, [self._document.lesson, None if workspace.is_lesson else self._document.own])
        )

    def _switch_to(self, workspace: Workspace, asked: bool, then: Then) -> None:
        for old in self._displaced_by(workspace):
            (self.recovery.discard if asked else self.recovery.set_aside)(old)
        self._document.open(workspace)
        then()

    def leave_lesson(self) -> None:
        if lesson := self._document.lesson:

            def leave() -> None:
                self.recovery.discard(lesson)
                self._document.open(self._document.own)

            self.saving.confirm_discard([lesson], leave)

    def offer_recovery(self, say_if_none: bool = False) -> None:
        """Ask about each copy that a crash left, until the user takes one back or puts them off."""
        copy = next(orphaned_recovery_files(), None)
        if copy is None:
            if say_if_none:
                self.status_message.emit("There is no unsaved work to recover.")
            return

        def discard() -> None:
            copy.discard()
            self.offer_recovery()

        question = f"linviz closed before “{copy.name}” was saved. Do you want it back?"
        answers: dict[Button, Then] = {
            Button.Yes: partial(self._recover, copy),
            Button.Discard: discard,
            Button.Cancel: copy.lock.unlock,
        }
        ask(self._window, question, answers, {Button.Yes: "Restore", Button.Cancel: "Later"})

    def _recover(self, copy: RecoveryFile) -> None:
        def job(_: ProgressCallback) -> Workspace:
            return Workspace(load_project(copy.path), copy.name)

        try:
            workspace = run_in_background(self._window, f"Restoring {copy.name}…", job, cancellable=False)
        except DataError as error:
            show_error(self._window, str(error))
            return
        workspace.saved_state = None
        document = self._document
        if document.lesson is not None and not workspace.is_lesson and not document.own.modified:
            document.own = workspace  # beneath the lesson, as it was
            self.status_message.emit(f"“{workspace.name}” is back beneath the lesson.")
            self._adopt(workspace, copy)
        else:
            self.open_workspace(workspace, then=lambda: self._adopt(workspace, copy))

    def _adopt(self, workspace: Workspace, copy: RecoveryFile) -> None:
        self.recovery.adopt(workspace, copy)
        if not self._document.own.modified:  # so another copy would displace nothing
            self.offer_recovery()
        elif any(True for _ in orphaned_recovery_files()):
            self.status_message.emit("There is more unsaved work: File ▸ Recover unsaved work.")
