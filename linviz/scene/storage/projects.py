"""Conversion between a Project and its stored form."""

from linviz.data.dataset import Dataset
from linviz.scene.project import Project, Step, Task
from linviz.scene.scene import Scene
from linviz.scene.storage.scenes import restore_scene, store_scene
from linviz.scene.storage.schema import FORMAT, VERSION, StoredProject, StoredScene, StoredStep, StoredTask
from linviz.scene.storage.tables import restore_table, store_table
from linviz.scene.validation import validation_errors


def store_project(project: Project) -> StoredProject:
    """Convert a project, storing a table once however many scenes share it."""
    positions: dict[Dataset, int] = {}
    steps = tuple(_store_step(step, positions) for step in project.steps)
    tables = tuple(store_table(data) for data in positions)
    return StoredProject(format=FORMAT, version=VERSION, title=project.title, steps=steps, tables=tables)


def restore_project(stored: StoredProject) -> Project:
    """Rebuild a project, or raise a ValueError that says what is wrong with it."""
    if not stored.steps:
        raise ValueError("it has no steps")
    tables = [restore_table(table) for table in stored.tables]
    return Project(steps=tuple(_restore_step(step, tables) for step in stored.steps), title=stored.title)


def _store_step(step: Step, positions: dict[Dataset, int]) -> StoredStep:
    def store(scene: Scene) -> StoredScene:
        return store_scene(scene, positions.setdefault(scene.data, len(positions)))

    return StoredStep(
        scene=store(step.scene),
        title=step.title,
        text=step.text,
        task=None if step.task is None else _store_task(step.task),
        controls=step.controls,
        attempt=None if step.attempt is None else store(step.attempt),
    )


def _restore_step(stored: StoredStep, tables: list[Dataset]) -> Step:
    return Step(
        scene=_checked_scene(stored.scene, tables),
        title=stored.title,
        text=stored.text,
        task=None if stored.task is None else _restore_task(stored.task),
        controls=stored.controls,
        attempt=None if stored.attempt is None else _checked_scene(stored.attempt, tables),
    )


def _store_task(task: Task) -> StoredTask:
    return StoredTask(
        prompt=task.prompt, quantity=task.quantity, comparison=task.comparison, value=task.value
    )


def _restore_task(stored: StoredTask) -> Task:
    return Task(
        prompt=stored.prompt, quantity=stored.quantity, comparison=stored.comparison, value=stored.value
    )


def _checked_scene(stored: StoredScene, tables: list[Dataset]) -> Scene:
    if not 0 <= stored.data < len(tables):
        raise ValueError("a step's table is missing")
    scene = restore_scene(stored, tables[stored.data])
    if fault := next(validation_errors(scene), None):
        raise ValueError(fault)
    return scene
