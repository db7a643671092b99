"""Text for live frames. Setting a label takes a millisecond, so on screen each is set once and kept."""

import re
from functools import lru_cache

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

from linviz.arrays import Array
from linviz.plots.style import font_for

LINE_HEIGHT = 1.4  # in ems
_DESCENT = 0.36
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Replace control characters, which no font draws and an SVG file may not hold."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\N{REPLACEMENT CHARACTER}", text)


@lru_cache(maxsize=4)
def _bench(dpi: float) -> tuple[Figure, RendererAgg]:
    return Figure(dpi=dpi), RendererAgg(1, 1, dpi)


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, dpi: float) -> float:
    """Return the width of a line of text, in pixels."""
    text = printable(text)
    return float(_bench(dpi)[1].get_text_width_height_descent(text, font_for(text, size), ismath=False)[0])


def set_text(
    renderer: RendererBase, x: float, y: float, text: str, size: float, colour: str, dpi: float
) -> None:
    """Draw one line, with the lower left corner of its box at a pixel."""
    text = printable(text)
    baseline = y + _DESCENT * size * dpi / 72
    label = Text(x, baseline, text, color=colour, fontproperties=font_for(text, size), parse_math=False)
    label.set(figure=_bench(dpi)[0], transform=IdentityTransform())
    label.draw(renderer)


@lru_cache(maxsize=1024)
def text_image(text: str, size: float, colour: str, dpi: float) -> Array:
    """Render what `set_text` draws, as RGBA from the bottom row up."""
    height = round(LINE_HEIGHT * size * dpi / 72)
    renderer = RendererAgg(round(text_width(text, size, dpi)) + 3, height, dpi)
    set_text(renderer, 0, 0, text, size, colour, dpi)
    return np.asarray(renderer.buffer_rgba())[::-1].copy()
