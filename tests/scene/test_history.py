from dataclasses import replace

import numpy as np
import pytest

from linviz.data.dataset import Column
from linviz.scene import class_edits, edits
from linviz.scene.history import History
from linviz.scene.patch import Patch
from tests.scenes import blobs, contents


def random_edit(scene, random):
    rows = np.flatnonzero(random.random(len(scene.data)) < 0.2)
    code = int(random.integers(len(scene.classes)))
    name = f"n{random.integers(10**9)}"
    choices = [
        lambda: edits.add_points(scene, random.normal(size=3), random.normal(size=3), code),
        lambda: edits.change_points(scene, rows, x=-0.0, y=np.nan),
        lambda: edits.change_points(scene, rows, code=code),
        lambda: edits.delete_points(scene, rows),
        lambda: edits.duplicate_points(scene, rows, 1.0, 1.0),
        lambda: edits.rename_column(scene, scene.features[0], name),
        lambda: edits.add_column(scene, Column.of_numbers("w", random.normal(size=len(scene.data)))),
        lambda: class_edits.rename_class(scene, code, name),
        lambda: (
            class_edits.add_class(scene, name)
            if len(scene.classes) < 5
            else class_edits.remove_class(scene, code)
        ),
        lambda: replace(scene, threshold=random.random()),
        lambda: blobs(int(random.integers(2, 60))),
    ]
    return choices[random.integers(len(choices))]()


@pytest.mark.parametrize("seed", range(10))
def test_undo_and_redo_restore_every_scene_to_the_bit(seed):
    random, history = np.random.default_rng(seed), History(blobs())
    seen = [contents(history.scene)]
    while len(seen) < 40:
        if (scene := random_edit(history.scene, random)) != history.scene:
            history.commit(scene, "Edit")
            seen.append(contents(scene))
    for expected in seen[-2::-1]:
        history.undo()
        assert contents(history.scene) == expected
    assert history.undo_text is None
    for expected in seen[1:]:
        history.redo()
        assert contents(history.scene) == expected


def test_a_step_holds_the_changed_rows_and_not_the_table():
    scene = blobs(100_000)
    for changed in (
        edits.change_points(scene, np.array([7]), 1.0, 2.0),
        edits.delete_points(scene, np.array([7])),
    ):
        assert Patch(changed.data, scene.data).size < 4000


def test_the_oldest_steps_go_when_the_history_is_too_large():
    history = History(blobs(1000), max_bytes=100_000)
    for step in range(50):
        history.commit(edits.change_points(history.scene, np.arange(1000), x=float(step)), "Move")
    steps = 0
    while history.undo_text:
        history.undo()
        steps += 1
    assert 3 < steps < 15
    assert history.scene.data["u"].values[0] == 49 - steps


def test_a_merged_run_is_one_step_and_the_view_is_not_unsaved_work():
    history = History(blobs())
    version = history.version
    history.commit(history.scene.with_display(shading=False), "Show")
    assert history.version == version
    for threshold in (0.1, 0.2, 0.3):
        history.commit(
            replace(history.scene, threshold=threshold), f"Threshold {threshold}", merge_id="threshold"
        )
    assert history.version != version
    history.undo()
    assert (history.scene.threshold, history.version, history.undo_text) == (None, version, "Show")


def test_steps_with_one_text_and_different_ids_stay_apart():
    history = History(blobs())
    history.commit(replace(history.scene, threshold=0.1), "Change", merge_id="box")
    history.commit(replace(history.scene, threshold=0.2), "Change", merge_id="slider")
    history.undo()
    assert history.scene.threshold == 0.1


def test_looking_around_keeps_redo_and_an_edit_ends_it():
    start = blobs()
    history, edited = History(start), edits.delete_points(start, np.array([0]))
    history.commit(edited, "Delete")
    history.undo()
    history.commit(history.scene.with_display(view="roc"), "Look")
    history.redo()
    assert contents(history.scene) == contents(edited)
    history.undo()
    history.commit(replace(history.scene, threshold=0.2), "Threshold")
    assert history.redo_text is None
