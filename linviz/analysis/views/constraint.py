"""A penalty as a constraint on two parameters: the region that it allows, and the optimum without it."""

from __future__ import annotations

import math

import numpy as np

from linviz.arrays import Floats
from linviz.progress import ProgressCallback
from linviz.solver.losses import Loss
from linviz.solver.penalty import Penalty

_ANGLES = np.linspace(0, 2 * math.pi, 161)
_MAX_ITERATIONS, _MAX_HALVINGS = 25, 20
_STEP, _TOLERANCE = 1e-6, 1e-7  # in scores
_ENDLESS = 1e4  # a strip is drawn this many times as long as the map


def constraint_region(
    penalty: Penalty, terms: int, axes: tuple[int, int], point: Floats, span: float
) -> Floats:
    """Return the outline (m, 2) of where the penalty on two parameters is no more than at `point`.

    It is a diamond, an ellipse or something between. Along an intercept, whose axis is `span` long,
    it is a strip.
    """
    places = np.remainder(axes, terms + 1)
    linear = np.append(penalty.l1_strengths(terms), 0)[places]
    roots = np.append(penalty.l2_roots(terms), 0)[places]
    level = linear @ np.abs(point) + np.square(roots * point).sum() / 2
    free = places == terms
    rays = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).round(15) / np.where(free, 1, linear + roots)
    if free.any():
        rays = np.array([(1.0, 1.0), (-1, 1), (-1, -1), (1, -1), (1, 1)])
        return np.asarray(rays * np.where(free, _ENDLESS * span, np.abs(point)))
    # The root of a·r² + b·r = level, in the form that holds for a = 0 too.
    a, b = np.square(roots * rays).sum(axis=1) / 2, np.abs(rays) @ linear
    radii = 2 * level / (b + np.sqrt(b**2 + 4 * a * level)) if level else np.zeros(len(rays))
    outline: Floats = rays * radii[:, None]
    return outline


def unpenalised_shift(
    loss: Loss,
    scores: Floats,
    targets: Floats,
    row_weights: Floats,
    directions: Floats,
    on_progress: ProgressCallback,
) -> Floats | None:
    """Return how far to go along each direction of the scores to minimise the loss, by Newton's method.

    `directions` is (d, n) or (d, n, K). The answer is None if there is no single lowest place.
    """
    flat = directions.reshape(len(directions), -1)
    weights = np.repeat(row_weights / row_weights.sum(), flat.shape[1] // len(row_weights))
    sizes = np.sqrt(np.square(flat) @ weights)
    if not (sizes.all() and np.isfinite(sizes).all()):
        return None
    # Orthonormal directions, so that a difference of gradients gives an accurate Hessian.
    _, singular, rotation = np.linalg.svd((flat * np.sqrt(weights)).T / sizes, full_matrices=False)
    if len(singular) < len(flat) or singular[-1] < 1e-9 * singular[0]:
        return None
    to_shift = rotation / singular[:, None] / sizes
    basis, size = to_shift @ flat, max(float(np.abs(targets).max()), 1e-300)

    def value(at: Floats) -> float:
        return float(loss.value(scores + (at @ basis).reshape(scores.shape), targets) @ row_weights)

    def gradient(at: Floats) -> Floats:
        slopes = loss.gradient(scores + (at @ basis).reshape(scores.shape), targets)
        return np.asarray(basis @ (slopes.ravel() * weights))

    at = np.zeros(len(basis))
    for _ in range(_MAX_ITERATIONS):
        on_progress(0.0)
        slope, lowest = gradient(at), value(at)
        hessian = np.array([gradient(at + h) - slope for h in np.eye(len(at)) * _STEP * size]) / (
            _STEP * size
        )
        if not np.isfinite(hessian).all() or np.linalg.eigvalsh(hessian)[0] < 1e-8:
            return None  # flat, as far out where classes separate
        step = np.linalg.solve(hessian, -slope)
        if np.abs(step).max() <= _TOLERANCE * (size + np.abs(at).max()):
            return np.asarray((at + step) @ to_shift)
        trials = (at + step / 2**n for n in range(_MAX_HALVINGS))
        at = next((trial for trial in trials if value(trial) <= lowest * (1 + 1e-12)), at)
    return None
