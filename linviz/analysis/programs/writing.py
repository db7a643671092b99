"""Filling in the templates of resources/programs."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, TextIO

import numpy as np

from linviz.analysis.feature_map import variable_name
from linviz.analysis.programs.frames import Frame
from linviz.analysis.programs.languages import LANGUAGES
from linviz.analysis.programs.planning import Plan
from linviz.analysis.programs.support import check_supported, fits_by_formula
from linviz.analysis.programs.syntax import csv_lines
from linviz.analysis.programs.table import TrainingTable
from linviz.analysis.result import Result
from linviz.data.errors import DataError
from linviz.folders import RESOURCES
from linviz.scene.display import COLOURS, SHAPES
from linviz.solver.classes import number_name

if TYPE_CHECKING:
    from jinja2 import Environment

MAX_INLINE_ROWS = 500
_FIRST_EAST_ASIAN = "\u2e80"
_MATLAB_SHAPES = dict(zip(SHAPES, "os^dv+xh<p", strict=True))
_R_SHAPES = dict(zip(SHAPES, (21, 22, 24, 23, 25, 3, 4, 10, 7, 8), strict=True))


@dataclass(frozen=True)
class Program:
    """The source code of an exported program, and the table that it reads, if any."""

    text: str
    table: Callable[[TextIO], None] | None  # writes the file that the program reads, if it reads one


def program(result: Result, language: str, data_file: str | None = None) -> Program:
    """Write a program that fits the training rows again, draws the fit and prints its weights.

    A large table is read from `data_file`, beside the program; with no name, every table is inline.
    Raises DataError if there is no fit, or if the language has no counterpart of it.
    """
    if language not in LANGUAGES:
        raise DataError(f"There is no language {language}. The languages are {', '.join(LANGUAGES)}.")
    if result.fit is None or not result.fit.is_fitted:
        raise DataError(f"There is no fit to write a program for. {result.message}")
    plan = Plan(result.fit, result.rows, LANGUAGES[language])
    with np.errstate(all="ignore"):
        check_supported(plan)
        by_formula = fits_by_formula(plan)
        table = TrainingTable.of(result, binomial=by_formula and not plan.settings.balance)
        frame = _frame(plan, table, by_formula)
        large = len(table) > MAX_INLINE_ROWS
        beside = data_file if large else None
        # A file counts classes from 0 in every language, so that programs in two languages can share it.
        first_class = 0 if beside or frame else plan.language.syntax.first_index
        template = _environment(language).get_template("frame.j2" if frame else "matrix.j2")
        text = template.render(
            _fitting(plan, frame, by_formula) | _drawing(result, plan, table, frame),
            language=language,
            table=table,
            data=table.matrix(first_class),
            large=large,
            data_file=beside,
            outcome=result.scene.specification.outcome,
            held_out=result.rows.n_held_out,
            rows_left_out=bool(result.rows.unused),
            other_on_screen=result.is_manual or result.step is not None,
        )
    return Program(re.sub(r"\n{4,}", "\n\n\n", text), table.write if beside else None)


def _frame(plan: Plan, table: TrainingTable, by_formula: bool) -> Frame | None:
    """The data frame that the program works on; None if it works on a matrix of numbers."""
    dialect = plan.language.formulas[plan.solver.template] if by_formula else plan.language.dialect
    if dialect is None or (not by_formula and plan.scaling.origin is not None):
        return None
    return Frame(table, plan.rows.feature_map, plan.fit.basis.monomials, dialect)


def _fitting(plan: Plan, frame: Frame | None, by_formula: bool) -> dict[str, Any]:
    fit, scaling, monomials = plan.fit, plan.scaling, plan.fit.basis.monomials
    penalty, repeated = fit.objective.penalty, plan.repeats_rows(by_formula)
    has_terms = frame is None and bool(monomials.categorical or not fit.is_linear)
    has_weights = plan.rows.train.row_weights is not None and not repeated
    return {
        "plan": plan,
        "fit": fit,
        "frame": frame,
        "settings": plan.settings,
        "solver": plan.solver,
        "scaling": scaling,
        "regression": not fit.model.is_classifier,
        "per_class": fit.per_class,
        "probability": fit.model.scale == "probability",
        "classes": fit.classes,
        "intercept": plan.settings.intercept,
        "l1": penalty.l1,
        "l2": penalty.l2,
        "penalty_follows_scaling": scaling.kind == "standardised" and not penalty.standardized,
        "repeated": repeated,
        "has_weights": has_weights,  # the table's column of weights is used as such
        "weighted": has_weights or plan.settings.balance,
        "has_terms": has_terms,  # the program makes its terms from X
        "variables": ["x"] if monomials.features == 1 else [f"x{i + 1}" for i in range(monomials.features)],
        "F": "X" if not has_terms and scaling.kind == "plain" else "Phi",
        "t": "targets" if fit.model.is_classifier else "y",
    }


def _drawing(result: Result, plan: Plan, table: TrainingTable, frame: Frame | None) -> dict[str, Any]:
    scene, fit, outcome = result.scene, plan.fit, result.scene.specification.outcome
    assert outcome is not None
    styles = [scene.class_styles[code] for code in result.rows.class_codes]
    colours = [style.colour for style in styles] or [COLOURS[0]]
    shapes = [style.shape for style in styles]
    names = "".join(name for column in table.columns for name in (column.name, *column.levels))
    threshold = fit.default_threshold if scene.threshold is None else scene.threshold
    return {
        "view": _frame_view(table, fit.per_class) if frame else _matrix_view(table),
        "features": [*map(variable_name, table.sources)],
        "target": variable_name(outcome),
        "has_boundary": fit.has_boundary,
        "threshold": threshold,
        "cut": None if fit.default_threshold is None else float(fit.cutoff(threshold)),
        "colours": colours,
        "rgb": [[round(level / 255, 2) for level in bytes.fromhex(colour[1:])] for colour in colours],
        "shapes": shapes,
        "matlab_shapes": [_MATLAB_SHAPES[shape] for shape in shapes],
        "r_shapes": [_R_SHAPES[shape] for shape in shapes],
        "has_dollar": "$" in names,
        "needs_east_asian_font": any(letter >= _FIRST_EAST_ASIAN for letter in names),
        "gnuplot_would_run_names": any(sign in names for sign in '\\"`\n'),
    }


def _matrix_view(table: TrainingTable) -> str:
    """Choose the plot of a program over a matrix, whose axes are the fit's variables."""
    views = ("outputs", "plane", "scores") if table.outcome.levels else ("curve", "fitted", "fitted")
    has_category = any(column.levels for column in table.features)
    return views[-1 if has_category else min(len(table.sources), 3) - 1]


def _frame_view(table: TrainingTable, per_class: bool) -> str:
    """Choose the plot of a program over a data frame, whose axes are the table's columns."""
    kinds = [column.kind for column in table.features]
    levels = [len(column.levels) for column in table.features if column.levels]
    if len(kinds) - len(levels) == 1 and len(levels) <= (not per_class) and sum(levels) <= len(COLOURS):
        return "curve"
    if not table.outcome.levels:
        return "fitted"
    return "plane" if kinds == ["number", "number"] else "scores"


@cache
def _environment(name: str) -> Environment:
    import jinja2

    language = LANGUAGES[name]
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([RESOURCES / "programs" / each for each in (*language.folders, "")]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    syntax = language.syntax
    environment.filters.update(
        number=number_name,
        numbers=syntax.numbers,
        text=syntax.text,
        texts=syntax.texts,
        rows=syntax.rows,
        monomials=syntax.monomials,
        transformed=syntax.transformed,
        lines=csv_lines,
    )
    return environment
