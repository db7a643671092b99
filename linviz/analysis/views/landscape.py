"""The objective over two of a fit's parameters, with the others held still."""

from __future__ import annotations

from typing import Any

import numpy as np

from linviz.analysis.result import Watch
from linviz.analysis.views.study import scattered
from linviz.arrays import Floats
from linviz.solver import Fit, Problem

MOST_POINTS = 1000
_CELLS_AT_ONCE = 32_000  # scores that stay in the processor's cache


def flat_parameters(fit: Fit) -> Floats:
    """The weights, then the intercept; class after class where each has a score."""
    return fit.solution.parameters.ravel()


def objective_of(fit: Fit, summed_loss: Floats | float, weights: Floats, count: int) -> Floats:
    """With the fit's penalty, and divided by `count` if its settings ask for the mean."""
    return (summed_loss + fit.penalty(weights)) / (count if fit.settings.reduction == "mean" else 1)


class Landscape:
    """Of the objective of `judge`, about the parameters of `anchor`.

    Past MOST_POINTS a sample stands for the points. It is corrected to have the true height and slope at
    the anchor, so that the optimum stays where it is.
    """

    def __init__(self, judge: Fit, anchor: Fit, points: Problem, axes: tuple[int, int]) -> None:
        self._judge, self._axes, self._count = judge, list(axes), len(points.y)
        self._parameters = anchor.solution.parameters
        self._loss = judge.model.loss_for(judge.coding)
        self.centre = flat_parameters(anchor)[self._axes]
        self._moves = np.zeros((2, self._parameters.size))
        self._moves[[0, 1], self._axes] = 1.0
        self._moves = self._moves.reshape(2, *self._parameters.shape)

        rows = scattered(self._count, MOST_POINTS)
        self._scores, self._targets, self.terms = self._of(anchor, points.X[rows], points.y[rows])
        self._multiple, self._correction = self._count / len(rows), np.zeros(3)
        if len(rows) < self._count:
            self._correction -= self._multiple * self._height_and_slope(
                self._scores, self._targets, self.terms
            )
            for block in anchor.basis.blocks(self._count):
                self._correction += self._height_and_slope(
                    *self._of(anchor, points.X[block], points.y[block])
                )

    def _of(self, anchor: Fit, X: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
        """Some points' scores, their targets, and how the scores change with each of the two parameters."""
        terms = np.column_stack([anchor.terms(X), np.ones(len(X))])
        return anchor.scores(X), anchor.targets(y), np.moveaxis(self._moves @ terms.T, -1, 1)

    def _height_and_slope(self, scores: Floats, targets: Floats, terms: Floats) -> Floats:
        slope = terms.reshape(2, -1) @ self._loss.slope(scores, targets).ravel()
        return np.append(self._loss.value(scores, targets).sum(), slope)

    def heights(self, places: Floats, watch: Watch) -> Floats:
        """The objective at (m, 2) values of the two parameters."""
        shifts, terms = places - self.centre, self.terms.reshape(2, -1)
        heights = np.empty(len(places))
        # Logarithms take most of the time, and a probability's score needs no more digits than this.
        precision: type[Any] = np.float32 if self._judge.model.scale == "probability" else np.float64
        targets = self._targets.astype(precision)
        some = max(1, _CELLS_AT_ONCE // max(self._scores.size, self._parameters.size))
        for first in range(0, len(places), some):
            watch(first / len(places))
            shift = shifts[first : first + some]
            scores = (shift @ terms).reshape(-1, *self._scores.shape)
            scores += self._scores
            losses = self._loss.value(scores.astype(precision, copy=False), targets)
            summed = self._multiple * losses.sum(axis=1, dtype=np.float64)
            summed += self._correction[0] + shift @ self._correction[1:]
            weights = (self._parameters + np.tensordot(shift, self._moves, 1))[..., :-1]
            heights[first : first + some] = objective_of(self._judge, summed, weights, self._count)
        return heights
