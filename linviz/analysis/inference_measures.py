"""What a task can read from a fit's inference, its diagnostics and its cross-validation."""

from functools import lru_cache

import numpy as np

from linviz.analysis.coefficients import Coefficient, coefficient_table
from linviz.analysis.cross_validation import CrossValidation, chosen_folds, count_fits, cross_validate
from linviz.analysis.influence import influence, why_no_influence
from linviz.analysis.result import Result
from linviz.data.errors import DataError

_MAX_VALIDATED = 100_000  # folds × points × weights; a task is checked after every edit


def first_coefficient(result: Result) -> Coefficient | None:
    """Return the first row of the coefficient table of a fit with one score."""
    table = None if result.shown is None or result.shown.per_class else coefficient_table(result)
    return None if table is None else table.rows[0]


def interval_width(row: Coefficient) -> float | None:
    return None if row.low is None or row.high is None else row.high - row.low


def largest_cooks_distance(result: Result) -> float | None:
    return None if why_no_influence(result) else float(np.fmax.reduce(influence(result).cooks_distances))


@lru_cache(maxsize=1)
def validated(result: Result) -> CrossValidation | None:
    """Cross-validate an exact fit as the Test set view is set to, if that is quick."""
    scene, fit = result.scene, result.fit
    if fit is None or result.is_manual or fit.path is not None or scene.display.validation == "hold-out":
        return None
    try:
        fits = count_fits(result.rows, scene.settings, chosen_folds(scene.display))
        return (
            cross_validate(result) if fits * len(result.rows) * fit.weights.size <= _MAX_VALIDATED else None
        )
    except DataError:
        return None
