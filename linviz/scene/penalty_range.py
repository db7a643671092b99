"""The strengths of a penalty that are worth offering, which grow with the rows and with their units."""

import math

import numpy as np

from linviz.scene.positions import coordinates
from linviz.scene.scene import Scene
from linviz.scene.specification import Variable

_SAMPLE = 500  # rows
_USUAL_TOP = 1e4  # where the options' sliders and sweeps end
_MAX_SHIFT = 8


@np.errstate(all="ignore")
def range_shift(scene: Scene, option: str) -> int:
    """Return by how many powers of ten an option's usual range must rise to reach weights near 0.

    The lasso leaves no weight from about n·sd(x)·sd(y), and ridge halves a weight at about n·sd(x)².
    """
    if option not in ("l1", "l2") or not len(rows := scene.partition.in_table):
        return 0

    def deviation(variable: Variable) -> float:
        return float(coordinates(scene, variable, rows[:: 1 + len(rows) // _SAMPLE]).std())

    numeric = [] if scene.settings.standardize else scene.specification.variables
    x = max((deviation(variable) for variable in numeric if not variable.categorical), default=1.0)
    outcome = scene.specification.outcome
    is_number = not scene.model.is_classifier and outcome and scene.data[outcome.column].labels is None
    y = deviation(outcome) if outcome and is_number else 0.5
    excess = len(rows) * x * (y if option == "l1" else x) / _USUAL_TOP
    return math.ceil(min(math.log10(excess), _MAX_SHIFT)) if excess > 1 else 0
