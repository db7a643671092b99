"""An error in a canvas's event handler, in a process of its own because PySide could crash on it."""

import subprocess
import sys

PROGRAM = """
import sys
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication
from linviz.gui import MainWindow

application = QApplication([])
window = MainWindow()
window.canvas.tool = []  # looking it up raises a TypeError from C
sys.excepthook = lambda kind, error, trace: print(kind.__name__)
application.postEvent(window.canvas, QEvent(QEvent.Type.Leave))
QTimer.singleShot(0, application.exit)
application.exec()
"""


def test_an_error_in_an_event_handler_reaches_the_hook(home):
    run = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, timeout=60)
    assert (run.returncode, run.stdout.split()[:1]) == (0, ["TypeError"]), run.stderr
