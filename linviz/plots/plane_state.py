"""Everything that one frame of the plane is painted from."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from linviz.analysis.adjustment import adjusted_positions, view_limits
from linviz.analysis.cloud import Cloud
from linviz.analysis.comparison import ComparedLine
from linviz.analysis.result import Result
from linviz.analysis.slices import LinearPredictor, Slice
from linviz.arrays import Array, Floats, Ints
from linviz.plots.jitter import jittered, spread_over_level
from linviz.plots.marker_scales import marker_scales
from linviz.plots.scatter import NO_ROWS, Points
from linviz.scene.display import Limits
from linviz.scene.positions import unused_rows
from linviz.scene.scene import Scene


@dataclass(frozen=True, eq=False)
class ToolOverlay:
    """What the tool in hand adds to the picture, in data coordinates."""

    outline: Floats | None = None  # of a box or lasso
    ring: tuple[float, float, float] | None = None  # of the brush or eraser; its radius is in points
    cursor: tuple[float, float] | None = None  # of the keyboard
    handles: bool = False  # on the hand-placed line


@dataclass(frozen=True, eq=False)
class PlaneState:
    """The points come from `scene` and the lines from `result`, which in a gesture may lag behind it."""

    scene: Scene
    result: Result | None = None
    others: tuple[ComparedLine, ...] = ()
    selected: Ints = field(default_factory=lambda: NO_ROWS)  # rows of the table
    dragged: Ints = field(default_factory=lambda: NO_ROWS)
    marks: ToolOverlay = field(default_factory=ToolOverlay)
    standalone: bool = False  # exported or presented, with no toolbar to name the classes
    adjusted_by: Result | None = None  # the fit that adjusts the points, where that is not `result`
    in_gesture: bool = False
    cloud: Cloud | None = None  # from the Resample view, and perhaps of an earlier result

    @property
    def all_moving(self) -> bool:
        """Whether a slider is being dragged, and the adjusted points follow it."""
        return self.in_gesture and self.adjusted_by is None and self.scene.is_adjusted

    @cached_property
    def slice(self) -> Slice | None:
        """The shown fit over the plane's axes, at the scene's held values."""
        result = self.result
        if result is None or result.shown is None:
            return None
        return Slice.through(LinearPredictor.of(result.shown, result.rows.feature_map), self.scene)

    @cached_property
    def limits(self) -> Limits:
        return view_limits(self.scene, self.adjusted_by or self.result)

    @cached_property
    def in_step(self) -> Result | None:
        """The result, if its rows are the scene's rows, so that it can decorate them."""
        result = self.result
        return result if result is not None and result.scene.data.ids is self.scene.data.ids else None

    @cached_property
    def points(self) -> Points:
        scene, result = self.scene, self.result
        hollow = painted = None
        if result is not None and result.rows.held_out is not None:
            hollow = self.per_row(result, result.rows.held_out, False)
        if scene.display.by_prediction and result is not None and (y_pred := result.y_pred) is not None:
            codes = np.array(
                [-1 if code is None else code for code in result.output_class_codes], dtype=np.int32
            )
            painted = self.per_row(result, codes[y_pred], -1)
        weighting = scene.specification.row_weights
        weights = None if weighting is None else scene.data[weighting.column].numbers
        scales = marker_scales(weights)
        points = Points(*self._positions(), scene.codes, scene.class_styles, hollow, painted, scales, weights)
        return points.with_excluded(unused_rows(scene))

    def _positions(self) -> tuple[Floats, Floats]:
        scene, ids = self.scene, self.scene.data.ids
        x, y = adjusted_positions(scene, self.adjusted_by or self.result)
        if scene.axes.x.categorical:
            x = spread_over_level(x, ids)
        elif scene.display.jitter:
            x = jittered(x, ids, 0, self.limits.size[0])
        return x, jittered(y, ids, 1, self.limits.size[1]) if scene.display.jitter else y

    def per_row(self, result: Result, values: Array, fill: float) -> Array:
        """Values of the result's rows in use, carried over to the scene's rows."""
        values = result.rows.to_table_rows(values, fill)
        if result is self.in_step:
            return values
        old, new = result.scene.data, self.scene.data
        carried = np.full(len(new), fill, dtype=values.dtype)
        carried[new.rows_of(old.ids)] = values[old.rows_of(new.ids)]
        return carried

    def coordinates_of(self, result: Result, among_used: Array) -> tuple[Floats, Floats]:
        """Where some of a result's rows in use are on the plane now."""
        rows = result.rows.in_table[among_used]
        if result is not self.in_step:
            rows = self.scene.data.rows_of(result.scene.data.ids[rows])
        return self.points.x[rows], self.points.y[rows]
