"""Opening, saving and exporting off the GUI thread, with progress and Cancel."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QProgressDialog, QWidget

from linviz.data.errors import DataError
from linviz.gui.dialogs.messages import show_error
from linviz.gui.widgets import Label
from linviz.gui.worker import Cancelled, RunningJob
from linviz.progress import ProgressCallback

T = TypeVar("T")

_UNNOTICED = 0.08  # seconds


class _UncancellableDialog(QProgressDialog):
    """A progress dialog that neither Esc nor closing dismisses, so that it keeps the window from edits."""

    def reject(self) -> None:
        pass

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()


def run_task(
    parent: QWidget, title: str, job: Callable[[ProgressCallback], T], cancellable: bool = True
) -> T:
    """Run `job` on a thread behind a progress dialog, and return its value.

    Raises what the job raises, or Cancelled. The window takes no edits meanwhile.
    """
    running_job = RunningJob()
    with ThreadPoolExecutor(1, thread_name_prefix="linviz-task") as thread:
        future = thread.submit(job, running_job.on_progress)
        if not wait([future], _UNNOTICED).done:
            kind = QProgressDialog if cancellable else _UncancellableDialog
            dialog = kind(parent, minimum=0, maximum=100, autoReset=False, minimumDuration=0)
            dialog.setWindowTitle("linviz")
            dialog.setLabel(Label(title))
            dialog.setWindowModality(Qt.WindowModality.WindowModal)
            if cancellable:
                dialog.canceled.connect(running_job.abandon)
            else:
                dialog.setCancelButtonText("")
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
    """Run `job` as `run_task` does, show the user any refusal, and return whether it finished."""
    try:
        run_task(parent, title, job, cancellable)
    except DataError as error:
        show_error(parent, str(error))
    except Cancelled:
        pass
    else:
        return True
    return False
