"""The points of many fits, for the sums over them that a step of Newton's method needs."""

from functools import cached_property

import numpy as np

from linviz.arrays import Floats, Ints, Mask


def row_sums(weights: Floats, values: Floats) -> Floats:
    """Σ v·value over the rows, for (B, n) weights and (m, n) or (B, m, n) values."""
    return weights @ values.T if values.ndim == 2 else np.vecdot(values, weights[:, None])


class StackedPoints:
    """(B, size, n) points z or, if the fits share them, (size, n). Each sum is then one matrix product."""

    def __init__(self, points: Floats) -> None:
        self._points, self._shared = points, points.ndim == 2
        self.size: int = points.shape[-2]

    def __getitem__(self, fits: Mask) -> "StackedPoints":
        return self if self._shared else StackedPoints(self._points[fits])

    @property
    def longest(self) -> float:
        """The length of the longest point."""
        return float(np.sqrt(np.square(self._points).sum(axis=-2).max()))

    def times(self, values: Floats) -> "StackedPoints":
        """Each point multiplied by its value, for (B, n) values or (1, n) shared ones."""
        return StackedPoints(self._points * (values[0] if len(values) == 1 else values[:, None]))

    def scores(self, theta: Floats) -> Floats:
        """θ·z for (B, size) coordinates, as (B, n)."""
        return theta @ self._points if self._shared else (theta[:, None] @ self._points)[:, 0]

    def __matmul__(self, values: Floats) -> Floats:
        """Σ value·z for (B, n) values."""
        return row_sums(values, self._points)

    def gram(self, weights: Floats | None) -> Floats:
        """Σ v·zzᵀ for (B, n) weights."""
        assert weights is not None
        if not self._shared:
            return (self._points * weights[:, None]) @ self._points.transpose(0, 2, 1)
        products, places = self._products
        return (products @ weights.T)[places].transpose(2, 0, 1)

    @cached_property
    def _products(self) -> tuple[Floats, Ints]:
        """The product of each pair of coordinates, and the pair that each entry of a Gram matrix sums."""
        size = self.size
        pairs = [(row, column) for row in range(size) for column in range(row + 1)]
        rows, columns = np.array(pairs).T
        places = np.empty((size, size), dtype=np.intp)
        places[rows, columns] = places[columns, rows] = np.arange(len(pairs))
        return self._points[rows] * self._points[columns], places
