"""Each point's loss as a function of its score z and its target t.

A single score broadcasts against its target. With a score for each class, the classes are the last axis.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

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


def _hinge(margin: float) -> Loss:
    return Loss(lambda z, t: np.maximum(margin - t * z, 0), lambda z, t: -t * (t * z <= margin))


SQUARED = Loss(lambda z, t: 0.5 * (z - t) ** 2, np.subtract, 1.0)
SQUARED_PER_CLASS = Loss(lambda z, t: SQUARED.value(z, t).sum(axis=-1), np.subtract, 1.0)
LOG = Loss(lambda z, t: softplus((1 - 2 * t) * z), lambda z, t: ONE / (np.exp(-z) + ONE) - t, 0.25)
CROSS_ENTROPY = Loss(_cross_entropy, lambda z, t: softmax(z) - t, 0.5)
HINGE = _hinge(1.0)
PERCEPTRON = _hinge(0.0)
NEGATIVE_MARGIN = Loss(lambda z, t: -t * z, lambda z, t: np.zeros_like(z) - t)
