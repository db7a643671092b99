"""Excluding, including and pasting rows."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from linviz.analysis.result import analyse
from linviz.analysis.views.maths.point import point_blocks
from linviz.data.dataset import Column, Exclusion
from linviz.gui.dialogs.messages import Button
from linviz.plots.export import FigureExport
from linviz.scene.edits import add_column, type_cell
from linviz.scene.scene import Split
from tests.gui.looking import answer, choose_from, dialog, pick, words
from tests.scenes import blobs, contents, scene_of


def with_total():
    scene = scene_of([1, 2, 3, 4, 10], [1, 3, 2, 4, 10], ["A", "B", "B", "A", "Total"], limits=None)
    return replace(scene, data=scene.data.with_exclusion(np.array([4]), Exclusion.TOTAL)).with_display(
        table=True
    )


def test_an_excluded_row_is_counted_and_greyed_and_one_click_brings_it_back(qtbot, window, mouse, show):
    show(replace(with_total(), locked=True))
    model, link = window.table.columns, window.status.excluded
    assert (window.status.rows.text(), link.text()) == ("4 points", "1 excluded: total (include)")
    greyed = [model.index(row, 0).data(Qt.ItemDataRole.ForegroundRole) is not None for row in range(5)]
    assert greyed == [False] * 4 + [True]
    assert [chip.isVisible() for chip in window.classes.chips[:3]] == [True, True, False]
    qtbot.waitUntil(lambda: model.index(4, 3).data() == "total")
    qtbot.mouseClick(link, Qt.MouseButton.LeftButton)
    mouse.wait_until_idle()
    assert (len(window.document.result.rows), link.isVisible()) == (5, False)
    window.document.undo()
    assert window.document.scene.data.exclusions[4] == Exclusion.TOTAL


def test_a_click_never_adds_to_a_class_that_only_a_total_has(window, mouse, show):
    scene = scene_of([1, 2, 3, 6], [1, 3, 2, 6], ["no", "yes", "no", "Total"])
    scene = replace(scene, data=scene.data.with_exclusion(np.array([3]), Exclusion.TOTAL))
    assert show(scene).scene.classes == ("no", "Total", "yes")
    assert "Right-click: add “yes”" in window.status.hints.whole
    mouse.click((8, 2), Qt.MouseButton.RightButton)
    assert window.document.scene.data["kind"].text(4) == "yes"


def test_a_total_does_not_hide_a_column_of_classes_from_the_picker(window, show):
    scene = add_column(with_total(), Column.of_numbers("passed", [0, 1, 1, 0, 0.5]))
    show(scene)
    pick(window, "Outcome", "passed")
    assert window.document.scene.training_classes == ("0", "1")


def test_selected_rows_are_excluded_and_included_from_the_menus(qtbot, window, mouse, show):
    show(blobs(10).with_display(table=True))
    exclude, include = window.commands["exclude-from-the-fit"], window.commands["include-in-the-fit"]
    assert not exclude.isEnabled()
    window.document.select(np.array([1, 2]))
    assert (exclude.isEnabled(), include.isEnabled()) == (True, False)
    exclude.trigger()
    mouse.wait_until_idle()
    assert (window.document.result.rows.excluded, exclude.isEnabled()) == (2, False)

    cells, place = window.table.viewport(), window.table.visualRect(window.table.columns.index(1, 0)).center()
    qtbot.mouseClick(cells, Qt.MouseButton.RightButton, pos=place)
    QApplication.sendEvent(cells, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, place))
    choose_from(QApplication.activePopupWidget(), "Include in the fit")
    assert not window.document.scene.data.exclusions.any()


def test_the_status_bar_names_the_column_with_gaps_and_leads_to_the_rows(window, mouse, show):
    show(type_cell(blobs(10), 7, "v", ""))
    assert window.status.left_out.text() == "1 left out: gaps in v"
    window.status.left_out.click()
    mouse.wait_until_idle()
    assert (window.table.isVisible(), window.document.selected.tolist()) == (True, [7])


def test_the_export_keeps_excluded_rows_and_says_which(window, show, tmp_path):
    show(with_total())
    window.exports.predictions(tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["excluded"] for row in rows] == ["", "", "", "", "total"]
    assert all(row["predicted kind"] for row in rows)


def test_pasted_rows_are_appended_as_one_step(window, show, paste):
    before, workspace = show(blobs(6, model="svm")).scene, window.document.workspace
    paste("kind\tu\tv\nB\t1\t2\nA\t3\t4\n")
    assert "Append 2 pasted rows" in dialog(window).text()
    answer(window, Button.Yes)
    scene = window.document.scene
    assert (window.document.workspace, scene.settings, scene.specification) == (
        workspace,
        before.settings,
        before.specification,
    )
    assert (scene.data["u"].values[6:].tolist(), window.document.selected.tolist()) == ([1, 3], [6, 7])
    window.document.undo()
    assert contents(window.document.scene) == contents(before)


def test_another_table_replaces_the_open_one_only_when_the_user_says_so(window, show, paste):
    scene = show(blobs(6)).scene
    paste("a,b\n1,2\n3,5\n4,4\n")
    answer(window, Button.Cancel)
    assert window.document.scene is scene
    paste("a,b\n1,2\n3,5\n4,4\n")
    answer(window, Button.Open)
    assert window.document.scene.data.names == ("a", "b")


@pytest.mark.parametrize("model", ["logistic", "regression"])
def test_a_pasted_column_changes_nothing_that_is_in_use(window, show, paste, model):
    before = show(blobs(4, model=model)).scene
    paste("0\n1\n1\n0\n")
    scene = window.document.scene
    assert (scene.specification, scene.settings) == (before.specification, before.settings)
    assert scene.data.columns[-1].numbers.tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize("classes", ["AB", "ABC"])
def test_a_class_of_the_test_set_alone_is_explained_and_can_be_drawn(window, show, classes):
    scene = replace(blobs(20, classes), split=Split(0.25)).with_display(distances=True)
    row = int(analyse(scene).rows.held_out.argmax())
    result = show(type_cell(scene, row, "kind", "Z"))
    assert "No training point is of class “Z”" in words(window.results)
    assert "actual “Z”, predicted" in point_blocks(result, row)[0].text
    for view in ("plane", "scores", "3d", "roc"):
        assert FigureExport.of(result, view).png()
