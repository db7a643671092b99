"""The lessons that ship with linviz, and the edits that an author makes to a lesson's steps."""

from __future__ import annotations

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


def add_step(workspace: Workspace, scene: Scene) -> None:
    """Insert a step after the open one, and open it."""
    workspace.index += 1
    workspace.pages.insert(workspace.index, OpenStep.of(Step(scene)))


def branch_step(workspace: Workspace) -> None:
    """Turn the attempt at the open step into a new step after it."""
    page = workspace.page
    add_step(workspace, page.scene)
    reset(page)


def move_step(workspace: Workspace, by: int) -> None:
    """Move the open step later or, if `by` is negative, earlier."""
    page = workspace.pages.pop(workspace.index)
    workspace.index = min(max(workspace.index + by, 0), len(workspace.pages))
    workspace.pages.insert(workspace.index, page)


def remove_step(workspace: Workspace) -> None:
    """Delete the open step, unless it is the only one."""
    if len(workspace.pages) > 1:
        del workspace.pages[workspace.index]
        workspace.index = min(workspace.index, len(workspace.pages) - 1)


def rewrite_step(workspace: Workspace, title: str, step: Step) -> None:
    """Give the lesson `title` and its open step other contents. An attempt at its task stays."""
    page = workspace.page
    untouched = page.scene in (page.step.scene, replace(step.scene, locked=page.scene.locked))
    if workspace.path is None and workspace.name == workspace.title:
        workspace.name = title
    workspace.title = title
    if step.questions != page.history.authored.questions:
        page.answers = ()
    page.history.commit(step.scene if untouched else page.scene, "Edit step", authored=step)
