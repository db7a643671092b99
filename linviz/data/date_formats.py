"""The ways in which people write a date, and the `strptime` format for each."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

DateOrder = Literal["dmy", "mdy", "ymd"]
DATE_ORDERS: dict[DateOrder, str] = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}

# English, German, French, Spanish, Italian, Portuguese and Dutch. strptime knows only the system's language.
_MONTHS = (
    "jan january januar jän jänner janv janvier ene enero gen gennaio janeiro januari",
    "feb february februar févr fév février febrero febbraio fev fevereiro februari",
    "mar march mär mrz märz mars marzo março mrt maart",
    "apr april avr avril abr abril aprile",
    "may mai mayo mag maggio maio mei",
    "jun june juni juin junio giu giugno junho",
    "jul july juli juil juillet julio lug luglio julho",
    "aug august août ago agosto augustus",
    "sep sept september septembre septiembre set settembre setembro",
    "oct october okt oktober octobre octubre ott ottobre out outubro",
    "nov november novembre noviembre novembro",
    "dec december dez dezember déc décembre dic diciembre dicembre dezembro",
)
_WEEKDAYS = (
    "mon monday tue tues tuesday wed wednesday thu thur thurs thursday fri friday sat saturday sun sunday "
    "mo di mi do fr sa so montag dienstag mittwoch donnerstag freitag samstag sonntag "
    "lundi mardi mercredi jeudi vendredi samedi dimanche"
)
_ZONES = {"cet": "+0100", "cest": "+0200", "est": "-0500", "edt": "-0400", "pst": "-0800", "pdt": "-0700"}
_REPLACEMENTS = {
    **{name: f"<{month}>" for month, names in enumerate(_MONTHS, 1) for name in names.split()},
    **{f"q{quarter}": f"<{3 * quarter - 2}>" for quarter in range(1, 5)},
    **dict.fromkeys(_WEEKDAYS.split(), "~"),
    **dict.fromkeys(["st", "nd", "rd", "th", "er", "of", "de", "at", "uhr", "utc", "gmt"], ""),
    "am": "am",
    "a.m": "am",
    "pm": "pm",
    "p.m": "pm",
    **_ZONES,
}
_WORD = re.compile(r"([AaPp]\.[Mm]|[Qq][1-4]|[^\W\d_]{2,})\.?")

_FIELDS = {
    "Y": r"(?P<Y>(?:1[6-9]|2[01])\d\d)",
    "any_year": r"(?P<Y>\d{4})",
    "year": r"(?:(?P<Y>\d{4})|'?(?P<y>\d\d))",
    "m": r"(?P<m>\d\d?)",
    "name": r"<(?P<m>\d\d?)>",
    "d": r"(?P<d>\d\d?)",
}
_WITH_YEAR = (
    r"{any_year}(?P<mark>[-/.]) ?{m}(?P=mark) ?{d}\.?",
    r"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?{year}\.?",
    r"{Y}[-/]{m}",
    r"{Y} ?[Mm]{m}",
    r"{m}[-/]{Y}",
    r"{d}[-/.\s]*{name}[-/,\s]*{year}",
    r"{name}[-/\s]*{d}[-/,\s]+{year}",
    r"{name}[-/,\s]*{Y}",
    r"{name}(?:-|\s?')(?P<y>\d\d)",  # as Excel shows a month
    r"{Y}[-/.\s]*{name}(?:[-/\s]*{d})?",
    r"{Y}[年년] ?{m}[月월](?: ?{d}[日일])?",
    r"{Y}(?P<m>\d\d)(?P<d>\d\d)(?=(?:T|,? )\d)",
)
_WITHOUT_YEAR = r"\d\d?[-/.\s]*<\d\d?>|<\d\d?>[-/\s]*\d\d?"
_TIME = (
    r"(?:(?:T|[-,_\s]+)(?P<H>\d\d?)(?:[:.]?(?P<M>\d\d)(?:[:.]?(?P<S>\d\d)(?:[.,](?P<f>\d{1,9}))?)?|(?=\s?[ap]m))"
    r"\s*(?P<half>[ap]m)?\s*(?:Z|(?P<z>[-+]\d\d(?::?\d\d)?))?)?\s*"
)
_LONGEST = 80


class DateFormat(NamedTuple):
    """How to parse a normalized date."""

    text: str  # for strptime
    hours: int  # to add afterwards: 12 for pm


@cache
def _patterns() -> list[re.Pattern[str]]:
    return [re.compile(rf"(?:~,?\s*)?{shape.format(**_FIELDS)}{_TIME}") for shape in _WITH_YEAR]


def normalize(text: str) -> str:
    """Rewrite the words of a date in one way: "Wed, 3rd March 2021" becomes "~, 3 <3> 2021"."""
    return _WORD.sub(lambda word: _REPLACEMENTS.get(word[1].casefold(), word[0]), text)


def _match(normalized: str) -> re.Match[str] | None:
    if len(normalized) > _LONGEST:
        return None
    return next(filter(None, (pattern.fullmatch(normalized) for pattern in _patterns())), None)


def find_format(normalized: str, order: DateOrder) -> DateFormat | None:
    """Return the format of a normalized text, or None if it does not have the shape of a date."""
    found = _match(normalized)
    if found is None:
        return None
    codes = {name: name for name, text in found.groupdict().items() if text and len(name) == 1}
    if found["half"] and int(found["H"]) <= 12:
        codes["H"] = "I"
    if "first" in found.groupdict():
        codes |= {"first": order[0], "second": order[1]}
        if order == "ymd":
            if not found["y"]:
                return None
            codes["y"] = "d"
    text = normalized
    for name in sorted(codes, key=found.start, reverse=True):
        text = f"{text[: found.start(name)]}%{codes[name]}{text[found.end(name) :]}"
    return DateFormat(text, 12 if found["half"] == "pm" and "%I" in text else 0)


def possible_orders(texts: Iterable[str]) -> list[DateOrder]:
    """Return the orders of day, month and year that are worth trying on these texts."""
    matches = filter(None, (_match(normalize(text)) for text in texts))
    unordered = [found for found in matches if "first" in found.groupdict()]
    if not unordered:
        return ["dmy"]
    return list(DATE_ORDERS) if all(found["y"] for found in unordered) else ["dmy", "mdy"]


def looks_like_date(text: str, *, needs_year: bool = True) -> bool:
    """Whether the text has the shape of a date. It may still name a day that does not exist."""
    if len(text) > _LONGEST:
        return False
    normalized = normalize(text)
    return bool(_match(normalized) or (not needs_year and re.fullmatch(_WITHOUT_YEAR, normalized)))
