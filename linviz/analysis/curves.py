"""Where a score surface meets its threshold, inside the part of the plane in view."""

import contourpy
import numpy as np

from linviz.analysis.slices import Slice
from linviz.arrays import Floats
from linviz.scene.display import Limits, Span

_CURVE_GRID = 160
_CROSSING_SAMPLES = 600
_NO_PATH = np.zeros((0, 2))
# The unit square as half-planes a + b·u + c·v ≥ 0.
_SQUARE = np.array([[0.0, 1, 0], [1, -1, 0], [0, 0, 1], [1, 0, -1]])


@np.errstate(all="ignore")
def boundary(surface: Slice, cutoff: float, limits: Limits, grid: int = _CURVE_GRID) -> Floats:
    """Trace the borders between predicted classes as one (m, 2) path, whose pieces are parted by NaN."""
    count = 2 if surface.is_linear else grid
    scores = surface.grid(np.linspace(*limits.x, count), np.linspace(*limits.y, count))
    if np.isinf(scores).any() or (surface.is_linear and np.isnan(scores).any()):
        return _NO_PATH
    if scores.ndim == 2:
        scores = np.stack([scores, np.full_like(scores, cutoff)])
    path = _straight_borders(scores) if surface.is_linear and len(scores) > 2 else _traced_borders(scores)
    placed: Floats = np.array([limits.x[0], limits.y[0]]) + path * limits.size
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


def _straight_borders(corners: Floats) -> Floats:
    """For each two classes, the stretch of their tie line where no third class leads."""
    base = corners[:, 0, 0]
    planes = np.column_stack([base, corners[:, 0, 1] - base, corners[:, 1, 0] - base])
    planes /= np.abs(planes).max()
    first, second = np.triu_indices(len(planes), 1)
    pairs = np.arange(len(first))
    ties = planes[first] - planes[second]
    ties /= np.hypot(ties[:, 1], ties[:, 2])[:, None]
    nearest, along = -ties[:, :1] * ties[:, 1:], ties[:, :0:-1] * (-1, 1)

    leads = planes[first, None] - planes
    leads[pairs, second] = 0
    walls = np.concatenate([leads, np.broadcast_to(_SQUARE, (len(pairs), 4, 3))], axis=1)
    room = walls[..., 0] + np.einsum("pwc,pc->pw", walls[..., 1:], nearest)
    rate = np.einsum("pwc,pc->pw", walls[..., 1:], along)
    start = np.where(rate > 0, -room / rate, -np.inf).max(axis=1)
    end = np.where(rate < 0, -room / rate, np.inf).min(axis=1)
    seen = (start < end) & np.isfinite(end - start) & ~((rate == 0) & (room < 0)).any(axis=1)
    stops = np.column_stack([start, end, np.full(len(pairs), np.nan)])
    return np.reshape((nearest[:, None] + stops[..., None] * along[:, None])[seen], (-1, 2))


def _traced_borders(scores: Floats) -> Floats:
    """Each class's tie with the best of the later ones, where no earlier class leads.

    A single straight line needs only the four corners to be exact.
    """
    last = scores.shape[-1] - 1
    pieces = [_NO_PATH]
    best_later = np.maximum.accumulate(scores[:0:-1])[::-1]
    best_earlier = np.full_like(scores[0], -np.inf)
    for own, later in zip(scores, best_later, strict=False):
        tracer = contourpy.contour_generator(z=own - later, line_type=contourpy.LineType.ChunkCombinedNan)
        path = tracer.lines(0.0)[0][0]
        if isinstance(path, np.ndarray):
            if len(scores) > 2:
                columns, rows = np.nan_to_num(path).round().astype(int).T
                path[best_earlier[rows, columns] > np.maximum(own, later)[rows, columns]] = np.nan
            pieces += [path / last, np.full((1, 2), np.nan)]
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
