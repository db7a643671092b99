"""Files that linviz 0.1.0 saved open whole and give the results that it gave.

Nothing in version-1/ may be written again: the files stand for what users have saved. results.json holds what
0.1.0 gave for each "file/step/scene" and "file/step/attempt". So that the Scene can change shape, these tests
look at it only through saved files, `linviz fit --json` and the quantities of tasks.
"""

import json
from functools import cache
from pathlib import Path

import pytest

from linviz.analysis.quantities import QUANTITIES
from linviz.analysis.result import analyse
from linviz.analysis.tasks import check, objections_to
from linviz.cli import main
from linviz.scene.project_file import load_project, save_project
from tests.wrong_moves import moves

FOLDER = Path(__file__).with_name("version-1")
RESULTS = json.loads((FOLDER / "results.json").read_text(encoding="utf-8"))
# Fields that today's files no longer hold under the same name, and why nothing is lost.
SUPERSEDED = {
    "version",
    "roles",  # became the specification; the tests below compare the columns in use and on the axes
    "strays",  # was never shown; the scene's notes name the same words
}


def read_json(path):
    return json.loads(path.read_text(encoding="utf-8"))


def leaves(value, path=()):
    """Each plain value or empty list in a JSON document, by the keys that lead to it."""
    if not (isinstance(value, dict | list) and value):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {found: leaf for key, item in items for found, leaf in leaves(item, (*path, key)).items()}


def assert_holds(found, expected):
    found = leaves(found)
    for path, value in leaves(expected).items():
        wanted = pytest.approx(value, rel=1e-6, abs=1e-8) if isinstance(value, float) else value
        assert found.get(path) == wanted, path


@cache
def project(name):
    return load_project(FOLDER / f"{name}.linviz")


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.linviz")), ids=lambda path: path.stem)
def test_opening_and_saving_again_keeps_every_value(path, tmp_path):
    assert read_json(path)["version"] == 1
    save_project(project(path.stem), tmp_path / path.name)
    old, new = leaves(read_json(path)), leaves(read_json(tmp_path / path.name))
    new = {tuple(keys[:3] + keys[5:] if "conditions" in keys else keys): value for keys, value in new.items()}
    kept = {keys: value for keys, value in old.items() if SUPERSEDED.isdisjoint(keys)}
    assert {keys: new.get(keys, "lost") for keys in kept} == kept
    assert new["version",] > 1  # or 0.1.0 would open it and ignore the fields that it does not know


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.linviz")), ids=lambda path: path.stem)
def test_the_plane_shows_the_same_columns(path):
    for stored, step in zip(read_json(path)["steps"], project(path.stem).steps, strict=True):
        for part, scene in (("scene", step.scene), ("attempt", step.attempt)):
            if scene is not None:
                roles = stored[part]["roles"]
                assert scene.axes.columns == tuple(filter(None, [roles["x"], roles["y"]]))
                assert scene.class_column == roles["label"]
                assert bool(scene.held_columns) == bool(roles["extra"])


@pytest.mark.parametrize("case", RESULTS)
def test_the_fit_is_the_same(case, tmp_path, capsys):
    name, position, part = case.split("/")
    stored = read_json(FOLDER / f"{name}.linviz")
    alone = stored | {"title": "", "steps": [{"scene": stored["steps"][int(position)][part]}]}
    (tmp_path / "step.linviz").write_text(json.dumps(alone), encoding="utf-8")
    assert main(["fit", str(tmp_path / "step.linviz"), "--json"]) == RESULTS[case]["exit"]
    if "fit" in RESULTS[case]:
        assert_holds(json.loads(capsys.readouterr().out), RESULTS[case]["fit"])


@pytest.mark.parametrize("case", RESULTS)
def test_quantities_and_verdicts_are_the_same(case):
    name, position, part = case.split("/")
    step, expected = project(name).steps[int(position)], RESULTS[case]
    result = analyse(getattr(step, part))
    quantities = {key: QUANTITIES[key].of(result) for key in expected["quantities"]}
    assert quantities == pytest.approx(expected["quantities"], rel=1e-6, abs=1e-8)
    assert (step.task and check(step, result).solved) == expected.get("solved")


@pytest.mark.parametrize("locked", [False, True])
def test_a_task_holds_nothing_fixed_but_locked_points(tmp_path, locked):
    stored = read_json(FOLDER / "attempted-thresholds.linviz")
    stored["steps"][0]["scene"]["locked"] = locked
    stored["steps"][0]["task"]["prompt"] = "Keep 2*w*x under $5."
    (tmp_path / "old.linviz").write_text(json.dumps(stored), encoding="utf-8")
    step = load_project(tmp_path / "old.linviz").steps[0]
    assert step.task.prompt == r"Keep 2\*w\*x under \$5."
    for change, scene in moves(step.scene):
        assert bool(objections_to(step, scene)) == (locked and change.startswith(("points", "generator"))), (
            change
        )
