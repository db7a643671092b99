"""The ROC view."""

from __future__ import annotations

import numpy as np

from linviz.analysis.views.roc import Curve, Roc, RocStudy
from linviz.analysis.views.study import dots_of
from linviz.arrays import Floats, Ints
from linviz.plots.legend import Entry, paint_legend
from linviz.plots.painter import Painter
from linviz.plots.plot import Frame
from linviz.plots.shading import outcome_colours
from linviz.plots.views.view_plot import ViewPlot
from linviz.scene.display import Limits

_LIMITS = Limits((-0.04, 1.04), (-0.05, 1.05))
_TICKS = ((0.0, "0"), (0.5, "0.5"), (1.0, "1"))
_DASHES = (3.0, 1.5)


class RocPlot(ViewPlot[Roc]):
    study = RocStudy

    def frame_of(self, finding: Roc) -> Frame:
        names = (
            ("recall", "precision") if finding.precision_recall else ("false positive rate", "recall (TPR)")
        )
        return Frame(_LIMITS, *names, _TICKS, _TICKS)

    def dots(self, finding: Roc) -> tuple[Ints, Floats, Floats]:
        if finding.result.threshold is None:
            return super().dots(finding)
        rows = dots_of(finding.result.rows.used)
        x, y = finding.places_of(rows).T
        return rows, x, y

    def draw(self, painter: Painter, finding: Roc) -> None:
        result, style, first = finding.result, self.style, finding.curves[0]
        colours, entries = outcome_colours(result), []
        if not finding.precision_recall:
            painter.line(painter.at((0, 1), (0, 1)), style.faint, 1, (3, 3))
        elif first.outcome is None:
            hits, false_alarms = first.ranking.hits[-1], first.ranking.false_alarms[-1]
            painter.line(painter.at((0, 1), hits / (hits + false_alarms)), style.faint, 1, (3, 3))
        for curve in finding.curves:
            pixels = painter.at(*_path(curve, finding.precision_recall).T)
            colour = style.ink if curve.outcome is None else style.solid(colours[curve.outcome])
            colour, dashes = (style.muted, _DASHES) if curve.held_out else (colour, ())
            if curve is first and curve.outcome is None:
                painter.fill(np.vstack([pixels, painter.at((1, 0), 0.0)]), style.solid(colours[1]), 0.12)
            painter.line(pixels, colour, 1.4 if curve.held_out else 1.9, dashes)
            named = curve.name if curve.outcome is None else f"{curve.name} · {finding.area_of(curve)}"
            entries.append(Entry(named, colour, dashes))
        if len(entries) > 1:
            fits = painter.box.height / painter.em / (1.4 * len(entries) + 1.6)
            paint_legend(
                painter, entries, (0, 0) if finding.precision_recall else (1, 0), 0.85 if fits > 0.85 else 0.6
            )
        if result.threshold is None:
            return
        with painter.unclipped():
            self.paint_selection(
                painter, result, painter.at(*finding.places_of(self.selected).T), self.dot_size(1)
            )
            for curve in finding.curves[::-1]:
                corner = np.array([curve.ranking.corner_at(result.cut)])
                pixel = painter.at(*curve.ranking.places(corner, finding.precision_recall).T)
                size, colour = (6, style.muted) if curve.held_out else (9, style.accent)
                painter.markers(pixel, "o", size, style.paper, colour, size / 4)


def _path(curve: Curve, precision_recall: bool) -> Floats:
    """Precision is drawn in steps, so that the area beneath it is the average precision."""
    places = curve.ranking.places(curve.ranking.drawn, precision_recall)
    if not precision_recall:
        return places
    return np.column_stack([places[:, 0].repeat(2)[:-1], places[:, 1].repeat(2)[1:]])


PLOT = RocPlot
