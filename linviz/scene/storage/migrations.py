"""Upgrades from each older version of the project file to the next.

A migration works on plain JSON and imports no type, so it stays right while the schema moves on.
"""

from collections.abc import Callable
from typing import Any

from linviz.scene.storage.schema import VERSION

Json = dict[str, Any]


def _version_1_to_2(project: Json) -> Json:
    """Version 2 states the outcome and the terms, which version 1 derived from the columns on the axes."""
    steps = [
        step | {name: _with_specification(step[name]) for name in ("scene", "attempt") if step.get(name)}
        for step in project["steps"]
    ]
    return project | {"version": 2, "steps": steps}


def _with_specification(scene: Json) -> Json:
    roles, display = scene["roles"], scene.get("display", {})
    x, y, label, extra = roles["x"], roles.get("y"), roles.get("label"), roles.get("extra", [])
    if scene.get("settings", {}).get("model") == "regression":
        outcome, features = y or label, [x, *extra]
        display = display | {"colour_by": label if y else None}
    else:
        outcome, features = label, [x, *([] if y is None else [y]), *extra]
        if y is None and extra:
            display = display | {"axes": [{"column": x}]}
    specification = {
        "outcome": None if outcome is None else {"column": outcome},
        "terms": [[{"column": name}] for name in features],
    }
    return scene | {"specification": specification, "display": display}


_MIGRATIONS: dict[int, Callable[[Json], Json]] = {1: _version_1_to_2}


def migrate(project: Json) -> Json:
    """Upgrade a project of any older version to the current one. Raises ValueError if it is damaged."""
    while project["version"] < VERSION:
        try:
            project = _MIGRATIONS[project["version"]](project)
        except KeyError as error:
            raise ValueError(f"it lacks the field {error}") from error
        except (AttributeError, TypeError) as error:
            raise ValueError("a field holds the wrong kind of value") from error
    return project
