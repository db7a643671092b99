"""The sources of the shipped lessons. `python -m scripts.lessons` writes them to resources/lessons/.

Each module's `steps()` takes the numbers in its text from the fits, and asserts what its words claim.
"""

from importlib import import_module

from linviz.scene.lessons import ShippedLesson
from linviz.scene.project import Project


def build(lesson: ShippedLesson) -> Project:
    return Project(tuple(import_module(f"{__name__}.{lesson.name}").steps()), lesson.title)
