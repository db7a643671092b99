from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from linviz.analysis.result import Pipeline, analyse
from linviz.analysis.views.roc import RocCalculator
from linviz.analysis.views.threshold_curve import ThresholdCurve
from linviz.scene.scene import Split
from tests.scenes import blobs, sample


@pytest.mark.parametrize("digits", [0, 9])
def test_curves_and_areas_agree_with_scikit_learn_with_and_without_ties(digits):
    random = np.random.default_rng(3)
    y_true = random.random(300) < 0.3
    scores = (random.normal(size=300) + y_true).round(digits)
    threshold_curve = ThresholdCurve.of(scores, y_true)
    assert threshold_curve.auc == pytest.approx(metrics.roc_auc_score(y_true, scores))
    assert threshold_curve.average_precision == pytest.approx(metrics.average_precision_score(y_true, scores))
    *rates, _ = metrics.roc_curve(y_true, scores, drop_intermediate=False)
    assert pytest.approx(np.array(rates)) == threshold_curve.coordinates(threshold_curve.drawn, False).T
    precision, recall, _ = metrics.precision_recall_curve(y_true, scores)
    assert (
        pytest.approx(np.array([recall, precision]))
        == threshold_curve.coordinates(threshold_curve.drawn, True)[::-1].T
    )


def test_the_caption_gives_the_training_and_test_areas_and_the_operating_point():
    result = analyse(replace(blobs(120), split=Split(0.3), threshold=0.8))
    held, y, scores = result.rows.held_out, result.rows.used.y, result.evaluation.scored.scores
    y_pred = scores[~held] >= np.log(4)
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(y[~held], y_pred, average="binary")
    train, test = (metrics.roc_auc_score(y[part], scores[part]) for part in (~held, held))
    assert RocCalculator().run(result).caption == (
        f"AUC {train:.3f} · AUC {test:.3f} on the test set\n"
        f"precision {precision:.3f} · recall {recall:.3f} · F1 {f1:.3f}"
    )


@pytest.mark.parametrize("model", ["logistic", "least-squares", "svm"])
def test_every_corner_has_a_threshold_that_gives_it(model):
    scene, pipeline = blobs(model=model), Pipeline()
    view_data = RocCalculator().run(pipeline.run(scene))
    threshold_curve = view_data.curves[0].threshold_curve
    for operating_point in threshold_curve.drawn.tolist():
        confusion = pipeline.run(
            replace(scene, threshold=view_data.threshold_for(operating_point))
        ).train.confusion
        assert confusion[:, 1].tolist() == [
            threshold_curve.false_positives[operating_point],
            threshold_curve.true_positives[operating_point],
        ]


@pytest.mark.parametrize("miss_cost", [0.2, 1, 7])
def test_the_best_threshold_costs_no_more_than_any_other(miss_cost):
    scene = blobs(200)
    result = analyse(scene)
    y, scores = result.rows.used.y, result.evaluation.scored.scores
    least = min(
        ((scores >= s) & (y == 0)).sum() + miss_cost * ((scores < s) & (y == 1)).sum() for s in scores
    )
    threshold = RocCalculator().run(result).best_threshold(miss_cost)
    confusion = analyse(replace(scene, threshold=threshold)).train.confusion
    assert confusion[0, 1] + miss_cost * confusion[1, 0] == pytest.approx(least)


def test_a_new_threshold_sorts_nothing_again():
    scene, pipeline, calculator = blobs(), Pipeline(), RocCalculator()
    before = calculator.run(pipeline.run(scene))
    assert calculator.run(pipeline.run(replace(scene, threshold=0.9))).curves is before.curves


def test_each_of_three_classes_is_set_against_the_rest():
    result = analyse(sample("Iris"))
    probabilities = result.fit.outputs(result.evaluation.scored.scores)
    expected = metrics.roc_auc_score(result.rows.used.y, probabilities, multi_class="ovr", average=None)
    assert [curve.threshold_curve.auc for curve in RocCalculator().run(result).curves] == pytest.approx(
        expected
    )


def test_scores_that_differ_only_by_rounding_share_a_corner():
    threshold_curve = ThresholdCurve.of(
        np.array([0, 1, 1 + 2e-16, 2]), np.array([False, False, True, True]), tie=1e-15
    )
    assert (threshold_curve.true_positives.tolist(), threshold_curve.false_positives.tolist()) == (
        [0, 1, 2, 2],
        [0, 0, 1, 2],
    )
