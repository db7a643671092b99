"""Logistic regression: min Σ log loss + (λ/2)‖w‖², with softmax for three or more classes."""

from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from linviz.solver.coding import probabilities
from linviz.solver.descent import descend, retrace
from linviz.solver.design import triangular_root
from linviz.solver.likelihood import Binary, Likelihood, Softmax
from linviz.solver.losses import CROSS_ENTROPY, LOG
from linviz.solver.model import (
    OPTIMIZERS,
    SMOOTH_OPTIONS,
    Model,
    Solution,
    Task,
    flattened,
    solution_at,
    with_absent_classes,
)
from linviz.solver.newton import Iterate, iterates, minimise
from linviz.solver.problem import Floats, SolverError
from linviz.solver.whitening import Whitening, whiten

MAX_SOFTMAX_WEIGHTS = 4000

_STAND_INS = [float(f"1e-{k}") for k in (2, 3, 4, 5, 6, 8, 10, 12, 15, 18, 22, 26, 32, 40, 50, 70, 100, 140)]
_OUT_OF_PLAY = 18.0  # a point with this margin has a loss of about 1e-8
_ESCAPED = 10.0  # by the time the Hessian is singular, separable points have at least this margin
_MAX_REWHITENINGS = 5
_MAX_SHOWN_STEPS = 50


def solve(task: Task) -> Solution:
    if task.coding.per_class and np.prod(task.shape) > MAX_SOFTMAX_WEIGHTS:
        raise SolverError(
            f"Softmax would need {np.prod(task.shape):,} weights; the limit is {MAX_SOFTMAX_WEIGHTS:,}."
        )
    optimum = _optimum(task)
    if task.settings.optimizer == "exact":
        return optimum
    if task.settings.optimizer == "newton":
        return _newton_steps(task, optimum)
    return descend(task, optimum)


def _likelihood(task: Task, whitening: Whitening) -> Likelihood:
    if not task.coding.per_class:
        return Binary(task.design, whitening, task.targets)
    targets = task.targets if all(task.counts) else task.targets[:, np.array(task.counts) > 0]
    return Softmax(task.design, whitening, targets)


def _optimum(task: Task) -> Solution:
    settings = task.settings
    objective = _likelihood(task, whiten(task.design, settings.l2, settings.standardize))
    if not len(objective.penalty):  # no intercept, and every point is at the origin
        nowhere = np.zeros((*task.shape[:-1], 0))
        return solution_at(nowhere, objective.whitening)

    warm = task.warm if all(task.counts) else None
    end = None if warm is None else _warm_search(task, objective, warm)
    if end is None:
        objective, end = _cold_search(task, objective)
    if end.verdict != "optimum" and not settings.l2:
        return with_absent_classes(task, _stand_in(task, objective, end))

    errors = None if settings.l2 else _standard_errors(objective, end.hessian)
    solution = with_absent_classes(
        task, solution_at(objective.unfold(end.point), objective.whitening, errors)
    )
    if np.abs(solution.coefficients[..., :-1]).max() < 1e-6 and all(task.counts):
        shares = 1 / len(task.counts)
        if task.design.is_unrelated(task.targets - shares):
            logs = np.log(task.counts)
            return flattened(
                task, solution, logs - logs.mean() if task.coding.per_class else logs[1] - logs[0]
            )
    return solution


def _warm_search(task: Task, objective: Likelihood, warm: Floats) -> Iterate | None:
    """Newton's end from an earlier answer, if it soon proves an optimum or a whole separation."""
    if not np.abs(warm).max() < 1e6 or (not task.settings.l2 and not objective.whitening.unique):
        return None
    *_, end = islice(iterates(objective, objective.locate(warm), not task.settings.l2), 8)
    return end if end.verdict in ("optimum", "separated") else None


def _cold_search(task: Task, objective: Likelihood) -> tuple[Likelihood, Iterate]:
    """Newton's end from zero.

    A singular Hessian means separation, unless far outliers squeezed the other points together. So the
    design is whitened again on the points still in play, and the search goes on if they span it.
    """
    design, unpenalised = task.design, not task.settings.l2
    end = minimise(objective, np.zeros(len(objective.penalty)), unpenalised)
    for _ in range(_MAX_REWHITENINGS):
        if end.verdict != "singular" or not unpenalised:
            break
        live = objective.margins(end.point).min(axis=0) < _OUT_OF_PLAY
        root = triangular_root((block[:, live[rows]] for rows, block in design.blocks), design.basis.size)
        whitening = whiten(design, root=root)
        if whitening.load.shape != objective.whitening.load.shape:
            break
        closer = _likelihood(task, whitening)
        start = closer.fold(objective.coefficients(end.point) @ root.T @ (root @ whitening.load))
        objective, end = closer, minimise(closer, start, stop_if_separated=True)
        if end.point is start:
            break
    return objective, end


def _stand_in(task: Task, unpenalised: Likelihood, end: Iterate) -> Solution:
    """The fit under the largest stand-in penalty that leaves every separable point on its own side."""
    separable: NDArray[np.bool_] | bool = True
    if end.verdict != "separated":
        separable = unpenalised.margins(end.point) > _ESCAPED
    coefficients = None
    if end.verdict == "separated" and np.abs(end.point).max() < 1e4:
        coefficients = unpenalised.coefficients(end.point)
    for strength in _STAND_INS:
        objective = _likelihood(task, whiten(task.design, strength, standardize=True))
        point = _penalised_optimum(objective, coefficients)
        if objective.margins(point).min(where=separable, initial=np.inf) > 1e-6:
            break
        coefficients = objective.coefficients(point)
    how = (
        "The classes separate completely"
        if end.verdict == "separated"
        else "Some classes separate from others"
        if task.coding.per_class
        else "The classes separate but for ties"
    )
    message = (
        f"{how}, so ever larger weights would fit ever better; "
        f"the fit shown has a small stand-in penalty (λ = {strength:g} on standardised terms)."
    )
    solution = solution_at(objective.unfold(point), objective.whitening)
    return replace(solution, status="separable", message=message, stand_in=strength)


def _penalised_optimum(objective: Likelihood, coefficients: Floats | None) -> Floats:
    if coefficients is not None:
        end = minimise(objective, objective.locate(coefficients))
        if end.verdict == "optimum":
            return end.point
    return minimise(objective, np.zeros(len(objective.penalty))).point


def _standard_errors(objective: Likelihood, hessian: Floats) -> Floats:
    """The roots of the diagonal of the inverse Hessian, in the user's units."""
    values, vectors = np.linalg.eigh(hessian)
    spread = objective.unfold((vectors / np.sqrt(values)).T) @ objective.whitening.to_user.T
    errors: Floats = np.hypot.reduce(spread, axis=0, initial=0.0)
    return errors


def _newton_steps(task: Task, optimum: Solution) -> Solution:
    """Newton's method from the task's start, with every step recorded."""
    settings = task.settings
    whitening = whiten(task.design, settings.l2, settings.standardize)
    objective = (Softmax if task.coding.per_class else Binary)(task.design, whitening, task.targets)
    points = []
    if len(objective.penalty):
        run = iterates(objective, objective.locate(task.start @ task.design.basis.from_user.T), False)
        limit = min(settings.epochs, _MAX_SHOWN_STEPS) if optimum.status == "separable" else settings.epochs
        points = [objective.unfold(iterate.point) for iterate in islice(run, 1, limit + 1)]
    coefficients = [point @ whitening.to_basis.T for point in points]
    return retrace(task, coefficients, [point @ whitening.to_user.T for point in points], optimum)


MODEL = Model(
    name="logistic",
    title="Logistic regression",
    explanation="Turns a score into a probability, and picks the weights that make the true classes most likely.",
    method="logistic",
    scale="probability",
    options=SMOOTH_OPTIONS | {"positive"},
    optimizers=OPTIMIZERS,
    loss_name="log loss",
    loss=LOG,
    per_class_loss=CROSS_ENTROPY,
    coding=probabilities,
    solve=solve,
)
