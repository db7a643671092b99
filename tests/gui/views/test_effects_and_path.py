import numpy as np
import pytest
from PySide6.QtCore import Qt

from linviz.analysis.views.path import PathCalculator
from linviz.data.dataset import Column, Dataset
from linviz.scene.scene import Scene
from linviz.scene.specification import Specification
from linviz.solver import Settings
from tests.scenes import blobs, sample
from tests.tables import mixed_scene

SCENE = mixed_scene("y ~ a + log(b) + group")


def spot(view, panel, share):
    box = view.plot.panels(view.view_data)[panel][1]
    return tuple(view.plot.axes.transData.inverted().transform(box.p0 + box.size * (share, 0.5)))


def test_dragging_in_a_panel_moves_the_others_and_the_plane_in_one_step_of_undo(window, open_view):
    view, mouse = open_view(SCENE, "effects")
    document, before, plane = window.document, view.view_data, window.canvas.plot.model_path()
    mouse.drag(spot(view, 1, 0.7), spot(view, 1, 0.5))
    b = SCENE.data["b"].values
    assert document.scene.held_values["b"] == pytest.approx(np.sqrt(b.min() * b.max()), rel=0.03)
    assert (view.view_data.effects[0].predictions.values > before.effects[0].predictions.values).all()
    assert not np.allclose(window.canvas.plot.model_path(), plane, equal_nan=True)
    assert document.result.fit is before.result.fit
    mouse.click(spot(view, 2, 0.9))
    assert view.inputs[2].levels.currentData() == document.scene.held_values["group"] == "r"
    document.undo()
    document.undo()
    assert not document.scene.display.held


def test_a_typed_value_gives_the_prediction_there(open_view, qtbot):
    view, mouse = open_view(sample("Three students"), "effects")
    view.inputs[0].box.selectAll()
    qtbot.keyClicks(view.inputs[0].box, "4\r")
    mouse.wait_until_idle()
    assert "P(1) = 0.870" in view.canvas.accessibleDescription()


def test_the_arrow_keys_pick_a_feature_and_move_it(window, open_view, qtbot):
    view, _ = open_view(SCENE, "effects")
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Right):
        qtbot.keyClick(view.canvas, key)
    held = window.document.scene.held_values
    assert (held["a"] > SCENE.held_values["a"], held["group"]) == (True, "q")


def test_the_pages_reach_every_feature(open_view):
    values, names = np.random.default_rng(0).normal(size=(30, 60)), [f"x{j}" for j in range(29)]
    data = Dataset.of(list(map(Column.of_numbers, [*names, "y"], values)))
    view, mouse = open_view(
        Scene(data, Specification.of_columns("y", names), Settings("regression")), "effects"
    )
    seen = []
    while len(seen) < len(names):
        seen += [held.column for held in view.inputs if held.isVisible()]
        view.next.click()
        mouse.wait_until_idle()
    assert seen == names


def test_dragging_in_the_path_sets_the_strength_down_to_zero(window, open_view, qtbot):
    view, mouse = open_view(SCENE.with_settings(l2=1.0), "path")
    document, axis = window.document, view.view_data.axis
    mouse.drag((0.0, 0.0), (2.0, 0.0))
    assert document.scene.settings.l2 == pytest.approx(100, rel=0.1)
    mouse.click((axis.zero, 0.0))
    assert (document.scene.settings.l2, view.view_data.option) == (0, "l2")
    qtbot.keyClick(view.canvas, Qt.Key.Key_Right)
    assert document.scene.settings.l2 > 0
    qtbot.keyClick(view.canvas, Qt.Key.Key_Left)
    assert document.scene.settings.l2 == 0


def test_the_path_fills_in_once_a_dragged_point_is_let_go(window, mouse, open_view):
    view, _ = open_view(blobs(l1=1.0), "path")
    mouse.drag(tuple(window.document.result.rows.used.X[0]), (9.0, 9.0))
    assert view.view_data.weights == pytest.approx(PathCalculator().complete(window.document.result).weights)


def test_the_plane_marks_the_held_point_only_beside_effects(window, show):
    def plane(view, u):
        show(blobs().with_held("u", u).with_display(view=view))
        return window.canvas.grab().toImage()

    assert plane("effects", 2.0) != plane("effects", 8.0)
    assert plane("scores", 2.0) == plane("scores", 8.0)
