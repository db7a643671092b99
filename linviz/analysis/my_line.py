"""The hand-placed line: from two points on the plane to weights, and its own objectives."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from linviz.analysis.numbers import number
from linviz.analysis.result import Result
from linviz.arrays import Floats
from linviz.scene.display import Limits
from linviz.scene.scene import ManualLine, Scene
from linviz.scene.validation import LARGEST_WEIGHT

_SCORE_ACROSS_VIEW = 10.0  # of a new line, for a model on the scale of probability
_OBJECTIVE_LABELS = {
    "squared-error": "Σ (ŷ − y)²",
    "distance-sum": "Σ y·d",
    "sigmoid-sum": "Σ σ(y·d)",
    "log-loss": "summed log loss",
}


def placed(scene: Scene, weights: Floats, intercept: float) -> Scene:
    """The scene with these weights as the user's line. Weights too large to draw change nothing."""
    if not np.abs([*weights, intercept]).max() <= LARGEST_WEIGHT:
        return scene
    reveal = scene.my_line is not None and scene.my_line.reveal
    return replace(scene, my_line=ManualLine(tuple(map(float, weights)), float(intercept), reveal))


def _middle(result: Result) -> float:
    """The score at the model's default threshold."""
    fit = result.shown
    return 0.0 if fit is None or fit.default_threshold is None else float(fit.cutoff(None))


@np.errstate(all="ignore")
def through(result: Result, scene: Scene, limits: Limits, first: Floats, second: Floats) -> Scene:
    """A line through two points, as steep as the user's last one and facing the same way."""
    dx, dy = second - first
    if not scene.model.is_classifier:
        return placed(scene, np.array([dy / dx]), first[1] - dy / dx * first[0])
    count = len(scene.features)
    size, normal = np.array(limits.size[:count]), np.array([-dy, dx] if count == 2 else [1.0])
    if scene.my_line is not None and len(scene.my_line.weights) == count and any(scene.my_line.weights):
        facing = np.array(scene.my_line.weights)
        weights = normal * np.hypot.reduce([*facing, 0]) / np.hypot.reduce([*normal, 0])
    else:
        facing = _towards_positives(result) / size**2
        across = _SCORE_ACROSS_VIEW * (1.0 if scene.model.scale == "probability" else 0.25)
        weights = normal * across / np.hypot.reduce([*(normal * size), 0])
    if (weights * size) @ (facing * size) < 0:
        weights = -weights
    cutoff = result.cutoff if result.by_hand or scene.threshold is not None else _middle(result)
    return placed(scene, weights, cutoff - float(weights @ second[:count]))


def _towards_positives(result: Result) -> Floats:
    points, fit = result.rows.train, result.shown
    positive = points.y == (len(points.classes) - 1 if fit is None or fit.positive is None else fit.positive)
    if positive.all() or not positive.any():
        return np.ones(points.X.shape[1])
    return np.asarray(points.X[positive].mean(axis=0) - points.X[~positive].mean(axis=0))


def first_line(result: Result, scene: Scene, limits: Limits) -> Scene:
    """A level line across the middle of the view: something to take hold of."""
    centre = np.array(limits.centre)
    return through(result, scene, limits, centre - (limits.size[0] / 4, 0), centre)


def steepened(result: Result, scene: Scene, factor: float) -> Scene:
    """w and b scaled together, so that the line at the default threshold stays where it is."""
    assert scene.my_line is not None
    middle = _middle(result)
    return placed(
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
    scored, training = result.evaluation.scored, result.rows.in_training
    scores = scored.scores[training]
    if scored.y_true is None:
        return {"squared-error": float(((scores - scored.y[training]) ** 2).sum())}
    margins = np.where(scored.y_true[training], 1, -1) * (scores - _middle(result))
    found = {"log-loss": np.logaddexp(0, -margins).sum()}
    if (distances := result.signed_distances) is not None:
        distances = distances[training]
        found = {
            "distance-sum": distances.sum(),
            "sigmoid-sum": (0.5 + 0.5 * np.tanh(distances / 2)).sum(),
        } | found
    return {name: float(value) for name, value in found.items()}
