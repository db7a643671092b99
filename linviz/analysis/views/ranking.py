"""What every possible threshold would call positive."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linviz.analysis.views.study import evenly
from linviz.arrays import Floats, Ints, Mask

_MOST_CORNERS = 1500


@dataclass(frozen=True, eq=False)
class Ranking:
    """Corner k calls the k highest distinct scores positive: none at the first, all at the last."""

    edges: Floats  # a cut gives corner k if edges[k + 1] < cut ≤ edges[k]
    hits: Ints  # true positives at each corner
    false_alarms: Ints

    @classmethod
    def of(cls, scores: Floats, positive: Mask, tie: float = 0.0) -> Ranking:
        """A score within `tie` of the next higher one counts as equal to it."""
        rising = np.sort(scores)
        last = np.flatnonzero(np.diff(rising, append=np.inf) > tie)
        distinct, counts = rising[last], np.diff(last, prepend=-1)
        places = np.searchsorted(distinct, np.sort(scores[positive]))
        hits = np.append(0, np.bincount(places, minlength=len(distinct))[::-1].cumsum())
        edges = np.concatenate([[np.inf], distinct[::-1], [-np.inf]])
        return cls(edges, hits, np.append(0, counts[::-1].cumsum()) - hits)

    @property
    def has_both_classes(self) -> bool:
        return bool(self.hits[-1] and self.false_alarms[-1])

    @cached_property
    def area(self) -> float:
        """Under the ROC curve: the chance that a positive outscores a negative, ties counting a half."""
        return float(np.trapezoid(self.hits / self.hits[-1], self.false_alarms / self.false_alarms[-1]))

    @cached_property
    def average_precision(self) -> float:
        hits = self.hits[1:]
        return float(np.diff(self.hits) @ (hits / (hits + self.false_alarms[1:])) / self.hits[-1])

    @property
    def drawn(self) -> Ints:
        return evenly(len(self.hits), _MOST_CORNERS)

    def corner_at(self, cut: float) -> int:
        return len(self.edges) - 1 - int(np.searchsorted(self.edges[::-1], cut))

    def places(self, corners: Ints, precision_recall: bool) -> Floats:
        """(false positive rate, recall), or (recall, precision), where calling nothing has precision 1."""
        hits, false_alarms = self.hits[corners], self.false_alarms[corners]
        recall, called = hits / self.hits[-1], hits + false_alarms
        if precision_recall:
            return np.column_stack([recall, np.where(called, hits / np.maximum(called, 1), 1.0)])
        return np.column_stack([false_alarms / self.false_alarms[-1], recall])

    def cheapest(self, miss_cost: float, usual_cut: float, reach: float) -> int:
        """The corner of least cost among cuts within ±`reach`; of equals, that nearest the usual cut."""
        costs = self.false_alarms + miss_cost * (self.hits[-1] - self.hits)
        first, last = self.corner_at(reach), self.corner_at(-reach)
        costs = costs[first : last + 1]
        best = first + np.flatnonzero(costs <= costs.min() * (1 + 1e-12))
        return int(best[np.abs(best - self.corner_at(usual_cut)).argmin()])
