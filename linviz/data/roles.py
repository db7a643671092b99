"""Which columns are the features and which is the target."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from linviz.arrays import Array
from linviz.data.dataset import Column, Dataset
from linviz.data.errors import DataError
from linviz.solver.classes import class_number
from linviz.solver.settings import MAX_CLASSES
from linviz.wording import listed, quoted


def find_column(data: Dataset, wish: str) -> str:
    """A column by its exact name, else by its name in any letter case, else by its position from 1."""
    if wish in data.names:
        return wish
    alike = [name for name in data.names if _folded(name) == _folded(wish)]
    if len(alike) > 1:
        raise DataError(f"{quoted(wish)} could be any of the columns {listed(alike)}.")
    found = alike[0] if alike else {str(n): name for n, name in enumerate(data.names, 1)}.get(wish.strip())
    if found is None:
        raise DataError(f"There is no column {quoted(wish)}. The columns are {listed(data.names, 20)}.")
    return found


def looks_like_classes(column: Column) -> bool:
    """Whether the column holds at most ten distinct texts or whole numbers."""
    distinct = _few_values(column)
    if distinct is None or (column.labels is None and not len(distinct)):
        return False
    return bool((distinct == np.round(distinct)).all())


def choose_columns(
    data: Dataset, *, regression: bool, features: Sequence[str] | None = None, target: str | None = None
) -> tuple[tuple[str, ...], str]:
    """The names of the features and of the target, with defaults for whichever is left out."""
    chosen = [find_column(data, wish) for wish in features or ()]
    target = None if target is None else find_column(data, target)
    for name in chosen:
        _check_numeric(data[name], "a feature")
        if name == target:
            raise DataError(f"{quoted(name)} cannot be both a feature and the target.")
        if chosen.count(name) > 1:
            raise DataError(f"{quoted(name)} is named twice among the features.")
    free = [c for c in data.columns if not c.names_rows and c.name not in (*chosen, target)]
    if target is None and not regression:
        target = _default_classes(data, free)
    numeric = [c.name for c in free if c.name != target and _holds_numbers(c)]
    if not chosen:
        count = 1 if regression else 2
        chosen, numeric = numeric[:count], numeric[count:]
    if not chosen:
        raise DataError(f"No column of numbers is left to be a feature.{_why_text(free)}")
    if target is None:
        if not numeric:
            raise DataError(f"Regression needs a second column of numbers.{_why_text(free)}")
        target = numeric[0]
    if regression:
        _check_numeric(data[target], "the target of a regression")
    elif _few_values(data[target]) is None:
        advice = " For a numeric target, use regression." if data[target].is_numeric else ""
        raise DataError(f"{quoted(target)} has more than ten distinct values, too many for classes.{advice}")
    return tuple(chosen), target


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _few_values(column: Column) -> Array | None:
    """The distinct values in use, or None if there are too many for classes."""
    rest = column.values[:1_000]
    if len(np.unique(rest)) > MAX_CLASSES + 1:  # one may be the gap
        return None
    rest, distinct = column.values[~column.gaps], list[float]()
    while len(rest):
        if len(distinct) == MAX_CLASSES:
            return None
        distinct.append(rest[0])
        rest = rest[rest != rest[0]]
    return np.array(distinct)


def _holds_numbers(column: Column) -> bool:
    return column.is_numeric and not (len(column.values) and column.gaps.all())


def _count_values(column: Column) -> int:
    values = _few_values(column)
    return MAX_CLASSES + 1 if values is None else len(values)


def _is_sparse(column: Column) -> bool:
    return bool(2 * np.count_nonzero(column.gaps) > len(column.values))


def is_lone_remark(column: Column) -> bool:
    """One text beside a few of the rows."""
    return _is_sparse(column) and _count_values(column) == 1


def _is_remark(column: Column, candidates: list[Column]) -> bool:
    """Whether it tells few rows apart or none, while another column is plainly the class."""
    if not _is_sparse(column) and _count_values(column) > 1:
        return False
    rivals = [c for c in candidates if c is not column and not _is_sparse(c) and _count_values(c) > 1]
    if not rivals or is_lone_remark(column):
        return bool(rivals)
    if _is_sparse(column):
        repeats = _count_values(column) < np.count_nonzero(~column.gaps)
        return not repeats and any(not c.is_numeric or _count_values(c) == 2 for c in rivals)
    return any(not c.is_numeric for c in rivals)


def _default_classes(data: Dataset, free: list[Column]) -> str:
    candidates = [column for column in free if looks_like_classes(column)]
    if not candidates:
        raise DataError(
            "No column looks like classes (at most ten distinct texts or whole numbers). "
            "Choose the target, or use regression."
        )
    remarks = [column for column in candidates if _is_remark(column, candidates)]
    candidates = [column for column in candidates if column not in remarks] or candidates
    last = candidates[-1]
    ends_table = all(column in remarks for column in data.columns[data.columns.index(last) + 1 :])
    if ends_table and (not last.is_numeric or _count_values(last) == 2):
        return last.name
    return next((column for column in candidates if not column.is_numeric), last).name


def _words(column: Column) -> list[str]:
    return [label for label in (column.labels or ())[:1_000] if class_number(label) is None][:3]


def _check_numeric(column: Column, role: str) -> None:
    if not column.is_numeric:
        raise DataError(
            f"{quoted(column.name)} cannot be {role}: it holds text, such as {listed(_words(column))}."
        )


def _why_text(columns: list[Column]) -> str:
    texts = [
        f" {quoted(c.name)} holds text, such as {listed(_words(c))}." for c in columns if not c.is_numeric
    ]
    return "".join(texts[:3])
