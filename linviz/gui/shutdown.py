"""Bringing the recovery copies up to date when the system ends linviz."""

from __future__ import annotations

import signal
import socket
import sys
from types import FrameType

from PySide6.QtCore import QObject, QSocketNotifier, Slot
from PySide6.QtWidgets import QApplication

from linviz.gui.inputs import finish_typing
from linviz.gui.recovery import Recovery

_SIGNALS = [signal.SIGINT, signal.SIGTERM]
if sys.platform != "win32":
    _SIGNALS.append(signal.SIGHUP)


class ShutdownHandler(QObject):
    """Flushes the recovery copies at logout, and before a signal ends the process."""

    def __init__(self, application: QApplication, recovery: Recovery) -> None:
        super().__init__(application)
        self._recovery = recovery
        application.commitDataRequest.connect(self._flush)
        # Python runs no handler while Qt's loop waits, and a handler may interrupt an edit half way.
        # So the signal's number goes through a socket, and the work is done between two events.
        self._reader, self._writer = socket.socketpair()
        self._writer.setblocking(False)
        signal.set_wakeup_fd(self._writer.fileno())
        notifier = QSocketNotifier(self._reader.fileno(), QSocketNotifier.Type.Read, self)
        notifier.activated.connect(self._terminate)
        for number in _SIGNALS:
            if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                signal.signal(number, _defer)

    @Slot()
    def _flush(self) -> None:
        for window in QApplication.topLevelWidgets():
            finish_typing(window)
        self._recovery.flush()

    @Slot()
    def _terminate(self) -> None:
        (number,) = self._reader.recv(1)
        if number in _SIGNALS:
            try:
                self._flush()
            finally:
                signal.signal(number, signal.SIG_DFL)
                signal.raise_signal(number)


def _defer(number: int, frame: FrameType | None) -> None:
    """Leave the signal to the event loop. Should that be stuck, a second Ctrl+C ends linviz at once."""
    if number == signal.SIGINT:
        signal.signal(number, signal.SIG_DFL)
