"""Filling in the templates of resources/programs."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TextIO

import numpy as np

from linviz.analysis.programs.languages import LANGUAGES, Language
from linviz.analysis.programs.planning import Plan, plan
from linviz.analysis.programs.syntax import number
from linviz.analysis.result import Result
from linviz.arrays import Floats
from linviz.data.errors import DataError
from linviz.folders import RESOURCES
from linviz.scene.display import COLOURS, SHAPES

if TYPE_CHECKING:
    from jinja2 import Environment

MAX_INLINE_ROWS = 500
_ROWS_AT_ONCE = 10_000
_FIRST_EAST_ASIAN = "\u2e80"
_MATLAB_SHAPES = dict(zip(SHAPES, "os^dv+xh<p", strict=True))
_R_SHAPES = dict(zip(SHAPES, (21, 22, 24, 23, 25, 3, 4, 10, 7, 8), strict=True))


@dataclass(frozen=True)
class Program:
    """The source code of an exported program, and the table that it reads, if any."""

    text: str
    table: Callable[[TextIO], None] | None  # writes the file that the program reads, if it reads one


def program(result: Result, language: str, data_file: str | None = None) -> Program:
    """A program that fits the training rows again, draws the fit and prints its weights.

    A large table is read from `data_file`, beside the program; with no name, every table is inline.
    Raises DataError if there is no fit, or if the language has no counterpart of it.
    """
    if language not in LANGUAGES:
        raise DataError(f"There is no language {language}. The languages are {', '.join(LANGUAGES)}.")
    if result.fit is None or not result.fit.is_fitted:
        raise DataError(f"There is no fit to write a program for. {result.message}")
    if not result.scene.specification.is_plain:
        raise DataError("Programs cover numeric features only, with no category, transform or interaction.")
    chosen, train = LANGUAGES[language], result.rows.train
    planned = plan(result.fit, train, chosen)
    large = len(train.y) > MAX_INLINE_ROWS
    beside = data_file if large else None
    # A file counts classes from 0 in every language, so that programs in two languages can share it.
    first_class = chosen.syntax.first_index if result.fit.model.is_classifier and beside is None else 0
    data = np.column_stack([train.X, train.y + first_class])
    text = (
        _environment(chosen)
        .get_template("main.j2")
        .render(
            _fitting(planned) | _drawing(result, planned),
            language=language,
            data=data,
            large=large,
            data_file=beside,
            held_out=len(result.rows) - len(data),
            other_on_screen=result.is_manual or result.step is not None,
        )
    )
    return Program(re.sub(r"\n{4,}", "\n\n\n", text), None if beside is None else partial(_write_table, data))


def _fitting(plan: Plan) -> dict[str, Any]:
    fit, scaling = plan.fit, plan.scaling
    features = len(fit.powers[0])
    return {
        "plan": plan,
        "fit": fit,
        "settings": plan.settings,
        "recipe": plan.recipe,
        "scaling": scaling,
        "regression": not fit.model.is_classifier,
        "per_class": fit.per_class,
        "probability": fit.model.scale == "probability",
        "classes": fit.classes,
        "intercept": plan.settings.intercept,
        "l2": fit.objective.penalty.l2,
        "penalty_follows_scaling": scaling.kind == "standardised" and not fit.objective.penalty.standardized,
        "variables": ["x"] if features == 1 else [f"x{i + 1}" for i in range(features)],
        "F": "X" if fit.is_linear and scaling.kind == "plain" else "Phi",
        "t": "targets" if fit.model.is_classifier else "y",
    }


def _drawing(result: Result, plan: Plan) -> dict[str, Any]:
    scene, fit = result.scene, plan.fit
    looks = [scene.class_styles[code] for code in result.rows.class_codes]
    colours = [look.colour for look in looks] or [COLOURS[0]]
    shapes = [look.shape for look in looks]
    views = ("outputs", "plane", "scores") if fit.model.is_classifier else ("curve", "fitted", "fitted")
    names = "".join([*scene.features, scene.target or "", *fit.classes])
    threshold = fit.default_threshold if scene.threshold is None else scene.threshold
    return {
        "view": views[min(len(scene.features), 3) - 1],
        "features": scene.features,
        "target": scene.target or "y",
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


def _lines(data: Floats) -> str:
    return "".join(",".join(map(number, row)) + "\n" for row in data.tolist())


def _write_table(data: Floats, file: TextIO) -> None:
    """Write the data file that a program reads.

    The header is ours, so that no name of the user's reaches a spreadsheet or a parser.
    """
    file.write("".join(f"x{i}," for i in range(1, data.shape[1])) + "y\n")
    for first in range(0, len(data), _ROWS_AT_ONCE):
        file.write(_lines(data[first : first + _ROWS_AT_ONCE]))


@cache
def _environment(language: Language) -> Environment:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([RESOURCES / "programs" / name for name in (*language.folders, "")]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    syntax = language.syntax
    environment.filters.update(
        number=number,
        numbers=syntax.numbers,
        text=syntax.text,
        texts=syntax.texts,
        rows=syntax.rows,
        monomials=syntax.monomials,
        lines=_lines,
    )
    return environment
