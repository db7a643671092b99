from dataclasses import replace

import numpy as np
import pytest

from linviz.scene.lessons import LESSONS
from linviz.scene.project_file import load_project
from scripts.lessons import build
from tests.wrong_moves import assert_sound


def assert_same_scene(old, new):
    """Alike but for rounding, which differs between machines."""
    assert (old is None) == (new is None)
    if old is None:
        return
    for one, other in zip(old.data.columns, new.data.columns, strict=True):
        np.testing.assert_allclose(one.values, other.values)
    for part in ("settings", "threshold", "split", "compare", "locked", "generator_settings"):
        assert getattr(old, part) == getattr(new, part)
    assert replace(old.display, limits=None) == replace(new.display, limits=None)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_a_shipped_lesson_is_what_its_source_builds_from_todays_fits(lesson):
    """If not, run `python -m scripts.lessons`."""
    shipped, built = load_project(lesson.path), build(lesson)
    assert shipped.title == lesson.title
    assert 5 <= len(shipped.steps) <= 10
    for old, new in zip(shipped.steps, built.steps, strict=True):
        bare = {"scene": None, "task": None, "questions": ()}
        assert replace(old, **bare) == replace(new, **bare)
        assert_same_scene(old.scene, new.scene)
        assert (old.task is None) == (new.task is None)
        for one, other in zip([old.task, *old.questions], [new.task, *new.questions], strict=True):
            if one is not None:
                assert replace(one, solution=None) == replace(other, solution=None)
                assert_same_scene(one.solution, other.solution)


@pytest.mark.parametrize(
    ("place", "numbers"),
    [
        (0, ["slope 0.966", "intercept 0.804", "0.346 x_1 -0.132 x_2 +1.050", "2.615 x_1 -4.157"]),
        (2, ["2.079", "w = 1.199", "b = -2.896", "1.046", "2.416 hours", "0.870"]),
    ],
)
def test_the_lessons_give_the_worked_examples_numbers(place, numbers):
    steps = load_project(LESSONS[place].path).steps
    text = " ".join([*(step.text for step in steps), *(q.explanation for s in steps for q in s.questions)])
    assert [number for number in numbers if number not in text] == []


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_every_task_is_sound_and_every_exercise_has_help(lesson):
    project = load_project(lesson.path)
    questions = [question for step in project.steps for question in step.questions]
    assert project.recap
    assert sum(question.guess_first for question in questions) >= 2
    for exercise in [*questions, *(step.task for step in project.steps if step.task)]:
        assert exercise.hints, exercise.prompt
        assert exercise.explanation, exercise.prompt
    for question in questions:
        assert question.is_judged, question.prompt
        assert all(choice.correct or choice.feedback for choice in question.choices), question.prompt
        assert sum(choice.correct for choice in question.choices) == (question.kind == "choice")
    for step in project.steps:
        if step.task is not None:
            assert_sound(step)
