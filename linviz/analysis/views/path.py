"""The regularisation path: every weight against the strength of the lasso or the ridge penalty."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linviz.analysis.cache import LastValueCache
from linviz.analysis.result import Result
from linviz.analysis.views import has_penalty
from linviz.analysis.views.calculator import (
    NotApplicable,
    ViewCalculator,
    ViewData,
    join_sentences,
    require_fit,
)
from linviz.arrays import Floats
from linviz.progress import ProgressCallback
from linviz.scene.display import Span
from linviz.scene.scene import Scene
from linviz.solver import OPTIONS, FittedModel, Problem, Settings, SolverError, regularization_path
from linviz.solver.penalty_path import Strength
from linviz.wording import plural, shorten

_COUNTS = (7, 25, 97)  # of strengths; a slow path is drawn coarsely first
_TIME_BUDGET = 0.03  # seconds for the first drawing of a path
_ZERO_GAP = 0.08  # between λ = 0 and the log axis, as a share of that axis
_WIDEST = (-20.0, 20.0)  # the powers of ten that an option can take


@dataclass(frozen=True)
class StrengthAxis:
    """A log axis of λ, with a place to its left for 0."""

    decades: Span

    @property
    def zero(self) -> float:
        return self.decades[0] - _ZERO_GAP * (self.decades[1] - self.decades[0])

    def position(self, strength: float) -> float:
        """Return the place of a strength, or the nearest that the axis has."""
        if not strength:
            return self.zero
        return min(max(math.log10(strength), (self.zero + self.decades[0]) / 2), self.decades[1])

    def strength_at(self, position: float) -> float:
        """Return a strength of two digits near a position on the axis."""
        if position < (self.zero + self.decades[0]) / 2:
            return 0.0
        return float(f"{10 ** min(max(position, self.decades[0]), self.decades[1]):.2g}")


@dataclass(frozen=True, eq=False)
class PathData(ViewData):
    """The weights at rising strengths, the first of which is 0, and those of the scene's own fit."""

    option: Strength
    axis: StrengthAxis
    positions: Floats  # (count,), along the axis
    weights: Floats  # (count, weights); NaN where there is no optimum
    names: list[str]
    standardized: bool  # whether each weight is multiplied by its term's standard deviation
    strength: float  # the one in use
    fitted: Floats  # (weights,)


def path_option(scene: Scene) -> Strength:
    """Return the penalty whose strength varies: the chosen one, else ridge if it alone is on."""
    return scene.display.path_penalty or ("l2" if scene.settings.l2 and not scene.settings.l1 else "l1")


def with_strength(scene: Scene, option: Strength, strength: float) -> Scene:
    """Set a penalty's strength, and keep the view on that penalty even at 0."""
    return scene.with_settings(**{option: strength}).with_display(path_penalty=option)


class PathCalculator(ViewCalculator[PathData]):
    """Fits the path at as many strengths as there is time for, and refines it once a gesture has ended."""

    def __init__(self) -> None:
        self._span, self._at_zero = LastValueCache[Floats](), LastValueCache[Floats]()
        self._key: object = None
        self._weights = np.zeros((0, 0))
        self._seconds_per_fit = math.inf
        self._last: PathData | None = None

    def compute(self, result: Result, on_progress: ProgressCallback, in_gesture: bool) -> PathData:
        scene, fit, last = result.scene, result.fit, self._last
        if not has_penalty(scene):
            raise NotApplicable("This model has no lasso or ridge penalty, so it has no path.")
        require_fit(result)
        if fit is None or not fit.is_fitted:
            raise NotApplicable(result.message)
        option, points = path_option(scene), result.rows.train
        strength: float = getattr(scene.settings, option)
        unset: dict[str, Any] = {option: 0.0, "optimizer": "exact"}
        settings = scene.model.effective(replace(fit.settings, **unset))
        key = points, settings, option
        try:
            if in_gesture and last is not None and last.option == option:
                axis = last.axis
            else:
                span = self._span.get(
                    key, lambda: regularization_path(*key, count=2, on_progress=on_progress).strengths
                )
                axis = _axis_around(span, strength)
            self._refine(key, axis, on_progress, in_gesture)
            at_zero = self._at_zero.get(key, lambda: _weights(*key, np.zeros(1), on_progress))
        except SolverError as error:
            raise NotApplicable(str(error)) from error

        term_scales = fit.term_scales if settings.standardize else None
        scales = (np.ones_like(fit.weights) * (1.0 if term_scales is None else term_scales)).ravel()
        weights = np.vstack([at_zero, self._weights]) * scales
        self._last = PathData(
            result,
            _caption(result, fit, option, weights),
            option,
            axis,
            np.append(axis.zero, np.linspace(*axis.decades, len(self._weights))),
            weights,
            _names(result, fit),
            term_scales is not None,
            strength,
            fit.weights.ravel() * scales,
        )
        return self._last

    def _refine(
        self,
        key: tuple[Problem, Settings, Strength],
        axis: StrengthAxis,
        on_progress: ProgressCallback,
        in_gesture: bool,
    ) -> None:
        """Fit a new path, or the known one at more strengths."""
        known = len(self._weights) if (key, axis) == self._key else 0
        if finer := [count for count in _COUNTS if count > known and not (known and in_gesture)]:
            count = max((n for n in finer if n * self._seconds_per_fit <= _TIME_BUDGET), default=finer[0])
            began, falling = time.monotonic(), np.logspace(*axis.decades, count)[::-1]
            self._weights = _weights(*key, falling, on_progress)[::-1]
            self._key, self._seconds_per_fit = (key, axis), (time.monotonic() - began) / count
        self.unfinished = len(self._weights) < _COUNTS[-1] and not in_gesture


def _axis_around(span: Floats, strength: float) -> StrengthAxis:
    """Return an axis over the strengths that matter and the one in use, with ends that seldom move."""
    low, high = np.log10([span.min(), 1.2 * span.max()]).tolist()
    low, high = math.floor(2 * low) / 2, math.ceil(4 * high) / 4
    own = math.log10(strength) if strength else low
    if not low - 0.03 <= own <= high + 0.03:  # rounding to two digits must not widen it
        low, high = min(low, math.floor(own)), max(high, math.ceil(own))
    return StrengthAxis((max(low, _WIDEST[0]), min(high, _WIDEST[1])))


def _weights(
    points: Problem, settings: Settings, option: Strength, strengths: Floats, on_progress: ProgressCallback
) -> Floats:
    path = regularization_path(points, settings, option, strengths, on_progress=on_progress)
    weights = path.parameters[..., :-1].reshape(len(strengths), -1)
    return np.where(path.converged[:, None], weights, np.nan)


def _names(result: Result, fit: FittedModel) -> list[str]:
    terms = result.rows.feature_map.names(fit.basis.monomials)
    if not fit.per_class:
        return terms
    return [f"{shorten(name, 10)}: {term}" for name in fit.output_classes for term in terms]


def _caption(result: Result, fit: FittedModel, option: Strength, weights: Floats) -> str:
    settings, other = result.scene.settings, "l2" if option == "l1" else "l1"
    unknown = np.isnan(weights)
    return join_sentences(
        plural(
            int(np.count_nonzero(fit.weights)),
            "At λ = {strength:g}, {count} of {total:,} weights is not 0.",
            "At λ = {strength:g}, {count} of {total:,} weights are not 0.",
            strength=getattr(settings, option),
            total=fit.weights.size,
        ),
        f"{OPTIONS[other].label} stays at {getattr(settings, other):g}." if getattr(settings, other) else "",
        "At λ = 0 there is no best fit." if unknown[0].any() else "",
        "Gaps are fits that did not converge." if unknown[1:].any() else "",
        "The curves are of exact fits." if fit.path is not None else "",
    )
