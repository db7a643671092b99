import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression

from linviz.analysis.result import analyse
from linviz.analysis.views.calculator import MAX_DRAWN_POINTS
from linviz.analysis.views.scores import ScoresCalculator, loss_curves
from linviz.analysis.views.scores_data import MAX_RINGS
from tests.scenes import blobs, regression, sample, scene_of


def placed(scene):
    view_data = ScoresCalculator().run(analyse(scene))
    return view_data, *view_data.coordinates(view_data.drawn_rows)


def test_points_lie_at_their_score_and_their_target():
    view_data, x, y = placed(blobs())
    points = view_data.result.rows.used
    reference = LogisticRegression(C=np.inf, tol=1e-12, max_iter=1000).fit(points.X, points.y)
    assert x == pytest.approx(reference.decision_function(points.X), abs=1e-4)
    assert y.tolist() == points.y.tolist()
    assert view_data.flagged.tolist() == np.flatnonzero(reference.predict(points.X) != points.y).tolist()


def test_least_squares_margins_are_those_of_a_fit_to_plus_and_minus_one():
    view_data, margins, losses = placed(sample("Fifteen points").with_display(scores_mode="loss"))
    points = view_data.result.rows.used
    X, signs = sm.add_constant(points.X), 2.0 * points.y - 1
    scores = sm.OLS(signs, X).fit().fittedvalues
    assert margins == pytest.approx(signs * scores)
    assert losses == pytest.approx((scores - signs) ** 2 / 2)


def test_the_five_losses_by_hand():
    curves = loss_curves(analyse(blobs(model="svm")).fit, np.array([-1.0, 0.5, 3.0]))
    assert {name: values.round(4).tolist() for name, (values, _) in curves.items()} == {
        "0-1": [1, 0, 0],
        "squared": [2, 0.125, 2],
        "log": [1.3133, 0.4741, 0.0486],
        "hinge": [2, 0.5, 0],
        "perceptron": [1, 0, 0],
    }
    assert [name for name, (_, own) in curves.items() if own] == ["hinge"]


def test_with_three_classes_exactly_the_mistakes_lie_left_of_zero():
    view_data, leads, _ = placed(blobs(60, "ABC"))
    wrong = view_data.result.evaluation.wrong
    assert wrong.any()
    assert ((leads < 0) == wrong).all()


@pytest.mark.parametrize(("degree", "intercept"), [(1, True), (3, True), (2, False)])
def test_residuals_and_leverage_agree_with_statsmodels(degree, intercept):
    scene = sample("Anscombe's quartet III").with_settings(degree=degree, intercept=intercept)
    view_data, leverages, residuals = placed(scene.with_display(residuals_by="leverage"))
    points = view_data.result.rows.used
    reference = sm.OLS(points.y, points.X ** np.arange(not intercept, degree + 1)).fit()
    assert residuals == pytest.approx(reference.resid)
    assert leverages == pytest.approx(reference.get_influence().hat_matrix_diag)


@pytest.mark.parametrize(("far", "are_drawn"), [(MAX_RINGS, True), (MAX_RINGS + 1, False)])
def test_the_caption_speaks_of_rings_only_while_they_are_drawn(far, are_drawn):
    x = np.r_[np.linspace(0, 1, 300), np.full(far, 50)]
    view_data, *_ = placed(regression(x, np.sin(x)))
    assert len(view_data.flagged) == far
    assert ("Rings" in view_data.caption) == are_drawn


def test_the_lone_point_of_anscombes_fourth_set_is_ringed():
    view_data, *_ = placed(sample("Anscombe's quartet IV"))
    assert view_data.result.rows.used.X[view_data.flagged].tolist() == [[19]]


def test_a_sample_of_many_points_keeps_a_rare_class_and_says_so():
    x = np.random.default_rng(0).normal(size=50_000)
    view_data, *_ = placed(scene_of(x, None, "A" * 49_997 + "BBB"))
    assert set(view_data.drawn_rows) >= {49_997, 49_998, 49_999}
    assert len(view_data.drawn_rows) <= MAX_DRAWN_POINTS + 3
    assert "of 50,000 points" in view_data.caption
