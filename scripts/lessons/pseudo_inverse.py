"""Lesson 2: the normal equations, the pseudo-inverse, one-hot targets and the Bayes rule."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.arrays import Floats
from linviz.scene.edits import move_points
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
    hidden_line,
    locked,
    measure,
    number,
    right,
    step,
    task,
    wrong,
)

RECAP = r"""Squared error is a bowl. At its bottom the **gradient** is zero, which gives the **normal
equations**, $X^\top X \theta = X^\top y$. The **pseudo-inverse** solves them: $\theta = X^+ y$.

With **one-hot** targets each score estimates a class's **posterior**, and the largest wins. Two scores tie on
the line $ax + by + c = 0$.

For two equally common Gaussian classes with one covariance, that line tends to the **Bayes boundary**.
Otherwise it need not."""

_X, _Y = np.array([1.0, 2, 3, 4]), np.array([2.0, 3, 5, 4])
_FIRST_Y = np.array([2.0, 2, 5, 5])  # other points, whose best line does not give away the answer for _Y
_DESIGN = np.column_stack([_X, np.ones(4)])


def _matrix(values: Floats) -> str:
    rows = (" & ".join(f"{value:g}" for value in np.atleast_1d(row)) for row in values)
    return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"


def _four_points(y: Floats) -> Scene:
    return kit.within(kit.numbers(_X, y), (-0.5, 5.5), (-0.5, 7))


def _gaussians(**values: float) -> Scene:
    scene = kit.made_up("gaussians", seed=7, **values).with_settings(model="least-squares")
    scene = replace(scene, compare=("scikit-learn",)).with_display(bayes=True, mistakes=False)
    return kit.within(scene, (-6, 5), (-4.5, 8.5))


def steps() -> Iterator[Step]:
    yield from _bowl()
    yield _normal_equations()
    yield from _pseudo_inverse()
    yield from _one_hot()
    yield from _bayes()


def _bowl() -> Iterator[Step]:
    four = locked(_four_points(_FIRST_Y))
    w, b = fit_of(four).solution.parameters
    least = measure("my-squared-error", by_hand(four, w, b))
    bowl = kit.beside(by_hand(four, 0, 2).with_display(squares=True), "weights")
    yield step(
        "Squared error is a bowl",
        r"""The squared error $E = \sum (\hat y - y)^2$ of [a line]{my-line} $\hat y = wx + b$ depends on just
        two numbers, so we can map it. Each spot on the map is one choice of $w$ and $b$, and each contour
        joins lines of equal error. The number under the map is $E/(2n)$, for $n$ points.""",
        bowl,
        at_most(
            "my-squared-error",
            kit.rounded_up(1.35 * least),
            "Drag your line's marker on the map to the bottom of the bowl.",
            hints=["Head for the middle of the innermost contour."],
            solution=by_hand(bowl, w, b),
            explanation=f"The bowl has one lowest point, where $E = {least:g}$.",
        ),
        allow=["my_line"],
        questions=[
            choice(
                "Why are the contours long and slanted?",
                right("A larger $w$ can be offset by a smaller $b$"),
                wrong("Many lines are equally the best", "The valley's floor slopes too, down to one point."),
                wrong(
                    "The points are not on one line", "That lifts the bowl, but does not change its shape."
                ),
                hints=["Drag the marker along the valley, and watch the line."],
                explanation="Along the valley the line turns about the middle of the points, at little cost.",
            )
        ],
    )

    low, misses = by_hand(four, 0.5, 0.5), 0.5 * _X + 0.5 - _FIRST_Y
    yield step(
        "At the bottom, the gradient is zero",
        r"""Each term of $E$ is $(wx + b - y)^2$. By the chain rule, its derivative is twice the bracket,
        times $x$ for $w$ and times 1 for $b$:

        $$\partial E / \partial w = 2\,\sum (\hat y - y)\,x$$

        $$\partial E / \partial b = 2\,\sum (\hat y - y)$$

        These two are the **gradient**. At the bottom both are zero.""",
        low,
        task(
            r"Keep the slope at 0.5, and slide the line until $\partial E / \partial b$ is about zero.",
            goal("my-residual-sum", "at most", 0.3),
            goal("slope", "equal to", 0.5, tolerance=0.05),
            hints=["Drag the line by its middle, or type b. The residuals above and below must cancel."],
            solution=by_hand(low, 0.5, 0.5 - misses.mean()),
            explanation=f"""The residuals cancel when the line passes through the mean,
            ({_X.mean():g}, {_FIRST_Y.mean():g}). The other derivative settles the slope.""",
        ),
        allow=["my_line"],
        questions=[
            number(
                rf"""The line began with $\hat y - y$ = {", ".join(f"${miss:g}$" for miss in misses)} at
                $x$ = 1, 2, 3, 4. What was $\partial E / \partial w$?""",
                by_w := 2 * misses @ _X,
                0,
                hints=["Multiply each by its $x$, add them up, and double the sum."],
                explanation=f"It was ${by_w:g}$. A negative derivative says that a larger $w$ lowers $E$.",
            )
        ],
    )


def _normal_equations() -> Step:
    four = locked(_four_points(_Y))
    w, b = fit_of(four).solution.parameters
    gram, moments = _DESIGN.T @ _DESIGN, _DESIGN.T @ _Y
    assert np.allclose(np.linalg.solve(gram, moments), [w, b])
    first, second = (f"${g[0]:g}w + {g[1]:g}b = {m:g}$" for g, m in zip(gram, moments, strict=True))
    return step(
        "The normal equations",
        rf"""Give each point a row $(x, 1)$ of $X$, and let $\theta = (w, b)$. The gradient is then
        $2 X^\top (X\theta - y)$. Setting it to zero gives the **normal equations**,
        $X^\top X \theta = X^\top y$. For these four new points:

        $${_matrix(gram)} \begin{{bmatrix}} w \\ b \end{{bmatrix}} = {_matrix(moments)}$$""",
        by_hand(four, 0, 1),
        task(
            "Solve the two equations on paper, and type w₁ and b.",
            goal("weight-1", "equal to", round(w, 6), tolerance=0.005, hidden=True),
            goal("intercept", "equal to", round(b, 6), tolerance=0.005, hidden=True),
            hints=[f"They are {first} and {second}.", "Take three times the second from the first."],
            solution=by_hand(four, w, b),
            explanation=f"$w = {w:g}$ and $b = {b:g}$: the bottom of their bowl, found with no search.",
        ),
        allow=["my_line"],
    )


def _pseudo_inverse() -> Iterator[Step]:
    four = kit.beside(_four_points(_Y), "maths")
    row, raised = np.linalg.pinv(_DESIGN)[0], move_points(four, np.array([3]), 0, 2)
    before, after = measure("slope", four), measure("slope", raised)
    yield step(
        "The pseudo-inverse",
        rf"""$X$ is not square, so it has no inverse. Its **pseudo-inverse** $X^+$ does that job:
        $\theta = X^+ y$. If the columns of $X$ are independent, $X^+ = (X^\top X)^{{-1}} X^\top$.

        Here its first row, which gives $w$, is $({", ".join(f"{value:.1f}" for value in row)})$.""",
        four,
        task(
            "Check it: drag that point straight up to 6, and watch $X^+$ on the page.",
            goal("slope", "equal to", round(after, 6), tolerance=0.08),
            goal("intercept", "equal to", round(measure("intercept", raised), 6), tolerance=0.15),
            hints=["Move the rightmost point to (4, 6)."],
            solution=raised,
            explanation="$X^+$ depends on the $x$ values alone. Each weight is a weighted sum of the $y$s.",
        ),
        allow=["points.move"],
        max_points=1,
        questions=[
            number(
                f"The slope is {before:g}. What will it be if the last point's $y$ rises from 4 to 6?",
                after,
                0.005,
                guess_first=True,
                hints=["The last entry of the row multiplies the last $y$."],
                explanation=rf"It gains ${row[-1]:.1f} \times 2$, which makes {after:g}.",
            )
        ],
    )

    falling = locked(kit.beside(_four_points(_Y[::-1]), "maths"))
    without = falling.with_settings(intercept=False)
    assert fit_of(without).weights[0] > 0 > fit_of(falling).weights[0]
    yield step(
        "The column of ones",
        """Why does every row of $X$ end in 1? The weight of that constant column is the **intercept** $b$.
        Here the column has been taken away, and the points mostly fall from left to right.""",
        hidden_line(without),
        at_most(
            "rmse",
            kit.rounded_up(measure("rmse", falling), 1),
            r"Tick Intercept, and watch $X^\top X$ on the page.",
            hints=["The Intercept box is just below."],
            solution=falling,
            explanation=r"$X^\top X$ gains a row and a column, and the line is free to leave the origin.",
        ),
        allow=["settings.intercept"],
        questions=[
            choice(
                r"The best line $\hat y = wx$ will…",
                wrong("fall, as the points do", "It starts at the origin, so it would pass below them all."),
                wrong("be level", "A level line through the origin predicts 0 for every point."),
                right("climb"),
                guess_first=True,
                hints=["What does it predict at $x = 0$?"],
                explanation="It must pass through the origin, and can reach the points only by climbing.",
            )
        ],
    )


def _one_hot() -> Iterator[Step]:
    two = kit.classes({"A": kit.cloud(3, 12, (2, 2), 0.7), "B": kit.cloud(4, 12, (5, 4), 0.7)})
    two = locked(kit.within(two, (-1, 8), (-1, 8)).with_settings(model="least-squares"))
    one_hot = two.with_settings(targets="one-hot")
    single, both = fit_of(two).solution.parameters, fit_of(one_hot).solution.parameters
    assert np.allclose(both, [[0, 0, 1] - single, single])
    yield step(
        "One score for each class",
        """So far the target is 0 for [A]{class:A} and 1 for [B]{class:B}. **One-hot** targets give each class
        a column: $(1, 0)$ for A, $(0, 1)$ for B. One $X^+$ fits them all.

        Each score is then a rough estimate of a **posterior**, the probability of its class given $x$. The
        class with the largest true posterior is the least likely to be wrong, so the largest score wins.""",
        two,
        at_least(
            "scores",
            2,
            "Set Targets to One-hot, and watch the equation become two.",
            hints=["The Targets list is just below."],
            solution=one_hot,
            explanation="The boundary stays: B's score is the old one, and it beats A's when it passes 0.5.",
        ),
        allow=["settings.targets"],
        questions=[
            choice(
                "With five classes and an intercept, a point's five scores would…",
                wrong("each lie between 0 and 1", "A sloping plane leaves that range, far enough out."),
                right("add up to 1"),
                wrong("add up to 5", "Each point's targets are one 1 and four 0s."),
                hints=["Add up the columns of targets. How well can least squares fit that sum?"],
                explanation="""The targets add up to 1, which the intercept fits exactly. So do the scores,
                for any number of classes, although some of them may be negative.""",
            )
        ],
    )

    scores = [f"{w1:.3f} x {w2:+.3f} y {constant:+.3f}" for w1, w2, constant in both]
    a, b, c = both[1].round(3) - both[0].round(3)
    yield step(
        "From scores to a line",
        f"""Call the features $x$ (across) and $y$ (up). The fitted scores are

        $$z_A = {scores[0]}$$

        $$z_B = {scores[1]}$$

        The boundary is where they tie. Write $z_B - z_A = 0$ as $ax + by + c = 0$, and solve for $y$.""",
        hidden_line(one_hot),
        questions=[
            number(
                "What is the boundary's slope?",
                -a / b,
                0.05,
                guess_first=True,
                hints=["Subtract term by term to get $a$, $b$ and $c$.", "The slope is $-a/b$."],
                explanation=f"$a = {a:.3f}$ and $b = {b:.3f}$, so the slope is $-a/b = {-a / b:.2f}$.",
            ),
            number(
                "At what height does it cross $x = 0$?",
                -c / b,
                0.1,
                guess_first=True,
                hints=["With $x = 0$, what is left is $by + c = 0$."],
                explanation=f"""$c = {c:.3f}$, so $-c/b = {-c / b:.2f}$. The single score gives the same line:
                $z_B - 0.5 = 0$ is this equation halved.""",
            ),
        ],
    )


def _bayes() -> Iterator[Step]:
    assert all(measure("bayes-gap", _gaussians(n=count)) < 0.5 for count in (3000, 20_000))
    yield step(
        "How good can it get?",
        """These 20 points of [A]{class:A} and [B]{class:B} come from two known Gaussians, so the true
        posteriors are known. Picking the larger is the **Bayes rule**. No rule has a lower **true error**,
        the share of new points that it gets wrong.

        The classes are equally common and have equal covariances.""",
        hidden_line(_gaussians(n=20)),
        task(
            "Raise Points until [least squares]{line} all but meets the [Bayes boundary]{bayes}.",
            goal("bayes-gap", "at most", 0.5),
            goal("points", "at least", 1000),
            hints=["It takes thousands. Try 3,000."],
            solution=_gaussians(n=3000),
            explanation="""Under those two conditions, least squares tends to the Bayes boundary as the sample
            grows. So does [logistic regression]{compared}.""",
        ),
        allow=["generator.n"],
        questions=[
            choice(
                "Can a fitted line get fewer of these 20 points wrong than the Bayes rule?",
                right("Yes"),
                wrong("No", "The Bayes rule is best on new points. A fitted line has seen these ones."),
                guess_first=True,
                hints=["Which of the two has been shown these points?"],
                explanation="On these 20, both fitted lines get fewer wrong, yet have a higher true error.",
            )
        ],
    )

    for count in (1000, 20_000):
        rare = _gaussians(n=count, share=0.1)
        logistic = rare.with_settings(model="logistic", l2=1.0)
        assert measure("bayes-gap", rare) > 3 > 1 > measure("bayes-gap", logistic)
    yield step(
        "And where it misses",
        """If [A]{class:A} and [B]{class:B} differ in share or in covariance, more data may no longer bring
        [least squares]{line} to the [Bayes boundary]{bayes}. Compare it with
        [logistic regression]{compared}, the subject of the next lesson.""",
        _gaussians(n=1000),
        at_least(
            "bayes-gap",
            3,
            "Make one class rare, until least squares and Bayes disagree on 3% of new points.",
            hints=["Lower Share of B to 0.1."],
            solution=_gaussians(n=1000, share=0.1),
            explanation="""Least squares still points the right way, but cuts in the wrong place: a plane is a
            poor estimate of a posterior. Logistic regression stays with Bayes.""",
        ),
        allow=["generator.share"],
        questions=[
            choice(
                "If B becomes rare, the Bayes boundary will…",
                wrong("move towards A", "That would predict B more often, just as it becomes less likely."),
                wrong(
                    "stay", "A posterior is proportional to the class's density times its share, the prior."
                ),
                right("move towards B"),
                guess_first=True,
                hints=["Take a point midway between the centres. Which class is it now more likely to be?"],
                explanation="A rare class has a small **prior**, so it takes more evidence to predict it.",
            ),
            choice(
                "If B were more spread out than A in every direction, the Bayes boundary would be…",
                wrong("a line nearer to A", "Go far enough out behind A, and the wider B is likelier again."),
                right("a curve around A"),
                hints=["Which class is likelier very far from both centres?"],
                explanation="With unequal covariances the boundary is quadratic, and no line can follow it.",
            ),
        ],
    )
