"""Linear regression: min ½ Σ (z − y)² + (λ/2)‖w‖²."""

import math

import numpy as np

from linviz.solver.coding import Coding
from linviz.solver.descent import descend, retrace
from linviz.solver.losses import SQUARED
from linviz.solver.model import OPTIMIZERS, SMOOTH_OPTIONS, Model, Solution, Task, flattened, solution_at
from linviz.solver.whitening import whiten

_MAX_REFINEMENTS = 4


def solve(task: Task) -> Solution:
    """The least-squares fit to the task's targets, by the chosen optimizer."""
    optimum = _optimum(task)
    if task.settings.optimizer == "exact":
        return optimum
    if task.settings.optimizer == "newton":  # on a quadratic, its first step lands on the optimum
        return retrace(task, [optimum.coefficients], [optimum.parameters], optimum)
    return descend(task, optimum)


def _optimum(task: Task) -> Solution:
    design, settings = task.design, task.settings
    whitening = whiten(design, settings.l2, settings.standardize)
    load = whitening.load
    level = task.targets.sum(axis=0) / design.count if settings.intercept else 0.0
    targets = task.targets - level

    # In whitened coordinates the Hessian is the identity, so each pass is one Newton step. The later
    # ones work on the residuals, and win back the digits that the first lost to rounding.
    coordinates = design.moments(targets).T.dot(load)
    for _ in range(_MAX_REFINEMENTS):
        coefficients = coordinates.dot(load.T)
        moments, squares = np.zeros(task.shape), 0.0
        for rows, block in design.blocks:
            residuals = targets[rows].T - coefficients.dot(block)
            moments += residuals.dot(block.T)
            squares += float(np.vdot(residuals, residuals))
        correction = moments.dot(load) - coordinates.dot(whitening.penalty)
        coordinates = coordinates + correction
        explained = float(np.vdot(coordinates, coordinates))
        if np.vdot(correction, correction) <= 1e-24 * explained:
            break

    errors, spare = None, design.count - load.shape[1]
    if spare > 0 and not settings.l2 and not task.coding.classes:
        errors = math.sqrt(squares / spare) * np.hypot.reduce(whitening.to_user, axis=1, initial=0.0)
    solution = solution_at(coordinates, whitening, errors)
    solution.coefficients[..., -1] += level
    solution.parameters[..., -1] += level
    if explained <= 1e-12 * squares + 1e-28 * design.count * np.vdot(level, level) and design.is_unrelated(
        targets
    ):
        return flattened(task, solution, level)
    return solution


MODEL = Model(
    name="regression",
    title="Linear regression",
    explanation="Finds the line with the smallest sum of squared vertical distances to the points.",
    method="least-squares",
    scale=None,
    options=SMOOTH_OPTIONS,
    optimizers=OPTIMIZERS,
    loss_name="squared error",
    loss=SQUARED,
    coding=lambda classes, settings: Coding(),
    solve=solve,
)
