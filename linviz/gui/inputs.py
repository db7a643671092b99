"""Pickers, sliders and number boxes that can follow the scene without asking to change it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPaintEvent, QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDoubleSpinBox,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolTip,
    QWidget,
)

from linviz.data.cells import parse_cell
from linviz.data.errors import DataError
from linviz.gui.widgets import ems

_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,]\d{3})+")  # in a whole number, such marks are no decimal marks
_RANGE = "This takes a number from {low:,.10g} to {high:,.10g}."
_WHOLE_RANGE = "This takes a whole number from {low:,.10g} to {high:,.10g}."


class ComboBox(QComboBox):
    """A combo box whose items carry values, and which can be set without emitting a signal."""

    def __init__(self, items: Iterable[tuple[object, str]] = ()) -> None:
        super().__init__(minimumContentsLength=6, maxVisibleItems=20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.set_items(items)

    def set_items(self, items: Iterable[tuple[object, str]], chosen: object = None) -> None:
        with QSignalBlocker(self):
            self.clear()
            for value, title in items:
                self.addItem(title, value)
        self.set_value(chosen)

    def set_value(self, value: object) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(next((i for i in range(self.count()) if self.itemData(i) == value), 0))

    def shown_text(self) -> str:
        """Return the current text, with an ellipsis where Qt would cut it off."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        room = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        return self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideRight, room.width())

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self.shown_text()
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change what passes under the mouse


class Slider(QSlider):
    """A horizontal slider that can be set without emitting a signal, and ignores the mouse wheel."""

    def __init__(self, low: int, high: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(low, high)
        self.setPageStep((high - low) // 20 or 1)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumWidth(40)

    def set_position(self, position: float) -> None:
        """Move the handle without a signal, unless the user is holding it."""
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setValue(round(min(max(position, self.minimum()), self.maximum())))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def is_shortcut(event: QEvent, get_edit: Callable[[], QLineEdit]) -> bool:
    """Return whether an event is a key that belongs to the window, and not to a typed number."""
    if not isinstance(event, QKeyEvent):
        return False
    if event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo):
        return True
    text, edit = event.text(), get_edit()
    if text in ("e", "E"):  # an exponent, if it follows a digit
        return edit.hasSelectedText() or not edit.text()[: edit.cursorPosition()][-1:].isdigit()
    return (text.isalpha() or text in tuple("/=?[]")) and not event.modifiers() & _COMMAND_KEYS


class SpinBox(QDoubleSpinBox):
    """A number box that shows only the digits that its value has, and takes 1e-9 or a decimal comma."""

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

    def set_value(self, value: float) -> None:
        """Show a value without a signal."""
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def textFromValue(self, value: float) -> str:
        return f"{value:.0f}" if self._whole else f"{value + 0.0:.{self._digits}g}"

    def _parsed(self, text: str) -> float | None:
        """Return the typed number, or None if it is no number, out of range or ambiguous."""
        if text == self.textFromValue(self.value()):
            return self.value()  # leaving the box must not round what it holds
        if self._whole and _THOUSANDS.fullmatch(text.strip()):
            text = re.sub("[.,]", "", text)
        try:
            number = parse_cell(text)
        except DataError:
            return None
        if self._whole and not number.is_integer():
            return None
        return number if self.minimum() <= number <= self.maximum() else None

    def valueFromText(self, text: str) -> float:
        number = self._parsed(text)
        return self.value() if number is None else number

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        states = QValidator.State
        return states.Intermediate if self._parsed(text) is None else states.Acceptable, text, position

    def fixup(self, text: str) -> str:
        """Say why the text is refused. Qt calls this as it restores the last value."""
        if max(-self.minimum(), self.maximum()) < 1e100:
            low, high = round(self.minimum(), 9), round(self.maximum(), 9)
            message = (_WHOLE_RANGE if self._whole else _RANGE).format(low=low, high=high)
        else:
            message = "This takes a number."
        if self.isVisible() and self._parsed(text) is None:
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), message, self)
        return text

    def event(self, event: QEvent) -> bool:
        if is_shortcut(event, self.lineEdit):
            event.ignore()
            return False
        return super().event(event)

    def stepBy(self, steps: int) -> None:
        self.setValue(float(f"{self.value() + steps * self.singleStep():.12g}"))

    def sizeHint(self) -> QSize:
        has_buttons = self.buttonSymbols() != self.ButtonSymbols.NoButtons
        return QSize(ems(6 if has_buttons else 3.8), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(ems(4.5), super().sizeHint().height()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


def finish_typing(window: QWidget) -> None:
    """Take what is half typed in a cell or a number box, as Enter would."""
    typing = window.focusWidget()
    if isinstance(typing, SpinBox):
        typing.interpretText()
    elif isinstance(typing, QLineEdit | QPlainTextEdit):
        typing.clearFocus()
