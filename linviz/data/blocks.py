"""Parsing delimited text with pandas, a block of lines at a time."""

from __future__ import annotations

import io
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from linviz.arrays import Mask
from linviz.data.cells import GAPS, spelling_of
from linviz.data.errors import DataError
from linviz.data.grid import NO_TEXT, Cells, Grid
from linviz.data.layout import Layout
from linviz.data.table import check_limits

if TYPE_CHECKING:
    import pandas as pd

_LONGEST_CELL = 8_000_000
_MOST_CATEGORIES = 1_000
_THREADS = min(4, os.cpu_count() or 1)


class _OpenQuote(Exception):
    def __init__(self, row: int) -> None:
        self.row = row


@dataclass
class BlockParser:
    layout: Layout
    separator: str
    quote: str
    decimal: str | None  # None where the top of the table does not tell
    spaced: bool  # the separator was runs of spaces, though they may have become tabs

    def __post_init__(self) -> None:
        self._width = self.layout.width
        self._repeating: set[int] = set()  # columns of a few texts, which are quicker as categories

    def grids(self, blocks: Iterable[str]) -> Iterator[Grid]:
        """The rows of `blocks`, which end at line ends."""
        waiting, line, open_line = "", self.layout.start + 1, 0
        for block, early in self._parsed_ahead(blocks):
            # A block that begins inside a cell, or is at fault, is parsed again where its row is known.
            usable = not waiting and early.exception() is None
            waiting += block
            try:
                frame = early.result() if usable else self._frame(waiting, line, self._width)
            except _OpenQuote as error:  # a cell with a line break goes on in the next block
                open_line = line + error.row
                if len(waiting) - len(block) > _LONGEST_CELL:
                    break
                continue
            self._width = max(self._width, frame.shape[1])
            columns = [self._cells(series) for _, series in frame.items()]
            self._repeating = {j for j, cells in enumerate(columns) if len(cells.texts) < _MOST_CATEGORIES}
            grid = Grid(columns, np.arange(line, line + len(frame) - 1, dtype=np.int32))
            if self.quote in waiting and waiting.count("\n") > len(grid):
                self._check_swallowed_rows(grid)
            yield grid.take(self._rows_with_cells(grid, waiting))
            line, waiting = line + len(grid), ""
        if waiting:
            raise DataError(f"A quote opens in row {open_line} and never closes.")

    def _parsed_ahead(self, blocks: Iterable[str]) -> Iterator[tuple[str, Future[pd.DataFrame]]]:
        """pandas lets go of the GIL as it parses, so the next blocks can be under way."""
        with ThreadPoolExecutor(_THREADS, thread_name_prefix="linviz-reader") as threads:
            ahead = deque[tuple[str, Future["pd.DataFrame"]]]()
            for block in blocks:
                ahead.append((block, threads.submit(self._frame, block, 0, self._width)))
                if len(ahead) > _THREADS:
                    yield ahead.popleft()
            yield from ahead

    def _frame(self, block: str, line: int, width: int, pooled: bool = True) -> pd.DataFrame:
        import pandas as pd

        if width > 20 and block.count("\n") * width > 20 * len(block) + 1_000_000:
            raise DataError(f"From row {line} on, the rows have far fewer than {width} cells.")
        # pandas holds the rows to the length of the first, so a row of empty cells goes in front.
        ruler = self.separator.join([self.quote * 2] * width)
        decimal = self.decimal or "."
        textual = set(range(width)).difference(self.layout.numeric)
        categories = textual & self._repeating if pooled else set()
        # Between spaces, a row that ends in NA must be told from one that ends too soon.
        verbatim = textual | {self.layout.width - 1} if self.spaced else textual
        gaps: dict[Any, list[str]] = {j: [""] if j in verbatim else list(GAPS) for j in range(width)}
        try:
            frame = pd.read_csv(
                io.BytesIO(f"{ruler}\n{block}".encode(errors="replace")),
                sep=r"\s+" if self.separator == " " else self.separator,
                quotechar=self.quote,
                decimal=decimal if decimal != self.separator else "\1",  # quoted ones are read as text
                header=None,
                dtype={j: "category" if j in categories else object for j in textual},
                na_values=gaps,
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
            )
        except pd.errors.ParserError as error:
            if found := re.search(r"EOF inside string starting at row (\d+)", str(error)):
                raise _OpenQuote(int(found[1]) - 1) from error
            if found := re.search(r"Expected \d+ fields in line \d+, saw (\d+)", str(error)):
                # The extra cells may be empty, or a closing remark: that is judged later.
                check_limits(columns=int(found[1]) - 1)
                return self._frame(block, line, max(int(found[1]), 2 * width - self.layout.width))
            raise DataError(f"The text from row {line} on cannot be split into cells.") from error
        # Categories that all spell numbers or booleans come back converted, and 007 must stay 007.
        if all(isinstance(text, str) for j in categories for text in frame[j].cat.categories[:1]):
            return frame
        return self._frame(block, line, width, pooled=False)

    def _cells(self, series: pd.Series[Any]) -> Cells:
        import pandas as pd

        if series.dtype.kind in "fiu":
            return Cells.of_numbers(series.to_numpy(np.float64)[1:])
        if isinstance(series.array, pd.Categorical):
            return Cells.of_codes(series.array.codes[1:], series.array.categories.tolist())
        distinct = np.asarray(series.array, dtype=object)
        seldom_repeat = len(set(distinct[:_MOST_CATEGORIES].tolist())) > 0.9 * _MOST_CATEGORIES
        if seldom_repeat:  # nothing to gain by pooling
            codes = np.where(distinct == distinct, np.arange(len(distinct)), NO_TEXT)
        else:
            codes, distinct = pd.factorize(distinct)
        texts = list(map(str, distinct.tolist()))  # pandas may have made booleans or huge integers
        return Cells.of_codes(codes[1:], texts)

    def _check_swallowed_rows(self, grid: Grid) -> None:
        """Two stray quotes make one cell of all the rows between them."""
        for cells in grid.columns:
            for text in cells.texts.tolist():
                row = text.split("\n", 2)[1].split(self.separator) if "\n" in text else []
                numbers = [spelling_of(row[j].strip()) for j in self.layout.numeric if j < len(row)]
                if len(row) == self.layout.width > 1 and numbers and all(numbers):
                    line = grid.lines[cells.holds(text).argmax()]
                    raise DataError(f"A quote opens in row {line} and takes in the rows below. Close it.")

    def _rows_with_cells(self, grid: Grid, block: str) -> Mask:
        """A row of NA is a row; an empty line is none. pandas gives NaN for both, so look at the line."""
        filled = grid.filled
        if filled.all():
            return filled
        lines = block.removesuffix("\n").split("\n")
        if len(lines) != len(grid):  # some cell holds a line break
            return filled
        written = np.fromiter(map(bool, lines), bool, len(lines))
        for row in np.flatnonzero(written & ~filled).tolist():
            filled[row] = bool(lines[row].strip(f" \t\xa0{self.separator}{self.quote}"))
        return filled
