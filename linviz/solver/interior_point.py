"""A primal-dual interior-point method for the log loss under a faint ridge penalty.

The weights are then huge, and a point on its own side has no curvature until a step of Newton's method runs
into it, so that each step finds one such point. A barrier keeps them all in view, and about 20 steps suffice.

Each point has a probability p for each rival class, and q for its own. At the optimum the slack
s = margin + log(p / q) is 0. The barrier holds s·p at μ instead, and μ falls to 0.
"""

from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats
from linviz.solver.likelihood import Likelihood
from linviz.solver.linear_algebra import largest

_MAX_CELLS = 20_000_000  # margins times parameters
_MAX_STEPS = 60
_TOLERANCE = 1e-6  # of the objective
_FIRST_BARRIER = 0.1
_TO_BOUNDARY = 0.99
_STUCK = 1e-3  # a step that is cut to this share is only rounding


class _Step(NamedTuple):
    theta: Floats
    rivals: Floats
    slacks: Floats
    room: float  # the share of it at which a probability or a slack would reach 0


def suits(likelihood: Likelihood) -> bool:
    """Whether it has a penalty, no far points, and few enough margins to hold all their gradients."""
    design = likelihood.design
    cells = design.count * likelihood.size**2 // likelihood.whitening.size
    return likelihood.whitening.penalty_root is not None and not design.has_far_points and cells <= _MAX_CELLS


def minimise_by_barrier(likelihood: Likelihood, theta: Floats) -> Floats:
    """The best θ of a search from this one, which ends at the optimum or where rounding takes over."""
    gradients, weights = likelihood.margin_gradients(), likelihood.design.row_weights
    slacks = np.maximum(gradients @ theta, 0.0) + 1
    rivals = np.minimum(_FIRST_BARRIER / slacks, 1 / (len(slacks) + 1))
    own, best = 1 - rivals.sum(axis=0), (likelihood.value(theta), theta)
    for _ in range(_MAX_STEPS):
        excess = gradients @ theta + np.log(rivals / own)
        if np.sum((rivals * (slacks + np.abs(excess - slacks))) @ weights) < _TOLERANCE * best[0]:
            break
        try:
            step = _predictor_corrector(likelihood, gradients, theta, rivals, own, slacks, excess)
        except np.linalg.LinAlgError:
            break
        if not (share := min(_TO_BOUNDARY * step.room, 1.0)) > _STUCK:
            break
        theta, slacks = theta + share * step.theta, slacks + share * step.slacks
        rivals, own = rivals + share * step.rivals, own - share * step.rivals.sum(axis=0)
        if (value := likelihood.value(theta)) < best[0]:
            best = value, theta
            likelihood.offer(theta)
    return best[1]


def _predictor_corrector(
    likelihood: Likelihood,
    gradients: Floats,
    theta: Floats,
    rivals: Floats,
    own: Floats,
    slacks: Floats,
    excess: Floats,
) -> _Step:
    """Mehrotra's step: one towards μ = 0 shows how far μ can fall, and what the linear model leaves out."""
    design = likelihood.design
    # A point's curvature in its margins is diag(d) − d·dᵀ / (q + Σ d).
    diagonal = rivals / (1 + slacks)
    sums = diagonal.sum(axis=0)
    shares = diagonal / (own + sums + np.sqrt(own * (own + sums)))
    factors = gradients - np.einsum("kn,knj->nj", shares, gradients)
    factors *= design.root_weighted(np.sqrt(diagonal))[..., None]
    root = np.linalg.qr(np.hstack([factors.reshape(-1, len(theta)).T, *likelihood.penalty_factors]).T, "r")
    inverse = np.linalg.inv(root)  # by substitution; inverting by halves would lose too many digits

    def curved(changes: Floats) -> Floats:
        return np.asarray(diagonal * (changes - (diagonal * changes).sum(axis=0) / (own + sums)))

    def towards(products: Floats) -> _Step:
        wanted = products / rivals - excess
        pull = np.tensordot(design.weighted(rivals + curved(wanted)), gradients, 2)
        direction = inverse @ ((pull - likelihood.penalty_gradient(theta)) @ inverse)
        more = curved(wanted - gradients @ direction)
        looser = (products - slacks * more) / rivals - slacks
        fastest = max(map(largest, (-more / rivals, more.sum(axis=0) / own, -looser / slacks)))
        return _Step(direction, more, looser, 1 / max(fastest, _STUCK))

    trial, barrier = towards(np.zeros(rivals.shape)), np.mean(slacks * rivals)
    share = min(trial.room, 1.0)
    reached = np.mean((slacks + share * trial.slacks) * (rivals + share * trial.rivals))
    return towards(barrier * (reached / barrier) ** 3 - trial.slacks * trial.rivals)
