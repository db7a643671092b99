"""Keeping a boundary as it is now, and drawing it again later."""

import numpy as np

from linviz.analysis.result import Result
from linviz.arrays import Floats
from linviz.scene.scene import PinnedLine


def can_pin(result: Result) -> bool:
    fit = result.shown
    return fit is not None and result.scene.fits_plane and (fit.has_boundary or not fit.model.is_classifier)


def pin_of(result: Result) -> PinnedLine:
    fit = result.shown
    assert fit is not None
    centres, scales, weights, intercept = fit.centred()
    rows = np.column_stack([np.atleast_2d(weights), np.atleast_1d(intercept)])
    return PinnedLine(
        title=f"Pin {len(result.scene.pins) + 1}: {'my line' if result.by_hand else fit.model.title}",
        centres=tuple(centres.tolist()),
        scales=tuple(scales.tolist()),
        powers=tuple(tuple(map(int, powers)) for powers in fit.powers),
        weights=tuple(map(tuple, rows.tolist())),
        output_classes=fit.output_classes,
        cutoff=result.cutoff,
        variables=result.rows.feature_map.variables,
        levels=result.rows.feature_map.levels,
    )


class PinnedFunction:
    def __init__(self, pin: PinnedLine) -> None:
        self._centres, self._scales = np.array(pin.centres), np.array(pin.scales)
        degree = max(map(sum, pin.powers))
        self.is_linear = degree <= 1
        table = np.zeros([degree + 1] * len(pin.centres) + [len(pin.weights)])
        constant = (0,) * len(pin.centres)
        for powers, weights in zip((*pin.powers, constant), np.transpose(pin.weights), strict=True):
            table[powers] += weights
        self._table = table[..., 0] if len(pin.weights) == 1 else table

    def decision_function(self, X: Floats) -> Floats:
        u = ((X - self._centres) / self._scales).T
        if len(u) == 1:
            return np.asarray(np.polynomial.polynomial.polyval(u[0], self._table)).T
        return np.asarray(np.polynomial.polynomial.polyval2d(u[0], u[1], self._table)).T

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        u, v = ((s - c) / scale for s, c, scale in zip((xs, ys), self._centres, self._scales, strict=True))
        return np.asarray(np.polynomial.polynomial.polygrid2d(u, v, self._table)).swapaxes(-1, -2)
