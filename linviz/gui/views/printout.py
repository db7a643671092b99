"""A page of mathematics as a picture or a PDF, dark on white whatever the theme."""

from __future__ import annotations

import math

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QFont, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtWidgets import QApplication

from linviz.analysis.views.maths.page import Block
from linviz.gui.views.maths_layout import MathsLayout
from linviz.plots.style import Style

_WIDTH, _TEXT, _MARGIN = 520, 13, 20  # in pixels, which are points in a PDF
_RATIO = 3


class Printout:
    """Renders blocks of mathematics as an image, a PNG or a PDF."""

    def __init__(self, blocks: list[Block]) -> None:
        font = QFont(QApplication.font())
        font.setPixelSize(_TEXT)
        self._layout = MathsLayout(font, Style(), _WIDTH, _RATIO)
        self._placed, height = self._layout.lay_out(blocks)
        self._size = QSizeF(_WIDTH + 2 * _MARGIN, math.ceil(height) + 2 * _MARGIN)

    def _paint(self, device: QPaintDevice) -> None:
        with QPainter(device) as painter:
            painter.translate(_MARGIN, _MARGIN)
            self._layout.paint(painter, self._placed, 0, math.inf)

    def image(self) -> QImage:
        image = QImage((self._size * _RATIO).toSize(), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_RATIO)
        image.fill(Style().background)
        self._paint(image)
        return image

    def png(self) -> bytes:
        buffer = QBuffer()
        self.image().save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    def pdf(self) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setResolution(72)
        writer.setPageSize(
            QPageSize(self._size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
        )
        writer.setPageMargins(QMarginsF())
        self._paint(writer)
        return bytes(buffer.data().data())
