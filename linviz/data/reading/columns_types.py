"""Deciding each column's kind, and converting its cells."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from linviz.arrays import Mask
from linviz.data.cells import GAPS, PERCENT_SIGNS, parse_number, unescape_cell
from linviz.data.conventions import Conventions
from linviz.data.dataset import MAX_LABELS, NO_LABEL, Column
from linviz.data.errors import AmbiguousDates, DataError
from linviz.data.grid import NO_TEXT, Cells, Grid
from linviz.data.identifiers import is_row_counter
from linviz.data.reading.columns_labels import text_column
from linviz.data.reading.columns_missing import MissingCodes
from linviz.data.reading.columns_numbers import DecimalRules, TypeCounts
from linviz.data.reading.columns_requests import Request, requests_for
from linviz.data.reading.columns_spellings import with_spellings
from linviz.data.reading.columns_times import Times, numbers_as_dates, read_times
from linviz.data.reading.options import ReadOptions
from linviz.data.units import distinct_units, split_unit, strip_unit, units_in
from linviz.progress import ProgressCallback, subtask_progress
from linviz.solver.classes import number_name
from linviz.wording import listed, plural, quoted

_FRACTION = re.compile(r"\d[.,]\d")


def parse_columns(
    grid: Grid,
    names: Mapping[int, str],
    options: ReadOptions,
    on_progress: ProgressCallback,
    guess: str | None = None,
    excluded: Mask | None = None,
) -> tuple[list[Column], str]:
    """Convert the columns at the positions in `names`, and return them with the table's decimal mark.

    `guess` is the decimal mark that the top of the table suggested, where the user chose none.
    `excluded` marks rows, such as totals, that keep their values but have no say in how a column is read.
    """
    requests = requests_for(tuple(names.values()), options)
    if excluded is not None and (excluded.all() or not excluded.any()):
        excluded = None
    included = grid if excluded is None else grid.take(~excluded)
    missing = {
        name: MissingCodes.of((*options.missing, *request.usual.missing), options.decimal or guess or ".")
        for name, request in requests.items()
    }
    steps = np.linspace(0, 1, 2 * len(names) + 1).tolist()
    progress_steps = (subtask_progress(on_progress, start, stop) for start, stop in pairwise(steps))
    parsers = [
        _ColumnParser(name, included.column(j), missing[name], requests[name], next(progress_steps))
        for j, name in names.items()
    ]
    rules = DecimalRules(included, options.separator, options.conventions)
    found = options.decimal or guess or rules.of_table([parser.counts for parser in parsers])
    decimal = found or "."

    columns = []
    for (j, name), parser, step in zip(names.items(), parsers, progress_steps, strict=True):
        step(0)
        mark, times = decimal, parser.read_times(options)
        if times is not None:
            column = parser.to_times(times)
        elif parser.is_numeric:
            mark = options.decimal or rules.of_column(parser.counts, decimal)
            column = parser.to_numeric(mark, step)
            _check_percentages(column, parser.counts, included)
            conventions = replace(column.conventions, decimal=found and mark, separator=options.separator)
            column = parser.with_spellings(replace(column, conventions=conventions))
        else:
            column = parser.to_text()
        if excluded is not None:
            cells = missing[name].mask(grid.column(j).take(excluded))
            column = _insert_excluded(column, cells, excluded, mark, times)
            if (
                requests[name].is_spare and (column.gaps[excluded] & cells.filled).any()
            ):  # a word, as Total is
                column = text_column(name, missing[name].mask(grid.column(j)), merge=False)
        columns.append(parser.with_final_kind(column))
    return columns, decimal


class _ColumnParser:
    """Converts the cells of one column."""

    def __init__(
        self,
        name: str,
        cells: Cells,
        missing: MissingCodes,
        request: Request,
        on_progress: ProgressCallback,
    ) -> None:
        self._name, self._missing, self._request = name, missing, request
        self._keep, self._declared = request.keep, request.kind
        self._cells = missing.mask(cells)
        self._declared_gaps = int(cells.filled.sum() - self._cells.filled.sum()) if missing.texts else 0
        bare, unit = strip_unit(self._cells)
        self.counts = TypeCounts(bare, on_progress)
        self._units = distinct_units([unit, *sorted({g.format.symbol for g in self.counts.groups})])
        self._as_text = (request.is_spare or self._declared == "category") and bool(self.counts.words or unit)

    @property
    def is_numeric(self) -> bool:
        """Whether the cells are numbers in at most one unit. An empty column counts as numeric."""
        if self._declared == "number":
            return (self.counts.numbers > 0 and len(self._units) < 2) or not self._cells.filled.any()
        if self._as_text or (self._declared == "category" and self._units):  # words are no gaps here
            return False
        return (self.counts.is_numeric and len(self._units) < 2) or not self._cells.filled.any()

    def read_times(self, options: ReadOptions) -> Times | None:
        """Read the cells as dates or durations, if that is what they are."""
        if self.counts.is_numeric or self._as_text or self._declared == "category":
            return None
        declared = self._declared if self._declared in ("date", "duration") else None
        return read_times(self._name, self._cells, options, declared, self._request.usual)

    def to_times(self, times: Times) -> Column:
        if times.ambiguity:  # the column stays text, and stops nothing until it is used
            text = text_column(self._name, self._cells, merge=False)
            return replace(text, notes=(times.ambiguity,), ambiguity=times.ambiguity)
        notes = (*self._declared_note(self._declared_gaps), *times.notes)
        return Column(
            self._name,
            times.values,
            strays=times.strays,
            notes=notes,
            declared_kind=times.kind,
            conventions=Conventions(dates=times.dates, last_year=times.last_year, durations=times.durations),
        )

    def with_spellings(self, column: Column) -> Column:
        """Remember how numbers such as 01234 were written, unless the user said that they are quantities."""
        if self._declared not in (None, "category"):
            return column
        may_guess = not (self._keep or self._request.like or self._declared)
        return with_spellings(column, self._cells, may_guess=may_guess)

    def with_final_kind(self, column: Column) -> Column:
        """Give a converted column the kind that the user chose, or make dates of numbers like 20240131."""
        declared, like = self._declared, self._request.like
        missing = tuple(sorted(self._missing.texts))
        conventions = replace(column.conventions, missing=missing, chosen_kind=declared, kept=self._keep)
        column = replace(column, conventions=conventions)
        is_number = self._units or (like is not None and like.kind == "number")
        if declared is None and (self._keep or is_number or is_row_counter(column)):
            return column
        may_be_dates = declared in (None, "date") and column.kind == "number"
        if may_be_dates and (found := numbers_as_dates(self._name, column.numbers, declared=bool(declared))):
            days, note = found
            guesses = column.guesses if declared else (*column.guesses, note)
            notes = (*column.notes, note)
            return replace(
                column, values=days, labels=None, declared_kind="date", notes=notes, guesses=guesses
            )
        if declared is None or declared == column.kind != "category":
            return column
        if declared == "category":
            return replace(column.as_classes(), declared_kind=declared)
        if column.ambiguity:
            raise AmbiguousDates(column.ambiguity)
        if column.labels is None and (declared != "date" or column.gaps.all()):
            return replace(column, declared_kind=declared)
        if len(units := units_in(column.labels or ())) > 1:
            raise DataError(
                f"{quoted(self._name)} mixes the units {listed(units)}, and linviz converts none."
            )
        example = quoted(column.text(int(column.gaps.argmin())))
        raise DataError(f"{quoted(self._name)} cannot be read as {declared}s: it holds {example}.")

    def to_text(self) -> Column:
        column = text_column(self._name, self._cells, merge=not self._keep, known=self._request.known_labels)
        notes = [*self._declared_note(self._declared_gaps), *column.notes]
        if self._as_text or self._declared == "category":
            return replace(column, notes=tuple(notes))
        labels = (column.labels or ())[:MAX_LABELS]
        if self.counts.is_numeric:
            notes.append(f"{quoted(self._name)} was read as text: it mixes the units {listed(self._units)}.")
        elif self.counts.numbers > self.counts.words:
            words = listed(self._words(), 3)
            notes.append(f"{quoted(self._name)} was read as text: too many cells are not numbers ({words}).")
        elif 2 * len(dressed := list(filter(_FRACTION.search, labels))) > len(labels):
            example = quoted(dressed[0])
            notes.append(
                f"{quoted(self._name)} was read as text: cells such as {example} are not plain numbers."
            )
        return replace(column, notes=tuple(notes))

    def to_numeric(self, decimal: str, on_progress: ProgressCallback) -> Column:
        name, counts = quoted(self._name), self.counts
        values = counts.values(decimal, on_progress)
        notes = [] if counts.numbers else [f"{name} has no values."]
        if counts.words:
            notes.append(
                plural(
                    counts.words,
                    "{name} has {count} gap where words stood: {words}.",
                    "{name} has {count} gaps where words stood: {words}.",
                    name=name,
                    words=listed(self._words()),
                )
            )
        if self._units:
            self._request.check_unit(self._units[0])
            self._request.check_not_percentages(self._units[0], values)
            notes.append(f"The numbers in {name} were read without their {listed(self._units)}.")
        else:
            self._request.check_not_shares(values)
        if counts.ambiguous:
            row = counts.first_row(counts.ambiguous)
            if decimal not in (text := counts.cells.text(row)):
                notes.append(f"In {name}, {quoted(text)} was read as {values[row]:.15g}.")

        declared = self._declared_gaps
        if self._missing.numbers:  # in another spelling, such as 77,0
            is_code = np.isin(values, self._missing.numbers)
            values, declared = np.where(is_code, np.nan, values), declared + int(is_code.sum())
        notes += self._declared_note(declared)

        guesses, codes = [], []
        may_guess = not self._keep and self._declared != "category"
        if may_guess and (codes := self._request.gap_codes(values, positive=not self._units)):
            is_code = np.isin(values, codes)
            values = np.where(is_code, np.nan, values)
            guesses.append(
                plural(
                    int(is_code.sum()),
                    "{name} has {count} gap where {codes} stood, far outside its other values.",
                    "{name} has {count} gaps where {codes} stood, far outside its other values.",
                    name=name,
                    codes=listed(list(map(number_name, codes))),
                )
            )
        return Column(
            self._name,
            values,
            strays=tuple(self._words()[:5]),
            notes=(*notes, *guesses),
            guesses=tuple(guesses),
            conventions=Conventions(unit=next(iter(self._units), None), gap_codes=tuple(codes)),
        )

    def _words(self) -> list[str]:
        return list(dict.fromkeys(self.counts.cells.texts[self.counts.is_word].tolist()))

    def _declared_note(self, count: int) -> list[str]:
        if not count:
            return []
        codes = listed(sorted(self._missing.texts))
        return [
            plural(
                count,
                "{name} has {count} gap from the codes for a gap ({codes}).",
                "{name} has {count} gaps from the codes for a gap ({codes}).",
                name=quoted(self._name),
                codes=codes,
            )
        ]


def _insert_excluded(
    column: Column, cells: Cells, excluded: Mask, decimal: str, times: Times | None
) -> Column:
    """Lengthen a column of the included rows by the `cells` of the excluded ones."""
    values = np.empty(len(excluded), dtype=column.values.dtype)
    values[~excluded] = column.values
    if column.labels is None and times is not None:
        values[excluded] = times.parse(np.array(list(map(cells.text, range(len(cells.codes)))), dtype=object))
        return replace(column, values=values)
    if column.labels is None:
        numbers = cells.numbers.copy()
        for row in np.flatnonzero(cells.codes != NO_TEXT).tolist():
            number = parse_number(split_unit(cells.text(row))[0], decimal)
            numbers[row] = np.nan if number is None else number
        values[excluded] = np.where(np.isinf(numbers), np.nan, numbers)
        return replace(column, values=values)

    code_of = {label: code for code, label in enumerate(column.labels)}
    texts = map(cells.text, range(len(cells.codes)))
    values[excluded] = [
        NO_LABEL
        if text in GAPS and text not in code_of
        else code_of.setdefault(unescape_cell(text), len(code_of))
        for text in texts
    ]
    return column.with_codes(values, list(code_of))


def _check_percentages(column: Column, counts: TypeCounts, grid: Grid) -> None:
    """Refuse a bare 0.2 among percentages: 10% is read as 10, so it could be 0.2 or 20."""
    if signed := [group.codes for group in counts.groups if group.format.symbol in PERCENT_SIGNS]:
        is_signed = np.isin(counts.cells.codes, np.concatenate(signed))
        fractions = ~is_signed & (column.values > 0) & (column.values < 1)
        if fractions.any():
            row = int(fractions.argmax())
            raise DataError(
                f"{quoted(column.name)} holds percentages, but {counts.cells.text(row)} in row "
                f"{grid.lines[row]} has no % sign and could be a share. Write them all in one way."
            )
