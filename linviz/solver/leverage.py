"""How hard a point can pull a least-squares fit towards itself: the diagonal of the hat matrix."""

from collections.abc import Iterator

import numpy as np

from linviz.arrays import Floats
from linviz.progress import Progress, ProgressCallback, ignore_progress
from linviz.solver.design import Design
from linviz.solver.fitted_model import FittedModel
from linviz.solver.problem import Problem
from linviz.solver.settings import Settings
from linviz.solver.whitening import whiten_points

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
        whitening, blocks = whiten_points(design, settings.l2, settings.standardize)
        self._basis, self._transform = design.basis, whitening.transform
        self.rank = whitening.size
        values = [_hat_values(block, problem.sample_weight, rows) for rows, block in blocks]
        self.values = np.minimum(np.concatenate(values), 1.0)  # of the problem's own points

    @np.errstate(all="ignore")
    def of(self, others: Problem) -> Floats:
        """Return v·φᵀ(ΦᵀVΦ)⁻¹φ for points that were not fitted. It may exceed 1."""
        return _hat_values(self._basis.evaluate(self._transform.T, others.X).T, others.sample_weight)


def residuals_and_leverages(
    fit: FittedModel, problem: Problem, on_progress: ProgressCallback = ignore_progress
) -> Iterator[tuple[slice, Floats, Floats]]:
    """Yield runs of a regression's own rows, with their residuals and hat values."""
    transform = fit.solution.hat_transform
    leverages = Leverage(problem, fit.settings, on_progress).values if transform is None else np.empty(0)
    for rows in fit.basis.blocks(len(problem.y)):
        on_progress(rows.start / len(problem.y))
        terms = fit.basis.terms(problem.X[rows])
        values = leverages[rows]
        if transform is not None:
            values = _hat_values(transform.T @ terms, problem.sample_weight, rows)
        yield rows, problem.y[rows] - fit.solution.coefficients @ terms, values


def _hat_values(points: Floats, precisions: Floats | None, rows: slice = slice(None)) -> Floats:
    """The hat values of some rows, from their whitened (size, n) points."""
    squares: Floats = np.einsum("ij,ij->j", points, points)
    return squares if precisions is None else squares * precisions[rows]
