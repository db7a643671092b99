"""`linviz --self-check`: use the real window as a user would, to find what an installation lacks."""

from __future__ import annotations

import os
import pkgutil
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import TracebackType
from typing import Self

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QApplication, QMessageBox

import linviz
from linviz.gui.app import Application
from linviz.gui.checking.checks import CHECKS, CheckContext
from linviz.gui.user_files import HOME_VARIABLE
from linviz.gui.window import MainWindow


def _import_everything(_: CheckContext) -> None:
    for module in pkgutil.walk_packages(linviz.__path__, "linviz."):
        if module.name != "linviz.__main__":
            import_module(module.name)


class _Faults:
    """Errors in slots and on threads reach no caller, so they are gathered here."""

    def __init__(self) -> None:
        self._found: list[str] = []

    def __enter__(self) -> Self:
        sys.excepthook = self._note
        threading.excepthook = lambda args: self._note(args.exc_type, args.exc_value, args.exc_traceback)
        return self

    def __exit__(self, *_: object) -> None:
        """An error that ends the check is then printed as usual."""
        sys.excepthook, threading.excepthook = sys.__excepthook__, threading.__excepthook__

    def _note(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._found.append("".join(traceback.format_exception(kind, error, trace)))

    def during(self, step: Callable[[CheckContext], None], context: CheckContext) -> list[str]:
        try:
            step(context)
            context.mouse.wait_until_idle()
        except Exception:
            self._found.append(traceback.format_exc())
        for box in QApplication.topLevelWidgets():
            if isinstance(box, QMessageBox) and box.isVisible():
                self._found.append(f"The window said: {box.text()}")
                box.reject()
        found, self._found = self._found, []
        return list(dict.fromkeys(found))


def self_check() -> int:
    """Run every check on a real window, and return the exit status: 0 only if all of them passed."""
    with (
        tempfile.TemporaryDirectory(prefix="linviz-", ignore_cleanup_errors=True) as folder,
        _Faults() as faults,
    ):
        os.environ[HOME_VARIABLE] = str(Path(folder, "home"))
        application = Application()
        print(f"linviz {linviz.__version__}, Qt {qVersion()} on {application.platformName()}", flush=True)
        window = MainWindow()
        window.show()
        context, failures = CheckContext(window, Path(folder)), 0
        for title, step in {"Load every module": _import_everything, **CHECKS}.items():
            found = faults.during(step, context)
            failures += bool(found)
            print(f"{'FAILED' if found else 'ok':8}{title}", *found, sep="\n", flush=True)
        window.close_without_asking()
    print(f"{failures} of the checks failed." if failures else "Everything works.")
    return 1 if failures else 0
