"""Counts and trials give the results of the repeated rows, and precision weights those of R's lm."""

import json
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from linviz.analysis.comparison import Comparison
from linviz.analysis.pins import pin_of
from linviz.analysis.result import analyse
from linviz.analysis.views.holdout import ValidationCurveCalculator
from linviz.analysis.views.roc import RocCalculator
from linviz.cli import main
from linviz.data.dataset import Column, Dataset
from linviz.progress import ignore_progress
from linviz.scene.new_scenes import with_columns
from linviz.scene.question_edits import with_row_weights
from linviz.scene.scene import Scene, Split
from linviz.scene.specification import RowWeights, Specification
from linviz.solver import MODELS, Settings
from linviz.solver.leverage import Leverage

RANDOM = np.random.default_rng(1)
X, K = RANDOM.normal(size=40), RANDOM.integers(0, 6, 40)
Y, WON = X + RANDOM.normal(size=40), RANDOM.binomial(K, 1 / (1 + np.exp(-X)))
COUNTED = [name for name, model in MODELS.items() if "counts" in model.row_weights]


def scene_of(model, x, y, kind=None, weights=None, share=0.0):
    columns = {"x": x, "y": y} | ({"k": weights} if kind else {})
    data = Dataset.of(Column.of_numbers(name, values) for name, values in columns.items())
    question = replace(Specification.of_columns(None, ["x"]), row_weights=kind and RowWeights(kind, "k"))
    return with_columns(Scene(data, question, Settings(model), split=Split(share, 3)), ["x"], "y")


def assert_same(one, other):
    assert one.fit.weights == pytest.approx(other.fit.weights, rel=1e-5)
    for part in ("train", "test"):
        mine, theirs = getattr(one.evaluation, part), getattr(other.evaluation, part)
        assert (mine is None) == (theirs is None)
        for name in ("count", "errors", "confusion", "summed_loss", "r_squared", "rmse") if mine else ():
            expected = getattr(theirs, name)
            assert getattr(mine, name) == (None if expected is None else pytest.approx(expected, rel=1e-5)), (
                name
            )
    assert one.scene.class_counts.tolist() == other.scene.class_counts.tolist()


def areas(result):
    curves = RocCalculator().compute(result, ignore_progress, False).curves
    return [(curve.threshold_curve.auc, curve.threshold_curve.average_precision) for curve in curves]


def sweep(result):
    calculator = ValidationCurveCalculator()
    while not (curve := calculator.compute(result, ignore_progress, False)).fresh.all():
        pass
    return curve.errors


@pytest.mark.parametrize("share", [0, 0.3])
@pytest.mark.parametrize("model", COUNTED)
def test_counts_give_the_results_of_the_repeated_rows(model, share):
    y = Y > 0 if MODELS[model].is_classifier else Y
    counted = analyse(scene_of(model, X, y, "counts", K, share))
    assert_same(counted, analyse(scene_of(model, X.repeat(K), y.repeat(K), share=share)))
    assert (counted.rows.n_rows, counted.rows.excluded) == (np.count_nonzero(K), np.count_nonzero(K == 0))


def test_trials_give_the_results_and_curves_of_a_row_for_each_trial():
    outcomes = np.concatenate([np.arange(trials) < won for trials, won in zip(K, WON, strict=True)])
    grouped = analyse(scene_of("logistic", X, WON, "trials", K, 0.3).with_display(sweep="l2"))
    single = analyse(scene_of("logistic", X.repeat(K), outcomes, share=0.3).with_display(sweep="l2"))
    assert_same(grouped, single)
    assert np.array(areas(grouped)) == pytest.approx(np.array(areas(single)))
    assert sweep(grouped) == pytest.approx(sweep(single))


@pytest.mark.parametrize(("model", "rival"), [("logistic", "lda"), ("regression", None)])
def test_compared_and_pinned_lines_count_cases(model, rival):
    def scores(scene):
        scene = replace(scene, compare=(rival,) if rival else (), pins=(pin_of(analyse(scene)),))
        return np.array([(line.train, line.test) for line in Comparison().others(analyse(scene))])

    y = Y > 0 if rival else Y
    repeated = scene_of(model, X.repeat(K), y.repeat(K), share=0.3)
    assert scores(scene_of(model, X, y, "counts", K, 0.3)) == pytest.approx(scores(repeated))


def test_leverage_is_that_of_weighted_least_squares():
    result = analyse(scene_of("regression", X, Y, "weights", K + 0.5))
    design = sm.add_constant(X) * np.sqrt(K + 0.5)[:, None]
    leverage = Leverage(result.rows.train, result.fit.settings).values
    assert leverage == pytest.approx(np.diag(design @ np.linalg.pinv(design)))


def test_a_precision_weight_stays_with_its_row():
    result = analyse(scene_of("regression", X, Y, "weights", K + 0.5, 0.25))
    training = ~result.rows.held_out
    expected = sm.WLS(Y[training], sm.add_constant(X[training]), (K + 0.5)[training]).fit()
    assert result.train.count == 30
    assert result.fit.weights == pytest.approx(expected.params[1:])
    assert (result.train.r_squared, 2 * result.train.summed_loss) == pytest.approx(
        (expected.rsquared, expected.ssr)
    )


def test_billions_of_cases_are_split_without_listing_them():
    counts = K * 10**9
    rows = analyse(scene_of("regression", X, Y, "counts", counts, 0.3)).rows
    assert rows.n_held_out == round(0.3 * counts.sum())
    assert rows.used.counts[rows.held_out] == pytest.approx(0.3 * counts[K > 0], rel=1e-3)
    assert np.bincount(rows.in_table, rows.used.counts, len(K)).tolist() == counts.tolist()


@pytest.mark.parametrize("model", ["perceptron", "regression", "lda"])
def test_a_model_that_takes_no_trials_says_so_and_loses_nothing(model):
    scene = scene_of("logistic", X, WON, "trials", K)
    changed = scene.with_settings(model=model)
    assert "takes no successes out of trials" in analyse(changed).message
    assert changed.with_settings(model="logistic") == scene


def test_trials_turn_a_regression_into_a_logistic_one_and_back():
    plain = with_row_weights(scene_of("regression", X, 7 * WON + np.arange(40), "counts", 50 + 7 * K), None)
    trials = with_row_weights(plain, RowWeights("trials", "k"))
    assert (trials.settings.model, analyse(trials).status) == ("logistic", "ok")
    back = with_row_weights(trials, None)
    assert (back.settings.model, back.specification) == ("regression", plain.specification)


@pytest.fixture
def run(tmp_path, capsys):
    def run(text, arguments):
        (tmp_path / "table.csv").write_text(text)
        status = main(["fit", str(tmp_path / "table.csv"), "--json", *arguments.split()])
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return run


@pytest.mark.parametrize(
    ("row", "arguments", "said"),
    [
        ("-1,2.5,1", "--model regression --weights n", "“n” has -1 in row 2"),
        ("1.5,2.5,1", "--counts n", "“n” has 1.5 in row 2"),
        ("3,2.5,4", "--trials n", "“y” has 4 successes in row 2, but “n” has only 3"),
        ("3,2.5,0.5", "--trials n", "“y” has 0.5 in row 2"),
        ("1e300,2.5,1", "--counts n", "limit"),
        ("3,2.5,1", "--weights n", "takes no precision weights"),
        ("3,2.5,1", "--model perceptron --counts n", "takes no counts"),
        ("3,2.5,1", "--target n --counts n", "both the outcome and the row weights"),
    ],
)
def test_impossible_row_weights_are_refused(run, row, arguments, said):
    assert said in run(f"n,x,y\n4,1.5,0\n{row}\n2,3.5,0\n5,4.5,1\n", arguments)


@pytest.mark.parametrize("arguments", ["--counts n", "--trials n", "--counts n --formula y~."])
def test_defaults_avoid_the_column_and_every_row_is_accounted_for(run, arguments):
    report = run("n,x,y\n4,1.5,0\n3,2.5,1\n0,2.7,0\n,2.9,1\n2,3.5,0\n5,4.5,1\n", arguments)
    assert (report["features"], report["target"]) == (["x"], "y")
    assert (report["rows_used"], report["rows_left_out"], report["rows_excluded"]) == (4, 1, 1)
    assert "Excluded for a 0 in “n”: 1 row (row 3)." in report["notes"]
