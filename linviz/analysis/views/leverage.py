"""How hard a point can pull a least-squares fit towards itself: the diagonal of X (XᵀX)⁺ Xᵀ."""

import numpy as np

from linviz.arrays import Floats
from linviz.progress import Progress, ProgressCallback
from linviz.solver import FittedModel, Problem
from linviz.solver.design import Design

_NEGLIGIBLE = 1e-11  # a singular value, as a share of the largest


class Leverage:
    """Computes hat values for the fit's terms on the training points, without any penalty."""

    def __init__(self, train: Problem, fit: FittedModel, on_progress: ProgressCallback) -> None:
        design = Design(
            train.X, fit.basis.monomials, fit.settings.intercept, Progress(on_progress), train.row_weights
        )
        self._basis = basis = design.basis
        free = np.eye(basis.size) if fit.settings.intercept else np.linalg.qr(basis.from_user[:, :-1]).Q
        _, sizes, directions = np.linalg.svd(design.root @ free, full_matrices=False)
        kept = sizes > _NEGLIGIBLE * sizes[0]
        self._whiten = (directions[kept] / sizes[kept, None]) @ free.T
        self.high = 2 * np.count_nonzero(kept) / train.n_cases  # twice the mean, the usual rule of thumb

    def of(self, points: Problem) -> Floats:
        leverages: Floats = np.square(self._whiten @ self._basis.terms(points.X)).sum(axis=0)
        return leverages if points.sample_weight is None else leverages * points.sample_weight
