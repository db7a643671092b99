"""The contours of a surface, in forms that can be drawn in one go."""

import contourpy
import numpy as np

from linviz.arrays import Floats


def lines(x: Floats, y: Floats, z: Floats, levels: Floats) -> Floats:
    """Return the contour lines at these levels, as one path that breaks at rows of NaN."""
    tracer = contourpy.contour_generator(x, y, z, line_type=contourpy.LineType.ChunkCombinedNan)
    paths = [traced[0][0] for traced in tracer.multi_lines(levels)]
    gap = np.full((1, 2), np.nan)
    return np.vstack([gap, *(part for path in paths if isinstance(path, np.ndarray) for part in (path, gap))])


def bands(x: Floats, y: Floats, z: Floats, levels: Floats) -> list[Floats]:
    """Return the region between each two neighbouring levels as one polygon (m, 2), which may be empty.

    Every ring of a region returns to the polygon's first corner, so the joins enclose nothing.
    """
    tracer = contourpy.contour_generator(x, y, z, fill_type=contourpy.FillType.ChunkCombinedOffset)
    polygons = []
    for filled in tracer.multi_filled(levels):
        corners, offsets = filled[0][0], filled[1][0]
        if corners is None or offsets is None:
            polygons.append(np.zeros((0, 2)))
        else:
            polygons.append(np.insert(corners, offsets[2:].tolist(), corners[0], axis=0))
    return polygons
