"""The window as a newcomer meets it."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from linviz.analysis.result import analyse
from linviz.analysis.views.viewpoint import best_turn
from linviz.gui import MainWindow
from linviz.gui.sections import Section
from tests.gui.looking import control
from tests.scenes import blobs, generated
from tests.tables import mixed_scene


def test_the_window_fits_the_screen_on_first_start(qtbot):
    window = MainWindow()
    window.restore_session()
    assert window.screen().availableGeometry().contains(window.geometry().adjusted(0, -30, 0, 0))
    window.close_without_asking()
    window.deleteLater()


def test_the_empty_plane_offers_other_beginnings_until_the_first_point(window, mouse):
    control(window, "Start a regression").click()
    assert window.document.scene.model.name == "regression"
    assert window.results.findChild(Section).heading.text() == "Linear regression"
    mouse.click((1, 1))
    assert not window.plane.welcome.isVisible()


def test_a_model_without_a_penalty_has_no_row_for_one(window, show):
    for model, has_row in (("perceptron", False), ("svm", True)):
        show(blobs(model=model))
        assert (
            any(w.isVisible() for w in window.controls.findChildren(Section) if w.heading.text() == "Penalty")
            == has_row
        )


@pytest.mark.parametrize("name", ["Degree", "b held at"])
def test_a_shortcut_is_not_typed_into_a_number_box(qtbot, window, show, name):
    show(mixed_scene("y ~ a + b"))
    box = control(window, name)
    window.activateWindow()
    box.setFocus()
    qtbot.waitUntil(box.hasFocus)
    box.selectAll()
    text = box.text()
    qtbot.keyClick(box, Qt.Key.Key_B)
    assert (window.canvas.tool, box.text()) == ("brush", text)
    box.selectAll()
    qtbot.keyClicks(box, "2e0\r")
    assert (window.canvas.tool, float(box.text())) == ("brush", 2)


@pytest.mark.parametrize("angle", range(0, 360, 40))
def test_the_3d_view_never_opens_edge_on(angle):
    result = analyse(generated("separable", angle=angle))
    fall_x, fall_y = -result.fit.weights * np.ptp(result.rows.used.X, axis=0)
    azimuth = np.radians(best_turn(result)[1])
    assert np.cos(azimuth - np.arctan2(fall_y, fall_x)) > np.cos(np.radians(70))
