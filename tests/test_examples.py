"""The examples in the docs and the docstrings run as they are written."""

import doctest
import importlib
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from linviz.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Closes the window once it has drawn, so that an example's event loop ends.
CLOSING = """
from PySide6.QtWidgets import QApplication
def exec_until_drawn(application):
    [window] = [widget for widget in application.topLevelWidgets() if hasattr(widget, "drawn")]
    window.drawn.connect(lambda result: len(result.rows) and application.quit())
    return run_event_loop()
run_event_loop, QApplication.exec = QApplication.exec, exec_until_drawn
"""


def blocks(language):
    fenced = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [block for page in PAGES for block in fenced.findall(page.read_text(encoding="utf-8"))]


COMMANDS = [
    shlex.split(line, comments=True)[1:]
    for block in blocks("sh")
    for line in block.replace("\\\n", " ").splitlines()
    if line.startswith(("linviz fit ", "scripts/run fit "))
]
MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "linviz").rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("words", COMMANDS, ids=" ".join)
def test_a_command_succeeds(words, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "resources" / "samples", tmp_path / "resources" / "samples")
    monkeypatch.chdir(tmp_path)
    assert main(words) == 0


@pytest.mark.parametrize("program", blocks("python"), ids=lambda program: program.splitlines()[0])
def test_a_program_runs(program):
    source = CLOSING + program if "application.exec()" in program else program
    done = subprocess.run(
        [sys.executable, "-c", source], cwd=ROOT, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("name", MODULES)
def test_a_docstring_prints_what_it_says(name):
    failed, attempted = doctest.testmod(importlib.import_module(name))
    assert attempted
    assert not failed
