"""Rows that sum other rows up. A label only raises the suspicion; the numbers have to bear it out."""

import re
from functools import partial
from itertools import pairwise

import numpy as np

from linviz.arrays import Array, Floats, Mask
from linviz.data.cells import Kind, kind_of
from linviz.data.grid import Grid
from linviz.data.layout import Layout
from linviz.data.survey import Survey
from linviz.wording import counted, quoted

_TOTAL = (
    r"(?:grand |sub-?|sous-)?totaa?l(?:e|es|s)?|(?:zwischen|gesamt)?sum(?:me|a)?|somme|soma|(?:ins)?gesamt\w*"
    r"|итого|всего|[合总小總][计計]|합계|[σ∑]"
)
_STATISTIC = (
    r"mean|average|avg|median[ae]?|mode|min(?:imum)?|max(?:imum)?|range|count|n|std?\.? ?(?:dev|err)\w*"
    r"|std|sd|standard (?:deviation|error)|var(?:iance)?|sem?|all|overall|\d\d%|mittelwert|durchschnitt"
    r"|ergebnis|moyenne|m[eé]dia|promedio|gemiddelde|среднее|平均"
)
_ENDING = r"(?: ?[:.]| ?\(.*\))?"
_IS_TOTAL = re.compile(f"(?:{_TOTAL}){_ENDING}", re.IGNORECASE)
_IS_SUMMARY = re.compile(f"(?:{_TOTAL}|{_STATISTIC}){_ENDING}", re.IGNORECASE)
# As the first or the last word of a label: "Total hours", "Class average".
_HINT = re.compile(rf"^(?:{_TOTAL}|{_STATISTIC})(?!\w)|\b(?:{_TOTAL}|{_STATISTIC}){_ENDING}$", re.IGNORECASE)
_STEMS = ("tota", "sum", "ergebnis", "итог", "计", "計")  # of the labels that are looked for in every row
_MOST_TEXTS = 100_000  # in a column that is searched throughout
_TAIL = 20  # rows at the end that may be statistics
_WITNESSES = 30  # of the rows that are labelled as totals, those whose sums are checked
_NEIGHBOURS = 150  # rows at either end of a table in which a class is looked for
_FEWEST_ROWS = 3  # that can be summed up


def is_total(label: str) -> bool:
    return _IS_TOTAL.fullmatch(label[:60]) is not None


def names_a_summary(label: str) -> bool:
    return _IS_SUMMARY.fullmatch(label[:60]) is not None


def without_summaries(grid: Grid, layout: Layout, decimal: str, notes: list[str]) -> Grid:
    if not layout.numeric or len(grid) <= _FEWEST_ROWS:
        return grid
    table = _Table(grid, layout, decimal)
    dropped = table.subtotals()
    dropped[table.start_of_statistics(dropped) :] = True
    dropped |= table.grand_totals(dropped)
    if dropped.all() or not dropped.any():
        return grid
    first = quoted(" ".join(filter(None, grid.row(int(dropped.argmax())))))
    notes.append(
        f"Skipped {counted(int(dropped.sum()), 'row')} of totals or statistics, starting with {first}."
    )
    return grid.take(~dropped)


class _Table:
    def __init__(self, grid: Grid, layout: Layout, decimal: str) -> None:
        self._grid, self._layout, self._decimal = grid, layout, decimal
        self._columns: dict[int, Floats] = {}

    def subtotals(self) -> Mask:
        """Rows, anywhere, that are labelled as totals and add up the group above or below them."""
        grid = self._grid
        plain = grid.columns[0].holds("Subtotal") | grid.columns[0].holds("subtotal")
        suspects = plain.copy()
        for cells in grid.columns[: self._layout.width]:
            if 0 < len(cells.texts) <= _MOST_TEXTS:
                suspects |= np.append(_hint_at_totals(cells.texts), False)[cells.codes]
        rows = np.flatnonzero(suspects)[: _WITNESSES + 1].tolist()
        groups = [slice(low + 1, high) for low, high in pairwise([-1, *rows, len(grid)])]
        for side in (groups, groups[1:]):
            sums = sum(map(partial(self._sums_up, fewest=1), rows[:_WITNESSES], side))
            # A class that is called "total" may happen to add up a row or two, but not most of the time.
            if sums > 1 and 3 * sums >= 2 * len(rows):
                return suspects
        return plain

    def start_of_statistics(self, dropped: Mask) -> int:
        """Where a closing run of rows such as Mean, SD and N starts, or else the table's length."""
        count = len(self._grid)
        tail = [row for row in range(max(count - _TAIL, _FEWEST_ROWS), count) if not dropped[row]]
        for place, row in enumerate(tail):
            run = tail[place:]
            if self._hints(row) and all(map(self._label, run)) and sum(not self._hints(r) for r in run) <= 3:
                above = ~dropped & (np.arange(count) < row)
                witnesses = run if names_a_summary(self._label(row)) else [row]
                if not any(self._has_class(r, above) for r in run) and any(
                    self._hints(r) and self._describes(r, above) for r in witnesses
                ):
                    return row
        return count

    def grand_totals(self, dropped: Mask) -> Mask:
        """The first or the last row, whatever its label, if it adds up all the others."""
        found, last = np.zeros_like(dropped), len(dropped) - 1
        if np.count_nonzero(~dropped) > _FEWEST_ROWS:
            for row in (int(dropped.argmin()), last - int(dropped[::-1].argmin())):
                others = ~dropped
                others[row] = False
                found[row] = self._stands_out(row, others) and self._sums_up(row, others, _FEWEST_ROWS)
        return found

    def _stands_out(self, row: int, others: Mask) -> bool:
        """By more than its sums, which in a few small numbers may be chance."""
        grid, several = self._grid, len(self._claims(row)) > 1
        if self._has_class(row, others):
            return False
        if self._hints(row):
            return True
        apart = row > 0 and grid.lines[row] > grid.lines[row - 1] + 1
        named = bool(self._label(row)) and np.count_nonzero(others) > 4
        return several and bool(apart or named or "" in grid.row(row)[: self._layout.width])

    def _label(self, row: int) -> str:
        return next((cell for cell in self._grid.row(row) if kind_of(cell) is Kind.WORD), "")

    def _hints(self, row: int) -> bool:
        return any(_HINT.search(cell[:60]) for cell in self._grid.row(row) if not self._is_number(cell))

    @staticmethod
    def _is_number(cell: str) -> bool:
        return kind_of(cell) is Kind.NUMBER

    def _has_class(self, row: int, others: Mask) -> bool:
        """Whether a word of the row comes again in the others."""
        end = max(len(others) - _NEIGHBOURS, 0)
        rows = [*np.flatnonzero(others[:_NEIGHBOURS]), *(end + np.flatnonzero(others[end:]))]
        return any(
            j not in self._layout.numeric and kind_of(cell) is Kind.WORD and cell in map(cells.text, rows)
            for j, (cells, cell) in enumerate(zip(self._grid.columns, self._grid.row(row), strict=True))
        )

    def _claims(self, row: int) -> list[int]:
        """The columns in which the row has a number."""
        return [j for j in self._layout.numeric if self._is_number(self._grid.column(j).text(row))]

    def _column(self, j: int) -> Floats:
        if j not in self._columns:
            self._columns[j] = Survey(self._grid.columns[j]).values(self._decimal)
        return self._columns[j]

    def _sums_up(self, row: int, group: Mask | slice, fewest: int) -> bool:
        """With a label that says so, half of the columns are enough: a total has no sum of years."""
        claims = self._claims(row)
        needed = (len(claims) + 1) // 2 if self._hints(row) else len(claims)
        for done, j in enumerate(claims):
            if needed <= 0 or needed > len(claims) - done:
                break
            values, claimed = self._column(j)[group], self._column(j)[row]
            with np.errstate(over="ignore", invalid="ignore"):
                adds_up = np.isclose(values.sum(where=values == values), claimed, rtol=1e-6, atol=0)
            needed -= bool(adds_up and np.count_nonzero(np.abs(values) > 0) >= fewest)
        return bool(claims) and needed <= 0

    def _describes(self, row: int, group: Mask) -> bool:
        """Whether one statistic of the group gives all the row's numbers, to the digits that they have."""
        agreeing = np.array(bool(self._claims(row)))
        for j in self._claims(row):
            values, claimed = self._column(j)[group], self._column(j)[row]
            values = values[~np.isnan(values)]
            if len(values) < _FEWEST_ROWS:
                return False
            places = next((n for n in range(15) if round(claimed, n) == claimed), 15)
            with np.errstate(all="ignore"):
                spread, slack = values.std(ddof=1), min(0.51 / 10**places, 0.05 * abs(claimed))
                rounded = np.isclose([values.sum(), values.mean(), spread, spread**2], claimed, 1e-9, slack)
                exact = np.isclose([values.min(), values.max(), len(values)], claimed, 1e-9, 0)
            agreeing = agreeing & np.append(rounded, exact)
        return bool(agreeing.any())


def _hint_at_totals(texts: Array) -> Mask:
    """A search of all the texts at once rules most columns out."""
    joined = "\n".join(texts.tolist()).lower()
    if not any(stem in joined for stem in _STEMS):
        return np.zeros(len(texts), dtype=bool)
    return np.array(
        [any(s in text.lower() for s in _STEMS) and bool(_HINT.search(text[:60])) for text in texts]
    )
