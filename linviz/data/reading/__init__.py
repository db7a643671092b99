"""Opening a table from a file or from pasted text. Every failure is a DataError."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from linviz.data.cells import detect_format, parse_cell
from linviz.data.dataset import Column
from linviz.data.errors import AmbiguousTable, DataError
from linviz.data.reading.open_spss_stata import SPSS_STATA_SUFFIXES, program_of, read_spss_stata
from linviz.data.reading.open_text import detect_encoding, read_chunks
from linviz.data.reading.open_unsupported import SIGNATURE_LENGTH, refuse_unsupported
from linviz.data.reading.open_workbook import WORKBOOK_SUFFIXES, is_workbook, read_workbook, sheets_of
from linviz.data.reading.options import ReadOptions, Table, check_limits
from linviz.data.reading.parse_matrices import contains_matrices, read_matrices
from linviz.progress import ProgressCallback, ignore_progress, subtask_progress

__all__ = [
    "TABLE_SUFFIXES",
    "AmbiguousTable",
    "ReadOptions",
    "Table",
    "parse_cell",
    "read_table",
    "read_text",
    "read_vector",
    "sheets_of",
]

TABLE_SUFFIXES = (
    ".csv",
    ".tsv",
    ".txt",
    ".dat",
    ".data",
    ".tab",
    ".arff",
    *WORKBOOK_SUFFIXES,
    *SPSS_STATA_SUFFIXES,
)

_UNDECIDED = ReadOptions()
_LAST_HEADER_ROW = 10_000
_OTHER_FORMATS = re.compile(
    r'\s*(?:(?P<JSON>(?:\[\s*)?\{\s*")|(?P<HTML>(?i:<!doctype|<html|<table))|(?P<XML><\?xml)|(?P<PDF>%PDF-)'
    r"|(?P<RTF>\{\\rtf)|(?P<LaTeX>\\begin\{(?:table|tabular|longtable)))"
)
_SCALED_DISPLAY = re.compile(r"^ *(?:1\.0e[-+]\d+ \*|Columns 1 through \d+:?) *$", re.MULTILINE)


def read_table(
    path: Path,
    options: ReadOptions = _UNDECIDED,
    on_progress: ProgressCallback = ignore_progress,
    max_rows: int | None = None,
) -> Table:
    """Read a table from a file, or only its first `max_rows` rows. Any thread may call this."""
    _check(options)
    try:
        if path.is_dir():
            raise DataError(f"{path} is a folder, not a table.")
        size = path.stat().st_size
        if not path.is_file():
            raise DataError(f"{path} is not an ordinary file.")
        check_limits(size=size)
        with path.open("rb") as file:
            start = file.read(SIGNATURE_LENGTH)
        if not start:
            raise DataError("The file is empty.")
        refuse_unsupported(path, start)
        if is_workbook(start):
            table = read_workbook(path, options, on_progress, max_rows)
        elif options.sheet is not None:
            raise DataError("The file is not a workbook, so it has no sheets.")
        elif program := program_of(start):
            table = read_spss_stata(path, program, options, on_progress, max_rows)
        else:
            table = _read_text_file(path, size, options, on_progress, max_rows)
    except FileNotFoundError as error:
        raise DataError(f"There is no file {path}.") from error
    except OSError as error:
        raise DataError(f"{path} cannot be read: {error.strerror or error}.") from error
    on_progress(1)
    if max_rows is not None and len(table.data) > max_rows:
        return replace(table, data=table.data.take(np.arange(max_rows)))
    return table


def read_text(text: str, options: ReadOptions = _UNDECIDED) -> Table:
    """Read a table from text, such as the clipboard's."""
    _check(options)
    check_limits(size=len(text))
    chunks = read_chunks(io.StringIO(text, newline=None), len(text), ignore_progress)
    return _read_chunks(chunks, options, ignore_progress, None)


def read_vector(text: str, length: int | None = None) -> Column | None:
    """Read a pasted vector or single column, or return None for anything else.

    `length` is the number of rows it should have, which tells whether a first word is a header.
    """
    options = _UNDECIDED
    if not contains_matrices(text):
        lines = text.strip("\r\n").splitlines()
        if len(lines) == 1 and all(map(detect_format, cells := re.split(r"[\s,;]+", text.strip()))):
            lines = cells
        top = [line.strip() for line in lines[:20] if line.strip()]
        # 1,5 on each line is one number, if there is one for each row.
        one_each = 2 < len(lines) == length and all(map(detect_format, top))
        if len(top) < 2 or any("\t" in line for line in top) or (_are_rows(top) and not one_each):
            return None
        text = "\n".join(line if line.strip() else "?" for line in lines)  # an empty cell keeps its place
        options = ReadOptions("\t", header={len(lines): False, len(lines) - 1: True}.get(length or 0))
        if (
            options.header is False
            and not detect_format(lines[0].strip())
            and detect_format(lines[1].strip())
        ):
            options = ReadOptions("\t")
    try:
        columns = read_text(text, options).data.columns
    except DataError:
        return None
    return columns[0] if len(columns) == 1 else None


def _are_rows(lines: list[str]) -> bool:
    """Whether every line holds several cells. 1,5 counts as two, and "group 1" as one."""
    separated = all(re.search("[,;|]", line) for line in lines)
    return separated or all(any(map(detect_format, line.split()[:-1])) for line in lines[1:])


def _check(options: ReadOptions) -> None:
    if options.separator is not None and len(options.separator) != 1:
        raise DataError("The separator must be one character.")
    if options.header_row is not None and not 1 <= options.header_row <= _LAST_HEADER_ROW:
        raise DataError(f"The row of the header must be a number from 1 to {_LAST_HEADER_ROW:,}.")
    if options.decimal not in (None, ".", ","):
        raise DataError("The decimal mark must be a point or a comma.")


def _read_text_file(
    path: Path, size: int, options: ReadOptions, on_progress: ProgressCallback, max_rows: int | None
) -> Table:
    encoding, notes = options.encoding, tuple[str, ...]()
    if encoding is None:
        encoding, notes = detect_encoding(path, on_progress, whole=max_rows is None)
    with path.open(encoding=encoding) as stream:
        chunks = read_chunks(stream, size, subtask_progress(on_progress, 0, 0.8))
        table = _read_chunks(chunks, options, subtask_progress(on_progress, 0.8, 1), max_rows)
    return replace(table, notes=(*notes, *table.notes))


def _read_chunks(
    chunks: Iterator[str], options: ReadOptions, on_progress: ProgressCallback, max_rows: int | None
) -> Table:
    from linviz.data.reading.parse_csv import read_delimited  # the window starts without it

    first = next(chunks, "")
    if other := _OTHER_FORMATS.match(first):
        raise DataError(f"This is {other.lastgroup}, which linviz does not read. Save the table as CSV.")
    if _SCALED_DISPLAY.search(first, 0, 2_000):
        raise DataError("MATLAB printed this matrix scaled or in pieces. Copy the output of mat2str instead.")
    if options.separator is None and contains_matrices(first):
        return read_matrices("".join([first, *chunks]), options, on_progress)
    return read_delimited(chain([first], chunks), options, on_progress, max_rows)
