"""The window's guess at what a table is meant to predict, and from what."""

import re

import numpy as np

from linviz.data.association import association, sample_rows
from linviz.data.column_selection import is_measurement, looks_like_classes, why_no_default
from linviz.data.dataset import Column, Dataset
from linviz.data.identifiers import is_row_counter

_OUTCOME_WORDS = {"target", "outcome", "label", "response", "result", "diagnosis", "dependent"}
_CLASS_WORDS = {"class", "species", "variety", "group"}
_AMOUNT_WORDS = {"price", "score", "yield", "sales", "cost", "charges", "salary", "wage", "revenue"}
_YES_NO = ({"0", "1"}, {"-1", "1"}, {"no", "yes"}, {"n", "y"}, {"false", "true"}, {"fail", "pass"})
_WORD = re.compile(r"[A-Z]?[^\W_A-Z]+|[A-Z]+(?![a-z])\d*")
_MOST_COMPARED = 8  # columns of measurements, in telling whether a category is a stray one


def holds_classes(column: Column) -> bool:
    """Whether predicting the column is classification, and not regression."""
    return not column.is_numeric or (looks_like_classes(column) and not is_measurement(column))


def rank_outcomes(data: Dataset, declared: str | None = None) -> list[str]:
    """Return the columns that could be the outcome, the likeliest first. `declared` is the file's own."""
    usable = [
        column
        for column in sample_rows(data).columns
        if (column.is_numeric or (looks_like_classes(column) and column.counts.max(initial=0) > 1))
        and (column.name == declared or _is_candidate(column, data))
    ]
    classes = list(filter(holds_classes, usable))
    measurements = [column for column in usable if column not in classes]
    strays = {c for c in classes if not _is_yes_or_no(c) and _is_stray(c, measurements)}
    others = [column for column in usable if column not in strays]
    has_x = any(name.casefold() == "x" for name in data.names)

    def evidence(place: int) -> tuple[bool, float, int]:
        column = usable[place]
        words = [word.casefold() for word in _WORD.findall(column.name)] or [""]
        at_edge = 1.5 if column in others[-1:] else 1.0 if column in others[:1] else 0.0
        named = 9 if _OUTCOME_WORDS & {words[0], words[-1]} or (words == ["y"] and not has_x) else 0
        if column not in classes:
            kind = 2.0 if words[-1] in _AMOUNT_WORDS or words == ["y"] else 1.0
        elif _is_yes_or_no(column):
            kind = 5.0 if at_edge else 1.2
        elif words[-1] in _CLASS_WORDS:
            kind = 4.0
        elif column in strays or (column.is_numeric and len(classes) > 1):
            kind = -1.0
        else:
            kind = 2.5 if at_edge or len(usable) <= 3 else 0.0
        return column.name == declared, named + kind + at_edge, place

    return [usable[place].name for place in sorted(range(len(usable)), key=evidence, reverse=True)]


def first_features(data: Dataset, outcome: str) -> list[str]:
    """Return features that fill the plane: two for classes, one for a number, in the table's order.

    Measurements come before a few whole numbers, and those before text. Among equals the strongest wins.
    """
    sample = sample_rows(data)
    classifies = holds_classes(sample[outcome])
    target = sample[outcome].as_classes() if classifies else sample[outcome].as_numbers()
    others = [c for c in sample.columns if c.name != outcome and _can_be_feature(c, data)]
    numeric = [column for column in others if column.is_numeric]

    def merit(column: Column) -> tuple[bool, float]:
        return not holds_classes(column), association(column, target) * (1 - column.gaps.mean())

    count = 2 if classifies and numeric else 1
    categories = (column for column in others if looks_like_classes(column) or _levels_repeat(column))
    best = sorted(numeric or categories, key=merit, reverse=True)[:count]
    return [column.name for column in others if column in best]


def _levels_repeat(text: Column) -> bool:
    return bool(2 * np.count_nonzero(text.counts) <= text.counts.sum())


def _is_candidate(sampled: Column, data: Dataset) -> bool:
    return _can_be_feature(sampled, data) and why_no_default(sampled) is None


def _can_be_feature(sampled: Column, data: Dataset) -> bool:
    values = sampled.values[~sampled.gaps]
    if sampled.is_metadata or not (values != values[:1]).any():
        return False
    return not (is_row_counter(sampled) or is_row_counter(data[sampled.name]))  # a sample skips numbers


def _is_yes_or_no(column: Column) -> bool:
    classes = column.as_classes()
    labels = classes.labels or ()
    return {labels[code].casefold() for code in np.flatnonzero(classes.counts)} in _YES_NO


def _is_stray(category: Column, measurements: list[Column]) -> bool:
    """Whether the measurements go with one another, and none of them with the category."""
    compared, classes = measurements[-_MOST_COMPARED:], category.as_classes()
    if len(compared) < 2 or len(classes.values) < 20:  # too few rows to tell
        return False
    together = max(association(compared[-1], column) for column in compared[:-1])
    return together > 0.5 and max(association(classes, column) for column in compared) < 0.25
