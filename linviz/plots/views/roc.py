"""The ROC view."""

from __future__ import annotations

import numpy as np

from linviz.analysis.views.calculator import sample_rows
from linviz.analysis.views.roc import RocCalculator, RocCurve, RocData
from linviz.arrays import Floats, Ints
from linviz.plots.legend import LegendEntry, paint_legend
from linviz.plots.painter import Painter
from linviz.plots.plot import AxesSpec
from linviz.plots.shading import output_class_colours
from linviz.plots.views.view_plot import ViewPlot
from linviz.scene.display import Limits

_LIMITS = Limits((-0.04, 1.04), (-0.05, 1.05))
_DASHES = (3.0, 1.5)


class RocPlot(ViewPlot[RocData]):
    """Draws the ROC or the precision-recall curves, and the threshold in use."""

    calculator = RocCalculator

    def frame_of(self, view_data: RocData) -> AxesSpec:
        names = (
            ("recall", "precision") if view_data.precision_recall else ("false positive rate", "recall (TPR)")
        )
        return AxesSpec(_LIMITS, *names)

    def drawn_rows(self, view_data: RocData) -> tuple[Ints, Floats, Floats]:
        if view_data.result.threshold is None:
            return super().drawn_rows(view_data)
        rows = sample_rows(view_data.result.rows.used)
        x, y = view_data.coordinates_of(rows).T
        return rows, x, y

    def draw(self, painter: Painter, view_data: RocData) -> None:
        result, style, first = view_data.result, self.style, view_data.curves[0]
        colours, entries = output_class_colours(result), []
        if not view_data.precision_recall:
            painter.line(painter.at((0, 1), (0, 1)), style.faint, 1, (3, 3))
        elif first.outcome is None:
            counts = first.threshold_curve
            prevalence = counts.true_positives[-1] / (counts.true_positives[-1] + counts.false_positives[-1])
            painter.line(painter.at((0, 1), prevalence), style.faint, 1, (3, 3))
        for curve in view_data.curves:
            pixels = painter.at(*_path(curve, view_data.precision_recall).T)
            colour = style.foreground if curve.outcome is None else style.solid(colours[curve.outcome])
            colour, dashes = (style.muted, _DASHES) if curve.held_out else (colour, ())
            if curve is first and curve.outcome is None:
                painter.fill(np.vstack([pixels, painter.at((1, 0), 0.0)]), style.solid(colours[1]), 0.12)
            painter.line(pixels, colour, 1.4 if curve.held_out else 1.9, dashes)
            named = curve.name if curve.outcome is None else f"{curve.name} · {view_data.area_of(curve)}"
            entries.append(LegendEntry(named, colour, dashes))
        if len(entries) > 1:
            fits = painter.box.height / painter.em / (1.4 * len(entries) + 1.6)
            corner = (0, 0) if view_data.precision_recall else (1, 0)
            paint_legend(painter, entries, corner, 0.85 if fits > 0.85 else 0.6)
        if result.threshold is None:
            return
        with painter.unclipped():
            self.paint_selection(
                painter, result, painter.at(*view_data.coordinates_of(self.selected).T), self.point_size(1)
            )
            for curve in view_data.curves[::-1]:
                operating_point = np.array([curve.threshold_curve.operating_point_at(result.cutoff)])
                pixel = painter.at(
                    *curve.threshold_curve.coordinates(operating_point, view_data.precision_recall).T
                )
                size, colour = (6, style.muted) if curve.held_out else (9, style.accent)
                painter.markers(pixel, "o", size, style.background, colour, size / 4)


def _path(curve: RocCurve, precision_recall: bool) -> Floats:
    """Return a curve's path. Precision is drawn in steps, so that its area is the average precision."""
    coordinates = curve.threshold_curve.coordinates(curve.threshold_curve.drawn, precision_recall)
    if not precision_recall:
        return coordinates
    return np.column_stack([coordinates[:, 0].repeat(2)[:-1], coordinates[:, 1].repeat(2)[1:]])


PLOT = RocPlot
