"""Which columns are the features and which is the target."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from linviz.arrays import Array
from linviz.data.dataset import Column, Dataset
from linviz.data.dates import parse_compact_dates
from linviz.data.errors import AmbiguousDates, DataError
from linviz.data.identifiers import is_row_counter
from linviz.data.units import is_date, units_in
from linviz.solver.classes import class_number
from linviz.solver.settings import MAX_CLASSES
from linviz.wording import listed, quoted

_SAMPLE = 1_000
_YEAR_HEADERS = frozenset({"year", "yr", "date", "jahr", "année", "año", "ano", "anno", "jaar", "год", "年"})


def find_name(names: Sequence[str], requested: str) -> str:
    """Find a column by its exact name, else by its name in any letter case, else by its position from 1."""
    if requested in names:
        return requested
    alike = [name for name in names if _casefold(name) == _casefold(requested)]
    if len(alike) > 1:
        raise DataError(f"{quoted(requested)} could be any of the columns {listed(alike)}.")
    found = alike[0] if alike else {str(n): name for n, name in enumerate(names, 1)}.get(requested.strip())
    if found is None:
        raise DataError(f"There is no column {quoted(requested)}. The columns are {listed(names, 20)}.")
    return found


def find_namesake(names: Sequence[str], name: str) -> str | None:
    """Find the one column that goes by another table's `name`, in any letter case."""
    alike = [name] if name in names else [own for own in names if _casefold(own) == _casefold(name)]
    return alike[0] if len(alike) == 1 else None


def find_column(data: Dataset, requested: str) -> str:
    """Return the name of the column of `data` that the user means by `requested`."""
    return find_name(data.names, requested)


def looks_like_classes(column: Column) -> bool:
    """Whether the column holds at most ten distinct texts or whole numbers."""
    distinct = _unique_classes(column)
    if distinct is None or (column.labels is None and not len(distinct)):
        return False
    return bool((distinct == np.round(distinct)).all())


def is_measurement(column: Column) -> bool:
    """Whether the values are numbers that seldom repeat, as whole numbers in a short table may be."""
    if not column.is_numeric:
        return False
    count, rows = len(np.unique(column.values[~column.gaps])), len(column.values)
    return count == rows or count > max(2, rows / 3)


def default_features(data: Dataset) -> list[str]:
    """Return the columns that may be features without being asked for, in the table's order."""
    return [column.name for column in data.included.columns if _is_default_feature(column)]


def possible_features(data: Dataset, most_levels: int) -> list[str]:
    """Return the columns that `.` stands for in a formula: the default features and the categories."""

    def is_category(column: Column) -> bool:
        if column.is_numeric or column.is_metadata or _mixes_units(column):
            return False
        levels = int(np.count_nonzero(column.counts))
        return 1 < levels <= most_levels and levels < int(column.counts.sum())  # else it names the rows

    return [c.name for c in data.included.columns if _is_default_feature(c) or is_category(c) or c.ambiguity]


def check_unambiguous(column: Column) -> None:
    """Refuse dates whose order of day and month the user has yet to choose."""
    if column.ambiguity:
        raise AmbiguousDates(column.ambiguity)


def is_plain_text(column: Column) -> bool:
    """Whether the column is a category by itself, with no `C()` or `--type` to make it one."""
    needs_saying = column.is_numeric or column.ambiguity or _mixes_units(column)
    return column.declared_kind != "category" and not needs_saying


def check_feature(column: Column, text_allowed: bool = False) -> None:
    """Refuse text where numbers are needed, and always numbers in mixed units."""
    if not text_allowed:
        check_unambiguous(column)
    if not column.is_numeric and (not text_allowed or _mixes_units(column)):
        raise DataError(_with_reasons(f"{quoted(column.name)} cannot be a feature.", [column]))


def check_target(column: Column, regression: bool) -> None:
    """Refuse text as the target of a regression, and too many values as classes."""
    check_unambiguous(column)
    name = quoted(column.name)
    if regression and not column.is_numeric:
        raise DataError(_with_reasons(f"{name} cannot be the target of a regression.", [column]))
    if not regression and _unique_classes(column) is None:
        advice = "For a numeric target, use regression." if column.is_numeric else "Filter some out first."
        raise DataError(f"{name} has more than ten distinct values, too many for classes. {advice}")


def choose_columns(
    data: Dataset, *, regression: bool, features: Sequence[str] | None = None, target: str | None = None
) -> tuple[tuple[str, ...], str]:
    """Return the names of the features and of the target, with defaults for whichever is left out.

    Excluded rows have no say.
    """
    data = data.included
    chosen = [find_column(data, requested) for requested in features or ()]
    target = None if target is None else find_column(data, target)
    for name in chosen:
        check_feature(data[name], text_allowed=True)
        if name == target:
            raise DataError(f"{quoted(name)} cannot be both a feature and the target.")
        if chosen.count(name) > 1:
            raise DataError(f"{quoted(name)} is named twice among the features.")
    free = [c for c in data.columns if not c.is_metadata and c.name not in (*chosen, target)]
    if target is None and not regression:
        target = _default_class_column(data, free)
        free.remove(data[target])
    usable = _default_numeric(free, needed=(not chosen) + (target is None))
    if not chosen:
        chosen = list(islice(usable, 1 if regression else 2))
    if not chosen:
        raise DataError(_with_reasons("No column of numbers is left to be a feature.", free))
    check_unambiguous(data[chosen[0]])
    target = target or next(usable, None)
    if target is None:
        others = [column for column in free if column.name not in chosen]
        raise DataError(_with_reasons("Regression needs a second column of numbers.", others))
    if regression:  # classes are counted later, among the rows that pass the filter
        check_target(data[target], regression)
    return tuple(chosen), target


def _casefold(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _unique_classes(column: Column) -> Array | None:
    """Return the distinct values, or None if there are too many for classes."""
    if len(np.unique(column.values[:_SAMPLE])) > MAX_CLASSES + 1:  # one may be the gap
        return None
    rest, distinct = column.values[~column.gaps], list[float]()
    while len(rest):
        if len(distinct) == MAX_CLASSES:
            return None
        distinct.append(rest[0])
        rest = rest[rest != rest[0]]
    return np.array(distinct)


def _count_classes(column: Column) -> int:
    values = _unique_classes(column)
    return MAX_CLASSES + 1 if values is None else len(values)


def _mixes_units(column: Column) -> bool:
    return column.declared_kind != "category" and len(units_in((column.labels or ())[:_SAMPLE])) > 1


def _holds_numbers(column: Column) -> bool:
    return column.is_numeric and not (len(column.values) and column.gaps.all())


def _is_constant(column: Column) -> bool:
    return len(column.values) > 1 and _count_classes(column) == 1


def _is_mostly_empty(column: Column) -> bool:
    return bool(2 * np.count_nonzero(column.gaps) > len(column.values))


def _holds_dates(column: Column) -> bool:
    """Whether the column holds dates or times, if only as text or as years under such a name."""
    if column.kind in ("date", "duration"):
        return True
    if column.kind == "category":
        labels = (column.labels or ())[:_SAMPLE]
        return 2 * sum(map(is_date, labels)) > len(labels)
    digits = (4, 8) if column.name.casefold() in _YEAR_HEADERS else (8,)
    return parse_compact_dates(column.numbers, digits) is not None


def _is_default_feature(column: Column) -> bool:
    return _holds_numbers(column) and not (
        column.is_metadata or _is_constant(column) or is_row_counter(column)
    )


def why_no_default(column: Column) -> str | None:
    """Say why the column is never the class unless it is asked for, or return None if it may be."""
    name = quoted(column.name)
    if is_row_counter(column):
        return f"{name} only numbers the rows."
    if _is_constant(column):
        return f"{name} has only one value."
    if _holds_dates(column):
        return f"{name} holds dates."
    return f"{name} is mostly empty." if _is_mostly_empty(column) else None


def _default_class_column(data: Dataset, free: list[Column]) -> str:
    reasons = {column: why_no_default(column) for column in free if looks_like_classes(column)}
    candidates = [column for column, reason in reasons.items() if reason is None]
    if any(_is_constant(column) and not column.is_numeric for column in reasons):
        # That may be the class, with one value so far: a short column of measurements must not take over.
        candidates = [column for column in candidates if not is_measurement(column)]
    if not candidates:
        problem = "No column looks like classes (at most ten distinct texts or whole numbers)."
        passed_over = list(filter(None, reasons.values()))[:3]
        raise DataError(" ".join([problem, *passed_over, "Choose the target, or use regression."]))
    last = candidates[-1]
    ends_table = all(
        _is_constant(c) or _is_mostly_empty(c) for c in data.columns[data.columns.index(last) + 1 :]
    )
    if ends_table and (not last.is_numeric or _count_classes(last) == 2):
        return last.name
    return next((column for column in candidates if not column.is_numeric), last).name


def _is_written_as_numbers(column: Column) -> bool:
    """Whether the file held numbers here, even if they were guessed to be dates, as 20240131 is."""
    return column.kind == "number" or bool(column.guesses)


def _default_numeric(free: list[Column], needed: int) -> Iterator[str]:
    """Return the default features in the table's order.

    Where fewer than `needed` columns of numbers vary, durations count too, then dates, and last constants.
    With a constant, the fit's status says what is wrong.
    """
    usable = list(islice((c for c in free if _is_default_feature(c) and _is_written_as_numbers(c)), 2))
    if len(usable) < needed:
        spare = [c for c in free if c.kind == "duration" and _is_default_feature(c)][: needed - len(usable)]
        usable = [column for column in free if column in usable or column in spare]
    if len(usable) < needed:
        dates = [c for c in free if c.ambiguity or (c.kind == "date" and _is_default_feature(c))]
        usable = [c for c in dates if c not in usable][: needed - len(usable)] + usable  # time runs along x
    if len(usable) < needed:
        spare = [c for c in free if c.is_numeric and _is_constant(c)][len(usable) - needed :]
        usable = [column for column in free if column in usable or column in spare]
    return (column.name for column in usable)


def _why_not_numeric(column: Column) -> str:
    name, labels = quoted(column.name), (column.labels or ())[:_SAMPLE]
    if len(units := units_in(labels)) > 1:
        return f"{name} mixes the units {listed(units)}."
    words = [label for label in labels if class_number(label) is None]
    if not words:
        return f"{name} is a category."
    return f"{name} holds text, such as {listed(words[:3])}."


def _with_reasons(problem: str, passed_over: list[Column]) -> str:
    """Follow the problem with a sentence on each of the first few columns that could not be used."""
    reasons = (why_no_default(c) if c.is_numeric else _why_not_numeric(c) for c in passed_over)
    return " ".join([problem, *islice(filter(None, reasons), 3)])
