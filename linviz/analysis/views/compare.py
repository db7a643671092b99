"""The errors of every line on the plane."""

from __future__ import annotations

from dataclasses import dataclass

from linviz.analysis.comparison import ComparedLine, Comparison, primary_line
from linviz.analysis.result import Result
from linviz.analysis.scoring import Scorer
from linviz.analysis.views.calculator import ViewCalculator, ViewData, require_fit
from linviz.progress import ProgressCallback


@dataclass(frozen=True, eq=False)
class ComparisonData(ViewData):
    """The lines that the Compare view lists."""

    lines: tuple[ComparedLine, ...]  # the primary one first
    counts: tuple[int, int]  # of training and test points


class CompareCalculator(ViewCalculator[ComparisonData]):
    """Gathers the primary line and the others, fitting them if they are not given."""

    others: tuple[ComparedLine, ...] | None = None  # where they are known already

    def compute(self, result: Result, on_progress: ProgressCallback, in_gesture: bool) -> ComparisonData:
        _, evaluation = require_fit(result)
        others = Comparison().others(result, on_progress) if self.others is None else self.others
        train, test = (0 if part is None else part.count for part in (evaluation.train, evaluation.test))
        if not others:
            caption = "Pick other models, or pin this line, to compare."
        elif result.scene.model.is_classifier:
            caption = "Each other model uses its default threshold."
        elif (quantile := Scorer.of(result.scene).quantile) is not None:
            caption = f"Every line is scored by the mean check loss at τ = {quantile:g}."
        else:
            caption = "RMSE is the root of the mean squared residual."
        return ComparisonData(result, caption, (primary_line(result), *others), (train, test))
