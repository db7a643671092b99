from collections.abc import Iterator
from dataclasses import replace

from linviz.scene.project import Step
from scripts.lessons import kit
from scripts.lessons.kit import at_least, at_most, fit_of, locked, measure, step


def steps() -> Iterator[Step]:
    classifier = kit.within(replace(kit.sample("Fifteen points"), threshold=None), (-1.5, 7.5), (-0.5, 8))
    regression = classifier.with_settings(model="regression")

    guess = kit.by_hand(regression, 0.3, 2.5).with_display(squares=True)
    least = 15 * measure("rmse", regression) ** 2
    yield step(
        "A line through fifteen points",
        r"""Each point has two measurements, X1 and X2. To predict X2 from X1, draw a line $\hat y = wx + b$.
        It misses each point by a vertical gap, the **residual**. Each square here has one residual as its
        side, so their total area stands for the squared error $\sum (\hat y - y)^2$. A good line leaves
        little area.""",
        locked(guess),
        at_most(
            "my-squared-error",
            kit.rounded_up(2 * least, 1),
            "Drag the line's two handles to shrink the squares.",
        ),
        "my line",
    )

    line = fit_of(regression)
    yield step(
        "Let the computer do it",
        rf"""**Linear regression** finds the one line with the least squared error. Here it has slope
        {line.weights[0]:.3f} and intercept {line.intercept:.3f}, and leaves a squared error of {least:.2f}.
        Every point has a say, and squaring gives the loudest voice to those far from the line. Move one, and
        the line follows.""",
        regression,
        at_most("slope", 0.7, "Drag the top right point downwards until the slope is 0.7 or less."),
    )

    plane = fit_of(classifier)
    (w1, w2), b = plane.weights, plane.intercept
    yield step(
        "Predict the category instead",
        r"""The points also have a category, 1 (circles) or 2 (squares). Those are numbers too, so why not
        regress on them? Use both measurements as inputs and the category as the target:
        $z = w_1 x_1 + w_2 x_2 + b$. The **score** $z$ should come out near 1 for circles and near 2 for
        squares. The method is unchanged; only the question is new.""",
        locked(regression),
        at_most("errors", 1, "Under Model, choose Least-squares classifier."),
        "model",
    )

    yield step(
        "The fit is a plane",
        rf"""Lift each point to the height of its category. The fit,
        $z = {w1:.3f} x_1 {w2:+.3f} x_2 {b:+.3f}$, is a tilted plane that passes close to them. To get a yes
        or no, cut it with a level plane at a **threshold**, here 1.5. The two planes meet in a line. Seen
        from above, that line is the boundary on the left.""",
        locked(kit.beside(classifier, "3d")),
        at_least("elevation", 70, "Drag downwards in the 3D view until you look at it from above."),
    )

    score = plane.decision_function([[classifier.data[name].values[9] for name in ("X1", "X2")]])[0]
    assert 1.5 < score < 1.6
    assert measure("errors", classifier) == 1
    yield step(
        "Choose where to cut",
        rf"""Class 2 is predicted when the score reaches the threshold. Halfway, 1.5, is the natural choice,
        but it makes one error: the ringed point is a 1 that scores {score:.3f}. Least squares made the scores
        close to their targets; nobody asked it to count errors. Moving the threshold slides the boundary
        without fitting again.""",
        locked(classifier),
        at_most("errors", 0, "Move the Threshold slider, or drag the boundary, until no point is wrong."),
    )

    raised = replace(classifier, threshold=1.6)
    assert measure("errors", raised) == 0
    yield step(
        "A classifier, made from a regression",
        rf"""Threshold 1.6 makes no errors. Its boundary is the set of points that score exactly 1.6, the line
        $x_2 = {-w1 / w2:.3f} x_1 {(1.6 - b) / w2:+.3f}$. That is the whole recipe of a linear classifier: a
        score, and a cut. But we chose the cut by looking at these very points, so a perfect record on them
        promises little about the next one.""",
        raised,
        at_least("errors", 1, "Click among the squares to add a point of category 1, and spoil the record."),
    )
