"""How well a fit does on some points."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linviz.arrays import Floats, Ints, Mask
from linviz.solver import Fit, Problem

_BLOCK = 16_384  # points; the temporary arrays of a loss then stay in the cache


@dataclass(frozen=True, eq=False)
class Metrics:
    count: int
    summed_loss: float  # without the penalty
    confusion: Ints | None = None  # [what a point is, what it is called]
    r_squared: float | None = None  # None too where the target does not vary
    rmse: float | None = None

    @property
    def mean_loss(self) -> float:
        return self.summed_loss / self.count

    @property
    def errors(self) -> int | None:
        return None if self.confusion is None else self.count - int(self.confusion.trace())

    @property
    def accuracy(self) -> float | None:
        return None if self.errors is None else 1 - self.errors / self.count

    @property
    def precision(self) -> float | None:
        return self._share_of_true_positives(called=1, actual=0)

    @property
    def recall(self) -> float | None:
        return self._share_of_true_positives(called=0, actual=1)

    @property
    def f1(self) -> float | None:
        return self._share_of_true_positives(called=0.5, actual=0.5)

    def _share_of_true_positives(self, called: float, actual: float) -> float | None:
        if self.confusion is None or len(self.confusion) != 2:
            return None
        whole = called * self.confusion[:, 1].sum() + actual * self.confusion[1].sum()
        return float(self.confusion[1, 1] / whole) if whole else None


def _small(outcomes: Ints) -> Ints:
    """A byte a point, since several Results are alive at once. Ten classes' pairs still fit."""
    return outcomes.astype(np.int8)


@dataclass(frozen=True, eq=False)
class Scored:
    """A fit applied to points: the part of an evaluation that the threshold does not change."""

    fit: Fit
    y: Floats | Ints
    scores: Floats
    losses: Floats
    truth: Ints | None  # positions in fit.outcomes

    @classmethod
    def of(cls, fit: Fit, points: Problem) -> Scored:
        with np.errstate(over="ignore", invalid="ignore"):  # the last step of a diverged descent is huge
            scores = fit.scores(points.X)
            losses = np.empty(len(scores))
            for start in range(0, len(scores), _BLOCK):
                block = slice(start, start + _BLOCK)
                losses[block] = fit.losses(scores[block], points.y[block])
        return cls(
            fit, points.y, scores, losses, _small(fit.truth(points.y)) if fit.model.classifies else None
        )

    def at(self, threshold: float | None, held_out: Mask | None) -> Evaluation:
        called = None if self.truth is None else _small(self.fit.decide(self.scores, threshold))
        if held_out is None:
            return Evaluation(self, called, self._metrics(called, slice(None)), None)
        return Evaluation(self, called, self._metrics(called, ~held_out), self._metrics(called, held_out))

    @np.errstate(over="ignore", invalid="ignore")
    def _metrics(self, called: Ints | None, part: Mask | slice) -> Metrics | None:
        losses = self.losses[part]
        if not len(losses):
            return None
        if called is not None and self.truth is not None:
            size = len(self.fit.outcomes)
            cells = np.bincount(self.truth[part] * size + called[part], minlength=size * size)
            return Metrics(len(losses), float(losses.sum()), cells.reshape(size, size))
        y = self.y[part]
        residuals, deviations = y - self.scores[part], y - y.mean()
        unexplained, total = float(residuals @ residuals), float(deviations @ deviations)
        r_squared = 1 - unexplained / total if total and y.min() < y.max() else None
        return Metrics(len(y), float(losses.sum()), None, r_squared, math.sqrt(unexplained / len(y)))


@dataclass(frozen=True, eq=False)
class Evaluation:
    scored: Scored
    called: Ints | None  # positions in fit.outcomes
    train: Metrics | None
    test: Metrics | None

    @property
    def wrong(self) -> Mask | None:
        truth = self.scored.truth
        return None if self.called is None or truth is None else np.not_equal(self.called, truth)
