"""Recognising dates and times of day."""

import re

import numpy as np

from linviz.data.dataset import Column

_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_MONTH = r"(?:0?[1-9]|1[0-2])"
_YEAR = r"(?:1[6-9]|2[01])\d\d"
_MONTH_NAME = (
    r"(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|märz?|apr(?:il)?|ma[yi]|jun[ei]?|jul[yi]?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)\.?"
)
_ORDINAL = rf"{_DAY}(?:st|nd|rd|th|\.)?"
_DATES = (
    rf"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}",
    rf"{_DAY}[-/.] ?{_DAY}[-/.] ?(?:{_YEAR}|\d\d)",
    rf"{_YEAR}[-/M]{_MONTH}|{_MONTH}[-/]{_YEAR}|{_YEAR}[- ]?Q[1-4]|Q[1-4][- ]{_YEAR}",
    rf"{_ORDINAL}[-/ ]?{_MONTH_NAME}(?:,?[-/ ]?(?:{_YEAR}|\d\d))?",
    rf"{_MONTH_NAME}[-/ ](?:{_ORDINAL}(?:,? {_YEAR})?|{_YEAR}|\d\d)",
    rf"{_YEAR}年{_MONTH}月(?:{_DAY}日)?",
)
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? "
_TIME = r"(?:[0-2]?\d:[0-5]\d(?::[0-5]\d(?:[.,]\d+)?)?(?: ?[ap]m)?|[01]?\d ?[ap]m)(?: ?(?:Z|UTC|[-+][\d:]+))?"
_DATE_OR_TIME = re.compile(rf"(?:{_WEEKDAY})?(?:{'|'.join(_DATES)})(?:(?:T|,? ){_TIME})?|{_TIME}", re.I)
_COMPACT = re.compile(rf"{_YEAR}(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])")
_YEAR_HEADERS = frozenset({"year", "yr", "date", "jahr", "année", "año", "ano", "anno", "jaar", "год", "年"})
_SAMPLE = 100


def is_date(text: str) -> bool:
    """Whether the text is a date, a time of day, or both."""
    return _DATE_OR_TIME.fullmatch(text) is not None


def holds_dates(column: Column) -> bool:
    """Whether most of the first values are dates: as text, as YYYYMMDD, or as years under such a name."""
    texts = [column.text(row) for row in np.flatnonzero(~column.gaps)[:_SAMPLE].tolist()]
    years = column.name.casefold() in _YEAR_HEADERS
    dates = [t for t in texts if is_date(t) or _COMPACT.fullmatch(t) or (years and re.fullmatch(_YEAR, t))]
    return 2 * len(dates) > len(texts)
