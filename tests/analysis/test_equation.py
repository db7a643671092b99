import re
import unicodedata

import numpy as np
import pytest

from linviz.analysis.equation import Equation
from linviz.analysis.latex import equation_as_latex
from linviz.analysis.numbers import number, percent
from linviz.analysis.result import analyse
from linviz.analysis.summary import summarise
from linviz.data.reading import read_text
from linviz.scene.class_edits import rename_class
from linviz.scene.edits import rename_column
from linviz.scene.new_scenes import from_table
from tests.scenes import blobs, sample, scene_of
from tests.tables import mixed_scene


def evaluated(text, **names):
    """What a student would get from the text on screen."""
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", lambda power: f"**({power[0]})", text).replace("×", "*")
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    return eval(re.sub(r"(?<=[\d)]) ?(?=[xuvt])", "*", text), names)


@pytest.mark.parametrize("degree", [1, 2, 6, 10])
@pytest.mark.parametrize(("start", "step"), [(0, 1), (1990, 1), (1.7e9, 60), (0, 1e-9)])
def test_the_equation_on_screen_reproduces_the_curve(degree, start, step):
    x, y = start + step * np.arange(30), np.sin(np.arange(30) / 4)
    result = analyse(scene_of(x, y, "A" * 30, model="regression", degree=degree))
    summary, names = summarise(result), {"u": x}
    if summary.key:
        names["t"] = evaluated(summary.key.removeprefix("t = "), u=x)
    curve = result.evaluation.scored.scores
    assert evaluated(summary.equation.removeprefix("v = "), **names) == pytest.approx(
        curve, abs=0.01 * np.ptp(curve)
    )


def test_the_boundary_in_both_forms():
    boundary = summarise(analyse(sample("Fifteen points"))).boundary.replace("\xa0", " ")
    assert boundary == "0.346 X₁ − 0.132 X₂ − 0.550 = 0\nX₂ = 2.615 X₁ − 4.157"


def test_an_upright_boundary_has_no_slope():
    scene = scene_of([1, 1, 2, 4, 5, 5], [0, 2, 1, 1, 0, 2], "AAABBB", model="least-squares")
    assert summarise(analyse(scene)).boundary.replace("\xa0", " ") == "0.278 u − 0.833 = 0\nu = 3.000"


def test_latex_keeps_names_as_text():
    latex = equation_as_latex(analyse(rename_class(blobs(), 1, r"c$_\input{x}%")))
    assert r"P(\text{kind} = \text{c\$\_\textbackslash{}input\{x\}\%}) &=" in latex


def test_numbers():
    assert [number(v) for v in (0, 999.9, -0.012345, 1.5e-9, 2e7)] == [
        "0",
        "1000",
        "−0.0123",
        "1.50×10⁻⁹",
        "2.00×10⁷",
    ]
    assert [percent(v) for v in (0, 0.0001, 0.5, 0.9996, 1)] == ["0%", "0.01%", "50%", "99.96%", "100%"]


@pytest.mark.parametrize("model", ["logistic", "svm", "regression"])
@pytest.mark.parametrize(("degree", "far"), [(1, 1e9), (1, 1e14), (3, 999.0)])
def test_a_far_point_costs_the_equation_no_term(model, degree, far):
    x = np.array([1, 2, 3, 4, 5, 6, 7, 8, 9, far])
    y = 2 * x + 3 + np.sin(x)
    scene = scene_of(x, y, "AABAABBBBB", model=model, degree=degree)
    if model != "regression":
        scene = scene_of(x, [1, 4, 2, 2, 3, 3, 5, 2, 4, far], "AABAABBBAB", model=model, degree=degree)
    result = analyse(scene)
    equation, points = Equation.of(result), result.rows.used.X[:-1]
    assert equation.parameters[0, -1] != 0
    if equation.centring:
        points = (points - equation.centring[0]) / equation.centring[1]
    names = (["t"] if model == "regression" else ["t1", "t2"]) if equation.centring else "uv"[: len(points.T)]
    printed = evaluated(
        equation.right_sides()[0].replace("₁t", "₁ t").replace("uv", "u*v"),
        **dict(zip(names, points.T, strict=True)),
    )
    scores = result.evaluation.scored.scores[:-1]
    assert printed == pytest.approx(scores, abs=0.1 * np.ptp(scores))


def test_the_equation_uses_the_columns_names():
    result = analyse(mixed_scene("log(y) ~ a * group + sqrt(b)"))
    assert re.sub(r"[−+ ]*[\d.]+", "#", summarise(result).equation.replace("\xa0", " ")) == (
        "log(y) =# a# × group[q]# × group[r]# × √(b)# × a × group[q]# × a × group[r]#"
    )
    assert r"\cdot a \cdot \text{group}[\text{q}]" in equation_as_latex(result)


def test_a_power_in_a_columns_name_does_not_become_a_subscript():
    scene = rename_column(rename_column(mixed_scene("y ~ a + b"), "a", "x₁"), "b", "x²")
    assert re.findall(r"x\S", summarise(analyse(scene)).equation) == ["x₁", "x²"]


def test_an_equation_on_dates_says_what_number_a_date_is():
    scene = from_table(read_text("day,y\n2024-01-01,1.5\n2024-01-03,2.5\n2024-01-07,4.5\n"))
    origin, slope = summarise(analyse(scene)).date_notes
    assert origin == "“day” counts days from 1970-01-01."
    assert slope == "The slope on “day” is 183 a year."
