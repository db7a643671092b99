"""Edits to points and columns. Each takes a Scene and returns the next one."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from linviz.arrays import Ints
from linviz.data.dataset import NO_LABEL, Column, Dataset, Exclusion, Origin
from linviz.data.errors import DataError
from linviz.data.reading import parse_cell
from linviz.scene.scene import Scene
from linviz.scene.specification import Variable
from linviz.solver.settings import MAX_CLASSES


def _cells(scene: Scene, x: ArrayLike | None, y: ArrayLike | None, code: int | None) -> dict[str, ArrayLike]:
    across, up = scene.axes.x, scene.axes.y
    given = ((across.column, x), (None if up is None else up.column, y), (scene.class_column, code))
    return {name: value for name, value in given if name is not None and value is not None}


def add_points(scene: Scene, x: ArrayLike, y: ArrayLike, code: int) -> Scene:
    return replace(scene, data=scene.data.with_rows(np.size(x), _cells(scene, x, y, code)))


def change_points(
    scene: Scene, rows: Ints, x: ArrayLike | None = None, y: ArrayLike | None = None, code: int | None = None
) -> Scene:
    """Move or relabel `rows`; what is None stays."""
    cells = _cells(scene, x, y, code)
    if not (cells and len(rows)):
        return scene
    return replace(scene, data=scene.data.with_cells(rows, cells))


def delete_points(scene: Scene, rows: Ints) -> Scene:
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
    rows = rows[scene.data.exclusions[rows] != 0]
    return replace(scene, data=scene.data.with_exclusion(rows, Exclusion.NONE)) if len(rows) else scene


def duplicate_points(scene: Scene, rows: Ints, dx: float, dy: float) -> Scene:
    """Copies of whole rows at the end of the table, set off from their originals."""
    offsets = _cells(scene, dx, dy, None)
    cells = {c.name: c.values[rows] + np.asarray(offsets.get(c.name, 0)) for c in scene.data.columns}
    return replace(scene, data=scene.data.with_rows(len(rows), cells))


def append_table(scene: Scene, table: Dataset) -> Scene:
    """Rows of another table whose columns have the same names. Those that it excludes stay excluded."""
    data, cells = scene.data, dict[str, ArrayLike]()
    for added in table.columns:
        column = data[added.name]
        if column.labels is None:
            cells[added.name] = added.numbers
            continue
        added = added.as_classes()
        labels = list(added.labels or ())
        if column.name == scene.class_column:  # "yes" joins the class "Yes", as it does when typed
            labels = [text if text in column.labels else column.label_like(text) or text for text in labels]
        both = Column.of_codes(column.name, column.values, [*column.labels, *labels])
        if column.name == scene.class_column:
            check_class_count(both)
        code = {label: place for place, label in enumerate(both.labels or ())}
        cells[added.name] = np.array([*(code[label] for label in labels), NO_LABEL])[added.values]
        data = data.with_column(replace(column, values=both.values, labels=both.labels))
    data = replace(data.with_rows(len(table), cells), exclusions=np.append(data.exclusions, table.exclusions))
    return replace(scene, data=data, looks=scene.class_styles)


def clear_points(scene: Scene) -> Scene:
    """Start afresh: nothing is left to say about the rows that were there."""
    data = scene.data
    if len(data) or data.deleted:
        columns = tuple(replace(c, values=c.values[:0].copy(), notes=()) for c in data.columns)
        data = Dataset.of(columns)
    return replace(scene, data=data, recipe=None, notes=())


def type_cell(scene: Scene, row: int, name: str, text: str) -> Scene:
    """Set one cell from what the user typed."""
    column, text = scene.data[name], text.strip()
    value: float
    if column.labels is None:
        value = parse_cell(text)
    elif not text:
        value = NO_LABEL
    else:
        text = column.label_like(text) or text
        column = column.with_label(text)
        value = (column.labels or ()).index(text)
        if name == scene.class_column:
            check_class_count(column)
    data = scene.data.with_column(column).with_cells(np.array([row]), {name: value})
    return replace(scene, data=data, looks=scene.class_styles)  # a new class may sort before the others


def add_column(scene: Scene, column: Column) -> Scene:
    if len(column.values) != len(scene.data):
        raise DataError(f"“{column.name}” has {len(column.values):,} values for {len(scene.data):,} rows.")
    return replace(
        scene, data=scene.data.with_column(replace(column, name=scene.data.unused_name(column.name)))
    )


def rename_column(scene: Scene, old: str, new: str) -> Scene:
    new = new.strip()
    if new == old:
        return scene
    if not new or new in scene.data.names:
        raise DataError(f"There is already a column called “{new}”." if new else "A column needs a name.")

    def renamed(variable: Variable) -> Variable:
        return replace(variable, column=new) if variable.column == old else variable

    colour_by = new if scene.display.colour_by == old else scene.display.colour_by
    held = tuple((new if name == old else name, value) for name, value in scene.display.held)
    return replace(
        scene.with_display(axes=tuple(map(renamed, scene.display.axes)), colour_by=colour_by, held=held),
        pins=tuple(replace(pin, variables=tuple(map(renamed, pin.variables))) for pin in scene.pins),
        data=scene.data.with_column(replace(scene.data[old], name=new), old),
        specification=scene.specification.with_column_renamed(old, new),
    )


def check_class_count(column: Column) -> None:
    if len(column.labels or ()) > MAX_CLASSES:
        raise DataError(f"“{column.name}” would have more than {MAX_CLASSES} classes, which is the limit.")
