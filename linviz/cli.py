"""`linviz` opens the window, and `linviz fit` and `linviz mark` work without one."""

from __future__ import annotations

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from linviz import __version__
from linviz.qt_libraries import why_no_window
from linviz.quick_imports import skip_unused_import_work


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command that the arguments name, and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a redirected stream on Windows would lack ₁ and 合格
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Each branch imports its own: `fit` must not load Qt, and the window should not wait for the rest.
    if list(arguments[:1]) == ["fit"]:
        from linviz.fit_command import fit_command

        return fit_command(arguments[1:])
    if list(arguments[:1]) == ["mark"]:
        from linviz.mark_command import mark_command

        return mark_command(arguments[1:])

    parser = argparse.ArgumentParser(
        prog="linviz",
        description="Explore and teach linear models.",
        epilog="With no window, linviz fit FILE fits a file and linviz mark LESSON FOLDER marks homework. "
        "Each has its own --help.",
    )
    either = parser.add_mutually_exclusive_group().add_argument
    either("file", nargs="?", type=Path, metavar="FILE", help="a table, project or lesson to open")
    either("--self-check", action="store_true", help="try the application; exit 0 if all of it works")
    parser.add_argument("--version", action="version", version=f"linviz {__version__}")
    options = parser.parse_args(arguments)
    if problem := why_no_window():
        parser.exit(1, f"linviz: {problem}\n")

    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the window uses one; others would spin while it starts
    if options.self_check:
        skip_unused_import_work()
        from linviz.gui.checking.self_check import self_check

        return self_check()

    gc.disable()  # until the window is up: starting makes many objects, and nearly all of them last
    skip_unused_import_work()
    from linviz.gui.app import run

    return run(options.file)
