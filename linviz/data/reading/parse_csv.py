"""Tables in text: CSV, TSV, columns between spaces or bars, .tab and .arff."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from linviz.data.cells import CellType, cell_type
from linviz.data.errors import DataError
from linviz.data.grid import Grid, Row
from linviz.data.reading.columns_numbers import DecimalRules, TypeCounts
from linviz.data.reading.options import MAX_ROWS, ReadOptions, Table, check_limits
from linviz.data.reading.parse_arff_orange import arff_as_csv, arff_layout, is_arff, orange_layout
from linviz.data.reading.parse_chunks import ChunkParser
from linviz.data.reading.parse_comments import COMMENT, CommentFilter
from linviz.data.reading.parse_dialect import Dialect, find_unwrappers, sniff_dialect
from linviz.data.reading.parse_separator import sniff_separator, split_rows
from linviz.data.reading.rows_head import used_length
from linviz.data.reading.rows_header import HEAD_ROWS, Layout, find_layout, head_length
from linviz.data.reading.table import assemble
from linviz.progress import ProgressCallback
from linviz.wording import plural

_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)


class _OpenTable(NamedTuple):
    parser: ChunkParser  # set up to suit the top of the table
    body: Iterator[str]  # the text from the first row of data on
    comments: CommentFilter  # has counted them all once `body` is used up


def read_delimited(
    chunks: Iterator[str], options: ReadOptions, on_progress: ProgressCallback, max_rows: int | None
) -> Table:
    """Read a table from chunks of whole lines. `on_progress` follows the last step, the typing of columns."""
    first = next(chunks, "")
    parser, body, comments = (_open_arff if is_arff(first) else _open_plain)(first, chunks, options)
    if max_rows is None:  # each chunk has a cost for each column, so wide tables take several at once
        body = _merge_chunks(body, 1 + parser.layout.width // 30)
    parts, count = [], 0
    for part in parser.grids(body):
        parts.append(part)
        count += len(part)
        if count > (max_rows or MAX_ROWS) + HEAD_ROWS:  # with room for footers
            check_limits(rows=count if max_rows is None else 0)
            break
    grid = Grid.joined(parts)
    parts.clear()
    decided = replace(options, separator=" " if parser.delim_whitespace else parser.separator)
    layout = replace(parser.layout, notes=(*parser.layout.notes, *comments.notes))
    return assemble(grid, layout, decided, on_progress, parser.decimal)


def _open_arff(first: str, chunks: Iterator[str], options: ReadOptions) -> _OpenTable:
    layout, offset = arff_layout(first)
    first = arff_as_csv(first[offset:])
    separator = options.separator or sniff_separator(_top(first))
    parser = ChunkParser(layout, separator, '"', options.decimal or ".", delim_whitespace=separator == " ")
    return _OpenTable(parser, chain([first], map(arff_as_csv, chunks)), CommentFilter())


def _open_plain(first: str, chunks: Iterator[str], options: ReadOptions) -> _OpenTable:
    if declared := _SEP_LINE.match(first):
        first = first[declared.end() :]
    for unwrap in find_unwrappers(_top(first)):
        first, chunks = unwrap(first), map(unwrap, chunks)
    original = _top(first, head_length(options))
    # The plain lines show the columns, and the columns then show which of the other lines are data.
    sample = _plain_lines(original)
    below_titles = sample.split("\n", (options.header_row or 1) - 1)[-1] or sample
    dialect = sniff_dialect(below_titles, options, declared[1] if declared else None)
    layout, split = _read_top(sample, original, dialect, options)
    separator = " " if dialect.delim_whitespace else dialect.separator
    comments = CommentFilter(
        layout, separator, spaces_after_commas=", " in sample.rstrip().rpartition("\n")[2]
    )
    first = comments.apply(first, layout.header_row or 0)
    if (top := _top(first, head_length(options))) != sample:
        layout, split = _read_top(top, original, dialect, options)
    decimal = options.decimal
    if decimal is None:
        rows = [row for row, _ in split[layout.data_start :]]
        head = Grid.of_rows(rows, range(layout.data_start + 1, len(split) + 1), layout.width)
        decimal = DecimalRules(head, dialect.separator, options.conventions).of_table(
            [TypeCounts(cells) for cells in head.columns]
        )
    offset = split[layout.data_start - 1][1] if layout.data_start else 0
    parser = ChunkParser(layout, dialect.separator, dialect.quotechar, decimal, dialect.delim_whitespace)
    body = chain([dialect.normalize(first)[offset:]], map(dialect.normalize, map(comments.apply, chunks)))
    return _OpenTable(parser, body, comments)


def _plain_lines(top: str) -> str:
    """Remove what may be comments, unless that would leave no data, as with names like #ff0000."""
    plain = CommentFilter().apply(top)
    if re.search(r"\d", plain.strip().partition("\n")[2]):
        return plain
    return COMMENT.sub(lambda line: line[0] if re.search(r"[,;|\s][-+.]?\d", line[0]) else "", top)


def _read_top(
    top: str, original: str, dialect: Dialect, options: ReadOptions
) -> tuple[Layout, list[tuple[Row, int]]]:
    """Return the layout and the split rows of the first lines. `original` is `top` with its comments."""
    split = split_rows(dialect.normalize(top), dialect.separator, dialect.quotechar)
    rows = [row for row, _ in split]
    first_cells_quoted = 2 * len(re.findall(r"^[\"']", original, re.MULTILINE)) > sum(map(any, rows)) + 1
    layout = (
        orange_layout(rows, options)
        or _commented_header(rows, original.split("\n"), options, dialect.separator)
        or find_layout(rows, options, dialect.separator, first_cells_quoted)
    )
    return _note_short_rows(layout, rows), split


def _commented_header(
    rows: list[Row], lines: list[str], options: ReadOptions, separator: str
) -> Layout | None:
    """Find a header in the comment right above the numbers, where `numpy.savetxt` writes it."""
    start = next((i for i, row in enumerate(rows) if any(row)), 0)
    number = options.header_row or start
    if options.header is False or not 0 < number <= start or not COMMENT.fullmatch(lines[number - 1]):
        return None
    if CellType.NUMBER not in map(cell_type, rows[start]):
        return None
    for names, _ in split_rows(lines[number - 1].lstrip("#%/ \t"), separator):
        plain = find_layout(rows, ReadOptions(header=False), separator)
        are_words = options.header_row or CellType.NUMBER not in map(cell_type, names)
        if len(names) == plain.width and plain.data_start == start and are_words:
            return replace(plain, names=names, header_row=number)
    return None


def _merge_chunks(chunks: Iterator[str], count: int) -> Iterator[str]:
    for first in chunks:
        yield "".join([first, *islice(chunks, count - 1)])


def _top(chunk: str, count: int = HEAD_ROWS) -> str:
    """Return the first `count` lines, or fewer if they are long."""
    lines = chunk.split("\n", count)
    top = chunk[: len(chunk) - len(lines[count])] if len(lines) > count else chunk
    top = top[: top.find("\n", 200_000) + 1 or None]
    if len(top) > 2_000_000:
        raise DataError("A line has over a million characters, so this is not a table.")
    return top


def _note_short_rows(layout: Layout, rows: list[Row]) -> Layout:
    used = used_length(layout.names) if layout.names else layout.width
    short = [
        line
        for line, row in enumerate(rows[layout.data_start :], layout.data_start + 1)
        if len(row) < used and CellType.NUMBER in map(cell_type, row)
    ]
    if not short:
        return layout
    note = plural(
        len(rows[short[0] - 1]),
        "Row {row} has only {count} cell. Rows that end early got gaps.",
        "Row {row} has only {count} cells. Rows that end early got gaps.",
        row=short[0],
    )
    return replace(layout, notes=(*layout.notes, note))
