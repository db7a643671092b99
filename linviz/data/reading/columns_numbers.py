"""Counting the numbers, gaps and words of a column, and telling its decimal mark."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linviz.arrays import Array, Floats, Ints, Mask
from linviz.data.cells import NumberFormat, detect_format, is_number_gap, parse_numbers
from linviz.data.conventions import Conventions
from linviz.data.errors import AmbiguousTable
from linviz.data.grid import NO_TEXT, Cells, Grid
from linviz.progress import ProgressCallback, ignore_progress
from linviz.wording import quoted

_BATCH = 20_000  # texts handled between two chances to cancel
_DIGITS_TO_PATTERN = str.maketrans("012345678\1", "9999999990")
_CUSTOMARY_MARKS: dict[str | None, set[str]] = {",": {"."}, ";": {","}}
_LEADING_ZERO = re.compile(r"0(?<![\d.,' ’]0)|0(?<=\D 0)")


class FormatGroup(NamedTuple):
    """The texts of a column that share one number format."""

    format: NumberFormat
    codes: Ints  # positions in `Cells.texts`
    size: int  # how many cells hold them


def _group_by_pattern(texts: Array) -> Iterator[tuple[str, Ints]]:
    """Group texts that differ only in their digits, so that a million cells need few decisions."""
    import pandas as pd

    # A leading zero stays part of the pattern, since 0,123 cannot be thousands.
    marked = _LEADING_ZERO.sub("\1", "\0".join(texts.tolist()).replace("\1", "?")).translate(
        _DIGITS_TO_PATTERN
    )
    codes, patterns = pd.factorize(np.array(marked.split("\0"), dtype=object))
    order = np.argsort(codes, kind="stable")
    stops = np.cumsum(np.bincount(codes)).tolist()
    for pattern, start, stop in zip(patterns.tolist(), [0, *stops], stops, strict=False):
        yield pattern, order[start:stop]


class TypeCounts:
    """Counts the numbers and words of a column, to infer its type.

    It stops counting once the column is plainly text.
    """

    def __init__(self, cells: Cells, on_progress: ProgressCallback = ignore_progress) -> None:
        self.cells = cells
        self.groups: list[FormatGroup] = []
        self.is_word: Mask = np.zeros(len(cells.texts), dtype=bool)
        self.numbers = int(np.count_nonzero(np.isfinite(cells.numbers)))
        self.words = 0
        used = np.flatnonzero(cells.counts)
        for start in range(0, len(used), _BATCH):
            on_progress(start / len(used))
            self._classify(used[start : start + _BATCH])
            if self.words > max(1, len(cells.codes) / 10):
                break

    def _classify(self, batch: Ints) -> None:
        for pattern, members in _group_by_pattern(self.cells.texts[batch]):
            codes = batch[members]
            count = int(self.cells.counts[codes].sum())
            if number_format := detect_format(pattern):
                self.groups.append(FormatGroup(number_format, codes, count))
                self.numbers += count
            elif not is_number_gap(self.cells.texts[codes[0]]):
                self.is_word[codes] = True
                self.words += count

    @property
    def is_numeric(self) -> bool:
        """Whether numbers outnumber words, and the words are at most one cell or a tenth."""
        few_words = self.words <= max(1, (self.numbers + self.words) / 10)
        return self.numbers > self.words and few_words

    def count_requiring(self, mark: str) -> int:
        """Count the cells that are numbers only with this decimal mark."""
        return sum(group.size for group in self.groups if group.format.marks == mark)

    @property
    def ambiguous(self) -> list[FormatGroup]:
        """The groups of numbers, such as 1,234, whose value depends on the decimal mark."""
        return [group for group in self.groups if group.format.ambiguous]

    def first_row(self, groups: Sequence[FormatGroup]) -> int:
        """Return the first row that holds one of these numbers."""
        return int(np.isin(self.cells.codes, np.concatenate([group.codes for group in groups])).argmax())

    def values(self, decimal: str, on_progress: ProgressCallback = ignore_progress) -> Floats:
        """Return the column as numbers, with NaN for gaps, words and infinities."""
        values = self.cells.numbers
        if self.groups:
            spelled = np.full(len(self.cells.texts) + 1, np.nan)
            for done, (number_format, codes, _) in enumerate(self.groups):
                on_progress(done / len(self.groups))
                spelled[codes] = parse_numbers(self.cells.texts[codes].tolist(), number_format, decimal)
            values = np.where(self.cells.codes == NO_TEXT, values, spelled[self.cells.codes])
        infinite = np.isinf(values)
        return np.where(infinite, np.nan, values) if infinite.any() else values


@dataclass(frozen=True)
class DecimalRules:
    """Settles 1,234 by the numbers of its column, then of its table, then by `usual` or the separator."""

    grid: Grid
    separator: str | None
    usual: Conventions  # of the table that these rows belong with, if any

    def of_table(self, columns: Sequence[TypeCounts]) -> str | None:
        """Infer the table's decimal mark, or return None if nothing depends on it."""
        numeric = [counts for counts in columns if counts.numbers > counts.words]
        points, commas = (sum(counts.count_requiring(mark) for counts in numeric) for mark in ".,")
        unsettled = [
            s for s in numeric if s.ambiguous and not s.count_requiring(".") and not s.count_requiring(",")
        ]
        if points >= commas > 0 or points > commas:
            return "."
        if commas:
            for counts in unsettled:
                # A few commas are too little to turn a whole column of 3.141 into thousands.
                if "." in self._ambiguous_marks(counts) and (points or 10 * commas < counts.numbers):
                    raise self._ambiguity_error(counts)
            return ","
        guesses = {self._guess_mark(counts) for counts in unsettled}
        if len(guesses) > 1:
            raise self._ambiguity_error(unsettled[0])
        return guesses.pop() if guesses else None

    def of_column(self, counts: TypeCounts, table: str) -> str:
        """Infer a column's decimal mark: that of the `table`, unless its own numbers say otherwise."""
        other = "," if table == "." else "."
        if len(self._ambiguous_marks(counts)) > 1:  # 19,144 beside 20.145
            raise self._ambiguity_error(counts, other)
        for_table, for_other = counts.count_requiring(table), counts.count_requiring(other)
        few_typos = for_other <= for_table and self._ambiguous_marks(counts) <= {table}
        if few_typos or not for_other:
            return table
        if counts.ambiguous and (for_table or 2 * for_other < self._count_ambiguous(counts)):
            raise self._ambiguity_error(counts)
        return other

    def _guess_mark(self, counts: TypeCounts) -> str:
        """Guess the mark of a column of numbers like 1,234, in a table that gives no other hint."""
        signs = self._ambiguous_marks(counts)
        # Points between commas, or commas between semicolons: another program may have saved these rows.
        is_customary = signs == _CUSTOMARY_MARKS.get(self.separator)
        if self.usual.decimal and (self.separator == self.usual.separator or not is_customary):
            return self.usual.decimal
        if self.separator == ",":
            return "."
        # Decimals all have three places, or else no trailing zeros: 950 beside 1,200 is neither.
        has_whole = counts.numbers > self._count_ambiguous(counts)
        texts = (text for group in counts.ambiguous for text in counts.cells.texts[group.codes])
        grouped = has_whole and any(re.search(r"0\D*$", text) for text in texts)
        if signs == {","} and grouped:
            return "."
        if signs == {","} and self.separator == ";":
            return ","
        if signs == {"."} and self.separator != ";" and not grouped:
            return "."
        raise self._ambiguity_error(counts)

    @staticmethod
    def _count_ambiguous(counts: TypeCounts) -> int:
        return sum(group.size for group in counts.ambiguous)

    @staticmethod
    def _ambiguous_marks(counts: TypeCounts) -> set[str]:
        """Return the marks, point or comma, that the ambiguous numbers hold."""
        return {"," if "," in counts.cells.texts[group.codes[0]] else "." for group in counts.ambiguous}

    def _ambiguity_error(self, counts: TypeCounts, sign: str = "") -> AmbiguousTable:
        groups = [group for group in counts.ambiguous if sign in counts.cells.texts[group.codes[0]]]
        row = counts.first_row(groups or counts.ambiguous)
        text = counts.cells.text(row)
        if "," in text:
            message = "In row {row}, the comma in {cell} could be a decimal mark or a thousands separator."
        else:
            message = "In row {row}, the point in {cell} could be a decimal mark or a thousands separator."
        doubt = message.format(row=self.grid.lines[row], cell=quoted(text))
        return AmbiguousTable(f"{doubt} Choose the decimal mark.")
