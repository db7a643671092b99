"""How a fit did along its training. It costs more than the training, so it waits until it is asked for."""

import numpy as np

from linviz.arrays import Floats, Ints
from linviz.progress import Progress, Watch, unwatched
from linviz.solver.losses import summed_losses
from linviz.solver.mistakes import count_errors
from linviz.solver.problem import Problem
from linviz.solver.result import Fit


def training_losses(
    fit: Fit, problem: Problem, records: list[int] | None = None, watch: Watch = unwatched
) -> Floats:
    """The objective at some records of the fit's path, or at all of them."""
    assert fit.path is not None
    chosen, count = slice(None) if records is None else records, len(problem.y)
    blocks = ((rows, fit.basis.terms(problem.X[rows])) for rows in fit.basis.blocks(count))
    loss, targets = fit.model.loss_for(fit.coding), fit.targets(problem.y)
    with np.errstate(all="ignore"):
        summed = summed_losses(loss, fit.path.coefficients[chosen], blocks, targets, Progress(watch))
        return fit.objective(summed, fit.path.parameters[chosen][..., :-1], count)


def training_errors(fit: Fit, problem: Problem, watch: Watch = unwatched) -> Ints:
    """At each record of a single score's path, how many points a cut at 0 calls wrongly."""
    assert fit.path is not None
    positive = fit.truth(problem.y) == 1
    return count_errors(fit.path.coefficients, fit.basis.terms(problem.X), positive, Progress(watch))
