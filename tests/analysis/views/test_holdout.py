from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from linviz.analysis.result import analyse
from linviz.analysis.views import holdout
from linviz.analysis.views.holdout import ValidationCurveCalculator
from linviz.scene.scene import Split
from linviz.solver import solve
from tests.scenes import blobs


def test_errors_by_degree_agree_with_numpys_polynomial_fits():
    result = analyse(replace(blobs(80, model="regression"), split=Split(0.25, 4)))
    view_data, held = ValidationCurveCalculator().complete(result), result.rows.held_out
    x, y = result.rows.used.X[:, 0], result.rows.used.y
    assert view_data.values == tuple(range(1, 11))
    for degree, errors in zip(view_data.values, view_data.errors, strict=True):
        squares = (np.polynomial.Polynomial.fit(x[~held], y[~held], degree)(x) - y) ** 2
        assert errors == pytest.approx(np.sqrt([squares[~held].mean(), squares[held].mean()]), rel=1e-6)
    assert view_data.own == pytest.approx((1, *view_data.errors[0]))


def test_errors_by_penalty_agree_with_scikit_learn():
    result = analyse(replace(blobs(150), split=Split(0.4)).with_display(sweep="l2"))
    view_data, held, used = (
        ValidationCurveCalculator().complete(result),
        result.rows.held_out,
        result.rows.used,
    )
    for strength, errors in zip(view_data.values, view_data.errors, strict=True):
        peer = LogisticRegression(C=1 / strength if strength else np.inf, solver="newton-cholesky", tol=1e-10)
        wrong = peer.fit(used.X[~held], used.y[~held]).predict(used.X) != used.y
        assert errors == pytest.approx([wrong[~held].mean(), wrong[held].mean()])


@pytest.mark.parametrize(("model", "option"), [("svm", "cost"), ("lda", "degree")])
def test_a_model_sweeps_the_penalty_that_it_has(model, option):
    scene = replace(blobs(model=model), split=Split(0.3)).with_display(sweep="l2")
    assert ValidationCurveCalculator().run(analyse(scene)).option == option


@pytest.mark.parametrize(("model", "option", "factor"), [("logistic", "l2", 0.5), ("svm", "cost", 2)])
def test_on_half_of_the_points_the_penalty_is_half_as_strong(monkeypatch, model, option, factor):
    monkeypatch.setattr(holdout, "MAX_POINTS", 100)
    whole = blobs(200, model=model)
    result = analyse(replace(whole, split=Split(0.3)).with_display(sweep="l2"))
    asked = []

    def solve_and_record(problem, settings, **options):
        asked.append(getattr(settings, option))
        return solve(problem, settings, **options)

    monkeypatch.setattr(holdout, "solve", solve_and_record)
    view_data = ValidationCurveCalculator().complete(result)
    assert sorted(asked) == pytest.approx([value * factor for value in view_data.values])


def test_the_leave_one_out_curve_and_its_best_value_agree_with_scikit_learn():
    result = analyse(blobs(20, model="regression").with_display(sweep="l2", validation="leave-one-out"))
    view_data, train = ValidationCurveCalculator().complete(result), result.rows.train
    peers = (Ridge(strength * 19 / 20) for strength in view_data.values)
    expected = [
        np.sqrt(np.mean((cross_val_predict(p, train.X, train.y, cv=LeaveOneOut()) - train.y) ** 2))
        for p in peers
    ]
    assert view_data.errors[:, 1] == pytest.approx(expected)
    assert view_data.best == view_data.values[np.argmin(expected)]


def test_too_many_fits_for_a_curve_are_refused():
    result = analyse(blobs(600).with_display(validation="leave-one-out"))
    assert "the limit here is 500" in ValidationCurveCalculator().run(result)
