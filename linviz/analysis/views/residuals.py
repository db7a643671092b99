"""A regression's residuals: against the fit, a column or leverage, and by their loss or weight."""

from __future__ import annotations

import numpy as np

from linviz.analysis.cache import LastValueCache
from linviz.analysis.feature_map import variable_name
from linviz.analysis.influence import Influence, influence, unpenalised_leverage, why_no_influence
from linviz.analysis.metrics import ScoredRows
from linviz.analysis.numbers import number
from linviz.analysis.result import Result
from linviz.analysis.views.calculator import (
    NotApplicable,
    join_sentences,
    require_fit,
    round_span,
    sample_note,
)
from linviz.analysis.views.diagnostics import cooks_distances, normal_quantiles
from linviz.analysis.views.robustness import (
    exact_residuals,
    huber_delta,
    residual_loss_curves,
    robust_weights,
    scale_of,
    weight_caption,
)
from linviz.analysis.views.scores_data import MAX_RINGS, ScoresData
from linviz.arrays import Floats, Ints
from linviz.progress import ProgressCallback
from linviz.scene.display import Limits
from linviz.scene.positions import coordinates as column_coordinates
from linviz.scene.scene import Scene
from linviz.scene.specification import Variable
from linviz.solver.huber import NORMAL_MAD
from linviz.solver.leverage import Leverage
from linviz.wording import plural, quoted, shorten

_MOST_SCALES = 12.0  # residuals are drawn up to this many times s, so that the bend near 0 stays in sight


def residual_column(scene: Scene) -> str:
    """Return the column that the residuals are plotted against."""
    name = scene.display.residual_column
    return name if name is not None and name in scene.data.names else scene.axes.x.column


class ResidualPlots:
    """Computes the plot of a regression that the scene asks for. Use it from one thread at a time."""

    def __init__(self) -> None:
        self._leverage, self._influence = LastValueCache[Leverage](), LastValueCache[Influence]()

    def compute(self, result: Result, drawn_rows: Ints, on_progress: ProgressCallback) -> ScoresData:
        (fit, evaluation), rows, mode = require_fit(result), result.rows, result.scene.display.residuals_by
        scored = evaluation.scored
        if len(drawn_rows) < len(rows):  # a sample would miss the very point that these pictures are for
            drawn_rows = np.union1d(drawn_rows, [np.abs(scored.y - scored.scores).argmax()])
        if mode == "loss":
            return _residuals_on_loss(result, scored, drawn_rows)
        if mode == "weight":
            return _residuals_by_weight(result, scored, drawn_rows)
        if mode in ("qq", "cook"):
            reason = why_no_influence(result)
            found = (
                None if reason else self._influence.get((rows, fit), lambda: influence(result, on_progress))
            )
            if mode == "qq":
                return normal_quantiles(result, scored, drawn_rows, found)
            if found is None:
                raise NotApplicable(reason)
            return cooks_distances(result, drawn_rows, found)
        key = rows, fit.basis.monomials, fit.settings.intercept
        leverage = self._leverage.get(key, lambda: unpenalised_leverage(result, fit, on_progress))
        return _residuals(result, scored, drawn_rows, leverage)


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
        f"s = median |residual| / {NORMAL_MAD} = {number(scale)}.",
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
    scene, rows, mode = result.scene, result.rows, result.scene.display.residuals_by
    outcome, leverages = scene.specification.outcome or Variable("y"), np.empty(len(rows))
    leverages[rows.in_training] = leverage.values
    if rows.held_out is not None:
        leverages[rows.held_out] = leverage.of(rows.used.take(rows.held_out))
    across, name, variable, gaps = scored.scores, f"fitted {shorten(variable_name(outcome))}", None, ""
    if mode == "leverage":
        across, name = leverages, "leverage"
        drawn_rows = np.union1d(drawn_rows, [leverages.argmax()])
    elif mode == "column":
        name = residual_column(scene)
        variable = Variable(name, categorical=scene.data[name].labels is not None)
        across = column_coordinates(scene, variable, rows.in_table)
        drawn_rows, missing = drawn_rows[~np.isnan(across[drawn_rows])], int(np.isnan(across).sum())
        if not len(drawn_rows):
            raise NotApplicable(f"{quoted(name)} is empty in these rows.")
        if missing:
            gaps = plural(missing, "{count} row has a gap there.", "{count} rows have a gap there.")

    def coordinates(some: Ints) -> tuple[Floats, Floats]:
        return across[some], scored.y[some] - scored.scores[some]

    xs, residuals = coordinates(drawn_rows)
    span = round_span(np.append(xs, 0.0) if mode == "leverage" else xs)
    if variable is not None and variable.categorical:
        span = float(xs.min()) - 0.5, float(xs.max()) + 0.5
    flagged = drawn_rows[leverages[drawn_rows] > 2 * leverage.rank / rows.train.n_cases]
    caption = join_sentences(gaps, sample_note(len(drawn_rows), int(np.isfinite(across).sum())))
    if 0 < len(flagged) <= MAX_RINGS and not caption:
        caption = "Rings: over twice the mean leverage."
    limits, names = Limits(span, _residual_span(scored, drawn_rows, residuals)), (name, "residual y − ŷ")
    return ScoresData(
        result, caption, "residuals", limits, names, drawn_rows, coordinates, flagged, x_variable=variable
    )
