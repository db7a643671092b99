"""Dropping the rows that are no data: repeated headers, drawn lines, totals and closing remarks."""

import re

import numpy as np

from linviz.data.cells import Kind, kind_of
from linviz.data.grid import NO_TEXT, Grid, Row
from linviz.data.layout import Layout, is_rule
from linviz.data.survey import Survey
from linviz.data.table import AmbiguousTable
from linviz.wording import counted, quoted

_MOST_FOOTERS = 50
_TOTAL = r"(?:grand |sub)?totaa?l[es]?|sum(?:me|a)?|somme|(?:ins)?gesamt\w*|итого|всего|[合总][计計]|합계"
_STATISTIC = r"mean|average|avg|median|min(?:imum)?|max(?:imum)?|count|std\.? ?(?:dev)?|sd|mittelwert|moyenne"
_SUMMARY = re.compile(rf"(?:(?P<total>{_TOTAL})|{_STATISTIC})(?: ?[:.]| ?\(.*\))?", re.IGNORECASE)


def without_clutter(grid: Grid, layout: Layout, decimal: str, notes: list[str]) -> Grid:
    grid = _without_inner_headers(grid, layout, notes)
    subtotals = grid.columns[0].holds("Subtotal") | grid.columns[0].holds("subtotal")
    if subtotals.any() and not subtotals.all():
        notes.append(f"Skipped {counted(int(subtotals.sum()), 'row')} of subtotals.")
        grid = grid.take(~subtotals)
    stop = len(grid)
    while stop > max(1, len(grid) - _MOST_FOOTERS) and _is_footer(grid, stop - 1, layout, decimal):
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


def _summary(cell: str) -> re.Match[str] | None:
    return _SUMMARY.fullmatch(cell[:60])


def _is_footer(grid: Grid, position: int, layout: Layout, decimal: str) -> bool:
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
        return incomplete and _sums_up(grid, position, layout, decimal, means=False)
    first = words[0]
    if summary := _summary(row[first]):
        # Max may be a person and "average" a class, unless something else sets the row apart.
        follows = _summary(grid.columns[first].text(position - 1)) is not None
        total = summary["total"] and (first == 0 or incomplete)
        plain = first in layout.numeric or apart or total or follows
        return bool(plain) or _sums_up(grid, position, layout, decimal, means=True)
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


def _sums_up(grid: Grid, position: int, layout: Layout, decimal: str, *, means: bool) -> bool:
    """Whether each number of the row is the sum of its column, or perhaps the mean."""
    row = grid.row(position)
    numbers = [j for j, kind in zip(layout.numeric, _kinds(row, layout), strict=True) if kind is Kind.NUMBER]
    for j in numbers:
        values = Survey(grid.columns[j].take(slice(position + 1))).values(decimal)
        above, claimed = values[:-1][~np.isnan(values[:-1])], values[-1]
        if np.count_nonzero(above) < 3:
            return False
        with np.errstate(over="ignore", invalid="ignore"):
            summaries = [above.sum(), above.mean()] if means else [above.sum()]
            if not np.isclose(summaries, claimed, rtol=5e-3 if means else 1e-6, atol=0).any():
                return False
    return len(numbers) >= (1 if means else 2)
