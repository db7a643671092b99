"""Line icons in the theme's text colour, and each class's own marker."""

from functools import cache

import numpy as np
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import Affine2D
from PySide6.QtCore import QByteArray, QPointF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap, QPolygonF
from PySide6.QtSvg import QSvgRenderer

from linviz.folders import RESOURCES

_PIXELS = 64  # enough for 300% scale


def _blank() -> QPixmap:
    pixmap = QPixmap(_PIXELS, _PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


@cache
def _drawings() -> bytes:
    return (RESOURCES / "icons" / "tools.svg").read_bytes()


def line_icons(names: list[str], foreground: str) -> list[QIcon]:
    """Draw the named icons in one colour."""
    sheet = QSvgRenderer(QByteArray(_drawings().replace(b"currentColor", foreground.encode())))
    icons = []
    for name in names:
        pixmap = _blank()
        with QPainter(pixmap) as painter:
            sheet.render(painter, name)
        icons.append(QIcon(pixmap))
    return icons


def marker_icon(shape: str, colour: str) -> QIcon:
    """Draw a class's marker as an icon."""
    marker, pixmap = MarkerStyle(shape), _blank()
    reach = _PIXELS * (0.62 if shape in "sD" else 0.74)
    outline = np.asarray(
        marker.get_path().to_polygons(marker.get_transform() + Affine2D().scale(reach, -reach))[0]
    )
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.translate(_PIXELS / 2, _PIXELS / 2)
        painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in outline]))
    return QIcon(pixmap)


def application_icon() -> QIcon:
    """Return linviz's own icon."""
    return QIcon(str(RESOURCES / "icons" / "linviz.svg"))
