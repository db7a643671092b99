"""The lessons on descent, thresholds, overfitting and margins, with right moves and plausible wrong ones."""

from dataclasses import replace

import pytest

from linviz.analysis.answers import check_answer
from scripts.lessons.kit import by_hand, with_points
from scripts.lessons.widest_margin import moved
from tests.wrong_moves import shipped, verdict


def titled(title):
    """The step as it stands once its guesses are made."""
    [step] = [step for number in range(6, 10) for step in shipped(number).steps if step.title == title]
    return replace(step, scene=step.scene.with_display(line=True))


def solves(title, move):
    step = titled(title)
    return verdict(step, move(step.scene)).solved


@pytest.mark.parametrize(
    ("title", "option", "passing", "failing"),
    [
        ("Walk downhill", "epochs", [25, 40], [20, 102]),
        ("The learning rate", "learning_rate", [0.3, 0.7], [0.1, 0.8, 1.0]),
        ("How fast is too fast?", "learning_rate", [0.92, 1.0], [0.85, 1.1, 10.0]),
        ("A narrow valley", "learning_rate", [], [0.01, 0.03, 0.035, 0.039, 0.5]),
        ("A narrow valley", "standardize", [], [True]),
        ("Momentum", "momentum", [0.6, 0.8], [0.3, 0.9]),
        ("One point at a time", "optimizer", ["sgd"], ["minibatch", "newton", "exact"]),
        ("Newton's method", "optimizer", ["newton"], ["minibatch", "sgd", "momentum", "adam", "exact"]),
        ("Too stiff", "degree", [3], [2, 4, 10]),
        ("Too eager", "degree", [10], [9]),
        ("Ask points it has not seen", "degree", [3, 4], [1, 2, 5]),
        ("A penalty on large weights", "l2", [0.01, 0.1, 0.3], [0.0001, 10.0, 10000.0]),
        ("Penalise fairly", "l2", [], [0.001, 1.0, 100.0, 10000.0]),
        ("Boundaries overfit too", "l2", [0.01, 0.1], [0.0001, 10.0, 10000.0]),
        ("Repeat until nothing is wrong", "epochs", [3], [2, 4, 101]),
        ("A soft margin", "cost", [0.06, 0.1], [1.0, 0.01, 0.001]),
    ],
)
def test_only_the_right_settings_pass(title, option, passing, failing):
    tried = [*passing, *failing]
    assert [v for v in tried if solves(title, lambda s, v=v: s.with_settings(**{option: v}))] == passing


@pytest.mark.parametrize(
    ("title", "passing", "failing"),
    [
        ("Accuracy can flatter", [0.99], [0.01, 0.8]),
        ("Two kinds of mistake", [0.05, 0.08], [0.001, 0.02, 0.1]),
        ("Can you trust an alarm?", [0.2, 0.3], [0.1, 0.5, 0.8]),
        ("Every threshold at once", [0.12], [0.01, 0.3]),
        ("A sterner curve for rare classes", [0.2], [0.1, 0.8]),
        ("Let the costs decide", [0.09, 0.091], [0.1, 0.2, 0.9]),
    ],
)
def test_only_the_right_thresholds_pass(title, passing, failing):
    tried = [*passing, *failing]
    assert [t for t in tried if solves(title, lambda s, t=t: replace(s, threshold=t))] == passing


@pytest.mark.parametrize("line", [(5, 3, -8), (5, 3, -7), (-5, 3, -8), (10, 6, -12), (1, 1, -3)])
def test_only_the_perceptrons_own_update_passes(line):
    assert not solves("Learn from one mistake", lambda scene: by_hand(scene, *line))


def test_a_wide_margin_with_the_classes_on_the_wrong_sides_fails():
    assert not solves("Not all perfect lines are equal", lambda scene: by_hand(scene, -1, -1, 3))
    assert not solves("Not all perfect lines are equal", lambda scene: by_hand(scene, 1, 1, -30))


@pytest.mark.parametrize("point", [(4.0, 4.0), (0.0, 5.0), (2.0, 3.0), (5.0, 0.0)])
def test_moving_one_b_away_does_not_widen_the_margin(point):
    assert not solves("The widest margin", lambda scene: moved(scene, point, to=(6.0, 6.0)))


def test_a_move_that_leaves_a_gap_does_not_stop_the_perceptron():
    assert not solves("It needs a gap", lambda scene: moved(scene, (2.0, 3.0), to=(1.5, 2.0)))


def test_more_data_passes_at_the_count_that_the_task_names():
    counts = [100, 300, 400, 500, 2000]
    assert [n for n in counts if solves("Or get more data", lambda s, n=n: with_points(s, n))] == counts[1:]


@pytest.mark.parametrize(
    ("title", "right", "wrong"),
    [
        ("Walk downhill", "0.43", "-0.43"),
        ("Accuracy can flatter", "92%", "8"),
        ("Two kinds of mistake", "20", "80"),
        ("A sterner curve for rare classes", "40", "62.5"),
        ("Penalise fairly", "100", "10"),
        ("A soft margin", "0.75", "0"),
    ],
)
def test_numbers_to_work_out(title, right, wrong):
    [question] = titled(title).questions
    assert [check_answer(question, text).status for text in (right, wrong)] == ["right", "wrong"]
