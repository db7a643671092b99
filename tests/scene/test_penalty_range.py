import numpy as np
import pytest

from linviz.analysis.result import analyse
from linviz.scene.penalty_range import range_shift
from linviz.solver import OPTIONS
from tests.scenes import blobs, regression


@pytest.mark.parametrize("option", ["l1", "l2", "cost"])
def test_clicked_points_keep_the_usual_range(option):
    assert range_shift(blobs(100), option) == 0


@pytest.mark.parametrize("standardize", [False, True])
def test_the_lassos_range_ends_just_past_the_last_weight_of_house_prices(standardize):
    random = np.random.default_rng(0)
    area = random.uniform(40, 200, 300)
    scene = regression(area, 2000 * area + random.normal(0, 5e4, 300), standardize=standardize)
    top = OPTIONS["l1"].sweep[-1] * 10 ** range_shift(scene, "l1")
    strongest, weaker = (analyse(scene.with_settings(l1=l1)).fit.weights for l1 in (top, top / 100))
    assert not strongest.any()
    assert weaker.all()
