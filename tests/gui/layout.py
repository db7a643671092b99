"""Finding text that is cut off, and widgets that overlap or stick out."""

from itertools import combinations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QLabel,
    QPushButton,
    QRadioButton,
    QSizeGrip,
    QSplitterHandle,
    QTextEdit,
    QWidget,
)

from linviz.gui.canvas.live_canvas import LiveCanvas

SLACK = 2  # pixels


def _name(widget):
    text = widget.text() if isinstance(widget, QLabel | QPushButton) else ""
    return f"{type(widget).__name__} {text or widget.accessibleName()!r}"


def _is_cut_off(widget):
    if isinstance(widget, QLabel) and widget.text():
        room = widget.contentsRect()
        flags = Qt.TextFlag.TextWordWrap if widget.wordWrap() else Qt.TextFlag.TextShowMnemonic
        needed = widget.fontMetrics().boundingRect(room, flags, widget.text())
        is_in_tooltip = widget.text()[-12:] in widget.toolTip()
        return not is_in_tooltip and (
            needed.width() > room.width() + SLACK or needed.height() > room.height() + SLACK
        )
    if (
        isinstance(widget, QTextEdit)
        and widget.verticalScrollBarPolicy() == Qt.ScrollBarPolicy.ScrollBarAlwaysOff
    ):
        return widget.document().size().height() > widget.viewport().height() + SLACK
    if isinstance(widget, QPushButton | QCheckBox | QRadioButton):
        return (
            widget.fontMetrics().size(Qt.TextFlag.TextShowMnemonic, widget.text()).width()
            > widget.width() - 8
        )
    return False


def faults(widget):
    """Yield a sentence for each fault in a widget and all that it shows."""
    if _is_cut_off(widget):
        yield f"{_name(widget)} is cut off"
    if isinstance(widget, QAbstractItemView | QAbstractSpinBox | QComboBox):
        return
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    children = [
        c
        for c in children
        if c.isVisible() and not (c.isWindow() or isinstance(c, QSplitterHandle | QSizeGrip))
    ]
    scrolls = isinstance(widget.parent(), QAbstractScrollArea)
    room = widget.rect().adjusted(-SLACK, -SLACK, SLACK, SLACK)
    for child in children:
        if not (scrolls or child.size().isEmpty() or room.contains(child.geometry())):
            yield f"{_name(child)} sticks out of {_name(widget)}"
        yield from faults(child)
    # A picture may leave room for controls that lie over it.
    for one, other in combinations([c for c in children if not isinstance(c, LiveCanvas)], 2):
        shared = one.geometry() & other.geometry()
        if min(shared.width(), shared.height()) > SLACK:
            yield f"{_name(one)} overlaps {_name(other)}"
