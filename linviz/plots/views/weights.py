"""The Weights view."""

from __future__ import annotations

from linviz.analysis.views.weights import Weights, WeightsStudy
from linviz.plots.legend import Entry, paint_legend
from linviz.plots.painter import Painter
from linviz.plots.plot import Frame
from linviz.plots.style import blend
from linviz.plots.views.view_plot import ViewPlot

_VALLEY = "#2a9d8f"
_PATH = "#c1272d"
_MOST_STEP_MARKS = 80
_ROOM_FOR_KEY = 22  # ems of width


class WeightsPlot(ViewPlot[Weights]):
    study = WeightsStudy

    def frame_of(self, finding: Weights) -> Frame:
        return Frame(finding.limits, *finding.names)

    def draw(self, painter: Painter, finding: Weights) -> None:
        style, result, entries = self.style, finding.result, []
        for place, band in enumerate(finding.bands):
            if len(band):
                depth = 1 - place / (len(finding.bands) - 1)
                painter.fill(painter.at(*band.T), blend(style.paper, _VALLEY, 0.04 + 0.74 * depth**1.3))
        painter.line(painter.at(*finding.contours.T), style.solid(_VALLEY), 0.5, alpha=0.6)
        if finding.path is not None and not result.by_hand:
            pixels, colour = painter.at(*finding.path.T), style.solid(_PATH)
            walked = pixels if result.step is None else pixels[: result.step + 1]
            if len(walked) < len(pixels):
                painter.line(pixels[len(walked) - 1 :], colour, 1.0, alpha=0.3)
            painter.line(walked, colour, 1.4)
            painter.markers(walked[:_MOST_STEP_MARKS], "o", 3.2, colour)
            painter.markers(pixels[:1], "s", 6.5, style.paper, colour, 1.4)
            entries.append(Entry("training", colour))
        if finding.best is not None:
            painter.markers(painter.at(*finding.best), "*", 8.5, style.ink, style.paper, 0.6)
            entries.append(Entry(finding.best_name, style.ink, shape="*"))
        if finding.here is not None:
            with painter.unclipped():
                pixel = painter.at(*finding.here).clip(painter.box.p0, painter.box.p1)
                painter.markers(pixel, "o", 14, None, style.paper, 3.6)
                painter.markers(pixel, "o", 14, None, style.accent, 2)
            entries.append(
                Entry("my line" if result.by_hand else "on show", style.accent, shape="o", hollow=True)
            )
        if painter.box.width > _ROOM_FOR_KEY * painter.em:
            paint_legend(painter, entries, (1, 1), 0.85)


PLOT = WeightsPlot
