"""Edits to points and columns. Each takes a Scene and returns the next one."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from linviz.arrays import Array, Floats, Ints
from linviz.data.cells import has_own_spelling
from linviz.data.dataset import NO_LABEL, Column, Dataset, Exclusion, Origin
from linviz.data.errors import DataError
from linviz.scene.positions import class_heights, coordinates
from linviz.scene.scene import Scene
from linviz.scene.specification import Variable
from linviz.solver.settings import MAX_CLASSES

_LARGEST = float(np.finfo(np.float64).max)  # far out on a log axis a value would overflow


def _column_values(column: Column, axis: Variable, places: ArrayLike, old: Floats | None = None) -> Array:
    """The values of a column at some coordinates of its axis. Under an even power, `old` gives the signs."""
    places = np.asarray(places, dtype=np.float64)
    if column.labels is not None:
        codes = np.clip(np.round(places), 0, len(column.labels) - 1)
        return np.where(np.isnan(codes), NO_LABEL, codes).astype(np.int32)
    values = np.clip(axis.invert(places), -_LARGEST, _LARGEST)
    if old is not None and axis.power % 2 == 0:
        mirrored = axis.base.invert(-axis.base.apply(values))
        values = np.where(axis.base.apply(old) < 0, mirrored, values)
    if column.kind == "date" and column.is_whole:
        return np.round(values)  # dates with no time of day get none
    return values


def _cells(
    scene: Scene, x: ArrayLike | None, y: ArrayLike | None, code: int | None, rows: Ints | None = None
) -> dict[str, ArrayLike]:
    """The cells that put points at some coordinates and in a class. `rows` are those that will take them."""
    cells: dict[str, ArrayLike] = {}
    if scene.class_column is not None and scene.classes and code is not None:
        cells[scene.class_column] = code
    if scene.specification.trials and scene.target and code is not None:  # every trial gets that outcome
        trials = 1 if rows is None else scene.data[scene.specification.trials].numbers[rows]
        cells[scene.target] = code * trials
    for axis, places in ((scene.axes.x, x), (scene.axes.y, y)):
        if axis is not None and places is not None:
            column = scene.data[axis.column]
            old = None if rows is None else column.values[rows]
            cells[axis.column] = _column_values(column, axis, places, old)
    return cells


def _cells_off_the_axes(scene: Scene) -> dict[str, ArrayLike]:
    """What a new point needs to be in use: the held values, a weight of 1, and cells that pass the filter."""
    data, specification, used = scene.data, scene.specification, scene.partition.in_table
    cells: dict[str, ArrayLike] = {}
    if specification.where is not None and len(used):
        cells |= {name: data[name].values[used[0]] for name in specification.where.columns}
    if specification.row_weights is not None:
        cells[specification.row_weights.column] = 1
    for name in set(scene.features) - set(scene.axes.columns):
        value, labels = scene.held_values[name], data[name].labels or ()
        cells[name] = value if not isinstance(value, str) else labels.index(value) if labels else NO_LABEL
    return cells


def add_points(scene: Scene, x: ArrayLike, y: ArrayLike, code: int) -> Scene:
    """Add rows at coordinates of the plane. Their other features take the held values."""
    cells = _cells_off_the_axes(scene) | _cells(scene, x, y, code)
    return replace(scene, data=scene.data.with_rows(np.size(x), cells))


def change_points(
    scene: Scene, rows: Ints, x: ArrayLike | None = None, y: ArrayLike | None = None, code: int | None = None
) -> Scene:
    """Put `rows` at coordinates of the plane, or in a class. What is None stays."""
    cells = _cells(scene, x, y, code, rows)
    if not (cells and len(rows)):
        return scene
    return replace(scene, data=scene.data.with_cells(rows, cells))


def move_points(scene: Scene, rows: Ints, dx: float, dy: Floats | float) -> Scene:
    """Shift `rows` along the plane's axes. A row with no place on an axis keeps its value there."""
    cells: dict[str, ArrayLike] = {}
    for axis, step in ((scene.axes.x, dx), (scene.axes.y, dy)):
        if axis is not None and np.any(step):
            column, places = scene.data[axis.column], coordinates(scene, axis, rows)
            old = column.values[rows]
            cells[axis.column] = np.where(
                np.isnan(places), old, _column_values(column, axis, places + step, old)
            )
    if scene.specification.trials and scene.target and scene.axes.y is None and np.any(dy):
        cells[scene.target] = _moved_successes(scene, rows, dy)
    return replace(scene, data=scene.data.with_cells(rows, cells)) if cells and len(rows) else scene


def _moved_successes(scene: Scene, rows: Ints, dy: Floats | float) -> Floats:
    """The whole numbers of successes that come nearest to shifting the rows' proportions by `dy`."""
    assert scene.target is not None
    assert scene.specification.trials is not None
    successes, trials = (
        scene.data[name].numbers[rows] for name in (scene.target, scene.specification.trials)
    )
    failure, success = class_heights(scene)
    moved = np.clip(np.round(successes + dy * (success - failure) * trials), 0, trials)
    return np.where(trials >= 1, moved + 0.0, successes)


def delete_points(scene: Scene, rows: Ints) -> Scene:
    """Remove `rows` from the table."""
    if not len(rows):
        return scene
    data = scene.data
    deleted = data.deleted + int(np.count_nonzero(data.origins[rows] != Origin.ADDED.value))
    return replace(scene, data=replace(data.without_rows(rows), deleted=deleted))


def exclude_rows(scene: Scene, rows: Ints) -> Scene:
    """Keep `rows` in the table but out of the fit. One that is excluded already keeps its reason."""
    rows = rows[scene.data.exclusions[rows] == 0]
    return replace(scene, data=scene.data.with_exclusion(rows, Exclusion.BY_USER)) if len(rows) else scene


def include_rows(scene: Scene, rows: Ints) -> Scene:
    """Bring excluded rows back into the fit."""
    rows = rows[scene.data.exclusions[rows] != 0]
    return replace(scene, data=scene.data.with_exclusion(rows, Exclusion.NONE)) if len(rows) else scene


def duplicate_points(scene: Scene, rows: Ints, dx: float, dy: float) -> Scene:
    """Append copies of whole rows, set off from their originals along the plane's axes."""
    data = scene.data.with_rows(len(rows), {c.name: c.values[rows] for c in scene.data.columns})
    copies = np.arange(len(scene.data), len(data))
    return move_points(replace(scene, data=data), copies, 0 if scene.axes.x.categorical else dx, dy)


def append_table(scene: Scene, table: Dataset) -> Scene:
    """Append the rows of a table with the same column names. Those that it excludes stay excluded."""
    data, cells = scene.data, dict[str, ArrayLike]()
    for added in table.columns:
        column = data[added.name]
        if column.labels is None:
            cells[added.name] = added.numbers
            data = data.with_column(replace(column, spellings=column.spellings_with(added.as_numbers())))
            continue
        added = added.as_classes()
        labels = list(added.labels or ())
        if column.name == scene.class_column:  # "yes" joins the class "Yes", as it does when typed
            labels = [column.label_like(text) or text for text in labels]
        both = column.with_codes(column.values, [*column.labels, *labels])
        if _has_class_limit(scene, column.name):
            check_class_count(scene, both)
        code = {label: place for place, label in enumerate(both.labels or ())}
        cells[added.name] = np.array([*(code[label] for label in labels), NO_LABEL])[added.values]
        data = data.with_column(both)
    data = replace(data.with_rows(len(table), cells), exclusions=np.append(data.exclusions, table.exclusions))
    return replace(scene, data=data, custom_styles=scene.class_styles)


def clear_points(scene: Scene) -> Scene:
    """Remove every row, and the notes on the rows that were there."""
    data = scene.data
    if len(data) or data.deleted:
        columns = tuple(replace(c, values=c.values[:0].copy(), notes=()) for c in data.columns)
        data = Dataset.of(columns)
    return replace(scene, data=data, generator_settings=None, notes=())


def type_cell(scene: Scene, row: int, name: str, text: str) -> Scene:
    """Set one cell from what the user typed."""
    column, text = scene.data[name], text.strip()
    value: float
    if column.labels is None:
        value = column.parse(text)
        if column.kind == "number" and (column.spellings or has_own_spelling(text)):
            typed = Column(name, np.array([value]), spellings={value: text} if has_own_spelling(text) else {})
            others = replace(column, values=np.delete(column.values, row))
            column = replace(column, spellings=others.spellings_with(typed))
    elif not text:
        value = NO_LABEL
    else:
        text = column.label_like(text) or text
        column = column.with_label(text)
        value = (column.labels or ()).index(text)
        if _has_class_limit(scene, name):
            check_class_count(scene, column)
    data = scene.data.with_column(column).with_cells(np.array([row]), {name: value})
    # A new class may sort before the others, which must keep their styles.
    return replace(scene, data=data, custom_styles=scene.class_styles)


def add_column(scene: Scene, column: Column) -> Scene:
    """Add a column to the table."""
    if len(column.values) != len(scene.data):
        raise DataError(f"“{column.name}” has {len(column.values):,} values for {len(scene.data):,} rows.")
    return replace(
        scene, data=scene.data.with_column(replace(column, name=scene.data.unused_name(column.name)))
    )


def rename_column(scene: Scene, old: str, new: str) -> Scene:
    """Give a column another name, wherever the scene refers to it."""
    new = new.strip()
    if new == old:
        return scene
    if not new or new in scene.data.names:
        raise DataError(f"There is already a column named “{new}”." if new else "A column needs a name.")

    def renamed(variables: tuple[Variable, ...]) -> tuple[Variable, ...]:
        return tuple(variable.with_column_renamed(old, new) for variable in variables)

    colour_by, residual_column = (
        new if name == old else name for name in (scene.display.colour_by, scene.display.residual_column)
    )
    held = tuple((new if name == old else name, value) for name, value in scene.display.held)
    return replace(
        scene.with_display(
            axes=renamed(scene.display.axes),
            colour_by=colour_by,
            held=held,
            residual_column=residual_column,
        ),
        pins=tuple(replace(pin, variables=renamed(pin.variables)) for pin in scene.pins),
        data=scene.data.with_column(replace(scene.data[old], name=new), old),
        specification=scene.specification.with_column_renamed(old, new),
    )


def _has_class_limit(scene: Scene, name: str) -> bool:
    """Whether a column holds the classes. A feature that colours the points would only lose its colours."""
    return name == scene.class_column and name not in scene.features


def check_class_count(scene: Scene, column: Column) -> None:
    """Raise DataError if a column gains classes past the limit. One that is filtered may start with more."""
    if len(column.labels or ()) > max(MAX_CLASSES, len(scene.classes)):
        raise DataError(f"“{column.name}” would have more than {MAX_CLASSES} classes, which is the limit.")
