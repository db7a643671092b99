"""Partial residuals: a regression's points, moved to where they would be if they had the held values."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from linviz.analysis.result import Result
from linviz.analysis.slices import held_in_X
from linviz.arrays import Floats, Ints
from linviz.scene.display import Limits
from linviz.scene.edits import move_points
from linviz.scene.positions import has_class_rows, height_span, limits_around, visible_positions, with_limits
from linviz.scene.scene import Scene


def held_effects(
    result: Result, scene: Scene, columns: Collection[str], rows: Ints | slice = slice(None)
) -> Floats:
    """How much of each row's prediction is due to its own values in `columns` differing from the held ones.

    The rows and the held values are those of `scene`, which in a gesture is newer than the result.
    """
    fit, feature_map = result.shown or result.hidden_fit, result.rows.feature_map
    assert fit is not None
    X = feature_map.transform(scene.data, rows)
    own = fit.decision_function(X)
    own[np.isnan(X).any(axis=1)] = np.nan
    for feature, variable in enumerate(feature_map.variables):
        if variable.column in columns:
            X[:, feature] = held_in_X(feature_map, feature, scene.held_values)
    with np.errstate(all="ignore"):
        return own - fit.decision_function(X)


def _adjusts(scene: Scene, result: Result | None) -> bool:
    """A hidden fit still adjusts the points, or a guess would be made among others than the answer's."""
    return scene.is_adjusted and result is not None and (result.shown or result.hidden_fit) is not None


def adjusted_positions(scene: Scene, result: Result | None) -> tuple[Floats, Floats]:
    """Every row's place on the plane, adjusted by a result's fit if the scene asks for that."""
    x, y = visible_positions(scene)
    if result is not None and _adjusts(scene, result):
        y = y - held_effects(result, scene, scene.held_columns)
    return x, y


def view_limits(scene: Scene, result: Result | None) -> Limits:
    """The scene's own limits, or else those around its points as they are drawn."""
    limits = scene.display.limits or limits_around(scene, *adjusted_positions(scene, result))
    return Limits(limits.x, height_span(scene)) if has_class_rows(scene) else limits


def with_view_limits(scene: Scene, result: Result | None) -> Scene:
    """Like `with_limits`, with a result that can place adjusted points."""
    if scene.display.limits or result is None or not _adjusts(scene, result):
        return with_limits(scene)
    # The scene before it may have been drawn around its own points. The axes then stay as they were.
    last = result.scene
    stays = last.display.limits is None and last.is_adjusted and last.axes == scene.axes
    return scene.with_display(limits=view_limits(last if stays else scene, result))


def move_drawn_points(scene: Scene, result: Result | None, rows: Ints, dx: float, dy: float) -> Scene:
    """Move rows so that their points, adjusted or not, move by this much on the plane."""
    is_additive = scene.settings.degree == 1 and all(len(term) == 1 for term in scene.specification.terms)
    if result is None or is_additive or not _adjusts(scene, result):
        return move_points(scene, rows, dx, dy)
    # Where a held feature interacts with x, the adjustment changes along the way.
    before, after = (
        held_effects(result, each, scene.held_columns, rows)
        for each in (scene, move_points(scene, rows, dx, 0))
    )
    return move_points(scene, rows, dx, dy + np.nan_to_num(after - before))
