"""The "licences" folder: the terms of everything in a bundle, found from the files that went into it."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution, distributions, version
from pathlib import Path

_HERE = Path(__file__).parent
_KEPT = _HERE / "licences"  # texts that the wheels leave out, in a folder for each
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
_SYSTEM_FOLDERS = ("/lib/", "/usr/lib/")


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _add_package(package: Distribution, folder: Path) -> str:
    """Copy its texts, and give its line of the index."""
    name = re.sub(r"[-_.]+", "-", package.name).lower()
    target = folder / {"pyside6-essentials": "qt", "shiboken6": "qt"}.get(name, name)
    for file in package.files or ():
        with_accessible_text = file.parts[0].endswith(".dist-info")
        if _LICENCE_FILE.search(
            str(file) if with_accessible_text else file.name
        ) and not file.suffix.startswith(".py"):
            _copy(Path(str(file.locate())), target / "-".join(p for p in file.parts[1:] if p != "licenses"))
    if (_KEPT / target.name).is_dir():
        shutil.copytree(_KEPT / target.name, target, dirs_exist_ok=True)
    if not target.is_dir():
        raise SystemExit(f"{package.name} is bundled and has no licence text. Put one in {_KEPT / name}.")
    return f"{package.name} {package.version}: {target.name}"


def _add_python(folder: Path) -> str:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    _copy(
        next(text for place in places for text in place.glob("LICENSE*.txt")), folder / "python/LICENSE.txt"
    )
    shutil.copytree(_KEPT / "python", folder / "python", dirs_exist_ok=True)
    return f"Python {platform.python_version()}: python"


def _add_system_library(library: Path, folder: Path) -> str:
    pattern = f"*/{library.parent.name}/{library.resolve().name}"  # dpkg may know it under /lib or /usr/lib
    owner = subprocess.run(["dpkg", "--search", pattern], capture_output=True, text=True, check=True)
    package = owner.stdout.split(":")[0]
    _copy(Path("/usr/share/doc", package, "copyright"), folder / package / "copyright")
    return f"{library.name}: {package}"


def write_licences(sources: Iterable[str], folder: Path) -> None:
    bundled = {Path(source) for source in sources if source}
    packages = [
        package
        for package in distributions()
        if package.name != "linviz" and any(file.locate() in bundled for file in package.files or ())
    ]
    if "shiboken6" not in {package.name for package in packages}:
        raise SystemExit(
            "The bundle's files could not be traced to their packages, so licences would be missing."
        )
    shutil.rmtree(folder, ignore_errors=True)
    _copy(_HERE.parent / "LICENSE", folder / "linviz/LICENSE")
    _copy(_HERE.parent / "resources/samples/CREDITS.md", folder / "linviz/CREDITS.md")
    index = {_add_package(package, folder) for package in [*packages, distribution("pyinstaller")]}
    index.add(_add_python(folder))
    index.update(
        _add_system_library(file, folder)
        for file in bundled
        if str(file).startswith(_SYSTEM_FOLDERS) and re.fullmatch(r"lib.*\.so[.\d]*", file.name)
    )
    heading = (_KEPT / "README.txt").read_text(encoding="utf-8").format(qt=version("PySide6_Essentials"))
    (folder / "README.txt").write_text(heading + "\n".join(sorted(index, key=str.lower)) + "\n", "utf-8")
