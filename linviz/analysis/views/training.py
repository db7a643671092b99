"""The loss along a training run."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from linviz.analysis.metrics import Scored
from linviz.analysis.numbers import number
from linviz.analysis.result import Result
from linviz.analysis.views.study import DoesNotApply, Finding, Study, fitted, scattered
from linviz.arrays import Floats
from linviz.progress import Watch
from linviz.scene.scene import Scene
from linviz.solver import Fit, TrainingPath
from linviz.wording import counted

_SPREAD_FOR_LOG = 100.0
_SAMPLE = 2000


@dataclass(frozen=True, eq=False)
class Training(Finding):
    steps: Floats
    heights: Floats  # the loss or the mistakes at each record, or their log₁₀
    logarithmic: bool
    name: str
    record: int  # the one on show


def loss_title(fit: Fit) -> str:
    """What the model's objective is called."""
    reduction = "summed" if fit.settings.reduction == "sum" else "mean"
    return f"{reduction} {fit.model.loss_name}{' + penalty' * bool(fit.penalty_used[0])}"


def record_on_show(result: Result, path: TrainingPath) -> int:
    """A perceptron that never settled shows its best weights, which are not its last."""
    if result.step is not None:
        return result.step
    assert result.fit is not None
    ended_there = np.array_equal(path.parameters[-1], result.fit.solution.parameters)
    return len(path.steps) - 1 if ended_there or path.errors is None else int(path.errors.argmin())


def training_path(result: Result) -> TrainingPath:
    fitted(result)
    if result.by_hand:
        raise DoesNotApply("Your own line is on show. Remove it to replay the model's training.")
    if result.path is None:
        raise DoesNotApply("This fit was solved exactly, so it has no steps to replay.")
    return result.path


def at_record(result: Result, record: int | None) -> Result:
    """The result at another record of its training, or at its end, with no refit."""
    assert result.fit is not None
    shown = result.fit if record is None else result.fit.at(record)
    evaluation = Scored.of(shown, result.rows.used).at(result.scene.threshold, result.rows.held_out)
    return replace(result, shown=shown, evaluation=evaluation, step=record)


class TrainingStudy(Study[Training]):
    def find(self, result: Result, watch: Watch, in_gesture: bool) -> Training:
        path = training_path(result)
        assert result.fit is not None
        record, name, values = record_on_show(result, path), loss_title(result.fit), path.losses
        caption = f"Step {path.steps[record]:,} of {path.total_steps:,}\n"
        caption += f"{name} {number(float(values[record]), 5)}"
        if path.errors is not None:
            name, values = "mistakes", path.errors.astype(np.float64)
            caption = caption.replace("\n", f" · {counted(int(values[record]), 'mistake')}\n")
        finite = values[np.isfinite(values)]
        logarithmic = path.errors is None and 0 < _SPREAD_FOR_LOG * finite.min(initial=np.inf) < finite.max(
            initial=0
        )
        heights = np.log10(values) if logarithmic else values
        name = "loss" + " (log scale)" * bool(logarithmic) if path.errors is None else name
        return Training(
            result, caption, path.steps.astype(np.float64), heights, bool(logarithmic), name, record
        )


@np.errstate(all="ignore")
def stepping(scene: Scene, result: Result) -> Scene:
    """The scene trained step by step. Coming from an exact solution, it gets a rate that cannot diverge."""
    scene, fit, settings = replace(scene, my_line=None), result.fit, scene.settings
    if not scene.model.optimizers or settings.optimizer != "exact":
        return scene
    if fit is None or not fit.usable:
        return scene.solving(optimizer="gd")
    X = result.rows.train.X
    terms = fit.terms(X[scattered(len(X), _SAMPLE)])
    size = 1 + (terms.shape[1] if settings.standardize else float(np.square(terms).sum(axis=1).mean()))
    curvature = fit.model.loss_for(fit.coding).curvature * size + settings.l2 / len(X)
    safe = max(1e-12, 1 / (curvature * (len(X) if settings.reduction == "sum" else 1)))
    unit = 10.0 ** math.floor(math.log10(safe))
    rate = float(f"{math.floor(safe / unit) * unit:.1g}")
    return scene.solving(optimizer="gd", learning_rate=min(rate, settings.learning_rate))
