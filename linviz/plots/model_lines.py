"""A model's lines on the plane: a boundary over two features, or curves over one."""

from __future__ import annotations

import numpy as np

from linviz.analysis.curves import BREAK, boundary, crossings
from linviz.analysis.level_curves import level_curves, level_slices
from linviz.analysis.numbers import number
from linviz.analysis.readout import format_rounded
from linviz.analysis.result import Result
from linviz.analysis.slices import Slice
from linviz.arrays import Floats
from linviz.plots.legend import LegendEntry
from linviz.plots.painter import Painter, segments
from linviz.plots.shading import output_class_colours
from linviz.plots.style import Style
from linviz.scene.display import COLOURS, Limits, Span
from linviz.scene.positions import HEIGHT_SPAN
from linviz.scene.scene import Scene
from linviz.solver import FittedModel
from linviz.wording import shorten

_MAX_NAMED_CROSSINGS = 3
_CUT_SAMPLES = 400  # along a curve that is cut off at the bottom


@np.errstate(all="ignore")
def model_path(scene: Scene, whole: Slice, cutoff: float, limits: Limits) -> Floats:
    """The regression curves, or where the predicted class changes, as one path in data coordinates."""
    if not scene.model.is_classifier:
        curves = level_curves(whole, scene, limits.x)
        pieces = [piece for c in curves for piece in (BREAK, np.column_stack([c.xs, c.scores]))]
        return np.concatenate([BREAK, *pieces])[2:]
    if scene.axes.y is not None:
        return boundary(whole, cutoff, limits)
    xs = _crossings(scene, whole, cutoff, limits.x)
    bottom, top = (np.column_stack([xs, np.full(len(xs), y)]) for y in limits.y)
    return segments(bottom, top)


def _crossings(scene: Scene, whole: Slice, cutoff: float, span: Span) -> Floats:
    """Where any level's curve meets the cutoff. Between the levels of a category there is no such place."""
    slices = () if scene.axes.x.categorical else level_slices(whole, scene).values()
    return np.concatenate([np.zeros(0), *(crossings(part, cutoff, span) for part in slices)])


def height_of(fit: FittedModel, outputs: Floats | float) -> Floats:
    """Place outputs on a plane with one feature, where the classes are at heights 0 and 1."""
    low, high = fit.levels or (0.0, 1.0)
    return np.divide(np.subtract(outputs, low), high - low)


def output_at(fit: FittedModel, height: float) -> float:
    """The inverse of `height_of`."""
    low, high = fit.levels or (0.0, 1.0)
    return low + height * (high - low)


def level_colour(scene: Scene, style: Style, code: int | None) -> str:
    """The colour of a level's curve: that of its points, or else one that no class has."""
    if code is None:
        return style.foreground
    if scene.group_column == scene.class_column:
        return style.solid(scene.class_styles[code].colour)
    return style.solid(COLOURS[(len(scene.classes) + code) % len(COLOURS)])


def level_entries(scene: Scene, whole: Slice, style: Style) -> list[LegendEntry]:
    """A legend for the levels' curves, where the points' own legend does not serve."""
    name = scene.group_column
    if name is None or name == scene.class_column:
        return []
    labels = scene.data[name].labels or ()
    codes = [code for code in level_slices(whole, scene) if code is not None]
    entries = [LegendEntry(shorten(labels[code], 40), level_colour(scene, style, code)) for code in codes]
    return [LegendEntry.heading(name), *entries]


def _paint_curve(painter: Painter, pixels: Floats, colour: str) -> None:
    """A coloured curve gets a pale edge, or it would be lost among points of its own colour."""
    if colour != painter.style.foreground:
        painter.line(pixels, painter.style.background, 4.6, alpha=0.85)
    painter.line(pixels, colour, 2.2)


def paint_regression_curves(painter: Painter, scene: Scene, whole: Slice, limits: Limits) -> None:
    """Paint the fitted curve, or one for each level."""
    for curve in level_curves(whole, scene, limits.x):
        colour = level_colour(scene, painter.style, curve.code)
        _paint_curve(painter, painter.at(curve.xs, curve.scores), colour)


def paint_output_curves(painter: Painter, scene: Scene, result: Result, whole: Slice, limits: Limits) -> None:
    """Paint a classifier over one feature: its lines or sigmoids, the threshold, and where they meet."""
    fit, style = result.shown, painter.style
    assert fit is not None
    curves = [(c, height_of(fit, fit.outputs(c.scores))) for c in level_curves(whole, scene, limits.x)]
    if result.threshold is None:
        floor = HEIGHT_SPAN[0]  # beneath it are the classes' rows
        painter.line(painter.at(limits.x, floor), style.muted, 0.8)
        for curve, heights in curves:
            xs = np.union1d(curve.xs, np.linspace(curve.xs.min(), curve.xs.max(), _CUT_SAMPLES))
            for own, colour in zip(heights.T, output_class_colours(result), strict=True):
                ys = np.interp(xs, curve.xs, own)
                painter.line(painter.at(xs, np.where(ys < floor, np.nan, ys)), style.solid(colour), 2)
        return
    level = float(height_of(fit, result.threshold))
    painter.line(painter.at(limits.x, level), style.muted, 1.2, (4, 3))
    for curve, heights in curves:
        _paint_curve(painter, painter.at(curve.xs, heights), level_colour(scene, style, curve.code))
    places = _crossings(scene, whole, result.cutoff, limits.x) if fit.has_boundary else np.zeros(0)
    pixels = painter.at(places, level)
    painter.markers(pixels, "o", 8, style.background, style.foreground, 1.6)
    if len(places) <= _MAX_NAMED_CROSSINGS:
        for place, pixel in zip(places, pixels, strict=True):
            painter.label(pixel, _crossing_label(scene, place, limits))


def _crossing_label(scene: Scene, place: float, limits: Limits) -> str:
    axis = scene.axes.x
    column, value = scene.data[axis.column], place if axis.power > 1 else float(axis.invert(np.array(place)))
    if column.kind != "number":
        return format_rounded(column, value)
    return number(value, 3 + max(0, int(np.log10(max(map(abs, limits.x)) / limits.size[0]) + 0.5)))
