import pytest
from PySide6.QtWidgets import QMenu

from linviz.scene.lessons import LESSONS
from tests.gui.lessons.student import SOLUTIONS, Student


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_every_task_opens_unsolved_and_is_solved_by_doing_what_it_says(window, mouse, lesson):
    menu, card, student = window.findChild(QMenu, "lessons"), window.lessons.card, Student(window)
    next(action for action in menu.actions() if lesson.title in action.text()).trigger()
    for page, solve in zip(window.document.workspace.pages, SOLUTIONS[lesson.name], strict=True):
        mouse.wait_until_idle()
        assert card.title.whole == page.step.title
        assert "$" not in card.text.toPlainText(), "a formula was not typeset"
        assert not card.verdict.solved, page.step.title
        solve(student)
        assert card.verdict.solved, (page.step.title, card.verdict.reading)
        assert card.mark.text() == "✓"
        student.press("PgDown")
