"""Points by class: markers while they can be told apart, a density picture when they cannot."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from linviz.arrays import Array, Floats, Ints, Mask, bitwise_not_equal, complement
from linviz.plots.density import Density
from linviz.plots.layers import Layer
from linviz.plots.marker_scales import by_scale
from linviz.plots.painter import Painter
from linviz.scene.display import COLOURS, ClassStyle

MAX_DECORATED = 2_000  # past this, rings and perpendiculars would hide the points
MOST_RESIDUALS = 500  # past this, their lines merge into a grey haze
MAX_MARKERS = 10_000
_MAX_UNCACHED = 250  # fewer are kept only in a gesture
_MAX_HALOS = 3_000
UNLABELLED = ClassStyle("", "#8a9099", "o")
EXCLUDED = ClassStyle("excluded", UNLABELLED.colour, "X")
NO_ROWS = np.zeros(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Points:
    """The coordinates, classes and marker styles of the points to draw."""

    x: Floats
    y: Floats
    codes: Ints  # positions in `styles`; -1 for a point of no class
    styles: tuple[ClassStyle, ...]
    hollow: Mask | None = None
    painted: Ints | None = None  # the class that gives each its colour, where that is not its own
    scales: Floats | None = None  # of each marker's diameter
    weights: Floats | None = None  # the row weights that those show

    def __len__(self) -> int:
        return len(self.x)

    @property
    def classless_style(self) -> ClassStyle:
        """Grey among classes, where it marks a gap; a plain colour in a table that has none."""
        has_classes = any(class_style is not EXCLUDED for class_style in self.styles)
        return UNLABELLED if has_classes else replace(UNLABELLED, colour=COLOURS[0])

    def with_excluded(self, rows: Ints) -> Points:
        """The same points, with `rows` as grey crosses."""
        if not len(rows):
            return self

        def marked(codes: Ints) -> Ints:
            codes = codes.copy()
            codes[rows] = len(self.styles)
            return codes

        painted = None if self.painted is None else marked(self.painted)
        return replace(self, codes=marked(self.codes), styles=(*self.styles, EXCLUDED), painted=painted)

    def _arrays(self) -> dict[str, Array | None]:
        names = "x", "y", "codes", "hollow", "painted", "scales", "weights"
        return {name: getattr(self, name) for name in names}

    def take(self, rows: Ints | Mask | slice) -> Points:
        return replace(self, **{name: a if a is None else a[rows] for name, a in self._arrays().items()})  # type: ignore[arg-type]

    def matches(self, other: Points, loose: Ints) -> bool:
        """Whether both draw the same, leaving aside `loose` rows, which may also have been appended."""
        shared = len(other)
        if self.styles != other.styles or len(self) - shared != np.count_nonzero(loose >= shared):
            return False
        for mine, theirs in zip(self._arrays().values(), other._arrays().values(), strict=True):
            if mine is theirs:
                continue
            if mine is None or theirs is None or mine.dtype != theirs.dtype:
                return False
            differs = bitwise_not_equal(mine[:shared], theirs)
            differs[loose[loose < shared]] = False
            if differs.any():
                return False
        return True

    def rise_above(self, other: Points, tolerance: float) -> float | None:
        """How far these are above the other points, or None if that is not all that differs."""
        if not len(self) or len(self) != len(other) or not replace(self, y=other.y).matches(other, NO_ROWS):
            return None
        rises = self.y - other.y
        low, high = np.fmin.reduce(rises), np.fmax.reduce(rises)
        is_even = high - low <= tolerance and np.array_equal(np.isnan(self.y), np.isnan(other.y))
        return float(low) if is_even else None


def marker_size(count: int) -> float:
    """Return the size of a marker, which shrinks as the points grow in number."""
    return next(
        size for most, size in ((150, 8.5), (600, 6.5), (2500, 4.8), (math.inf, 3.0)) if count <= most
    )


def paint_halos(painter: Painter, pixels: Floats, size: float, scales: Floats | None = None) -> None:
    """The mark of the selection, the same in every view."""
    every = max(1, math.ceil(len(pixels) / _MAX_HALOS))
    for rows, scale in by_scale(scales):
        painter.markers(pixels[rows][::every], "o", size * scale * 1.6 + 5, painter.style.accent, alpha=0.45)


class _Frame(NamedTuple):
    """The points of an earlier frame, and their picture once one has been needed."""

    geometry: object
    points: Points
    left_out: Ints  # of the picture
    layer: Layer | None = None

    def serves(self, geometry: object, points: Points, dragged: Ints) -> bool:
        """Whether another frame differs only in its dragged points."""
        return (
            geometry == self.geometry
            and np.array_equal(self.left_out, dragged[dragged < len(self.points)])
            and points.matches(self.points, dragged)
        )


class ScatterLayer:
    """Keeps a picture of the points that stand still, so that a frame draws only those that move."""

    def __init__(self) -> None:
        self._still: _Frame | None = None
        self._rising: _Frame | None = None

    def paint(self, painter: Painter, points: Points, dragged: Ints, in_gesture: bool, keep: bool) -> None:
        """Paint the points. `dragged` are the rows that a gesture is changing.

        Without `keep` no picture is kept, which is quicker for a figure that is drawn once.
        """
        size, still, self._rising = marker_size(len(points)), self._still, None
        is_quick = len(points) <= _MAX_UNCACHED and not len(dragged)
        if (is_quick and not in_gesture) or not (keep and painter.on_pixels):
            _paint_points(painter, points, size)
            return
        geometry = painter.geometry, size
        stands_still = still is not None and still.serves(geometry, points, dragged)
        layer = still.layer if still is not None and stands_still else None
        if layer is None and (stands_still or not is_quick):
            layer = Layer(painter, lambda own: _paint_points(own, points, size, dragged))
        self._still = _Frame(geometry, points, dragged, layer)  # the next frame may have these very arrays
        if layer is None:
            _paint_points(painter, points, size)
            return
        layer.paste(painter)
        if len(dragged):
            _paint_points(painter, points.take(dragged), max(size, 6.5) if len(dragged) == 1 else size)

    def paint_rising(self, painter: Painter, points: Points) -> None:
        """Paint points that all move in a gesture. While they rise or fall as one, a kept picture moves.

        That is what adjusted points do when a held value changes. They may be a pixel off until it ends.
        """
        size, start, rise = marker_size(len(points)), self._rising, None
        per_pixel = np.diff(painter.axes.get_ylim())[0] / painter.box.height
        if start is not None and start.geometry == painter.geometry and len(points) <= MAX_MARKERS:
            rise = points.rise_above(start.points, per_pixel / 10)
        if rise is None or start is None or abs(rise) > per_pixel * painter.box.height:
            self._rising = _Frame(painter.geometry, points, NO_ROWS)
            _paint_points(painter, points, size)
            return
        layer, cut_off = start.layer, start.left_out
        if layer is None:
            layer, cut_off = _picture_of_whole_markers(painter, start.points, size)
            self._rising = start._replace(left_out=cut_off, layer=layer)
        layer.paste(painter, round(rise / per_pixel))
        rest = points.take(cut_off)
        paint_markers(painter, painter.at(rest.x, rest.y), rest, size)


def _picture_of_whole_markers(painter: Painter, points: Points, size: float) -> tuple[Layer, Ints]:
    """Return a picture of the points, and the rows that it leaves out because the top or bottom cuts them."""
    reach = size * painter.style.weight * painter.point * (1.0 if points.scales is None else points.scales)
    heights = painter.at(points.x, points.y)[:, 1]
    cut_off = np.flatnonzero((heights - reach < painter.box.y0) | (heights + reach > painter.box.y1))
    return Layer(painter, lambda own: _paint_points(own, points, size, cut_off)), cut_off


def _paint_points(painter: Painter, points: Points, size: float, left_out: Ints = NO_ROWS) -> None:
    if len(points) > MAX_MARKERS:
        painted = points.codes if points.painted is None else points.painted
        density = Density(painter, (points.classless_style, *points.styles), points.x, points.y, painted + 1)
        density.leave_out(left_out)
        if density.count > MAX_MARKERS:
            density.paint(points.weights)
            return
        points = points.take(density.in_view)
    elif len(left_out):
        points = points.take(complement(len(points), left_out))
    paint_markers(painter, painter.at(points.x, points.y), points, size)


def paint_markers(painter: Painter, pixels: Floats, points: Points, size: float) -> None:
    """Paint the points at `pixels`, each with its class's marker and at its own scale."""
    for rows, scale in by_scale(points.scales):
        _paint_one_size(painter, pixels[rows], points.take(rows), size * scale)


def _paint_one_size(painter: Painter, pixels: Floats, points: Points, size: float) -> None:
    styles, style = (*points.styles, points.classless_style), painter.style
    count = len(styles)
    painted = points.codes if points.painted is None else points.painted
    kinds = (points.codes % count * count + painted % count) * 2
    if points.hollow is not None:
        kinds += points.hollow
    for kind in np.flatnonzero(np.bincount(kinds)).tolist():
        shape, colour = styles[kind // 2 // count].shape, style.solid(styles[kind // 2 % count].colour)
        group = pixels[kinds == kind]
        if kind % 2:
            painter.markers(group, shape, size * 0.85, style.background, colour, min(1.4, size / 5))
        elif size > 4:
            painter.markers(group, shape, size, colour, style.background, size / 10)
        else:
            painter.markers(group, shape, size, colour, alpha=0.75)
