"""Geometry drawn over the plane: residuals, margins, the weight vector and signed distances."""

from __future__ import annotations

import numpy as np

from linviz.analysis.level_curves import level_slices
from linviz.analysis.numbers import number
from linviz.analysis.result import Result
from linviz.analysis.slices import Slice
from linviz.arrays import Floats
from linviz.plots.legend import LegendEntry
from linviz.plots.model_lines import height_of, model_path
from linviz.plots.painter import Painter, segments
from linviz.plots.plane_state import PlaneState
from linviz.scene.display import Limits
from linviz.scene.positions import coordinates, positions
from linviz.scene.scene import Scene

MAX_LABELLED = 60
_ARROW_LENGTH = 55  # points
# Indexed by 2 × y_true + y_pred.
_CASES = (
    ("TN", "true negative"),
    ("FP", "false positive"),
    ("FN", "false negative"),
    ("TP", "true positive"),
)
_RIGHT, _WRONG = "#00785a", "#c1272d"
_WRONG_DASHES = (3.0, 1.5)


def _used_pixels(painter: Painter, result: Result) -> Floats:
    x, y = positions(result.scene)
    return painter.at(x[result.rows.in_table], y[result.rows.in_table])


def paint_residuals(painter: Painter, state: PlaneState, whole: Slice) -> None:
    """Join each point to its curve, where that gap is its residual."""
    scene, display, style = state.scene, state.scene.display, painter.style
    if not (display.residuals or display.squares) or (scene.held_columns and not scene.is_adjusted):
        return
    rows = scene.partition.index
    x = coordinates(scene, scene.axes.x)[rows]
    fitted = np.full(len(x), np.nan)
    for code, part in level_slices(whole, scene).items():
        own = slice(None) if code is None else scene.data[scene.group_column or ""].values[rows] == code
        fitted[own] = part.decision_function(x[own])
    points = painter.at(state.points.x[rows], state.points.y[rows])
    feet = painter.at(state.points.x[rows], fitted)
    if display.squares:
        # Square on the screen, so that areas compare as the squared errors do at any axis scales.
        side = (points - feet)[:, ::-1] * (-1, 0)
        corners = np.stack([feet, points, points + side, feet + side], axis=1)
        painter.fill(corners, style.accent, 0.13, style.tint(style.accent))
    width, alpha = (0.9, 0.7) if len(points) < 150 else (0.4, 0.4)
    painter.line(segments(points, feet), style.muted, width, alpha=alpha)


def paint_margins(painter: Painter, scene: Scene, whole: Slice, limits: Limits) -> None:
    """Paint the lines on which a support vector machine's score is ±1."""
    for score in (-1.0, 1.0):
        path = model_path(scene, whole, score, limits)
        painter.line(painter.at(*path.T), painter.style.foreground, 1, (5, 4), 0.7)


def shows_every_term(scene: Scene) -> bool:
    """Whether the model's terms are just the plane's axes, so that lengths and angles on it are true."""
    axes, terms = scene.feature_axes, scene.specification.terms
    return scene.settings.degree == 1 and not axes[0].categorical and set(terms) == {(axis,) for axis in axes}


def _normal(whole: Slice, limits: Limits) -> Floats:
    """The unit vector along w. Overlays come with equal scales, so it serves for pixels too."""
    gradient = whole.gradient(limits)
    normal: Floats = gradient / np.hypot(*gradient)
    return normal


def paint_weight_vector(painter: Painter, whole: Slice, limits: Limits, path: Floats) -> None:
    """Paint w near one end of the boundary in view, away from the points. Only its direction is to scale."""
    if len(path) < 2:
        return
    style, normal = painter.style, _normal(whole, limits)
    shaft = normal * _ARROW_LENGTH * painter.point * style.weight
    ends = painter.at(*path[:2].T)
    starts = np.array([[0.8, 0.2], [0.2, 0.8]]) @ ends
    off_centre = np.abs((starts + shaft - painter.box.p0) / painter.box.size - 0.5).max(axis=1)
    start = starts[off_centre.argmin()]
    tip = start + shaft
    along, out = normal[::-1] * (-0.7, 0.7) * painter.em, normal * 0.7 * painter.em
    painter.line(np.array([start + along, start + along + out, start + out]), style.accent, 0.9)
    painter.arrow(start, tip, style.accent)
    painter.label(tip, "w", style.accent, 1.25)


def paint_distances(painter: Painter, result: Result, whole: Slice, limits: Limits) -> list[LegendEntry]:
    """Paint each point's perpendicular to the boundary, and return the legend for them."""
    distances, evaluation = result.signed_distances, result.evaluation
    if (
        distances is None
        or evaluation is None
        or evaluation.y_pred is None
        or evaluation.scored.y_true is None
    ):
        return []
    y_true, style = evaluation.scored.y_true, painter.style
    seen = y_true < 2  # a class that training lacked is none of the four cases
    points, y_true, distances = _used_pixels(painter, result)[seen], y_true[seen], distances[seen]
    outward = np.where(y_true, distances, -distances)[:, None] * _normal(whole, limits)
    feet = points - outward * painter.box.width / painter.axes.viewLim.width
    cases = 2 * y_true + evaluation.y_pred[seen]
    entries = []
    for case, (code, name) in enumerate(_CASES):
        colour, dashes = (style.solid(_RIGHT), ()) if code[0] == "T" else (style.solid(_WRONG), _WRONG_DASHES)
        mine = np.flatnonzero(cases == case)
        painter.line(segments(points[mine], feet[mine]), colour, 1 if len(points) < 300 else 0.4, dashes, 0.8)
        entries.append(LegendEntry(f"{code}: {name} · {len(mine):,}", colour, dashes))
    if len(points) <= MAX_LABELLED:
        _label_distances(painter, points, distances, cases.tolist())
    return entries


def _label_distances(painter: Painter, points: Floats, distances: Floats, cases: list[int]) -> None:
    """Label the points that have room, the worst first."""
    for place in np.argsort(distances).tolist():
        code, sign = _CASES[cases[place]][0], "+" if distances[place] >= 0 else ""
        colour = painter.style.solid(_RIGHT if code[0] == "T" else _WRONG)
        painter.label(
            points[place], f"{sign}{number(distances[place], 2)} {code}", colour, 0.85, optional=True
        )


def paint_held_point(painter: Painter, data: PlaneState) -> None:
    """Mark the point that has every held value, whose prediction the Effects view gives."""
    scene, fit = data.scene, None if data.result is None else data.result.shown
    if fit is None or data.slice is None:
        return
    place = []
    for axis in scene.feature_axes:
        value, labels = scene.held_values[axis.column], scene.data[axis.column].labels or ()
        place.append(labels.index(value) if isinstance(value, str) else float(axis.apply(np.array(value))))
    if len(place) == 2:
        pixels = painter.at(*place)
    else:
        outputs = fit.outputs(data.slice.decision_function(place)).ravel()
        pixels = painter.at(place[0], height_of(fit, outputs))
    painter.markers(pixels, "P", 11, painter.style.accent, painter.style.background, 1.2)
