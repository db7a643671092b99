"""The words with which people label totals and statistics, in several languages."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from linviz.arrays import Array, Mask

_TOTAL = (
    r"(?:grand |sub-?|sous-)?totaa?l(?:e|es|s)?|(?:zwischen|gesamt)?sum(?:me|a)?|somme|soma|(?:ins)?gesamt\w*"
    r"|итого|всего|[合总小總][计計]|합계|[σ∑]"
)
_SUM = rf"{_TOTAL}|all|overall|ergebnis"
_MEAN = r"mean|average|avg|mittelwert|durchschnitt|moyenne|m[eé]dia|promedio|gemiddelde|среднее|平均"
_SPREAD = r"sd|std|std?\.? ?dev\w*|standard deviation"
_OTHERS = r"median[ae]?|mode|range|var(?:iance)?|sem?|std?\.? ?err\w*|standard error|\d\d%"
_ENDING = r"(?: ?[:.]| ?\(.*\))?"


def _in_label(words: str) -> re.Pattern[str]:
    """Match a word at the start or the end of a label: "Total hours", "Class average"."""
    return re.compile(rf"^(?:{words})(?!\w)|\b(?:{words}){_ENDING}$", re.IGNORECASE)


# What a label claims, and how much it says if that is so: in whole numbers a row often equals the maximum.
STATISTICS: tuple[tuple[re.Pattern[str], Callable[..., Any], float], ...] = (
    (_in_label(_SUM), np.sum, 1),
    (_in_label(f"{_MEAN}|{_SUM}"), np.mean, 1),
    (_in_label(_SPREAD), partial(np.std, ddof=1), 1),
    (_in_label(_SPREAD), np.std, 1),
    (_in_label("median[ae]?"), np.median, 1),
    (_in_label("min(?:imum)?"), np.min, 0.5),
    (_in_label("max(?:imum)?"), np.max, 0.5),
    (_in_label("count|n"), len, 0.5),
)
MENTIONS_TOTAL = STATISTICS[0][0]
_IS_TOTAL = re.compile(f"(?:{_TOTAL}){_ENDING}", re.IGNORECASE)
_IS_SUMMARY = re.compile(
    f"(?:{_SUM}|{_MEAN}|{_SPREAD}|{_OTHERS}|min(?:imum)?|max(?:imum)?|count|n){_ENDING}", re.IGNORECASE
)
_STEMS = ("tota", "sum", "ergebnis", "итог", "计", "計")  # of the labels that are looked for in every row
MAX_LABEL_LENGTH = 60


def is_total(label: str) -> bool:
    """Whether the whole label is a word for a total."""
    return _IS_TOTAL.fullmatch(label[:MAX_LABEL_LENGTH]) is not None


def names_a_summary(label: str) -> bool:
    """Whether the whole label is a word for a total or a statistic."""
    return _IS_SUMMARY.fullmatch(label[:MAX_LABEL_LENGTH]) is not None


def mention_totals(texts: Array) -> Mask:
    """Which texts are labels of totals. One search of them all rules most columns out."""
    joined = "\n".join(texts.tolist()).lower()
    if not any(stem in joined for stem in _STEMS):
        return np.zeros(len(texts), dtype=bool)
    labels = (text[:MAX_LABEL_LENGTH].lower() for text in texts.tolist())
    return np.array(
        [any(stem in text for stem in _STEMS) and bool(MENTIONS_TOTAL.search(text)) for text in labels]
    )
