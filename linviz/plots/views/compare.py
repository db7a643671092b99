"""The Compare view: a table of errors, with a bar for each."""

from __future__ import annotations

import math

import numpy as np

from linviz.analysis.numbers import number, percent
from linviz.analysis.scoring import Scorer
from linviz.analysis.views.compare import CompareCalculator, ComparisonData
from linviz.plots.painter import Painter
from linviz.plots.plot import BARE, AxesSpec
from linviz.plots.text import elided
from linviz.plots.views.view_plot import ViewPlot
from linviz.wording import shorten

_TALLEST_ROW = 3.0  # ems
_ROW_WITH_BAR = 2.0


def cells(view_data: ComparisonData) -> list[list[str]]:
    """Return the table as text: its headings, then a row for each line."""
    is_classifier, tested = view_data.result.scene.model.is_classifier, bool(view_data.counts[1])
    measure = Scorer.of(view_data.result.scene).name
    if tested:
        table = [[measure, "training", "test"]]
    else:
        table = [["", measure, "accuracy"] if is_classifier else ["", measure]]
    for line in view_data.lines:
        scores = [
            "–" if s is None else f"{s:,.0f}" if is_classifier else number(s) for s in (line.train, line.test)
        ]
        if not tested:
            correct = percent(None if line.train is None else 1 - line.train / view_data.counts[0])
            scores[1:] = [correct] if is_classifier else []
        table.append([" · ".join(filter(None, [line.title, line.remark])), *scores])
    return table


class ComparePlot(ViewPlot[ComparisonData]):
    """Draws a table of each line's error, with bars."""

    calculator = CompareCalculator

    def frame_of(self, view_data: ComparisonData) -> AxesSpec:
        return AxesSpec(BARE.limits, visible=False)

    def draw(self, painter: Painter, view_data: ComparisonData) -> None:
        style, box, em, table = self.style, painter.box, painter.em, cells(view_data)
        height = min(_TALLEST_ROW * em, (box.height - 1.7 * em) / len(view_data.lines))
        scale = min(0.95, math.floor(height / em / 1.3 * 10) / 10)
        widths = [
            max(painter.text_size(row[c], scale)[0] for row in table) + em for c in range(1, len(table[0]))
        ]
        rights = box.x1 - 0.3 * em - np.cumsum([0, *widths[:0:-1]])[::-1]
        left, room = box.x0 + 2.6 * em, box.width - 2.9 * em - sum(widths)
        counts = view_data.counts if view_data.result.scene.model.is_classifier else (1, 1)
        errors = [
            [
                0.0 if s is None or not math.isfinite(s) else s / max(n, 1)
                for s, n in zip((line.train, line.test), counts, strict=True)
            ]
            for line in view_data.lines
        ]
        longest = max(map(max, errors)) or 1.0

        top = box.y1 - 1.6 * em
        bars = 0 if height < _ROW_WITH_BAR * em else 2 if view_data.counts[1] else 1  # in each row
        for text, right in zip(table[0][1:], rights, strict=True):
            painter.text((right, top + 0.8 * em), text, style.muted, (1, 0.5), scale)
        painter.text((box.x0 + 0.3 * em, top + 0.8 * em), table[0][0], style.muted, scale=scale)
        painter.line(np.array([(box.x0, top), (box.x1, top)]), style.faint, 0.8)
        for index, (row, error) in enumerate(zip(table[1:], errors, strict=True)):
            colour, dashes = style.other_line(index - 1) if index else (style.foreground, ())
            y = top - index * height - height / 2 + (0.3 * em if bars else 0)
            painter.line(np.array([(box.x0 + 0.3 * em, y), (left - 0.4 * em, y)]), colour, 1.8, dashes)
            painter.text((left, y), elided(shorten(row[0], 200), room / em / scale), scale=scale)
            for text, right in zip(row[1:], rights, strict=True):
                painter.text((right, y), text, anchor=(1, 0.5), scale=scale)
            for part in range(bars):
                level = y - (0.85 + 0.3 * part) * em
                ends = np.array([(left, level), (left + room * error[part] / longest, level)])
                painter.line(ends, colour, 2.2, alpha=0.3 if part else 0.75)


PLOT = ComparePlot
