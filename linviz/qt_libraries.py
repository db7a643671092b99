"""Qt needs system libraries on Linux that pip cannot bring. Without them it aborts, so look first."""

import ctypes
import os
import sys

# Library: the package that holds it on Debian and Ubuntu, and on Fedora.
ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
ON_X11 = {
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def why_no_window() -> str | None:
    """Why the window cannot open here, and what to do about it."""
    if not sys.platform.startswith("linux"):
        return None
    usual = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    on_x11 = (os.environ.get("QT_QPA_PLATFORM") or usual) == "xcb"
    missing = {
        name: packages for name, packages in (ALWAYS | (ON_X11 if on_x11 else {})).items() if not _loads(name)
    }
    if missing:
        debian, fedora = (" ".join(dict.fromkeys(names)) for names in zip(*missing.values(), strict=True))
        return (
            f"Qt needs {', '.join(missing)}, which this system lacks.\n"
            f"  Debian, Ubuntu: sudo apt install {debian}\n  Fedora: sudo dnf install {fedora}"
        )
    if on_x11 and not os.environ.get("DISPLAY"):
        return "There is no display to open a window on. `linviz fit FILE` works without one."
    return None


if __name__ == "__main__":
    sys.exit(why_no_window())
