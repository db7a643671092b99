"""The Effects view."""

from __future__ import annotations

import math
import string
from functools import lru_cache

import numpy as np
from matplotlib.transforms import Bbox

from linviz.analysis.readout import format_held
from linviz.analysis.views.effects import (
    MAX_PANELS,
    Axis,
    Effect,
    EffectsCalculator,
    EffectsData,
    NumberAxis,
    current_feature,
)
from linviz.arrays import Floats
from linviz.plots.legend import LegendEntry, paint_legend
from linviz.plots.painter import Painter, segments
from linviz.plots.plot import AxesSpec, Ticks
from linviz.plots.text import LINE_HEIGHT, text_width
from linviz.plots.ticks import axis_ticks, round_ticks
from linviz.plots.views.view_plot import ViewPlot, rectangle
from linviz.scene.display import Limits
from linviz.scene.specification import Variable
from linviz.wording import shorten

# In ems.
HEADING = 2.1  # above a panel, for its feature's name and value
_TICKS, _GAP, _LEFT = 1.6, 0.8, 3.4
_NARROWEST_LEVEL = 2.2  # that has a label
_SMALLEST = (9.5, 7.5)  # a panel with its heading and ticks
_TALLEST = 1.25  # a panel's height over its width
_SMALL, _HEADLINE = 0.85, 1.08  # sizes of text
_PAGE_SIZES = (MAX_PANELS, 6, 4, 2)  # each divides MAX_PANELS, so that no page needs a second batch


class EffectsPlot(ViewPlot[EffectsData]):
    """Draws a panel for each feature, all on one vertical scale. Their axes are painted with each frame."""

    calculator = EffectsCalculator

    def frame_of(self, view_data: EffectsData) -> AxesSpec:
        return AxesSpec(Limits((0.0, 1.0), view_data.span), visible=False)

    @property
    def axis_names(self) -> tuple[str, ...]:
        panels = [] if self.view_data is None else self.panels(self.view_data)
        return tuple(effect.axis.variable.column for effect, _ in panels)

    def page_size(self, view_data: EffectsData) -> int:
        """Return how many panels have room at once."""
        across, down = (np.divide(self._room(view_data).size, self.em) // _SMALLEST).clip(1)
        count = len(view_data.result.scene.features)
        return next((size for size in _PAGE_SIZES if min(size, count) <= across * down), 1)

    def panels(self, view_data: EffectsData) -> list[tuple[Effect, Bbox]]:
        """Return the effects on the current feature's page, each with the pixels of its axes."""
        scene, em = view_data.result.scene, self.em
        size, room = self.page_size(view_data), self._room(view_data)
        effects = [e for e in view_data.effects if e.feature // size == current_feature(scene) // size]
        across, down = _grid(min(size, len(scene.features)), room.width / em, room.height / em)
        width = room.width / across
        height = min(room.height / down, _TALLEST * width + (HEADING + _TICKS) * em)
        corners = [(room.x0 + i % across * width, room.y1 - (i // across + 1) * height) for i in range(size)]
        inner = max(width - _GAP * em, 1), max(height - (HEADING + _TICKS) * em, 1)
        return [
            (effect, Bbox.from_bounds(round(x), round(y + _TICKS * em), *map(round, inner)))
            for effect, (x, y) in zip(effects, corners, strict=False)
        ]

    def value_width(self, effect: Effect, box: Bbox) -> float:
        """Return the pixels that the right of a panel's heading keeps for the window's input."""
        is_short = isinstance(effect.axis, NumberAxis) and effect.axis.column.kind == "number"
        return min((4.4 if is_short else 6.4) * self.em, 0.62 * box.width)

    def _headline_places(self, view_data: EffectsData) -> Floats:
        """Return the left middle of each part of the headline, in as many columns as fit."""
        size, box = self.style.text_size * self._headline_scale(view_data), self.axes.bbox
        names = (part.partition(" = ")[0] for part in view_data.headline)  # the numbers change
        width = max(text_width(f"{name} = 0.0000", size, self.figure.dpi) for name in names) + 1.6 * self.em
        rows, columns = np.divmod(np.arange(len(view_data.headline)), max(1, box.width // width))
        return np.column_stack([box.x0 + columns * width, box.y1 - (rows + 0.55) * LINE_HEIGHT * self.em])

    def _headline_scale(self, view_data: EffectsData) -> float:
        return _HEADLINE if len(view_data.headline) == 1 else _SMALL

    def _room(self, view_data: EffectsData) -> Bbox:
        box, top = self.axes.bbox, self._headline_places(view_data)[-1, 1] - 0.9 * self.em
        is_wide = view_data.outcome is not None and max(map(abs, view_data.span)) >= 1e4
        return Bbox.from_extents(
            box.x0 + (_LEFT + 1 if is_wide else _LEFT) * self.em, box.y0, box.x1 + 0.4 * self.em, top
        )

    def draw(self, painter: Painter, view_data: EffectsData) -> None:
        colours, panels = self._colours(view_data), self.panels(view_data)
        with painter.unclipped():
            places, scale = self._headline_places(view_data), self._headline_scale(view_data)
            for place, part, colour in zip(places, view_data.headline, colours, strict=True):
                name, equals, value = part.rpartition(" = ")  # where room is short, the name gives way
                room = painter.box.width - 0.3 * self.em - painter.text_size(equals + value, scale)[0]
                text = _elided(painter, name, room, scale) + equals + value
                painter.text(np.add(place, (0.3 * self.em, 0)), text, colour, scale=scale)
            count = len(view_data.result.scene.features)
            if self.standalone and len(panels) < count:
                text = f"features {panels[0][0].feature + 1} to {panels[-1][0].feature + 1} of {count}"
                painter.text((painter.box.x1, places[-1, 1]), text, self.style.muted, (1, 0.5), _SMALL)
        heights = self._vertical_ticks(view_data, max(2, min(6, round(panels[0][1].height / self.em / 2.2))))
        for effect, box in panels:
            panel = painter.within(box, Limits(effect.axis.span, view_data.span))
            self._draw_axes(panel, effect, heights, labelled=box.x0 == panels[0][1].x0)
            self._draw_heading(panel, view_data, effect)
            self._draw_effect(panel, view_data, effect, colours)
        if self.style.greyscale and len(colours) > 1:  # in colour the headline is the legend
            names = view_data.prediction.fit.output_classes
            paint_legend(
                painter, [LegendEntry(shorten(n, 40), c) for n, c in zip(names, colours, strict=True)]
            )

    def _colours(self, view_data: EffectsData) -> list[str]:
        """Return a colour for each curve of a panel."""
        result = view_data.result
        if not view_data.prediction.fit.per_class:
            return [self.style.foreground]
        styles = result.scene.class_styles
        return [self.style.solid(styles[code].colour) for code in result.rows.class_codes.tolist()]

    def _vertical_ticks(self, view_data: EffectsData, count: int) -> Ticks:
        outcome, span = view_data.outcome, view_data.span
        ticks = None if outcome is None else axis_ticks(outcome, Variable(outcome.name), span, count)
        return ticks or round_ticks(span, count + 1)

    def _draw_axes(self, panel: Painter, effect: Effect, heights: Ticks, labelled: bool) -> None:
        style, axis, box, em = self.style, effect.axis, panel.box, self.em
        if isinstance(axis, NumberAxis):
            low, high = panel.at(axis.observed_span, 0)[:, 0]
            if axis.reach.low < axis.observed.low:
                panel.fill(rectangle(panel, box.x0, low), style.muted, 0.13)
            if axis.reach.high > axis.observed.high:
                panel.fill(rectangle(panel, high, box.x1), style.muted, 0.13)
            feet = np.column_stack([panel.at(axis.rug, 0)[:, 0], np.full(len(axis.rug), box.y0)])
            panel.line(segments(feet, np.add(feet, (0, 0.35 * em))), style.muted, 0.6, alpha=0.55)
        levels = panel.at(axis.span[0], [height for height, _ in heights])
        panel.line(segments(levels, np.add(levels, (box.width, 0))), style.faint, 0.6, alpha=0.4)
        with panel.unclipped():
            panel.line(np.array([box.p0, (box.x1, box.y0)]), style.faint, 0.8)
            for pixel, (_, label) in zip(levels, heights if labelled else (), strict=False):
                panel.text(pixel - (0.35 * em, 0), label.split("\n")[0], style.muted, (1, 0.5), _SMALL)
            free_from = box.x0 - _GAP * em / 2
            for place, label in _horizontal_ticks(panel, axis):
                label, x = label.replace("\n", " "), panel.at(place, 0)[0, 0]
                panel.line(np.array([(x, box.y0), (x, box.y0 - 0.25 * em)]), style.faint, 0.8)
                width = panel.text_size(label, _SMALL)[0]
                left = min(max(x - width / 2, box.x0 - 0.2 * em), box.x1 + 0.2 * em - width)
                if left >= free_from:
                    panel.text((left, box.y0 - 0.9 * em), label, style.muted, scale=_SMALL)
                    free_from = left + width + 0.3 * em

    def _draw_heading(self, panel: Painter, view_data: EffectsData, effect: Effect) -> None:
        """Write the feature's name. Its value follows in an export; the window has an input there."""
        name, box = effect.axis.variable.column, panel.box
        value = f" = {shorten(format_held(view_data.result.scene, name), 14)}" if self.standalone else ""
        taken = panel.text_size(value, _SMALL)[0] if value else self.value_width(effect, box) + 0.2 * self.em
        text = _elided(panel, self.axis_label(name), box.width - taken)
        with panel.unclipped():
            panel.text((box.x0, box.y1 + 0.48 * HEADING * self.em), text + value, scale=_SMALL)

    def _draw_effect(
        self, panel: Painter, view_data: EffectsData, effect: Effect, colours: list[str]
    ) -> None:
        style, xs, predictions = self.style, effect.axis.samples, effect.predictions
        is_curve = isinstance(effect.axis, NumberAxis)
        if (threshold := view_data.result.threshold) is not None:
            panel.line(panel.at(effect.axis.span, threshold), style.muted, 0.8, (1, 2.5))
        panel.line(panel.at(effect.held, view_data.span), style.accent, 1.2, alpha=0.75)
        for interval, strength in ((predictions.prediction_interval, 0.07), (predictions.interval, 0.2)):
            if interval is None:
                continue
            lows, highs = (end.reshape(len(xs), -1).T for end in interval)
            for ends, colour in zip(zip(lows, highs, strict=True), colours, strict=True):
                low, high = (panel.at(xs, end) for end in ends)
                if is_curve:
                    panel.fill_between(low, high, colour, strength)
                else:
                    width = min(7.0, 0.6 * panel.box.width / panel.point / len(xs))
                    panel.line(segments(low, high), colour, width, alpha=strength)
        curves, here = predictions.values.reshape(len(xs), -1).T, view_data.prediction.values.ravel()
        for curve, value, colour in zip(curves, here, colours, strict=True):
            if is_curve:
                panel.line(panel.at(xs, curve), colour, 1.7)
            else:
                panel.markers(panel.at(xs, curve), "o", 5.5 if len(xs) < 20 else 3, colour)
            face = style.accent if len(colours) == 1 else colour
            panel.markers(panel.at(effect.held, value), "o", 8, face, style.background, 1.2)


def _horizontal_ticks(panel: Painter, axis: Axis) -> Ticks:
    if isinstance(axis, NumberAxis):
        count = max(2, round(panel.box.width / panel.em / 4.2))
        return axis_ticks(axis.column, axis.variable, axis.span, count) or round_ticks(axis.span, count + 1)
    slot = panel.box.width / len(axis.levels)
    stride = math.ceil(_NARROWEST_LEVEL * panel.em / slot)
    room = stride * slot - 0.3 * panel.em
    return tuple(
        (place, _elided(panel, level, room)) for place, level in list(enumerate(axis.levels))[::stride]
    )


def _elided(painter: Painter, text: str, room: float, scale: float = _SMALL) -> str:
    """Fit a name into some pixels. Digits at its end are kept, since they tell numbered columns apart."""
    text = shorten(text, 60)
    stem = text.rstrip(string.digits)
    shorter = (f"{stem[:kept]}…{text[len(stem) :]}" for kept in range(len(stem) - 2, 0, -1))
    fitting = (each for each in (text, *shorter) if painter.text_size(each, scale)[0] <= room)
    return next(fitting, shorten(text, 4))


@lru_cache(maxsize=8)
def _grid(count: int, width: float, height: float) -> tuple[int, int]:
    """Return the columns and rows that make `count` panels largest in a room of so many ems."""

    def size(shape: tuple[int, int]) -> tuple[bool, float]:
        wide, high = width / shape[0], height / shape[1]
        return wide >= _SMALLEST[0] and high >= _SMALLEST[1], min(wide / 1.3, high - HEADING - _TICKS)

    return max(((across, math.ceil(count / across)) for across in range(1, count + 1)), key=size)


PLOT = EffectsPlot
