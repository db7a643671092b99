"""The plane as a slice, in the window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from linviz.data.dataset import Column
from linviz.scene.question_edits import with_features, with_formula
from tests.gui.looking import control, dialog, pick, toggle_shown
from tests.tables import mixed_scene


def drawn(window, row):
    points = window.canvas.plot.data.points
    return points.x[row], points.y[row]


def test_sliding_a_held_value_moves_the_line_with_no_refit_and_undoes_at_once(window, mouse, show):
    show(mixed_scene("y ~ a + b"))
    document, slider = window.document, control(window, "b slider")
    fit, limits, before = (
        document.result.fit,
        window.canvas.plot.frame.limits,
        document.scene.held_values["b"],
    )
    assert window.canvas.plot.frame.y_name == "y, adjusted"
    line = window.canvas.plot.model_path()
    slider.setSliderDown(True)
    for notch in (slider.maximum() // 3, slider.maximum()):
        slider.setValue(notch)
    slider.setSliderDown(False)
    mouse.wait_until_idle()
    held = document.scene.held_values["b"]
    assert held == document.scene.data["b"].values.max()
    assert document.result.fit is fit
    assert window.canvas.plot.frame.limits == limits
    assert window.canvas.plot.model_path()[:, 1] == pytest.approx(
        line[:, 1] + fit.weights[1] * (held - before)
    )
    document.undo()
    assert document.scene.held_values["b"] == before


def test_a_held_value_can_be_typed_picked_and_cleared(window, mouse, show):
    show(mixed_scene("label ~ a + b + log(c) + group", "logistic"))
    box, mean = control(window, "c held at"), window.document.scene.held_values["c"]
    for text, expected in (("2.5", 2.5), ("-1", 2.5), ("1.2.3", 2.5), ("", mean)):
        box.selectAll()
        QTest.keyClick(box, Qt.Key.Key_Delete)
        QTest.keyClicks(box, text)
        QTest.keyClick(box, Qt.Key.Key_Return)
        assert window.document.scene.held_values["c"] == expected
    pick(window, "group level", "r")
    assert window.document.scene.held_values["group"] == "r"


def test_any_number_of_held_features_takes_a_few_controls(window, mouse, show):
    scene, random = mixed_scene("y ~ a"), np.random.default_rng(0)
    for place in range(20):
        scene = replace(scene, data=scene.data.with_column(Column(f"x{place}", random.normal(size=60))))
    show(with_features(scene, [f"x{place}" for place in range(20)]))
    assert len(window.plane.held.controls) == 6
    pick(window, "Held feature", "x19")
    control(window, "x19 slider").setValue(0)
    assert window.document.scene.held_values["x19"] == scene.data["x19"].values.min()
    window.document.edit("Change formula", lambda scene: with_formula(scene, "y ~ a"))
    assert not window.plane.held.isVisible()


def test_an_adjusted_point_on_log_axes_stays_under_the_pointer(window, mouse, show):
    show(mixed_scene("log(y) ~ log(a) * b"))
    limits, row = window.canvas.plot.frame.limits, int(window.document.scene.data["a"].values.argmin())
    mouse.press(drawn(window, row))
    for share in (0.2, 0.4):
        goal = np.add((limits.x[0], limits.y[0]), np.multiply(limits.size, (share, 0.9)))
        mouse.move(tuple(goal))
        mouse.wait_until_idle()
        assert (drawn(window, row) - goal) / limits.size == pytest.approx([0, 0], abs=0.005)
        assert window.canvas.plot.frame.limits == limits
    mouse.release()
    assert window.document.scene.data["a"].values[row] == pytest.approx(np.exp(goal[0]), rel=0.01)


def test_jitter_parts_the_points_and_hovering_names_the_one_drawn_there(window, mouse, show):
    scene = mixed_scene("label ~ a + b", "logistic", count=12)
    corners = Column("a", np.arange(12.0) % 2), Column("b", np.arange(12.0) // 6)
    show(replace(scene, data=scene.data.with_column(corners[0]).with_column(corners[1])))
    data = window.document.scene.data
    toggle_shown(window, "Jitter")
    mouse.wait_until_idle()
    assert len({drawn(window, row) for row in range(12)}) == 12
    assert window.document.scene.data is data
    mouse.move(drawn(window, 7))
    assert window.status.readout.text().startswith("Row 8: a = 1, b = 1")
    assert "Row 8" in window.canvas.toolTip()


def test_distances_are_drawn_only_where_they_are_true(window, mouse, show):
    def changes_the_picture(formula):
        show(mixed_scene(formula, "logistic"))
        before = np.array(window.canvas.buffer_rgba())
        window.document.show("Show", distances=True, weight_vector=True)
        mouse.wait_until_idle()
        return (before != np.array(window.canvas.buffer_rgba())).any()

    assert changes_the_picture("label ~ log(a) + b")
    assert not changes_the_picture("label ~ a + b + c")
    assert not changes_the_picture("label ~ a:b")


def test_the_limits_of_a_log_axis_are_typed_in_the_original_units(window, mouse, show):
    show(mixed_scene("y ~ log(a)"))
    window.edit_axes()
    axes = dialog(window)
    for box, text in zip(axes.ends[0], ("0.5", "200"), strict=True):
        box.lineEdit().setText(text)
    axes.accept()
    assert window.document.scene.display.limits.x == pytest.approx(np.log([0.5, 200]))


def test_the_sliders_regain_their_length_after_presenting(qtbot, window, mouse, show):
    show(mixed_scene("y ~ a + b + c"))
    slider = control(window, "b slider")
    size, length = window.size(), slider.width()
    for _ in range(2):
        window.commands["present"].trigger()
        mouse.wait_until_idle()
    window.resize(size)
    qtbot.waitUntil(lambda: slider.width() == length)


def test_a_tiny_held_value_is_shown_whole_and_can_be_typed_back(window, show):
    scene = mixed_scene("y ~ a + b")
    show(replace(scene, data=scene.data.with_column(Column.of_numbers("b", scene.data["b"].values * -1e-9))))
    box, scene = control(window, "b held at"), window.document.scene
    assert scene.data["b"].parse(box.text()) == pytest.approx(scene.held_values["b"], rel=1e-3)
    assert box.fontMetrics().horizontalAdvance(box.text()) < box.width() - 8


def test_the_points_are_drawn_afresh_once_a_held_value_is_let_go(window, mouse, show):
    show(mixed_scene("y ~ a + b"))
    slider = control(window, "b slider")
    slider.setSliderDown(True)
    for share in (0.3, 0.4, 0.47):
        slider.setValue(round(share * slider.maximum()))
        mouse.wait_until_idle()
    slider.setSliderDown(False)
    mouse.wait_until_idle()
    released, scene = window.canvas.grab().toImage(), window.document.scene
    show(scene)
    assert window.canvas.grab().toImage() == released
