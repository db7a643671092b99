"""Keeps an error in an event handler from crashing the program."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

C = TypeVar("C", bound=type)


def reporting_errors(widget_class: C) -> C:
    """Let any error in a class's event handlers reach `sys.excepthook`.

    Python 3.11 makes no exception object for an error from C, such as an IndexError, until something catches
    it. PySide reads that object when the error leaves an override, and crashes if there is none.
    """
    for name, method in list(vars(widget_class).items()):
        if name == "event" or name.endswith("Event"):
            setattr(widget_class, name, _reraising(method))
    return widget_class


def _reraising(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*arguments: Any) -> Any:
        try:
            return method(*arguments)
        except Exception:
            raise

    return call
