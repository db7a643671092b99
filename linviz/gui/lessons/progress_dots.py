"""A dot for each step of the lesson, which shows whether it is done and leads to it."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from linviz.gui.widgets import GOOD, MUTED, ems, with_accessible_text

_MOST_DOTS = 12  # a longer lesson has its place in words
_PITCH = 1.2  # ems


class ProgressDots(QWidget):
    """A done step's dot is filled, and the open step's is ringed."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.done: Sequence[bool] = ()
        self._current: int | None = None
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_progress(self, done: Sequence[bool], current: int | None) -> None:
        """Show which steps are done, and which is open. At the recap none is."""
        self.done, self._current = done, current
        with_accessible_text(self, "Progress", self._words)
        self.updateGeometry()
        self.update()

    @property
    def _words(self) -> str:
        place = "Recap" if self._current is None else f"Step {self._current + 1} of {len(self.done)}"
        return f"{place} · {sum(self.done)} done"

    def sizeHint(self) -> QSize:
        metrics, count = self.fontMetrics(), len(self.done)
        width = count * ems(_PITCH) if count <= _MOST_DOTS else metrics.horizontalAdvance(self._words) + 2
        return QSize(width, metrics.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, pitch = self.palette(), ems(_PITCH)
        with QPainter(self) as painter:
            if len(self.done) > _MOST_DOTS:
                painter.setPen(palette.color(MUTED))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._words)
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, is_done in enumerate(self.done):
                centre = QPointF((place + 0.5) * pitch, self.height() / 2)
                if place == self._current:
                    painter.setPen(QPen(palette.highlight(), pitch / 8))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawEllipse(centre, pitch * 0.42, pitch * 0.42)
                painter.setPen(QPen(palette.color(GOOD if is_done else MUTED), pitch / 14))
                painter.setBrush(palette.brush(GOOD) if is_done else Qt.BrushStyle.NoBrush)
                painter.drawEllipse(centre, pitch * 0.24, pitch * 0.24)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = int(event.position().x() // ems(_PITCH))
        if 0 <= place < len(self.done) <= _MOST_DOTS:
            self.picked.emit(place)
