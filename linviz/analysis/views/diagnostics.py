"""The normal Q-Q plot of a regression's residuals, and Cook's distance against leverage."""

from __future__ import annotations

from statistics import NormalDist

import numpy as np

from linviz.analysis.influence import Influence
from linviz.analysis.metrics import ScoredRows
from linviz.analysis.numbers import number
from linviz.analysis.readout import describe_row
from linviz.analysis.result import Result
from linviz.analysis.views.calculator import NotApplicable, join_sentences, round_span, sample_note
from linviz.analysis.views.robustness import exact_residuals
from linviz.analysis.views.scores_data import Guide, ScoresData
from linviz.arrays import Floats, Ints
from linviz.scene.display import Limits
from linviz.solver.huber import residual_scale
from linviz.wording import plural, shorten

_EXTREMES = 20  # points at each end that a sample keeps
_NOTABLE_DISTANCES = (0.5, 1.0)


def _with_extremes(drawn_rows: Ints, values: Floats) -> Ints:
    """Return the drawn rows that have a value, together with those whose values are least and greatest."""
    known = np.flatnonzero(np.isfinite(values))
    if not len(known):
        raise NotApplicable("Every point has a leverage of 1, so the fit must pass through it.")
    order = known[np.argsort(values[known])]
    return np.union1d(np.intersect1d(drawn_rows, known), [order[:_EXTREMES], order[-_EXTREMES:]])


def _left_out(result: Result, drawn_rows: Ints, values: Floats) -> str:
    """Say which training points are not drawn."""
    known = int(np.isfinite(values).sum())
    lacking = len(result.rows.train.y) - known
    said = plural(lacking, "{count} point of leverage 1 has none.", "{count} points of leverage 1 have none.")
    return join_sentences(said if lacking else "", sample_note(len(drawn_rows), known))


def _scaled_residuals(result: Result, scored: ScoredRows) -> Floats:
    """Return the training residuals over s = median |residual| / 0.6745, which any regression has."""
    rows, train = result.rows, result.rows.train
    residuals = exact_residuals(train.y, scored.scores[rows.in_training])
    if train.sample_weight is not None:
        residuals *= np.sqrt(train.sample_weight)
    scale = residual_scale(np.abs(residuals), train.counts)
    if not scale:
        raise NotApplicable("Most points lie exactly on the fit, so the residuals have no scale.")
    values = np.full(len(rows), np.nan)
    values[rows.in_training] = residuals / scale
    return values


def normal_quantiles(
    result: Result, scored: ScoredRows, drawn_rows: Ints, influence: Influence | None
) -> ScoresData:
    """Place each training residual against the normal quantile of its rank, (i − ½) / n."""
    values = _scaled_residuals(result, scored) if influence is None else influence.standardized_residuals
    drawn_rows, counts = _with_extremes(drawn_rows, values), result.rows.used.counts
    order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    sizes, shares = np.ones(len(order)) if counts is None else counts[order], np.full(len(values), np.nan)
    shares[order] = (sizes.cumsum() - sizes / 2) / sizes.sum()
    quantile = NormalDist().inv_cdf

    def coordinates(rows: Ints) -> tuple[Floats, Floats]:
        return np.array([quantile(p) if p > 0 else np.nan for p in shares[rows].tolist()]), values[rows]

    across, up = (round_span(np.append(axis, [-2.0, 2.0])) for axis in coordinates(drawn_rows))
    caption = _left_out(result, drawn_rows, values) or "Normal residuals would follow the line."
    names = "normal quantile", "residual / s" if influence is None else "standardised residual"
    limits, guides = Limits(across, up), (Guide(across, across),)
    return ScoresData(
        result, caption, "diagnostic", limits, names, drawn_rows, coordinates, drawn_rows[:0], guides
    )


def cooks_distances(result: Result, drawn_rows: Ints, influence: Influence) -> ScoresData:
    """Place each training point by its leverage, and by how far the fit would move without it."""
    distances = influence.cooks_distances
    drawn_rows = _with_extremes(drawn_rows, distances)

    def coordinates(rows: Ints) -> tuple[Floats, Floats]:
        return influence.leverage[rows], distances[rows]

    across, up = (round_span(np.append(axis, 0.0), 0.08) for axis in coordinates(drawn_rows))
    high = 2 * influence.rank / result.rows.train.n_cases
    guides = (
        Guide((high, high), up, "2 × mean"),
        *(Guide(across, (level, level), f"{level:g}") for level in _NOTABLE_DISTANCES if level > up[1] / 12),
    )
    largest = drawn_rows[[distances[drawn_rows].argmax()]]
    name, _ = describe_row(result.scene, int(result.rows.in_table[largest[0]]))
    caption = join_sentences(
        f"Largest: {number(distances[largest[0]], 3)} ({shorten(name)}).",
        _left_out(result, drawn_rows, distances) or "Click a point for the line without it.",
    )
    limits, names = Limits(across, up), ("leverage", "Cook's distance")
    return ScoresData(result, caption, "diagnostic", limits, names, drawn_rows, coordinates, largest, guides)
