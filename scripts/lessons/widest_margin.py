"""Lesson 9: the perceptron, the margin, and the support vector machine."""

from collections.abc import Iterator

import numpy as np

from linviz.analysis.result import analyse
from linviz.scene.edits import move_points
from linviz.scene.project import Step
from linviz.scene.scene import Scene
from scripts.lessons import kit
from scripts.lessons.kit import (
    at_least,
    beside,
    by_hand,
    choice,
    fit_of,
    goal,
    locked,
    measure,
    number,
    right,
    step,
    task,
    wrong,
)

RECAP = r"""
The **perceptron** corrects one mistake at a time. It settles only if the classes are **linearly separable**,
and then on the first hyperplane that works.

The **support vector machine** finds the widest **margin**, $1/\|w\|$ to each side. Only its **support
vectors** hold it in place.

A **soft margin** lets points in, at a price $C$ for each unit of **hinge loss**.
"""

_A = [(-2.0, 2.0), (0.0, 1.0), (-1.0, -1.0), (2.0, -2.0), (-3.0, 0.0), (0.0, -2.5)]
_B = [(4.0, 4.0), (0.0, 5.0), (2.0, 3.0), (5.0, 0.0), (5.5, 4.0), (2.5, 5.0)]


def _twelve() -> Scene:
    scene = kit.classes({"A": _A, "B": _B}).with_settings(model="perceptron")
    return kit.within(scene, (-4.5, 6.5), (-3.5, 6.5))


def moved(scene: Scene, point: tuple[float, float], to: tuple[float, float]) -> Scene:
    """With one of the twelve points dragged to another place."""
    return move_points(scene, np.array([[*_A, *_B].index(point)]), to[0] - point[0], to[1] - point[1])


def steps() -> Iterator[Step]:
    yield from _perceptron()
    yield from _margins()


def _perceptron() -> Iterator[Step]:
    twelve = _twelve()
    before = locked(by_hand(twelve, 0, 3, -7).with_display(weight_vector=True))
    after = by_hand(before, 5, 3, -6)
    evaluation = analyse(before).evaluation
    assert evaluation is not None
    assert np.array([*_A, *_B])[evaluation.wrong].tolist() == [[5, 0]]
    assert measure("my-errors", after) == 0
    yield step(
        "Learn from one mistake",
        r"""The score is $z = w \cdot x + b$, and $z = 0$ is a **hyperplane**: here, a line. Let $y = +1$ for
        [B]{class:B} and $-1$ for [A]{class:A}. Where a point has $y z \le 0$, the **perceptron** adds $y x$
        to $w$, and $y$ to $b$.

        Now $w = (0, 3)$ and $b = -7$. The ringed B at $(5, 0)$ is wrong.""",
        before,
        task(
            "Make that one update: type the new w₁, w₂ and b.",
            goal("weight-1", "equal to", 5, tolerance=0.01, hidden=True),
            goal("weight-2", "equal to", 3, tolerance=0.01, hidden=True),
            goal("intercept", "equal to", -6, tolerance=0.01, hidden=True),
            hints=["The point is a B, so $y = +1$.", "Add $(5, 0)$ to $w$, and 1 to $b$."],
            solution=after,
            explanation="$w = (5, 3)$ and $b = -6$. The point's score has gone from $-7$ to $19$.",
        ),
        allow=["my_line"],
    )

    once = locked(beside(twelve.with_settings(epochs=1), "training"))
    assert [measure("errors", once.with_settings(epochs=epochs)) for epochs in (2, 3)] == [1, 0]
    yield step(
        "Repeat until nothing is wrong",
        """The perceptron starts from zero and visits the points in turn. One pass over them is an **epoch**.
        The play button replays the run, and marks the point behind each update.""",
        once,
        task(
            "Type the fewest Epochs that leave no point wrong.",
            goal("errors", "at most", 0),
            goal("epochs", "equal to", 3, hidden=True),
            hints=["Go up one at a time."],
            solution=once.with_settings(epochs=3),
            explanation=f"""It settles after {measure("steps-to-settle", twelve):.0f} updates. If some
            hyperplane parts the classes, they are **linearly separable**, and the perceptron is sure to
            settle.""",
        ),
        allow=["settings.epochs"],
        questions=[
            choice(
                "What is certain after an update?",
                wrong(
                    "Its point is now right",
                    "The step ignores how wrong the point is. One that is far wrong can stay so.",
                ),
                wrong("Fewer points are wrong", "The rule looks at one point, and can spoil others."),
                right("Its point's $y z$ has risen"),
                guess_first=True,
                hints=["Put the new $w$ and $b$ into that point's $y z$."],
                explanation=r"It rises by $\|x\|^2 + 1$. That need not take it above 0.",
            )
        ],
    )

    watched = beside(twelve.with_settings(epochs=100), "training")
    mixed = moved(watched, (2.0, 3.0), to=(-1.5, 0.0))
    assert analyse(mixed).status == "stopped"
    yield step(
        "It needs a gap",
        """These classes are separable, and the count of mistakes falls to 0. The narrower the gap between
        them, the longer that can take. This run may last 100 epochs.""",
        watched,
        at_least(
            "errors",
            1,
            "Drag one point to where the perceptron fails to part the classes.",
            hints=["Put a [B]{class:B} in the middle of the [A]{class:A} points."],
            solution=mixed,
            explanation="""linviz stops after the last epoch, and shows the best line that it passed. That
            alone does not tell a very narrow gap from none.""",
        ),
        allow=["points.move"],
        max_points=1,
        questions=[
            choice(
                "If no line parts the classes, the rule…",
                wrong(
                    "settles on the fewest mistakes",
                    "It never counts mistakes. Any one of them moves the line.",
                ),
                right("updates for ever"),
                wrong("stops after one pass", "It stops only after a pass with no update."),
                guess_first=True,
                hints=["When does the rule leave the weights alone?"],
                explanation=r"Some point always has $y z \le 0$, so the line is pushed to and fro.",
            )
        ],
    )


def _margins() -> Iterator[Step]:
    twelve = _twelve()
    hard = twelve.with_settings(model="svm", cost=1000.0).with_display(weight_vector=True)
    widest, found = measure("smallest-distance", hard), fit_of(twelve)
    assert np.isclose(widest, 1 / measure("weight-length", hard))
    mine = locked(by_hand(twelve, *found.weights, found.intercept)).with_display(distances=True)
    yield step(
        "Not all perfect lines are equal",
        f"""The perceptron stops at the first line that works, and [this]{{my-line}} is the one it found. Its
        **margin**, the distance to the nearest point, is only {measure("smallest-distance", twelve):.2f}. A
        new point close to that one could land on the wrong side.""",
        mine,
        at_least(
            "my-margin",
            kit.rounded_down(0.85 * widest),
            "Drag the line and its handles to widen the margin.",
            hints=["Slide it to the middle of the gap. Then turn it parallel to the row of nearest Bs."],
            solution=by_hand(mine, 1, 1, -3),
            explanation=f"The widest margin is {widest:.2f}. That line is equally far from both classes.",
        ),
        allow=["my_line"],
    )

    assert np.allclose(fit_of(moved(hard, (4.0, 4.0), to=(6.0, 6.0))).weights, fit_of(hard).weights)
    yield step(
        "The widest margin",
        rf"""The **support vector machine** scales the score so that the nearest points, which are boxed, have
        $y z = 1$. The margin is then $1/\|w\|$ to each side, here {widest:.2f}. So it seeks the shortest $w$
        that keeps every $y z \geq 1$.""",
        hard,
        at_least(
            "smallest-distance",
            kit.rounded_up(1.1 * widest),
            "Widen the margin by dragging just one point. Undo a drag that does not help.",
            hints=["Three boxed points hold one dashed line. How many hold the other?"],
            solution=moved(hard, (0.0, 1.0), to=(-1.0, 0.0)),
            explanation="""One A held its side alone. Move a boxed B away, and the other two still hold
            theirs.""",
        ),
        allow=["points.move"],
        max_points=1,
        questions=[
            choice(
                "Drag an unboxed point further from the line. The line will…",
                wrong("follow it", "Least squares would. Here only the nearest points count."),
                wrong("move away from it", "That point has $y z > 1$ already, and asks for nothing more."),
                right("stay where it is"),
                guess_first=True,
                hints=["Does the distance to the nearest point change?"],
                explanation="The boxed points, the **support vectors**, alone hold the line.",
            )
        ],
    )

    clouds = {"A": kit.cloud(5, 15, (-1, -0.5), 1.1), "B": [*kit.cloud(55, 15, (3, 3), 1.1), (0.4, 0.6)]}
    stray = locked(kit.classes(clouds).with_settings(model="svm", cost=10.0)).with_display(weight_vector=True)
    lengths = [
        measure("weight-length", stray.with_settings(cost=cost)) for cost in (10, 3, 1, 0.3, 0.1, 0.03)
    ]
    assert (np.diff(np.log(lengths)) < -0.1).all()
    yield step(
        "A soft margin",
        rf"""One stray [B]{{class:B}} squeezes the margin to {1 / lengths[0]:.2f}. A **soft margin** lets
        points in, at a price $C$. It minimises

        $$\|w\|^2 / 2 + C \, \sum \, \max(0, 1 - y z)$$

        Each term of the sum is a point's **hinge loss**.""",
        stray,
        task(
            "Change Cost C until the margin is about 2 to each side.",
            goal("weight-length", "equal to", 0.5, tolerance=0.05, hidden=True),
            hints=[
                r"The margin is $1/\|w\|$. What must the norm of $w$ be?",
                "Lower C to a little under 0.1.",
            ],
            solution=stray.with_settings(cost=0.08),
            explanation="""A lower $C$ gives up the stray point for a wider margin, which rests on more
            points. There is an answer even when the classes overlap.""",
        ),
        allow=["settings.cost"],
        show=["support-vectors"],
        questions=[
            number(
                "A point is on its own side, with $y z = 0.25$. What is its hinge loss?",
                0.75,
                0.005,
                hints=[r"Put it into $\max(0, 1 - y z)$."],
                explanation="It is classified rightly, but pays for being inside the margin.",
            )
        ],
    )
