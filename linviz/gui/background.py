"""Opening, saving and exporting off the GUI thread, with progress and Cancel."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from linviz.data.dataset import Column
from linviz.data.errors import DataError
from linviz.data.writing import write_csv
from linviz.gui.dialogs.messages import show_error
from linviz.gui.widgets import Label
from linviz.gui.worker import Cancelled, RunningJob
from linviz.progress import ProgressCallback
from linviz.scene.atomic import atomic_write_text

T = TypeVar("T")

_FRAME = 0.02  # seconds
_UNNOTICED_FRAMES = 4


class _UncancellableDialog(QProgressDialog):
    """A progress dialog that neither Esc nor closing dismisses, so that it keeps the window from edits."""

    def reject(self) -> None:
        pass

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()


def keep_painting() -> None:
    """Let the window paint between two steps of a command. Keys and clicks wait until it ends."""
    QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)


def _ends_unnoticed(future: Future[T]) -> bool:
    """Wait for as long as a progress dialog would only flash, and return whether the job has ended."""
    for _ in range(_UNNOTICED_FRAMES):
        if wait([future], _FRAME).done:
            return True
        keep_painting()
    return future.done()


def run_in_background(
    parent: QWidget, title: str, job: Callable[[ProgressCallback], T], cancellable: bool = True
) -> T:
    """Run `job` on a thread behind a progress dialog, and return its value.

    Raises what the job raises, or Cancelled. The window takes no edits meanwhile.
    """
    running_job = RunningJob()
    with ThreadPoolExecutor(1, thread_name_prefix="linviz-task") as thread:
        future = thread.submit(job, running_job.on_progress)
        if not _ends_unnoticed(future):
            kind = QProgressDialog if cancellable else _UncancellableDialog
            dialog = kind(parent, minimum=0, maximum=100, autoReset=False, minimumDuration=0)
            dialog.setWindowTitle("linviz")
            dialog.setLabel(Label(title))
            dialog.setWindowModality(Qt.WindowModality.WindowModal)
            if cancellable:
                dialog.canceled.connect(running_job.abandon)
            else:
                dialog.setCancelButton(None)
            loop, timer = QEventLoop(), QTimer(interval=25)

            def check() -> None:
                if future.done():
                    loop.quit()
                elif running_job.wanted:
                    dialog.setValue(min(99, round(100 * running_job.progress)))

            timer.timeout.connect(check)
            timer.start()
            dialog.show()
            loop.exec()
            timer.stop()
            dialog.hide()
            dialog.deleteLater()
    if not running_job.wanted:
        raise Cancelled
    return future.result()


def attempt(
    parent: QWidget, title: str, job: Callable[[ProgressCallback], object], cancellable: bool = True
) -> bool:
    """Run `job` as `run_in_background` does, show the user any refusal, and return whether it finished."""
    try:
        run_in_background(parent, title, job, cancellable)
    except DataError as error:
        show_error(parent, str(error))
    except Cancelled:
        pass
    else:
        return True
    return False


def save_csv(parent: QWidget, path: Path, get_columns: Callable[[], Sequence[Column]]) -> bool:
    """Work out a table and write it as `attempt` does, and return whether it was written."""

    def write(on_progress: ProgressCallback) -> None:
        with atomic_write_text(path, "utf-8-sig") as stream:  # Excel needs the mark to read UTF-8
            write_csv(stream, get_columns(), on_progress)

    return attempt(parent, f"Writing {path.name}…", write)
