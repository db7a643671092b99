"""How a line does on new points, where the classes are generated Gaussians and so the truth is known."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from linviz.analysis.slices import LinearPredictor
from linviz.arrays import Floats
from linviz.data.dataset import Dataset
from linviz.data.generators import GeneratorSettings, bayes_error, bayes_quadratic, generate

_NEW_POINTS = 20_000


@lru_cache(maxsize=1)
def new_points(generator_settings: GeneratorSettings) -> tuple[Dataset, Floats]:
    """Draw new points, and return them with the true log-odds of the second class."""
    values = dict(generator_settings.values) | {"n": _NEW_POINTS, "seed": 0}
    data = generate(GeneratorSettings(generator_settings.name, tuple(values.items())))
    x, y = (column.values for column in data.columns[:2])
    quadratic = bayes_quadratic(generator_settings)
    assert quadratic is not None
    return data, quadratic[0] @ [x, y, x * x, x * y, y * y] + quadratic[1]


@np.errstate(all="ignore")
def true_error(
    generator_settings: GeneratorSettings, predictor: LinearPredictor, cutoff: float, for_second: bool
) -> float | None:
    """Return the share of new points that a line gets wrong, or None if it reads other columns.

    `for_second` says that a high score, or the last of two, stands for the second class. The share is the
    exact Bayes error plus the mean cost of departing from the Bayes rule, so no line can beat it by luck.
    """
    (data, log_odds), least = new_points(generator_settings), bayes_error(generator_settings)
    if least is None or not {v.column for v in predictor.feature_map.variables} <= set(data.names[:2]):
        return None
    scores = predictor.decision_function(predictor.feature_map.transform(data))
    if np.isnan(scores).any():
        return None
    is_high = scores.argmax(axis=1) > 0 if scores.ndim == 2 else scores >= cutoff
    departs = (is_high == for_second) != (log_odds >= 0)
    return least + float(np.abs(np.tanh(log_odds[departs] / 2)).sum()) / len(log_odds)
