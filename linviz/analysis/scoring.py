"""The one number by which lines and settings are ranked: errors, the RMSE, or a quantile's check loss."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linviz.analysis.metrics import Evaluation
from linviz.analysis.numbers import number
from linviz.arrays import Array, Floats, Mask
from linviz.scene.scene import Scene
from linviz.solver.robust_losses import check_loss


@dataclass(frozen=True)
class Scorer:
    """Scores predictions by what the scene's model aims at. The RMSE would rank a quantile fit unfairly."""

    is_classifier: bool
    quantile: float | None = None

    @staticmethod
    def of(scene: Scene) -> Scorer:
        quantile = scene.settings.quantile if "quantile" in scene.model.options else None
        return Scorer(scene.model.is_classifier, quantile)

    @property
    def name(self) -> str:
        return "errors" if self.is_classifier else "RMSE" if self.quantile is None else "check loss"

    def describe(self, score: float) -> str:
        """Write a score with its name, as in "3 wrong" or "RMSE 1.2"."""
        return f"{score:,.0f} wrong" if self.is_classifier else f"{self.name} {number(score)}"

    @np.errstate(over="ignore", invalid="ignore")
    def losses(self, y_true: Array, y_pred: Array) -> Floats:
        """Return what each prediction costs: 0 or 1, its squared error, or its check loss."""
        if self.is_classifier:
            return np.asarray(y_true != y_pred, dtype=np.float64)
        if self.quantile is None:
            return np.asarray(np.square(y_true - y_pred), dtype=np.float64)
        return check_loss(self.quantile).value(y_pred, y_true)

    def from_mean(self, mean_loss: float) -> float:
        """Turn the mean of `losses` into the error rate, the RMSE or the mean check loss."""
        return mean_loss if self.is_classifier or self.quantile is not None else mean_loss**0.5

    def train_and_test(
        self, losses: Floats, weights: Floats | None, held_out: Mask | None
    ) -> tuple[float | None, float | None]:
        """Score the training and the test points from their losses. A classifier's score is a count."""

        def score(part: Mask) -> float | None:
            if not part.any():
                return None
            mean = float(np.average(losses[part], weights=None if weights is None else weights[part]))
            total = np.count_nonzero(part) if weights is None else weights[part].sum()
            return round(mean * total) if self.is_classifier else self.from_mean(mean)

        test = np.zeros(len(losses), dtype=bool) if held_out is None else held_out
        return score(~test), score(test)

    def evaluate(self, evaluation: Evaluation) -> tuple[float | None, float | None]:
        """Score a fit on its training and its test points. A classifier's score is a count."""
        scored = evaluation.scored
        if self.quantile is not None:
            losses = self.losses(scored.y, scored.scores)
            return self.train_and_test(losses, scored.row_weights, scored.held_out)
        train, test = (
            None if part is None else part.errors if self.is_classifier else part.rmse
            for part in (evaluation.train, evaluation.test)
        )
        return train, test
