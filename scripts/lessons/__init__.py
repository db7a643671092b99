"""The sources of the shipped lessons. `python -m scripts.lessons` writes them to resources/lessons/.

Each module's `steps()` takes the numbers in its text from the fits, and asserts what its words claim.
Its `RECAP`, if it has one, ends the lesson.
"""

from importlib import import_module

from linviz.scene.lessons import LESSONS, ShippedLesson
from linviz.scene.project import Project
from scripts.lessons.kit import prose


def build(lesson: ShippedLesson) -> Project:
    source, later = import_module(f"{__name__}.{lesson.name}"), LESSONS[LESSONS.index(lesson) + 1 :]
    recap = prose(getattr(source, "RECAP", ""))
    return Project(tuple(source.steps()), lesson.title, recap, later[0].name if later else "")
