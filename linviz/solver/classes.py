"""The order of classes, which also decides the positive one."""

import math
from collections.abc import Iterable


def class_number(name: str) -> float | None:
    """The number that a class name spells, if it spells one."""
    try:
        number = float(name)
    except ValueError:
        return None
    return number if math.isfinite(number) and "_" not in name else None


def number_name(number: float) -> str:
    """The class name of a number: 1.0 is "1"."""
    return repr(float(number) + 0.0).removesuffix(".0")


def sort_classes(names: Iterable[str]) -> tuple[str, ...]:
    """Numbers as numbers, then text without regard to case. The last is the positive class."""

    def key(name: str) -> tuple[bool, float, str, str]:
        number = class_number(name)
        return number is None, number or 0.0, name.casefold(), name

    return tuple(sorted(names, key=key))
