import re
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from linviz.gui.dialogs.messages import Button
from linviz.gui.lessons import handout
from linviz.gui.lessons.editor import StepEditor
from linviz.scene.exercises import Allowed, Condition, Task
from linviz.scene.lessons import LESSONS
from linviz.scene.project import Project, Step
from linviz.scene.project_file import load_project, save_project
from linviz.scene.samples import SAMPLES
from linviz.scene.workspace import Workspace
from tests.gui.lessons.student import Student
from tests.gui.looking import answer, control, dialog, words

NO_ERRORS = Task("Move the threshold.", (Condition("errors", "at most", 0),))


@pytest.fixture
def project():
    scene = replace(SAMPLES[0].scene(), threshold=None, locked=True)
    return Project(
        (
            Step(scene, "One", "First $x$", NO_ERRORS, allowed=Allowed(("threshold",))),
            Step(scene, "Two", "Second"),
        ),
        "Cuts",
    )


@pytest.fixture
def open_lesson(window, mouse, tmp_path):
    def open_lesson(project):
        save_project(project, tmp_path / "cuts.linviz")
        assert window.open(tmp_path / "cuts.linviz")
        mouse.wait_until_idle()
        return window.document.workspace

    return open_lesson


@pytest.fixture
def lesson(open_lesson, project):
    return open_lesson(project)


@pytest.fixture
def student(window):
    return Student(window)


@pytest.fixture
def run(window, mouse):
    def run(command):
        window.commands[command].trigger()
        mouse.wait_until_idle()

    return run


def titles(workspace):
    return [page.step.title for page in workspace.pages]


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
def test_page_keys_change_steps_and_keep_each_attempt(qtbot, window, mouse, lesson, presenting):
    if presenting:
        window.toggle_presenting()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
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


def test_an_unknown_quantity_gives_a_line_and_survives_editing(window, open_lesson, project, run):
    strange = replace(project.steps[0], task=Task("", (Condition("<b>kurtosis", "at most", 0),)))
    workspace = open_lesson(replace(project, steps=(strange,)))
    assert "cannot check the quantity “<b>kurtosis”" in words(window.lessons.screen.page)
    run("edit-this-step")
    dialog(window, StepEditor).title.setText("New")
    dialog(window, StepEditor).accept()
    assert (workspace.page.step.title, workspace.page.step.task) == ("New", strange.task)


def test_long_words_leave_room_for_the_canvas(window, open_lesson, project):
    size, many = window.size(), "word " * 3000
    open_lesson(Project((Step(project.steps[0].scene, many, many, replace(NO_ERRORS, prompt=many)),), many))
    assert window.size() == size
    assert window.canvas.height() > size.height() / 3
    assert window.lessons.screen.scroll.verticalScrollBar().isVisible()


def test_a_teacher_writes_a_lesson(window, mouse, show, student, run, tmp_path):
    show(replace(SAMPLES[0].scene(), threshold=None))
    run("write-a-new-lesson")
    editor = dialog(window, StepEditor)
    editor.lesson_title.setText("Cuts")
    editor.title.setText("One")
    editor.text.setPlainText("Cut at $z_0$.")
    for box in (editor.has_task, editor.lock, editor.controls["model"]):
        box.setChecked(True)
    editor.prompt.setText("Miss nobody.")
    editor.quantity.setCurrentText("Recall (%)")
    editor.comparison.setCurrentText("at least")
    editor.value.setValue(100)
    assert editor.trial.text().startswith("Solved as it is now.")
    editor.accept()
    mouse.wait_until_idle()
    student.fill("Threshold", 1.6)
    run("add-this-scene-as-a-step")
    dialog(window, StepEditor).title.setText("Two")
    dialog(window, StepEditor).accept()
    run("move-step-earlier")
    window.files.save_to(tmp_path / "mine.linviz", window.document.workspace)

    saved = load_project(tmp_path / "mine.linviz")
    two, one = saved.steps
    assert (saved.title, two.title, two.scene.threshold) == ("Cuts", "Two", 1.6)
    assert (one.text, one.controls, one.scene.locked, one.attempt) == (
        "Cut at $z_0$.",
        ("model",),
        True,
        None,
    )
    assert one.task == Task("Miss nobody.", (Condition("recall", "at least", 100),))
    assert not window.document.own.scene.locked


@pytest.mark.parametrize(("adopt", "start"), [(False, None), (True, 1.6)])
def test_editing_changes_a_steps_start_only_when_asked(window, lesson, student, run, adopt, start):
    student.fill("Threshold", 1.6)
    run("edit-this-step")
    editor = dialog(window, StepEditor)
    editor.title.setText("New")
    editor.adopt.setChecked(adopt)
    editor.lock.setChecked(False)
    editor.accept()
    assert (lesson.page.step.scene.threshold, lesson.scene.threshold) == (start, 1.6)
    assert (lesson.project().steps[0].attempt is None) == adopt


@pytest.mark.parametrize(
    ("button", "text", "still_open"),
    [(Button.Save, "Typed", False), (Button.Discard, "First $x$", False), (Button.Cancel, "Typed", True)],
)
def test_closing_the_editor_asks_about_typed_text(window, lesson, run, button, text, still_open):
    run("edit-this-step")
    dialog(window, StepEditor).text.setPlainText("Typed")
    dialog(window, StepEditor).close()
    answer(window, button)
    assert (lesson.page.step.text, dialog(window, StepEditor) is not None) == (text, still_open)
    assert lesson.modified == (text == "Typed")
    assert (lesson.page.history.authored.text == "Typed") == (button == Button.Save)


def test_deleting_a_step_and_leaving_both_ask(window, lesson, run):
    for button, left in ((Button.Cancel, ["One", "Two"]), (Button.Yes, ["Two"])):
        run("delete-step")
        answer(window, button)
        assert titles(lesson) == left
    assert not window.commands["delete-step"].isEnabled()
    run("leave-the-lesson")
    answer(window, Button.Cancel)
    assert window.document.lesson is lesson


def test_the_users_own_work_can_become_a_step(window, lesson, run):
    run("add-my-own-work-as-a-step")
    assert titles(lesson) == ["One", "", "Two"]
    assert lesson.scene.data is window.document.own.scene.data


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


def test_an_edit_to_a_steps_text_can_be_undone(window, lesson, run):
    run("edit-this-step")
    dialog(window, StepEditor).text.setPlainText("Oops")
    dialog(window, StepEditor).accept()
    run("undo")
    assert (window.lessons.screen.page.text.markdown, lesson.modified) == ("First $x$", False)
    run("redo")
    assert window.lessons.screen.page.text.markdown == "Oops"


def test_cancelling_a_new_step_changes_nothing(window, lesson, student, run):
    student.fill("Threshold", 1.6)
    before = lesson.project()
    run("add-this-scene-as-a-step")
    dialog(window, StepEditor).reject()
    assert (lesson.project(), lesson.index, lesson.page.history.redo_text) == (before, 0, None)


def test_text_that_is_being_typed_reaches_the_recovery_copy(qtbot, window, lesson, run, home):
    run("edit-this-step")
    dialog(window, StepEditor).text.setPlainText("Typed")
    qtbot.waitUntil(lambda: lesson.modified)
    window.files.recovery.wait()
    window.files.recovery.catch_up()
    window.files.recovery.wait()
    assert load_project(next(home.glob("recovery/*.linviz"))).steps[0].text == "Typed"
    dialog(window, StepEditor).close()
    answer(window, Button.Discard)
    assert not lesson.modified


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
