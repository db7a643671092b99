"""How a regression treats each residual: the loss that it costs, and the weight that its point gets."""

from __future__ import annotations

import numpy as np

from linviz.analysis.metrics import ScoredRows
from linviz.analysis.rows import RowsInUse
from linviz.arrays import Floats
from linviz.solver import FittedModel
from linviz.solver.huber import TUNING, residual_scale
from linviz.solver.losses import SQUARED
from linviz.solver.robust_losses import CheckLoss, HuberLoss, RobustLoss, check_loss, huber_loss

_ROUNDING = 1e-12  # a residual, as a share of the targets' size


def exact_residuals(y: Floats, scores: Floats) -> Floats:
    """Return y − ŷ, with 0 for the points that the fit passes through but for rounding."""
    residuals, sizes = y - scores, np.abs(y)
    return np.where(np.abs(residuals) <= _ROUNDING * (sizes + np.median(sizes)), 0.0, residuals)


def scale_of(scored: ScoredRows, rows: RowsInUse) -> float:
    """Return s = median|residual| / 0.6745 of the training rows, or the s of a Huber fit's own loss."""
    loss = scored.fit.objective.loss
    if isinstance(loss, HuberLoss):
        return loss.delta / TUNING
    points = rows.train
    return residual_scale(np.abs(exact_residuals(points.y, scored.scores[rows.in_training])), points.counts)


def residual_loss_curves(fit: FittedModel, residuals: Floats) -> dict[str, tuple[Floats, bool]]:
    """Return each loss at residuals in units of s, and whether it is the fit's own."""
    own, quantile = fit.objective.loss, fit.settings.quantile
    losses = {
        "squared": SQUARED,
        "Huber": huber_loss(TUNING),
        f"check, τ = {quantile:g}": check_loss(quantile),
    }
    return {
        name: (loss.value(np.zeros(1), residuals), type(loss) is type(own)) for name, loss in losses.items()
    }


def robust_weights(fit: FittedModel, residuals: Floats) -> Floats:
    """Return the weight that the fit's loss gives to points with these residuals."""
    loss = fit.objective.loss
    return loss.weight(residuals) if isinstance(loss, RobustLoss) else np.ones_like(residuals)


def weight_caption(fit: FittedModel) -> str:
    """Say in a sentence what `robust_weights` are for this fit."""
    loss = fit.objective.loss
    if isinstance(loss, HuberLoss) and not loss.delta:
        return "Most points lie exactly on the fit, so the others have no weight."
    if isinstance(loss, HuberLoss):
        return "Beyond ±δ a point's weight falls as δ/|residual|."
    if isinstance(loss, CheckLoss):
        return "|residual| has weight τ above the line, and 1 − τ below."
    return "Least squares gives even an outlier full weight."


def huber_delta(fit: FittedModel) -> float | None:
    """Return the residual beyond which a point loses weight; None unless the loss is Huber's."""
    loss = fit.objective.loss
    return loss.delta if isinstance(loss, HuberLoss) else None
