from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from linviz.analysis.views import VIEWS
from linviz.analysis.views.maths.page import as_text
from linviz.gui.checking.hand import wait_until
from linviz.plots.views.compare import cells
from linviz.scene.scene import Split
from tests.scenes import blobs, sample


def first_point(window):
    return tuple(window.document.result.rows.used.X[0])


@pytest.mark.parametrize("name", VIEWS)
def test_a_view_follows_a_point_while_it_is_dragged(window, hand, look, name):
    scene = blobs(20, optimizer="gd" if name == "training" else "exact", epochs=20)
    view, _ = look(replace(scene, split=Split(0.2)), name)
    frame = view.plot.frame if name != "maths" else None
    before = view.grab().toImage()
    hand.press(first_point(window))
    hand.move((9.0, 9.0))
    hand.settle()
    assert window.document.in_gesture
    assert view.finding.result.rows.used.X[0] == pytest.approx([9, 9], abs=0.05)
    assert view.grab().toImage() != before
    assert frame is None or view.plot.frame == frame
    hand.release()


def test_dragging_in_scores_moves_the_threshold_in_one_step_of_undo(window, look):
    _, hand = look(blobs(), "scores")
    hand.drag((0.0, 0.3), (2.0, 0.3))
    assert window.document.result.threshold == pytest.approx(1 / (1 + np.exp(-2)), abs=0.01)
    hand.drag((-3.0, window.document.result.threshold), (-3.0, 0.25))
    assert window.document.result.threshold == pytest.approx(0.25, abs=0.01)
    window.document.undo()
    window.document.undo()
    assert window.document.scene.threshold is None


def test_escape_cancels_a_drag(window, look, qtbot):
    view, hand = look(blobs(), "scores")
    hand.press((0.0, 0.3))
    hand.move((2.0, 0.3))
    assert window.document.scene.threshold is not None
    qtbot.keyClick(view.canvas, Qt.Key.Key_Escape)
    hand.release()
    assert window.document.scene.threshold is None


@pytest.mark.parametrize("name", ["scores", "roc", "3d"])
def test_a_point_picked_in_a_view_is_selected_on_the_plane(window, look, name):
    view, hand = look(blobs(12), name)
    rows, x, y = view.plot.dots(view.finding)
    hand.click((x[5], y[5]))
    assert window.canvas.plot.data.selected.tolist() == [rows[5]]
    assert view.plot.selected.tolist() == [rows[5]]


def test_a_point_selected_on_the_plane_is_worked_through(window, hand, look):
    view, _ = look(blobs(12), "maths")
    window.canvas.use_tool("select")
    hand.click(first_point(window))
    assert as_text(view.page.blocks).startswith("Row 1 is “A”")


def test_dragging_along_the_roc_curve_and_asking_for_the_fewest_errors(window, look, qtbot):
    view, hand = look(blobs(80, seed=3), "roc")
    hand.drag((0.5, 0.5), (0.6, 1.0))
    confusion = window.document.result.train.confusion
    assert confusion[:, 1].tolist() == [24, 40]
    qtbot.mouseClick(view.best, Qt.MouseButton.LeftButton)
    hand.settle()
    scored = window.document.result.evaluation.scored
    assert window.document.result.train.errors == min(
        ((scored.scores >= s) != scored.y).sum() for s in scored.scores
    )


def test_dragging_in_weights_moves_the_line_and_a_click_starts_training_there(window, look):
    view, hand = look(blobs(), "weights")
    intercept = window.document.result.fit.intercept
    hand.drag((1.0, 1.0), (0.5, 1.5))
    shown = window.canvas.plot.data.result.shown
    assert [*shown.weights, shown.intercept] == pytest.approx([0.5, 1.5, intercept], abs=0.03)
    hand.click((1.5, 0.5))
    result = window.document.result
    assert (result.by_hand, result.scene.settings.optimizer) == (False, "gd")
    assert view.finding.path[0] == pytest.approx([1.5, 0.5], abs=0.03)


def test_the_map_of_separable_classes_stays_under_a_click(look):
    view, hand = look(sample("Fifteen points").solving(model="logistic"), "weights")
    limits = view.finding.limits
    hand.click((1.0, 2.0))
    assert view.finding.path is not None
    assert view.finding.limits == limits


def test_picking_the_other_axis_of_the_map_swaps_the_two(window, look):
    view, hand = look(blobs(), "weights")
    view.axes[0].setCurrentIndex(1)
    hand.settle()
    assert view.finding.names == ("w₂", "w₁")
    view.axes[1].setCurrentIndex(2)
    hand.settle()
    assert view.finding.names == ("w₂", "b")


def test_the_3d_view_turns_without_a_refit(window, look, qtbot):
    view, hand = look(blobs(), "3d")
    fit, before = window.document.result.fit, view.grab().toImage()
    hand.drag((0.0, 0.0), (0.5, -0.3))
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
def test_the_right_arrow_works_a_view(window, look, qtbot, name, changed):
    view, hand = look(replace(blobs(), split=Split(0.2)), name)
    qtbot.keyClick(view.canvas, Qt.Key.Key_Right)
    hand.settle()
    assert changed(window.document)


def test_holding_points_out_and_clicking_a_degree(window, look):
    view, hand = look(blobs(), "test")
    assert "Hold out some points" in view.finding
    view.share.setValue(5)
    hand.settle()
    assert window.document.result.rows.held_out.sum() == 10
    assert view.finding.fresh.all()
    hand.click((3.1, 0.05))
    assert view.finding.own == pytest.approx((3, *view.finding.errors[2]))


def test_compare_lists_a_rival_and_a_pinned_line(window, look, qtbot):
    view, hand = look(replace(sample("Fifteen points"), compare=("least-squares",)), "compare")
    qtbot.mouseClick(view.pin, Qt.MouseButton.LeftButton)
    hand.settle()
    assert [row[1:] for row in cells(view.finding)] == [
        ["wrong", "correct"],
        ["0", "100%"],
        ["1", "93%"],
        ["0", "100%"],
    ]


def test_scrubbing_and_stepping_move_the_plane(window, look, qtbot):
    view, hand = look(sample("Three students").solving(epochs=20), "training")
    transport = window.views.deck.transport
    hand.drag((15.0, 1.0), (10.0, 1.0))
    assert (window.canvas.plot.data.result.step, transport.slider.value()) == (10, 10)
    qtbot.mouseClick(transport.back, Qt.MouseButton.LeftButton)
    hand.settle()
    assert view.caption.text().startswith("Step 9 of 20")
    transport.slider.setValue(0)
    hand.settle()
    assert view.caption.text().endswith("summed log loss 2.0794")


def test_an_edit_during_play_starts_again_and_play_ends_on_the_fit(window, hand, look, qtbot):
    look(blobs(optimizer="gd", epochs=3), "training")
    document, player, seen = window.document, window.views.player, []
    qtbot.mouseClick(window.views.deck.transport.play, Qt.MouseButton.LeftButton)
    wait_until(lambda: document.step == 1)
    window.drawn.connect(lambda result: seen.append((len(result.rows), result.step)))
    hand.click((9.5, 0.5))
    wait_until(lambda: not player.playing and window.idle)
    steps = [step for count, step in seen if count == 41]
    assert list(dict.fromkeys(steps[steps.index(0) :])) == [0, 1, 2, None]
