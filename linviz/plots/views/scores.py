"""The Scores view."""

from __future__ import annotations

import numpy as np

from linviz.analysis.numbers import MINUS, number
from linviz.analysis.summary import distinct_parts
from linviz.analysis.views.robustness import huber_delta, residual_loss_curves, robust_weights
from linviz.analysis.views.scores import ScoresCalculator, loss_curves
from linviz.analysis.views.scores_data import MAX_RINGS, ScoresData
from linviz.arrays import Floats, Ints
from linviz.plots.jitter import spread_over_level
from linviz.plots.legend import LegendEntry, paint_legend
from linviz.plots.painter import Painter, segments
from linviz.plots.plot import AxesSpec, Ticks
from linviz.plots.shading import output_class_colours
from linviz.plots.text import printable
from linviz.plots.ticks import axis_ticks
from linviz.plots.views.view_plot import ViewPlot, rectangle
from linviz.wording import shorten

_SAMPLES = 240
_MAX_STEMS = 200
_ANGLE_TICKS = tuple((angle, f"{angle}°") for angle in range(0, 361, 90))
_LEGEND_PLACES = {
    "loss": (1.0, 1.0),
    "residual-loss": (0.5, 1.0),
    "probability": (0.5, 1.0),
}  # where no curve runs


class ScoresPlot(ViewPlot[ScoresData]):
    """Draws the points by score, by loss or by residual."""

    calculator = ScoresCalculator

    def frame_of(self, view_data: ScoresData) -> AxesSpec:
        fit = view_data.result.shown
        ticks: Ticks | None = None
        if view_data.kind == "leads" and fit is not None:
            names = reversed(distinct_parts(fit.output_classes))
            ticks = tuple((row, shorten(printable(name), 12)) for row, name in enumerate(names))
        if view_data.kind == "curve" and fit is not None and fit.levels is not None:
            levels = np.linspace(*fit.levels, 5 if self.tick_counts[1] > 4 or self.on_page else 3).tolist()
            ticks = tuple((level, f"{level:.4g}".replace("-", MINUS)) for level in levels)
        x_ticks: Ticks | None = _ANGLE_TICKS if view_data.kind == "angle" else None
        if (variable := view_data.x_variable) is not None:
            column = view_data.result.scene.data[variable.column]
            x_ticks = axis_ticks(column, variable, view_data.limits.x, self.tick_counts[0])
        return AxesSpec(view_data.limits, *view_data.names, x_ticks, ticks)

    def drawn_rows(self, view_data: ScoresData) -> tuple[Ints, Floats, Floats]:
        return view_data.drawn_rows, *self._coordinates(view_data, view_data.drawn_rows)

    def _coordinates(self, view_data: ScoresData, rows: Ints) -> tuple[Floats, Floats]:
        """Return the coordinates of some rows, clipped to the edge of the axes."""
        (x, y), result = view_data.coordinates(rows), view_data.result
        if view_data.x_variable is not None and view_data.x_variable.categorical:
            x = spread_over_level(x, result.scene.data.ids[result.rows.in_table[rows]])
        return x.clip(*self.frame.limits.x), y.clip(*self.frame.limits.y)

    def draw(self, painter: Painter, view_data: ScoresData) -> None:
        result, size = view_data.result, self.point_size(len(view_data.drawn_rows))
        pixels = painter.at(*self._coordinates(view_data, view_data.drawn_rows))
        entries = self.class_entries(result)
        self._draw_guides(painter, view_data)
        if view_data.kind == "curve":
            self._draw_curve(painter, view_data)
        elif view_data.kind == "leads":
            entries = []
            self._draw_rows(painter, view_data)
        elif view_data.kind == "loss":
            entries = self._draw_losses(painter, view_data) + entries
        elif view_data.curves:
            entries = self._draw_curves(painter, view_data) + (entries if len(pixels) else [])
        elif view_data.kind == "residual-loss":
            entries = self._draw_residual_losses(painter, view_data) + entries
        elif view_data.kind == "residual-weight":
            self._draw_weights(painter, view_data)
        elif view_data.kind == "calibration":
            entries = self._draw_calibration(painter, view_data)
        elif view_data.kind == "residuals":
            self._draw_zero(painter, pixels)
            entries = self._draw_delta(painter, view_data) + entries
        with painter.unclipped():
            self.paint_points(painter, result, view_data.drawn_rows, pixels, size)
            if len(view_data.flagged) <= MAX_RINGS:
                rings = painter.at(*self._coordinates(view_data, view_data.flagged))
                painter.markers(rings, "o", size * 1.8, None, self.style.foreground, size / 9)
            self.paint_selection(
                painter, result, painter.at(*self._coordinates(view_data, self.selected)), size
            )
        paint_legend(painter, entries, _LEGEND_PLACES.get(view_data.kind, (0, 1)), 0.85)

    def _draw_guides(self, painter: Painter, view_data: ScoresData) -> None:
        for guide in view_data.guides:
            ends = painter.at(guide.xs, guide.ys)
            painter.line(ends, self.style.muted, 1, (4, 3))
            if guide.label and painter.box.padded(1).contains(*ends[1]):
                painter.label(ends[1], guide.label, self.style.muted, 0.8)

    def _draw_curves(self, painter: Painter, view_data: ScoresData) -> list[LegendEntry]:
        style, colours, entries = self.style, output_class_colours(view_data.result), []
        if view_data.kind == "term":
            painter.fill(rectangle(painter, painter.box.x0, painter.at(0.0, 0.0)[0, 0]), style.faint, 0.18)
        for xs, ys, label, output_class in view_data.curves:
            colour = style.foreground if output_class is None else style.solid(colours[output_class])
            painter.line(painter.at(xs, ys), colour, 1.8)
            if label:
                entries.append(LegendEntry(label, colour))
        for peak in view_data.peaks:
            painter.markers(painter.at(*peak), "^", 7, style.foreground)
            painter.label(painter.at(*peak)[0], number(peak[1]), scale=0.9, optional=True)
        if view_data.handle is not None:
            painter.markers(painter.at(*view_data.handle), "o", 13, None, style.accent, 2)
        return entries

    def _draw_calibration(self, painter: Painter, view_data: ScoresData) -> list[LegendEntry]:
        result, entries = view_data.result, []
        assert result.shown is not None
        for curve in view_data.calibration:
            colour = self.style.solid(output_class_colours(result)[curve.output_class])
            low, high = (painter.at(curve.predicted, ends) for ends in (curve.low, curve.high))
            pixels = painter.at(curve.predicted, curve.observed)
            painter.line(segments(low, high), colour, 1.2, alpha=0.45)
            painter.line(pixels, colour, 1.5)
            painter.markers(pixels, "o", 5.5, colour)
            entries.append(
                LegendEntry(shorten(result.shown.output_classes[curve.output_class], 16), colour, shape="o")
            )
        return entries

    def _draw_curve(self, painter: Painter, view_data: ScoresData) -> None:
        result, limits, style = view_data.result, self.frame.limits, self.style
        assert result.shown is not None
        assert result.threshold is not None
        crossing = painter.at(result.cutoff, result.threshold)
        cutoff = float(np.clip(crossing[0, 0], *painter.box.intervalx))
        for edge, colour in zip(painter.box.intervalx, output_class_colours(result), strict=True):
            painter.fill(rectangle(painter, edge, cutoff), style.tint(colour), 0.55)
        painter.line(painter.at(limits.x, result.threshold), style.muted, 1, (3, 3))
        painter.line(painter.at(result.cutoff, limits.y), style.muted, 1)
        bend = np.linspace(-8, 8, _SAMPLES // 3)  # where a sigmoid needs its samples, however wide the axis
        scores = np.union1d(np.linspace(*limits.x, _SAMPLES // 3), bend.clip(*limits.x))
        painter.line(painter.at(scores, result.shown.outputs(scores)), style.foreground, 1.8)
        handle = crossing.clip(painter.box.p0, painter.box.p1)
        with painter.unclipped():
            painter.markers(handle, "o", 8.5, style.background, style.accent, 2)

    def _draw_rows(self, painter: Painter, view_data: ScoresData) -> None:
        result, style = view_data.result, self.style
        assert result.shown is not None
        zero = painter.at(0.0, self.frame.limits.y)
        painter.fill(rectangle(painter, painter.box.x0, zero[0, 0]), style.faint, 0.18)
        painter.line(zero, style.muted, 1)
        for row in range(len(result.shown.output_classes)):
            painter.line(painter.at(self.frame.limits.x, row), style.faint, 0.6)

    def _draw_losses(self, painter: Painter, view_data: ScoresData) -> list[LegendEntry]:
        assert view_data.result.shown is not None
        limits, style = self.frame.limits, self.style
        painter.fill(rectangle(painter, painter.box.x0, painter.at(0.0, 0.0)[0, 0]), style.faint, 0.18)
        corners = np.append(np.linspace(-4, 5, 46), [-1e-9, 0.0, 1.0])
        margins = np.union1d(np.linspace(*limits.x, _SAMPLES // 3), corners)
        return self._draw_loss_curves(painter, margins, loss_curves(view_data.result.shown, margins))

    def _draw_residual_losses(self, painter: Painter, view_data: ScoresData) -> list[LegendEntry]:
        assert view_data.result.shown is not None
        residuals = np.union1d(np.linspace(*self.frame.limits.x, _SAMPLES // 2), [0.0])
        return self._draw_loss_curves(
            painter, residuals, residual_loss_curves(view_data.result.shown, residuals)
        )

    def _draw_loss_curves(
        self, painter: Painter, across: Floats, curves: dict[str, tuple[Floats, bool]]
    ) -> list[LegendEntry]:
        style, entries = self.style, []
        for index, (name, (losses, own)) in sorted(enumerate(curves.items()), key=lambda item: item[1][1][1]):
            colour, dashes = (style.foreground, ()) if own else style.other_line(index)
            painter.line(painter.at(across, losses), colour, 2.0 if own else 1.2, dashes)
            entries.append(LegendEntry(name, colour, dashes))
        return entries

    def _draw_weights(self, painter: Painter, view_data: ScoresData) -> None:
        fit, limits = view_data.result.shown, self.frame.limits
        assert fit is not None
        # Dense near 0, where the weight changes fastest.
        spread = np.geomspace(1e-6, 1, _SAMPLES // 2) * limits.size[0]
        delta = huber_delta(fit) or 0.0
        residuals = np.union1d(np.append(spread, -spread), [-delta, delta]).clip(*limits.x)
        painter.line(painter.at(0.0, limits.y), self.style.faint, 1)
        painter.line(painter.at(residuals, robust_weights(fit, residuals)), self.style.foreground, 1.8)

    def _draw_delta(self, painter: Painter, view_data: ScoresData) -> list[LegendEntry]:
        assert view_data.result.shown is not None
        delta = huber_delta(view_data.result.shown)
        if not delta:
            return []
        entry = LegendEntry("±δ", self.style.muted, (3, 3))
        for level in (-delta, delta):
            painter.line(painter.at(self.frame.limits.x, level), entry.colour, 1, entry.dashes)
        return [entry]

    def _draw_zero(self, painter: Painter, pixels: Floats) -> None:
        zero = painter.at(self.frame.limits.x, 0.0)
        if len(pixels) <= _MAX_STEMS:
            feet = np.column_stack([pixels[:, 0], np.full(len(pixels), zero[0, 1])])
            painter.line(segments(pixels, feet), self.style.faint, 0.8)
        painter.line(zero, self.style.foreground, 1.6)


PLOT = ScoresPlot
