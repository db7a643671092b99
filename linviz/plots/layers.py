"""A part of a frame that is painted once, and then laid over many frames."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg

from linviz.arrays import Array
from linviz.plots.painter import Painter

_ALTERNATE = np.uint32(0x00FF00FF)  # two of a pixel's four bytes, each with room for a product


class Layer:
    """The inked pixels of a clear picture. Agg would blend all the others too, which are most of it."""

    def __init__(self, painter: Painter, paint: Callable[[Painter], None]) -> None:
        """Call `paint` with a painter like this one, which must be on pixels."""
        width, height = map(int, painter.renderer.get_canvas_width_height())
        renderer = RendererAgg(width, height, painter.dpi)
        paint(Painter(renderer, painter.axes, painter.style))
        pixels = _pixels_of(renderer)
        self._inked = np.flatnonzero(pixels > 0xFFFFFF)
        ink = pixels.take(self._inked)
        alpha = (ink >> 24) + (ink >> 31)  # from 0 to 256
        self._ink, self._transparency = _scaled(ink | np.uint32(0xFF000000), alpha), 256 - alpha

    def paste(self, painter: Painter) -> None:
        """Lay it over an opaque picture of the size that it was painted for."""
        assert isinstance(painter.renderer, RendererAgg)
        pixels = _pixels_of(painter.renderer)
        blended = _scaled(pixels.take(self._inked), self._transparency)
        blended += self._ink
        blended |= np.uint32(0xFF000000)
        pixels[self._inked] = blended


def _pixels_of(renderer: RendererAgg) -> Array:
    return np.asarray(renderer.buffer_rgba()).view(np.uint32).ravel()


def _scaled(pixels: Array, shares: Array) -> Array:
    """Multiply each byte of packed RGBA pixels by so many 256ths."""
    even: Array = ((pixels & _ALTERNATE) * shares >> 8) & _ALTERNATE
    even |= ((pixels >> 8) & _ALTERNATE) * shares & ~_ALTERNATE
    return even
