"""The counts of true and false positives at every possible threshold."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linviz.analysis.views.calculator import evenly_spaced
from linviz.arrays import Floats, Ints, Mask

_MAX_DRAWN_POINTS = 1500


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """The operating points of a binary classifier, as in scikit-learn's `roc_curve`.

    Point k predicts the k highest distinct scores positive: none at the first, all at the last.
    """

    edges: Floats  # a cutoff gives point k if edges[k + 1] < cutoff ≤ edges[k]
    true_positives: Ints  # at each point
    false_positives: Ints

    @classmethod
    def of(
        cls, scores: Floats, positive: Mask, tie: float = 0.0, counts: Floats | None = None
    ) -> ThresholdCurve:
        """Count from scores and labels, repeating each point `counts` times.

        A score within `tie` of the next higher one counts as equal to it.
        """
        rising = np.sort(scores)
        last = np.flatnonzero(np.diff(rising, append=np.inf) > tie)
        distinct = rising[last]
        if counts is None:
            cases = np.diff(last, prepend=-1)
            positives = np.bincount(np.searchsorted(distinct, np.sort(scores[positive])), None, len(last))
        else:
            ranks = np.searchsorted(distinct, scores)
            cases, positives = np.bincount(ranks, counts), np.bincount(ranks, counts * positive)
        predicted, true_positives = (np.append(0, n[::-1].cumsum(dtype=np.int64)) for n in (cases, positives))
        edges = np.concatenate([[np.inf], distinct[::-1], [-np.inf]])
        return cls(edges, true_positives, predicted - true_positives)

    @property
    def has_both_classes(self) -> bool:
        return bool(self.true_positives[-1] and self.false_positives[-1])

    @cached_property
    def auc(self) -> float:
        """The area under the ROC curve. A tie between a positive and a negative counts a half."""
        tpr, fpr = (counts / counts[-1] for counts in (self.true_positives, self.false_positives))
        return float(np.trapezoid(tpr, fpr))

    @cached_property
    def average_precision(self) -> float:
        precisions = self.true_positives[1:] / (self.true_positives + self.false_positives)[1:]
        return float(np.diff(self.true_positives) @ precisions / self.true_positives[-1])

    @property
    def drawn(self) -> Ints:
        return evenly_spaced(len(self.true_positives), _MAX_DRAWN_POINTS)

    def operating_point_at(self, cutoff: float) -> int:
        return len(self.edges) - 1 - int(np.searchsorted(self.edges[::-1], cutoff))

    def coordinates(self, operating_points: Ints, precision_recall: bool) -> Floats:
        """Return (false positive rate, recall), or (recall, precision), at some operating points.

        With nothing predicted positive, precision is 1.
        """
        true_positives = self.true_positives[operating_points]
        false_positives = self.false_positives[operating_points]
        recall, predicted = true_positives / self.true_positives[-1], true_positives + false_positives
        if precision_recall:
            return np.column_stack(
                [recall, np.where(predicted, true_positives / np.maximum(predicted, 1), 1.0)]
            )
        return np.column_stack([false_positives / self.false_positives[-1], recall])

    def least_cost_point(self, miss_cost: float, usual: float, reach: float) -> int:
        """Return the point of least cost within ±`reach`; of equals, the nearest to the usual cutoff."""
        costs = self.false_positives + miss_cost * (self.true_positives[-1] - self.true_positives)
        first, last = self.operating_point_at(reach), self.operating_point_at(-reach)
        costs = costs[first : last + 1]
        best = first + np.flatnonzero(costs <= costs.min() * (1 + 1e-12))
        return int(best[np.abs(best - self.operating_point_at(usual)).argmin()])
