"""The penalised log loss in whitened coordinates, for two classes and for many."""

from abc import ABC, abstractmethod
from functools import cache
from typing import NamedTuple

import numpy as np

from linviz.solver.design import Design
from linviz.solver.losses import CROSS_ENTROPY, softplus
from linviz.solver.problem import Floats
from linviz.solver.whitening import Whitening


class Derivatives(NamedTuple):
    gradient: Floats
    hessian: Floats
    least_margin: float


class Likelihood(ABC):
    """A function of a flat vector of coordinates."""

    penalty: Floats

    def __init__(self, design: Design, whitening: Whitening, targets: Floats) -> None:
        self.design = design
        self.whitening = whitening
        self.targets = targets

    @abstractmethod
    def unfold(self, point: Floats) -> Floats:
        """Whitened coordinates, with a row for each class if there are many."""

    @abstractmethod
    def fold(self, coordinates: Floats) -> Floats:
        """The inverse of `unfold`."""

    @abstractmethod
    def value(self, point: Floats) -> float:
        """The objective."""

    @abstractmethod
    def derivatives(self, point: Floats) -> Derivatives:
        """The objective's gradient and Hessian, in one pass."""

    @abstractmethod
    def margins(self, point: Floats) -> Floats:
        """How far each point's own score leads each rival's, as (rivals, n); inf against itself."""

    def locate(self, coefficients: Floats) -> Floats:
        """The point for some coefficients in the design's basis."""
        return self.fold(self.whitening.locate(self.design, coefficients))

    def coefficients(self, point: Floats) -> Floats:
        """The inverse of `locate`."""
        coefficients: Floats = self.unfold(point).dot(self.whitening.to_basis.T)
        return coefficients


class Binary(Likelihood):
    """Σ log(1 + exp(−margin)), for targets of 0 and 1."""

    def __init__(self, design: Design, whitening: Whitening, targets: Floats) -> None:
        super().__init__(design, whitening, targets)
        self.penalty = whitening.penalty
        load = 2 * whitening.load.T

        def signed(rows: slice, block: Floats) -> Floats:
            white: Floats = load.dot(block)
            white *= targets[rows] - 0.5
            return white

        self._blocks = design.blocks.map(signed)

    def unfold(self, point: Floats) -> Floats:
        return point

    def fold(self, coordinates: Floats) -> Floats:
        return coordinates

    def value(self, point: Floats) -> float:
        loss = sum(softplus(-point.dot(block)).sum() for _, block in self._blocks)
        return float(loss + point @ self.penalty @ point / 2)

    def derivatives(self, point: Floats) -> Derivatives:
        gradient, hessian, least = self.penalty.dot(point), self.penalty, np.inf
        for _, block in self._blocks:
            wrong = point.dot(block)
            least = min(least, wrong[wrong.argmin()])
            np.exp(wrong, out=wrong)
            wrong += 1.0
            np.reciprocal(wrong, out=wrong)  # now the probability of the wrong class
            gradient -= block.dot(wrong)
            wrong -= wrong * wrong
            hessian = hessian + (block * wrong).dot(block.T)
        return Derivatives(gradient, hessian, least)

    def margins(self, point: Floats) -> Floats:
        return np.concatenate([point.dot(block) for _, block in self._blocks])[None]


@cache
def _contrasts(classes: int) -> Floats:
    """(K, K − 1) orthonormal columns that each sum to zero."""
    return np.linalg.qr(np.eye(classes)[:, :-1] - 1 / classes)[0]


class Softmax(Likelihood):
    """Σ −log softmax(z)[own class], for one-hot targets, over weights that sum to zero across classes."""

    def __init__(self, design: Design, whitening: Whitening, targets: Floats) -> None:
        super().__init__(design, whitening, targets)
        self._classes = targets.shape[1]
        self._spread = np.kron(_contrasts(self._classes), np.eye(len(whitening.penalty)))
        self.penalty = np.kron(np.eye(self._classes - 1), whitening.penalty).astype(np.float64)
        self._blocks = design.blocks.map(lambda _, block: whitening.load.T.dot(block))

    def unfold(self, point: Floats) -> Floats:
        coordinates: Floats = point.dot(self._spread.T).reshape(*point.shape[:-1], self._classes, -1)
        return coordinates

    def fold(self, coordinates: Floats) -> Floats:
        return coordinates.ravel() @ self._spread

    def value(self, point: Floats) -> float:
        coordinates = self.unfold(point)
        loss = sum(
            CROSS_ENTROPY.value(coordinates.dot(block).T, self.targets[rows]).sum()
            for rows, block in self._blocks
        )
        return float(loss + point @ self.penalty @ point / 2)

    def derivatives(self, point: Floats) -> Derivatives:
        coordinates = self.unfold(point)
        classes, size = coordinates.shape
        gradient, hessian = np.zeros_like(coordinates), np.zeros((classes * size, classes * size))
        least = np.inf
        for rows, block in self._blocks:
            own = self.targets[rows].T
            scores = coordinates.dot(block)
            shares = np.exp(scores - scores.max(axis=0))
            shares /= shares.sum(axis=0)
            rivals = shares - shares * own
            least = min(least, np.log(((shares - rivals).sum(axis=0) / rivals.max(axis=0)).min()))
            gradient += (rivals - own * rivals.sum(axis=0)).dot(block.T)
            weighted = (shares[:, None] * block).reshape(classes * size, -1)
            hessian -= weighted.dot(weighted.T)
        # p(1 − p) is taken as the sum of p·p' over the rivals, which keeps its digits when p is near 1.
        pairs, each = hessian.reshape(classes, size, classes, size), np.arange(classes)
        pairs[each, :, each] = 0.0
        pairs[each, :, each] = -pairs.sum(axis=2)
        hessian = self._spread.T.dot(hessian).dot(self._spread)
        return Derivatives(self.fold(gradient) + self.penalty.dot(point), hessian + self.penalty, least)

    def margins(self, point: Floats) -> Floats:
        coordinates, own = self.unfold(point), self.targets.T
        scores = np.hstack([coordinates.dot(block) for _, block in self._blocks])
        return np.where(own > 0, np.inf, (scores * own).sum(axis=0) - scores)
