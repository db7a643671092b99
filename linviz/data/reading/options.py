"""What the readers are asked for, what they return, and where they stop."""

from dataclasses import dataclass

from linviz.data.conventions import Conventions
from linviz.data.dataset import Column, Dataset
from linviz.data.date_formats import DateOrder
from linviz.data.durations import DurationFormat
from linviz.data.errors import DataError
from linviz.data.kinds import Kind

MAX_ROWS = 5_000_000
MAX_COLUMNS = 1_000
MAX_BYTES = 500_000_000


# What spreadsheets write. With so few letters in a table, a wider choice only adds wrong guesses.
ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Western",
    "mac-roman": "Western (old Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "cp949": "Korean",
}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a table. None leaves a choice to the reader; the separator " " is any run of spaces."""

    separator: str | None = None
    header: bool | None = None
    decimal: str | None = None
    sheet: str | None = None
    encoding: str | None = None  # a key of ENCODINGS
    header_row: int | None = None  # the row of the file that names the columns, counted from 1
    missing: tuple[str, ...] = ()  # cells that stand for a gap, in any column
    keep: tuple[str, ...] = ()  # columns in which no gap code is guessed and no labels are merged
    dates: DateOrder | None = None  # for the columns whose own cells do not settle it
    durations: DurationFormat | None = None  # what 12:30 means
    types: tuple[tuple[str, Kind], ...] = ()  # columns whose kind is overruled
    like: tuple[Column, ...] = ()  # another table's columns, whose conventions their namesakes here follow

    @property
    def conventions(self) -> Conventions:
        """The conventions for numbers on which the columns of `like` agree."""
        known = {c.conventions.decimal: c.conventions for c in self.like if c.conventions.decimal}
        return known.popitem()[1] if len(known) == 1 else Conventions()

    @property
    def for_another_table(self) -> "ReadOptions":
        """The options that say how values are written. Layout and columns are each table's own."""
        return ReadOptions(missing=self.missing, dates=self.dates, durations=self.durations)


@dataclass(frozen=True)
class Table:
    """A table that was read, with the options that were used and notes for the user."""

    data: Dataset
    options: ReadOptions  # as decided
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # sentences for the user: what was skipped, merged or taken for a gap
    target: str | None = None  # the class column, where the file declares one


def check_limits(*, rows: int = 0, columns: int = 0, size: int = 0) -> None:
    """Refuse a table with too many rows, columns or bytes."""
    if rows > MAX_ROWS:
        raise DataError(f"The table has more than {MAX_ROWS:,} rows, the most that linviz opens.")
    if columns > MAX_COLUMNS:
        raise DataError(f"The table has {columns:,} columns; linviz opens at most {MAX_COLUMNS:,}.")
    if size > MAX_BYTES:
        raise DataError(f"The data takes {size / 1e6:,.0f} MB; linviz opens at most {MAX_BYTES / 1e6:g} MB.")
