"""Where a score surface meets its threshold, inside the part of the plane in view."""

import math
from functools import lru_cache
from itertools import chain, combinations

import contourpy
import numpy as np

from linviz.analysis.slices import Slice
from linviz.arrays import Floats
from linviz.scene.display import Limits, Span

_CURVE_GRID = 160
_ROUGH_GRID = 48
_CROSSING_SAMPLES = 600
_NO_PATH = np.zeros((0, 2))
BREAK = np.full((1, 2), np.nan)  # between the pieces of a path
# The unit square as half-planes a + b·u + c·v ≥ 0.
_SQUARE = ((0.0, 1.0, 0.0), (1.0, -1.0, 0.0), (0.0, 0.0, 1.0), (1.0, 0.0, -1.0))

Plane = tuple[float, float, float]


@np.errstate(all="ignore")
def boundary(surface: Slice, cutoff: float, limits: Limits) -> Floats:
    """Trace the borders between predicted classes as one (m, 2) path, whose pieces are parted by NaN."""
    return _borders(_scores(surface, limits, _CURVE_GRID), surface.is_linear, cutoff, limits)


@np.errstate(all="ignore")
def rough_boundaries(surfaces: Slice, cutoff: float, limits: Limits) -> list[Floats]:
    """The same paths on a coarser lattice, for a slice with the coefficients of several fits."""
    return [
        _borders(scores, surfaces.is_linear, cutoff, limits)
        for scores in _scores(surfaces, limits, _ROUGH_GRID)
    ]


def _scores(surface: Slice, limits: Limits, grid: int) -> Floats:
    """The scores on a lattice across the view. A linear slice needs only its corners."""
    if surface.is_linear:
        return surface.grid(np.array(limits.x), np.array(limits.y))
    return surface.grid(np.linspace(*limits.x, grid), np.linspace(*limits.y, grid))


def _borders(scores: Floats, straight: bool, cutoff: float, limits: Limits) -> Floats:
    path = _straight_borders(scores, cutoff) if straight else _traced_borders(scores, cutoff)
    placed: Floats = path * limits.size + (limits.x[0], limits.y[0])
    return placed


@np.errstate(all="ignore")
def straight_boundaries(surfaces: Slice, cutoff: float, limits: Limits) -> Floats:
    """The ends (B, 2, 2) of lines across the view, for a linear slice with the coefficients of B fits."""
    at_centre = surfaces.decision_function(limits.centre)[0] - cutoff
    slopes = (
        surfaces.decision_function(np.add(limits.centre, np.diag(limits.size))).T
        - cutoff
        - at_centre[:, None]
    )
    lengths = np.hypot(*slopes.T)[:, None]
    normals = slopes / lengths
    nearest, along = -at_centre[:, None] / lengths * normals, normals[:, ::-1] * (-1, 1)
    ends: Floats = limits.centre + np.stack([nearest - along, nearest + along], axis=1) * limits.size
    return ends


def _straight_borders(corners: Floats, cutoff: float) -> Floats:
    """For each two classes, the stretch of their tie line where no third class leads.

    `corners` has the scores at the corners of the unit square. For so few numbers NumPy would be slower.
    """
    planes = [
        (base, right - base, top - base) for (base, right), (top, _) in corners.reshape(-1, 2, 2).tolist()
    ]
    if len(planes) == 1:
        planes.append((cutoff, 0.0, 0.0))
    if not all(map(math.isfinite, chain(*planes))):
        return _NO_PATH
    stops: list[tuple[float, float]] = []
    for first, second in combinations(range(len(planes)), 2):
        a, b, c = planes[first]
        leads = [(a - d, b - e, c - f) for d, e, f in planes]
        tie = leads.pop(second)
        stops += _clipped(tie, [*leads, *_SQUARE])
    return np.array(stops).reshape(-1, 2)


def _clipped(line: Plane, walls: list[Plane]) -> list[tuple[float, float]]:
    """The ends of the part of a line a + b·u + c·v = 0 that is within some half-planes, and then NaN."""
    if not (length := math.hypot(line[1], line[2])):
        return []
    offset, du, dv = line[0] / length, -line[2] / length, line[1] / length
    u, v, start, end = -offset * dv, offset * du, -math.inf, math.inf
    for a, b, c in walls:
        room, rate = a + b * u + c * v, b * du + c * dv
        if rate > 0:
            start = max(start, -room / rate)
        elif rate < 0:
            end = min(end, -room / rate)
        elif room < 0:
            return []
    if not 0 < end - start < math.inf:
        return []
    return [(u + start * du, v + start * dv), (u + end * du, v + end * dv), (math.nan, math.nan)]


@lru_cache(maxsize=4)
def _unit_lattice(count: int) -> tuple[Floats, ...]:
    return tuple(np.meshgrid(*[np.linspace(0, 1, count)] * 2))


def contour_tracer(heights: Floats) -> contourpy.ContourGenerator:
    """Return a tracer of heights on a square lattice, which gives places in the unit square."""
    line_type, fill_type = contourpy.LineType.ChunkCombinedNan, contourpy.FillType.ChunkCombinedCode
    x, y = _unit_lattice(len(heights))
    return contourpy.contour_generator(x, y, heights, line_type=line_type, fill_type=fill_type)


def _level_line(heights: Floats, level: float) -> Floats:
    path = contour_tracer(heights).lines(level)[0][0]
    return np.concatenate([path, BREAK]) if isinstance(path, np.ndarray) else _NO_PATH


def _traced_borders(scores: Floats, cutoff: float) -> Floats:
    """Where a score meets the cutoff, or a class ties with the best later one and no earlier one leads."""
    if np.isinf(scores).any():
        return _NO_PATH
    if scores.ndim == 2:
        return _level_line(scores, cutoff)
    pieces = [_NO_PATH]
    best_later = np.maximum.accumulate(scores[:0:-1])[::-1]
    best_earlier = np.full_like(scores[0], -np.inf)
    for own, later in zip(scores, best_later, strict=False):
        path = _level_line(own - later, 0.0)
        columns, rows = (np.nan_to_num(path) * (len(own) - 1)).round().astype(int).T
        path[best_earlier[rows, columns] > np.maximum(own, later)[rows, columns]] = np.nan
        pieces.append(path)
        best_earlier = np.maximum(best_earlier, own)
    return np.concatenate(pieces)


@np.errstate(all="ignore")
def crossings(surface: Slice, cutoff: float, span: Span) -> Floats:
    """Find the coordinates in `span` at which the predicted class changes along one axis."""
    xs = np.linspace(*span, _CROSSING_SAMPLES)
    scores = surface.decision_function(xs)
    if scores.ndim == 1:
        scores = np.column_stack([scores, np.full_like(scores, cutoff)])
    winners = scores.argmax(axis=1)
    at = np.flatnonzero(np.diff(winners))
    before, after = (scores[i, winners[at]] - scores[i, winners[at + 1]] for i in (at, at + 1))
    found: Floats = xs[at] + (xs[1] - xs[0]) * before / (before - after)
    return found[np.isfinite(found)]
