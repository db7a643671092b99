"""One point, worked through from its features to its loss."""

from __future__ import annotations

import numpy as np

from linviz.analysis.numbers import MINUS
from linviz.analysis.result import Result
from linviz.analysis.views.calculator import require_fit
from linviz.analysis.views.maths.page import (
    Block,
    Heading,
    Line,
    Numbers,
    Paragraph,
    format_number,
    matrix,
    scalar,
    without_noise,
)
from linviz.analysis.views.maths.terms import parameters_of, term_sizes, what_y_holds
from linviz.analysis.views.robustness import exact_residuals
from linviz.solver import FittedModel, losses
from linviz.solver.robust_losses import RobustLoss
from linviz.wording import shorten

_MAX_TERMS = 9
_LOSSES = {
    losses.SQUARED: r"\frac{1}{2} (z - y)^2",
    losses.SQUARED_PER_CLASS: r"\frac{1}{2} \sum_k (z_k - y_k)^2",
    losses.LOG: r"-y \ln p - (1 - y) \ln(1 - p)",
    losses.CROSS_ENTROPY: r"-\ln p_y",
    losses.HINGE: r"\max(0, 1 - y\,z)",
    losses.PERCEPTRON: r"\max(0, -y\,z)",
    losses.NEGATIVE_MARGIN: r"-y\,z",
}


def point_blocks(result: Result, index: int) -> list[Block]:
    """Work through one point, given by its index among the rows in use."""
    fit, evaluation = require_fit(result)
    scored, rows = evaluation.scored, slice(index, index + 1)
    X, score, target = result.rows.used.X[rows], scored.scores[index], fit.targets(scored.y[rows])[0]
    parameters = parameters_of(fit, result.rows.train.X)
    size = np.abs(parameters) @ term_sizes(fit, result.rows.train.X)  # of a score
    score = np.where(without_noise(score - target, size) == 0, target, without_noise(score, size))
    title = f"Row {result.rows.in_table[index] + 1:,}"
    if scored.y_true is not None and evaluation.y_pred is not None:
        is_unseen = scored.y_true[index] == len(fit.output_classes)
        names = [*fit.output_classes, result.rows.used.classes[int(scored.y[index])]]
        actual, predicted = (shorten(names[codes[index]]) for codes in (scored.y_true, evaluation.y_pred))
        title = f"{title}: actual “{actual}”, predicted “{predicted}”"
        if is_unseen:
            return [
                Heading(title),
                Paragraph("No training point is of this class, so the fit cannot get it right."),
            ]
    blocks: list[Block] = [
        Heading(title),
        ("x =", matrix(X), "y =", matrix(target[None]) if fit.per_class else scalar(target)),
        *what_y_holds(fit),
    ]

    if fit.per_class:
        blocks.append((r"z_k = w_k \cdot x + b_k", "=", matrix(score[None])))
    else:
        dot = r"z = w \cdot x + b" if fit.is_linear else r"z = w \cdot \phi(x) + b"
        blocks.append((dot, *_products(parameters.tolist(), fit.terms(X)[0].tolist()), "=", scalar(score)))
    if result.signed_distances is not None and scored.y_true is not None:
        offset = float(without_noise(score - result.cutoff, size))
        blocks += _distance(fit, offset, result.cutoff, 1 if scored.y_true[index] else -1)
    if fit.model.scale == "probability" and fit.per_class:
        blocks.append((r"p_k = \frac{e^{z_k}}{\sum_j e^{z_j}} =", matrix(fit.outputs(score)[None])))
    elif fit.model.scale == "probability":
        blocks.append((r"p = \frac{1}{1 + e^{-z}} =", scalar(fit.outputs(score))))
    elif not fit.model.is_classifier:
        blocks.append((r"\text{residual } r = y - z =", scalar(target - score)))
    formula = _LOSSES.get(fit.objective.loss)
    if isinstance(loss := fit.objective.loss, RobustLoss):
        formula = loss.latex
        (weight,) = loss.weight(exact_residuals(np.array([target]), scored.scores[rows]))
        blocks.append((r"\text{weight} =", scalar(weight)))
    return [
        *blocks,
        (
            r"\text{loss}" + (f" = {formula}" if formula else ""),
            "=",
            scalar(fit.losses(score[None], scored.y[rows])[0]),
        ),
    ]


def _distance(fit: FittedModel, offset: float, cutoff: float, sign: int) -> list[Block]:
    """The distance d from the boundary, and y·d with the class as ±1."""
    length = float(np.hypot.reduce([*fit.weights, 0]))
    return [
        (r"d = \frac{z - z_0}{\|w\|} =", scalar(offset / length)),
        Paragraph(
            f"The boundary is at z₀ = {format_number(cutoff)}, and ‖w‖ = {format_number(length)}. "
            "d is positive on the side where w points."
        ),
        (r"y \cdot d =", scalar(sign * offset / length)),
        Paragraph(
            f"In y·d the class is written as ±1, here {'+' if sign > 0 else MINUS}1, "
            "so y·d is positive on the point's own side."
        ),
    ]


def _products(parameters: list[float], terms: list[float]) -> Line:
    """The sum written out, if it is short enough to read."""
    if len(terms) > _MAX_TERMS:
        return ()
    factors = [f" × {format_number(term)}" if term >= 0 else f" × ({format_number(term)})" for term in terms]
    parts = [
        f"{MINUS if weight < 0 else '+'} {format_number(abs(weight))}{factor}"
        for weight, factor in zip(parameters, [*factors, ""], strict=True)
    ]
    parts[0] = parts[0].removeprefix("+ ").replace(f"{MINUS} ", MINUS)
    return "=", *map(Numbers, parts)
