"""The 3D view.

It is painted from the bottom up: seen from above, whatever is nearer on a line of sight is higher.
"""

from __future__ import annotations

import numpy as np

from linviz.analysis.views.surface import Band, SurfaceCalculator, SurfaceData
from linviz.arrays import Floats, Ints
from linviz.plots.legend import paint_legend
from linviz.plots.painter import Painter, segments
from linviz.plots.plot import AxesSpec, Ticks
from linviz.plots.shading import output_class_colours
from linviz.plots.style import blend
from linviz.plots.ticks import axis_ticks, round_ticks, tick_label
from linviz.plots.views.view_plot import ViewPlot
from linviz.scene.display import Limits, Span
from linviz.wording import shorten

ELEVATIONS = (0.0, 90.0)
_TALL = (1.3, 2.1)  # the cube's least and greatest height, where its floor is 2 wide
_REACH = 1.42  # of the floor's corners from its middle
_LABEL_ROOM = (2.4, 1.5)  # ems
_SQUARE = np.array([(-1.0, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
_SHEET = "#2a9d8f"
_MAX_STEMS = 200


def _square_at(height: float) -> Floats:
    return np.column_stack([_SQUARE, np.full(len(_SQUARE), height)])


class SurfacePlot(ViewPlot[SurfaceData]):
    """Draws the fitted surface and the points in a cube, with the threshold as a plane."""

    calculator = SurfaceCalculator

    def frame_of(self, view_data: SurfaceData) -> AxesSpec:
        size = np.array(self._box(visible=False)[2:])
        elevation = np.radians(self._turn(view_data)[0])
        tall = _REACH * np.sin(elevation) + self._tall / 2 * np.cos(elevation)
        room = np.maximum(size / 2 - np.multiply(_LABEL_ROOM, self.em), 1)
        x, y = (size / 2 / (room / (_REACH, tall)).min()).tolist()
        return AxesSpec(Limits((-x, x), (-y, y)), visible=False)

    @property
    def axis_names(self) -> tuple[str, ...]:
        return () if self.view_data is None else tuple(self.view_data.names)

    @property
    def _tall(self) -> float:
        width, height = self.figure.bbox.size
        return float(np.clip(2.2 * height / width, *_TALL))

    def _turn(self, view_data: SurfaceData) -> tuple[float, float]:
        elevation, azimuth = view_data.result.scene.display.turn
        return float(np.clip(elevation, *ELEVATIONS)), azimuth

    def project(self, view_data: SurfaceData, cube_positions: Floats) -> Floats:
        """Project (n, 3) positions in the cube to (n, 2) data coordinates."""
        elevation, azimuth = np.radians(self._turn(view_data))
        right = -np.sin(azimuth), np.cos(azimuth), 0.0
        up = (
            -np.sin(elevation) * np.cos(azimuth),
            -np.sin(elevation) * np.sin(azimuth),
            np.cos(elevation) * self._tall,
        )
        return np.asarray((cube_positions - (0, 0, 0.5)) @ np.array([right, up]).T)

    def drawn_rows(self, view_data: SurfaceData) -> tuple[Ints, Floats, Floats]:
        x, y = self.project(view_data, view_data.cube_positions(view_data.drawn_rows)[0]).T
        return view_data.drawn_rows, x, y

    def draw(self, painter: Painter, view_data: SurfaceData) -> None:
        def at(cube_positions: Floats) -> Floats:
            return painter.at(*self.project(view_data, cube_positions).T)

        style, result, level = self.style, view_data.result, view_data.level
        colours = [style.solid(colour) for colour in output_class_colours(result)]
        points, feet = view_data.cube_positions(view_data.drawn_rows)
        size = self.point_size(len(points)) * 0.85
        floor = at(_square_at(0))
        painter.fill(floor, style.faint, 0.13, style.faint)
        painter.line(at(view_data.boundary * (1, 1, 0)), style.muted, 1, (3, 2))

        for upper in (False, True) if level is not None else (True,):
            cut_at = -np.inf if level is None else level
            for band in view_data.bands:
                if (band.height > cut_at) == upper:
                    painter.fill(at(band.corners), *self._tint(view_data, band, colours))
            wires = np.where((view_data.wires[:, 2:] >= cut_at) == upper, view_data.wires, np.nan)
            painter.line(at(wires), style.foreground, 0.5, alpha=0.28)
            if level is not None and not upper:
                painter.fill(at(_square_at(level)), style.accent, 0.1)
                painter.line(at(_square_at(level)), style.accent, 1, alpha=0.7)
        painter.line(at(view_data.boundary), style.foreground, 2)
        self._draw_axes(painter, view_data, floor, at(_square_at(1)))
        if len(points) <= _MAX_STEMS:
            painter.line(segments(at(points), at(feet)), style.muted, 0.7, alpha=0.7)
        self.paint_points(painter, result, view_data.drawn_rows, at(points), size)
        self.paint_selection(painter, result, at(view_data.cube_positions(self.selected)[0]), size)
        paint_legend(painter, self.class_entries(result), (1, 1), 0.85)

    def _tint(self, view_data: SurfaceData, band: Band, colours: list[str]) -> tuple[str, float]:
        """Return the colour and opacity of a band: the stronger, the surer the model is there."""
        if band.outcome is None:
            return blend(self.style.background, _SHEET, 0.3 + 0.7 * band.height), 0.6
        if view_data.level is None:
            return colours[band.outcome], 0.06 + 0.36 * band.height**2
        confidence = min(1.0, 2 * abs(band.height - view_data.level))
        return blend(self.style.background, colours[band.outcome], round(0.22 + 0.42 * confidence, 2)), 0.68

    def _draw_axes(self, painter: Painter, view_data: SurfaceData, floor: Floats, ceiling: Floats) -> None:
        """Draw names along the two nearest edges of the floor, and heights up its leftmost corner."""
        style, em, cube = self.style, painter.em, view_data.cube
        centre = floor[:4].mean(axis=0)
        for axis, span in enumerate((cube.floor.x, cube.floor.y)):
            edges = ((0, 1), (3, 2)) if axis == 0 else ((0, 3), (1, 2))  # each from its low end
            start, end = floor[list(min(edges, key=lambda edge: round(floor[list(edge), 1].sum(), 3)))]
            length = float(np.hypot(*(end - start)))
            if length < 3 * em:
                continue
            outward = (end - start)[::-1] * (1, -1) / length
            outward *= -1 if outward @ ((start + end) / 2 - centre - (0, 1)) < 0 else 1
            anchor = tuple(0.5 - 0.5 * np.clip(outward * 1.6, -1, 1))
            roomy = length > 11 * em
            if roomy:
                for value, label in _floor_ticks(view_data, axis, span):
                    share = (value - span[0]) / (span[1] - span[0])
                    if 0.04 <= share <= 0.96:
                        pixel = start + share * (end - start)
                        painter.line(np.array([pixel, pixel + 0.3 * em * outward]), style.faint, 0.8)
                        painter.text(pixel + 0.35 * em * outward, label, style.muted, anchor, 0.8)
            pixel = (start + end) / 2 + (1.9 if roomy else 0.3) * em * outward
            self._name(painter, pixel, view_data.names[axis], anchor)

        corner = int(floor[:4, 0].argmin())
        foot, top = floor[corner], ceiling[corner]
        painter.line(np.array([foot, top]), style.faint, 0.8)
        if top[1] - foot[1] > 3 * em:
            for output in view_data.ticks:
                pixel = foot + cube.height_of(output) * (top - foot)
                label = tick_label(float(f"{output + 0.0:.6g}"))
                painter.text(pixel - (0.35 * em, 0), label, style.muted, (1, 0.5), 0.8)
            self._name(painter, top + 0.5 * em, view_data.names[2], (1, 0))

    def _name(self, painter: Painter, pixel: Floats, name: str, anchor: tuple[float, ...]) -> None:
        """Draw an axis label, moved as far as it takes to stay whole."""
        name = shorten(self.axis_label(name), 40)
        size = np.array(painter.text_size(name, 0.92))
        corner = (pixel - size * anchor).clip(painter.box.p0, painter.box.p1 - size)
        painter.text(corner, name, anchor=(0, 0), scale=0.92)


def _floor_ticks(view_data: SurfaceData, axis: int, span: Span) -> Ticks:
    """Return an edge's ticks: dates or durations as such, and otherwise the values of the term it names."""
    variable = view_data.axes[axis]
    column = view_data.result.scene.data[variable.column]
    ticks = axis_ticks(column, variable, span, 4) if variable.is_plain else None
    return tuple((place, label.replace("\n", " ")) for place, label in ticks or round_ticks(span, 4))


PLOT = SurfacePlot
