"""The log loss under an L1 penalty, by proximal Newton."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats, Mask
from linviz.solver.context import FitContext, Solution
from linviz.solver.lasso_models import (
    equicorrelated,
    is_unique,
    lasso_solution,
    parameter_strengths,
    warm_started_lasso,
)
from linviz.solver.likelihood import Likelihood
from linviz.solver.linear_algebra import cholesky_root
from linviz.solver.newton_step import is_last
from linviz.solver.optimality import DualityGap
from linviz.solver.postprocessing import with_absent_classes
from linviz.solver.roots import in_raw_terms
from linviz.solver.search import make_likelihood
from linviz.solver.whitening import Whitening, whiten

_MAX_STEPS = 200
_HALVINGS = 60


class ProximalIterate(NamedTuple):
    """Where one step of proximal Newton ended."""

    parameters: Floats  # (scores, size)
    excess: float = math.inf  # a bound on the duality gap, after the last step
    tied: Mask | None = None


def proximal_newton(context: FitContext, likelihood: Likelihood, start: Floats) -> Iterator[ProximalIterate]:
    """Each step towards the least of an unpenalised likelihood plus the context's penalty.

    A step solves the lasso on the loss's quadratic model. As in `newton.py`, the slopes that it predicts are
    multipliers, which the lasso's own check shows to be feasible, and their gap is below the step's gain.
    """
    design, penalty = context.design, context.penalty_in_user_units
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
        theta: Floats = to_theta.dot(design.basis.expansion.of_coefficients(parameters).ravel())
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
        root, targets = in_raw_terms(factor.dot(to_theta), factor.dot(theta) + newton_step, design.basis)
        root = root[:, free.ravel()]
        found = warm_started_lasso(root, targets, l1, l2, parameters[free], lambda _: design.progress())
        ahead = np.zeros_like(parameters)
        ahead[free] = found.weights
        step = theta_of(ahead - parameters)
        max_change = float(np.abs(likelihood.coefficients(step)).sum())  # bounds the change of any score
        if not design.has_far_points:
            max_change = min(max_change, math.sqrt(step.dot(step)) * design.longest_whitened_row)
        if is_last(max_change, last_change):
            tied = np.zeros_like(free)
            tied[free] = equicorrelated(root, found, l1)
            gain = float(step.dot(here.hessian).dot(step))
            gap = DualityGap(gain if found.converged else math.inf, design.total_weight)
            if design.has_far_points:  # their scores magnify the rounding in θ
                gap = gap.as_shown(abs(_loss_as_shown(context, ahead) - likelihood.value(theta_of(ahead))))
            yield ProximalIterate(ahead, gap.excess, tied)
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
        yield ProximalIterate(parameters)


def _loss_as_shown(context: FitContext, parameters: Floats) -> float:
    """The summed loss of some (scores, size) parameters, without going through whitened coordinates."""
    basis = context.design.basis
    identity = np.eye(basis.size)
    likelihood = make_likelihood(context, Whitening(identity, identity, basis.to_user, well_conditioned=True))
    return likelihood.value(likelihood.fold(basis.expansion.of_coefficients(parameters)).ravel())


def log_loss_lasso(context: FitContext) -> Solution:
    """The lasso or elastic net for logistic or softmax regression, on the classes that have rows."""
    design, totals = context.design, np.array(context.class_totals)
    scores = np.count_nonzero(totals) if context.coding.per_class else 1
    end = ProximalIterate(np.zeros((scores, design.basis.size)))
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
    # Training gives a score even to a class without rows.
    likelihood = _likelihood(replace(context, class_totals=[1.0] * len(context.class_totals)))
    if likelihood.whitening.size:
        for step in proximal_newton(context, likelihood, context.start):
            yield _centred_intercepts(context, step.parameters)


def _likelihood(context: FitContext) -> Likelihood:
    """The log loss with no penalty, in coordinates that suit the bulk of the points."""
    whitening = whiten(context.design.bulk)
    return make_likelihood(
        context, replace(whitening, well_conditioned=False) if context.design.has_far_points else whitening
    )


def _centred_intercepts(context: FitContext, parameters: Floats) -> Floats:
    """A step's parameters in a solution's shape, with softmax's intercepts summing to 0."""
    if not context.coding.per_class:
        return parameters.ravel()
    return np.column_stack([parameters[:, :-1], parameters[:, -1] - parameters[:, -1].mean()])


def _starts(context: FitContext, likelihood: Likelihood, zeros: Floats) -> Iterator[Floats]:
    """The earlier fit, a guess from least squares, and zero, each in case those before it fail."""
    if context.warm is not None and all(context.class_totals) and context.earlier is not None:
        yield context.earlier[1].parameters
    if not (context.coding.per_class or context.design.has_far_points or context.design.is_wide):
        yield likelihood.whitening.to_user.dot(likelihood.initial_guess())
    yield zeros


def _from_basis(context: FitContext, likelihood: Likelihood) -> Floats:
    """The matrix that takes every score's coefficients in the basis to the likelihood's θ."""
    whitening, design = likelihood.whitening, context.design.bulk
    if whitening.well_conditioned:
        locate = design.gram.dot(whitening.transform)
    else:
        locate = design.root.T.dot(design.root.dot(whitening.transform))
    return likelihood.through(locate).reshape(-1, likelihood.size).T


def _log_loss_solution(context: FitContext, end: ProximalIterate, gap: DualityGap) -> Solution:
    unique = end.tied is None or is_unique(context, end.parameters, end.tied)
    if end.tied is not None and context.coding.per_class and not context.penalty.l2:
        # Adding one number to a term's weight in every class changes no probability.
        unique = unique and not (end.tied[:, :-1].all(axis=0) & end.parameters[:, :-1].any(axis=0)).any()
    return with_absent_classes(
        context, lasso_solution(context, _centred_intercepts(context, end.parameters), gap, unique)
    )
