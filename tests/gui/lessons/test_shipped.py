import pytest
from PySide6.QtWidgets import QMenu

from linviz.gui.lessons.prose import Prose
from linviz.scene.lessons import LESSONS
from tests.gui.layout import faults
from tests.gui.lessons.student import Student

SIZES = (1280, 720), (1366, 768)


def assert_readable(student):
    assert not list(faults(student.screen.column)), student.page.title.text()
    for prose in student.page.findChildren(Prose):
        text, document = prose.toPlainText(), prose.document()
        assert "is shown as typed" not in text, prose.markdown
        assert "]{" not in text, prose.markdown
        assert document.things <= set(document.colours), prose.markdown


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_a_lesson_is_solved_by_its_own_solutions_and_right_answers(window, mouse, lesson):
    window.resize(*SIZES[LESSONS.index(lesson) % 2])
    menu, student = window.findChild(QMenu, "lessons"), Student(window)
    next(action for action in menu.actions() if lesson.title in action.text()).trigger()
    mouse.wait_until_idle()
    steps = [page.step for page in window.document.workspace.pages]
    for step in steps:
        assert student.page.title.text() == step.title
        assert_readable(student)
        student.solve_step()
        assert_readable(student)
        student.do("next-step")
    assert student.screen.at_recap
    assert_readable(student)
    assert student.screen.dots.done == [step.task is None or step.task.solution is not None for step in steps]
