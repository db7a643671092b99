"""The main job, through real mouse and key events."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QMenu

from linviz.analysis.result import analyse
from linviz.gui.checking.scripted_mouse import MIDDLE, RIGHT, wait_until
from linviz.plots.style import Style
from linviz.scene.display import COLOURS, Limits
from linviz.scene.new_scenes import blank
from linviz.solver import MODELS
from tests.gui.looking import control, dialog, on_boundary, pick, pixels, shows, toggle_shown, words
from tests.scenes import blobs, contents, sample, scene_of

INK, PAPER = Style().foreground, Style().background
Key = Qt.Key


def table(window):
    scene = window.document.scene
    columns = [scene.data[name].values.round(1).tolist() for name in scene.axes.columns]
    return list(zip(*columns, [scene.classes[code] for code in scene.codes], strict=True))


def test_the_first_ten_seconds(window, mouse):
    document = window.document
    assert document.result.status == "needs-data"
    mouse.click((2, 2))
    assert (document.result.status, table(window)) == ("needs-data", [(2, 2, "A")])
    mouse.click((8, 8), RIGHT)
    assert (document.result.status, table(window)[1]) == ("separable", (8, 8, "B"))
    assert shows(mouse, (2, 2), COLOURS[0])
    assert shows(mouse, (8, 8), COLOURS[1])
    assert shows(mouse, on_boundary(document.result, 4), INK)
    assert shows(mouse, (1, 1), Style().tint(COLOURS[0]), tolerance=4)
    assert shows(mouse, (9, 9), Style().tint(COLOURS[1]), tolerance=4)
    assert "0 / 2" in words(window.results)

    line = on_boundary(document.result, 4)
    window.commands["undo"].trigger()
    mouse.wait_until_idle()
    assert not shows(mouse, line, INK)
    assert shows(mouse, (9, 9), PAPER, tolerance=0)
    assert "z =" not in words(window.results)


def test_keys_pick_the_class(qtbot, window, mouse):
    qtbot.keyClick(window.canvas, Key.Key_2)
    mouse.click((3, 3))
    mouse.click((6, 3), RIGHT)
    assert table(window) == [(3, 3, "B"), (6, 3, "A")]


CASES = [
    (model, degree, classes) for model in MODELS for degree, classes in ((1, "AB"), (4, "AB"), (1, "ABCD"))
]


@pytest.mark.parametrize(("model", "degree", "classes"), CASES)
def test_every_model_refits_during_a_drag_which_is_one_step(
    qtbot, window, mouse, show, model, degree, classes
):
    before = show(blobs(24, classes, model=model, degree=degree, epochs=30))
    start = contents(before.scene)
    mouse.press(tuple(before.scene.data[name].values[0] for name in "uv"))

    def is_final(result):
        return result.scene is window.document.scene and not result.provisional

    for place in ((5, 9), (9.5, 9.5)):
        with qtbot.waitSignal(window.drawn, timeout=60_000, check_params_cb=is_final) as drawn:
            mouse.move(place)
        mouse.wait_until_idle()
    during = drawn.args[0]
    assert window.document.in_gesture
    assert table(window)[0][:2] == (9.5, 9.5)
    assert during.fit is not before.fit
    X = during.rows.used.X
    assert during.fit.decision_function(X) == pytest.approx(
        analyse(during.scene).fit.decision_function(X), rel=1e-5, abs=1e-5
    )
    mouse.release()
    assert window.document.scene.display.limits == before.scene.display.limits
    window.document.undo()
    assert contents(window.document.scene) == start


def test_escape_cancels_a_drag(qtbot, window, mouse, show):
    show(scene_of([2, 8], [2, 8], "AB"))
    mouse.press((2, 2))
    mouse.move((4, 1))
    qtbot.keyClick(window.canvas, Key.Key_Escape)
    mouse.move((5, 1))
    mouse.release()
    assert (table(window)[0], window.document.workspace.page.history.undo_text) == ((2, 2, "A"), None)


@pytest.mark.parametrize("model", ["logistic", "least-squares", "svm"])
def test_dragging_the_boundary_moves_the_threshold_and_clicking_it_adds_a_point(window, mouse, show, model):
    first = show(blobs(model=model))
    x, y = on_boundary(first, 1.5)
    mouse.drag((x, y), (x, y - 1))
    result = window.document.result
    assert result.fit is first.fit
    assert on_boundary(result, x)[1] == pytest.approx(y - 1, abs=0.05)
    assert shows(mouse, (x, y - 1), INK, reach=4)
    assert window.findChild(QDoubleSpinBox, "threshold").value() == result.threshold
    mouse.click((x, y - 1))
    assert (len(table(window)), window.document.result.threshold) == (41, result.threshold)


def test_the_named_controls(window, mouse, show):
    show(sample("Fifteen points"))
    assert "“2” when z ≥ 1.6" in words(window.controls)
    window.findChild(QDoubleSpinBox, "threshold").setValue(1.5)
    mouse.wait_until_idle()
    assert window.results.confusion.counts == [[7, 1], [0, 7]]
    assert shows(mouse, (2.276 + 0.11, 2.4916), INK, reach=3, tolerance=90)  # the ring around the tenth point
    picker = window.findChild(QComboBox, "model")
    picker.setCurrentIndex(picker.findData("regression"))
    mouse.wait_until_idle()
    assert "X₂ = 0.966 X₁ + 0.804" in words(window.results)
    assert "RMSE" in words(window.results)
    assert shows(mouse, (4.5, 0.966022 * 4.5 + 0.80428), INK)
    assert shows(mouse, (6.0754, 7.1335), COLOURS[1])


def test_a_drag_of_the_slider_is_one_step(qtbot, window, mouse, show):
    show(blobs())
    slider = control(window, "Threshold slider")
    slider.setSliderDown(True)
    for notch in (120, 150, 180):
        slider.setValue(notch)
    slider.setSliderDown(False)
    assert window.document.scene.threshold == 0.9
    window.document.undo()
    assert window.document.scene.threshold is None


def test_an_upright_boundary_is_drawn(mouse, show):
    show(scene_of([1, 1, 2, 4, 5, 5], [0, 2, 1, 1, 0, 2], "AAABBB", model="least-squares"))
    assert all(shows(mouse, (3, y), INK) for y in (0.5, 5, 9.5))


def test_one_feature(window, mouse, show):
    show(blank("one feature"))
    for place in ((1, 0.1), (3, -0.1), (6, 0.2), (4, 0.9), (8, 1.1)):
        mouse.click(place)
    assert table(window) == [(1, "A"), (3, "A"), (6, "A"), (4, "B"), (8, "B")]
    fit = window.document.result.fit
    assert shows(mouse, (9, fit.outputs(fit.decision_function([9]))[0]), INK)
    mouse.drag((0.5, 0.5), (0.5, 0.8))
    assert window.document.scene.threshold == pytest.approx(0.8, abs=0.01)
    mouse.drag((6, 0), (7, 0.95))
    assert table(window)[2] == (7, "B")


def test_zoom_pan_fit_and_typed_axes(window, mouse, show, monkeypatch):
    monkeypatch.setattr("linviz.gui.document._RUN_GAP", np.inf)  # the turns are one step, however slow
    show(blobs())
    limits = window.canvas.figure.axes[0].get_xlim
    for _ in range(3):
        mouse.scroll((2, 2), 1)
    mouse.wait_until_idle()
    assert limits() == pytest.approx((2 - 2 * 0.85**3, 2 + 8 * 0.85**3), abs=0.02)
    window.document.undo()
    mouse.wait_until_idle()
    mouse.drag((5, 5), (7, 5), button=MIDDLE)
    assert limits() == pytest.approx((-2, 8), abs=0.03)
    window.commands["fit-to-data"].trigger()
    mouse.wait_until_idle()
    x = window.document.scene.data["u"].values
    assert x.min() - 1 < limits()[0] < x.min()
    assert not window.document.workspace.modified

    window.commands["axes"].trigger()
    axes = dialog(window)
    axes.names[0].setText("$hours$")
    axes.ends[0][0].setValue(50)
    axes.accept()
    assert "smaller" in axes.problem.text()
    axes.ends[0][1].setValue(60)
    axes.accept()
    mouse.wait_until_idle()
    assert (limits(), window.canvas.figure.axes[0].get_xlabel()) == ((50, 60), "$hours$")


def test_overlays_come_with_equal_scales(window, mouse, show):
    result = show(scene_of([2, 3, 7, 8], [2, 3, 7, 8], "AABB").with_display(limits=None))
    toggle_shown(window, "Signed distances")
    mouse.wait_until_idle()
    step = mouse.position((1, 1)) - mouse.position((0, 0))
    assert step.x() == pytest.approx(-step.y())
    assert result.signed_distances[1] == pytest.approx(8**0.5)
    assert shows(mouse, (4, 4), "#00785a", tolerance=70)


def test_colour_by_prediction(window, mouse, show):
    show(scene_of([1, 2, 3, 8.5, 7, 8, 9], [1, 2, 1, 8.5, 9, 7, 9], "AAAABBB", model="least-squares"))
    assert shows(mouse, (8.5, 8.5), COLOURS[0])
    toggle_shown(window, "Colour by prediction")
    mouse.wait_until_idle()
    assert shows(mouse, (8.5, 8.5), COLOURS[1])


def test_the_readout_under_the_cursor(window, mouse, show):
    show(sample("Three students"))
    mouse.move((4, 0.3))
    assert "P(1) = 0.8" in window.status.readout.text()


def test_brush_eraser_box_and_lasso(window, mouse):
    commands, document = window.commands, window.document
    commands["tool-brush"].trigger()
    mouse.drag((2, 2), (2, 8))
    sprayed = len(table(window))
    mouse.drag((8, 2), (8, 8), button=RIGHT)
    assert sprayed > 30
    assert all((x < 5) == (label == "A") for x, _, label in table(window))

    commands["tool-select"].trigger()
    mouse.drag((0.05, 9.95), (5, 5))
    chosen = document.selected.tolist()
    assert chosen == [
        row
        for row, (x, *_) in enumerate(table(window))
        if x < 5 and document.scene.data["x₂"].values[row] > 5
    ]
    before = table(window)
    mouse.drag(before[chosen[0]][:2], (before[chosen[0]][0] + 2, before[chosen[0]][1]))
    assert [table(window)[row][0] - before[row][0] for row in chosen] == pytest.approx(
        [2] * len(chosen), abs=0.11
    )
    commands["relabel-as-the-next-class"].trigger()
    assert {table(window)[row][2] for row in chosen} == {"B"}
    commands["delete"].trigger()
    assert len(table(window)) == len(before) - len(chosen)

    commands["tool-lasso"].trigger()
    mouse.drag((9.95, 9.95), (9.95, 0.05), (0.05, 0.05))
    x, y = (document.scene.data[name].values for name in ("x₁", "x₂"))
    assert {*np.flatnonzero(y < x - 0.1)} <= {*document.selected} <= {*np.flatnonzero(y < x + 0.1)}

    commands["tool-erase"].trigger()
    mouse.drag((8, 0.5), (8, 9.5))
    assert not [x for x, y, _ in table(window) if abs(x - 8) < 0.2 and 0.5 < y < 9.5]
    for _ in range(6):
        document.undo()
    assert not table(window)


def test_a_selected_point_has_a_menu(window, mouse, show):
    show(scene_of([2, 8], [2, 8], "AB"))
    mouse.click((2, 2))
    mouse.click((2, 2), RIGHT)
    menu = next(menu for menu in window.findChildren(QMenu) if menu.isVisible())
    menu.actions()[0].trigger()
    menu.close()
    assert table(window) == [(8, 8, "B")]


def test_a_lock_stops_every_change_to_the_points(qtbot, window, mouse, show):
    data = show(replace(scene_of([2, 8], [2, 8], "AB"), locked=True)).scene.data
    for tool in ("tool-point", "tool-brush", "tool-select", "tool-erase"):
        window.commands[tool].trigger()
        mouse.drag((2, 2), (3, 1))
        mouse.click((1, 6))
    window.commands["select-all"].trigger()
    for name in ("delete", "duplicate", "clear-the-plane", "relabel-as-the-next-class"):
        window.commands[name].trigger()
    qtbot.keyClick(window.canvas, Key.Key_Left)
    qtbot.keyClick(window.canvas, Key.Key_Return)
    assert window.document.scene.data is data
    assert "locked" in window.status.hints.whole


def test_points_can_be_added_and_moved_from_the_keyboard(qtbot, window, mouse):
    for key in (Key.Key_Return, Key.Key_Right, Key.Key_Right):
        qtbot.keyClick(window.canvas, key)
    qtbot.keyClick(window.canvas, Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    for key in (Key.Key_N, Key.Key_Down, Key.Key_Down):
        qtbot.keyClick(window.canvas, key)
    mouse.wait_until_idle()
    assert table(window) == [(5, 4.2, "A"), (5.8, 5, "B")]
    assert "100% accuracy" in window.canvas.accessibleDescription()


def test_my_line_is_placed_turned_scored_and_compared(window, mouse, show):
    best = show(blobs())
    window.commands["tool-line"].trigger()
    mouse.wait_until_idle()
    mouse.drag((2.5, 5), (5, 7.5))
    result = window.document.result
    assert on_boundary(result, 7.5)[1] == pytest.approx(5, abs=0.05)
    assert shows(mouse, (3.5, 9), INK, reach=4)
    assert "Σ σ(y·d)" in words(window.controls)
    control(window, "Steepness").setValue(25)
    control(window, "Reveal the best fit").click()
    mouse.wait_until_idle()
    steeper = window.document.result
    assert steeper.shown.weights == pytest.approx(10 * result.shown.weights)
    assert on_boundary(steeper, 1) == pytest.approx(on_boundary(result, 1))
    assert window.document.others[0].train == best.train.errors
    control(window, "Remove my line").click()
    mouse.wait_until_idle()
    assert (window.document.result.is_manual, window.canvas.tool) == (False, "point")


def test_with_no_intercept_my_line_turns_about_the_origin(window, mouse, show):
    show(blobs(intercept=False))
    window.commands["tool-line"].trigger()
    mouse.wait_until_idle()
    for grip, to in (((8, 2), (6, 6)), (None, (8, 4))):
        mouse.drag(grip or tuple(window.canvas.plot.handles()[0]), to)
        line = window.document.scene.my_line
        assert line.intercept == 0
        assert -line.weights[0] / line.weights[1] == pytest.approx(to[1] / to[0], abs=0.02)


def test_a_pinned_line_stays_while_the_fit_moves(window, mouse, show):
    before = show(blobs(model="least-squares"))
    window.commands["pin-this-line"].trigger()
    for y in (0.3, 0.6, 0.9):
        mouse.click((9.7, y + 8.5))
    mouse.click((0.5, 0.5), RIGHT)
    assert shows(mouse, on_boundary(before, 8), Style().other_line(0)[0], reach=8)


def test_a_long_fit_shows_progress_and_gives_way(qtbot, window, mouse, show):
    show(blobs(5000, epochs=1_000_000, learning_rate=1e-6))
    with qtbot.waitSignal(window.document.result_changed):
        pick(window, "Optimizer", "gd")
    wait_until(window.status.progress.isVisible)
    assert "Provisional" in words(window.results)
    with qtbot.waitSignal(window.drawn, timeout=60_000) as drawn:
        pick(window, "Model", "lda")
    assert drawn.args[0].fit.model.name == "lda"
    pick(window, "Model", "logistic")  # the fixture now closes the window in the middle of a fit


@pytest.mark.parametrize("count", [1000, 30_000])
def test_kept_layers_match_a_fresh_draw(window, mouse, show, count):
    scene = blobs(count)
    show(scene)
    mouse.drag(
        tuple(scene.data[name].values[scene.data["u"].values.argsort()[count // 200]] for name in "uv"),
        (9, 9),
    )
    window.document.select(np.zeros(0, dtype=int))
    mouse.wait_until_idle()
    after_drag = pixels(window.canvas)
    assert window.document.scene.data is not scene.data
    window.appearance.set_theme("dark")
    window.appearance.set_theme("light")  # a new plot, which has kept nothing
    mouse.wait_until_idle()
    assert np.array_equal(after_drag, pixels(window.canvas))


def test_the_wheel_over_an_axis_zooms_that_axis_alone(window, mouse):
    mouse.scroll(QPointF(window.canvas.width() / 2, window.canvas.height() - 10), 2)
    limits = window.document.scene.display.limits
    assert limits.size == pytest.approx((10 * 0.85**2, 10))


@pytest.mark.parametrize("scale", ["1.5", "2"])
def test_clicks_land_true_on_a_scaled_screen(scale):
    command = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "first_ten_seconds or zoom_pan"]
    run = subprocess.run(command, env=os.environ | {"QT_SCALE_FACTOR": scale}, capture_output=True, text=True)
    assert "2 passed" in run.stdout, run.stdout


def test_the_legend_stays_in_its_corner_until_the_point_is_released(mouse, show):
    scene = scene_of([4, 5, 6, 5, 4.5, 5.5], [4, 5, 4, 3, 3.5, 4.5], list("AAABBB"))
    show(replace(scene, compare=("lda",)).with_display(limits=Limits((0, 10), (0, 10))))
    plot = mouse.canvas.plot
    corner = plot._legend_place.shares.tolist()
    beneath_it = tuple(np.interp(corner, (0, 1), (0.7, 9.3)))
    mouse.press((5, 5))
    mouse.move(beneath_it)
    mouse.wait_until_idle()
    assert plot._legend_place.shares.tolist() == corner
    assert not shows(mouse, beneath_it, PAPER, reach=1, tolerance=10)  # the point shows through
    mouse.release()
    mouse.wait_until_idle()
    assert plot._legend_place.shares.tolist() != corner
