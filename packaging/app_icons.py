"""The application's icon in each system's format, from the one drawing."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_PIXELS = 1024


def write_icons(drawing: Path, folder: Path) -> None:
    image = QImage(_PIXELS, _PIXELS, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(drawing)).render(painter)
    picture = Image.frombytes("RGBA", (_PIXELS, _PIXELS), bytes(image.constBits()))
    folder.mkdir(parents=True, exist_ok=True)
    picture.save(folder / "linviz.ico")
    picture.save(folder / "linviz.icns")
    picture.resize((256, 256), Image.Resampling.LANCZOS).save(folder / "linviz.png")
