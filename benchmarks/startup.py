"""From launch to a canvas that has taken a click: linviz against a bare PySide6 window with an empty plot.

It needs a display, or xvfb-run. --frozen needs build/venv, which scripts/package makes.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROBE = ROOT / "benchmarks/startup_probe.py"
TARGET = 1.25


def freeze_probe():
    """Both windows go into one bundle, made by linviz's own recipe."""
    python = next(ROOT.glob("build/venv/*/python.exe"), ROOT / "build/venv/bin/python")
    folder = ROOT / "build/startup"
    options = ["--noconfirm", "--log-level", "ERROR", "--distpath", folder, "--workpath", folder / "work"]
    subprocess.run(
        [python, "-m", "PyInstaller", *options, ROOT / "linviz.spec", "--", "--program", PROBE], check=True
    )
    return folder / "linviz" / ("linviz.com" if sys.platform == "win32" else "linviz")


def launch(command):
    """Seconds by the clock, and of the processor."""
    with tempfile.TemporaryDirectory() as home:
        # A checkout must keep its bytecode, as the installed libraries do.
        environment = os.environ | {"LINVIZ_HOME": home, "PYTHONDONTWRITEBYTECODE": ""}
        start = time.time()
        printed = subprocess.check_output(command, env=environment, timeout=120)
    end, processor = map(float, printed.split())
    return end - start, processor


def compare(title, command, runs):
    """They take turns, so that both meet the same load. The first turn only fills the caches."""
    turns = [(launch([*command, "bare"]), launch([*command, "linviz"])) for _ in range(runs + 1)][1:]
    bare, ours = (statistics.median(turn[side][0] for turn in turns) for side in (0, 1))
    clock, processor = (statistics.median(b[kind] / a[kind] for a, b in turns) for kind in (0, 1))
    print(f"| {title} | {bare:.2f} | {ours:.2f} | {clock:.2f} | {processor:.2f} |", flush=True)
    return clock <= TARGET


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frozen", action="store_true", help="also freeze both, and time that")
    parser.add_argument("--runs", type=int, default=11)
    options = parser.parse_args()
    commands = {"from source": [sys.executable, PROBE]}
    if options.frozen:
        commands["frozen"] = [freeze_probe()]
    print("| start | bare window, s | linviz, s | ratio | ratio of processor time |\n|---|---|---|---|---|")
    met = [compare(title, command, options.runs) for title, command in commands.items()]
    return 0 if all(met) else f"The target is a ratio of {TARGET}."


if __name__ == "__main__":
    sys.exit(main())
