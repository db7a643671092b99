import json
import random
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from linviz.analysis.result import analyse
from linviz.analysis.summary import summarise
from linviz.data.errors import DataError
from linviz.plots.export import FigureExport
from linviz.scene.project import Project, Step
from linviz.scene.project_file import load_project, save_project
from tests.scene.test_storage import full_project
from tests.scenes import blobs

VERSION_1 = Path(__file__).with_name("version-1") / "every-field.linviz"


@pytest.fixture
def saved(tmp_path):
    """The text of a file of the current version, with something in every field."""
    save_project(full_project(), tmp_path / "full.linviz")
    return (tmp_path / "full.linviz").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "newer linviz"),
        (lambda text: text.replace('"degree": 2', '"degree": 99'), "degree"),
        (lambda text: text.replace('"column": "u"', '"column": "w"'), "no column “w”"),
        (lambda text: text.replace('"least-squares"', '"magic"'), "unknown model"),
        (lambda text: text.replace('"version": 2', '"version": 0'), "another format"),
        (lambda text: text.replace('"data": 0', '"data": -1'), "table is missing"),
        (lambda text: text.replace('"exclusions":[0', '"exclusions":[9'), "unknown reason"),
        (lambda text: text.replace('"exclusions":[', '"exclusions":[0,'), "differ in length"),
        (lambda text: text.replace('"deleted":3', '"deleted":-3'), "deleted rows"),
        (lambda text: text.replace('"gaussians"', '"spirals"'), "no generator “spirals”"),
        (lambda text: text.replace('"n",', '"size",'), "no parameter “size”"),
        (lambda text: text.replace('"n",', '"share",'), "“share” must be a number from 0.01 to 0.99"),
        (lambda text: text.replace("1234\n", "12.5\n"), "“n” must be a whole number"),
        (lambda text: text.replace("1234\n", '"many"\n'), r"got `str`.*recipe\.values"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(tmp_path, saved, damage, cause):
    path = tmp_path / "a.linviz"
    path.write_text(damage(saved), encoding="utf-8")
    with pytest.raises(DataError, match=cause):
        load_project(path)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize(("version", "seed"), [(1, 0), (2, 1), (2, 2)])
def test_a_mangled_file_is_refused_or_can_be_drawn(tmp_path, saved, version, seed):
    text = VERSION_1.read_text(encoding="utf-8") if version == 1 else saved
    dice, path, opened = random.Random(seed), tmp_path / "a.linviz", 0
    junk = [None, -1, 0, 1, 2, 0.5, 1e308, -1e308, 2**70, "", "u", "kind", True, [], [[]], [0], {}, ["u"]]
    for _ in range(60):
        stored = json.loads(text)
        owner, key = dice.choice(list(places(stored)))
        owner[key] = dice.choice(junk)
        path.write_text(json.dumps(stored), encoding="utf-8")
        with suppress(DataError):
            result = analyse(load_project(path).steps[0].scene)
            assert "nan" not in summarise(result).description
            FigureExport.of(result).draw().image("raw", dpi=40)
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
        [sys.executable, "-c", script, path], capture_output=True, text=True, cwd=Path(__file__).parents[2]
    )
    assert path.read_bytes() == before
    if killed:
        assert run.returncode == -9
    else:
        assert "“a.linviz” could not be written" in run.stderr
        assert list(tmp_path.iterdir()) == [path]
