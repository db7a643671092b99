"""Starting the application."""

from __future__ import annotations

import gc
import logging
import os
import sys
import threading
import traceback
import warnings
from contextlib import closing, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from linviz import __version__
from linviz.gui.dialogs.messages import message_box, show_dialog
from linviz.gui.shutdown import ShutdownHandler
from linviz.gui.user_files import data_folder
from linviz.gui.window import MainWindow
from linviz.qt_fonts import provide_offscreen_fonts


class Application(QApplication):
    """The Qt application, which also hears of files that macOS asks it to open."""

    file_opened = Signal(object)

    def __init__(self) -> None:
        provide_offscreen_fonts()
        # macOS also sends each argument as a file to open, and Qt drops only those that it was given.
        # PySide crashes on one that is not Unicode.
        super().__init__([os.fsencode(argument).decode(errors="replace") for argument in sys.argv])
        self.setApplicationName("linviz")
        self.setApplicationVersion(__version__)
        self.setDesktopFileName("linviz")
        # A letter that no installed font has is drawn as a box; there is nothing more to tell.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):  # how macOS passes a file from Finder
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


class ErrorReporter(QObject):
    """Logs an unexpected error, tells the user, and copies their work for recovery at once."""

    _happened = Signal(str)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._showing = window, False
        self.log_file = data_folder() / "linviz.log"
        self._happened.connect(self._show_error, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = self.report
        threading.excepthook = lambda args: self.report(args.exc_type, args.exc_value, args.exc_traceback)

    def report(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        """Report an uncaught exception. Any thread may call this."""
        details = "".join(traceback.format_exception(kind, error, trace))
        with suppress(OSError):
            self.log_file.parent.mkdir(parents=True, exist_ok=True)
            with closing(RotatingFileHandler(self.log_file, "a", 1_000_000, 1, "utf-8")) as log:
                log.setFormatter(logging.Formatter(f"%(asctime)s linviz {__version__}\n%(message)s"))
                log.emit(logging.makeLogRecord({"msg": details}))
        self._happened.emit(details)

    @Slot(str)
    def _show_error(self, details: str) -> None:
        if self._showing:
            return
        self._showing = True
        self._window.files.recovery.catch_up()
        text = (
            "Something went wrong inside linviz. Your work is still here: please save it now.\n\n"
            f"The details are in {self.log_file}"
        )
        box = message_box(self._window, QMessageBox.Icon.Critical, text)
        box.setDetailedText(details)
        box.finished.connect(self._on_closed)
        show_dialog(box)

    @Slot()
    def _on_closed(self) -> None:
        self._showing = False


def run(path: Path | None) -> int:
    """Open the main window, with `path` in it if one is given, and run the event loop."""
    application = Application()
    window = MainWindow()
    ErrorReporter(window).install()
    ShutdownHandler(application, window.files.recovery)
    application.file_opened.connect(window.files.open)
    if path is not None:
        QTimer.singleShot(0, window, lambda: window.files.open(path))
    window.restore_session()
    window.show()
    gc.freeze()  # later collections pass over what starting made
    gc.enable()
    return application.exec()
