"""A table as a data frame of R or pandas, and a fit's terms as expressions in its columns."""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from unicodedata import normalize

from linviz.analysis.feature_map import FeatureMap
from linviz.analysis.programs.syntax import PYTHON, R, Syntax
from linviz.analysis.programs.table import TableColumn, TrainingTable
from linviz.scene.specification import Variable
from linviz.solver import class_number
from linviz.solver.monomials import NUMERIC, Monomial, Monomials

# A column of one of these names would hide, or be taken for, something that the program needs.
_PYTHON_RESERVED = {*keyword.kwlist, "C", "I", "Intercept", "np", "self", "days_since_1970"}
_R_RESERVED = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_\w+_)?|data|class_weight"
    r"|row\.names|check\.rows|check\.names|fix\.empty\.names|stringsAsFactors"
    r"|(log|log10|sqrt|I|factor|as\.numeric|cbind|ifelse)\(.*"
)
_R_SYNTACTIC = re.compile(r"[A-Za-z][A-Za-z0-9_.]{0,99}")
_R_QUOTABLE = re.compile(r"[A-Za-z0-9][ -\[\]-_a-~]{0,99}")  # printable ASCII but for \ and `


def _ascii_identifier(name: str) -> str:
    words = re.findall(r"[A-Za-z0-9]+", normalize("NFKD", name).encode("ascii", "ignore").decode())
    joined = "_".join(words)[:100]
    return joined if joined[:1].isalpha() else f"column_{joined}".rstrip("_")


def _python_name(name: str) -> str:
    """Make a name safe for patsy and formulaic, which run a formula as Python."""
    is_safe = name.isidentifier() and re.fullmatch(r"[^\W_]\w*", name) and normalize("NFKC", name) == name
    safe = name if is_safe else _ascii_identifier(name)
    return f"{safe}_" if safe in _PYTHON_RESERVED else safe


def _r_name(name: str) -> str:
    is_safe = _R_QUOTABLE.fullmatch(name) and not _R_RESERVED.fullmatch(name)
    return name if is_safe else _r_syntactic_name(name)


def _r_syntactic_name(name: str) -> str:
    safe = name if _R_SYNTACTIC.fullmatch(name) else _ascii_identifier(name)
    return f"{safe}_" if _R_RESERVED.fullmatch(safe) else safe


def _r_symbol(name: str) -> str:
    return name if _R_SYNTACTIC.fullmatch(name) else f"`{name}`"


def _distinct(names: Iterable[str]) -> list[str]:
    """Number each name that has come before."""
    taken: dict[str, None] = {}
    for name in names:
        numbered = (f"{name}_{n}" if n > 1 else name for n in count(1))
        taken[next(each for each in numbered if each not in taken)] = None
    return list(taken)


@dataclass(frozen=True)
class FrameDialect:
    """How a library names the columns of a data frame, and how its expressions use them."""

    syntax: Syntax
    name: Callable[[str], str]  # from the user's name to the one in the frame
    symbol: Callable[[str], str]  # from that to an expression
    numbers: dict[str, str]  # by kind of column, the expression that gives linviz's numbers
    category: str = "{}"  # marks a category whose levels look like numbers


_PYTHON_DATES = dict.fromkeys(("date", "datetime"), "days_since_1970({})")
PANDAS = FrameDialect(PYTHON, str, lambda name: f"data[{PYTHON.text(name)}]", _PYTHON_DATES)
PATSY = FrameDialect(PYTHON, _python_name, str, _PYTHON_DATES, "C({})")
R_FORMULA = FrameDialect(
    R, _r_name, _r_symbol, {"date": "as.numeric({})", "datetime": "I(as.numeric({}) / 86400)"}, "factor({})"
)
RLM_FORMULA = replace(R_FORMULA, name=_r_syntactic_name)  # MASS::rlm fails on a name in backticks


def formula_gives_same_columns(feature_map: FeatureMap, monomials: Monomials) -> bool:
    """Whether R and statsmodels code the categories of these terms as linviz does.

    They keep the reference level in an interaction whose lower term is absent, and need two levels.
    """
    terms = {frozenset(term) for term in feature_map.expanded_terms(monomials)}
    lower = {term - {variable} for term in terms for variable in term if variable.categorical}
    return lower <= terms | {frozenset()} and all(len(levels) != 1 for levels in feature_map.levels)


@dataclass(frozen=True, eq=False)
class Frame:
    """A table and a fit's terms, written in one library's dialect."""

    table: TrainingTable
    feature_map: FeatureMap
    monomials: Monomials
    dialect: FrameDialect

    @cached_property
    def names(self) -> dict[TableColumn, str]:
        """Each column's name in the frame. Names that need no change are given out first."""
        wanted = {column: self.dialect.name(column.name) for column in self.table.columns}
        columns = sorted(wanted, key=lambda column: wanted[column] != column.name)
        return dict(zip(columns, _distinct(wanted[column] for column in columns), strict=True))

    def symbol(self, column: TableColumn) -> str:
        """The expression for a column."""
        return self.dialect.symbol(self.names[column])

    def value(self, variable: Variable, column: TableColumn | None = None) -> str:
        """The expression for a variable of the fit, or for one that is made from `column`."""
        column, syntax = column or self.table.sources[variable.base], self.dialect.syntax
        value = self.symbol(column)
        if variable.categorical:
            looks_numeric = all(class_number(level) is not None for level in column.levels)
            return self.dialect.category.format(value) if looks_numeric else value
        value = syntax.transformed(self.dialect.numbers.get(column.kind, "{}").format(value), variable)
        if variable.power == 1:
            return value
        return syntax.raised(f"({value})" if variable.transform == "inverse" else value, variable.power)

    def factor(self, variable: Variable, column: TableColumn | None = None) -> str:
        """The same for a formula, in which arithmetic needs I()."""
        value = self.value(variable, column)
        return f"I({value})" if variable.power > 1 or variable.transform == "inverse" else value

    @property
    def predictors(self) -> str:
        """The right side of the formula, with the terms that the degree adds written out."""
        terms = self.feature_map.expanded_terms(self.monomials)
        return " + ".join(":".join(map(self.factor, term)) for term in terms)

    @property
    def design_columns(self) -> dict[str, str]:
        """For each weight, its name and the expression for its column of the design matrix."""
        syntax = self.dialect.syntax

        def expression(variable: Variable, level: str | None) -> str:
            if level is None:
                return self.value(variable)
            return f"({self.value(variable)} == {syntax.text(level)})"

        products = (
            syntax.times.join(expression(*factor) for factor in self.feature_map.factors(monomial))
            for monomial in self.monomials.terms
        )
        return dict(zip(_distinct(self.feature_map.names(self.monomials)), products, strict=True))

    @property
    def patsy_names(self) -> list[str]:
        """What statsmodels calls each of linviz's weights."""
        feature_map = self.feature_map

        def name(monomial: Monomial) -> str:
            suffix = "[{}]" if feature_map.keeps_every_level(feature_map.term_of(monomial)) else "[T.{}]"
            return ":".join(
                self.factor(variable) + ("" if level is None else suffix.format(level))
                for variable, level in feature_map.factors(monomial)
            )

        return [*map(name, self.monomials.terms)]

    @property
    def r_positions(self) -> list[int]:
        """Where R puts each of linviz's weights among its own, counted from 0 without the intercept.

        R sorts terms by their number of variables. Within a term, the levels of the variable that comes
        first in the formula vary fastest.
        """
        feature_map = self.feature_map
        terms = feature_map.expanded_terms(self.monomials)
        appearance = [*dict.fromkeys(variable for term in terms for variable in term)]

        def place(monomial: Monomial) -> tuple[int, int, list[int]]:
            term = feature_map.term_of(monomial)
            levels = {feature_map.variables[j]: level for j, level in monomial if level != NUMERIC}
            slowest_first = sorted(levels, key=appearance.index, reverse=True)
            ranks = [self.table.sources[v].level_order.index(levels[v]) for v in slowest_first]
            return len(term), terms.index(term), ranks

        positions = {monomial: i for i, monomial in enumerate(sorted(self.monomials.terms, key=place))}
        return [positions[monomial] for monomial in self.monomials.terms]
