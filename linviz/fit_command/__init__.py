"""`linviz fit`: arguments to a Scene, the Scene to a Result, and the Result to outputs."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from dataclasses import replace

from linviz.analysis.notes import notes
from linviz.analysis.result import Result, analyse
from linviz.console import print_error
from linviz.data.errors import AmbiguousDates, AmbiguousTable, DataError
from linviz.fit_command.arguments import parse_arguments
from linviz.fit_command.guesses import guess_notes
from linviz.fit_command.outputs import check_outputs, write_outputs
from linviz.fit_command.scene import scene_from_arguments
from linviz.scene.project_file import is_project, load_project
from linviz.solver import SolverError, validate

REFUSED = 2


def fit_command(arguments: Sequence[str]) -> int:
    """Run the command, and return its exit status."""
    try:
        _run(parse_arguments(arguments))
    except (DataError, SolverError) as error:
        about_layout = isinstance(error, AmbiguousTable) and not isinstance(error, AmbiguousDates)
        advice = " See --decimal, --separator, --header and --sheet." if about_layout else ""
        print_error(f"linviz fit: {error}{advice}")
        return REFUSED
    return 0


def _run(options: argparse.Namespace) -> None:
    check_outputs(options)
    project = load_project(options.file) if is_project(options.file) else None
    scene = scene_from_arguments(options, project)
    guesses = guess_notes(scene, options) if project is None else []
    result = analyse(replace(scene, my_line=None, notes=(*scene.notes, *guesses)))
    _check_result(result, options)
    write_outputs(options, result, scene, project)


def _check_result(result: Result, options: argparse.Namespace) -> None:
    if result.shown is None:
        cause = f"{result.status}: {result.message} The target is “{result.scene.target}”."
        raise DataError(" ".join([cause, *notes(result)]))
    if options.positive is not None and result.scene.settings.positive not in result.shown.classes:
        raise DataError(f"Class “{options.positive}” has no training row, so it cannot be the positive one.")
    if options.targets is not None:
        validate(result.rows.train, result.shown.settings)
    if options.threshold is not None and result.threshold is None:
        raise DataError("With a score for each class there is no threshold. --positive picks one class.")
