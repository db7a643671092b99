"""The arguments of `linviz fit`. Those that are model settings come from the table of options."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, get_args

from linviz.analysis.programs import LANGUAGES
from linviz.console import print_output
from linviz.data.date_formats import DATE_ORDERS
from linviz.data.durations import DURATION_FORMATS
from linviz.data.kinds import Kind
from linviz.data.reading.options import ENCODINGS, ReadOptions
from linviz.scene.display import MAX_FOLDS, PLOT_VIEWS
from linviz.scene.row_weights import KINDS
from linviz.solver import MODELS, Settings
from linviz.solver.options import OPTIONS, Choices, Group, Switch, Whole
from linviz.solver.settings import DEFAULTS


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    """Parse what follows `linviz fit`. An option that is not given is None."""
    words = list(words)
    if "--threshold" in words[:-1]:  # argparse would take -1e-3 for an option
        at = words.index("--threshold")
        words[at : at + 2] = ["=".join(words[at : at + 2])]
    return _parser().parse_args(words)


def read_options(options: argparse.Namespace) -> ReadOptions:
    """Gather the arguments that say how to read a table."""
    given = {f.name: value for f in fields(ReadOptions) if (value := vars(options).get(f.name)) is not None}
    repeated: dict[str, Any] = {
        name: tuple(value) for name, value in given.items() if isinstance(value, list)
    }
    return ReadOptions(**given | repeated)


def flag(name: str) -> str:
    """Return the flag that changes a setting: --batch-size, or --no-intercept for one that starts on."""
    prefix = "--no-" if DEFAULTS.get(name) is True else "--"
    return prefix + name.replace("_", "-")


class _Parser(argparse.ArgumentParser):
    def print_help(self, file: object = None) -> None:
        print_output(self.format_help().rstrip("\n"))  # argparse would ignore a full disk

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="linviz fit",
        usage="%(prog)s FILE [options]",
        description="Fit a linear model to a table or a .linviz project.",
        epilog="Exit status: 0 with a fit of any status; 2 for too little data, a bad file, a bad option "
        "or output that cannot be written.",
        allow_abbrev=False,
    )
    parser.add_argument("file", type=Path, metavar="FILE")
    add = parser.add_argument_group("columns", "by name, or by position from 1").add_argument
    add("--features", metavar="A,B")
    add("--target", metavar="C")
    add("--formula", metavar="TEXT", help='in place of both, as in "log(y) ~ a * C(b) + I(a^2)"')
    add("--reference", action="append", metavar="COLUMN=LEVEL", help="of a category; can be repeated")
    add("--where", metavar="TEXT", help='use only the rows that pass, as in "a >= 6 and b != 5"')
    weights = parser.add_argument_group("row weights", "one at a time").add_mutually_exclusive_group()
    for name, kind in KINDS.items():
        weights.add_argument(flag(name), metavar="COLUMN", help=kind.help)
    model = parser.add_argument_group("model")
    add = model.add_argument
    add("--model", choices=MODELS, metavar="NAME", help=f"{', '.join(MODELS)} (default: {Settings().model})")
    add("--positive", metavar="CLASS", help="the positive class; with three or more, against the rest")
    add("--threshold", type=float, metavar="T", help="on the probability or the score, as the model has it")
    _add_options(model, "model", "shape")
    training = parser.add_argument_group("training")
    _add_options(training, "training")
    add = training.add_argument
    add("--test-share", type=float, metavar="S", help="hold out this share of the rows, such as 0.3")
    add = parser.add_argument_group("inference").add_argument
    add("--level", type=float, metavar="L", help="of confidence and prediction intervals (default: 0.95)")
    add(
        "--folds", type=_folds, metavar="K", help="cross-validate in K folds, from --seed; all leaves one out"
    )
    add("--resamples", type=int, metavar="B", help="bootstrap the fit this many times, from --seed")
    add = parser.add_argument_group(
        "reading a table", "each is worked out from the file if left out"
    ).add_argument
    add("--sheet", metavar="NAME")
    add(
        "--separator",
        type=lambda text: {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text),
        metavar="CHAR",
    )
    add("--decimal", choices=(".", ","), metavar="MARK")
    add("--encoding", choices=ENCODINGS, metavar="NAME", help=", ".join(ENCODINGS))
    add("--header", action=argparse.BooleanOptionalAction)
    add("--header-row", type=int, metavar="N", help="the row that names the columns, counted from 1")
    add("--missing", action="append", metavar="CODE", help="a value that stands for a gap; can be repeated")
    add(
        "--keep",
        action="append",
        metavar="COLUMN",
        help="guess no gap code and merge no labels in this column; can be repeated",
    )
    add("--dates", choices=DATE_ORDERS, help="the order in dates such as 01/02/2024, if no cell settles it")
    add("--durations", choices=DURATION_FORMATS, help="what a time such as 12:30 means")
    add(
        "--type",
        dest="types",
        action="append",
        type=_column_and_kind,
        metavar="COLUMN=KIND",
        help=f"read a column as one of {', '.join(get_args(Kind))}; can be repeated",
    )
    output = parser.add_argument_group("output")
    printed = output.add_mutually_exclusive_group().add_argument
    printed("--json", action="store_true", help="print the result as JSON, at full precision")
    printed("--code", choices=LANGUAGES, help="print a program that reproduces the fit")
    output.add_argument(
        "--predict", type=Path, metavar="FILE", help="print another table as CSV, with the fit's predictions"
    )
    output.add_argument("--output", type=Path, metavar="FILE", help="write what would be printed, in UTF-8")
    output.add_argument("--plot", type=Path, metavar="OUT", help="write a figure: .png, .svg or .pdf")
    output.add_argument("--view", choices=PLOT_VIEWS, help="what --plot draws (default: plane)")
    output.add_argument("--save", type=Path, metavar="OUT.linviz", help="write the scene as a project")
    add = parser.add_argument_group("figure", "for --plot").add_argument
    add("--size", metavar="WxH", help="in inches, such as 8x4.5, each from 2 to 30; or page, slide or column")
    add("--title", metavar="TEXT")
    add("--greyscale", action="store_true", help="black and white, with hatching and dashes")
    add(
        "--bands",
        choices=("none", "confidence", "prediction", "both"),
        help="on the plane (default for a table: confidence)",
    )
    add(
        "--jitter",
        action=argparse.BooleanOptionalAction,
        help="draw coinciding points a little apart (default: where most would be hidden)",
    )
    add("--hide-line", action="store_true", help="leave out the fit, and all that would give it away")
    return parser


def _folds(text: str) -> int | str:
    if text == "all":
        return text
    if not (text.isdecimal() and 2 <= int(text) <= MAX_FOLDS):
        raise argparse.ArgumentTypeError(f"write a whole number from 2 to {MAX_FOLDS:,}, or all")
    return int(text)


def _column_and_kind(text: str) -> tuple[str, str]:
    column, _, kind = text.rpartition("=")
    if not column or kind.strip() not in get_args(Kind):
        raise argparse.ArgumentTypeError(f"write COLUMN=KIND, with one of {', '.join(get_args(Kind))}")
    return column, kind.strip()


def _add_options(section: argparse._ArgumentGroup, *groups: Group) -> None:
    for name, option in OPTIONS.items():
        if option.group not in groups:
            continue
        add = partial(section.add_argument, flag(name), dest=name, help=option.help.replace("%", "%%"))
        if isinstance(option.values, Switch):
            add(action="store_const", const=not DEFAULTS[name])
        elif isinstance(option.values, Choices):
            add(choices=option.values.names)
        else:
            add(type=int if isinstance(option.values, Whole) else float, metavar=option.metavar)
