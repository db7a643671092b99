"""The ROC and precision-recall curves, and the thresholds that lie along them."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linviz.analysis.cache import Latest
from linviz.analysis.metrics import Scored
from linviz.analysis.result import Result
from linviz.analysis.thresholds import NEAREST_TO_CERTAIN, tidy_threshold
from linviz.analysis.views.ranking import Ranking
from linviz.analysis.views.study import DoesNotApply, Finding, Study, fitted
from linviz.arrays import Floats, Ints, Mask
from linviz.progress import Watch
from linviz.scene.soundness import LARGEST_WEIGHT
from linviz.wording import short

_TIE = 16  # times the rounding of a score, so that a threshold fits well between any two distinct scores


@dataclass(frozen=True, eq=False)
class Curve:
    name: str
    ranking: Ranking
    outcome: int | None = None  # the class set against the rest, where each class has a score
    held_out: bool = False


@dataclass(frozen=True, eq=False)
class Roc(Finding):
    curves: tuple[Curve, ...]  # of the training points first
    precision_recall: bool

    def area_of(self, curve: Curve) -> str:
        ranking = curve.ranking
        return f"AP {ranking.average_precision:.3f}" if self.precision_recall else f"AUC {ranking.area:.3f}"

    def places_of(self, rows: Ints) -> Floats:
        """Where on its curve each row in use is first called positive. Only with a single score."""
        assert self.result.evaluation is not None
        held_out, scores = self.result.rows.held_out, self.result.evaluation.scored.scores
        places = np.full((len(rows), 2), np.nan)
        for curve in self.curves:
            mine = np.full(len(rows), True) if held_out is None else held_out[rows] == curve.held_out
            edges = curve.ranking.edges
            corners = len(edges) - 1 - np.searchsorted(edges[::-1], scores[rows[mine]])
            places[mine] = curve.ranking.places(corners, self.precision_recall)
        return places

    @property
    def _reach(self) -> float:
        """The largest score that a threshold can stand for."""
        probability = self.result.scene.model.scale == "probability"
        return -math.log(NEAREST_TO_CERTAIN) if probability else LARGEST_WEIGHT

    def threshold_for(self, corner: int) -> float:
        """A threshold that gives this corner of the training curve, with as few digits as do so."""
        fit, reach = self.result.shown, self._reach
        assert fit is not None
        upper, lower = self.curves[0].ranking.edges[corner : corner + 2].tolist()
        inner = self.curves[0].ranking.edges[[1, -2]]
        beyond = 0.05 * float(inner[0] - inner[1]) or 1.0
        middle = lower + beyond if upper == math.inf else upper - beyond if lower == -math.inf else None
        exact = fit.threshold_at(
            float(np.clip(lower / 2 + upper / 2 if middle is None else middle, -reach, reach))
        )
        candidates = tidy_threshold(self.result, exact), *(float(f"{exact:.{n}g}") for n in range(4, 18))
        clear = _TIE / 4 * fit.score_rounding
        usable = (
            t for t in candidates if abs(fit.cut(t)) <= reach and lower + clear < fit.cut(t) < upper - clear
        )
        return next(usable, candidates[0])

    def best_threshold(self, miss_cost: float) -> float | None:
        """Of least cost on the training points. None where the model's default is as good as any."""
        assert self.result.shown is not None
        ranking, usual = self.curves[0].ranking, self.result.shown.cut(None)
        corner = ranking.cheapest(miss_cost, usual, self._reach)
        return None if corner == ranking.corner_at(usual) else self.threshold_for(corner)


class RocStudy(Study[Roc]):
    def __init__(self) -> None:
        self._curves = Latest[tuple[Curve, ...]]()

    def find(self, result: Result, watch: Watch, in_gesture: bool) -> Roc:
        if not result.scene.model.classifies:
            raise DoesNotApply("A regression has no threshold, so it has no ROC curve.")
        fit, evaluation = fitted(result)
        scored, train = evaluation.scored, evaluation.train
        assert train is not None
        curves = self._curves.get(scored, lambda: _curves(scored, watch))
        finding = Roc(result, "", curves, result.scene.display.roc_mode == "precision-recall")
        if fit.per_class:
            caption = "Each class against the rest. Pick a positive class to get a threshold."
        else:
            areas = (finding.area_of(curve) + " on the test set" * curve.held_out for curve in curves)
            shares = {"precision": train.precision, "recall": train.recall, "F1": train.f1}
            said = (f"{name} {'–' if share is None else f'{share:.3f}'}" for name, share in shares.items())
            caption = f"{' · '.join(areas)}\n{' · '.join(said)}"
        return Roc(result, caption, curves, finding.precision_recall)


def _curves(scored: Scored, watch: Watch) -> tuple[Curve, ...]:
    fit, scores, truth, held_out = scored.fit, scored.scores, scored.truth, scored.held_out
    assert truth is not None
    if not np.isfinite(scores).all():
        raise DoesNotApply("The scores are too large to rank.")
    training: Mask | slice = slice(None) if held_out is None else ~held_out
    if fit.per_class:
        outputs, curves = fit.outputs(scores[training]), []
        for code, name in enumerate(fit.outcomes):
            watch(code / len(fit.outcomes))
            curves.append(Curve(short(name, 14), Ranking.of(outputs[:, code], truth[training] == code), code))
    else:
        tie = _TIE * fit.score_rounding
        curves = [Curve("training", Ranking.of(scores[training], truth[training] == 1, tie))]
        if not curves[0].ranking.has_both_classes:
            raise DoesNotApply("The curve needs training points of both classes.")
        if held_out is not None:
            ranking = Ranking.of(scores[held_out], truth[held_out] == 1, tie)
            curves.append(Curve("test", ranking, held_out=True))
    return tuple(curve for curve in curves if curve.ranking.has_both_classes)
