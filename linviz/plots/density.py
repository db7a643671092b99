"""Too many points for markers, binned into small cells."""

from collections.abc import Sequence

import numpy as np
from matplotlib.colors import to_rgb

from linviz.arrays import Floats, Ints, Mask, batch_slices
from linviz.plots.painter import Painter
from linviz.scene.display import ClassStyle

_BLOCK = 32_768  # points whose temporary arrays stay in the cache


def _relative(weights: Floats) -> Floats:
    """Row weights in units of their median, within the range of float32. A gap or a 0 counts as usual."""
    drawn = weights > 0
    if not drawn.any():
        return np.ones(len(weights))
    relative: Floats = np.where(drawn, weights / np.median(weights[drawn]), 1.0).clip(1e-9, 1e9)
    return relative


class Density:
    """Draws many points as a two-dimensional histogram.

    `codes` are positions in `styles`.
    """

    def __init__(
        self, painter: Painter, styles: Sequence[ClassStyle], x: Floats, y: Floats, codes: Ints
    ) -> None:
        self._painter, self._looks = painter, styles
        magnification = painter.renderer.get_image_magnification()
        self._cell = max(2, round(1.6 * painter.point * magnification * painter.style.weight))
        self._shape = rows, columns = painter.image_shape(self._cell)
        self._outside = rows * columns * len(styles)  # the bin after the last
        self._bins = np.empty(len(x), dtype=np.intp)
        width, height = painter.box.size * (magnification / self._cell)
        for block in batch_slices(len(x), _BLOCK):
            across, up = places = painter.at(x[block], y[block]).T
            places -= painter.box.p0[:, None]
            places *= magnification / self._cell
            inside = (across >= 0) & (across < width) & (up >= 0) & (up < height)
            column, row = places.astype(np.int32)
            bins = (row * columns + column) * len(styles) + codes[block]
            self._bins[block] = np.where(inside, bins, self._outside)

    def leave_out(self, rows: Ints) -> None:
        self._bins[rows] = self._outside

    @property
    def in_view(self) -> Mask:
        return self._bins < self._outside

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.in_view))

    def paint(self, weights: Floats | None = None) -> None:
        """Paint each cell in the mean colour of its points, the more opaque the more they weigh."""
        if weights is not None:
            weights = _relative(weights)
        counts = np.bincount(self._bins, weights, minlength=self._outside)[: self._outside].astype(np.float32)
        solid = self._painter.style.solid
        palette = np.array(
            [(*to_rgb(solid(class_style.colour)), 1) for class_style in self._looks], dtype=np.float32
        )
        sums = counts.reshape(-1, len(palette)) @ palette
        filled = np.flatnonzero(sums[:, 3])
        totals = sums[filled, 3:]
        rgba = sums[filled] / totals
        rgba[:, 3:] = 0.55 + 0.45 * np.log(np.maximum(totals, 1)) / np.log(totals.max() + 1)
        packed = np.zeros(len(sums), dtype=np.uint32)
        packed[filled] = (rgba * 255).astype(np.uint8).view(np.uint32).ravel()
        self._painter.cover(packed.reshape(self._shape).repeat(self._cell, axis=1), self._cell)
