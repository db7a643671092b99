import re
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest
from sklearn import metrics

from linviz.analysis.quantities import QUANTITIES
from linviz.analysis.result import analyse
from linviz.analysis.tasks import check
from linviz.folders import DOCS
from linviz.scene.exercises import Condition, Task
from linviz.scene.new_scenes import blank
from linviz.scene.project import Step
from linviz.scene.samples import SAMPLES
from linviz.scene.scene import ManualLine, Split
from linviz.solver import MODELS
from tests.scenes import generated


@pytest.fixture(scope="module")
def fifteen():
    return SAMPLES[0].scene()


def verdict_on(result, *condition):
    return check(Step(result.scene, task=Task("", (Condition(*condition),))), result)


def value(name, scene):
    return QUANTITIES[name].of(analyse(scene))


@pytest.mark.parametrize("kind", ["two features", "one feature", "regression"])
def test_an_empty_plane_solves_nothing(kind):
    scene = blank(kind)
    for scene_now in (scene, replace(scene, my_line=ManualLine((1.0,) * len(scene.features), 0.0))):
        result = analyse(scene_now)
        for name in QUANTITIES:
            assert not verdict_on(result, name, "at most", 1e300).solved


@pytest.mark.parametrize("model", MODELS)
def test_every_quantity_reads_on_every_kind_of_scene(model, fifteen):
    iris, xor = SAMPLES[2].scene(), generated("xor", noise=0.0)
    for data in (fifteen, SAMPLES[1].scene(), iris, xor, replace(fifteen, split=Split(0.9, 1))):
        scene = data.with_settings(model=model, epochs=5)
        diverging = scene.with_settings(optimizer="gd", learning_rate=1e6, epochs=200)
        flat = replace(scene, my_line=ManualLine((0.0,) * len(scene.features), 0.0))
        for result in map(analyse, (scene, scene.with_settings(degree=2), diverging, flat)):
            for name in QUANTITIES:
                reading = verdict_on(result, name, "equal to", 1).text
                assert not {"nan", "inf", "inf%"} & set(reading.split())


def test_counts_and_shares_agree_with_scikit_learn():
    scene = replace(generated("gaussians", share=0.2), threshold=0.3)
    y_true, y_pred = scene.codes, analyse(scene).y_pred
    (tn, fp), (fn, tp) = metrics.confusion_matrix(y_true, y_pred)
    expected = {
        "errors": fp + fn,
        "false-positives": fp,
        "false-negatives": fn,
        "called-positive": fp + tp,
        "cost": fp + 4 * fn,
        "accuracy": 100 * metrics.accuracy_score(y_true, y_pred),
        "precision": 100 * metrics.precision_score(y_true, y_pred),
        "recall": 100 * metrics.recall_score(y_true, y_pred),
        "f1": 100 * metrics.f1_score(y_true, y_pred),
        "roc-height": 100 * (tp / (tp + fn) - fp / (fp + tn)),
    }
    assert {name: value(name, scene.with_display(miss_cost=4.0)) for name in expected} == pytest.approx(
        expected
    )


def test_lines_agree_with_the_worked_examples(fifteen):
    assert value("slope", fifteen) == pytest.approx(2.6146621504)
    assert value("slope", fifteen.with_settings(model="regression")) == pytest.approx(0.966022098374756)
    assert value("crossing", SAMPLES[1].scene()) == pytest.approx(2.4158, abs=1e-4)


@pytest.mark.parametrize("positive", ["A", "B"])
def test_disagreement_with_bayes_is_the_mass_between_the_lines(positive):
    sign = 1 if positive == "B" else -1
    scene = generated("gaussians").with_settings(positive=positive)
    sums = [NormalDist(mean, np.sqrt(2)) for mean in (-2, 2)]  # of x₁ + x₂, which Bayes cuts at 0
    between = 100 * np.mean([s.cdf(1) - s.cdf(0) for s in sums])
    assert value("bayes-gap", replace(scene, my_line=ManualLine((sign, sign), -sign))) == pytest.approx(
        between, abs=0.6
    )


def test_the_models_fit_does_not_count_as_my_line(fifteen):
    verdict = verdict_on(analyse(fifteen), "my-errors", "at most", 0)
    assert not verdict.solved
    assert "needs My line" in verdict.text


@pytest.mark.parametrize(
    ("comparison", "goal", "solved"),
    [
        ("at most", 2.7, True),
        ("at most", 2.6, False),
        ("at least", 2.6, True),
        ("at least", 2.7, False),
        ("equal to", 2.615, True),
        ("equal to", 2.61, False),
    ],
)
def test_comparisons(fifteen, comparison, goal, solved):
    assert verdict_on(analyse(fifteen), "slope", comparison, goal).solved == solved


def test_the_manual_lists_every_quantity():
    manual = (DOCS / "lessons.md").read_text(encoding="utf-8")
    assert [name for name in QUANTITIES if f"`{re.sub('[0-9]+$', '1', name)}`" not in manual] == []
