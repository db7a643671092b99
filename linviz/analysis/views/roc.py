"""The ROC and precision-recall curves, and the thresholds that lie along them."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linviz.analysis.cache import LastValueCache
from linviz.analysis.metrics import ScoredRows
from linviz.analysis.result import Result
from linviz.analysis.thresholds import NEAREST_TO_CERTAIN, tidy_threshold
from linviz.analysis.views.calculator import NotApplicable, ViewCalculator, ViewData, require_fit
from linviz.analysis.views.threshold_curve import ThresholdCurve
from linviz.arrays import Floats, Ints, Mask
from linviz.progress import ProgressCallback
from linviz.scene.validation import MAX_WEIGHT
from linviz.wording import shorten

_TIE = 16  # times the rounding of a score, so that a threshold fits well between any two distinct scores


@dataclass(frozen=True, eq=False)
class RocCurve:
    """One curve: of the training rows, of the test rows, or of one class against the rest."""

    name: str
    threshold_curve: ThresholdCurve
    outcome: int | None = None  # the class set against the rest, where each class has a score
    held_out: bool = False


@dataclass(frozen=True, eq=False)
class RocData(ViewData):
    """The curves of the ROC view, and the thresholds that correspond to their points."""

    curves: tuple[RocCurve, ...]  # of the training points first
    precision_recall: bool

    def area_of(self, curve: RocCurve) -> str:
        """Return the area under a curve as text: its AUC, or its average precision."""
        if self.precision_recall:
            return f"AP {curve.threshold_curve.average_precision:.3f}"
        return f"AUC {curve.threshold_curve.auc:.3f}"

    def coordinates_of(self, rows: Ints) -> Floats:
        """Where on its curve each row in use is first predicted positive. Only with a single score."""
        assert self.result.evaluation is not None
        held_out, scores = self.result.rows.held_out, self.result.evaluation.scored.scores
        coordinates = np.full((len(rows), 2), np.nan)
        for curve in self.curves:
            mine = np.full(len(rows), True) if held_out is None else held_out[rows] == curve.held_out
            edges = curve.threshold_curve.edges
            operating_points = len(edges) - 1 - np.searchsorted(edges[::-1], scores[rows[mine]])
            coordinates[mine] = curve.threshold_curve.coordinates(operating_points, self.precision_recall)
        return coordinates

    @property
    def _reach(self) -> float:
        """The largest score that a threshold can stand for."""
        probability = self.result.scene.model.scale == "probability"
        return -math.log(NEAREST_TO_CERTAIN) if probability else MAX_WEIGHT

    def threshold_for(self, operating_point: int) -> float:
        """Return a threshold, with few digits, that gives this operating point of the training curve."""
        fit, reach = self.result.shown, self._reach
        assert fit is not None
        upper, lower = self.curves[0].threshold_curve.edges[operating_point : operating_point + 2].tolist()
        inner = self.curves[0].threshold_curve.edges[[1, -2]]
        beyond = 0.05 * float(inner[0] - inner[1]) or 1.0
        middle = lower + beyond if upper == math.inf else upper - beyond if lower == -math.inf else None
        exact = fit.threshold_at(
            float(np.clip(lower / 2 + upper / 2 if middle is None else middle, -reach, reach))
        )
        candidates = tidy_threshold(self.result, exact), *(float(f"{exact:.{n}g}") for n in range(4, 18))
        clear = _TIE / 4 * fit.score_rounding
        usable = (
            t
            for t in candidates
            if abs(fit.cutoff(t)) <= reach and lower + clear < fit.cutoff(t) < upper - clear
        )
        return next(usable, candidates[0])

    def best_threshold(self, miss_cost: float) -> float | None:
        """Return the threshold of least training cost, or None if the default is as good as any."""
        assert self.result.shown is not None
        threshold_curve, usual = self.curves[0].threshold_curve, self.result.shown.cutoff(None)
        operating_point = threshold_curve.least_cost_point(miss_cost, usual, self._reach)
        return (
            None
            if operating_point == threshold_curve.operating_point_at(usual)
            else self.threshold_for(operating_point)
        )


class RocCalculator(ViewCalculator[RocData]):
    """Computes the ROC curves, which do not change with the threshold."""

    may_reveal_fit = False

    def __init__(self) -> None:
        self._curves = LastValueCache[tuple[RocCurve, ...]]()

    def compute(self, result: Result, on_progress: ProgressCallback, in_gesture: bool) -> RocData:
        if not result.scene.model.is_classifier:
            raise NotApplicable("A regression has no threshold, so it has no ROC curve.")
        fit, evaluation = require_fit(result)
        scored, train = evaluation.scored, evaluation.train
        assert train is not None
        curves = self._curves.get(scored, lambda: _curves(scored, on_progress))
        view_data = RocData(result, "", curves, result.scene.display.roc_mode == "precision-recall")
        if fit.per_class:
            caption = "Each class against the rest. Pick a positive class to get a threshold."
        else:
            areas = (
                f"{view_data.area_of(curve)} on the test set" if curve.held_out else view_data.area_of(curve)
                for curve in curves
            )
            shares = {"precision": train.precision, "recall": train.recall, "F1": train.f1}
            said = (f"{name} {'–' if share is None else f'{share:.3f}'}" for name, share in shares.items())
            caption = f"{' · '.join(areas)}\n{' · '.join(said)}"
        return RocData(result, caption, curves, view_data.precision_recall)


def _curves(scored: ScoredRows, on_progress: ProgressCallback) -> tuple[RocCurve, ...]:
    fit, scores, y_true, held_out = scored.fit, scored.scores, scored.y_true, scored.held_out
    assert y_true is not None
    if not np.isfinite(scores).all():
        raise NotApplicable("The scores are too large to rank.")
    training: Mask | slice = slice(None) if held_out is None else ~held_out

    def curve_of(values: Floats, code: int, part: Mask | slice, tie: float = 0.0) -> ThresholdCurve:
        counts = None if scored.counts is None else scored.counts[part]
        return ThresholdCurve.of(values[part], y_true[part] == code, tie, counts)

    if fit.per_class:
        outputs, curves = fit.outputs(scores), []
        for code, name in enumerate(fit.output_classes):
            on_progress(code / len(fit.output_classes))
            curves.append(RocCurve(shorten(name, 14), curve_of(outputs[:, code], code, training), code))
    else:
        tie = _TIE * fit.score_rounding
        curves = [RocCurve("training", curve_of(scores, 1, training, tie))]
        if not curves[0].threshold_curve.has_both_classes:
            raise NotApplicable("The curve needs training points of both classes.")
        if held_out is not None:
            curves.append(RocCurve("test", curve_of(scores, 1, held_out, tie), held_out=True))
    return tuple(curve for curve in curves if curve.threshold_curve.has_both_classes)
