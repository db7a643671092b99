"""Opening and saving. Unsaved work is never dropped without asking."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from linviz.data.errors import DataError
from linviz.data.reading import (
    TABLE_SUFFIXES,
    AmbiguousTable,
)
from linviz.data.source import Source
from linviz.gui.dialogs.messages import Button, ask, complain, show_dialog
from linviz.gui.dialogs.paths import ask_to_open, ask_to_write
from linviz.gui.dialogs.preview import PreviewDialog
from linviz.gui.document import Document
from linviz.gui.places import remember_file
from linviz.gui.recovery import Copy, Recovery, orphans
from linviz.gui.tasks import run_task
from linviz.gui.worker import Cancelled
from linviz.progress import Watch
from linviz.scene.overwriting import checksum, protect_inputs, same_file
from linviz.scene.project_file import SUFFIX, is_project, load_project, save_project
from linviz.scene.samples import Sample
from linviz.scene.starts import Blank, blank, from_table
from linviz.scene.work import Work

Then = Callable[[], object]


class Files(QObject):
    told = Signal(str)

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document
        self.recovery = Recovery(self, document)

    def new(self, kind: Blank) -> None:
        self.begin(Work.of_scene(blank(kind)))

    def open_sample(self, sample: Sample) -> None:
        scene = run_task(
            self._window, f"Opening {sample.title}…", lambda _: sample.scene(), cancellable=False
        )
        self.begin(Work.of_scene(scene, sample.title))

    def ask_to_open(self) -> None:
        ask_to_open(self._window, [SUFFIX, *TABLE_SUFFIXES], self.open)

    def open(self, path: Path, asking: bool = True) -> bool:
        """Whether the file was read. Without `asking`, unsaved work is set aside for recovery."""
        if not is_project(path):
            return self._open_table(Source(path.absolute()), asking)

        def job(_: Watch) -> Work:
            as_read = checksum(path)  # first, so that a change during the reading counts as a change
            work = Work(load_project(path), path.stem, path.absolute())
            work.checksum = as_read
            return work

        read = partial(run_task, self._window, f"Opening {path.name}…", job, cancellable=False)
        return self.load(read, asking, then=partial(remember_file, path))

    def load(
        self,
        read: Callable[[], Work],
        asking: bool = True,
        then: Then = lambda: None,
        settled: Sequence[Work] = (),
    ) -> bool:
        """Open the project or lesson that `read` takes from a file, and return whether it could be read.

        Answering Save may write that very file, so it is read again after the questions. The reading
        before them only shows that it is sound, and what it would displace.
        """
        try:
            work = read()
        except DataError as error:
            complain(self._window, str(error))
            return False
        unsaved = [old for old in self._displaced_by(work) if old.modified and old not in settled]
        if asking and unsaved:
            self.settle(unsaved, partial(self.load, read, asking, then, [*settled, *unsaved]))
        else:
            self._switch_to(work, asking, then)
        return True

    def open_text(self, text: str) -> None:
        self._open_table(Source(text))

    def read_again(self) -> None:
        if source := self._document.work.source:
            self._preview(source)

    def _open_table(self, source: Source, asking: bool = True) -> bool:
        def job(watch: Watch) -> Work | None:
            table = source.read(watch)
            if asking and len(table.sheets) > 1 and source.options.sheet is None:
                return None
            return Work.of_scene(from_table(table), Path(source.name).stem)

        try:
            work = run_task(self._window, f"Opening {source.name}…", job)
        except AmbiguousTable as error:
            self._preview(source, str(error))
        except DataError as error:
            text = f"“{source.name}” could not be opened.\n\n{error}"
            answers = {Button.Open: partial(self._preview, source)}
            ask(self._window, text, answers, {Button.Open: "Reading options…"})
        except Cancelled:
            pass
        else:
            if work is None:
                self._preview(source)
                return False
            work.source = source
            if source.path is None:
                work.saved_state = None  # it exists nowhere else
            else:
                remember_file(source.path)
            self.begin(work, asking)
            return True
        return False

    def _preview(self, source: Source, problem: str = "") -> None:
        dialog = PreviewDialog(self._window, source, problem)
        dialog.chosen.connect(self._open_table)
        show_dialog(dialog)

    def begin(self, work: Work, asking: bool = True, then: Then = lambda: None) -> None:
        """Make `work` the open one. A lesson displaces only another lesson."""
        self.settle(self._displaced_by(work) if asking else [], partial(self._switch_to, work, asking, then))

    def _displaced_by(self, work: Work) -> list[Work]:
        return list(filter(None, [self._document.lesson, None if work.is_lesson else self._document.own]))

    def _switch_to(self, work: Work, asked: bool, then: Then) -> None:
        for old in self._displaced_by(work):
            (self.recovery.discard if asked else self.recovery.set_aside)(old)
        self._document.open(work)
        then()

    def leave_lesson(self) -> None:
        if lesson := self._document.lesson:

            def leave() -> None:
                self.recovery.discard(lesson)
                self._document.open(self._document.own)

            self.settle([lesson], leave)

    def settle(self, works: Sequence[Work], then: Then) -> None:
        """Have the user save or give up each of `works` that has changed, and only then go on."""
        changed = [work for work in works if work.modified]
        if not changed:
            then()
            return
        work, go_on = changed[0], partial(self.settle, changed[1:], then)
        question = f"Save your {'work in the lesson' if work.is_lesson else 'changes to'} “{work.name}”?"
        ask(self._window, question, {Button.Save: lambda: self.save(work, go_on), Button.Discard: go_on})

    def save(self, work: Work | None = None, then: Then = lambda: None) -> None:
        work = work or self._document.work
        if work.path is None:
            self.save_as(work, then)
        else:
            self.save_to(work.path, work, then)

    def save_as(self, work: Work | None = None, then: Then = lambda: None) -> None:
        work = work or self._document.work
        save = partial(self.save_to, work=work, then=then)
        ask_to_write(
            self._window, "Save", work.name + SUFFIX, {SUFFIX: "linviz project"}, save, self._tables()
        )

    def save_to(self, path: Path, work: Work, then: Then = lambda: None) -> None:
        """Save `work`, asking first if that would replace what someone else has written to its file."""
        write = partial(self._write, path, work, then)
        if not self._changed_on_disk(path, work):
            write()
            return
        question = (
            f"“{path.name}” has changed on disk since you opened or last saved it here.\n\n"
            "Replacing it loses those changes. Save under another name to keep both."
        )
        answers = {Button.Save: partial(self.save_as, work, then), Button.Discard: write}
        ask(self._window, question, answers, {Button.Save: "Save as…", Button.Discard: "Replace"})

    def _changed_on_disk(self, path: Path, work: Work) -> bool:
        if work.path is None or not same_file(path, work.path):
            return False
        now = run_task(self._window, f"Saving {path.name}…", lambda _: checksum(path), cancellable=False)
        return now is not None and now != work.checksum  # a file that is gone has nothing to lose

    def _tables(self) -> list[Path]:
        return list(filter(None, [self._document.own.table_path]))  # a lesson is never read from a table

    def _write(self, path: Path, work: Work, then: Then) -> None:
        if self._document.in_gesture:  # what is saved must not be taken back by Esc
            self._document.commit(self._document.scene, "Edit")
        project = work.project()

        def job(_: Watch) -> bytes | None:
            save_project(project, path)
            return checksum(path)

        try:
            protect_inputs(path, self._tables())
            work.checksum = run_task(self._window, f"Saving {path.name}…", job, cancellable=False)
        except DataError as error:
            ask(
                self._window,
                str(error),
                {Button.Save: partial(self.save_as, work, then)},
                {Button.Save: "Save as…"},
            )
            return
        work.path, work.name = path, path.stem
        work.saved_state = work.state
        remember_file(path)
        self._document.committed.emit()
        self.told.emit(f"Saved {path.name}.")
        then()

    def offer_recovery(self, say_if_none: bool = False) -> None:
        """Ask about each copy that a crash left, until the user takes one back or puts them off."""
        copy = next(orphans(), None)
        if copy is None:
            if say_if_none:
                self.told.emit("There is no unsaved work to recover.")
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

    def _recover(self, copy: Copy) -> None:
        def job(_: Watch) -> Work:
            return Work(load_project(copy.path), copy.name)

        try:
            work = run_task(self._window, f"Restoring {copy.name}…", job, cancellable=False)
        except DataError as error:
            complain(self._window, str(error))
            return
        work.saved_state = None
        document = self._document
        if document.lesson is not None and not work.is_lesson and not document.own.modified:
            document.own = work  # beneath the lesson, as it was
            self.told.emit(f"“{work.name}” is back beneath the lesson.")
            self._adopt(work, copy)
        else:
            self.begin(work, then=lambda: self._adopt(work, copy))

    def _adopt(self, work: Work, copy: Copy) -> None:
        self.recovery.adopt(work, copy)
        if not self._document.own.modified:  # so another copy would displace nothing
            self.offer_recovery()
        elif any(True for _ in orphans()):
            self.told.emit("There is more unsaved work: File ▸ Recover unsaved work.")
