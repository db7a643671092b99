"""Lesson 5: points that are too right, the masked class, and softmax."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.arrays import Floats
from linviz.scene.edits import add_points, delete_points, move_points
from linviz.scene.project import Step
from linviz.scene.scene import Scene
from scripts.lessons import kit
from scripts.lessons.kit import (
    at_most,
    choice,
    fit_of,
    goal,
    hidden_line,
    locked,
    measure,
    number,
    right,
    step,
    task,
    wrong,
)

RECAP = """Least squares asks each score to equal its target, which a classifier never needed.

So it punishes points for being **too right**, and can miss a line between **separable** classes. With three
classes in a row, it can **mask** the middle one.

Logistic regression keeps the straight scores and changes the loss. With **softmax** and **cross-entropy**, it
asks only that the right score be well above the others."""


def _two_clouds(*far: Floats) -> Scene:
    points = {"A": kit.cloud(1, 20, (-1, 1), 0.55), "B": np.vstack([kit.cloud(2, 20, (1, -1), 0.55), *far])}
    return kit.within(kit.classes(points).with_settings(model="least-squares"), (-5, 16), (-12, 10))


def steps() -> Iterator[Step]:
    yield from _too_right()
    yield from _masked()


def _too_right() -> Iterator[Step]:
    tidy = _two_clouds()
    assert measure("errors", tidy) == 0
    far, compared = kit.cloud(5, 8, (13, -9), 0.6), replace(tidy, compare=("logistic",))
    yield step(
        "Points that are too right",
        """[Least squares]{line} fits the target 0 to [A]{class:A} and 1 to [B]{class:B}, and cuts at 0.5. On
        two tidy clouds it does as well as [logistic regression]{compared}. Now give it some easy cases:
        points of B, far out on B's own side.""",
        compared,
        task(
            "Add points of B in the bottom right corner, until at least three points are wrong.",
            goal("errors", "at least", 3),
            goal("separable", "equal to", 1),
            hints=["Pick class B below, or use the right mouse button. It takes several points."],
            solution=add_points(compared, *far.T, 1),
            explanation="Easy points have made others wrong. Logistic regression still gets all right.",
        ),
        allow=["points.add"],
        questions=[
            choice(
                "The line would get those far points right already. When they are added, it will…",
                wrong("stay where it is", "Least squares does not ask if a score is right, but if it is 1."),
                right("move, and get near points wrong"),
                wrong("move, but keep all points right", "Nothing in the squared error guards the count."),
                guess_first=True,
                hints=["The score rises steadily towards the corner. What is their target?"],
                explanation="Their scores would be far above 1, so the whole fit tilts to bring them down.",
            )
        ],
    )

    spoilt = kit.beside(_two_clouds(far), "scores", scores_mode="loss")
    yield step(
        "Why they pull",
        rf"""The old fit would give the far points scores of about
        {fit_of(tidy).decision_function(far).mean():.0f}, where their target is 1.

        The graph plots each loss against $y \cdot z$, with targets and scores rescaled so that
        $y = \pm 1$. A point is right when $y \cdot z > 0$. Its squared loss is
        $\frac{{1}}{{2}} (1 - y \cdot z)^2$.""",
        spoilt,
        task(
            "Erase the points that cause the errors, so that the line turns back.",
            goal("errors", "at most", 0),
            goal("slope", "at least", 0.5),
            hints=["They are not the ones that are wrong. Rub out the far group."],
            solution=delete_points(spoilt, np.arange(len(tidy.data), len(spoilt.data))),
            explanation="The near points recover, although none of them has moved.",
        ),
        allow=["points.remove"],
        max_points=len(far),
        questions=[
            number(
                r"A point at $y \cdot z = 5$ is very right. At what other $y \cdot z$ is the squared loss as "
                "large?",
                -3,
                0,
                hints=["The parabola is symmetric about 1."],
                explanation="At −3, which is badly wrong. Both cost 8: overshooting is as dear as an error.",
            )
        ],
    )

    errors = measure("errors", spoilt)
    assert errors >= 3
    yield step(
        "Change the loss, not the data",
        f"""Throwing away good points is no cure. These classes are **linearly separable**, yet
        [least squares]{{line}} gets {errors:.0f} points wrong. The fault lies in the loss.""",
        locked(spoilt),
        at_most(
            "errors",
            0,
            "Set Model to Logistic regression, which uses the log loss.",
            hints=["The Model list is just below."],
            solution=locked(spoilt).with_settings(model="logistic"),
            explanation="The far points now cost next to nothing, so the near ones decide where the line is.",
        ),
        allow=["settings.model.logistic"],
        questions=[
            choice(
                r"To be safe from such points, what must a loss do as $y \cdot z$ grows?",
                wrong("Be least at 1 alone", "That is the squared loss. Past 1 it has to rise again."),
                wrong("Fall without limit", "Then a far point could always gain more, and would still pull."),
                right("Level off and never rise"),
                guess_first=True,
                hints=["A point pulls as hard as its loss is steep."],
                explanation="The log, hinge and perceptron losses all do. The squared loss climbs again.",
            )
        ],
    )


def _masked() -> Iterator[Step]:
    centres = {"A": (-3, -3), "B": (0, 0), "C": (3, 3)}
    clouds = {
        name: kit.cloud(seed, 25, centre, 0.5) for seed, (name, centre) in enumerate(centres.items(), 6)
    }
    in_a_row = kit.within(kit.classes(clouds).with_settings(model="least-squares"), (-7, 7), (-7, 7))
    errors = measure("errors", in_a_row)
    assert errors > 10
    yield step(
        "The masked middle class",
        """With three classes, least squares fits a score to each one-hot column, and the largest score wins.
        [A]{class:A}, [B]{class:B} and [C]{class:C} lie far apart, and two straight cuts would sort them.""",
        hidden_line(in_a_row),
        at_most(
            "errors",
            0,
            "Move one whole class so that no point is wrong.",
            hints=[
                "The trouble is that the classes lie in a row.",
                "With Select, drag a box around B. Then drag one of its points towards the top left corner.",
            ],
            solution=move_points(in_a_row, np.arange(25, 50), -3, 3),
            explanation="At the corners of a triangle, each class has a direction in which its score rises.",
        ),
        allow=["points.move"],
        max_points=25,
        questions=[
            choice(
                "How many of the 75 points will least squares get wrong?",
                wrong("None", "Two cuts would get none wrong, but it fits targets instead."),
                wrong("One or two", "It is not a matter of stray points: a whole class is in trouble."),
                right("More than ten"),
                guess_first=True,
                hints=["Can a plane be high over B, yet low over both A and C?"],
                explanation=f"It gets {errors:.0f} wrong. B is **masked** by its neighbours.",
            )
        ],
    )

    along = kit.classes({name: points[:, 0] for name, points in clouds.items()}, ["x₁"])
    along = locked(along.with_settings(model="least-squares").with_display(mistakes=False))
    assert np.allclose(fit_of(along).decision_function([-4, 4])[:, 1], 1 / 3, atol=0.06)
    bent = along.with_settings(degree=2)
    yield step(
        "Why the middle loses",
        """Look along the row, with one feature. The points are listed beneath the scores, a row for each
        class. The score of [A]{class:A} falls and that of [C]{class:C} rises. The targets of [B]{class:B}
        run 0, then 1, then 0 again.""",
        hidden_line(along),
        task(
            "Find the lowest Degree at which B wins the middle.",
            goal("errors", "at most", measure("errors", bent)),
            goal("degree", "equal to", 2, hidden=True),
            hints=["What is the simplest curve that can rise and then fall?"],
            solution=bent,
            explanation="A parabola can rise and fall. More classes in a row can need higher degrees still.",
        ),
        allow=["settings.degree"],
        questions=[
            number(
                "The best straight line through B's targets is nearly level. At about what height?",
                1 / 3,
                0.04,
                guess_first=True,
                hints=["The best level line is at the mean. What share of the targets are 1?"],
                explanation="At one third. The three scores add up to 1, so B wins in a sliver, if at all.",
            )
        ],
    )

    assert all(measure("errors", in_a_row.with_settings(model=name)) == 0 for name in ("logistic", "lda"))
    yield step(
        "Straight lines were never the problem",
        r"""Logistic regression keeps a straight score for each class, and turns the scores into probabilities
        by **softmax**:

        $$p_k = \frac{e^{z_k}}{\sum_j e^{z_j}}$$

        Its loss, the **cross-entropy**, is $-\ln p$ of the true class. That asks the right score to be well
        above the others, not to equal 1.""",
        locked(in_a_row),
        at_most(
            "errors",
            0,
            "Choose a model that finds [B]{class:B} with straight boundaries.",
            hints=["Set Model to Logistic regression."],
            solution=locked(in_a_row).with_settings(model="logistic"),
            explanation="""B's score can now stand above the others in the middle, while they rise steeply to
            each side. Linear discriminant analysis finds B too.""",
        ),
        allow=["settings.model.logistic", "settings.model.lda"],
        questions=[
            number(
                "A point scores 0 for A, 2 for B and 0 for C. What probability does softmax give B?",
                share := math.e**2 / (2 + math.e**2),
                0.015,
                hints=["$e^0 = 1$, and $e^2$ is about 7.39."],
                explanation=f"$7.39 / (1 + 7.39 + 1) = {share:.2f}$. Only the scores' differences matter.",
            )
        ],
    )
