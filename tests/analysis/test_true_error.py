import math
import re

import numpy as np
import pytest

from linviz.analysis.comparison import Comparison, primary_line
from linviz.analysis.quantities import QUANTITIES
from linviz.analysis.result import analyse
from linviz.scene.class_edits import rename_class
from linviz.scene.edits import rename_column
from linviz.scene.question_edits import with_axes, with_formula
from tests.scenes import generated


@pytest.mark.parametrize("settings", [{}, {"positive": "A"}, {"targets": "one-hot"}])
def test_beside_the_bayes_boundary_a_line_has_its_error_on_new_points(settings):
    scene = generated("gaussians", n=20, seed=7)
    scene = scene.with_settings(model="least-squares").with_display(bayes=True)
    fit, result = analyse(scene).fit, analyse(scene.with_settings(**settings))
    # The classes are unit Gaussians about (−1, −1) and (1, 1).
    distances = [(fit.decision_function([[m, m]])[0] - 0.5) * m / np.hypot(*fit.weights) for m in (-1, 1)]
    exact = sum(math.erfc(d / math.sqrt(2)) / 4 for d in distances)
    lines = primary_line(result), *Comparison().others(result)
    own, bayes = (float(re.fullmatch("true error (.*)%", line.remark)[1]) / 100 for line in lines)
    assert own == pytest.approx(exact, abs=0.003)
    assert own > bayes == round(math.erfc(1) / 2, 3)


def test_the_disagreement_with_bayes_reads_the_features_as_the_formula_does():
    def gap(scene):
        return QUANTITIES["bayes-gap"].of(analyse(scene))

    scene = generated("gaussians", a_mean_x=-3.0)
    swapped = with_axes(with_formula(scene, "class ~ x₂ + x₁"), *scene.feature_axes)
    assert gap(swapped) == pytest.approx(gap(scene))
    assert gap(with_formula(scene, "class ~ x₁ + x₂ + log(x₁)")) is None


def test_new_names_change_no_comparison_with_bayes():
    def scores(scene):
        result = analyse(scene)
        lines = primary_line(result), *Comparison().others(result)
        return [(line.train, line.remark) for line in lines], QUANTITIES["bayes-gap"].of(result)

    scene = generated("gaussians").with_display(bayes=True)
    renamed = rename_class(rename_class(scene, 1, "diseased"), 0, "healthy")
    assert scores(renamed) == scores(scene)
    assert scores(rename_column(scene, "x₁", "dose")) == scores(scene)
