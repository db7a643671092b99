"""How hard a point can pull a least-squares fit towards itself: the diagonal of the hat matrix."""

import numpy as np

from linviz.arrays import Floats
from linviz.progress import Progress, ProgressCallback, ignore_progress
from linviz.solver.design import Design
from linviz.solver.problem import Problem
from linviz.solver.settings import Settings
from linviz.solver.whitening import whiten, whiten_far

NEARLY_ONE = 1 - 1e-4  # above this leverage, 1 − h has too few digits to divide by


class Leverage:
    """The hat values of a problem's terms, under the settings' degree, intercept and ridge penalty.

    Under counts, a point's hat value is that of one of its cases. No row may have a weight of 0.
    """

    @np.errstate(all="ignore")
    def __init__(
        self, problem: Problem, settings: Settings, on_progress: ProgressCallback = ignore_progress
    ) -> None:
        monomials, progress = problem.monomials(settings.degree), Progress(on_progress)
        design = Design(problem.X, monomials, settings.intercept, progress, problem.row_weights)
        if design.has_far_points:
            whitening, blocks = whiten_far(design, settings.l2, settings.standardize)
        else:
            whitening = whiten(design, settings.l2, settings.standardize)
            blocks = design.blocks.map(lambda _, block: whitening.transform.T @ block)
        self._basis, self._transform = design.basis, whitening.transform
        self.rank = whitening.size
        squares = np.concatenate([np.square(block).sum(axis=0) for _, block in blocks])
        self.values = np.minimum(_times_precision(squares, problem), 1.0)  # of the problem's own points

    @np.errstate(all="ignore")
    def of(self, others: Problem) -> Floats:
        """Return v·φᵀ(ΦᵀVΦ)⁻¹φ for points that were not fitted. It may exceed 1."""
        coordinates = self._basis.evaluate(self._transform.T, others.X)
        return _times_precision(np.square(coordinates).sum(axis=1), others)


def _times_precision(values: Floats, points: Problem) -> Floats:
    return values if points.sample_weight is None else values * points.sample_weight
