"""Deciding whether each column of a table holds numbers or text, and converting its cells."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from linviz.arrays import Mask
from linviz.data.dataset import Column
from linviz.data.errors import DataError
from linviz.data.grid import Grid
from linviz.data.labels import text_column
from linviz.data.survey import DecimalRules, Survey
from linviz.data.table import ReadOptions
from linviz.progress import Watch, part_of
from linviz.wording import counted, listed, quoted

_MOST_STRAYS = 5


def parse_columns(
    grid: Grid,
    names: Mapping[int, str],
    options: ReadOptions,
    watch: Watch,
    guess: str | None = None,
    excluded: Mask | None = None,
) -> tuple[list[Column], str]:
    """Convert the columns at the positions in `names`, and return them with the table's decimal mark.

    `guess` is the decimal mark that the top of the table suggested, where the user chose none.
    `excluded` marks rows, such as totals, that stay in the table but take no part in the fit.
    """
    steps = np.linspace(0, 1, 2 * len(names) + 1).tolist()
    watches = (part_of(watch, start, stop) for start, stop in pairwise(steps))
    surveys = [Survey(grid.column(j), next(watches)) for j in names]
    rules = DecimalRules(grid, options.separator)
    decimal = options.decimal or guess or rules.of_table(surveys) or "."

    columns = []
    for name, survey, step in zip(names.values(), surveys, watches, strict=True):
        step(0)
        if survey.is_numeric or not survey.cells.filled.any():
            mark = options.decimal or rules.of_column(survey, decimal)
            columns.append(_number_column(name, survey, mark, step))
            _check_percentages(columns[-1], survey, grid)
        else:
            notes = list[str]()
            column = text_column(name, survey.cells, notes)
            if survey.numbers > survey.words:
                words = listed(_words(survey), 3)
                notes.append(f"{quoted(name)} was read as text: too many cells are not numbers ({words}).")
            columns.append(replace(column, notes=tuple(notes)))
    return columns, decimal


def _words(survey: Survey) -> list[str]:
    return list(dict.fromkeys(survey.cells.texts[survey.is_word].tolist()))


def _number_column(name: str, survey: Survey, decimal: str, watch: Watch) -> Column:
    notes = [] if survey.numbers else [f"{quoted(name)} has no values."]
    values = survey.values(decimal, watch)
    strays = _words(survey)
    if strays:
        notes.append(
            f"{quoted(name)} has {counted(survey.words, 'gap')} where words stood: {listed(strays)}."
        )
    if symbols := sorted({group.spelling.symbol for group in survey.groups} - {""}):
        notes.append(f"The numbers in {quoted(name)} were read without their {listed(symbols)}.")
    if survey.doubtful:
        row = survey.first(survey.doubtful)
        text = survey.cells.text(row)
        if decimal not in text:
            notes.append(f"In {quoted(name)}, {quoted(text)} was read as {values[row]:.15g}.")
    return Column(name, values, strays=tuple(strays[:_MOST_STRAYS]), notes=tuple(notes))


def _check_percentages(column: Column, survey: Survey, grid: Grid) -> None:
    """10% is read as 10, so a bare 0.2 beside it could be 0.2 or 20."""
    if signed := [group.codes for group in survey.groups if group.spelling.symbol in ("%", "％")]:
        is_signed = np.isin(survey.cells.codes, np.concatenate(signed))
        fractions = ~is_signed & (column.values > 0) & (column.values < 1)
        if fractions.any():
            row = int(fractions.argmax())
            raise DataError(
                f"{quoted(column.name)} holds percentages, but {survey.cells.text(row)} in row "
                f"{grid.lines[row]} has no % sign and could be a share. Write them all in one way."
            )
