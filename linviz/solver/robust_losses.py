"""The losses of robust regression, which grow only in proportion to a large residual r = t − z."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from linviz.arrays import Floats
from linviz.solver.losses import Loss


@dataclass(frozen=True, kw_only=True)
class RobustLoss(Loss):
    """A loss with a parameter, which gives each point a weight according to its residual."""

    weight: Callable[[Floats], Floats]
    latex: str


@dataclass(frozen=True, kw_only=True)
class HuberLoss(RobustLoss):
    """½r² up to |r| = δ, and straight from there. The weight is that of r² in reweighted least squares."""

    delta: float


@dataclass(frozen=True, kw_only=True)
class CheckLoss(RobustLoss):
    """|r| times a weight: τ above the fit, and 1 − τ below it."""

    quantile: float


def huber_loss(delta: float, rounding: float = 0.0) -> HuberLoss:
    """Make Huber's loss. A residual within `rounding` of δ keeps its full weight, which matters at δ = 0."""
    return HuberLoss(
        partial(_huber_value, delta),
        partial(_huber_gradient, delta),
        1.0,
        weight=partial(_huber_weight, delta, rounding),
        latex=r"\frac{1}{2} r^2 - \frac{1}{2} \max(0, |r| - \delta)^2",
        delta=delta,
    )


def check_loss(quantile: float) -> CheckLoss:
    """Make the check loss, also called the pinball loss."""
    return CheckLoss(
        partial(_check_value, quantile),
        partial(_check_gradient, quantile),
        weight=partial(_check_weight, quantile),
        latex=r"\max(\tau r, (\tau - 1) r)",
        quantile=quantile,
    )


def _huber_value(delta: float, z: Floats, t: Floats) -> Floats:
    distances = np.abs(t - z)
    inside = np.minimum(distances, delta)
    values: Floats = inside * (distances - 0.5 * inside)
    return values


def _huber_gradient(delta: float, z: Floats, t: Floats) -> Floats:
    return np.clip(z - t, -delta, delta)


def _huber_weight(delta: float, rounding: float, residuals: Floats) -> Floats:
    distances = np.abs(residuals)
    weights = np.ones_like(distances)
    np.divide(delta, distances, out=weights, where=distances > delta + rounding)
    return weights


def _check_value(quantile: float, z: Floats, t: Floats) -> Floats:
    residuals = t - z
    return np.maximum(quantile * residuals, (quantile - 1) * residuals)


def _check_gradient(quantile: float, z: Floats, t: Floats) -> Floats:
    return np.where(t < z, 1 - quantile, -quantile)


def _check_weight(quantile: float, residuals: Floats) -> Floats:
    return np.where(residuals < 0, 1 - quantile, quantile)
