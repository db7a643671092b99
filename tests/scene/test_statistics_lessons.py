"""Lessons 10 to 13: each task takes the honest ways to do it, and none of the plausible wrong ones."""

import numpy as np
import pytest

from linviz.scene import edits
from linviz.scene.question_edits import with_features, with_formula, with_reference
from scripts.lessons.kit import with_points
from tests.wrong_moves import shipped, step_at, verdict


def nth_largest(scene, column, n):
    return np.argsort(scene.data[column].values)[[-n]]


def points(count):
    return lambda scene: with_points(scene, count)


def formula(text):
    return lambda scene: with_formula(scene, text)


def settings(**values):
    return lambda scene: scene.with_settings(**values)


def without(column, *ranks):
    return lambda s: edits.exclude_rows(s, np.concatenate([nth_largest(s, column, n) for n in ranks]))


def dragged(rank, **place):
    return lambda scene: edits.change_points(scene, nth_largest(scene, "x", rank), **place)


@pytest.mark.parametrize("number", range(10, 14))
def test_a_lesson_credits_its_data(number):
    assert any("Data: " in step.text for step in shipped(number).steps)


@pytest.mark.parametrize(
    ("place", "honest", "wrong"),
    [
        ("10.2", [points(100)], [points(40), points(1000)]),
        ("10.7", [points(5000)], [points(200)]),
        ("11.1", [without("y", 1)], [without("x", 1), without("y", 1, 2)]),
        ("11.2", [dragged(11, y=12.0)], [dragged(6, y=2.0), dragged(1, y=14.0)]),
        ("11.3", [dragged(1, y=5.0)], [dragged(2, y=14.0)]),
        ("11.4", [without("income", 1)], [without("foodexp", 1), without("income", 1, 3)]),
        ("11.6", [settings(quantile=0.9)], [settings(quantile=tau) for tau in (0.1, 0.8, 0.95)]),
        ("11.7", [dragged(1, x=28.0, y=0.0)], [dragged(1, y=-10.0), dragged(1, x=35.0, y=20.0)]),
        (
            "12.1",
            [lambda scene: with_reference(scene, "species", "Gentoo")],
            [lambda scene: with_reference(scene, "species", "Chinstrap")],
        ),
        (
            "12.2",
            [lambda scene: with_features(scene, ["species"]), formula("bill_depth ~ species + bill_length")],
            [formula("bill_depth ~ species"), formula("bill_depth ~ bill_length * species")],
        ),
        (
            "12.3",
            [lambda scene: with_features(scene, ["flipper"])],
            [formula("mass ~ flipper"), formula("mass ~ flipper * bill_length")],
        ),
        ("12.4", [formula("mass ~ species * flipper")], [formula("mass ~ flipper + I(flipper^2) + species")]),
        (
            "12.5",
            [formula("log10(foodexp) ~ log10(income)")],
            [formula("log(foodexp) ~ income"), formula("foodexp ~ log(income)")],
        ),
        ("13.2", [settings(degree=3)], [settings(degree=degree) for degree in (2, 5, 10)]),
        ("13.3", [settings(l2=79), settings(l2=110)], [settings(l2=10), settings(l2=1e4), settings(l1=10)]),
        (
            "13.4",
            [settings(l1=7.9)],
            [settings(l1=1), settings(l1=100), formula("mass ~ flipper + bill_depth")],
        ),
        ("13.5", [settings(l1=11), settings(l1=16)], [settings(l1=10), settings(l1=100)]),
        (
            "13.6",
            [settings(l2=1), settings(l2=100)],
            [settings(l2=0.01), settings(l2=1e4), settings(degree=1)],
        ),
    ],
)
def test_honest_moves_solve_a_task_and_wrong_ones_do_not(place, honest, wrong):
    step = step_at(place)
    solved = [verdict(step, move(step.scene)).solved for move in (*honest, *wrong)]
    assert solved == [True] * len(honest) + [False] * len(wrong)
