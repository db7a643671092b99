"""What `linviz fit` prints and writes."""

from __future__ import annotations

import argparse
import io
import json
import warnings
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING

from linviz.analysis.bootstrap import Bootstrap
from linviz.analysis.cross_validation import cross_validate
from linviz.analysis.new_rows import predict_new_rows, read_new_rows
from linviz.analysis.programs import program
from linviz.analysis.report import as_json, as_text
from linviz.analysis.result import Result, analyse
from linviz.console import print_error, print_output
from linviz.data.dataset import Dataset
from linviz.data.errors import DataError
from linviz.data.reading.source import Source
from linviz.data.writing import write_csv
from linviz.fit_command.arguments import flag, read_options
from linviz.scene.atomic import atomic_write
from linviz.scene.overwriting import protect_inputs, same_file
from linviz.scene.project import Project, Step
from linviz.scene.project_file import SUFFIX, is_project, save_project
from linviz.scene.scene import Scene

if TYPE_CHECKING:
    from linviz.plots.figure_options import FigureOptions


def write_outputs(options: argparse.Namespace, result: Result, scene: Scene, project: Project | None) -> None:
    """Write each output that was asked for. `result` is the fit of `scene` without its hand-placed line."""
    printed = _printed(options, result)
    if options.plot:
        from linviz.plots.export import FigureExport  # matplotlib takes longer to load than most fits take

        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        shown = analyse(scene) if scene.my_line else result
        FigureExport.of(shown, options.view or "plane", options=_figure_options(options)).save(options.plot)
    if options.save:
        save_project(_with_scene(project, scene), options.save)
    printed = printed.rstrip("\n")
    if options.output:
        with atomic_write(options.output) as stream:
            stream.write(f"{printed}\n".encode(errors="backslashreplace"))
    else:
        print_output(printed)


def _figure_options(options: argparse.Namespace) -> FigureOptions:
    from linviz.plots.figure_options import FigureOptions, parse_size

    size = FigureOptions.size if options.size is None else parse_size(options.size)
    return FigureOptions(
        size, title=options.title or "", line=not options.hide_line, greyscale=options.greyscale
    )


def _printed(options: argparse.Namespace, result: Result) -> str:
    new_rows = options.predict and predict_new_rows(result, _rows_to_predict(options, result.scene))
    if options.code:
        return program(result, options.code).text
    validation = None if options.folds is None else cross_validate(result)
    bootstrap = None if options.resamples is None else Bootstrap.of(result, options.resamples)
    if options.json:
        return json.dumps(as_json(result, new_rows, bootstrap, validation), allow_nan=False)
    if new_rows is None:
        return as_text(result, bootstrap, validation)
    for note in new_rows.notes:
        print_error(f"linviz fit: {note}")
    stream = io.StringIO()
    write_csv(stream, new_rows.columns)
    return stream.getvalue()


def _rows_to_predict(options: argparse.Namespace, scene: Scene) -> Dataset:
    try:
        return read_new_rows(Source(options.predict, read_options(options).for_another_table), scene)
    except DataError as error:
        raise DataError(f"“{options.predict.name}” could not be read for --predict. {error}") from error


def check_outputs(options: argparse.Namespace) -> None:
    """Refuse outputs that would overwrite the input or one another, before any work is done."""
    if options.view and not options.plot:
        raise DataError("--view says what --plot draws, so it needs --plot.")
    for name in ("size", "title", "greyscale", "hide_line"):
        if getattr(options, name) not in (None, False) and not options.plot:
            raise DataError(f"{flag(name)} changes the figure, so it needs --plot.")
    if options.plot:
        _figure_options(options)
    if options.predict and options.code:
        raise DataError("--predict and --code both print, so give one or the other.")
    for name in ("folds", "resamples"):
        if getattr(options, name) is not None and (options.code or (options.predict and not options.json)):
            raise DataError(f"--{name} adds to the report or the JSON, and neither would be printed.")
    if options.save and not is_project(options.save):
        raise DataError(f"--save writes a project, so its name must end in {SUFFIX}.")
    outputs = {name: path for name in ("output", "plot", "save") if (path := getattr(options, name))}
    for name, path in outputs.items():
        if not (name == "save" and is_project(options.file)):  # a project may be updated in place
            protect_inputs(path, [options.file])
        if options.predict:
            protect_inputs(path, [options.predict])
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
