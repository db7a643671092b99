"""Closing stops a long job, and work that is only a moment old survives a signal and a logout."""

import signal
import subprocess
import sys
import threading

import pytest

from linviz.gui.checking.scripted_mouse import wait_until
from linviz.gui.worker import Cancelled, RunningJob
from linviz.scene.project_file import load_project
from linviz.scene.workspace import Workspace
from tests.scenes import blobs

# The application as it really starts, except that the timer of the recovery copies never fires.
SCRIPT = """
import os, sys, threading
from dataclasses import replace
from PySide6.QtCore import QTimer
from PySide6.QtGui import QSessionManager
import shiboken6
from linviz.gui import app, recovery
recovery.INTERVAL = 10**8

def restore_session(window):
    def edit_and_end():
        window.document.commit(replace(window.document.scene, threshold=0.3), "Move threshold")
        {ending}
    QTimer.singleShot(0, edit_and_end)

app.MainWindow.restore_session = restore_session
app.run(None)
"""


def run(ending):
    return subprocess.run([sys.executable, "-c", SCRIPT.format(ending=ending)], timeout=60).returncode


def recovered_threshold(home):
    (copy,) = home.glob("recovery/*.linviz")
    return load_project(copy).steps[0].scene.threshold


@pytest.mark.skipif(sys.platform == "win32", reason="there, os.kill ends a process without a signal")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_flushes_the_recovery_copy_and_ends_linviz(home, name):
    number = int(getattr(signal, name))
    if signal.getsignal(number) is signal.SIG_IGN:
        pytest.skip("the tests were started with this signal ignored")
    assert run(f"threading.Thread(target=os.kill, args=(os.getpid(), {number})).start()") == -number
    assert recovered_threshold(home) == 0.3


def test_a_logout_flushes_the_recovery_copy(home):
    # Only Qt can make the signal's QSessionManager, so any object stands in for it.
    manager = "shiboken6.wrapInstance(shiboken6.getCppPointer(window)[0], QSessionManager)"
    ending = f"app.Application.instance().commitDataRequest.emit({manager}); os._exit(0)"
    assert run(ending) == 0
    assert recovered_threshold(home) == 0.3


@pytest.fixture
def cancelled(monkeypatch):
    """The jobs that were cut short, and did not just run to their end."""
    jobs, on_progress = [], RunningJob.on_progress

    def watched(job, progress):
        try:
            on_progress(job, progress)
        except Cancelled:
            jobs.append(job)
            raise

    monkeypatch.setattr(RunningJob, "on_progress", watched)
    return jobs


def close_during(window, worker):
    """Close the window once the worker's job has got somewhere, and return that job."""
    wait_until(lambda: worker.running_job is not None and worker.running_job.progress > 0)
    job = worker.running_job
    assert window.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("linviz")]
    return job


def test_closing_cuts_a_long_fit_short(qtbot, window, cancelled):
    window.document.open(Workspace.of_scene(blobs(2000, optimizer="sgd", batch_size=1, epochs=10_000)))
    assert close_during(window, window.document.fitter) in cancelled
    with qtbot.assertNotEmitted(window.document.result_changed):
        wait_until(lambda: window.document.idle)


def test_closing_cuts_a_long_resampling_short(qtbot, window, show, cancelled, monkeypatch):
    monkeypatch.setattr("linviz.analysis.views.resample._SLICE", 3600)  # all the refits are then one job
    show(blobs(20_000, degree=3, l2=0.1))
    window.commands["view-resample"].trigger()
    view = window.views.current
    assert close_during(window, view.worker) in cancelled
    with qtbot.assertNotEmitted(view.painted):
        wait_until(lambda: view.idle)
