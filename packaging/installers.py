"""Wraps a folder that PyInstaller has made in one system's installers, and lists their checksums."""

import argparse
import hashlib
import platform
import re
import runpy
import shutil
import subprocess
import tempfile
from pathlib import Path, PureWindowsPath

from system_libraries import SYSTEM_LIBRARIES
from trimming import linked_libraries

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
VERSION = runpy.run_path(str(ROOT / "linviz/__init__.py"))["__version__"]
MEGABYTE = 1_000_000
MOST_UNPACKED, MOST_DOWNLOADED = 240 * MEGABYTE, 75 * MEGABYTE


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def files_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in files_in(folder))


def debian_dependencies(bundle: Path) -> list[str]:
    binaries = [bundle / "linviz", *(path for path in files_in(bundle) if ".so" in path.suffixes)]
    needed = {name for binary in binaries for name in linked_libraries(binary)}
    packages = {SYSTEM_LIBRARIES[name] for name in needed & SYSTEM_LIBRARIES.keys()}
    versions = set(re.findall(r"\bGLIBC_2\.(\d+)", run("objdump", "-p", *binaries)))
    return [f"libc6 (>= 2.{max(map(int, versions))})", *sorted(packages - {"libc6"})]


def linux(frozen: Path, dist: Path, scratch: Path) -> list[Path]:
    bundle, share = scratch / "opt/linviz", scratch / "usr/share"
    shutil.copytree(frozen / "linviz", bundle, symlinks=True)
    for source, place in {
        HERE / "linux/linviz.desktop": "applications/linviz.desktop",
        HERE / "linux/linviz.xml": "mime/packages/linviz.xml",
        ROOT / "resources/icons/linviz.svg": "icons/hicolor/scalable/apps/linviz.svg",
        frozen / "icons/linviz.png": "icons/hicolor/256x256/apps/linviz.png",
        ROOT / "LICENSE": "doc/linviz/copyright",
    }.items():
        (share / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, share / place)
    (share / "doc/linviz/licences").symlink_to("/opt/linviz/licences")
    (scratch / "usr/bin").mkdir()
    (scratch / "usr/bin/linviz").symlink_to("/opt/linviz/linviz")

    architecture, size = run("dpkg", "--print-architecture").strip(), size_of(scratch)
    depends = ", ".join(debian_dependencies(bundle))
    control = (HERE / "linux/control").read_text(encoding="utf-8")
    (scratch / "DEBIAN").mkdir()
    (scratch / "DEBIAN/control").write_text(
        control.format(version=VERSION, architecture=architecture, kibibytes=size // 1024, depends=depends)
    )
    run("chmod", "-R", "u=rwX,go=rX", scratch)
    deb = dist / f"linviz_{VERSION}_{architecture}.deb"
    archive = dist / f"linviz-{VERSION}-linux-{platform.machine()}.tar.xz"
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", scratch, deb)
    run("tar", "--owner=0", "--group=0", "-I", "xz -T0", "-cf", archive, "-C", bundle.parent, "linviz")

    print(f"Depends: {depends}")
    return [deb, archive]


def removals(bundle: Path) -> str:
    """NSIS commands that delete what was installed and nothing else: contents before their folders."""
    lines = []
    for path in sorted(bundle.rglob("*"), reverse=True):
        place = str(PureWindowsPath(path.relative_to(bundle))).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{place}"\n')
    return "".join(lines)


def windows(frozen: Path, dist: Path, scratch: Path) -> list[Path]:
    bundle, stem = frozen / "linviz", f"linviz-{VERSION}-windows-x64"
    setup, listing = dist / f"{stem}-setup.exe", scratch / "removals.nsh"
    listing.write_text(removals(bundle), encoding="utf-8")
    definitions = {
        "VERSION": VERSION,
        "BUNDLE": bundle,
        "ICON": frozen / "icons/linviz.ico",
        "KIBIBYTES": size_of(bundle) // 1024,
        "REMOVALS": listing,
        "OUTPUT": setup,
    }
    options = (f"-D{name}={value}" for name, value in definitions.items())
    print(run("makensis", "-V2", "-WX", *options, HERE / "windows/linviz.nsi"), end="")
    return [setup, Path(shutil.make_archive(str(dist / stem), "zip", frozen, "linviz"))]


def macos(frozen: Path, dist: Path, scratch: Path) -> list[Path]:
    image = dist / f"linviz-{VERSION}-macos-{platform.machine()}.dmg"
    run("ditto", frozen / "linviz.app", scratch / "linviz.app")  # keeps the links and the signature
    run("codesign", "--verify", "--deep", "--strict", scratch / "linviz.app")
    (scratch / "Applications").symlink_to("/Applications")
    run("hdiutil", "create", "-volname", "linviz", "-srcfolder", scratch, "-format", "ULFO", "-ov", image)
    return [image]


def checksums(files: list[Path]) -> str:
    """As `sha256sum --check` reads them."""
    return "".join(f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files)


def main() -> None:
    makers = {"linux": linux, "windows": windows, "macos": macos}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=makers)
    parser.add_argument("frozen", type=Path, help="PyInstaller's --distpath")
    options = parser.parse_args()
    dist = ROOT / "dist"
    dist.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        made = makers[options.system](options.frozen.resolve(), dist, Path(scratch))
    system = f"{options.system}-{platform.machine().lower()}"
    (dist / f"SHA256SUMS-{system}.txt").write_bytes(checksums(made).encode())
    unpacked = size_of(options.frozen / "linviz")
    print(f"{unpacked / MEGABYTE:.1f} MB  unpacked")
    for file in made:
        print(f"{file.stat().st_size / MEGABYTE:.1f} MB  dist/{file.name}")
    is_too_large = unpacked > MOST_UNPACKED or any(file.stat().st_size > MOST_DOWNLOADED for file in made)
    if is_too_large and options.system != "macos":  # whose size has never been measured
        raise SystemExit("The build is larger than its limits. See packaging/trimming.py.")


if __name__ == "__main__":
    main()
