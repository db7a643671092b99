"""The scores of every line on the plane."""

from __future__ import annotations

from dataclasses import dataclass

from linviz.analysis.comparison import Comparison, Outline, primary_outline
from linviz.analysis.result import Result
from linviz.analysis.views.study import Finding, Study, fitted
from linviz.progress import Watch


@dataclass(frozen=True, eq=False)
class Standings(Finding):
    lines: tuple[Outline, ...]  # the primary one first
    counts: tuple[int, int]  # of training and test points


class CompareStudy(Study[Standings]):
    others: tuple[Outline, ...] | None = None  # where they are known already

    def find(self, result: Result, watch: Watch, in_gesture: bool) -> Standings:
        _, evaluation = fitted(result)
        others = Comparison().others(result, watch) if self.others is None else self.others
        train, test = (0 if part is None else part.count for part in (evaluation.train, evaluation.test))
        if not others:
            caption = "Pick other models, or pin this line, to compare."
        elif result.scene.model.classifies:
            caption = "Each other model uses its default threshold."
        else:
            caption = "RMSE is the root of the mean squared residual."
        return Standings(result, caption, (primary_outline(result), *others), (train, test))
