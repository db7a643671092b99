"""Predicting for the rows of another table, whose columns are matched to the features by name."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linviz.analysis.feature_map import variable_name
from linviz.analysis.predictions import Predictions, as_columns, predict, predicts_median, renamed_apart
from linviz.analysis.result import Result
from linviz.arrays import Floats, Mask
from linviz.data.column_selection import check_feature, find_namesake
from linviz.data.dataset import Column, Dataset
from linviz.data.errors import DataError
from linviz.data.reading.source import Source
from linviz.progress import ProgressCallback, ignore_progress
from linviz.scene.scene import Scene
from linviz.scene.specification import Variable
from linviz.wording import listed, plural, quoted

_GAP = (
    "{count} row has a gap in {column}, and so no prediction.",
    "{count} rows have a gap in {column}, and so no prediction.",
)
_UNKNOWN_LEVEL = (
    "{count} row has no prediction, as {column} has the unknown level {cell}.",
    "{count} rows have no prediction, as {column} has an unknown level like {cell}.",
)
_OUT_OF_DOMAIN = (
    "{count} row has no prediction, as {variable} has no value for {cell}.",
    "{count} rows have no prediction, as {variable} has no value for cells like {cell}.",
)
_EXTRAPOLATED = (
    "{count} row lies outside the fitted data: its {column} is {cell}.",
    "{count} rows lie outside the fitted data, with values of {column} like {cell}.",
)


@dataclass(frozen=True, eq=False)
class NewRows:
    """Another table with the fit's predictions for it."""

    table: Dataset
    predicted: list[Column]
    predictions: Predictions
    notes: tuple[str, ...]

    @property
    def columns(self) -> list[Column]:
        return [*self.table.columns, *self.predicted]

    def as_json(self) -> list[dict[str, Any]]:
        """An object for each row. With a score for each class, `value` is that of the predicted class."""
        predictions, fit = self.predictions, self.predictions.fit
        values, no_interval = predictions.values, (np.full(len(predictions.values), np.nan),) * 2
        if predictions.codes is not None and fit.per_class:
            values = values[np.arange(len(values)), predictions.codes]
        low, high = predictions.interval or no_interval
        fields: dict[str, Any] = {"value": values, "low": low, "high": high}
        if predictions.codes is None:
            fields["prediction_low"], fields["prediction_high"] = (
                predictions.prediction_interval or no_interval
            )
        else:
            fields["class"] = np.array([*fit.output_classes, None], dtype=object)[predictions.codes]
        rows = zip(*(column.tolist() for column in fields.values()), strict=True)
        return [dict(zip(fields, row, strict=True)) for row in rows]


def read_new_rows(source: Source, scene: Scene, on_progress: ProgressCallback = ignore_progress) -> Dataset:
    """Read the rows to predict. With no header, they must have the features' columns in order.

    The features are read as the fitted ones were, and the other columns with no guesses.
    """
    like = tuple(scene.data[name] for name in scene.features)
    table = replace(source, options=replace(source.options, like=like)).read(on_progress)
    if table.options.header or len(table.data.columns) != len(scene.features):
        return table.data
    note = f"The rows have no header, so their columns were taken as {listed(scene.features, 8)}."
    return Dataset.of(replace(column, notes=(note, *column.notes)) for column in table.data.columns)


def predict_new_rows(result: Result, table: Dataset) -> NewRows:
    """Apply the line on show to another table. Raises DataError if that lacks a feature."""
    if result.shown is None:
        raise DataError(f"There is no fit to predict with. {result.message}")
    feature_map = result.rows.feature_map
    features = Dataset.of(_matching_column(table, result.scene.data[name]) for name in result.scene.features)
    X = feature_map.transform(features)
    predictions, notes = predict(result, X), [note for column in features.columns for note in column.notes]
    for variable, values, training in zip(feature_map.variables, X.T, result.rows.train.X.T, strict=True):
        notes += _notes_on(variable, features[variable.column], values, training)
    outcome = result.scene.specification.outcome
    if outcome is not None and predicts_median(result.scene):
        notes.append(
            f"The model predicts {variable_name(outcome)}. Turned back into {quoted(outcome.column)}, "
            "a prediction is a median, not a mean."
        )
    predicted = renamed_apart(as_columns(result, predictions), table)
    return NewRows(table, predicted, predictions, tuple(dict.fromkeys(notes)))


def _matching_column(table: Dataset, fitted: Column) -> Column:
    """The table's column of the same name as a feature."""
    name = find_namesake(table.names, fitted.name)
    if name is None:
        names = listed(table.names, 20)
        raise DataError(f"The rows to predict have no column {quoted(fitted.name)}. They have {names}.")
    column = table[name]
    if fitted.labels is None and not column.gaps.all():
        if np.isnan(column.numbers).all():
            check_feature(column)
        if column.is_numeric and column.kind != fitted.kind:
            raise DataError(
                f"{quoted(name)} must hold values like those that were fitted, such as "
                f"{fitted.text(int(fitted.gaps.argmin()))}, not {column.text(int(column.gaps.argmin()))}."
            )
    return replace(column, name=fitted.name)


def _notes_on(variable: Variable, column: Column, values: Floats, training: Floats) -> list[str]:
    """Count the rows that one feature leaves with no prediction, and those that it extrapolates to."""
    unknown = np.isnan(values) & ~column.gaps
    patterns: list[tuple[Mask, tuple[str, str]]] = [(column.gaps, _GAP)]
    if variable.categorical:
        patterns.append((unknown, _UNKNOWN_LEVEL))
    else:
        outside = (values < training.min(initial=np.inf)) | (values > training.max(initial=-np.inf))
        patterns += [(unknown, _OUT_OF_DOMAIN), (outside, _EXTRAPOLATED)]
    return [
        plural(
            int(np.count_nonzero(rows)),
            *forms,
            column=quoted(variable.column),
            variable=variable_name(variable),
            cell=quoted(column.text(int(rows.argmax()))),
        )
        for rows, forms in patterns
        if rows.any()
    ]
