"""Counting the numbers, gaps and words of a column, and telling its decimal mark."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linviz.arrays import Array, Floats, Ints, Mask
from linviz.data.cells import Spelling, is_number_gap, spelling_of, values_of
from linviz.data.grid import NO_TEXT, Cells, Grid
from linviz.data.table import AmbiguousTable
from linviz.progress import Watch, unwatched
from linviz.wording import quoted

_BATCH = 20_000  # texts handled between two chances to cancel
_SHAPES = str.maketrans("012345678\1", "9999999990")
_LEADING_ZERO = re.compile(r"0(?<![\d.,' ’]0)|0(?<=\D 0)")


class Alike(NamedTuple):
    """Texts that spell numbers in one way."""

    spelling: Spelling
    codes: Ints
    cells: int


def _by_shape(texts: Array) -> Iterator[tuple[str, Ints]]:
    """Group texts that differ only in their digits, so that a million cells need few decisions."""
    import pandas as pd

    # A leading zero stays part of the shape, since 0,123 cannot be thousands.
    marked = _LEADING_ZERO.sub("\1", "\0".join(texts.tolist()).replace("\1", "?")).translate(_SHAPES)
    codes, shapes = pd.factorize(np.array(marked.split("\0"), dtype=object))
    order = np.argsort(codes, kind="stable")
    stops = np.cumsum(np.bincount(codes)).tolist()
    for shape, start, stop in zip(shapes.tolist(), [0, *stops], stops, strict=False):
        yield shape, order[start:stop]


class Survey:
    """A column's texts, sorted into numbers, gaps and words. It stops once the column is plainly text."""

    def __init__(self, cells: Cells, watch: Watch = unwatched) -> None:
        self.cells = cells
        self.groups: list[Alike] = []
        self.is_word: Mask = np.zeros(len(cells.texts), dtype=bool)
        self.numbers = int(np.count_nonzero(np.isfinite(cells.numbers)))
        self.words = 0
        used = np.flatnonzero(cells.counts)
        for start in range(0, len(used), _BATCH):
            watch(start / len(used))
            self._sort(used[start : start + _BATCH])
            if self.words > max(1, len(cells.codes) / 10):
                break

    def _sort(self, batch: Ints) -> None:
        for shape, members in _by_shape(self.cells.texts[batch]):
            codes = batch[members]
            count = int(self.cells.counts[codes].sum())
            if spelling := spelling_of(shape):
                self.groups.append(Alike(spelling, codes, count))
                self.numbers += count
            elif not is_number_gap(self.cells.texts[codes[0]]):
                self.is_word[codes] = True
                self.words += count

    @property
    def is_numeric(self) -> bool:
        few_words = self.words <= max(1, (self.numbers + self.words) / 10)
        return self.numbers > self.words and few_words

    def votes(self, mark: str) -> int:
        """The cells that are numbers only with this decimal mark."""
        return sum(group.cells for group in self.groups if group.spelling.marks == mark)

    @property
    def doubtful(self) -> list[Alike]:
        return [group for group in self.groups if group.spelling.doubtful]

    def first(self, groups: Sequence[Alike]) -> int:
        """The first row that holds one of these numbers."""
        return int(np.isin(self.cells.codes, np.concatenate([group.codes for group in groups])).argmax())

    def values(self, decimal: str, watch: Watch = unwatched) -> Floats:
        """The column as numbers, with NaN for gaps, words and infinities."""
        values = self.cells.numbers
        if self.groups:
            spelled = np.full(len(self.cells.texts) + 1, np.nan)
            for done, (spelling, codes, _) in enumerate(self.groups):
                watch(done / len(self.groups))
                spelled[codes] = values_of(self.cells.texts[codes].tolist(), spelling, decimal)
            values = np.where(self.cells.codes == NO_TEXT, values, spelled[self.cells.codes])
        infinite = np.isinf(values)
        return np.where(infinite, np.nan, values) if infinite.any() else values


@dataclass(frozen=True)
class DecimalRules:
    """Settles 1,234 by the other numbers of its column, then of its table, then by the separator."""

    grid: Grid
    separator: str | None

    def of_table(self, surveys: Sequence[Survey]) -> str | None:
        """The table's decimal mark, or None if nothing depends on it."""
        numeric = [survey for survey in surveys if survey.numbers > survey.words]
        points, commas = (sum(survey.votes(mark) for survey in numeric) for mark in ".,")
        unsettled = [s for s in numeric if s.doubtful and not s.votes(".") and not s.votes(",")]
        if points >= commas > 0 or points > commas:
            return "."
        if commas:
            for survey in unsettled:
                # A few commas are too little to turn a whole column of 3.141 into thousands.
                if "." in self._signs(survey) and (points or 10 * commas < survey.numbers):
                    raise self._doubt(survey)
            return ","
        guesses = {self._guess(survey) for survey in unsettled}
        if len(guesses) > 1:
            raise self._doubt(unsettled[0])
        return guesses.pop() if guesses else None

    def of_column(self, survey: Survey, table: str) -> str:
        other = "," if table == "." else "."
        if len(self._signs(survey)) > 1:  # 19,144 beside 20.145
            raise self._doubt(survey, other)
        slips = survey.votes(other) <= survey.votes(table) and self._signs(survey) <= {table}
        if slips or not survey.votes(other):
            return table
        if survey.doubtful and (survey.votes(table) or 2 * survey.votes(other) < self._doubts(survey)):
            raise self._doubt(survey)
        return other

    def _guess(self, survey: Survey) -> str:
        """The mark of a column of numbers like 1,234, in a table that gives no other hint."""
        if self.separator == ",":
            return "."
        signs = self._signs(survey)
        # Decimals all have three places, or else no trailing zeros: 950 beside 1,200 is neither.
        has_whole = survey.numbers > self._doubts(survey)
        texts = (text for group in survey.doubtful for text in survey.cells.texts[group.codes])
        grouped = has_whole and any(re.search(r"0\D*$", text) for text in texts)
        if signs == {","} and grouped:
            return "."
        if signs == {","} and self.separator == ";":
            return ","
        if signs == {"."} and self.separator != ";" and not grouped:
            return "."
        raise self._doubt(survey)

    @staticmethod
    def _doubts(survey: Survey) -> int:
        return sum(group.cells for group in survey.doubtful)

    @staticmethod
    def _signs(survey: Survey) -> set[str]:
        """The punctuation of the doubtful numbers."""
        return {"," if "," in survey.cells.texts[group.codes[0]] else "." for group in survey.doubtful}

    def _doubt(self, survey: Survey, sign: str = "") -> AmbiguousTable:
        groups = [group for group in survey.doubtful if sign in survey.cells.texts[group.codes[0]]]
        row = survey.first(groups or survey.doubtful)
        text = survey.cells.text(row)
        return AmbiguousTable(
            f"In row {self.grid.lines[row]}, the {'comma' if ',' in text else 'point'} in {quoted(text)} "
            "could be a decimal mark or a thousands separator. Choose the decimal mark."
        )
