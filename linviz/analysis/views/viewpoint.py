"""The angle at which the 3D view opens."""

from __future__ import annotations

import numpy as np

from linviz.analysis.result import Result
from linviz.analysis.slices import Slice
from linviz.analysis.views import has_sheet
from linviz.analysis.views.surface import floor_axes
from linviz.scene.display import Display
from linviz.scene.positions import coordinates

# Seen from a corner of the floor, in degrees. The first ones keep the axes most as the plane has them.
TURNS = tuple((Display().turn[0], float(azimuth)) for azimuth in (-60, -120, -30, -150, 30, 150, 60, 120))
_OFF_THE_FALL_LINE = 45  # degrees; at 90 the sheet is seen edge on, and at 0 its slope does not show


@np.errstate(all="ignore")
def best_turn(result: Result) -> tuple[float, float]:
    """Return the elevation and the azimuth that look up the sheet's slope, a little from one side."""
    if result.shown is None or not has_sheet(result.scene) or not len(result.rows):
        return TURNS[0]
    axes = floor_axes(result.scene)
    places = np.column_stack([coordinates(result.scene, axis, result.rows.in_table) for axis in axes])
    middle, reach = places.mean(axis=0), np.diag(np.ptp(places, axis=0) / 2)
    scores = Slice.of(result, axes).decision_function(np.vstack([middle - reach, middle + reach]))
    heights = scores[:, -1] - scores[:, 0] if scores.ndim == 2 else scores
    fall_x, fall_y = np.nan_to_num(heights[:2] - heights[2:])
    downhill = np.degrees(np.arctan2(fall_y, fall_x))
    off = np.abs((np.array(TURNS)[:, 1] - downhill + 180) % 360 - 180)
    return TURNS[int(np.argmin(np.maximum(np.abs(off - _OFF_THE_FALL_LINE), 20)))]
