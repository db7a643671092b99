"""The coefficient table as the window lays it out: short rows, grouped under their category or class."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linviz.analysis.coefficient_text import Field, format_level, format_p
from linviz.analysis.coefficients import Coefficient, CoefficientTable, coefficient_table
from linviz.analysis.feature_map import term_name
from linviz.analysis.notation import is_symbol
from linviz.analysis.numbers import number
from linviz.analysis.result import Result
from linviz.progress import Progress
from linviz.solver.design import Design
from linviz.solver.monomials import NUMERIC

_LONGEST_EQUATION = 330  # characters; a longer one would push the scores out of sight


class GridRow(NamedTuple):
    cells: tuple[str, ...]
    key: int | None = None  # its position in the table's rows; None for a heading
    indented: bool = False


@dataclass(frozen=True)
class CoefficientGrid:
    table: CoefficientTable
    headings: tuple[str, ...]
    rows: tuple[GridRow, ...]


def shows_table(result: Result, equation: str) -> bool:
    """Whether the table takes the equation's place. Left to itself, it does so once there are many terms."""
    choice, variables = result.scene.display.weights_as, result.scene.specification.variables
    if choice != "auto":
        return choice != "equation"
    many = len(variables) > 2 or any(variable.categorical for variable in variables)
    return len(equation) > _LONGEST_EQUATION or (many and not all(map(is_symbol, variables)))


def coefficient_grid(result: Result) -> CoefficientGrid | None:
    """The weights as they are or, if the scene asks for it, standardised and sorted by size."""
    table = coefficient_table(result)
    if table is None:
        return None
    if result.scene.display.weights_as == "standardized":
        return _standardized(result, table)
    inferred = () if table.why_no_inference else (f"{format_level(table.level)} interval", "p")
    rows: list[GridRow] = []
    for key, (earlier, row) in enumerate(zip((None, *table.rows), table.rows, strict=False)):
        if row.class_name is not None and (earlier is None or earlier.class_name != row.class_name):
            assert result.shown is not None
            rows.append(GridRow((f"{row.class_name}, against {result.shown.output_classes[0]}",)))
        name, heading = _grouped_name(result, row)
        if heading and (earlier is None or (earlier.term, earlier.class_name) != (row.term, row.class_name)):
            rows.append(GridRow((heading,)))
        cells = (_interval(row), format_p(row.p)) if inferred else ()
        rows.append(GridRow((name, number(row.estimate), *cells), key, bool(heading)))
    return CoefficientGrid(table, ("term", "weight", *inferred), tuple(rows))


def _grouped_name(result: Result, row: Coefficient) -> tuple[str, str]:
    """A weight of a term with one category goes by its level, under the term's name and the reference."""
    if sum(variable.categorical for variable in row.term) != 1:
        return row.name, ""
    assert result.shown is not None
    feature_map, factors = result.rows.feature_map, result.shown.basis.monomials.terms[row.position]
    ((feature, level),) = (factor for factor in factors if factor.level != NUMERIC)
    name, label = term_name(row.term), feature_map.levels[feature][level]
    if feature_map.keeps_every_level(row.term):
        return label, name
    return label, f"{name}, against {feature_map.reference_level(feature_map.variables[feature])}"


def _interval(row: Coefficient) -> str:
    """Both ends, with as many digits as tell them apart."""
    if row.low is None or row.high is None:
        return number(None)
    size, width = max(abs(row.low), abs(row.high)), row.high - row.low
    digits = 2 + (min(int(math.log10(size / width)), 4) if width > 0 and size > width else 0)
    return f"{number(row.low, digits)} to {number(row.high, digits)}"


def _standardized(result: Result, table: CoefficientTable) -> CoefficientGrid:
    """Each weight times its term's standard deviation, the largest first."""
    deviations = _term_deviations(result)
    sized = [
        (row.estimate * deviations[row.position], key, row) for key, row in enumerate(table.rows) if row.term
    ]
    rows = (
        GridRow(
            (
                row.name if row.class_name is None else f"{row.class_name}: {row.name}",
                number(row.estimate),
                number(size),
            ),
            key,
        )
        for size, key, row in sorted(sized, key=lambda entry: -abs(entry[0]))
    )
    return CoefficientGrid(table, ("term", "weight", "standardised"), tuple(rows))


@np.errstate(all="ignore")
def _term_deviations(result: Result) -> list[float]:
    """The standard deviation of each term over the training rows, as `--standardize` takes it."""
    fit, problem = result.shown, result.rows.train
    assert fit is not None
    if not len(problem.y):
        return [math.nan] * len(result.term_names)
    design = Design(problem.X, fit.basis.monomials, True, Progress(), problem.row_weights)
    return list(design.term_deviations)


def grid_of_fields(fields: list[Field]) -> tuple[tuple[str, ...], tuple[GridRow, ...]]:
    """Headings and rows for a table with all its columns. Leading columns of text become one."""
    names = sum(field.is_text for field in fields)
    rows = zip(*(field.cells for field in fields), strict=True)
    headings = (fields[names - 1].heading, *(field.heading for field in fields[names:]))
    return headings, tuple(
        GridRow((": ".join(row[:names]), *row[names:]), key) for key, row in enumerate(rows)
    )
