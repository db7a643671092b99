"""How hard a point can pull a least-squares fit towards itself: the diagonal of X (XᵀX)⁺ Xᵀ."""

import numpy as np

from linviz.analysis.result import Watch
from linviz.arrays import Floats
from linviz.solver import Fit

_NEGLIGIBLE = 1e-11  # a singular value, as a share of the largest


class Leverage:
    """Of the fit's terms on the training points X, without any penalty."""

    def __init__(self, X: Floats, fit: Fit, watch: Watch) -> None:
        self._basis = basis = fit.basis
        free = np.eye(basis.size) if fit.settings.intercept else np.linalg.qr(basis.from_user[:, :-1]).Q
        root = np.zeros((0, free.shape[1]))
        for rows in basis.blocks(len(X)):
            watch(rows.start / len(X))
            root = np.asarray(np.linalg.qr(np.vstack([root, basis.terms(X[rows]).T @ free]), mode="r"))
        _, sizes, directions = np.linalg.svd(root, full_matrices=False)
        kept = sizes > _NEGLIGIBLE * sizes[0]
        self._whiten = (directions[kept] / sizes[kept, None]) @ free.T
        self.high = 2 * np.count_nonzero(kept) / len(X)  # twice the mean, the usual rule of thumb

    def of(self, X: Floats) -> Floats:
        leverages: Floats = np.square(self._whiten @ self._basis.terms(X)).sum(axis=0)
        return leverages
