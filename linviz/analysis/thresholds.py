"""The range and the precision of the thresholds that the user can set."""

import math

import numpy as np

from linviz.analysis.result import Result
from linviz.scene.display import Span
from linviz.scene.validation import MAX_WEIGHT

NEAREST_TO_CERTAIN = 1e-12


def threshold_span(result: Result) -> Span | None:
    """A round range about the default that is wide enough to carry the boundary past every point."""
    fit = result.shown
    if fit is None or fit.default_threshold is None or result.evaluation is None:
        return None
    if fit.model.scale == "probability":
        return 0.0, 1.0
    middle, scores = fit.default_threshold, result.evaluation.scored.scores
    reach = float(max(scores.max(initial=middle) - middle, middle - scores.min(initial=middle)))
    if not 1e-150 < reach < MAX_WEIGHT / 10:
        reach = 1.0
    unit = 10.0 ** math.floor(math.log10(reach))
    reach = next(step * unit for step in (1, 2, 5, 10, 20) if step * unit >= reach)
    return middle - reach, middle + reach


def tidy_threshold(result: Result, threshold: float) -> float:
    """Clip a threshold to its range, and round it to the precision of a mouse drag."""
    if result.scene.model.scale == "probability":
        threshold = float(np.clip(threshold, NEAREST_TO_CERTAIN, 1 - NEAREST_TO_CERTAIN))
        return round(threshold, 2 - math.floor(math.log10(min(threshold, 1 - threshold))))
    low, high = threshold_span(result) or (-1.0, 1.0)
    threshold = float(np.clip(threshold, -MAX_WEIGHT, MAX_WEIGHT))
    return round(threshold, 3 - math.floor(math.log10(high - low or 1)))
