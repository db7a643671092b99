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

from linviz.progress import ProgressCallback

_MOST_HEAPS = -8  # M_ARENA_MAX

Job = Callable[[ProgressCallback], object]


@cache
def configure_threads() -> None:
    """Keep workers from holding up frames and hoarding memory. This affects the whole process."""
    # At Python's default of 5 ms, a solver's loop holds the GIL against every call that a frame makes.
    sys.setswitchinterval(0.0002)
    # BLAS's own threads spin while they wait, on the cores that the window and its worker need.
    threadpool_limits(1, "blas")
    if sys.platform == "linux":  # glibc gives each thread a heap, which keeps the most that it ever held
        ctypes.CDLL(None).mallopt(_MOST_HEAPS, 1)


class Cancelled(Exception):
    """Raised inside a job, by its watch, to end it."""


class RunningJob:
    """A running job. It calls `on_progress` on its own thread; the rest is for the GUI thread."""

    def __init__(self) -> None:
        self.started = time.monotonic()
        self.progress = 0.0
        self.grace_period = math.inf  # seconds from its start
        self.wanted = True

    @property
    def age(self) -> float:
        return time.monotonic() - self.started

    def on_progress(self, progress: float) -> None:
        self.progress = progress
        if self.age >= self.grace_period:
            raise Cancelled

    def abandon(self) -> None:
        self.grace_period, self.wanted = 0, False


class Worker(QObject):
    """Call it from the GUI thread; `done` is emitted there too."""

    done = Signal(object)
    _landed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running_job: RunningJob | None = None
        self.last_duration = 0.0  # seconds
        self._waiting: Job | None = None
        self._closed = False
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="linviz")
        self._landed.connect(self._land, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return self.running_job is None

    def submit(self, job: Job, grace_period: float = 0.0) -> None:
        """Run `job` next. The one in flight gives way once it has run for `grace_period` seconds."""
        if self._closed:
            return
        if self.running_job is not None:
            self._waiting = job
            self.running_job.grace_period = min(self.running_job.grace_period, grace_period)
            return
        self.running_job = RunningJob()
        self._thread.submit(job, self.running_job.on_progress).add_done_callback(self._report)

    def abandon(self) -> None:
        """Nothing submitted so far will be reported."""
        self._waiting = None
        if self.running_job is not None:
            self.running_job.abandon()

    def close(self) -> None:
        self.abandon()
        self._closed = True
        self._thread.shutdown()

    def _report(self, future: Future[object]) -> None:
        with suppress(RuntimeError):  # a script may destroy the window without closing it
            self._landed.emit(future)

    @Slot(object)
    def _land(self, future: Future[object]) -> None:
        running_job, waiting = self.running_job, self._waiting
        self.running_job = self._waiting = None
        self.last_duration = 0.0 if running_job is None else running_job.age
        if waiting is not None:
            self.submit(waiting)
        if running_job is not None and running_job.wanted and not isinstance(future.exception(), Cancelled):
            self.done.emit(future.result())
