"""Filters such as `cyl >= 6 and species != "Adelie"`: which rows pass, and the filter as text."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, cast

import numpy as np

from linviz.arrays import Mask
from linviz.data.dataset import Column, Dataset
from linviz.data.errors import DataError
from linviz.data.kinds import parse_value
from linviz.scene.tokenizer import Token, TokenStream, written_name
from linviz.wording import listed, quoted

Operator = Literal["==", "!=", "<", "<=", ">", ">=", "in"]

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class FilterResult(NamedTuple):
    """Which rows pass a filter and which fail. As in SQL and R, a row with a gap may do neither."""

    passes: Mask
    fails: Mask


@dataclass(frozen=True)
class Predicate:
    """One column compared with a value or, for `in`, with several. Values are kept as they were typed."""

    column: str
    operator: Operator
    values: tuple[str, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    def changed(self, change: Callable[[Predicate], Predicate]) -> Filter:
        return change(self)

    def evaluate(self, data: Dataset) -> FilterResult:
        column = data[self.column]
        if column.is_numeric or self.operator in _ORDERINGS:
            known = ~np.isnan(column.numbers)
            cells, wanted = column.numbers, [_number(column, value) for value in self.values]
        else:
            known, cells = ~column.gaps, column.values
            wanted = [code for code, label in enumerate(column.labels or ()) if label in self.values]
        if self.operator in _ORDERINGS:
            holds = _ORDERINGS[self.operator](cells, wanted[0])
        else:
            holds = np.isin(cells, wanted, invert=self.operator == "!=")
        return FilterResult(known & holds, known & ~holds)

    def __str__(self) -> str:
        values = ", ".join(map(_written_value, self.values))
        right = f"({values})" if self.operator == "in" else values
        return f"{written_name(self.column)} {self.operator} {right}"


@dataclass(frozen=True)
class Combination:
    """Filters joined by `and` or `or`, or one filter under `not`."""

    operator: Literal["and", "or", "not"]
    parts: tuple[Filter, ...]

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(column for part in self.parts for column in part.columns))

    def changed(self, change: Callable[[Predicate], Predicate]) -> Filter:
        """Pass each condition through a function."""
        return Combination(self.operator, tuple(part.changed(change) for part in self.parts))

    def evaluate(self, data: Dataset) -> FilterResult:
        passes, fails = self.parts[0].evaluate(data)
        for part in self.parts[1:]:
            other = part.evaluate(data)
            if self.operator == "and":
                passes, fails = passes & other.passes, fails | other.fails
            else:
                passes, fails = passes | other.passes, fails & other.fails
        return FilterResult(fails, passes) if self.operator == "not" else FilterResult(passes, fails)

    def __str__(self) -> str:
        parts = [
            f"({part})" if isinstance(part, Combination) and part.operator != "not" else str(part)
            for part in self.parts
        ]
        return f"not {parts[0]}" if self.operator == "not" else f" {self.operator} ".join(parts)


Filter = Predicate | Combination


def _number(column: Column, value: str) -> float:
    """A filter's value on the column's scale, or NaN if it spells nothing on that scale."""
    try:  # Not `column.parse`, which may refuse a value because of the rows that are there now.
        return parse_value(value, column.declared_kind, column.conventions.durations)
    except DataError:
        return np.nan


def _written_value(value: str) -> str:
    if re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", value):
        return value
    return '"' + re.sub(r'["\\]', r"\\\g<0>", value) + '"'


def parse_filter(text: str, data: Dataset, check_values: bool = True) -> Filter:
    """Read a filter over the columns of `data`. Raises ParseError, which says where the text is wrong.

    A saved filter is read without `check_values`, since the rows that it names may have gone since.
    """
    tokens = TokenStream(text, data)
    found = _FilterParser(tokens, check_values).joined("or")
    tokens.expect_end("“and” or “or”")
    return found


class _FilterParser:
    def __init__(self, tokens: TokenStream, check_values: bool) -> None:
        self._tokens, self._check_values = tokens, check_values

    def joined(self, word: Literal["and", "or"]) -> Filter:
        parts: list[Filter] = []
        while not parts or self._tokens.accept(word):
            parts.append(self.joined("and") if word == "or" else self._negation())
        return parts[0] if len(parts) == 1 else Combination(word, tuple(parts))

    def _negation(self) -> Filter:
        tokens = self._tokens
        with tokens.nested():
            if tokens.accept("not"):
                return Combination("not", (self._negation(),))
            if tokens.accept("("):
                inside = self.joined("or")
                tokens.expect(")")
                return inside
        return self._condition()

    def _condition(self) -> Filter:
        tokens = self._tokens
        name, column = tokens.peek(), tokens.data[tokens.column()]
        if column.ambiguity and self._check_values:
            raise name.error(column.ambiguity)
        if tokens.accept("not"):
            tokens.expect("in")
            return Combination("not", (self._membership(column),))
        if tokens.accept("in"):
            return self._membership(column)
        sign = tokens.accept("=", "==", "!=", *_ORDERINGS)
        if sign is None:
            raise tokens.unexpected("one of == != < <= > >= in")
        if sign.text in _ORDERINGS and not column.is_numeric and self._check_values:
            raise sign.error(f"{quoted(column.name)} is a category, so use ==, != or in.")
        comparison = cast(Operator, "==" if sign.text == "=" else sign.text)
        return Predicate(column.name, comparison, (self._value(column),))

    def _membership(self, column: Column) -> Predicate:
        self._tokens.expect("(")
        values = [self._value(column)]
        while self._tokens.accept(","):
            values.append(self._value(column))
        self._tokens.expect(")")
        return Predicate(column.name, "in", tuple(values))

    def _value(self, column: Column) -> str:
        sign = self._tokens.accept("-", "+")
        if self._tokens.peek().kind in ("sign", "end", "backticked"):
            raise self._tokens.unexpected("a value")
        token = self._tokens.take()
        value = f"-{token.text}" if sign and sign.text == "-" else token.text
        return _checked(column, value, token) if self._check_values else value


def _checked(column: Column, value: str, token: Token) -> str:
    """The value as the column spells it. One that no row could have is most likely a slip."""
    if column.is_numeric:
        problem = f"{quoted(column.name)} cannot be compared with {quoted(value)}."
        try:
            number = column.parse(value)
        except DataError as error:
            raise token.error(f"{problem} {error}") from error
        if np.isnan(number):
            raise token.error(problem)
        return value
    labels = column.labels or ()
    label = value if value in labels else column.label_like(value)
    if label is None:
        raise token.error(f"{quoted(column.name)} has no {quoted(value)}. It has {listed(labels, 10)}.")
    return label
