import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from linviz.analysis.comparison import Comparison
from linviz.analysis.exported_table import prediction_columns
from linviz.analysis.my_line import objectives, with_line_through, with_scaled_line
from linviz.analysis.pins import pin_of, pinned_predictor
from linviz.analysis.result import Pipeline, analyse
from linviz.scene import class_edits, edits
from linviz.scene.scene import ManualLine, Split
from tests.scenes import PLANE, blobs, generated, sample, scene_of


def test_the_fifteen_points():
    scene = sample("Fifteen points")
    result = analyse(scene)
    assert result.fit.weights == pytest.approx([0.345775391878077, -0.132244768915654], rel=1e-12)
    assert result.train.errors == 0
    assert np.flatnonzero(analyse(replace(scene, threshold=1.5)).evaluation.wrong).tolist() == [9]
    line = analyse(scene.with_settings(model="regression")).fit
    assert (line.weights[0], line.intercept) == pytest.approx(
        (0.966022098374756, 0.804280371987526), rel=1e-12
    )


def test_the_three_students():
    fit = analyse(sample("Three students")).fit
    assert (fit.weights[0], fit.intercept) == pytest.approx(
        (1.1989504504868795, -2.896431788385911), rel=1e-10
    )


def test_metrics_agree_with_scikit_learn():
    result = analyse(replace(blobs(200), threshold=0.3))
    y, p = result.rows.used.y, result.fit.outputs(result.evaluation.scored.scores)
    ours = result.train
    assert ours.confusion.tolist() == metrics.confusion_matrix(y, p >= 0.3).tolist()
    assert (ours.precision, ours.recall, ours.f1) == pytest.approx(
        metrics.precision_recall_fscore_support(y, p >= 0.3, average="binary")[:3]
    )
    assert ours.mean_loss == pytest.approx(metrics.log_loss(y, p))
    result = analyse(blobs(200, model="regression"))
    y, z = result.rows.used.y, result.evaluation.scored.scores
    assert (result.train.r_squared, result.train.rmse) == pytest.approx(
        (metrics.r2_score(y, z), metrics.root_mean_squared_error(y, z))
    )


def test_a_threshold_needs_no_refit():
    pipeline, scene = Pipeline(), blobs()
    first, second = pipeline.run(scene), pipeline.run(replace(scene, threshold=0.9))
    assert second.fit is first.fit
    assert second.train.errors != first.train.errors


def test_rows_with_gaps_and_classes_without_points_take_no_part():
    scene = blobs(20, "AC")
    gappy = class_edits.add_class(edits.change_points(scene, np.array([3]), y=np.nan), "B")
    result = analyse(gappy)
    assert (result.rows.left_out, result.fit.classes, result.output_class_codes) == (1, ("A", "C"), [0, 2])
    assert result.fit.weights == pytest.approx(analyse(edits.delete_points(scene, np.array([3]))).fit.weights)
    predicted, score, _ = prediction_columns(result)
    assert (predicted.text(3), score.text(3), predicted.text(0)) == ("", "", "A")


def test_the_test_set_is_exact_seeded_and_steady_under_edits():
    scene = replace(blobs(100), split=Split(0.3, 1))
    result = analyse(scene)
    held = result.rows.held_out
    assert (held.sum(), result.train.count, result.evaluation.test.count) == (30, 70, 30)
    trained = analyse(edits.delete_points(blobs(100), np.flatnonzero(held)))
    assert result.fit.weights == pytest.approx(trained.fit.weights)
    assert (analyse(edits.add_points(scene, 1, 1, 0)).rows.held_out[:100] != held).sum() <= 1
    assert (analyse(replace(scene, split=Split(0.3, 2))).rows.held_out != held).sum() > 20


def test_signed_distances_follow_the_threshold():
    scene = scene_of([1, 4, 9], [0, 0, 0], "ABB", model="svm")
    result = analyse(replace(scene, my_line=ManualLine((2.0, 0.0), -8.0), threshold=2.0))
    assert result.signed_distances.tolist() == pytest.approx([4, -1, 4])
    assert dict(objectives(result))["Σ y·d"] == "7.000"


@pytest.mark.parametrize("model", ["logistic", "least-squares"])
def test_a_hand_placed_line_passes_through_its_points_however_steep(model):
    scene, ends = blobs(model=model), np.array([[2.0, 7.0], [8.0, 4.0]])
    scene = with_line_through(analyse(scene), scene, PLANE, *ends)
    for steep in (scene, with_scaled_line(analyse(scene), scene, 3.0)):
        result = analyse(steep)
        assert result.shown.decision_function(ends) == pytest.approx([result.cutoff] * 2, abs=1e-12)
        assert result.train.accuracy > 0.5


def test_the_scikit_learn_rival_is_scikit_learn():
    scene = replace(blobs(60, model="lda"), compare=("scikit-learn",))
    result = analyse(scene)
    (rival,) = Comparison().others(result)
    X, y = result.rows.used.X, result.rows.used.y
    expected = LogisticRegression(tol=1e-10).fit(X, y).decision_function(X)
    assert rival.predictor.decision_function(X) == pytest.approx(expected, abs=1e-4)
    assert rival.train == (LogisticRegression().fit(X, y).predict(X) != y).sum()


@pytest.mark.parametrize(
    "scene", [blobs(degree=3), blobs(60, "ABC", degree=2), blobs(model="regression", degree=4)]
)
def test_a_pin_scores_as_its_fit_did(scene):
    result = analyse(scene)
    pin = pin_of(result)
    assert pinned_predictor(pin, scene).decision_function(result.rows.used.X) == pytest.approx(
        result.evaluation.scored.scores
    )
    (outline,) = Comparison().others(analyse(replace(scene, pins=(pin,))))
    assert outline.train == pytest.approx(result.train.rmse or result.train.errors)


def test_the_bayes_line_errs_as_often_as_it_says():
    scene = generated("gaussians", n=100_000).with_display(bayes=True)
    (bayes,) = Comparison().others(analyse(scene))
    assert bayes.train / 1000 == pytest.approx(float(bayes.remark.split()[-1].rstrip("%")), abs=0.4)


@pytest.mark.parametrize("line", [True, False])
def test_a_result_that_was_shown_is_freed_without_the_garbage_collector(line):
    result = analyse(blobs().with_display(line=line))
    assert result.visible is result.visible
    reference = weakref.ref(result)
    gc.disable()
    try:
        del result
        assert reference() is None
    finally:
        gc.enable()


def test_a_table_whose_rows_all_have_gaps_is_not_called_empty():
    scene = scene_of([1.0, np.nan], [np.nan, 2.0], ["A", "B"])
    assert "each has a gap" in analyse(scene).message
