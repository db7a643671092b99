"""Fonts for Qt's offscreen platform on Windows, which has none of its own and would draw no text."""

import os
import sys
from pathlib import Path

import matplotlib
from PySide6.QtGui import QFont


def provide_offscreen_fonts() -> None:
    """Offer matplotlib's fonts to Qt. Call this before the application is made."""
    if sys.platform == "win32" and os.environ.get("QT_QPA_PLATFORM", "").startswith("offscreen"):
        os.environ.setdefault("QT_QPA_FONTDIR", str(Path(matplotlib.get_data_path(), "fonts", "ttf")))
        # Otherwise Qt takes the first font in the folder, which is one for mathematics.
        QFont.insertSubstitution("Sans Serif", "DejaVu Sans")
        QFont.insertSubstitution("monospace", "DejaVu Sans Mono")
