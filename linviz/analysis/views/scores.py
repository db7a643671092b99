"""Every point by its score: along the output curve, on its loss, or for regression by its residual."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from linviz.analysis.cache import LastValueCache
from linviz.analysis.metrics import ScoredRows
from linviz.analysis.numbers import number
from linviz.analysis.result import Result
from linviz.analysis.summary import output_name
from linviz.analysis.views.calculator import (
    NotApplicable,
    ViewCalculator,
    ViewData,
    join_sentences,
    require_fit,
    round_span,
    sample_note,
    sample_rows,
)
from linviz.analysis.views.leverage import Leverage
from linviz.analysis.views.robustness import (
    exact_residuals,
    huber_delta,
    residual_loss_curves,
    robust_weights,
    scale_of,
    weight_caption,
)
from linviz.arrays import Floats, Ints
from linviz.progress import ProgressCallback
from linviz.scene.display import Limits
from linviz.solver import FittedModel
from linviz.solver.losses import HINGE, LOG, PERCEPTRON, SQUARED, Loss
from linviz.wording import shorten

Coordinates = Callable[[Ints], tuple[Floats, Floats]]

_ZERO_ONE = Loss(lambda z, t: (t * z < 0).astype(np.float64), lambda z, t: np.zeros_like(z))
_LOSSES = {"0-1": _ZERO_ONE, "squared": SQUARED, "log": LOG, "hinge": HINGE, "perceptron": PERCEPTRON}
_MAX_IN_ONE_ROW = 120  # more points are spread about their row, so that their density shows
_MOST_SCALES = 12.0  # residuals are drawn up to this many times s, so that the bend near 0 stays in sight
_MIN_MARGIN_RANGE = 6.0  # of the margin's axis, before far points are left at its edge


@dataclass(frozen=True, eq=False)
class ScoresData(ViewData):
    """The points of the Scores or Residuals view, and its axes."""

    kind: Literal["curve", "leads", "loss", "residuals", "residual-loss", "residual-weight"]
    limits: Limits
    names: tuple[str, str]  # of the axes
    drawn_rows: Ints  # the rows in use that are drawn
    coordinates: Coordinates  # of any rows in use
    flagged: Ints  # the dots that are mistakes, or have high leverage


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
        self._drawn_rows, self._leverage = LastValueCache[Ints](), LastValueCache[Leverage]()

    def compute(self, result: Result, on_progress: ProgressCallback, in_gesture: bool) -> ScoresData:
        fit, evaluation = require_fit(result)
        rows, scored = result.rows, evaluation.scored
        drawn_rows = self._drawn_rows.get(rows, lambda: sample_rows(rows.used))
        if evaluation.wrong is None:
            if len(drawn_rows) < len(rows):  # a sample would miss the very point that these pictures are for
                drawn_rows = np.union1d(drawn_rows, [np.abs(scored.y - scored.scores).argmax()])
            if result.scene.display.residuals_by == "loss":
                return _residuals_on_loss(result, scored, drawn_rows)
            if result.scene.display.residuals_by == "weight":
                return _residuals_by_weight(result, scored, drawn_rows)
            intercept = fit.settings.intercept
            leverage = self._leverage.get(
                (rows, fit.basis.monomials, intercept), lambda: Leverage(rows.train, fit, on_progress)
            )
            return _residuals(result, scored, drawn_rows, leverage)
        flagged = (
            drawn_rows[evaluation.wrong[drawn_rows]] if result.scene.display.mistakes else drawn_rows[:0]
        )
        if result.scene.display.scores_mode == "loss":
            return _on_loss(result, scored, drawn_rows, flagged)
        return (_leads if fit.per_class else _on_curve)(result, scored, drawn_rows, flagged)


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
    names = "own score − best other score", ""
    return ScoresData(
        result, caption, "leads", Limits(across, (-0.4, count - 0.3)), names, drawn_rows, coordinates, flagged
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


def _residual_span(scored: ScoredRows, drawn_rows: Ints, residuals: Floats) -> tuple[float, float]:
    # An exact fit leaves only rounding, which must not be magnified into a pattern.
    reach = max(float(np.abs(residuals).max()), 1e-9 * float(np.abs(scored.y[drawn_rows]).max()))
    return round_span(np.array([-1.0, 1.0]) * max(reach, huber_delta(scored.fit) or 0.0), 0.08)


def _residuals_on_loss(result: Result, scored: ScoredRows, drawn_rows: Ints) -> ScoresData:
    scale = scale_of(scored, result.rows)
    if not scale:
        raise NotApplicable("Most points lie exactly on the fit, so the residuals have no scale.")

    def coordinates(rows: Ints) -> tuple[Floats, Floats]:
        residuals = ((scored.y[rows] - scored.scores[rows]) / scale).clip(-_MOST_SCALES, _MOST_SCALES)
        curves = residual_loss_curves(scored.fit, residuals)
        return residuals, next(losses for losses, own in curves.values() if own)

    residuals, losses = coordinates(drawn_rows)
    across = round_span(np.append(residuals, [-5.0, 5.0]), 0.03)
    limits = Limits(across, round_span(np.append(losses, [0.0, 6.0]), 0.05))
    beyond = np.count_nonzero(np.abs(residuals) == _MOST_SCALES)
    caption = join_sentences(
        f"s = median |residual| / 0.6745 = {number(scale)}.",
        sample_note(len(drawn_rows), len(result.rows)),
        f"{beyond:,} beyond ±{_MOST_SCALES:g} s, drawn there." if beyond else "",
    )
    return ScoresData(
        result,
        caption,
        "residual-loss",
        limits,
        ("residual / s", "loss"),
        drawn_rows,
        coordinates,
        drawn_rows[:0],
    )


def _residuals_by_weight(result: Result, scored: ScoredRows, drawn_rows: Ints) -> ScoresData:
    residuals = exact_residuals(np.asarray(scored.y, dtype=np.float64), scored.scores)

    def coordinates(rows: Ints) -> tuple[Floats, Floats]:
        return residuals[rows], robust_weights(scored.fit, residuals[rows])

    limits = Limits(_residual_span(scored, drawn_rows, residuals[drawn_rows]), (-0.05, 1.1))
    caption = sample_note(len(drawn_rows), len(result.rows)) or weight_caption(scored.fit)
    names = "residual y − ŷ", "weight"
    return ScoresData(
        result, caption, "residual-weight", limits, names, drawn_rows, coordinates, drawn_rows[:0]
    )


def _residuals(result: Result, scored: ScoredRows, drawn_rows: Ints, leverage: Leverage) -> ScoresData:
    used, by_leverage = result.rows.used, result.scene.display.residuals_by == "leverage"

    def coordinates(rows: Ints) -> tuple[Floats, Floats]:
        fitted_values = scored.scores[rows]
        return leverage.of(used.take(rows)) if by_leverage else fitted_values, scored.y[rows] - fitted_values

    across, residuals = coordinates(drawn_rows)
    limits = Limits(
        round_span(np.append(across, 0.0) if by_leverage else across),
        _residual_span(scored, drawn_rows, residuals),
    )
    flagged = drawn_rows[leverage.of(used.take(drawn_rows)) > leverage.high]
    caption = sample_note(len(drawn_rows), len(result.rows))
    if len(flagged) and not caption:
        caption = "Rings: over twice the mean leverage."
    names = (
        "leverage" if by_leverage else f"fitted {shorten(result.scene.target or 'y')}",
        "residual y − ŷ",
    )
    return ScoresData(result, caption, "residuals", limits, names, drawn_rows, coordinates, flagged)
