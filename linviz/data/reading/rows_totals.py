"""Finding the rows that are totals or statistics of other rows. A label alone is no evidence."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from linviz.arrays import Array, Floats, Ints, Mask
from linviz.data.cells import CellType, cell_type
from linviz.data.dataset import Exclusion
from linviz.data.grid import Grid
from linviz.data.reading.columns_numbers import TypeCounts
from linviz.data.reading.rows_header import Layout
from linviz.data.reading.rows_total_labels import (
    MAX_LABEL_LENGTH,
    MENTIONS_TOTAL,
    STATISTICS,
    is_total,
    mention_totals,
    names_a_summary,
)
from linviz.data.units import strip_unit

_MAX_TEXTS = 100_000  # in a column that is searched throughout
_TAIL = 12  # rows at the end that may be statistics
_MIN_ROWS = 3  # that can be summed up
_LEVELS = 4  # of subtotals within totals
_ROUNDING = 0.01  # how far a row that is labelled as a total may be from the sum of rounded values


def find_summaries(grid: Grid, layout: Layout, decimal: str) -> Array:
    """Return an Exclusion for each row: TOTAL, STATISTIC or NONE."""
    exclusions = np.zeros(len(grid), dtype=np.int8)
    grid, layout = _without_units(grid, layout)
    if layout.numeric and len(grid) >= _MIN_ROWS:
        finder = _SummaryFinder(grid, layout, decimal)
        exclusions[finder.subtotals()] = Exclusion.TOTAL
        for row in finder.closing_statistics(exclusions == Exclusion.NONE):
            exclusions[row] = (
                Exclusion.TOTAL if MENTIONS_TOTAL.search(finder.label(row)) else Exclusion.STATISTIC
            )
        exclusions[finder.grand_totals(exclusions == Exclusion.NONE)] = Exclusion.TOTAL
    return np.zeros_like(exclusions) if exclusions.all() else exclusions


def _without_units(grid: Grid, layout: Layout) -> tuple[Grid, Layout]:
    """Make numbers of the columns such as "5 mm", so that they can be added up too."""
    stripped = [
        (cells, "") if j in layout.numeric else strip_unit(cells) for j, cells in enumerate(grid.columns)
    ]
    numeric = sorted({*layout.numeric, *(j for j, (_, unit) in enumerate(stripped) if unit)})
    return replace(grid, columns=[cells for cells, _ in stripped]), replace(layout, numeric=tuple(numeric))


class _SummaryFinder:
    def __init__(self, grid: Grid, layout: Layout, decimal: str) -> None:
        self._grid, self._layout = grid, layout
        self._values = cache(lambda j: TypeCounts(grid.columns[j]).values(decimal))

    @np.errstate(all="ignore")
    def subtotals(self) -> Mask:
        """Rows, anywhere, that are labelled as totals and add up the group above or below them."""
        labelled, found = np.zeros((2, len(self._grid)), dtype=bool)
        for cells in self._grid.columns[: self._layout.width]:
            if 0 < len(cells.texts) <= _MAX_TEXTS:
                labelled |= np.append(mention_totals(cells.texts), False)[cells.codes]
        for _ in range(_LEVELS):
            rows = np.flatnonzero(labelled & ~found)
            if not len(rows):
                break
            starts = np.append(0, rows)
            sizes = np.add.reduceat(~labelled, starts, dtype=np.intp)
            sums = [np.add.reduceat(self._addends(j, ~labelled), starts) for j in self._layout.numeric]
            claims = self._claims(rows)
            for side in (slice(-1), slice(1, None)):  # the groups above, then those below
                adds_up = _add_up(np.array(sums)[:, side], claims, labelled=True)
                # A class that is called "total" may happen to add up a row or two, but not most of the time.
                mostly = 3 * adds_up.sum() >= 2 * np.count_nonzero(sizes[side])
                if mostly and adds_up.sum() == 1 and not found.any():
                    mostly = sizes[side][adds_up][0] > 1 and is_total(self.label(int(rows[adds_up][0])))
                if mostly and adds_up.any():
                    found[rows[adds_up]] = True
                    break
            else:
                break
        return found

    def closing_statistics(self, included: Mask) -> list[int]:
        """Find the run of rows such as Mean, SD and N that closes the table, if there is one."""
        grid = self._grid
        tail = [row for row in range(max(len(grid) - _TAIL, _MIN_ROWS - 1), len(grid)) if included[row]]
        for place, first in enumerate(tail):
            run, label = tail[place:], self.label(first)
            if not (names_a_summary(label) or any(words.search(label) for words, *_ in STATISTICS)):
                continue
            if not all(map(self.label, run)) or any(has_class(grid, self._layout, row) for row in run):
                continue
            above = included & (np.arange(len(grid)) < first)
            evidence = [self._evidence(row, above) for row in run]
            named = [names_a_summary(self.label(row)) for row in run]
            known = list(map(max, evidence, named))
            in_numbers = any(grid.columns[j].text(first) == label for j in self._layout.numeric)
            set_apart = named[0] and (in_numbers or grid.follows_blank(first))
            borne_out = set_apart or sum(evidence) >= (1 if sum(named) < 2 else 0.5)
            # The last label of a longer run may be in a language that is not listed here.
            if borne_out and all(known[:-1]) and (known[-1] or len(run) > 2):
                return run
        return []

    def grand_totals(self, included: Mask) -> list[int]:
        """Find the first or the last row, whatever its label, if it adds up all the others."""
        if np.count_nonzero(included) <= _MIN_ROWS:
            return []
        ends = int(included.argmax()), len(included) - 1 - int(included[::-1].argmax())
        # Adding up comes last, since it converts every cell of the table.
        suspects = (
            row for row in ends if self._stands_out(row) and not has_class(self._grid, self._layout, row)
        )
        return [row for row in suspects if self._adds_up_the_rest(row, included)]

    def label(self, row: int) -> str:
        """Return the row's first word."""
        return next((c for c in self._grid.row(row) if cell_type(c) is CellType.WORD), "")[:MAX_LABEL_LENGTH]

    def _stands_out(self, row: int) -> bool:
        """Whether more than its sums marks the row, since in a few small numbers those may be chance."""
        grid, label = self._grid, self.label(row)
        cells = grid.row(row)[: self._layout.width]
        odd = grid.follows_blank(row) or (label and len(grid) > 5) or "" in cells
        several = list(map(cell_type, cells)).count(CellType.NUMBER) > 1
        return bool(MENTIONS_TOTAL.search(label) or (odd and several))

    def _adds_up_the_rest(self, row: int, included: Mask) -> bool:
        others = included.copy()
        others[row] = False
        addends = (self._addends(j, others) for j in self._layout.numeric)
        with np.errstate(all="ignore"):
            sums = np.array([[a.sum() if np.count_nonzero(a) >= _MIN_ROWS else np.nan] for a in addends])
        return bool(
            _add_up(
                sums, self._claims(np.array([row])), labelled=bool(MENTIONS_TOTAL.search(self.label(row)))
            )[0]
        )

    def _addends(self, column: int, rows: Mask) -> Floats:
        values = self._values(column)
        return np.where(rows & ~np.isnan(values), values, 0)

    def _claims(self, rows: Ints) -> Floats:
        """Return the numbers of `rows`, with one line for each numeric column."""
        return np.array([self._values(j)[rows] for j in self._layout.numeric])

    def _evidence(self, row: int, group: Mask) -> float:
        """Weigh the claim that the row's label makes about the group, if all its numbers agree."""
        columns = [values for values in map(self._values, self._layout.numeric) if not np.isnan(values[row])]
        for words, statistic, weight in STATISTICS:
            claimed = columns and words.search(self.label(row))
            if claimed and all(_agrees(statistic, values[group], values[row]) for values in columns):
                return weight
        return 0


def has_class(grid: Grid, layout: Layout, row: int) -> bool:
    """Whether a word of the row comes again in its column of text, as a class does."""
    return any(
        j not in layout.numeric and cell_type(text) is CellType.WORD and grid.columns[j].holds(text).sum() > 1
        for j, text in enumerate(grid.row(row))
    )


@np.errstate(all="ignore")
def _add_up(sums: Floats, claims: Floats, *, labelled: bool) -> Mask:
    """Which rows hold their sums. With a label, half the columns are enough: years have no total."""
    # Strictly less: centred data adds up to 0, and a point at the origin is no total.
    agreeing = (np.abs(sums - claims) < (_ROUNDING if labelled else 1e-6) * np.abs(claims)).sum(axis=0)
    filled = (~np.isnan(claims)).sum(axis=0)
    adds_up: Mask = (agreeing > 0) & (agreeing >= (filled / 2 if labelled else filled))
    return adds_up


@np.errstate(all="ignore")
def _agrees(statistic: Callable[..., Any], values: Floats, claimed: float) -> bool:
    """Whether the statistic of `values` is the claimed one, to the digits that the claim has."""
    values = values[~np.isnan(values)]
    places = next((n for n in range(15) if round(claimed, n) == claimed), 15)
    slack = min(0.51 / 10**places, 0.02 * abs(claimed))
    return len(values) >= _MIN_ROWS and bool(np.isclose(statistic(values), claimed, 1e-9, slack))
