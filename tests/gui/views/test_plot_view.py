from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from linviz.analysis.views import VIEWS
from linviz.analysis.views.maths.page import as_text
from linviz.gui.checking.scripted_mouse import wait_until
from linviz.plots.views.compare import cells
from linviz.scene.scene import Split
from tests.scenes import blobs, sample


def first_point(window):
    return tuple(window.document.result.rows.used.X[0])


@pytest.mark.parametrize("name", VIEWS)
def test_a_view_follows_a_point_while_it_is_dragged(window, mouse, open_view, name):
    scene = blobs(20, optimizer="gd" if name == "training" else "exact", epochs=20)
    if name == "resample":  # these classes separate, which leaves nothing to resample without a penalty
        scene = scene.with_settings(l2=0.1)
    view, _ = open_view(replace(scene, split=Split(0.2)), name)
    assert not isinstance(view.view_data, str)
    # Maths has no axes, and a histogram's follow however many refits have been made in time.
    frame = None if name in ("maths", "resample") else view.plot.frame
    before = view.grab().toImage()
    mouse.press(first_point(window))
    mouse.move((9.0, 9.0))
    mouse.wait_until_idle()
    assert window.document.in_gesture
    assert view.view_data.result.rows.used.X[0] == pytest.approx([9, 9], abs=0.05)
    assert view.grab().toImage() != before
    assert frame is None or view.plot.frame == frame
    mouse.release()


def test_dragging_in_scores_moves_the_threshold_in_one_step_of_undo(window, open_view):
    _, mouse = open_view(blobs(), "scores")
    mouse.drag((0.0, 0.3), (2.0, 0.3))
    assert window.document.result.threshold == pytest.approx(1 / (1 + np.exp(-2)), abs=0.01)
    mouse.drag((-3.0, window.document.result.threshold), (-3.0, 0.25))
    assert window.document.result.threshold == pytest.approx(0.25, abs=0.01)
    window.document.undo()
    window.document.undo()
    assert window.document.scene.threshold is None


def test_escape_cancels_a_drag(window, open_view, qtbot):
    view, mouse = open_view(blobs(), "scores")
    mouse.press((0.0, 0.3))
    mouse.move((2.0, 0.3))
    assert window.document.scene.threshold is not None
    qtbot.keyClick(view.canvas, Qt.Key.Key_Escape)
    mouse.release()
    assert window.document.scene.threshold is None


@pytest.mark.parametrize("name", ["scores", "roc", "3d"])
def test_a_point_picked_in_a_view_is_selected_on_the_plane(window, open_view, name):
    view, mouse = open_view(blobs(12), name)
    rows, x, y = view.plot.drawn_rows(view.view_data)
    mouse.click((x[5], y[5]))
    assert window.canvas.plot.data.selected.tolist() == [rows[5]]
    assert view.plot.selected.tolist() == [rows[5]]


def test_a_point_selected_on_the_plane_is_worked_through(window, mouse, open_view):
    view, _ = open_view(blobs(12), "maths")
    window.canvas.use_tool("select")
    mouse.click(first_point(window))
    assert as_text(view.page.blocks).startswith("Row 1: actual “A”")


def test_dragging_along_the_roc_curve_and_asking_for_the_fewest_errors(window, open_view, qtbot):
    view, mouse = open_view(blobs(80, seed=3), "roc")
    mouse.drag((0.5, 0.5), (0.6, 1.0))
    confusion = window.document.result.train.confusion
    assert confusion[:, 1].tolist() == [24, 40]
    qtbot.mouseClick(view.best, Qt.MouseButton.LeftButton)
    mouse.wait_until_idle()
    scored = window.document.result.evaluation.scored
    assert window.document.result.train.errors == min(
        ((scored.scores >= s) != scored.y).sum() for s in scored.scores
    )


def test_dragging_in_weights_moves_the_line_and_a_click_starts_training_there(window, open_view):
    view, mouse = open_view(blobs(), "weights")
    intercept = window.document.result.fit.intercept
    mouse.drag((1.0, 1.0), (0.5, 1.5))
    shown = window.canvas.plot.data.result.shown
    assert [*shown.weights, shown.intercept] == pytest.approx([0.5, 1.5, intercept], abs=0.03)
    mouse.click((1.5, 0.5))
    result = window.document.result
    assert (result.is_manual, result.scene.settings.optimizer) == (False, "gd")
    assert view.view_data.path[0] == pytest.approx([1.5, 0.5], abs=0.03)


def test_the_map_of_separable_classes_stays_under_a_click(open_view):
    view, mouse = open_view(sample("Fifteen points").with_settings(model="logistic"), "weights")
    limits = view.view_data.limits
    mouse.click((1.0, 2.0))
    assert view.view_data.path is not None
    assert view.view_data.limits == limits


def test_picking_the_other_axis_of_the_map_swaps_the_two(window, open_view):
    view, mouse = open_view(blobs(), "weights")
    view.axes[0].setCurrentIndex(1)
    mouse.wait_until_idle()
    assert view.view_data.names == ("w₂", "w₁")
    view.axes[1].setCurrentIndex(2)
    mouse.wait_until_idle()
    assert view.view_data.names == ("w₂", "b")


def test_the_3d_view_turns_without_a_refit(window, open_view, qtbot):
    view, mouse = open_view(blobs(), "3d")
    fit, before = window.document.result.fit, view.grab().toImage()
    mouse.drag((0.0, 0.0), (0.5, -0.3))
    elevation, azimuth = window.document.scene.display.turn
    assert (elevation > 22, azimuth < -60) == (True, True)
    assert window.document.result.fit is fit
    assert view.grab().toImage() != before
    qtbot.keyClick(view.canvas, Qt.Key.Key_Return)
    assert window.document.scene.display.turn == (22, -60)


@pytest.mark.parametrize(
    ("name", "changed"),
    [
        ("scores", lambda document: document.scene.threshold > 0.5),
        ("roc", lambda document: document.scene.threshold < 0.5),
        ("weights", lambda document: document.result.shown.weights[0] > document.result.fit.weights[0]),
        ("3d", lambda document: document.scene.display.turn == (22, -67.5)),
        ("test", lambda document: document.scene.settings.degree == 2),
    ],
)
def test_the_right_arrow_works_a_view(window, open_view, qtbot, name, changed):
    view, mouse = open_view(replace(blobs(), split=Split(0.2)), name)
    qtbot.keyClick(view.canvas, Qt.Key.Key_Right)
    mouse.wait_until_idle()
    assert changed(window.document)


def test_holding_points_out_and_clicking_a_degree(window, open_view):
    view, mouse = open_view(blobs(), "test")
    assert "Hold out some points" in view.view_data
    view.share.setValue(5)
    mouse.wait_until_idle()
    assert window.document.result.rows.held_out.sum() == 10
    assert view.view_data.fresh.all()
    mouse.click((3.1, 0.05))
    assert view.view_data.own == pytest.approx((3, *view.view_data.errors[2]))


def test_compare_lists_a_rival_and_a_pinned_line(window, open_view, qtbot):
    view, mouse = open_view(replace(sample("Fifteen points"), compare=("least-squares",)), "compare")
    qtbot.mouseClick(view.pin, Qt.MouseButton.LeftButton)
    mouse.wait_until_idle()
    assert [row[1:] for row in cells(view.view_data)] == [
        ["errors", "accuracy"],
        ["0", "100%"],
        ["1", "93%"],
        ["0", "100%"],
    ]


def test_scrubbing_and_stepping_move_the_plane(window, open_view, qtbot):
    view, mouse = open_view(sample("Three students").with_settings(epochs=20), "training")
    playback_bar = window.views.view_stack.playback_bar
    mouse.drag((15.0, 1.0), (10.0, 1.0))
    assert (window.canvas.plot.data.result.step, playback_bar.slider.value()) == (10, 10)
    qtbot.mouseClick(playback_bar.back, Qt.MouseButton.LeftButton)
    mouse.wait_until_idle()
    assert view.caption.text().startswith("Step 9 of 20")
    playback_bar.slider.setValue(0)
    mouse.wait_until_idle()
    assert view.caption.text().endswith("summed log loss 2.0794")


def test_an_edit_during_play_starts_again_and_play_ends_on_the_fit(window, mouse, open_view, qtbot):
    open_view(blobs(optimizer="gd", epochs=3), "training")
    document, player, seen = window.document, window.views.player, []
    qtbot.mouseClick(window.views.view_stack.playback_bar.play, Qt.MouseButton.LeftButton)
    wait_until(lambda: document.step == 1)
    window.drawn.connect(lambda result: seen.append((len(result.rows), result.step)))
    mouse.click((9.5, 0.5))
    wait_until(lambda: not player.playing and window.idle)
    steps = [step for count, step in seen if count == 41]
    assert list(dict.fromkeys(steps[steps.index(0) :])) == [0, 1, 2, None]
