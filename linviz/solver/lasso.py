"""The lasso and the elastic net, solved exactly by an active-set method.

They minimise ½‖targets − root·w‖² + Σ l1·|w| + ½ Σ l2·w². The root is the design itself, or any matrix with
the same Gram matrix (see `roots`). A weight whose l1 and l2 are 0, such as an intercept, is spared.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats, Mask
from linviz.solver.active_set import solve_active
from linviz.solver.linear_algebra import positive_definite_inverse

_ROUNDING = 1e-14  # of a sum of products, relative to the sum of their sizes
_ADMITTED = 1e-10  # how far a column's correlation must pass l1, relative to l1, for the search to try it
_FEASIBLE = 1e-7  # and how far it may in the check
_GAP = 1e-9  # relative to the objective
_FEW_COLUMNS = 32
_GUESSES = 8
_CANCELLING = 1e3  # beside the targets, terms this large leave the normal equations too few digits
_FIRST_BATCH = 8
_STEP_LENGTHS = 0.5 ** np.arange(6)
_RAY = 1e-30  # a goal this many times further than the first zero only shows a direction


class LassoFit(NamedTuple):
    weights: Floats  # exactly 0 where the penalty removes them
    residuals: Floats  # targets − root·weights, accurate even where that difference cancels
    converged: bool  # by `is_optimal`


def fit_lasso(
    root: Floats,
    targets: Floats,
    l1: Floats,
    l2: Floats | None = None,
    *,
    start: Floats | None = None,
    callback: Callable[[Floats], None] | None = None,
) -> LassoFit:
    """Minimise the objective for an (m, p) root, (m,) targets and (p,) penalties, from any start.

    The callback hears the best weights so far before each step, and cancels by raising.
    """
    l2 = np.zeros_like(l1) if l2 is None else l2
    if len(l1) <= len(root) and (guess := _guess(root, targets, l1, l2, start)) is not None:
        residuals = targets - root.dot(guess)
        if is_optimal(root, targets, l1, l2, guess, residuals):
            return LassoFit(guess, residuals, True)
    weights, residuals = _search(root, targets, l1, l2, start, callback)
    return LassoFit(weights, residuals, bool(is_optimal(root, targets, l1, l2, weights, residuals)))


def lasso_path(
    root: Floats,
    targets: Floats,
    l1: Floats,
    l2: Floats | None = None,
    *,
    callback: Callable[[Floats], None] | None = None,
) -> tuple[Floats, Mask]:
    """The (count, p) weights for each row of a (count, p) `l1`, and whether each passed `is_optimal`.

    While the signs stay the same the weights are linear in l1, so one factorisation serves a whole run of
    rows. That is quickest where the rows fall from the strongest penalty to the weakest.
    """
    l2 = np.zeros(l1.shape[1]) if l2 is None else l2
    weights, residuals = np.zeros_like(l1), np.zeros((len(l1), len(root)))
    row = 0
    while row < len(l1):
        found, residuals[row] = _search(root, targets, l1[row], l2, weights[row - 1], callback)
        weights[row], active = found, found != 0
        row += 1
        signs, ahead = np.sign(found[active]), l1[row:]
        solved, left = solve_active(root[:, active], targets, l2[active], ahead[:, active] * signs)
        holds = (solved * signs > 0).all(axis=1)
        holds &= (np.abs(left.dot(root[:, ~active])) <= ahead[:, ~active]).all(axis=1)
        run = int(np.logical_and.accumulate(holds).sum())
        weights[row : row + run, active], residuals[row : row + run] = solved[:run], left[:run]
        row += run
    return weights, is_optimal(root, targets, l1, l2, weights, residuals)


def is_optimal(
    root: Floats, targets: Floats, l1: Floats, l2: Floats, weights: Floats, residuals: Floats
) -> Mask:
    """Whether the duality gap between some weights and a dual point, the residuals, is negligible.

    Neither is trusted. `l1`, `weights` and `residuals` may have a leading axis of several problems.
    """
    sizes, largest = np.abs(root), np.abs(targets).max(initial=0)
    correlations = residuals.dot(root) - l2 * weights
    noise = np.abs(residuals).dot(sizes) + largest * sizes.sum(axis=0) * (l1 == 0)
    allowance = _FEASIBLE * l1 + 10 * _ROUNDING * noise
    feasible = np.abs(correlations) <= l1 + allowance
    complementary = (weights == 0) | (correlations * np.sign(weights) >= l1 - allowance)
    primal = _objective(residuals, weights, l1, l2)
    dual = residuals.dot(targets) - _objective(residuals, weights, 0 * l1, l2)
    closed = np.abs(primal - dual) <= _GAP * primal + _ROUNDING * largest * np.abs(targets).sum()
    # The objective was taken at the residuals as given, so they must be the weights' own but for rounding.
    misfit = np.abs(targets - weights.dot(root.T) - residuals)
    misfit = np.maximum(misfit - 10 * _ROUNDING * (np.abs(weights).dot(sizes.T) + largest), 0)
    consistent = np.vecdot(misfit, misfit) <= _GAP**2 * primal
    optimal: Mask = (feasible & complementary).all(axis=-1) & closed & consistent
    return optimal


def _objective(residuals: Floats, weights: Floats, l1: Floats, l2: Floats) -> Floats:
    squares = np.vecdot(residuals, residuals) + (weights * weights).dot(l2)
    value: Floats = squares / 2 + np.vecdot(np.abs(weights), l1)
    return value


def _guess(root: Floats, targets: Floats, l1: Floats, l2: Floats, start: Floats | None) -> Floats | None:
    """The answer of `guess_signs`, unless it found none or its terms cancel. It still needs the check."""
    gram = root.T.dot(root)
    gram.flat[:: len(l2) + 1] += l2
    weights, settled = guess_signs(gram, targets.dot(root), l1, start)
    cancels = np.square(weights).dot(gram.diagonal()) > _CANCELLING**2 * targets.dot(targets)
    return weights if settled and not cancels else None


@np.errstate(all="ignore")
def guess_signs(gram: Floats, moments: Floats, l1: Floats, start: Floats | None) -> tuple[Floats, Mask]:
    """Minimise ½ wᵀ·gram·w − moments·w + Σ l1·|w|, and say whether the signs settled.

    It solves the normal equations, and changes every doubtful sign at once (a primal-dual active-set method).
    That usually ends in a step or two, but may cycle. The arrays may have a leading axis of several problems.
    """
    slopes = last = moments * np.nan
    identity = np.eye(l1.shape[-1])
    try:
        inverse = positive_definite_inverse(gram)
        weights = np.vecdot(inverse, moments[..., None, :]) if start is None else start
        curvatures = np.reciprocal(
            inverse.diagonal(axis1=-2, axis2=-1)
        )  # along a weight, if the others follow
        for _ in range(_GUESSES):
            pulls = moments - np.vecdot(gram, weights[..., None, :]) + curvatures * weights
            active = np.abs(pulls) >= l1
            slopes, last = np.copysign(l1, pulls) * active, slopes
            if not np.count_nonzero(slopes != last):
                break
            system = np.where(active[..., None] & active[..., None, :], gram, identity)
            weights = np.linalg.solve(system, ((moments - slopes) * active)[..., None])[..., 0]
    except np.linalg.LinAlgError:
        return moments * np.nan, np.zeros(moments.shape[:-1], dtype=bool)
    return np.asarray(weights, np.float64), np.logical_and.reduce(slopes == last, axis=-1)


def _search(
    root: Floats,
    targets: Floats,
    l1: Floats,
    l2: Floats,
    start: Floats | None,
    callback: Callable[[Floats], None] | None,
) -> tuple[Floats, Floats]:
    """Solve with the signs fixed; drop the weights that would change sign, or else admit more columns."""
    sizes, limits = np.abs(root), l1 * (1 + _ADMITTED)
    lengths = np.sqrt(np.vecdot(root.T, root.T) + l2)
    if start is None and len(l1) <= min(len(root), _FEW_COLUMNS):
        start = solve_active(root, targets, l2, np.zeros((1, len(l1))))[0][0]  # most of its signs are right
    weights = np.zeros(len(l1)) if start is None else np.where(lengths > 0, start, 0.0)
    signs, residuals = np.sign(weights), targets
    most_active = len(root) + int(np.count_nonzero(l2))
    batch, visits = _FIRST_BATCH, Counter[bytes]()
    for _ in range(100 + 50 * len(l1)):
        if callback:
            callback(weights.copy())
        active = signs.nonzero()[0]
        columns, held = root[:, active], signs[active]
        (solved,), (residuals,) = solve_active(columns, targets, l2[active], (l1[active] * held)[None])
        flipped = solved * held <= 0
        if flipped.any():
            refused = flipped & (weights[active] == 0)
            if refused.any():
                signs[active[refused]] = 0
                batch = max(batch // 2, 1)
            else:
                weights[active] = _step(columns, targets, l1[active], l2[active], weights[active], solved)
                signs = np.sign(weights)
            continue
        weights[active] = solved
        correlations = residuals.dot(root)
        excess = np.abs(correlations) - limits - _ROUNDING * np.abs(residuals).dot(sizes)
        excess[active] = 0
        wanting = (excess > 0).nonzero()[0]
        if not len(wanting):
            break
        # The objective falls at every step, so only rounding brings a set of signs back.
        pattern = signs.astype(np.int8).tobytes()
        visits[pattern] += 1
        if visits[pattern] > 2:
            break
        batch = 1 if visits[pattern] > 1 else max(min(2 * batch, most_active - len(active)), 1)
        admitted = wanting[np.argsort(-excess[wanting] / lengths[wanting], kind="stable")[:batch]]
        signs[admitted] = np.sign(correlations[admitted])
    return weights, residuals


def _step(columns: Floats, targets: Floats, l1: Floats, l2: Floats, weights: Floats, goal: Floats) -> Floats:
    """Move towards the goal until a weight reaches 0, or further with weights held at 0 if that is better."""
    crossings = np.divide(weights, weights - goal, out=np.ones_like(goal), where=weights * goal < 0)
    crossings[(weights * goal > 0) | (weights == 0)] = np.inf
    first = crossings.min()
    further = _STEP_LENGTHS[first < _STEP_LENGTHS] if first > _RAY else []
    shares = np.append(first, further)[:, None]
    trials = np.where(shares < crossings, weights + shares * (goal - weights), 0.0)
    best: Floats = trials[_objective(targets - trials.dot(columns.T), trials, l1, l2).argmin()]
    return best
