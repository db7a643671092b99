"""Keys as this system's keyboard labels them."""

import re
import sys

from PySide6.QtGui import QAction, QKeySequence

_MAC_MODIFIERS = {"Alt+": "⌥", "Shift+": "⇧", "Ctrl+": "⌘"}  # in Apple's order
_MODIFIERS = re.compile(r"\b(?:(?:Ctrl|Alt|Shift)\+)+")
_FUNCTION_KEY = re.compile(r"\bF[2-9]\b")  # F1 is also a score, and a Mac has another key for help


def with_native_keys(text: str) -> str:
    """Rewrite the keys that a text names, such as Ctrl+E and F5, for this system."""
    if sys.platform != "darwin":
        return text
    text = _MODIFIERS.sub(
        lambda found: "".join(sign for name, sign in _MAC_MODIFIERS.items() if name in found[0]), text
    )
    return _FUNCTION_KEY.sub(r"Fn-\g<0>", text)


def shortcut_name(action: QAction) -> str:
    """Return an action's first shortcut as the user should press it."""
    return with_native_keys(action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
