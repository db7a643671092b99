"""Conversion between a Project and its stored form."""

from collections.abc import Callable

from linviz.data.dataset import Dataset
from linviz.progress import ProgressCallback
from linviz.scene.exercises import Allowed
from linviz.scene.project import Project, Step
from linviz.scene.scene import Scene
from linviz.scene.storage.exercises import restore_question, restore_task, store_question, store_task
from linviz.scene.storage.scenes import restore_scene, store_scene
from linviz.scene.storage.schema import FORMAT, VERSION, StoredProject, StoredScene, StoredStep
from linviz.scene.storage.tables import restore_table, store_table
from linviz.scene.validation import validation_errors


def store_project(project: Project) -> StoredProject:
    """Convert a project, storing a table once however many scenes share it."""
    positions: dict[Dataset, int] = {}
    steps = tuple(_store_step(step, positions) for step in project.steps)
    tables = tuple(store_table(data) for data in positions)
    return StoredProject(
        format=FORMAT,
        version=VERSION,
        title=project.title,
        recap=project.recap,
        next_lesson=project.next_lesson,
        student=project.student,
        student_copy=project.is_student_copy,
        steps=steps,
        tables=tables,
    )


def restore_project(stored: StoredProject, on_progress: ProgressCallback) -> Project:
    """Rebuild a project, or raise a ValueError that says what is wrong with it."""
    if not stored.steps:
        raise ValueError("it has no steps")
    tables = []
    for position, table in enumerate(stored.tables):
        on_progress(position / len(stored.tables))
        tables.append(restore_table(table))

    def restore(scene: StoredScene) -> Scene:
        on_progress(1)
        return _checked_scene(scene, tables)

    return Project(
        steps=tuple(_restore_step(step, restore) for step in stored.steps),
        title=stored.title,
        recap=stored.recap,
        next_lesson=stored.next_lesson,
        student=stored.student,
        is_student_copy=stored.student_copy,
    )


def _store_step(step: Step, positions: dict[Dataset, int]) -> StoredStep:
    def store(scene: Scene) -> StoredScene:
        return store_scene(scene, positions.setdefault(scene.data, len(positions)))

    return StoredStep(
        scene=store(step.scene),
        title=step.title,
        text=step.text,
        task=None if step.task is None else store_task(step.task, store),
        controls=step.controls,
        attempt=None if step.attempt is None else store(step.attempt),
        allowed=step.allowed.changes,
        max_points=step.allowed.max_points,
        questions=tuple(store_question(question, store) for question in step.questions),
        answers=step.answers,
        quantities=step.quantities,
    )


def _restore_step(stored: StoredStep, restore: Callable[[StoredScene], Scene]) -> Step:
    return Step(
        scene=restore(stored.scene),
        title=stored.title,
        text=stored.text,
        task=None if stored.task is None else restore_task(stored.task, restore),
        controls=stored.controls,
        attempt=None if stored.attempt is None else restore(stored.attempt),
        allowed=Allowed(changes=stored.allowed, max_points=stored.max_points),
        questions=tuple(restore_question(question, restore) for question in stored.questions),
        answers=stored.answers,
        quantities=stored.quantities,
    )


def _checked_scene(stored: StoredScene, tables: list[Dataset]) -> Scene:
    if not 0 <= stored.data < len(tables):
        raise ValueError("a step's table is missing")
    scene = restore_scene(stored, tables[stored.data])
    if fault := next(validation_errors(scene), None):
        raise ValueError(fault)
    return scene
