"""The kinds of column, and how one value of each kind is written and typed."""

import math
from functools import lru_cache
from typing import Literal

import numpy as np

from linviz.data.cells import GAPS, parse_cell
from linviz.data.dates import best_readings, format_dates, parse_compact_dates, resolution_of
from linviz.data.durations import DurationFormat, format_duration, guess_duration_format, parse_duration
from linviz.data.errors import DataError
from linviz.solver.classes import number_name
from linviz.wording import quoted

# A date is held as days since 1970-01-01, and a duration as seconds.
Kind = Literal["number", "category", "date", "duration"]


def format_value(value: float, kind: Kind) -> str:
    """Write a value with all its digits, as `parse_value` reads it. A gap is empty."""
    if not math.isfinite(value):
        return ""
    if kind == "date":
        days = np.array([value], dtype=np.float64)
        return format_dates(days, resolution_of(days))[0]
    return format_duration(value) if kind == "duration" else number_name(value)


@lru_cache(maxsize=4_096)  # filters and labels are parsed again at each step of a drag
def parse_value(text: str, kind: Kind, durations: DurationFormat | None = None) -> float:
    """Parse a value that the user typed. A gap gives NaN, and anything else a DataError.

    `durations` says what 12:30 means.
    """
    text = text.strip()
    if text in GAPS or kind not in ("date", "duration"):
        return parse_cell(text)
    if kind == "date":
        return _parse_date(text)
    if math.isnan(seconds := parse_duration(text, durations or guess_duration_format([text]) or "h:mm")):
        try:
            return parse_cell(text)
        except DataError:
            raise DataError(f"{quoted(text)} is not a duration. Type h:mm:ss, or seconds.") from None
    return seconds


def _parse_date(text: str) -> float:
    if text.isdecimal() and (compact := parse_compact_dates(np.array([float(text)]))) is not None:
        return float(compact[0])
    readings = best_readings(np.array([text], dtype=object)).values()
    days, *others = (float(reading.days[0]) for reading in readings)
    if math.isnan(days):
        raise DataError(f"{quoted(text)} is not a date. Type one such as 2024-01-31.")
    if others:
        one, other = format_value(days, "date"), format_value(others[0], "date")
        raise DataError(f"{quoted(text)} could be {one} or {other}. Type one of those.")
    return days
