"""A part of a frame that is painted once, and then laid over many frames."""

from __future__ import annotations

import math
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

    def paste(self, painter: Painter, rise: int = 0) -> None:
        """Lay it over an opaque picture of the size that it was painted for.

        It can `rise` by some pixels, and then loses what leaves the axes.
        """
        assert isinstance(painter.renderer, RendererAgg)
        pixels, inked, part = _pixels_of(painter.renderer), self._inked, slice(None)
        if rise:
            width, height = map(int, painter.renderer.get_canvas_width_height())
            top, bottom = (math.floor(height - y + 0.5) + rise for y in (painter.box.y1, painter.box.y0))
            part = slice(*inked.searchsorted([top * width, (bottom + 1) * width]))  # as Agg clips markers
            inked = inked[part] - rise * width
        blended = _scaled(pixels.take(inked), self._transparency[part])
        blended += self._ink[part]
        blended |= np.uint32(0xFF000000)
        pixels[inked] = blended


def _pixels_of(renderer: RendererAgg) -> Array:
    return np.asarray(renderer.buffer_rgba()).view(np.uint32).ravel()


def _scaled(pixels: Array, shares: Array) -> Array:
    """Multiply each byte of packed RGBA pixels by so many 256ths."""
    even: Array = ((pixels & _ALTERNATE) * shares >> 8) & _ALTERNATE
    even |= ((pixels >> 8) & _ALTERNATE) * shares & ~_ALTERNATE
    return even
