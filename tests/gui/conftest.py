import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent

from linviz.gui import MainWindow
from linviz.gui.checking.hand import Hand
from linviz.scene.work import Work


@pytest.fixture
def make_window(qtbot):
    windows = []

    def make():
        window = MainWindow()
        windows.append(window)
        with qtbot.waitExposed(window):
            window.show()
        Hand(window).settle()
        return window

    yield make
    for window in windows:
        window.close_without_asking()
        window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("linviz")]


@pytest.fixture
def window(make_window):
    return make_window()


@pytest.fixture
def hand(window):
    return Hand(window)


@pytest.fixture
def show(window, hand):
    """Opens a Scene in the window, and gives its Result."""

    def show(scene):
        window.document.open(Work.of_scene(scene))
        hand.settle()
        return window.document.result

    return show
