"""Upgrades from each older version of the project file to the next.

A migration works on plain JSON and imports no type, so it stays right while the schema moves on.
"""

import re
from collections.abc import Callable
from typing import Any

from linviz.scene.storage.schema import VERSION

Json = dict[str, Any]


def _version_1_to_2(project: Json) -> Json:
    """Version 2 states what version 1 implied: the outcome, the terms, and what a task lets change."""
    is_lesson = project.get("title") or len(project["steps"]) > 1
    steps = [
        step
        | {name: _with_specification(step[name]) for name in ("scene", "attempt") if step.get(name)}
        | (_lesson_fields(step) if is_lesson or step.get("task") else {})
        for step in project["steps"]
    ]
    return project | {"version": 2, "steps": steps}


def _lesson_fields(step: Json) -> Json:
    """A step of version 1 held nothing fixed but a locked scene's points, and its task had one condition."""
    allowed = ["settings", "specification", "threshold", "split", "my_line", "reveal", "display"]
    allowed += ["classes", "columns.add"]
    if not step["scene"].get("locked"):
        allowed += ["points", "columns", "generator", "data"]
    if not (task := step.get("task")):
        return {"allowed": allowed}
    condition = {name: task[name] for name in ("quantity", "comparison", "value")}
    prompt = re.sub(r"[\\*_$`]", r"\\\g<0>", task["prompt"])  # it was plain text, and is now Markdown
    return {"task": {"prompt": prompt, "conditions": [condition]}, "allowed": allowed}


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
