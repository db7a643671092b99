"""Fits under an L1 penalty: the squared error directly, and the log loss by proximal Newton.

The penalty is not smooth, so these work on the user's own weights, where its zeros are exact.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats, Mask
from linviz.solver.basis import EPSILON
from linviz.solver.context import FitContext, Solution
from linviz.solver.design import Design, cholesky_root
from linviz.solver.lasso import LassoFit, fit_lasso
from linviz.solver.likelihood import Likelihood
from linviz.solver.newton import ROUNDING_STEP, STEP_TOLERANCE
from linviz.solver.optimality import DualityGap
from linviz.solver.penalty import Penalty
from linviz.solver.roots import in_raw_terms, squared_error_root
from linviz.solver.search import make_likelihood
from linviz.solver.whitening import whiten

_MAX_STEPS = 200
_HALVINGS = 60
_TIED = 1e-7  # how near l1 a column's correlation is when the column could join at no cost


def parameter_strengths(penalty: Penalty, size: int) -> tuple[Floats, Floats]:
    """The l1 and the l2 of each of a score's `size` parameters, of which the last is the intercept."""
    both = np.zeros((2, size))
    both[0, :-1], both[1, :-1] = penalty.l1_strengths(size - 1), np.square(penalty.l2_roots(size - 1))
    return both[0], both[1]


def squared_error_lasso(context: FitContext) -> Solution:
    """The lasso or elastic net for one score, or for each class's score apart."""
    design, size = context.design, context.design.basis.size
    level = design.mean(context.targets) * design.intercept
    root, targets = squared_error_root(design, context.targets - level)
    free = slice(None if design.intercept else -1)
    l1, l2 = parameter_strengths(context.penalty_in_user_units, size)
    starts = None if context.earlier is None else context.earlier[1].parameters.reshape(-1, size)
    parameters, tied = np.zeros((targets.shape[1], size)), np.zeros((targets.shape[1], size), dtype=bool)
    converged = True
    for score, wanted in enumerate(targets.T):
        start = None if starts is None else starts[score, free]
        found = _resumed(root[:, free], wanted, l1[free], l2[free], start, design)
        parameters[score, free], converged = found.weights, converged and found.converged
        tied[score, free] = _tied(root[:, free], found, l1[free])
    # Rounding the weights moves the scores, by more the more their terms cancel.
    blur = np.square(EPSILON * np.abs(parameters).dot(np.abs(root.T))).sum()
    gap = DualityGap(0.0 if converged else math.inf, float(np.vdot(targets, targets))).as_shown(blur)
    parameters[:, -1] += level
    return _solution(context, parameters.reshape(context.shape), gap, _is_unique(context, parameters, tied))


class Step(NamedTuple):
    """Where one step of proximal Newton ended."""

    parameters: Floats  # (scores, size)
    excess: float = math.inf  # a bound on the duality gap, after the last step
    tied: Mask | None = None


def proximal_newton(context: FitContext, likelihood: Likelihood, start: Floats) -> Iterator[Step]:
    """Each step towards the least of an unpenalised likelihood plus the context's penalty.

    A step solves the lasso on the loss's quadratic model. As in `newton.py`, the slopes that it predicts are
    multipliers, which the lasso's own check shows to be feasible, and their gap is below the step's gain.
    """
    design, penalty, from_user = context.design, context.penalty_in_user_units, context.design.basis.from_user
    parameters = start.reshape(-1, design.basis.size).copy()
    free = np.ones(parameters.shape, dtype=bool)
    free[:, -1] = design.intercept
    if context.coding.per_class:  # only the intercepts' differences matter, so the last is held at 0
        parameters[:, -1] -= parameters[-1, -1]
        free[-1, -1] = False
    l1, l2 = (
        np.broadcast_to(each, free.shape)[free] for each in parameter_strengths(penalty, design.basis.size)
    )
    to_theta = _from_basis(context, likelihood)

    def theta_of(parameters: Floats) -> Floats:
        theta: Floats = to_theta.dot(parameters.dot(from_user.T).ravel())
        return theta

    def value(parameters: Floats) -> float:
        return likelihood.value(theta_of(parameters)) + float(penalty.values(parameters[:, :-1]).sum())

    last_change = math.inf
    for _ in range(_MAX_STEPS):
        theta = theta_of(parameters)
        here = likelihood.derivatives(theta)
        factor = cholesky_root(here.hessian)
        if factor is None:
            factor = likelihood.hessian_root(theta)
        try:
            newton_step = np.linalg.solve(factor.T, here.negative_gradient)
        except np.linalg.LinAlgError:
            return
        if not np.isfinite(newton_step).all():
            return
        root, targets = in_raw_terms(factor.dot(to_theta), factor.dot(theta) + newton_step, from_user)
        root = root[:, free.ravel()]
        found = _resumed(root, targets, l1, l2, parameters[free], design)
        ahead = np.zeros_like(parameters)
        ahead[free] = found.weights
        step = theta_of(ahead - parameters)
        max_change = float(np.abs(likelihood.coefficients(step)).sum())  # bounds the change of any score
        if not design.has_far_points:
            max_change = min(max_change, math.sqrt(step.dot(step)) * design.longest_whitened_row)
        if max_change < STEP_TOLERANCE or last_change / 2 < max_change < ROUNDING_STEP:
            tied = np.zeros_like(free)
            tied[free] = _tied(root, found, l1)
            gain = float(step.dot(here.hessian).dot(step))
            yield Step(ahead, gain if found.converged else math.inf, tied)
            return
        if not max_change < 0.5:  # a shorter step always descends
            before = value(parameters)
            for _ in range(_HALVINGS):
                if value(ahead) <= before * (1 + 1e-15):
                    break
                ahead = (ahead + parameters) / 2
            else:
                return
        parameters, last_change = ahead, max_change
        yield Step(parameters)


def log_loss_lasso(context: FitContext) -> Solution:
    """The lasso or elastic net for logistic or softmax regression, on the classes that have rows."""
    design, totals = context.design, np.array(context.class_totals)
    scores = np.count_nonzero(totals) if context.coding.per_class else 1
    end = Step(np.zeros((scores, design.basis.size)))
    likelihood, gap = _likelihood(context), DualityGap(math.inf, design.total_weight)
    if not likelihood.whitening.size:  # no intercept, and every point is at the origin
        return _log_loss_solution(context, end, DualityGap(0.0, design.total_weight))
    for start in _starts(context, likelihood, end.parameters):
        for end in proximal_newton(context, likelihood, start):
            context.progress.offer(_log_loss_solution, context, end, gap)
        # Far points can drown a direction in which the others differ.
        rank_lost = design.has_far_points and not likelihood.whitening.full_rank
        gap = DualityGap(math.inf if rank_lost else end.excess, design.total_weight)
        if gap.closed:
            break
    return _log_loss_solution(context, end, gap)


def log_loss_lasso_steps(context: FitContext) -> Iterator[Floats]:
    """The parameters after each step of proximal Newton from the settings' start."""
    likelihood = _likelihood(
        replace(context, class_totals=[1.0] * len(context.class_totals))
    )  # of every class
    if likelihood.whitening.size:
        for step in proximal_newton(context, likelihood, context.start):
            yield _centred_intercepts(context, step.parameters)


def _likelihood(context: FitContext) -> Likelihood:
    """The log loss with no penalty, in coordinates that suit the bulk of the points."""
    whitening = whiten(_bulk(context.design))
    return make_likelihood(
        context, replace(whitening, well_conditioned=False) if context.design.has_far_points else whitening
    )


def _bulk(design: Design) -> Design:
    return design.shortened if design.has_far_points else design


def _centred_intercepts(context: FitContext, parameters: Floats) -> Floats:
    """A step's parameters in a solution's shape, with softmax's intercepts summing to 0."""
    if not context.coding.per_class:
        return parameters.ravel()
    return np.column_stack([parameters[:, :-1], parameters[:, -1] - parameters[:, -1].mean()])


def _starts(context: FitContext, likelihood: Likelihood, zeros: Floats) -> Iterator[Floats]:
    """The earlier fit, a guess from least squares, and zero, each in case those before it fail."""
    if context.warm is not None and all(context.class_totals) and context.earlier is not None:
        yield context.earlier[1].parameters
    if not (context.coding.per_class or context.design.has_far_points):
        yield likelihood.whitening.to_user.dot(likelihood.initial_guess())
    yield zeros


def _from_basis(context: FitContext, likelihood: Likelihood) -> Floats:
    """The matrix that takes every score's coefficients in the basis to the likelihood's point."""
    whitening, design = likelihood.whitening, _bulk(context.design)
    if whitening.well_conditioned:
        locate = design.gram.dot(whitening.transform)
    else:
        locate = design.root.T.dot(design.root.dot(whitening.transform))
    return likelihood.through(locate).reshape(-1, len(likelihood.penalty)).T


def _log_loss_solution(context: FitContext, end: Step, gap: DualityGap) -> Solution:
    unique = end.tied is None or _is_unique(context, end.parameters, end.tied)
    if end.tied is not None and context.coding.per_class and not context.penalty.l2:
        # Adding one number to a term's weight in every class changes no probability.
        unique = unique and not (end.tied[:, :-1].all(axis=0) & end.parameters[:, :-1].any(axis=0)).any()
    return _solution(context, _centred_intercepts(context, end.parameters), gap, unique)


def _resumed(
    root: Floats, targets: Floats, l1: Floats, l2: Floats, start: Floats | None, design: Design
) -> LassoFit:
    """The lasso from a start, or afresh if that start leads nowhere."""
    found = fit_lasso(root, targets, l1, l2, start=start, callback=lambda _: design.progress())
    return found if found.converged or start is None else _resumed(root, targets, l1, l2, None, design)


def _tied(root: Floats, found: LassoFit, l1: Floats) -> Mask:
    """The columns that have a weight, or could take one at no cost: the equicorrelation set."""
    tied: Mask = (found.weights != 0) | (np.abs(found.residuals.dot(root)) >= l1 * (1 - _TIED))
    return tied


def _is_unique(context: FitContext, parameters: Floats, tied: Mask) -> bool:
    """Whether each score's tied terms are linearly independent, so that no weight can pass between them."""
    design = context.design
    if context.penalty.l2 or not parameters[:, :-1].any() or design.rising_root is not None:
        return True
    if whiten(_bulk(design)).unique:
        return True
    columns = design.root.dot(design.basis.from_user)
    columns /= np.maximum(np.linalg.norm(columns, axis=0), 1e-300)
    return all(np.linalg.matrix_rank(columns[:, own], tol=1e-11) == own.sum() for own in tied if own.any())


def _solution(context: FitContext, parameters: Floats, gap: DualityGap, unique: bool) -> Solution:
    solution = Solution(parameters.dot(context.design.basis.from_user.T), parameters, gap=gap)
    if context.coding.classes and not parameters[..., :-1].any():
        message = "The lasso sets every weight to 0, so there is no boundary; a smaller λ may keep some."
        return replace(solution, status="no-boundary", message=message)
    if not unique:
        message = "Many weights fit equally well and bear the same lasso penalty; one such fit is shown."
        return replace(solution, status="not-unique", message=message)
    return solution
