"""Durations and times of day as seconds: parsing and formatting."""

import math
import re
from collections.abc import Iterable
from typing import Literal

DurationFormat = Literal["h:mm", "m:ss"]
DURATION_FORMATS: dict[DurationFormat, str] = {"h:mm": "Hours and minutes", "m:ss": "Minutes and seconds"}

_DURATION = re.compile(
    r"(?:(?P<days>-?\d{1,6}) days?,? \+?|(?P<minus>[-−]))?"  # as Python and pandas write days
    r"(?P<first>\d{1,9})(?::(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d))?(?P<fraction>[.,]\d{1,9})?|(?=\s?[ap]))"
    r"(?:\s?(?P<half>[ap])\.?m\.?)?",
    re.IGNORECASE,
)


def parse_duration(text: str, two_parts: DurationFormat = "h:mm") -> float:
    """Return the seconds in a text such as 1:05:30 or 2:30 pm, or NaN. `two_parts` settles 12:30."""
    found = _DURATION.fullmatch(text)
    if found is None:
        return math.nan
    days, minus, first, second, third, fraction, half = found.groups()
    lead = int(first)
    if half:
        if lead > 12:
            return math.nan
        lead = lead % 12 + (12 if half in "pP" else 0)
    elif not second:
        return math.nan
    seconds = 60 * lead + int(second or 0)
    if third or half or not (fraction or two_parts == "m:ss"):
        seconds = 60 * seconds + int(third or 0)
    total = seconds + 86_400 * int(days or 0) + (float(f"0.{fraction[1:]}") if fraction else 0.0)
    return -total if minus else total


def guess_duration_format(texts: Iterable[str]) -> DurationFormat | None:
    """Guess what 12:30 means among these texts, or return None if none of them is like it."""
    matches = [found for found in map(_DURATION.fullmatch, texts) if found and not found["half"]]
    leads = [int(found["first"]) for found in matches if not (found["third"] or found["fraction"])]
    if not leads:
        return None
    # Race results drop the hour where it is 0, as in 59:30 beside 1:02:10.
    has_hours = any(found["third"] and len(found["first"]) == 1 for found in matches)
    has_fractions = any(found["fraction"] and not found["third"] for found in matches)
    return "m:ss" if max(leads) > 24 or has_hours or has_fractions else "h:mm"


def format_duration(seconds: float) -> str:
    """Write seconds as h:mm:ss, with a fraction where there is one."""
    whole, fraction = f"{abs(seconds):.9f}".split(".")
    if float(f"{whole}.{fraction[:6]}") == abs(seconds):
        fraction = fraction[:6]  # the rest is rounding error
    minutes, rest = divmod(int(whole), 60)
    clock = f"{minutes // 60}:{minutes % 60:02}:{rest:02}.{fraction}".rstrip("0").removesuffix(".")
    return f"-{clock}" if seconds < 0 else clock
