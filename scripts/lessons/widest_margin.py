from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.analysis.result import analyse
from linviz.scene.project import Step
from linviz.scene.scene import Scene
from scripts.lessons import kit
from scripts.lessons.kit import at_least, at_most, by_hand, fit_of, locked, measure, step

_A = [(-2.0, 2.0), (0.0, 1.0), (-1.0, -1.0), (2.0, -2.0), (-3.0, 0.0), (0.0, -2.5)]
_B = [(4.0, 4.0), (0.0, 5.0), (2.0, 3.0), (5.0, 0.0), (5.0, 2.5), (2.5, 5.0)]


def _scene(*more_of_b: tuple[float, float]) -> Scene:
    scene = kit.classes({"A": _A, "B": [*_B, *more_of_b]}).with_settings(model="perceptron")
    return kit.within(scene, (-4.5, 6.5), (-3.5, 6.5))


def steps() -> Iterator[Step]:
    yield from _perceptron()
    yield from _margins()


def _perceptron() -> Iterator[Step]:
    twelve = _scene()
    before = by_hand(twelve, 0, 3, -7).with_display(weight_vector=True)
    evaluation = analyse(before).evaluation
    assert evaluation is not None
    assert np.array([*_A, *_B])[evaluation.wrong].tolist() == [[5, 0]]
    yield step(
        "Learn from one mistake",
        r"""The **perceptron** has one rule. Let $y = +1$ for B and $y = -1$ for A, and visit the points in
        turn. If a point has $y \cdot z \le 0$, it is wrong or on the line: add $y \cdot x$ to $w$, and add
        $y$ to $b$. Otherwise do nothing. Here $w = (0, 3)$ and $b = -7$, and the ringed point, a B at
        $(5, 0)$, is wrong.""",
        locked(before),
        at_most("my-errors", 0, "Make the update yourself: type the new w₁, w₂ and b under My line."),
        "my line",
    )

    once = twelve.with_settings(epochs=1)
    yield step(
        "Repeat until nothing is wrong",
        r"""An update helps the point that caused it, and may spoil others, so one pass, or **epoch**, is
        often not enough. But if some line separates the classes, the perceptron is certain to find one in a
        finite number of updates, and then it stops. The play button replays the run from zero, and marks the
        point behind each update.""",
        locked(kit.beside(once, "training")),
        at_most("errors", 0, "Under Training, raise Epochs until no point is wrong. Then play the run."),
        "training",
    )

    assert analyse(_scene((-1.5, 0.0))).status == "stopped"
    yield step(
        "It needs a gap",
        rf"""Here the perceptron settles after {measure("steps-to-settle", twelve):.0f} updates. The wider the
        gap between the classes, compared with the points' distance from the origin, the sooner it is sure to
        finish. If no line separates them, some point is always wrong, and the line is pushed to and fro for
        ever. linviz then stops after the last epoch, and shows the best line it passed.""",
        twelve,
        at_least("errors", 1, "Drag a B point into the middle of the A points, and read what Result says."),
    )


def _margins() -> Iterator[Step]:
    twelve = _scene()
    hard = twelve.with_settings(model="svm", cost=1000.0)
    widest, found = measure("smallest-distance", hard), fit_of(twelve)
    assert np.isclose(widest, 1 / measure("weight-length", hard))
    yield step(
        "Not all perfect lines are equal",
        rf"""The perceptron stops at the first line that works, however close it shaves a point. This is the
        one it found. Its **margin**, the distance to the nearest point, is only
        {measure("smallest-distance", twelve):.2f}, so a new point a little different from that one could land
        on the wrong side. A line down the middle of the gap leaves more room for error.""",
        locked(
            kit.within(by_hand(twelve, *found.weights, found.intercept), (-12, 7), (-3.5, 6.5))
        ).with_display(distances=True),
        at_least(
            "my-margin",
            kit.rounded_down(0.85 * widest),
            "Drag the line and its handles to make the smallest distance as large as you can.",
        ),
        "my line",
    )

    yield step(
        "The widest margin",
        rf"""The **support vector machine** finds the widest margin, here {widest:.2f}. Scale the score so
        that the nearest points have $y \cdot z = 1$, on the dashed lines. The margin is then $1/\|w\|$, so
        the widest belongs to the shortest $w$. The boxed points are the **support vectors**. They alone hold
        the line: the others can go anywhere behind their dashed line and change nothing.""",
        hard,
        at_least(
            "smallest-distance",
            kit.rounded_up(1.1 * widest),
            "Move an unboxed point a little. Then drag the boxed A point well away from the line.",
        ),
    )

    stray = replace(_scene((0.4, 1.4)), settings=hard.settings)
    yield step(
        "A soft margin",
        rf"""One stray B has squeezed the margin to {measure("smallest-distance", stray):.2f}. So let points
        into the margin, at a price: minimise $\frac{{1}}{{2}} \|w\|^2 + C \sum \max(0, 1 - y \cdot z)$. The
        second part is the **hinge loss**. A large $C$ tolerates almost nothing. A small $C$ buys a wider
        margin, resting on more points, and unlike the perceptron it has an answer even when the classes
        overlap.""",
        locked(stray),
        at_most(
            "weight-length",
            0.5,
            "Under Penalty, lower C until the margin is 2 or more, so that w is at most 0.5 long.",
        ),
        "shape",
    )
