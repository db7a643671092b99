import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linviz.gui.dialogs.figure import FigureDialog
from linviz.gui.figure_preferences import remembered_options
from linviz.gui.user_files import preferences
from linviz.plots.figure_options import FigureOptions
from tests.gui.looking import choose_file, dialog
from tests.scenes import blobs, scene_of
from tests.tables import mixed_scene


@pytest.fixture
def export(window, qtbot):
    """Opens the dialog, and waits for its preview."""

    def export(view="plane"):
        window.exports.ask_for_figure(view)
        box = dialog(window, FigureDialog)
        qtbot.waitUntil(lambda: box.idle and not box.preview.image.isNull())
        return box

    return export


def one_feature():
    return scene_of(np.arange(8.0), None, "AABABABB")


def test_the_preview_follows_each_choice(show, export, qtbot):
    show(blobs())
    box = export()
    form, seen = box.form, [box.preview.image]
    changes = [lambda: form.title.setText("Title"), lambda: form.preset.setCurrentIndex(1)]
    changes += [lambda: form.text_size.setValue(18), lambda: form.labels[0].setText("hours")]
    for change in (*changes, *(switch.toggle for switch in reversed(form.switches.values()))):
        change()
        qtbot.waitUntil(lambda: box.idle)
        assert box.preview.image not in seen
        seen.append(box.preview.image)
    assert seen[-1].allGray()
    assert seen[-1].width() / seen[-1].height() == pytest.approx(16 / 9, abs=0.01)
    box.reject()


def test_the_choices_serve_copy_and_the_next_export_but_a_title_keeps_to_its_figure(
    window, show, export, tmp_path
):
    show(blobs())
    box = export()
    box.form.sides[0].setValue(4)
    box.form.sides[1].setFocus()
    box.form.sides[1].selectAll()
    QTest.keyClicks(box.form.sides[1], "3")
    QTest.keyClick(box.form.sides[1], Qt.Key.Key_Return)
    assert box.isVisible()
    box.form.title.setText("Two kinds")
    box.form.switches["greyscale"].setChecked(True)
    box.form.title.setFocus()
    QTest.keyClick(box.form.title, Qt.Key.Key_Return)
    choose_file(window, tmp_path / "a.svg")
    assert "<!-- Two kinds -->" in (tmp_path / "a.svg").read_text("utf-8")
    window.commands["copy-figure"].trigger()
    image = QApplication.clipboard().image()
    assert (image.width(), image.height(), image.allGray()) == (800, 600, True)
    box = export()
    assert box.form.options == FigureOptions((4, 3), title="Two kinds", greyscale=True)
    box.reject()
    show(mixed_scene("y ~ a"))
    box = export()
    assert box.form.options == FigureOptions((4, 3), greyscale=True)
    box.reject()


@pytest.mark.parametrize("stored", ["{", '{"size": [1, 900]}', '{"grid": "yes"}', 7])
def test_damaged_preferences_give_the_usual_options(qapp, stored):
    preferences().setValue("figure/options", stored)
    assert remembered_options("") == FigureOptions()


def test_the_probability_axis_takes_a_label_that_undo_removes(window, mouse, show, export):
    show(one_feature())
    box = export()
    assert [edit.placeholderText() for edit in box.form.labels if edit.isVisible()] == ["u", "P(B)"]
    box.form.labels[1].setText("Chance of passing")
    box.reject()
    mouse.wait_until_idle()
    assert window.canvas.figure.axes[0].get_ylabel() == "Chance of passing"
    window.document.undo()
    mouse.wait_until_idle()
    assert window.canvas.figure.axes[0].get_ylabel() == "P(B)"


def test_the_axes_dialog_labels_an_axis_and_leaves_its_column(window, mouse, show):
    show(one_feature())
    window.commands["axes"].trigger()
    box = dialog(window)
    box.labels["u"].setText("Hours of study")
    box.labels["P(B)"].setText("Chance")
    box.accept()
    mouse.wait_until_idle()
    axes = window.canvas.figure.axes[0]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Hours of study", "Chance")
    assert window.document.scene.features == ("u",)
