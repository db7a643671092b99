"""`linviz fit`: from options to a Scene, and from its Result to whatever was asked for."""

from __future__ import annotations

import argparse
import csv
import json
import warnings
from collections.abc import Sequence
from dataclasses import fields, replace
from itertools import combinations
from pathlib import Path
from typing import get_args

from linviz.analysis.notes import notes
from linviz.analysis.programs import LANGUAGES, program
from linviz.analysis.report import as_json, as_text
from linviz.analysis.result import Result, analyse
from linviz.console import print_error, print_output
from linviz.data.column_selection import find_column
from linviz.data.errors import DataError
from linviz.data.reading import AmbiguousTable, ReadOptions, read_table
from linviz.data.reading.options import ENCODINGS, Table
from linviz.scene.atomic import atomic_write
from linviz.scene.display import PLOT_VIEWS
from linviz.scene.filters import parse_filter
from linviz.scene.new_scenes import declared_classes, scene_of_table, with_columns
from linviz.scene.overwriting import protect_inputs, same_file
from linviz.scene.project import Project, Step
from linviz.scene.project_file import SUFFIX, is_project, load_project, save_project
from linviz.scene.question_edits import check_rows, with_formula, with_reference
from linviz.scene.scene import Scene, Split
from linviz.scene.validation import MAX_TEST_SHARE, threshold_suits
from linviz.solver import MODELS, Optimizer, Reduction, Settings, SolverError, Targets, validate

REFUSED = 2


class _Parser(argparse.ArgumentParser):
    def print_help(self, file: object = None) -> None:
        print_output(self.format_help().rstrip("\n"))  # argparse would ignore a full disk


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
    add = parser.add_argument_group("model").add_argument
    add("--model", choices=MODELS, metavar="NAME", help=f"{', '.join(MODELS)} (default: {Settings().model})")
    add("--positive", metavar="CLASS", help="the positive class; with three or more, against the rest")
    add("--threshold", type=float, metavar="T", help="on the probability or the score, as the model has it")
    add("--degree", type=int, metavar="D", help="of the polynomial")
    add("--l2", type=float, metavar="LAMBDA", help="adds (λ/2)‖w‖² to the summed loss")
    add("--cost", type=float, metavar="C", help="of a point inside the margin")
    add("--no-intercept", dest="intercept", action="store_const", const=False, help="fix b = 0")
    add("--standardize", action="store_const", const=True, help="penalise and descend on standardised terms")
    add("--targets", choices=get_args(Targets), help="the numbers that least squares fits to the classes")
    add = parser.add_argument_group("training").add_argument
    add("--optimizer", choices=get_args(Optimizer))
    add("--learning-rate", type=float, metavar="R")
    add("--epochs", type=int, metavar="N")
    add("--reduction", choices=get_args(Reduction), help="descend on the mean or the sum of the losses")
    add("--batch-size", type=int, metavar="N")
    add("--seed", type=int, metavar="N", help="of the order in which points come")
    add("--test-share", type=float, metavar="S", help="hold out this share of the rows, such as 0.3")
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
    output = parser.add_argument_group("output")
    printed = output.add_mutually_exclusive_group().add_argument
    printed("--json", action="store_true", help="print the result as JSON, at full precision")
    printed("--code", choices=LANGUAGES, help="print a program that reproduces the fit")
    output.add_argument("--output", type=Path, metavar="FILE", help="write what would be printed, in UTF-8")
    output.add_argument("--plot", type=Path, metavar="OUT", help="write a figure: .png, .svg or .pdf")
    output.add_argument("--view", choices=PLOT_VIEWS, help="what --plot draws (default: plane)")
    output.add_argument("--save", type=Path, metavar="OUT.linviz", help="write the scene as a project")
    return parser


def fit_command(arguments: Sequence[str]) -> int:
    words = list(arguments)
    if "--threshold" in words[:-1]:  # argparse would take -1e-3 for an option
        at = words.index("--threshold")
        words[at : at + 2] = ["=".join(words[at : at + 2])]
    try:
        _run(_parser().parse_args(words))
    except (DataError, SolverError) as error:
        advice = (
            " See --decimal, --separator, --header and --sheet." if isinstance(error, AmbiguousTable) else ""
        )
        print_error(f"linviz fit: {error}{advice}")
        return REFUSED
    return 0


def _run(options: argparse.Namespace) -> None:
    _check_outputs(options)
    project = load_project(options.file) if is_project(options.file) else None
    scene = _scene(options, project)
    result = analyse(replace(scene, my_line=None))
    _check(result, options)
    if options.code:
        printed = program(result, options.code).text
    else:
        printed = json.dumps(as_json(result), allow_nan=False) if options.json else as_text(result)
    if options.plot:
        from linviz.plots.export import FigureExport  # matplotlib takes longer to load than most fits take

        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        FigureExport.of(analyse(scene) if scene.my_line else result, options.view or "plane").save(
            options.plot
        )
    if options.save:
        save_project(_with_scene(project, scene), options.save)
    printed = printed.rstrip("\n")
    if options.output:
        with atomic_write(options.output) as stream:
            stream.write(f"{printed}\n".encode(errors="backslashreplace"))
    else:
        print_output(printed)


def _check_outputs(options: argparse.Namespace) -> None:
    if options.view and not options.plot:
        raise DataError("--view says what --plot draws, so it needs --plot.")
    if options.save and not is_project(options.save):
        raise DataError(f"--save writes a project, so its name must end in {SUFFIX}.")
    outputs = {name: path for name in ("output", "plot", "save") if (path := getattr(options, name))}
    for name, path in outputs.items():
        if not (name == "save" and is_project(options.file)):  # a project may be updated in place
            protect_inputs(path, [options.file])
    for one, other in combinations(outputs, 2):
        if same_file(outputs[one], outputs[other]):
            raise DataError(f"--{one} and --{other} name the same file. Give each its own.")


def _with_scene(project: Project | None, scene: Scene) -> Project:
    """Return the project to save. A lesson stays whole, with `scene` as the attempt at its first step."""
    if project is None:
        return Project((Step(scene),))
    first, *rest = project.steps
    if project.is_lesson:
        first = replace(first, attempt=None if scene == first.scene else scene)
    else:
        first = replace(first, scene=scene, attempt=None)
    return replace(project, steps=(first, *rest))


def _scene(options: argparse.Namespace, project: Project | None) -> Scene:
    given = {f.name: value for f in fields(Settings) if (value := getattr(options, f.name, None)) is not None}
    positive = given.pop("positive", None)
    reading = ReadOptions(**{f.name: getattr(options, f.name) for f in fields(ReadOptions)})
    reading = replace(reading, missing=tuple(options.missing or ()), keep=tuple(options.keep or ()))
    if project is not None:
        if reading != ReadOptions():
            raise DataError("The options for reading a table do not apply to a project.")
        step = project.steps[0]
        saved = step.attempt or step.scene
        scene = _with_question(saved.with_settings(**given), options).reconciled_with(saved)
    else:
        _check_options(Settings(**given), options)
        table = read_table(options.file, reading)
        scene = _with_question(scene_of_table(table, Settings(**given)), options, table)
    _check_options(scene.settings, options)
    if positive is not None:
        scene = scene.with_settings(positive=_class_named(scene, positive))
    if options.test_share is not None:
        if not 0 <= options.test_share <= MAX_TEST_SHARE:
            raise DataError(f"--test-share must be from 0 to {MAX_TEST_SHARE}.")
        scene = replace(scene, split=Split(options.test_share, scene.split.seed))
    if options.threshold is not None:
        if not threshold_suits(scene, options.threshold):
            wanted = (
                "a probability between 0 and 1" if scene.model.scale == "probability" else "a finite number"
            )
            raise DataError(
                f"--threshold must be {wanted} for {scene.settings.model}, not {options.threshold}."
            )
        scene = replace(scene, threshold=options.threshold)
    return scene


def _with_question(scene: Scene, options: argparse.Namespace, table: Table | None = None) -> Scene:
    """Apply the options that say what is predicted, from what and on which rows. A project has no `table`."""
    if options.where is not None:  # first, since only the rows that pass give a category its levels
        where = parse_filter(options.where, scene.data) if options.where.strip() else None
        scene = replace(scene, specification=replace(scene.specification, where=where))
    if options.formula is not None:
        if options.features is not None or options.target is not None:
            raise DataError("--formula stands in for --target and --features, so give one or the other.")
        scene = with_formula(scene, options.formula)
        if options.intercept is False:
            scene = scene.with_settings(intercept=False)
    elif table is None:
        scene = _with_project_columns(scene, options)
    else:
        features = _features(scene, options.features)
        declared = declared_classes(table) if scene.model.is_classifier else None
        scene = with_columns(
            scene, features, options.target or (None if declared in (features or ()) else declared)
        )
    check_rows(scene)
    for pair in options.reference or ():
        column, equals, level = pair.partition("=")
        if not equals:
            raise DataError(f"--reference takes COLUMN=LEVEL, not “{pair}”.")
        scene = with_reference(scene, find_column(scene.data, column.strip()), level.strip())
    return scene


def _features(scene: Scene, listed: str | None) -> list[str] | None:
    if listed is None:
        return None
    names = [listed] if listed in scene.data.names else next(csv.reader([" ".join(listed.splitlines())]), [])
    if not names:
        raise DataError("--features names no column.")
    return [find_column(scene.data, name) for name in names]


def _with_project_columns(scene: Scene, options: argparse.Namespace) -> Scene:
    features, target = _features(scene, options.features), options.target
    if features is None and target is None and scene.target is not None:
        return scene
    if target is not None:
        target = find_column(scene.data, target)
    elif scene.target not in (features or ()):
        target = scene.target
    return with_columns(scene, features or [name for name in scene.features if name != target], target)


def _check_options(settings: Settings, options: argparse.Namespace) -> None:
    model = MODELS[settings.model]
    allowed = {"model", *model.options_in_use(settings), *(["threshold"] if model.is_classifier else [])}
    for name in ("threshold", *(field.name for field in fields(Settings))):
        if name not in allowed and getattr(options, name, None) is not None:
            flag = "--no-intercept" if name == "intercept" else f"--{name.replace('_', '-')}"
            lacking = (
                f"--optimizer {settings.optimizer}" if name in model.options else f"--model {model.name}"
            )
            raise DataError(f"{flag} does not apply to {lacking}.")


def _class_named(scene: Scene, wish: str) -> str:
    present = [name for name, count in zip(scene.classes, scene.class_counts, strict=True) if count]
    name = (
        wish
        if wish in present
        else scene.class_column and scene.data[scene.class_column].label_like(wish.strip())
    )
    if name is None or name not in present:
        raise DataError(f"There is no class “{wish}”. The classes are {', '.join(present)}.")
    return name


def _check(result: Result, options: argparse.Namespace) -> None:
    if result.shown is None:
        cause = f"{result.status}: {result.message} The target is “{result.scene.target}”."
        raise DataError(" ".join([cause, *notes(result)]))
    if options.positive is not None and result.scene.settings.positive not in result.shown.classes:
        raise DataError(f"Class “{options.positive}” has no training row, so it cannot be the positive one.")
    if options.targets is not None:
        validate(result.rows.train, result.shown.settings)
    if options.threshold is not None and result.threshold is None:
        raise DataError("With a score for each class there is no threshold. --positive picks one class.")
