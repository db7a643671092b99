"""The penalised log loss in whitened coordinates, for two classes and for many."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from linviz.arrays import Floats
from linviz.solver.cells import Block
from linviz.solver.design import Blocks, Design
from linviz.solver.linear_algebra import least, triangular_root
from linviz.solver.losses import CROSS_ENTROPY, ONE, softmax, softplus, steepened_least_squares
from linviz.solver.newton_step import log_loss_sums
from linviz.solver.postprocessing import solution_at
from linviz.solver.whitening import Whitening

_ZERO: Floats = np.zeros(())


B = TypeVar("B", bound=Block)


class Derivatives(NamedTuple):
    negative_gradient: Floats
    hessian: Floats
    least_margin: float


class Likelihood(ABC):
    """The penalised log loss as a function of θ, a flat vector of whitened coordinates."""

    size: int  # of θ

    def __init__(self, design: Design, whitening: Whitening, targets: Floats) -> None:
        self.design = design
        self.whitening = whitening
        self.targets = targets
        # Whitening a pass's sums is cheaper than whitening its points, where that is accurate enough.
        self._blocks, self._quick_blocks = design.blocks, design.quick_blocks
        if not whitening.well_conditioned:
            self._blocks = self._quick_blocks = design.blocks.map(
                lambda _, block: whitening.transform.T.dot(block)
            )

    def _on_blocks(self, coordinates: Floats) -> Floats:
        """Whitened coordinates as coefficients of the blocks' rows."""
        return coordinates.dot(self.whitening.transform.T) if self.whitening.well_conditioned else coordinates

    def _whitened(self, sums: Floats) -> Floats:
        """Sums over the blocks, which have the blocks' rows on their last axis, in whitened coordinates."""
        return sums.dot(self.whitening.transform) if self.whitening.well_conditioned else sums

    @abstractmethod
    def unfold(self, theta: Floats) -> Floats:
        """Whitened coordinates, with a row for each class if there are many."""

    @abstractmethod
    def fold(self, coordinates: Floats) -> Floats:
        """The inverse of `unfold`."""

    @abstractmethod
    def value(self, theta: Floats) -> float:
        """The objective."""

    @abstractmethod
    def derivatives(self, theta: Floats) -> Derivatives:
        """The objective's gradient and Hessian, in one pass."""

    @abstractmethod
    def residual_sums(self, theta: Floats) -> tuple[Floats, bool]:
        """Σ v·(target − probability)·ψ for each score, and whether every point is on its own side."""

    @abstractmethod
    def _for_each_score(self, matrix: Floats) -> Floats:
        """Extend a matrix on one score's coordinates to the one that acts so on all of θ."""

    @abstractmethod
    def margins(self, theta: Floats) -> Floats:
        """How far each point's own score leads each rival's, as (rivals, n); inf against itself."""

    @abstractmethod
    def through(self, to_parameters: Floats) -> Floats:
        """Extend a map from one score's coordinates to the (..., p + 1, size) map from θ."""

    @abstractmethod
    def _hessian_factors(self, theta: Floats) -> Iterator[Floats]:
        """Blocks B such that the summed loss has the Hessian Σ B·Bᵀ."""

    @abstractmethod
    def margin_gradients(self) -> Floats:
        """The gradient of each point's margin against each other class, as (classes − 1, n, size)."""

    @property
    def _points(self) -> Floats:
        """The (n, size) points in whitened coordinates."""
        return self._whitened(np.hstack([block for _, block in self._blocks]).T)

    @cached_property
    def penalty_factors(self) -> list[Floats]:
        """Blocks B that give the penalty's Hessian as Σ B·Bᵀ, and keep the digits of a faint penalty."""
        root = self.whitening.penalty_root
        return [] if root is None else [self._for_each_score(root).T]

    def hessian_root(self, theta: Floats) -> Floats:
        """The triangular root of the objective's Hessian."""
        return triangular_root(chain(self._hessian_factors(theta), self.penalty_factors), len(theta))

    def penalty_gradient(self, theta: Floats) -> Floats:
        """The penalty's gradient."""
        return self.whitening.penalty_gradient(theta.reshape(-1, self.whitening.size)).ravel()

    @cached_property
    def _penalty_hessian(self) -> Floats:
        return self._for_each_score(self.whitening.penalty)

    def negative_gradient(self, theta: Floats, residual_sums: Floats) -> Floats:
        """The way downhill, without the Hessian."""
        return self.fold(residual_sums.dot(self.whitening.transform)) - self.penalty_gradient(theta)

    def _penalised(
        self, theta: Floats, negative_gradient: Floats, hessian: Floats, least_margin: float
    ) -> Derivatives:
        """The objective's derivatives, from those of the summed loss."""
        if self.whitening.penalty_root is None:
            return Derivatives(negative_gradient, hessian, least_margin)
        return Derivatives(
            negative_gradient - self.penalty_gradient(theta), hessian + self._penalty_hessian, least_margin
        )

    def initial_guess(self) -> Floats:
        """Where the search for the optimum starts."""
        return np.zeros(self.size)

    def locate(self, coefficients: Floats) -> Floats:
        """θ for some coefficients in the design's basis."""
        return self.fold(self.whitening.locate(self.design, coefficients))

    def coefficients(self, theta: Floats) -> Floats:
        """The inverse of `locate`."""
        coefficients: Floats = self.unfold(theta).dot(self.whitening.to_basis.T)
        return coefficients

    def offer(self, theta: Floats) -> None:
        """Offer a search's iterate as the provisional fit."""
        self.design.progress.offer(lambda: solution_at(self.unfold(theta), self.whitening))


class Binary(Likelihood):
    """Σ v·log(1 + exp(−margin)), for targets of ±1."""

    def __init__(self, design: Design, whitening: Whitening, targets: Floats) -> None:
        super().__init__(design, whitening, targets)
        self.size = whitening.size

    def unfold(self, theta: Floats) -> Floats:
        return theta

    def fold(self, coordinates: Floats) -> Floats:
        return coordinates

    def through(self, to_parameters: Floats) -> Floats:
        return to_parameters

    def _for_each_score(self, matrix: Floats) -> Floats:
        return matrix

    def initial_guess(self) -> Floats:
        """A guess from least squares, which saves about three steps."""
        moments = self.design.moments(self.targets).dot(self.whitening.transform)
        return 2 * steepened_least_squares(moments, self.design.total_weight)

    def value(self, theta: Floats) -> float:
        loss = sum(
            self.design.weighted(softplus(-margins), rows).sum()
            for rows, _, margins in self._margins(theta, self._quick_blocks)
        )
        return float(loss + theta @ self.penalty_gradient(theta) / 2)

    def derivatives(self, theta: Floats) -> Derivatives:
        sums, least_margin, weights = None, math.inf, self.design.weights
        for rows, block, margins in self._margins(theta, self._quick_blocks):
            least_margin = min(least_margin, least(margins))
            more = log_loss_sums(
                block, margins, self.targets[rows], None if weights is None else weights[rows]
            )
            sums = more if sums is None else (sums[0] + more[0], sums[1] + more[1])
        assert sums is not None
        return self._penalised(
            theta, self._whitened(sums[0]), self._whitened(self._whitened(sums[1]).T), least_margin
        )

    def residual_sums(self, theta: Floats) -> tuple[Floats, bool]:
        transform, separated = self.whitening.transform, True
        coefficients, sums = transform.dot(theta), np.zeros(len(transform))
        for rows, block in self.design.quick_blocks:
            signs = self.targets[rows]
            margins = (coefficients @ block) * signs
            separated = separated and margins.min() > 0
            sums += block @ self.design.weighted(signs / (ONE + np.exp(margins)), rows)
        return sums, separated

    def margins(self, theta: Floats) -> Floats:
        return np.concatenate([margins for _, _, margins in self._margins(theta, self._quick_blocks)])[None]

    def margin_gradients(self) -> Floats:
        return (self._points * self.targets[:, None])[None]

    def _hessian_factors(self, theta: Floats) -> Iterator[Floats]:
        for rows, block, margins in self._margins(theta, self._blocks):
            yield self.design.root_weighted(self._whitened(block.T).T, rows) / (2 * np.cosh(margins / 2))

    def _margins(self, theta: Floats, blocks: Blocks[B]) -> Iterator[tuple[slice, B, Floats]]:
        coefficients = self._on_blocks(theta)
        for rows, block in blocks:
            margins: Floats = coefficients @ block
            margins *= self.targets[rows]
            yield rows, block, margins


@cache
def _contrasts(classes: int) -> Floats:
    """(K, K − 1) orthonormal columns that each sum to zero."""
    return np.linalg.qr(np.eye(classes)[:, :-1] - 1 / classes)[0]


def _kron(left: Floats, right: Floats) -> Floats:
    """np.kron without its overhead."""
    return (left[:, None, :, None] * right[:, None]).reshape(
        len(left) * len(right), left.shape[1] * right.shape[1]
    )


class Softmax(Likelihood):
    """Σ −v·log softmax(z)[own class], for one-hot targets, over weights that sum to zero across classes."""

    def __init__(self, design: Design, whitening: Whitening, targets: Floats) -> None:
        super().__init__(design, whitening, targets)
        self._contrasts = _contrasts(targets.shape[1])
        self.size = self._contrasts.shape[1] * whitening.size

    def unfold(self, theta: Floats) -> Floats:
        return self._contrasts @ theta.reshape(self._contrasts.shape[1], -1)

    def fold(self, coordinates: Floats) -> Floats:
        return (self._contrasts.T @ coordinates).ravel()

    def through(self, to_parameters: Floats) -> Floats:
        return _kron(self._contrasts, to_parameters).reshape(len(self._contrasts), -1, self.size)

    def _for_each_score(self, matrix: Floats) -> Floats:
        return _kron(np.eye(self._contrasts.shape[1]), matrix)

    def value(self, theta: Floats) -> float:
        loss = sum(
            self.design.weighted(CROSS_ENTROPY.value(scores.T, self.targets[rows]), rows).sum()
            for rows, _, scores in self._scores(theta)
        )
        return float(loss + theta @ self.penalty_gradient(theta) / 2)

    def derivatives(self, theta: Floats) -> Derivatives:
        contrasts, negative_gradient, hessian = self._contrasts, _ZERO, _ZERO
        classes = len(contrasts)
        least_odds = np.inf
        for rows, block, shares in self._scores(theta):
            own = self.targets[rows].T
            shares -= shares.max(axis=0)
            np.exp(shares, out=shares)
            shares /= shares.sum(axis=0)
            rivals = shares - shares * own
            wrong = rivals.sum(axis=0)
            least_odds = min(least_odds, ((ONE - wrong) / rivals.max(axis=0)).min())
            negative_gradient = negative_gradient + self.design.weighted(own * wrong - rivals, rows).dot(
                block.T
            )
            weighted = (self.design.root_weighted(shares, rows)[:, None] * block).reshape(-1, len(wrong))
            hessian = hessian - weighted.dot(weighted.T)
        # p(1 − p) is taken as the sum of p·p' over the rivals, which keeps its digits when p is near 1.
        size = len(hessian) // classes
        pairs = hessian.reshape(classes, size, classes, size)
        diagonal = np.einsum("kikj->kij", pairs)
        diagonal[:] = 0.0
        diagonal -= pairs.sum(axis=2)
        for _ in range(2):  # the columns, then the rows
            contrasted = (contrasts.T @ hessian.reshape(-1, classes, size)).reshape(-1, size)
            hessian = self._whitened(contrasted).reshape(len(hessian), -1).T
        least_margin = math.log(least_odds) if least_odds > 0 else -math.inf
        return self._penalised(theta, self.fold(self._whitened(negative_gradient)), hessian, least_margin)

    def residual_sums(self, theta: Floats) -> tuple[Floats, bool]:
        transform, separated = self.whitening.transform, True
        coefficients = self.unfold(theta).dot(transform.T)
        sums = np.zeros(coefficients.shape)
        for rows, block in self.design.quick_blocks:
            errors = self.targets[rows].T - softmax((coefficients @ block).T).T
            separated = separated and errors.max() < 0.5
            sums += (block @ self.design.weighted(errors, rows).T).T
        return sums, separated

    def margins(self, theta: Floats) -> Floats:
        return np.hstack(
            [
                np.where(self.targets[rows].T, np.inf, (scores * self.targets[rows].T).sum(axis=0) - scores)
                for rows, _, scores in self._scores(theta)
            ]
        )

    def margin_gradients(self) -> Floats:
        own, classes = self.targets.argmax(axis=1), len(self._contrasts)
        leads = self._contrasts[own] - self._contrasts[(own + np.arange(1, classes)[:, None]) % classes]
        return np.reshape(leads[..., None] * self._points[:, None], (classes - 1, len(own), self.size))

    def _hessian_factors(self, theta: Floats) -> Iterator[Floats]:
        for rows, block, scores in self._scores(theta):
            shares, points = (
                softmax(scores.T).T,
                self.design.root_weighted(self._whitened(block.T).T, rows),
            )
            mean = self._contrasts.T.dot(shares)
            for contrast, share in zip(self._contrasts, shares, strict=True):
                deviations = (contrast[:, None] - mean) * np.sqrt(share)
                yield (deviations[:, None] * points).reshape(len(theta), -1)

    def _scores(self, theta: Floats) -> Iterator[tuple[slice, Floats, Floats]]:
        coefficients = self._on_blocks(self.unfold(theta))
        for rows, block in self._blocks:
            yield rows, block, coefficients.dot(block)
