"""The table in memory: read-only columns that Scenes share."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from linviz.arrays import Array, Floats, Ints, Mask, complement, positions_in
from linviz.data.cells import PERCENT_SIGNS, differ_in_digits, has_own_spelling
from linviz.data.conventions import Conventions
from linviz.data.errors import DataError
from linviz.data.kinds import Kind, format_value, parse_value
from linviz.solver.classes import class_number, sort_classes
from linviz.wording import quoted

NO_LABEL = -1
# A column with more distinct texts holds names, not classes: they are neither merged nor sorted.
MAX_LABELS = 1_000


class Origin(IntEnum):
    """Where a row's values come from."""

    READ = 0
    CHANGED = 1
    ADDED = 2


class Exclusion(IntEnum):
    """Why a row stays in the table but takes no part in the fit. Project files hold these numbers."""

    NONE = 0
    BY_USER = 1
    TOTAL = 2  # it adds up other rows
    STATISTIC = 3  # it is a mean, a standard deviation or the like of other rows
    REMARK = 4  # it fits the columns, but reads like a closing remark


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers (float64, NaN in a gap) or text (int32 positions in `labels`, NO_LABEL in a gap)."""

    name: str
    values: Array
    labels: tuple[str, ...] | None = None  # as classes: in sort_classes order, and some may have no row
    strays: tuple[str, ...] = ()  # a few of the words that were read as gaps among numbers
    is_metadata: bool = False  # never a default feature or target
    notes: tuple[str, ...] = ()  # sentences on how it was read, shown while it is in use
    guesses: tuple[str, ...] = ()  # those of `notes` that `ReadOptions.keep` reverses; not saved
    declared_kind: Kind = "number"  # what its values, or its labels, stand for; see `kind`
    ambiguity: str = ""  # why its dates are still text, such as an unknown order of day and month
    spellings: Mapping[float, str] = field(default_factory=dict)  # such as 01234, for the number 1234
    conventions: Conventions = field(default_factory=Conventions)

    def __post_init__(self) -> None:
        self.values.flags.writeable = False

    @classmethod
    def of_numbers(cls, name: str, numbers: ArrayLike) -> Column:
        """Build a numeric column from a copy of the numbers."""
        return cls(name, np.array(numbers, dtype=np.float64))

    @classmethod
    def of_codes(cls, name: str, codes: ArrayLike, labels: Sequence[str]) -> Column:
        """Build a text column from positions in `labels`, which may come in any order and repeat."""
        ordered = tuple(dict.fromkeys(labels))
        if len(ordered) <= MAX_LABELS:
            ordered = sort_classes(ordered)
        elif len(ordered) == len(labels):
            return cls(name, np.array(codes, dtype=np.int32), ordered)
        position = {label: code for code, label in enumerate(ordered)}
        recode = np.array([*(position[label] for label in labels), NO_LABEL], dtype=np.int32)
        return cls(name, recode[np.asarray(codes, dtype=np.intp)], ordered)

    @property
    def gap(self) -> float:
        """The value that marks a missing cell in `values`."""
        return np.nan if self.labels is None else NO_LABEL

    @cached_property
    def gaps(self) -> Mask:
        """Which rows are missing."""
        gaps: Mask = np.isnan(self.values) if self.labels is None else self.values == NO_LABEL
        return gaps

    @cached_property
    def numbers(self) -> Floats:
        """The column as numbers, with NaN for gaps and for text that spells no number."""
        if self.labels is None:
            return self.values
        spelled = np.array([*map(self._label_value, self.labels), None], dtype=np.float64)
        return spelled[self.values]

    @cached_property
    def counts(self) -> Ints:
        """How many rows have each label."""
        return np.bincount(self.values + 1, minlength=len(self.labels or ()) + 1)[1:]

    def levels_in(self, rows: Ints | slice) -> tuple[str, ...]:
        """Return the labels that occur in some rows, none of which has a gap."""
        labels = self.labels or ()
        return tuple(labels[code] for code in np.flatnonzero(np.bincount(self.values[rows])))

    @cached_property
    def is_whole(self) -> bool:
        """Whether no value has a fraction. Dates then have no time of day."""
        return not (self.values > np.floor(self.values)).any()

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it can be read as numbers, as dates and durations can. A declared category cannot."""
        if self.labels is None:
            return True
        spelled = (self._label_value(label) is not None for label in self.labels)
        return self.declared_kind != "category" and all(spelled)

    @property
    def kind(self) -> Kind:
        """What the column holds. Numbers keep their kind while a model uses them as classes or levels."""
        return self.declared_kind if self.is_numeric else "category"

    def format(self, value: float) -> str:
        """Write a value on the scale of `numbers` with all its digits, as a number, date or duration."""
        return self.spellings.get(value) or format_value(value, self.declared_kind)

    def parse(self, text: str) -> float:
        """Parse a typed value on the scale of `numbers`. A gap gives NaN, and a slip a DataError."""
        value = parse_value(text, self.declared_kind, self.conventions.durations)
        if any(sign in text for sign in PERCENT_SIGNS) and self.seems_shares_beside(np.array([value])):
            raise DataError(
                f"{quoted(self.name)} seems to hold shares, as a workbook holds 5% as 0.05. "
                "Type the number as the table has it, without the % sign."
            )
        return value

    def seems_shares_beside(self, percentages: Floats) -> bool:
        """Whether the column has no unit, and is so small that 5% would be 0.05 in it."""
        own, new = (np.abs(each[np.abs(each) > 0]) for each in (self.numbers, percentages))
        if self.conventions.unit or not own.size or not new.size:
            return False
        return bool(np.median(own) <= max(1.0, np.median(new) / 10))

    def _label_value(self, label: str) -> float | None:
        if self.declared_kind not in ("date", "duration"):
            return class_number(label)
        try:
            value = self.parse(label)
        except DataError:
            return None
        return None if math.isnan(value) else value

    def as_classes(self) -> Column:
        """Return the column with each distinct value as a label."""
        if self.labels is not None:
            return self
        distinct = np.unique(self.values[~self.gaps])
        codes = np.where(self.gaps, NO_LABEL, np.searchsorted(distinct, self.values)).astype(np.int32)
        return self.with_codes(codes, list(map(self.format, distinct.tolist())))

    def as_numbers(self) -> Column:
        """Return the column with its labels converted to the numbers that they spell."""
        if self.labels is None:
            return self
        spellings = {float(label): label for label in self.labels if has_own_spelling(label)}
        for label in self.labels if spellings else ():  # 01 and 1 become one number, with neither's spelling
            if (number := class_number(label)) is not None and spellings.get(number, label) != label:
                del spellings[number]
        return replace(self, values=self.numbers, labels=None, spellings=spellings)

    def label_like(self, text: str) -> str | None:
        """Find the label that differs from `text` at most in letter case, or in how a number is spelled."""
        wanted, number = text.casefold(), self._label_value(text)

        def is_same_number(label: str) -> bool:
            if number is None or self._label_value(label) != number:
                return False
            return not (has_own_spelling(text) and has_own_spelling(label) and differ_in_digits(text, label))

        labels = self.labels or ()
        alike = (label for label in labels if label.casefold() == wanted or is_same_number(label))
        return text if text in labels else next(alike, None)

    def spellings_with(self, added: Column) -> Mapping[float, str]:
        """Return the spellings for these numbers and `added` ones. A number that is here keeps its own.

        Raises DataError for a long identifier that would turn into another.
        """
        if not (self.spellings or added.spellings):
            return self.spellings
        numbers, changes = np.unique(added.values[~added.gaps]), {}
        for number, is_here in zip(numbers.tolist(), np.isin(numbers, self.values).tolist(), strict=True):
            old, new = self.spellings.get(number), added.spellings.get(number)
            if is_here and old and new and differ_in_digits(old, new):
                raise DataError(
                    f"{quoted(new)} and {quoted(old)} have too many digits to differ as numbers. "
                    f"Open the table again with {quoted(self.name)} as a category."
                )
            if not is_here and old != new:
                changes[number] = new or added.format(number)
        if not changes:
            return self.spellings
        spellings = {**self.spellings, **changes}
        for number, text in changes.items():
            if not has_own_spelling(text):
                del spellings[number]
        return spellings

    def with_codes(self, codes: ArrayLike, labels: Sequence[str]) -> Column:
        """Return the column with other cells, given as for `of_codes`. Its kind and its notes stay."""
        recoded = Column.of_codes(self.name, codes, labels)
        return replace(self, values=recoded.values, labels=recoded.labels)

    def with_label(self, label: str) -> Column:
        """Return the column with this label among its labels."""
        if label in (self.labels or ()):
            return self
        return self.with_codes(self.values, [*(self.labels or ()), label])

    def text(self, row: int) -> str:
        """Return one cell as it would be typed; a gap is empty."""
        value = self.values[row]
        if self.labels is None:
            return self.format(value)
        return "" if value == NO_LABEL else self.labels[value]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Columns of one length with distinct names.

    A row keeps its id through every edit, and ids rise down the table, so undo, the selection and the
    test split can tell rows apart while others come and go.
    """

    columns: tuple[Column, ...]
    ids: Ints
    origins: Array  # one Origin a row, as int8
    exclusions: Array  # one Exclusion a row, as int8
    deleted: int = 0  # how many of the rows that were read have since been deleted by hand

    @classmethod
    def of(cls, columns: Iterable[Column]) -> Dataset:
        """Build a table whose rows are all as they were read, and included."""
        columns = tuple(columns)
        count = len(columns[0].values)
        origins, exclusions = np.zeros((2, count), dtype=np.int8)
        return cls(columns, np.arange(count, dtype=np.int32), origins, exclusions)

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, name: str) -> Column:
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._by_name)

    @property
    def included(self) -> Dataset:
        """The table without its excluded rows."""
        return self.take(self.exclusions == Exclusion.NONE) if self.exclusions.any() else self

    def rows_of(self, ids: Ints) -> Ints:
        """Return the positions of those of `ids` that are in the table."""
        return positions_in(self.ids, ids)

    def with_column(self, column: Column, instead_of: str | None = None) -> Dataset:
        """Put `column` in place of its namesake or of `instead_of`, or else at the end."""
        old = column.name if instead_of is None else instead_of
        if old not in self._by_name:
            return replace(self, columns=(*self.columns, column))
        if self[old] is column:
            return self
        return replace(self, columns=tuple(column if c.name == old else c for c in self.columns))

    def with_cells(self, rows: Ints, cells: Mapping[str, ArrayLike]) -> Dataset:
        """Change `rows` in the named columns; a text column takes codes."""

        def changed(column: Column) -> Column:
            values = column.values.copy()
            values[rows] = cells[column.name]
            return replace(column, values=values)

        origins = self.origins
        if not origins[rows].all():
            origins = origins.copy()
            origins[rows] = np.maximum(origins[rows], Origin.CHANGED)
        columns = tuple(changed(c) if c.name in cells else c for c in self.columns)
        return replace(self, columns=columns, origins=origins)

    def with_exclusion(self, rows: Ints, reason: Exclusion) -> Dataset:
        """Exclude `rows` for a reason, or include them again with `Exclusion.NONE`."""
        exclusions = self.exclusions.copy()
        exclusions[rows] = reason
        return replace(self, exclusions=exclusions)

    def with_rows(self, count: int, cells: Mapping[str, ArrayLike]) -> Dataset:
        """Append `count` rows, with gaps in the columns that `cells` does not name."""

        def longer(values: Array, added: ArrayLike) -> Array:
            return np.concatenate([values, np.full(count, added, dtype=values.dtype)])

        first_id = int(self.ids[-1]) + 1 if len(self) else 0
        return Dataset(
            tuple(replace(c, values=longer(c.values, cells.get(c.name, c.gap))) for c in self.columns),
            longer(self.ids, first_id + np.arange(count)),
            longer(self.origins, Origin.ADDED),
            longer(self.exclusions, Exclusion.NONE),
            self.deleted,
        )

    def take(self, rows: Ints | Mask) -> Dataset:
        """Return a table of only `rows`, which must rise."""
        columns = tuple(replace(c, values=c.values[rows]) for c in self.columns)
        return Dataset(columns, self.ids[rows], self.origins[rows], self.exclusions[rows], self.deleted)

    def without_rows(self, rows: Ints) -> Dataset:
        """Return the table without the rows at these positions."""
        return self.take(complement(len(self), rows))

    def unused_name(self, requested: str) -> str:
        """Return the requested name, with a number added if a column already has it."""
        taken = self._by_name
        return next(
            n for n in (requested, *(f"{requested} {i + 2}" for i in range(len(taken)))) if n not in taken
        )
