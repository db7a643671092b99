"""Dropping the rows that are no data: repeated headers, drawn lines, totals and closing remarks."""

import numpy as np

from linviz.data.cells import Kind, kind_of
from linviz.data.grid import NO_TEXT, Grid, Row
from linviz.data.layout import Layout, is_rule
from linviz.data.summaries import is_total, names_a_summary, without_summaries
from linviz.data.table import AmbiguousTable
from linviz.wording import counted, quoted

_MOST_FOOTERS = 50


def without_clutter(grid: Grid, layout: Layout, decimal: str, notes: list[str]) -> Grid:
    grid = _without_inner_headers(grid, layout, notes)
    grid = _without_footers(grid, layout, notes)
    rest = without_summaries(grid, layout, decimal, notes)
    return grid if rest is grid else _without_footers(rest, layout, notes)  # remarks may stand above totals


def _without_footers(grid: Grid, layout: Layout, notes: list[str]) -> Grid:
    stop = len(grid)
    while stop > max(1, len(grid) - _MOST_FOOTERS) and _is_footer(grid, stop - 1, layout):
        stop -= 1
    texts = [" ".join(filter(None, row)) for row in map(grid.row, range(stop, len(grid))) if not is_rule(row)]
    if texts:
        notes.append(
            f"Skipped {counted(len(texts), 'row')} below the data, starting with {quoted(texts[0])}."
        )
    return grid.take(slice(stop))


def _without_inner_headers(grid: Grid, layout: Layout, notes: list[str]) -> Grid:
    """Files that were joined repeat their header. Another header after an empty row starts another table."""
    if layout.names is None or not layout.numeric:
        return grid
    repeats = np.ones(len(grid), dtype=bool)
    for name, cells in zip(layout.names, grid.columns, strict=False):
        if kind_of(name) is Kind.WORD and repeats.any():
            repeats &= cells.holds(name)
    if repeats.all():  # no name is a word
        return grid
    after_blank = np.flatnonzero(np.diff(grid.lines) > 1) + 1
    suspects = after_blank[
        ~repeats[after_blank] & (grid.column(layout.numeric[0]).codes[after_blank] != NO_TEXT)
    ]
    for position in suspects[suspects < len(grid) - 2][:_MOST_FOOTERS].tolist():
        for named in (position, position + 1):  # the second table may have a title
            row = grid.row(named)
            wordy = len(layout.numeric) > 1 and all(kind is Kind.WORD for kind in _kinds(row, layout))
            if wordy and not repeats[named] and Kind.NUMBER in _kinds(grid.row(named + 1), layout):
                raise AmbiguousTable(
                    f"A second table seems to start in row {grid.lines[named]}, with "
                    f"{quoted(' '.join(row))}. Keep one table in a file or sheet."
                )
    if repeats.any():
        notes.append(f"Skipped {counted(int(repeats.sum()), 'row')} in which the header was repeated.")
    return grid.take(~repeats)


def _kinds(row: Row, layout: Layout) -> list[Kind]:
    return [kind_of(row[j]) if j < len(row) else Kind.GAP for j in layout.numeric]


def _is_footer(grid: Grid, position: int, layout: Layout) -> bool:
    row = grid.row(position)
    if is_rule(row):
        return True
    if not layout.numeric:
        return False
    words = [j for j, cell in enumerate(row) if kind_of(cell) is Kind.WORD]
    if any(j not in layout.numeric and grid.columns[j].holds(row[j])[:position].any() for j in words):
        return False  # it has a class
    kinds = _kinds(row, layout)
    incomplete = "" in row[: layout.width]
    apart = grid.lines[position] > grid.lines[position - 1] + 1
    if not words:
        return False
    first = words[0]
    if names_a_summary(row[first]):
        # Max may be a person and "average" a class, unless something else sets the row apart.
        return bool(first in layout.numeric or apart or (is_total(row[first]) and (first == 0 or incomplete)))
    if any(row[:first]) or layout.width == 1:
        return False
    if Kind.NUMBER not in kinds:
        text = row[first]
        sentence = ":" in text or text.count(" ") > 1 or kinds.count(Kind.WORD) > 1
        lone = first in layout.numeric and (incomplete or " " in text)
        marked_gaps = any(cell and kind_of(cell) is Kind.GAP for cell in row)
        return not marked_gaps and bool(apart or any(row[layout.width :]) or sentence or lone)
    prose = len(words) > 1 and (apart or any(row[layout.width :]) or kinds.count(Kind.WORD) > 1)
    return row[first].endswith(":") or (first in layout.numeric and bool(prose))
