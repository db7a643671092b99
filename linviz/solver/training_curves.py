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
    chosen, count = slice(None) if records is None else records, len(problem.y)
    blocks = ((rows, fit.basis.terms(problem.X[rows])) for rows in fit.basis.blocks(count))
    loss, targets = fit.model.loss_for(fit.coding), fit.targets(problem.y)
    with np.errstate(all="ignore"):
        summed = summed_losses(loss, fit.path.coefficients[chosen], blocks, targets, Progress(on_progress))
        return fit.objective(summed, fit.path.parameters[chosen][..., :-1], count)


def training_errors(
    fit: FittedModel, problem: Problem, on_progress: ProgressCallback = ignore_progress
) -> Ints:
    """At each record of a single score's path, how many points a cut at 0 calls wrongly."""
    assert fit.path is not None
    positive = fit.y_true(problem.y) == 1
    return count_errors(fit.path.coefficients, fit.basis.terms(problem.X), positive, Progress(on_progress))
