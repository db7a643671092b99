"""The objective over two of a fit's parameters, with the others held still."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from linviz.analysis.views.calculator import random_subset
from linviz.analysis.views.constraint import unpenalised_shift
from linviz.arrays import Floats, Ints
from linviz.progress import ProgressCallback
from linviz.solver import FittedModel, Problem
from linviz.solver.penalty import Penalty

MAX_POINTS = 400
_CELLS_AT_ONCE = 32_000  # scores that stay in the processor's cache


def flat_parameters(fit: FittedModel) -> Floats:
    """Return the weights, then the intercept; class after class where each has a score."""
    return fit.solution.parameters.ravel()


class LossSurface:
    """The objective of `fit` as a function of two parameters, with the rest held as in `centre_fit`.

    Past MAX_POINTS a sample stands for the points. It is corrected to have the true height and slope at
    the centre, so that the optimum stays where it is.
    """

    def __init__(
        self, fit: FittedModel, centre_fit: FittedModel, points: Problem, axes: tuple[int, int]
    ) -> None:
        self._objective = fit.objective
        self._points, _ = points.without_zero_weights()
        self._centre_fit, self._parameters = centre_fit, centre_fit.solution.parameters
        self.centre = flat_parameters(centre_fit)[list(axes)]
        self.moves = np.zeros((2, self._parameters.size))
        self.moves[[0, 1], list(axes)] = 1.0
        self.moves = self.moves.reshape(2, *self._parameters.shape)

        self.lowest: Floats | None = self.centre
        self.units: Floats | None = None  # what makes a penalty that is drawn apart alike along both axes
        self._sample_points()

    def _sample_points(self) -> None:
        count, weights = len(self._points.y), self._objective.row_weights(self._points)
        rows, self._weights = _sample(count, weights)
        self._scores, self._targets, self.terms = self._of(rows)
        self._correction, self._curvature = np.zeros(3), np.zeros((2, 2))
        if count > MAX_POINTS:
            self._correction -= self._value_and_gradient(
                self._scores, self._targets, self.terms, self._weights
            )
            for block in self._centre_fit.basis.blocks(count):
                own = np.ones(len(self._points.y[block])) if weights is None else weights[block]
                self._correction += self._value_and_gradient(*self._of(block), own)

    def _of(self, rows: Ints | slice) -> tuple[Floats, Floats, Floats]:
        """Some points' scores, their targets, and how the scores change with each of the two parameters."""
        fit, X, y = self._centre_fit, self._points.X[rows], self._points.y[rows]
        terms = np.column_stack([fit.terms(X), np.ones(len(X))])
        return fit.decision_function(X), fit.targets(y), np.moveaxis(self.moves @ terms.T, -1, 1)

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
        summed += np.vecdot(shifts @ self._curvature, shifts) / 2
        parameters = self._parameters + np.tensordot(shifts, self.moves, 1)
        return self._objective.value(summed, parameters[..., :-1], self._points)


class UnpenalisedSurface(LossSurface):
    """The loss alone, around a penalised optimum.

    An intercept that is on neither axis moves with the weights, through its best value both at that optimum
    and at `lowest`. For the squared loss that is its best value everywhere. Intercepts have no penalty, so
    the contour through the optimum still touches the penalty's region there.
    """

    def __init__(
        self, best: FittedModel, points: Problem, axes: tuple[int, int], on_progress: ProgressCallback
    ) -> None:
        super().__init__(best, best, points, axes)
        self._objective = replace(self._objective, penalty=Penalty())
        size, count = self._parameters.shape[-1], len(self._points.y)
        if (places := np.remainder(axes, size)).max() < size - 1:
            scales = best.objective.penalty.scales
            self.units = np.ones(2) if scales is None else scales[places]
        intercepts = [i for i in range(size - 1, self._parameters.size, size) if i not in axes]
        if not best.settings.intercept:
            intercepts = []
        elif (
            best.per_class and best.model.scale == "probability" and len(intercepts) == len(self._parameters)
        ):
            intercepts.pop()  # adding the same to every score changes no probability
        shifts = np.equal.outer(intercepts, np.arange(self._parameters.size)).astype(np.float64)

        weights = self._objective.row_weights(self._points)
        weights = np.ones(count) if weights is None else weights
        parts = zip(*map(self._of, best.basis.blocks(count)), strict=True)
        scores, targets, terms = (
            np.concatenate(part, axis) for part, axis in zip(parts, (0, 0, 1), strict=True)
        )
        steps = shifts.reshape(len(shifts), *self._parameters.shape)[:, None, ..., -1]
        constants = np.broadcast_to(steps, (len(shifts), *scores.shape))
        shift = unpenalised_shift(
            self._objective.loss, scores, targets, weights, np.concatenate([terms, constants]), on_progress
        )

        # How far each intercept moves for a unit of each axis: what keeps the mean score, then corrected.
        means = np.average(terms, axis=1, weights=weights).reshape(2, -1)
        slopes = -means[:, np.array(intercepts, dtype=np.intp) // size]
        spread = (terms + np.tensordot(slopes, constants, 1)).reshape(2, -1)
        self.lowest = None if shift is None else self.centre + shift[:2]
        if shift is None or not (length := (towards := spread @ (shift[:2] @ spread)) @ shift[:2]) > 0:
            towards, length, shift = np.zeros(2), 1.0, np.zeros(2 + len(shifts))
        towards /= length
        slopes += np.outer(towards, shift[2:] - shift[:2] @ slopes)
        self.moves = self.moves + (slopes @ shifts).reshape(self.moves.shape)
        self._sample_points()
        if count > MAX_POINTS:
            self._flatten_at(shift[:2], towards)

    def _flatten_at(self, shift: Floats, towards: Floats) -> None:
        """Bend the sample's surface so that it has no slope at `lowest`, as a quasi-Newton update would."""
        scores = self._scores + np.tensordot(shift, self.terms, 1)
        sampled = self._value_and_gradient(scores, self._targets, self.terms, self._weights)
        slope = (sampled + self._correction)[1:]
        cross = np.outer(slope, towards)
        self._curvature = (slope @ shift) * np.outer(towards, towards) - cross - cross.T


def _sample(count: int, weights: Floats | None) -> tuple[Ints, Floats]:
    """At most MAX_POINTS rows, and the weight that each stands for. Heavy rows are drawn more often."""
    if weights is None:
        rows = random_subset(count, MAX_POINTS)
        return rows, np.full(len(rows), count / len(rows))
    if count <= MAX_POINTS:
        return np.arange(count), weights
    total = weights.sum()
    rows = np.random.default_rng(0).choice(count, MAX_POINTS, p=weights / total)
    return rows, np.full(MAX_POINTS, total / MAX_POINTS)
