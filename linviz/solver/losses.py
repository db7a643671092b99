"""Each point's loss as a function of its score z and its target t.

A single score broadcasts against its target. With a score for each class, the classes are the last axis.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from linviz.arrays import Floats, batch_slices
from linviz.progress import Progress

_CELLS_AT_ONCE = 1 << 15  # scores that stay in the processor's cache
ONE = np.ones(())  # quicker than a Python float, which numpy converts on every call


@dataclass(frozen=True)
class Loss:
    """A loss, its derivative in z, and a bound on its second derivative.

    The derivative may overflow on the way to a finite answer, so its caller silences numpy.
    """

    value: Callable[[Floats, Floats], Floats]
    gradient: Callable[[Floats, Floats], Floats]
    curvature: float = 0.0


def sigmoid(z: Floats) -> Floats:
    """1 / (1 + exp(−z)), in the precision of z."""
    with np.errstate(over="ignore"):
        probabilities: Floats = 1 / (1 + np.exp(-z))
    return probabilities


def softmax(z: Floats) -> Floats:
    """Probabilities along the last axis."""
    powers = np.exp(z - z.max(axis=-1, keepdims=True))
    probabilities: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return probabilities


def softplus(z: Floats) -> Floats:
    """log(1 + exp(z)), which never overflows."""
    values: Floats = np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))
    return values


def steepened_least_squares(moments: Floats, total_weight: float) -> Floats:
    """A classifier to start from: least squares on whitened terms and ±1, steepened as LDA would be."""
    unexplained = 1 - np.vecdot(moments, moments) / total_weight
    steepened: Floats = (moments.T / np.maximum(unexplained, 0.35)).T
    return steepened


def summed_losses(
    loss: Loss,
    coefficients: Floats,
    blocks: Iterable[tuple[slice, Floats]],
    targets: Floats,
    row_weights: Floats | None,
    progress: Progress,
) -> Floats:
    """Σ v·loss under each of many coefficients. `blocks` are rows and their terms."""
    summed = np.zeros(len(coefficients))
    for rows, block in blocks:
        for some in batch_slices(len(summed), max(_CELLS_AT_ONCE // targets[rows].size, 1)):
            progress()
            scores = np.moveaxis(coefficients[some] @ block, -1, 1)
            losses = loss.value(scores, targets[rows])
            summed[some] += losses.sum(axis=1) if row_weights is None else losses @ row_weights[rows]
    return summed


def _cross_entropy(z: Floats, t: Floats) -> Floats:
    gaps = z - z.max(axis=-1, keepdims=True)
    own = (gaps * t).sum(axis=-1)
    # log1p keeps the tiny losses of points that are far on their own side.
    values: Floats = np.log1p((np.exp(gaps) * (1 - t)).sum(axis=-1) + np.expm1(own)) - own
    return values


def _cross_entropy_gradient(z: Floats, t: Floats) -> Floats:
    return softmax(z) - t


def _squared(z: Floats, t: Floats) -> Floats:
    return 0.5 * (z - t) ** 2


def _squared_per_class(z: Floats, t: Floats) -> Floats:
    values: Floats = _squared(z, t).sum(axis=-1)
    return values


def _log(z: Floats, t: Floats) -> Floats:
    return softplus((1 - 2 * t) * z)


def _log_gradient(z: Floats, t: Floats) -> Floats:
    return ONE / (np.exp(-z) + ONE) - t


def _hinge(margin: float, z: Floats, t: Floats) -> Floats:
    return np.maximum(margin - t * z, 0)


def _hinge_gradient(margin: float, z: Floats, t: Floats) -> Floats:
    return -t * (t * z <= margin)


def _negative_margin(z: Floats, t: Floats) -> Floats:
    return -t * z


def _negative_margin_gradient(z: Floats, t: Floats) -> Floats:
    return np.zeros_like(z) - t


# A fit holds its loss, and a lambda could not be pickled with it.
SQUARED = Loss(_squared, np.subtract, 1.0)
SQUARED_PER_CLASS = Loss(_squared_per_class, np.subtract, 1.0)
LOG = Loss(_log, _log_gradient, 0.25)
CROSS_ENTROPY = Loss(_cross_entropy, _cross_entropy_gradient, 0.5)
HINGE = Loss(partial(_hinge, 1.0), partial(_hinge_gradient, 1.0))
PERCEPTRON = Loss(partial(_hinge, 0.0), partial(_hinge_gradient, 0.0))
NEGATIVE_MARGIN = Loss(_negative_margin, _negative_margin_gradient)
