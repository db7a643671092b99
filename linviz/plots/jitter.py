"""Small fixed offsets that set coinciding points apart."""

import numpy as np

from linviz.arrays import Floats, Ints

_STEPS = (0.7548776662466927, 0.5698402909980532)  # their multiples fill a square evenly (Roberts, 2018)
_SAMPLE = 300
_MOST_DISCRETE = 15
_LEVEL_REACH = 0.25  # of the distance between two levels on an axis
_DISCRETE_REACH, _CONTINUOUS_REACH = 0.035, 0.008  # shares of the view


def _offsets(ids: Ints, axis: int) -> Floats:
    """From −1 to 1, and the same for a row in every frame."""
    return np.asarray(ids * _STEPS[axis] % 1 * 2 - 1)


def spread_over_level(codes: Floats, ids: Ints) -> Floats:
    """Spread the points of a category on the x axis across their level's width."""
    return codes + _LEVEL_REACH * _offsets(ids, 0)


def jittered(values: Floats, ids: Ints, axis: int, view_size: float) -> Floats:
    """Shift coordinates a little, and further along an axis that has only a few distinct values."""
    sample = values[:: 1 + len(values) // _SAMPLE]
    is_discrete = len(np.unique(sample)) <= min(_MOST_DISCRETE, len(sample) / 2)
    return values + (_DISCRETE_REACH if is_discrete else _CONTINUOUS_REACH) * view_size * _offsets(ids, axis)
