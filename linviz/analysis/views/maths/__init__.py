"""The Maths view: the selected point, the step on show and the model's derivation."""

from __future__ import annotations

from dataclasses import dataclass

from linviz.analysis.cache import LastValueCache
from linviz.analysis.result import Result
from linviz.analysis.views.calculator import NotApplicable, ViewCalculator, ViewData, require_fit
from linviz.analysis.views.maths.decision import decision_blocks
from linviz.analysis.views.maths.derivations import DERIVATIONS
from linviz.analysis.views.maths.page import Block, Paragraph
from linviz.analysis.views.maths.point import point_blocks
from linviz.analysis.views.maths.steps import step_blocks
from linviz.progress import ProgressCallback

_MAX_TERMS, _MAX_CELLS = 100, 10_000_000


@dataclass(frozen=True, eq=False)
class MathsData(ViewData):
    """The blocks of the Maths view's page."""

    blocks: list[Block]


class MathsCalculator(ViewCalculator[MathsData]):
    """Works through the selected point, the step on show and the model's derivation."""

    point: int | None = None  # the one to work through, among the rows in use

    def __init__(self) -> None:
        self._working = LastValueCache[list[Block]]()

    def compute(self, result: Result, on_progress: ProgressCallback, in_gesture: bool) -> MathsData:
        shown, _ = require_fit(result)
        if result.provisional:  # its weights satisfy none of the equations that a derivation checks
            raise NotApplicable("The working is shown when the fit has finished.")
        working = self._working.get((result.fit, shown), lambda: _working(result, on_progress))
        working = [*working, *decision_blocks(result, shown)]
        if self.point is None:
            return MathsData(result, "Select a point to see it worked through.", working)
        return MathsData(result, "", [*point_blocks(result, self.point), *working])


def _working(result: Result, on_progress: ProgressCallback) -> list[Block]:
    fit, shown, points = result.fit, result.shown, result.rows.train
    if fit is None or shown is None or not fit.is_fitted:
        return []
    if len(fit.powers) > _MAX_TERMS or len(fit.powers) * len(points.y) > _MAX_CELLS:
        return [Paragraph("There are too many terms and points to write the derivation out.")]
    blocks = [] if fit.path is None or result.is_manual else step_blocks(result, fit, fit.path)
    derive = DERIVATIONS.get(fit.model.method)
    return blocks if derive is None else blocks + derive(fit, shown, points, on_progress)
