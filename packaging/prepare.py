"""A bundle runs this first, after PyInstaller's own start-up hooks."""

import os
import sys
from pathlib import Path

from platformdirs import user_cache_path

# PyInstaller names a new folder at each start, where matplotlib would list the system's fonts again.
os.environ["MPLCONFIGDIR"] = str(user_cache_path("linviz", appauthor=False) / "matplotlib")

# A windowed program on Windows has no streams.
for name in ("stdout", "stderr"):
    if getattr(sys, name) is None:
        setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
