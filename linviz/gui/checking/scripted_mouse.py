"""A scripted mouse, for the self-check, the tests and the benchmarks."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QDeadlineTimer, QEvent, QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from linviz.gui.canvas.live_canvas import LiveCanvas
from linviz.gui.window import MainWindow

Place = tuple[float, float]
LEFT, RIGHT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton
_NO_BUTTON = Qt.MouseButton.NoButton


def wait_until(condition: Callable[[], object], seconds: float = 60) -> None:
    """Run the event loop, asleep between events, until `condition` holds."""
    deadline, alarm = QDeadlineTimer(round(seconds * 1000)), QTimer(interval=20)
    alarm.start()
    try:
        QApplication.processEvents()
        while not condition():
            if deadline.hasExpired():
                raise TimeoutError(f"The window was still busy after {seconds} seconds.")
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    finally:
        alarm.stop()  # a traceback can keep it until another thread collects it


class ScriptedMouse:
    """Sends real mouse events to a canvas, the plane by default, at places in its data coordinates."""

    def __init__(self, window: MainWindow, canvas: LiveCanvas[Any] | None = None) -> None:
        self.window, self.canvas = window, canvas or window.canvas
        self.modifiers = Qt.KeyboardModifier.NoModifier
        self._button, self._position = _NO_BUTTON, QPointF()

    def wait_until_idle(self) -> None:
        """Wait until everything on show is up to date."""
        wait_until(lambda: self.window.idle)

    def position(self, place: Place) -> QPointF:
        x, y = self.canvas.plot.axes.transData.transform(place) / self.canvas.device_pixel_ratio
        return QPointF(x, self.canvas.height() - y)

    def _send(self, kind: QEvent.Type, button: Qt.MouseButton, place: Place | QPointF | None) -> None:
        if place is not None:
            self._position = place if isinstance(place, QPointF) else self.position(place)
        at, on_screen = self._position, self.canvas.mapToGlobal(self._position)
        QApplication.sendEvent(
            self.canvas, QMouseEvent(kind, at, on_screen, button, self._button, self.modifiers)
        )

    def press(self, place: Place | QPointF, button: Qt.MouseButton = LEFT) -> None:
        self._button = button
        self._send(QEvent.Type.MouseButtonPress, button, place)

    def move(self, place: Place | QPointF) -> None:
        self._send(QEvent.Type.MouseMove, _NO_BUTTON, place)

    def release(self) -> None:
        button, self._button = self._button, _NO_BUTTON
        self._send(QEvent.Type.MouseButtonRelease, button, None)

    def click(self, place: Place, button: Qt.MouseButton = LEFT) -> None:
        self.drag(place, button=button)

    def drag(self, start: Place, *stops: Place, button: Qt.MouseButton = LEFT) -> None:
        """Press, pass through `stops` in a few moves each, release, and settle."""
        corners = np.array([self.position(place).toTuple() for place in (start, *stops)])
        self.press(start, button)
        for one, other in itertools.pairwise(corners):
            for x, y in np.linspace(one, other, 4)[1:]:
                self.move(QPointF(x, y))
        self.release()
        self.wait_until_idle()

    def scroll(self, place: Place | QPointF, notches: float) -> None:
        at = place if isinstance(place, QPointF) else self.position(place)
        turn, phase = QPoint(0, round(120 * notches)), Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(
            at, self.canvas.mapToGlobal(at), QPoint(), turn, self._button, self.modifiers, phase, False
        )
        QApplication.sendEvent(self.canvas, event)
