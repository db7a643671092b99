from dataclasses import replace

import pytest
from PySide6.QtWidgets import QMessageBox

from linviz.gui.dialogs.messages import Button
from linviz.gui.lessons.editor import LessonEditor
from linviz.scene.exercises import Allowed, Choice, Condition, Question, Task
from linviz.scene.project_file import load_project, save_project
from linviz.scene.samples import SAMPLES
from tests.gui.looking import answer, dialog, words
from tests.homework import homework, with_step


@pytest.fixture
def edit(window, run):
    def edit():
        run("edit-the-lesson")
        return dialog(window, LessonEditor)

    return edit


def titles(workspace):
    return [page.step.title for page in workspace.pages]


def test_a_task_starts_from_the_authors_own_solution(window, mouse, show, student, run, edit):
    show(replace(SAMPLES[0].scene(), threshold=None))
    run("write-a-new-lesson")
    dialog(window, LessonEditor).accept()
    mouse.wait_until_idle()
    student.fill("Threshold", 1.6)
    editor = edit()
    form = editor.form.task
    form.prompt.setPlainText("Miss nobody.")
    form.conditions.add_link.click()
    second = form.conditions.rows[1]
    second.quantity.setCurrentText("Recall (%)")
    second.comparison.setCurrentText("at least")
    assert second.quantity.findData("r-squared") < 0
    assert form.verdict.text().startswith("✓ Your solution solves it.")
    form.conditions.rows[0].value.setValue(5)
    assert "solved before" in form.verdict.text()
    form.conditions.rows[0].value.setValue(0)
    form.help.hints.setPlainText("Look left.\n\nLook right.")
    editor.accept()
    step = window.document.workspace.page.step
    conditions = Condition("errors", "at most", 0), Condition("recall", "at least", 100)
    hints = "Look left.", "Look right."
    assert step.task == Task("Miss nobody.", conditions, hints=hints, solution=window.document.scene)
    assert (step.allowed, step.scene.threshold) == (Allowed(("threshold",)), None)


def test_a_question_is_written_and_must_be_answerable(window, lesson, edit):
    editor = edit()
    editor.form.questions.questions.add_link.click()
    [row] = editor.form.questions.questions.rows
    row.prompt.setPlainText("Which?")
    row.guess_first.setChecked(True)
    first, second = row.choices.rows
    first.text.setText("This")
    editor.accept()
    assert "two or more choices" in dialog(window, QMessageBox).text()
    answer(window, Button.Ok)
    first.correct.setChecked(True)
    second.text.setText("That")
    second.feedback.setText("No.")
    row.remove_link.click()
    answer(window, Button.Cancel)
    editor.accept()
    choices = Choice("This", True), Choice("That", False, "No.")
    assert lesson.page.step.questions == (Question("Which?", "choice", choices, guess_first=True),)


def test_editing_a_title_leaves_all_else_in_a_step(open_lesson, edit):
    work = open_lesson(homework())
    before = work.project()
    editor = edit()
    for place in range(3):
        editor.steps.setCurrentRow(place)
        editor.form.title.setText("New")
    editor.accept()
    assert work.project() == replace(before, steps=tuple(replace(s, title="New") for s in before.steps))


def test_steps_are_added_moved_and_deleted(window, lesson, edit, tmp_path):
    (tmp_path / "heights.csv").write_text("a,b\n1,2.5\n2,3.1\n3,5.2\n")
    save_project(homework(), tmp_path / "other.linviz")
    editor = edit()
    editor.add_menu.add_file(tmp_path / "missing.csv")
    answer(window, Button.Ok)
    editor.add_menu.add_file(tmp_path / "heights.csv")
    editor.move_step(1)
    editor.add_menu.add_sample(SAMPLES[0])
    editor.add_menu.add_file(tmp_path / "other.linviz")
    editor.ask_to_delete()
    answer(window, Button.Yes)
    assert titles(lesson) == ["One", "Two"]
    editor.accept()
    assert titles(lesson) == ["One", "Two", "heights", "Fifteen points", "The threshold", "One update"]


@pytest.mark.parametrize(("adopt", "start"), [(False, None), (True, 1.6)])
def test_editing_changes_a_steps_start_only_when_asked(lesson, student, edit, adopt, start):
    student.fill("Threshold", 1.6)
    editor = edit()
    editor.form.adopt.setChecked(adopt)
    editor.form.lock.setChecked(False)
    editor.accept()
    assert (lesson.page.step.scene.threshold, lesson.scene.threshold) == (start, 1.6)
    assert (lesson.project().steps[0].attempt is None) == adopt


@pytest.mark.parametrize(
    ("button", "text", "still_open"),
    [(Button.Save, "Typed", False), (Button.Discard, "First $x$", False), (Button.Cancel, "Typed", True)],
)
def test_closing_the_editor_asks_about_typed_text(window, lesson, edit, button, text, still_open):
    editor = edit()
    editor.form.text.box.setPlainText("Typed")
    editor.close()
    answer(window, button)
    assert (lesson.project().steps[0].text, dialog(window, LessonEditor) is not None) == (text, still_open)
    assert lesson.modified == (text == "Typed")


def test_an_edit_to_a_steps_text_can_be_undone(lesson, student, edit, run):
    editor = edit()
    editor.form.text.box.setPlainText("Oops")
    editor.accept()
    run("undo")
    assert (student.page.text.markdown, lesson.modified) == ("First $x$", False)


def test_an_attempt_becomes_a_new_step_unless_that_is_cancelled(window, lesson, student, run):
    student.fill("Threshold", 1.6)
    before = lesson.project()
    run("add-this-scene-as-a-step")
    dialog(window, LessonEditor).reject()
    answer(window, Button.Discard)
    assert lesson.project() == before
    run("add-this-scene-as-a-step")
    dialog(window, LessonEditor).accept()
    first, new, _ = lesson.project().steps
    assert (first.attempt, new.scene.threshold, lesson.index) == (None, 1.6, 1)


def test_all_that_is_being_typed_reaches_the_recovery_copy(window, lesson, edit, home):
    editor = edit()
    editor.form.task.help.explanation.setPlainText("Because")
    editor.add_menu.add_sample(SAMPLES[0])
    editor.form.text.box.setPlainText("Typed")
    editor.recap.box.setPlainText("In short")
    window.files.recovery.flush()
    copy = load_project(next(home.glob("recovery/*.linviz")))
    assert (copy.steps[0].task.explanation, copy.steps[1].text, copy.recap) == (
        "Because",
        "Typed",
        "In short",
    )


def test_an_unknown_quantity_gives_a_line_and_survives_editing(open_lesson, project, student, edit):
    strange = replace(project.steps[0], task=Task("", (Condition("<b>kurtosis", "at most", 0),)))
    workspace = open_lesson(replace(project, steps=(strange,)))
    assert "cannot check the quantity “<b>kurtosis”" in words(student.page)
    editor = edit()
    editor.form.title.setText("New")
    editor.accept()
    assert (workspace.page.step.title, workspace.page.step.task) == ("New", strange.task)


def test_the_editor_warns_when_the_new_start_solves_the_task(lesson, student, edit):
    student.fill("Threshold", 1.6)
    form = edit().form
    for is_adopted, said in ((True, "solved before"), (False, "✓ Your solution")):
        form.adopt.setChecked(is_adopted)
        assert said in form.task.verdict.text()


@pytest.fixture
def with_show_me(open_lesson, project):
    step = project.steps[0]
    task = replace(step.task, solution=replace(step.scene, threshold=1.6))
    return open_lesson(with_step(project, 0, task=task))


def test_looking_around_is_not_taken_for_the_authors_solution(window, with_show_me, edit):
    window.document.show("Look", jitter=True)
    assert edit().form.task.verdict.text() == "✓ Your solution solves it."


def test_the_editor_warns_of_a_show_me_that_no_longer_solves_the_task(with_show_me, student, edit):
    student.fill("Threshold", 2.5)
    form = edit().form.task
    form.conditions.rows[0].comparison.setCurrentText("at least")
    form.conditions.rows[0].value.setValue(5)
    assert "saved for Show me does not" in form.verdict.text()
    form.help.show_me.setCurrentText("The scene as I have changed it")
    assert form.verdict.text() == "✓ Your solution solves it."


@pytest.mark.parametrize("field", ["hints", "explanation"])
def test_help_that_is_typed_before_the_task_is_not_dropped(lesson, edit, field):
    editor = edit()
    editor.steps.setCurrentRow(1)
    getattr(editor.form.task.help, field).setPlainText("Typed")
    editor.accept()
    assert "Typed" in getattr(lesson.page.step.task, field)
