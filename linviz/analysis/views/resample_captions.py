"""The Resample view in words: a heading, and then what the samples show."""

from __future__ import annotations

import math

import numpy as np

from linviz.analysis.bootstrap import describe_failures, is_penalised
from linviz.analysis.coefficient_text import format_level
from linviz.analysis.estimands import Estimand
from linviz.analysis.numbers import number
from linviz.analysis.views.bias_variance import SAMPLES, BiasVariance
from linviz.analysis.views.calculator import join_sentences
from linviz.analysis.views.sampling_distribution import SamplingDistribution, samples_for_range
from linviz.scene.display import Span
from linviz.solver.resampling import Refits
from linviz.wording import plural

BIAS_VARIANCE_HEADING = f"{SAMPLES:,} fresh samples at each value."
_COUNTS = {
    "bootstrap": ("{count} resample", "{count} resamples"),
    "shuffle": ("{count} shuffle", "{count} shuffles"),
    "truth": ("{count} fresh sample", "{count} fresh samples"),
}


def describe_distribution(
    distribution: SamplingDistribution, estimand: Estimand, refits: Refits, shows_intervals: bool
) -> str:
    """How many samples there are and how many failed, and on a second line what they say."""
    display = estimand.result.scene.display
    heading = plural(len(refits), *_COUNTS[display.resample_source])
    if len(refits) < display.resample_count:
        heading = f"{heading} of {display.resample_count:,} so far"
    if refits.n_failed:
        heading = f"{heading}; {describe_failures(refits)}"
    if display.resample_source == "shuffle":
        finding = _p_value(distribution, estimand, refits)
    elif shows_intervals:
        finding = _coverage(distribution, estimand, refits)
    elif distribution.covered is not None:
        middle = _range(distribution, estimand, refits) if distribution.middle else ""
        finding = join_sentences(_coverage(distribution, estimand, refits), middle)
    else:
        finding = _range(distribution, estimand, refits)
    return f"{heading}.\n{finding}"


def _range(distribution: SamplingDistribution, estimand: Estimand, refits: Refits) -> str:
    display = estimand.result.scene.display
    level = format_level(display.level)
    if distribution.middle is not None:
        low, high = _ends(distribution.middle)
        if display.resample_source != "bootstrap":
            return f"Middle {level}: {low} to {high}."
        if is_penalised(estimand.result):
            return f"{level} spread: {low} to {high}. Under a penalty that is no confidence interval."
        return f"{level} interval: {low} to {high}."
    if len(refits) < (needed := samples_for_range(display.level)):
        latest = f"The latest gave {number(distribution.values[-1])}." if refits.succeeded[-1] else ""
        return join_sentences(latest, f"A {level} range takes at least {needed:,}.")
    return "Too many failed for a range: they tend to be the steepest."


def _ends(span: Span) -> tuple[str, str]:
    """Both ends, with enough digits to tell them apart unless only rounding parts them."""
    size, width = max(map(abs, span)), span[1] - span[0]
    digits = max(3, 2 + int(math.log10(size / width))) if 1e-10 * size < width < math.inf else 3
    return number(span[0], digits), number(span[1], digits)


def _p_value(distribution: SamplingDistribution, estimand: Estimand, refits: Refits) -> str:
    if distribution.p is None:
        return join_sentences(_range(distribution, estimand, refits), "Pick a weight for a p-value.")
    count, p = round(distribution.p * (1 + len(refits))) - 1, number(distribution.p, 2)
    return join_sentences(
        plural(
            count,
            "{count} is as far from 0 as {estimate}, so p = {p}.",
            "{count} are as far from 0 as {estimate}, so p = {p}.",
            estimate=number(distribution.estimate),
            p=p,
        ),
        "That includes the failed ones." if refits.n_failed else "",
        "It tests that no feature matters." if estimand.fit.basis.size > 2 else "",
    )


def _coverage(distribution: SamplingDistribution, estimand: Estimand, refits: Refits) -> str:
    level, covered = estimand.result.scene.display.level, distribution.covered
    if distribution.intervals is None:
        return "This fit has no textbook intervals."
    if covered is None:
        return (
            "It has no true value to cover. Try the prediction."
            if not estimand.fit.classes
            else "Its true value is not known."
        )
    count, hits = len(refits) - refits.n_failed, int(np.count_nonzero(covered))
    fields = {"hits": f"{hits:,}", "level": format_level(level), "truth": number(distribution.true_value)}
    return plural(
        count,
        "{hits} of {count} interval ({level}) covers the true {truth}.",
        "{hits} of {count} intervals ({level}) cover the true {truth}.",
        **fields,
    )


def describe_bias_variance(chart: BiasVariance, finished: bool) -> str:
    """A heading, and the value with the least expected error."""
    heading, errors = BIAS_VARIANCE_HEADING, chart.squared_bias + chart.variance
    if not finished:
        return f"{heading}\nFitting…"
    if np.isnan(errors).all():
        return f"{heading}\nToo many of them have no unique fit."
    best = chart.option.sweep[int(np.nanargmin(errors))]
    return f"{heading}\nThe expected error is least at {chart.option.label.lower()} = {best:g}."
