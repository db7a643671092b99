"""The few numbers that say how good the fit is."""

from __future__ import annotations

from itertools import zip_longest

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QSizePolicy, QWidget

from linviz.analysis.summary import Figures
from linviz.gui.widgets import MUTED, Label, ems, tooltip

_MOST = 3
_AS_ZEROS = str.maketrans("123456789", "0" * 9)


class MetricsRow(QWidget):
    """Up to three large values side by side, each over its caption.

    They share the width evenly while they can. Short of room, the last, which is the loss, is called just
    that, and then goes on a line of its own. They are placed again only when the number of digits changes.
    """

    def __init__(self, scale: float = 1.42, gap: float = 1.3) -> None:
        super().__init__()
        self._gap, self._suffix = gap, ""  # the gap is in ems
        self._lines = 1
        self._shapes: Figures = ()  # the figures, with 0 for every digit of a value
        self._pairs = [
            (Label(scale=scale, wrap=False, weight=QFont.Weight.DemiBold), Label("", MUTED, 0.92, wrap=False))
            for _ in range(_MOST)
        ]
        for value, caption in self._pairs:
            value.setParent(self)
            caption.setParent(self)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()

    def set_text(self, figures: Figures, suffix: str = "") -> None:
        for (label, _), (value, _) in zip(self._pairs, figures, strict=False):
            label.setText(value)
        shapes = tuple((value.translate(_AS_ZEROS), caption + suffix) for value, caption in figures)
        if shapes != self._shapes:
            self._shapes, self._suffix = shapes, suffix
            self.setVisible(bool(figures))
            self.updateGeometry()
            self._place()

    def _widths(self, shapes: Figures) -> list[int]:
        large, small = (label.fontMetrics() for label in self._pairs[0])
        return [
            max(large.horizontalAdvance(v), small.horizontalAdvance(c)) + ems(self._gap) for v, c in shapes
        ]

    def sizeHint(self) -> QSize:
        return QSize(sum(self._widths(self._shapes)), self._lines * self._line_height)

    @property
    def _line_height(self) -> int:
        return sum(label.fontMetrics().height() for label in self._pairs[0])

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self._place()
        return super().event(event)

    def _place(self) -> None:
        full, room = self._shapes, self.width() + ems(self._gap) - 2
        short = (*full[:2], *((value, f"loss{self._suffix}") for value, _ in full[2:]))
        shapes = next((each for each in (full, short) if sum(self._widths(each)) <= room), full)
        widths, left, top = self._widths(shapes), 0, 0
        across = len(shapes) if sum(widths) <= room else 2
        for index, (pair, shape) in enumerate(zip_longest(self._pairs, shapes)):
            for label in pair:
                label.setVisible(shape is not None)
            if shape is None:
                continue
            if index == across:
                left, top = 0, self._line_height
            else:
                left = max(
                    left, min(index * self.width() // across, self.width() - sum(widths[index:across]))
                )
            (value, caption), width = pair, min(widths[index], self.width() - left)
            caption.setText(shape[1])
            caption.setToolTip("" if shape == full[index] else tooltip(full[index][1]))
            value.setGeometry(left, top, width, value.fontMetrics().height())
            caption.setGeometry(left, value.geometry().bottom() + 1, width, caption.fontMetrics().height())
            left += widths[index]
        if (lines := 2 if top else 1) != self._lines:
            self._lines = lines
            self.updateGeometry()
