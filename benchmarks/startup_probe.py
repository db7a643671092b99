"""Starts linviz, or a bare window with an empty plot; clicks the canvas; and prints the time it answered."""

import os
import sys
import time

from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QMainWindow


def wait_until(condition):
    while not condition():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def click_once_painted(canvas):
    wait_until(lambda: canvas.window().windowHandle().isExposed() and hasattr(canvas, "renderer"))
    at, left = QPointF(canvas.rect().center()), Qt.MouseButton.LeftButton
    for kind, dragged in (
        (QEvent.Type.MouseButtonPress, left),
        (QEvent.Type.MouseButtonRelease, left ^ left),
    ):
        event = QMouseEvent(kind, at, canvas.mapToGlobal(at), left, dragged, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(canvas, event)


def finish():
    print(time.time(), time.process_time(), flush=True)
    os._exit(0)


def bare():
    from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
    from matplotlib.figure import Figure

    application, window, canvas = QApplication([]), QMainWindow(), FigureCanvasQTAgg(Figure())
    canvas.figure.add_subplot()
    canvas.mpl_connect("button_release_event", lambda _: finish())
    window.setCentralWidget(canvas)
    window.resize(1280, 800)
    window.show()
    click_once_painted(canvas)
    application.exec()


def linviz():
    """The real `main()`, with the click in place of its event loop."""
    from linviz.cli import main

    def click(_):
        window = next(w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow))
        click_once_painted(window.canvas)
        wait_until(lambda: len(window.document.scene.data) == 1)
        finish()

    QApplication.exec = click
    main([])


{"bare": bare, "linviz": linviz}[sys.argv[1]]()
