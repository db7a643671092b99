import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication

from linviz.gui import MainWindow
from linviz.gui.checking.scripted_mouse import ScriptedMouse
from linviz.scene.workspace import Workspace


@pytest.fixture
def make_window(qtbot):
    windows = []

    def make():
        window = MainWindow()
        windows.append(window)
        with qtbot.waitExposed(window):
            window.show()
        ScriptedMouse(window).wait_until_idle()
        return window

    yield make
    QApplication.clipboard().clear()  # the offscreen platform would free it after Python has gone, and crash
    for window in windows:
        window.close_without_asking()
        window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("linviz")]


@pytest.fixture
def window(make_window):
    return make_window()


@pytest.fixture
def mouse(window):
    return ScriptedMouse(window)


@pytest.fixture
def show(window, mouse):
    """Opens a Scene in the window, and gives its Result."""

    def show(scene):
        window.document.open(Workspace.of_scene(scene))
        mouse.wait_until_idle()
        return window.document.result

    return show


@pytest.fixture
def paste(window, mouse):
    """Pastes a text into the window."""

    def paste(text):
        QApplication.clipboard().setText(text)
        window.commands["paste"].trigger()
        mouse.wait_until_idle()

    return paste
