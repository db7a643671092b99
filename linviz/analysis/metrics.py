"""How well a fit does on some points."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linviz.analysis.rows import RowsInUse
from linviz.arrays import Floats, Ints, Mask, batch_slices
from linviz.solver import FittedModel

_BLOCK = 32_768  # points; the temporary arrays of a loss then stay in the cache


@dataclass(frozen=True, eq=False)
class Metrics:
    """The loss and the classification or regression metrics of a fit on one set of rows."""

    count: int  # of cases
    summed_loss: float  # Σ v·loss with the rows' weights v, and without the penalty
    confusion: Ints | None = None  # [actual class, predicted class]
    r_squared: float | None = None  # None too where the target does not vary
    rmse: float | None = None
    unseen: int = 0  # cases of a class that the fit cannot name: errors, with no loss and no cell

    @property
    def mean_loss(self) -> float:
        return self.summed_loss / (self.count - self.unseen or math.nan)

    @property
    def errors(self) -> int | None:
        return None if self.confusion is None else self.count - int(self.confusion.trace())

    @property
    def accuracy(self) -> float | None:
        return None if self.errors is None else 1 - self.errors / self.count

    @property
    def precision(self) -> float | None:
        return self._share_of_true_positives(predicted=1, actual=0)

    @property
    def recall(self) -> float | None:
        return self._share_of_true_positives(predicted=0, actual=1)

    @property
    def f1(self) -> float | None:
        return self._share_of_true_positives(predicted=0.5, actual=0.5)

    def _share_of_true_positives(self, predicted: float, actual: float) -> float | None:
        if self.confusion is None or len(self.confusion) != 2:
            return None
        whole = predicted * self.confusion[:, 1].sum() + actual * self.confusion[1].sum()
        return float(self.confusion[1, 1] / whole) if whole else None


def _sum_of_squares(y: Floats | Ints, predicted: Floats, weights: Floats | None) -> float:
    total = 0.0
    for block in batch_slices(len(y), _BLOCK):
        errors = y[block] - predicted[block]
        total += float(errors @ (errors if weights is None else errors * weights[block]))
    return total


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """A fit applied to points: the part of an evaluation that the threshold does not change.

    Several are alive at once, so each holds as little for a point as it can.
    """

    fit: FittedModel
    y: Floats | Ints
    held_out: Mask | None
    scores: Floats
    y_true: Ints | None  # positions in fit.output_classes, a byte each; one past them for an unseen class
    summed_losses: tuple[float, float]  # of the training and the test points
    counts: Floats | None  # the cases that each point stands for
    row_weights: Floats | None  # what each point's loss is multiplied by

    @classmethod
    @np.errstate(over="ignore", invalid="ignore")  # the last step of a diverged descent is huge
    def of(cls, fit: FittedModel, rows: RowsInUse) -> ScoredRows:
        y, held_out, scores = rows.used.y, rows.held_out, fit.decision_function(rows.used.X)
        y_true, sums = np.empty(len(y), dtype=np.int8) if fit.model.is_classifier else None, np.zeros(2)
        # "Not B" covers a class that training lacked, but "A" does not.
        has_unseen = len(rows.used.classes) > len(fit.classes) and set(fit.output_classes) == set(fit.classes)
        weights = rows.used.row_weights
        for block in batch_slices(len(y), _BLOCK):
            losses = fit.losses(scores[block], y[block])
            if weights is not None:
                losses *= weights[block]
            if y_true is not None:
                y_true[block] = fit.y_true(y[block])
                if has_unseen:
                    unseen = y[block] >= len(fit.classes)
                    y_true[block][unseen], losses[unseen] = len(fit.output_classes), 0
            sums += (losses.sum(), 0) if held_out is None else np.bincount(held_out[block], losses, 2)
        return cls(fit, y, held_out, scores, y_true, (sums.item(0), sums.item(1)), rows.used.counts, weights)

    def signed_by_class(self, offsets: Floats, rows: Ints | slice = slice(None)) -> Floats:
        """Sign offsets from a boundary so that they are positive on a point's own side.

        An unseen class has no side of its own.
        """
        assert self.y_true is not None
        y_true = self.y_true[rows]
        return np.select([y_true == 1, y_true == 0], [offsets, -offsets], -np.abs(offsets))

    def at(self, threshold: float | None) -> Evaluation:
        if self.y_true is None:
            if self.held_out is None:
                return Evaluation(self, None, self._residual_metrics(slice(None), 0), None)
            train, test = self._residual_metrics(~self.held_out, 0), self._residual_metrics(self.held_out, 1)
            return Evaluation(self, None, train, test)
        y_pred, matrices = self._confusion_matrices(threshold)
        train, test = (
            Metrics(count, loss, part[:-1], unseen=int(part[-1].sum()))
            if (count := int(part.sum()))
            else None
            for loss, part in zip(self.summed_losses, matrices, strict=True)
        )
        return Evaluation(self, y_pred, train, test)

    def _confusion_matrices(self, threshold: float | None) -> tuple[Ints, Ints]:
        """Predict each point's class, and count the confusion matrices of the training and the test set.

        Each matrix has an extra last row, for the classes that the fit has not seen.
        """
        assert self.y_true is not None
        size, y_pred = len(self.fit.output_classes), np.empty_like(self.y_true)
        cells = np.zeros(2 * (size + 1) * size, dtype=np.int64)
        for block in batch_slices(len(y_pred), _BLOCK):
            y_pred[block] = pairs = self.fit.predict_codes(self.scores[block], threshold)
            pairs += self.y_true[block] * size
            if self.held_out is not None:
                pairs += self.held_out[block] * ((size + 1) * size)
            counts = None if self.counts is None else self.counts[block]
            cells += np.bincount(pairs, counts, len(cells)).astype(np.int64)
        return y_pred, cells.reshape(2, size + 1, size)

    @np.errstate(over="ignore", invalid="ignore")
    def _residual_metrics(self, part: Mask | slice, index: int) -> Metrics | None:
        y = self.y[part]
        if not len(y):
            return None
        weights = None if self.row_weights is None else self.row_weights[part]
        mean = y.mean() if weights is None else np.average(y, weights=weights)
        unexplained = _sum_of_squares(y, self.scores[part], weights)
        total = _sum_of_squares(y, np.broadcast_to(mean, y.shape), weights)
        r_squared = 1 - unexplained / total if total and y.min() < y.max() else None
        if r_squared is not None and abs(r_squared) < 1e-13:  # the mean itself, but for rounding
            r_squared = 0.0
        rmse = math.sqrt(unexplained / (len(y) if weights is None else weights.sum()))
        count = len(y) if self.counts is None else int(self.counts[part].sum())
        return Metrics(count, self.summed_losses[index], None, r_squared, rmse)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A fit's predictions at one threshold, and its metrics on the training and the test rows."""

    scored: ScoredRows
    y_pred: Ints | None  # positions in fit.output_classes
    train: Metrics | None
    test: Metrics | None

    @property
    def wrong(self) -> Mask | None:
        y_true = self.scored.y_true
        return None if self.y_pred is None or y_true is None else np.not_equal(self.y_pred, y_true)
