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
from linviz.solver.likelihood import Likelihood, Softmax
from linviz.solver.losses import CROSS_ENTROPY, LOG
from linviz.solver.model import OPTIMIZERS, SMOOTH_OPTIONS, Model
from linviz.solver.newton import Iterate, iterates, minimise
from linviz.solver.newton_step import CLEAR_MARGIN
from linviz.solver.postprocessing import intercept_only, solution_at, with_absent_classes
from linviz.solver.proximal_newton import log_loss_lasso, log_loss_lasso_steps
from linviz.solver.row_space import solve_in_row_space
from linviz.solver.search import SEPARATED_MARGIN, SearchResult, make_likelihood, refine, search_by_qr
from linviz.solver.settings import Settings
from linviz.solver.whitening import Whitening, whiten

MAX_SOFTMAX_WEIGHTS = 4000

_FALLBACK_PENALTIES = [
    float(f"1e-{k}") for k in (2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 26, 32, 40, 50, 70, 100, 140)
]
_TINY_PENALTY = 1e-12
_MAX_START = 300.0  # coordinates beyond this are a worse start than none
_BLURRED_COVARIANCE = 1e9  # in whitened coordinates; a Hessian this flat leaves it fewer than seven digits
_MAX_SHOWN_STEPS = 25
_WARM_STEPS = 12
_WARM_TOLERANCE = 1e-3  # on a loose bound of the step: the error left in the weights is near 1e-8


class _Optimum(NamedTuple):
    settings: Settings
    whitening: Whitening
    theta: Floats
    by_qr: bool  # plain Newton proved nothing, and is unlikely to after a small edit


class _FallbackFits(NamedTuple):
    separating: Floats  # coefficients that showed the separation
    coefficients: list[Floats]  # the fit under each penalty that was tried
    exact: bool  # whether Newton's method ended at each one's optimum


def solve(context: FitContext) -> Solution:
    if context.coding.per_class and np.prod(context.shape) > MAX_SOFTMAX_WEIGHTS:
        raise SolverError(
            f"Softmax would need {np.prod(context.shape):,} weights; the limit is {MAX_SOFTMAX_WEIGHTS:,}."
        )
    if context.earlier is not None and _has_faint_fallback(context.earlier[1]):
        context = replace(context, earlier=None)
    optimum = _optimum(context)
    if context.earlier is not None and _has_faint_fallback(optimum):
        optimum = _optimum(replace(context, earlier=None))
    if context.settings.optimizer == "exact":
        return optimum
    if context.settings.optimizer == "newton":
        return _newton_steps(context, optimum)
    return descend(context, optimum)


def _has_faint_fallback(solution: Solution) -> bool:
    """Under so faint a fallback, rounding decides where a search ends, so it must always start afresh."""
    fits = solution.warm_start
    return solution.fallback_penalty is not None and (
        solution.fallback_penalty < _TINY_PENALTY or (isinstance(fits, _FallbackFits) and not fits.exact)
    )


def _optimum(context: FitContext) -> Solution:
    return log_loss_lasso(context) if context.penalty.l1 else solve_in_row_space(context, _smooth_optimum)


def _smooth_optimum(context: FitContext) -> Solution:
    settings = context.settings
    found = _resumed_search(context)
    if found is None:
        whitening = whiten(context.design, settings.l2, settings.standardize)
        if not whitening.size:  # no intercept, and every point is at the origin
            return solution_at(np.zeros((*context.shape[:-1], 0)), whitening)
        likelihood = make_likelihood(context, whitening)
        found = _search(context, likelihood)
    likelihood, end = found
    if end.state != "optimum" and not settings.l2:
        if settings.optimizer != "exact":  # training needs only the status
            return Solution(np.zeros(context.shape), np.zeros(context.shape), "separable")
        return with_absent_classes(context, _fallback_fit(context, likelihood, end))

    whitening, errors = likelihood.whitening, None
    warm_start, by_qr = None, likelihood.design is not context.design
    if end.covariance is not None and not (settings.l2 or settings.balance):
        errors = _uncertainty(likelihood, end.theta, end.covariance)
    if (
        (whitening.well_conditioned or (by_qr and whitening.full_rank))
        and all(context.class_totals)
        and not (settings.l2 and settings.standardize)
    ):
        warm_start = _Optimum(settings, whitening, end.theta, by_qr)
    solution = with_absent_classes(
        context, solution_at(likelihood.unfold(end.theta), whitening, None, errors, warm_start, found.gap)
    )
    slopes = solution.coefficients[..., :-1]
    if (
        np.vdot(slopes, slopes) < 1e-12
        and all(context.class_totals)
        and context.design.is_unrelated(context.targets - 1 / len(context.class_totals))
    ):
        logs = np.log(context.class_totals)
        return intercept_only(
            context, solution, logs - logs.mean() if context.coding.per_class else logs[1] - logs[0]
        )
    return solution


def _uncertainty(likelihood: Likelihood, theta: Floats, covariance: Floats) -> Uncertainty:
    if np.vdot(covariance, covariance) > _BLURRED_COVARIANCE**2:  # the Hessian's root keeps twice the digits
        inverse = np.linalg.inv(likelihood.hessian_root(theta))
        covariance = inverse @ inverse.T
    whitening = likelihood.whitening
    return Uncertainty(
        likelihood.through(whitening.to_user), likelihood.through(whitening.to_basis), covariance
    )


def _resumed_search(context: FitContext) -> SearchResult | None:
    """The optimum, found in the earlier fit's own coordinates, if the points have barely changed."""
    if context.earlier is None or not all(context.class_totals):
        return None
    basis, warm_start = context.earlier[0], context.earlier[1].warm_start
    if not (isinstance(warm_start, _Optimum) and warm_start.settings == context.settings):
        return None
    if warm_start.by_qr and basis.scales == context.design.basis.scales:
        whitening = warm_start.whitening.changed_by(context.design.basis.coefficients_from(basis))
        found = search_by_qr(context, whitening, warm_start.theta, _WARM_STEPS)
    elif not basis.same_as(context.design.basis):
        return None
    else:
        likelihood = make_likelihood(context, warm_start.whitening)
        run = iterates(
            likelihood,
            warm_start.theta,
            detect_separation=not context.settings.l2,
            tolerance=_WARM_TOLERANCE,
            whitened=False,
        )
        *_, end = islice(run, _WARM_STEPS)
        found = SearchResult(likelihood, end)
    # A modest inverse Hessian shows that the old coordinates still suit the points.
    covariance = found.end.covariance
    return (
        found if covariance is not None and np.vdot(covariance, covariance) < 1e12 and found.proved else None
    )


def _warm_end(context: FitContext, likelihood: Likelihood) -> Iterate | None:
    """Newton's end from where the earlier search ended, if it soon comes to an end."""
    if context.earlier is None or not all(context.class_totals):
        return None
    warm_start = context.earlier[1].warm_start
    warm = (
        context.carried_over(warm_start.separating) if isinstance(warm_start, _FallbackFits) else context.warm
    )
    if warm is None:
        return None
    run = iterates(likelihood, likelihood.locate(warm), detect_separation=not context.settings.l2)
    *_, end = islice(run, _WARM_STEPS)
    return None if end.state in ("moving", "stalled") else end


def _search(context: FitContext, likelihood: Likelihood) -> SearchResult:
    settings = context.settings
    warm_start = context.earlier and context.earlier[1].warm_start
    if isinstance(warm_start, _Optimum) and warm_start.by_qr and context.design.has_far_points:
        skipped = SearchResult(likelihood, Iterate(likelihood.initial_guess(), "stalled"))
        if (found := refine(context, skipped, settings.l2, settings.standardize)).proved:
            return found
    end = _warm_end(context, likelihood) or minimise(
        likelihood, likelihood.initial_guess(), detect_separation=not settings.l2
    )
    return refine(context, SearchResult(likelihood, end), settings.l2, settings.standardize)


def _fallback_fit(context: FitContext, unpenalised: Likelihood, end: Iterate) -> Solution:
    """The fit under the largest fallback penalty that leaves every separable point on its own side.

    If rounding lets none do so, it is the one that comes nearest.
    """
    whole = end.state == "separated"
    separable = True if whole else unpenalised.margins(end.theta) > SEPARATED_MARGIN
    warm_start = context.earlier[1].warm_start if context.earlier and all(context.class_totals) else None
    earlier = warm_start.coefficients if isinstance(warm_start, _FallbackFits) else []
    separating = unpenalised.coefficients(end.theta)
    guess = separating if whole and np.abs(end.theta).max() < _MAX_START else None
    tried: list[Solution] = []
    misplaced: list[int] = []
    exact = True
    for index, strength in enumerate(_FALLBACK_PENALTIES):
        context.progress(index / len(_FALLBACK_PENALTIES))
        likelihood = make_likelihood(context, whiten(context.design, strength, standardize=True))
        warm = context.carried_over(earlier[index]) if index < len(earlier) else None
        found = SearchResult(likelihood, _penalised_optimum(likelihood, warm, guess))
        if context.design.has_far_points:
            found = refine(context, found, strength, standardize=True)
        likelihood, theta, exact = found.likelihood, found.end.theta, exact and found.end.state == "optimum"
        tried.append(solution_at(likelihood.unfold(theta), likelihood.whitening))
        misplaced.append(int(np.count_nonzero(separable & ~(likelihood.margins(theta) > CLEAR_MARGIN))))
        if not misplaced[-1]:
            break
        guess = tried[-1].coefficients

    best = misplaced.index(min(misplaced))
    solution, strength = tried[best], _FALLBACK_PENALTIES[best]
    # A whole separation is proved again at once from the fit itself, which keeps clear of the points.
    warm_start = _FallbackFits(
        solution.coefficients if whole else separating, [each.coefficients for each in tried], exact
    )
    return replace(
        solution,
        status="separable",
        message=_separation_message(context, end, strength),
        fallback_penalty=strength,
        warm_start=warm_start if all(context.class_totals) else None,
    )


def _separation_message(context: FitContext, end: Iterate, strength: float) -> str:
    if end.state == "separated":
        how = "The classes separate completely"
    elif end.state == "stalled":
        how = "Some of the points separate, or all but separate"
    elif context.coding.per_class:
        how = "Some classes separate from others"
    else:
        how = "The classes separate but for ties"
    return (
        f"{how}, so ever larger weights would fit ever better; "
        f"the fit shown has a small fallback penalty (λ = {strength:g} on standardised terms)."
    )


def _penalised_optimum(likelihood: Likelihood, warm: Floats | None, guess: Floats | None) -> Iterate:
    """The optimum from the earlier fit if that is quick, and otherwise from the guess."""
    if warm is not None:
        *_, end = islice(
            iterates(likelihood, likelihood.locate(warm), detect_separation=False), 2 * _WARM_STEPS
        )
        if end.state == "optimum":
            return end
    start = likelihood.initial_guess() if guess is None else likelihood.locate(guess)
    return minimise(likelihood, start, detect_separation=False)


def _newton_steps(context: FitContext, optimum: Solution) -> Solution:
    """Newton's method from the settings' start, with every step recorded."""
    settings = context.settings
    if context.penalty.l1:
        parameters = list(islice(log_loss_lasso_steps(context), settings.epochs))
        return retrace(
            context, [each @ context.design.basis.from_user.T for each in parameters], parameters, optimum
        )
    whitening = whiten(context.design, settings.l2, settings.standardize)
    likelihood = (
        Softmax(context.design, whitening, context.targets)
        if context.coding.per_class
        else make_likelihood(context, whitening)
    )
    points = []
    if likelihood.size:
        start = context.start @ context.design.basis.from_user.T
        theta = likelihood.locate(start)
        if settings.l2:  # `locate` then only comes near, and the steps on show must begin at the start
            theta = likelihood.fold(np.asarray(np.linalg.lstsq(whitening.to_basis, start.T)[0].T, np.float64))
        run = iterates(likelihood, theta, detect_separation=False)
        limit = min(settings.epochs, _MAX_SHOWN_STEPS) if optimum.status == "separable" else settings.epochs
        points = [likelihood.unfold(iterate.theta) for iterate in islice(run, 1, limit + 1)]
    coefficients = [theta @ whitening.to_basis.T for theta in points]
    return retrace(context, coefficients, [theta @ whitening.to_user.T for theta in points], optimum)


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
