"""Upgrades from each older version of the project file to the next.

A migration works on plain JSON and imports no type, so it stays right while the schema moves on.
"""

from collections.abc import Callable
from typing import Any

from linviz.scene.storage.schema import VERSION

Json = dict[str, Any]


def _version_1_to_2(project: Json) -> Json:
    """Version 2 adds fields with defaults and no longer reads `strays`, so only the number changes."""
    return project | {"version": 2}


_MIGRATIONS: dict[int, Callable[[Json], Json]] = {1: _version_1_to_2}


def migrate(project: Json) -> Json:
    """Upgrade a project of any older version to the current one."""
    while project["version"] < VERSION:
        project = _MIGRATIONS[project["version"]](project)
    return project
