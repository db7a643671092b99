"""An error in an event handler, in a process of its own because PySide could crash on it."""

import subprocess
import sys

import pytest

PROGRAM = """
import sys
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication
from linviz.gui import MainWindow

application = QApplication([])
window = MainWindow()
{damage}
sys.excepthook = lambda kind, error, trace: print(kind.__name__)
application.postEvent({widget}, QEvent(QEvent.Type.{event}))
QTimer.singleShot(0, application.exit)
application.exec()
"""


@pytest.mark.parametrize(
    ("damage", "widget", "event"),
    [  # each raises a TypeError from C
        ("window.canvas.tool = []", "window.canvas", "Leave"),
        ("window.results.equation._labels = 0", "window.results.equation", "FontChange"),
    ],
)
def test_an_error_in_an_event_handler_reaches_the_hook(home, damage, widget, event):
    program = PROGRAM.format(damage=damage, widget=widget, event=event)
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)
    assert (run.returncode, run.stdout.split()[:1]) == (0, ["TypeError"]), run.stderr
