# PyInstaller's recipe for all three systems. scripts/package runs it; docs/packaging.md explains it.
import argparse
import shutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

ROOT = Path(SPECPATH)
sys.path[:0] = [str(ROOT), str(ROOT / "packaging")]

from app_icons import write_icons
from bundled_licences import write_licences
from trimming import UNUSED_MODULES, strip_symbols, trimmed

from linviz import __version__

parser = argparse.ArgumentParser()
parser.add_argument(
    "--program", default=ROOT / "packaging/launch.py", help="the start-up benchmark has its own"
)
program = parser.parse_args().program

icons, licences = Path(DISTPATH, "icons"), Path(workpath, "licences")
write_icons(ROOT / "resources/icons/linviz.svg", icons)

# Views load by name, and compiled packages import what PyInstaller cannot see.
modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in ROOT.glob("linviz/**/*.py")
    if path.name != "__main__.py"
]
analysis = Analysis(
    [str(ROOT / "packaging/prepare.py"), str(program)],
    pathex=[str(ROOT)],
    hiddenimports=[*modules, *(m for name in ("chardet", "msgspec", "pyreadstat") for m in collect_submodules(name))]
    + ["ziamath.fonts", "ziafont.fonts", "gzip", "bz2", "lzma"],
    datas=[
        *((str(ROOT / folder), f"linviz/{folder}") for folder in ("resources", "docs")),
        *(
            file
            for name in ("chardet", "latex2mathml", "ziafont", "ziamath")
            for file in collect_data_files(name)
        ),
    ],
    hooksconfig={"matplotlib": {"backends": ["QtAgg", "Agg", "SVG", "PDF"]}},
    excludes=UNUSED_MODULES,
)
binaries, data = trimmed(analysis.binaries, analysis.datas)
write_licences((source for _, source, _ in [*analysis.pure, *binaries, *data]), licences)
archive = PYZ(analysis.pure)


def executable(name, console=False):
    # Windows has two programs, so their Python code goes into a file beside them.
    windows = {"icon": str(icons / "linviz.ico"), "append_pkg": False} if sys.platform == "win32" else {}
    return EXE(archive, analysis.scripts, name=name, console=console, exclude_binaries=True, upx=False, **windows)


executables = [executable("linviz")]
if sys.platform == "win32":
    executables.append(executable("linviz-console", console=True))
if sys.platform == "darwin":  # nothing may be added to an app once it is signed
    data += Tree(str(licences), prefix="licences")
folder = COLLECT(*executables, binaries, data, name="linviz", upx=False)
bundle = Path(folder.name)

if sys.platform == "darwin":
    from PyInstaller.utils.osx import macosx_version_min

    # A wheel's name may promise an older macOS than its binaries declare.
    minimum = ".".join(map(str, max(macosx_version_min(source) for _, source, _ in binaries)))
    print(f"The app needs macOS {minimum}.")
    BUNDLE(
        folder,
        name="linviz.app",
        icon=str(icons / "linviz.icns"),
        bundle_identifier="invalid.linviz.app",
        version=__version__,
        info_plist={
            "CFBundleVersion": __version__,
            "LSMinimumSystemVersion": minimum,
            "NSPrincipalClass": "NSApplication",
            "LSApplicationCategoryType": "public.app-category.education",
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": "invalid.linviz.project",
                    "UTTypeDescription": "linviz project",
                    "UTTypeConformsTo": ["public.json"],
                    "UTTypeIconFile": "linviz.icns",
                    "UTTypeTagSpecification": {"public.filename-extension": ["linviz"]},
                }
            ],
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "linviz project",
                    "CFBundleTypeRole": "Editor",
                    "CFBundleTypeIconFile": "linviz.icns",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": ["invalid.linviz.project"],
                },
                {
                    "CFBundleTypeName": "Table",
                    "CFBundleTypeRole": "Viewer",
                    "LSHandlerRank": "Alternate",
                    "LSItemContentTypes": [
                        "public.comma-separated-values-text",
                        "public.tab-separated-values-text",
                        "org.openxmlformats.spreadsheetml.sheet",
                    ],
                },
            ],
        },
    )
else:
    shutil.copytree(licences, bundle / "licences")
if sys.platform == "win32":
    # A console tries .com before .exe, so `linviz fit` prints there, while shortcuts open no console.
    (bundle / "linviz-console.exe").rename(bundle / "linviz.com")
    (bundle / "linviz-console.pkg").unlink()  # under its new name it reads linviz.pkg, which is the same
if sys.platform == "linux":
    strip_symbols(bundle / "_internal")
