"""Fitting a model to a prepared Problem."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from linviz.arrays import Floats
from linviz.progress import Progress, ProgressCallback, ignore_progress
from linviz.solver.basis import MAX_EXPONENT, Basis, extremes
from linviz.solver.coding import Coding
from linviz.solver.context import FitContext, Solution
from linviz.solver.design import Design
from linviz.solver.errors import SolverError
from linviz.solver.fitted_model import FittedModel
from linviz.solver.model import Model
from linviz.solver.models import model_named
from linviz.solver.objective import Objective
from linviz.solver.penalty import Penalty
from linviz.solver.postprocessing import verify_optimum, with_absent_classes
from linviz.solver.problem import Problem
from linviz.solver.settings import Settings

_BUFFER = 1024  # NumPy copies rows shorter than its buffer before it broadcasts, which triples the time
_NO_WEIGHT = "Every row has a weight of 0, so there is nothing to fit."


def validate(problem: Problem, settings: Settings) -> None:
    """Refuse a positive class, targets or a start that do not suit the data. `solve` passes over them."""
    model = model_named(settings.model)
    if settings.positive is None and settings.targets is None and settings.start is None:
        return
    settings = model.effective(settings)
    if settings.positive is not None and settings.positive not in problem.classes:
        raise SolverError(
            f"There is no class {settings.positive}. The classes are {', '.join(problem.classes)}."
        )
    coding = model.coding(problem.classes, settings)
    if settings.targets == "numbers" and len(problem.classes) > 1 and not coding.uses_own_numbers:
        raise SolverError(
            "The targets can be the classes' own numbers only with two classes whose names are numbers, "
            "the larger being the positive one."
        )
    if settings.start is not None:
        size = math.prod(coding.shape(problem.monomials(settings.degree).size))
        if len(settings.start) != size:
            raise SolverError(
                f"The start needs {size} numbers (weights, then intercept), not {len(settings.start)}."
            )


def solve(
    problem: Problem,
    settings: Settings,
    *,
    warm: FittedModel | None = None,
    on_progress: ProgressCallback = ignore_progress,
    on_offer: Callable[[Callable[[], FittedModel]], None] | None = None,
) -> FittedModel:
    """Fit a model, passing over the options that it lacks. Any thread may call this.

    `warm` may be any earlier fit. `on_progress` is called often with the fraction done, and cancels by
    raising. An iterative model calls `on_offer` as it goes, with a function that builds its best so far.

    `SolverError` is raised only past the limits on the number and size of the terms, and for row
    weights that the model does not take.
    """
    model = model_named(settings.model)
    _refuse_row_weights(model, problem)
    problem, rows = problem.without_zero_weights()
    used = model.effective(settings)
    coding = model.coding(problem.classes, used)
    objective = model.objective(coding, settings, problem)
    row_weights = objective.row_weights(problem)
    totals = coding.class_totals(problem.y, row_weights)
    if lack := _lack(problem, model, coding, totals):
        basis = Basis.raw(problem.monomials(used.degree))
        nothing = np.zeros(coding.shape(basis.size))
        solution = Solution(nothing, nothing, "needs-data", lack if rows is None or len(rows) else _NO_WEIGHT)
        return FittedModel(model, settings, coding, basis, solution, objective)
    if not model.is_classifier and max(map(abs, extremes(problem.y))) > 10.0**MAX_EXPONENT:
        raise SolverError(f"The target's values are too large: the limit is 1e{MAX_EXPONENT}.")

    def fitted(solution: Solution) -> FittedModel:
        penalty = context.penalty_in_user_units
        if solution.fallback_penalty:
            penalty = Penalty(l2=solution.fallback_penalty, scales=design.term_scales)
        means, scales = design.standardising if penalty.standardized else (None, None)
        minimised = Objective(
            solution.loss or objective.loss, penalty, objective.mean, objective.class_weights
        )
        if rows is not None:
            solution = solution.renumbered(rows)
        basis = solution.basis or design.basis
        return FittedModel(model, settings, coding, basis, solution, minimised, means, scales, problem.labels)

    progress = Progress(on_progress)
    with np.errstate(all="ignore"):
        np.setbufsize(_BUFFER)  # until the end of this block
        design = Design(problem.X, problem.monomials(used.degree), used.intercept, progress, row_weights)
        earlier = None
        if (
            warm is not None
            and warm.is_fitted
            and (warm.model, warm.coding, warm.basis.monomials) == (model, coding, design.basis.monomials)
        ):
            earlier = warm.basis, warm.solution
        context = FitContext(
            problem, used, coding, totals, objective.loss, objective.penalty, design, progress, earlier
        )
        if on_offer is not None:
            progress.on_offer = lambda make: on_offer(lambda: fitted(_in_full(context, make())))
        try:
            solution = verify_optimum(context, model.solve(context))
        finally:
            progress.on_offer = None  # a cycle of references would keep the design in memory
        if not math.isfinite(sum(solution.parameters.ravel().tolist())):
            raise SolverError(
                "The weights are too large to hold in these units. Use other units or a lower degree."
            )
        return fitted(solution)


def from_weights(weights: ArrayLike, intercept: float, problem: Problem, settings: Settings) -> FittedModel:
    """A straight, single-score fit of the settings' model with the given weights. Nothing is solved."""
    model = model_named(settings.model)
    settings = replace(settings, degree=1)
    coding = model.coding(problem.classes, settings)
    if coding.per_class:
        positive = settings.positive if settings.positive in problem.classes else problem.classes[-1]
        settings = replace(settings, positive=positive, targets=None)
        coding = model.coding(problem.classes, settings)
    used = model.effective(settings)
    problem, _ = problem.without_zero_weights()
    objective, means, scales = model.objective(coding, settings, problem), None, None
    if used.standardize and len(problem.X):
        design = Design(
            problem.X, problem.monomials(1), used.intercept, Progress(), objective.row_weights(problem)
        )
        means, scales = design.standardising
        objective = replace(objective, penalty=replace(objective.penalty, scales=scales))
    basis = Basis.raw(problem.monomials(1))
    nothing = Solution(np.zeros(basis.size), np.zeros(basis.size))
    blank = FittedModel(model, settings, coding, basis, nothing, objective, means, scales)
    return blank.with_parameters(weights, intercept)


def gradient(fit: FittedModel, problem: Problem) -> Floats:
    """The gradient that descent follows, weights then intercept: that of all but the L1 penalty.

    It is on standardised terms and divided by n where the settings say so.
    """
    settings, objective = fit.model.effective(fit.settings), fit.objective
    problem, _ = problem.without_zero_weights()
    terms, weights = fit.terms(problem.X), fit.weights
    if settings.standardize and fit.term_means is not None and fit.term_scales is not None:
        terms, weights = (terms - fit.term_means) / fit.term_scales, weights * fit.term_scales
        objective = replace(objective, penalty=replace(objective.penalty, scales=None))
    total = objective.gradient(
        fit.decision_function(problem.X), fit.targets(problem.y), terms, weights, problem
    )
    if not settings.intercept:
        total[..., -1] = 0.0
    return total


def _refuse_row_weights(model: Model, problem: Problem) -> None:
    """Passing over weights, as over an option, would fit other data than the user's."""
    if problem.counts is not None and "counts" not in model.row_weights:
        raise SolverError(
            f"The model {model.name} visits the rows one by one, so it takes no counts or trials."
        )
    if problem.sample_weight is not None and "sample_weight" not in model.row_weights:
        raise SolverError(f"The model {model.name} takes no precision weights; only linear regression does.")


def _in_full(context: FitContext, offer: Solution) -> Solution:
    """A search leaves out the classes that have no points."""
    return offer if offer.coefficients.shape == context.shape else with_absent_classes(context, offer)


def _lack(problem: Problem, model: Model, coding: Coding, totals: list[float]) -> str | None:
    """What to do next, if there is too little to fit."""
    if not len(problem.y):
        return "There are no points yet. Add some" + (" of two classes." if model.is_classifier else ".")
    if not model.is_classifier or sum(total > 0 for total in totals) > 1:
        return None
    if coding.positive is not None and len(coding.classes) > 2 and not totals[1]:
        return (
            f"The positive class, {coding.output_classes[1]}, has no points. Add one, or pick another class."
        )
    return "All the points are of one class. Add a point of another class."
