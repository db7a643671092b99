"""From the cells that a reader found to a Table with named, typed columns."""

import re
import unicodedata
from dataclasses import replace

import numpy as np

from linviz.arrays import Mask
from linviz.data.cells import detect_format, unescape_cell
from linviz.data.dataset import Column, Dataset, Exclusion
from linviz.data.errors import AmbiguousTable, DataError
from linviz.data.grid import Cells, Grid, Row
from linviz.data.reading.columns_types import parse_columns
from linviz.data.reading.options import ReadOptions, Table, check_limits
from linviz.data.reading.rows_footer import find_rows
from linviz.data.reading.rows_head import used_length
from linviz.data.reading.rows_header import HEAD_ROWS, Layout
from linviz.data.units import is_date
from linviz.progress import ProgressCallback
from linviz.wording import plural, quoted

_ROW_NAME_HEADERS = ("", "id", "index", "row.names", "unnamed: 0")
_OTHER_SEPARATORS = ",;|^~&:，；"
_SAVED_INDEX = re.compile(r"Unnamed: 0(\.\d+)?")


def assemble(
    grid: Grid, layout: Layout, options: ReadOptions, on_progress: ProgressCallback, guess: str | None = None
) -> Table:
    """Build a Table from parsed cells: find its rows, then name and convert its columns.

    `guess` is the decimal mark that the top of the table suggested, where the user chose none.
    """
    notes = list(layout.notes)
    if not len(grid):
        raise DataError("The table has a header but no rows of data.")
    grid, exclusions = find_rows(grid, layout, options.decimal or guess or ".", notes)
    check_limits(rows=len(grid))
    excluded = exclusions != Exclusion.NONE
    _check_lengths(grid, layout, options.separator, excluded)

    headers = layout.names or [""] * max(layout.width, len(grid.columns))
    if layout.names and not headers[0] and "date" not in headers and is_date(grid.row(0)[0]):
        headers = ["date", *headers[1:]]
    kept = [j for j, header in enumerate(headers) if header or grid.column(j).filled.any()]
    if not kept:
        raise DataError("The table holds nothing but gaps.")
    if len(kept) == 1:
        _check_split(headers[kept[0]], grid.take(slice(HEAD_ROWS)).column(kept[0]), options.separator)
    names = _deduplicate_names([headers[j] for j in kept], has_header=layout.names is not None)
    if layout.names is None and len(names) == len(options.like):
        names = [column.name for column in options.like]
    columns, decimal = parse_columns(
        grid, dict(zip(kept, names, strict=True)), options, on_progress, guess, excluded
    )
    if layout.names is not None and len(kept) > 1 and _is_index_name(headers[kept[0]]):
        columns[0] = replace(columns[0], is_metadata=not _is_time_index(columns[0]))
    for j, column in enumerate(columns[1:-1], 1):  # pandas adds one each time that a table is saved again
        if columns[j - 1].is_metadata and _SAVED_INDEX.fullmatch(column.name):
            columns[j] = replace(column, is_metadata=True)
    columns = [
        replace(column, is_metadata=True) if j in layout.metadata else column
        for j, column in zip(kept, columns, strict=True)
    ]
    target = names[kept.index(layout.target)] if layout.target in kept else None
    decided = replace(options, header=layout.names is not None, header_row=layout.header_row, decimal=decimal)
    return Table(
        replace(Dataset.of(columns), exclusions=exclusions), decided, notes=tuple(notes), target=target
    )


def _is_time_index(column: Column) -> bool:
    """Whether the rows are named by dates, as pandas saves a time series. Those are data."""
    return bool(column.ambiguity) or (column.kind == "date" and not column.guesses)


def _is_index_name(header: str) -> bool:
    return header.casefold() in _ROW_NAME_HEADERS or _SAVED_INDEX.fullmatch(header) is not None


def _check_lengths(grid: Grid, layout: Layout, separator: str | None, excluded: Mask) -> None:
    """Refuse a row with a cell too many or, between spaces, with one too few."""
    if separator is None:
        return
    odd = ~grid.column(layout.width - 1).filled if separator == " " else np.zeros(len(grid), dtype=bool)
    for cells in grid.columns[layout.width :]:
        odd |= cells.filled
    odd &= ~excluded
    if not odd.any():
        return
    position = int(odd.argmax())
    length = used_length(grid.row(position))
    if length < layout.width:
        cause = "Between spaces, write NA in an empty cell, and quotes around a name of two words."
    elif odd.all() and length == layout.width + 1 and _could_start_with_row_names(grid):
        cause = (
            "If each row starts with its name, as R writes it, put a name such as id at the start of the "
            "header. Otherwise add the name that is missing, or quote the cells that hold the separator."
        )
    elif separator == ",":
        cause = "A decimal comma, or a comma in a text, needs quotes around its cell."
    else:
        cause = "Check the separator, and put quotes around cells that hold it."
    found = plural(length, "{count} cell", "{count} cells")
    wanted = plural(layout.width, "{count} column", "{count} columns")
    raise AmbiguousTable(f"Row {grid.lines[position]} has {found}, but the table has {wanted}. {cause}")


def _check_split(header: str, cells: Cells, separator: str | None) -> None:
    """Refuse a lone column whose name and cells all hold one sign equally often, between numbers."""
    texts = [text for text in map(cells.text, range(len(cells.codes))) if text]
    are_values = any(map(detect_format, texts)) or all(map(is_date, texts))
    for sign in _OTHER_SEPARATORS:
        alike = sign != separator and {text.count(sign) for text in texts} == {header.count(sign)} != {0}
        if alike and not are_values and any(map(detect_format, texts[0].split(sign))):
            if separator is None:
                advice = "Split it with the spreadsheet's Text to Columns, or paste the rows into linviz."
            elif sign.isascii():
                advice = "Choose that as the separator."
            else:
                advice = "Replace it with a plain comma."
            raise AmbiguousTable(f"Each row is one cell, with {quoted(sign)} between its values. {advice}")


def _could_start_with_row_names(grid: Grid) -> bool:
    """Whether the first cells are distinct whole numbers, in a table that shows no sign of decimal commas."""
    rows = [grid.row(position) for position in range(min(len(grid), HEAD_ROWS))]
    numbered = len({row[0] for row in rows if row[0].isdecimal()}) == len(rows)
    has_points = any("." in cell for row in rows for cell in row)
    has_tenths = any(all(len(cell) == 1 for cell in column) for column in list(zip(*rows, strict=True))[1:])
    return numbered and (has_points or not has_tenths)


def _deduplicate_names(headers: Row, *, has_header: bool) -> list[str]:
    requested = [unicodedata.normalize("NFC", " ".join(unescape_cell(header).split())) for header in headers]
    taken, names = set(requested), list[str]()
    for position, wanted in enumerate(requested, 1):
        name = wanted
        if not wanted or wanted in names:
            stem = wanted or (
                f"x{position}" if not has_header else "row" if position == 1 else f"column {position}"
            )
            name = next(n for n in (stem, *(f"{stem} {k + 2}" for k in range(len(taken)))) if n not in taken)
            taken.add(name)
        names.append(name)
    return names
