"""An exported figure as a whole: the title and the equation above the plot, the legend, and notes below."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure, SubFigure

from linviz.plots.legend import Legend, LegendEntry
from linviz.plots.painter import Painter
from linviz.plots.plot import Live, painter_for
from linviz.plots.style import Style
from linviz.plots.text import LINE_HEIGHT, elided, wrapped

_MARGIN = 0.7  # ems
_LEGEND_SCALE = 0.95
_WIDE = 1.5  # width over height, from which the legend stands beside the plot
_LEAST_PLOT = np.array([15.0, 11.0])  # ems
_LEAST_SHARE = 0.5  # of the height, for the plot


@dataclass(frozen=True)
class TextBlock:
    """Text above or below the plot."""

    text: str
    scale: float = 1.0
    muted: bool = False
    most_lines: int | None = None  # after which it ends in an ellipsis


class FigurePage:
    """Shares a figure's room among its text, its legend and its plot, so that none covers another."""

    def __init__(
        self,
        figure: Figure,
        style: Style,
        above: Sequence[TextBlock],
        entries: Sequence[LegendEntry],
        below: Sequence[TextBlock],
    ) -> None:
        self._figure, self._style = figure, style
        self._em = em = style.text_size * figure.dpi / 72
        self._lines: list[tuple[float, str, TextBlock]] = []  # with the height of its top
        (width, height), margin = figure.bbox.size, _MARGIN * em
        top = self._set(above, height - margin) if above else height - margin / 2
        bottom = -self._set(below, 0, measure_only=True) + margin / 2 if below else 0.0
        self._set(below, bottom)
        points, right = style.text_size * _LEGEND_SCALE, width
        self._legend = Legend(entries, points, figure.dpi, width - 2 * margin)
        wide, high = self._legend.size
        if entries and width >= _WIDE * height and wide < 0.3 * width and high < top - bottom - 2 * em:
            right = width - wide - margin
            self._legend_corner = np.array([right, top - em - high])
        else:
            self._legend = Legend(entries, points, figure.dpi, width - 2 * margin, in_rows=True)
            top -= self._legend.size[1] + (0.3 * em if entries and above else 0)
            self._legend_corner = np.array([margin, top])
        self._plot = right, bottom, top

    def _set(self, paragraphs: Sequence[TextBlock], top: float, measure_only: bool = False) -> float:
        """Break paragraphs into lines from the height `top` down, and return the height at which they end."""
        width = self._figure.bbox.width / self._em - 2 * _MARGIN
        for paragraph in paragraphs:
            ems, most = width / paragraph.scale, paragraph.most_lines
            lines = wrapped(paragraph.text, ems)
            if most is not None and len(lines) > most:
                lines[most - 1 :] = [elided(" ".join(lines[most - 1 : most + 1]), ems)]
            for line in lines:
                if not measure_only:
                    self._lines.append((top, line, paragraph))
                top -= LINE_HEIGHT * self._em * paragraph.scale
        return top

    @property
    def has_room(self) -> bool:
        """Whether enough is left for the plot."""
        right, bottom, top = self._plot
        fills_enough = top - bottom >= _LEAST_SHARE * self._figure.bbox.height
        return bool(fills_enough and ((right, top - bottom) >= _LEAST_PLOT * self._em).all())

    def add_to_figure(self) -> SubFigure:
        """Put the text and the legend on the figure, and return the part of it that is left for the plot."""
        (right, bottom, top), (width, height) = self._plot, self._figure.bbox.size
        grid = self._figure.add_gridspec(
            3,
            2,
            height_ratios=(height - top, top - bottom, bottom),
            width_ratios=(right, width - right),
        )
        part = self._figure.add_subfigure(grid[1, 0])
        whole = self._figure.add_axes((0, 0, 1, 1))
        whole.set_axis_off()
        whole.add_artist(Live(lambda renderer: self._paint(painter_for(renderer, whole, self._style))))
        return part

    def _paint(self, painter: Painter) -> None:
        zoom = painter.em / self._em  # a preview or a PDF has another resolution
        for top, line, paragraph in self._lines:
            colour = self._style.muted if paragraph.muted else None
            painter.text((_MARGIN * painter.em, top * zoom), line, colour, (0, 1), paragraph.scale)
        self._legend.paint(painter, self._legend_corner * zoom)
