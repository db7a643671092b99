"""Logistic regression: min Σ v·log loss + penalty, with softmax for three or more classes."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats
from linviz.solver.coding import probabilities
from linviz.solver.context import FitContext, Solution, Uncertainty
from linviz.solver.descent import descend, retrace
from linviz.solver.errors import SolverError
from linviz.solver.finishing import flattened, solution_at, with_absent_classes
from linviz.solver.lasso_models import log_loss_lasso, log_loss_lasso_steps
from linviz.solver.likelihood import Likelihood, Softmax
from linviz.solver.losses import CROSS_ENTROPY, LOG
from linviz.solver.model import OPTIMIZERS, SMOOTH_OPTIONS, Model
from linviz.solver.newton import CLEAR_MARGIN, Iterate, iterates, minimise
from linviz.solver.search import ESCAPED, Found, confirmed, likelihood
from linviz.solver.settings import Settings
from linviz.solver.whitening import Whitening, whiten

MAX_SOFTMAX_WEIGHTS = 4000

_STAND_INS = [float(f"1e-{k}") for k in (2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 26, 32, 40, 50, 70, 100, 140)]
_FAINT = 1e-12
_MODEST = 300.0  # coordinates beyond this are a worse start than none
_MAX_SHOWN_STEPS = 25
_WARM_STEPS = 12
_WARM_SETTLED = 1e-3  # on a loose bound of the step: the error left in the weights is near 1e-8


class _Optimum(NamedTuple):
    settings: Settings
    whitening: Whitening
    point: Floats


class _NeededCare:
    """The plain search proved nothing, and is unlikely to after a small edit."""


class _StandIns(NamedTuple):
    runaway: Floats  # coefficients that showed the separation
    coefficients: list[Floats]  # the fit under each penalty that was tried


def solve(context: FitContext) -> Solution:
    if context.coding.per_class and np.prod(context.shape) > MAX_SOFTMAX_WEIGHTS:
        raise SolverError(
            f"Softmax would need {np.prod(context.shape):,} weights; the limit is {MAX_SOFTMAX_WEIGHTS:,}."
        )
    if context.earlier is not None and _is_faint(context.earlier[1]):
        context = replace(context, earlier=None)
    optimum = _optimum(context)
    if context.earlier is not None and _is_faint(optimum):
        optimum = _optimum(replace(context, earlier=None))
    if context.settings.optimizer == "exact":
        return optimum
    if context.settings.optimizer == "newton":
        return _newton_steps(context, optimum)
    return descend(context, optimum)


def _is_faint(solution: Solution) -> bool:
    """Under so faint a fallback, rounding decides where a search ends, so it must always start afresh."""
    return solution.fallback_penalty is not None and solution.fallback_penalty < _FAINT


def _optimum(context: FitContext) -> Solution:
    settings = context.settings
    if context.penalty.l1:
        return with_absent_classes(context, log_loss_lasso(context))
    found = _resumed_search(context)
    if found is None:
        whitening = whiten(context.design, settings.l2, settings.standardize)
        if not whitening.size:  # no intercept, and every point is at the origin
            return solution_at(np.zeros((*context.shape[:-1], 0)), whitening)
        objective = likelihood(context, whitening)
        found = _search(context, objective)
    objective, end = found
    if end.verdict != "optimum" and not settings.l2:
        if settings.optimizer != "exact":  # training needs only the verdict
            return Solution(np.zeros(context.shape), np.zeros(context.shape), "separable")
        return with_absent_classes(context, _stand_in(context, objective, end))

    whitening, errors = objective.whitening, None
    warm_start: object = None if objective.design is context.design else _NeededCare()
    if end.covariance is not None and not (settings.l2 or settings.balance):
        errors = Uncertainty(
            objective.through(whitening.to_user), objective.through(whitening.to_basis), end.covariance
        )
    if whitening.mild and all(context.class_totals) and not (settings.l2 and settings.standardize):
        warm_start = _Optimum(settings, whitening, end.point)
    solution = with_absent_classes(
        context, solution_at(objective.unfold(end.point), whitening, None, errors, warm_start, found.gap)
    )
    slopes = solution.coefficients[..., :-1]
    if (
        np.vdot(slopes, slopes) < 1e-12
        and all(context.class_totals)
        and context.design.is_unrelated(context.targets - 1 / len(context.class_totals))
    ):
        logs = np.log(context.class_totals)
        return flattened(
            context, solution, logs - logs.mean() if context.coding.per_class else logs[1] - logs[0]
        )
    return solution


def _resumed_search(context: FitContext) -> Found | None:
    """The optimum, found in the earlier fit's own coordinates, if the points have barely changed."""
    if context.earlier is None or not all(context.class_totals):
        return None
    basis, warm_start = context.earlier[0], context.earlier[1].warm_start
    if not (
        isinstance(warm_start, _Optimum)
        and warm_start.settings == context.settings
        and basis.same_as(context.design.basis)
    ):
        return None
    objective = likelihood(context, warm_start.whitening)
    run = iterates(
        objective, warm_start.point, testing=not context.settings.l2, settled=_WARM_SETTLED, white=False
    )
    *_, end = islice(run, _WARM_STEPS)
    # A modest inverse Hessian shows that the old coordinates still suit the points.
    if end.covariance is None or not np.vdot(end.covariance, end.covariance) < 1e12:
        return None
    found = Found(objective, end)
    return found if found.proved else None


def _warm_end(context: FitContext, objective: Likelihood) -> Iterate | None:
    """Newton's end from where the earlier search ended, if it soon comes to a verdict."""
    if context.earlier is None or not all(context.class_totals):
        return None
    warm_start = context.earlier[1].warm_start
    warm = context.carried_over(warm_start.runaway) if isinstance(warm_start, _StandIns) else context.warm
    if warm is None:
        return None
    run = iterates(objective, objective.locate(warm), testing=not context.settings.l2)
    *_, end = islice(run, _WARM_STEPS)
    return None if end.verdict in ("moving", "stalled") else end


def _search(context: FitContext, objective: Likelihood) -> Found:
    settings = context.settings
    if (
        context.earlier
        and isinstance(context.earlier[1].warm_start, _NeededCare)
        and context.design.has_far_points
    ):
        skipped = Found(objective, Iterate(objective.first_guess(), "stalled"))
        if (found := confirmed(context, skipped, settings.l2, settings.standardize)).proved:
            return found
    end = _warm_end(context, objective) or minimise(
        objective, objective.first_guess(), testing=not settings.l2
    )
    return confirmed(context, Found(objective, end), settings.l2, settings.standardize)


def _stand_in(context: FitContext, unpenalised: Likelihood, end: Iterate) -> Solution:
    """The fit under the largest fallback penalty that leaves every separable point on its own side.

    If rounding lets none do so, it is the one that comes nearest.
    """
    whole = end.verdict == "separated"
    separable = True if whole else unpenalised.margins(end.point) > ESCAPED
    warm_start = context.earlier[1].warm_start if context.earlier and all(context.class_totals) else None
    earlier = warm_start.coefficients if isinstance(warm_start, _StandIns) else []
    runaway = unpenalised.coefficients(end.point)
    guess = runaway if whole and np.abs(end.point).max() < _MODEST else None
    tried: list[Solution] = []
    misplaced: list[int] = []
    for rung, strength in enumerate(_STAND_INS):
        context.progress(rung / len(_STAND_INS))
        objective = likelihood(context, whiten(context.design, strength, standardize=True))
        warm = context.carried_over(earlier[rung]) if rung < len(earlier) else None
        found = Found(objective, _penalised_optimum(objective, warm, guess))
        if context.design.has_far_points:
            found = confirmed(context, found, strength, standardize=True)
        objective, point = found.objective, found.end.point
        tried.append(solution_at(objective.unfold(point), objective.whitening))
        misplaced.append(int(np.count_nonzero(separable & ~(objective.margins(point) > CLEAR_MARGIN))))
        if not misplaced[-1]:
            break
        guess = tried[-1].coefficients

    best = misplaced.index(min(misplaced))
    solution, strength = tried[best], _STAND_INS[best]
    # A whole separation is proved again at once from the fit itself, which keeps clear of the points.
    warm_start = _StandIns(solution.coefficients if whole else runaway, [each.coefficients for each in tried])
    return replace(
        solution,
        status="separable",
        message=_separation_message(context, end, strength),
        fallback_penalty=strength,
        warm_start=warm_start if all(context.class_totals) else None,
    )


def _separation_message(context: FitContext, end: Iterate, strength: float) -> str:
    if end.verdict == "separated":
        how = "The classes separate completely"
    elif end.verdict == "stalled":
        how = "Some of the points separate, or all but separate"
    elif context.coding.per_class:
        how = "Some classes separate from others"
    else:
        how = "The classes separate but for ties"
    return (
        f"{how}, so ever larger weights would fit ever better; "
        f"the fit shown has a small fallback penalty (λ = {strength:g} on standardised terms)."
    )


def _penalised_optimum(objective: Likelihood, warm: Floats | None, guess: Floats | None) -> Iterate:
    """The optimum from the earlier fit if that is quick, and otherwise from the guess."""
    if warm is not None:
        *_, end = islice(iterates(objective, objective.locate(warm), testing=False), 2 * _WARM_STEPS)
        if end.verdict == "optimum":
            return end
    start = objective.first_guess() if guess is None else objective.locate(guess)
    return minimise(objective, start, testing=False)


def _newton_steps(context: FitContext, optimum: Solution) -> Solution:
    """Newton's method from the task's start, with every step recorded."""
    settings = context.settings
    if context.penalty.l1:
        parameters = list(islice(log_loss_lasso_steps(context), settings.epochs))
        return retrace(
            context, [each @ context.design.basis.from_user.T for each in parameters], parameters, optimum
        )
    whitening = whiten(context.design, settings.l2, settings.standardize)
    objective = (
        Softmax(context.design, whitening, context.targets)
        if context.coding.per_class
        else likelihood(context, whitening)
    )
    points = []
    if len(objective.penalty):
        start = context.start @ context.design.basis.from_user.T
        point = objective.locate(start)
        if settings.l2:  # `locate` then only comes near, and the steps on show must begin at the start
            point = objective.fold(np.asarray(np.linalg.lstsq(whitening.to_basis, start.T)[0].T, np.float64))
        run = iterates(objective, point, testing=False)
        limit = min(settings.epochs, _MAX_SHOWN_STEPS) if optimum.status == "separable" else settings.epochs
        points = [objective.unfold(iterate.point) for iterate in islice(run, 1, limit + 1)]
    coefficients = [point @ whitening.to_basis.T for point in points]
    return retrace(context, coefficients, [point @ whitening.to_user.T for point in points], optimum)


MODEL = Model(
    name="logistic",
    title="Logistic regression",
    explanation="Turns a score into a probability, with the weights that make the true classes likeliest.",
    method="logistic",
    scale="probability",
    options=SMOOTH_OPTIONS | {"positive", "balance"},
    has_inference=True,
    optimizers=OPTIMIZERS,
    loss_name="log loss",
    loss=LOG,
    per_class_loss=CROSS_ENTROPY,
    coding=probabilities,
    solve=solve,
)
