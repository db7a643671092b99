"""The Training view."""

from __future__ import annotations

import numpy as np

from linviz.analysis.views.calculator import evenly_spaced, round_span
from linviz.analysis.views.training import TrainingCalculator, TrainingCurve
from linviz.arrays import Floats
from linviz.plots.painter import Painter
from linviz.plots.plot import AxesSpec
from linviz.plots.ticks import powers_of_ten
from linviz.plots.views.view_plot import ViewPlot
from linviz.scene.display import Limits

_MAX_STEP_MARKS = 40


class TrainingPlot(ViewPlot[TrainingCurve]):
    """Draws the loss, or the count of mistakes, at each step of training."""

    calculator = TrainingCalculator

    def frame_of(self, view_data: TrainingCurve) -> AxesSpec:
        last, heights = max(float(view_data.steps[-1]), 1.0), view_data.heights
        up = round_span(heights if view_data.logarithmic else np.append(heights, 0.0), 0.03)
        if not view_data.logarithmic:
            up = -0.04 * up[1], up[1]
        whole = tuple((step, f"{step}") for step in range(int(last) + 1)) if last < 6 else None
        ticks = powers_of_ten(up) if view_data.logarithmic else None
        return AxesSpec(Limits((-0.03 * last, 1.03 * last), up), "step", view_data.name, whole, ticks)

    def draw(self, painter: Painter, view_data: TrainingCurve) -> None:
        style, record, pixels = self.style, view_data.record, painter.at(view_data.steps, view_data.heights)
        walked = pixels if view_data.result.step is None else pixels[: record + 1]
        jagged = int(np.count_nonzero(np.diff(view_data.heights) > 0)) > _MAX_STEP_MARKS
        _draw_curve(painter, pixels[len(walked) - 1 :], style.faint, 1.2, jagged)
        painter.line(painter.at(view_data.steps[record], self.frame.limits.y), style.accent, 0.8, alpha=0.5)
        _draw_curve(painter, walked, style.foreground, 1.8, jagged)
        if len(pixels) <= _MAX_STEP_MARKS:
            painter.markers(walked, "o", 4.5, style.foreground)
        with painter.unclipped():
            painter.markers(pixels[record : record + 1], "o", 9, style.background, style.accent, 2.2)


def _draw_curve(painter: Painter, pixels: Floats, colour: str, width: float, jagged: bool) -> None:
    """Where several jagged steps share a point's width, the band that they cover is quicker and clearer."""
    count = int((pixels[-1, 0] - pixels[0, 0]) / painter.point / 1.5)
    if not (jagged and 2 <= count < len(pixels) / 3):
        painter.line(pixels, colour, 0.7 if jagged else width)
        return
    starts = evenly_spaced(len(pixels), count)
    low, high = (extreme.reduceat(pixels[:, 1], starts) for extreme in (np.fmin, np.fmax))
    edges = np.column_stack([pixels[starts, 0], low - 0.5]), np.column_stack([pixels[starts, 0], high + 0.5])
    painter.fill(np.vstack([edges[0], edges[1][::-1]]), colour, 0.7)


PLOT = TrainingPlot
