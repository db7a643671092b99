"""Pasted text as more rows for the open table."""

from dataclasses import dataclass, replace

from linviz.data.column_selection import check_unambiguous, find_namesake
from linviz.data.dataset import Column, Dataset
from linviz.data.errors import DataError, UnlikeColumn
from linviz.data.kinds import Kind
from linviz.data.reading import ReadOptions, Table, read_text
from linviz.scene.scene import Scene
from linviz.wording import listed, plural, quoted

_CONTENTS: dict[Kind, str] = {
    "number": "numbers",
    "category": "text",
    "date": "dates",
    "duration": "durations",
}


@dataclass(frozen=True)
class PastedRows:
    """Pasted rows in the open table's columns, and notes on how they were read."""

    data: Dataset  # under the names of the open table's columns
    notes: tuple[str, ...]  # sentences on how the columns were matched and read


def read_rows(text: str, scene: Scene) -> PastedRows:
    """Read pasted text as rows of the scene's table.

    Match columns by name, or by position if there is no header. A DataError says why they do not fit.
    """
    try:
        headed = read_text(text, ReadOptions(header=True, like=scene.data.columns))
    except UnlikeColumn:
        raise
    except DataError:  # a single row is no table with a header
        return _by_position(text, scene.data)
    if any(find_namesake(scene.data.names, name) for name in headed.data.names):
        return _by_name(headed, scene)
    return _by_position(text, scene.data)


def _by_name(table: Table, scene: Scene) -> PastedRows:
    matched, unknown = dict[str, Column](), []
    for column in table.data.columns:
        name = find_namesake(scene.data.names, column.name)
        if name is None or name in matched or (name != column.name and name in table.data.names):
            unknown.append(column.name)
        else:
            matched[name] = column
    if lacking := [name for name in scene.features if name not in matched]:
        raise DataError(f"The pasted rows have no column {listed(lacking)}.")
    notes = ["The columns are matched by name."]
    if unknown:
        notes.append(f"Appending leaves out {listed(unknown)}, which this table does not have.")
    if empty := [name for name in scene.data.names if name not in matched]:
        notes.append(f"The new rows will have gaps in {listed(empty)}.")
    return _renamed(table, matched, scene.data, notes)


def _by_position(text: str, data: Dataset) -> PastedRows:
    table = read_text(text, ReadOptions(header=False, like=data.columns))
    separator, width = table.options.separator, len(data.columns)
    first_line = text.lstrip("\r\n").partition("\n")[0]
    if len(table.data.columns) == width:
        matched = dict(zip(data.names, table.data.columns, strict=True))
    elif separator and separator != " " and first_line.count(separator) == width - 1:
        # The reader drops an empty column that has no name, such as the outcome of rows to predict.
        names = {f"c{index}": name for index, name in enumerate(data.names)}
        like = tuple(replace(data[own], name=name) for name, own in names.items())
        table = read_text(f"{separator.join(names)}\n{text}", ReadOptions(separator, header=True, like=like))
        matched = {names.get(column.name, column.name): column for column in table.data.columns}
    else:
        matched = {}
    if not matched or not matched.keys() <= set(data.names):
        raise DataError(
            plural(
                len(table.data.columns),
                "The pasted rows have {count} column and this table has {width:,}, with no name in common.",
                "The pasted rows have {count} columns and this table has {width:,}, with no name in common.",
                width=width,
            )
        )
    for name, column in matched.items():
        if data[name].labels is None and column.strays:  # most likely the header of another table
            raise _other_kind("category", data[name])
    return _renamed(table, matched, data, [f"The columns are taken in order, as {listed(data.names)}."])


def _renamed(table: Table, matched: dict[str, Column], data: Dataset, notes: list[str]) -> PastedRows:
    matched = {name: _of_same_kind(column, data[name]) for name, column in matched.items()}
    columns = tuple(replace(column, name=name) for name, column in matched.items())
    said = [*notes, *table.notes]
    for name, column in matched.items():
        said += [note.replace(quoted(column.name), quoted(name)) for note in column.notes]
    return PastedRows(replace(table.data, columns=columns), tuple(dict.fromkeys(said)))


def _of_same_kind(pasted: Column, own: Column) -> Column:
    """Refuse a pasted column that holds something else than the table's. Labels take anything."""
    if own.labels is not None or pasted.kind == own.kind or pasted.gaps.all():
        return pasted
    check_unambiguous(pasted)
    raise _other_kind(pasted.kind, own)


def _other_kind(pasted: Kind, own: Column) -> DataError:
    found, wanted = _CONTENTS[pasted], _CONTENTS[own.kind]
    return DataError(f"The pasted rows have {found} where the column {quoted(own.name)} holds {wanted}.")
