"""One weight or prediction over many refits, beside what the textbook and the truth say of it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linviz.analysis.estimands import Estimand, covers, permutation_p
from linviz.analysis.truth import Truth
from linviz.arrays import Floats, Mask
from linviz.scene.display import ResampleSource, Span
from linviz.solver.resampling import Refits, percentile_interval

_CURVE = np.linspace(-6, 6, 241)  # in standard errors
_ROUNDING = 1e-11  # of a value's size


@dataclass(frozen=True, eq=False)
class SamplingDistribution:
    """What does not apply, or would not be valid, is None."""

    values: Floats  # one for each sample; NaN where it failed
    estimate: float | None  # from the data themselves
    middle: Span | None  # the percentile range
    curve: Floats | None  # (m, 2) values and the textbook's density at them
    true_value: float | None = None
    intervals: Floats | None = None  # (B, 2): each sample's own confidence interval
    p: float | None = None  # of the estimate, among shuffles

    @property
    def covered(self) -> Mask | None:
        """Which samples' intervals hold the true value."""
        if self.intervals is None or self.true_value is None:
            return None
        return covers(self.intervals, self.true_value)


def samples_for_range(level: float) -> int:
    """How many samples it takes for one to fall in each tail."""
    return math.ceil(round(2 / (1 - level), 6))


def sampling_distribution(
    estimand: Estimand, refits: Refits, source: ResampleSource, truth: Truth | None
) -> SamplingDistribution:
    """Sum up the refits from one source."""
    fit, level = estimand.fit, estimand.result.scene.display.level
    values, middle = estimand.of_refits(refits), None
    if len(refits) >= samples_for_range(level) and (
        ends := percentile_interval(values, refits.succeeded, level)
    ):
        middle = float(ends[0]), float(ends[1])
    estimate = None if fit.status == "separable" else estimand.estimate
    if source == "bootstrap":
        textbook, uncertainty = estimand.textbook(), fit.solution.uncertainty
        curve = (
            None
            if textbook is None or uncertainty is None
            else _curve(estimand, *textbook, uncertainty.df_resid)
        )
        return SamplingDistribution(values, estimate, middle, curve)

    errors = estimand.standard_errors(refits)
    # A steep sample has a huge standard error, which would carry off a mean.
    typical = math.nan if errors is None or np.isnan(errors).all() else float(np.nanmedian(errors))
    if truth is None:
        is_weight = estimand.kind == "weight"
        curve = _curve(estimand, 0.0, typical) if is_weight and fit.settings.intercept else None
        p = permutation_p(values, estimand.estimate) if is_weight else None
        return SamplingDistribution(values, estimate, middle, curve, p=p)

    true_score = estimand.true_score(truth)
    is_exact = not fit.classes and not truth.noise_variance and truth.parameters is not None
    intervals = None if is_exact else estimand.intervals(refits)
    if true_score is None:
        return SamplingDistribution(values, estimate, middle, None, intervals=intervals)
    true_value = float(estimand.from_scores(np.array(true_score)))
    curve = None if is_exact else _curve(estimand, true_score, typical)
    return SamplingDistribution(values, estimate, middle, curve, true_value, intervals)


def _curve(estimand: Estimand, centre: float, standard_error: float, df: float = math.inf) -> Floats | None:
    """The density of a normal or t distribution of the score, on the estimand's own scale."""
    if not standard_error > _ROUNDING * abs(centre):
        return None
    if df > 1e6:
        density = np.exp(-np.square(_CURVE) / 2) / math.sqrt(2 * math.pi)
    else:
        peak = math.exp(math.lgamma((df + 1) / 2) - math.lgamma(df / 2)) / math.sqrt(df * math.pi)
        density = peak * (1 + np.square(_CURVE) / df) ** (-(df + 1) / 2)
    values = estimand.from_scores(centre + standard_error * _CURVE)
    curve = np.column_stack([values, density / np.gradient(values, _CURVE)])
    finite: Floats = curve[np.isfinite(curve).all(axis=1)]
    return finite if len(finite) == len(curve) or len(finite) > len(curve) // 2 else None
