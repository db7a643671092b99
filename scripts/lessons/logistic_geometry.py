"""Lesson 4: from signed distances to the log-likelihood."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.analysis.pins import pin_of
from linviz.analysis.result import analyse
from linviz.analysis.views.scores import ScoresCalculator
from linviz.scene.edits import change_points
from linviz.scene.project import Step
from linviz.scene.scene import Scene
from scripts.lessons import kit
from scripts.lessons.kit import (
    at_least,
    at_most,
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

RECAP = r"""The weights $w$ stand at right angles to a **hyperplane**. With $y = \pm 1$, a point is right when
its signed distance $y \cdot d$ is positive.

For nearly **separable** classes we tried three sums. One outlier ruins $\sum y \cdot d$. The sigmoid caps its
say, but $\sum \sigma(y \cdot d)$ can have several peaks.

The **log-likelihood** $\sum \ln \sigma(y \cdot z)$ has no false peak. It all but ignores far points that are
right, while far points that are wrong still pull."""

_NEGATIVE = [(-1.0, 2.0), (-2.0, 0.5), (-1.0, -1.0), (-2.5, -2.0), (-1.5, -3.0)]
_POSITIVE = [(1.0, -2.0), (2.5, -0.5), (1.4, 1.2), (3.0, 1.6), (1.9, 3.0)]
_OUTLIER = (-17.0, 9.0)
_THROUGH_THE_ORIGIN = goal("intercept", "equal to", 0, tolerance=0)


def _scene(negative: object, positive: object) -> Scene:
    return kit.classes({"A": np.array(negative), "B": np.array(positive)}).with_settings(intercept=False)


def _turned(scene: Scene, degrees: float) -> Scene:
    """With My line's w of length 1, at this angle."""
    return by_hand(scene, np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 0)


def _moved(scene: Scene, row: int, x: float, y: float) -> Scene:
    return change_points(scene, np.array([row]), [x], [y])


def _peaks(scene: Scene) -> list[tuple[float, float]]:
    """The angle and the height of each peak of Σ σ(y·d), the highest first."""
    curve = ScoresCalculator().run(analyse(_turned(scene, 0).with_display(scores_mode="angle")))
    assert not isinstance(curve, str)
    return sorted(curve.peaks, key=lambda peak: -peak[1])


def steps() -> Iterator[Step]:
    ten = kit.within(_scene(_NEGATIVE, _POSITIVE), (-6, 5), (-4.5, 4.5)).with_display(weight_vector=True)
    yield from _distances(ten)
    yield from _plain_sum(ten.with_settings(model="signed-distance"))
    yield from _sigmoids()
    yield from _logarithm()


def _distances(ten: Scene) -> Iterator[Step]:
    yield step(
        "A line is an arrow",
        r"""The points with $w \cdot x + b = 0$ form a **hyperplane**: with two features, [a line]{my-line}.
        The weight vector [w]{accent} stands at right angles to it, and points to the side where
        [B]{class:B} is predicted.

        These points lie around the origin, so we keep $b = 0$. Only the direction of $w$ is left to
        choose.""",
        locked(by_hand(ten, -1, 2, 0)),
        task(
            "Type w₁ and w₂ so that no point is wrong.",
            goal("my-errors", "at most", 0),
            _THROUGH_THE_ORIGIN,
            hints=["The arrow must point from A towards B. w₁ is its step to the right, and w₂ its step up."],
            solution=locked(by_hand(ten, 1, 0, 0)),
            explanation="Many directions work. Classes that a hyperplane parts are **linearly separable**.",
        ),
        allow=["my_line"],
        questions=[
            choice(
                "What happens if you replace $w$ by $-w$?",
                wrong("The line turns by 90°", r"Wherever $w \cdot x$ was 0, so is $-w \cdot x$."),
                right("The line stays, and its sides swap"),
                wrong("Nothing changes", "Every score changes its sign."),
                hints=["Which points score 0 before, and which after?"],
                explanation="The line alone is not a classifier. The arrow says which side is which.",
            )
        ],
    )

    tilted = by_hand(ten, 3, 4, 0).with_display(distances=True, mistakes=False)
    assert measure("false-negatives", tilted) == measure("false-positives", tilted) == 1
    yield step(
        "Signed distance",
        r"""A point lies at $d = w \cdot x / \|w\|$ from the line, positive where [w]{accent} points. In this
        lesson $y = +1$ for [B]{class:B} and $y = -1$ for [A]{class:A}, not 1 and 0.

        If $y$ and $d$ agree in sign (TP, TN), the point is right and $y \cdot d > 0$. If not (FN, FP),
        $y \cdot d < 0$. Each label gives $y \cdot d$.""",
        tilted,
        at_most(
            "my-errors",
            0,
            r"Move two points so that every $y \cdot d$ is positive.",
            hints=["Drag the FN point and the FP point across the line."],
            solution=_moved(_moved(tilted, 0, -3, 1.5), 5, 3, -1.5),
            explanation=r"One number, $y \cdot d$, says both whether a point is right and by how far.",
        ),
        allow=["points.move"],
        max_points=2,
        questions=[
            number(
                r"Here $w = (3, 4)$. What would $y \cdot d$ be for a point of A at $(2, 1)$?",
                -2,
                0.01,
                hints=[r"$\|w\| = \sqrt{3^2 + 4^2} = 5$.", "Find $d$, then multiply by A's $y$."],
                explanation=r"$d = (6 + 4)/5 = 2$ and $y = -1$, so $y \cdot d = -2$: a false positive.",
            )
        ],
    )


def _plain_sum(summed: Scene) -> Iterator[Step]:
    assert measure("errors", summed) == 0
    start = locked(_turned(summed, 75).with_display(distances=True, mistakes=False))
    best = by_hand(start, *fit_of(summed).weights, 0)
    yield step(
        "Add the distances up",
        r"""Assume that the classes are **nearly linearly separable**: some line gets all but a few points
        right. To find it, we want each $y \cdot d$ large and positive. A first idea is to maximise their sum,
        $\sum y \cdot d$.""",
        start,
        task(
            "Drag a handle to turn the line until the sum is nearly as large as it can be.",
            goal("my-distance-sum", "at least", kit.rounded_down(0.98 * measure("my-distance-sum", best), 3)),
            _THROUGH_THE_ORIGIN,
            hints=["Turn it clockwise, until $w$ points from the middle of A to the middle of B."],
            solution=best,
            explanation=r"The sum is $w \cdot \sum y\,x / \|w\|$, so the best $w$ points along $\sum y\,x$.",
        ),
        allow=["my_line"],
        questions=[
            choice(
                "Each class has five points. If the line could slide one unit along $w$, the sum would…",
                wrong("rise", "Each A gains 1, but each B loses 1."),
                wrong("fall", "Each B loses 1, but each A gains 1."),
                right("stay the same"),
                hints=[r"What happens to $y \cdot d$ for one A, and for one B?"],
                explanation="So the sum cannot tell a line between the classes from one far outside them.",
            )
        ],
    )

    wide = kit.within(summed, (-30, 10), (-12, 12))
    yield step(
        "One outlier ruins it",
        r"""[This line]{line} has the largest $\sum y \cdot d$, and gets all ten points right. We have zoomed
        out to make room for one **outlier**.""",
        wide,
        at_least(
            "errors",
            4,
            "Move one point until at least four are wrong.",
            hints=["Drag a point of [B]{class:B} far to the left."],
            solution=_moved(wide, 9, -25, 3),
            explanation="A plain sum gives up any number of near points for one that is far enough away.",
        ),
        allow=["points.move"],
        max_points=1,
        questions=[
            number(
                "Nine points are each 2 units on their own side. How far on the wrong side must the tenth "
                "be to bring the sum to 0?",
                18,
                0,
                guess_first=True,
                hints=[r"Add up the nine values of $y \cdot d$."],
                explanation="At 18 units, one point cancels all nine. The sum counts distance, not errors.",
            )
        ],
    )


def _sigmoids() -> Iterator[Step]:
    spoilt = kit.within(_scene(_NEGATIVE, [*_POSITIVE, _OUTLIER]), (-19, 9), (-9, 15))
    spoilt = locked(kit.beside(spoilt, "scores", scores_mode="sigmoid", weight_vector=True))
    ruined, (angle, height) = fit_of(spoilt.with_settings(model="signed-distance")), _peaks(spoilt)[0]
    assert measure("my-errors", _turned(spoilt, angle)) == 1
    yield step(
        "Cap each point's say",
        r"""An outlier has ruined [this line]{my-line}. Now pass each $y \cdot d$ through the **sigmoid**,
        $\sigma(t) = 1/(1 + e^{-t})$, before adding. On its curve, a point far on its own side earns almost 1,
        and a point far on the wrong side almost 0.""",
        by_hand(spoilt, *ruined.weights, 0),
        task(
            r"Turn the line until $\sum \sigma(y \cdot d)$ is near its highest.",
            goal("my-sigmoid-sum", "at least", kit.rounded_down(0.96 * height)),
            goal("my-errors", "at most", 1),
            _THROUGH_THE_ORIGIN,
            hints=["Let the outlier go. Turn the line clockwise until it parts the two near groups."],
            solution=_turned(spoilt, angle),
            explanation="Giving up the outlier costs at most 1, and the ten near points gain more than that.",
        ),
        allow=["my_line"],
        show=["my-distance-sum"],
        questions=[
            choice(
                "A point is 15 units on the wrong side. If it moves out to 150, the sum will…",
                right("hardly change"),
                wrong(
                    "fall by about 1", r"$\sigma(-15)$ is almost 0 already, and $\sigma$ is never negative."
                ),
                wrong("fall by 135", "That is the plain sum. The sigmoid is flat out there."),
                hints=["Follow the curve to the left."],
                explanation="However far it goes, it has nothing left to lose.",
            )
        ],
    )

    arms = [(0, 3), (120, 2), (240, 1)]  # the direction of each group of B, and its size
    angles = np.radians([degrees + 7 * (k - (size - 1) / 2) for degrees, size in arms for k in range(size)])
    ring = (10 * np.column_stack([np.cos(angles), np.sin(angles)])).round(2)
    star = kit.within(_scene(-ring, ring), (-13, 13), (-13, 13))
    star = locked(kit.beside(star, "scores", scores_mode="angle", weight_vector=True))
    (summit, highest), (foothill, lower), _ = _peaks(star)
    yield step(
        "But the sum has several peaks",
        rf"""The cap has a price. The sigmoid bends both ways, so the sum need not be **concave**. For
        these awkward points, the graph shows it at every angle of [w]{{accent}}. [This line]{{my-line}}
        stands on a **local maximum**, at {lower:.1f}.""",
        _turned(star, foothill),
        task(
            "Turn the line to the highest peak, by a handle or by dragging in the graph.",
            goal("my-sigmoid-sum", "at least", round(highest - 0.5, 1)),
            _THROUGH_THE_ORIGIN,
            hints=[f"Turn it anticlockwise through the valley, until $w$ is at about {summit:.0f}°."],
            solution=_turned(star, summit),
            explanation=f"To reach {highest:.1f} you first had to make the sum worse.",
        ),
        allow=["my_line"],
        questions=[
            choice(
                "A method that only takes small steps uphill starts here. Where does it end?",
                wrong("On the highest peak", "It would have to cross a valley, and it never goes down."),
                right("Where it is"),
                wrong("On the lowest peak", "That too is across a valley."),
                guess_first=True,
                hints=["In the graph, which way is uphill from the ring?"],
                explanation="The gradient is zero on every peak, so the answer depends on where you start.",
            )
        ],
    )


def _turn_between(one: Scene, other: Scene) -> float:
    first, second = (complex(*fit_of(scene).weights) for scene in (one, other))
    return abs(float(np.angle(second / first, deg=True)))


def _logarithm() -> Iterator[Step]:
    negative = [*_NEGATIVE, (0.6, 0.0), (-0.6, -2.0), (-0.5, 1.0)]
    positive = [*_POSITIVE, (-0.6, 0.0), (0.6, 2.0), (0.5, -1.0), (4.0, 0.0)]
    near = kit.within(_scene(negative, positive), (-16, 16), (-9, 17))
    assert analyse(near).status == "ok"
    near = replace(near, pins=(replace(pin_of(analyse(near)), title="Before"),))
    near, last = kit.beside(near, "scores", scores_mode="log-sigmoid"), len(near.data) - 1
    far_right, far_wrong = _moved(near, last, 14, 0), _moved(near, last, -14, 8)
    assert _turn_between(near, far_right) < 0.5
    yield step(
        "Take the logarithm",
        r"""Let $w$ have any length, write $z = w \cdot x$, and maximise

        $$\sum \ln \sigma(y \cdot z)$$

        This is the **log-likelihood** of **logistic regression**: minus the log loss, written for
        $y = \pm 1$. The curve bends one way only, so the sum is concave in $w$: it has no false peak.

        [The line]{line} has the largest sum. If it moves, [a dashed copy]{pin} stays behind.""",
        near,
        task(
            "Drag the rightmost [B]{class:B} out to $x_1 = 14$. Does [the line]{line} leave [its copy]{pin}?",
            goal("largest-distance", "at least", 12),
            goal("weight-1", "equal to", round(measure("weight-1", near), 2), tolerance=0.05),
            hints=["Keep it on B's side, and at about the same height."],
            solution=far_right,
            explanation="The two lines stay as good as one.",
        ),
        allow=["points.move"],
        max_points=1,
        questions=[
            choice(
                "If the rightmost point moves much farther right, the line will…",
                wrong("swing to face it", r"A plain sum would reward that, but $\ln \sigma$ never passes 0."),
                right("hardly move"),
                guess_first=True,
                hints=["Find it on the curve. How much could it still gain?"],
                explanation=r"Far on a point's own side $\ln \sigma$ is flat, and it hardly pulls.",
            )
        ],
    )

    assert _turn_between(near, far_wrong) > 30
    yield step(
        "The wrong side still pulls",
        r"""The logarithm took the cap off one side. To the left, $\ln \sigma$ does not level out as $\sigma$
        did. That is the price of a single peak.""",
        near,
        at_least(
            "errors",
            measure("errors", near) + 3,
            "Move one point so that [the line]{line} swings from [its copy]{pin}, and three more are wrong.",
            hints=["Drag the rightmost [B]{class:B} far to the left, and upwards."],
            solution=far_wrong,
            explanation="Logistic regression is not proof against outliers. One wrong label can turn it.",
        ),
        allow=["points.move"],
        max_points=1,
        questions=[
            number(
                r"About what is $\ln \sigma(y \cdot z)$ where $y \cdot z = -20$?",
                -20,
                0.5,
                guess_first=True,
                hints=["Read the curve at −3, −4 and −5, and carry on."],
                explanation=r"Far on the wrong side it is almost $y \cdot z$ itself, as in the plain sum.",
            )
        ],
    )
