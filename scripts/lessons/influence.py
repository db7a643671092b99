"""Lesson 11: outliers, leverage and influence, and the fits that resist them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.analysis.influence import influence
from linviz.analysis.result import analyse
from linviz.arrays import Ints
from linviz.scene.edits import change_points, delete_points, exclude_rows
from linviz.scene.positions import with_limits
from linviz.scene.project import Step
from linviz.scene.scene import Scene
from scripts.lessons.kit import (
    at_least,
    at_most,
    beside,
    choice,
    goal,
    hidden_line,
    measure,
    number,
    right,
    step,
    task,
    within,
    wrong,
)
from scripts.lessons.real_data import anscombe, engel

RECAP = """
An **outlier** lies far from the pattern of the rest. A point has high **leverage** if its x is unusual. It is
**influential** if the fit changes much without it, which **Cook's distance** measures.

**Huber** and **quantile** regression limit the pull of a large residual, but not that of high leverage.

Plot the data, and check an odd point. Remove it only for a reason that you can state, and report both fits.
"""


def steps() -> Iterator[Step]:
    budgets = with_limits(engel("foodexp ~ income").with_display(residuals=False))
    yield _outlier(anscombe("III"))
    yield _leverage(anscombe("I"))
    yield _lone_point(anscombe("IV"))
    yield _cook(budgets)
    yield _huber(budgets)
    yield _quantiles(budgets)
    yield _breakdown(anscombe("I"))


def _largest(scene: Scene, column: str) -> Ints:
    return np.argsort(scene.data[column].values)[-1:]


def _outlier(points: Scene) -> Step:
    scene = beside(points, "scores")
    without = delete_points(scene, _largest(scene, "y"))
    before, after = measure("slope", scene), measure("slope", without)
    return step(
        "One point off the line",
        f"""An **outlier** lies far from the pattern of the rest. Least squares pays for the **square** of
        each residual, so [the line]{{line}} leans towards it. Its slope is {before:.2f}.

        *Data: made up by Anscombe (1973).*""",
        scene,
        at_least(
            "r-squared",
            0.99,
            "Erase the one point that spoils the fit.",
            hints=["It stands alone in the plot of residuals. With **Erase**, click it on the plane."],
            solution=without,
            explanation=f"The slope falls to {after:.2f}, and the other ten lie almost exactly on the line.",
        ),
        allow=["points.remove"],
        max_points=1,
        questions=[
            choice(
                "Without the outlier, the line will be…",
                wrong("steeper", "The outlier is high and on the right, so it lifts the right end."),
                right("flatter"),
                wrong("lower, with the same slope", "That holds only for an outlier at the mean of x."),
                guess_first=True,
                hints=["Which end of the line does it pull up?"],
                explanation="The outlier makes the line too steep for the other ten.",
            )
        ],
    )


def _leverage(points: Scene) -> Step:
    scene, last = beside(points, "scores", residuals_by="leverage"), _largest(points, "x")
    leverage = influence(analyse(scene)).leverage[last[0]]
    assert np.isclose(leverage, 1 / 11 + 25 / 110)
    return step(
        "Leverage",
        r"""A point's **leverage** $h$ says how far its fitted value rises when its $y$ rises by 1. With one
        feature,

        $$h = \frac{1}{n} + \frac{(x - \bar x)^2}{\sum (x_i - \bar x)^2}$$""",
        scene,
        at_most(
            "slope",
            0.3,
            "Drag one point until the slope is 0.3 or less.",
            hints=["Pull the rightmost point down, or the leftmost up."],
            solution=change_points(scene, last, y=4.0),
            explanation="The line turns most for a point that is far from the mean of x.",
        ),
        allow=["points.move"],
        max_points=1,
        questions=[
            choice(
                "The mean of x is 9. Raising which point by 1 changes the slope most?",
                wrong("The one at x = 9", "That lifts the whole line, and leaves the slope as it is."),
                right("The one at x = 14"),
                wrong("Either, equally", "A push far from the pivot turns a lever more."),
                guess_first=True,
                hints=["The line passes through the mean point, like a seesaw on its pivot."],
                explanation="Leverage depends on the x values alone, not on y.",
            ),
            number(
                r"At the start $n = 11$ and $\sum (x_i - \bar x)^2 = 110$. What is $h$ at $x = 14$?",
                round(leverage, 3),
                tolerance=0.005,
                hints=["Work out 1/11 + 5²/110, to two decimals."],
                explanation="That is three and a half times the leverage at x = 9.",
            ),
        ],
    )


def _lone_point(points: Scene) -> Step:
    scene = beside(points, "scores", residuals_by="leverage")
    lowered = change_points(scene, _largest(scene, "x"), y=4.0)
    assert np.isclose(influence(analyse(scene)).leverage.max(), 1)
    return step(
        "Influence can hide",
        f"""Ten points share one x, and one stands apart. The slope is {measure("slope", scene):.2f} and R² is
        {measure("r-squared", scene):.2f}, just as in the last two steps.""",
        scene,
        at_most(
            "slope",
            -0.1,
            "Drag the lone point until the slope is −0.1 or less. Watch its residual.",
            hints=["Take it well below the middle of the other ten."],
            solution=lowered,
            explanation="Without it no slope can be fitted. A small residual need not mean small influence.",
        ),
        allow=["points.move"],
        max_points=1,
        questions=[
            number(
                "If the lone point moves down by 5, what will its residual be?",
                0,
                tolerance=0,
                guess_first=True,
                hints=["The line can turn about the mean of the other ten at no cost."],
                explanation="Its leverage is 1, so the line follows it all the way.",
            )
        ],
    )


def _cook(budgets: Scene) -> Step:
    scene = beside(budgets, "scores", residuals_by="cook")
    without = exclude_rows(scene, _largest(scene, "income"))
    before, after = measure("slope", scene), measure("slope", without)
    return step(
        "Cook's distance",
        f"""Income and food spending of {len(scene.data)} Belgian households, in francs. **Cook's distance**
        measures how far the fitted values move when one point is left out. It grows with both residual and
        leverage.

        *Data: Engel (1857), through Koenker and Bassett (1982).*""",
        scene,
        task(
            "Select the most influential household, and exclude it from the fit.",
            goal("slope", "equal to", round(after, 4), tolerance=0.001, hidden=True),
            hints=["Click the highest point in the chart, and then **Exclude from the fit**."],
            solution=without,
            explanation=f"""Its distance was {measure("largest-cooks-distance", scene):.1f}, where 1 counts as
            large. The slope moves from {before:.3f} to {after:.3f}, and now another household stands out.""",
        ),
        allow=["points.remove"],
        max_points=1,
        questions=[
            choice(
                "Should that household be left out of the report?",
                wrong("Yes: it is influential", "Influence does not show that a value is wrong."),
                wrong("Yes, if R² rises", "Dropping whatever fits badly makes any model look good."),
                right("Check it, and report both fits"),
                hints=["Do we know that its numbers are a mistake?"],
                explanation="It may be a true record, and a sign that a straight line fails for the rich.",
            )
        ],
    )


def _huber(budgets: Scene) -> Step:
    scene = beside(budgets.with_settings(model="huber"), "scores", residuals_by="weight")
    scene = replace(scene, compare=("regression",))
    robust, plain = measure("slope", scene), measure("slope", budgets)
    assert plain < robust - 0.04
    return step(
        "A robust fit",
        r"""**Huber regression** keeps every household. Its loss is squared for a residual $r$ within
        $\pm\delta$, and grows only linearly beyond. [Least squares]{compared} gives every point the weight 1.
        [Huber's line]{line} gives a point beyond $\delta$ only $\delta/|r|$.""",
        hidden_line(scene),
        questions=[
            choice(
                "The richest household lies far below the trend. Huber's line will be…",
                right("steeper than least squares"),
                wrong(
                    "flatter than least squares", "That household pulls the line down, and now pulls less."
                ),
                wrong("the same", "That household's residual is far beyond δ, so it loses weight."),
                guess_first=True,
                hints=["What happened when you excluded it?"],
                explanation=f"The slope is {robust:.3f}, against {plain:.3f}.",
            ),
            number(
                r"What weight does a point get whose residual is $4\delta$?",
                0.25,
                tolerance=0.001,
                hints=[r"Put $|r| = 4\delta$ into $\delta/|r|$."],
                explanation=r"It pulls no harder than it would with a residual of $\delta$.",
            ),
        ],
    )


def _quantiles(budgets: Scene) -> Step:
    scene = replace(budgets.with_settings(model="quantile"), compare=("regression",))
    scene = beside(scene, "scores", residuals_by="loss")
    high = scene.with_settings(quantile=0.9)
    slope, low_slope = measure("slope", high), measure("slope", scene.with_settings(quantile=0.1))
    return step(
        "The median, and other quantiles",
        """[Least squares]{compared} estimates the mean spending at each income. Minimising the absolute
        residuals gives [a line for the median]{line}. **Quantile regression** weights them by τ above the
        line and 1 − τ below it, so that about a share τ of the points end up below.""",
        scene,
        task(
            "Set **Quantile τ** so that one household in ten lies above the line.",
            goal("slope", "equal to", round(slope, 4), tolerance=0.001, hidden=True),
            hints=["Then nine in ten lie below it."],
            solution=high,
            explanation=f"""At τ = 0.9 the slope is {slope:.2f}, and at 0.1 it is {low_slope:.2f}: spending
            varies more among richer households.""",
        ),
        allow=["settings.quantile"],
        questions=[
            choice(
                "A point above the median line moves straight up, a long way. The line…",
                wrong("rises a lot", "Least squares would. An absolute residual pulls alike at any length."),
                wrong("rises a little", "Does the median of 1, 2, 3 change when 3 becomes 30?"),
                right("stays where it is"),
                guess_first=True,
                hints=["Think of the median of a list of numbers."],
                explanation="Only its side of the line matters, not how far above it is.",
            )
        ],
    )


def _breakdown(points: Scene) -> Step:
    scene = within(points.with_settings(model="huber"), (0.0, 40.0), (-10.0, 20.0))
    scene = beside(scene, "scores", residuals_by="weight")
    last = _largest(scene, "x")
    assert measure("slope", change_points(scene, last, y=-1000.0)) > 0.3
    return step(
        "Robust is not unbreakable",
        """[Huber's line]{line} through Anscombe's first set. Drag the rightmost point straight down: its
        weight falls, and soon the line stops following.""",
        scene,
        at_most(
            "slope",
            0,
            "Still, that one point can make this line slope down. Find a place for it.",
            hints=["Give it leverage.", "Drag it far to the right, and below the others."],
            solution=change_points(scene, last, x=35.0, y=2.0),
            explanation="""With enough leverage a point draws the line to itself. Its residual is then small,
            so it keeps its weight.""",
        ),
        allow=["points.move"],
        max_points=1,
        questions=[
            choice(
                "Huber regression guards against…",
                right("a wild y at an ordinary x"),
                wrong("a wild x", "Its weights look only at residuals, and leverage can keep those small."),
                wrong("any one bad point", "One point with enough leverage can give the line any slope."),
                hints=["What do the weights depend on?"],
                explanation="So check the leverages, even with a robust fit.",
            )
        ],
    )
