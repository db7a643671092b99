from dataclasses import replace

import pytest

from linviz.scene.exercises import Allowed, Condition, Task
from linviz.scene.project import Project, Step
from linviz.scene.project_file import save_project
from linviz.scene.samples import SAMPLES
from tests.gui.lessons.student import Student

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
def run(student):
    return student.do
