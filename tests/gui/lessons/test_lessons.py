import re
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from linviz.gui.dialogs.messages import Button
from linviz.gui.lessons import handout
from linviz.scene.exercises import Allowed
from linviz.scene.lessons import LESSONS
from linviz.scene.project import Project, Step
from linviz.scene.project_file import load_project
from linviz.scene.workspace import Workspace
from tests.gui.lessons.conftest import NO_ERRORS
from tests.gui.looking import activate, answer, control, dialog, words


def test_a_lesson_leaves_the_users_own_work_as_it_was(window, mouse, run):
    mouse.click((2, 2))
    own = window.document.scene
    assert window.lessons.screen is None
    window.document.open(Workspace(Project((Step(own, allowed=Allowed(("my_line",))),), "By hand")))
    assert window.lessons.screen.page.isVisible()
    assert window.canvas.tool == "line"
    run("leave-the-lesson")
    assert (window.document.scene, window.canvas.tool) == (own, "point")
    assert window.lessons.screen is None
    assert not window.commands["next-step"].isEnabled()


def test_saving_a_shipped_lesson_asks_where(window, run):
    window.lessons.open(LESSONS[0])
    run("save")
    assert dialog(window, QFileDialog) is not None


def test_the_tick_follows_edits_reset_and_undo(window, lesson, student, run):
    card, ticks = student.page.task, []
    for act in (lambda: student.fill("Threshold", 1.6), lambda: run("reset-step"), lambda: run("undo")):
        act()
        ticks.append(card.verdict.solved)
    assert ticks == [True, False, True]
    assert "✓  Misclassified points: 0" in words(card)


@pytest.mark.parametrize("presenting", [False, True])
def test_page_keys_change_steps_and_keep_each_attempt(window, mouse, lesson, presenting):
    if presenting:
        window.toggle_presenting()
    activate(window)
    mouse.wait_until_idle()
    box = control(window, "Threshold")
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, "1.6")
    visited = []
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageDown, Qt.Key.Key_PageUp, Qt.Key.Key_PageUp):
        QTest.keyClick(window.focusWidget(), key)
        visited.append((lesson.index, window.document.scene.threshold))
    assert visited == [(1, None), (1, None), (1, None), (0, 1.6)]


def test_a_step_can_keep_the_confusion_matrix_while_presenting(window, mouse, open_lesson, project, run):
    first, second = project.steps
    open_lesson(replace(project, steps=(first, replace(second, controls=("confusion",)))))
    window.toggle_presenting()
    assert "Confusion matrix" not in [
        w.accessibleName() for w in window.findChildren(QWidget) if w.isVisible()
    ]
    run("next-step")
    assert control(window, "Confusion matrix").counts == [[7, 1], [0, 7]]


def test_saving_keeps_the_attempt_beside_the_start(window, mouse, lesson, student, run):
    student.fill("Threshold", 1.6)
    run("save")
    first, second = load_project(lesson.path).steps
    assert (first.scene.threshold, first.attempt.threshold, second.attempt) == (None, 1.6, None)
    window.open(lesson.path)
    mouse.wait_until_idle()
    assert student.page.task.verdict.solved
    run("start-afresh")
    answer(window, Button.Yes)
    assert [step.attempt for step in window.document.workspace.project().steps] == [None, None]


def test_long_words_leave_room_for_the_canvas(window, open_lesson, project):
    size, many = window.size(), "word " * 3000
    open_lesson(Project((Step(project.steps[0].scene, many, many, replace(NO_ERRORS, prompt=many)),), many))
    assert window.size() == size
    assert window.canvas.height() > size.height() / 3
    assert window.lessons.screen.scroll.verticalScrollBar().isVisible()


@pytest.mark.parametrize(("threshold", "outcome"), [(1.6, "✓ Solved."), (2.5, "Not solved.")])
def test_the_handout_shows_the_attempt(window, lesson, student, tmp_path, monkeypatch, threshold, outcome):
    printed, add = [], handout._Sheets.add
    monkeypatch.setattr(
        handout._Sheets, "add", lambda s, part: (printed.append(part.toPlainText()), add(s, part))
    )
    student.fill("Threshold", threshold)
    window.lessons.export_handout(tmp_path / "cuts.pdf")
    for part in ("Cuts", "1. One", "Move the threshold.", outcome, f"≥ {threshold}", "The attempt"):
        assert part in printed[0]
    assert "attempt" not in printed[1].lower()
    widths = re.findall(rb"/Subtype /Image\s+/Width (\d+)", (tmp_path / "cuts.pdf").read_bytes())
    assert sum(int(width) > 500 for width in widths) == 3


def test_a_long_step_runs_over_several_pages(qapp, project, tmp_path):
    handout.write_handout(
        Project((replace(project.steps[1], text="Line.\n\n" * 100),), "Long"), tmp_path / "a.pdf"
    )
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "a.pdf").read_bytes())) >= 3


def test_a_handout_that_cannot_be_written_says_why(window, lesson, tmp_path):
    window.lessons.export_handout(tmp_path / "missing" / "cuts.pdf")
    assert "could not be written" in dialog(window, QMessageBox).text()


def test_a_lesson_and_the_work_beneath_it_both_come_back(window, mouse, make_window):
    mouse.click((2, 2))
    window.lessons.open(LESSONS[0])
    window.document.lesson.recap = "Edited"
    for workspace in (window.document.own, window.document.lesson):
        window.files.recovery.set_aside(workspace)
    window.files.recovery.wait()
    window.close_without_asking()
    later = make_window()
    later.files.offer_recovery()
    for _ in range(2):
        answer(later, Button.Yes)
    assert (len(later.document.own.scene.data), later.document.lesson.name) == (1, LESSONS[0].title)
