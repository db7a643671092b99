"""The Path view."""

from __future__ import annotations

import numpy as np

from linviz.analysis.views.calculator import round_span
from linviz.analysis.views.path import PathCalculator, PathData
from linviz.arrays import Floats, Ints
from linviz.plots.painter import Painter
from linviz.plots.plot import AxesSpec
from linviz.plots.ticks import powers_of_ten
from linviz.plots.views.view_plot import ViewPlot
from linviz.scene.display import COLOURS, Limits
from linviz.solver import OPTIONS
from linviz.wording import shorten

_TEXT = 0.85  # the size of the names
_LINE = 1.15  # ems from one name to the next
_LETTER = 0.52  # ems
_MOST_ROOM = 0.34  # the share of the axes' width that the names may take


class PathPlot(ViewPlot[PathData]):
    """Draws each weight against λ, with its name to the left. A curve ends where its weight is exactly 0."""

    calculator = PathCalculator

    def frame_of(self, view_data: PathData) -> AxesSpec:
        axis, share = view_data.axis, (self._letters(view_data) * _LETTER + 1.8) * self.em / self.size[0]
        length, share = axis.decades[1] - axis.zero, min(share, 0.6)
        across = axis.zero - length * share / (1 - share), axis.decades[1] + 0.02 * length
        up = round_span(np.concatenate([[0.0], view_data.weights.ravel(), view_data.fitted]), 0.05)
        ticks = powers_of_ten(axis.decades, max(2, int(self.size[0] * (1 - share) / self.em / 3.4)))
        ticks = tuple(
            tick
            for tick in ticks
            if (tick[0] - axis.zero) / length * (1 - share) * self.size[0] > 1.9 * self.em
        )
        name = "standardised weight" if view_data.standardized else "weight"
        return AxesSpec(Limits(across, up), OPTIONS[view_data.option].label, name, ((axis.zero, "0"), *ticks))

    def _letters(self, view_data: PathData) -> int:
        """Return how many letters of a name have room."""
        room = int(_MOST_ROOM * self.size[0] / self.em / _LETTER)
        return min(max(map(len, view_data.names)), max(room, 5))

    def _named(self, view_data: PathData) -> Ints:
        """Return the weights that get a colour and a name: the largest along the path, in their order."""
        count = min(len(COLOURS), max(1, int(self.size[1] / self.em / _LINE)))
        return np.sort(np.argsort(-np.nansum(np.abs(view_data.weights), axis=0), kind="stable")[:count])

    def draw(self, painter: Painter, view_data: PathData) -> None:
        style, axis, xs, named = self.style, view_data.axis, view_data.positions, self._named(view_data)
        own = axis.position(view_data.strength)
        painter.line(painter.at((axis.zero, self.frame.limits.x[1]), 0), style.faint, 0.8)
        painter.line(painter.at(own, self.frame.limits.y), style.accent, 7, alpha=0.16)
        painter.line(painter.at(own, self.frame.limits.y), style.accent, 1.0)

        # A weight is drawn up to the strength at which it is 0, so the curves do not pile up on the axis.
        nonzero = np.pad(view_data.weights != 0, ((1, 1), (0, 0)))
        curves = np.where(nonzero[:-2] | nonzero[1:-1] | nonzero[2:], view_data.weights, np.nan)
        others = np.delete(curves, named, axis=1)[1:].T
        gapped = np.pad(others, ((0, 0), (0, 1)), constant_values=np.nan).ravel()
        painter.line(painter.at(np.tile(np.append(xs[1:], 0), len(others)), gapped), style.faint, 0.7)
        colours = [style.solid(colour) for colour in COLOURS[: len(named)]]
        for curve, colour in zip(curves.T[named], colours, strict=True):
            pixels = painter.at(xs, curve)
            painter.line(pixels[:2], colour, 1.3, (1, 1.6))
            painter.line(pixels[1:], colour, 1.6)
            painter.markers(pixels[:1], "o", 3.5, colour)
            painter.markers(pixels[curve == 0], "o", 4.6, style.background, colour, 1.2)
        for weight, colour in zip(view_data.fitted[named], colours, strict=True):
            if weight:
                painter.markers(painter.at(own, weight), "o", 7, colour, style.background)
        self._draw_names(painter, view_data, named, colours)

    def _draw_names(self, painter: Painter, view_data: PathData, named: Ints, colours: list[str]) -> None:
        """Name each curve where it starts. A weight that is 0 in the fit has its name struck out."""
        weights, em, letters = view_data.weights[:, named], painter.em, self._letters(view_data)
        firsts = weights[np.isfinite(weights).argmax(axis=0), np.arange(len(named))]
        starts = painter.at(view_data.axis.zero, np.nan_to_num(firsts))
        heights = _spread(starts[:, 1], _LINE * em, painter.box.y0 + em / 2, painter.box.y1 - em / 2)
        for index, colour, start, y in zip(named, colours, starts, heights, strict=True):
            text, x = _short_name(view_data.names[index], letters), start[0] - 1.1 * em
            painter.line(np.array([(x + 0.2 * em, y), start - (0.25 * em, 0)]), colour, 0.6, alpha=0.6)
            painter.text((x, y), text, colour, (1, 0.5), _TEXT)
            if not view_data.fitted[index]:
                width = painter.text_size(text, _TEXT)[0]
                painter.line(np.array([(x - width, y), (x, y)]), colour, 0.7, alpha=0.7)


def _short_name(name: str, letters: int) -> str:
    """Shorten a weight's name. A category's column gives way before its level, which tells weights apart."""
    column, bracket, level = name.partition("[")
    room = letters - len(bracket + level)
    if level and room < min(len(column), 4):
        return shorten(level.replace("]", "", 1), letters)
    return shorten(column, room) + bracket + level


def _spread(heights: Floats, gap: float, low: float, high: float) -> Floats:
    """Move heights a little, so that they keep their order, lie `gap` apart and stay within bounds."""
    order, steps = np.argsort(heights, kind="stable"), gap * np.arange(len(heights))
    packed = heights[order] - steps
    rising = (np.maximum.accumulate(packed) + np.minimum.accumulate(packed[::-1])[::-1]) / 2
    spread = np.empty(len(heights))
    spread[order] = rising.clip(low, high - steps[-1]) + steps
    return spread


PLOT = PathPlot
