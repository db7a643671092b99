"""How much each training point matters to a regression: leverage and Cook's distance, as in R."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linviz.analysis.coefficients import fit_statistics, why_no_inference
from linviz.analysis.folds import Fold, FoldSplit
from linviz.analysis.result import Result
from linviz.analysis.slices import LinearPredictor
from linviz.arrays import Floats, Ints
from linviz.progress import ProgressCallback, ignore_progress
from linviz.solver import FittedModel, Settings, SolverError
from linviz.solver.leverage import NEARLY_ONE, Leverage

_MAX_REFITS = 10  # of points whose leverage is nearly 1; any further ones get no value


@dataclass(frozen=True, eq=False)
class Influence:
    """One value for each point in use. It is NaN for a test point, and where a leverage of 1 leaves none."""

    leverage: Floats
    standardized_residuals: Floats
    cooks_distances: Floats
    rank: int  # the number of parameters


def unpenalised_leverage(
    result: Result, fit: FittedModel, on_progress: ProgressCallback = ignore_progress
) -> Leverage:
    """Return the hat values of a fit's terms on the training points, whatever its loss and penalty."""
    return Leverage(result.rows.train, _terms_only(fit), on_progress)


def _terms_only(fit: FittedModel) -> Settings:
    return Settings("regression", fit.settings.degree, intercept=fit.settings.intercept)


def why_no_influence(result: Result) -> str:
    """Say in one line why there are no standardised residuals or Cook's distances, or return ""."""
    if result.scene.model.is_classifier or not result.scene.model.has_inference:
        return "Cook's distance is defined for linear regression by least squares."
    if reason := why_no_inference(result, "Cook's distances"):
        return reason
    exact = not fit_statistics(result).residual_standard_error
    return "The points lie exactly on the fit, so the residuals have no scale." if exact else ""


@np.errstate(all="ignore")
def influence(result: Result, on_progress: ProgressCallback = ignore_progress) -> Influence:
    """Work out the diagnostics of a result for which `why_no_influence` is empty."""
    fit, rows, train = result.shown, result.rows, result.rows.train
    scale = fit_statistics(result).residual_standard_error
    assert fit is not None
    leverage = unpenalised_leverage(result, fit, on_progress)
    rest = np.where(leverage.values > NEARLY_ONE, np.nan, 1 - leverage.values)
    deleted = (train.y - fit.decision_function(train.X)) / rest  # the residual of a fit without the point
    for point in np.flatnonzero(np.isnan(rest) & ~rows.alone_in_level)[:_MAX_REFITS].tolist():
        split = FoldSplit.of(train, rows.feature_map, Fold.of_one_case(point))
        others = Leverage(split.train, _terms_only(fit), on_progress)
        if others.rank == leverage.rank:  # the point is far out, but the others can predict it
            without = split.fit(_terms_only(fit), None, on_progress)
            rest[point] = 1 / (1 + others.of(split.held_out)[0])
            deleted[point] = train.y[point] - without.decision_function(split.held_out.X)[0]
    deleted *= (1.0 if train.sample_weight is None else np.sqrt(train.sample_weight)) / np.float64(scale)
    values = np.full((3, len(rows)), np.nan)
    cooks_distances = np.square(deleted) * leverage.values / leverage.rank
    values[:, rows.in_training] = leverage.values, deleted * np.sqrt(rest), cooks_distances
    return Influence(values[0], values[1], values[2], leverage.rank)


def fit_without(
    result: Result, table_rows: Ints, on_progress: ProgressCallback = ignore_progress
) -> LinearPredictor | None:
    """Fit the model without some rows. It is None if none is a training row, or too little is left."""
    rows, train = result.rows, result.rows.train
    points = np.flatnonzero(np.isin(rows.in_table[rows.in_training], table_rows))
    if result.fit is None or not 0 < len(points) < len(train.y):
        return None
    fold = Fold(points, np.ones(len(points)) if train.counts is None else train.counts[points])
    split = FoldSplit.of(train, rows.feature_map, fold)
    try:
        fit = split.fit(result.fit.settings, result.fit, on_progress)
    except SolverError:
        return None
    return LinearPredictor.of(fit, split.feature_map) if fit.is_fitted else None
