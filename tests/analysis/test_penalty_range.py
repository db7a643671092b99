import numpy as np
import pytest

from linviz.analysis.penalty_range import offered_decades
from linviz.analysis.result import analyse
from linviz.solver import OPTIONS
from tests.scenes import blobs, regression, scene_of


@pytest.mark.parametrize("name", ["l1", "l2", "cost"])
def test_clicked_points_keep_the_usual_range(name):
    assert offered_decades(blobs(100), OPTIONS[name]) == OPTIONS[name].values.decades


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("x_unit", "y_unit"), [(100, 1e5), (1e-6, 1e-9)])
def test_the_lassos_range_runs_from_the_plain_fit_to_no_weight(x_unit, y_unit, standardize):
    x, noise = np.random.default_rng(0).normal(size=(2, 300))
    scene = regression(x * x_unit, (x + noise) * y_unit, standardize=standardize)
    low, high = offered_decades(scene, OPTIONS["l1"])
    plain, weakest, weaker, strongest = (
        analyse(scene.with_settings(l1=l1)).fit.weights
        for l1 in (0.0, 10.0**low, 10.0 ** (high - 2), 10.0**high)
    )
    assert weakest == pytest.approx(plain, rel=1e-3)
    assert weaker.all()
    assert not strongest.any()


def test_a_feature_in_large_units_does_not_carry_the_range_past_the_others():
    small, large = np.random.default_rng(0).normal(size=(2, 100))
    low, high = offered_decades(scene_of(small, 1e4 * large, "AB" * 50), OPTIONS["l2"])
    assert low <= -2
    assert high >= 10
