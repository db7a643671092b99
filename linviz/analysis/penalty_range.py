"""The strengths of a penalty that are worth offering, which depend on the rows and on their units."""

import math

import numpy as np

from linviz.analysis.cache import LastValueCache
from linviz.arrays import Floats
from linviz.scene.positions import coordinates
from linviz.scene.scene import Scene
from linviz.scene.specification import Variable
from linviz.solver.options import Option, Real

_SAMPLE = 500  # rows
_INDICATOR = 0.5  # about the standard deviation of a column of 0 and 1
_LEAST_BELOW, _BELOW = 2, 5  # powers of ten beneath the strength that acts on the smallest feature
_WIDEST = 20

_last_deviations = LastValueCache[tuple[Floats, float]]()


def offered_decades(scene: Scene, option: Option) -> tuple[int, int]:
    """Return the powers of ten at the ends of an option's slider: the usual ones, if they suit the table.

    The lasso drops a feature at about n·sd(x)·sd(y), and ridge halves its weight at about n·sd(x)².
    """
    assert isinstance(option.values, Real)
    assert option.values.decades is not None
    usual, count = option.values.decades, len(scene.partition.in_table)
    if option.name not in ("l1", "l2") or not count:
        return usual
    key = scene.data, scene.specification, scene.model.is_classifier
    x, y = _last_deviations.get(key, lambda: _deviations(scene))
    x = np.ones(1) if scene.settings.standardize else x
    with np.errstate(all="ignore"):
        decades = np.log10(count * x * (y if option.name == "l1" else x))
    decades = decades[np.isfinite(decades)].clip(_BELOW - _WIDEST, _WIDEST)
    if not len(decades) or (usual[0] + _LEAST_BELOW <= decades.min() and decades.max() <= usual[1]):
        return usual
    return math.floor(decades.min()) - _BELOW, math.ceil(decades.max())


@np.errstate(all="ignore")
def _deviations(scene: Scene) -> tuple[Floats, float]:
    """The standard deviation of each feature, and of the outcome."""
    rows, outcome = scene.partition.in_table, scene.specification.outcome

    def deviation(variable: Variable) -> float:
        if variable.categorical or scene.data[variable.column].labels is not None:
            return _INDICATOR
        return float(coordinates(scene, variable, rows[:: 1 + len(rows) // _SAMPLE]).std())

    y = _INDICATOR if outcome is None or scene.model.is_classifier else deviation(outcome)
    return np.array(list(map(deviation, scene.specification.variables))), y
