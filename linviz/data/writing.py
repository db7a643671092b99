"""Tables as CSV and as clipboard text, with nothing in them that a spreadsheet would run."""

import io
import re
from collections.abc import Callable, Sequence
from typing import TextIO

import numpy as np

from linviz.data.cells import escape_cell
from linviz.data.dataset import Column
from linviz.data.dates import format_dates, resolution_of
from linviz.progress import ProgressCallback, ignore_progress

_BATCH_CELLS = 20_000
# Spreadsheets in other countries split at semicolons and tabs; a leading # or % would read as a comment.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]|^[#%/\[]')


def write_csv(
    stream: TextIO, columns: Sequence[Column], on_progress: ProgressCallback = ignore_progress
) -> None:
    """Write a header and the rows, with every digit. A gap is empty, or NA in a row of nothing else."""
    _write(stream, columns, ",", on_progress)


def as_tsv(columns: Sequence[Column]) -> str:
    """Return the columns as tab-separated text, for the clipboard."""
    stream = io.StringIO()
    _write(stream, columns, "\t", ignore_progress)
    return stream.getvalue()


def _write(stream: TextIO, columns: Sequence[Column], separator: str, on_progress: ProgressCallback) -> None:
    stream.write(separator.join(_cell(column.name) for column in columns) + "\n")
    formatters = [_formatter(column) for column in columns]
    # Readers skip a row of empty cells. NA marks a gap only among numbers: among words it may be a label.
    empty = separator * (len(columns) - 1)
    all_gaps = separator.join("NA" if column.labels is None else "" for column in columns)
    all_gaps = f"N/A{empty}" if all_gaps == empty else all_gaps
    count, step = len(columns[0].values), max(1, _BATCH_CELLS // len(columns))
    for start in range(0, count, step):
        on_progress(start / count)
        cells = [format_rows(slice(start, start + step)) for format_rows in formatters]
        lines = map(separator.join, zip(*cells, strict=True))
        stream.write("\n".join([all_gaps if line == empty else line for line in lines]) + "\n")
    on_progress(1)


def _cell(text: str) -> str:
    text = escape_cell(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _formatter(column: Column) -> Callable[[slice], list[str]]:
    if column.labels is not None:
        labels = np.array([*map(_cell, column.labels), ""], dtype=object)
        return lambda rows: list(labels[column.values[rows]])

    if column.kind == "date":  # all in one format, as other programs expect
        resolution = resolution_of(column.values)
        return lambda rows: format_dates(column.values[rows], resolution)
    if column.kind == "duration" or column.spellings:
        return lambda rows: list(map(column.format, column.values[rows].tolist()))

    def format_rows(rows: slice) -> list[str]:
        values = column.values[rows]
        text = "\n".join(map(repr, np.where(np.isinf(values), np.nan, values).tolist())) + "\n"
        return text.replace(".0\n", "\n").replace("nan", "").split("\n")[:-1]

    return format_rows
