"""Black and white for print. What colour tells apart on the screen, tone, dashes and hatching do here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.colors import to_hex, to_rgb
from matplotlib.path import Path
from numpy.typing import ArrayLike

from linviz.arrays import Floats, Mask
from linviz.plots.painter import Painter, segments
from linviz.plots.style import TONES

# Each of these has an entry for each of TONES.
_DASHES = (
    *((), (3.2, 1.4), (1, 1.1), (5, 1.2, 1, 1.2), (7, 1.8)),
    *((4, 1, 1, 1, 1, 1), (2, 2.6), (7, 1.2, 2.5, 1.2), (1, 1, 1, 3), (3, 1, 3, 3.5)),
)
_DOTS, _BROKEN = (1.6, 5.0), (7.0, 5.0)
_HATCHES = (  # degrees, and dashes
    *((45, ()), (135, _DOTS), (0, _BROKEN), (90, ()), (135, ())),
    *((0, ()), (90, _BROKEN), (45, _BROKEN), (20, ()), (160, _BROKEN)),
)
_HATCH_COLOUR, _HATCH_GAP = "#909090", 6.5  # in points
_LUMA = (0.299, 0.587, 0.114)


@lru_cache(maxsize=512)
def _grey(colour: str) -> str:
    level = min(1.0, float(np.dot(to_rgb(colour), _LUMA)))
    return to_hex((level, level, level))


def paint_hatching(painter: Painter, tone: str, contains: Callable[[Floats], Mask]) -> None:
    """Hatch in a class's pattern wherever `contains` holds of the pixels. The strokes stay vectors."""
    degrees, dashes = _HATCHES[TONES.index(tone) if tone in TONES else -1]
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    reach, unit = np.hypot(*painter.box.size) / 2, painter.point * painter.style.weight
    along, across = np.arange(-reach, reach, 0.6 * unit), np.arange(-reach, reach, _HATCH_GAP * unit)
    centre = painter.box.p0 + painter.box.size / 2
    pixels = centre + along[None, :, None] * (cos, sin) + across[:, None, None] * (-sin, cos)
    inside = ((pixels >= painter.box.p0) & (pixels < painter.box.p1)).all(axis=2)
    inside[inside] = contains(pixels[inside])
    lines, ends = np.nonzero(np.diff(inside, prepend=False, append=False))
    strokes = segments(pixels[lines[::2], ends[::2]], pixels[lines[::2], ends[1::2] - 1])
    painter.line(strokes, _HATCH_COLOUR, 0.75 if dashes == _DOTS else 0.4, dashes, backdrop=True)


class GreyscalePainter(Painter):
    """Paints in greys. `Style.solid` gives each class or series a tone, by which it is known here."""

    def _ink(self, colour: str) -> str:
        """A pale tone can fill a marker, but is too faint for a line or a word."""
        return self.style.foreground if colour in TONES else _grey(colour)

    def _pen(self, colour: str | None, *look: Any, **more: Any) -> GraphicsContextBase:
        return super()._pen(colour and self._ink(colour), *look, **more)

    def line(
        self,
        pixels: Floats,
        colour: str,
        width: float = 1.0,
        dashes: Sequence[float] = (),
        alpha: float = 1.0,
        backdrop: bool = False,
    ) -> None:
        if colour in TONES and not dashes:
            dashes = _DASHES[TONES.index(colour)]
        super().line(pixels, colour, width, dashes, alpha, backdrop)

    def _fill_path(self, path: Path, colour: str, alpha: float, edge: str | None) -> None:
        tone = next((self.style.solid(c) for c in self.style.palette if self.style.tint(c) == colour), None)
        if tone is None:
            wash = colour in TONES and alpha < 0.3  # a pale tone would not show
            super()._fill_path(path, TONES[2] if wash else _grey(colour), alpha, edge)
        else:
            paint_hatching(self, tone, path.contains_points)

    def markers(
        self,
        pixels: Floats,
        shape: str = "o",
        size: float = 8.0,
        face: str | None = None,
        edge: str | None = None,
        edge_width: float = 0.8,
        alpha: float = 1.0,
    ) -> None:
        if face in TONES[1:]:
            edge, edge_width = self.style.foreground, min(0.7, size / 11)
            size *= 0.9
        super().markers(pixels, shape, size, face and _grey(face), edge, edge_width, alpha)

    def text(
        self,
        pixel: ArrayLike,
        text: str,
        colour: str | None = None,
        anchor: tuple[float, float] = (0.0, 0.5),
        scale: float = 1.0,
    ) -> None:
        super().text(pixel, text, colour and self._ink(colour), anchor, scale)
