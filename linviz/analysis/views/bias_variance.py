"""Bias² and variance of a regression over fresh samples, as its degree or its penalty varies."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from linviz.analysis.refit_series import RefitSeries
from linviz.analysis.result import Result
from linviz.analysis.truth import X_SPAN, Truth
from linviz.arrays import Floats
from linviz.progress import ProgressCallback
from linviz.solver import OPTIONS, Option, SolverError, solve
from linviz.solver.resampling import Refits, too_many_failed

SAMPLES = 400  # at each value
_GRID = (X_SPAN[0] + (np.arange(200) + 0.5) / 200 * (X_SPAN[1] - X_SPAN[0]))[:, None]


@dataclass(frozen=True, eq=False)
class BiasVariance:
    """Means over the range of x. NaN where they are not known."""

    option: Option
    squared_bias: Floats  # for each value of `option.sweep`
    variance: Floats
    noise: float
    own: float  # the scene's own value of the option


class BiasVarianceSweep:
    """Fits the same fresh samples at each value of an option, a few at a time."""

    def __init__(self, result: Result, truth: Truth, option: str) -> None:
        self._option, self._truth, self._problem = OPTIONS[option], truth, result.rows.train
        self._settings = replace(truth.fit.settings, optimizer="exact", start=None)
        self._make_sampler = partial(truth.sampler, result.scene.display.resample_seed)
        self._errors: list[tuple[float, float]] = []
        self._series: RefitSeries | None = None

    @staticmethod
    def key(result: Result, truth: Truth, option: str) -> object:
        """Equal for two results with the same curves, which depend on neither the points nor the option."""
        settings, scene = {**vars(truth.fit.settings), option: None}, result.scene
        return option, truth.settings, truth.rows, settings, scene.specification, scene.display.resample_seed

    @property
    def finished(self) -> bool:
        return len(self._errors) == len(self._option.sweep)

    def advance(self, own: float, seconds: float, on_progress: ProgressCallback) -> BiasVariance:
        """Work for about that long, and return what is known."""
        deadline = time.monotonic() + seconds
        while not self.finished and (left := deadline - time.monotonic()) > 0:
            try:
                self._series = self._series if self._series is not None else self._next_series(on_progress)
            except SolverError:
                self._errors.append((np.nan, np.nan))
                continue
            if len(refits := self._series.advance(SAMPLES, left, on_progress)) == SAMPLES:
                self._errors.append(self._decomposed(self._series, refits))
                self._series = None
        unknown = [(np.nan, np.nan)] * (len(self._option.sweep) - len(self._errors))
        squared_bias, variance = np.array(self._errors + unknown).T
        return BiasVariance(self._option, squared_bias, variance, self._truth.noise_variance, own)

    def _next_series(self, on_progress: ProgressCallback) -> RefitSeries:
        value = self._option.sweep[len(self._errors)]
        settings = replace(self._settings, **{self._option.name: value})  # type: ignore[arg-type]
        problem = self._make_sampler()(1).problem(self._problem, 0)
        return RefitSeries(solve(problem, settings, on_progress=on_progress), problem, self._make_sampler)

    def _decomposed(self, series: RefitSeries, refits: Refits) -> tuple[float, float]:
        if too_many_failed(refits.n_failed, len(refits), 0.95):
            return np.nan, np.nan
        curves = refits.coefficients[refits.succeeded] @ series.fit.basis.terms(_GRID)
        variance = float(curves.var(axis=0, ddof=1).mean())
        # The mean of the curves is itself off by chance, which would pass for bias.
        chance = variance / len(curves)
        squared_bias = max(
            float(np.square(curves.mean(axis=0) - self._truth.scores(_GRID)).mean()) - chance, 0.0
        )
        is_resolved = chance <= 0.05 * (squared_bias + self._truth.noise_variance)
        return squared_bias if is_resolved else np.nan, variance
