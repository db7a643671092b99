"""How well a model predicts rows that it was not fitted to, by k folds or by leaving one out."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from linviz.analysis.folds import Fold, FoldSplit, stratified_folds
from linviz.analysis.result import Result
from linviz.analysis.rows import RowsInUse
from linviz.analysis.scoring import Scorer
from linviz.arrays import Array, Floats
from linviz.data.errors import DataError
from linviz.progress import ProgressCallback, ignore_progress, subtask_progress
from linviz.scene.display import MAX_FOLDS, Display
from linviz.solver import MODELS, FittedModel, Settings, SolverError, solve
from linviz.solver.leverage import NEARLY_ONE, residuals_and_leverages
from linviz.solver.losses import SQUARED
from linviz.wording import plural

Folds = int | Literal["all"]

_FEW_FITS = 20  # so many are allowed on any table that can be fitted once
_MAX_WORK = 5e8  # fits × points × weights


@dataclass(frozen=True)
class CrossValidation:
    """Errors pooled over all the held-out cases. A value is NaN if no case could be scored."""

    scorer: Scorer
    folds: int
    scored: int  # cases
    unscored: int  # cases of a level that their fold's fit had not seen, or whose fold had no fit
    mean_loss: float  # of the scorer's losses
    standard_error: float  # of that mean, from how the folds differ
    rmse: float | None  # of any regression, whatever its scorer

    @property
    def error(self) -> float:
        """The error rate, the RMSE or the mean check loss."""
        return self.scorer.from_mean(self.mean_loss)

    @property
    def errors(self) -> int | None:
        """How many held-out cases a classifier got wrong."""
        return round(self.mean_loss * self.scored) if self.scorer.is_classifier and self.scored else None

    @property
    def spread(self) -> tuple[float, float]:
        """The error at one standard error to each side."""
        low, high = max(self.mean_loss - self.standard_error, 0.0), self.mean_loss + self.standard_error
        return self.scorer.from_mean(low), self.scorer.from_mean(high)

    @property
    def method(self) -> str:
        return "Leave one out" if self.folds == self.scored + self.unscored else f"{self.folds:,} folds"

    @property
    def text(self) -> str:
        """The result in a sentence or two."""
        if not self.scored:
            return f"{self.method}: no held-out row could be scored."
        if self.errors is None:
            said = f"{self.method}: {self.scorer.describe(self.error)}."
        else:
            said = f"{self.method}: {self.errors:,} of {self.scored:,} wrong."
        unscored = plural(
            self.unscored,
            "{count} row is unscored: its fold had no fit for its level.",
            "{count} rows are unscored: their folds had no fit for their levels.",
        )
        return f"{said} {unscored}" if self.unscored else said

    def as_json(self) -> dict[str, float | None]:
        return {
            "folds": self.folds,
            "rows": self.scored,
            "unscored": self.unscored,
            "errors": self.errors,
            "rmse": self.rmse,
            "check_loss": None if self.scorer.quantile is None else self.mean_loss,
        }


def chosen_folds(display: Display) -> Folds:
    """Return the folds that a scene asks for."""
    return "all" if display.validation == "leave-one-out" else display.folds


def has_closed_form(settings: Settings) -> bool:
    """Whether a left-out residual is exactly e / (1 − h). Scales that each fold learns anew spoil that."""
    model = MODELS[settings.model]
    used = model.effective(settings)
    is_least_squares = model.loss is SQUARED and not model.is_classifier and "l2" in model.options
    is_linear = used.optimizer == "exact" and not used.l1 and not (used.l2 and used.standardize)
    return is_least_squares and is_linear


def count_fits(rows: RowsInUse, settings: Settings, folds: Folds) -> int:
    """Return about how many fits a cross-validation takes. Raises DataError if the rows are too few."""
    cases = rows.train.n_cases
    if cases < (least := 2 if folds == "all" else folds):
        raise DataError(f"This cross-validation needs at least {least:,} training rows, and has {cases:,}.")
    if folds != "all" and folds < cases:
        return folds
    return 1 if has_closed_form(settings) else len(rows.train.y)


def cross_validate(result: Result, on_progress: ProgressCallback = ignore_progress) -> CrossValidation:
    """Cross-validate a scene's model on its training rows, with the folds that the scene asks for."""
    scene, rows = result.scene, result.rows
    settings, folds = rows.applicable_settings(scene.settings), chosen_folds(scene.display)
    validator = CrossValidator(rows, settings, scene.threshold, Scorer.of(scene))
    return validator.run(folds, scene.display.fold_seed, on_progress)


def _moments(sums: Floats, repeats: Floats | None = None) -> Floats:
    """Return what pooling needs of some folds' (4, k) sums, each of which stands for `repeats` folds.

    That is their totals, the number of scored folds, and Σ weight², Σ weight·loss and Σ loss².
    """
    scored, weights, losses, _ = sums
    repeated = sums if repeats is None else sums * repeats
    scored_folds = np.count_nonzero(scored > 0) if repeats is None else repeats @ (scored > 0)
    products = repeated[1] @ weights, repeated[1] @ losses, repeated[2] @ losses
    return np.array([*repeated.sum(axis=1), scored_folds, *products])


@dataclass
class CrossValidator:
    """Cross-validates one setting of a model on the training rows. Any one thread may use it."""

    rows: RowsInUse
    settings: Settings
    threshold: float | None
    scorer: Scorer
    warm: FittedModel | None = None  # the last fit, from which the next one starts

    @np.errstate(all="ignore")
    def run(self, folds: Folds, seed: int, on_progress: ProgressCallback) -> CrossValidation:
        """Raises DataError if there are too few rows for the folds, or the job is past the limit."""
        train, fits = self.rows.train, count_fits(self.rows, self.settings, folds)
        self._check_size(fits)
        if folds == "all" or folds == train.n_cases:
            return self._pooled(self._leave_one_out(on_progress), train.n_cases)
        sums = [
            self._sums(fold, subtask_progress(on_progress, index / folds, (index + 1) / folds))
            for index, fold in enumerate(stratified_folds(train, folds, seed))
        ]
        return self._pooled(_moments(np.array(sums).T), folds)

    def _check_size(self, fits: int) -> None:
        train = self.rows.train
        weights = train.monomials(self.settings.degree).size
        most = max(_FEW_FITS, min(MAX_FOLDS, int(_MAX_WORK / len(train.y) / weights)))
        if fits > most:
            raise DataError(
                f"This cross-validation needs {fits:,} fits, and the limit for a model of this size is "
                f"{most:,}. Use fewer folds, such as 10."
            )

    def _leave_one_out(self, on_progress: ProgressCallback) -> Floats:
        """Return the moments of the folds of one case each. Identical cases need only one fit."""
        train = self.rows.train
        moments, refitted = np.zeros(8), np.ones(len(train.y), dtype=bool)
        if has_closed_form(self.settings):
            settings, alone = self.settings.for_share(1 - 1 / train.n_cases), self.rows.alone_in_level
            self.warm = solve(train, settings, on_progress=on_progress)
            for rows, residuals, leverages in residuals_and_leverages(self.warm, train, on_progress):
                refitted[rows] = (leverages > NEARLY_ONE) & ~alone[rows]
                sums = np.empty((4, len(residuals)))
                sums[0], sums[1] = 1.0, 1.0 if train.sample_weight is None else train.sample_weight[rows]
                sums[2:] = sums[1] * np.square(residuals / (1 - leverages))
                sums[:, np.flatnonzero(refitted[rows] | alone[rows])] = 0.0
                moments += _moments(sums, None if train.counts is None else train.counts[rows])
            self._check_size(int(np.count_nonzero(refitted)))
        points = np.flatnonzero(refitted)
        sums = np.empty((4, len(points)))
        for index, point in enumerate(points.tolist()):
            progress = subtask_progress(on_progress, index / len(points), (index + 1) / len(points))
            sums[:, index] = self._sums(Fold.of_one_case(point), progress)
        return moments + _moments(sums, None if train.counts is None else train.counts[points])

    def _sums(self, fold: Fold, on_progress: ProgressCallback) -> Floats:
        """Return a fold's scored cases, their weight, their summed loss and their summed squared error."""
        on_progress(0.0)
        split = FoldSplit.of(self.rows.train, self.rows.feature_map, fold)
        known = split.can_be_scored
        if not known.any():
            return np.zeros(4)
        try:
            y_true, y_pred = (values[known] for values in self._predict(split, on_progress))
        except SolverError:
            return np.zeros(4)
        assert split.held_out.row_weights is not None
        weights = split.held_out.row_weights[known]
        losses, squares = self.scorer.losses(y_true, y_pred), np.square(y_true - y_pred)
        return np.array([fold.counts[known].sum(), weights.sum(), weights @ losses, weights @ squares])

    def _predict(self, split: FoldSplit, on_progress: ProgressCallback) -> tuple[Array, Array]:
        """Return the actual and the predicted outcome of each held-out point."""
        model, whole = MODELS[self.settings.model], self.rows.train
        coding = model.coding(whole.classes, model.effective(self.settings))
        if coding.per_class:
            split = split.with_training_classes()
        settings = self.settings.for_share(split.train.n_cases / whole.n_cases)
        self.warm = fit = split.fit(settings, self.warm, on_progress)
        held_out = split.held_out
        scores = fit.decision_function(held_out.X)
        if not model.is_classifier:
            return held_out.y, scores
        y_true = np.where(held_out.y < 0, -1, fit.y_true(held_out.y))
        if not fit.is_fitted:  # it has seen only one class, so that is its prediction
            return y_true, np.full_like(y_true, fit.y_true(split.train.y[:1])[0])
        return y_true, fit.predict_codes(scores, None if coding.per_class else self.threshold)

    def _pooled(self, moments: Floats, folds: int) -> CrossValidation:
        scored, weight, loss, squares, scored_folds, weight_squared, weight_loss, loss_squared = moments
        mean = loss / weight
        scatter = max(loss_squared - 2 * mean * weight_loss + mean**2 * weight_squared, 0.0)
        variance = scatter * scored_folds / (scored_folds - 1)
        return CrossValidation(
            self.scorer,
            folds,
            int(scored),
            self.rows.train.n_cases - int(scored),
            float(mean),
            float(np.sqrt(variance) / weight) if scored_folds > 1 else math.nan,
            None if self.scorer.is_classifier else float(np.sqrt(squares / weight)),
        )
