"""Parsing delimited text with pandas, a chunk of lines at a time."""

from __future__ import annotations

import io
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from linviz.arrays import Mask
from linviz.data.cells import GAPS, INEXACT, detect_format, has_own_spelling
from linviz.data.errors import DataError
from linviz.data.grid import NO_TEXT, Cells, Grid
from linviz.data.reading.options import check_limits
from linviz.data.reading.rows_header import Layout

if TYPE_CHECKING:
    import pandas as pd

_MAX_CELL_LENGTH = 8_000_000
_MAX_CATEGORIES = 1_000
_TELEPHONE_NUMBER = re.compile(r"\+\d{8}")
_THREADS = min(4, os.cpu_count() or 1)


class _UnclosedQuote(Exception):
    def __init__(self, row: int) -> None:
        self.row = row


def _holds_whole_numbers(series: pd.Series[Any]) -> bool:
    """Whether pandas made whole numbers of a column. Those beyond 64 bits are Python's own."""
    import pandas as pd

    if series.dtype.kind not in "fiu":
        return pd.api.types.infer_dtype(series) == "integer"
    values = series.to_numpy()
    return not any((part > np.floor(part)).any() for part in (values[:20], values))


def _has_leading_zeros(chunk: str, separator: str) -> bool:
    """Whether digits that start with 0 may fill a cell. A regular expression is far slower."""
    data = np.frombuffer(f"\n{chunk}\n".encode(errors="replace"), np.uint8)
    # Line ends, spaces and both quotes all come before the bracket in ASCII.
    is_digit, is_end = data - ord("0") < 10, (data < ord("(")) | (data == ord(separator))
    places = np.flatnonzero(is_end[:-2] & (data[1:-1] == ord("0")) & is_digit[2:]) + 2
    while len(places) and not is_end[places].any():
        places = places[is_digit[places]] + 1
    return len(places) > 0


@dataclass
class ChunkParser:
    """Splits chunks of text into cells with `pandas.read_csv`, several chunks at a time."""

    layout: Layout
    separator: str
    quotechar: str
    decimal: str | None  # None where the top of the table does not tell
    delim_whitespace: bool  # the separator was runs of spaces, though they may have become tabs

    def __post_init__(self) -> None:
        self._width = self.layout.width
        self._categorical: set[int] = set()  # columns of a few texts, which are quicker as categories

    def grids(self, chunks: Iterable[str]) -> Iterator[Grid]:
        """Yield the rows of each chunk. Chunks must end at line ends."""
        waiting, line, open_line = "", self.layout.data_start + 1, 0
        for chunk, early in self._parse_ahead(chunks):
            # A chunk that begins inside a cell, or is at fault, is parsed again where its row is known.
            usable = not waiting and early.exception() is None
            waiting += chunk
            try:
                frame = early.result() if usable else self._parse(waiting, line, self._width)
            except _UnclosedQuote as error:  # a cell with a line break goes on in the next chunk
                open_line = line + error.row
                if len(waiting) - len(chunk) > _MAX_CELL_LENGTH:
                    break
                continue
            self._width = max(self._width, frame.shape[1])
            columns = [self._cells(series) for _, series in frame.items()]
            self._categorical = {j for j, cells in enumerate(columns) if len(cells.texts) < _MAX_CATEGORIES}
            grid = Grid(columns, np.arange(line, line + len(frame) - 1, dtype=np.int32))
            if self.quotechar in waiting and waiting.count("\n") > len(grid):
                self._check_stray_quotes(grid)
            yield grid.take(self._rows_with_cells(grid, waiting))
            line, waiting = line + len(grid), ""
        if waiting:
            raise DataError(f"A quote opens in row {open_line} and never closes.")

    def _parse_ahead(self, chunks: Iterable[str]) -> Iterator[tuple[str, Future[pd.DataFrame]]]:
        """Start parsing the next chunks in threads, since pandas releases the GIL."""
        with ThreadPoolExecutor(_THREADS, thread_name_prefix="linviz-reader") as threads:
            ahead = deque[tuple[str, Future["pd.DataFrame"]]]()
            for chunk in chunks:
                ahead.append((chunk, threads.submit(self._parse, chunk, 0, self._width)))
                if len(ahead) > _THREADS:
                    yield ahead.popleft()
            yield from ahead

    def _parse(self, chunk: str, line: int, width: int) -> pd.DataFrame:
        """Parse a chunk, and leave as text the columns of numbers that have spellings of their own."""
        frame = self._read_csv(chunk, line, width)
        whole = [j for j in self.layout.numeric if j < frame.shape[1] and _holds_whole_numbers(frame[j])]
        if not (whole and (_has_leading_zeros(chunk, self.separator) or _TELEPHONE_NUMBER.search(chunk))):
            whole = [j for j in whole if (np.abs(frame[j].to_numpy()[1:]) >= INEXACT).any()]
        if whole:
            written = self._read_csv(chunk, line, frame.shape[1], as_text=whole)
            for j in whole:
                if any(has_own_spelling(text.strip()) for text in written[j].dropna().unique().tolist()):
                    frame[j] = written[j]
        return frame

    def _read_csv(
        self, chunk: str, line: int, width: int, as_categories: bool = True, as_text: Sequence[int] = ()
    ) -> pd.DataFrame:
        import pandas as pd

        if width > 20 and chunk.count("\n") * width > 20 * len(chunk) + 1_000_000:
            raise DataError(f"From row {line} on, the rows have far fewer than {width} cells.")
        # pandas holds the rows to the length of the first, so a row of empty cells goes in front.
        first_row = self.separator.join([self.quotechar * 2] * width)
        decimal = self.decimal or "."
        textual = set(range(width)).difference(self.layout.numeric)
        categories = textual & self._categorical if as_categories else set()
        # Between spaces, a row that ends in NA must be told from one that ends too soon.
        verbatim = textual | {self.layout.width - 1} if self.delim_whitespace else textual
        gaps: dict[Any, list[str]] = {j: [""] if j in verbatim else list(GAPS) for j in range(width)}
        try:
            frame = pd.read_csv(
                io.BytesIO(f"{first_row}\n{chunk}".encode(errors="replace")),
                sep=r"\s+" if self.separator == " " else self.separator,
                quotechar=self.quotechar,
                decimal=decimal if decimal != self.separator else "\1",  # quoted ones are read as text
                header=None,
                dtype={j: "category" if j in categories else object for j in textual.union(as_text)},
                na_values=gaps,
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
            )
        except pd.errors.ParserError as error:
            if found := re.search(r"EOF inside string starting at row (\d+)", str(error)):
                raise _UnclosedQuote(int(found[1]) - 1) from error
            if found := re.search(r"Expected \d+ fields in line \d+, saw (\d+)", str(error)):
                # The extra cells may be empty, or a closing remark: that is judged later.
                check_limits(columns=int(found[1]) - 1)
                return self._read_csv(chunk, line, max(int(found[1]), 2 * width - self.layout.width))
            raise DataError(f"The text from row {line} on cannot be split into cells.") from error
        # Categories that all spell numbers or booleans come back converted, and 007 must stay 007.
        if all(isinstance(text, str) for j in categories for text in frame[j].cat.categories[:1]):
            return frame
        return self._read_csv(chunk, line, width, False, as_text)

    def _cells(self, series: pd.Series[Any]) -> Cells:
        import pandas as pd

        if series.dtype.kind in "fiu":
            return Cells.of_numbers(series.to_numpy(np.float64)[1:])
        if isinstance(series.array, pd.Categorical):
            return Cells.of_codes(series.array.codes[1:], series.array.categories.tolist())
        distinct = np.asarray(series.array, dtype=object)
        seldom_repeat = len(set(distinct[:_MAX_CATEGORIES].tolist())) > 0.9 * _MAX_CATEGORIES
        if seldom_repeat:  # nothing to gain by pooling
            codes = np.where(distinct == distinct, np.arange(len(distinct)), NO_TEXT)
        else:
            codes, distinct = pd.factorize(distinct)
        texts = list(map(str, distinct.tolist()))  # pandas may have made booleans or huge integers
        return Cells.of_codes(codes[1:], texts)

    def _check_stray_quotes(self, grid: Grid) -> None:
        """Refuse a cell that holds whole rows, as the text between two stray quotes does."""
        for cells in grid.columns:
            for text in cells.texts.tolist():
                row = text.split("\n", 2)[1].split(self.separator) if "\n" in text else []
                numbers = [detect_format(row[j].strip()) for j in self.layout.numeric if j < len(row)]
                if len(row) == self.layout.width > 1 and numbers and all(numbers):
                    line = grid.lines[cells.holds(text).argmax()]
                    raise DataError(f"A quote opens in row {line} and takes in the rows below. Close it.")

    def _rows_with_cells(self, grid: Grid, chunk: str) -> Mask:
        """Tell rows of NA from empty lines by their text, since pandas gives NaN for both."""
        filled = grid.filled
        if filled.all():
            return filled
        lines = chunk.removesuffix("\n").split("\n")
        if len(lines) != len(grid):  # some cell holds a line break
            return filled
        written = np.fromiter(map(bool, lines), bool, len(lines))
        for row in np.flatnonzero(written & ~filled).tolist():
            filled[row] = bool(lines[row].strip(f" \t\xa0{self.separator}{self.quotechar}"))
        return filled
