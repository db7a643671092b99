"""A legend of lines and markers, cheap enough to paint in every frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.transforms import Bbox

from linviz.arrays import Array, Floats
from linviz.plots.painter import Painter
from linviz.plots.style import Style
from linviz.plots.text import LINE_HEIGHT, elided, text_width
from linviz.scene.display import Limits
from linviz.scene.scene import Scene
from linviz.wording import shorten

# As shares of the room to spare.
_CORNERS = np.array([(0, 1), (1, 1), (1, 0), (0, 0)])
_EDGES = np.array([place for side in (1, 0) for i in range(1, 8) for place in ((i / 8, side), (side, i / 8))])
_BOLD_LINE = 1.7  # points; a fitted line is at least as wide
_RIGHT = np.array([1.0, 0.0])
_GAP = 1.2  # ems between the entries of a row
_SHOW_BUTTON = 6.0  # ems that the window keeps at the right, above the axes


class Place(NamedTuple):
    """Where a legend is."""

    shares: Floats  # of the room to spare, across and up
    covers: bool  # whether there is something beneath it
    picture: tuple[object, Array] | None = None  # its pixels, and all that decides them


_ABOVE = Place(np.array([0, np.inf]), covers=False)


@dataclass(frozen=True)
class LegendEntry:
    """One row of a legend: its text, and the line or marker beside it."""

    text: str
    colour: str
    dashes: Sequence[float] = ()
    shape: str | None = None  # a marker in place of a line
    hollow: bool = False
    size: float = 7.5  # of the marker
    with_line: bool = False  # through the marker
    region: str | None = None  # the tint of a swatch behind the marker

    @classmethod
    def heading(cls, column: str) -> LegendEntry:
        """The name of the column whose classes or levels follow."""
        return cls(shorten(column, 40), colour="")

    @property
    def sample_width(self) -> float:
        """The ems that its line or marker takes."""
        if not self.colour:
            return 0.0
        return 2.8 if self.shape is None or self.with_line else 2.2 if self.region else self.size / 7.5


def class_entries(scene: Scene, style: Style, has_test_set: bool) -> list[LegendEntry]:
    """The legend of the points: the class column, and those of its classes that have rows in use."""
    counts = np.bincount(scene.codes[scene.partition.index] + 1, minlength=len(scene.classes) + 1)[1:]
    styles = [class_style for class_style, count in zip(scene.class_styles, counts, strict=True) if count]
    entries = []
    if len(styles) > 1:
        entries.append(LegendEntry.heading(scene.class_column or "most trials"))
        entries += [LegendEntry(shorten(s.name, 40), style.solid(s.colour), shape=s.shape) for s in styles]
    if has_test_set:
        entries.append(LegendEntry("test set", style.muted, shape="o", hollow=True))
    return entries


class Legend:
    """Entries laid out in one column, or in as few rows as fit a width. Lengths are in pixels."""

    def __init__(
        self, entries: Sequence[LegendEntry], points: float, dpi: float, width: float, in_rows: bool = False
    ) -> None:
        self._points, self._dpi = points, dpi
        self._cells: list[tuple[LegendEntry, str, float, int, float]] = []  # text, x, row and sample's width
        em, widest = points * dpi / 72, max((entry.sample_width for entry in entries), default=0.0)
        x, row, right = 0.0, 0, 0.0
        for entry in entries:
            sample = em * (entry.sample_width if in_rows or not entry.colour else widest)
            indent = sample + em / 2 if entry.colour else 0.0
            text = elided(entry.text, (width - indent) / em)
            needed = indent + text_width(text, points, dpi)
            if x and (not in_rows or x + needed > width):
                x, row = 0.0, row + 1
            self._cells.append((entry, text, x, row, sample))
            right, x = max(right, x + needed), x + needed + _GAP * em
        self.size = np.array([right, (row + 1) * LINE_HEIGHT * em if entries else 0.0])

    def paint(self, painter: Painter, corner: Floats) -> None:
        """Paint it with its lower left corner at a pixel, at the painter's own resolution."""
        em, scale = self._points * painter.point, self._points / painter.style.text_size
        zoom = painter.dpi / self._dpi
        around = Bbox([corner - em, corner + self.size * zoom + em])  # which may be outside the axes
        painter = painter.within(around, Limits((0, 1), (0, 1)))
        for entry, text, x, row, width in self._cells:
            start = np.add(corner, (x * zoom, self.size[1] * zoom - (row + 0.5) * LINE_HEIGHT * em))
            sample = width * zoom
            if not entry.colour:
                painter.text(start, text, painter.style.muted, scale=scale)
                continue
            if entry.region is not None:
                swatch = start + np.array([(0, -0.5), (1, -0.5), (1, 0.5), (0, 0.5)]) * (sample, 1.2 * em)
                painter.fill(swatch, entry.region)
                painter.line(swatch[[0, 1, 2, 3, 0]], painter.style.faint, 0.5)
            if entry.shape is None or entry.with_line:
                painter.line(np.array([start, start + sample * _RIGHT]), entry.colour, 1.8, entry.dashes)
            if entry.shape is not None:
                face, edge = (None, entry.colour) if entry.hollow else (entry.colour, None)
                painter.markers((start + sample / 2 * _RIGHT)[None], entry.shape, entry.size, face, edge, 1.2)
            painter.text(start + (sample + em / 2) * _RIGHT, text, scale=scale)


def paint_legend(
    painter: Painter,
    entries: Sequence[LegendEntry],
    corner: tuple[float, float] = (0, 1),
    scale: float = 0.95,
    avoid: Floats | None = None,
    kept: Place | None = None,
) -> Place | None:
    """Paint a legend in a `corner` of the axes: (0, 1) is the upper left, and (1, 0) the lower right.

    It keeps clear of the markers and text painted so far, and of the pixels in `avoid`: in another corner,
    above the axes, or along an edge. Only where none of those has room does it cover any, and lets them show.
    It returns its place. Given that as `kept`, it stays there, minds only `avoid`, and is painted quickly.
    """
    if painter.page_legend is not None:
        painter.page_legend += entries
        return None
    if not entries:
        return None
    if kept is _ABOVE and _paint_in_top_margin(painter, entries, scale):
        return _ABOVE
    box, em, points = painter.box, painter.em * scale, painter.style.text_size * scale
    legend, padding = Legend(entries, points, painter.dpi, box.width - 2.1 * em), np.array([0.5, 0.3]) * em
    size, avoid = legend.size + 2 * padding, np.zeros((0, 2)) if avoid is None else avoid

    def corners_at(shares: Floats) -> Floats:
        return np.asarray(box.p0 + em / 2 + (box.size - size - em) * shares)

    if kept is None or kept is _ABOVE:
        painter.keep_clear(avoid, 2)
        choices, bold = (
            np.vstack([corner, _CORNERS, _EDGES]),
            _BOLD_LINE * painter.point * painter.style.weight,
        )
        for thinnest in (bold, np.inf):  # at a pinch, it covers a line
            overlap = painter.obstacles.occupancy(box, em / 2, thinnest).overlap(corners_at(choices), size)
            best = overlap.argmin()
            if not overlap[best] and best <= len(_CORNERS):
                break
            if _paint_in_top_margin(painter, entries, scale):
                return _ABOVE
        kept = Place(choices[best], covers=bool(overlap[best]))
    low = corners_at(kept.shares)
    covers = kept.covers or ((low < avoid) & (avoid < low + size)).all(axis=1).any()
    painter.obstacles.add_box(low, size)
    key = tuple(entries), painter.geometry, scale
    if not covers and kept.picture is not None and kept.picture[0] == key:
        painter.pixels_in(low, low + size)[:] = kept.picture[1]
        return kept
    painter.erase(low, size, 0.82 if covers else 1.0)
    legend.paint(painter, low + padding)
    if covers or not painter.on_pixels:
        return kept
    return kept._replace(picture=(key, painter.pixels_in(low, low + size).copy()))


def paint_legend_above(painter: Painter, entries: Sequence[LegendEntry]) -> None:
    """Paint a legend in one row above the axes, for curves that may be anywhere inside them."""
    if painter.page_legend is not None:
        painter.page_legend += entries
        return
    legend = Legend(entries, 0.85 * painter.style.text_size, painter.dpi, np.inf, in_rows=True)
    legend.paint(painter, np.array([painter.box.x1 - legend.size[0], painter.box.y1 + 0.2 * painter.em]))


def _paint_in_top_margin(painter: Painter, entries: Sequence[LegendEntry], scale: float) -> bool:
    """Paint the legend in rows in the top margin, and return whether it had room there."""
    box, width = painter.box, painter.box.width - _SHOW_BUTTON * painter.em
    height = painter.axes.figure.bbox.y1 - box.y1
    if width < _SHOW_BUTTON * painter.em or any(
        centre[0, 1] > box.y1 for centre, _ in painter.obstacles.boxes
    ):
        return False
    for smaller in (scale, 0.85, 0.75):
        legend = Legend(entries, painter.style.text_size * smaller, painter.dpi, width, in_rows=True)
        if legend.size[1] <= height:
            legend.paint(painter, np.array([box.x0, box.y1 + (height - legend.size[1]) / 2]))
            return True
    return False
