"""Tail probabilities and quantiles of Student's t, F and χ². SciPy has them, but is too large to ship."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice
from statistics import NormalDist

_TINY = 1e-300
_MAX_STEPS = 100_000
_AS_NORMAL = 1e10  # degrees of freedom past which t is the normal distribution to nine digits or more


def _continued_fraction(first: float, rest: Iterator[tuple[float, float]]) -> float:
    """Evaluate 1 / (first + a₁ / (b₁ + a₂ / (b₂ + …))) by Lentz's method."""
    value = numerators = first or _TINY
    denominators = 0.0
    for a, b in islice(rest, _MAX_STEPS):
        denominators = 1 / (b + a * denominators or _TINY)
        numerators = b + a / numerators or _TINY
        value *= numerators * denominators
        if abs(numerators * denominators - 1) < 1e-15:
            break
    return 1 / value


def _log_beta(a: float, b: float) -> float:
    small, large = sorted((a, b))
    if large < 1000:
        return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    # Stirling's series for the difference of the two large terms, which would otherwise cancel.
    total = a + b
    difference = small - small * math.log(total) - (large - 0.5) * math.log1p(small / large)
    return math.lgamma(small) + difference + (1 / large - 1 / total) / 12 - (large**-3 - total**-3) / 360


def regularized_beta(a: float, b: float, x: float, one_minus_x: float) -> float:
    """The incomplete beta function Iₓ(a, b). 1 − x is passed too, since rounding would lose it near 1."""
    if x <= 0 or one_minus_x <= 0:
        return float(x > 0)
    if x > (a + 1) / (a + b + 2):
        return 1 - regularized_beta(b, a, one_minus_x, x)

    def terms() -> Iterator[tuple[float, float]]:
        for m in count():
            yield -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)), 1.0
            yield (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2)), 1.0

    log_x = math.log(x) if x < 0.5 else math.log1p(-one_minus_x)
    log_rest = math.log1p(-x) if x < 0.5 else math.log(one_minus_x)
    return math.exp(a * log_x + b * log_rest - _log_beta(a, b)) / a * _continued_fraction(1.0, terms())


def regularized_upper_gamma(a: float, x: float) -> float:
    """The incomplete gamma function Q(a, x)."""
    if x <= 0 or math.isinf(x):
        return float(x <= 0)
    scale = math.exp(a * math.log(x) - x - math.lgamma(a))
    if x > a + 1:
        return scale * _continued_fraction(x + 1 - a, ((n * (a - n), x + 2 * n + 1 - a) for n in count(1)))
    term = total = 1 / a
    for n in range(1, _MAX_STEPS):
        term *= x / (a + n)
        total += term
        if term < 1e-17 * total:
            break
    return 1 - scale * total


def f_sf(statistic: float, df_numerator: float, df_denominator: float) -> float:
    """The probability that F exceeds the statistic."""
    if math.isnan(statistic):
        return math.nan
    if df_denominator > _AS_NORMAL:
        return chi2_sf(statistic * df_numerator, df_numerator)
    ratio = statistic * df_numerator / df_denominator
    if math.isinf(ratio):
        return 0.0
    return regularized_beta(df_denominator / 2, df_numerator / 2, 1 / (1 + ratio), ratio / (1 + ratio))


def chi2_sf(statistic: float, df: float) -> float:
    """The probability that χ² exceeds the statistic."""
    return math.nan if math.isnan(statistic) else regularized_upper_gamma(df / 2, statistic / 2)


def t_two_sided(statistic: float, df: float) -> float:
    """The probability that |t| exceeds the statistic's size. With infinite `df`, t is the normal's z."""
    return f_sf(statistic * statistic, 1, df)


@lru_cache(maxsize=64)
def t_critical(level: float, df: float) -> float:
    """The value that |t| stays below with probability `level`."""
    critical = -NormalDist().inv_cdf((1 - level) / 2)
    if df > _AS_NORMAL:
        return critical
    # The tail is convex and t's quantile lies beyond the normal's, so Newton's steps rise to it.
    for _ in range(200):
        log_density = -(df + 1) / 2 * math.log1p(critical**2 / df) - _log_beta(df / 2, 0.5)
        step = (t_two_sided(critical, df) - (1 - level)) * math.sqrt(df) / (2 * math.exp(log_density))
        critical += step
        if step < 1e-13 * critical:
            break
    return critical
