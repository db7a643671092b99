import csv
import io
import itertools
import os
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from linviz.analysis import marking
from linviz.analysis.answers import check_answer
from linviz.cli import main
from linviz.scene.edits import delete_points
from linviz.scene.exercises import Allowed
from linviz.scene.homework import student_copy
from linviz.scene.lessons import LESSONS
from linviz.scene.project import Project, Step
from linviz.scene.project_file import load_project, save_project
from scripts.lessons import kit
from tests.homework import BY_HAND, FIFTEEN, OUTLIER, done_honestly, homework, with_step
from tests.wrong_moves import verdict

FULL_MARKS = ["1", "1", "If it is a typing error.", "1", "1", "1", "5"]


@pytest.fixture
def folder(tmp_path):
    save_project(homework(), tmp_path / "key.linviz")
    (tmp_path / "class").mkdir()
    return tmp_path / "class"


@pytest.fixture
def mark(folder, capsys):
    def mark(*hand_ins, lesson=None):
        for number, hand_in in enumerate(hand_ins):
            save_project(hand_in, folder / f"{number}.linviz")
        if lesson is not None:
            save_project(lesson, folder.parent / "key.linviz")
        assert main(["mark", str(folder.parent / "key.linviz"), str(folder)]) == 0
        return list(csv.reader(io.StringIO(capsys.readouterr().out)))

    return mark


def test_a_students_copy_holds_no_answer(tmp_path):
    tried = replace(with_step(homework(), 0, answers=("Fall", "SECRET"), attempt=BY_HAND), student="SECRET")
    save_project(student_copy(tried), tmp_path / "copy.linviz")
    text, copy = (tmp_path / "copy.linviz").read_text("utf-8"), load_project(tmp_path / "copy.linviz")
    assert [word for word in ("SECRET", '"correct": true', "0.1234", '"value": -6') if word in text] == []
    assert (text.count('"columns"'), text.count('"solution": {'), text.count('"attempt": {')) == (3, 0, 0)
    guess = copy.steps[0].questions[0]
    assert (guess.hints, guess.guess_first) == (("Where is the far point?",), True)
    assert {check_answer(guess, choice.text).status for choice in guess.choices} == {"recorded"}
    assert verdict(copy.steps[1], replace(FIFTEEN, threshold=1.6)).solved
    assert not verdict(copy.steps[2], kit.by_hand(BY_HAND, 5, 3, -6)).is_judged


def test_honest_work_and_no_work(mark):
    header, honest, blank = mark(done_honestly(), student_copy(homework()))
    assert (header[:4], header[-1]) == (["file", "name", "step 1 task", "step 1 question 1"], "score")
    assert honest == ["0.linviz", "Student 1", *FULL_MARKS]
    assert blank == ["1.linviz", "", "0", "0", "", "0", "0", "0", "0"]


def test_editing_ones_own_copy_gains_nothing(mark):
    bent, fewer = OUTLIER.with_settings(degree=10), delete_points(OUTLIER, np.arange(2, 12))
    cheats = [
        {"task": kit.at_least("r-squared", 0, "Remove the outlier."), "attempt": OUTLIER},
        {"scene": bent, "attempt": None},
        {"scene": bent, "attempt": bent},
        {"allowed": Allowed(("settings",)), "attempt": bent},
        {"allowed": Allowed(("points",)), "attempt": fewer},
        {"attempt": replace(fewer, data=replace(fewer.data, deleted=1))},
    ]
    hand_ins = [with_step(done_honestly(), 0, **cheat) for cheat in cheats]
    assert [(row[2], row[-1]) for row in mark(*hand_ins)[1:]] == [("0", "4")] * len(cheats)


def test_ones_own_right_answer_and_a_second_try_gain_nothing(mark):
    own_key = kit.choice("What will the slope do?", kit.right("Rise"), kit.wrong("Fall", ""))
    wrong = with_step(done_honestly(), 0, questions=(own_key,), answers=("Rise",))
    first = done_honestly().steps[0]
    twice = replace(wrong, steps=(replace(first, answers=("Rise",)), *wrong.steps[1:], first))
    assert [row[3] for row in mark(wrong, twice)[1:]] == ["0", "0"]


def test_reordering_changes_no_mark(mark):
    honest = done_honestly()
    first = honest.steps[0]
    swapped = with_step(honest, 0, questions=first.questions[::-1], answers=first.answers[::-1])
    shorter = replace(honest, steps=honest.steps[1:])
    _, reordered, partial = mark(replace(swapped, steps=swapped.steps[::-1]), shorter)
    assert (reordered[2:], partial[2:]) == (FULL_MARKS, ["0", "0", "", "1", "1", "1", "3"])


def test_the_teacher_may_reword_and_correct_the_lesson(mark):
    guess = kit.choice("And the slope?", kit.wrong("It rises", ""), kit.right("It falls"))
    lesson = with_step(homework(), 0, title="Far", questions=(guess, homework().steps[0].questions[1]))
    lesson = with_step(lesson, 1, title="A", text="B", task=kit.at_most("errors", 0, "C"), questions=())
    assert mark(done_honestly(), lesson=lesson)[1][2:] == [*FULL_MARKS[:3], "1", "1", "4"]


def test_a_file_that_cannot_be_marked_gets_a_row_that_says_so(mark, folder):
    (folder / "a.linviz").write_bytes((folder.parent / "key.linviz").read_bytes()[:500])
    (folder / "b.LINVIZ").write_bytes(b" " * 6_000_000)
    (folder / "c.linviz").mkdir()
    os.link(folder.parent / "key.linviz", folder / "d.linviz")
    (folder / "notes.txt").write_text("Not a hand-in.")
    _, *rows, honest = sorted(
        mark(load_project(LESSONS[0].path), Project((Step(OUTLIER),)), done_honestly()),
        key=lambda row: (row[0] != "file", row[-1]),
    )
    reasons = ["not an attempt", "not an attempt", "damaged", "too large", "not a file", "teacher's own"]
    assert [(reason in row[2], row[-1]) for reason, row in zip(reasons, rows, strict=True)] == [
        (True, "")
    ] * 6
    assert honest[2:] == FULL_MARKS


@pytest.fixture
def counting_clock(monkeypatch):
    """Each report of progress takes 10 ms, on any machine."""
    monkeypatch.setattr(marking, "time", SimpleNamespace(thread_time=itertools.count(step=0.01).__next__))


def test_a_file_that_is_slow_to_read_is_given_up(mark, counting_clock):
    padded = replace(done_honestly(), steps=(*done_honestly().steps, *[Step(OUTLIER)] * 200))
    assert "too large" in mark(padded)[1][2]


def test_a_heavy_fit_holds_up_nothing_else(mark, counting_clock):
    heavy = FIFTEEN.with_settings(optimizer="sgd", epochs=10**6, learning_rate=1e-9)
    hand_in = with_step(done_honestly(), 1, attempt=heavy)
    assert mark(hand_in)[1][5] == "0"
    row = mark(hand_in, lesson=with_step(homework(), 1, allowed=Allowed(("settings",))))[1]
    assert ("too long" in row[5], row[-1]) == (True, "4")


@pytest.mark.parametrize(
    ("typed", "cell"),
    [
        *((text, f"'{text}") for text in ('=HYPERLINK("x")', "@SUM(A1)", "-1+1", "\t=1", "007", "1/2")),
        *((text, text) for text in ('Two, "quoted"\nlines', "合格", "12")),
    ],
)
def test_names_and_answers_stay_text(mark, typed, cell):
    row = mark(with_step(done_honestly(typed), 0, answers=("Fall", typed)))[1]
    assert (row[1], row[4]) == (cell, cell)


def test_the_output_is_what_would_be_printed_and_replaces_no_input(mark, folder, capsys):
    printed, key = mark(done_honestly("合格")), folder.parent / "key.linviz"
    assert main(["mark", str(key), str(folder), "--output", str(folder / "marks.csv")]) == 0
    assert list(csv.reader((folder / "marks.csv").read_text("utf-8").splitlines())) == printed
    for path in (key, folder / "0.linviz"):
        before = path.read_bytes()
        assert main(["mark", str(key), str(folder), "--output", str(path)]) == 2
        assert (path.read_bytes(), "would replace" in capsys.readouterr().err) == (before, True)


@pytest.mark.parametrize(
    ("lesson", "where", "cause"),
    [
        (student_copy(homework()), "class", "student's copy"),
        (Project((Step(OUTLIER),)), "class", "no task"),
        (homework(), "missing", "cannot be read"),
        (homework(), "class/empty", "no .linviz file"),
    ],
)
def test_refusals_name_their_cause(folder, capsys, lesson, where, cause):
    (folder / "empty").mkdir()
    save_project(lesson, folder / "a.linviz")
    assert main(["mark", str(folder / "a.linviz"), str(folder.parent / where)]) == 2
    assert cause in capsys.readouterr().err
