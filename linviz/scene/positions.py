"""Where points stand on the plane, which with one feature is at the height of their class."""

import numpy as np

from linviz.arrays import Floats, Ints
from linviz.scene.display import MAX_LIMIT, Limits, Span
from linviz.scene.partition import RowState
from linviz.scene.scene import Scene
from linviz.scene.specification import Variable
from linviz.solver import class_number

HEIGHT_SPAN = (-0.2, 1.2)
_ROW_HEIGHT, _MAX_ROWS_HEIGHT = 0.12, 0.7
_MARGIN = 0.07
_LEVEL_MARGIN = 0.6
_FEW_POINTS, _SAMPLE = 20, 500


def has_class_rows(scene: Scene) -> bool:
    """Whether each class has a row beneath the axis of the scores, where no one height is its target."""
    return (
        scene.axes.y is None
        and scene.scores_each_class
        and len(scene.training_codes) > 1
        and not scene.specification.trials
    )


def height_span(scene: Scene) -> Span:
    """Return the vertical range of a plane with one feature."""
    rows = len(scene.training_codes) if has_class_rows(scene) else 0
    return HEIGHT_SPAN[0] - min(rows * _ROW_HEIGHT, _MAX_ROWS_HEIGHT), HEIGHT_SPAN[1]


def class_heights(scene: Scene) -> Floats:
    """Return each class's height from 0 to 1 or beneath the scores, or NaN if it has no row.

    A regression on classes that are numbers takes those numbers. Any other class with no part in the fit
    is at 0, since it is not the positive one.
    """
    if scene.regresses_class_numbers:
        return np.array([class_number(name) or 0 for name in scene.classes], dtype=float)
    if scene.specification.trials:
        return np.array([1.0, 0.0] if scene.settings.positive == scene.classes[0] else [0.0, 1.0])
    if scene.class_column is None:
        return np.zeros(0)
    codes, names = np.array(scene.training_codes, dtype=np.intp), scene.training_classes
    heights = np.where(scene.data[scene.class_column].counts, 0, np.nan)
    if has_class_rows(scene):
        edges = np.linspace(HEIGHT_SPAN[0], height_span(scene)[0], len(codes) + 1)
        heights[codes] = (edges[:-1] + edges[1:]) / 2
    elif scene.settings.positive in names:
        heights[codes] = [name == scene.settings.positive for name in names]
    elif scene.model.is_classifier and not scene.model.multiclass:
        heights[codes] = codes == codes[-1:]
    else:
        heights[codes] = np.linspace(0, 1, len(codes))
    return heights


def class_at_height(scene: Scene, height: float, preferred: int) -> int:
    """The class that a click at `height` means."""
    if has_class_rows(scene) and height > HEIGHT_SPAN[0]:
        return preferred
    distances = np.abs(class_heights(scene) - height)
    if np.isnan(distances[preferred]) or distances[preferred] == np.nanmin(distances):
        return preferred
    return min(scene.training_codes, key=lambda code: distances[code])


def coordinates(scene: Scene, variable: Variable, rows: Ints | slice = slice(None)) -> Floats:
    """Rows' places along an axis: the variable's value or, for a category, the position of its level."""
    column = scene.data[variable.column]
    if variable.categorical:
        return np.where(column.gaps[rows], np.nan, column.values[rows])
    return variable.apply(column.numbers[rows])


def points_coincide(scene: Scene) -> bool:
    """Whether most points would be hidden beneath others, as answers on two rating scales are."""
    x, y, rows = scene.axes.x, scene.axes.y, scene.partition.in_table
    rows, is_counted = np.unique(rows[:: 1 + len(rows) // _SAMPLE]), scene.partition.counts is not None
    if y is None or x.categorical or scene.is_adjusted or (len(rows) < _FEW_POINTS and not is_counted):
        return False
    places = np.unique(coordinates(scene, x, rows) + 1j * coordinates(scene, y, rows))
    return len(places) < len(rows) * (0.75 if is_counted else 0.5)  # counts leave a row for each class


def positions(scene: Scene) -> tuple[Floats, Floats]:
    """Every row's place on the plane, NaN where it has none."""
    x = coordinates(scene, scene.axes.x)
    if scene.axes.y is None and scene.proportions is not None:
        return x, np.interp(scene.proportions, (0, 1), class_heights(scene))
    if scene.axes.y is None:
        return x, np.append(class_heights(scene), np.nan)[scene.codes]
    return x, coordinates(scene, scene.axes.y)


def visible_positions(scene: Scene) -> tuple[Floats, Floats]:
    """Every row's place, with none for the rows that the filter rejects."""
    x, y = positions(scene)
    if RowState.FILTERED in scene.partition.unused:
        x, y = np.where(scene.partition.states == RowState.FILTERED.value, np.nan, [x, y])
    return x, y


def unused_rows(scene: Scene) -> Ints:
    """The rows that are marked as not in use. A point that only awaits its class is not among them."""
    if scene.partition.unused.keys() <= {RowState.FILTERED}:
        return scene.excluded
    states = scene.partition.states
    unused = (states != RowState.USED.value) & (states != RowState.FILTERED.value)
    if scene.target is None or scene.target == scene.class_column:
        unused &= (scene.codes >= 0) | (scene.data.exclusions != 0)
    return np.flatnonzero(unused)


def span_around(values: Floats, margin: float = _MARGIN) -> Span:
    """A drawable range with room around the finite values."""
    low, high = (float(extreme.reduce(values, initial=np.nan)) for extreme in (np.fmin, np.fmax))
    if np.isnan(low):
        return 0.0, 10.0
    low, high = np.clip([low, high], -MAX_LIMIT / 2, MAX_LIMIT / 2).tolist()
    size = max(abs(low), abs(high))
    room = (high - low) * margin if high - low > max(size * 1e-11, 1e-149) else max(size * 0.1, 1.0)
    return low - room, high + room


def limits_around(scene: Scene, x: Floats, y: Floats) -> Limits:
    """The limits that show these places of a scene's rows, leaving aside the rows that are not in use."""
    if len(unused := unused_rows(scene)):
        x, y = np.delete(x, unused), np.delete(y, unused)
    across = span_around(x)
    if scene.axes.x.categorical and not np.isnan(x).all():
        across = float(np.nanmin(x)) - _LEVEL_MARGIN, float(np.nanmax(x)) + _LEVEL_MARGIN
    on_heights = scene.axes.y is None and not scene.regresses_class_numbers
    return Limits(across, height_span(scene) if on_heights else span_around(y))


def limits_around_data(scene: Scene) -> Limits:
    """The limits that show a scene's points as they stand in the table."""
    return limits_around(scene, *visible_positions(scene))


def with_limits(scene: Scene) -> Scene:
    """Write the limits down, so that later edits do not move the axes. Adjusted points wait for a fit."""
    if scene.display.limits or scene.is_adjusted:
        return scene
    return scene.with_display(limits=limits_around_data(scene))
