"""The lessons that ship with linviz, and the edits that an author makes to a lesson's steps."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from linviz.folders import RESOURCES
from linviz.scene.project import Project, Step
from linviz.scene.project_file import SUFFIX, load_project
from linviz.scene.scene import Scene
from linviz.scene.work import Page, Work

RESET = "Reset step"  # its name in the Undo menu


@dataclass(frozen=True)
class ShippedLesson:
    """Its title is kept here, so that the menu needs to open no file."""

    name: str
    title: str

    @property
    def path(self) -> Path:
        return RESOURCES / "lessons" / f"{self.name}{SUFFIX}"

    def work(self) -> Work:
        """With no path, so that Save asks where and never writes over the original."""
        return Work(load_project(self.path), self.title)


LESSONS = (
    ShippedLesson("regression_to_classification", "From regression to classification"),
    ShippedLesson("pseudo_inverse", "Least squares by the pseudo-inverse"),
    ShippedLesson("line_to_probability", "From a line to a probability"),
    ShippedLesson("logistic_geometry", "The geometry of logistic regression"),
    ShippedLesson("least_squares_fails", "Where least squares fails as a classifier"),
    ShippedLesson("gradient_descent", "Gradient descent"),
    ShippedLesson("thresholds", "Thresholds, the confusion matrix and ROC"),
    ShippedLesson("overfitting", "Overfitting"),
    ShippedLesson("widest_margin", "From the perceptron to the widest margin"),
)


def new_lesson(scene: Scene) -> Work:
    work = Work(Project((Step(scene),), "My lesson"), "My lesson")
    work.saved_state = None  # it exists nowhere else
    return work


def reset(page: Page) -> None:
    """Back to the author's scene, as one step of undo."""
    page.history.commit(page.step.scene, RESET)


def add_step(work: Work, scene: Scene) -> None:
    """After the open step, and open it."""
    work.index += 1
    work.pages.insert(work.index, Page.of(Step(scene)))


def branch_step(work: Work) -> None:
    """What was done to the open step becomes the next one, and is no longer an attempt at this one."""
    page = work.page
    add_step(work, page.scene)
    reset(page)


def move_step(work: Work, by: int) -> None:
    page = work.pages.pop(work.index)
    work.index = min(max(work.index + by, 0), len(work.pages))
    work.pages.insert(work.index, page)


def remove_step(work: Work) -> None:
    """A lesson keeps its last step."""
    if len(work.pages) > 1:
        del work.pages[work.index]
        work.index = min(work.index, len(work.pages) - 1)


def rewrite_step(work: Work, title: str, step: Step) -> None:
    """Give the lesson `title` and its open step other contents. An attempt at the step stays."""
    page = work.page
    untouched = page.scene in (page.step.scene, replace(step.scene, locked=page.scene.locked))
    if work.path is None and work.name == work.title:
        work.name = title
    work.title = title
    page.history.commit(step.scene if untouched else page.scene, "Edit step", authored=step)
