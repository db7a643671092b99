from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.arrays import Floats
from linviz.scene.project import Step
from linviz.scene.scene import Scene
from scripts.lessons import kit
from scripts.lessons.kit import at_least, at_most, by_hand, fit_of, locked, measure, step


def _matrix(values: Floats) -> str:
    rows = (" & ".join(f"{value:g}" for value in np.atleast_1d(row)) for row in values)
    return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"


def _gaussians(**values: float) -> Scene:
    scene = kit.made_up("gaussians", seed=7, **values).with_settings(model="least-squares")
    scene = replace(scene, compare=("scikit-learn",)).with_display(bayes=True, mistakes=False)
    return kit.within(scene, (-6, 5), (-4.5, 8.5))


def steps() -> Iterator[Step]:
    yield from _four_points()
    yield from _classes()


def _four_points() -> Iterator[Step]:
    x, y = np.array([1.0, 2, 3, 4]), np.array([2.0, 3, 5, 4])
    four = locked(kit.within(kit.numbers(x, y), (-0.5, 5.5), (-0.5, 6.5)))
    best = fit_of(four)
    least = measure("my-squared-error", by_hand(four, *best.weights, best.intercept))
    yield step(
        "Squared error is a bowl",
        r"""Four points, and a line $\hat y = wx + b$. Its squared error $E = \sum (\hat y - y)^2$ depends on
        just two numbers, so we can map it. In the **Weights** view every spot is one choice of $w$ and $b$,
        and each contour joins lines of equal error. It is a bowl, with a single lowest point.""",
        kit.beside(by_hand(four, 0, 2).with_display(squares=True), "weights"),
        at_most(
            "my-squared-error",
            kit.rounded_up(1.35 * least),
            "Drag your line's marker in the Weights view to the bottom of the bowl.",
        ),
        "my line",
    )

    yield step(
        "At the bottom, the derivative is zero",
        r"""The bottom of a bowl is level in every direction. The derivative of $E$ by $b$ is
        $2 \sum (\hat y - y)$, so the best line's residuals add up to zero. The derivative by $w$ is
        $2 \sum (\hat y - y) x$, and that must vanish too. Two linear equations, two unknowns: no searching is
        needed. Try the first by hand.""",
        by_hand(four, 0.5, 0.5),
        at_most(
            "my-residual-sum",
            0.3,
            "Drag the line up by its middle until the residuals above and below cancel.",
        ),
        "my line",
    )

    design = np.column_stack([x, np.ones(4)])
    gram, moments = design.T @ design, design.T @ y
    assert np.allclose(np.linalg.solve(gram, moments), [*best.weights, best.intercept])
    yield step(
        "Both equations at once",
        rf"""Give each point a row $(x, 1)$ in a matrix $X$, and put $b$ last in the vector $w$. Zero
        derivative then reads $X^\top X w = X^\top y$, so $w = (X^\top X)^{{-1}} X^\top y$. The matrix
        $(X^\top X)^{{-1}} X^\top$ is the **pseudo-inverse** of $X$, provided its columns are independent. For
        these four points:

        $${_matrix(gram)} \begin{{bmatrix}} w_1 \\ b \end{{bmatrix}} = {_matrix(moments)}$$""",
        by_hand(four, 0, 1),
        at_most(
            "my-squared-error",
            round(least + 0.001, 3),
            "Solve the two equations on paper, then type w₁ and b under My line.",
        ),
        "my line",
    )

    falling = locked(kit.within(kit.numbers(x, y[::-1]), (-0.5, 5.5), (-0.5, 6.5)))
    without = falling.with_settings(intercept=False)
    assert fit_of(without).weights[0] > 0 > fit_of(falling).weights[0]
    yield step(
        "The column of ones",
        r"""Why did every row end in 1? The weight of that constant column is the intercept $b$. Take the
        column away, as here, and the line must pass through the origin: it climbs, although these points
        mostly fall. The **Maths** view shows the matrices, with the weights as $\theta$. Watch $X^\top X$
        gain a row and a column when the ones come back.""",
        kit.beside(without, "maths"),
        at_most("rmse", kit.rounded_up(measure("rmse", falling), 1), "Under Curve, tick Intercept."),
        "shape",
    )


def _classes() -> Iterator[Step]:
    two = kit.classes({"A": kit.cloud(3, 12, (2, 2), 0.7), "B": kit.cloud(4, 12, (5, 4), 0.7)})
    two = locked(kit.within(two, (-1, 8), (-1, 7)).with_settings(model="least-squares"))
    single, one_hot = fit_of(two), fit_of(two.with_settings(targets="one-hot"))
    assert np.allclose(one_hot.weights, [-single.weights, single.weights])
    assert np.allclose(one_hot.intercept, [1 - single.intercept, single.intercept])
    yield step(
        "Classes as targets",
        r"""To classify, give the same formula targets that stand for classes: here 0 for A and 1 for B.
        **One-hot** targets use a column for each class instead, $(1, 0)$ for A and $(0, 1)$ for B. One
        pseudo-inverse fits every column, and the largest score wins. That works for any number of classes.
        With two, the scores add up to 1 and the boundary stays where it is.""",
        two,
        at_least("scores", 2, "Under Model, set Targets to One-hot, and watch the equation become two."),
        "model",
    )

    yield step(
        "From scores to a line",
        r"""The boundary is where the two scores tie. Subtract one from the other and you have
        $ax + by + c = 0$, with $x$ across and $y$ up. Solve for $y$: the slope is $-a/b$ and the line meets
        the vertical axis at $-c/b$. Under **My line**, $a$ is w₁, $b$ is w₂, and the constant $c$ is
        the box named b.""",
        by_hand(two.with_settings(targets="plus-minus"), 1, 2, -13),
        kit.equal_to("slope", -1.5, "The slope is now −1/2. Type a new w₁ that makes it exactly −1.5."),
        "my line",
    )

    assert all(measure("bayes-gap", _gaussians(n=count)) < 0.5 for count in (3000, 5000, 10_000, 20_000))
    yield step(
        "How good can it get?",
        r"""These classes are drawn from two known Gaussians, so the best possible rule is known too: the
        **Bayes boundary**. With 20 points, least squares and `LogisticRegression()` with its defaults both
        miss it. Here the classes have **equal covariances** and are **equally common**, and under those two
        conditions least squares reaches the Bayes line as the sample grows.""",
        _gaussians(n=20),
        at_most(
            "bayes-gap", 0.5, "Press G (Data ▸ Adjust generated points) and raise Points to 3,000 or more."
        ),
        "compare",
    )

    for count in (1000, 20_000):
        rare = _gaussians(n=count, share=0.1)
        assert (
            measure("bayes-gap", rare)
            > 3
            > 1
            > measure("bayes-gap", rare.with_settings(model="logistic", l2=1.0))
        )
    assert measure("bayes-gap", _gaussians(n=20_000, b_spread_x=3)) > 3
    yield step(
        "And where it misses",
        r"""Break either condition and more data no longer helps. Make one class rare: least squares still
        points the right way, but cuts in the wrong place, while logistic regression stays with the Bayes
        line. Give the classes different covariances (try **B: spread x₁**) and the Bayes boundary bends, so
        that no straight line can follow it.""",
        _gaussians(n=1000),
        at_least("bayes-gap", 3, "Press G and lower Share of B to 0.1."),
        "compare",
    )
