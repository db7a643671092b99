"""Tables in text: CSV, TSV, columns between spaces or bars, .tab and .arff."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from linviz.data.assembly import assemble
from linviz.data.blocks import BlockParser
from linviz.data.cells import Kind, kind_of
from linviz.data.comments import COMMENT, CommentFilter
from linviz.data.declared import arff_as_csv, arff_layout, is_arff, orange_layout
from linviz.data.errors import DataError
from linviz.data.grid import Grid, Row
from linviz.data.layout import HEAD_ROWS, Layout, find_layout, head_length
from linviz.data.separators import find_separator, split_rows
from linviz.data.survey import DecimalRules, Survey
from linviz.data.table import MAX_ROWS, ReadOptions, Table, check_limits
from linviz.progress import Watch
from linviz.wording import counted

_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
_SINGLE_QUOTED = re.compile(r"(?:^|[,;\t ])'[^\W\d][^'\n]*'(?:$|[,;\t ])", re.MULTILINE)
_WRAPPED = re.compile(r'^"((?:[^"\n]|"")*+)"$', re.MULTILINE)
_LIST_MARK = re.compile(r"^ *(?:[-*•]|\d+[.)]) +(?=[-+]?[\d.]+ *(?:[,;] |[|\t]))", re.MULTILINE)
_EMPHASIS = re.compile(r"(?<![^|\n]) *(\*\*|__|`)([^|\n]+?)\1 *(?![^|\n])")  # around a whole cell
_WIDE_SPACE = re.compile(r"(?<=\S)(?: {2,}| *\t[ \t]*)(?=\S)")


class _Opened(NamedTuple):
    parser: BlockParser  # set up to suit the top of the table
    body: Iterator[str]  # the text from the first row of data on
    comments: CommentFilter  # has counted them all once `body` is used up


class _Dialect(NamedTuple):
    """How lines are split into cells."""

    separator: str
    quote: str
    spaced: bool  # the separator was runs of spaces, though they may have become tabs
    tidy: Callable[[str], str]  # takes a typist's layout out of the text


def read_delimited(blocks: Iterator[str], options: ReadOptions, watch: Watch, max_rows: int | None) -> Table:
    """Read a table from blocks of whole lines. `watch` follows the last step, the typing of columns."""
    first = next(blocks, "")
    parser, body, comments = (_open_arff if is_arff(first) else _open_plain)(first, blocks, options)
    if max_rows is None:  # each block has a cost for each column, so wide tables take several at once
        body = _joined(body, 1 + parser.layout.width // 30)
    parts, count = [], 0
    for part in parser.grids(body):
        parts.append(part)
        count += len(part)
        if count > (max_rows or MAX_ROWS) + HEAD_ROWS:  # with room for footers
            check_limits(rows=count if max_rows is None else 0)
            break
    grid = Grid.joined(parts)
    parts.clear()
    decided = replace(options, separator=" " if parser.spaced else parser.separator)
    layout = replace(parser.layout, notes=(*parser.layout.notes, *comments.notes))
    return assemble(grid, layout, decided, watch, parser.decimal)


def _open_arff(first: str, blocks: Iterator[str], options: ReadOptions) -> _Opened:
    layout, offset = arff_layout(first)
    first = arff_as_csv(first[offset:])
    separator = options.separator or find_separator(_top(first))
    parser = BlockParser(layout, separator, '"', options.decimal or ".", spaced=separator == " ")
    return _Opened(parser, chain([first], map(arff_as_csv, blocks)), CommentFilter())


def _open_plain(first: str, blocks: Iterator[str], options: ReadOptions) -> _Opened:
    if declared := _SEP_LINE.match(first):
        first = first[declared.end() :]
    if _is_wrapped(_top(first)):
        first, blocks = _unwrapped(first), map(_unwrapped, blocks)
    original = _top(first, head_length(options))
    # The plain lines show the columns, and the columns then show which of the other lines are data.
    sample = _plain_lines(original)
    below_titles = sample.split("\n", (options.header_row or 1) - 1)[-1] or sample
    dialect = _find_dialect(below_titles, options, declared[1] if declared else None)
    layout, split = _read_top(sample, original, dialect, options)
    comments = CommentFilter(layout, " " if dialect.spaced else dialect.separator)
    first = comments.apply(first, layout.header_row or 0)
    if (top := _top(first, head_length(options))) != sample:
        layout, split = _read_top(top, original, dialect, options)
    decimal = options.decimal
    if decimal is None:
        rows = [row for row, _ in split[layout.start :]]
        head = Grid.of_rows(rows, range(layout.start + 1, len(split) + 1), layout.width)
        decimal = DecimalRules(head, dialect.separator).of_table([Survey(cells) for cells in head.columns])
    offset = split[layout.start - 1][1] if layout.start else 0
    parser = BlockParser(layout, dialect.separator, dialect.quote, decimal, dialect.spaced)
    body = chain([dialect.tidy(first)[offset:]], map(dialect.tidy, map(comments.apply, blocks)))
    return _Opened(parser, body, comments)


def _plain_lines(top: str) -> str:
    """The text without what may be comments, unless that would leave no data, as with names like #ff0000."""
    plain = CommentFilter().apply(top)
    if re.search(r"\d", plain.strip().partition("\n")[2]):
        return plain
    return COMMENT.sub(lambda line: line[0] if re.search(r"[,;|\s][-+.]?\d", line[0]) else "", top)


def _find_dialect(top: str, options: ReadOptions, declared: str | None) -> _Dialect:
    separator = options.separator or declared or find_separator(top)
    if not separator.isascii() or separator in "\"'\n\r\0":
        raise DataError(f"{separator!r} cannot be the separator.")
    spaced = separator == " " or (separator == "\t" and not options.separator and _is_tab_aligned(top))
    if tidy := _tidier(top, separator, spaced):
        top, separator = tidy(top), "\t" if spaced else separator
    quote = "'" if '"' not in top and 2 * len(_SINGLE_QUOTED.findall(top)) > top.count("\n") else '"'
    return _Dialect(separator, quote, spaced, tidy or str)


def _read_top(
    top: str, original: str, dialect: _Dialect, options: ReadOptions
) -> tuple[Layout, list[tuple[Row, int]]]:
    """The layout, and the rows as `split_rows` gives them. `original` is `top` with its comments."""
    split = split_rows(dialect.tidy(top), dialect.separator, dialect.quote)
    rows = [row for row, _ in split]
    quoted_starts = 2 * len(re.findall(r"^[\"']", original, re.MULTILINE)) > sum(map(any, rows)) + 1
    layout = (
        orange_layout(rows, options)
        or _commented_header(rows, original.split("\n"), options, dialect.separator)
        or find_layout(rows, options, dialect.separator, quoted_starts)
    )
    return _noting_short_rows(layout, rows), split


def _commented_header(
    rows: list[Row], lines: list[str], options: ReadOptions, separator: str
) -> Layout | None:
    """numpy.savetxt writes the header as a comment, right above the numbers."""
    start = next((i for i, row in enumerate(rows) if any(row)), 0)
    number = options.header_row or start
    if options.header is False or not 0 < number <= start or not COMMENT.fullmatch(lines[number - 1]):
        return None
    if Kind.NUMBER not in map(kind_of, rows[start]):
        return None
    for names, _ in split_rows(lines[number - 1].lstrip("#%/ \t"), separator):
        plain = find_layout(rows, ReadOptions(header=False), separator)
        are_words = options.header_row or Kind.NUMBER not in map(kind_of, names)
        if len(names) == plain.width and plain.start == start and are_words:
            return replace(plain, names=names, header_row=number)
    return None


def _joined(blocks: Iterator[str], count: int) -> Iterator[str]:
    for first in blocks:
        yield "".join([first, *islice(blocks, count - 1)])


def _top(block: str, count: int = HEAD_ROWS) -> str:
    """The first lines: fewer of them if they are long."""
    lines = block.split("\n", count)
    top = block[: len(block) - len(lines[count])] if len(lines) > count else block
    top = top[: top.find("\n", 200_000) + 1 or None]
    if len(top) > 2_000_000:
        raise DataError("A line has over a million characters, so this is not a table.")
    return top


def _noting_short_rows(layout: Layout, rows: list[Row]) -> Layout:
    used = (
        max((j + 1 for j, name in enumerate(layout.names) if name), default=0)
        if layout.names
        else layout.width
    )
    short = [
        line
        for line, row in enumerate(rows[layout.start :], layout.start + 1)
        if len(row) < used and Kind.NUMBER in map(kind_of, row)
    ]
    if not short:
        return layout
    note = (
        f"Row {short[0]} has only {counted(len(rows[short[0] - 1]), 'cell')}. Rows that end early got gaps."
    )
    return replace(layout, notes=(*layout.notes, note))


def _is_wrapped(top: str) -> bool:
    """A spreadsheet that opened a table as one column saves each line in quotes."""
    lines = top.strip("\n").split("\n")
    return re.search("[,;\t]", lines[0]) is not None and all(map(_WRAPPED.fullmatch, lines))


def _unwrapped(block: str) -> str:
    return _WRAPPED.sub(lambda line: line[1].replace('""', '"'), block)


def _tidier(top: str, separator: str, spaced: bool) -> Callable[[str], str] | None:
    """What takes a typist's layout out of the text, if the top of it shows any."""
    if spaced:
        return _tabbed if separator == "\t" or _is_aligned(top) else None
    if separator == "|" and _EMPHASIS.search(top):
        return partial(_EMPHASIS.sub, r"\2")
    body = [line for line in top.split("\n") if line.strip()][1:]
    if len(body) > 2 and all(map(_LIST_MARK.match, body)):
        return partial(_LIST_MARK.sub, "")
    return None


def _is_tab_aligned(top: str) -> bool:
    """Whether a second tab only lines a column up: rows of unequal length hold equally many cells."""
    rows = [line.split("\t") for line in top.split("\n") if line.strip()]
    places = {tuple(j for j, cell in enumerate(row) if cell.strip()) for row in rows}
    alike = len(places) > 1 and len(set(map(len, places))) == 1 < len(set(map(len, rows)))
    return alike and all(row[0].strip() for row in rows) and Kind.NUMBER not in map(kind_of, rows[0])


def _tabbed(block: str) -> str:
    return _WIDE_SPACE.sub("\t", block)


def _is_aligned(top: str) -> bool:
    """Whether wide spaces part the columns, while single ones belong to names such as "sepal length"."""
    lines = [line for line in top.split("\n") if line.strip()]
    by_wide = {len(_WIDE_SPACE.split(line)) for line in lines}
    return len(by_wide) == 1 and by_wide != {1} and len({len(line.split()) for line in lines}) > 1
