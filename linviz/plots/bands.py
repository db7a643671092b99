"""Confidence and prediction bands on the plane."""

from __future__ import annotations

import numpy as np
from matplotlib.path import Path

from linviz.analysis.bands import band, boundary_strip, why_no_band
from linviz.analysis.coefficient_text import format_level
from linviz.analysis.level_curves import level_curves
from linviz.analysis.result import Result
from linviz.analysis.slices import Slice
from linviz.plots.legend import LegendEntry
from linviz.plots.model_lines import level_colour
from linviz.plots.painter import Painter
from linviz.plots.style import blend
from linviz.scene.display import Limits
from linviz.scene.scene import Scene

_SAMPLES = 40  # along a straight line, whose band is curved
_DASHES = (4.0, 3.0)


def paint_bands(
    painter: Painter, scene: Scene, result: Result, whole: Slice, limits: Limits
) -> list[LegendEntry]:
    """Paint the bands that the scene asks for and the fit has, and return the legend for them."""
    display, fit, style = scene.display, result.shown, painter.style
    prediction = display.prediction_band and not scene.model.is_classifier
    if not (display.confidence_band or prediction) or fit is None or why_no_band(result):
        return []
    level, swatch = format_level(display.level), blend(style.background, style.foreground, 0.16)
    if len(whole.axes) == 2:
        if (strip := boundary_strip(fit, whole, result.cutoff, limits, display.level)) is not None:
            pixels, codes = painter.at(*strip[0].T), strip[1]
            painter.region(pixels, codes, style.foreground, 0.13)
            if not whole.is_linear:  # its shape is then hard to make out against the shading
                outline = np.insert(pixels, np.flatnonzero(codes == Path.MOVETO), np.nan, axis=0)
                painter.line(outline, style.muted, 0.7, alpha=0.6)
        return [LegendEntry(f"{level} band of the boundary", swatch, shape="none", region=swatch)]
    for curve in level_curves(whole, scene, limits.x):
        xs = np.linspace(curve.xs[0], curve.xs[1], _SAMPLES) if len(curve.xs) == 2 else curve.xs
        colour = level_colour(scene, style, curve.code)
        if prediction:
            for end in band(fit, curve.slice, xs, display.level, prediction=True):
                painter.line(painter.at(xs, end), colour, 1.1, _DASHES, alpha=0.7)
        if display.confidence_band:
            ends = band(fit, curve.slice, xs, display.level)
            low, high = (painter.at(xs, fit.outputs(end)) for end in ends)
            painter.fill_between(low, high, colour, 0.13 if curve.code is None else 0.2)
    entries = (
        [LegendEntry(f"{level} confidence band", swatch, shape="none", region=swatch)]
        if display.confidence_band
        else []
    )
    return (
        [*entries, LegendEntry(f"{level} prediction band", style.muted, _DASHES)] if prediction else entries
    )
