"""Dates as days since 1970-01-01, with a fraction for the time of day: parsing and formatting."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from linviz.arrays import Array, Floats, Mask
from linviz.data.date_formats import DateOrder, find_format, normalize, possible_orders

_MICROSECONDS = {"D": 86_400_000_000, "s": 1_000_000, "ms": 1_000, "us": 1}
_DAY = _MICROSECONDS["D"]
_FURTHEST = 1e8  # days; datetime64 overflows soon after
_LATEST_SHORT_YEAR = 2045
_MAX_FORMATS = 60
_SAMPLE = 1_000
_COMPACT_FORMATS = {4: "%Y", 6: "%Y%m", 8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}

Resolution = Literal["D", "s", "ms", "us"]


class ParsedDates(NamedTuple):
    """Texts read as dates in one order of day, month and year."""

    days: Floats  # NaN for a text that is no date
    has_short_years: bool
    has_offsets: bool  # from UTC, to which those times were converted


def parse_dates(texts: Array, order: DateOrder, last_year: int | None = None) -> ParsedDates:
    """Parse dates in any mix of formats. `order` applies to those such as 01/02/2024.

    Years of two digits fall in the century up to `last_year`, if that is given.
    """
    import pandas as pd

    moments = np.full(len(texts), "NaT", dtype="M8[us]")
    is_short = np.zeros(len(texts), dtype=bool)
    has_offsets = is_normalized = False
    tried: set[str] = set()
    # pandas would read these words as the present moment.
    left = np.flatnonzero((texts != "now") & (texts != "today"))
    while len(left) and len(tried) < _MAX_FORMATS:
        formats = (find_format(normalize(texts[row]), order) for row in left)
        skipped, found = next(((n, f) for n, f in enumerate(formats) if f and f.text not in tried), (0, None))
        if found is None:
            break
        tried.add(found.text)
        left = left[skipped:]
        if not is_normalized and normalize(texts[left[0]]) != texts[left[0]]:
            texts, is_normalized = texts.copy(), True
            texts[left] = normalize("\0".join(texts[left].tolist())).split("\0")
        parsed = pd.to_datetime(texts[left], format=found.text, errors="coerce", utc=True)
        moments[left] = parsed.tz_localize(None).as_unit("us").to_numpy() + np.timedelta64(found.hours, "h")
        done, left = left[parsed.notna()], left[parsed.isna()]
        is_short[done] = "%y" in found.text
        has_offsets |= "%z" in found.text and len(done) > 0
    if is_short.any():
        moments[is_short] = _choose_centuries(moments[is_short], last_year)
    return ParsedDates(days_of(moments), bool(is_short.any()), has_offsets)


def _choose_centuries(moments: Array, last_year: int | None) -> Array:
    """Place two-digit years as close together as they can lie, so that 68 and 69 stay neighbours."""
    import pandas as pd

    index = pd.DatetimeIndex(moments)
    years = index.year.to_numpy()
    distinct = np.unique(years % 100)
    last = distinct[np.diff(distinct, append=distinct[0] + 100).argmax()]
    latest = last_year or _LATEST_SHORT_YEAR - (_LATEST_SHORT_YEAR - last) % 100
    shifts = latest - (latest - years) % 100 - years
    for shift in np.unique(shifts[shifts != 0]).tolist():
        moments[shifts == shift] = index[shifts == shift] + pd.DateOffset(years=shift)
    return moments


def last_year_around(days: Floats) -> int:
    """Return the last of the hundred years that lie around these dates, for further years of two digits."""
    ends = np.array([np.nanmin(days), np.nanmax(days)])
    first, last = (_moments(ends, "s").astype("M8[Y]").astype(int) + 1970).tolist()
    return min(int(first + last) // 2 + 50, _LATEST_SHORT_YEAR)


def best_readings(texts: Array) -> dict[DateOrder, ParsedDates]:
    """Parse the texts in each order under which the most of them are dates. Equal readings count once."""
    sample = texts[:: max(1, len(texts) // _SAMPLE)]
    readings = _fewest_gaps(sample, possible_orders(sample.tolist()))
    if len(sample) < len(texts):  # a single cell outside the sample may settle the order
        readings = _fewest_gaps(texts, list(readings))
    spans = {order: _span(reading.days) for order, reading in readings.items()}
    if "ymd" in spans and len(spans) > 1 and spans.pop("ymd") >= min(spans.values()):
        del readings["ymd"]  # it is rare, and competes only where it brings the dates closer together
    order, first = next(iter(readings.items()))
    alike = all(np.array_equal(first.days, other.days, equal_nan=True) for other in readings.values())
    return {order: first} if alike else readings


def _fewest_gaps(texts: Array, orders: Sequence[DateOrder]) -> dict[DateOrder, ParsedDates]:
    readings = {order: parse_dates(texts, order) for order in orders}
    gaps = {order: int(np.isnan(reading.days).sum()) for order, reading in readings.items()}
    return {order: readings[order] for order in orders if gaps[order] == min(gaps.values())}


def _span(days: Floats) -> float:
    return float(np.fmax.reduce(days) - np.fmin.reduce(days))


def parse_compact_dates(numbers: Floats, lengths: Sequence[int] = tuple(_COMPACT_FORMATS)) -> Floats | None:
    """Read numbers such as 20240131 as dates, or return None unless all are. `lengths` counts digits."""
    low, high = np.fmin.reduce(numbers, initial=np.inf), np.fmax.reduce(numbers, initial=-np.inf)
    length = next((n for n in lengths if 16 * 10 ** (n - 2) <= low <= high < 22 * 10 ** (n - 2)), None)
    known: Mask = ~np.isnan(numbers)
    if length is None or (numbers[known] % 1).any():
        return None
    import pandas as pd

    positions, distinct = pd.factorize(numbers[known].astype(np.int64))
    for part in (distinct[:_SAMPLE], distinct):  # most numbers of this size fail at once
        parsed = pd.to_datetime(part.astype(str), format=_COMPACT_FORMATS[length], errors="coerce")
        if parsed.hasnans:
            return None
    days = np.full(len(numbers), np.nan)
    days[known] = days_of(parsed.to_numpy())[positions]
    return days


def days_of(moments: Array) -> Floats:
    """Convert datetime64 values to days since 1970-01-01, with NaN for NaT."""
    return np.where(np.isnat(moments), np.nan, moments.astype("M8[us]").astype(np.int64) / _DAY)


def resolution_of(days: Floats) -> Resolution:
    """Return the coarsest unit in which these dates can be written without loss."""
    days = days[~np.isnan(days)]
    units: tuple[Resolution, ...] = ("D", "s", "ms")
    return next((unit for unit in units if (days_of(_moments(days, unit)) == days).all()), "us")


def format_dates(days: Floats, resolution: Resolution) -> list[str]:
    """Write dates as 2024-01-31 or 2024-01-31 13:05:00, and a gap as an empty text."""
    texts = np.datetime_as_string(_moments(np.nan_to_num(days), resolution))
    return [text.replace("T", " ") for text in np.where(np.isnan(days), "", texts).tolist()]


def _moments(days: Floats, unit: Resolution) -> Array:
    fraction, whole = np.modf(np.clip(days, -_FURTHEST, _FURTHEST))
    per_day = _DAY // _MICROSECONDS[unit]
    ticks = whole.astype(np.int64) * per_day + np.rint(fraction * per_day).astype(np.int64)
    return np.asarray(ticks.astype(f"M8[{unit}]"))
