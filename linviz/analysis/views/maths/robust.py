"""How Huber and quantile regression arrive at their weights, with the training points' own numbers."""

from __future__ import annotations

import numpy as np

from linviz.analysis.views.maths.page import Block, Heading, Numbers, Paragraph, matrix, scalar
from linviz.analysis.views.maths.terms import as_column, design_matrix, has_intercept, what_x_holds
from linviz.analysis.views.robustness import exact_residuals
from linviz.arrays import Floats
from linviz.progress import ProgressCallback
from linviz.solver import FittedModel, Problem
from linviz.solver.huber import NORMAL_MAD, TUNING
from linviz.solver.robust_losses import CheckLoss, HuberLoss


def _counts(points: Problem) -> Floats:
    return np.ones(len(points.y)) if points.counts is None else points.counts


def huber(
    fit: FittedModel, shown: FittedModel, points: Problem, on_progress: ProgressCallback
) -> list[Block]:
    """Show the scale, each point's weight, and the weighted normal equations that θ solves."""
    loss = fit.objective.loss
    assert isinstance(loss, HuberLoss)
    X, residuals = design_matrix(fit, points.X), exact_residuals(points.y, fit.decision_function(points.X))
    weights = loss.weight(residuals)
    weighted = X.T * (weights * _counts(points))
    remark = (
        "W is diagonal and holds each u. It depends on θ, so the two are found in turn until both settle."
    )
    if not loss.delta:
        remark = "Most residuals are 0, so s is too. W is diagonal, with u = 1 on the fit and 0 off it."
    return [
        Heading("Iteratively reweighted least squares"),
        (r"r = y - X \theta =", matrix(residuals)),
        (rf"s = \frac{{\text{{median}} |r|}}{{{NORMAL_MAD}}} =", scalar(loss.delta / TUNING)),
        (rf"\delta = {TUNING}\,s =", scalar(loss.delta)),
        (r"u_i = \min(1, \delta / |r_i|) =", matrix(weights)),
        (r"X^\top W X =", matrix(weighted @ X), r"X^\top W y =", matrix(weighted @ points.y)),
        (r"\theta = (X^\top W X)^+ X^\top W y =", matrix(as_column(fit, fit.solution.parameters))),
        Paragraph(remark),
        *([] if points.counts is None else [Paragraph("In W, each u is multiplied by its row's count.")]),
        what_x_holds(fit),
    ]


def quantile(
    fit: FittedModel, shown: FittedModel, points: Problem, on_progress: ProgressCallback
) -> list[Block]:
    """Show the objective, and how the line on show divides the points."""
    loss, counts = shown.objective.loss, _counts(points)
    assert isinstance(loss, CheckLoss)
    scores = shown.decision_function(points.X)
    residuals = exact_residuals(points.y, scores)
    below, on, above = (int(counts[side].sum()) for side in (residuals < 0, residuals == 0, residuals > 0))
    blocks: list[Block] = [
        Heading("The smallest check loss"),
        (r"r = y - X \theta =", matrix(residuals)),
        (r"J = \tau \sum_{r_i > 0} r_i + (1 - \tau) \sum_{r_i < 0} |r_i|",),
        (r"\tau =", scalar(loss.quantile), "J =", scalar(loss.value(np.zeros(1), residuals) @ counts)),
        (r"\theta =", matrix(as_column(shown, shown.solution.parameters))),
        Paragraph(
            "J is linear between its kinks, so a best fit passes through as many points as θ has entries. "
            "The simplex method swaps one of them at a time until no swap lowers J."
        ),
        ("n_- =", Numbers(f"{below:,}"), "n_0 =", Numbers(f"{on:,}"), "n_+ =", Numbers(f"{above:,}")),
        Paragraph("These count the points below the line, on it and above it."),
    ]
    if has_intercept(shown):
        blocks.append(Paragraph("At the best fit, moving the line up or down gains nothing, and so:"))
        blocks.append((r"n_- \leq \tau n \leq n_- + n_0", r"\tau n =", scalar(loss.quantile * counts.sum())))
    return [*blocks, what_x_holds(shown)]
