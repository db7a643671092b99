"""Every point by its score: along the output curve, on its loss or, for a regression, by its residual."""

from __future__ import annotations

import numpy as np

from linviz.analysis.cache import LastValueCache
from linviz.analysis.metrics import ScoredRows
from linviz.analysis.result import Result
from linviz.analysis.summary import output_name
from linviz.analysis.views import logistic_terms
from linviz.analysis.views.calculator import (
    NotApplicable,
    ViewCalculator,
    join_sentences,
    require_fit,
    round_span,
    sample_note,
    sample_rows,
)
from linviz.analysis.views.calibration import calibration
from linviz.analysis.views.residuals import ResidualPlots
from linviz.analysis.views.scores_data import ScoresData
from linviz.arrays import Floats, Ints
from linviz.progress import ProgressCallback
from linviz.scene.display import Limits
from linviz.solver import FittedModel
from linviz.solver.losses import HINGE, LOG, PERCEPTRON, SQUARED, Loss

_ZERO_ONE = Loss(lambda z, t: (t * z < 0).astype(np.float64), lambda z, t: np.zeros_like(z))
_LOSSES = {"0-1": _ZERO_ONE, "squared": SQUARED, "log": LOG, "hinge": HINGE, "perceptron": PERCEPTRON}
_MAX_IN_ONE_ROW = 120  # more points are spread about their row, so that their density shows
_MIN_MARGIN_RANGE = 6.0  # of the margin's axis, before far points are left at its edge


def loss_curves(fit: FittedModel, margins: Floats) -> dict[str, tuple[Floats, bool]]:
    """Evaluate each loss at these margins, and say whether it is the fit's own."""
    own = fit.model.loss
    losses = _LOSSES if own in _LOSSES.values() else _LOSSES | {"−margin": own}
    return {name: (loss.value(margins, np.ones(1)), loss is own) for name, loss in losses.items()}


def margins_of(scored: ScoredRows, rows: Ints) -> Floats:
    """Return the margins y·z, with y = ±1. A score fitted to other targets is first rescaled to match."""
    fit, scores = scored.fit, scored.scores[rows]
    assert fit.levels is not None
    if fit.model.scale == "score":
        scores = (scores - fit.cutoff(None)) / ((fit.levels[1] - fit.levels[0]) / 2)
    return scored.signed_by_class(scores, rows)


def multiclass_margins(scored: ScoredRows, rows: Ints) -> Floats:
    """Return the multiclass margins: the score of a point's own class, less the best of the others.

    It is NaN for a class that the fit has not seen, which has no score.
    """
    assert scored.y_true is not None
    scores = scored.scores[rows]
    own = scored.y_true[rows, None] == np.arange(scores.shape[1])
    own_scores = np.fmax.reduce(np.where(own, scores, np.nan), axis=1)
    leads: Floats = own_scores - np.where(own, -np.inf, scores).max(axis=1)
    return leads


class ScoresCalculator(ViewCalculator[ScoresData]):
    """Lays the points out by score or loss for a classifier, and by residual for a regression."""

    may_reveal_fit = False

    def __init__(self) -> None:
        self._drawn_rows, self._residuals = LastValueCache[Ints](), ResidualPlots()

    def compute(self, result: Result, on_progress: ProgressCallback, in_gesture: bool) -> ScoresData:
        fit, evaluation = require_fit(result)
        rows, scored = result.rows, evaluation.scored
        drawn_rows = self._drawn_rows.get(rows, lambda: sample_rows(rows.used))
        if evaluation.wrong is None:
            return self._residuals.compute(result, drawn_rows, on_progress)
        if result.scene.display.scores_mode == "calibration":
            return calibration(result, scored)
        flagged = (
            drawn_rows[evaluation.wrong[drawn_rows]] if result.scene.display.mistakes else drawn_rows[:0]
        )
        lay_out = {
            "curve": _leads if fit.per_class else _on_curve,
            "loss": _on_loss,
            "probability": logistic_terms.by_probability,
            "sigmoid": logistic_terms.by_sigmoid,
            "log-sigmoid": logistic_terms.by_log_sigmoid,
            "angle": logistic_terms.by_angle,
        }[result.scene.display.scores_mode]
        return lay_out(result, scored, drawn_rows, flagged)


def _jitter(result: Result, rows: Ints) -> Floats:
    """Return a jitter from −1 to 1 for each row, always the same for the same point."""
    if len(result.rows) <= _MAX_IN_ONE_ROW:
        return np.zeros(len(rows))
    ids = result.scene.data.ids[result.rows.in_table[rows]]
    return np.asarray(ids * 0.7548776662466927 % 1 * 2 - 1)


def _on_curve(result: Result, scored: ScoredRows, drawn_rows: Ints, flagged: Ints) -> ScoresData:
    fit = scored.fit
    assert fit.levels is not None
    low, high = fit.levels
    gap, middle, probability = high - low, fit.cutoff(None), fit.model.scale == "probability"

    def coordinates(rows: Ints) -> tuple[Floats, Floats]:
        return scored.scores[rows], fit.targets(scored.y[rows]) + 0.05 * gap * _jitter(result, rows)

    reach = 4.0 if probability else 0.7 * gap
    seen = [scored.scores[drawn_rows], np.array([middle - reach, middle + reach])]
    if result.step is not None and result.fit is not None:  # the axis then stands still during a replay
        seen.append(result.fit.decision_function(result.rows.used.X[drawn_rows]))
    room = gap * (0.12 if probability else 0.35)
    limits = Limits(round_span(np.concatenate(seen)), (low - room, high + room))
    names = "score z", output_name(result) if probability else "target"
    note = sample_note(len(drawn_rows), len(result.rows))
    return ScoresData(result, note, "curve", limits, names, drawn_rows, coordinates, flagged)


def _leads(result: Result, scored: ScoredRows, drawn_rows: Ints, flagged: Ints) -> ScoresData:
    count = len(scored.fit.output_classes)
    drawn_rows, flagged = drawn_rows[scored.y[drawn_rows] < count], flagged[scored.y[flagged] < count]

    def coordinates(rows: Ints) -> tuple[Floats, Floats]:
        return multiclass_margins(scored, rows), count - 1 - scored.y[rows] + 0.14 * _jitter(result, rows)

    leads = multiclass_margins(scored, drawn_rows)
    across = round_span(np.append(leads, [0.0, -0.25 * leads.max()]))
    caption = sample_note(len(drawn_rows), len(result.rows)) or "Left of 0, another class wins."
    names = "own score − best other", "true class"
    return ScoresData(
        result, caption, "leads", Limits(across, (-0.5, count - 0.5)), names, drawn_rows, coordinates, flagged
    )


def _on_loss(result: Result, scored: ScoredRows, drawn_rows: Ints, flagged: Ints) -> ScoresData:
    fit = scored.fit
    if fit.per_class:
        raise NotApplicable("A margin needs two sides. Pick a positive class to set against the rest.")

    def coordinates(rows: Ints) -> tuple[Floats, Floats]:
        margins = margins_of(scored, rows)
        return margins, fit.model.loss.value(margins, np.ones(1))

    margins, losses = coordinates(drawn_rows)
    near = (margins <= max(_MIN_MARGIN_RANGE, 2 * np.median(np.abs(margins)))) | (losses > 1)
    across = round_span(np.append(margins[near], [-2.0, 3.0]), 0.03)
    limits = Limits(across, round_span(np.append(losses[near], [0.0, 3.0]), 0.05))
    beyond = np.count_nonzero(margins > across[1])
    rescaled = fit.model.scale == "score" and fit.levels != (-1.0, 1.0)
    note = sample_note(len(drawn_rows), len(result.rows))
    if beyond and not note:
        note = f"{beyond:,} further right, at the edge."
    caption = join_sentences("Targets rescaled to ±1." if rescaled else "", note)
    return ScoresData(
        result, caption, "loss", limits, ("margin y·z", "loss"), drawn_rows, coordinates, flagged
    )
