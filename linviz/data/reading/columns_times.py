"""Reading a column as dates or as durations."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from linviz.arrays import Array, Floats
from linviz.data.cells import is_number_gap
from linviz.data.conventions import Conventions
from linviz.data.date_formats import DATE_ORDERS, DateOrder, looks_like_date
from linviz.data.dates import ParsedDates, best_readings, last_year_around, parse_compact_dates, parse_dates
from linviz.data.durations import DURATION_FORMATS, DurationFormat, guess_duration_format, parse_duration
from linviz.data.grid import Cells
from linviz.data.kinds import Kind, format_value
from linviz.data.reading.options import ReadOptions
from linviz.wording import listed, plural, quoted

_SAMPLE = 50
_MINUTES_AND_FRACTION = re.compile(r"\d+:\d\d[.,]\d+")
_SPREADSHEET_EPOCH = 25_569  # 1970-01-01 as a spreadsheet counts days
_LAST_SERIAL_NUMBER = 110_000  # about the year 2200
_NO_END = 2_932_896  # 9999-12-31, which databases write for a date that has not come


@dataclass(frozen=True)
class Times:
    """A column read as dates or durations."""

    kind: Kind
    values: Floats  # NaN in a gap
    parse: Callable[[Array], Floats]  # reads further texts in the same way
    notes: tuple[str, ...] = ()
    strays: tuple[str, ...] = ()  # the texts that were not understood
    ambiguity: str = ""  # if set, `values` is only one of the possible readings
    dates: DateOrder | None = None  # the order of day and month, if any cell depends on it
    last_year: int | None = None  # for further years of two digits, if these have any
    durations: DurationFormat | None = None  # what 12:30 means, if the cells or the user tell


def read_times(
    name: str, cells: Cells, options: ReadOptions, declared: Kind | None, usual: Conventions
) -> Times | None:
    """Read the texts as dates or durations, or return None if too many cells are neither.

    In a column that is `declared` to be either, one such cell is enough, and the others become gaps.
    `usual` settles what neither the cells nor the options do.
    """
    used = np.flatnonzero(cells.counts)
    texts = cells.texts[used]
    sample = [text for text in texts[:: max(1, len(texts) // _SAMPLE)].tolist() if not is_number_gap(text)]
    shares: dict[Kind, int] = {
        "date": sum(map(looks_like_date, sample)),
        "duration": int(np.isfinite(list(map(parse_duration, sample))).sum()),
    }
    commoner = max(shares, key=shares.__getitem__)
    kind = declared or commoner
    if not shares.get(kind) or (not declared and (3 * shares[kind] < len(sample) or _are_seasons(sample))):
        return None
    if kind == "date":
        times = _dates(name, texts, options.dates, usual)
    else:
        times = _durations(name, texts, options.durations, usual.durations)
    strays = [code for code in used[np.isnan(times.values)].tolist() if not is_number_gap(cells.texts[code])]
    by_code = np.full(len(cells.texts) + 1, np.nan)
    by_code[used] = times.values
    values = by_code[cells.codes]
    understood = int(np.count_nonzero(~np.isnan(values)))
    numbers = np.flatnonzero(~np.isnan(cells.numbers))
    others = int(cells.counts[strays].sum()) + len(numbers)
    words = list(dict.fromkeys([*cells.texts[strays[:100]].tolist(), *map(cells.text, numbers[:5].tolist())]))
    few_others = understood > others and others <= max(1, (understood + others) / 10)
    if not understood or not (few_others or declared or (times.ambiguity and understood >= others)):
        return None
    notes = list(times.notes)
    if others:
        notes.append(
            plural(
                others,
                "{name} has {count} gap where no {kind} stood: {words}.",
                "{name} has {count} gaps where no {kind} stood: {words}.",
                name=quoted(name),
                kind=kind,
                words=listed(words),
            )
        )
    if kind == "date" and (endless := values >= _NO_END).any():
        values[endless] = np.nan
        notes.append(
            plural(
                int(endless.sum()),
                "{name} has {count} gap where 9999-12-31 stood.",
                "{name} has {count} gaps where 9999-12-31 stood.",
                name=quoted(name),
            )
        )
    return replace(times, values=values, notes=tuple(notes), strays=tuple(words[:5]))


def _are_seasons(texts: list[str]) -> bool:
    """Whether the texts are like 2010-11 and 2011-12, which name two years and no month."""
    return len(texts) > 1 and all(
        len(text) == 7 and text[:4].isdecimal() and text[5:] == str(int(text[:4]) + 1)[2:] for text in texts
    )


def _dates(name: str, texts: Array, chosen: DateOrder | None, usual: Conventions) -> Times:
    """Parse dates in the order that their own cells settle, or else in the user's or the usual one."""
    readings = best_readings(texts)
    order = next(order for order in (chosen, usual.dates, *readings) if order in readings)
    notes = []
    reading = readings[order]
    ambiguity = _conflict(name, texts, reading, order)
    if chosen is not None and (ambiguity or len(readings) > 1):
        reading = readings[chosen] if chosen in readings else parse_dates(texts, chosen)
        order, ambiguity = chosen, ""
    elif not ambiguity and len(readings) > 1 and order == usual.dates:
        notes.append(f"The dates in {quoted(name)} were read {DATE_ORDERS[order].lower()}, as in the table.")
    elif not ambiguity and len(readings) > 1:
        ambiguity = _two_readings(name, texts, list(readings.values()))
    last_year = usual.last_year
    if reading.has_short_years:
        if last_year:
            reading = parse_dates(texts, order, last_year)
        last_year = last_year or last_year_around(reading.days)
        ends = (reduce(reading.days) for reduce in (np.nanmin, np.nanmax))
        first, last = (format_value(np.floor(day), "date") for day in ends)
        notes.append(f"{quoted(name)} has years of two digits, and was read as {first} to {last}.")
    if reading.has_offsets:
        notes.append(f"The times in {quoted(name)} were converted to UTC.")
    step = max(1, len(texts) // _SAMPLE)
    swapped = parse_dates(texts[::step], _swapped(order), last_year).days
    return Times(
        "date",
        reading.days,
        lambda more: parse_dates(more, order, last_year).days,
        tuple(notes),
        ambiguity=ambiguity,
        dates=chosen if np.array_equal(swapped, reading.days[::step], equal_nan=True) else order,
        last_year=last_year,
    )


def _swapped(order: DateOrder) -> DateOrder:
    return "mdy" if order == "dmy" else "dmy"


def _conflict(name: str, texts: Array, reading: ParsedDates, order: DateOrder) -> str:
    """Name a cell that is a date only with day and month the other way round, if there is one."""
    failed = texts[np.isnan(reading.days)]
    swapped = failed[~np.isnan(parse_dates(failed, _swapped(order)).days)]
    if not len(swapped):
        return ""
    return (
        f"In {quoted(name)}, {quoted(swapped[0])} has its day and month in another order than other cells. "
        "Choose the order under Dates in the reading options, or with --dates dmy or mdy."
    )


def _two_readings(name: str, texts: Array, readings: list[ParsedDates]) -> str:
    days = np.array([reading.days for reading in readings])
    row = int((np.ptp(np.nan_to_num(days), axis=0) > 0).argmax())
    one, other, *_ = dict.fromkeys(format_value(day, "date") or "no date" for day in days[:, row].tolist())
    return (
        f"In {quoted(name)}, {quoted(texts[row])} could be {one} or {other}. "
        "Choose the order under Dates in the reading options, or with --dates dmy or mdy."
    )


def _durations(name: str, texts: Array, chosen: DurationFormat | None, usual: DurationFormat | None) -> Times:
    guess = guess_duration_format(set(texts.tolist()))
    two_parts = chosen or usual or guess
    parse = partial(_parse_durations, two_parts=two_parts or "h:mm")
    notes = []
    if guess and two_parts and not chosen:
        notes.append(
            f"In {quoted(name)}, times such as 12:30 were read as {DURATION_FORMATS[two_parts].lower()}."
        )
    if two_parts is None and any(map(_MINUTES_AND_FRACTION.fullmatch, texts[:_SAMPLE].tolist())):
        two_parts = "m:ss"  # for a later 3:41 beside these
    return Times("duration", parse(texts), parse, tuple(notes), durations=two_parts)


def _parse_durations(texts: Array, two_parts: DurationFormat) -> Floats:
    import pandas as pd

    positions, distinct = pd.factorize(texts)
    return np.array([parse_duration(text, two_parts) for text in distinct.tolist()], np.float64)[positions]


def numbers_as_dates(name: str, numbers: Floats, *, declared: bool) -> tuple[Floats, str] | None:
    """Return the dates that numbers stand for, with a note, or None if they stand for none.

    Only YYYYMMDD is taken for dates unasked. A `declared` column may also hold years, YYYYMM, a time
    after the date, or a spreadsheet's serial numbers.
    """
    days = parse_compact_dates(numbers) if declared else parse_compact_dates(numbers, [8])
    known = np.flatnonzero(~np.isnan(numbers))
    if (
        days is None
        and declared
        and len(known)
        and 60 < np.nanmin(numbers) <= np.nanmax(numbers) < _LAST_SERIAL_NUMBER
    ):
        days = np.round((numbers - _SPREADSHEET_EPOCH) * 86_400_000) / 86_400_000
    if days is None:
        return None
    number, date = format_value(numbers[known[0]], "number"), format_value(days[known[0]], "date")
    return days, f"The numbers in {quoted(name)} were read as dates: {number} is {date}."
