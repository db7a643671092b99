"""The Resample view: a histogram, a stack of intervals, or bias² and variance."""

from __future__ import annotations

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from linviz.analysis.views.bias_variance import BiasVariance
from linviz.analysis.views.calculator import round_span
from linviz.analysis.views.resample import ResampleCalculator, ResampleData
from linviz.analysis.views.sampling_distribution import SamplingDistribution
from linviz.arrays import Floats
from linviz.plots.cloud import TRUTH_DASHES, cloud_colour, truth_colour
from linviz.plots.legend import LegendEntry, paint_legend_above
from linviz.plots.painter import Painter, segments
from linviz.plots.plot import AxesSpec
from linviz.plots.style import blend
from linviz.plots.views.view_plot import ViewPlot, ViewState
from linviz.scene.display import Limits, Span

_RED, _ORANGE = "#c1272d", "#d9730d"
_MOST_INTERVALS = 100
_LEAST_HEIGHT = 6  # samples; the first few must not fill the chart
_FENCE = 4.0  # interquartile ranges from the quartiles, beyond which a value is off the chart


def _span_of(distribution: SamplingDistribution, with_intervals: bool) -> Span:
    """A range that holds the bulk of the values, the textbook's curve and the marked values."""
    values = distribution.values
    if with_intervals and distribution.intervals is not None:
        values = distribution.intervals[-_MOST_INTERVALS:].ravel()
    values = values[np.isfinite(values)]
    if len(values) > 20:
        low, high = np.quantile(values, [0.25, 0.75])
        values = values[(values >= low - _FENCE * (high - low)) & (values <= high + _FENCE * (high - low))]
    marked = [distribution.estimate, distribution.true_value, *(distribution.middle or ())]
    if distribution.curve is not None:
        marked += distribution.curve[
            [len(distribution.curve) // 5, -len(distribution.curve) // 5], 0
        ].tolist()
    return round_span(np.array([*values, *(value for value in marked if value is not None)]), 0.03)


def sweep_positions(chart: BiasVariance, values: ArrayLike) -> Floats:
    """Where values of the option lie along the axis. A penalty has a log scale, with 0 at the left."""
    numbers = np.asarray(values, dtype=np.float64)
    if chart.option.name == "degree":
        return numbers
    return np.log10(np.where(numbers > 0, numbers, chart.option.sweep[0] / 10))


class ResamplePlot(ViewPlot[ResampleData]):
    """Draws whichever chart the view's data hold."""

    calculator = ResampleCalculator

    @property
    def tick_counts(self) -> tuple[int, int]:
        return max(4, min(9, int(self.size[0] / self.em / 4.5))), super().tick_counts[1]

    def frame_for(self, data: ViewState[ResampleData]) -> AxesSpec:
        view_data = data.view_data
        has_y_axis = isinstance(view_data, str) or isinstance(view_data.chart, BiasVariance)
        self.margins = (4.9 if has_y_axis else 1.6, 3.5, 1.6, 1.9)
        self.axes.spines["left"].set_visible(has_y_axis)
        frame = super().frame_for(data)
        if data.steady and not isinstance(view_data, str):
            # New axes are slow, but a histogram must neither leave the old ones nor shrink to a sliver.
            (low, high), (left, right) = self.frame_of(view_data).limits.x, frame.limits.x
            room = (high - low) / 5
            if low + room < left or high - room > right or 3 * (high - low) < right - left:
                return super().frame_for(ViewState(view_data))
        return frame

    def frame_of(self, view_data: ResampleData) -> AxesSpec:
        chart = view_data.chart
        if isinstance(chart, SamplingDistribution):
            span = _span_of(chart, view_data.shows_intervals)
            return AxesSpec(Limits(span, (0.0, 1.0)), view_data.estimand.name, y_ticks=())
        places = sweep_positions(chart, [*chart.option.sweep, chart.own])
        across = float(places.min() - 0.4), float(places.max() + 0.4)
        errors = chart.squared_bias + chart.variance + chart.noise
        top = max(
            np.nanmax([0, *(chart.squared_bias + chart.noise)]) * 1.25, 3 * np.nanmin([*errors, np.inf])
        )
        top = round_span(np.array([0, top if 0 < top < np.inf else 1.0]), 0.02)[1]
        named = list(chart.option.sweep)
        if chart.option.name != "degree":
            step = 2 if self.size[0] > 28 * self.em else 3
            named = [*(() if chart.own else (0,)), *(v for v in named[1:] if round(np.log10(v)) % step == 0)]
        ticks = tuple((float(sweep_positions(chart, value)), f"{value:g}") for value in named)
        return AxesSpec(Limits(across, (-0.03 * top, top)), chart.option.label, "squared error", ticks)

    def draw(self, painter: Painter, view_data: ResampleData) -> None:
        chart, style = view_data.chart, self.style
        if isinstance(chart, BiasVariance):
            self._draw_bias_variance(painter, chart)
            return
        key = []
        if not view_data.shows_intervals:
            key += self._draw_histogram(painter, chart, view_data.cloud.latest_coefficients is not None)
            if chart.estimate is not None:
                painter.line(painter.at(chart.estimate, (0, 1)), style.foreground, 1.8)
                key.append(LegendEntry("this fit", style.foreground))
        elif chart.intervals is not None:
            key += self._draw_intervals(painter, chart, chart.intervals)
        if chart.true_value is not None:
            painter.line(painter.at(chart.true_value, (0, 1)), truth_colour(style), 1.8, TRUTH_DASHES)
            key.append(LegendEntry("truth", truth_colour(style), TRUTH_DASHES))
        paint_legend_above(painter, key)

    def _draw_histogram(
        self, painter: Painter, chart: SamplingDistribution, marks_latest: bool
    ) -> list[LegendEntry]:
        style, colour, (left, right) = self.style, cloud_colour(self.style), self.frame.limits.x
        values = chart.values[np.isfinite(chart.values)]
        # The bars are for the values' own range, which is narrow beside a distant estimate.
        wanted = np.subtract(*np.quantile(values, [0.75, 0.25])) / 3.5 if len(values) > 100 else np.inf
        bins = np.clip((right - left) / wanted, painter.box.width / painter.em / 1.25, painter.box.width / 3)
        ticks = MaxNLocator(max(int(bins), 12), steps=[1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10]).tick_values(
            left, right
        )
        edges, step = np.asarray(ticks), ticks[1] - ticks[0]
        # The lasso's exact zeros get a bar that is centred on 0, and not the first positive one.
        overhang = step / 2 if np.count_nonzero(values == 0) > 1 else 0.0
        if overhang:
            edges = np.append(edges[0] - overhang, edges + overhang)
        counts = np.histogram(values, edges)[0]
        expected = None if chart.curve is None else chart.curve[:, 1] * step * max(len(values), 1)
        peak = 0.0 if expected is None else min(float(expected.max()), 1.5 * counts.max() + _LEAST_HEIGHT)
        unit = 0.96 / max(counts.max(), peak, _LEAST_HEIGHT)

        def paint_bars(starts: Floats, stops: Floats, heights: Floats, fill: str) -> None:
            xs = np.column_stack([starts, stops, stops, starts])[(heights > 0) & (stops > starts)]
            ys = np.outer(heights, (0, 0, unit, unit))[(heights > 0) & (stops > starts)]
            painter.fill(painter.at(xs.ravel(), ys.ravel()).reshape(-1, 4, 2).round(), fill)

        gap = min(painter.point * 0.8 * (right - left) / painter.box.width, step / 5)
        starts, stops = edges[:-1], edges[1:] - gap
        paint_bars(starts, stops, counts, blend(style.background, colour, 0.38))
        for low, high in _emphasised(chart):
            paint_bars(
                np.maximum(starts, low or -overhang), np.minimum(stops, high or overhang), counts, colour
            )
        if chart.curve is not None and expected is not None:
            curve = painter.at(chart.curve[:, 0], expected * unit)
            painter.line(curve, style.background, 3.4, alpha=0.7)
            painter.line(curve, style.solid(_ORANGE), 1.8)
        with painter.unclipped():
            for edge, shape, beyond in ((left, "<", values < edges[0]), (right, ">", values > edges[-1])):
                if beyond.any():
                    painter.markers(painter.at(edge, 0.03), shape, 6, colour)
            if marks_latest:
                painter.markers(painter.at(chart.values[-1], 0), "o", 8, colour, style.foreground, 1.2)
        return [] if chart.curve is None else [LegendEntry("textbook", style.solid(_ORANGE))]

    def _draw_intervals(
        self, painter: Painter, chart: SamplingDistribution, intervals: Floats
    ) -> list[LegendEntry]:
        """The latest samples' intervals, the newest on top."""
        most = min(_MOST_INTERVALS, max(int(painter.box.height / (3 * painter.point)), 10))
        shown, covered = intervals[-most:], chart.covered
        heights = (np.arange(len(shown)) + 0.7) / (max(len(shown), 20) + 0.4)
        hits = np.ones(len(shown), dtype=bool) if covered is None else covered[-most:]
        width, red = (1.1 if len(shown) > 30 else 1.8), self.style.solid(_RED)
        for chosen, colour in ((hits, cloud_colour(self.style)), (~hits, red)):
            lows, highs = (painter.at(ends, heights[chosen]) for ends in shown[chosen].T)
            painter.line(segments(lows, highs), colour, width)
            painter.markers(
                painter.at(chart.values[-most:][chosen], heights[chosen]), "o", 2.4 * width, colour
            )
        return (
            []
            if covered is None
            else [LegendEntry("covers", cloud_colour(self.style)), LegendEntry("misses", red)]
        )

    def _draw_bias_variance(self, painter: Painter, chart: BiasVariance) -> None:
        style, places, top = self.style, sweep_positions(chart, chart.option.sweep), self.frame.limits.y[1]
        painter.line(
            painter.at(sweep_positions(chart, chart.own), self.frame.limits.y), style.accent, 7, alpha=0.16
        )
        painter.line(painter.at(self.frame.limits.x, chart.noise), style.muted, 1, (4, 3))
        curves = (
            ("bias²", "s", truth_colour(style), chart.squared_bias),
            ("variance", "D", cloud_colour(style), chart.variance),
            ("total", "o", style.foreground, chart.squared_bias + chart.variance + chart.noise),
        )
        for _, shape, colour, errors in curves:
            pixels = painter.at(places, errors)
            painter.line(pixels, colour, 1.6)
            painter.markers(pixels[errors <= top], shape, 4.8, colour)
        painter.markers(painter.at(places[chart.variance > top], 0.97 * top), "^", 5, cloud_colour(style))
        painter.label(painter.at(places[-1], chart.noise)[0], "noise", style.muted, 0.85)
        paint_legend_above(painter, [LegendEntry(name, colour) for name, _, colour, _ in curves])


def _emphasised(chart: SamplingDistribution) -> list[Span]:
    """Where the bars are dark: the tails that make a p-value, or else the percentile range."""
    if chart.p is not None and chart.estimate is not None:
        return [(-np.inf, -abs(chart.estimate)), (abs(chart.estimate), np.inf)]
    if chart.middle is None:
        return []
    low, high = chart.middle
    return [(low, high) if high - low > 1e-10 * abs(high) else (-np.inf, np.inf)]


PLOT = ResamplePlot
