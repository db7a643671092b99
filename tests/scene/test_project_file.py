import json
import random
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from linviz.analysis.pins import pin_of
from linviz.analysis.result import analyse
from linviz.analysis.summary import summarise
from linviz.data.errors import DataError
from linviz.data.generators import Recipe
from linviz.plots.export import Picture
from linviz.scene import class_edits, edits
from linviz.scene.project import Project, Step, Task
from linviz.scene.project_file import load_project, save_project
from linviz.scene.scene import Line, Split
from tests.scenes import blobs, contents

VERSION_1 = Path(__file__).with_name("version-1.linviz")


def rich_scene(count=12):
    """Something in every field."""
    scene = blobs(count, degree=2, l2=0.1, optimizer="gd", epochs=20, positive="A")
    scene = edits.change_points(scene, np.array([0, 1, 2]), x=np.array([np.nan, -0.0, 5e-324]))
    scene = edits.add_points(edits.delete_points(scene, np.array([4])), 1 / 3, 2 / 3, 1)
    scene = class_edits.recolour_class(class_edits.rename_class(scene, 1, 'it\'s "合格"'), 0, "#123456")
    return replace(
        scene.showing(distances=True, view="roc", turn=(10.0, 20.0)),
        threshold=0.3,
        split=Split(0.25, 7),
        compare=("lda",),
        my_line=Line((1.0, -1.0), 0.1, reveal=True),
        pins=(pin_of(analyse(scene)),),
        locked=True,
        recipe=Recipe("gaussians", (("n", 12),)),
        notes=("A note.",),
    )


@pytest.mark.parametrize("count", [12, 5000])
def test_a_project_comes_back_to_the_bit(tmp_path, count):
    scene, path = rich_scene(count), tmp_path / "a.linviz"
    step = Step(scene, "Title", "Text $x$", Task("Do it", "errors", "at most", 0), ("model",), blobs(5))
    save_project(Project((step, Step(scene)), "Lesson"), path)
    project = load_project(path)
    first, second = project.steps
    assert (contents(first.scene), contents(first.attempt)) == (contents(scene), contents(step.attempt))
    assert replace(first, scene=None, attempt=None) == replace(step, scene=None, attempt=None)
    assert second.scene.data is first.scene.data
    assert project.title == "Lesson"


def test_a_version_1_file_opens_whole():
    """The file must never be written again: it stands for what users have saved."""
    stored = json.loads(VERSION_1.read_text(encoding="utf-8"))
    step = load_project(VERSION_1).steps[0]
    scene = step.scene
    assert stored["version"] == 1
    assert scene.data["v"].values.tolist() == stored["tables"][0]["columns"][1]["values"]
    assert scene.data.ids.tolist() == [0, 1, 2, 3, *range(5, 13)]
    assert scene.classes == ("A", 'it\'s "合格"')
    assert (scene.settings.degree, scene.settings.l2, scene.threshold, scene.locked) == (2, 0.1, 0.3, True)
    assert (scene.split, scene.my_line, scene.compare) == (Split(0.25, 7), Line((1, -1), 0.1, True), ("lda",))
    assert (scene.class_looks[0].colour, scene.display.view, len(scene.pins)) == ("#123456", "roc", 1)
    assert step.task == Task("Do it", "errors", "at most", 0)
    assert step.attempt.data["u"].values.tolist() == list(range(2001))
    assert np.flatnonzero(analyse(scene).rows.held_out).tolist() == [2, 6, 9]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer linviz"),
        (lambda text: text.replace('"degree": 2', '"degree": 99'), "degree"),
        (lambda text: text.replace('"x": "u"', '"x": "w"'), "no column “w”"),
        (lambda text: text.replace('"logistic"', '"magic"'), "unknown model"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(tmp_path, damage, cause):
    path = tmp_path / "a.linviz"
    path.write_text(damage(VERSION_1.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(DataError, match=cause):
        load_project(path)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("seed", range(3))
def test_a_mangled_file_is_refused_or_can_be_drawn(tmp_path, seed):
    dice, path, opened = random.Random(seed), tmp_path / "a.linviz", 0
    junk = [None, -1, 0, 1, 2, 0.5, 1e308, -1e308, 2**70, "", "u", "kind", True, [], [[]], [0], {}, ["u"]]
    for _ in range(60):
        stored = json.loads(VERSION_1.read_text(encoding="utf-8"))
        owner, key = dice.choice(list(places(stored)))
        owner[key] = dice.choice(junk)
        path.write_text(json.dumps(stored), encoding="utf-8")
        with suppress(DataError):
            result = analyse(load_project(path).steps[0].scene)
            assert "nan" not in summarise(result).description
            figure = Picture.of(result).figure()
            figure.set_dpi(40)
            FigureCanvasAgg(figure).print_raw(tmp_path / "pixels")
            opened += 1
    assert 0 < opened < 60


SAVE_WITH = """
import os, resource, signal, sys
from pathlib import Path
from linviz.data.errors import DataError
from linviz.scene.project import Project, Step
from linviz.scene.project_file import save_project
from tests.scenes import blobs
project = Project((Step(blobs(50_000)),))
signal.signal(signal.SIGXFSZ, {on_full})
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
try:
    save_project(project, Path(sys.argv[1]))
except DataError as error:
    sys.exit(str(error))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it limits the size of files as POSIX does")
@pytest.mark.parametrize("killed", [True, False], ids=["kill -9 half way", "the disk fills half way"])
def test_a_save_that_fails_leaves_the_old_file(tmp_path, killed):
    path = tmp_path / "a.linviz"
    save_project(Project((Step(blobs()),)), path)
    before = path.read_bytes()
    script = SAVE_WITH.format(on_full="lambda *_: os.kill(os.getpid(), 9)" if killed else "signal.SIG_IGN")
    run = subprocess.run(
        [sys.executable, "-c", script, path], capture_output=True, text=True, cwd=VERSION_1.parents[2]
    )
    assert path.read_bytes() == before
    if killed:
        assert run.returncode == -9
    else:
        assert "“a.linviz” could not be written" in run.stderr
        assert list(tmp_path.iterdir()) == [path]
