"""Where linviz keeps a user's settings, recovery files and log."""

import os
from pathlib import Path
from typing import cast

from PySide6.QtCore import QSettings, QStandardPaths

HOME_VARIABLE = "LINVIZ_HOME"
_MAX_RECENT = 10


def data_folder() -> Path:
    """Return the folder that holds the user's preferences, recovery files and log."""
    usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get(HOME_VARIABLE) or Path(usual, "linviz"))


def preferences() -> QSettings:
    """Return the user's stored preferences."""
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    """Return the files that were opened most recently."""
    return [Path(name) for name in cast(list[str], preferences().value("recent", [], list))]


def remember_file(path: Path) -> None:
    """Put a file at the top of the recent files."""
    preferences().setValue("folder", str(path.absolute().parent))  # where the next dialog starts
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    preferences().setValue("recent", [str(recent) for recent in paths][:_MAX_RECENT])
