"""The cells of a table as a reader finds them, before the columns are given types."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linviz.arrays import Array, Floats, Ints, Mask
from linviz.solver.classes import number_name

NO_TEXT = -1
Row = list[str]


def _no_numbers(count: int) -> Floats:
    return np.broadcast_to(np.nan, count)  # takes no memory


@dataclass(frozen=True)
class Cells:
    """One column. A cell is a number that its source has already parsed, a text, or empty."""

    numbers: Floats  # NaN for a text or an empty cell
    codes: Ints  # positions in `texts`, or NO_TEXT
    texts: Array  # stripped strings, which may repeat or have lost their rows

    @classmethod
    def of_numbers(cls, numbers: Floats) -> Cells:
        return cls(numbers, np.broadcast_to(np.int32(NO_TEXT), len(numbers)), np.empty(0, dtype=object))

    @classmethod
    def empty(cls, count: int) -> Cells:
        return cls.of_numbers(_no_numbers(count))

    @classmethod
    def of_codes(cls, codes: Ints, texts: Sequence[str]) -> Cells:
        """Build cells from positions in `texts`. A blank text is an empty cell."""
        stripped = np.array([*map(str.strip, texts), ""], dtype=object)
        recode = np.where(stripped == "", NO_TEXT, np.arange(len(stripped))).astype(np.int32)
        return cls(_no_numbers(len(codes)), recode[codes], stripped[:-1])

    @classmethod
    def of_texts(cls, texts: Sequence[str]) -> Cells:
        """Build cells from one text a row."""
        positions: dict[str, int] = {}
        codes = np.array([positions.setdefault(text, len(positions)) for text in texts], dtype=np.int32)
        return cls.of_codes(codes, list(positions))

    @classmethod
    def joined(cls, parts: Sequence[Cells]) -> Cells:
        """Concatenate the parts from top to bottom."""
        numbers = np.concatenate([part.numbers for part in parts])
        texts = np.concatenate([part.texts for part in parts])
        if not len(texts):
            return cls.of_numbers(numbers)
        codes, offset = [], 0
        for part in parts:
            codes.append(np.where(part.codes == NO_TEXT, NO_TEXT, part.codes + offset))
            offset += len(part.texts)
        return cls(numbers, np.concatenate(codes), texts)

    @property
    def filled(self) -> Mask:
        filled: Mask = (self.codes != NO_TEXT) | ~np.isnan(self.numbers)
        return filled

    @cached_property
    def counts(self) -> Ints:
        """How many cells hold each text."""
        if not len(self.texts):
            return np.zeros(0, dtype=np.intp)
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def holds(self, text: str) -> Mask:
        """Return which cells hold this text."""
        holds: Mask = np.append(self.texts == text, False)[self.codes]
        return holds

    def text(self, row: int) -> str:
        if self.codes[row] != NO_TEXT:
            return str(self.texts[self.codes[row]])
        return "" if np.isnan(self.numbers[row]) else number_name(self.numbers[row])

    def take(self, rows: Mask | slice) -> Cells:
        return replace(self, numbers=self.numbers[rows], codes=self.codes[rows])


@dataclass(frozen=True)
class Grid:
    """The cells of a table, column by column, before the columns have names or types."""

    columns: list[Cells]
    lines: Ints  # each row's number in its source, from 1, for messages

    @classmethod
    def of_rows(cls, rows: Sequence[Row], lines: Sequence[int], width: int) -> Grid:
        """Build a grid from rows of text, filling short rows with empty cells."""
        columns = [Cells.of_texts([row[j] if j < len(row) else "" for row in rows]) for j in range(width)]
        return cls(columns, np.array(lines, dtype=np.int32))

    @classmethod
    def joined(cls, parts: Sequence[Grid]) -> Grid:
        """Concatenate the parts from top to bottom."""
        width = max(len(part.columns) for part in parts)
        columns = [Cells.joined([part.column(j) for part in parts]) for j in range(width)]
        return cls(columns, np.concatenate([part.lines for part in parts]))

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def filled(self) -> Mask:
        """The rows with anything in them."""
        filled = np.zeros(len(self), dtype=bool)
        for cells in self.columns:
            filled |= cells.filled
        return filled

    def column(self, position: int) -> Cells:
        """Return a column, which is empty beyond the last."""
        return self.columns[position] if position < len(self.columns) else Cells.empty(len(self))

    def row(self, position: int) -> Row:
        return [cells.text(position) for cells in self.columns]

    def follows_blank(self, position: int) -> bool:
        """Whether an empty line sets the row apart, in a table whose rows do not all have one above."""
        steps = np.diff(self.lines[max(0, position - 20) : position + 1])
        return len(steps) > 0 and bool(steps[-1] > steps[:-1].min(initial=2 if len(steps) > 1 else 1))

    def take(self, rows: Mask | slice) -> Grid:
        if not isinstance(rows, slice) and rows.all():
            return self
        return Grid([cells.take(rows) for cells in self.columns], self.lines[rows])
