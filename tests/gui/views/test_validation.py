from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from linviz.data.reading import read_table
from linviz.folders import RESOURCES
from linviz.scene.new_scenes import blank, from_table
from tests.gui.looking import activate, pixels
from tests.scenes import blobs, sample
from tests.tables import mixed_scene


def test_one_click_takes_the_best_degree(window, mouse, open_view):
    view, _ = open_view(sample("Anscombe's quartet II").with_display(validation="leave-one-out"), "test")
    best = view.view_data.values[np.nanargmin(view.view_data.errors[:, 1])]
    QTest.mouseClick(view.best, Qt.MouseButton.LeftButton)
    mouse.wait_until_idle()
    assert window.document.scene.settings.degree == best > 1
    assert view.best.isHidden()


@pytest.mark.parametrize("strength", [0.0, 0.37, 1e9])
def test_the_penalty_in_use_is_on_the_chart(open_view, strength):
    view, _ = open_view(blobs(l2=strength).with_display(validation="k-fold", sweep="l2"), "test")
    curve = view.view_data
    assert {0, strength} <= set(curve.values)
    assert curve.own[1:] == tuple(curve.errors[curve.values.index(strength)])
    assert (curve.spread[:, 0] <= curve.errors[:, 1]).all()
    assert "0" in [label for _, label in view.plot.frame.x_ticks]


def test_hold_out_stays_under_the_hand(window, mouse, show):
    window.resize(1280, 700)
    activate(window)
    show(blobs(60).with_display(view="test"))
    slider = window.views.current.share
    start, place = QPoint(6, slider.height() // 2), (slider.mapTo(window, QPoint()), slider.size())
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=start)
    for x in (30, 60):
        QTest.mouseMove(slider, start + QPoint(x, 0))
        mouse.wait_until_idle()
        assert window.document.result.evaluation.test is not None
        assert (slider.mapTo(window, QPoint()), slider.size()) == place
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=start + QPoint(60, 0))


def test_selecting_a_point_draws_the_line_without_it(window, mouse, show):
    show(sample("Anscombe's quartet III").with_display(residuals_by="cook"))
    window.document.select(np.array([2]))
    mouse.wait_until_idle()
    (line,) = window.canvas.plot.data.others
    assert line.predictor.decision_function(np.array([[10.0]])) == pytest.approx(7.46, abs=0.01)
    window.document.show("Change view", residuals_by="fitted")  # where a drag must cost nothing more
    mouse.wait_until_idle()
    assert window.canvas.plot.data.others == ()


def test_the_band_starts_on_for_a_table_only():
    assert from_table(read_table(RESOURCES / "samples" / "engel.csv")).display.confidence_band
    assert not blank("regression").display.confidence_band
    assert not sample("Fifteen points").display.confidence_band


def test_the_show_menu_says_why_there_is_no_band(window, show):
    show(blobs(l2=1.0).with_display(confidence_band=True))
    button = window.plane.show_button
    button.menu().aboutToShow.emit()
    assert "no bands under a penalty" in button.note.text()


@pytest.mark.parametrize(
    ("scene", "band"),
    [
        (mixed_scene("y ~ a + group"), "confidence_band"),
        (mixed_scene("y ~ group"), "prediction_band"),
        (mixed_scene("label ~ b", model="logistic"), "confidence_band"),
        (blobs(), "confidence_band"),
    ],
)
def test_a_band_is_painted_unless_the_line_is_hidden(window, show, scene, band):
    def changed(scene):
        show(scene)
        plain = pixels(window.canvas).copy()
        show(scene.with_display(**{band: True}))
        return np.count_nonzero(pixels(window.canvas) != plain)

    assert changed(scene) > 2_000
    assert changed(scene.with_display(line=False)) == 0


def test_compare_scores_every_line_by_a_quantiles_check_loss(open_view):
    scene = replace(blobs(model="quantile", quantile=0.9), compare=("regression",))
    view, _ = open_view(scene, "compare")
    (own, least_squares), result = view.view_data.lines, view.view_data.result
    assert own.train == pytest.approx(result.train.mean_loss)
    assert own.train < least_squares.train


def test_the_cross_validated_curve_follows_a_dragged_point(mouse, open_view):
    view, _ = open_view(sample("Anscombe's quartet I").with_display(validation="leave-one-out"), "test")
    before = view.view_data.own[2]
    mouse.press((10, 8.04))
    mouse.move((10, 13))
    mouse.wait_until_idle()
    assert view.view_data.own[2] > 1.3 * before
    mouse.release()
