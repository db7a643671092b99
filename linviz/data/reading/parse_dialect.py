"""Sniffing how a text is split into cells, and undoing the layout of tables that were typed by hand."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from linviz.data.cells import CellType, cell_type
from linviz.data.column_selection import find_namesake
from linviz.data.dataset import Column
from linviz.data.errors import DataError
from linviz.data.reading.options import ReadOptions
from linviz.data.reading.parse_separator import SEPARATORS, sniff_separator

_SINGLE_QUOTED = re.compile(r"(?:^|[,;\t ])'[^\W\d][^'\n]*'(?:$|[,;\t ])", re.MULTILINE)
_QUOTED_LINE = re.compile(r'^"((?:[^"\n]|"")*+)"$', re.MULTILINE)
_TEXT_FORMULA = re.compile(r'(?<![^,;\t\n])(?:=("[^"\n]*")|"="("[^"\n]*")"")(?![^,;\t\n])')
_BOX_LINES = str.maketrans(dict.fromkeys("│┃┆┌┬┐├┼┤└┴┘╞╪╡╭╮╰╯┏┳┓┡╇┩", "|") | dict.fromkeys("═━╌", "-"))
_LIST_MARK = re.compile(r"^ *(?:[-*•]|\d+[.)]) +(?=[-+]?[\d.]+ *(?:[,;] |[|\t]))", re.MULTILINE)
_EMPHASIS = re.compile(r"(?<![^|\n]) *(\*\*|__|`)([^|\n]+?)\1 *(?![^|\n])")  # around a whole cell
_WIDE_SPACE = re.compile(r"(?<=\S)(?: {2,}| *\t[ \t]*)(?=\S)")


class Dialect(NamedTuple):
    """How lines are split into cells, like `csv.Dialect`."""

    separator: str
    quotechar: str
    delim_whitespace: bool  # the separator was runs of spaces, though they may have become tabs
    normalize: Callable[[str], str]  # removes alignment, emphasis or list marks


def sniff_dialect(top: str, options: ReadOptions, declared: str | None) -> Dialect:
    """Guess the dialect from the first lines. `declared` is the separator of a line such as sep=;."""
    separator = options.separator or declared or _separator_like(top, options.like) or sniff_separator(top)
    if not separator.isascii() or separator in "\"'\n\r\0":
        raise DataError(f"{separator!r} cannot be the separator.")
    delim_whitespace = separator == " " or (
        separator == "\t" and not options.separator and _is_tab_aligned(top)
    )
    if normalize := _find_normalizer(top, separator, delim_whitespace):
        top, separator = normalize(top), "\t" if delim_whitespace else separator
    quote = "'" if '"' not in top and 2 * len(_SINGLE_QUOTED.findall(top)) > top.count("\n") else '"'
    return Dialect(separator, quote, delim_whitespace, normalize or str)


def _separator_like(top: str, like: Sequence[Column]) -> str | None:
    """Tell the separator from a header that is one name of another table, or is parted as that table was."""
    names, header = [column.name for column in like], top.strip().partition("\n")[0]
    if find_namesake(names, header):
        return "\t"
    chosen = filter(
        None, (c.conventions.separator for c in like if c.conventions.separator not in SEPARATORS)
    )
    return next((sign for sign in chosen if set(header.split(sign)) & set(names)), None)


def find_unwrappers(top: str) -> list[Callable[[str], str]]:
    """Return the functions that turn a text with these first lines into plain delimited text."""
    found: list[Callable[[str], str]] = [_unquote_lines] if _has_quoted_lines(top) else []
    if _TEXT_FORMULA.search(top):  # ="01234" stops a spreadsheet from dropping the zero
        found.append(partial(_TEXT_FORMULA.sub, r"\1\2"))
    if top.count("\n│") > 1:  # a table drawn in a terminal
        found.append(lambda chunk: chunk.translate(_BOX_LINES))
    return found


def _has_quoted_lines(top: str) -> bool:
    """Whether each line is in quotes, as a spreadsheet saves a table that it opened as one column."""
    lines = top.strip("\n").split("\n")
    return re.search("[,;\t]", lines[0]) is not None and all(map(_QUOTED_LINE.fullmatch, lines))


def _unquote_lines(chunk: str) -> str:
    return _QUOTED_LINE.sub(lambda line: line[1].replace('""', '"'), chunk)


def _find_normalizer(top: str, separator: str, delim_whitespace: bool) -> Callable[[str], str] | None:
    """Return a function that removes alignment, emphasis or list marks, if the first lines have any."""
    if delim_whitespace:
        return _spaces_to_tabs if separator == "\t" or _is_aligned(top) else None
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
    return alike and all(row[0].strip() for row in rows) and CellType.NUMBER not in map(cell_type, rows[0])


def _spaces_to_tabs(chunk: str) -> str:
    return _WIDE_SPACE.sub("\t", chunk)


def _is_aligned(top: str) -> bool:
    """Whether wide spaces part the columns, while single ones belong to names such as "sepal length"."""
    lines = [line for line in top.split("\n") if line.strip()]
    by_wide = {len(_WIDE_SPACE.split(line)) for line in lines}
    return len(by_wide) == 1 and by_wide != {1} and len({len(line.split()) for line in lines}) > 1
