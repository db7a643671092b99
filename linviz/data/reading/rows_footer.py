"""Telling the rows of a table from the lines among and below them: repeated headers, rules and remarks."""

import numpy as np

from linviz.arrays import Array
from linviz.data.cells import CellType, cell_type, parse_number
from linviz.data.dataset import Exclusion
from linviz.data.errors import AmbiguousTable
from linviz.data.grid import NO_TEXT, Grid, Row
from linviz.data.reading.rows_head import is_horizontal_rule
from linviz.data.reading.rows_header import Layout
from linviz.data.reading.rows_total_labels import is_total, names_a_summary
from linviz.data.reading.rows_totals import find_summaries, has_class
from linviz.wording import plural, quoted

_MAX_FOOTERS = 50


def find_rows(grid: Grid, layout: Layout, decimal: str, notes: list[str]) -> tuple[Grid, Array]:
    """Return the rows of the table, and an Exclusion for each. Other lines are named in `notes`."""
    grid = _drop_repeated_headers(grid, layout, notes)
    stop = _start_of_footer(grid, layout, len(grid))
    exclusions = np.zeros(len(grid), dtype=np.int8)
    exclusions[:stop] = find_summaries(grid.take(slice(stop)), layout, decimal)
    end_of_data = stop - int(exclusions[:stop][::-1].argmin())  # remarks may stand above totals, too
    remarks = [*range(_start_of_footer(grid, layout, end_of_data), end_of_data), *range(stop, len(grid))]
    is_row = np.ones(len(grid), dtype=bool)
    set_apart = False
    for position in remarks:  # one that fits the columns may be a row with gaps, so it stays
        row = grid.row(position)
        set_apart = set_apart or grid.follows_blank(position)
        is_row[position] = _could_be_data(row, layout) and (
            CellType.NUMBER in _kinds(row, layout) or not set_apart
        )
    exclusions[remarks] = Exclusion.REMARK
    if skipped := [
        row for row in map(grid.row, np.flatnonzero(~is_row).tolist()) if not is_horizontal_rule(row)
    ]:
        first = quoted(" ".join(filter(None, skipped[0])))
        notes.append(
            plural(
                len(skipped),
                "Skipped {count} row below the data, starting with {first}.",
                "Skipped {count} rows below the data, starting with {first}.",
                first=first,
            )
        )
    last = end_of_data - 1
    if not exclusions[last] and is_total(label := grid.row(last)[0]) and not has_class(grid, layout, last):
        notes.append(f"Row {grid.lines[last]}, {quoted(label)}, does not add up the others, so it is data.")
    return grid.take(is_row), exclusions[is_row]


def _start_of_footer(grid: Grid, layout: Layout, stop: int) -> int:
    """Where the run of remarks that ends at `stop` starts."""
    start = stop
    for position in range(stop - 1, max(0, stop - 1 - _MAX_FOOTERS), -1):
        if _is_remark(grid, layout, position):
            # A remark below an empty line takes the lines of text that follow it along.
            start = position if start == position + 1 or grid.follows_blank(position) else start
        elif not layout.numeric or CellType.NUMBER in _kinds(grid.row(position), layout):
            break
    return start


def _could_be_data(row: Row, layout: Layout) -> bool:
    """Whether a remark could be a row with gaps, such as "Ada, absent, absent"."""
    first = next((j for j, cell in enumerate(row) if cell_type(cell) is CellType.WORD), None)
    return not (is_horizontal_rule(row) or first in layout.numeric or any(row[layout.width :]))


def _drop_repeated_headers(grid: Grid, layout: Layout, notes: list[str]) -> Grid:
    """Drop the copies of the header that joined files have, and refuse a second table below the first."""
    if layout.names is None or not layout.numeric:
        return grid
    repeats = np.ones(len(grid), dtype=bool)
    for name, cells in zip(layout.names, grid.columns, strict=False):
        if cell_type(name) is not CellType.GAP and repeats.any():
            number = parse_number(name)
            repeats &= cells.holds(name) if number is None else cells.holds(name) | (cells.numbers == number)
    if repeats.all() or CellType.WORD not in map(cell_type, layout.names):
        return grid
    after_blank = np.flatnonzero(np.diff(grid.lines) > 1) + 1
    suspects = after_blank[
        ~repeats[after_blank] & (grid.column(layout.numeric[0]).codes[after_blank] != NO_TEXT)
    ]
    for position in suspects[suspects < len(grid) - 2][:_MAX_FOOTERS].tolist():
        for named in (position, position + 1):  # the second table may have a title
            row = grid.row(named)
            wordy = len(layout.numeric) > 1 and all(kind is CellType.WORD for kind in _kinds(row, layout))
            if wordy and not repeats[named] and CellType.NUMBER in _kinds(grid.row(named + 1), layout):
                raise AmbiguousTable(
                    f"A second table seems to start in row {grid.lines[named]}, with "
                    f"{quoted(' '.join(row))}. Keep one table in a file or sheet."
                )
    if repeats.any():
        notes.append(
            plural(
                int(repeats.sum()),
                "Skipped {count} row in which the header was repeated.",
                "Skipped {count} rows in which the header was repeated.",
            )
        )
    return grid.take(~repeats)


def _kinds(row: Row, layout: Layout) -> list[CellType]:
    return [cell_type(row[j]) if j < len(row) else CellType.GAP for j in layout.numeric]


def _is_remark(grid: Grid, layout: Layout, position: int) -> bool:
    row = grid.row(position)
    if is_horizontal_rule(row):
        return True
    words = [j for j, cell in enumerate(row) if cell_type(cell) is CellType.WORD]
    if not layout.numeric or not words or has_class(grid, layout, position):
        return False
    first, kinds = words[0], _kinds(row, layout)
    text = row[first]
    if any(row[:first]) or (names_a_summary(text) and CellType.NUMBER in kinds) or layout.width == 1:
        return False
    incomplete = "" in row[: layout.width]
    stands_out = grid.follows_blank(position) or any(row[layout.width :]) or kinds.count(CellType.WORD) > 1
    if CellType.NUMBER not in kinds:
        sentence = ":" in text or text.count(" ") > 1
        lone = first in layout.numeric and (incomplete or " " in text)
        marked_gaps = any(cell and cell_type(cell) is CellType.GAP for cell in row)
        return not marked_gaps and (stands_out or sentence or lone)
    if text.endswith(":"):  # a detail, such as "Year:, 2024"
        return stands_out or incomplete or first in layout.numeric
    return first in layout.numeric and len(words) > 1 and stands_out
