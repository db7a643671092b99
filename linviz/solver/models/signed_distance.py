"""The largest sum of signed distances: max Σ y·w·(φ − c) with ‖w‖ = 1, c being the mean or the origin."""

import numpy as np

from linviz.solver.coding import signs
from linviz.solver.context import FitContext, Solution
from linviz.solver.losses import NEGATIVE_MARGIN
from linviz.solver.model import Model
from linviz.solver.postprocessing import intercept_only


def solve(context: FitContext) -> Solution:
    design, from_user = context.design, context.design.basis.from_user
    if design.is_unrelated(context.targets):
        return intercept_only(context, Solution(np.zeros(context.shape), np.zeros(context.shape)), 0.0)
    if design.intercept:
        moments = design.moments(context.targets - design.mean(context.targets))
        moments[-1] = 0.0
    else:
        moments = design.moments(context.targets)
    parameters = moments @ from_user
    parameters[-1] = 0.0
    parameters /= np.hypot.reduce(parameters)
    coefficients = from_user @ parameters
    if design.intercept:
        coefficients[-1] = -coefficients[:-1] @ design.means[:-1]
        parameters[-1] = -parameters[:-1] @ design.term_means
    return Solution(coefficients, parameters)


MODEL = Model(
    name="signed-distance",
    title="Signed distance",
    explanation=(
        "Turns a line through the mean of the points until their signed distances have the largest sum, "
        "which suits classes of like size."
    ),
    method="signed-distance",
    scale="score",
    options=frozenset({"degree", "intercept", "positive"}),
    loss_name="negative signed distance",
    loss=NEGATIVE_MARGIN,
    coding=signs,
    solve=solve,
)
