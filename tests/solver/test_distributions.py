import math

import pytest
from scipy import stats

from linviz.solver.distributions import chi2_sf, f_sf, t_critical, t_two_sided

DEGREES = [1, 2, 3, 7, 29.5, 341, 999, 2001, 1e5, 5e6, 1e9]
STATISTICS = [0, 1e-8, 0.1, 0.9, 1.7, 1.75, 3, 8, 25, 36, 1e3, 1e12]


@pytest.mark.parametrize("df", DEGREES)
def test_t_agrees_with_scipy_far_into_the_tails(df):
    for statistic in STATISTICS:
        assert t_two_sided(-statistic, df) == pytest.approx(
            2 * stats.t.sf(statistic, df), rel=1e-6, abs=1e-300
        )
    for level in (0.01, 0.5, 0.95, 0.99, 1 - 1e-9):
        assert t_critical(level, df) == pytest.approx(stats.t.isf((1 - level) / 2, df), rel=1e-7)


@pytest.mark.parametrize("df", DEGREES[:-1])
@pytest.mark.parametrize("terms", [1, 2, 5, 199, 2000])
def test_f_and_chi_squared_agree_with_scipy(df, terms):
    for statistic in STATISTICS:
        assert f_sf(statistic, terms, df) == pytest.approx(
            stats.f.sf(statistic, terms, df), rel=1e-7, abs=1e-250
        )
        assert chi2_sf(statistic * terms, terms) == pytest.approx(
            stats.chi2.sf(statistic * terms, terms), rel=1e-9, abs=1e-300
        )


def test_infinite_degrees_of_freedom_give_the_normal_distribution():
    assert t_two_sided(12.2, math.inf) == pytest.approx(2 * stats.norm.sf(12.2), rel=1e-10, abs=0)
    assert t_critical(0.95, math.inf) == pytest.approx(1.959963984540054)
    assert t_two_sided(math.inf, 5) == 0
    assert math.isnan(t_two_sided(math.nan, 5))
