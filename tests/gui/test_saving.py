"""Opening, saving and exporting never destroy what is on the disk."""

import os
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, Qt, QTimer, QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox, QProgressDialog

from linviz.analysis.result import analyse
from linviz.gui.dialogs.messages import Button
from linviz.gui.dialogs.program import save_program
from linviz.gui.lessons.editor import LessonEditor
from linviz.gui.views.maths import MathsView
from linviz.gui.views.training import TrainingView
from linviz.scene.project import Project, Step
from linviz.scene.project_file import load_project, save_project
from tests.gui.looking import activate, answer, choose_file, dialog
from tests.gui.test_files import TABLE
from tests.scenes import blobs


@pytest.fixture
def path(tmp_path):
    save_project(Project((Step(blobs()),)), tmp_path / "a.linviz")
    return tmp_path / "a.linviz"


def set_threshold(window, threshold):
    window.document.commit(replace(window.document.scene, threshold=threshold), "Move threshold")


def saved_threshold(path):
    step = load_project(path).steps[0]
    return (step.attempt or step.scene).threshold


def press(window, text):
    next(button for button in dialog(window, QMessageBox).buttons() if button.text() == text).click()


def by_recent(window, path):
    menu = next(menu for menu in window.findChildren(QMenu) if menu.title() == "Open &recent")
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()


def by_dialog(window, path):
    window.commands["open"].trigger()
    choose_file(window, path)


def by_drop(window, path):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(path))])
    window.editing.paste_mime_data(dropped)


def by_link(window, path):
    path.with_name("link.linviz").symlink_to(path)
    window.files.open(path.with_name("link.linviz"))


@pytest.mark.parametrize("title", ["", "A lesson"])
@pytest.mark.parametrize("reopen", [by_recent, by_dialog, by_drop, by_link])
def test_reopening_the_open_file_shows_what_was_just_saved(window, path, reopen, title):
    save_project(Project((Step(blobs()),), title), path)
    window.open(path)
    set_threshold(window, 0.3)
    reopen(window, path)
    answer(window, Button.Save)
    assert (window.document.scene.threshold, window.isWindowModified()) == (0.3, False)
    window.commands["save"].trigger()
    assert (saved_threshold(path), dialog(window)) == (0.3, None)


def test_reopening_and_discarding_asks_once_and_goes_back_to_the_file(window, path):
    window.open(path)
    set_threshold(window, 0.3)
    window.files.open(path)
    answer(window, Button.Discard)
    assert (window.document.scene.threshold, dialog(window)) == (None, None)


def test_new_work_saved_over_the_file_that_is_being_opened_is_what_opens(window, show, path):
    show(blobs())
    set_threshold(window, 0.3)
    window.files.open(path)
    answer(window, Button.Save)
    choose_file(window, path.with_suffix(""))
    press(window, "Replace")
    assert window.document.scene.threshold == 0.3


@pytest.mark.parametrize(("button", "on_disk"), [("Cancel", 0.2), ("Replace", 0.7), ("Save as…", 0.2)])
def test_a_second_window_asks_before_it_replaces_the_work_of_the_first(make_window, path, button, on_disk):
    first, second = make_window(), make_window()
    for window, threshold in ((first, 0.2), (second, 0.7)):
        window.open(path)
        set_threshold(window, threshold)
    first.commands["save"].trigger()
    second.close()
    answer(second, Button.Save)
    assert "changed on disk" in dialog(second, QMessageBox).text()
    assert dialog(second, QMessageBox).defaultButton().text() == "Save as…"
    press(second, button)
    if button == "Save as…":
        choose_file(second, path.with_name("b.linviz"))
        assert saved_threshold(path.with_name("b.linviz")) == 0.7
    assert (saved_threshold(path), second.isVisible()) == (on_disk, button == "Cancel")


def test_a_change_counts_by_contents_and_not_by_time(window, path):
    window.open(path)
    for threshold in (0.2, 0.3):
        set_threshold(window, threshold)
        os.utime(path, (0, 0))
        window.commands["save"].trigger()
        assert (saved_threshold(path), dialog(window)) == (threshold, None)
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b'"threshold": 0.3', b'"threshold": 0.4'))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    window.commands["save"].trigger()
    assert "changed on disk" in dialog(window, QMessageBox).text()


def test_a_read_only_project_is_saved_under_another_name(window, path):
    path.chmod(0o444)
    window.open(path)
    set_threshold(window, 0.3)
    window.commands["save"].trigger()
    assert "read-only" in dialog(window, QMessageBox).text()
    press(window, "Save as…")
    choose_file(window, path.with_name("b.linviz"))
    assert [saved_threshold(file) for file in sorted(path.parent.iterdir())] == [None, 0.3]


@pytest.mark.parametrize(
    "dismiss",
    [lambda box: QTest.keyClick(box, Qt.Key.Key_Escape), lambda box: box.close()],
    ids=["Esc", "close"],
)
def test_the_window_takes_no_edit_that_a_slow_save_would_miss(window, path, monkeypatch, dismiss):
    may_finish, was_blocked, timer = threading.Event(), [], QTimer(interval=1)
    monkeypatch.setattr("linviz.gui.saving.save_project", lambda *_: may_finish.wait())

    def try_to_dismiss():
        if (progress := dialog(window, QProgressDialog)) is None:
            return  # until it shows, keys and clicks are held back
        timer.stop()
        activate(progress)
        dismiss(progress)
        was_blocked.append(QApplication.activeModalWidget() is not None)
        may_finish.set()

    timer.timeout.connect(try_to_dismiss)
    timer.start()
    window.files.saving.save_to(path, window.document.workspace)
    assert was_blocked == [True]


def command(name):
    return lambda window: window.commands[name].trigger()


def export_program(window):
    window.commands["export-as-a-program"].trigger()
    dialog(window)._save.click()


def export_handout(window):
    if window.document.lesson is None:
        window.lessons.write_new()
        dialog(window, LessonEditor).accept()
    window.lessons.ask_for_handout()


def export_figure(window):
    window.commands["export-figure"].trigger()
    dialog(window).save_button.click()


def view_export(view, name, action):
    def export(window):
        window.document.show("View", view=name)
        window.findChild(view).exports(window.exports, name)[action]()

    return export


@pytest.mark.parametrize(
    ("start", "suffix"),
    [
        (command("save-as"), ".linviz"),
        (export_figure, ".png"),
        (command("export-data-with-predictions"), ".csv"),
        (export_program, ".py"),
        (export_handout, ".pdf"),
        (view_export(MathsView, "maths", "Export figure…"), ".png"),
        (view_export(TrainingView, "training", "Export animation…"), ".gif"),
    ],
)
def test_no_output_replaces_the_open_table(window, mouse, tmp_path, start, suffix):
    table = tmp_path / "people.csv"
    table.write_text(TABLE)
    window.open(table)
    mouse.wait_until_idle()
    for link in (os.symlink, os.link):
        link(table, tmp_path / f"{link.__name__}{suffix}")
        start(window)
        choose_file(window, tmp_path / link.__name__)
        assert "would replace “people.csv”" in dialog(window, QMessageBox).text()
        answer(window, Button.Ok)
    assert [file.read_text() for file in tmp_path.iterdir()] == [TABLE] * 3


def test_no_export_replaces_the_open_project(window, path):
    window.open(path)
    path.with_name("link.csv").symlink_to(path)
    window.commands["export-data-with-predictions"].trigger()
    choose_file(window, path.with_name("link"))
    assert "would replace “a.linviz”" in dialog(window, QMessageBox).text()


def test_a_programs_data_file_takes_a_name_that_is_free(tmp_path):
    (tmp_path / "fit-data.csv").write_text(TABLE)
    (tmp_path / "fit-data-2.csv").symlink_to(tmp_path / "elsewhere.csv")
    save_program(analyse(blobs(6000)), "numpy", tmp_path / "fit.py")
    assert (tmp_path / "fit-data.csv").read_text() == TABLE
    assert "fit-data-3.csv" in (tmp_path / "fit.py").read_text(encoding="utf-8")
    assert (tmp_path / "fit-data-3.csv").exists()


def test_each_field_of_the_lesson_editor_reaches_the_recovery_copy(window, home, path):
    save_project(Project((Step(blobs()),), "Old"), path)
    window.open(path)
    window.lessons.edit()
    editor = dialog(window, LessonEditor)

    def copy():
        window.files.recovery.flush()
        return load_project(next(home.glob("recovery/*.linviz")))

    editor.lesson_title.setText("New")
    assert copy().title == "New"
    editor.form.title.setText("First")
    assert copy().steps[0].title == "First"
    editor.form.task.has_task.setChecked(True)
    editor.form.task.prompt.setPlainText("Do it")
    assert copy().steps[0].task.prompt == "Do it"
    editor.form.task.conditions.rows[0].value.setValue(2)
    assert copy().steps[0].task.conditions[0].value == 2
    editor.form.controls.tick(["model"])
    assert copy().steps[0].controls == ("model",)
    editor.close()
    answer(window, Button.Discard)
    assert (window.document.workspace.project().title, window.document.workspace.modified) == ("Old", False)
