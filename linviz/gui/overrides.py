"""Keeps an error in an override of a Qt method from crashing the program.

Python 3.11 makes no exception object for an error from C, such as an IndexError, until something catches it.
PySide reads that object when the error leaves an override, and crashes if there is none. So importing this
module hooks `QObject.__init_subclass__`, which then wraps each of linviz's overrides.
"""

import sys
from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import Any

from PySide6.QtCore import QObject


def _guard_overrides(subclass: type[QObject], **keywords: Any) -> None:
    super(QObject, subclass).__init_subclass__(**keywords)
    if subclass.__module__.startswith("linviz."):
        qt_class = next(base for base in subclass.__mro__ if base.__module__.startswith("PySide6."))
        for name, method in list(vars(subclass).items()):
            if isinstance(method, FunctionType) and not name.startswith("_") and hasattr(qt_class, name):
                setattr(subclass, name, _reraising(method))


def _reraising(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return method(*arguments, **keywords)
        except Exception:
            raise

    return call


if sys.version_info < (3, 12):
    QObject.__init_subclass__ = classmethod(_guard_overrides)  # type: ignore[assignment, arg-type]
