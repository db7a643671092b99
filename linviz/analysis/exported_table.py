"""The columns that a fit adds to its own table, in the Table panel and in an export."""

import numpy as np

from linviz.analysis.feature_map import variable_name
from linviz.analysis.influence import influence, why_no_influence
from linviz.analysis.notes import REASONS, hand_edits
from linviz.analysis.predictions import as_columns, finite_column, predict, renamed_apart
from linviz.analysis.result import Result
from linviz.data.dataset import NO_LABEL, Column, Origin
from linviz.scene.partition import RowState
from linviz.scene.positions import positions
from linviz.scene.scene import Scene


def _hand_edit_columns(scene: Scene) -> list[Column]:
    """Say which rows were added or changed by hand, and in the heading how many were deleted."""
    data = scene.data
    if not hand_edits(scene):
        return []
    name = f"edited by hand ({data.deleted:,} deleted)" if data.deleted else "edited by hand"
    return renamed_apart(
        [Column(name, data.origins.astype(np.int32) - Origin.CHANGED, ("changed", "added"))], data
    )


def _residual_name(scene: Scene) -> str:
    """Name a transformed outcome, since the predictions beside its residuals are in the table's units."""
    outcome = scene.specification.outcome
    return "residual" if outcome is None or outcome.is_plain else f"residual of {variable_name(outcome)}"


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
            columns.append(finite_column(_residual_name(scene), positions(scene)[1] - predictions.scores))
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
    return renamed_apart(list(map(finite_column, names, by_row)), data)


def exported_columns(result: Result) -> list[Column]:
    """The table as it is exported: its own columns, predictions, diagnostics and the edits by hand."""
    scene, computed = result.scene, [*prediction_columns(result, intervals=True), *_influence_columns(result)]
    return [*scene.data.columns, *computed, *_hand_edit_columns(scene)]
