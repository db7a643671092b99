"""Runs exported programs, many to one start of each interpreter, and reads what they print."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from linviz.analysis.programs import LANGUAGES

MARK = "@@ next program"
# PyTorch is large, so it may live in an environment of its own.
TORCH_PYTHON = os.environ.get("LINVIZ_TORCH_PYTHON") or (importlib.util.find_spec("torch") and sys.executable)
INTERPRETERS = {
    "numpy": sys.executable,
    "sklearn": os.environ.get("LINVIZ_SKLEARN_PYTHON", sys.executable),
    "statsmodels": sys.executable,
    "torch": TORCH_PYTHON,
    "matlab": shutil.which("octave"),
    "r": shutil.which("Rscript"),
}
OPTIONS = {"matlab": ["--no-gui", "--no-window-system", "--norc", "--no-history", "--quiet"]}

_PYTHON_DRIVER = """
import runpy, warnings
import matplotlib.pyplot as plt
warnings.simplefilter("error")
warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
for name in {names}:
    print("{mark}")
    try:
        runpy.run_path(name)
        for figure in plt.get_fignums():
            plt.figure(figure).canvas.draw()
    except Exception as error:
        print("failed:", repr(error))
    plt.close("all")
"""
_OCTAVE_DRIVER = """1;
function one(name)
  lastwarn('');
  try, source(name); catch problem, disp(['failed: ' problem.message]); end
  if ~isempty(lastwarn()), disp(['failed: ' lastwarn()]); end
end
for name = jsondecode('{names}')'
  disp('{mark}'); one(name{{1}}); close all
end
"""
_R_DRIVER = """
options(warn = 2)
for (name in c({inside})) {{
  writeLines("{mark}")
  tryCatch(source(name, new.env()), error = function(e) writeLines(paste("failed:", conditionMessage(e))))
  graphics.off()
}}
"""
_DRIVERS = {".py": _PYTHON_DRIVER, ".m": _OCTAVE_DRIVER, ".R": _R_DRIVER}


def installed(languages):
    """Test parameters that skip the languages that cannot be run here."""
    return [
        pytest.param(
            name, marks=pytest.mark.skipif(not INTERPRETERS[name], reason=f"{name} is not installed")
        )
        for name in languages
    ]


def run_file(language, path, folder):
    """What one program prints when it is started as a user would, from `folder`."""
    done = subprocess.run(
        [INTERPRETERS[language], *OPTIONS.get(language, []), str(path)],
        cwd=folder,
        env=os.environ | {"MPLBACKEND": "Agg", "OMP_NUM_THREADS": "1"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=900,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def run_all(language, texts, folder):
    """What each program prints. An error or a warning adds a line that starts with "failed"."""
    suffix = LANGUAGES[language].suffix
    names = [f"program{index}{suffix}" for index in range(len(texts))]
    for name, text in zip(names, texts, strict=True):
        (folder / name).write_text(text, encoding="utf-8")
    driver, listed = folder / f"driver{suffix}", json.dumps(names)
    driver.write_text(_DRIVERS[suffix].format(names=listed, inside=listed[1:-1], mark=MARK))
    return run_file(language, driver, folder).split(MARK + "\n")[1:]


def without_plot(text):
    """A program up to the end of the statement that prints the weights, which is much quicker."""
    lines = text.splitlines(keepends=True)
    last = max(i for i, line in enumerate(lines) if line.startswith(("print(", "disp(", "writeLines(")))
    return "".join(lines[: last + 1])


def printed_numbers(output):
    assert "failed:" not in output, output
    return np.array(output.splitlines()[-1].split(" "), dtype=float)


def disagreement(result, output):
    """The largest error in a weight, with each weight measured by how far it moves the score."""
    fit = result.fit
    wanted = np.column_stack([np.atleast_2d(fit.weights), np.atleast_1d(fit.intercept)])
    numbers = printed_numbers(output)
    assert numbers.size == wanted.size
    found = np.column_stack([numbers[: -len(wanted)].reshape(len(wanted), -1), numbers[-len(wanted) :]])
    sizes = np.append(np.abs(fit.terms(result.rows.train.X)).max(axis=0), 1.0)
    sizes[sizes == 0] = 1.0
    floor = max(1e-3 * np.abs(wanted * sizes).max(), 0 if fit.weights.any() else 1) / sizes
    return (np.abs(found - wanted) / np.maximum(np.abs(wanted), floor)).max()
