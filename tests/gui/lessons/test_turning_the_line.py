"""Lesson 4's search for the highest peak, done with the mouse as its text says."""

import pytest

from linviz.gui.checking.scripted_mouse import ScriptedMouse
from linviz.gui.views.scores import ScoresView
from linviz.scene.lessons import LESSONS
from tests.gui.lessons.student import Student


@pytest.fixture
def student(window):
    window.lessons.open(LESSONS[3])
    student = Student(window)
    for _ in range(5):
        student.do("next-step")
    student.answer_rightly(student.page.questions[0])
    assert not student.page.task.is_done
    return student


def test_by_a_handle(window, student):
    handle = max(window.canvas.plot.handles().tolist())
    for place in ((4, 9), (-3, 9), (-8, 5)):
        student.mouse.drag(tuple(handle), place)
        handle = max(window.canvas.plot.handles().tolist(), key=lambda handle: handle[1])
    assert student.page.task.is_done


def test_in_the_graph(window, student):
    ScriptedMouse(window, window.findChild(ScoresView).canvas).drag((305, 8), (60, 8))
    assert student.page.task.is_done
