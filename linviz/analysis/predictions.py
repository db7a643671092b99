"""What a fit predicts for the rows of its own table or of another, with intervals where it has them."""

from dataclasses import dataclass, replace

import numpy as np

from linviz.analysis.coefficient_text import format_level
from linviz.analysis.coefficients import why_no_inference
from linviz.analysis.result import Result
from linviz.arrays import Floats, Ints
from linviz.data.dataset import NO_LABEL, Column, Dataset
from linviz.scene.scene import Scene
from linviz.scene.specification import Variable
from linviz.solver import FittedModel
from linviz.solver.inference import score_interval

Interval = tuple[Floats, Floats]


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry for each point: NaN, or NO_LABEL, where a point has no prediction."""

    fit: FittedModel
    scores: Floats
    values: Floats  # ŷ in the outcome's own units, a probability or a score; (n,) or (n, K)
    codes: Ints | None  # positions in the fit's output classes
    interval: Interval | None = None  # the confidence interval of `values`
    prediction_interval: Interval | None = None  # for a new outcome of a regression


@np.errstate(all="ignore")
def predict(result: Result, X: Floats, intervals: bool = True) -> Predictions:
    """Apply the line on show to points from the feature map. A point with a NaN gets no prediction."""
    fit, scene = result.shown, result.scene
    assert fit is not None
    outcome, incomplete = scene.specification.outcome or Variable(""), np.isnan(X).any(axis=1)

    def known(scores: Floats) -> Floats:
        scores[incomplete] = np.nan  # an unknown level would pass for the reference
        return scores

    def interval(prediction: bool) -> Interval:
        low, high = map(known, score_interval(fit, X, scene.display.level, prediction))
        return (
            (fit.outputs(low), fit.outputs(high))
            if fit.model.is_classifier
            else _inverted(outcome, low, high, scores)
        )

    scores = known(fit.decision_function(X))
    if fit.model.is_classifier:
        codes = np.where(incomplete, NO_LABEL, fit.predict_codes(scores, scene.threshold)).astype(np.int32)
        predictions = Predictions(fit, scores, fit.outputs(scores), codes)
    else:
        predictions = Predictions(fit, scores, outcome.invert(scores), None)
    if not intervals or fit.per_class or why_no_inference(result):
        return predictions
    new_outcome = None if fit.model.is_classifier else interval(prediction=True)
    return replace(predictions, interval=interval(prediction=False), prediction_interval=new_outcome)


def _inverted(outcome: Variable, low: Floats, high: Floats, scores: Floats) -> Interval:
    """An interval in the outcome's own units, in order. An end of 1/y that lies across 0 has no value."""
    if outcome.transform != "inverse":
        return outcome.invert(low), outcome.invert(high)
    lower, upper = (np.where(end * scores > 0, outcome.invert(end), np.nan) for end in (high, low))
    return lower, upper


def predicts_median(scene: Scene) -> bool:
    """Whether a mean is transformed back, which makes it a median. A quantile stays a quantile."""
    outcome = scene.specification.outcome
    return outcome is not None and outcome.transform is not None and scene.model.method != "quantile"


def finite_column(name: str, values: Floats) -> Column:
    """Build a column of numbers, with a gap where a value is not finite."""
    return Column(name, np.where(np.isfinite(values), values, np.nan))


def as_columns(result: Result, predictions: Predictions) -> list[Column]:
    """Lay the predictions and their intervals out as columns of a table."""
    fit, target = predictions.fit, result.scene.target
    name = "predicted" if target is None else f"predicted {target}"
    if predictions.codes is None:
        columns = [finite_column(name, predictions.values)]
    else:
        columns = [Column(name, predictions.codes, fit.output_classes)]
        probable = fit.model.scale == "probability"
        if fit.per_class:
            pattern = "P({})" if probable else "z({})"
            columns += map(finite_column, map(pattern.format, fit.output_classes), predictions.values.T)
        else:
            columns.append(finite_column("score", predictions.scores))
            if probable:
                columns.append(finite_column(f"P({fit.output_classes[1]})", predictions.values))
    level = format_level(result.scene.display.level)
    for pattern, interval in (
        ("{} CI {}", predictions.interval),
        ("{} PI {}", predictions.prediction_interval),
    ):
        if interval is not None:
            columns += map(
                finite_column, (pattern.format(level, "low"), pattern.format(level, "high")), interval
            )
    return columns


def renamed_apart(columns: list[Column], data: Dataset) -> list[Column]:
    """Add a number to each column's name that the table already has."""
    return [replace(column, name=data.unused_name(column.name)) for column in columns]
