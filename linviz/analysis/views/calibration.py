"""Whether a classifier's probabilities come true: of the cases given 70%, about 70% should be positive."""

from __future__ import annotations

import math

import numpy as np

from linviz.analysis.coefficient_text import format_level
from linviz.analysis.metrics import ScoredRows
from linviz.analysis.result import Result
from linviz.analysis.views.calculator import NotApplicable
from linviz.analysis.views.scores_data import CalibrationCurve, Guide, ScoresData, nowhere
from linviz.arrays import Floats, Mask
from linviz.scene.display import Limits
from linviz.solver.distributions import t_critical

_MIN_BINS, _MAX_BINS = 3, 10
_CASES_IN_A_BIN = 15
_SPAN = (-0.05, 1.05)


def calibration(result: Result, scored: ScoredRows) -> ScoresData:
    """Compare the probabilities with what happened: on the test set, if there is one."""
    fit, level, held_out = scored.fit, result.scene.display.level, result.rows.held_out
    if fit.model.scale != "probability":
        raise NotApplicable("This model gives scores, not probabilities. Try logistic regression.")
    assert scored.y_true is not None
    part = slice(None) if held_out is None else held_out
    probabilities, y_true = fit.outputs(scored.scores[part]), scored.y_true[part]
    counts = np.ones(len(y_true)) if scored.counts is None else scored.counts[part]
    if np.isnan(probabilities).any():
        raise NotApplicable("These numbers are too large to draw.")
    by_class = enumerate(probabilities.T) if fit.per_class else [(1, probabilities)]
    curves = tuple(_curve(code, own, y_true == code, counts, level) for code, own in by_class)
    pattern = "Training rows, with {} intervals." if held_out is None else "Test rows, with {} intervals."
    caption, no_rows = pattern.format(format_level(level)), np.zeros(0, dtype=np.intp)

    names, guides = ("predicted probability", "observed share"), (Guide((0.0, 1.0), (0.0, 1.0)),)
    return ScoresData(
        result, caption, "calibration", Limits(_SPAN, _SPAN), names, no_rows, nowhere, no_rows, guides, curves
    )


def _curve(
    code: int, probabilities: Floats, happened: Mask, counts: Floats, level: float
) -> CalibrationCurve:
    """Sort the cases into bins of about equal size, and give each bin's share Wilson's interval."""
    count = min(max(int(counts.sum() / _CASES_IN_A_BIN), _MIN_BINS), _MAX_BINS)
    order = np.argsort(probabilities)
    lasts = np.searchsorted(counts[order].cumsum(), counts.sum() * np.arange(1, count) / count)
    bins = np.searchsorted(probabilities[order[lasts]], probabilities)  # equal ones share a bin
    sums = np.array([np.bincount(bins, counts * values) for values in (1, probabilities, happened)])
    cases, predicted, observed = sums[:, sums[0] > 0]
    predicted, observed, z_squared = predicted / cases, observed / cases, t_critical(level, math.inf) ** 2
    centre = (cases * observed + z_squared / 2) / (cases + z_squared)
    reach = np.sqrt(z_squared * (cases * observed * (1 - observed) + z_squared / 4)) / (cases + z_squared)
    return CalibrationCurve(code, predicted, observed, centre - reach, centre + reach)
