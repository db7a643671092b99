"""From a classifier's scores to its prediction and its boundary."""

from __future__ import annotations

import numpy as np

from linviz.analysis.result import Result
from linviz.analysis.views.maths.page import Block, Heading, Paragraph, scalar, without_noise
from linviz.analysis.views.maths.terms import parameters_of
from linviz.solver import FittedModel


def decision_blocks(result: Result, fit: FittedModel) -> list[Block]:
    """State the rule that picks a class, and write a line between two classes as ax + by + c = 0."""
    if not fit.model.is_classifier:
        return []
    blocks: list[Block] = [Heading("The decision"), *_rule(result, fit)]
    parameters = parameters_of(fit, result.rows.train.X)
    if not fit.is_linear or fit.basis.monomials.categorical or parameters.shape not in ((3,), (2, 3)):
        return blocks
    first, second = parameters if fit.per_class else (np.array([0, 0, result.cutoff]), parameters)
    a, b, c = without_noise(second - first, np.abs(second) + np.abs(first))
    if not (a or b):
        return blocks
    source = (
        "The boundary is where the two scores tie, so a, b and c are the second column of θ less the first."
        if fit.per_class
        else "The boundary is where z = z₀, so a and b are the weights, and c is the intercept less z₀."
    )
    return [
        *blocks,
        Paragraph(f"{source} Here x and y are the two features."),
        ("a x + b y + c = 0",),
        ("a =", scalar(a), "b =", scalar(b), "c =", scalar(c)),
        (r"\text{slope} = -\frac{a}{b} =", scalar(-a / b), r"-\frac{c}{b} =", scalar(-c / b))
        if b
        else (r"x = -\frac{c}{a} =", scalar(-c / a)),
    ]


def _rule(result: Result, fit: FittedModel) -> list[Block]:
    if not fit.per_class:
        words = "The positive class is predicted where the score reaches z₀, the threshold as a score."
        return [(r"z \geq z_0 =", scalar(result.cutoff)), Paragraph(words)]
    estimate = (
        "The class with the largest score has the largest estimate of its posterior, P(k | x)."
        if fit.model.scale == "probability"
        else "Each score is a rough estimate of its class's posterior, P(k | x), and may fall outside 0 to 1."
    )
    return [
        (r"\text{predicted class} = \arg\max_k\, z_k",),
        Paragraph(f"{estimate} Choosing the largest true posterior makes the fewest errors on new points."),
    ]
