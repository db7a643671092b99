"""The Resample view's numbers, against SciPy and the theory."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from linviz.analysis import resample_measures
from linviz.analysis.bootstrap import Bootstrap
from linviz.analysis.coefficients import coefficient_table
from linviz.analysis.estimands import estimands, permutation_p
from linviz.analysis.refit_series import RefitSeries
from linviz.analysis.result import analyse
from linviz.analysis.truth import Truth
from linviz.analysis.views.resample import ResampleCalculator, charts
from linviz.progress import ignore_progress
from linviz.scene.edits import change_points
from tests.scenes import blobs, generated, regression, scene_of, weighted


def view(scene, **options):
    scene = scene.with_display(**{f"resample_{name}": value for name, value in options.items()})
    return ResampleCalculator().complete(analyse(scene))


def test_the_range_is_that_of_the_command_line():
    data = view(generated("noisy-line"), seed=5)
    report = Bootstrap.of(data.result, 1000).as_json()
    assert data.chart.middle == pytest.approx((report["low"][0], report["high"][0]))
    assert data.caption.startswith("1,000 resamples.\n95% interval: ")
    assert resample_measures.bootstrap_width(data.result) == pytest.approx(np.ptp(data.chart.middle))


@pytest.mark.parametrize("scene", [generated("noisy-line"), blobs(), blobs(90, "ABC")])
def test_each_weight_and_its_textbook_error_are_the_coefficient_tables(scene):
    result = analyse(scene)
    rows = sorted(coefficient_table(result).rows, key=lambda row: not row.term)
    found = [each.textbook() for each in estimands(result) if each.kind != "prediction"]
    np.testing.assert_allclose(found, [(row.estimate, row.standard_error) for row in rows])


def test_the_textbook_curve_is_students_t_and_a_probabilitys_has_an_area_of_one():
    data = view(generated("noisy-line", n=8))
    values, density = data.chart.curve.T
    np.testing.assert_allclose(density, stats.t.pdf(values, 6, *data.estimand.textbook()))
    values, density = view(blobs(), statistic="prediction").chart.curve.T
    assert np.trapezoid(density, values) == pytest.approx(1, abs=0.01)


def test_a_prediction_is_made_at_the_held_values():
    data = view(generated("noisy-line").with_held("x", 8.0), statistic="prediction")
    slopes, intercepts = Bootstrap.of(data.result, 1000).refits.parameters.T
    np.testing.assert_allclose(data.chart.values, 8 * slopes + intercepts)


@pytest.mark.parametrize(
    ("scene", "count", "says"),
    [
        (generated("noisy-line"), 39, "takes at least 40"),
        (blobs(14, seed=3), 1000, "Too many failed"),
    ],
)
def test_no_range_is_shown_that_is_not_valid(scene, count, says):
    data = view(scene, count=count)
    assert data.chart.middle is None
    assert says in data.caption


def test_a_penalty_gives_a_spread_and_no_curve():
    data = view(generated("noisy-line").with_settings(l2=5.0))
    assert "95% spread" in data.caption
    assert data.chart.curve is None


def test_a_fit_with_no_optimum_says_why():
    assert "separate" in view(scene_of([1, 2, 8, 9], [1, 2, 8, 7], "AABB"))
    assert "optimum" in view(blobs(optimizer="gd", epochs=2))
    assert "generated" in view(blobs(), source="truth")


def test_shuffles_give_about_the_t_tests_p():
    data = view(generated("noisy-line", slope=0.1, n=60), source="shuffle", count=10_000)
    problem = data.result.rows.train
    assert data.chart.p == pytest.approx(stats.linregress(problem.X[:, 0], problem.y).pvalue, rel=0.25)
    assert resample_measures.shuffle_p(analyse(generated("noisy-line"))) == 1 / 1001
    assert view(generated("noisy-line"), source="shuffle", statistic="intercept").chart.p is None


def test_ties_and_failures_count_against_significance():
    assert permutation_p(np.array([0.1, -2 + 1e-15, np.nan, 3]), 2.0) == 4 / 5


def test_counts_are_shuffled_as_cases_and_precision_weights_not_at_all():
    x, y, n = np.arange(6.0), np.array([1, 3, 2, 2, 4, 3.0]), np.array([1, 2, 3, 1, 2, 3])
    counted = view(weighted(regression(x, y), "counts", n), source="shuffle")
    repeated = view(regression(x.repeat(n), y.repeat(n)), source="shuffle")
    np.testing.assert_allclose(counted.chart.values, repeated.chart.values, atol=1e-12)
    assert "precision" in view(weighted(regression(x, y), "weights", n), source="shuffle")


@pytest.mark.parametrize(
    ("scene", "statistic", "true_value"),
    [
        (generated("noisy-line", n=6), "weight", 0.7),
        (generated("noisy-line").with_settings(degree=2), "intercept", 1.0),
        (generated("noisy-line").with_held("x", 10.0), "prediction", 8.0),
        (generated("gaussians", n=300, a_mean_x=0.0, a_mean_y=0.0), "weight", 1.0),
        (
            generated("gaussians", n=300, a_mean_x=0.0, a_mean_y=0.0).with_settings(positive="A"),
            "weight",
            -1.0,
        ),
    ],
)
def test_about_95_per_cent_of_the_intervals_cover_the_truth(scene, statistic, true_value):
    chart = view(scene, source="truth", statistic=statistic, count=3000).chart
    assert chart.true_value == pytest.approx(true_value)
    assert chart.covered.mean() == pytest.approx(0.95, abs=0.015)


def test_a_wrong_model_has_no_true_weights_and_its_intervals_miss():
    scene = generated("noisy-curve").with_held("x", 2.5)
    assert view(scene, source="truth").chart.true_value is None
    assert resample_measures.coverage(analyse(scene)) is None
    chart = view(scene, source="truth", statistic="prediction").chart
    assert chart.true_value == pytest.approx(2)
    assert chart.covered.mean() < 0.2


def test_a_quantiles_truth_runs_through_that_quantile_of_the_noise():
    truth = Truth.of(analyse(generated("noisy-line").with_settings(model="quantile", quantile=0.9)))
    np.testing.assert_allclose(truth.parameters, [0.7, 1 + 0.8 * stats.norm.ppf(0.9)])


def test_bias_and_variance_match_the_theory():
    scene = generated("noisy-curve", n=200)
    chart = view(scene, source="truth", chart="degree").chart
    # The best line leaves the share 1 − 6/π² of a sine wave's mean square.
    assert chart.squared_bias[0] == pytest.approx(2 * (1 - 6 / np.pi**2), rel=0.02)
    assert chart.squared_bias[5] < 1e-3
    assert chart.variance[5] == pytest.approx(0.5**2 * 7 / 200, rel=0.2)
    chart = view(scene.with_settings(degree=3, standardize=True), source="truth", chart="l2").chart
    assert chart.squared_bias[-1] > 10 * chart.squared_bias[0]
    assert list(charts(generated("moons").with_display(resample_source="truth"))) == [
        "histogram",
        "intervals",
    ]


@pytest.mark.parametrize("source", ["bootstrap", "shuffle", "truth"])
def test_a_series_is_the_same_however_it_is_interrupted(source):
    result = analyse(generated("noisy-line").with_settings(model="huber"))
    whole, series = (
        RefitSeries.of(result, source).advance(6, np.inf, ignore_progress),
        RefitSeries.of(result, source),
    )
    assert len(series.advance(6, -1, ignore_progress)) == 1

    def cancel(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        series.advance(6, np.inf, cancel)
    series.advance(3, np.inf, ignore_progress)
    np.testing.assert_array_equal(series.advance(6, np.inf, ignore_progress).parameters, whole.parameters)


def test_the_latest_sample_is_the_one_that_its_line_fits():
    data = view(generated("noisy-line"), count=3)
    problem = replace(data.result.rows.train, counts=data.cloud.latest.counts[0]).repeated()
    assert data.chart.values[-1] == pytest.approx(np.polyfit(problem.X[:, 0], problem.y, 1)[0])


def test_a_provisional_fit_is_not_resampled_but_a_drag_keeps_the_last_lines():
    calculator, result = ResampleCalculator(), analyse(blobs())
    finished, provisional = calculator.complete(result), replace(result, provisional=True)
    assert calculator.run(provisional, in_gesture=True) is finished
    assert "when the fit has finished" in calculator.run(provisional)


@pytest.mark.parametrize("source", ["bootstrap", "shuffle"])
@pytest.mark.parametrize(
    "settings", [{}, {"degree": 2, "l2": 0.1}, {"l1": 0.5}, {"intercept": False}], ids=str
)
def test_refits_in_a_drag_are_those_found_afresh(source, settings):
    scene = blobs(**settings).with_display(resample_source=source, resample_count=200)
    calculator = ResampleCalculator()
    calculator.complete(analyse(scene))
    for place in (4.0, 4.2, 12.0, -3.0):
        result = analyse(change_points(scene, np.array([0]), np.array([place]), np.array([place])))
        dragged = calculator.run(result, in_gesture=True)
        while calculator.unfinished:
            dragged = calculator.run(result, in_gesture=True)
        afresh = ResampleCalculator().complete(result)
        np.testing.assert_allclose(dragged.chart.values, afresh.chart.values, rtol=1e-6, atol=1e-9)
