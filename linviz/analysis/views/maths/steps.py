"""One step of training, worked through."""

from __future__ import annotations

import numpy as np

from linviz.analysis.result import Result
from linviz.analysis.views.calculator import join_sentences
from linviz.analysis.views.maths.page import Block, Heading, Numbers, Paragraph, matrix, scalar
from linviz.analysis.views.maths.terms import as_column, design_matrix
from linviz.analysis.views.training import loss_title, record_on_show
from linviz.arrays import Floats
from linviz.solver import FittedModel, TrainingPath, gradient, training_losses
from linviz.solver.update_rules import ADAM_BETA_2

_BATCH = "g", "g is the gradient on this step's few points alone."
# What each optimizer multiplies by the learning rate, if not ∇J, and a note on it.
_RULES = {
    "minibatch": _BATCH,
    "sgd": _BATCH,
    "momentum": ("v", "The velocity v starts at 0, and gathers the gradients so far."),
    "adam": (
        "d",
        "m and s start at 0, and t counts steps from 1. Each entry of θ has a step size of its own.",
    ),
}
_STATE_UPDATES: dict[str, list[Block]] = {
    "momentum": [(r"v \leftarrow \beta v + \nabla J",)],
    "adam": [
        (r"m \leftarrow \beta m + (1 - \beta) \nabla J",),
        (rf"s \leftarrow {ADAM_BETA_2}\,s + {1 - ADAM_BETA_2:g}\,(\nabla J)^2",),
        (rf"d = \frac{{m / (1 - \beta^t)}}{{\sqrt{{s / (1 - {ADAM_BETA_2}^t)}} + 10^{{-8}}}}",),
    ],
}


def step_blocks(result: Result, fit: FittedModel, path: TrainingPath) -> list[Block]:
    """Work through the step of training that is on show."""
    record = record_on_show(result, path)
    heading = Heading(f"Step {path.steps[record]:,} of {path.total_steps:,}")
    return [heading, *(_descent if fit.model.optimizers else _correction)(result, fit, path, record)]


def _as_descent_sees(fit: FittedModel, parameters: Floats) -> Floats:
    """The weights of the standardised terms, where descent acts on those."""
    if fit.settings.standardize and fit.term_means is not None and fit.term_scales is not None:
        weights, parameters = parameters[..., :-1], parameters.copy()
        parameters[..., -1] += weights @ fit.term_means
        parameters[..., :-1] *= fit.term_scales
    return as_column(fit, parameters)


def _descent(result: Result, fit: FittedModel, path: TrainingPath, record: int) -> list[Block]:
    optimizer, rate = fit.settings.optimizer, fit.settings.learning_rate
    theta = _as_descent_sees(fit, path.parameters[record])
    slope = as_column(fit, gradient(fit.at(record), result.rows.train))
    follows = record + 1 < len(path.steps) and path.steps[record + 1] == path.steps[record] + 1
    after = _as_descent_sees(fit, path.parameters[record + 1]) if follows else None
    rule, note = r"\theta - \eta \nabla J", ""
    if fit.objective.penalty.l1:
        return _proximal_step(result, fit, record, theta, slope, after)
    if optimizer == "gd":
        after = theta - rate * slope
    elif optimizer == "newton":
        rule = r"\theta - H^{-1} \nabla J"
        note = "H holds the second derivatives of J. A step that overshoots is shortened."
    elif optimizer in _RULES:
        name, note = _RULES[optimizer]
        rule = rf"\theta - \eta\,{name}"

    blocks: list[Block] = [(r"\theta =", matrix(theta), r"\nabla J =", matrix(slope))]
    blocks += _STATE_UPDATES.get(optimizer, [])
    if "momentum" in fit.model.options_in_use(fit.settings):
        blocks.append((r"\beta =", scalar(fit.settings.momentum)))
    if after is not None and optimizer in _RULES:
        blocks.append((f"{_RULES[optimizer][0]} =", matrix((theta - after) / rate)))
    blocks.append(
        (rf"\theta \leftarrow {rule}",) if after is None else (rf"\theta \leftarrow {rule} =", matrix(after))
    )
    loss = training_losses(fit, result.rows.train, [record])[0]
    blocks.append(("J =", scalar(loss), *(() if optimizer == "newton" else (r"\eta =", scalar(rate)))))
    scaled = "θ is for the standardised terms." if fit.settings.standardize else ""
    return [*blocks, Paragraph(join_sentences(f"J is the {loss_title(fit)}.", note, scaled))]


def _proximal_step(
    result: Result, fit: FittedModel, record: int, theta: Floats, slope: Floats, after: Floats | None
) -> list[Block]:
    """A step under the L1 penalty, which has no gradient where a weight is 0."""
    rule = r"\theta \leftarrow \mathrm{prox}(\theta - \eta d)"
    if fit.settings.optimizer == "newton":
        rule = r"\theta \leftarrow \arg\min\,(Q + \text{penalty})"
        note = "Q is the loss's quadratic approximation at θ. A step that overshoots is shortened."
    elif fit.settings.optimizer in _STATE_UPDATES:
        note = (
            "d is the optimizer's direction, made from each step's g. The proximal step then moves each "
            "weight towards 0 by its share of ηλ₁, scaled as d scales a steady g, and stops it there."
        )
    else:
        note = (
            "d is g, or the same on this step's few points alone. "
            "The proximal step then moves each weight towards 0 by its share of ηλ₁, and stops it there."
        )
    loss = training_losses(fit, result.rows.train, [record])[0]
    scaled = "θ is for the standardised terms." if fit.settings.standardize else ""
    return [
        (r"\theta =", matrix(theta), "g =", matrix(slope)),
        (rule,) if after is None else (f"{rule} =", matrix(after)),
        ("J =", scalar(loss)),
        Paragraph(
            join_sentences(
                f"J is the {loss_title(fit)}, and g the gradient of all but its L1 penalty.", note, scaled
            )
        ),
    ]


def _correction(result: Result, fit: FittedModel, path: TrainingPath, record: int) -> list[Block]:
    """The perceptron's update that led to this record."""
    theta, rule = as_column(fit, path.parameters[record]), r"\theta \leftarrow \theta + y\,x"
    update_row = -1 if path.update_rows is None else int(path.update_rows[record])
    if update_row < 0:
        words = Paragraph("Each point in turn with y·z ≤ 0 is added to θ, or taken from it: y is ±1.")
        return [(r"\theta =", matrix(theta)), words, (rule,)]
    points, rows = result.rows.train, slice(update_row, update_row + 1)
    x, y = design_matrix(fit, points.X[rows])[0], float(fit.targets(points.y[rows])[0])
    before = theta - y * x
    before[np.abs(before) <= 1e-14 * np.abs(x)] = 0.0
    row = result.rows.in_table[result.rows.in_training[update_row]] + 1
    return [
        Paragraph(
            f"Row {row:,} was not on its own side. x holds its terms, and θ the weights in the same order."
        ),
        ("y =", scalar(y), r"y\,z = y\,\theta \cdot x =", scalar(y * before @ x), r"\leq 0"),
        (rule, "=", matrix(before), Numbers("+" if y > 0 else "−"), matrix(x), "=", matrix(theta)),
    ]
