"""Each row's prediction, as columns to stand beside the table's own."""

from dataclasses import replace

import numpy as np

from linviz.analysis.notes import REASONS
from linviz.analysis.result import Result
from linviz.arrays import Floats
from linviz.data.dataset import NO_LABEL, Column
from linviz.scene.partition import RowState
from linviz.scene.positions import positions
from linviz.solver import FittedModel


def prediction_columns(result: Result) -> list[Column]:
    """Why a row is excluded, the prediction for every row that has all its features, and the row's set."""
    rows, columns = result.rows, []
    if rows.excluded:
        codes = np.full(max(RowState) + 1, NO_LABEL, dtype=np.int32)
        codes[list(REASONS)] = np.arange(len(REASONS))
        columns.append(Column("excluded", codes[rows.states], tuple(r.label for r in REASONS.values())))
    if result.shown is not None:
        columns += _predictions(result, result.shown)
        if rows.held_out is not None:
            part = rows.to_table_rows(rows.held_out.astype(np.int32), NO_LABEL)
            columns.append(Column("set", part, ("training", "test")))
    return [replace(column, name=result.scene.data.unused_name(column.name)) for column in columns]


@np.errstate(all="ignore")
def _predictions(result: Result, fit: FittedModel) -> list[Column]:
    assert result.evaluation is not None
    scene, rows = result.scene, result.rows
    scores = rows.to_table_rows(result.evaluation.scored.scores, np.nan)
    unfitted = np.flatnonzero(rows.states != RowState.USED.value)
    X, incomplete = rows.feature_map.transform(scene.data, unfitted), np.zeros(len(scores), dtype=bool)
    incomplete[unfitted] = np.isnan(X).any(axis=1)
    if len(unfitted):
        scores[unfitted] = fit.decision_function(X)
        scores[incomplete] = np.nan

    if not fit.model.is_classifier:
        outcome = scene.specification.outcome
        predicted = scores if outcome is None else outcome.invert(scores)
        return [_numbers("predicted", predicted), _numbers("residual", positions(scene)[1] - scores)]
    y_pred = np.where(incomplete, NO_LABEL, fit.predict_codes(scores, scene.threshold)).astype(np.int32)
    columns = [Column("predicted", y_pred, fit.output_classes)]
    probable, outputs = fit.model.scale == "probability", fit.outputs(scores)
    if fit.per_class:
        letter = "P" if probable else "z"
        return columns + [_numbers(f"{letter}({c})", outputs[:, k]) for k, c in enumerate(fit.output_classes)]
    columns.append(_numbers("score", scores))
    if probable:
        columns.append(_numbers(f"P({fit.output_classes[1]})", outputs))
    return columns


def _numbers(name: str, values: Floats) -> Column:
    return Column(name, np.where(np.isfinite(values), values, np.nan))
