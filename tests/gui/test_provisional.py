"""Slow fits in the window."""

import threading
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from linviz.analysis import provisional
from linviz.analysis.result import analyse
from linviz.gui.checking.scripted_mouse import wait_until
from linviz.gui.panels.compare import pin_line
from linviz.scene.display import ViewName
from linviz.scene.exercises import Condition, Task
from linviz.scene.project import Project, Step
from linviz.scene.workspace import Workspace
from tests.gui.looking import pixels, words
from tests.scenes import blobs


@pytest.fixture
def gate(monkeypatch):
    """While it is clear, the window's fits offer all they have and then run on without finishing."""
    gate, solve = threading.Event(), provisional.solve

    def held(problem, settings, *, on_progress, on_offer=None, **options):
        offers = []
        if on_offer is None or "warm" not in options:
            return solve(problem, settings, on_progress=on_progress, on_offer=on_offer, **options)
        fit = solve(problem, settings, on_offer=lambda make: offers.append(make()), **options)
        while not gate.wait(0.002):
            on_progress(0.5)
            if offers:
                on_offer(lambda: offers[-1])
        return fit

    monkeypatch.setattr(provisional, "solve", held)
    return gate


@pytest.fixture
def start(qtbot, window, gate):
    """Opens a scene whose fit does not finish, and gives its provisional Result."""

    def start(scene):
        with qtbot.waitSignal(window.document.result_changed):
            window.document.open(Workspace.of_scene(scene))
        assert window.document.result.provisional
        return window.document.result

    return start


def perceptron():
    return blobs(model="perceptron", epochs=50)


def first_point(scene):
    return scene.data["u"].values[0], scene.data["v"].values[0]


def test_drawn_is_provisional_only_in_a_gesture_and_rest_looks_as_ever(
    qtbot, window, mouse, show, start, gate
):
    drawn, document = [], window.document
    window.drawn.connect(lambda result: drawn.append((result.provisional, document.in_gesture)))
    mouse.press(first_point(start(perceptron()).scene))
    for place in [(2, 8), (3, 9), (4, 9)]:
        with qtbot.waitSignal(window.drawn, check_params_cb=lambda result: result.scene is document.scene):
            mouse.move(place)
        assert document.result.rows.used.X[0] == pytest.approx(place, abs=0.05)
        assert "Provisional" in words(window.results)
    with qtbot.waitSignal(document.result_changed):
        mouse.release()
    gate.set()
    mouse.wait_until_idle()
    assert set(drawn) == {(True, True), (False, False)}
    assert np.array_equal(document.result.fit.weights, analyse(document.scene).fit.weights)
    document.select(np.zeros(0, dtype=int))
    mouse.wait_until_idle()
    at_rest = pixels(window.canvas), words(window.results)
    show(document.scene)
    assert np.array_equal(pixels(window.canvas), at_rest[0])
    assert words(window.results) == at_rest[1]


def test_the_plane_marks_a_provisional_line_in_its_corner(window, mouse, start, gate):
    early = start(perceptron())
    marked = pixels(window.canvas)
    gate.set()
    mouse.wait_until_idle()
    assert np.array_equal(early.fit.weights, window.document.result.fit.weights)
    rows, columns = np.nonzero((marked != pixels(window.canvas)).any(axis=-1))
    assert rows.min() > 0.8 * marked.shape[0]
    assert columns.max() < 0.3 * marked.shape[1]


def test_the_threshold_follows_while_the_fit_runs_and_does_not_go_back(qtbot, window, mouse, start, gate):
    document, scene = window.document, start(perceptron()).scene
    for threshold in (1.0, 2.0):
        with qtbot.waitSignal(window.drawn, check_params_cb=lambda result: result.scene is document.scene):
            document.preview(replace(scene, threshold=threshold))
        assert (document.result.threshold, document.result.provisional) == (threshold, True)
    seen = set()
    window.drawn.connect(lambda result: seen.add(result.threshold))
    gate.set()
    mouse.wait_until_idle()
    assert seen == {2.0}


def test_exports_and_pins_wait_for_the_finished_fit(qtbot, window, start):
    start(perceptron())
    exported = []
    window.exports.with_result(exported.append)
    assert exported[0].status == "stopped"
    with qtbot.waitSignal(window.document.refused):
        pin_line(window.document)
    assert not window.document.scene.pins


def test_a_task_is_judged_by_the_finished_fit(qtbot, window, mouse, gate):
    lesson = Project(
        (Step(perceptron(), task=Task("", (Condition("errors", "at most", 40),))),), title="Slow"
    )
    with qtbot.waitSignal(window.document.result_changed):
        window.document.open(Workspace(lesson))
    assert window.lessons.screen.page.task.verdict is None
    gate.set()
    mouse.wait_until_idle()
    assert window.lessons.screen.page.task.verdict.solved


@pytest.mark.parametrize(
    "model", [{"model": "perceptron", "epochs": 50}, {"optimizer": "gd"}, {"model": "svm"}]
)
def test_every_view_shows_the_provisional_result_or_says_why_not(window, start, model):
    scene = start(blobs(**model)).scene
    for name in get_args(ViewName):
        window.document.commit(scene.with_display(view=name), "View")
        view = window.views.view_stack.view(name)
        wait_until(lambda view=view: view.view_data)
        if isinstance(view.view_data, str):
            assert "solved exactly" not in view.view_data or model == {"model": "svm"}
        else:
            assert view.view_data.result.provisional


def test_a_fit_with_nothing_to_offer_clears_the_old_line(qtbot, window, show, gate):
    gate.set()
    scene = show(blobs()).scene
    gate.clear()
    with qtbot.waitSignal(window.document.result_dropped):
        window.document.commit(scene.with_settings(model="lda"), "Choose model")
    assert "z =" not in words(window.results)


def test_the_window_closes_in_the_middle_of_a_drag_and_a_fit(qtbot, window, mouse, start):
    scene = start(replace(perceptron(), compare=("svm",))).scene
    mouse.press(first_point(scene))
    with qtbot.waitSignal(window.drawn):
        mouse.move((2, 8))
    with qtbot.assertNotEmitted(window.document.result_changed):
        window.close_without_asking()
        wait_until(lambda: window.document.idle)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("linviz")]


def test_the_views_keep_their_place_while_the_fit_is_provisional(qtbot, window, mouse, show, gate):
    gate.set()
    mouse.press(first_point(show(perceptron()).scene))
    place = window.views.small.geometry()
    gate.clear()
    with qtbot.waitSignal(window.drawn) as drawn:
        mouse.move((2, 8))
    assert drawn.args[0].provisional
    QApplication.processEvents()
    assert window.views.small.geometry() == place
