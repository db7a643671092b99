"""The loss along a training run."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from linviz.analysis.cache import LastValueCache
from linviz.analysis.metrics import ScoredRows
from linviz.analysis.numbers import number
from linviz.analysis.result import Result
from linviz.analysis.views.calculator import (
    NotApplicable,
    ViewCalculator,
    ViewData,
    random_subset,
    require_fit,
)
from linviz.arrays import Floats
from linviz.progress import ProgressCallback
from linviz.scene.scene import Scene
from linviz.solver import FittedModel, TrainingPath, training_errors, training_losses
from linviz.solver.descent import safe_rate
from linviz.wording import plural

_SPREAD_FOR_LOG = 100.0
_SAMPLE = 2000


@dataclass(frozen=True, eq=False)
class TrainingCurve(ViewData):
    """The loss, or the count of mistakes, at each recorded step of training."""

    steps: Floats
    heights: Floats  # the loss or the mistakes at each record, or their log₁₀
    logarithmic: bool
    name: str
    record: int  # the one on show


def loss_title(fit: FittedModel) -> str:
    """Return the name of the objective, such as "mean log loss + penalty"."""
    loss = fit.model.loss_name
    title = f"summed {loss}" if fit.settings.reduction == "sum" else f"mean {loss}"
    return f"{title} + penalty" if fit.objective.penalty else title


def record_on_show(result: Result, path: TrainingPath) -> int:
    """Return the index of the training record that the result shows."""
    return path.record_of_fit if result.step is None else result.step


def training_path(result: Result) -> TrainingPath:
    """Return the result's training path, or raise NotApplicable if it has none."""
    require_fit(result)
    if result.is_manual:
        raise NotApplicable("Your own line is on show. Remove it to replay the model's training.")
    if result.path is None and result.provisional:
        raise NotApplicable("The steps are shown when training ends.")
    if result.path is None:
        raise NotApplicable("This fit was solved exactly, so it has no steps to replay.")
    return result.path


def at_record(result: Result, record: int | None) -> Result:
    """The result at another record of its training, or at its end, with no refit."""
    assert result.fit is not None
    shown = result.fit if record is None else result.fit.at(record)
    evaluation = ScoredRows.of(shown, result.rows).at(result.scene.threshold)
    return replace(result, shown=shown, evaluation=evaluation, step=record)


class TrainingCalculator(ViewCalculator[TrainingCurve]):
    """Computes the loss along a fit's training path."""

    def __init__(self) -> None:
        self._curve = LastValueCache[Floats]()

    def compute(self, result: Result, on_progress: ProgressCallback, in_gesture: bool) -> TrainingCurve:
        path, fit, points = training_path(result), result.fit, result.rows.train
        assert fit is not None
        record, by_errors = record_on_show(result, path), path.best is not None
        values = self._curve.get(
            fit,
            lambda: (
                training_errors(fit, points, on_progress).astype(np.float64)
                if by_errors
                else training_losses(fit, points, on_progress=on_progress)
            ),
        )
        loss = training_losses(fit, points, [record])[0] if by_errors else values[record]
        progress = [f"Step {path.steps[record]:,} of {path.total_steps:,}"]
        if by_errors:
            progress.append(plural(int(values[record]), "{count} mistake", "{count} mistakes"))
        caption = " · ".join(progress) + f"\n{loss_title(fit)} {number(float(loss), 5)}"
        finite = values[np.isfinite(values)]
        spread_out = 0 < _SPREAD_FOR_LOG * finite.min(initial=np.inf) < finite.max(initial=0)
        logarithmic = bool(spread_out) and not by_errors
        name = "mistakes" if by_errors else "loss (log scale)" if logarithmic else "loss"
        heights = np.log10(values) if logarithmic else values
        return TrainingCurve(
            result, caption, path.steps.astype(np.float64), heights, logarithmic, name, record
        )


@np.errstate(all="ignore")
def with_gradient_descent(scene: Scene, result: Result) -> Scene:
    """The scene trained step by step. Coming from an exact solution, it gets a rate that cannot diverge."""
    scene, fit, settings = replace(scene, my_line=None), result.fit, scene.settings
    if not scene.model.optimizers or settings.optimizer != "exact":
        return scene
    if fit is None or not fit.is_fitted:
        return scene.with_settings(optimizer="gd")
    points, objective = result.rows.train, fit.objective
    X, count, weights = points.X, points.n_cases, objective.row_weights(points)
    terms = fit.terms(X[random_subset(len(X), _SAMPLE)])
    size = 1 + (terms.shape[1] if settings.standardize else float(np.square(terms).sum(axis=1).mean()))
    if weights is not None:  # a case may weigh more than 1
        size *= float((weights / (1 if points.counts is None else np.maximum(points.counts, 1))).max())
    rate = max(1e-12, safe_rate(objective.loss, objective.penalty, settings, size, count, count))
    return scene.with_settings(optimizer="gd", learning_rate=min(rate, settings.learning_rate))
