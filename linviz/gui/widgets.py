"""Small widgets that the panels and dialogs share."""

from __future__ import annotations

import html
from collections.abc import Iterable
from typing import TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFont, QKeyEvent, QKeySequence, QPainter, QPalette, QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from linviz.data.cells import parse_cell
from linviz.data.errors import DataError

W = TypeVar("W", bound=QWidget)
L = TypeVar("L", bound=QLayout)

PLAIN = QPalette.ColorRole.WindowText
MUTED = QPalette.ColorRole.PlaceholderText
GOOD = QPalette.ColorRole.LinkVisited
WARNING = QPalette.ColorRole.BrightText


def tooltip(text: str) -> str:
    """Qt guesses at rich text in a tooltip. Saying so wraps long ones and keeps users' text as typed."""
    return f"<qt>{html.escape(text)}</qt>"


def as_typed(text: str) -> str:
    """For a button or menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def described(widget: W, name: str, tip: str) -> W:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(tooltip(tip))
    return widget


def ems(count: float) -> int:
    """A length that grows with the text size."""
    return round(
        count * QApplication.font().pointSizeF() * QApplication.primaryScreen().logicalDotsPerInch() / 72
    )


def flush(layout: L, spacing: int = 0) -> L:
    """The layout with no margins."""
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    return layout


def finish_typing(window: QWidget) -> None:
    """Take what is half typed in a cell or a number box, as Enter would."""
    typing = window.focusWidget()
    if isinstance(typing, NumberBox):
        typing.interpretText()
    elif isinstance(typing, QLineEdit):
        typing.clearFocus()


def row(*widgets: QWidget) -> QWidget:
    """Side by side; the first takes the spare room."""
    box = QWidget()
    layout = flush(QHBoxLayout(box), 6)
    for place, widget in enumerate(widgets):
        layout.addWidget(widget, 0 if place else 1)
    return box


class Label(QLabel):
    """Plain text that is never taken for markup."""

    def __init__(
        self, text: str = "", tone: QPalette.ColorRole = PLAIN, scale: float = 1.0, wrap: bool = True
    ) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self._scale = scale
        self.setForegroundRole(tone)
        self.setMinimumWidth(1 if wrap else 0)  # a long word must not widen its panel
        self.follow_font()

    def follow_font(self) -> None:
        if self._scale != 1:
            font = QFont()
            font.setPointSizeF(QApplication.font().pointSizeF() * self._scale)
            self.setFont(font)

    def say(self, text: str) -> None:
        """Show `text`, or take no room if there is none."""
        self.setText(text)
        if self.isHidden() == bool(text) or not text:
            self.setVisible(bool(text))


class Choice(QComboBox):
    """Its items carry their values as data."""

    def __init__(self, items: Iterable[tuple[object, str]] = ()) -> None:
        super().__init__(minimumContentsLength=6, maxVisibleItems=20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.offer(items)

    def offer(self, items: Iterable[tuple[object, str]], chosen: object = None) -> None:
        with QSignalBlocker(self):
            self.clear()
            for value, title in items:
                self.addItem(title, value)
        self.choose(chosen)

    def choose(self, value: object) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(next((i for i in range(self.count()) if self.itemData(i) == value), 0))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change what passes under the mouse


class Slider(QSlider):
    def __init__(self, low: int, high: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(low, high)
        self.setPageStep((high - low) // 20 or 1)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumWidth(40)

    def place(self, position: float) -> None:
        """Move the handle without a signal, unless the user is holding it."""
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setValue(round(min(max(position, self.minimum()), self.maximum())))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class NumberBox(QDoubleSpinBox):
    """Shows only the digits that a number has, and takes 1e-9 or a decimal comma."""

    def __init__(self, low: float = -1e150, high: float = 1e150, step: float = 0.1, digits: int = 6) -> None:
        self._digits, self._whole = digits, isinstance(step, int)
        super().__init__(decimals=0 if self._whole else 170)
        self.setKeyboardTracking(False)
        self.setRange(low, high)
        self.setSingleStep(step)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def number(self) -> float:
        return int(self.value()) if self._whole else self.value()

    def put(self, value: float) -> None:
        """Show a value without a signal."""
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def textFromValue(self, value: float) -> str:
        return f"{value:.0f}" if self._whole else f"{value + 0.0:.{self._digits}g}"

    def _parsed(self, text: str) -> float | None:
        """None for what is no number, out of range, or ambiguous: the box then goes back to its value."""
        if text == self.textFromValue(self.value()):
            return self.value()  # leaving the box must not round what it holds
        try:
            number = parse_cell(text.replace(",", "") if self._whole else text)
        except DataError:
            return None
        return number if self.minimum() <= number <= self.maximum() else None

    def valueFromText(self, text: str) -> float:
        number = self._parsed(text)
        return self.value() if number is None else number

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        states = QValidator.State
        return states.Intermediate if self._parsed(text) is None else states.Acceptable, text, position

    def event(self, event: QEvent) -> bool:
        keys = QKeySequence.StandardKey
        if isinstance(event, QKeyEvent) and (event.matches(keys.Undo) or event.matches(keys.Redo)):
            event.ignore()  # these belong to the scene, not to a few typed digits
            return False
        return super().event(event)

    def stepBy(self, steps: int) -> None:
        self.setValue(float(f"{self.value() + steps * self.singleStep():.12g}"))

    def sizeHint(self) -> QSize:
        return QSize(ems(6), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(ems(4.5), super().sizeHint().height())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class Section(QWidget):
    """A heading that folds away the form beneath it."""

    def __init__(self, title: str, tip: str, folded: bool = False) -> None:
        super().__init__()
        self.heading = described(_Heading(title), f"{title} section", tip)
        self.body = QWidget()
        self._grid = flush(QGridLayout(self.body), 3)  # QFormLayout clips wrapped text beside hidden rows
        self._grid.setHorizontalSpacing(8)
        self._grid.setColumnStretch(1, 1)
        self._captions: dict[QWidget, Label] = {}
        layout = flush(QVBoxLayout(self), 2)
        layout.addWidget(self.heading)
        layout.addWidget(self.body)
        self.heading.toggled.connect(self.body.setVisible)
        self.heading.setChecked(not folded)

    def add(self, control: QWidget, caption: str = "") -> None:
        line = self._grid.rowCount()
        if caption:
            self._captions[control] = Label(caption, wrap=False)
            self._grid.addWidget(self._captions[control], line, 0)
            self._grid.addWidget(control, line, 1)
        else:
            self._grid.addWidget(control, line, 0, 1, 2)

    def show_row(self, control: QWidget, visible: bool) -> None:
        for widget in (control, self._captions.get(control, control)):
            widget.setVisible(visible)


class _Heading(QToolButton):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.setText(title)
        self.setCheckable(True)
        self.setChecked(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        font = QFont()
        font.setWeight(QFont.Weight.DemiBold)
        self.setFont(font)

    def sizeHint(self) -> QSize:
        return QSize(ems(5), self.fontMetrics().height() + 4)

    def paintEvent(self, event: QEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self.palette().color(QPalette.ColorRole.Highlight if self.hasFocus() else MUTED))
            text = self.text() if self.isChecked() else f"{self.text()}  ›"
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class SidePanel(QScrollArea):
    """A column of sections, as wide as its text size asks for."""

    def __init__(self, name: str, width: float) -> None:
        super().__init__(widgetResizable=True)
        self._width = width
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        content = QWidget()
        content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._column = flush(QVBoxLayout(content), 7)
        self._column.setContentsMargins(10, 6, 10, 2)
        self._column.addStretch(1)
        self.setWidget(content)

    def add(self, *widgets: QWidget) -> None:
        for widget in widgets:
            self._column.insertWidget(self._column.count() - 1, widget)

    def sizeHint(self) -> QSize:
        return QSize(ems(self._width), 200)
