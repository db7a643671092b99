"""The main picture: the points, and the model over them."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from linviz.analysis.comparison import primary_line
from linviz.analysis.feature_map import variable_name
from linviz.analysis.numbers import MINUS
from linviz.analysis.result import Result
from linviz.analysis.summary import output_name
from linviz.arrays import Floats
from linviz.plots import overlays
from linviz.plots.legend import LegendEntry, class_entries, paint_legend
from linviz.plots.model_lines import model_path, output_at, paint_output_curves
from linviz.plots.painter import Painter, segments
from linviz.plots.plane_state import PlaneState
from linviz.plots.plot import AxesSpec, Plot, Ticks
from linviz.plots.scatter import EXCLUDED, MOST_DECORATED, ScatterLayer, marker_size, paint_halos
from linviz.plots.shading import paint_shading
from linviz.plots.style import Style
from linviz.scene.positions import limits_around_data
from linviz.scene.scene import Scene

HANDLE_PLACES = np.array([[0.25], [0.75]])  # along the part of the hand-placed line that is in view
_SAMPLE = 500  # points that the legend keeps clear of
_SUPPORT = "#00876c"


def needs_equal_scales(scene: Scene) -> bool:
    """A perpendicular only looks like one when a unit is as long on both axes."""
    geometry = scene.display.distances or scene.display.weight_vector
    return geometry and scene.model.is_classifier and scene.axes.y is not None


class PlanePlot(Plot[PlaneState]):
    def __init__(self, figure: Figure, style: Style) -> None:
        super().__init__(figure, style)
        self._scatter = ScatterLayer()

    def frame_for(self, data: PlaneState) -> AxesSpec:
        scene = data.scene
        limits = scene.display.limits or limits_around_data(scene)
        if needs_equal_scales(scene):
            wide, high = np.divide(limits.size, self.size).tolist()
            equal = limits.zoomed(limits.centre, (max(1, high / wide), max(1, wide / high)))
            limits = equal if equal.drawable else limits
        if scene.axes.y is not None or scene.regresses_class_numbers:
            return AxesSpec(
                limits,
                variable_name(scene.axes.x),
                variable_name(scene.axes.y) if scene.axes.y else scene.target or "",
            )
        result = data.result
        if result is None or result.shown is None or not scene.model.is_classifier:
            return AxesSpec(
                limits, variable_name(scene.axes.x), scene.class_column or "", y_ticks=((0, "0"), (1, "1"))
            )
        fit = result.shown
        ticks: Ticks = tuple((h, f"{output_at(fit, h):.4g}".replace("-", MINUS)) for h in (0, 0.5, 1))
        return AxesSpec(limits, variable_name(scene.axes.x), output_name(result), y_ticks=ticks)

    def model_path(self) -> Floats:
        """The primary line as it is drawn now, in data coordinates."""
        result = None if self.data is None else self.data.result
        fit = None if result is None else result.shown
        if result is None or fit is None or (fit.model.is_classifier and not fit.has_boundary):
            return np.zeros((0, 2))
        return model_path(result.scene, fit, result.cutoff, self.frame.limits)

    def handles(self) -> Floats:
        """Where the hand-placed line can be gripped to turn it, in data coordinates."""
        state, path, limits = self.data, self.model_path(), self.frame.limits
        fit = None if state is None or state.result is None else state.result.shown
        if state is None or fit is None or state.scene.my_line is None or not fit.is_linear or len(path) < 2:
            return np.zeros((0, 2))
        start, end = path[:2]
        if not fit.model.is_classifier and start[1] != end[1]:
            shares = np.clip((np.array(limits.y) - start[1]) / (end[1] - start[1]), 0, 1)
            start, end = start + shares[:, None] * (end - start)
        return np.asarray(start + HANDLE_PLACES * (end - start))

    def paint(self, painter: Painter, data: PlaneState) -> None:
        scene, result, points = data.scene, data.result, data.points
        size = marker_size(len(points))
        entries = class_entries(scene, self.style, points.hollow is not None) if data.standalone else []
        if data.standalone and self._shows_excluded(data):
            entries.append(
                LegendEntry(EXCLUDED.name, self.style.solid(EXCLUDED.colour), shape=EXCLUDED.shape)
            )
        path = self.model_path()
        if result is not None and result.shown is not None:
            entries += self._paint_model(painter, data, result, path)
        entries += self._paint_others(painter, data)
        paint_halos(painter, painter.at(points.x[data.selected], points.y[data.selected]), size)
        self._scatter.paint(painter, points, data.dragged)
        if result is not None and result.shown is not None:
            if len(points) > MOST_DECORATED:  # the line must show through the crowd
                self._paint_line(painter, result, path)
            entries += self._paint_rings(painter, data, result, size)
        if not len(points) and not data.standalone and scene.my_line is None:
            painter.paragraph(_hint(scene), scale=1.15)
        if entries:
            some = slice(None, None, 1 + len(points) // _SAMPLE)
            in_sight = np.column_stack([points.x[some], points.y[some]])
            if data.marks.handles:
                in_sight = np.vstack([in_sight, self.handles()])
            paint_legend(painter, entries, avoid=painter.at(*in_sight.T))
        self._paint_marks(painter, data)
        if result is not None and result.provisional and not result.by_hand:
            self._paint_provisional_mark(painter)

    def _shows_excluded(self, data: PlaneState) -> bool:
        rows, (left, right), (low, high) = data.scene.excluded, self.frame.limits.x, self.frame.limits.y
        x, y = data.points.x[rows], data.points.y[rows]
        return bool(((left <= x) & (x <= right) & (low <= y) & (y <= high)).any())

    def _paint_model(
        self, painter: Painter, data: PlaneState, result: Result, path: Floats
    ) -> list[LegendEntry]:
        display, fit, limits = data.scene.display, result.shown, self.frame.limits
        assert fit is not None
        entries = []
        decorated = len(result.rows) <= MOST_DECORATED
        if not fit.model.is_classifier:
            if decorated:
                overlays.paint_residuals(painter, result)
        else:
            if display.shading:
                paint_shading(painter, result, limits)
            if fit.model.has_margins and fit.has_boundary:
                overlays.paint_margins(painter, result, limits)
            if display.distances and decorated:
                entries = overlays.paint_distances(painter, result)
        if len(data.points) <= MOST_DECORATED:
            self._paint_line(painter, result, path)
        if display.weight_vector and fit.model.is_classifier and fit.is_linear and not fit.per_class:
            overlays.paint_weight_vector(painter, result, path)
        return entries

    def _paint_line(self, painter: Painter, result: Result, path: Floats) -> None:
        if result.scene.model.is_classifier and result.scene.axes.y is None:
            painter.line(painter.at(*path.T), self.style.muted, 1, (1, 2.5))
            paint_output_curves(painter, result, self.frame.limits)
        else:
            painter.line(painter.at(*path.T), self.style.foreground, 2.1)

    def _paint_others(self, painter: Painter, data: PlaneState) -> list[LegendEntry]:
        if not data.others or data.result is None:
            return []
        is_classifier = data.scene.model.is_classifier
        entries = [LegendEntry(primary_line(data.result).caption(is_classifier), self.style.foreground)]
        for place, other in enumerate(data.others):
            colour, dashes = self.style.other_line(place)
            entries.append(LegendEntry(other.caption(is_classifier), colour, dashes))
            if other.surface is not None:
                path = model_path(data.scene, other.surface, other.cutoff, self.frame.limits)
                painter.line(painter.at(*path.T), colour, 1.8, dashes)
        return entries

    def _paint_rings(
        self, painter: Painter, data: PlaneState, result: Result, size: float
    ) -> list[LegendEntry]:
        """Around mistakes, support vectors, and the point that caused the step on show."""
        assert result.shown is not None
        assert result.evaluation is not None
        if len(result.rows) > MOST_DECORATED:
            return []
        style, rows, wrong, entries = self.style, result.rows, result.evaluation.wrong, []
        if result.shown.support_vectors is not None and result.shown is result.fit:
            pixels = painter.at(*data.places(result, rows.in_training[result.shown.support_vectors]))
            painter.markers(pixels, "s", size * 1.7 + 1, None, style.solid(_SUPPORT), 1.1)
            entries.append(LegendEntry("support vector", style.solid(_SUPPORT), shape="s", hollow=True))
        if wrong is not None and data.scene.display.mistakes:
            pixels = painter.at(*data.places(result, wrong))
            painter.markers(pixels, "o", size * 1.9, None, style.foreground, size / 8)
            if data.standalone and len(pixels):
                entries.append(LegendEntry("mistake", style.foreground, shape="o", hollow=True))
        path = result.path
        if result.step is not None and path is not None and path.update_rows is not None:
            update_row = path.update_rows[result.step : result.step + 1]
            pixels = painter.at(*data.places(result, rows.in_training[update_row[update_row >= 0]]))
            painter.markers(pixels, "D", size * 2.2 + 8, None, style.accent, 2.2)
            entries.append(LegendEntry("caused this update", style.accent, shape="D", hollow=True))
        return entries

    def _paint_provisional_mark(self, painter: Painter) -> None:
        """A word in the corner. The line keeps its look, which would blink whenever the hand paused."""
        corner = np.array([painter.box.x0, painter.box.y0]) + 0.5 * painter.em
        painter.text(corner, "provisional", self.style.muted, anchor=(0, 0))

    def _paint_marks(self, painter: Painter, data: PlaneState) -> None:
        marks, style = data.marks, self.style
        if marks.handles and data.scene.axes.y is not None:
            painter.markers(painter.at(*self.handles().T), "o", 11, style.background, style.accent, 2.2)
        if marks.outline is not None:
            painter.fill(painter.at(*marks.outline.T), style.accent, 0.1, style.accent)
        if marks.ring is not None:
            x, y, radius = marks.ring
            painter.markers(painter.at(x, y), "o", 2 * radius / style.weight, None, style.muted, 1)
        if marks.cursor is not None:
            centre = painter.at(*marks.cursor)
            arms = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]) * painter.em
            painter.line(segments(centre + 0.4 * arms, centre + 1.2 * arms), style.accent, 1.8)


def _hint(scene: Scene) -> str:
    if not scene.model.is_classifier:
        return "Click to add points, and the line will follow."
    if scene.axes.y is None:
        return "Click low for one class and high for the other."
    return "Click to add a point. Right-click to add one of the other class."
