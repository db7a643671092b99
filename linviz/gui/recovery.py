"""Copies of unsaved work, kept up to date so that a crash loses only the last moments."""

from __future__ import annotations

import time
import uuid
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from urllib.parse import quote, unquote

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal, Slot

from linviz.data.errors import DataError
from linviz.gui.document import Document
from linviz.gui.user_files import data_folder
from linviz.scene.atomic import remove_drafts
from linviz.scene.project import Project
from linviz.scene.project_file import SUFFIX, save_project
from linviz.scene.workspace import Workspace

INTERVAL = 1500  # milliseconds
_MAX_NAME_LENGTH = 120  # as it is spelled in a file's name


@dataclass
class RecoveryFile:
    """A recovery file. Its lock tells other windows that its owner is still alive."""

    path: Path
    lock: QLockFile
    state: object = None  # of the work when it was last written

    @classmethod
    def claim(cls, path: Path) -> RecoveryFile | None:
        lock = QLockFile(str(path.with_suffix(".lock")))
        lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
        return cls(path, lock) if lock.tryLock(0) else None

    @property
    def name(self) -> str:
        return unquote(self.path.stem.partition("-")[2])

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        remove_drafts(self.path)
        self.lock.unlock()


def _folder() -> Path:
    return data_folder() / "recovery"


def orphaned_recovery_files() -> Iterator[RecoveryFile]:
    """Yield the recovery files whose windows are gone, newest first, locking each in turn."""
    for path in sorted(_folder().glob(f"*{SUFFIX}"), reverse=True):
        if copy := RecoveryFile.claim(path):
            yield copy


class Recovery(QObject):
    """Writes a recovery copy of each modified workspace, on a thread of its own."""

    failed = Signal(str)

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self._document = document
        self._copies: dict[Workspace, RecoveryFile] = {}
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="linviz-recovery")
        self._writing: Future[None] | None = None
        self._timer = QTimer(self, interval=INTERVAL)
        self._timer.timeout.connect(self.catch_up)
        self._timer.start()

    @property
    def idle(self) -> bool:
        return self._writing is None or self._writing.done()

    @Slot()
    def catch_up(self) -> None:
        if not self.idle:
            return
        for workspace in filter(None, (self._document.own, self._document.lesson)):
            if workspace.modified or workspace.page.preview is not None:
                self._write(workspace)
            else:
                self.discard(workspace)

    def flush(self) -> None:
        """Bring the copies up to date, and return once they are on the disk."""
        if self._timer.isActive():  # after `close` there is nothing to keep
            self.wait()
            self.catch_up()
            self.wait()

    def adopt(self, workspace: Workspace, copy: RecoveryFile) -> None:
        """Take over a recovered copy, which stays until its work is saved or discarded."""
        self._copies[workspace] = copy

    def discard(self, workspace: Workspace) -> None:
        if copy := self._copies.pop(workspace, None):
            self._thread.submit(copy.discard)

    def set_aside(self, workspace: Workspace) -> None:
        """Leave unsaved work to be offered back at the next start."""
        if not workspace.modified:
            self.discard(workspace)
            return
        self._write(workspace)
        if copy := self._copies.pop(workspace, None):
            self._thread.submit(copy.lock.unlock)

    def wait(self) -> None:
        self._thread.submit(lambda: None).result()

    def close(self) -> None:
        """Delete the copies, once the user has saved or given up whatever was open."""
        self._timer.stop()
        for workspace in list(self._copies):
            self.discard(workspace)
        self._thread.shutdown()

    def _write(self, workspace: Workspace) -> None:
        copy = self._copies.get(workspace) or self._new_copy(workspace)
        if copy is None:
            self.failed.emit(f"No recovery copy can be kept in {_folder()}. Save your work soon.")
        elif copy.state != (state := (workspace.state, workspace.page.preview)):
            self._copies[workspace], copy.state = copy, state
            self._writing = self._thread.submit(self._save, workspace.project(), copy)

    def _new_copy(self, workspace: Workspace) -> RecoveryFile | None:
        with suppress(OSError):
            _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        stamp = f"{time.time_ns():x}{uuid.uuid4().hex[:8]}"
        beginnings = accumulate(quote(letter, safe=" ", errors="replace") for letter in workspace.name)
        name = max((text for text in beginnings if len(text) <= _MAX_NAME_LENGTH), default="")
        return RecoveryFile.claim(_folder() / f"{stamp}-{name}{SUFFIX}")

    def _save(self, project: Project, copy: RecoveryFile) -> None:
        """Write one copy. This runs on the recovery thread."""
        try:
            save_project(project, copy.path)
        except DataError as error:
            copy.state = None
            self.failed.emit(
                f"No recovery copy can be kept: {str(error).rpartition(': ')[2]} Save your work soon."
            )
