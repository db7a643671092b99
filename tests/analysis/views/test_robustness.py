"""Huber and quantile fits in the views, under Compare and beside a line placed by hand."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from linviz.analysis.comparison import Comparison
from linviz.analysis.result import analyse
from linviz.analysis.views.maths import MathsCalculator
from linviz.analysis.views.maths.page import as_text, format_number
from linviz.analysis.views.robustness import residual_loss_curves
from linviz.analysis.views.scores import ScoresCalculator
from linviz.analysis.views.weights import WeightsCalculator
from linviz.scene.comparison_models import shared_options
from linviz.scene.scene import ManualLine
from tests.scenes import sample


def scene_of(model, **settings):
    return sample("Anscombe's quartet I").with_settings(model=model, **settings)


def placed(scene, mode):
    view_data = ScoresCalculator().run(analyse(scene.with_display(residuals_by=mode)))
    return view_data.result, *view_data.coordinates(view_data.drawn_rows)


def test_hubers_weights_and_losses_are_those_of_statsmodels():
    result, residuals, weights = placed(scene_of("huber"), "weight")
    points = result.rows.train
    reference = sm.RLM(points.y, sm.add_constant(points.X)).fit(conv="coefs", tol=1e-12)
    assert weights.min() < 1
    assert (residuals, weights) == (
        pytest.approx(reference.resid, abs=1e-4),
        pytest.approx(reference.weights, abs=1e-4),
    )
    _, scaled, losses = placed(scene_of("huber"), "loss")
    assert scaled == pytest.approx(reference.sresid, abs=1e-3)
    assert losses == pytest.approx(reference.model.M.rho(scaled))


def test_the_other_regressions_weights():
    _, residuals, weights = placed(scene_of("quantile", quantile=0.75), "weight")
    assert (set(weights[residuals >= 0]), set(weights[residuals < 0])) == ({0.75}, {0.25})
    assert np.count_nonzero(residuals == 0) == 2
    assert set(placed(scene_of("regression"), "weight")[2]) == {1}


@pytest.mark.parametrize(
    ("model", "own"), [("regression", "squared"), ("huber", "Huber"), ("quantile", "check, τ = 0.9")]
)
def test_the_three_losses_by_hand(model, own):
    curves = residual_loss_curves(analyse(scene_of(model, quantile=0.9)).fit, np.array([-3.0, 1.0]))
    assert {name: values.round(4).tolist() for name, (values, _) in curves.items()} == {
        "squared": [4.5, 0.5],
        "Huber": [3.1305, 0.5],
        "check, τ = 0.9": [0.3, 0.9],
    }
    assert [name for name, (_, is_own) in curves.items() if is_own] == [own]


@pytest.mark.parametrize("model", ["huber", "quantile"])
def test_my_line_is_judged_by_the_fits_own_loss(model):
    scene = scene_of(model, quantile=0.9)
    best = analyse(scene)
    mine = analyse(replace(scene, my_line=ManualLine(tuple(best.fit.weights), best.fit.intercept)))
    assert mine.is_manual
    assert mine.train.summed_loss == pytest.approx(best.train.summed_loss)
    assert WeightsCalculator().run(best).best_name == "best fit"


def test_a_compared_quantile_line_has_the_scenes_quantile_unless_the_primary_line_does():
    scene = replace(scene_of("regression", quantile=0.9), compare=("quantile",))
    (line,) = Comparison().others(analyse(scene))
    assert (line.title, shared_options(scene)) == ("Quantile regression, τ = 0.9", {"quantile"})
    upper = scene.with_settings(model="quantile")
    assert line.train == pytest.approx(analyse(upper).train.rmse)
    assert Comparison().others(analyse(replace(upper, compare=("quantile",))))[0].title.endswith("0.5")


def test_the_derivations_hold_the_fits_numbers():
    huber = analyse(scene_of("huber"))
    assert rf"1.345\,s = {format_number(huber.fit.objective.loss.delta)}" in as_text(
        MathsCalculator().run(huber).blocks
    )
    median = as_text(MathsCalculator().run(analyse(scene_of("quantile", quantile=0.1))).blocks)
    assert "n_0 = 2" in median
    assert r"\tau n = 1.1" in median


@pytest.mark.parametrize(("optimizer", "rule"), [("momentum", r"\beta v"), ("adam", r"\beta m")])
def test_maths_names_the_update_rule(optimizer, rule):
    result = analyse(scene_of("regression", optimizer=optimizer, learning_rate=0.001, epochs=5))
    assert rule in as_text(MathsCalculator().run(result).blocks)
