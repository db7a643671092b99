"""The model's output as a surface over two features, in a cube: x and y from −1 to 1, height 0 to 1."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linviz.analysis.adjustment import held_effects
from linviz.analysis.cache import LastValueCache
from linviz.analysis.curves import boundary
from linviz.analysis.feature_map import variable_name
from linviz.analysis.result import Result
from linviz.analysis.slices import Slice
from linviz.analysis.summary import output_name
from linviz.analysis.views import has_sheet
from linviz.analysis.views.calculator import (
    NotApplicable,
    ViewCalculator,
    ViewData,
    require_fit,
    round_span,
    sample_note,
    sample_rows,
)
from linviz.analysis.views.contours import bands
from linviz.arrays import Floats, Ints
from linviz.progress import ProgressCallback
from linviz.scene.axes import feature_axes
from linviz.scene.display import Limits, Span
from linviz.scene.positions import coordinates
from linviz.scene.scene import Scene
from linviz.scene.specification import Variable
from linviz.solver import FittedModel
from linviz.wording import shorten

_BANDS = 12
_WIRES, _WIRE_SAMPLES = 9, 65
_NEAR_CERTAIN = np.array([0.004, 0.02])  # extra levels at both ends, which round a sigmoid's shoulders


@dataclass(frozen=True, eq=False)
class Band:
    """The part of the surface between two heights, as a polygon."""

    corners: Floats  # (m, 3), in the cube
    height: float  # of its middle
    outcome: int | None  # the class predicted beneath it; None for regression


@dataclass(frozen=True, eq=False)
class Cube:
    """The mapping from features and outputs to the cube's coordinates."""

    floor: Limits
    heights: Span

    def of(self, X: Floats, outputs: Floats | float) -> Floats:
        """Map (n, 2) features and their outputs to (n, 3) positions in the cube."""
        cube_positions = np.empty((len(X), 3))
        cube_positions[:, :2] = (X - self.floor.centre) / self.floor.size * 2
        cube_positions[:, 2] = self.height_of(outputs)
        return cube_positions

    def height_of(self, outputs: Floats | float) -> Floats:
        return np.divide(np.subtract(outputs, self.heights[0]), self.heights[1] - self.heights[0])


@dataclass(frozen=True, eq=False)
class SurfaceData(ViewData):
    """The surface, the threshold and the points of the 3D view."""

    cube: Cube
    names: tuple[str, str, str]
    ticks: tuple[float, ...]  # outputs to mark on the upright axis
    bands: list[Band]  # from the lowest up
    wires: Floats  # lines over the sheet, broken by rows of NaN
    level: float | None  # the threshold's height
    boundary: Floats  # where the sheet meets the threshold, or the classes' sheets one another
    drawn_rows: Ints
    axes: tuple[Variable, ...]  # of the floor

    def cube_positions(self, rows: Ints) -> tuple[Floats, Floats]:
        """Rows in use at their target heights, and the places on the sheet above or below them."""
        fit, _ = require_fit(self.result)
        X, y = _floor_places(self.result, self.axes, rows), _outcomes(self.result, self.axes, rows)
        outputs, targets = fit.outputs(Slice.of(self.result, self.axes).decision_function(X)), fit.targets(y)
        if fit.per_class:
            outputs, targets = np.where(targets, outputs, 0).sum(axis=1), np.ones(len(y))
        points, feet = self.cube.of(X, targets), self.cube.of(X, np.clip(outputs, *self.cube.heights))
        points[(np.abs(points[:, :2]) > 1).any(axis=1)] = np.nan
        return points, feet


class SurfaceCalculator(ViewCalculator[SurfaceData]):
    """Evaluates the model on a grid, and cuts the surface into bands."""

    may_reveal_fit = False

    def __init__(self) -> None:
        self._drawn_rows = LastValueCache[Ints]()
        self._last: SurfaceData | None = None

    def compute(self, result: Result, on_progress: ProgressCallback, in_gesture: bool) -> SurfaceData:
        scene, rows, last = result.scene, result.rows, self._last
        axes = floor_axes(scene)
        fit, _ = require_fit(result)
        whole = Slice.of(result, axes)
        drawn_rows = self._drawn_rows.get(rows, lambda: sample_rows(rows.used))
        height_name = output_name(result) if scene.model.is_classifier else _outcome_name(scene)
        names = shorten(variable_name(axes[0]), 18), shorten(variable_name(axes[1]), 18), height_name
        cube = (
            last.cube
            if in_gesture and last is not None and last.names == names
            else _cube(result, fit, axes, drawn_rows)
        )
        if not cube.floor.drawable:
            raise NotApplicable("These numbers are too large to draw.")

        border, level = np.zeros((0, 3)), None
        caption = "The sheet is the fit. A residual is a point's height above it."
        if fit.model.is_classifier:
            line = boundary(whole, result.cutoff, cube.floor) if fit.has_boundary else np.zeros((0, 2))
            if result.threshold is None:
                line = _refined(line) if whole.is_linear else line
                border = cube.of(line, fit.outputs(whole.decision_function(line)).max(axis=1))
                caption = "A sheet for each class. The highest one wins."
            else:
                border, level = cube.of(line, result.threshold), float(cube.height_of(result.threshold))
                caption = "The boundary is where the sheet crosses the threshold."
        ticks = fit.levels or ((0.0, 1.0) if fit.per_class else cube.heights)
        if len(scene.features) > 2:
            caption = "The sheet over two features, with the others held."
        caption = sample_note(len(drawn_rows), len(rows)) or caption
        sheet = _bands(result, fit, whole, cube)
        self._last = SurfaceData(
            result,
            caption,
            cube,
            names,
            ticks,
            sheet,
            _wires(fit, whole, cube),
            level,
            border,
            drawn_rows,
            axes,
        )
        return self._last


def floor_axes(scene: Scene) -> tuple[Variable, ...]:
    """The plane's features, and if it has only one, the first other numeric feature."""
    if not has_sheet(scene):
        raise NotApplicable("With one feature of numbers the plane shows it all. Add a second for a sheet.")
    candidates = (*scene.feature_axes, *feature_axes(scene.specification, (), most=2))
    by_column: dict[str, Variable] = {}
    for variable in candidates:
        if not variable.categorical:
            by_column.setdefault(variable.column, variable)
    return tuple(by_column.values())[:2]


def _outcome_name(scene: Scene) -> str:
    return shorten(variable_name(scene.specification.outcome or Variable("y")))


def _floor_places(result: Result, axes: tuple[Variable, ...], rows: Ints) -> Floats:
    return np.column_stack([coordinates(result.scene, axis, result.rows.in_table[rows]) for axis in axes])


def _outcomes(result: Result, axes: tuple[Variable, ...], rows: Ints) -> Floats:
    """The outcomes of some rows in use, adjusted to the held values as on the plane."""
    scene, y = result.scene, result.rows.used.y[rows]
    held = set(scene.features) - {axis.column for axis in axes}
    return (
        y - held_effects(result, scene, held, result.rows.in_table[rows]) if held and scene.is_adjusted else y
    )


def _cube(result: Result, fit: FittedModel, axes: tuple[Variable, ...], drawn_rows: Ints) -> Cube:
    floor = result.scene.display.limits if result.scene.feature_axes == axes else None
    floor = floor or Limits(*(round_span(column) for column in _floor_places(result, axes, drawn_rows).T))
    if not fit.model.is_classifier:
        return Cube(floor, round_span(_outcomes(result, axes, drawn_rows), 0.15))
    low, high = fit.levels or (0.0, 1.0)
    room = 0.0 if fit.model.scale == "probability" else 0.5 * (high - low)
    threshold = low if result.threshold is None else result.threshold
    return Cube(floor, (min(low, threshold) - room, max(high, threshold) + room))


def _refined(line: Floats) -> Floats:
    """Straight pieces cut into short ones, which can follow the sheet."""
    shares = np.linspace(0, 1, 24)[:, None]
    return np.reshape(line[:-1, None] * (1 - shares) + line[1:, None] * shares, (-1, 2))


def _bands(result: Result, fit: FittedModel, whole: Slice, cube: Cube) -> list[Band]:
    count = 2 if whole.is_linear and not fit.per_class else 48
    xs, ys = np.linspace(*cube.floor.x, count), np.linspace(*cube.floor.y, count)
    scores = whole.grid(xs, ys)
    if not np.isfinite(scores).all():
        return []
    outputs, probability = np.linspace(*cube.heights, _BANDS + 1), fit.model.scale == "probability"
    if probability:
        outputs = np.union1d(outputs, np.concatenate([_NEAR_CERTAIN, 1 - _NEAR_CERTAIN]))
    if result.threshold is not None:
        outputs = np.union1d(outputs, np.clip([result.threshold], *cube.heights))
    if fit.per_class:
        sheets = np.moveaxis(fit.outputs(np.moveaxis(scores, 0, -1)), -1, 0)
        outputs = outputs[cube.height_of(outputs) > 0.05]  # the floor would be covered by every class
        levels = outputs.copy()
    else:
        sheets, levels = scores[None], np.array([fit.cutoff(output) for output in outputs.tolist()])
    if probability:
        levels[0], levels[-1] = levels[0] if fit.per_class else -np.inf, np.inf
    rising = np.append(True, np.diff(levels) > 0)  # two outputs can share a score through rounding
    outputs, levels, found = outputs[rising], levels[rising], []
    for index, sheet in enumerate(sheets):
        for low, high, polygon in zip(outputs, outputs[1:], bands(xs, ys, sheet, levels), strict=False):
            if len(polygon):
                heights = fit.outputs(whole.decision_function(polygon))
                heights = (heights[:, index] if fit.per_class else heights).clip(low, high)
                above = None if result.threshold is None else int(low / 2 + high / 2 > result.threshold)
                middle = float(cube.height_of(low / 2 + high / 2))
                found.append(Band(cube.of(polygon, heights), middle, index if fit.per_class else above))
    return sorted(found, key=lambda band: band.height)


def _wires(fit: FittedModel, whole: Slice, cube: Cube) -> Floats:
    across, along = np.meshgrid(
        np.linspace(0, 1, _WIRES), np.append(np.linspace(0, 1, _WIRE_SAMPLES), np.nan)
    )
    shares = np.column_stack([across.T.ravel(), along.T.ravel()])
    X = (cube.floor.x[0], cube.floor.y[0]) + np.vstack([shares, shares[:, ::-1]]) * cube.floor.size
    outputs = fit.outputs(whole.decision_function(X))
    wires = cube.of(X, outputs.max(axis=1) if fit.per_class else outputs)
    wires[~(np.abs(wires[:, 2] - 0.5) <= 0.5)] = np.nan
    return wires
