"""The Resample view: how a weight or a prediction varies over many refits."""

from __future__ import annotations

from dataclasses import dataclass, replace

from linviz.analysis.cache import LastValueCache
from linviz.analysis.cloud import MAX_LINES, Cloud
from linviz.analysis.estimands import Estimand, estimands
from linviz.analysis.refit_series import RefitSeries, require_optimum
from linviz.analysis.result import Result, question_key
from linviz.analysis.truth import Truth, has_truth
from linviz.analysis.views.bias_variance import BiasVariance, BiasVarianceSweep
from linviz.analysis.views.calculator import NotApplicable, ViewCalculator, ViewData
from linviz.analysis.views.resample_captions import describe_bias_variance, describe_distribution
from linviz.analysis.views.sampling_distribution import SamplingDistribution, sampling_distribution
from linviz.data.generators import GENERATORS
from linviz.progress import ProgressCallback
from linviz.scene.display import ResampleChart
from linviz.scene.scene import Scene
from linviz.solver import OPTIONS
from linviz.solver.resampling import Refits

_SLICE = 0.05  # seconds of fitting before what is known is shown
_ONE_BY_ONE = 100  # with fewer samples than this, the latest is picked out
_MAX_MARKED_ROWS = 2000
_LARGE = 1e8  # rows × terms², from which even the first refit keeps the user waiting


@dataclass(frozen=True, eq=False)
class ResampleData(ViewData):
    """The chart, the choices of what it may show, and the lines for the plane."""

    chart: SamplingDistribution | BiasVariance
    shows_intervals: bool
    estimand: Estimand
    estimands: list[Estimand]
    cloud: Cloud


def charts(scene: Scene) -> dict[ResampleChart, str]:
    """Return the title of each chart that the scene's source of samples can give."""
    offered: dict[ResampleChart, str] = {"histogram": "Histogram"}
    if scene.display.resample_source != "truth" or scene.generator_settings is None or not has_truth(scene):
        return offered
    offered["intervals"] = "Intervals"
    sweeps: tuple[ResampleChart, ...] = ("degree", "l2", "l1")
    if GENERATORS[scene.generator_settings.name].regression:
        offered |= {
            name: f"By {OPTIONS[name].label.lower()}" for name in sweeps if name in scene.model.options
        }
    return offered


def chosen_chart(scene: Scene) -> ResampleChart:
    """Return the scene's chart, or the histogram if that one is not on offer."""
    return scene.display.resample_chart if scene.display.resample_chart in charts(scene) else "histogram"


class ResampleCalculator(ViewCalculator[ResampleData]):
    """Refits the model to the same draws after every edit. Slow refits fill in over several runs."""

    def __init__(self) -> None:
        self._series, self._sweep = LastValueCache[RefitSeries](), LastValueCache[BiasVarianceSweep]()
        self._last: ResampleData | None = None

    def compute(self, result: Result, on_progress: ProgressCallback, in_gesture: bool) -> ResampleData:
        last, self._last = self._last, None
        # A fit that is late for one move of a drag must not make the lines blink.
        is_late = result.provisional and in_gesture
        if is_late and last is not None and question_key(last.result.scene) == question_key(result.scene):
            self._last = last
        else:
            self._last = self._resampled(result, on_progress, in_gesture)
        return self._last

    def _resampled(self, result: Result, on_progress: ProgressCallback, in_gesture: bool) -> ResampleData:
        display, chart_name = result.scene.display, chosen_chart(result.scene)
        source, count = display.resample_source, display.resample_count
        fit = require_optimum(result, allow_separable=source == "truth")
        earlier = self._series.value
        series = self._series.get(
            (fit, result.rows, source, display.resample_seed), lambda: RefitSeries.of(result, source)
        )
        if series is not earlier and len(series.problem.y) * fit.basis.size**2 > _LARGE:
            self.unfinished = not in_gesture
            raise NotApplicable("Fitting the first sample…")
        if series is not earlier and earlier is not None and in_gesture:
            series.start_from(earlier)
        refits = series.advance(count, _SLICE, on_progress)
        self.unfinished = len(refits) < count

        offered, chosen = estimands(result), (display.resample_statistic, display.resample_index)
        estimand = next((each for each in offered if (each.kind, each.index) == chosen), offered[0])
        truth = Truth.of(result) if source == "truth" else None
        chart: SamplingDistribution | BiasVariance
        if truth is not None and chart_name in OPTIONS:
            sweep = self._sweep.get(
                BiasVarianceSweep.key(result, truth, chart_name),
                lambda: BiasVarianceSweep(result, truth, chart_name),
            )
            chart = sweep.advance(getattr(fit.settings, chart_name), _SLICE, on_progress)
            self.unfinished |= not sweep.finished
            caption = describe_bias_variance(chart, sweep.finished)
        else:
            chart = sampling_distribution(estimand, refits, source, truth)
            caption = describe_distribution(chart, estimand, refits, chart_name == "intervals")
        marks_prediction = estimand.kind == "prediction" and chart_name not in OPTIONS
        cloud = Cloud(
            result,
            refits.coefficients[refits.succeeded][:MAX_LINES],
            truth=truth,
            marks_prediction=marks_prediction,
        )
        if len(refits) == count < _ONE_BY_ONE:
            cloud = _with_latest(cloud, series, refits)
        return ResampleData(result, caption, chart, chart_name == "intervals", estimand, offered, cloud)


def _with_latest(cloud: Cloud, series: RefitSeries, refits: Refits) -> Cloud:
    markable = series.problem is cloud.result.rows.train and len(series.problem.y) <= _MAX_MARKED_ROWS
    return replace(
        cloud,
        latest=series.sample(len(refits) - 1) if markable else None,
        latest_coefficients=refits.coefficients[-1] if refits.succeeded[-1] else None,
    )
