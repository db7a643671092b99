"""The training error and that on unseen rows, as the degree or the penalty varies."""

from __future__ import annotations

import math
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from linviz.analysis.cache import LastValueCache
from linviz.analysis.cross_validation import CrossValidation, CrossValidator, Folds, chosen_folds, count_fits
from linviz.analysis.metrics import Evaluation, ScoredRows
from linviz.analysis.penalty_range import offered_decades
from linviz.analysis.result import Result
from linviz.analysis.rows import RowsInUse
from linviz.analysis.scoring import Scorer
from linviz.analysis.views.calculator import (
    NotApplicable,
    ViewCalculator,
    ViewData,
    join_sentences,
    random_subset,
    require_fit,
)
from linviz.arrays import Floats, Mask
from linviz.data.errors import DataError
from linviz.progress import ProgressCallback
from linviz.scene.scene import Scene
from linviz.solver import OPTIONS, FittedModel, Option, Settings, SolverError, solve
from linviz.solver.options import powers_of_ten

MAX_POINTS = 20_000
_MAX_TERMS = 300
MAX_FITS = 500  # for each value of the option
_SLICE = 0.012  # seconds of fitting before what is known is shown
_SLOW = 0.05  # seconds; a value that takes longer waits for the end of a gesture


@dataclass(frozen=True, eq=False)
class ValidationCurve(ViewData):
    """The training error, and the test or cross-validated error, at each value of one option."""

    option: str  # the field of Settings that varies
    name: str
    values: tuple[float, ...]  # rising, and with the scene's own among them
    errors: Floats  # (values, 2), on seen and unseen rows, by the scene's Scorer. NaN where not known
    spread: Floats  # (values, 2): the cross-validated error at ± one standard error; else NaN
    fresh: Mask  # False where the errors are still those of an earlier scene
    own: tuple[float, float, float]  # the scene's own value, and its two errors
    best: float | None  # the value with the least error on unseen rows, once all are known


def sweep_options(scene: Scene) -> list[tuple[object, str]]:
    """Return the name and label of each option that the curve can vary for the scene's model."""
    return [(option.name, option.label) for option in _sweepable(scene)]


def swept_option(scene: Scene) -> Option:
    """Return the option that the curve varies. A penalty that the model lacks gives way to its own."""
    offered = _sweepable(scene)
    return next((option for option in offered if option.name == scene.display.sweep), offered[-1])


def _sweepable(scene: Scene) -> list[Option]:
    return [option for option in OPTIONS.values() if option.sweep and option.name in scene.model.options]


def _swept_values(scene: Scene, option: Option) -> tuple[float, ...]:
    """Return the option's usual values, with 0 for a penalty that can be off, and the one in use."""
    features = sum(not variable.categorical for variable in scene.specification.variables)
    sweep = option.sweep if option.name == "degree" else powers_of_ten(*offered_decades(scene, option))
    values = {
        v
        for v in (0.0, *sweep)
        if v in option.values
        and (option.name != "degree" or v == 1 or math.comb(features + int(v), features) <= _MAX_TERMS)
    }
    return tuple(sorted(values | {getattr(scene.settings, option.name)}))


def _side_by_side(evaluation: Evaluation, scorer: Scorer) -> str:
    parts = zip(
        ("Training", "Test"), (evaluation.train, evaluation.test), scorer.evaluate(evaluation), strict=True
    )
    return " ".join(
        f"{name}: {score:,.0f} of {part.count:,} wrong."
        if scorer.is_classifier
        else f"{name}: {scorer.describe(score)}."
        for name, part, score in parts
        if part is not None and score is not None
    )


def _error_rates(evaluation: Evaluation, scorer: Scorer) -> tuple[float, float]:
    """Return the training and the test error, a classifier's as a share."""
    train, test = (
        math.nan if score is None or part is None else score / part.count if scorer.is_classifier else score
        for score, part in zip(scorer.evaluate(evaluation), (evaluation.train, evaluation.test), strict=True)
    )
    return train, test


class _Question(NamedTuple):
    """All that decides the errors at one value."""

    rows: RowsInUse
    settings: Settings
    threshold: float | None
    scorer: Scorer
    folds: Folds | None  # None: score the test set
    seed: int


@dataclass
class _CurvePoint:
    """One value of the swept option."""

    fit: LastValueCache[FittedModel] = field(default_factory=LastValueCache)
    errors: tuple[float, float] = (math.nan, math.nan)
    validation: CrossValidation | None = None
    question: _Question | None = None  # that `errors` answer
    seconds: float = 0.0  # that they took
    computed_at: float = 0.0  # when they were worked out

    def update(self, question: _Question, on_progress: ProgressCallback) -> None:
        (rows, settings, threshold, scorer, folds, seed), began = question, time.monotonic()
        errors, validation = (math.nan, math.nan), None
        with suppress(SolverError, DataError):  # past a limit, this value has no point on the curve
            fit = self.fit.get(
                (rows, settings),
                lambda: solve(rows.train, settings, warm=self.fit.value, on_progress=on_progress),
            )
            if fit.is_fitted:
                errors = _error_rates(ScoredRows.of(fit, rows).at(threshold), scorer)
            if fit.is_fitted and folds is not None:
                errors = errors[0], math.nan
                validation = CrossValidator(rows, settings, threshold, scorer, fit).run(
                    folds, seed, on_progress
                )
                errors = errors[0], validation.error
        self.errors, self.validation, self.question = errors, validation, question
        self.computed_at, self.seconds = began, time.monotonic() - began


class ValidationCurveCalculator(ViewCalculator[ValidationCurve]):
    """Refits the model at each value of the swept option.

    It fits a few values at a time. During a gesture the slow ones wait for its end.
    """

    def __init__(self) -> None:
        self._curve_points = LastValueCache[dict[float, _CurvePoint]]()
        self._sample = LastValueCache[RowsInUse]()

    def compute(self, result: Result, on_progress: ProgressCallback, in_gesture: bool) -> ValidationCurve:
        scene, (_, evaluation) = result.scene, require_fit(result)
        option, scorer = swept_option(scene), Scorer.of(scene)
        rows = self._sample.get(result.rows, lambda: _sampled(result.rows))
        questions = _questions(result, rows, option)
        own_value, values = getattr(scene.settings, option.name), tuple(questions)
        known = self._curve_points.get((option, scene.specification, scene.model, scorer), dict)
        points = {value: known.get(value) or _CurvePoint() for value in values}
        known.clear()
        known.update(points)

        began = time.monotonic()
        for value in sorted(values, key=lambda value: (points[value].computed_at, value != own_value)):
            point = points[value]
            if point.question != questions[value] and not (in_gesture and point.seconds > _SLOW):
                if time.monotonic() - began > (_SLICE / 4 if in_gesture else _SLICE):
                    self.unfinished = True
                    break
                point.update(questions[value], on_progress)

        fresh = np.array([point.question == questions[value] for value, point in points.items()])
        errors = np.array([point.errors for point in points.values()])
        spread = np.array(
            [p.validation.spread if p.validation else (np.nan, np.nan) for p in points.values()]
        )
        if scene.display.validation == "hold-out":
            own, said = _error_rates(evaluation, scorer), _side_by_side(evaluation, scorer)
        else:
            own, validation = points[own_value].errors, points[own_value].validation
            said = join_sentences(
                validation.text if validation else "",
                "The test set takes no part." if rows.held_out is not None else "",
            )
        caption = join_sentences(
            said,
            f"{fresh.sum()} of {len(values)} values done…" if self.unfinished and not in_gesture else "",
            "The curves are of exact fits." if result.path is not None and scene.model.optimizers else "",
            f"The curves use {len(rows):,} of the points." if len(rows) < len(result.rows) else "",
        )
        best = _best(option, values, errors[:, 1]) if fresh.all() else None
        return ValidationCurve(
            result, caption, option.name, option.label, values, errors, spread, fresh, (own_value, *own), best
        )


def _questions(result: Result, rows: RowsInUse, option: Option) -> dict[float, _Question]:
    """Say what to work out at each value. Raises NotApplicable if the rows do not allow it.

    On a sample of the points, the penalty shrinks with the summed loss that it is weighed against.
    """
    scene, display = result.scene, result.scene.display
    folds = None if display.validation == "hold-out" else chosen_folds(display)
    if folds is None and rows.held_out is None:
        raise NotApplicable(
            "Hold out some points, or cross-validate, to see how the model does on unseen ones."
        )
    own = replace(rows.applicable_settings(scene.settings), optimizer="exact", start=None)
    share, questions = rows.used.n_cases / result.rows.used.n_cases, {}
    for value in _swept_values(scene, option):
        try:
            settings = replace(own, **{option.name: value}).for_share(share)  # type: ignore[arg-type]
            fits = 1 if folds is None else count_fits(rows, settings, folds)
        except (DataError, SolverError) as error:
            raise NotApplicable(str(error)) from error
        if fits > MAX_FITS:
            raise NotApplicable(
                f"This needs {fits:,} fits for each value, and the limit here is {MAX_FITS}. Use fewer folds."
            )
        questions[value] = _Question(
            rows, settings, scene.threshold, Scorer.of(scene), folds, display.fold_seed
        )
    return questions


def _best(option: Option, values: tuple[float, ...], errors: Floats) -> float | None:
    """Return the value with the least error. Among equals it is the one that gives the simplest model."""
    if not np.isfinite(errors).any():
        return None
    tied = np.flatnonzero(errors <= np.nanmin(errors) * (1 + 1e-9))
    return values[int(tied[-1 if option.share_power > 0 else 0])]  # a penalty simplifies as it grows


def _sampled(rows: RowsInUse) -> RowsInUse:
    if len(rows) <= MAX_POINTS:
        return rows
    kept = random_subset(len(rows), MAX_POINTS)
    used, held_out = rows.used.take(kept), None if rows.held_out is None else rows.held_out[kept]
    train = used if held_out is None else replace(used.take(~held_out), classes=rows.train.classes)
    return replace(rows, used=used, train=train, in_table=rows.in_table[kept], held_out=held_out)
