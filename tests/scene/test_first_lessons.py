"""Lessons 1 to 5: what their exercises offer, and the wrong moves that must not pass."""

from dataclasses import replace

import numpy as np
import pytest

from linviz.analysis.answers import check_answer
from linviz.analysis.result import analyse
from linviz.data.generators import GeneratorSettings
from linviz.scene.edits import add_points, change_points, delete_points, move_points
from linviz.scene.new_scenes import from_generator
from scripts.lessons.kit import by_hand
from tests.wrong_moves import step_at, verdict


def generated(scene, **values):
    changed = dict(scene.generator_settings.values) | values
    return from_generator(GeneratorSettings("gaussians", tuple(changed.items())), scene)


WRONG_MOVES = {
    "1.1 revealing the fit": lambda s: replace(s, my_line=None),
    "1.3 removing the far points": lambda s: delete_points(s, np.array([2, 3, 4, 11, 6, 13])),
    "1.3 moving two points": lambda s: move_points(s, np.array([4, 11]), 0, -5),
    "1.4 logistic regression": lambda s: s.with_settings(model="logistic"),
    "1.6 removing the ringed point": lambda s: delete_points(s, np.array([9])),
    "1.6 too high a threshold": lambda s: replace(s, threshold=1.7),
    "1.7 a 2 among the 1s": lambda s: add_points(s, [0], [2], 1),
    "1.7 lowering the threshold": lambda s: replace(s, threshold=1.5),
    "2.2 turning the line": lambda s: by_hand(s, 1.2, 0.5),
    "2.3 the line of the first step": lambda s: by_hand(s, 1.2, 0.5),
    "2.3 a near guess": lambda s: by_hand(s, 0.82, 1.45),
    "2.4 lowering the first point": lambda s: move_points(s, np.array([0]), 0, -2),
    "2.5 a higher degree": lambda s: s.with_settings(degree=3),
    "2.6 targets of ±1": lambda s: s.with_settings(targets="plus-minus"),
    "2.8 too few points": lambda s: generated(s, n=200),
    "2.9 fewer points": lambda s: generated(s, n=20),
    "3.1 a keen student who failed": lambda s: add_points(s, [9], [0], 0),
    "3.1 a fail at 3.5 hours": lambda s: add_points(s, [3.5], [0], 0),
    "3.2 b = -2.5": lambda s: by_hand(s, 2, -2.5),
    "3.2 another w": lambda s: by_hand(s, 4.8, -12),
    "3.4 steep in the wrong place": lambda s: by_hand(s, 10, -15),
    "3.5 a higher learning rate": lambda s: s.with_settings(learning_rate=0.5, epochs=100),
    "3.6 the highest threshold": lambda s: replace(s, threshold=0.99),
    "3.7 the exact fit": lambda s: s.with_settings(optimizer="exact"),
    "3.8 a tie at 2 hours": lambda s: add_points(s, [2], [1], 1),
    "3.8 a tie at 3 hours": lambda s: add_points(s, [3], [0], 0),
    "3.8 a narrower gap": lambda s: add_points(s, [2.01], [1], 1),
    "4.1 w the wrong way round": lambda s: by_hand(s, -1, 0, 0),
    "4.2 relabelling": lambda s: change_points(
        change_points(s, np.array([0]), code=1), np.array([5]), code=0
    ),
    "4.3 a line outside the data": lambda s: by_hand(s, 0.92, 0.39, 20),
    "4.3 a longer w": lambda s: by_hand(s, 26, 97, 0),
    "4.4 moving four points": lambda s: move_points(s, np.arange(5, 9), -6, 0),
    "4.5 a longer w": lambda s: by_hand(s, -3, 100, 0),
    "4.6 the third peak": lambda s: by_hand(s, -1, 0, 0),
    "4.7 the wrong side": lambda s: move_points(s, np.array([16]), -18, 8),
    "4.8 the right side": lambda s: move_points(s, np.array([16]), 10, 8),
    "5.1 points of B among A": lambda s: add_points(s, [-1, -1.2, -0.8, -1.1], [1, 1.1, 0.9, 0.7], 1),
    "5.1 points of A in the corner": lambda s: add_points(s, [13, 14, 12], [-9, -10, -10], 0),
    "5.2 erasing half of the far group": lambda s: delete_points(s, np.arange(40, 44)),
    "5.2 erasing the ringed points": lambda s: delete_points(s, np.flatnonzero(analyse(s).evaluation.wrong)),
    "5.3 another loss": lambda s: s.with_settings(model="svm"),
    "5.4 moving B along the row": lambda s: move_points(s, np.arange(25, 50), 6, 6),
    "5.5 too high a degree": lambda s: s.with_settings(degree=5),
    "5.6 curves": lambda s: s.with_settings(degree=2),
}


@pytest.mark.parametrize("name", WRONG_MOVES)
def test_a_wrong_move_does_not_solve_the_task(name):
    step = step_at(name.split()[0])
    assert not verdict(step, WRONG_MOVES[name](step.scene)).solved


@pytest.mark.parametrize(
    ("place", "answer", "slip"),
    [
        ("1.1", "9", "3"),
        ("1.2", "4.67", "3.86"),
        ("2.2", "-42", "-21"),
        ("2.4", "1.4", "1.1"),
        ("2.7", "-1.25", "-0.8"),
        ("3.3", "2.7", "0.73"),
        ("3.4", "2.3", "0.11"),
        ("3.5", "-0.005", "0.005"),
        ("3.6", "0.87", "1.9"),
        ("4.2", "-2", "-10"),
        ("5.6", "0.79", "0.88"),
    ],
)
def test_an_answer_worked_by_hand_is_right_and_a_common_slip_is_not(place, answer, slip):
    question = next(question for question in step_at(place).questions if question.kind == "number")
    assert [check_answer(question, text).status for text in (answer, slip)] == ["right", "wrong"]
