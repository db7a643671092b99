"""The contours of a LossSurface, traced on a grid that follows its valley."""

from __future__ import annotations

import math

import numpy as np

from linviz.analysis.views.calculator import NotApplicable
from linviz.analysis.views.contours import bands, lines
from linviz.analysis.views.loss_surface import LossSurface
from linviz.arrays import Floats
from linviz.progress import ProgressCallback
from linviz.scene.display import Limits

LossMap = tuple[list[Floats], Floats]  # bands from the lowest loss up, and the lines between them

_LEVELS = 11
# Points along and across the valley, both odd so that the middle is one, and how they crowd around it.
_FOR_BANDS = 23, 29, 5.0
_FOR_ONE_LINE = 37, 37


class _Grid:
    """The loss on a grid that covers some limits, and is finest at `middle` and along the valley."""

    def __init__(
        self,
        surface: LossSurface,
        limits: Limits,
        middle: Floats,
        shape: tuple[int, int, float],
        on_progress: ProgressCallback,
    ) -> None:
        low, size = np.array([limits.x[0], limits.y[0]]), np.array(limits.size)
        terms = surface.terms.reshape(2, -1) * size[:, None]
        terms /= np.abs(terms).max() or 1.0
        steepness, directions = np.linalg.eigh(terms @ terms.T)
        narrowness = np.sqrt(steepness[1] / max(steepness[0], 1e-8 * steepness[1])) if steepness[1] else 1.0
        middle = ((middle - low) / size).clip(0, 1)
        corners = (np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) - middle) @ directions
        along, across = (
            np.sinh(np.linspace(-1, 1, count) * np.arcsinh(squeeze)) / squeeze * reach
            for count, squeeze, reach in zip(
                shape[:2], (shape[2], shape[2] * narrowness), 1.01 * np.abs(corners).max(axis=0), strict=True
            )
        )
        shares = middle + np.stack(np.meshgrid(along, across), axis=-1) @ directions.T
        coordinates = low + shares * size
        heights = surface.heights(coordinates.reshape(-1, 2), on_progress).reshape(shares.shape[:2])
        if not np.isfinite(heights).all():
            raise NotApplicable("The loss is too large to draw here.")
        self.x, self.y, self.heights = coordinates[..., 0], coordinates[..., 1], heights
        self.narrowness, self.in_view = narrowness, (np.abs(shares - 0.5) <= 0.55).all(axis=-1)


def loss_map(surface: LossSurface, limits: Limits, on_progress: ProgressCallback) -> LossMap:
    """Trace contours that crowd around the lowest place."""
    grid = _Grid(
        surface, limits, surface.centre if surface.lowest is None else surface.lowest, _FOR_BANDS, on_progress
    )
    # The root of a bowl is a cone, which straight lines between the grid's points follow well.
    rises = np.sqrt(grid.heights - grid.heights.min())
    top = rises[grid.in_view].max()
    if not top > 0:
        return [], np.zeros((0, 2))
    crowding = 1.5 + min(math.log10(grid.narrowness), 1.0)  # so that a narrow valley still has closed rings
    levels = top * np.linspace(0.14, 0.96, _LEVELS) ** crowding
    edges = np.concatenate([[-1.0], levels, [np.inf]])
    return bands(grid.x, grid.y, rises, edges), lines(grid.x, grid.y, rises, levels)


def contour_through_centre(surface: LossSurface, limits: Limits, on_progress: ProgressCallback) -> Floats:
    """Trace the one contour that passes through the surface's centre."""
    # Under a weak penalty it is a small ring, which only a crowded grid finds.
    radius = 1.0 if surface.lowest is None else np.hypot(*(surface.lowest - surface.centre) / limits.size)
    crowding = float(np.clip(0.5 / radius, 1.5, 1e3))
    grid = _Grid(surface, limits, surface.centre, (*_FOR_ONE_LINE, crowding), on_progress)
    level = surface.heights(surface.centre[None], on_progress)
    floor = min(grid.heights.min(), level[0])
    return lines(grid.x, grid.y, np.sqrt(grid.heights - floor), np.sqrt(level - floor))
