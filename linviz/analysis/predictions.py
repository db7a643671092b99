"""What a fit predicts for the rows of its own table or of another, with intervals where it has them."""

from dataclasses import dataclass, replace

import numpy as np

from linviz.analysis.coefficient_text import format_level
from linviz.analysis.coefficients import why_no_inference
from linviz.analysis.influence import influence, why_no_influence
from linviz.analysis.notes import REASONS, hand_edits
from linviz.analysis.result import Result
from linviz.arrays import Floats, Ints
from linviz.data.dataset import NO_LABEL, Column, Dataset, Origin
from linviz.scene.partition import RowState
from linviz.scene.positions import positions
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


def _numbers(name: str, values: Floats) -> Column:
    return Column(name, np.where(np.isfinite(values), values, np.nan))


def as_columns(result: Result, predictions: Predictions) -> list[Column]:
    """Lay the predictions and their intervals out as columns of a table."""
    fit, target = predictions.fit, result.scene.target
    name = "predicted" if target is None else f"predicted {target}"
    if predictions.codes is None:
        columns = [_numbers(name, predictions.values)]
    else:
        columns = [Column(name, predictions.codes, fit.output_classes)]
        probable = fit.model.scale == "probability"
        if fit.per_class:
            pattern = "P({})" if probable else "z({})"
            columns += map(_numbers, map(pattern.format, fit.output_classes), predictions.values.T)
        else:
            columns.append(_numbers("score", predictions.scores))
            if probable:
                columns.append(_numbers(f"P({fit.output_classes[1]})", predictions.values))
    level = format_level(result.scene.display.level)
    for pattern, interval in (
        ("{} CI {}", predictions.interval),
        ("{} PI {}", predictions.prediction_interval),
    ):
        if interval is not None:
            columns += map(_numbers, (pattern.format(level, "low"), pattern.format(level, "high")), interval)
    return columns


def renamed_apart(columns: list[Column], data: Dataset) -> list[Column]:
    """Add a number to each column's name that the table already has."""
    return [replace(column, name=data.unused_name(column.name)) for column in columns]


def _hand_edit_columns(scene: Scene) -> list[Column]:
    """Say which rows were added or changed by hand, and in the heading how many were deleted."""
    data = scene.data
    if not hand_edits(scene):
        return []
    name = f"edited by hand ({data.deleted:,} deleted)" if data.deleted else "edited by hand"
    return renamed_apart(
        [Column(name, data.origins.astype(np.int32) - Origin.CHANGED, ("changed", "added"))], data
    )


def prediction_columns(result: Result, intervals: bool = False) -> list[Column]:
    """Why a row is excluded, the prediction for every row that has all its features, and the row's set."""
    scene, rows, columns = result.scene, result.rows, []
    if rows.excluded:
        codes = np.full(max(RowState) + 1, NO_LABEL, dtype=np.int32)
        codes[list(REASONS)] = np.arange(len(REASONS))
        columns.append(Column("excluded", codes[rows.states], tuple(r.label for r in REASONS.values())))
    if result.shown is not None:
        predictions = predict(result, rows.feature_map.transform(scene.data), intervals)
        columns += as_columns(result, predictions)
        if predictions.codes is None:
            columns.append(_numbers("residual", positions(scene)[1] - predictions.scores))
        if rows.held_out is not None:
            part = rows.to_table_rows(rows.held_out.astype(np.int32), NO_LABEL)
            columns.append(Column("set", part, ("training", "test")))
    return renamed_apart(columns, scene.data)


def _influence_columns(result: Result) -> list[Column]:
    """The diagnostics of a regression's training rows, where they are valid."""
    if why_no_influence(result):
        return []
    found, rows, data = influence(result), result.rows, result.scene.data
    by_point = np.array([found.leverage, found.standardized_residuals, found.cooks_distances])
    by_row = np.full((3, len(data)), np.nan)
    by_row[:, rows.in_table[rows.in_training]] = by_point[:, rows.in_training]
    names = "leverage", "standardised residual", "Cook's distance"
    return renamed_apart(list(map(_numbers, names, by_row)), data)


def exported_columns(result: Result) -> list[Column]:
    """The table as it is exported: its own columns, predictions, diagnostics and the edits by hand."""
    scene, computed = result.scene, [*prediction_columns(result, intervals=True), *_influence_columns(result)]
    return [*scene.data.columns, *computed, *_hand_edit_columns(scene)]
