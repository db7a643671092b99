"""Work that is only a moment old survives a signal and a logout."""

import signal
import subprocess
import sys

import pytest

from linviz.scene.project_file import load_project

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
