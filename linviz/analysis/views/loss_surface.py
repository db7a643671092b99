"""The objective over two of a fit's parameters, with the others held still."""

from __future__ import annotations

import numpy as np

from linviz.analysis.views.calculator import random_subset
from linviz.arrays import Floats, Ints
from linviz.progress import ProgressCallback
from linviz.solver import FittedModel, Problem

MAX_POINTS = 400
_CELLS_AT_ONCE = 32_000  # scores that stay in the processor's cache


def flat_parameters(fit: FittedModel) -> Floats:
    """Return the weights, then the intercept; class after class where each has a score."""
    return fit.solution.parameters.ravel()


class LossSurface:
    """The objective of `fit` as a function of two parameters, with the rest held as in `centre_fit`.

    Past MOST_POINTS a sample stands for the points. It is corrected to have the true height and slope at
    the centre, so that the optimum stays where it is.
    """

    def __init__(
        self, fit: FittedModel, centre_fit: FittedModel, points: Problem, axes: tuple[int, int]
    ) -> None:
        self._objective, (self._points, _) = fit.objective, points.without_zero_weights()
        self._centre_fit, self._parameters = centre_fit, centre_fit.solution.parameters
        self.centre = flat_parameters(centre_fit)[list(axes)]
        self._moves = np.zeros((2, self._parameters.size))
        self._moves[[0, 1], list(axes)] = 1.0
        self._moves = self._moves.reshape(2, *self._parameters.shape)

        count, weights = len(self._points.y), self._objective.row_weights(self._points)
        rows, self._weights = _sample(count, weights)
        self._scores, self._targets, self.terms = self._of(rows)
        self._correction = np.zeros(3)
        if count > MAX_POINTS:
            self._correction -= self._value_and_gradient(
                self._scores, self._targets, self.terms, self._weights
            )
            for block in centre_fit.basis.blocks(count):
                own = np.ones(len(self._points.y[block])) if weights is None else weights[block]
                self._correction += self._value_and_gradient(*self._of(block), own)

    def _of(self, rows: Ints | slice) -> tuple[Floats, Floats, Floats]:
        """Some points' scores, their targets, and how the scores change with each of the two parameters."""
        fit, X, y = self._centre_fit, self._points.X[rows], self._points.y[rows]
        terms = np.column_stack([fit.terms(X), np.ones(len(X))])
        return fit.decision_function(X), fit.targets(y), np.moveaxis(self._moves @ terms.T, -1, 1)

    def _value_and_gradient(self, scores: Floats, targets: Floats, terms: Floats, weights: Floats) -> Floats:
        loss = self._objective.loss
        loss_gradient = terms.reshape(2, -1) @ (loss.gradient(scores, targets).T * weights).T.ravel()
        return np.append(loss.value(scores, targets) @ weights, loss_gradient)

    def heights(self, coordinates: Floats, on_progress: ProgressCallback) -> Floats:
        """The objective at (m, 2) values of the two parameters."""
        shifts, terms = coordinates - self.centre, self.terms.reshape(2, -1)
        summed = np.empty(len(coordinates))
        some = max(1, _CELLS_AT_ONCE // self._scores.size)
        for first in range(0, len(coordinates), some):
            on_progress(first / len(coordinates))
            scores = (shifts[first : first + some] @ terms).reshape(-1, *self._scores.shape)
            scores += self._scores
            summed[first : first + some] = self._objective.loss.value(scores, self._targets) @ self._weights
        summed += self._correction[0] + shifts @ self._correction[1:]
        parameters = self._parameters + np.tensordot(shifts, self._moves, 1)
        return self._objective.value(summed, parameters[..., :-1], self._points)


def _sample(count: int, weights: Floats | None) -> tuple[Ints, Floats]:
    """At most MOST_POINTS rows, and the weight that each stands for. Heavy rows are drawn more often."""
    if weights is None:
        rows = random_subset(count, MAX_POINTS)
        return rows, np.full(len(rows), count / len(rows))
    if count <= MAX_POINTS:
        return np.arange(count), weights
    total = weights.sum()
    rows = np.random.default_rng(0).choice(count, MAX_POINTS, p=weights / total)
    return rows, np.full(MAX_POINTS, total / MAX_POINTS)
