import numpy as np
import pytest
import statsmodels.api as sm
from matplotlib.path import Path

from linviz.analysis.bands import band, boundary_strip, why_no_band
from linviz.analysis.result import analyse
from linviz.analysis.slices import Slice
from linviz.cli import main
from linviz.folders import RESOURCES
from tests.scenes import PLANE, blobs, regression, sample
from tests.tables import mixed_scene

XS = np.linspace(0, 10, 7)


def test_a_levels_bands_at_a_held_value_agree_with_statsmodels():
    result = analyse(mixed_scene("y ~ a + b + group").with_held("b", 2.0))
    (a, b, group), y = result.rows.train.X.T, result.rows.train.y
    peer = sm.OLS(y, np.column_stack([np.ones(60), a, b, group == 1, group == 2])).fit()
    expected = peer.get_prediction([(1, x, 2, 0, 1) for x in XS])
    part = Slice.of(result).holding("group", "r")
    for prediction in (False, True):
        found = np.transpose(band(result.fit, part, XS, 0.9, prediction))
        assert found == pytest.approx(expected.conf_int(obs=prediction, alpha=0.1))


def test_the_sigmoids_band_agrees_with_statsmodels():
    result = analyse(mixed_scene("label ~ b", model="logistic"))
    train = result.rows.train
    peer = sm.GLM(train.y, sm.add_constant(train.X), sm.families.Binomial()).fit()
    found = result.fit.outputs(np.transpose(band(result.fit, Slice.of(result), XS, 0.95)))
    assert found == pytest.approx(peer.get_prediction(sm.add_constant(XS)).conf_int(), rel=1e-5)


@pytest.mark.parametrize("count", [80, 20_000])
def test_the_strip_is_where_the_probabilitys_interval_holds_the_threshold(count):
    result = analyse(blobs(count))
    train, cutoff = result.rows.train, result.fit.cutoff(0.7)
    peer = sm.GLM(train.y, sm.add_constant(train.X), sm.families.Binomial()).fit()
    strip = Path(*boundary_strip(result.fit, Slice.of(result), cutoff, PLANE, 0.95))
    places = np.random.default_rng(0).uniform(0, 10, (20_000, 2))
    low, high = peer.get_prediction(sm.add_constant(places)).conf_int().T
    holds = (low <= 0.7) & (high >= 0.7)
    assert np.count_nonzero(strip.contains_points(places) != holds) < 0.03 * holds.sum()


def test_the_band_covers_the_true_line_95_times_in_100():
    random, x, covered = np.random.default_rng(0), np.arange(8.0), 0
    for _ in range(400):
        result = analyse(regression(x, 1 + 2 * x + random.normal(size=8)))
        low, high = band(result.fit, Slice.of(result), np.array([9.0]), 0.95)
        covered += low[0] <= 19 <= high[0]
    assert covered == pytest.approx(380, abs=12)


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        (blobs(l2=1.0), "no bands under a penalty"),
        (blobs(90, "ABC"), "single score"),
        (blobs(model="svm"), "no formula"),
        (sample("Fifteen points").with_settings(model="logistic"), "classes separate"),
    ],
)
def test_where_there_is_no_band_it_says_why(scene, cause):
    assert cause in why_no_band(analyse(scene))


def test_the_command_draws_the_bands_that_are_asked_for(tmp_path):
    def figure(*arguments):
        table, path = RESOURCES / "samples" / "engel.csv", tmp_path / "figure.png"
        assert main(["fit", str(table), "--model", "regression", "--plot", str(path), *arguments]) == 0
        return path.read_bytes()

    assert (
        figure("--bands", "none") != figure() == figure("--bands", "confidence") != figure("--bands", "both")
    )
