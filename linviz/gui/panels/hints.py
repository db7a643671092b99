"""What the mouse would do with each tool, in words."""

from __future__ import annotations

from linviz.scene.exercises import Allowed
from linviz.scene.scene import Scene

Hint = tuple[str, tuple[str, ...]]  # the words, and the ids of the changes that they invite

_ZOOM: Hint = "Scroll to zoom", ()
_PAN: Hint = "Drag to pan", ()
_LOCKED: Hint = "The points are locked", ()
_MOVE: Hint = "Drag a point to move it", ("points.move",)
_CUT: Hint = "Drag the boundary to move the threshold", ("threshold",)
_ADD: tuple[Hint, ...] = (
    ("Click: add {active}", ("points.add",)),
    ("Right-click: add {other}", ("points.add",)),
)
_SELECTED: tuple[Hint, ...] = (
    ("Drag a selected point to move them all", ("points.move",)),
    ("Right-click one to relabel, copy or delete", ("points",)),
)
_BY_TOOL: dict[str, tuple[Hint, ...]] = {
    "brush": (("Drag: spray {active}", ("points.add",)), ("Right-drag: spray {other}", ("points.add",))),
    "select": (("Drag a box around points", ("points.move",)), *_SELECTED),
    "lasso": (("Draw a loop around points", ("points.move",)), *_SELECTED),
    "erase": (("Drag over points to erase them", ("points.remove",)),),
    "line": (
        ("Drag a handle to turn the line", ("my_line",)),
        ("Drag the line to slide it", ("my_line",)),
        ("Drag elsewhere to draw a new one", ("my_line",)),
    ),
    "pan": (_PAN, _ZOOM, ("Scroll over an axis to zoom it alone", ())),
}


def hints(tool: str, scene: Scene, allowed: Allowed | None) -> list[str]:
    """Return a tool's hints, with {active} and {other} for the names of classes.

    In a lesson, `allowed` leaves out those that invite a change which the step forbids.
    """
    offered = _of_point_tool(scene, allowed) if tool == "point" else _of_other_tool(tool, scene, allowed)
    kept = [words for words, changes in offered if allowed is None or all(map(allowed.permits, changes))]
    return kept or [_ZOOM[0]]


def _of_point_tool(scene: Scene, allowed: Allowed | None) -> tuple[Hint, ...]:
    if scene.locked:
        return _LOCKED, _CUT if scene.model.is_classifier else _PAN, _ZOOM
    if not scene.model.is_classifier:
        return ("Click: add a point", ("points.add",)), _MOVE, _ZOOM
    if allowed is not None and not allowed.permits_some("points"):
        return _CUT, _ZOOM
    if scene.axes.y is None:
        return (
            ("Click: add a point of the class at that height", ("points.add",)),
            ("Drag a point or the threshold", ("points.move", "threshold")),
        )
    if scene.scores_each_class:
        return *_ADD, _MOVE, _ZOOM
    return *_ADD, ("Drag a point or the boundary", ("points.move", "threshold")), _ZOOM


def _of_other_tool(tool: str, scene: Scene, allowed: Allowed | None) -> tuple[Hint, ...]:
    if tool in ("select", "lasso") and scene.locked:
        return _LOCKED, ("Select some to exclude or copy them", ("points.remove",)), _ZOOM
    if tool in ("select", "lasso") and allowed is not None and allowed.max_points == 1:
        return _MOVE, _ZOOM
    if tool == "line" and not scene.has_intercept:
        return (("Drag to turn the line about the origin", ("my_line",)),)
    return _BY_TOOL[tool]
