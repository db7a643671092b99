from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.calibration import calibration_curve
from statsmodels.stats.proportion import proportion_confint

from linviz.analysis.exported_table import exported_columns
from linviz.analysis.influence import fit_without, influence, why_no_influence
from linviz.analysis.quantities import QUANTITIES
from linviz.analysis.result import analyse
from linviz.analysis.views.scores import ScoresCalculator
from linviz.scene.scene import Split
from tests.scenes import blobs, regression, sample, weighted
from tests.tables import mixed_scene


def design(train):
    a, group = train.X.T
    return np.column_stack([np.ones_like(a), a, group == 1, group == 2])


def assert_agrees(found, X, y, rows=slice(None)):
    peer = sm.OLS(y, X).fit().get_influence()
    assert found.leverage == pytest.approx(peer.hat_matrix_diag[rows])
    assert found.standardized_residuals == pytest.approx(peer.resid_studentized_internal[rows])
    assert found.cooks_distances == pytest.approx(peer.cooks_distance[0][rows])


def test_with_a_category_it_agrees_with_statsmodels():
    result = analyse(mixed_scene("y ~ a + group"))
    assert_agrees(influence(result), design(result.rows.train), result.rows.train.y)


def test_precision_weights_scale_the_rows():
    weights = np.linspace(0.1, 9, 60)
    result = analyse(weighted(mixed_scene("y ~ a + group"), "weights", weights))
    train, roots = result.rows.train, np.sqrt(weights)
    assert_agrees(influence(result), design(train) * roots[:, None], train.y * roots)


def test_counts_give_the_values_of_one_of_the_repeated_rows():
    counts = np.resize([1, 4, 2], 60)
    result = analyse(weighted(mixed_scene("y ~ a + group"), "counts", counts))
    train = result.rows.train
    assert_agrees(
        influence(result), design(train).repeat(counts, 0), train.y.repeat(counts), counts.cumsum() - 1
    )


@pytest.mark.parametrize("far", [10**4, 10**9, 10**15])
def test_a_far_point_agrees_with_exact_fractions(far):
    x, y = (np.array([Fraction(v) for v in values]) for values in ([1, 2, 3, 4, 5, far], [1, 3, 2, 5, 4, 0]))
    centred = x - x.sum() / 6
    leverage = Fraction(1, 6) + centred**2 / (centred @ centred)
    residuals = y - y.sum() / 6 - centred * (centred @ y) / (centred @ centred)
    cook = residuals**2 * leverage / (1 - leverage) ** 2 / (2 * (residuals @ residuals) / 4)
    found = influence(analyse(regression(x.astype(float), y.astype(float))))
    assert found.leverage == pytest.approx(leverage.astype(float))
    assert found.cooks_distances == pytest.approx(cook.astype(float))


def test_a_leverage_of_one_has_no_cooks_distance():
    for scene in (sample("Anscombe's quartet IV"), mixed_scene("y ~ a + group", count=6)):
        found = influence(analyse(scene))
        assert found.leverage[np.isnan(found.cooks_distances)] == pytest.approx([1])


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        (regression([1, 2, 3, 4], [2, 1, 4, 3], l2=1.0), "under a penalty"),
        (regression([1, 2, 3, 4], [2, 4, 6, 8]), "exactly on the fit"),
        (regression([1, 2], [2, 1]), "too few rows"),
        (blobs(model="huber"), "least squares"),
    ],
)
def test_where_there_is_none_the_view_says_why_and_the_export_has_none(scene, cause):
    result = analyse(scene.with_display(residuals_by="cook"))
    assert cause in why_no_influence(result) == ScoresCalculator().run(result)
    assert "leverage" not in [column.name for column in exported_columns(result)]


def test_the_export_has_the_values_of_the_training_rows():
    result = analyse(replace(mixed_scene("y ~ a + group"), split=Split(0.3)))
    train, held_out = result.rows.train, result.rows.held_out
    distances = {column.name: column.values for column in exported_columns(result)}["Cook's distance"]
    assert np.isnan(distances[held_out]).all()
    peer = sm.OLS(train.y, design(train)).fit().get_influence()
    assert distances[~held_out] == pytest.approx(peer.cooks_distance[0])


def test_the_line_without_a_point_is_the_fit_to_the_others():
    result = analyse(sample("Anscombe's quartet III"))
    X, y = result.rows.train.X, result.rows.train.y
    line = np.polyfit(np.delete(X, 2), np.delete(y, 2), 1)
    assert fit_without(result, np.array([2])).decision_function(X) == pytest.approx(np.polyval(line, X[:, 0]))
    assert fit_without(result, np.arange(len(y))) is None


def placed(scene, **display):
    view_data = ScoresCalculator().run(analyse(scene.with_display(**display)))
    return view_data, *view_data.coordinates(view_data.drawn_rows)


def test_the_q_q_plot_ranks_the_standardised_residuals():
    view_data, quantiles, residuals = placed(mixed_scene("y ~ a + group"), residuals_by="qq")
    assert residuals == pytest.approx(influence(view_data.result).standardized_residuals)
    assert quantiles == pytest.approx(stats.norm.ppf((stats.rankdata(residuals) - 0.5) / 60))


def test_residuals_are_plotted_against_a_column_outside_the_model():
    scene = mixed_scene("y ~ a")
    _, x, residuals = placed(scene, residuals_by="column", residual_column="b")
    assert x == pytest.approx(scene.data["b"].values)
    assert residuals == pytest.approx(
        sm.OLS(scene.data["y"].values, sm.add_constant(scene.data["a"].values)).fit().resid
    )


def test_calibration_agrees_with_scikit_learn_on_the_test_set():
    view_data, *_ = placed(replace(blobs(1000), split=Split(0.5)), scores_mode="calibration")
    result, (curve,) = view_data.result, view_data.calibration
    test = result.rows.used.take(result.rows.held_out)
    probabilities = result.fit.outputs(result.fit.decision_function(test.X))
    assert np.array([curve.observed, curve.predicted]) == pytest.approx(
        np.array(calibration_curve(test.y, probabilities, n_bins=10, strategy="quantile"))
    )
    first = test.y[np.argsort(probabilities)[:50]]
    assert (curve.low[0], curve.high[0]) == pytest.approx(
        proportion_confint(first.sum(), len(first), method="wilson")
    )


def test_the_quantities_of_tasks_agree_with_statsmodels():
    result = analyse(mixed_scene("y ~ a + group").with_display(validation="leave-one-out"))
    peer = sm.OLS(result.rows.train.y, design(result.rows.train)).fit()
    expected = {
        "p-value": peer.pvalues[1],
        "interval-width": np.ptp(peer.conf_int()[1]),
        "largest-cooks-distance": peer.get_influence().cooks_distance[0].max(),
        "cv-rmse": np.sqrt(np.mean(peer.get_influence().resid_press ** 2)),
    }
    assert {key: QUANTITIES[key].of(result) for key in expected} == pytest.approx(expected)
    penalised = analyse(mixed_scene("y ~ a + group").with_settings(l2=1.0))
    assert [QUANTITIES[key].of(penalised) for key in expected] == [None] * 4
