import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, QuantileRegressor, Ridge
from sklearn.metrics import mean_pinball_loss
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from linviz.analysis import folds as folds_module
from linviz.analysis.cross_validation import cross_validate
from linviz.analysis.folds import stratified_folds
from linviz.analysis.result import analyse
from linviz.cli import main
from linviz.data.dataset import Dataset
from linviz.data.errors import DataError
from linviz.folders import RESOURCES
from linviz.scene.scene import Split
from linviz.solver import MODELS, Problem, solve
from tests.scenes import blobs, regression, sample, scene_of, weighted
from tests.tables import mixed_scene

IRIS = str(RESOURCES / "samples" / "iris.csv")


def validated(scene, folds="all", seed=0):
    asked = {"validation": "leave-one-out"} if folds == "all" else {"validation": "k-fold", "folds": folds}
    return cross_validate(analyse(scene.with_display(fold_seed=seed, **asked)))


def splits(train, folds):
    every = np.arange(len(train.y))
    return [(np.setdiff1d(every, fold.points), fold.points) for fold in stratified_folds(train, folds, 0)]


@pytest.mark.parametrize(("folds", "share"), [(5, 0.8), ("all", 29 / 30)])
@pytest.mark.parametrize(
    ("settings", "peer"),
    [
        ({}, lambda share: LinearRegression()),
        ({"intercept": False}, lambda share: LinearRegression(fit_intercept=False)),
        ({"l2": 40}, lambda share: Ridge(40 * share)),
        ({"l2": 40, "standardize": True}, lambda share: make_pipeline(StandardScaler(), Ridge(40 * share))),
        ({"l1": 60}, lambda share: Lasso(60 / 30, tol=1e-12)),
    ],
)
def test_a_regression_agrees_with_scikit_learn(settings, peer, folds, share):
    scene = mixed_scene("y ~ a + b + c", count=30).with_settings(**settings)
    train = analyse(scene).rows.train
    parts = LeaveOneOut() if folds == "all" else splits(train, folds)
    predicted = cross_val_predict(peer(share), train.X, train.y, cv=parts)
    assert validated(scene, folds).rmse == pytest.approx(np.sqrt(np.mean((predicted - train.y) ** 2)))


@pytest.mark.parametrize(
    ("classes", "settings", "peer"),
    [
        ("AB", {"l2": 30}, LogisticRegression(C=1 / 24, tol=1e-10)),
        ("ABC", {"l2": 30}, LogisticRegression(C=1 / 24, tol=1e-10)),
        ("AB", {"model": "svm", "cost": 0.4}, SVC(kernel="linear", C=0.5, tol=1e-8)),
    ],
)
def test_a_classifier_agrees_with_scikit_learn(classes, settings, peer):
    scene = blobs(150, classes, **settings)
    train = analyse(scene).rows.train
    wrong = cross_val_predict(peer, train.X, train.y, cv=splits(train, 5)) != train.y
    found = validated(scene, 5)
    assert found.errors == wrong.sum() > 0
    by_fold = [wrong[held].mean() for _, held in splits(train, 5)]
    assert found.standard_error == pytest.approx(np.std(by_fold, ddof=1) / np.sqrt(5))


def test_a_quantile_fit_is_scored_by_its_check_loss():
    scene = mixed_scene("y ~ a + b", count=40).with_settings(model="quantile", quantile=0.77)
    train = analyse(scene).rows.train
    peer = QuantileRegressor(quantile=0.77, alpha=0)
    predicted, found = cross_val_predict(peer, train.X, train.y, cv=splits(train, 4)), validated(scene, 4)
    assert found.error == pytest.approx(mean_pinball_loss(train.y, predicted, alpha=0.77))
    assert found.as_json()["rmse"] == pytest.approx(np.sqrt(np.mean((predicted - train.y) ** 2)))


def test_folds_are_stratified_and_seeded():
    problem = Problem(np.zeros((53, 1)), np.repeat([0, 1, 2], [40, 10, 3]), tuple("ABC"))
    folds = list(stratified_folds(problem, 5, 1))
    counts = np.array([np.bincount(problem.y[fold.points], minlength=3) for fold in folds])
    assert np.ptp(counts, axis=0).tolist() == [0, 0, 1]
    assert sorted(np.concatenate([fold.points for fold in folds])) == list(range(53))
    first = [next(stratified_folds(problem, 5, seed)).points.tolist() for seed in (1, 2)]
    assert folds[0].points.tolist() == first[0] != first[1]


def test_billions_of_cases_are_each_held_out_once():
    problem = Problem(np.zeros((2, 1)), np.array([0, 1]), ("A", "B"), counts=np.array([3e9, 1e9]))
    held = np.array([fold.counts for fold in stratified_folds(problem, 4, 0)])
    assert held.sum(axis=0).tolist() == [3e9, 1e9]
    assert held / problem.counts == pytest.approx(0.25, rel=1e-3)


@pytest.mark.parametrize("folds", [4, "all"])
@pytest.mark.parametrize("model", [name for name, model in MODELS.items() if "counts" in model.row_weights])
def test_counts_give_the_result_of_the_repeated_rows(model, folds):
    scene, counts = blobs(16, seed=4, model=model), np.resize([1, 3, 2], 16)
    columns = [replace(c, values=c.values.repeat(counts)) for c in scene.data.columns]
    repeated = validated(replace(scene, data=Dataset.of(columns)), folds)
    assert validated(weighted(scene, "counts", counts), folds).as_json() == pytest.approx(repeated.as_json())


def test_a_precision_weight_stays_with_its_row():
    weights = np.linspace(0.2, 5, 30)
    scene = weighted(mixed_scene("y ~ a + b", count=30), "weights", weights)
    train = analyse(scene).rows.train
    predicted = cross_val_predict(
        LinearRegression(), train.X, train.y, cv=LeaveOneOut(), params={"sample_weight": weights}
    )
    assert validated(scene).rmse ** 2 == pytest.approx(
        np.average((predicted - train.y) ** 2, weights=weights)
    )


@pytest.mark.parametrize("settings", [{}, {"l2": 2.0}, {"l2": 2.0, "standardize": True}])
def test_the_only_row_of_a_level_is_unscored(settings):
    scene = mixed_scene("y ~ a + group", count=6).with_settings(**settings)
    train, found = analyse(scene).rows.train, validated(scene)
    assert (found.folds, found.scored, found.unscored) == (6, 5, 1)
    X = np.column_stack([train.X[:, 0], train.X[:, 1] == 1, train.X[:, 1] == 2])
    peer = Ridge(2 * 5 / 6) if settings else LinearRegression()
    peer = make_pipeline(StandardScaler(), peer) if "standardize" in settings else peer
    residuals = (cross_val_predict(peer, X, train.y, cv=LeaveOneOut()) - train.y)[:5]
    assert found.rmse == pytest.approx(np.sqrt(np.mean(residuals**2)))


@pytest.mark.parametrize("labels", ["AAAAAB", "AAABBBC"])
def test_the_only_row_of_a_class_is_an_error(labels):
    x = [0, 1, 2, 3, 4, 50] if len(labels) == 6 else [0, 1, 2, 20, 21, 22, 50]
    found = validated(scene_of(x, None, labels, model="lda"))
    assert (found.errors, found.unscored) == (1, 0)


@pytest.mark.parametrize("far", [1e3, 1e9])
def test_leaving_out_a_far_point_keeps_its_digits(far):
    x, y = np.array([1, 2, 3, 4, 5, far]), np.array([1.0, 3, 2, 5, 4, 0])
    others = [np.arange(6) != i for i in range(6)]
    residuals = [np.polyval(np.polyfit(x[kept], y[kept], 1), x[~kept]) - y[~kept] for kept in others]
    assert validated(regression(x, y)).rmse == pytest.approx(np.sqrt(np.mean(np.square(residuals))))


def test_a_leverage_of_one_gives_a_finite_error():
    assert 0 < validated(sample("Anscombe's quartet IV")).rmse < 10


def test_leaving_one_out_of_a_ridge_regression_refits_no_fold(monkeypatch):
    fits = []
    monkeypatch.setattr(folds_module, "solve", lambda *args, **options: fits.append(1) or solve(*args))
    scene = mixed_scene("y ~ a + group", count=20_000).with_settings(l2=3.0)
    assert (validated(scene).folds, len(fits)) == (20_000, 0)
    assert (validated(scene, 3).folds, len(fits)) == (3, 3)


def test_the_test_set_takes_no_part():
    assert validated(replace(blobs(40), split=Split(0.25))).folds == 30


def test_too_many_fits_and_too_few_rows_are_refused():
    with pytest.raises(DataError, match="needs 20,000 fits"):
        validated(blobs(20_000))
    with pytest.raises(DataError, match="at least 50 training rows"):
        validated(blobs(40), 50)


def test_the_command_prints_it_and_takes_a_seed(capsys):
    def printed(*arguments):
        assert main(["fit", IRIS, "--features", "1,2,3,4", *arguments]) == 0
        return capsys.readouterr().out

    found = json.loads(printed("--model", "lda", "--folds", "all", "--json"))["cross_validation"]
    assert (found["folds"], found["errors"]) == (150, 3)
    assert "Leave one out: 3 of 150 wrong." in printed("--model", "lda", "--folds", "all")
    seeded = {printed("--model", "least-squares", "--folds", "2", "--seed", seed) for seed in "1234"}
    assert len(seeded) > 1
