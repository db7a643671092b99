"""Plain text, tooltips and lengths, as every panel and dialog uses them."""

from __future__ import annotations

import html
from collections.abc import Sequence
from typing import TypeVar

from PySide6.QtCore import QEvent, QMargins, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QFont, QPalette, QResizeEvent
from PySide6.QtWidgets import QApplication, QHBoxLayout, QLabel, QLayout, QSizePolicy, QWidget

W = TypeVar("W", bound=QWidget)
L = TypeVar("L", bound=QLayout)
Index = QModelIndex | QPersistentModelIndex  # as Qt hands one to a model or a delegate

PLAIN = QPalette.ColorRole.WindowText
MUTED = QPalette.ColorRole.PlaceholderText
GOOD = QPalette.ColorRole.LinkVisited
WARNING = QPalette.ColorRole.BrightText

_FRAME = QMargins(8, 40, 8, 8)  # more than any system's, which is not known until a window is shown


def tooltip(text: str) -> str:
    """Turn plain text into a tooltip.

    Qt guesses at rich text in a tooltip. Saying so wraps long ones and keeps users' text as typed.
    """
    return f"<qt>{html.escape(text)}</qt>"


def escape_mnemonics(text: str) -> str:
    """Escape text for a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def with_accessible_text(widget: W, name: str, tip: str) -> W:
    """Give a widget a name for screen readers and a tooltip, and return it."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(tooltip(tip))
    return widget


def ems(count: float) -> int:
    """Convert a length in ems, which grows with the text size, to pixels."""
    return round(
        count * QApplication.font().pointSizeF() * QApplication.primaryScreen().logicalDotsPerInch() / 72
    )


def in_ems(pixels: int) -> float:
    """Convert a length in pixels to ems."""
    return 100 * pixels / ems(100)


def room_on_screen(window: QWidget) -> QRect:
    """Return the part of its screen that a window may fill, less its frame."""
    return window.screen().availableGeometry().marginsRemoved(_FRAME)


def without_margins(layout: L, spacing: int = 0) -> L:
    """Remove a layout's margins, set its spacing, and return it."""
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    return layout


def row(*widgets: QWidget) -> QWidget:
    """Lay widgets out side by side. The first takes the spare room."""
    box = QWidget()
    layout = without_margins(QHBoxLayout(box), 6)
    for index, widget in enumerate(widgets):
        layout.addWidget(widget, 0 if index else 1)
    return box


class Label(QLabel):
    """Plain text that is never taken for markup."""

    def __init__(
        self,
        text: str = "",
        tone: QPalette.ColorRole = PLAIN,
        scale: float = 1.0,
        wrap: bool = True,
        weight: QFont.Weight = QFont.Weight.Normal,
    ) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self._scale, self._weight = scale, weight
        self.setForegroundRole(tone)
        self.setMinimumWidth(1 if wrap else 0)  # a long word must not widen its panel
        self.follow_font()

    def follow_font(self) -> None:
        if self._scale != 1:
            font = QFont()
            font.setPointSizeF(QApplication.font().pointSizeF() * self._scale)
            font.setWeight(self._weight)
            self.setFont(font)

    def set_text(self, text: str) -> None:
        """Show `text`, or take no room if there is none."""
        self.setText(text)
        if self.isHidden() == bool(text) or not text:
            self.setVisible(bool(text))


class LabelStack(QWidget):
    """Wrapped labels, one beneath another. A new text reaches the outer layout only if the height changes.

    While it `keeps_height` it only grows, so that what is beneath it does not bounce.
    """

    def __init__(self, labels: Sequence[Label], spacing: int) -> None:
        super().__init__()
        self._labels, self._spacing = labels, spacing
        self.keeps_height = False
        for label in labels:
            label.setParent(self)

    def place_labels(self) -> None:
        top, width = 0, self.width()
        for label in self._labels:
            if not label.isHidden():
                height = label.heightForWidth(width)
                label.setGeometry(0, top, width, height)
                top += height + self._spacing
        self.setFixedHeight(max(top - self._spacing, self.height() if self.keeps_height else 0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.place_labels()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self.place_labels()


class SteadyLabel(LabelStack):
    """One wrapped label whose text changes in every frame of a drag."""

    def __init__(self, label: Label) -> None:
        super().__init__([label], spacing=0)

    def set_text(self, text: str) -> None:
        self._labels[0].set_text(text)
        self.place_labels()


class FittedLabel(Label):
    """One line whose size is fixed to its text, so that a new text of that size leaves the layout alone."""

    def __init__(self, tone: QPalette.ColorRole = PLAIN) -> None:
        super().__init__(tone=tone, wrap=False)

    def set_text(self, text: str) -> None:
        self.setText(text)
        self.setFixedSize(self.fontMetrics().size(0, text) + QSize(2, 0))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.set_text(self.text())


class ElidedLabel(Label):
    """A label that is cut short where it does not fit, so that its text never changes the layout."""

    def __init__(self, tone: QPalette.ColorRole = PLAIN) -> None:
        super().__init__(tone=tone, wrap=False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.whole = ""

    def set_text(self, text: str) -> None:
        self.whole = text
        self.setText(self.fontMetrics().elidedText(self.whole, Qt.TextElideMode.ElideRight, self.width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_text(self.whole)
