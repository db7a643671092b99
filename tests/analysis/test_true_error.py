import math
import re

import numpy as np
import pytest

from linviz.analysis.comparison import Comparison, primary_line
from linviz.analysis.result import analyse
from linviz.data.generators import GeneratorSettings
from linviz.scene.new_scenes import blank, from_generator


@pytest.mark.parametrize("settings", [{}, {"positive": "A"}, {"targets": "one-hot"}])
def test_beside_the_bayes_boundary_a_line_has_its_error_on_new_points(settings):
    scene = from_generator(GeneratorSettings("gaussians", (("n", 20), ("seed", 7))), blank())
    scene = scene.with_settings(model="least-squares").with_display(bayes=True)
    fit, result = analyse(scene).fit, analyse(scene.with_settings(**settings))
    # The classes are unit Gaussians about (−1, −1) and (1, 1).
    distances = [(fit.decision_function([[m, m]])[0] - 0.5) * m / np.hypot(*fit.weights) for m in (-1, 1)]
    exact = sum(math.erfc(d / math.sqrt(2)) / 4 for d in distances)
    lines = primary_line(result), *Comparison().others(result)
    own, bayes = (float(re.fullmatch("true error (.*)%", line.remark)[1]) / 100 for line in lines)
    assert own == pytest.approx(exact, abs=0.003)
    assert own > bayes == round(math.erfc(1) / 2, 3)
