"""The main picture: the points, and the model over them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from linviz.analysis.cache import LastValueCache
from linviz.analysis.comparison import primary_line
from linviz.analysis.numbers import MINUS
from linviz.analysis.readout import describe_held
from linviz.analysis.result import Result
from linviz.analysis.scoring import Scorer
from linviz.analysis.slices import Slice
from linviz.analysis.summary import output_name
from linviz.arrays import Floats
from linviz.plots import overlays
from linviz.plots.bands import paint_bands
from linviz.plots.cloud import CloudLayer, paint_cloud_marks
from linviz.plots.legend import LegendEntry, Place, class_entries, paint_legend
from linviz.plots.marker_scales import by_scale
from linviz.plots.model_lines import (
    level_entries,
    model_path,
    output_at,
    paint_output_curves,
    paint_regression_curves,
)
from linviz.plots.overlays import shows_every_term
from linviz.plots.painter import Painter, segments
from linviz.plots.plane_state import PlaneState
from linviz.plots.plot import AxesSpec, Plot, Ticks
from linviz.plots.scatter import (
    EXCLUDED,
    MAX_DECORATED,
    MAX_MARKERS,
    MOST_RESIDUALS,
    ScatterLayer,
    marker_size,
    paint_halos,
)
from linviz.plots.shading import output_class_colours, paint_shading
from linviz.plots.style import Style
from linviz.plots.ticks import axis_name, axis_ticks
from linviz.scene.display import Display, Limits
from linviz.scene.positions import class_heights, has_class_rows, unused_rows
from linviz.scene.scene import Scene
from linviz.wording import shorten

HANDLE_PLACES = np.array([[0.25], [0.75]])  # along the part of the hand-placed line that is in view
_OUTPUT_TICKS = (0, 0.25, 0.5, 0.75, 1)
_MOST_ABOVE_THE_LINE = 150  # among more points than this, the lines are drawn on top
_SUPPORT = "#00876c"


def needs_equal_scales(scene: Scene) -> bool:
    """Whether a unit must be as long on both axes, so that a perpendicular looks like one."""
    geometry = scene.display.distances or scene.display.weight_vector
    return geometry and len(scene.feature_axes) == 2 and shows_every_term(scene)


class PlanePlot(Plot[PlaneState]):
    """Paints a scene's points, and the slice of its model at the held values."""

    margins = (5.6, 3.7, 1.2, 2.5)  # the top has room for the Show button

    def __init__(self, figure: Figure, style: Style) -> None:
        super().__init__(figure, style)
        self._scatter, self._cloud = ScatterLayer(), CloudLayer()
        self._legend_place: Place | None = None
        self._other_paths = LastValueCache[list[Floats]]()

    def display_of(self, data: PlaneState) -> Display:
        return data.scene.display

    def named_columns(self) -> tuple[str, ...]:
        return () if self.data is None else tuple(self.data.scene.axes.columns)

    def captions(self) -> list[str]:
        if self.data is None:
            return []
        scene = self.data.scene
        held = [f"{describe_held(scene)}."] if scene.held_columns else []
        return [*held, "The points are jittered."] if scene.display.jitter else held

    def frame_for(self, data: PlaneState) -> AxesSpec:
        scene, limits, axis = data.scene, data.limits, data.scene.axes.x
        if needs_equal_scales(scene):
            wide, high = np.divide(limits.size, self.size).tolist()
            equal = limits.zoomed(limits.centre, (max(1, high / wide), max(1, wide / high)))
            limits = equal if equal.drawable else limits
        x_ticks = axis_ticks(scene.data[axis.column], axis, limits.x, self.tick_counts[0])
        y_name, y_ticks = self._vertical_axis(data, limits)
        return AxesSpec(limits, axis_name(axis), y_name, x_ticks, y_ticks)

    def _vertical_axis(self, data: PlaneState, limits: Limits) -> tuple[str, Ticks | None]:
        scene, result, axis = data.scene, data.result, data.scene.axes.y
        if axis is not None:
            name = f"{shorten(axis.column, 40)}, adjusted" if scene.is_adjusted else None
            return axis_name(axis, name), axis_ticks(
                scene.data[axis.column], axis, limits.y, self.tick_counts[1]
            )
        if scene.regresses_class_numbers:
            return scene.target or "", None
        named = scene.training_codes if has_class_rows(scene) else ()
        rows = tuple((float(class_heights(scene)[code]), shorten(scene.classes[code], 6)) for code in named)
        if result is None or result.shown is None or not scene.model.is_classifier:
            return scene.target or "", rows or ((0, "0"), (1, "1"))
        fit = result.shown
        return output_name(result), rows + tuple(
            (h, f"{output_at(fit, h):.4g}".replace("-", MINUS)) for h in _OUTPUT_TICKS
        )

    def model_path(self) -> Floats:
        """The primary line as it is drawn now, in data coordinates."""
        state = self.data
        if state is None or state.result is None or state.result.shown is None or state.slice is None:
            return np.zeros((0, 2))
        if state.scene.model.is_classifier and not state.result.shown.has_boundary:
            return np.zeros((0, 2))
        return model_path(state.scene, state.slice, state.result.cutoff, self.frame.limits)

    def handles(self) -> Floats:
        """Where the hand-placed line can be gripped to turn it, in data coordinates."""
        state, limits = self.data, self.frame.limits
        if state is None or state.slice is None or state.scene.my_line is None or not state.slice.is_linear:
            return np.zeros((0, 2))
        if state.scene.model.is_classifier:
            path = self.model_path()
        else:  # among the lines of several levels, that of the held one
            path = np.column_stack([limits.x, state.slice.decision_function(limits.x)])
        if len(path) < 2:
            return np.zeros((0, 2))
        start, end = path[:2]
        if not state.scene.model.is_classifier and start[1] != end[1]:
            shares = np.clip((np.array(limits.y) - start[1]) / (end[1] - start[1]), 0, 1)
            start, end = start + shares[:, None] * (end - start)
        return np.asarray(start + HANDLE_PLACES * (end - start))

    def paint(self, painter: Painter, data: PlaneState) -> None:
        scene, result, points = data.scene, data.result, data.points
        size = marker_size(len(points))
        entries, whole = self._point_entries(data), data.slice
        path = self.model_path() if scene.model.is_classifier else np.zeros((0, 2))  # of the boundary
        line_on_top = len(points) > _MOST_ABOVE_THE_LINE
        if result is not None and whole is not None:
            entries += level_entries(scene, whole, self.style)
            entries += self._paint_beneath_points(painter, data, result, whole, path)
            bands = paint_bands(painter, scene, result, whole, self.frame.limits)
            if entries or data.standalone:  # on the screen, a band alone does not call for a legend
                entries = bands + entries
        if not line_on_top:
            entries += self._paint_lines(painter, data, path)
            self._paint_handles(painter, data, self.style.background)
        if len(data.selected):
            selected = points.take(data.selected)
            paint_halos(painter, painter.at(selected.x, selected.y), size, selected.scales)
        if data.all_moving and painter.on_pixels:
            self._scatter.paint_rising(painter, points)
        else:
            self._scatter.paint(painter, points, data.dragged, data.in_gesture, keep=not self.on_page)
        if line_on_top:
            entries += self._paint_lines(painter, data, path)
            self._paint_handles(painter, data, None)
        if result is not None and result.shown is not None:
            entries += self._paint_rings(painter, data, result, size)
        if data.cloud is not None:
            entries += paint_cloud_marks(painter, data, data.cloud, self.frame.limits)
        if not len(points) and not data.standalone and scene.my_line is None:
            painter.paragraph(_hint(scene), scale=1.15)
        if data.standalone and scene.held_columns and not self.on_page:
            self._paint_held_values(painter, scene)
        if result is not None and result.provisional and not result.is_manual:
            self._paint_provisional_mark(painter)
        if scene.display.jitter and not self.on_page:
            entries.append(LegendEntry.heading("points jittered"))
        kept = self._legend_place if data.in_gesture else None  # or it would hop about under the hand
        if (entries and kept is None) or painter.labels:  # a kept layer or a density passes the painter by
            some = points.take(slice(None, None, 1 + len(points) // (2 * MAX_MARKERS)))
            painter.keep_clear(painter.at(some.x, some.y), size)
        moving = slice(None) if data.all_moving else data.dragged
        avoid = painter.at(points.x[moving], points.y[moving]) if entries and kept else None
        self._legend_place = paint_legend(painter, entries, avoid=avoid, kept=kept)
        if scene.display.view == "effects" and not data.standalone:
            overlays.paint_held_point(painter, data)
        self._paint_marks(painter, data)

    def _paint_handles(self, painter: Painter, data: PlaneState, face: str | None) -> None:
        """A handle is wider than a point, and is hollow or beneath the points, so that it hides none."""
        if data.marks.handles and data.scene.axes.y is not None:
            painter.markers(painter.at(*self.handles().T), "o", 14, face, self.style.accent, 2.2)

    def _point_entries(self, data: PlaneState) -> list[LegendEntry]:
        """The legend of the points, except where they are being clicked and the toolbar names the classes."""
        scene, limits = data.scene, self.frame.limits
        if not (data.standalone or scene.locked or scene.class_column != scene.target):
            return []
        entries = class_entries(scene, self.style, data.points.hollow is not None)
        rows, (left, right), (low, high) = unused_rows(scene), limits.x, limits.y
        x, y = data.points.x[rows], data.points.y[rows]
        if ((left <= x) & (x <= right) & (low <= y) & (y <= high)).any():
            name = EXCLUDED.name if len(rows) == len(scene.excluded) else "not in use"
            entries.append(LegendEntry(name, self.style.solid(EXCLUDED.colour), shape=EXCLUDED.shape))
        return [self._keyed(entry, data) for entry in entries] if self.style.greyscale else entries

    def _keyed(self, entry: LegendEntry, data: PlaneState) -> LegendEntry:
        """Add to a class's marker its curve's dashes or its region's hatching, which no colour ties to it."""
        scene, result, style = data.scene, data.result, self.style
        tints = {style.solid(s.colour): style.tint(s.colour) for s in scene.class_styles}
        if result is None or result.shown is None or entry.colour not in tints:
            return entry
        if scene.group_column is not None or not scene.model.is_classifier:
            return replace(entry, with_line=scene.group_column == scene.class_column)
        predicted = entry.colour in map(style.solid, output_class_colours(result))
        return replace(
            entry,
            with_line=scene.axes.y is None and result.threshold is None,
            region=tints[entry.colour] if predicted and scene.display.shading else None,
        )

    def _paint_beneath_points(
        self, painter: Painter, data: PlaneState, result: Result, whole: Slice, path: Floats
    ) -> list[LegendEntry]:
        scene, display, fit, limits = data.scene, data.scene.display, result.shown, self.frame.limits
        assert fit is not None
        decorated = len(result.rows) <= MAX_DECORATED
        if not fit.model.is_classifier:
            if len(result.rows) <= MOST_RESIDUALS:
                overlays.paint_residuals(painter, data, whole)
            return []
        if display.shading and scene.group_column is None:  # each level would need its own
            paint_shading(painter, result, whole, limits)
            self.paint_grid(painter)
        if fit.model.has_margins and fit.has_boundary:
            overlays.paint_margins(painter, scene, whole, limits)
        if not (display.distances or display.weight_vector) or not shows_every_term(scene):
            return []
        if display.weight_vector and whole.is_linear and not fit.per_class:
            overlays.paint_weight_vector(painter, whole, limits, path)
        return (
            overlays.paint_distances(painter, result, whole, limits)
            if display.distances and decorated
            else []
        )

    def _paint_lines(self, painter: Painter, data: PlaneState, path: Floats) -> list[LegendEntry]:
        """Paint the model's line and those that it is compared with, and return the legend for them."""
        scene, result, limits, style = data.scene, data.result, self.frame.limits, self.style
        if result is None:
            return []
        is_classifier = scene.model.is_classifier
        if data.cloud is not None:
            self._cloud.paint(painter, data.cloud, scene, limits, keep=not self.on_page)
        if data.slice is not None:
            if not is_classifier:
                paint_regression_curves(painter, scene, data.slice, limits)
            elif scene.axes.y is None:
                painter.line(painter.at(*path.T), style.muted, 1, (1, 2.5))
                paint_output_curves(painter, scene, result, data.slice, limits)
            else:
                painter.line(painter.at(*path.T), style.foreground, 2.1)
        if not data.others:
            return []
        scorer = Scorer.of(scene)
        entries = [LegendEntry(primary_line(result).caption(scorer), style.foreground)]
        for place, (other, path) in enumerate(zip(data.others, self._paths_of_others(data), strict=True)):
            colour, dashes = style.other_line(place)
            entries.append(LegendEntry(other.caption(scorer), colour, dashes))
            painter.line(painter.at(*path.T), colour, 1.8, dashes)
        return entries

    def _paths_of_others(self, data: PlaneState) -> list[Floats]:
        scene, limits = data.scene, self.frame.limits

        def trace() -> list[Floats]:
            return [
                np.zeros((0, 2))
                if other.predictor is None
                else model_path(scene, Slice.through(other.predictor, scene), other.cutoff, limits)
                for other in data.others
            ]

        # Where features are held or grouped, the lines depend on the rows as well.
        rows = scene if scene.held_columns or scene.group_column or scene.axes.x.categorical else None
        return self._other_paths.get((data.others, limits, scene.axes, rows), trace)

    def _paint_rings(
        self, painter: Painter, data: PlaneState, result: Result, size: float
    ) -> list[LegendEntry]:
        """Ring mistakes, support vectors, and the point that caused the step on show."""
        assert result.shown is not None
        assert result.evaluation is not None
        if len(result.rows) > MAX_DECORATED:
            return []
        style, rows, wrong, entries = self.style, result.rows, result.evaluation.wrong, []
        if result.shown.support_vectors is not None and result.shown is result.fit:
            pixels = painter.at(*data.coordinates_of(result, rows.in_training[result.shown.support_vectors]))
            painter.markers(pixels, "s", size * 1.7 + 1, None, style.solid(_SUPPORT), 1.1)
            entries.append(LegendEntry("support vector", style.solid(_SUPPORT), shape="s", hollow=True))
        if wrong is not None and data.scene.display.mistakes:
            mistakes = data.points.take(data.per_row(result, wrong, False))
            pixels = painter.at(mistakes.x, mistakes.y)
            for some, scale in by_scale(mistakes.scales):
                painter.markers(pixels[some], "o", size * (scale + 0.9), None, style.foreground, size / 8)
            if data.standalone and len(pixels):
                entries.append(LegendEntry("mistake", style.foreground, shape="o", hollow=True, size=11.5))
        path = result.path
        if result.step is not None and path is not None and path.update_rows is not None:
            update_row = path.update_rows[result.step : result.step + 1]
            pixels = painter.at(*data.coordinates_of(result, rows.in_training[update_row[update_row >= 0]]))
            painter.markers(pixels, "D", size * 2.2 + 8, None, style.accent, 2.2)
            entries.append(LegendEntry("caused this update", style.accent, shape="D", hollow=True))
        return entries

    def _paint_provisional_mark(self, painter: Painter) -> None:
        """A word in the corner. The line keeps its look, which would blink whenever the mouse paused."""
        corner = np.array([painter.box.x0, painter.box.y0]) + 0.5 * painter.em
        painter.text(corner, "provisional", self.style.muted, anchor=(0, 0))

    def _paint_held_values(self, painter: Painter, scene: Scene) -> None:
        """Say above the axes where the slice is taken."""
        text = shorten(describe_held(scene), max(8, int(painter.box.width / painter.em * 1.9)))
        with painter.unclipped():
            painter.text((painter.box.x0, painter.box.y1 + painter.em), text, self.style.muted, scale=0.95)

    def _paint_marks(self, painter: Painter, data: PlaneState) -> None:
        marks, style = data.marks, self.style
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
