"""How a line does on new points, where the classes are generated Gaussians and so the truth is known."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

import numpy as np

from linviz.analysis.slices import LinearPredictor
from linviz.arrays import Floats, Mask
from linviz.data.dataset import Dataset
from linviz.data.generators import GENERATORS, GeneratorSettings, bayes_error, bayes_quadratic, generate
from linviz.scene.new_scenes import generated_class_names
from linviz.scene.scene import Scene

_NEW_POINTS = 20_000


@lru_cache(maxsize=1)
def _new_points(generator_settings: GeneratorSettings) -> tuple[Dataset, Floats]:
    """Draw new points, and return them with the true log-odds of the second class."""
    values = dict(generator_settings.values) | {"n": _NEW_POINTS, "seed": 0}
    data = generate(GeneratorSettings(generator_settings.name, tuple(values.items())))
    x, y = (column.values for column in data.columns[:2])
    quadratic = bayes_quadratic(generator_settings)
    assert quadratic is not None
    return data, quadratic[0] @ [x, y, x * x, x * y, y * y] + quadratic[1]


def bayes_classes(scene: Scene) -> tuple[str, ...]:
    """Return the two classes in the generator's order. Under new names the scene's order may differ."""
    assert scene.generator_settings is not None
    if scene.classes == GENERATORS[scene.generator_settings.name].labels:
        return scene.classes
    names = tuple(generated_class_names(scene.generator_settings, scene.data))
    return names if set(names) == set(scene.classes) else scene.classes


@np.errstate(all="ignore")
def departures_from_bayes(
    scene: Scene, predictor: LinearPredictor, cutoff: float, positive: str
) -> Mask | None:
    """Mark the new points that a line classifies otherwise than the Bayes rule; None if it cannot score all.

    `positive` is the class that a high score, or the last of two, stands for.
    """
    assert scene.generator_settings is not None
    (points, log_odds), names = _new_points(scene.generator_settings), scene.data.names[:2]
    if not {variable.column for variable in predictor.feature_map.variables} <= set(names):
        return None
    points = Dataset.of(
        replace(column, name=name) for column, name in zip(points.columns, names, strict=False)
    )
    scores = predictor.decision_function(predictor.feature_map.transform(points))
    if np.isnan(scores).any():
        return None
    is_high = scores.argmax(axis=1) > 0 if scores.ndim == 2 else scores >= cutoff
    return np.asarray((is_high == (positive == bayes_classes(scene)[1])) != (log_odds >= 0))


def true_error(scene: Scene, predictor: LinearPredictor, cutoff: float, positive: str) -> float | None:
    """Return the share of new points that a line gets wrong, or None if it cannot score them.

    It is the exact Bayes error plus the mean cost of departing from the Bayes rule, so no line can beat
    that by luck.
    """
    assert scene.generator_settings is not None
    (_, log_odds), least = _new_points(scene.generator_settings), bayes_error(scene.generator_settings)
    departs = departures_from_bayes(scene, predictor, cutoff, positive)
    if least is None or departs is None:
        return None
    return least + float(np.abs(np.tanh(log_odds[departs] / 2)).sum()) / len(log_odds)
