"""A model's line on the plane: a boundary over two features, a curve over one."""

from __future__ import annotations

import numpy as np

from linviz.analysis.curves import DecisionFunction, boundary, crossings
from linviz.analysis.numbers import number
from linviz.analysis.result import Result
from linviz.arrays import Floats
from linviz.plots.painter import Painter, segments
from linviz.plots.shading import output_class_colours
from linviz.scene.display import Limits
from linviz.scene.scene import Scene
from linviz.solver import FittedModel

_CURVE_SAMPLES = 400
_MOST_NAMED_CROSSINGS = 3


@np.errstate(all="ignore")
def model_path(scene: Scene, surface: DecisionFunction, cutoff: float, limits: Limits) -> Floats:
    """The regression curve, or where the outcome changes, in data coordinates."""
    if not scene.model.is_classifier:
        xs = np.linspace(*limits.x, 2 if surface.is_linear else _CURVE_SAMPLES)
        return np.column_stack([xs, surface.decision_function(xs[:, None])])
    if scene.axes.y is not None:
        return boundary(surface, cutoff, limits)
    xs = crossings(surface, cutoff, limits.x)
    bottom, top = (np.column_stack([xs, np.full(len(xs), y)]) for y in limits.y)
    return segments(bottom, top)


def height_of(fit: FittedModel, outputs: Floats | float) -> Floats:
    """With one feature the classes stay at heights 0 and 1, whatever the model's targets are."""
    low, high = fit.levels or (0.0, 1.0)
    return np.divide(np.subtract(outputs, low), high - low)


def output_at(fit: FittedModel, height: float) -> float:
    low, high = fit.levels or (0.0, 1.0)
    return low + height * (high - low)


def paint_output_curves(painter: Painter, result: Result, limits: Limits) -> None:
    """One feature: the line or sigmoid, the threshold across it, and where they meet."""
    fit, style = result.shown, painter.style
    assert fit is not None
    xs = np.linspace(*limits.x, _CURVE_SAMPLES)
    heights = height_of(fit, fit.outputs(fit.decision_function(xs[:, None])))
    if result.threshold is None:
        for curve, colour in zip(heights.T, output_class_colours(result), strict=True):
            painter.line(painter.at(xs, curve), style.solid(colour), 2)
        return
    level = float(height_of(fit, result.threshold))
    painter.line(painter.at(limits.x, level), style.muted, 1.2, (4, 3))
    painter.line(painter.at(xs, heights), style.foreground, 2.2)
    places = crossings(fit, result.cutoff, limits.x) if fit.has_boundary else np.zeros(0)
    pixels = painter.at(places, level)
    painter.markers(pixels, "o", 8, style.background, style.foreground, 1.6)
    if len(places) <= _MOST_NAMED_CROSSINGS:
        digits = 3 + max(0, int(np.log10(max(map(abs, limits.x)) / limits.size[0]) + 0.5))
        for place, pixel in zip(places, pixels, strict=True):
            on_left = pixel[0] > painter.box.x1 - 6 * painter.em
            shift = np.array([-0.7 if on_left else 0.7, -0.3]) * painter.em
            painter.text(pixel + shift, number(place, digits), anchor=(on_left, 1))
