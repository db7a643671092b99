"""The curves of a model over one axis: a single one, or one for each level of a category."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linviz.analysis.slices import Slice
from linviz.arrays import Floats
from linviz.scene.display import Span
from linviz.scene.positions import coordinates
from linviz.scene.scene import Scene

_SAMPLES = 400
_LEVEL_WIDTH = np.array([-0.38, 0.38, np.nan])  # of the bar over a level on the axis
_SHORTEST = 0.02  # share of the view that a level's curve covers if its rows coincide


@dataclass(frozen=True, eq=False)
class LevelCurve:
    """One curve, and the coordinates at which to draw it. A NaN among them breaks the line."""

    code: int | None  # the level's position among the labels of `Scene.group_column`; None: every row
    slice: Slice
    xs: Floats

    @property
    def scores(self) -> Floats:
        return self.slice.decision_function(self.xs)


def level_slices(whole: Slice, scene: Scene) -> dict[int | None, Slice]:
    """The slice at each fitted level of the scene's group column, by the level's code.

    A model that has no level of that column has one slice, under None.
    """
    feature_map, name = whole.predictor.feature_map, scene.group_column
    for variable, levels in zip(feature_map.variables, feature_map.levels, strict=True):
        if variable.column == name and levels:
            labels = enumerate(scene.data[variable.column].labels or ())
            return {code: whole.holding(variable.column, label) for code, label in labels if label in levels}
    return {None: whole}


def level_curves(whole: Slice, scene: Scene, span: Span) -> list[LevelCurve]:
    """The curves over a span of the plane's x axis. In a regression each keeps to its level's rows."""
    slices, axis = level_slices(whole, scene), scene.axes.x
    if axis.categorical:
        xs = np.add.outer(np.arange(len(scene.data[axis.column].labels or ())), _LEVEL_WIDTH).ravel()
        return [LevelCurve(code, part, xs) for code, part in slices.items()]
    count = 2 if whole.is_linear and not scene.model.is_classifier else _SAMPLES
    spans = dict.fromkeys(slices, span)
    if None not in slices and not scene.model.is_classifier:
        spans = _level_spans(scene, span)
    return [
        LevelCurve(code, part, _sampled(scene, spans[code], count))
        for code, part in slices.items()
        if code in spans
    ]


def _sampled(scene: Scene, span: Span, count: int) -> Floats:
    xs = np.linspace(*span, count)
    if count > 2 and any(v.transform == "inverse" for v in scene.specification.variables):
        xs[1:][(xs[:-1] < 0) & (xs[1:] > 0)] = np.nan  # a reciprocal's two branches are not joined
    return xs


def _level_spans(scene: Scene, view: Span) -> dict[int | None, Span]:
    """For each level with rows in view, the part of the view that they cover."""
    assert scene.group_column is not None
    column, rows = scene.data[scene.group_column], scene.partition.index
    x, codes = coordinates(scene, scene.axes.x)[rows], column.values[rows]
    lows, highs = np.full((2, len(column.labels or ())), [[np.inf], [-np.inf]])
    np.minimum.at(lows, codes, x)
    np.maximum.at(highs, codes, x)
    room = np.where(lows == highs, _SHORTEST / 2 * (view[1] - view[0]), 0)
    lows, highs = np.maximum(lows - room, view[0]), np.minimum(highs + room, view[1])
    return {code: (lows[code], highs[code]) for code in np.flatnonzero(lows < highs).tolist()}
