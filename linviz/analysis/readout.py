"""What is under the pointer, in words: a row of the table, or a place and the prediction there."""

from __future__ import annotations

import numpy as np

from linviz.analysis.feature_map import variable_name
from linviz.analysis.level_curves import level_slices
from linviz.analysis.numbers import number
from linviz.analysis.result import Result
from linviz.analysis.slices import Slice
from linviz.arrays import Floats
from linviz.data.dataset import Column
from linviz.scene.scene import Scene
from linviz.scene.specification import Variable
from linviz.wording import shorten

_MOST_VALUES = 8
_MOST_EXACT_LETTERS = 7
_STEPS_PER_UNIT = {"date": 86_400, "duration": 100}  # seconds of a day, and hundredths of a second
_NAMED_SHARE = 0.9  # a column names the rows if it has at least this many labels for each row


def name_column(scene: Scene) -> Column | None:
    """The column of text, outside the model, that tells the rows apart."""
    in_use = (*scene.specification.model_columns, scene.class_column)
    for column in scene.data.columns:
        is_spare_text = column.labels is not None and column.name not in in_use
        if is_spare_text and (
            column.is_metadata or len(column.labels or ()) >= _NAMED_SHARE * len(scene.data)
        ):
            return column
    return None


def describe_row(scene: Scene, row: int) -> tuple[str, list[str]]:
    """The row's name, and its values in the columns in use, those on the axes first."""
    names = name_column(scene)
    title = shorten(names.text(row), 60) if names is not None else ""
    columns = dict.fromkeys([*scene.axes.columns, scene.target, scene.class_column, *scene.features])
    shown = [scene.data[name] for name in columns if name is not None][:_MOST_VALUES]
    return title or f"Row {row + 1}", [f"{shorten(c.name)} = {_cell(c, row)}" for c in shown]


def _cell(column: Column, row: int) -> str:
    if column.labels is None and column.kind == "number":
        return _short_text(column, float(column.values[row])) or "–"
    return shorten(column.text(row), 30) or "–"


def _short_text(column: Column, value: float) -> str:
    """All the digits of a value that has few, as one that was typed does, and otherwise the first."""
    exact = column.format(value)
    in_full = len(exact) <= _MOST_EXACT_LETTERS or value in column.spellings
    return exact if in_full else format_rounded(column, value)


def format_rounded(column: Column, value: float) -> str:
    """Write a value of a numeric column with the few digits that a readout needs."""
    if column.kind in _STEPS_PER_UNIT and np.isfinite(value):
        steps = 1 if column.is_whole else _STEPS_PER_UNIT[column.kind]
        return column.format(float(np.round(value * steps)) / steps)
    return number(value, 4)


def format_held(scene: Scene, name: str) -> str:
    """Write a feature's held value, rounded if it has many digits."""
    column, value = scene.data[name], scene.held_values[name]
    return value if isinstance(value, str) else _short_text(column, value)


def describe_held(scene: Scene) -> str:
    """The features that the plane holds, each with its value."""
    return ", ".join(f"{shorten(n)} held at {shorten(format_held(scene, n))}" for n in scene.held_columns)


def _format_coordinate(scene: Scene, axis: Variable, coordinate: float) -> str:
    column = scene.data[axis.column]
    if column.labels is not None:
        return (
            shorten(column.labels[round(coordinate)]) if -0.5 < coordinate < len(column.labels) - 0.5 else "–"
        )
    if axis.power > 1:
        return f"{variable_name(axis)} = {number(coordinate, 4)}"
    return format_rounded(column, float(axis.invert(np.array(coordinate))))


def describe_place(result: Result, place: Floats) -> str:
    """A place on the plane in the columns' own units, and the prediction there.

    Among curves for several levels, it is that of the nearest.
    """
    scene, axes, fit = result.scene, result.scene.feature_axes, result.shown
    point = place[: len(axes)]
    where = ", ".join(_format_coordinate(scene, *pair) for pair in zip(axes, point.tolist(), strict=True))
    if fit is None:
        return f"({where})"
    scores = {
        code: part.decision_function(point) for code, part in level_slices(Slice.of(result), scene).items()
    }
    code = min(scores, key=lambda code: np.abs(fit.outputs(scores[code]) - place[1]).min())
    if code is not None and scene.group_column is not None:
        where = f"{where}, {shorten((scene.data[scene.group_column].labels or ())[code])}"
    return f"({where})   {_describe_scores(result, scores[code])}"


@np.errstate(all="ignore")
def _describe_scores(result: Result, scores: Floats) -> str:
    """The scores of one point, as a prediction."""
    fit, scene = result.shown, result.scene
    if fit is None or np.isnan(scores).any():
        return ""
    if not fit.model.is_classifier:
        if (outcome := scene.axes.y) is None:
            return f"ŷ = {number(scores[0], 4)}"
        return f"ŷ = {format_rounded(scene.data[outcome.column], float(outcome.invert(scores)[0]))}"
    y_pred = int(fit.predict_codes(scores, result.threshold)[0])
    name = shorten(fit.output_classes[y_pred])
    score, output = (
        np.atleast_1d(v[0])[y_pred if fit.per_class else 0] for v in (scores, fit.outputs(scores))
    )
    parts = [f"z = {number(score)}"]
    if fit.model.scale == "probability" and np.isfinite(output):
        parts.append(f"P({name if fit.per_class else shorten(fit.output_classes[1])}) = {output:.3f}")
    return f"{', '.join(parts)} → “{name}”"
