"""Training and test error as the degree or the penalty varies."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass, field, replace

import numpy as np

from linviz.analysis.cache import LastValueCache
from linviz.analysis.metrics import Metrics, ScoredRows
from linviz.analysis.numbers import number
from linviz.analysis.result import Result
from linviz.analysis.rows import RowsInUse
from linviz.analysis.views.calculator import (
    NotApplicable,
    ViewCalculator,
    ViewData,
    join_sentences,
    random_subset,
    require_fit,
)
from linviz.arrays import Floats, Mask
from linviz.progress import ProgressCallback
from linviz.scene.scene import Scene
from linviz.solver import OPTIONS, FittedModel, Option, Settings, SolverError, solve

MAX_POINTS = 20_000
_MAX_TERMS = 300
_SLICE = 0.012  # seconds of fitting before what is known is shown


@dataclass(frozen=True, eq=False)
class ValidationCurve(ViewData):
    """The training and the test error at each value of one option."""

    option: str  # the field of Settings that varies
    name: str
    values: tuple[float, ...]
    errors: Floats  # (values, 2), training and test: the share wrong, or the RMSE. NaN where not known
    fresh: Mask  # False where the errors are still those of an earlier scene
    own: tuple[float, float, float] | None  # the scene's own value, and its two errors


def sweep_options(scene: Scene) -> list[tuple[object, str]]:
    """Return the name and label of each option that the curve can vary for the scene's model."""
    return [(option.name, option.label) for option in _sweepable(scene)]


def swept_option(scene: Scene) -> Option:
    """Return the option that the curve varies. A penalty that the model lacks gives way to its own."""
    offered = _sweepable(scene)
    return next((option for option in offered if option.name == scene.display.sweep), offered[-1])


def _sweepable(scene: Scene) -> list[Option]:
    return [option for option in OPTIONS.values() if option.sweep and option.name in scene.model.options]


def _side_by_side(train: Metrics | None, test: Metrics | None) -> str:
    def said(metrics: Metrics) -> str:
        if metrics.errors is None:
            return f"RMSE {number(metrics.rmse)}"
        return f"{metrics.errors:,} of {metrics.count:,} wrong"

    return "\n".join(f"{name}: {said(part)}." for name, part in (("Training", train), ("Test", test)) if part)


def _error(metrics: Metrics | None) -> float:
    error = None if metrics is None else metrics.rmse if metrics.accuracy is None else 1 - metrics.accuracy
    return math.nan if error is None else error


@dataclass
class _CurvePoint:
    """One value of the swept option."""

    fit: LastValueCache[FittedModel] = field(default_factory=LastValueCache)
    errors: tuple[float, float] = (math.nan, math.nan)
    key: object = None  # of what `errors` answer
    seconds: float = 0.0  # that they took
    computed_at: float = 0.0  # when they were worked out


class ValidationCurveCalculator(ViewCalculator[ValidationCurve]):
    """Refits the model at each value of the swept option.

    It fits a few values at a time. During a gesture the slow ones wait for its end.
    """

    def __init__(self) -> None:
        self._curve_points, self._sample = (
            LastValueCache[dict[float, _CurvePoint]](),
            LastValueCache[RowsInUse](),
        )

    def compute(self, result: Result, on_progress: ProgressCallback, in_gesture: bool) -> ValidationCurve:
        scene, (_, evaluation) = result.scene, require_fit(result)
        if result.rows.held_out is None:
            raise NotApplicable("Hold out some points to see how the model does on points it has not seen.")
        swept = swept_option(scene)
        option, name = swept.name, swept.label
        features = sum(not variable.categorical for variable in scene.specification.variables)
        values = tuple(
            v
            for v in swept.sweep
            if option != "degree" or v == 1 or math.comb(features + int(v), features) <= _MAX_TERMS
        )
        curve_points = self._curve_points.get(
            (option, values, scene.specification, scene.model), lambda: {v: _CurvePoint() for v in values}
        )
        rows = self._sample.get(result.rows, lambda: _sampled(result.rows))
        settings = replace(rows.applicable_settings(scene.settings), optimizer="exact", start=None)
        keys = {value: (rows, replace(settings, **{option: value}), scene.threshold) for value in values}  # type: ignore[arg-type]
        share = rows.used.n_cases / result.rows.used.n_cases

        began = time.monotonic()
        for value in sorted(values, key=lambda value: curve_points[value].computed_at):
            point, now = curve_points[value], time.monotonic()
            if point.key != keys[value] and not (in_gesture and point.seconds > _SLICE):
                if now - began > (_SLICE / 4 if in_gesture else _SLICE):
                    self.unfinished = True
                    break
                point.errors = _errors(point.fit, *keys[value], share, on_progress)
                point.key, point.computed_at, point.seconds = keys[value], now, time.monotonic() - now

        own = getattr(scene.settings, option), _error(evaluation.train), _error(evaluation.test)
        caption = join_sentences(
            _side_by_side(evaluation.train, evaluation.test),
            "The curves are of exact fits." if result.path is not None and scene.model.optimizers else "",
            f"The curves use {len(rows):,} of the points." if len(rows) < len(result.rows) else "",
        )
        errors = np.array([curve_points[value].errors for value in values])
        fresh = np.array([curve_points[value].key == keys[value] for value in values])
        return ValidationCurve(result, caption, option, name, values, errors, fresh, own if own[0] else None)


def _sampled(rows: RowsInUse) -> RowsInUse:
    if len(rows) <= MAX_POINTS:
        return rows
    assert rows.held_out is not None
    kept = random_subset(len(rows), MAX_POINTS)
    used, held_out = rows.used.take(kept), rows.held_out[kept]
    train = replace(used.take(~held_out), classes=rows.train.classes)
    return replace(rows, used=used, train=train, in_table=rows.in_table[kept], held_out=held_out)


def _errors(
    latest: LastValueCache[FittedModel],
    rows: RowsInUse,
    settings: Settings,
    threshold: float | None,
    share: float,
    on_progress: ProgressCallback,
) -> tuple[float, float]:
    """Return the training and the test error at one value of the option.

    On a `share` of the points, the penalty shrinks with the summed loss that it is weighed against.
    """
    try:
        settings = settings.for_share(share)
        fit = latest.get(
            (rows, settings), lambda: solve(rows.train, settings, warm=latest.value, on_progress=on_progress)
        )
    except SolverError:
        return math.nan, math.nan
    if not fit.is_fitted:
        return math.nan, math.nan
    evaluation = ScoredRows.of(fit, rows).at(threshold)
    return _error(evaluation.train), _error(evaluation.test)
