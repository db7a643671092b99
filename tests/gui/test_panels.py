from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QInputDialog,
    QScrollBar,
    QTextBrowser,
)

from linviz.data.generators import GENERATORS
from linviz.gui.app import ErrorReporter
from linviz.gui.checking.scripted_mouse import ScriptedMouse
from linviz.gui.inputs import SpinBox
from linviz.scene.samples import SAMPLES
from linviz.scene.specification import Specification
from tests.gui.looking import activate, control, dialog, pick, pixels, unfold_all, words
from tests.scenes import blobs, sample, scene_of


def visible_names(window):
    return {
        widget.accessibleName()
        for widget in window.controls.findChildren(QAbstractSpinBox)
        if widget.isVisible()
    }


def test_the_options_follow_the_model(window, show):
    show(blobs())
    assert visible_names(window) == {"Threshold"}
    unfold_all(window.controls)
    assert visible_names(window) == {"Threshold", "Degree", "Lasso λ", "Ridge λ"}
    pick(window, "Optimizer", "minibatch")
    assert visible_names(window) == {
        "Threshold",
        "Degree",
        "Lasso λ",
        "Ridge λ",
        "Learning rate",
        "Epochs",
        "Batch size",
        "Seed",
    }
    pick(window, "Model", "svm")
    assert visible_names(window) == {"Threshold", "Degree", "Cost C"}


def test_the_penalty_slider_is_logarithmic_and_ends_at_zero(window, show):
    show(blobs())
    slider, seen = control(window, "Ridge λ slider"), []
    for notch in (-20, 0, 40, slider.minimum()):
        slider.setValue(notch)
        seen.append(window.document.scene.settings.l2)
    assert seen == [0.1, 1, 100, 0]


def test_the_loss_is_summed_or_mean_as_chosen(window, mouse, show):
    show(sample("Three students"))
    assert "1.05\nsummed log loss" in words(window.results)
    pick(window, "Optimizer", "exact")
    pick(window, "Minimise", "mean")
    mouse.wait_until_idle()
    assert "mean log loss" in words(window.results)


@pytest.mark.parametrize(
    ("typed", "value"), [("1e-9", 1e-9), ("0,25", 0.25), ("−3", -3), ("abc", 7), ("1e200", 7)]
)
def test_numbers_are_taken_as_people_type_them(qtbot, typed, value):
    box = SpinBox()
    qtbot.addWidget(box)
    box.setValue(7)
    box.lineEdit().setText(typed)
    box.interpretText()
    assert box.value() == value


@pytest.mark.parametrize(
    ("typed", "value"), [("1,000", 1000), ("1.000", 1000), ("1e3", 1000), ("2,5", 7), ("2.5", 7), ("3.0", 3)]
)
def test_a_count_is_taken_whole_or_refused(qtbot, typed, value):
    qtbot.addWidget(box := SpinBox(1, 10**6, 1))
    box.setValue(7)
    box.lineEdit().setText(typed)
    box.interpretText()
    assert box.value() == value


def test_classes_are_added_renamed_and_removed(window, mouse, show):
    show(blobs())
    control(window, "Add a class").click()
    mouse.click((9, 1))
    assert window.document.result.fit.output_classes == ("A", "B", "C")
    window.commands["rename-the-active-class"].trigger()
    dialog(window, QInputDialog).setTextValue("cats")
    dialog(window, QInputDialog).accept()
    pick(window, "Positive class", "cats")
    mouse.wait_until_idle()
    assert window.document.result.fit.output_classes == ("not cats", "cats")
    window.commands["remove-the-active-class"].trigger()
    assert (window.document.scene.classes, len(window.document.scene.data)) == (("A", "B"), 40)


def test_the_table_edits_sorts_and_shares_its_selection(qtbot, window, mouse, show):
    show(blobs(8))
    window.commands["table"].trigger()
    mouse.wait_until_idle()
    table, model, document = window.table, window.table.columns, window.document
    headings = [model.headerData(c, Qt.Orientation.Horizontal) for c in range(model.columnCount())]
    assert headings == ["u", "v", "kind", "predicted kind", "score", "P(B)"]
    table.horizontalHeader().setSortIndicator(0, Qt.SortOrder.DescendingOrder)
    largest = int(document.scene.data["u"].values.argmax())
    qtbot.mouseClick(
        table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(model.index(0, 0)).center()
    )
    assert document.selected.tolist() == [largest]
    model.setData(model.index(0, 0), "0.5")
    mouse.wait_until_idle()
    assert document.result.scene.data["u"].values[largest] == 0.5
    mouse.click(tuple(document.scene.data[name].values[0] for name in "uv"))
    assert np.flatnonzero(model.marked).tolist() == [0]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_every_sample_opens_with_a_fit(window, mouse, sample):
    window.commands[f"sample-{sample.name}"].trigger()
    mouse.wait_until_idle()
    assert (window.document.workspace.name, window.document.result.fit.is_fitted) == (sample.title, True)


def test_every_generator_follows_its_parameters(window, mouse):
    for name, generator in GENERATORS.items():
        window.document.workspace.saved_state = window.document.workspace.state
        window.commands[f"generate-{name}"].trigger()
        count = next(parameter for parameter in generator.parameters if parameter.name == "n")
        control(window.controls, count.title).setValue(123)
        mouse.wait_until_idle()
        assert len(window.document.result.rows) == 123
        assert window.document.result.fit.model.is_classifier != generator.regression


def test_every_control_has_a_name_and_a_tooltip(window, show):
    show(blobs(optimizer="minibatch", epochs=2))
    window.commands["tool-line"].trigger()
    unfold_all(window.controls)
    kinds = (QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox)
    controls = [
        w
        for kind in kinds
        for w in window.findChildren(kind)
        if w.isVisible() and not isinstance(w, QScrollBar)
    ]
    assert len(controls) > 40
    assert not [widget for widget in controls if not (widget.accessibleName() and widget.toolTip())]


def test_no_two_commands_share_a_key(window):
    keys = [key.toString() for action in window.actions() for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 20


def test_the_theme_and_text_size_reach_the_plots_and_are_remembered(make_window):
    window = make_window()
    size = window.font().pointSizeF()
    window.appearance.set_theme("dark")
    window.appearance.set_text_size(135)
    second = make_window()
    for each in (window, second):
        ScriptedMouse(each).wait_until_idle()
        assert pixels(each.canvas).mean() < 60 > pixels(each.controls).mean()
        assert each.font().pointSizeF() == pytest.approx(1.35 * size)


@pytest.mark.parametrize(
    ("command", "text"),
    [("user-guide", "threshold"), ("glossary", "Odds ratio."), ("keyboard-shortcuts", "Fit to data")],
)
def test_help(window, command, text):
    window.commands[command].trigger()
    assert text in dialog(window).findChild(QTextBrowser).toPlainText()


def test_a_shortcut_is_named_with_its_submenu_and_without_the_last_edit(window, mouse):
    mouse.click((3, 3))
    assert window.commands["undo"].text() != "&Undo"
    assert {"Undo", "New › Two features"} <= {name for _, name in window.commands.shortcuts()}


@pytest.mark.parametrize(
    ("link", "heading"), [("Save and export", "Save and export"), ("Residuals", "Scores and Residuals")]
)
def test_a_link_in_the_guide_scrolls_to_its_heading(qtbot, window, link, heading):
    window.commands["user-guide"].trigger()
    page = dialog(window).findChild(QTextBrowser)
    assert page.find(link, QTextDocument.FindFlag.FindCaseSensitively)
    cursor = page.textCursor()
    cursor.setPosition(cursor.selectionStart() + 2)
    page.setTextCursor(cursor)
    qtbot.mouseClick(page.viewport(), Qt.MouseButton.LeftButton, pos=page.cursorRect().center())
    assert page.cursorForPosition(QPoint(30, 8)).block().text() == heading


def test_an_unexpected_error_is_shown_and_logged_and_the_work_is_kept(qtbot, window, mouse, home):
    mouse.click((1, 1))
    ErrorReporter(window).report(KeyError, KeyError("oops"), None)
    qtbot.waitUntil(lambda: dialog(window) is not None)
    window.files.recovery.wait()
    assert "oops" in (home / "linviz.log").read_text()
    assert len(list(home.glob("recovery/*.linviz"))) == 1


def test_regression_on_a_class_column_of_numbers_fits_those_numbers(window, mouse, show):
    show(scene_of([1, 2, 3, 4], None, "1159"))
    pick(window, "Model", "regression")
    mouse.wait_until_idle()
    assert window.document.result.fit.weights == pytest.approx([2.8])
    assert window.canvas.figure.axes[0].get_ylim()[1] > 9


def test_the_threshold_is_reset_when_the_classes_change_the_targets(window, show):
    show(sample("Fifteen points"))
    window.classes.add_class()
    assert window.document.scene.threshold == 1.6
    window.document.select(np.flatnonzero(window.document.scene.codes == 0))
    window.editing.relabel(2)
    assert window.document.scene.threshold is None


def test_undo_reaches_the_scene_from_a_number_box(qtbot, window, show):
    show(blobs())
    activate(window)
    box = control(window, "Threshold")
    box.setFocus()
    box.selectAll()
    qtbot.keyClicks(box, "0.9\r")
    assert window.document.scene.threshold == 0.9
    qtbot.keyClick(box, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert window.document.scene.threshold is None


def test_the_status_bar_counts_points_out_of_view(window, mouse, show):
    show(scene_of([1, 2, 30, 4], [1, 2, 3, -4], "AABB"))
    assert "2 out of view" in window.status.rows.text()
    window.commands["fit-to-data"].trigger()
    mouse.wait_until_idle()
    assert window.status.rows.text() == "4 points"


def test_points_with_no_class_are_not_called_gaps(window, show):
    show(replace(blobs(), specification=Specification.of_columns(None, "uv")))
    assert window.status.rows.text().startswith("40 points with no class")


def test_the_matrix_names_its_rows_its_columns_and_what_it_counts(window, show):
    show(sample("Iris"))
    description = window.results.confusion.accessibleDescription()
    assert description.startswith("(training rows); actual setosa, predicted setosa: 50; ")


def test_a_chip_tells_the_count_from_a_class_that_is_a_number(window, show):
    show(sample("Fifteen points"))
    assert [chip.text() for chip in window.classes.chips[:2]] == ["1 (n = 8)", "2 (n = 7)"]
