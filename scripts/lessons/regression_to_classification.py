"""Lesson 1: least squares for a line, and then for a score with a threshold."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.scene.edits import add_points, move_points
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

RECAP = r"""**Least squares** picks the line with the least sum of squared residuals, and one formula finds
it: $\theta = (X^\top X)^{-1} X^\top y$.

Give it numbers that stand for classes, and it fits a **score**. A score and a **threshold** make a
classifier, whose boundary is a line.

A perfect record on the points that you fitted is no promise about the next one."""


def steps() -> Iterator[Step]:
    classifier = kit.within(replace(kit.sample("Fifteen points"), threshold=None), (-1.5, 7.5), (-0.5, 8))
    regression = classifier.with_settings(model="regression")
    yield from _regression(regression)
    yield from _score(regression, classifier)
    yield from _threshold(classifier)


def _regression(regression: Scene) -> Iterator[Step]:
    line = fit_of(regression)
    start = locked(by_hand(regression, 0.3, 2.5).with_display(squares=True))
    least = 15 * measure("rmse", regression) ** 2
    yield step(
        "A line through fifteen points",
        r"""To predict X2 from X1, draw [a line]{my-line}, $\hat y = wx + b$. It misses each point by a
        vertical gap, the **residual**. Each [square]{accent} has one residual as its side, so their total
        area stands for the **squared error**, $\sum (\hat y - y)^2$.""",
        start,
        at_most(
            "my-squared-error",
            kit.rounded_up(2 * least, 1),
            "Drag the line's two handles to shrink the squares.",
            hints=["Start with the largest square. Then run the line through the middle of each group."],
            solution=by_hand(start, 1, 0.7),
            explanation=f"No line leaves less than {least:.2f}. The next step finds the one that does.",
        ),
        allow=["my_line"],
        questions=[
            number(
                "One point misses by 3. How many points that miss by 1 would add as much squared error?",
                9,
                0,
                hints=["Compare the areas of their squares."],
                explanation="$3^2 = 9$. Squaring makes one large miss cost more than several small ones.",
            )
        ],
    )

    yield step(
        "One formula finds the best",
        rf"""**Linear regression** needs no dragging. Put a row $(x, 1)$ for each point in a matrix $X$, and
        the heights in a column $y$. The best $\theta = (w, b)$ is

        $$\theta = (X^\top X)^{{-1}} X^\top y$$

        Here that gives slope {line.weights[0]:.3f} and intercept {line.intercept:.3f}. The page on the
        right has the working, which the next lesson explains.""",
        locked(kit.beside(regression, "maths")),
        questions=[
            number(
                "What X2 does [the line]{line} predict where X1 is 4?",
                at_four := line.decision_function([4])[0],
                0.04,
                hints=[r"Put $x = 4$ into $\hat y = wx + b$."],
                explanation=rf"${line.weights[0]:.3f} \times 4 + {line.intercept:.3f} = {at_four:.2f}$.",
            ),
            choice(
                r"With 1,000 points in place of 15, how large would $X^\top X$ be?",
                wrong("1,000 × 1,000", r"That is $X X^\top$. In $X^\top X$ the points are summed over."),
                wrong("1,000 × 2", r"That is $X$ itself, and $X^\top$ is 2 × 1,000."),
                right("2 × 2"),
                hints=[r"Find $X^\top X$ on the page. What do its rows stand for?"],
                explanation="It has a row and a column for each unknown. More points only change its sums.",
            ),
        ],
    )

    lowered = move_points(regression, np.array([regression.data["X1"].values.argmax()]), 0, -6)
    assert fit_of(lowered).intercept > line.intercept
    yield step(
        "Every point has a say",
        """The formula is worked out again whenever a point moves. Each point pulls [the line]{line} towards
        itself, and the longer its residual, the harder it pulls.""",
        regression,
        at_most(
            "slope",
            0.7,
            "Move one point until the slope is 0.7 or less.",
            hints=["A point at the end of the line has the most leverage. Try the top right one."],
            solution=lowered,
            explanation="One point in fifteen was enough. Least squares gives way to a long residual.",
        ),
        allow=["points.move"],
        max_points=1,
        questions=[
            choice(
                "If the top right point drops straight down, the left end of the line will…",
                wrong("drop too", "The other points hold the middle, so the line tips like a seesaw."),
                right("rise"),
                wrong("stay where it is", "Nothing pins that end. Both the slope and the intercept change."),
                guess_first=True,
                hints=["The fitted line always passes through the mean of the points."],
                explanation="The mean drops a little, but the line turns about it, and its left end rises.",
            )
        ],
    )


def _score(regression: Scene, classifier: Scene) -> Iterator[Step]:
    yield step(
        "Predict the category instead",
        r"""Each point is also of category [1]{class:1} or [2]{class:2}. Those are numbers, so why not regress
        on them? Take both measurements as inputs and the category as the **target**:

        $$z = w_1 x_1 + w_2 x_2 + b$$

        The **score** $z$ should come out near 1 or near 2. The formula for $\theta$ is unchanged.""",
        locked(regression),
        at_most(
            "errors",
            1,
            "Set Model to Least-squares classifier.",
            hints=["The Model list is just below."],
            solution=locked(regression).with_settings(model="least-squares"),
            explanation="The line no longer follows the points. It is a boundary that passes between them.",
        ),
        allow=["settings.model.least-squares"],
        questions=[
            number(
                "How many columns does $X$ have now?",
                3,
                0,
                hints=["There is one for each unknown in the score."],
                explanation="Each row is $(x_1, x_2, 1)$. The category is not in $X$: it is $y$.",
            )
        ],
    )

    plane, solid = fit_of(classifier), locked(kit.beside(classifier, "3d"))
    (w1, w2), b = plane.weights, plane.intercept
    yield step(
        "The fit is a plane",
        rf"""Lift each point to the height of its category. The fit is a tilted plane that passes near them:

        $$z = {w1:.3f} x_1 {w2:+.3f} x_2 {b:+.3f}$$

        To get a yes or no, cut it with a level plane at a **threshold**, here 1.5. The two planes meet in a
        line.""",
        solid,
        at_least(
            "elevation",
            70,
            "Drag in the 3D view until you look down on it from above.",
            hints=["Drag downwards."],
            solution=solid.with_display(turn=(85.0, -90.0)),
            explanation="Seen from above, the line where the planes meet is [the boundary]{line}.",
        ),
        allow=["display.turn"],
        questions=[
            number(
                "What is the score of a point at $x_1 = 3$, $x_2 = 2$?",
                score := plane.decision_function([[3, 2]])[0],
                0.03,
                hints=["Put both numbers into the plane's equation."],
                explanation=f"It is {score:.2f}. That is above 1.5, so category 2 is predicted.",
            )
        ],
    )


def _threshold(classifier: Scene) -> Iterator[Step]:
    plane, raised = fit_of(classifier), replace(classifier, threshold=1.6)
    (w1, w2), b = plane.weights, plane.intercept
    score = plane.decision_function([[classifier.data[name].values[9] for name in ("X1", "X2")]])[0]
    assert 1.5 < score < 1.6
    assert (measure("errors", classifier), measure("errors", raised)) == (1, 0)
    yield step(
        "Choose where to cut",
        rf"""Category [2]{{class:2}} is predicted when the score reaches the threshold. Halfway, 1.5, makes
        one error: the ringed point is a [1]{{class:1}} that scores {score:.3f}. Least squares brought the
        scores near their targets. It never counted errors.""",
        locked(kit.beside(classifier, "scores")),
        at_most(
            "errors",
            0,
            "Move the threshold until no point is wrong.",
            hints=[f"It must be above {score:.3f}, but no higher than the lowest score of a 2."],
            solution=locked(kit.beside(raised, "scores")),
            explanation="The weights are as they were. Only the cut moved, into the gap between the scores.",
        ),
        allow=["threshold"],
        questions=[
            choice(
                "When the threshold rises, the boundary will…",
                wrong("turn", "Its direction comes from $w_1$ and $w_2$, and the threshold changes neither."),
                wrong("slide towards the 1s", "A higher threshold makes 2 harder to reach, not easier."),
                right("slide towards the 2s"),
                guess_first=True,
                hints=["On which side of the boundary are the scores higher?"],
                explanation="Points of equal score lie on parallel lines, and the threshold picks one.",
            )
        ],
    )

    frozen, new_score = by_hand(raised, w1, w2, b), plane.decision_function([[2.5, 1.5]])[0]
    assert new_score > 1.6
    yield step(
        "The next point",
        rf"""A threshold of 1.6 makes no errors. Its boundary is where $z = 1.6$:

        $$x_2 = {-w1 / w2:.3f} x_1 {(1.6 - b) / w2:+.3f}$$

        But we chose the weights and the cut by looking at these very points. Here [the line]{{my-line}} is
        frozen, as a classifier is once it is in use, so a new point cannot move it.""",
        frozen,
        task(
            "Click to add one point of category 1 that the frozen line gets wrong.",
            goal("false-positives", "at least", 1),
            hints=["Put it on the side where 2 is predicted."],
            solution=add_points(frozen, [2.9], [2.7], 0),
            explanation="""A 1 only a little beyond the others is enough. Judge a classifier on points that
            had no part in making it.""",
        ),
        allow=["points.add"],
        max_points=1,
        questions=[
            choice(
                "A new point arrives at $x_1 = 2.5$, $x_2 = 1.5$. What can you say?",
                wrong("1 is predicted", f"Its score is {new_score:.2f}, which is above the threshold."),
                right("2 is predicted"),
                wrong("It must be a 2", "The line only predicts. The point's true category may be either."),
                hints=["Find the place in the plot. Which side of the line is it on?"],
                explanation=f"It scores {new_score:.2f}. Whether that is right, only its label can tell.",
            )
        ],
    )
