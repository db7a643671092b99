"""Every weight as a function of the strength of the lasso or the ridge penalty."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from linviz.arrays import Floats, Mask, batch_slices
from linviz.progress import Progress, ProgressCallback, ignore_progress, subtask_progress
from linviz.solver.active_set import solve_active
from linviz.solver.batch import BatchSolver, fits_per_batch
from linviz.solver.context import FitContext, Solution
from linviz.solver.design import Design
from linviz.solver.errors import SolverError
from linviz.solver.fitted_model import FittedModel
from linviz.solver.fitting import solve
from linviz.solver.lasso import fit_lasso, lasso_path
from linviz.solver.lasso_models import parameter_strengths
from linviz.solver.losses import SQUARED, SQUARED_PER_CLASS
from linviz.solver.models import MODELS
from linviz.solver.options import OPTIONS
from linviz.solver.penalty import Penalty
from linviz.solver.postprocessing import verify_optimum
from linviz.solver.problem import Problem
from linviz.solver.roots import squared_error_root
from linviz.solver.samples import Samples
from linviz.solver.settings import Settings

Strength = Literal["l1", "l2"]

_WEAKEST, _STRONGEST = 1e-20, 1e20
_WIDEST = 1e-12  # the ratio of the ends of a path


@dataclass(frozen=True, eq=False)
class RegularizationPath:
    """The exact fit at each of many strengths of one penalty."""

    option: Strength
    strengths: Floats  # (count,)
    parameters: Floats  # (count, p + 1) or (count, K, p + 1), in the user's units, intercept last
    converged: Mask  # (count,); False where the fit could not be confirmed as the optimum


def regularization_path(
    problem: Problem,
    settings: Settings,
    option: Strength = "l1",
    strengths: ArrayLike | None = None,
    *,
    count: int = 100,
    on_progress: ProgressCallback = ignore_progress,
) -> RegularizationPath:
    """Fit at each strength of `option`, with the other penalty as it is set. Any thread may call this.

    Without `strengths`, `count` of them fall evenly on a log scale, from where the weights are 0 or nearly
    so to where the penalty hardly matters. Falling strengths are the quickest.
    """
    if settings.model in MODELS and option not in MODELS[settings.model].options:
        raise SolverError(f"The model {settings.model} has no option {option}.")
    settings = replace(settings, optimizer="exact")
    problem, _ = problem.without_zero_weights()
    first = solve(problem, replace(settings, l1=_STRONGEST), on_progress=subtask_progress(on_progress, 0, 0))
    if not first.is_fitted:
        raise SolverError(first.message)
    objective, targets = first.objective, first.targets(problem.y)
    design = Design(
        problem.X,
        first.basis.monomials,
        settings.intercept,
        Progress(on_progress),
        objective.row_weights(problem),
    )
    with np.errstate(all="ignore"):
        if strengths is None:
            strengths = np.geomspace(*_span(first, design, targets, option), count)
        values = np.asarray(strengths, dtype=np.float64).ravel()
        for value in values.tolist():
            OPTIONS[option].check(value)
        if objective.loss in (SQUARED, SQUARED_PER_CLASS) and values.all():
            penalty = replace(objective.penalty, l1=settings.l1)
            parameters, converged = _squared_error_path(design, targets, penalty, option, values)
        else:
            parameters, converged = _fits_in_batches(first, problem, settings, design, option, values)
            if (left := ~converged).any():
                parameters[left], converged[left] = _warm_started_fits(
                    first, problem, settings, design, option, values[left]
                )
    return RegularizationPath(
        option, values, parameters.reshape(-1, *first.solution.parameters.shape), converged
    )


def _span(first: FittedModel, design: Design, targets: Floats, option: Strength) -> tuple[float, float]:
    """The strongest and the weakest penalty that are worth showing."""
    scales, loss = design.term_scales if first.settings.standardize else 1.0, first.objective.loss
    if option == "l1":
        # A weight leaves 0 once its term's correlation with the residuals passes the penalty.
        slopes = design.mean(targets) - targets if design.intercept else loss.gradient(0 * targets, targets)
        sizes = np.abs(design.moments(slopes).T @ design.basis.from_user[:, :-1]) / scales
        above, below = 1 + 1e-9, 1e-3
    else:
        sizes = loss.curvature * design.total_weight * design.term_mean_squares / scales**2
        above, below = 1e3, 1e-4
    sizes = sizes[sizes > 0] if sizes.any() else np.ones(1)
    high = float(np.clip(above * sizes.max(), _WEAKEST / _WIDEST, _STRONGEST))
    return high, float(np.clip(below * np.median(sizes), high * _WIDEST, high * below))


def _squared_error_path(
    design: Design, targets: Floats, penalty: Penalty, option: Strength, values: Floats
) -> tuple[Floats, Mask]:
    """Every fit from one root of the data, so that the time hardly grows with the rows."""
    level = design.mean(targets) * design.intercept
    root, compressed = squared_error_root(design, targets - level)
    free = slice(None if design.intercept else -1)
    unit: dict[str, Any] = {option: 1.0}
    l1, l2 = (each[free] for each in parameter_strengths(replace(penalty, **unit), design.basis.size))
    root, parameters = root[:, free], np.zeros((len(values), compressed.shape[1], design.basis.size))
    converged = np.ones(len(values), dtype=bool)
    for score, wanted in enumerate(compressed.T):
        weights = parameters[:, score, free]
        if option == "l1":
            weights[:], passed = lasso_path(
                root, wanted, np.outer(values, l1), l2, callback=lambda _: design.progress()
            )
            converged &= passed
            continue
        for index, value in enumerate(values):
            design.progress((score + index / len(values)) / compressed.shape[1])
            if penalty.l1:
                weights[index], _, optimal = fit_lasso(root, wanted, l1, value * l2, start=weights[index - 1])
                converged[index] &= optimal
            else:
                weights[index] = solve_active(root, wanted, value * l2, l1[None])[0][0]
    parameters[..., -1] += level
    return parameters, converged


def _fits_in_batches(
    first: FittedModel, problem: Problem, settings: Settings, design: Design, option: Strength, values: Floats
) -> tuple[Floats, Mask]:
    """The fits that a batch can settle, and which those are."""
    parameters, solved = (
        np.empty((len(values), *first.solution.parameters.shape)),
        np.zeros(len(values), dtype=bool),
    )
    if not (len(values) and values.all()):
        return parameters, solved
    weakest: dict[str, Any] = {option: float(values.min())}
    if batch := BatchSolver.of(replace(first, settings=replace(settings, **weakest)), problem):
        for some in batch_slices(len(values), fits_per_batch(design.count, design.basis.size)):
            design.progress(some.start / len(values))
            counts = np.broadcast_to(
                1.0 if problem.counts is None else problem.counts, (len(values[some]), design.count)
            )
            strengths: dict[str, Any] = {option: values[some]}
            _, parameters[some], _, solved[some], _ = batch.solve(Samples(counts), **strengths)
    return parameters, solved


def _warm_started_fits(
    first: FittedModel, problem: Problem, settings: Settings, design: Design, option: Strength, values: Floats
) -> tuple[Floats, Mask]:
    """One fit after another on one design, each from where the two before it point."""
    model, used = first.model, first.model.effective(settings)
    totals = first.coding.class_totals(problem.y, design.weights)
    solutions: list[Solution] = []
    for index, value in enumerate(values.tolist()):
        design.progress(index / len(values))
        changed: dict[str, Any] = {option: value}
        used = replace(used, **changed)
        earlier = (design.basis, _extrapolated(solutions)) if solutions else None
        loss, penalty = first.objective.loss, model.objective(first.coding, used, problem).penalty
        context = FitContext(
            problem, used, first.coding, totals, loss, penalty, design, design.progress, earlier
        )
        solutions.append(verify_optimum(context, model.solve(context)))
    converged = [solution.status not in ("stopped", "separable") for solution in solutions]
    return np.array([solution.parameters for solution in solutions]), np.array(converged, dtype=bool)


def _extrapolated(solutions: list[Solution]) -> Solution:
    """A guess at the next of a series of solutions."""
    last, before = solutions[-1], solutions[-2:][0]
    return Solution(2 * last.coefficients - before.coefficients, 2 * last.parameters - before.parameters)
