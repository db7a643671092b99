import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from statsmodels.formula.api import ols

from linviz.analysis.result import analyse
from linviz.data.reading import read_table
from linviz.folders import RESOURCES
from linviz.scene import samples

SAMPLES = RESOURCES / "samples"


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.csv")), ids=lambda path: path.name)
def test_every_sample_opens_and_is_credited(path):
    assert len(read_table(path).data) == len(path.read_text().splitlines()) - 1
    assert path.name in (SAMPLES / "CREDITS.md").read_text(encoding="utf-8")


def test_iris_is_that_of_scikit_learn():
    *features, species = read_table(SAMPLES / "iris.csv").data.columns
    assert np.array_equal(np.column_stack([column.values for column in features]), load_iris().data)
    assert np.array_equal(species.values, load_iris().target)


@pytest.mark.parametrize("number", "1234")
def test_anscombes_sets_share_one_line(number):
    data = read_table(SAMPLES / "anscombe.csv").data
    line = np.polyfit(data[f"x{number}"].values, data[f"y{number}"].values, 1)
    assert line == pytest.approx([0.5, 3], abs=3e-3)


@pytest.mark.parametrize("sample", [s for s in samples.SAMPLES if s.formula], ids=lambda s: s.file)
def test_a_sample_with_a_formula_fits_as_statsmodels_does(sample):
    frame = pd.read_csv(SAMPLES / sample.file)
    if "date" in frame:
        frame["date"] = (pd.to_datetime(frame["date"]) - pd.Timestamp(0)).dt.days
    expected = ols(sample.formula.replace("log(", "np.log("), frame).fit()
    assert analyse(sample.scene()).fit.weights[0] == pytest.approx(expected.params.iloc[-1])
