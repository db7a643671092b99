"""Rows that sum other rows up. A label only raises the suspicion; the numbers have to bear it out."""

import re
from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise
from typing import Any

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
_SUM = rf"{_TOTAL}|all|overall|ergebnis"
_MEAN = r"mean|average|avg|mittelwert|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde|среднее|平均"
_SPREAD = r"sd|std|std?\.? ?dev\w*|standard deviation"
_OTHERS = r"median[ae]?|mode|range|var(?:iance)?|sem?|std?\.? ?err\w*|standard error|\d\d%"
_ENDING = r"(?: ?[:.]| ?\(.*\))?"


def _in_label(words: str) -> re.Pattern[str]:
    """As its first or its last word: "Total hours", "Class average"."""
    return re.compile(rf"^(?:{words})(?!\w)|\b(?:{words}){_ENDING}$", re.IGNORECASE)


# What a label claims, and how much it says if that is so: in whole numbers a row often equals the maximum.
_CLAIMS: tuple[tuple[re.Pattern[str], Callable[..., Any], float], ...] = (
    (_in_label(_SUM), np.sum, 1),
    (_in_label(f"{_MEAN}|{_SUM}"), np.mean, 1),
    (_in_label(_SPREAD), partial(np.std, ddof=1), 0.5),
    (_in_label(_SPREAD), np.std, 0.5),
    (_in_label("median[ae]?"), np.median, 0.5),
    (_in_label("min(?:imum)?"), np.min, 0.5),
    (_in_label("max(?:imum)?"), np.max, 0.5),
    (_in_label("count|n"), len, 0.5),
)
_SAYS_SUM = _CLAIMS[0][0]
_IS_TOTAL = re.compile(f"(?:{_TOTAL}){_ENDING}", re.IGNORECASE)
_IS_SUMMARY = re.compile(
    f"(?:{_SUM}|{_MEAN}|{_SPREAD}|{_OTHERS}|min(?:imum)?|max(?:imum)?|count|n){_ENDING}", re.IGNORECASE
)
_STEMS = ("tota", "sum", "ergebnis", "итог", "计", "計")  # of the labels that are looked for in every row
_LONGEST_LABEL = 60
_MOST_TEXTS = 100_000  # in a column that is searched throughout
_TAIL = 12  # rows at the end that may be statistics
_WITNESSES = 12  # of the rows that are labelled as totals, those whose sums are checked
_NEIGHBOURS = 150  # rows at either end of a table in which a class is looked for
_FEWEST_ROWS = 3  # that can be summed up


def is_total(label: str) -> bool:
    return _IS_TOTAL.fullmatch(label[:_LONGEST_LABEL]) is not None


def names_a_summary(label: str) -> bool:
    return _IS_SUMMARY.fullmatch(label[:_LONGEST_LABEL]) is not None


def without_summaries(grid: Grid, layout: Layout, decimal: str, notes: list[str]) -> Grid:
    if not layout.numeric or len(grid) <= _FEWEST_ROWS:
        return grid
    table = _Table(grid, layout, decimal)
    dropped = table.subtotals()
    dropped[table.start_of_statistics(dropped) :] = True
    dropped |= table.grand_totals(dropped)
    if dropped.all() or not dropped.any():
        return grid
    rows = counted(int(dropped.sum()), "row")
    first = quoted(" ".join(filter(None, grid.row(int(dropped.argmax())))))
    notes.append(f"Skipped {rows} of totals or statistics, starting with {first}.")
    return grid.take(~dropped)


class _Table:
    def __init__(self, grid: Grid, layout: Layout, decimal: str) -> None:
        self._grid, self._layout = grid, layout
        self._column = cache(lambda j: Survey(grid.columns[j]).values(decimal))
        self._kinds = cache(lambda row: [kind_of(cell) for cell in grid.row(row)])

    def subtotals(self) -> Mask:
        """Rows, anywhere, that are labelled as totals and add up the group above or below them."""
        grid = self._grid
        plain = grid.columns[0].holds("Subtotal") | grid.columns[0].holds("subtotal")
        suspects = plain.copy()
        for cells in grid.columns[: self._layout.width]:
            if 0 < len(cells.texts) <= _MOST_TEXTS:
                suspects |= np.append(_say_sum(cells.texts), False)[cells.codes]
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
        for place, first in enumerate(tail):
            run, label = tail[place:], self._label(first)
            if not (names_a_summary(label) or any(words.search(label) for words, *_ in _CLAIMS)):
                continue
            if not all(map(self._label, run)) or any(map(self._has_class, run)):
                continue
            above = ~dropped & (np.arange(count) < first)
            evidence = [self._evidence(row, above) for row in run]
            named = [names_a_summary(self._label(row)) for row in run]
            known = list(map(max, evidence, named))
            borne_out = sum(evidence) >= (1 if sum(named) < 2 else 0.5)
            # The last label of a longer run may be in a language that is not listed here.
            if borne_out and all(known[:-1]) and (known[-1] or len(run) > 2):
                return first
        return count

    def grand_totals(self, dropped: Mask) -> Mask:
        """The first or the last row, whatever its label, if it adds up all the others."""
        found, last = np.zeros_like(dropped), len(dropped) - 1
        if np.count_nonzero(~dropped) > _FEWEST_ROWS:
            for row in (int(dropped.argmin()), last - int(dropped[::-1].argmin())):
                others = ~dropped
                others[row] = False
                found[row] = self._stands_out(row) and self._sums_up(row, others, _FEWEST_ROWS)
        return found

    def _stands_out(self, row: int) -> bool:
        """By more than its sums, which in a few small numbers may be chance."""
        grid, label = self._grid, self._label(row)
        if self._has_class(row):
            return False
        apart = row > 0 and grid.lines[row] > grid.lines[row - 1] + 1
        odd = apart or (label and len(grid) > 5) or "" in grid.row(row)[: self._layout.width]
        return bool(_SAYS_SUM.search(label) or (odd and len(self._numbers(row)) > 1))

    def _label(self, row: int) -> str:
        kinds = self._kinds(row)
        return (
            self._grid.columns[kinds.index(Kind.WORD)].text(row)[:_LONGEST_LABEL]
            if Kind.WORD in kinds
            else ""
        )

    def _numbers(self, row: int) -> list[int]:
        """The columns in which the row has a number."""
        kinds = self._kinds(row)
        return [j for j in self._layout.numeric if j < len(kinds) and kinds[j] is Kind.NUMBER]

    def _has_class(self, row: int) -> bool:
        """Whether a word of the row comes again in another."""
        rows = range(len(self._grid))
        others = {*rows[:_NEIGHBOURS], *rows[-_NEIGHBOURS:]} - {row}
        return any(
            kind is Kind.WORD and j not in self._layout.numeric and cells.text(row) in map(cells.text, others)
            for j, (cells, kind) in enumerate(zip(self._grid.columns, self._kinds(row), strict=True))
        )

    def _sums_up(self, row: int, group: Mask | slice, fewest: int) -> bool:
        """With a label that says so, half of the columns are enough: a total has no sum of years."""
        columns = self._numbers(row)
        needed = (len(columns) + 1) // 2 if _SAYS_SUM.search(self._label(row)) else len(columns)
        for done, j in enumerate(columns):
            if needed <= 0 or needed > len(columns) - done:
                break
            values, claimed = self._column(j)[group], self._column(j)[row]
            with np.errstate(over="ignore", invalid="ignore"):
                # Centred data adds up to 0, and a point at the origin is no total.
                adds_up = abs(values.sum(where=values == values) - claimed) < 1e-6 * abs(claimed)
            needed -= bool(adds_up and np.count_nonzero(np.abs(values) > 0) >= fewest)
        return bool(columns) and needed <= 0

    def _evidence(self, row: int, group: Mask) -> float:
        """The weight of the claim that the row's label makes about the group, if all its numbers agree."""
        label, columns = self._label(row), self._numbers(row)
        for words, statistic, weight in _CLAIMS:
            if columns and words.search(label):
                pairs = ((self._column(j)[group], self._column(j)[row]) for j in columns)
                if all(_agrees(statistic, values, claimed) for values, claimed in pairs):
                    return weight
        return 0


@np.errstate(all="ignore")
def _agrees(statistic: Callable[..., Any], values: Floats, claimed: float) -> bool:
    """To the digits that the claim has."""
    values = values[~np.isnan(values)]
    places = next((n for n in range(15) if round(claimed, n) == claimed), 15)
    slack = min(0.51 / 10**places, 0.02 * abs(claimed))
    return len(values) >= _FEWEST_ROWS and bool(np.isclose(statistic(values), claimed, 1e-9, slack))


def _say_sum(texts: Array) -> Mask:
    """A search of all the texts at once rules most columns out."""
    joined = "\n".join(texts.tolist()).lower()
    if not any(stem in joined for stem in _STEMS):
        return np.zeros(len(texts), dtype=bool)
    labels = (text[:_LONGEST_LABEL].lower() for text in texts.tolist())
    return np.array(
        [any(stem in label for stem in _STEMS) and bool(_SAYS_SUM.search(label)) for label in labels]
    )
