"""The Weights view."""

from __future__ import annotations

import numpy as np

from linviz.analysis.views.calculator import evenly_spaced
from linviz.analysis.views.weights import Constraint, WeightsCalculator, WeightsData
from linviz.arrays import Floats
from linviz.plots.legend import LegendEntry, paint_legend
from linviz.plots.painter import Painter
from linviz.plots.plot import AxesSpec
from linviz.plots.style import blend
from linviz.plots.ticks import round_ticks
from linviz.plots.views.view_plot import ViewPlot

_VALLEY = "#2a9d8f"
_REGION = "#e8801a"
_PATH = "#c1272d"
_MAX_STEP_MARKS, _MAX_TRACES = 80, 600
_MAX_PATH_LENGTH = 14  # that is drawn as a line, in widths of the axes
_FAR = 1e6  # pixels
_ROOM_FOR_LEGEND = 22  # ems of width


class WeightsPlot(ViewPlot[WeightsData]):
    """Draws the contours of the loss, the optimum and the path of training."""

    calculator = WeightsCalculator

    def frame_of(self, view_data: WeightsData) -> AxesSpec:
        limits, square = view_data.limits, view_data.square
        # Square axes may be too narrow for a power of ten beside their name.
        ticks = round_ticks(limits.x, max(3, int(min(self.size) / self.em / 5))) if square else None
        return AxesSpec(limits, *view_data.names, ticks, square=square)

    def draw(self, painter: Painter, view_data: WeightsData) -> None:
        style, result, entries = self.style, view_data.result, []
        for index, band in enumerate(view_data.bands):
            if len(band):
                depth = 1 - index / (len(view_data.bands) - 1)
                painter.fill(painter.at(*band.T), blend(style.background, _VALLEY, 0.04 + 0.74 * depth**1.3))
        painter.line(painter.at(*view_data.contours.T), style.solid(_VALLEY), 0.5, alpha=0.6)
        if view_data.constraint is not None:
            entries += self._draw_constraint(painter, view_data.constraint)
        if view_data.path is not None and not result.is_manual:
            entries.append(self._draw_path(painter, painter.at(*view_data.path.T), result.step))
        if view_data.best is not None:
            painter.markers(painter.at(*view_data.best), "*", 8.5, style.foreground, style.background, 0.6)
            entries.append(LegendEntry(view_data.best_name, style.foreground, shape="*"))
        # On the best fit, the ring would hide where the contour touches.
        if view_data.here is not None and (
            view_data.constraint is None or result.is_manual or result.path is not None
        ):
            with painter.unclipped():
                pixel = painter.at(*view_data.here).clip(painter.box.p0, painter.box.p1)
                painter.markers(pixel, "o", 14, None, style.background, 3.6)
                painter.markers(pixel, "o", 14, None, style.accent, 2)
            entries.append(
                LegendEntry(
                    "my line" if result.is_manual else "on show", style.accent, shape="o", hollow=True
                )
            )
        if painter.box.width > _ROOM_FOR_LEGEND * painter.em:
            start = view_data.limits.centre if view_data.path is None else view_data.path[0]
            corner = 1, int(start[1] <= view_data.limits.centre[1])  # clear of where training starts
            marks = (
                ()
                if view_data.constraint is None
                else (view_data.constraint.region, view_data.constraint.contour)
            )
            paint_legend(painter, entries, corner, 0.85, painter.at(*np.vstack(marks).T) if marks else None)

    def _draw_constraint(self, painter: Painter, constraint: Constraint) -> list[LegendEntry]:
        style, limits, outline = self.style, self.frame.limits, painter.at(*constraint.region.T)
        region, contour = style.solid(_REGION), blend(_VALLEY, style.foreground, 0.45)
        painter.line(painter.at(limits.x, 0), style.muted, 0.7)
        painter.line(painter.at(0, limits.y), style.muted, 0.7)
        painter.fill(outline, region, 0.38)
        painter.line(outline, region, 1.6)
        painter.line(painter.at(*constraint.contour.T), contour, 1.6)
        entries = [LegendEntry("same penalty", region), LegendEntry("same loss", contour)]
        if constraint.unpenalised is not None:
            painter.markers(
                painter.at(*constraint.unpenalised), "X", 8, style.foreground, style.background, 0.6
            )
            entries.append(LegendEntry("no penalty", style.foreground, shape="X"))
        return entries

    def _draw_path(self, painter: Painter, pixels: Floats, record: int | None) -> LegendEntry:
        """Draw the path of training. Of a long, tangled one only the latest steps are drawn in full."""
        colour, reached = self.style.solid(_PATH), len(pixels) if record is None else record + 1
        pixels[~(np.abs(pixels) < _FAR).all(axis=1)] = np.nan  # drawing would bend a stroke that long
        strokes = np.nan_to_num(np.hypot(*np.diff(pixels, axis=0).T)).clip(0, painter.box.width)
        longest = _MAX_PATH_LENGTH * painter.box.width
        first = reached - 1 - int(np.searchsorted(strokes[: reached - 1][::-1].cumsum(), longest))
        if strokes.sum() <= longest:
            painter.line(pixels[reached - 1 :], colour, 1.0, alpha=0.3)
        else:
            painter.markers(pixels[evenly_spaced(len(pixels), _MAX_TRACES)], "o", 2, colour, alpha=0.35)
        painter.line(pixels[first:reached], colour, 1.3)
        painter.markers(pixels[first:reached][:_MAX_STEP_MARKS], "o", 3.2, colour)
        painter.markers(pixels[:1], "s", 6.5, self.style.background, colour, 1.4)
        return LegendEntry("training", colour)


PLOT = WeightsPlot
