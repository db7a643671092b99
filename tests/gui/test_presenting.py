"""A lecture from the presenting screen alone."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QSlider

from linviz.scene.project import Project, Step
from linviz.scene.scene import ManualLine, Split
from linviz.scene.workspace import Workspace
from tests.gui.looking import control, dialog, pick, words
from tests.scenes import blobs


@pytest.fixture
def present(window, mouse, show):
    """Presents a scene, and gives the bar."""

    def present(scene):
        show(scene)
        window.commands["present"].trigger()
        mouse.wait_until_idle()
        return window.presenting.bar

    return present


def sliders(bar):
    return {s.accessibleName().removesuffix(" slider") for s in bar.findChildren(QSlider) if s.isVisible()}


def more(bar, text):
    return next(action for action in control(bar, "More").menu().actions() if action.text() == text)


def test_the_plane_and_a_view_share_the_width_until_escape(qtbot, window, mouse, present):
    bar = present(blobs())
    assert window.isFullScreen()
    assert window.canvas.width() == window.width()
    assert window.presenting.headline.equation.fitted()[0] == window.document.summary.equation
    assert "accuracy" in words(window.presenting.headline)
    pick(bar, "View", "roc")
    mouse.wait_until_idle()
    assert window.views.current.view_data.curves
    assert window.width() - 10 < window.canvas.width() + window.views.large.width()
    pick(bar, "View", None)
    assert not window.views.large.isVisible()
    qtbot.keyClick(window.canvas, Qt.Key.Key_Escape)
    assert not window.isFullScreen()
    assert all(part.isVisible() for part in (window.toolbar, window.controls, window.results))


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("logistic", {"Threshold", "Degree", "Ridge λ"}),
        ("svm", {"Threshold", "Degree", "Cost C"}),
        ("perceptron", {"Threshold", "Degree", "Training step"}),
        ("regression", {"Degree", "Ridge λ"}),
    ],
)
def test_the_bar_has_the_sliders_that_apply(mouse, present, model, expected):
    bar = present(blobs())
    pick(bar, "Model", model)
    mouse.wait_until_idle()
    assert sliders(bar) == expected


def test_another_kind_of_penalty_takes_over_the_strength(window, present):
    bar = present(blobs(l2=2.0))
    control(bar, "Ridge λ kind").menu().actions()[0].trigger()
    assert (window.document.scene.settings.l1, window.document.scene.settings.l2) == (2.0, 0.0)
    control(bar, "Lasso λ").setValue(0)
    assert sliders(bar) == {"Threshold", "Degree", "Lasso λ"}


@pytest.mark.parametrize("presenting", [False, True])
def test_no_slider_moves_while_it_is_dragged(qapp, window, mouse, presenting):
    window.commands["generate-moons"].trigger()
    if presenting:
        window.toggle_presenting()
    mouse.wait_until_idle()
    for _ in range(3):  # each pass lets one more level of the layout settle
        qapp.processEvents()
    shown = [slider for slider in window.findChildren(QSlider) if slider.isVisible()]
    assert {"Noise", "Threshold"} <= sliders(window)
    for slider in shown:
        start, place = slider.value(), (slider.mapTo(window, QPoint()), slider.size())
        slider.setSliderDown(True)
        for value in (slider.minimum(), min(slider.maximum() // 2, 40), start):
            slider.setValue(value)
            mouse.wait_until_idle()
            assert (slider.mapTo(window, QPoint()), slider.size()) == place, slider.accessibleName()
        slider.setSliderDown(False)


def test_hiding_the_line_leaves_only_the_count_of_points(window, mouse, present):
    control(present(blobs()), "Hide or show the line").click()
    mouse.wait_until_idle()
    headline = window.presenting.headline
    assert headline.equation.fitted()[0] == "Logistic regression of kind"
    assert words(headline.numbers) == f"{len(blobs().data)}\npoints"


def test_a_refusal_is_told_without_the_status_bar(window, present):
    present(blobs().with_display(line=False))
    window.commands["pin-this-line"].trigger()
    assert window.presenting.headline.remark.whole == "There is no line on the plane to pin."


def test_a_change_of_outcome_is_told_without_the_status_bar(window, mouse, present):
    pick(present(blobs()), "Model", "regression")
    mouse.wait_until_idle()
    assert "The outcome is now “v”" in window.presenting.headline.remark.whole


@pytest.mark.parametrize("clicks", [0, 1])
def test_the_next_sample_asks_about_changed_settings_and_points(window, mouse, clicks):
    window.toggle_presenting()
    window.commands["generate-moons"].trigger()
    mouse.wait_until_idle()
    for name, value in (("Degree", 3), ("Noise", 0.5)):
        control(window.presenting.bar, name).setValue(value)
    mouse.wait_until_idle()
    for _ in range(clicks):
        mouse.click((3, -1.9))
    window.commands["sample-iris"].trigger()
    assert window.document.workspace.name == "Moons"
    assert dialog(window) is not None


def test_the_side_panels_come_when_asked_for(window, present):
    bar = present(blobs())
    for text, panel in (("All controls", window.controls), ("All results", window.results)):
        assert not panel.isVisible()
        more(bar, text).trigger()
        assert panel.isVisible()


def test_a_lesson_has_only_the_controls_that_its_step_asks_for(window, mouse, present):
    bar = present(blobs())
    window.document.open(Workspace(Project((Step(blobs()), Step(blobs(), controls=("model",))), "Two")))
    assert sliders(bar) == set()
    assert not window.controls.isVisible()
    window.commands["next-step"].trigger()
    assert control(window.lessons.screen.page, "Model").isVisible()


def test_my_line_is_scored_on_the_test_set_when_every_row_is_held_out(window, present):
    scene = replace(blobs(4).with_settings(model="regression"), split=Split(0.9))
    present(replace(scene, my_line=ManualLine((0.5,), 1.0)))
    assert window.document.result.train is None
    assert "test R²" in words(window.presenting.headline)
    assert "training" not in words(window.presenting.headline)
