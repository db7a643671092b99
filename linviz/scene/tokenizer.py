"""Splitting a formula or a filter into tokens. Both come in files from strangers, so neither is ever run."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from linviz.data.column_selection import find_column
from linviz.data.dataset import Dataset
from linviz.data.errors import DataError
from linviz.wording import quoted

MAX_LENGTH = 100_000
MAX_DEPTH = 30

_NAME = r"\.?[^\W\d][\w.]*"
_TOKEN = re.compile(
    rf"""\s*(?:
        (?P<moment>\d{{4}}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?|\d+:\d\d(?::\d\d(?:\.\d+)?)?(?!\w))
      | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\w.]))
      | (?P<name>{_NAME}|\d[\w.]*)
      | (?P<backticked>`(?:[^`\\]|\\.)*`)
      | (?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”|‘[^’]*’)
      | (?P<sign>[=!<>]=|\*\*|\S)
    )""",
    re.VERBOSE | re.DOTALL,
)
# What word processors make of the signs.
_TYPOGRAPHIC = {"−": "-", "–": "-", "∼": "~", "×": "*", "≤": "<=", "≥": ">=", "≠": "!="}
_KEYWORDS = ("and", "or", "not", "in")


class ParseError(DataError):
    """A fault in a formula or a filter. `start` and `end` are the characters that are wrong."""

    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__(message)
        self.start, self.end = start, end


class Token(NamedTuple):
    """One name, number, string or sign, and where it stands in the text."""

    kind: str  # a group of the pattern above, or "end"
    text: str  # without its quotes
    start: int
    end: int

    def error(self, message: str) -> ParseError:
        """An error that points at this token."""
        return ParseError(message, self.start, self.end)


def _tokens(source: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(source.rstrip()):
        kind = str(match.lastgroup)
        text = match[kind]
        if kind in ("backticked", "text"):
            text = re.sub(r"""\\([\\`'"])""", r"\1", text[1:-1])
        elif kind == "sign":
            text = _TYPOGRAPHIC.get(text, text)
        token = Token(kind, text, *match.span(kind))
        if kind == "sign" and text in "`'\"":
            raise token.error(f"The {text} at character {token.start + 1} is never closed.")
        if kind == "sign" and text == "**":
            raise token.error("A power is written with ^, as in I(a^2), not with **.")
        yield token
    yield Token("end", "", len(source), len(source))


class TokenStream:
    """The tokens of a formula or a filter, for a recursive-descent parser to take one at a time."""

    def __init__(self, source: str, data: Dataset) -> None:
        if len(source) > MAX_LENGTH:
            message = f"The text has {len(source):,} characters; the limit is {MAX_LENGTH:,}."
            raise ParseError(message, MAX_LENGTH, len(source))
        self.data = data
        self._tokens = list(_tokens(source))
        self._position = self._depth = 0

    def peek(self, ahead: int = 0) -> Token:
        return self._tokens[min(self._position + ahead, len(self._tokens) - 1)]

    def take(self) -> Token:
        token = self.peek()
        self._position += 1
        return token

    def accept(self, *wanted: str) -> Token | None:
        """Take the next token if it is one of these signs, numbers or keywords."""
        token = self.peek()
        bare = token.kind in ("sign", "name", "number")
        return self.take() if bare and token.text.lower() in wanted else None

    def expect(self, sign: str) -> None:
        if not self.accept(sign):
            raise self.unexpected(f"“{sign}”")

    def expect_end(self, wanted: str) -> None:
        if self.peek().kind != "end":
            raise self.unexpected(wanted)

    def unexpected(self, wanted: str) -> ParseError:
        """The error for a next token that is not what the grammar wants."""
        token = self.peek()
        if token.kind == "end":
            return token.error(f"The text ends too soon: {wanted} should follow.")
        return token.error(f"At character {token.start + 1} there is {quoted(token.text)}, not {wanted}.")

    def column(self) -> str:
        """Take the name of a column. A bare number is one only if a column has that very name."""
        token = self.peek()
        if token.kind == "name" and self.peek(1)[:2] == ("sign", "("):
            spaced = next((n for n in self.data.names if n.startswith(f"{token.text} (")), None)
            if spaced is None:
                raise token.error(f"The function {quoted(token.text)} cannot be used here.")
            raise token.error(f"Put backticks around a name with spaces or signs: {written_name(spaced)}.")
        if token.kind not in ("name", "backticked") and token.text not in self.data.names:
            raise self.unexpected("the name of a column")
        try:
            return find_column(self.data, self.take().text)
        except DataError as error:
            spaced = next((n for n in self.data.names if re.match(rf"{re.escape(token.text)}\W", n)), None)
            if token.kind == "name" and spaced is not None:
                message = f"Put backticks around a name with spaces or signs: {written_name(spaced)}."
                raise token.error(message) from error
            raise token.error(str(error)) from error

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Go one level deeper, but never so deep that Python's stack could overflow."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self.peek().error(f"The text is nested more than {MAX_DEPTH} levels deep.")
        yield
        self._depth -= 1


def written_name(column: str) -> str:
    """A column's name as a formula or a filter takes it, in backticks where it needs them."""
    if re.fullmatch(_NAME, column) and column.lower() not in _KEYWORDS:
        return column
    return "`" + re.sub(r"[`\\]", r"\\\g<0>", column) + "`"
