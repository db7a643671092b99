"""What PyInstaller would collect and linviz does not use."""

import re
import subprocess
import sys
from pathlib import Path, PurePath

from system_libraries import SYSTEM_LIBRARIES

LegendEntry = tuple[
    str, str, str
]  # as PyInstaller lists a file: its place in the bundle, its source, its kind

UNUSED_MODULES = [
    *("scipy", "sklearn", "statsmodels", "pytest", "hypothesis", "openpyxl", "odf", "rich", "pygments"),
    *("setuptools", "pkg_resources", "distutils", "numpy.f2py", "numpy.testing", "pandas.io.formats.style"),
    *("tkinter", "sqlite3", "curses", "readline", "ssl", "_ssl", "_hashlib", "_uuid", "pydoc_data"),
    *("PIL._avif", "PIL._webp", "PIL._imagingcms", "PIL._imagingtk", "PIL.ImageTk", "PIL.ImageQt"),
    *("PySide6.QtNetwork", "PySide6.QtOpenGL", "PySide6.QtDBus", "matplotlib.pyplot"),
]
# By folder and name. Qt Widgets paints without OpenGL, and the portal gives native dialogs without GTK.
_USED_PLUGINS = re.compile(
    r"""platforms/(lib)?q(xcb|wayland|wayland-generic|windows|cocoa|offscreen)\.
    | platformthemes/libqxdgdesktopportal | platforminputcontexts/lib(compose|ibus)
    | wayland-shell-integration/libxdg-shell | wayland-decoration-client/
    | styles/ | iconengines/ | imageformats/(lib)?q(svg|gif|jpeg)\.""",
    re.VERBOSE,
)
_UNUSED_FILES = re.compile(r"PySide6/(Qt/)?translations/|opengl32sw\.dll|mpl-data/sample_data/|\.pyi$")


def _is_used(place: str) -> bool:
    place = PurePath(place).as_posix()
    if plugin := re.match(r"PySide6/(?:Qt/)?plugins/(.*)", place):
        return bool(_USED_PLUGINS.match(plugin[1]))
    return not _UNUSED_FILES.search(place)


def linked_libraries(binary: str | Path) -> list[str]:
    listing = subprocess.run(["objdump", "-p", binary], capture_output=True, text=True, check=True)
    return re.findall(r"NEEDED +(\S+)", listing.stdout)


def _linked_to(binaries: list[LegendEntry]) -> list[LegendEntry]:
    """Python, its extensions, Qt's plugins, and the libraries that they need and the system lacks."""
    libraries = {PurePath(entry[0]).name: entry for entry in binaries}
    kept = [
        entry for entry in binaries if entry[2] == "EXTENSION" or re.search("/plugins/|^libpython", entry[0])
    ]
    for _, source, _ in kept:  # it grows as it is read
        for name in linked_libraries(source):
            if name in SYSTEM_LIBRARIES:
                continue
            if name not in libraries:
                raise SystemExit(f"{source} needs {name}, which this machine lacks.")
            if libraries[name] not in kept:
                kept.append(libraries[name])
    return kept


def trimmed(
    binaries: list[LegendEntry], data: list[LegendEntry]
) -> tuple[list[LegendEntry], list[LegendEntry]]:
    files = [entry for entry in binaries + data if _is_used(entry[0])]
    binaries = [entry for entry in files if entry[2] in ("BINARY", "EXTENSION")]
    data = [entry for entry in files if entry[2] not in ("BINARY", "EXTENSION")]
    if sys.platform == "linux":
        binaries = _linked_to(binaries)
        places = {entry[0] for entry in binaries}
        data = [entry for entry in data if entry[2] != "SYMLINK" or entry[1] in places]
    return binaries, data


def strip_symbols(libraries: Path) -> None:
    """Only where debugging symbols weigh much. Stripping everything would break numpy's libraries."""
    patterns = (
        "libpython*",
        "**/lib-dynload/*.so",
        "kiwisolver/*.so",
        "fontTools/**/*.so",
        "pyreadstat/*.so",
    )
    subprocess.run(["strip", "--strip-debug", *(f for p in patterns for f in libraries.glob(p))], check=True)
