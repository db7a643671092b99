"""Numbers with a unit in the cell, such as 5 kg."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from linviz.data.cells import detect_format, is_number_gap
from linviz.data.date_formats import looks_like_date
from linviz.data.durations import parse_duration
from linviz.data.grid import Cells

_QUANTITY = re.compile(
    r"(?P<number>[-+−]?[.,]?\d(?:[\d.,'’\s]*\d)?(?:[eE][-+]?\d+)?)(?P<space>\s*)"
    r"(?P<unit>(?:(?:sq|cu|fl)\.? )?(?:[^\W\d_]|[°℃℉‰])(?:[^\W\d_]|[°/·^²³.]|(?<=[m^])[23]|(?<=°)\s){0,14})"
)
# Without a space, 1a and 2B are more likely names, and 4th a rank.
_NOT_A_UNIT = re.compile(r"[a-ce-fi-jn-ru-zA-IM-UX-Z]|st|nd|rd|th")
_SAME_UNIT = {"％": "%", "EUR": "€", "USD": "$", "US$": "$", "GBP": "£", "￥": "¥", "℃": "°C", "hr": "h"}
_SAMPLE = 20


def is_date(text: str) -> bool:
    """Whether the text is a date or a time, though "5 May" and "5 pm" look like numbers with a unit."""
    return looks_like_date(text, needs_year=False) or not math.isnan(parse_duration(text))


def split_unit(text: str) -> tuple[str, str]:
    """Split "5 kg" into "5" and "kg". Any other text comes back whole, with an empty unit."""
    found = _QUANTITY.fullmatch(text) if len(text) < 60 else None
    if found is None or (not found["space"] and _NOT_A_UNIT.fullmatch(found["unit"])):
        return text, ""
    return found["number"], found["unit"]


def distinct_units(units: Iterable[str]) -> list[str]:
    """Return one spelling of each unit: "year" and "years" are one, and so are "€" and "EUR"."""
    spellings: dict[str, str] = {}
    for unit in filter(None, units):
        key = unit.removesuffix(".").replace(" ", "")
        key = key.removesuffix("s") if len(key) > 2 and key.isalpha() else key
        # Short symbols differ by letter case, as mW and MW do.
        key = key.casefold() if len(key) > 3 or key.casefold() in ("kg", "km", "cm", "ml", "lb") else key
        spellings.setdefault(_SAME_UNIT.get(key, key), unit)
    return list(spellings.values())


def units_in(texts: Iterable[str]) -> list[str]:
    """Return the distinct units and currencies of the texts, if most of them are numbers."""
    units, words = [], 0
    for text in texts:
        number, unit = split_unit(text)
        if (number_format := detect_format(number)) and not is_date(text):
            units.append(unit or number_format.symbol)
        else:
            words += 1
    return distinct_units(units) if len(units) > words else []


def strip_unit(cells: Cells) -> tuple[Cells, str]:
    """Take the unit off a column whose numbers all have the same one, and return it too.

    Any other column comes back as it is, with an empty unit.
    """
    used = np.flatnonzero(cells.counts)
    sample = [text for text in cells.texts[used[:_SAMPLE]].tolist() if not is_number_gap(text)]
    quantities = [text for text in sample if split_unit(text)[1] and not is_date(text)]
    if len(distinct_units(split_unit(text)[1] for text in quantities)) != 1:
        return cells, ""
    # Most cells spell the unit as the first does, and lose it in one pass. The rest are split one by one.
    number, unit = split_unit(quantities[0])
    suffix = re.escape(quantities[0].removeprefix(number))
    joined = re.sub(rf"{suffix}(?<=\d{suffix})(?![^\0])", "", "\0".join(cells.texts[used].tolist()))
    texts = cells.texts.copy()
    texts[used] = joined.split("\0")
    rest = used[texts[used] == cells.texts[used]]
    pairs = list(map(split_unit, texts[rest].tolist()))
    units = distinct_units(dict.fromkeys([unit, *(unit for _, unit in pairs)]))
    bare = [number for number, unit in pairs if not unit and detect_format(number)]
    bare += map(str, np.unique(cells.numbers[~np.isnan(cells.numbers)]).tolist())
    # Zero is the same in any unit, and a code for a gap is written without one.
    if len(units) > 1 or not all(re.fullmatch(r"[0.,]+|[-−]99[09.,]*", number) for number in bare):
        return cells, ""
    texts[rest] = [number for number, _ in pairs]
    return replace(cells, texts=texts), units[0]
