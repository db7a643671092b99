"""The Scores view."""

from __future__ import annotations

import numpy as np

from linviz.analysis.numbers import MINUS
from linviz.analysis.views.scores import Scores, ScoresStudy, loss_curves
from linviz.arrays import Floats, Ints
from linviz.plots.legend import Entry, paint_legend
from linviz.plots.painter import Painter, segments
from linviz.plots.plot import Frame, Ticks
from linviz.plots.shading import outcome_colours
from linviz.plots.views.view_plot import ViewPlot, rectangle
from linviz.wording import short

_SAMPLES = 240
_MOST_STEMS, _MOST_RINGS = 200, 40


class ScoresPlot(ViewPlot[Scores]):
    study = ScoresStudy

    def frame_of(self, finding: Scores) -> Frame:
        fit = finding.result.shown
        ticks: Ticks | None = () if finding.kind == "leads" else None
        if finding.kind == "curve" and fit is not None and fit.levels is not None:
            levels = np.linspace(*fit.levels, 3).tolist()
            ticks = tuple((level, f"{level:.4g}".replace("-", MINUS)) for level in levels)
        return Frame(finding.limits, *finding.names, y_ticks=ticks)

    def _box(self, visible: bool) -> tuple[int, int, int, int]:
        left, bottom, width, height = super()._box(visible)
        spare = left - round(self.em) if visible and self.frame.y_ticks == () else 0
        return left - spare, bottom, width + spare, height

    def dots(self, finding: Scores) -> tuple[Ints, Floats, Floats]:
        return finding.dots, *self._places(finding, finding.dots)

    def _places(self, finding: Scores, rows: Ints) -> tuple[Floats, Floats]:
        """A point beyond the axes waits at their edge."""
        x, y = finding.places(rows)
        return x.clip(*self.frame.limits.x), y.clip(*self.frame.limits.y)

    def draw(self, painter: Painter, finding: Scores) -> None:
        result, size = finding.result, self.dot_size(len(finding.dots))
        pixels = painter.at(*self._places(finding, finding.dots))
        entries = self.class_entries(result)
        if finding.kind == "curve":
            self._draw_curve(painter, finding)
        elif finding.kind == "leads":
            entries = []
            self._draw_rows(painter, finding)
        elif finding.kind == "loss":
            entries = self._draw_losses(painter, finding) + entries
        else:
            self._draw_zero(painter, pixels)
        paint_legend(painter, entries, (1, 1) if finding.kind == "loss" else (0, 1), 0.85)
        with painter.unclipped():
            self.paint_dots(painter, result, finding.dots, pixels, size)
            if len(finding.ringed) <= _MOST_RINGS:
                rings = painter.at(*self._places(finding, finding.ringed))
                painter.markers(rings, "o", size * 1.8, None, self.style.ink, size / 9)
            self.paint_selection(painter, result, painter.at(*self._places(finding, self.selected)), size)

    def _draw_curve(self, painter: Painter, finding: Scores) -> None:
        result, limits, style = finding.result, self.frame.limits, self.style
        assert result.shown is not None
        assert result.threshold is not None
        crossing = painter.at(result.cut, result.threshold)
        cut = float(np.clip(crossing[0, 0], *painter.box.intervalx))
        for edge, colour in zip(painter.box.intervalx, outcome_colours(result), strict=True):
            painter.fill(rectangle(painter, edge, cut), style.tint(colour), 0.55)
        painter.line(painter.at(limits.x, result.threshold), style.muted, 1, (3, 3))
        painter.line(painter.at(result.cut, limits.y), style.muted, 1)
        bend = np.linspace(-8, 8, _SAMPLES // 3)  # where a sigmoid needs its samples, however wide the axis
        scores = np.union1d(np.linspace(*limits.x, _SAMPLES // 3), bend.clip(*limits.x))
        painter.line(painter.at(scores, result.shown.outputs(scores)), style.ink, 1.8)
        handle = crossing.clip(painter.box.p0, painter.box.p1)
        with painter.unclipped():
            painter.markers(handle, "o", 8.5, style.paper, style.accent, 2)

    def _draw_rows(self, painter: Painter, finding: Scores) -> None:
        result, style = finding.result, self.style
        assert result.shown is not None
        zero = painter.at(0.0, self.frame.limits.y)
        painter.fill(rectangle(painter, painter.box.x0, zero[0, 0]), style.faint, 0.18)
        painter.line(zero, style.muted, 1)
        for row, name in enumerate(reversed(result.shown.outcomes)):
            track = painter.at(self.frame.limits.x, row)
            painter.line(track, style.faint, 0.6)
            rise = np.clip(
                painter.box.height / len(result.shown.outcomes) - 1.6 * painter.em, 0, painter.em / 2
            )
            painter.text(track[0] + (0.3 * painter.em, rise), short(name, 16), style.muted, (0, 0), 0.85)

    def _draw_losses(self, painter: Painter, finding: Scores) -> list[Entry]:
        assert finding.result.shown is not None
        limits, style, entries = self.frame.limits, self.style, []
        painter.fill(rectangle(painter, painter.box.x0, painter.at(0.0, 0.0)[0, 0]), style.faint, 0.18)
        corners = np.append(np.linspace(-4, 5, 46), [-1e-9, 0.0, 1.0])
        margins = np.union1d(np.linspace(*limits.x, _SAMPLES // 3), corners)
        curves = loss_curves(finding.result.shown, margins)
        for place, (name, (losses, own)) in sorted(enumerate(curves.items()), key=lambda item: item[1][1][1]):
            colour, dashes = (style.ink, ()) if own else style.other_line(place)
            painter.line(painter.at(margins, losses), colour, 2.0 if own else 1.2, dashes)
            entries.append(Entry(name, colour, dashes))
        return entries

    def _draw_zero(self, painter: Painter, pixels: Floats) -> None:
        zero = painter.at(self.frame.limits.x, 0.0)
        if len(pixels) <= _MOST_STEMS:
            feet = np.column_stack([pixels[:, 0], np.full(len(pixels), zero[0, 1])])
            painter.line(segments(pixels, feet), self.style.faint, 0.8)
        painter.line(zero, self.style.ink, 1.6)


PLOT = ScoresPlot
