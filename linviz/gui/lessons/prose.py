"""A lesson's Markdown in the reading column."""

from __future__ import annotations

import math

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSizePolicy

from linviz.gui.appearance import Appearance
from linviz.gui.typeset import MarkdownView

READING_SCALE = 1.12


class Prose(MarkdownView):
    """Markdown that is as tall as its text, and takes no room without any."""

    def __init__(self, appearance: Appearance, name: str) -> None:
        super().__init__(appearance, READING_SCALE if appearance.scale == 1 else 1.0)
        self.setAccessibleName(name)
        self.viewport().setAutoFillBackground(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_text)
        self.horizontalScrollBar().rangeChanged.connect(self._fit_text)
        self.hide()

    def set_markdown(self, text: str) -> None:
        super().set_markdown(text)
        if self.parent() is not None:  # until then it would open as a window of its own
            self.setVisible(bool(text))

    @Slot()
    def _fit_text(self) -> None:
        bar = self.horizontalScrollBar()
        bar_height = bar.sizeHint().height() if bar.maximum() else 0
        self.setFixedHeight(math.ceil(self.document().size().height()) + bar_height)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the column scrolls
