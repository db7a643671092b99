"""Data in, figures out, and nothing lost."""

import csv
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox, QProgressDialog

from linviz.gui.checking.scripted_mouse import ScriptedMouse
from linviz.gui.dialogs.messages import Button
from linviz.gui.dialogs.preview import PreviewDialog
from linviz.gui.recovery import INTERVAL, orphaned_recovery_files
from linviz.gui.user_files import recent_files
from linviz.scene.class_edits import rename_class
from linviz.scene.project_file import load_project
from tests.gui.looking import activate, answer, choose_file, control, dialog, pick, toggle_shown, words
from tests.scenes import blobs, contents, scene_of

TABLE = "height,weight,age,sex\n160,55,30,f\n170,60,NA,f\n175,80,41,m\n168,75,25,m\n172,66,52,f\n"


@pytest.fixture
def table_file(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text(TABLE)
    return path


def test_a_clear_file_opens_onto_the_canvas_and_columns_can_be_switched(qtbot, window, mouse, table_file):
    with qtbot.waitSignal(window.drawn) as drawn:
        window.open(str(table_file))
    assert (drawn.args[0].scene.features, dialog(window)) == (("height", "weight"), None)
    assert recent_files() == [table_file]
    pick(window, "Outcome", "height")
    window.commands["lock"].trigger()
    mouse.wait_until_idle()
    mouse.click(window.document.scene.display.limits.centre)
    scene = window.document.result.scene
    assert (scene.target, scene.features, scene.model.is_classifier) == ("height", ("weight",), False)
    assert "1 added by hand" in window.document.summary.rows


@pytest.mark.parametrize("name", ["missing.csv", "junk.csv", "junk.linviz"])
def test_a_failed_open_leaves_the_work_as_it_was(window, mouse, tmp_path, name):
    mouse.click((1, 1))
    scene = window.document.scene
    if name != "missing.csv":
        (tmp_path / name).write_bytes(bytes(range(256)) * 4)
    assert not window.open(tmp_path / name)
    assert name in dialog(window, QMessageBox).text()
    assert window.document.scene is scene


def test_a_slow_open_can_be_cancelled(window, mouse, table_file, monkeypatch):
    def endless(path, options, on_progress, max_rows):
        while True:
            on_progress(0.5)

    monkeypatch.setattr("linviz.data.reading.source.read_table", endless)
    scene, finger = window.document.scene, QTimer(interval=1)
    finger.timeout.connect(lambda: (box := dialog(window, QProgressDialog)) and box.close())
    finger.start()
    assert not window.open(table_file)
    assert (window.document.scene, dialog(window)) == (scene, None)


def test_an_ambiguous_file_goes_to_the_preview(window, mouse, tmp_path):
    (tmp_path / "a.csv").write_text("a;b\n1,234;2,500\n3,456;4,250\n5,678;7,125\n".replace(";", "\t"))
    assert not window.open(tmp_path / "a.csv")
    preview = dialog(window, PreviewDialog)
    assert "1,234" in preview.message.text()
    assert preview.columns.index(1, 0).data() == "1,234\t2,500"
    pick(preview, "Decimal mark", ",")
    preview.accept()
    assert window.document.scene.data["a"].values.tolist() == [1.234, 3.456, 5.678]


def test_a_workbook_offers_its_sheets(window, mouse, tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    for sheet, slope in ((book.active, 2), (book.create_sheet("Second"), 3)):
        for row in (["x", "y"], *([x + 0.5, slope * x + 0.25] for x in range(5))):
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    window.files.open(tmp_path / "a.xlsx")
    pick(dialog(window), "Sheet", "Second")
    dialog(window).accept()
    mouse.wait_until_idle()
    assert window.document.result.fit.weights == pytest.approx([3])


def test_a_dropped_file_opens(window, table_file):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(table_file))])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(500, 300), Qt.DropAction.CopyAction, dropped, *buttons))
    ScriptedMouse(window).wait_until_idle()
    assert window.document.workspace.name == "people"


def test_a_pasted_matrix_and_then_its_classes(window, paste):
    paste("X = [0.1,0.9;0.2,0.6;3.3,4.2;5.5,6.1];")
    assert window.document.result.fit.model.name == "regression"
    paste("g = [1,2];")
    assert "2 values for 4 rows" in window.status.hints.whole
    paste("g = [1,1,2,2];")
    assert (window.document.scene.target, window.document.scene.data.names[-1]) == ("X2", "g")


def test_copied_points_paste_back_as_more_points(window, show):
    scene = show(blobs(6)).scene
    window.document.select(np.array([1, 2]))
    window.commands["copy"].trigger()
    assert len(QApplication.clipboard().text().splitlines()) == 3
    window.commands["paste"].trigger()
    assert window.document.scene.data["u"].values[6:].tolist() == scene.data["u"].values[1:3].tolist()
    assert window.document.selected.tolist() == [6, 7]


def test_save_never_overwrites_the_table_and_the_project_opens_again(window, mouse, table_file):
    window.open(table_file)
    mouse.wait_until_idle()
    mouse.click((162, 78))
    window.commands["save"].trigger()
    choose_file(window, table_file.with_name("people.csv.txt"))
    saved = contents(window.document.scene)
    assert (table_file.read_text(), window.isWindowModified()) == (TABLE, False)
    window.commands["new-two-features"].trigger()
    window.open(table_file.with_name("people.csv.txt.linviz"))
    assert contents(window.document.scene) == saved


@pytest.mark.parametrize("action", ["new-two-features", "sample-iris", "generate-moons", "quit"])
def test_unsaved_work_is_never_dropped_without_asking(window, mouse, action):
    mouse.click((1, 1))
    workspace = window.document.workspace
    window.commands[action].trigger()
    answer(window, Button.Cancel)
    assert window.isVisible()
    assert window.document.workspace is workspace
    window.commands[action].trigger()
    answer(window, Button.Discard)
    assert window.document.workspace is not workspace or not window.isVisible()


def test_a_failed_save_keeps_the_window_open(window, mouse, tmp_path):
    mouse.click((1, 1))
    window.document.workspace.path = tmp_path / "gone" / "a.linviz"
    window.close()
    answer(window, Button.Save)
    assert "could not be written" in dialog(window, QMessageBox).text()
    assert window.isVisible()
    assert window.document.workspace.modified


def test_opening_from_a_script_sets_unsaved_work_aside(window, mouse, table_file):
    mouse.click((1, 1))
    window.open(table_file)
    window.files.recovery.wait()
    window.commands["recover-unsaved-work"].trigger()
    answer(window, Button.Yes)
    assert len(window.document.scene.data) == 1


CRASH = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from linviz.gui import MainWindow
from linviz.gui.checking.scripted_mouse import ScriptedMouse, wait_until
from linviz.gui.user_files import data_folder
application, windows = QApplication([]), []
for count in (1, 2):
    windows.append(MainWindow())
    windows[-1].show()
    mouse = ScriptedMouse(windows[-1])
    mouse.wait_until_idle()
    for x in range(count):
        mouse.click((x + 1, 1))
wait_until(lambda: len(list(data_folder().glob("recovery/*.linviz"))) == 2)
for window in windows:
    window.files.recovery.wait()
    window.files.recovery.catch_up()
    window.files.recovery.wait()
os.kill(os.getpid(), 9)
"""


def test_after_a_kill_the_work_of_both_windows_is_offered_back(qtbot, make_window):
    assert 2 * INTERVAL < 5000
    assert subprocess.run([sys.executable, "-c", CRASH]).returncode in (-9, 9)
    counts = set()
    for window in (make_window(), make_window()):
        window.restore_session()
        qtbot.waitUntil(lambda window=window: dialog(window) is not None)
        answer(window, Button.Yes)
        assert window.document.workspace.modified
        counts.add(len(window.document.scene.data))
    assert counts == {1, 2}


def test_a_living_window_keeps_its_copy_to_itself_and_removes_it_when_saved(window, mouse, home, tmp_path):
    recovery = window.files.recovery
    mouse.press((1, 1))  # even a gesture that has not ended is kept
    recovery.catch_up()
    recovery.wait()
    (copy,) = home.glob("recovery/*.linviz")
    assert len(load_project(copy).steps[0].scene.data) == 1
    assert not list(orphaned_recovery_files())
    mouse.release()
    window.files.saving.save_to(tmp_path / "a.linviz", window.document.workspace)
    recovery.catch_up()
    recovery.wait()
    assert not list(home.glob("recovery/*"))


def test_the_layout_is_remembered(make_window):
    first = make_window()
    first.restore_session()
    first.resize(760, 640)
    first.close()
    second = make_window()
    second.restore_session()
    assert second.height() == 640


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_the_figure_is_exported(window, show, tmp_path, suffix, start):
    show(blobs())
    window.commands["export-figure"].trigger()
    dialog(window).save_button.click()
    choose_file(window, tmp_path / f"a.{suffix}")
    assert (tmp_path / f"a.{suffix}").read_bytes().startswith(start)


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_the_progress_bar_moves_while_a_figure_of_many_points_is_drawn(window, show, tmp_path, suffix):
    show(blobs(8000))
    values = []
    window.status.progress.valueChanged.connect(values.append)
    window.exports.figure(tmp_path / f"a.{suffix}")
    assert len(values) > 3
    assert values[-4:] == sorted(values[-4:])
    assert values[-1] > 80


def test_the_clipboard_takes_the_figure_the_equation_and_the_program(window, show):
    show(blobs())
    window.commands["copy-figure"].trigger()
    assert QApplication.clipboard().image().width() > 1000
    window.commands["copy-equation-as-latex"].trigger()
    assert r"0.905\,u" in QApplication.clipboard().text()
    window.commands["export-as-a-program"].trigger()
    assert "import numpy" in dialog(window).text.toPlainText()


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("name", ["$a$", "<b>", "_x", "=1+1", 'it\'s "x"', "合格", "a&b {0}"])
def test_users_text_stays_text(window, show, tmp_path, name):
    show(rename_class(blobs(), 1, name))
    assert f"“{name}” when P({name})" in words(window.controls)
    assert control(window, f"Class {name}").text().replace("&&", "&").startswith(name)
    window.exports.figure(tmp_path / "a.svg")
    escaped = name.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert f"<!-- {escaped} -->" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    window.exports.predictions(tmp_path / "a.csv")
    rows = list(csv.reader(Path(tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert rows[0][:4] == ["u", "v", "kind", "predicted kind"]
    assert rows[2][2].lstrip("'") == name
    assert not rows[2][2].startswith("=")


def test_a_short_table_of_whole_numbers_is_no_set_of_classes(window, paste):
    paste("X = [1,2;3,4];")
    assert window.document.result.fit.model.name == "regression"


def test_a_pasted_column_follows_the_sorted_table_and_may_have_decimal_commas(window, show, paste):
    show(scene_of([1, 3, 2], [1, 2, 3], "ABA").with_display(table=True))
    window.table.horizontalHeader().setSortIndicator(0, Qt.SortOrder.DescendingOrder)
    paste("30,5\n20,25\n10,5\n")
    assert window.document.scene.data.columns[-1].values.tolist() == [10.5, 30.5, 20.25]


def test_keys_type_in_a_cell_and_save_takes_what_is_half_typed(qtbot, window, show, tmp_path):
    show(blobs(4).with_display(table=True))
    window.files.saving.save_to(tmp_path / "a.linviz", window.document.workspace)
    activate(window)
    window.table.setFocus()
    window.table.setCurrentIndex(window.table.columns.index(0, 0))
    for key in "-5":
        qtbot.keyClick(window.focusWidget(), key)
    window.commands["save"].trigger()
    assert load_project(tmp_path / "a.linviz").steps[0].scene.data["u"].values[0] == -5


def test_in_a_saved_project_the_view_is_work_too(window, show, tmp_path):
    show(blobs())
    window.files.saving.save_to(tmp_path / "a.linviz", window.document.workspace)
    toggle_shown(window, "Signed distances")
    assert window.isWindowModified()
