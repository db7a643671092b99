"""The Maths view: the selected point, the step on show and the model's derivation."""

from __future__ import annotations

from dataclasses import dataclass

from linviz.analysis.cache import Latest
from linviz.analysis.result import Result
from linviz.analysis.views.maths.derivations import DERIVATIONS
from linviz.analysis.views.maths.page import Block, Words
from linviz.analysis.views.maths.point import point_blocks
from linviz.analysis.views.maths.steps import step_blocks
from linviz.analysis.views.study import Finding, Study, fitted
from linviz.progress import Watch

_MOST_TERMS, _MOST_CELLS = 100, 10_000_000


@dataclass(frozen=True, eq=False)
class Maths(Finding):
    blocks: list[Block]


class MathsStudy(Study[Maths]):
    point: int | None = None  # the one to work through, among the rows in use

    def __init__(self) -> None:
        self._working = Latest[list[Block]]()

    def find(self, result: Result, watch: Watch, in_gesture: bool) -> Maths:
        shown, _ = fitted(result)
        working = self._working.get((result.fit, shown), lambda: _working(result, watch))
        if self.point is None:
            return Maths(result, "Select a point to see it worked through.", working)
        return Maths(result, "", [*point_blocks(result, self.point), *working])


def _working(result: Result, watch: Watch) -> list[Block]:
    fit, shown, points = result.fit, result.shown, result.rows.train
    if fit is None or shown is None or not fit.usable:
        return []
    if len(fit.powers) > _MOST_TERMS or len(fit.powers) * len(points.y) > _MOST_CELLS:
        return [Words("There are too many terms and points to write the derivation out.")]
    blocks = [] if fit.path is None or result.by_hand else step_blocks(result, fit, fit.path)
    derive = DERIVATIONS.get(fit.model.method)
    return blocks if derive is None else blocks + derive(fit, shown, points, watch)
