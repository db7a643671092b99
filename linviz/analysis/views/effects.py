"""The prediction along each feature with the others held, and the prediction at the held values."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from linviz.analysis.cache import LastValueCache
from linviz.analysis.coefficient_text import format_level
from linviz.analysis.coefficients import why_no_inference
from linviz.analysis.numbers import number
from linviz.analysis.predictions import Predictions, predict, predicts_median
from linviz.analysis.readout import format_rounded
from linviz.analysis.result import Result
from linviz.analysis.slices import held_point
from linviz.analysis.summary import output_name
from linviz.analysis.views.calculator import (
    ViewCalculator,
    ViewData,
    evenly_spaced,
    require_fit,
    round_span,
)
from linviz.arrays import Floats
from linviz.data.dataset import Column
from linviz.progress import ProgressCallback
from linviz.scene.display import HeldValue, Span
from linviz.scene.held import HeldRange
from linviz.scene.positions import span_around
from linviz.scene.scene import Scene
from linviz.scene.specification import Variable
from linviz.solver.class_intervals import probability_intervals
from linviz.wording import plural, quoted, shorten

MAX_PANELS = 12
_SAMPLES = 81  # along each curve
_MAX_RUG = 150
_FARTHEST = 1.5  # how far the vertical axis follows a curve beyond the observed values, in their range


@dataclass(frozen=True, eq=False)
class NumberAxis:
    """The horizontal axis of a numeric feature. A coordinate is the value of `variable`."""

    column: Column
    observed: HeldRange  # of the training rows
    reach: HeldRange  # the same, widened to a held value that lies outside
    rug: Floats  # the coordinates of some training rows

    @property
    def variable(self) -> Variable:
        return self.observed.scale

    @property
    def span(self) -> Span:
        return span_around(self._ends(self.reach), 0.04)

    @property
    def observed_span(self) -> Floats:
        return self._ends(self.observed)

    @property
    def samples(self) -> Floats:
        low, high = self._ends(self.reach)
        return np.asarray(np.linspace(low, high, _SAMPLES))

    def coordinate(self, value: HeldValue) -> float:
        return float(self.variable.apply(np.array(value, dtype=np.float64)))

    def value_at(self, coordinate: float) -> HeldValue:
        """Return a round value near a coordinate."""
        low, high = self._ends(self.reach).tolist()
        return self.reach.value_at((coordinate - low) / (high - low) if high > low else 0.0)

    def _ends(self, values: HeldRange) -> Floats:
        return self.variable.apply(np.array([values.low, values.high]))


@dataclass(frozen=True, eq=False)
class LevelAxis:
    """The horizontal axis of a category. A coordinate is a position among the levels that were fitted."""

    variable: Variable
    levels: tuple[str, ...]

    @property
    def span(self) -> Span:
        return -0.5, len(self.levels) - 0.5

    @property
    def samples(self) -> Floats:
        return np.arange(len(self.levels), dtype=np.float64)

    def coordinate(self, value: HeldValue) -> float:
        return self.levels.index(str(value)) if value in self.levels else np.nan

    def value_at(self, coordinate: float) -> HeldValue:
        return self.levels[min(max(round(coordinate), 0), len(self.levels) - 1)]


Axis = NumberAxis | LevelAxis


@dataclass(frozen=True, eq=False)
class Effect:
    """The prediction along one feature."""

    feature: int  # its position in Scene.features
    axis: Axis
    held: float  # the coordinate of its held value
    predictions: Predictions  # at the axis's samples


@dataclass(frozen=True, eq=False)
class EffectsData(ViewData):
    """The effects of up to MAX_PANELS neighbouring features, among them the current one."""

    effects: list[Effect]
    prediction: Predictions  # of the one point that has every held value
    headline: list[str]  # that prediction in words; with a score for each class, one part for each
    span: Span  # of the vertical axis
    outcome: Column | None  # whose units the vertical axis has, in a regression on numbers


def current_feature(scene: Scene) -> int:
    """Return the position of the feature that the keys move, whose page of panels is on show."""
    return min(scene.display.effects_feature, len(scene.features) - 1)


class EffectsCalculator(ViewCalculator[EffectsData]):
    """Predicts along each feature. During a gesture the axes stay put, or grow if they must."""

    may_reveal_fit = False

    def __init__(self) -> None:
        self._axes = LastValueCache[dict[str, Axis]]()
        self._last: EffectsData | None = None

    def compute(self, result: Result, on_progress: ProgressCallback, in_gesture: bool) -> EffectsData:
        require_fit(result)
        scene, point, last = result.scene, held_point(result), self._last
        if not in_gesture or last is None or last.result.rows.feature_map != result.rows.feature_map:
            last = None
        axes = self._axes.get(result.rows, lambda: {name: _axis(result, name) for name in scene.features})
        earlier = {} if last is None else {effect.feature: effect.axis for effect in last.effects}
        first, effects = current_feature(scene) // MAX_PANELS * MAX_PANELS, list[Effect]()
        for feature, name in enumerate(scene.features[first : first + MAX_PANELS], first):
            on_progress(len(effects) / MAX_PANELS)
            value = scene.held_values[name]
            axis = _widened(axes[name], value, earlier.get(feature))
            predictions = _predict(result, _along(result, point, axis))
            effects.append(Effect(feature, axis, axis.coordinate(value), predictions))

        prediction, outcome = _predict(result, point), _outcome(scene)
        span = _vertical_span(result, effects, prediction)
        self._last = EffectsData(
            result,
            "\n".join(filter(None, [*_intervals(scene, prediction, outcome), _outside(scene, axes)])),
            effects,
            prediction,
            _headline(result, prediction, outcome),
            span if last is None else (min(span[0], last.span[0]), max(span[1], last.span[1])),
            outcome,
        )
        return self._last


def _predict(result: Result, X: Floats) -> Predictions:
    """Predict, with an interval for each class's probability too, which is affordable at a few points."""
    predictions = predict(result, X)
    if not predictions.fit.per_class or why_no_inference(result):
        return predictions
    return replace(
        predictions, interval=probability_intervals(predictions.fit, X, result.scene.display.level)
    )


def _axis(result: Result, name: str) -> Axis:
    scene, feature_map = result.scene, result.rows.feature_map
    j, variable = next(pair for pair in enumerate(feature_map.variables) if pair[1].column == name)
    if variable.categorical:
        return LevelAxis(variable, feature_map.levels[j])
    column, rows = scene.data[name], scene.partition.training_index
    observed, values = HeldRange.of(column, variable, rows), column.values[rows]
    rug = observed.scale.apply(values[evenly_spaced(len(values), _MAX_RUG)])
    return NumberAxis(column, observed, observed, rug)


def _widened(axis: Axis, value: HeldValue, earlier: Axis | None) -> Axis:
    """Return the axis reaching the held value, and as far as it did earlier in the gesture."""
    if isinstance(axis, LevelAxis):
        return axis
    ends = [axis.observed.low, axis.observed.high, float(value)]
    if isinstance(earlier, NumberAxis):
        ends += [earlier.reach.low, earlier.reach.high]
    return replace(axis, reach=replace(axis.observed, low=min(ends), high=max(ends)))


def _along(result: Result, point: Floats, axis: Axis) -> Floats:
    """Return X for the axis's samples, with every other feature as in `point`."""
    samples = axis.samples
    X = point.repeat(len(samples), axis=0)
    for j, variable in enumerate(result.rows.feature_map.variables):
        if variable == axis.variable:
            X[:, j] = samples
        elif variable.column == axis.variable.column:
            X[:, j] = variable.apply(axis.variable.invert(samples))
    return X


def _outcome(scene: Scene) -> Column | None:
    return None if scene.model.is_classifier or scene.axes.y is None else scene.data[scene.axes.y.column]


def _vertical_span(result: Result, effects: list[Effect], prediction: Predictions) -> Span:
    """Return a range around the observed outcomes, or the points' scores, and the curves near them."""
    scene, (_, evaluation) = result.scene, require_fit(result)
    if scene.model.scale == "probability":
        return -0.05, 1.05
    observed = evaluation.scored.scores
    if not scene.model.is_classifier:
        observed = (scene.specification.outcome or Variable("")).invert(result.rows.train.y)
    low, high = span_around(observed.ravel(), 0)
    curves = np.concatenate([np.ravel(e.predictions.interval or e.predictions.values) for e in effects])
    curves = curves.clip(low - _FARTHEST * (high - low), high + _FARTHEST * (high - low))
    return round_span(np.concatenate([[low, high], curves, prediction.values.ravel()]), 0.03)


def _format(scene: Scene, outcome: Column | None, value: float) -> str:
    if outcome is not None:
        return format_rounded(outcome, value)
    return f"{value:.3f}" if scene.model.scale == "probability" and np.isfinite(value) else number(value)


def _headline(result: Result, prediction: Predictions, outcome: Column | None) -> list[str]:
    scene, classes = result.scene, prediction.fit.output_classes
    values = [_format(scene, outcome, value) for value in prediction.values.ravel().tolist()]
    if prediction.fit.per_class:
        pattern = "P({}) = {}" if scene.model.scale == "probability" else "z({}) = {}"
        return [pattern.format(shorten(name, 14), v) for name, v in zip(classes, values, strict=True)]
    if predicts_median(scene):
        return [f"predicted median {shorten(scene.target or '', 18)} = {values[0]}"]
    said = f"{output_name(result)} = {values[0]}"
    if prediction.codes is None or prediction.codes[0] < 0:
        return [said]
    return [f"{said} → “{shorten(classes[prediction.codes[0]])}”"]


def _intervals(scene: Scene, prediction: Predictions, outcome: Column | None) -> list[str]:
    level, sentences = format_level(scene.display.level), []
    if prediction.fit.per_class:
        return [f"The bands are {level} confidence intervals."] if prediction.interval else []
    for pattern, interval in (
        ("{} confidence interval: {} to {}.", prediction.interval),
        ("{} prediction interval: {} to {}.", prediction.prediction_interval),
    ):
        if interval is not None:
            sentences.append(pattern.format(level, *(_format(scene, outcome, end[0]) for end in interval)))
    return sentences


def _outside(scene: Scene, axes: dict[str, Axis]) -> str:
    """Return a sentence about the held values that lie outside the training rows' range, if any do."""
    names = [
        name
        for name, axis in axes.items()
        if isinstance(axis, NumberAxis) and _excess(axis.observed, float(scene.held_values[name])) > 0
    ]
    if not names:
        return ""
    return plural(
        len(names),
        "{name} is outside the data.",
        "{count} values are outside the data, such as {name}.",
        name=quoted(names[0]),
    )


def _excess(observed: HeldRange, value: float) -> float:
    """Return how far a value lies outside a range, less the rounding of a mean."""
    return max(observed.low - value, value - observed.high) - 1e-12 * abs(value)
