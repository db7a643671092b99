"""Drawing straight onto a matplotlib renderer.

A live frame is painted afresh from its data, with no artists to keep up to date, so nothing on it can be
stale. The same calls draw the screen, PNG, SVG and PDF.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform
from numpy.typing import ArrayLike

from linviz.arrays import Array, Floats, batch_slices
from linviz.plots.labels import Annotation
from linviz.plots.obstacles import Obstacles
from linviz.plots.style import Style
from linviz.plots.text import LINE_HEIGHT, set_text, text_image, text_width
from linviz.scene.display import Limits

if TYPE_CHECKING:
    from linviz.plots.legend import LegendEntry

Extents = tuple[float, ...]  # left, bottom, right and top

_FAR = 1e7  # pixels; Agg's coordinates overflow not far beyond this
_IDENTITY = IdentityTransform()
MARKER_BATCH = 1_500  # an SVG file takes about 30 ms for so many
# Evens out how large the shapes look.
_SHAPE_SCALES = {
    "s": 0.88,
    "D": 0.82,
    "^": 1.12,
    "v": 1.12,
    "<": 1.12,
    "P": 1.12,
    "X": 1.12,
    "p": 1.1,
    "*": 1.45,
}


@lru_cache(maxsize=512)
def _marker(shape: str, pixels: float) -> Path:
    marker = MarkerStyle(shape)
    return marker.get_path().transformed(
        marker.get_transform() + Affine2D().scale(pixels * _SHAPE_SCALES.get(shape, 1))
    )


def _new_pen(
    make: Callable[[], GraphicsContextBase],
    clip: Extents | None,
    colour: str | None,
    width: float,
    alpha: float,
    dashes: Sequence[float],
    snap: bool | None,
) -> GraphicsContextBase:
    pen = make()
    pen.set_clip_rectangle(None if clip is None else Bbox.from_extents(*clip))
    pen.set_foreground(to_rgba(colour or "none", alpha), isRGBA=True)
    pen.set_linewidth(width)
    pen.set_joinstyle("round")
    pen.set_snap(snap)
    if dashes:
        pen.set_dashes(0, [dash * width for dash in dashes])
    return pen


# Agg only reads a pen, so one can serve every frame. PDF's belong to their file.
_kept_pen = lru_cache(maxsize=512)(partial(_new_pen, GraphicsContextBase))


def segments(starts: Floats, ends: Floats) -> Floats:
    """Join many separate line segments into one path, with rows of NaN between them."""
    return np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2)


class Painter:
    """Draws lines, markers, images and text on a matplotlib renderer.

    Positions are in pixels from the figure's lower left; `at` converts from data. Sizes are in points.
    """

    def __init__(self, renderer: RendererBase, axes: Axes, style: Style) -> None:
        self.renderer = renderer
        self.axes = axes
        self.style = style
        self.dpi = float(axes.figure.dpi)
        self.point = self.dpi / 72  # pixels in a point
        self.em = style.text_size * self.point
        self.obstacles = Obstacles()
        self.labels: list[Annotation] = []  # waiting for the end of the frame
        self.page_legend: list[LegendEntry] | None = None  # gathers the legend, if it goes outside the plot
        self.on_markers: Callable[[int], None] | None = None  # hears the size of each batch once it is drawn
        self._look_at(Bbox(axes.bbox.get_points().round(3)), axes.viewLim.get_points())

    def _look_at(self, box: Bbox, view: Floats) -> None:
        """Map the corners of `view`, in data coordinates, to those of a box of pixels."""
        self.box: Any = box  # its corners are arrays, whatever the stubs say
        self._clip: Extents | None = tuple(box.get_points().ravel().tolist())
        self._low, self._high = box.get_points()[:, :, None]
        self._origin, end = view[:, :, None]
        self._scale = (self._high - self._low) / (end - self._origin)

    @property
    def on_pixels(self) -> bool:
        """Whether this is the screen or a PNG, where pictures can be kept and pasted."""
        return isinstance(self.renderer, RendererAgg)

    @property
    def geometry(self) -> object:
        """Equal for two painters that put everything on the same pixels."""
        corners = np.concatenate([self._low, self._high, self._origin, self._scale])
        return corners.tobytes(), self.renderer.get_canvas_width_height(), self.dpi

    def at(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Convert data coordinates to an (n, 2) array of pixels."""
        pixels = np.empty((2, np.broadcast(x, y).size))
        pixels[0], pixels[1] = x, y
        pixels -= self._origin
        pixels *= self._scale
        pixels += self._low
        return pixels.T

    def within(self, box: Bbox, limits: Limits) -> Painter:
        """Return a painter for a panel: some pixels of the figure that have limits of their own."""
        panel = copy(self)
        panel._look_at(box, np.array([limits.x, limits.y], dtype=float).T)
        return panel

    @contextmanager
    def unclipped(self) -> Iterator[None]:
        """Lets what is drawn reach into the margins."""
        clip, self._clip = self._clip, None
        try:
            yield
        finally:
            self._clip = clip

    def _pen(
        self,
        colour: str | None,
        width: float,
        alpha: float = 1.0,
        dashes: Sequence[float] = (),
        snap: bool | None = None,
    ) -> GraphicsContextBase:
        look = self._clip, colour, width * self.style.weight if colour else 0, alpha, tuple(dashes), snap
        return _kept_pen(*look) if self.on_pixels else _new_pen(self.renderer.new_gc, *look)

    def line(
        self,
        pixels: Floats,
        colour: str,
        width: float = 1.0,
        dashes: Sequence[float] = (),
        alpha: float = 1.0,
        backdrop: bool = False,
    ) -> None:
        """Draw a path that breaks at rows of NaN. Dashes are in widths of the line.

        Labels keep clear of it, unless it is part of the `backdrop`, as a grid is.
        """
        if len(pixels) > 1:
            pen = self._pen(colour, width, alpha, dashes)
            if not backdrop:
                self.obstacles.lines.append((pixels, pen.get_linewidth() * self.point / 2))
            self.renderer.draw_path(pen, Path(pixels.clip(-_FAR, _FAR)), _IDENTITY)

    def fill(self, corners: Floats, colour: str, alpha: float = 1.0, edge: str | None = None) -> None:
        """Fill one polygon (m, 2), or several of one size (n, m, 2)."""
        polygons = np.clip(corners, -_FAR, _FAR).reshape(-1, *corners.shape[-2:])
        polygons = polygons[np.isfinite(polygons).all(axis=(1, 2))]
        if polygons.size:
            self._fill_path(Path.make_compound_path_from_polys(polygons), colour, alpha, edge)

    def fill_between(self, low: Floats, high: Floats, colour: str, alpha: float) -> None:
        """Fill between two paths of one length. The area breaks where either has a row of NaN."""
        known = ~np.isnan(low + high).any(axis=1)
        for start, stop in np.flatnonzero(np.diff(known, prepend=False, append=False)).reshape(-1, 2):
            self.fill(np.concatenate([low[start:stop], high[start:stop][::-1]]), colour, alpha)

    def region(self, vertices: Floats, codes: Array, colour: str, alpha: float) -> None:
        """Fill an area that may have holes and several parts, given as matplotlib's Path takes it."""
        self._fill_path(Path(vertices, codes), colour, alpha, None)

    def _fill_path(self, path: Path, colour: str, alpha: float, edge: str | None) -> None:
        self.renderer.draw_path(self._pen(edge, 0.8), path, _IDENTITY, to_rgba(colour, alpha))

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
        if not len(pixels):
            return
        reach = size * self.style.weight * self.point
        across, up = (self._low - reach < pixels.T) & (self._high + reach > pixels.T)
        pixels = pixels.compress(across & up, axis=0)
        if len(pixels):
            self.keep_clear(pixels, size * _SHAPE_SCALES.get(shape, 1) + edge_width)
            pen = self._pen(edge, edge_width, alpha, snap=shape == "s")
            marker, fill = _marker(shape, reach), to_rgba(face, alpha) if face else None
            for some in batch_slices(len(pixels), MARKER_BATCH):
                self.renderer.draw_markers(pen, marker, _IDENTITY, Path(pixels[some]), _IDENTITY, fill)
                if self.on_markers is not None:
                    self.on_markers(len(pixels[some]))

    def keep_clear(self, pixels: Floats, size: float) -> None:
        """Keep labels and the legend off markers of this size."""
        self.obstacles.marks.append((pixels, size * self.style.weight * self.point / 2))

    def erase(self, corner: Floats, size: Floats, alpha: float = 1.0) -> None:
        """Cover a rectangle with the background, as a ground for text."""
        self.fill(corner + size * np.array([(0, 0), (1, 0), (1, 1), (0, 1)]), self.style.background, alpha)

    def arrow(self, start: Floats, end: Floats, colour: str, width: float = 1.8) -> None:
        along = (end - start) / np.hypot(*(end - start)) * 5 * width * self.style.weight * self.point
        across = along[::-1] * (-0.42, 0.42)
        self.line(np.array([start, end - along / 2]), colour, width)
        self.fill(np.array([end, end - along + across, end - along - across]), colour)
        self.keep_clear(np.linspace(start, end - along / 2, 8), 5 * width)

    def image_shape(self, cell: int = 1) -> tuple[int, int]:
        """The rows and columns that cover the axes, at `cell` image pixels each."""
        width, height = (self.box.size * self.renderer.get_image_magnification() / cell).tolist()
        return max(1, math.ceil(height)), max(1, math.ceil(width))

    def pixels_in(self, low: Floats, high: Floats) -> Array:
        """The packed RGBA pixels between two corners, from the bottom up. Writing to them paints."""
        assert isinstance(self.renderer, RendererAgg)
        # Rounding halves to even could give a row more than `image_shape` has.
        left, bottom, right, top = (max(0, math.floor(edge + 0.5)) for edge in (*low, *high))
        return np.asarray(self.renderer.buffer_rgba()).view(np.uint32)[::-1, :, 0][bottom:top, left:right]

    def cover(self, wide: Array, cell: int = 1, opaque: bool = False) -> None:
        """Cover the axes with rows of packed RGBA pixels from the bottom up, each `cell` times."""
        if opaque and self.on_pixels:  # nothing to blend, so no need for draw_image
            screen = self.pixels_in(self.box.p0, self.box.p1)
            for offset in range(cell):
                rows = screen[offset::cell]
                rows[:] = wide[: len(rows), : rows.shape[1]]
        else:
            tall = wide.repeat(cell, axis=0)
            self.paste(tall.view(np.uint8).reshape(*tall.shape, 4), *self.box.p0)

    def paste(self, rgba: Array, x: float, y: float) -> None:
        self.renderer.draw_image(self._pen(None, 0), round(x), round(y), rgba)

    def text_size(self, text: str, scale: float = 1.0) -> tuple[float, float]:
        return text_width(text, self.style.text_size * scale, self.dpi), LINE_HEIGHT * self.em * scale

    def text(
        self,
        pixel: ArrayLike,
        text: str,
        colour: str | None = None,
        anchor: tuple[float, float] = (0.0, 0.5),
        scale: float = 1.0,
    ) -> None:
        """Draw one line of plain text. `anchor` is the point of its box on `pixel`, from 0 to 1."""
        if not text.strip():
            return
        extent = np.array(self.text_size(text, scale))
        x, y = corner = np.subtract(pixel, extent * anchor)
        size, colour = self.style.text_size * scale, colour or self.style.foreground
        if not (abs(x) < _FAR and abs(y) < _FAR):
            return
        self.obstacles.add_box(corner, extent)
        if self.on_pixels:
            self.paste(text_image(text, size, colour, self.dpi), x, y)
        elif self._clip is None or self.box.padded(self.em).contains(x, y):
            set_text(self.renderer, x, y, text, size, colour, self.dpi)

    def label(
        self, pixel: Floats, text: str, colour: str | None = None, scale: float = 1.0, optional: bool = False
    ) -> None:
        """Name a point. The text is placed at the end of the frame, on a side where nothing crosses it."""
        self.labels.append(Annotation(pixel, text, colour, scale, optional))

    def paragraph(self, text: str, middle: float = 0.5, scale: float = 1.0) -> None:
        """Draw muted text wrapped to the axes, centred at a share of their height."""
        lines, room, whole = [""], self.box.width - self.em, " ".join(text.split())
        for word in [whole] if self.text_size(whole, scale)[0] <= room else text.split():  # measuring is slow
            longer = f"{lines[-1]} {word}".strip()
            if lines[-1] and self.text_size(longer, scale)[0] > room:
                lines.append(word)
            else:
                lines[-1] = longer
        x, y = self.box.p0 + self.box.size * (0.5, middle)
        for index, line in enumerate(lines):
            rise = ((len(lines) - 1) / 2 - index) * LINE_HEIGHT * self.em * scale
            self.text((x, y + rise), line, self.style.muted, (0.5, 0.5), scale)
