from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QMessageBox

from linviz.analysis.comparison import Comparison
from linviz.analysis.pins import pin_of
from linviz.analysis.result import analyse
from linviz.gui.dialogs.messages import Button
from linviz.gui.links import Link
from linviz.gui.live_fit import AWAITS_GUESS
from linviz.plots.named_colours import other_lines
from linviz.scene.exercises import Allowed
from linviz.scene.homework import student_copy
from linviz.scene.lessons import LESSONS, shipped_lesson
from linviz.scene.project import Project, Step
from linviz.scene.project_file import load_project
from linviz.scene.workspace import Workspace
from scripts.lessons import kit
from tests.gui.lessons.student import Student
from tests.gui.looking import activate, answer, control, dialog, words
from tests.homework import BY_HAND, OUTLIER, done_honestly, homework, with_step
from tests.scenes import blobs


def test_a_guess_holds_everything_back(window, mouse, open_lesson, student, run):
    work = open_lesson(with_step(homework(), 0, scene=OUTLIER.with_display(line=False)))
    page, start = student.page, work.scene
    held_back = page.task, page.controls, page.questions[1]
    for command in ("hide-line", "all-controls", "view-maths"):
        run(command)
    mouse.click((11, OUTLIER.data["y"].values[11]))
    assert work.scene == start
    assert not any(part.isVisible() for part in (*held_back, window.controls))
    student.answer(page.questions[0], "Rise")
    assert "SECRET feedback" in page.questions[0].feedback.toPlainText()
    assert not page.questions[0].explanation.isVisible()
    assert all(part.isVisible() for part in held_back)
    for act in (lambda: student.click(page.task.show_me_link), lambda: run("reset-step")):
        act()
        assert window.document.result.fit is not None


def test_a_step_has_only_its_own_controls_until_all_are_wanted(window, open_lesson, student, run):
    allowed = Allowed(("settings.degree", "settings.model.lda"))
    open_lesson(Project((Step(blobs(), allowed=allowed),), "One"))
    boxes = (*window.findChildren(QAbstractSpinBox), *window.findChildren(QComboBox))
    on_show = {
        box.accessibleName() for box in boxes if box.isVisible() and not window.views.large.isAncestorOf(box)
    }
    assert on_show == {"Model", "Degree"}
    assert control(student.page, "Model").count() == 2
    assert not window.toolbar.isVisible()
    run("all-controls")
    assert window.toolbar.isVisible()
    assert window.controls.isVisible()
    assert not student.page.controls.isVisible()


def test_a_forbidden_change_voids_the_tick_and_says_why(window, lesson, student, run):
    student.fill("Threshold", 1.6)
    run("all-controls")
    student.fill("Ridge λ", 1e-9)
    assert "This task keeps “Ridge λ” as it was." in words(student.page.task)
    assert student.screen.dots.done == [False, False]
    student.click(student.page.task.undo_link)
    assert student.screen.dots.done == [True, False]


def test_hints_come_one_at_a_time(open_lesson, project, student):
    task = replace(project.steps[0].task, hints=("First", "Second"))
    open_lesson(with_step(project, 0, task=task))
    card = student.page.task
    student.click(card.hint_link)
    assert card.hints.toPlainText() == "Hint. First"
    student.click(card.hint_link)
    assert "Second" in card.hints.toPlainText()
    assert not card.hint_link.isVisible()


def test_a_number_is_checked_and_can_be_shown(open_lesson, student, run):
    work = open_lesson(homework())
    run("next-step")
    [card] = student.page.questions
    student.answer(card, "<b>*x*")
    assert (card.feedback.toPlainText(), work.page.answers) == ("“<b>*x*” is not a number.", ())
    student.answer(card, "3")
    assert card.status.text() == "Not quite"
    student.click(card.show_me_link)
    assert (card.status.text(), work.page.answers) == ("✓ Right", ("0.12",))


def test_a_question_is_answered_from_the_keyboard(window, open_lesson, student, run):
    work = open_lesson(homework())
    activate(window)
    window.canvas.setFocus()
    run("go-to-the-text")
    for key in (Qt.Key.Key_Tab, Qt.Key.Key_Down, Qt.Key.Key_Space, Qt.Key.Key_Return):
        QTest.keyClick(window.focusWidget(), key)
    assert work.page.answers == ("Fall",)


def test_a_students_copy_records_a_name_and_answers_and_asks_to_save(window, open_lesson, student, run):
    work = open_lesson(student_copy(homework()))
    QTest.keyClicks(control(window, "Your name"), "A <b>B")
    guess, text = student.page.questions
    student.answer(guess, "Rise")
    assert (guess.status.text(), guess.answer.isEnabled()) == ("Recorded", False)
    QTest.keyClicks(text.answer, "Half a tho")
    run("leave-the-lesson")
    answer(window, Button.Save)
    saved = load_project(work.path)
    assert (saved.student, saved.steps[0].answers) == ("A <b>B", ("Rise", "Half a tho"))


def test_progress_counts_steps_that_have_not_been_opened(open_lesson, student):
    open_lesson(with_step(done_honestly(), 1, attempt=None))
    assert student.screen.dots.done == [True, False, True]


def test_the_recap_leads_to_what_is_left_and_to_the_next_lesson(window, open_lesson, project, student, run):
    open_lesson(replace(project, recap="In **short**", next_lesson=LESSONS[1].name))
    for _ in range(2):
        run("next-step")
    assert student.page.text.toPlainText() == "In short"
    assert student.page.summary.text() == "1 step is still open:"
    student.click(control(student.page, "Next lesson"))
    assert window.document.workspace.title == LESSONS[1].title


def test_progress_in_a_shipped_lesson_is_kept_without_a_question(window, mouse, run, make_window):
    window.lessons.open(LESSONS[0])
    run("next-step")
    page = window.document.workspace.page
    page.history.commit(page.scene.with_settings(degree=4), "Change the degree")
    assert window.close()
    later = make_window()
    later.lessons.open(LESSONS[0])
    assert (later.document.workspace.index, later.document.scene.settings.degree) == (1, 4)
    Student(later).do("start-afresh")
    answer(later, Button.Yes)
    Student(later).do("leave-the-lesson")
    later.lessons.open(LESSONS[0])
    assert not any(step.attempt for step in later.document.workspace.project().steps)


def test_an_edited_shipped_lesson_asks_to_be_saved(window, run):
    window.lessons.open(LESSONS[0])
    window.document.workspace.recap = "Mine"
    run("leave-the-lesson")
    assert dialog(window, QMessageBox) is not None


def test_damaged_progress_starts_afresh(window, home):
    (home / "progress").mkdir(parents=True)
    (home / "progress" / f"{LESSONS[0].name}.linviz").write_text("junk")
    window.lessons.open(LESSONS[0])
    assert window.document.workspace.title == LESSONS[0].title


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_words_take_the_colour_of_what_they_name(window, student, theme):
    text = "[These *points*]{class:B}, [a]{b} and `[c]{line}`"
    window.document.open(Workspace(Project((Step(BY_HAND, text=text),), "Colours")))
    window.appearance.set_theme(theme)
    document, style = student.page.text.document(), window.appearance.style
    assert document.toPlainText() == "These points, [a]{b} and [c]{line}"
    colour = document.find("points").charFormat().foreground().color().name()
    window.appearance.set_theme("system")
    assert colour == style.solid(BY_HAND.class_styles[1].colour)


def test_other_lines_are_named_in_the_order_in_which_they_are_drawn():
    scene = replace(BY_HAND, my_line=replace(BY_HAND.my_line, reveal=True), compare=("svm", "lda"))
    scene = replace(scene, pins=(pin_of(analyse(BY_HAND)),))
    titles = [line.title for line in Comparison().others(analyse(scene))]
    drawn = dict(zip(other_lines(scene), titles, strict=True))
    assert (drawn["best-fit"], drawn["pin:1"]) == ("Best fit", scene.pins[0].title)
    assert "LDA" in drawn["compared:lda"]


def test_tab_goes_from_a_steps_picker_to_the_buttons(window, open_lesson):
    step = Step(blobs(), allowed=Allowed(("settings.model",)))
    open_lesson(Project((step, step), "Models"))
    activate(window)
    control(window, "Model").setFocus()
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
    assert window.focusWidget().text() == "Next"


def test_a_hidden_goal_is_judged_only_when_it_is_checked(mouse, open_lesson, student, run):
    open_lesson(Project(homework().steps[2:], "Update"))
    card = student.page.task
    student.fill("w₁", 5)
    student.click(card.button)
    assert (card.status.text(), [label.text()[0] for label in card.readings]) == ("Not quite", ["✓", "○"])
    student.fill("b", -6)
    assert ("✓" in words(card), card.status.text(), student.screen.dots.done) == (False, "", [False])
    student.click(card.button)
    for command in ("view-maths", "next-step", "previous-step"):
        run(command)
        assert student.screen.dots.done == [True]
    assert student.page.task.status.text() == "✓ Solved"


def test_a_views_option_is_an_attempt_only_if_the_step_asks_for_it(window, mouse, open_lesson, student):
    task = kit.task("Turn it.", kit.goal("elevation", "equal to", 80, hidden=True))
    step = kit.step("Turn", "", kit.beside(blobs(), "3d"), task, allow=["display.turn"])
    open_lesson(student_copy(Project((step,), "Looking")))
    for change, is_done in (({"mistakes": False}, False), ({"turn": (80.0, 0.0)}, True)):
        window.document.show("Look", **change)
        mouse.wait_until_idle()
        assert (student.page.task.is_done, student.screen.dots.done) == (is_done, [is_done])


@pytest.mark.parametrize(
    ("lesson", "place", "giveaway"),
    [("thresholds", 4, "Fewest errors"), ("overfitting", 3, "Use best"), ("penalties", 1, "is least at")],
)
def test_no_view_gives_a_tasks_answer_away(window, open_lesson, student, lesson, place, giveaway):
    step = load_project(shipped_lesson(lesson).path).steps[place]
    step = replace(step, scene=step.scene.with_display(line=True), questions=())
    for task in (None, step.task):
        open_lesson(Project((replace(step, task=task),), "One"))
        view = window.views.current
        on_show = [w.text() for w in (*view.findChildren(QAbstractButton), view.caption) if w.isVisible()]
        assert any(giveaway in text for text in on_show) == (task is None)


def test_a_result_that_waits_for_a_guess_says_so(window, open_lesson, student):
    open_lesson(with_step(homework(), 0, scene=kit.beside(kit.hidden_line(OUTLIER), "scores")))
    assert student.screen.headline.remark.whole == window.views.current.view_data == AWAITS_GUESS


@pytest.mark.parametrize(
    ("allowed", "hints"),
    [
        (Allowed(("points.move",), 1), ["Drag a point to move it", "Scroll to zoom"]),
        (Allowed(("points.add",)), ["Click: add “A”", "Right-click: add “B”", "Scroll to zoom"]),
        (Allowed(("threshold",)), ["Drag the boundary to move the threshold", "Scroll to zoom"]),
        (Allowed(), ["Scroll to zoom"]),
    ],
)
def test_the_status_line_invites_only_what_the_step_allows(window, open_lesson, allowed, hints):
    open_lesson(Project((Step(blobs(), allowed=allowed, questions=(kit.free_text("Why?"),)),), "One"))
    assert window.status.hints.whole.split("      ") == hints


def test_a_task_that_is_solved_in_a_view_alone_is_done_and_kept(window, student, run, make_window):
    window.lessons.open(LESSONS[0])
    document, place = window.document, 4
    for turn in ((30.0, 0.0), (80.0, 0.0)):
        document.go_to_step(place)
        student.mouse.wait_until_idle()
        for card in student.page.questions:
            if not card.is_done:
                student.answer_rightly(card)
        document.show("Turn", turn=turn)
        run("previous-step")
    is_done = student.screen.dots.done[place]
    assert window.close()
    later = make_window()
    later.lessons.open(LESSONS[0])
    assert (is_done, later.document.workspace.pages[place].scene.display.turn) == (True, (80, 0))


def test_the_recap_counts_tasks_that_are_judged_after_it_opens(window, open_lesson, project, student):
    solved = replace(project.steps[0], attempt=replace(project.steps[0].scene, threshold=1.6))
    open_lesson(replace(project, steps=(solved, solved)))
    for _ in range(2):  # as a clicker would, with no time for a fit
        window.commands["next-step"].trigger()
    student.mouse.wait_until_idle()
    assert (student.page.summary.text(), student.screen.dots.done) == (
        "You have done every step.",
        [True] * 2,
    )
    assert not [link for link in student.page.findChildren(Link) if link.isVisible() and "One" in link.text()]


def test_the_recap_asks_for_a_name_until_there_is_one(window, open_lesson, project, student, run):
    open_lesson(student_copy(project))
    for _ in range(2):
        run("next-step")
    assert "Type your name" in words(student.page)
    QTest.keyClicks(control(window, "Your name"), "A")
    assert "Type your name" not in words(student.page)
