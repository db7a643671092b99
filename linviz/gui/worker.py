"""One job in flight on a thread, and at most one waiting behind it."""

from __future__ import annotations

import ctypes
import math
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache

from PySide6.QtCore import QObject, Qt, Signal, Slot
from threadpoolctl import threadpool_limits

from linviz.progress import Watch

_MOST_HEAPS = -8  # M_ARENA_MAX

Job = Callable[[Watch], object]


@cache
def share_the_machine() -> None:
    """Keep workers from holding up frames and hoarding memory. This affects the whole process."""
    # At Python's default of 5 ms, a solver's loop holds the GIL against every call that a frame makes.
    sys.setswitchinterval(0.0002)
    # BLAS's own threads spin while they wait, on the cores that the window and its worker need.
    threadpool_limits(1, "blas")
    if sys.platform == "linux":  # glibc gives each thread a heap, which keeps the most that it ever held
        ctypes.CDLL(None).mallopt(_MOST_HEAPS, 1)


class Cancelled(Exception):
    """Raised inside a job, by its watch, to end it."""


class Flight:
    """A running job. It calls `watch` on its own thread; the rest is for the GUI thread."""

    def __init__(self) -> None:
        self.started = time.monotonic()
        self.progress = 0.0
        self.patience = math.inf  # seconds from its start
        self.wanted = True

    @property
    def age(self) -> float:
        return time.monotonic() - self.started

    def watch(self, progress: float) -> None:
        self.progress = progress
        if self.age >= self.patience:
            raise Cancelled

    def abandon(self) -> None:
        self.patience, self.wanted = 0, False


class Worker(QObject):
    """Call it from the GUI thread; `done` is emitted there too."""

    done = Signal(object)
    _landed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.flight: Flight | None = None
        self.last_duration = 0.0  # seconds
        self._waiting: Job | None = None
        self._closed = False
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="linviz")
        self._landed.connect(self._land, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return self.flight is None

    def submit(self, job: Job, patience: float = 0.0) -> None:
        """Run `job` next. The one in flight gives way once it has run for `patience` seconds."""
        if self._closed:
            return
        if self.flight is not None:
            self._waiting = job
            self.flight.patience = min(self.flight.patience, patience)
            return
        self.flight = Flight()
        self._thread.submit(job, self.flight.watch).add_done_callback(self._report)

    def abandon(self) -> None:
        """Nothing submitted so far will be reported."""
        self._waiting = None
        if self.flight is not None:
            self.flight.abandon()

    def close(self) -> None:
        self.abandon()
        self._closed = True
        self._thread.shutdown()

    def _report(self, future: Future[object]) -> None:
        with suppress(RuntimeError):  # a script may destroy the window without closing it
            self._landed.emit(future)

    @Slot(object)
    def _land(self, future: Future[object]) -> None:
        flight, waiting = self.flight, self._waiting
        self.flight = self._waiting = None
        self.last_duration = 0.0 if flight is None else flight.age
        if waiting is not None:
            self.submit(waiting)
        if flight is not None and flight.wanted and not isinstance(future.exception(), Cancelled):
            self.done.emit(future.result())
