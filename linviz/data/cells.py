"""What the text of one cell stands for: a number, a gap or a word."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from enum import Enum
from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats
from linviz.data.errors import DataError
from linviz.wording import quoted

# Gaps in any column.
GAPS = frozenset(
    {"", "?", "-", "--", "–", "—", ".", "NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a.", "<NA>", "\\N"}
    | {"NaN", "nan", "NAN", "NULL", "null", "#N/A", "#NA", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!"}
    | {"#NAME?", "#NULL!", "#SPILL!", "#CALC!", "Err:502", ":"}
    # The same errors in German, French, Spanish, Italian, Portuguese, Dutch and Russian.
    | {"#WERT!", "#ZAHL!", "#BEZUG!", "#VALEUR!", "#NOMBRE!", "#NOM?", "#NUL!", "#N/D"}
    | {"#¡VALOR!", "#¡DIV/0!"}
    | {"#¡REF!", "#¡NUM!", "#¿NOMBRE?", "#VALORE!", "#RIF!", "#NOME?", "#VALOR!", "#NÚM!", "#N/B", "#WAARDE!"}
    | {"#DEEL/0!", "#VERW!", "#GETAL!", "#NAAM?", "#Н/Д", "#ЗНАЧ!", "#ДЕЛ/0!", "#ССЫЛКА!", "#ЧИСЛО!", "#ИМЯ?"}
)
# Gaps among numbers, in any letter case. Among words, "None" or "Missing" may well be a class.
_NUMBER_GAPS = frozenset(
    {*map(str.casefold, GAPS), "none", "nil", "missing", "..", "...", "…", "---", "-nan", "n.d.", "n/d"}
    | {sign + word for sign in ("", "+", "-", "−") for word in ("inf", "infinity", "∞")}
    | {f": {flag}" for flag in "bcdenpuz"}  # Eurostat's gap, with a letter for its reason
)

_SPACES = " \xa0\u2009\u202f"
_GROUPING = _SPACES + "'’"
_MINUS = "-−–‒－"
_SIGN = f"[{_MINUS}+＋]"
_CURRENCY = r"(?:(?:US|R|A|C)?\$|[€£¥￥₹₩₽₺]|EUR|USD|GBP|CHF|kr\.?|zł)"
_INVISIBLE = "[\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]*"  # copied along from web pages
_NUMBER = re.compile(
    rf"{_INVISIBLE}(?:(?P<apart>{_CURRENCY})\s*(?=\())?"
    rf"(?P<bracket>\()?(?P<sign>{_SIGN})?\s?(?:(?P<before>{_CURRENCY})\s*(?P<inner>{_SIGN})?)?"
    rf"(?P<core>(?P<digits>[.,．]?\d(?:[\d.,．，{_GROUPING}]*[\d.．])?)(?:[eE][-+−]?\d+|[dD][-+]\d\d+)?)"
    rf"(?:\s?(?P<after>[%％]|{_CURRENCY}))?(?P<trailing>[-−])?(?(bracket)\)){_INVISIBLE}"
)
_MARKS = {".": ".．", ",": ",，"}
_OTHER = {".": ",", ",": "."}
_DIGITS = {
    mark: re.compile(
        rf"(?:\d*|(?!0)\d{{1,3}}([{_MARKS[other]}{_GROUPING}])(?:(?:\d{{3}}\1)*|(?:\d\d\1)+)\d{{3}})"
        rf"(?:[{_MARKS[mark]}]\d*)?"
    )
    for mark, other in _OTHER.items()
}
_TO_PYTHON = {
    mark: str.maketrans(_MARKS[mark] + "−dD", "..-ee", _MARKS[other] + _GROUPING)
    for mark, other in _OTHER.items()
}
_MAX_NUMBER_LENGTH = 400
_OWN_SPELLING = re.compile(r"0[0-9]+|-?[0-9]{16,}|\+[0-9]{8,}")
PERCENT_SIGNS = ("%", "％")
INEXACT = 2.0**53  # from here on, one float stands for several whole numbers


class CellType(Enum):
    """What the text of a cell stands for."""

    GAP = 0
    NUMBER = 1
    WORD = 2


class NumberFormat(NamedTuple):
    """How a number is written."""

    start: int  # text[start:stop] holds the digits, marks and exponent
    stop: int
    negative: bool
    marks: str  # the decimal marks under which it is a number: ".", "," or both
    ambiguous: bool  # the two marks give two values, as with 1,234
    symbol: str  # a currency or percent sign


def detect_format(text: str) -> NumberFormat | None:
    """Return the format of the number in `text`, or None if it is no number."""
    found = _NUMBER.fullmatch(text) if len(text) <= _MAX_NUMBER_LENGTH else None
    if found is None:
        return None
    digits = found["digits"]
    marks = "".join(mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(digits))
    signs = [sign for sign in found.group("bracket", "sign", "inner", "trailing") if sign]
    if not marks or len(signs) > 1:
        return None
    if "." not in digits and "d" in found["core"].lower():  # Fortran writes a point, and 12D-10 is a name
        return None
    negative = any(sign in f"({_MINUS}" for sign in signs)
    ambiguous = len(marks) == 2 and any(mark in digits for mark in ".,．，")
    symbol = found["apart"] or found["before"] or found["after"] or ""
    return NumberFormat(*found.span("core"), negative, marks, ambiguous, symbol)


def parse_numbers(texts: Sequence[str], number_format: NumberFormat, decimal: str) -> Floats:
    """Convert texts that share a format to numbers. `decimal` settles the ambiguous ones."""
    start, stop = number_format.start, number_format.stop
    mark = decimal if decimal in number_format.marks else number_format.marks
    cores = "\n".join([text[start:stop] for text in texts]).translate(_TO_PYTHON[mark]).split("\n")
    values = np.fromiter(map(float, cores), np.float64, len(cores))
    return -values if number_format.negative else values


def has_own_spelling(text: str) -> bool:
    """Whether the text is a whole number that a float may not write back.

    It has a leading zero, over 15 digits, or the plus sign of a telephone number.
    """
    return _OWN_SPELLING.fullmatch(text) is not None


def differ_in_digits(one: str, other: str) -> bool:
    """Whether two plain numbers differ, even if they are too long to differ as floats."""
    return Decimal(one) != Decimal(other)


def is_number_gap(text: str) -> bool:
    """Whether the text stands for a missing value in a column of numbers."""
    return text.casefold() in _NUMBER_GAPS


def cell_type(text: str) -> CellType:
    """Classify the text of a cell as a gap, a number or a word."""
    if is_number_gap(text):
        return CellType.GAP
    return CellType.WORD if detect_format(text) is None else CellType.NUMBER


def parse_number(text: str, decimal: str = ".") -> float | None:
    """Return the number that the text spells, or None. `decimal` settles a number such as 1,234."""
    number_format = detect_format(text)
    return None if number_format is None else float(parse_numbers([text], number_format, decimal)[0])


def parse_cell(text: str) -> float:
    """Parse a number typed by the user, with either decimal mark. A gap gives NaN."""
    text = text.strip()
    if text in GAPS or text.casefold() == "none":
        return math.nan
    number_format, number = detect_format(text), parse_number(text)
    if number_format is None or number is None or not math.isfinite(number):
        raise DataError(f"{quoted(text)} is not a number.")
    if number_format.ambiguous and "," in text:
        whole, fraction = text.replace(",", ""), text.replace(",", ".")
        raise DataError(f"{quoted(text)} could be {whole} or {fraction}. Type one of those.")
    return number


_PLAIN_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def escape_cell(text: str) -> str:
    """Escape the text with an apostrophe, if it would be taken for a formula, a gap or an amount."""
    bare = text.lstrip("'").strip()
    if not bare or _PLAIN_NUMBER.fullmatch(bare):
        return text
    return f"'{text}" if bare.startswith(_FORMULA_STARTS) or bare in GAPS or detect_format(bare) else text


def unescape_cell(text: str) -> str:
    """Remove the apostrophe that `escape_cell` adds."""
    return text[1:] if text.startswith("'") and escape_cell(text[1:]) == text else text
