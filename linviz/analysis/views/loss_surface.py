"""The objective over two of a fit's parameters, with the others held still."""

from __future__ import annotations

import numpy as np

from linviz.analysis.views.calculator import random_subset
from linviz.arrays import Floats
from linviz.progress import ProgressCallback
from linviz.solver import FittedModel, Problem

MOST_POINTS = 400
_CELLS_AT_ONCE = 32_000  # scores that stay in the processor's cache


def flat_parameters(fit: FittedModel) -> Floats:
    """Return the weights, then the intercept; class after class where each has a score."""
    return fit.solution.parameters.ravel()


class LossSurface:
    """The objective of `fit` as a function of two parameters, with the rest held as in `centre_fit`.

    Past MOST_POINTS a sample stands for the points. It is corrected to have the true height and slope at
    the anchor, so that the optimum stays where it is.
    """

    def __init__(
        self, judge: FittedModel, anchor: FittedModel, points: Problem, axes: tuple[int, int]
    ) -> None:
        self._judge, self._axes, self._count = judge, list(axes), len(points.y)
        self._parameters = anchor.solution.parameters
        self._loss = judge.model.loss_for(judge.coding)
        self.centre = flat_parameters(anchor)[self._axes]
        self._moves = np.zeros((2, self._parameters.size))
        self._moves[[0, 1], self._axes] = 1.0
        self._moves = self._moves.reshape(2, *self._parameters.shape)

        rows = random_subset(self._count, MOST_POINTS)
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

    def _of(self, anchor: FittedModel, X: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
        """Some points' scores, their targets, and how the scores change with each of the two parameters."""
        terms = np.column_stack([anchor.terms(X), np.ones(len(X))])
        return anchor.decision_function(X), anchor.targets(y), np.moveaxis(self._moves @ terms.T, -1, 1)

    def _height_and_slope(self, scores: Floats, targets: Floats, terms: Floats) -> Floats:
        slope = terms.reshape(2, -1) @ self._loss.gradient(scores, targets).ravel()
        return np.append(self._loss.value(scores, targets).sum(), slope)

    def heights(self, places: Floats, on_progress: ProgressCallback) -> Floats:
        """The objective at (m, 2) values of the two parameters."""
        shifts, terms = places - self.centre, self.terms.reshape(2, -1)
        summed = np.empty(len(places))
        some = max(1, _CELLS_AT_ONCE // self._scores.size)
        for first in range(0, len(places), some):
            on_progress(first / len(places))
            scores = (shifts[first : first + some] @ terms).reshape(-1, *self._scores.shape)
            scores += self._scores
            summed[first : first + some] = self._loss.value(scores, self._targets).sum(axis=1)
        summed = self._multiple * summed + self._correction[0] + shifts @ self._correction[1:]
        # The penalty is a sum over the weights, so only the part of the two that move needs updating.
        summed += (shifts * (places + self.centre)) @ self._judge.penalty(self._moves[..., :-1])
        return self._judge.objective(summed, self._parameters[..., :-1], self._count)
