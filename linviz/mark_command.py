"""`linviz mark`: a lesson and a folder of hand-ins to a CSV of marks."""

import argparse
import io
from collections.abc import Sequence
from pathlib import Path

from linviz.analysis.marking import hand_ins, mark_files
from linviz.console import print_error, print_output
from linviz.data.errors import DataError
from linviz.scene.atomic import atomic_write_text
from linviz.scene.overwriting import protect_inputs
from linviz.scene.project_file import load_project


def mark_command(arguments: Sequence[str]) -> int:
    """Run the command, and return its exit status."""
    parser = argparse.ArgumentParser(
        prog="linviz mark", description="Mark each .linviz file in a folder, and print a CSV of the marks."
    )
    parser.add_argument("lesson", type=Path, metavar="LESSON", help="the teacher's file, with the answers")
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the students' files")
    parser.add_argument("--output", type=Path, metavar="FILE", help="write the CSV there, in UTF-8")
    options = parser.parse_args(arguments)
    try:
        _run(options.lesson, options.folder, options.output)
    except DataError as error:
        print_error(f"linviz mark: {error}")
        return 2
    return 0


def _run(lesson_path: Path, folder: Path, output: Path | None) -> None:
    lesson, paths = load_project(lesson_path), hand_ins(folder)
    if output is not None:
        protect_inputs(output, [lesson_path, *paths])
    table = mark_files(lesson, paths, lesson_path)
    if output is None:
        table.write_csv(printed := io.StringIO())
        print_output(printed.getvalue().removesuffix("\n"))
    else:
        with atomic_write_text(output) as stream:
            table.write_csv(stream)
