"""One job in flight on a thread, and at most one waiting behind it."""

from __future__ import annotations

import ctypes
import math
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial

from PySide6.QtCore import QObject, Qt, Signal, Slot
from threadpoolctl import threadpool_limits

from linviz.progress import ProgressCallback

_MAX_HEAPS = -8  # M_ARENA_MAX
_PAUSE = 0.1  # seconds without a new job after which the mouse counts as still

Job = Callable[[ProgressCallback], object]


@cache
def configure_threads() -> None:
    """Keep workers from holding up frames and hoarding memory. This affects the whole process."""
    # At Python's default of 5 ms, a solver's loop holds the GIL against every call that a frame makes.
    # Windows waits in whole milliseconds, so with less than one a thread would spin.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0002)
    # BLAS's own threads spin while they wait, on the cores that the window and its worker need.
    threadpool_limits(1, "blas")
    if sys.platform == "linux":  # glibc gives each thread a heap, which keeps the most that it ever held
        ctypes.CDLL(None).mallopt(_MAX_HEAPS, 1)


class Cancelled(Exception):
    """Raised inside a job, by its progress callback, to end it."""


class RunningJob:
    """A running job. It calls `on_progress` on its own thread; the rest is for the GUI thread."""

    def __init__(self) -> None:
        self.started = time.monotonic()
        self.progress = 0.0
        self.grace_period = math.inf  # seconds from its start
        self.wanted = True
        self.handed_over_after: float | None = None  # seconds until its first provisional answer
        self.woken, self.answered = threading.Event(), threading.Event()

    @property
    def age(self) -> float:
        return time.monotonic() - self.started

    @property
    def latency(self) -> float:
        """Seconds until it had something to show, or until now."""
        return self.age if self.handed_over_after is None else self.handed_over_after

    def on_progress(self, progress: float) -> None:
        self.progress = progress
        # The grace period is for having something to show, so a provisional answer ends it.
        has_shown = self.handed_over_after is not None
        if self.age >= self.grace_period or (has_shown and self.grace_period < math.inf):
            raise Cancelled

    def give_way(self, grace_period: float) -> None:
        self.grace_period = min(self.grace_period, grace_period)
        self.woken.set()

    def abandon(self) -> None:
        self.wanted = False
        self.give_way(0)


class Worker(QObject):
    """Runs jobs one at a time on a thread of its own.

    Call it from the GUI thread, but for `hand_over` and `pause`. Its signals are emitted there too.
    """

    done = Signal(object)
    handed_over = Signal(object)  # a provisional answer
    _handed = Signal(object, object)
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running_job: RunningJob | None = None
        self._last_latency = 0.0
        self._waiting: Job | None = None
        self._closed = False
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="linviz")
        self._finished.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        self._handed.connect(self._pass_on, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return self.running_job is None

    @property
    def latency(self) -> float:
        """How many seconds a job is likely to take until it has something to show."""
        return max(self._last_latency, 0.0 if self.running_job is None else self.running_job.latency)

    def submit(self, job: Job, grace_period: float = 0.0) -> None:
        """Run `job` next. The one in flight gives way once it has run for `grace_period` seconds."""
        if self._closed:
            return
        if self.running_job is not None:
            self._waiting = job
            self.running_job.give_way(grace_period)
            return
        running = self.running_job = RunningJob()
        self._thread.submit(job, running.on_progress).add_done_callback(partial(self._report, running))

    def wait(self, seconds: float) -> None:
        """Block until the job in flight has something to show, or has run for `seconds`."""
        if (job := self.running_job) is not None and job.age < seconds:
            job.answered.wait(seconds - job.age)

    def hand_over(self, answer: object) -> None:
        """Report a provisional answer. Only the running job calls this."""
        job = self.running_job
        assert job is not None
        job.handed_over_after = job.latency
        with suppress(RuntimeError):  # as in `_report`
            self._handed.emit(job, answer)
        job.answered.set()

    def pause(self, unless: Callable[[], bool] = lambda: False) -> None:
        """Wait until the mouse is still or another job is submitted. Only the running job calls this.

        More work would be thrown away at the next move, and would slow the painting, which shares the GIL.
        """
        job = self.running_job
        assert job is not None
        job.woken.clear()  # before the checks, so that no submission is missed
        job.on_progress(job.progress)
        if not unless():
            job.woken.wait(_PAUSE)
            job.on_progress(job.progress)

    def abandon(self) -> None:
        """Nothing submitted so far will be reported."""
        self._waiting = None
        if self.running_job is not None:
            self.running_job.abandon()

    def close(self) -> None:
        self.abandon()
        self._closed = True
        self._thread.shutdown()

    def _report(self, job: RunningJob, future: Future[object]) -> None:
        with suppress(RuntimeError):  # a script may destroy the window without closing it
            self._finished.emit(future)
        job.answered.set()

    @Slot(object, object)
    def _pass_on(self, job: RunningJob, answer: object) -> None:
        if job.wanted:
            self.handed_over.emit(answer)

    @Slot(object)
    def _finish(self, future: Future[object]) -> None:
        running_job, waiting = self.running_job, self._waiting
        self.running_job = self._waiting = None
        self._last_latency = 0.0 if running_job is None else running_job.latency
        if waiting is not None:
            self.submit(waiting)
        if running_job is not None and running_job.wanted and not isinstance(future.exception(), Cancelled):
            self.done.emit(future.result())
