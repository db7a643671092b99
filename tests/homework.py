"""A small homework, with honest work on it."""

from dataclasses import replace

import numpy as np

from linviz.scene.edits import delete_points
from linviz.scene.homework import student_copy
from linviz.scene.project import Project
from linviz.scene.samples import SAMPLES
from scripts.lessons import kit

X = np.arange(12.0)
OUTLIER = kit.numbers(X, 2 * X + 1 + np.resize([0.3, -0.3], 12) + 25 * (X == 11))
FIFTEEN = replace(SAMPLES[0].scene(), threshold=None).with_settings(model="least-squares")
BY_HAND = kit.by_hand(kit.classes({"A": [(0, 1), (1, 0)], "B": [(3, 3), (4, 2)]}), 2, 1, -7)


def homework():
    remove = kit.step(
        "One far point",
        "Least squares pays for the square of each residual.",
        OUTLIER,
        kit.at_least(
            "r-squared", 0.95, "Remove the outlier.", solution=delete_points(OUTLIER, np.array([11]))
        ),
        allow=["points.remove"],
        max_points=1,
        questions=[
            kit.choice(
                "What will the slope do?",
                kit.wrong("Rise", "SECRET feedback"),
                kit.right("Fall"),
                guess_first=True,
                hints=["Where is the far point?"],
                explanation="SECRET explanation",
            ),
            kit.free_text("When is that honest?", explanation="SECRET model answer"),
        ],
    )
    cut = kit.step(
        "The threshold",
        "Move it.",
        FIFTEEN,
        kit.at_most("errors", 0, "Make no error.", solution=replace(FIFTEEN, threshold=1.6)),
        allow=["threshold"],
        questions=[kit.number("How far is it from 1.5 to $1.6$?", 0.1234, 0.03)],
    )
    update = kit.step(
        "One update",
        "Add the point (3, 2) to the weights.",
        BY_HAND,
        kit.task(
            "Type the new line.",
            kit.goal("weight-1", "equal to", 5, hidden=True),
            kit.goal("intercept", "equal to", -6, tolerance=0.01, hidden=True),
            solution=kit.by_hand(BY_HAND, 5, 3, -6),
            explanation="SECRET sum",
        ),
        allow=["my_line"],
    )
    return Project((remove, cut, update), "Week 3", recap="SECRET recap")


def done_honestly(name="Student 1"):
    answers = [("Fall", "If it is a typing error."), ("0.1",), ()]
    steps = zip(student_copy(homework()).steps, homework().steps, answers, strict=True)
    done = (replace(step, attempt=key.task.solution, answers=given) for step, key, given in steps)
    return replace(student_copy(homework()), steps=tuple(done), student=name)


def with_step(project, place, **changes):
    steps = list(project.steps)
    steps[place] = replace(steps[place], **changes)
    return replace(project, steps=tuple(steps))
