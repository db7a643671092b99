"""What differs on Windows and macOS, tried by sending their events or by taking their name."""

import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication, QTextBrowser

from linviz.gui.key_names import with_native_keys
from linviz.gui.worker import configure_threads


def test_a_pinch_zooms_about_the_fingers(window, mouse):
    at, width = mouse.position((3, 5)), window.canvas.plot.frame.limits.size[0]
    in_window, on_screen = window.canvas.mapTo(window, at), window.canvas.mapToGlobal(at)
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(kind, device, 2, in_window, in_window, on_screen, 1.0, QPointF())

    QApplication.sendEvent(window.windowHandle(), pinch)
    mouse.wait_until_idle()

    assert window.canvas.plot.frame.limits.size[0] == pytest.approx(width / 2)
    assert mouse.position((3, 5)).toTuple() == pytest.approx(at.toTuple(), abs=1)


@pytest.mark.parametrize(
    ("system", "expected"), [("darwin", "⇧⌘S, ⌘1, Fn-F5, F1"), ("win32", "Ctrl+Shift+S, Ctrl+1, F5, F1")]
)
def test_keys_have_the_systems_own_names(monkeypatch, system, expected):
    monkeypatch.setattr(sys, "platform", system)

    assert with_native_keys("Ctrl+Shift+S, Ctrl+1, F5, F1") == expected


@pytest.mark.parametrize("command", ["user-guide", "keyboard-shortcuts"])
def test_the_help_names_a_macs_keys_there(window, monkeypatch, command):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        window.commands[command].trigger()

    (text,) = (page.toPlainText() for page in window.findChildren(QTextBrowser) if page.window() != window)
    assert "⌘E" in text
    assert "Fn-F5" in text
    assert "Ctrl+" not in text


def test_threads_on_windows_wait_a_whole_millisecond(monkeypatch):
    intervals = []
    monkeypatch.setattr("linviz.gui.worker.threadpool_limits", lambda *_: None)
    monkeypatch.setattr(sys, "setswitchinterval", intervals.append)
    monkeypatch.setattr(sys, "platform", "win32")

    configure_threads.__wrapped__()

    assert int(intervals[0] * 1e6) // 1000 == 1  # as CPython rounds it there


@pytest.mark.skipif(sys.platform == "win32", reason="Its arguments are never bytes.")
def test_qt_is_told_of_the_file_even_if_its_name_is_not_unicode():
    program = "from linviz.gui.app import Application; print(ascii(Application().arguments()[1:]))"
    command = [sys.executable, "-c", program, "two words.csv", os.fsdecode(b"caf\xe9.csv")]

    assert subprocess.check_output(command, text=True).strip() == r"['two words.csv', 'caf\ufffd.csv']"
