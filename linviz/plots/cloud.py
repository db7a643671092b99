"""The refits of the Resample view on the plane: faint lines, the latest sample, and the truth."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from linviz.analysis.cloud import Cloud
from linviz.analysis.curves import boundary, rough_boundaries, straight_boundaries
from linviz.analysis.level_curves import level_curves
from linviz.analysis.slices import Slice
from linviz.arrays import Floats
from linviz.plots.layers import Layer
from linviz.plots.legend import LegendEntry
from linviz.plots.model_lines import height_of, level_colour
from linviz.plots.overlays import paint_held_point
from linviz.plots.painter import Painter
from linviz.plots.plane_state import PlaneState
from linviz.plots.scatter import Points, marker_size, paint_markers
from linviz.plots.shading import output_class_colours
from linviz.plots.style import Style, blend
from linviz.scene.display import Limits
from linviz.scene.positions import class_heights
from linviz.scene.scene import Scene

_VIOLET, _GREEN = "#8a63d2", "#00876c"
_SOURCES = {"bootstrap": "fits to resamples", "shuffle": "fits to shuffles", "truth": "fits to fresh samples"}
_MOST_TRACED = 20  # boundaries that are curved, or among three or more classes
_MOST_CURVES = 120  # over all levels or classes
_MOST_LABELLED = 60
TRUTH_DASHES = (3.0, 1.6)


def cloud_colour(style: Style) -> str:
    """The colour of refits, on the plane and in their histogram."""
    return style.solid(_VIOLET)


def truth_colour(style: Style) -> str:
    return style.solid(_GREEN)


class CloudLayer:
    """Keeps a picture of the faint lines, which change less often than the plane does."""

    def __init__(self) -> None:
        self._kept: tuple[object, Layer] | None = None

    def paint(self, painter: Painter, cloud: Cloud, scene: Scene, limits: Limits, keep: bool) -> None:
        if not (keep and painter.on_pixels):
            _paint_faint_lines(painter, cloud, scene, limits)
            return
        lines = cloud.result, cloud.coefficients.tobytes()  # they stay the same while a slow series fills in
        key = lines, painter.geometry, scene.axes, scene.display.held
        if self._kept is None or self._kept[0] != key:
            self._kept = (
                key,
                Layer(painter, lambda own: _paint_faint_lines(own, cloud, scene, limits)),
            )
        self._kept[1].paste(painter)


def _paint_faint_lines(painter: Painter, cloud: Cloud, scene: Scene, limits: Limits) -> None:
    for colour, paths in _paths(cloud, cloud.coefficients, scene, limits, painter.style):
        alpha = min(0.5, 1.5 / len(paths) ** 0.5)
        pixels, start = painter.at(*np.concatenate(paths).T), 0
        for path in paths:  # apart, so that they darken where they overlap
            painter.line(pixels[start : start + len(path)], colour, 0.9, alpha=alpha, backdrop=True)
            start += len(path)


def _paths(
    cloud: Cloud, coefficients: Floats, scene: Scene, limits: Limits, style: Style
) -> list[tuple[str, list[Floats]]]:
    """The lines of some refits in data coordinates, grouped by their colour."""
    result, fit, violet = cloud.result, cloud.result.fit, cloud_colour(style)
    assert fit is not None
    if not len(coefficients):
        return []
    whole = Slice.through(cloud.predictor(coefficients), scene)
    if len(scene.feature_axes) == 2:
        if whole.is_linear and not fit.per_class:
            return [(violet, list(straight_boundaries(whole, result.cutoff, limits)))]
        traced = replace(whole, predictor=cloud.predictor(coefficients[:_MOST_TRACED]))
        return [(violet, rough_boundaries(traced, result.cutoff, limits))]
    curves, groups = level_curves(whole, scene, limits.x), []
    for curve in curves:
        some = coefficients[: max(_MOST_CURVES // (len(curves) * np.size(fit.intercept)), 3)]
        heights = np.moveaxis(some @ curve.slice.terms(curve.xs), -1, 1)  # with any classes last
        if fit.model.is_classifier:
            heights = height_of(fit, fit.outputs(heights))
        colours = [violet if curve.code is None else level_colour(scene, style, curve.code)]
        if fit.per_class:
            colours = [style.solid(colour) for colour in output_class_colours(result)]
        for colour, own in zip(colours, np.moveaxis(np.atleast_3d(heights), -1, 0), strict=True):
            groups.append((colour, [np.column_stack([curve.xs, row]) for row in own]))
    return groups


def paint_cloud_marks(painter: Painter, data: PlaneState, cloud: Cloud, limits: Limits) -> list[LegendEntry]:
    """Paint what goes above the points, and return its legend."""
    scene, style, entries = data.scene, painter.style, []
    if data.standalone and len(cloud.coefficients):
        name = _SOURCES[cloud.result.scene.display.resample_source]
        entries.append(LegendEntry(name, blend(style.background, cloud_colour(style), 0.5)))
    if cloud.marks_prediction:
        paint_held_point(painter, data)
    if cloud.latest is not None:
        entries += _paint_sample(painter, data, cloud)
    if cloud.latest_coefficients is not None:
        for _, (path,) in _paths(cloud, cloud.latest_coefficients[None], scene, limits, style):
            painter.line(painter.at(*path.T), cloud_colour(style), 2.2)
        entries.append(LegendEntry("latest sample's fit", cloud_colour(style)))
    if (true_path := _true_path(cloud, scene, limits)) is not None:
        painter.line(painter.at(*true_path.T), truth_colour(style), 2.2, TRUTH_DASHES)
        entries.append(LegendEntry("truth", truth_colour(style), TRUTH_DASHES))
    return entries


def _true_path(cloud: Cloud, scene: Scene, limits: Limits) -> Floats | None:
    truth, axes = cloud.truth, scene.feature_axes
    if truth is None or not all(axis.is_plain for axis in axes):
        return None
    if not scene.model.is_classifier:
        xs = np.linspace(*limits.x, 200)
        return np.column_stack([xs, np.asarray(truth.scores(xs[:, None]))])
    if truth.log_odds is None or len(axes) < 2:
        return None
    return boundary(Slice.through(truth.log_odds, scene), cloud.result.cutoff, limits)


def _paint_sample(painter: Painter, data: PlaneState, cloud: Cloud) -> list[LegendEntry]:
    """Fade the points that the latest sample does not have, and show those that it has."""
    result, sample, style, colour = cloud.result, cloud.latest, painter.style, cloud_colour(painter.style)
    assert sample is not None
    rows, scene, size = result.rows, data.scene, marker_size(len(data.points))
    x, y = data.coordinates_of(result, rows.in_training)
    if len(x) != len(rows.train.y) or scene.specification.trials:
        return []
    pixels = painter.at(x, y)
    if sample.counts is not None:
        counts = sample.counts[0]
        painter.markers(pixels[counts == 0], "o", 1.2 * size, style.background, alpha=0.75)
        painter.markers(pixels[counts > 0], "o", 1.8 * size, None, colour, size / 6)
        if len(counts) <= _MOST_LABELLED:
            for pixel, count in zip(pixels[counts > 1], counts[counts > 1], strict=True):
                painter.label(pixel, f"×{count:,.0f}", colour, 0.9)
        return [LegendEntry("in the latest sample", colour, shape="o", hollow=True)]
    assert sample.y is not None
    outcomes, two_features = sample.y[0], len(scene.feature_axes) == 2
    if scene.is_adjusted or (sample.X is not None and scene.feature_axes != scene.specification.variables):
        return []
    if sample.X is not None:
        x, y = sample.X[0, :, 0], sample.X[0, :, -1]
    painter.markers(pixels, "o", 1.2 * size, style.background, alpha=0.75)
    if not scene.model.is_classifier:
        painter.markers(painter.at(x, outcomes), "o", 0.9 * size, colour, style.background, size / 10)
        return [LegendEntry("latest sample", colour, shape="o")]
    codes = rows.class_codes[outcomes]
    pixels = painter.at(x, y if two_features else class_heights(scene)[codes])
    paint_markers(painter, pixels, Points(pixels[:, 0], pixels[:, 1], codes, scene.class_styles), size)
    painter.markers(pixels, "o", 1.8 * size, None, colour, size / 8)
    return [LegendEntry("latest sample", colour, shape="o", hollow=True)]
