import subprocess
import sys

import pytest

# The real main(), with one fault planted and only the check that should notice it.
SABOTAGE = """
import sys
from linviz.cli import main
from linviz.gui import window
from linviz.gui.checking import checks

kept = checks.CHECKS[sys.argv[1]]
checks.CHECKS.clear()
checks.CHECKS[sys.argv[1]] = kept
exec(sys.argv[2])
sys.exit(main(["--self-check"]))
"""


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8", **options)


def test_it_passes_and_leaves_the_users_files_alone(home, tmp_path):
    (home / "recovery").mkdir()
    own = {home / "settings.ini": b"[General]\nrecent=mine.csv\n", home / "recovery/unsaved.linviz": b"{}"}
    for path, contents in own.items():
        path.write_bytes(contents)

    run = python("-m", "linviz", "--self-check", cwd=tmp_path)

    assert run.returncode == 0, run.stdout + run.stderr
    assert run.stdout.endswith("Everything works.\n")
    assert {path: path.read_bytes() for path in home.rglob("*") if path.is_file()} == own
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("check", "fault", "evidence"),
    [
        ("Export PNG, SVG and PDF", "sys.modules['matplotlib.backends.backend_pdf'] = None", "backend_pdf"),
        ("Open a workbook", "checks.RESOURCES /= 'gone'", "The window said:"),
        ("Add points with the mouse", "checks.ScriptedMouse.click = lambda *_: None", "has no fit"),
        ("Fit every model", "window.PlaneCanvas.setAccessibleDescription = lambda *_: 1 / 0", "ZeroDivision"),
    ],
    ids=["a missing module", "a missing file", "a deaf canvas", "an error in a slot"],
)
def test_it_fails_and_says_why(check, fault, evidence):
    run = python("-c", SABOTAGE, check, fault)

    assert run.returncode == 1
    assert f"FAILED  {check}" in run.stdout
    assert evidence in run.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="It hides the fonts from Fontconfig.")
def test_it_fails_where_qt_has_no_font(tmp_path, monkeypatch):
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))

    assert "FAILED  Draw text" in python("-c", SABOTAGE, "Draw text", "").stdout


def test_a_window_that_cannot_be_built_is_reported():
    run = python("-c", SABOTAGE, "Show the window", "window.build_menus = lambda _: 1 / 0")

    assert run.returncode == 1
    assert "ZeroDivisionError" in run.stderr


def test_it_takes_no_file():
    run = python("-m", "linviz", "--self-check", "table.csv")

    assert run.returncode == 2
    assert "not allowed" in run.stderr
