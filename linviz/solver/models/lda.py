"""Linear discriminant analysis: Gaussian classes with one pooled covariance, and their shares as priors."""

from dataclasses import replace

import numpy as np

from linviz.arrays import Floats
from linviz.solver.coding import probabilities
from linviz.solver.context import FitContext, Solution
from linviz.solver.linear_algebra import cross
from linviz.solver.losses import CROSS_ENTROPY, LOG
from linviz.solver.model import Model
from linviz.solver.postprocessing import (
    intercept_only,
    solution_at,
    with_absent_classes,
    zero_rounding_errors,
)
from linviz.solver.whitening import whiten, whiten_points

# Both are shares of the points' total scatter in the same direction.
_SINGULAR = 1e-13
_RIDGE = 1e-9


def solve(context: FitContext) -> Solution:
    design, counts = context.design, np.array(context.class_totals, dtype=np.float64)
    present = np.flatnonzero(counts)
    counts = counts[present]
    whitening, blocks = whiten(design), design.blocks
    transform = whitening.transform.T
    if not whitening.well_conditioned and design.has_far_points:
        whitening, blocks = whiten_points(design)
        transform = np.eye(whitening.size)

    def members(rows: slice) -> Floats:
        return np.equal(present[:, None], context.coding.y_true(context.problem.y[rows])).astype(np.float64)

    means = np.zeros((transform.shape[1], len(present)))
    for rows, block in blocks:
        means += cross(block, design.weighted(members(rows), rows))
    mean = means.sum(axis=1) / design.total_weight
    means /= counts
    # The constant term has no scatter; giving it some keeps the matrix regular and changes no weight.
    centre = transform.dot(mean)
    scatter = design.total_weight * centre[:, None] * centre
    for rows, block in blocks:
        deviations = transform.dot(block - means.dot(members(rows)))
        scatter += cross(design.weighted(deviations, rows), deviations)
    values, vectors = np.linalg.eigh(scatter)
    singular = values[0] < _SINGULAR
    if singular:
        values = np.maximum(values, 0.0) + _RIDGE

    # Each class's score is taken about the mean of all points.
    offsets = (means.T - mean).dot(transform.T)
    slopes = (offsets.dot(vectors) * (max(design.total_weight - len(present), 1) / values)).dot(vectors.T)
    priors = np.log(counts / design.total_weight)
    levels = priors - (slopes * offsets).sum(axis=1) / 2 - slopes.dot(centre)
    if not context.coding.per_class:
        slopes, levels, priors = slopes[1] - slopes[0], levels[1] - levels[0], priors[1] - priors[0]
    solution = zero_rounding_errors(context, solution_at(slopes, whitening, levels))
    if singular:
        message = (
            "The classes have no spread in some direction, so their covariance is singular; "
            "the fit shown adds a vanishing ridge to it."
        )
        solution = replace(solution, status="not-unique", message=message)
    if np.abs(offsets).max() < 1e-6 and all(context.class_totals) and design.is_unrelated(context.targets):
        return intercept_only(context, solution, priors)
    return with_absent_classes(context, solution)


MODEL = Model(
    name="lda",
    title="Linear discriminant (LDA)",
    explanation="Models each class as a Gaussian cloud, all of one shape, and picks the likelier class.",
    method="lda",
    scale="probability",
    options=frozenset({"degree", "positive"}),
    loss_name="log loss",
    loss=LOG,
    per_class_loss=CROSS_ENTROPY,
    coding=probabilities,
    solve=solve,
)
