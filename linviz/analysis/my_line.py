"""The hand-placed line: from two points on the plane to weights, and its own objectives."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from linviz.analysis.numbers import number
from linviz.analysis.result import Result
from linviz.analysis.slices import LinearPredictor, Slice
from linviz.arrays import Floats
from linviz.scene.display import Limits
from linviz.scene.positions import coordinates
from linviz.scene.scene import ManualLine, Scene
from linviz.scene.validation import MAX_WEIGHT
from linviz.solver.basis import Basis

_SCORE_ACROSS_VIEW = 10.0  # of a new line, for a model on the scale of probability
_OBJECTIVE_LABELS = {
    "squared-error": "Σ (ŷ − y)²",
    "distance-sum": "Σ y·d",
    "sigmoid-sum": "Σ σ(y·d)",
    "log-loss": "summed log loss",
}


def with_manual_line(scene: Scene, weights: Floats, intercept: float) -> Scene:
    """Return the scene with these weights as the user's line. Weights too large to draw change nothing."""
    if not np.abs([*weights, intercept]).max() <= MAX_WEIGHT:
        return scene
    reveal = scene.my_line is not None and scene.my_line.reveal
    return replace(scene, my_line=ManualLine(tuple(map(float, weights)), float(intercept), reveal))


def _middle(result: Result) -> float:
    """The score at the model's default threshold."""
    fit = result.shown
    return 0.0 if fit is None or fit.default_threshold is None else float(fit.cutoff(None))


def can_place(scene: Scene) -> bool:
    """Whether a straight line on the plane is a model of this kind: each axis must be one of its terms."""
    return all(not axis.categorical and (axis,) in scene.specification.terms for axis in scene.feature_axes)


@np.errstate(all="ignore")
def with_line_through(result: Result, scene: Scene, limits: Limits, first: Floats, second: Floats) -> Scene:
    """Place the line through two points, as steep as the user's last one and facing the same way.

    With no intercept, the origin takes the place of the first point.
    """
    if not can_place(scene) or result.rows.refusal:
        return scene
    if not scene.has_intercept:
        first = np.zeros(2)
    dx, dy = second - first
    if not scene.model.is_classifier:
        return _with_slopes(result, scene, np.array([dy / dx]), first[1] - dy / dx * first[0])
    count = len(scene.feature_axes)
    size, normal = np.array(limits.size[:count]), np.array([-dy, dx] if count == 2 else [1.0])
    mine = _own_weights(result, scene)
    if mine is not None and (facing := mine[_axis_terms(result, scene)]).any():
        weights = normal * np.hypot.reduce([*facing, 0]) / np.hypot.reduce([*normal, 0])
    else:
        facing = _towards_positives(result, scene) / size**2
        across = _SCORE_ACROSS_VIEW * (1.0 if scene.model.scale == "probability" else 0.25)
        weights = normal * across / np.hypot.reduce([*(normal * size), 0])
    if (weights * size) @ (facing * size) < 0:
        weights = -weights
    cutoff = result.cutoff if result.is_manual or scene.threshold is not None else _middle(result)
    on_line = second if scene.has_intercept else first
    return _with_slopes(result, scene, weights, cutoff - float(weights @ on_line[:count]))


def _own_weights(result: Result, scene: Scene) -> Floats | None:
    """The weights of the user's line, if it has one for each term at degree 1."""
    mine, count = scene.my_line, result.rows.train.monomials(1).size - 1
    return np.array(mine.weights) if mine is not None and len(mine.weights) == count else None


def _axis_terms(result: Result, scene: Scene) -> list[int]:
    """For each feature on an axis, the position of its weight."""
    terms, feature_map = result.rows.train.monomials(1).terms, result.rows.feature_map
    return [terms.index(feature_map.monomials_of[axis,][0]) for axis in scene.feature_axes]


def _with_slopes(result: Result, scene: Scene, slopes: Floats, intercept: float) -> Scene:
    """Place a line that is given over the plane's axes. Terms of held features alone keep their weights."""
    monomials, feature_map = result.rows.train.monomials(1), result.rows.feature_map
    fit = result.fit or result.hidden_fit
    weights = _own_weights(result, scene)
    if weights is None:
        fitted = fit is not None and fit.is_fitted and fit.weights.shape == (monomials.size - 1,)
        weights = fit.weights if fit is not None and fitted else np.zeros(monomials.size - 1)
    drawn = {axis.column for axis in scene.feature_axes}
    weights[[any(v.column in drawn for v in feature_map.term_of(term)) for term in monomials.terms]] = 0
    held_part = LinearPredictor(feature_map, Basis.raw(monomials), np.append(weights, 0))
    offset = Slice.through(held_part, scene).decision_function(np.ones(len(drawn)))[0]
    weights[_axis_terms(result, scene)] = slopes
    return with_manual_line(scene, weights, intercept - offset)


def _towards_positives(result: Result, scene: Scene) -> Floats:
    """The step on the plane from the mean of the other training rows to that of the positive ones."""
    points, fit = result.rows.train, result.shown
    positive = points.y == (len(points.classes) - 1 if fit is None or fit.positive is None else fit.positive)
    if positive.all() or not positive.any():
        return np.ones(len(scene.feature_axes))
    rows = result.scene.partition.training_index
    places = np.column_stack([coordinates(result.scene, axis, rows) for axis in scene.feature_axes])
    return np.asarray(places[positive].mean(axis=0) - places[~positive].mean(axis=0))


def with_default_line(result: Result, scene: Scene, limits: Limits) -> Scene:
    """Put the user's line level through the middle of the view or the origin, to be taken hold of."""
    across = np.array([limits.size[0] / 4, 0])
    second = np.array(limits.centre) if scene.has_intercept else across
    return with_line_through(result, scene, limits, second - across, second)


def with_scaled_line(result: Result, scene: Scene, factor: float) -> Scene:
    """Scale w and b together, so that the line at the default threshold stays where it is."""
    assert scene.my_line is not None
    middle = _middle(result)
    return with_manual_line(
        scene, np.array(scene.my_line.weights) * factor, middle + (scene.my_line.intercept - middle) * factor
    )


def objectives(result: Result) -> tuple[tuple[str, str], ...]:
    """Return the label and the formatted value of each of `objective_values`."""
    return tuple(
        (_OBJECTIVE_LABELS[key], number(value, 4)) for key, value in objective_values(result).items()
    )


@np.errstate(all="ignore")
def objective_values(result: Result) -> dict[str, float]:
    """Return, by id, the sums over the training rows by which the line on show can be judged."""
    if result.evaluation is None or result.shown is None or result.shown.per_class:
        return {}
    scored, total = result.evaluation.scored, result.rows.training_sum
    if scored.y_true is None:
        return {"squared-error": total((scored.scores - scored.y) ** 2)}
    margins = np.where(scored.y_true, 1, -1) * (scored.scores - _middle(result))
    found = {"log-loss": total(np.logaddexp(0, -margins))}
    if (distances := result.signed_distances) is None:
        return found
    return {
        "distance-sum": total(distances),
        "sigmoid-sum": total(0.5 + 0.5 * np.tanh(distances / 2)),
    } | found
