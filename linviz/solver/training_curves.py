"""How a fit did along its training. It costs more than the training, so it waits until it is asked for."""

import numpy as np

from linviz.arrays import Floats, Ints
from linviz.progress import Progress, ProgressCallback, ignore_progress
from linviz.solver.fitted_model import FittedModel
from linviz.solver.losses import summed_losses
from linviz.solver.pocket import count_errors
from linviz.solver.problem import Problem


def training_losses(
    fit: FittedModel,
    problem: Problem,
    records: list[int] | None = None,
    on_progress: ProgressCallback = ignore_progress,
) -> Floats:
    """The objective at some records of the fit's path, or at all of them."""
    assert fit.path is not None
    chosen, objective = slice(None) if records is None else records, fit.objective
    problem, _ = problem.without_zero_weights()
    blocks = ((rows, fit.basis.terms(problem.X[rows])) for rows in fit.basis.blocks(len(problem.y)))
    targets, row_weights = fit.targets(problem.y), objective.row_weights(problem)
    with np.errstate(all="ignore"):
        summed = summed_losses(
            objective.loss, fit.path.coefficients[chosen], blocks, targets, row_weights, Progress(on_progress)
        )
        return objective.value(summed, fit.path.parameters[chosen][..., :-1], problem)


def training_errors(
    fit: FittedModel, problem: Problem, on_progress: ProgressCallback = ignore_progress
) -> Ints:
    """At each record of a single score's path, how many points a cut at 0 calls wrongly."""
    assert fit.path is not None
    positive = fit.y_true(problem.y) == 1
    return count_errors(fit.path.coefficients, fit.basis.terms(problem.X), positive, Progress(on_progress))
