"""A stage that is worked out again only when its inputs change."""

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class LastValueCache(Generic[T]):
    """Remembers one value and its key. Tables, rows and fits compare by identity, so keys are cheap."""

    def __init__(self) -> None:
        self._entry: tuple[object, T] | None = None

    @property
    def value(self) -> T | None:
        return None if self._entry is None else self._entry[1]

    def get(self, key: object, compute: Callable[[], T]) -> T:
        entry = self._entry
        if entry is None or entry[0] != key:
            entry = self._entry = key, compute()
        return entry[1]
