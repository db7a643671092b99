from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from linviz.cli import main
from linviz.gui.lessons import handout
from linviz.gui.lessons.marks_dialog import MarksDialog
from linviz.scene.homework import student_copy
from linviz.scene.project_file import load_project, save_project
from tests.gui.looking import choose_file, dialog, words
from tests.homework import OUTLIER, done_honestly, homework, with_step


@pytest.fixture
def key(open_lesson):
    return open_lesson(homework()).path


def choose(window, command, path):
    window.commands[command].trigger()
    choose_file(window, path)


@pytest.fixture
def marks(window, key, tmp_path):
    (folder := tmp_path / "class").mkdir()
    cheat = with_step(done_honestly("<b>2"), 0, attempt=OUTLIER.with_settings(degree=10), task=None)
    save_project(done_honestly(), folder / "a.linviz")
    save_project(cheat, folder / "b.linviz")
    (folder / "c.linviz").write_text("{")
    choose(window, "mark-a-folder", folder)
    return dialog(window, MarksDialog)


def test_a_student_gets_a_copy_and_saves_a_name_and_answers(window, mouse, key, tmp_path):
    choose(window, "export-a-students-copy", tmp_path / "copy.linviz")
    assert window.open(tmp_path / "copy.linviz")
    mouse.wait_until_idle()
    workspace = window.document.workspace
    assert not window.commands["mark-a-folder"].isEnabled()
    assert (workspace.modified, workspace.page.awaits_guess) == (False, True)
    workspace.student = "Student 1"
    window.document.answer(0, "Rise")
    assert (workspace.modified, workspace.page.awaits_guess) == (True, False)
    window.commands["save"].trigger()
    saved = load_project(tmp_path / "copy.linviz")
    assert (saved.student, saved.steps[0].answers, saved.is_student_copy) == ("Student 1", ("Rise",), True)


def test_the_copy_never_replaces_the_teachers_file(window, key):
    window.commands["export-a-students-copy"].trigger()
    dialog(window, QFileDialog).setOption(QFileDialog.Option.DontConfirmOverwrite)
    choose_file(window, key)
    assert "would replace" in dialog(window, QMessageBox).text()
    assert not load_project(key).is_student_copy


def test_a_guess_shows_the_hidden_line(window, mouse, tmp_path):
    save_project(with_step(homework(), 0, scene=OUTLIER.with_display(line=False)), tmp_path / "a.linviz")
    window.open(tmp_path / "a.linviz")
    shown = []
    for position, text in ((1, "Never."), (0, "Rise")):
        window.document.answer(position, text)
        shown.append(window.document.scene.display.line)
    assert shown == [False, True]


def test_the_class_table(marks, key, tmp_path, capsys):
    table = marks.table
    assert [table.item(1, column).text() for column in range(5)] == ["<b>2", "b.linviz", "4", "✗", "✓"]
    assert "damaged" in table.item(2, 2).text()
    assert "Marked 2 attempts. The mean score is 4.5 of 5. 1 file has no score." in words(marks)
    table.setCurrentCell(1, 3)
    assert "keeps “Degree”" in marks.details.toPlainText()
    marks.export(tmp_path / "marks.csv")
    main(["mark", str(key), str(tmp_path / "class")])
    assert (tmp_path / "marks.csv").read_text("utf-8-sig") == capsys.readouterr().out


def test_return_opens_the_attempt(window, marks):
    QTest.keyClick(marks.table, Qt.Key.Key_Return)
    assert (window.document.workspace.student, marks.isVisible()) == ("Student 1", True)


def test_a_double_click_opens_the_attempt_under_the_teachers_task(window, mouse, marks):
    for line, column, step in ((0, 6, 1), (1, 3, 0)):
        marks.table.scrollToItem(item := marks.table.item(line, column))
        for click in (QTest.mouseClick, QTest.mouseDClick):
            click(
                marks.table.viewport(),
                Qt.MouseButton.LeftButton,
                pos=marks.table.visualItemRect(item).center(),
            )
        mouse.wait_until_idle()
        assert window.document.workspace.index == step
    workspace = window.document.workspace
    assert (workspace.student, workspace.path, workspace.scene.settings.degree) == ("<b>2", None, 10)
    assert workspace.page.step.task.prompt == "Remove the outlier."


@pytest.fixture
def printed(qapp, tmp_path, monkeypatch):
    def printed(project):
        parts = []
        monkeypatch.setattr(handout._Sheets, "add", lambda _, part: parts.append(part.toPlainText()))
        handout.write_handout(replace(project, steps=project.steps[:1]), tmp_path / "a.pdf")
        return "\n".join(parts)

    return printed


def test_the_handout_opens_with_the_name_and_a_summary(printed):
    text = printed(with_step(done_honestly("A *B*"), 0, answers=("Fall", "# If\n$x$ | <b>")))
    opening = text[: text.index("Least squares pays")]
    assert [part for part in ("Name: A *B*", "✓ Solved", "Answered; Answered") if part not in opening] == []
    assert [part for part in ("○ Rise", "● Fall", "# If\n$x$ | <b>") if part not in text] == []


def test_an_untouched_lesson_prints_as_a_worksheet(printed):
    assert printed(homework()) == printed(student_copy(homework()))
    assert "SECRET explanation" in printed(with_step(homework(), 0, answers=("Fall",)))
    assert "SECRET explanation" not in printed(with_step(homework(), 0, answers=("Rise",)))


def test_the_handout_does_not_take_looking_around_for_an_attempt(printed):
    copy = student_copy(homework())
    step, solved = copy.steps[2], done_honestly().steps[2].attempt
    for attempt, outcome in ((step.scene.with_display(jitter=True), "Not tried"), (solved, "Attempted")):
        assert f"{outcome}." in printed(replace(copy, steps=(replace(step, attempt=attempt),)))
