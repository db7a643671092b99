"""The terms that logistic regression is built from: log loss, σ and log σ, and the sum of σ by angle."""

from __future__ import annotations

import numpy as np

from linviz.analysis.metrics import ScoredRows
from linviz.analysis.numbers import number
from linviz.analysis.result import Result
from linviz.analysis.views.calculator import NotApplicable, join_sentences, round_span, sample_note
from linviz.analysis.views.scores_data import Curve, Guide, ScoresData, nowhere
from linviz.arrays import Floats, Ints
from linviz.scene.display import Limits
from linviz.solver.losses import sigmoid
from linviz.wording import shorten

MAX_TURNED_POINTS = 2000
_SAMPLES = 160
_BEND = np.linspace(-8, 8, 65)  # where a sigmoid needs its samples, however wide the axis
_LARGEST_LOSS = 5.0  # on the axis; the loss itself has no bound


def _require_log_odds(scored: ScoredRows) -> None:
    if scored.fit.model.scale != "probability":
        raise NotApplicable("This model gives scores, not probabilities. Try logistic regression.")
    if scored.fit.per_class:
        raise NotApplicable("This needs two sides. Pick a positive class to set against the rest.")


def _distances(result: Result) -> Floats:
    if (distances := result.signed_distances) is None:
        raise NotApplicable("A distance needs one straight boundary between two sides.")
    return distances


def by_probability(result: Result, scored: ScoredRows, drawn_rows: Ints, flagged: Ints) -> ScoresData:
    """Put each point on the curve of its class's log loss, at its predicted probability."""
    _require_log_odds(scored)
    fit = scored.fit

    def coordinates(rows: Ints) -> tuple[Floats, Floats]:
        return fit.outputs(scored.scores[rows]), fit.losses(scored.scores[rows], scored.y[rows])

    p = sigmoid(np.linspace(-7, 7, _SAMPLES))
    curves = Curve(p, -np.log1p(-p), "y = 0: −ln(1 − p)", 0), Curve(p, -np.log(p), "y = 1: −ln p", 1)
    limits = Limits((-0.04, 1.04), (-0.15, _LARGEST_LOSS))
    note = sample_note(len(drawn_rows), len(result.rows))
    caption = join_sentences(f"y is 1 for “{shorten(fit.output_classes[1])}”, and otherwise 0.", note)
    names = "predicted probability p", "log loss"
    return ScoresData(
        result, caption, "probability", limits, names, drawn_rows, coordinates, flagged, curves=curves
    )


def by_sigmoid(result: Result, scored: ScoredRows, drawn_rows: Ints, flagged: Ints) -> ScoresData:
    """Put each point on the sigmoid, at its signed distance from the boundary."""
    distances = _distances(result)

    def coordinates(rows: Ints) -> tuple[Floats, Floats]:
        return distances[rows], sigmoid(distances[rows])

    limits = Limits(round_span(np.append(distances[drawn_rows], [-5.0, 5.0])), (-0.06, 1.06))
    across = np.union1d(limits.x, _BEND)
    note = sample_note(len(drawn_rows), len(result.rows))
    caption = join_sentences("y is ±1. Left of 0, a point is on the wrong side.", note)
    names, curves = ("signed distance y·d", "σ(y·d)"), (Curve(across, sigmoid(across)),)
    return ScoresData(result, caption, "term", limits, names, drawn_rows, coordinates, flagged, curves=curves)


def by_log_sigmoid(result: Result, scored: ScoredRows, drawn_rows: Ints, flagged: Ints) -> ScoresData:
    """Put each point on the logarithm of the sigmoid, which is its term of the log-likelihood."""
    _require_log_odds(scored)

    def coordinates(rows: Ints) -> tuple[Floats, Floats]:
        signed = scored.signed_by_class(scored.scores[rows], rows)
        return signed, -np.logaddexp(0, -signed)

    span = round_span(np.append(coordinates(drawn_rows)[0], [-5.0, 5.0]))
    across = np.union1d(span, _BEND)
    note = sample_note(len(drawn_rows), len(result.rows))
    caption = join_sentences("y is ±1. Left of 0, a point is on the wrong side.", note)
    limits, curves = Limits(span, (span[0], -0.1 * span[0])), (Curve(across, -np.logaddexp(0, -across)),)
    names = "y·z", "ln σ(y·z)"
    return ScoresData(result, caption, "term", limits, names, drawn_rows, coordinates, flagged, curves=curves)


def turning_point(result: Result) -> Floats:
    """Return the point of the boundary that is nearest to the mean or, with no intercept, to the origin."""
    fit, points = result.shown, result.rows.train
    assert fit is not None
    centre = np.average(fit.terms(points.X), 0, points.row_weights) if result.scene.has_intercept else [0, 0]
    excess = fit.weights @ centre + fit.intercept - result.cutoff
    return np.asarray(centre - excess * fit.weights / (fit.weights @ fit.weights))


def by_angle(result: Result, scored: ScoredRows, drawn_rows: Ints, flagged: Ints) -> ScoresData:
    """Plot Σ σ(y·d) over the training rows as the boundary makes a whole turn, and mark its peaks."""
    distances, fit, rows = _distances(result), scored.fit, result.rows
    if fit.weights.shape != (2,):
        raise NotApplicable("A line has an angle only where the model has two terms.")
    if len(rows.train.y) > MAX_TURNED_POINTS:
        raise NotApplicable(f"The line is turned among at most {MAX_TURNED_POINTS:,} training points.")
    angles, pivot = np.arange(360.0), turning_point(result)
    signs = scored.signed_by_class(np.ones(len(rows)))[rows.in_training]
    offsets = signs[:, None] * (fit.terms(rows.train.X) - pivot)
    terms = sigmoid(offsets @ np.array([np.cos(np.radians(angles)), np.sin(np.radians(angles))]))
    sums = np.average(terms, 0, rows.train.row_weights) * rows.training_sum(np.ones(len(rows)))
    level = sums.round(9)  # or rounding would make peaks of a plateau
    is_peak = (level > np.roll(level, 1)) & (level >= np.roll(level, -1))
    angle = float(np.degrees(np.arctan2(fit.weights[1], fit.weights[0])) % 360)
    total = rows.training_sum(sigmoid(distances))
    limits = Limits((-15.0, 375.0), round_span(sums, 0.15))
    return ScoresData(
        result,
        f"The line turns about ({number(pivot[0].round(9) + 0)}, {number(pivot[1].round(9) + 0)}). "
        f"At {angle:.0f}° the sum is {number(total)}.",
        "angle",
        limits,
        ("angle of w", "Σ σ(y·d)"),
        drawn_rows[:0],
        nowhere,
        flagged[:0],
        guides=(Guide((angle, angle), limits.y),),
        curves=(Curve(np.append(angles, 360), np.append(sums, sums[0])),),
        peaks=tuple(zip(angles[is_peak].tolist(), sums[is_peak].tolist(), strict=True)),
        handle=(angle, total),
    )
