import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from linviz.analysis.pins import pin_of
from linviz.analysis.result import analyse
from linviz.folders import RESOURCES
from linviz.plots.export import FigureExport
from linviz.scene import class_edits, edits
from linviz.scene.display import PLOT_VIEWS
from linviz.scene.scene import Split
from tests.scenes import blobs

CONTROL = "a\x00\x01\x08\x0b\x1b\x7f\x85\uffff--b"


@pytest.mark.parametrize(("view", "suffix"), [*((view, "svg") for view in PLOT_VIEWS), ("plane", "pdf")])
def test_control_characters_in_names_leave_a_figure_sound(tmp_path, view, suffix):
    scene = replace(blobs(optimizer="gd", epochs=5), split=Split(0.3))
    scene = replace(scene, pins=(replace(pin_of(analyse(scene)), title=CONTROL),))
    scene = class_edits.rename_class(edits.rename_column(scene, "u", CONTROL), 1, CONTROL)
    path = tmp_path / f"figure.{suffix}"
    FigureExport.of(analyse(scene), view).save(
        path
    )  # a missing glyph would warn, and a warning fails the test
    if suffix == "svg":
        assert ElementTree.parse(path).getroot().tag.endswith("svg")
    else:
        assert path.read_bytes().rstrip().endswith(b"%%EOF")


def run_python(arguments, folder, **variables):
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])} | variables
    done = subprocess.run([sys.executable, *arguments], cwd=folder, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_users_matplotlib_settings_have_no_effect(tmp_path):
    fit = ["-m", "linviz", "fit", RESOURCES / "samples" / "iris.csv", "--plot"]
    run_python([*fit, "plain.png"], tmp_path)
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nsavefig.bbox: tight\naxes.grid: True\n")
    run_python([*fit, "styled.png"], tmp_path, MPLBACKEND="no such backend")
    assert (tmp_path / "styled.png").read_bytes() == (tmp_path / "plain.png").read_bytes()


def test_the_window_does_not_read_the_users_matplotlibrc(tmp_path):
    (tmp_path / "broken").write_bytes(b"text.usetex: True\n# caf\xe9\n")
    code = "import linviz.gui.app, matplotlib; assert not matplotlib.rcParams['text.usetex']"
    run_python(["-c", code], tmp_path, MATPLOTLIBRC=str(tmp_path / "broken"))
