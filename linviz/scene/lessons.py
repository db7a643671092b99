"""The lessons that ship with linviz, and the edits that an author makes to a lesson's steps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from linviz.folders import RESOURCES
from linviz.scene.homework import with_work_of
from linviz.scene.project import Project, Step
from linviz.scene.project_file import SUFFIX, load_project
from linviz.scene.scene import Scene
from linviz.scene.workspace import OpenStep, Workspace


@dataclass(frozen=True)
class ShippedLesson:
    """A lesson that comes with linviz.

    Its title is kept here, so that the menu needs to open no file.
    """

    name: str
    title: str

    @property
    def path(self) -> Path:
        return RESOURCES / "lessons" / f"{self.name}{SUFFIX}"

    def workspace(self, work: Project | None = None) -> Workspace:
        """Load the lesson, with the attempts and answers of `work`.

        It has no path, so that Save asks where and never replaces the original.
        """
        project = load_project(self.path)
        workspace = Workspace(project if work is None else with_work_of(project, work), self.title)
        workspace.shipped_name = self.name
        return workspace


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
    ShippedLesson("uncertainty", "How sure is the line?"),
    ShippedLesson("influence", "Outliers, influence and robust fits"),
    ShippedLesson("several_predictors", "Several predictors"),
    ShippedLesson("penalties", "Ridge, lasso and cross-validation"),
)


def shipped_lesson(name: str) -> ShippedLesson | None:
    """Return the shipped lesson of that name, if there is one."""
    return next((lesson for lesson in LESSONS if lesson.name == name), None)


def new_lesson(scene: Scene) -> Workspace:
    """Start a lesson whose only step is `scene`."""
    workspace = Workspace(Project((Step(scene),), "My lesson"), "My lesson")
    workspace.saved_state = None  # it exists nowhere else
    return workspace


def reset(page: OpenStep) -> None:
    """Go back to the author's scene, as one undo step."""
    page.history.commit(page.as_shown(page.step.scene), "Reset step")


def rewrite(workspace: Workspace, lesson: Project, pages: Sequence[OpenStep]) -> None:
    """Give the open lesson the words and steps of `lesson`. Each step goes in one of `pages`."""
    if workspace.path is None and workspace.name == workspace.title:
        workspace.name = lesson.title
    workspace.title, workspace.recap, workspace.next_lesson = lesson.title, lesson.recap, lesson.next_lesson
    workspace.pages, workspace.index = list(pages), 0
    for page, step in zip(pages, lesson.steps, strict=True):
        if step is page.step:
            continue
        if step.questions != page.step.questions:
            page.answers = ()
        start = replace(step.scene.with_display(line=page.scene.display.line), locked=page.scene.locked)
        is_untouched = page.scene in (page.step.scene, start)
        # A step that waits for a guess shows its start, as it does for a student.
        edited = OpenStep.of(replace(step, answers=page.answers))
        scene = edited.as_shown(step.scene) if is_untouched or edited.awaits_guess else page.scene
        page.history.commit(scene, "Edit step", authored=step)
