"""Tables in text: CSV, TSV, columns between spaces or bars, .tab and .arff."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from linviz.data.assembly import assemble
from linviz.data.blocks import BlockParser
from linviz.data.cells import Kind, kind_of
from linviz.data.declared import arff_as_csv, arff_layout, is_arff, orange_layout
from linviz.data.errors import DataError
from linviz.data.grid import Grid, Row
from linviz.data.layout import HEAD_ROWS, Layout, find_layout
from linviz.data.separators import find_separator, split_rows
from linviz.data.survey import DecimalRules, Survey
from linviz.data.table import MAX_ROWS, ReadOptions, Table, Watch, check_limits
from linviz.data.wording import counted

_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
# "#N/A", "#3" and "# of cars" are cells, not comments.
_COMMENT = re.compile(
    r"^[ \t]*(?:#+(?: (?!of )(?![,;|\t]).*|[^\d\s,;|][^,;|\t\n\d]{7,})?|(?:%|//) .*)$", re.MULTILINE
)
_SINGLE_QUOTED = re.compile(r"(?:^|[,;\t ])'[^\W\d][^'\n]*'(?:$|[,;\t ])", re.MULTILINE)
_WIDE_SPACE = re.compile(r"(?<=\S)(?: {2,}| *\t[ \t]*)(?=\S)")


def read_delimited(blocks: Iterator[str], options: ReadOptions, watch: Watch, max_rows: int | None) -> Table:
    """`blocks` end at line ends, and the first holds the top of the table. `watch` follows the last step."""
    first = next(blocks, "")
    quote, guess = '"', None
    if is_arff(first):
        layout, offset = arff_layout(first)
        body = arff_as_csv(chain([first[offset:]], blocks))
        separator = find_separator(_top(next(arff_as_csv(iter([first[offset:]])))))
        decided = replace(options, separator=options.separator or separator, decimal=".")
    else:
        declared = _SEP_LINE.match(first)
        commented = _top(first := first[declared.end() :] if declared else first)
        first, blocks = _without_comments(first), map(_without_comments, blocks)
        separator = options.separator or (declared[1] if declared else find_separator(_top(first)))
        if separator == " " and _is_aligned(_top(first)):
            first, blocks, separator = _tabbed(first), map(_tabbed, blocks), "\t"
            options = replace(options, separator=" ")
        top = _top(first)
        if '"' not in top and 2 * len(_SINGLE_QUOTED.findall(top)) >= top.count("\n") > 0:
            quote = "'"
        split = split_rows(top, separator, quote)
        rows = [row for row, _ in split]
        layout = orange_layout(rows) or find_layout(rows, options.header, separator)
        if layout.names is None and options.header is not False:
            layout = _with_commented_names(layout, commented, separator)
        layout = _noting_short_rows(layout, rows)
        body = chain([first[split[layout.start - 1][1] if layout.start else 0 :]], blocks)
        decided = replace(options, separator=options.separator or separator)
        if options.decimal is None:
            head = Grid.of_rows(rows[layout.start :], range(layout.start + 1, len(rows) + 1), layout.width)
            guess = DecimalRules(head, separator).of_table([Survey(cells) for cells in head.columns])
    if not separator.isascii() or separator in ('"', "\n", "\r"):
        raise DataError(f"{separator!r} cannot be the separator.")

    parts, count = [], 0
    for part in BlockParser(layout, separator, quote, decided.decimal or guess or ".").grids(
        body, layout.start + 1
    ):
        parts.append(part)
        count += len(part)
        if count > (max_rows or MAX_ROWS) + HEAD_ROWS:  # with room for footers
            check_limits(rows=count if max_rows is None else 0)
            break
    grid = Grid.joined(parts)
    parts.clear()
    return assemble(grid, layout, decided, watch, guess)


def _top(block: str) -> str:
    """The first lines: fewer of them if they are long."""
    lines = block.split("\n", HEAD_ROWS)
    top = block[: len(block) - len(lines[HEAD_ROWS])] if len(lines) > HEAD_ROWS else block
    return top[: top.find("\n", 200_000) + 1 or None]


def _without_comments(block: str) -> str:
    """Comment lines stay as empty lines, so that rows keep their numbers."""
    marked = "#" in block or ("%" in block and "% " in block) or ("/" in block and "// " in block)
    return _COMMENT.sub("", block) if marked else block


def _with_commented_names(layout: Layout, commented: str, separator: str) -> Layout:
    """numpy.savetxt writes the header as a comment."""
    above = "\n".join(commented.split("\n")[: layout.start]).rstrip().rpartition("\n")[2]
    if _COMMENT.fullmatch(above):
        for names, _ in split_rows(above.lstrip("#%/ \t"), separator):
            if len(names) == layout.width and Kind.NUMBER not in map(kind_of, names):
                return replace(layout, names=names)
    return layout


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


def _tabbed(block: str) -> str:
    return _WIDE_SPACE.sub("\t", block)


def _is_aligned(top: str) -> bool:
    """Whether wide spaces part the columns, while single ones belong to names such as "sepal length"."""
    lines = [line for line in top.split("\n") if line.strip()]
    by_wide = {len(_WIDE_SPACE.split(line)) for line in lines}
    return len(by_wide) == 1 and by_wide != {1} and len({len(line.split()) for line in lines}) > 1
