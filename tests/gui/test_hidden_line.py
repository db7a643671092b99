"""Hiding the line leaves nothing on the screen that would give it away."""

import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from linviz.analysis.result import LINE_IS_HIDDEN, analyse
from linviz.analysis.views import VIEWS
from linviz.plots.export import FigureExport
from linviz.scene.scene import ManualLine
from tests.gui.looking import activate, pixels, words
from tests.scenes import blobs
from tests.tables import mixed_scene


def test_one_key_hides_the_fit_and_brings_it_back(qtbot, window, mouse, show):
    show(replace(blobs(), compare=("lda",)))
    before = pixels(window.canvas)
    assert window.document.others
    activate(window)
    qtbot.keyClick(window.canvas, Qt.Key.Key_H)
    mouse.wait_until_idle()
    assert LINE_IS_HIDDEN in words(window.results)
    assert not re.search(r"\d", words(window.results))
    assert window.document.others == ()
    assert window.document.finished_result.fit.is_fitted
    qtbot.keyClick(window.canvas, Qt.Key.Key_H)
    mouse.wait_until_idle()
    assert np.array_equal(pixels(window.canvas), before)


def test_the_hidden_picture_is_the_same_whatever_the_fit():
    scene = blobs().with_display(line=False, by_prediction=True, weight_vector=True)
    one, other = (FigureExport.of(analyse(scene.with_settings(l2=l2))).png() for l2 in (0.01, 100.0))
    assert one == other


@pytest.mark.parametrize("mine", [None, ManualLine((1.0, 1.0), -9.0, reveal=True)])
def test_only_views_of_the_users_own_line_stay(window, mouse, show, mine):
    show(replace(blobs(), my_line=mine).with_display(line=False))
    stay = set()
    for name in VIEWS:
        window.views.show(name)
        mouse.wait_until_idle()
        if window.views.current.view_data != LINE_IS_HIDDEN:
            stay.add(name)
    assert stay == ({"scores", "roc", "3d", "effects"} if mine else set())
    assert window.document.others == ()
    assert ("accuracy" in words(window.results)) == bool(mine)


def test_bands_and_resamples_go_with_the_line(window, mouse, show):
    scene = mixed_scene("y ~ a").with_display(line=False)
    show(scene)
    bare = pixels(window.canvas)
    show(scene.with_display(line=True, confidence_band=True, prediction_band=True, view="resample"))
    assert not np.array_equal(pixels(window.canvas), bare)
    window.commands["hide-line"].trigger()
    mouse.wait_until_idle()
    assert np.array_equal(pixels(window.canvas), bare)


def test_showing_the_line_reveals_it_beside_the_users_own(window, mouse, show):
    show(replace(blobs(), my_line=ManualLine((1.0, 1.0), -9.0)).with_display(line=False))
    window.commands["hide-line"].trigger()
    mouse.wait_until_idle()
    assert [line.title for line in window.document.others] == ["Best fit"]


def test_adjusted_points_stay_where_they_are(window, mouse, show):
    show(mixed_scene("y ~ a + b"))
    assert window.document.scene.is_adjusted
    before = window.canvas.plot.data.points.y
    window.commands["hide-line"].trigger()
    mouse.wait_until_idle()
    assert window.canvas.plot.data.slice is None
    assert np.array_equal(window.canvas.plot.data.points.y, before, equal_nan=True)


def test_a_sample_opens_with_its_line_still_hidden(window, mouse):
    for command in ("hide-line", "sample-iris"):
        window.commands[command].trigger()
    mouse.wait_until_idle()
    assert window.document.result.status == "hidden"
