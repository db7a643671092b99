"""Reading and writing .linviz files. docs/file-format.md describes them."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from linviz.data.dataset import Dataset
from linviz.data.errors import DataError
from linviz.scene.atomic import replacing
from linviz.scene.project import Controls, Project, Step, Task
from linviz.scene.scene import Scene
from linviz.scene.soundness import faults
from linviz.scene.stored_table import StoredTable, restore, store

SUFFIX = ".linviz"
FORMAT = "linviz"
VERSION = 1


@dataclass(frozen=True)
class _Header:
    format: str
    version: int


@dataclass(frozen=True)
class _StoredStep:
    scene: dict[str, Any]  # a Scene whose "data" is a position in the file's tables
    title: str = ""
    text: str = ""
    task: Task | None = None
    controls: tuple[Controls, ...] = ()
    attempt: dict[str, Any] | None = None


@dataclass(frozen=True)
class _Contents:
    steps: tuple[_StoredStep, ...]
    tables: tuple[StoredTable, ...]
    title: str = ""


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save_project(project: Project, path: Path) -> None:
    """Write the whole file or, on any failure, leave the old one as it was."""
    with replacing(path) as stream:
        write_project(project, stream)


def write_project(project: Project, stream: BinaryIO) -> None:
    tables: dict[Dataset, int] = {}

    def stored(scene: Scene) -> dict[str, Any]:
        fields = {name: getattr(scene, name) for name in Scene.__dataclass_fields__}
        return fields | {"data": tables.setdefault(scene.data, len(tables))}

    steps = [
        vars(step) | {"scene": stored(step.scene), "attempt": step.attempt and stored(step.attempt)}
        for step in project.steps
    ]
    head = {"format": FORMAT, "version": VERSION, "title": project.title, "steps": steps}
    # The steps are indented and each table takes one line, so that a lesson can be read in a diff.
    stream.write(msgspec.json.format(_encode(head), indent=1).removesuffix(b"\n}") + b',\n "tables": [')
    for place, data in enumerate(tables):
        stream.write(b",\n  " if place else b"\n  ")
        stream.write(_encode(store(data)))
    stream.write(b"\n ]\n}\n")


def _encode(value: object) -> bytes:
    return msgspec.json.encode(value, enc_hook=lambda numpy_scalar: numpy_scalar.item())


def load_project(path: Path) -> Project:
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise DataError(f"“{path.name}” cannot be read: {error.strerror}.") from error
    try:
        header = msgspec.json.decode(raw, type=_Header)
        if header.format != FORMAT or header.version < 1:
            raise ValueError("it is of another format")
        if header.version <= VERSION:
            return _restore(msgspec.json.decode(raw, type=_Contents))
    except (msgspec.MsgspecError, ValueError, TypeError, OverflowError, RecursionError) as error:
        cause = str(error).rstrip(".")
        raise DataError(f"“{path.name}” is damaged or is not a linviz project: {cause}.") from error
    raise DataError(
        f"“{path.name}” was saved by a newer linviz (format {header.version}; this one reads up to "
        f"{VERSION}). Update linviz to open it."
    )


def _restore(contents: _Contents) -> Project:
    tables = dict(enumerate(map(restore, contents.tables)))

    def scene_from(stored: dict[str, Any]) -> Scene:
        if stored.get("data") not in tables:
            raise ValueError("a step's table is missing")
        scene = msgspec.convert(stored | {"data": tables[stored["data"]]}, Scene)
        if fault := next(faults(scene), None):
            raise ValueError(fault)
        return scene

    def step_from(stored: _StoredStep) -> Step:
        step = Step(scene_from(stored.scene), stored.title, stored.text, stored.task, stored.controls)
        return step if stored.attempt is None else replace(step, attempt=scene_from(stored.attempt))

    if not contents.steps:
        raise ValueError("it has no steps")
    return Project(tuple(map(step_from, contents.steps)), contents.title)
