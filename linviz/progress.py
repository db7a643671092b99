"""How long work reports its progress, and where it can be cancelled."""

from collections.abc import Callable
from typing import Any

ProgressCallback = Callable[[float], None]  # hears the fraction done, and cancels by raising


def ignore_progress(fraction: float) -> None:
    """The ProgressCallback of a job that nobody follows."""


def subtask_progress(on_progress: ProgressCallback, start: float, stop: float) -> ProgressCallback:
    """The ProgressCallback of the step that takes a job from `start` to `stop`."""
    return lambda fraction: on_progress(start + (stop - start) * fraction)


class Progress:
    """For work of several passes, not all of which know how far it is. It never goes backwards."""

    def __init__(self, on_progress: ProgressCallback = ignore_progress) -> None:
        self._on_progress = on_progress
        self._fraction = 0.0
        self.on_offer: Callable[[Callable[[], Any]], None] | None = None

    def __call__(self, fraction: float = 0.0) -> None:
        if fraction > self._fraction:
            self._fraction = min(fraction, 1.0)
        self._on_progress(self._fraction)

    def offer(self, best_so_far: Callable[..., Any], *arguments: Any) -> None:
        """Report progress, and offer `best_so_far(*arguments)` as a provisional answer.

        It is called at once or not at all, and only if someone is waiting, so offer at every iteration.
        """
        self()
        if self.on_offer is not None:
            self.on_offer(lambda: best_so_far(*arguments))
