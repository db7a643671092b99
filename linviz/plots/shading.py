"""The shading that shows the predicted class, and how sure the model is, at every pixel."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from matplotlib.colors import to_rgb

from linviz.analysis.result import Result
from linviz.analysis.slices import Slice
from linviz.arrays import Array, Floats
from linviz.plots.greyscale import paint_hatching
from linviz.plots.painter import Painter
from linviz.plots.scatter import UNLABELLED
from linviz.scene.display import Limits, Span
from linviz.solver import FittedModel

_SHADES = 128  # from the paper to one class's tint
_REACH = 3.0  # units of score at which the tint is full
_MAX_CELLS = 130_000  # scores in one frame; the wash is smooth, so larger cells do not show


def output_class_colours(result: Result) -> tuple[str, ...]:
    """Return the colour of each class that the model can predict."""
    styles = result.scene.class_styles
    return tuple((UNLABELLED if code is None else styles[code]).colour for code in result.output_class_codes)


def _unit(fit: FittedModel) -> float:
    """The step in score that takes the tint three quarters of the way. tanh(z / 2) is 2P − 1."""
    if fit.model.scale == "probability":
        return 2.0
    return 0.35 * (1.0 if fit.levels is None else abs(fit.levels[1] - fit.levels[0]))


@lru_cache(maxsize=16)
def _palette(background: str, tints: tuple[str, ...], diverging: bool, cell: int) -> Array:
    """A row of `cell` packed RGBA pixels for each shade of each tint. Diverging, the first runs backwards."""
    strength = np.tanh((np.arange(_SHADES) + 0.5) / _SHADES * _REACH)[:, None]
    start = np.array([*to_rgb(background), 1])
    ends = np.array([(*to_rgb(tint), 1) for tint in tints])[:, None]
    channels: Array = np.round(255 * (start + (ends - start) * strength)).astype(np.uint8)
    if diverging:
        channels[0] = channels[0, ::-1]
    return channels.view(np.uint32).reshape(-1, 1).repeat(cell, axis=1)


@lru_cache(maxsize=2)
def _cell_centres(span: Span, pixels: int, cell: int) -> Floats:
    return span[0] + (np.arange(math.ceil(pixels / cell)) + 0.5) * (cell / pixels * (span[1] - span[0]))


def paint_shading(painter: Painter, result: Result, whole: Slice, limits: Limits) -> None:
    """Cover the axes with each class's tint, the deeper the further the score is from the cutoff."""
    fit = result.shown
    if fit is None or not fit.has_boundary:
        return
    layers = len(fit.output_classes) / 2 if fit.per_class else 1
    height, width = painter.image_shape()
    cell = math.ceil(math.sqrt(height * width * layers / _MAX_CELLS))
    xs, ys = _cell_centres(limits.x, width, cell), _cell_centres(limits.y, height, cell)
    if len(whole.axes) == 1:
        scores = whole.decision_function(xs).T[..., None, :].astype(np.float32)
    else:
        scores = whole.grid(xs, ys, dtype=np.float32)
    if not whole.is_linear:  # outside a transform's domain there is no score, and so no tint
        np.copyto(scores, result.cutoff, where=np.isnan(scores))

    if painter.style.greyscale:
        sides = np.where(scores == result.cutoff, -1, scores > result.cutoff)  # -1 where there is no score
        _hatch(painter, result, _winners(scores)[0] if fit.per_class else sides)
        return
    per_unit = _SHADES / (_REACH * _unit(fit))
    if fit.per_class:
        winners, lead = _winners(scores)
        shades = winners * _SHADES + _shades(lead * per_unit, _SHADES)
    else:
        scores *= per_unit
        scores += _SHADES - result.cutoff * per_unit
        shades = _shades(scores, 2 * _SHADES)
    tints = tuple(map(painter.style.tint, output_class_colours(result)))
    palette = _palette(painter.style.background, tints, not fit.per_class, cell)
    rows = palette.take(shades, axis=0, mode="clip").reshape(len(shades), -1)
    painter.cover(rows if len(rows) == len(ys) else rows.repeat(len(ys), axis=0), cell, opaque=True)


def _hatch(painter: Painter, result: Result, winners: Array) -> None:
    """Hatch each class's region, given the predicted class in cells that cover the axes."""

    def winner_at(pixels: Floats) -> Array:
        columns, rows = ((pixels - painter.box.p0) / painter.box.size * winners.shape[::-1]).astype(int).T
        return np.asarray(winners[rows, columns])

    for code, colour in enumerate(output_class_colours(result)):
        paint_hatching(painter, painter.style.solid(colour), lambda p, code=code: winner_at(p) == code)  # type: ignore[misc]


def _shades(values: Array, count: int) -> Array:
    shades: Array = values.clip(0, count - 1, out=values).astype(np.uint8)
    return shades


def _winners(scores: Array) -> tuple[Array, Array]:
    """The leading class in each cell, and how far it leads. argmax across planes is several times slower."""
    best, runner_up = scores[0], np.full_like(scores[0], -np.inf)
    winners = np.zeros(best.shape, dtype=np.int16)
    for code in range(1, len(scores)):
        np.maximum(winners, (scores[code] > best) * np.int16(code), out=winners)
        np.maximum(runner_up, np.minimum(best, scores[code]), out=runner_up)
        best = np.maximum(best, scores[code])
    return winners, best - runner_up
