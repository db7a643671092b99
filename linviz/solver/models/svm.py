"""The linear support vector machine: min ½‖w‖² + C Σ hinge, with b free."""

import math
from dataclasses import replace

import numpy as np

from linviz.arrays import Floats
from linviz.solver.coding import signs
from linviz.solver.design import Design
from linviz.solver.finishing import flattened, solution_at
from linviz.solver.hinge import minimise_hinge
from linviz.solver.losses import HINGE
from linviz.solver.model import Model
from linviz.solver.task import Solution, Task
from linviz.solver.whitening import Whitening, whiten

_ON_MARGIN = 1e-6
_NO_GAIN = 1e-13  # weights that lower the objective by a smaller share than this are rounding


def solve(task: Task) -> Solution:
    design, targets = task.design, task.targets
    cost = max(task.settings.cost, _least_cost(design))
    whitening = whiten(design, 1 / cost)
    turn, penalty = _principal_penalties(whitening)
    load = (whitening.load @ turn).T
    points = np.empty((whitening.size, design.count))
    for rows, block in design.blocks:
        points[:, rows] = load.dot(block) * targets[rows]
    warm = task.warm
    guess = None if warm is None else whitening.locate(design, warm) @ turn
    found = minimise_hinge(points, penalty, guess, task.progress)

    solution = solution_at(turn @ found, whitening)
    coefficients, parameters = solution.coefficients, solution.parameters
    scores = found.dot(points)
    del points
    objective = found.dot(penalty * found) / 2 + np.maximum(1 - scores, 0).sum()
    without_weights = 2 * min(task.counts) if design.intercept else design.count
    flat = objective >= without_weights * (1 - _NO_GAIN)
    scores *= 0.0 if flat else targets
    if design.intercept:
        scores -= coefficients[-1]
        parameters[-1] -= coefficients[-1]
        coefficients[-1] = 0.0
    shrink = 0.0 if flat else task.settings.cost / cost
    level = _middle_intercept(scores, shrink, targets, task.counts[1]) if design.intercept else 0.0
    for values in (scores, coefficients, parameters):
        values *= shrink
    coefficients[-1] += level
    parameters[-1] += level
    support = np.flatnonzero((scores + level) * targets <= 1 + _ON_MARGIN * shrink)
    solution = replace(solution, support_vectors=support)
    return flattened(task, solution, level) if flat else solution


def _principal_penalties(whitening: Whitening) -> tuple[Floats, Floats]:
    """A rotation that makes the penalty's Hessian diagonal, and that diagonal.

    In large units the penalty is tiny, yet it alone picks among the lines that separate the classes.
    """
    assert whitening.penalty_root is not None
    _, singular, turn = np.linalg.svd(whitening.penalty_root)
    roots = np.full(whitening.size, 1e-14 * singular[0])
    roots[: len(singular)] = np.maximum(singular, roots[0])
    return turn.T, roots**2


def _least_cost(design: Design) -> float:
    """A cost below which no score can cross the margins, so that the weights just shrink in proportion.

    Solving there and scaling down keeps the digits of weights that are tiny beside the intercept.
    """
    squares = design.term_deviations**2 + (0.0 if design.intercept else design.term_means**2)
    scatter = float(squares.sum()) * design.count
    return 0.5 / (math.sqrt(design.count) * scatter) if scatter else 1.0


def _middle_intercept(scores: Floats, shrink: float, targets: Floats, positives: int) -> float:
    """The middle of the best intercepts. The loss's slope is −positives, plus 1 for each kink passed."""
    around = [positives - 1, positives]
    low, high = np.argpartition(targets - scores, around)[around]
    return float((targets[low] + targets[high]) - shrink * (scores[low] + scores[high])) / 2


MODEL = Model(
    name="svm",
    title="Support vector machine",
    explanation="Finds the widest margin between the classes, at a cost for each point that strays in.",
    method="svm",
    scale="score",
    options=frozenset({"degree", "intercept", "positive", "cost"}),
    loss_name="hinge loss",
    loss=HINGE,
    has_margins=True,
    penalty=lambda settings: 1 / settings.cost,
    coding=signs,
    solve=solve,
)
