"""How long work reports its progress, and where it can be cancelled."""

from collections.abc import Callable

Watch = Callable[[float], None]  # hears the fraction done, and cancels by raising


def unwatched(fraction: float) -> None:
    """The Watch of a job that nobody follows."""


def part_of(watch: Watch, start: float, stop: float) -> Watch:
    """The Watch of the step that takes a job from `start` to `stop`."""
    return lambda fraction: watch(start + (stop - start) * fraction)


class Progress:
    """For work of several passes, not all of which know how far it is. It never goes backwards."""

    def __init__(self, watch: Watch = unwatched) -> None:
        self._watch = watch
        self._fraction = 0.0

    def __call__(self, fraction: float = 0.0) -> None:
        self._fraction = max(self._fraction, min(fraction, 1.0))
        self._watch(self._fraction)
