"""Linear regression: min ½ Σ (z − y)² + (λ/2)‖w‖²."""

from collections.abc import Iterable

import numpy as np

from linviz.arrays import Floats
from linviz.solver.coding import Coding
from linviz.solver.descent import descend, retrace
from linviz.solver.finishing import flattened, solution_at, without_dust
from linviz.solver.losses import SQUARED
from linviz.solver.model import OPTIMIZERS, SMOOTH_OPTIONS, Model
from linviz.solver.task import Solution, Task, Uncertainty
from linviz.solver.whitening import whiten

_MAX_STEPS = 5


def solve(task: Task) -> Solution:
    """The least-squares fit to the task's targets, by the chosen optimizer."""
    optimum = _optimum(task)
    if task.settings.optimizer == "exact":
        return optimum
    if task.settings.optimizer == "newton":  # on a quadratic, its first step lands on the optimum
        return retrace(task, [optimum.coefficients], [optimum.parameters], optimum)
    return descend(task, optimum)


def _residual_sums(
    task: Task, blocks: Iterable[tuple[slice, Floats]], level: Floats, coefficients: Floats | None = None
) -> tuple[Floats, float]:
    """Σ r·ψ and Σ r² for the residuals r of a level plus a polynomial."""
    moments, squares = np.zeros(task.shape), 0.0
    for rows, block in blocks:
        residuals = task.targets[rows].T - level[..., None]
        if coefficients is not None:
            residuals -= coefficients.dot(block)
        moments += residuals.dot(block.T)
        squares += float(np.vdot(residuals, residuals))
    return moments, squares


def _optimum(task: Task) -> Solution:
    design, settings, targets = task.design, task.settings, task.targets
    level = targets.sum(axis=0) / design.count if settings.intercept else np.zeros(task.shape[:-1])
    moments, squares = _residual_sums(task, design.first_pass(), level)
    whitening = whiten(design, settings.l2, settings.standardize)
    load, penalty = whitening.load, whitening.penalty

    # In whitened coordinates the Hessian is the identity, so one Newton step is exact but for rounding.
    # Further steps work on its residuals, and win back the digits that were lost.
    coordinates = np.zeros((*task.shape[:-1], whitening.size))
    for refinement in range(_MAX_STEPS):
        if refinement:
            moments, squares = _residual_sums(task, design.blocks, level, coordinates.dot(load.T))
        step = moments.dot(load) - coordinates.dot(penalty)
        coordinates += step
        gain, explained = float(np.vdot(step, step)), float(np.vdot(coordinates, coordinates))
        squares = max(squares - gain, 0.0)
        if gain <= 1e-24 * explained or (whitening.mild and squares > 1e-3 * gain):
            break

    errors, spare = None, design.count - whitening.size
    if spare > 0 and not settings.l2 and not task.coding.classes:
        errors = Uncertainty(whitening.to_user, np.eye(whitening.size) * (squares / spare))
    solution = solution_at(coordinates, whitening, level, errors)
    if explained <= 1e-12 * squares + 1e-28 * design.count * np.vdot(level, level) and design.is_unrelated(
        targets
    ):
        return flattened(task, solution, level)
    return without_dust(task, solution)


MODEL = Model(
    name="regression",
    title="Linear regression",
    explanation="Finds the line with the smallest sum of squared vertical distances to the points.",
    method="least-squares",
    scale=None,
    options=SMOOTH_OPTIONS,
    optimizers=OPTIMIZERS,
    loss_name="½ error²",
    loss=SQUARED,
    coding=lambda classes, settings: Coding(),
    solve=solve,
)
