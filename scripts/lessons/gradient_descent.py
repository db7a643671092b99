from collections.abc import Iterator

import numpy as np

from linviz.analysis.result import analyse
from linviz.scene.project import Step
from linviz.scene.scene import Scene
from scripts.lessons import kit
from scripts.lessons.kit import at_least, at_most, beside, locked, measure, step

_LOSS = "trained-mean-loss"


def _near_best(scene: Scene, slack: float = 1.05) -> float:
    return kit.rounded_up(slack * measure("mean-loss", scene.with_settings(optimizer="exact")))


def _largest_rate(scene: Scene) -> float:
    """2 over the bowl's steepest curvature."""
    design = np.column_stack([scene.data[scene.features[0]].values, np.ones(len(scene.data))])
    limit = 2 / float(np.linalg.eigvalsh(design.T @ design / len(design)).max())
    below, above = (
        analyse(scene.with_settings(learning_rate=limit * f, epochs=500)).status for f in (0.99, 1.01)
    )
    assert below != "diverged" == above
    return limit


def steps() -> Iterator[Step]:
    random = np.random.default_rng(4)
    x = random.uniform(-2.5, 2.5, 40).round(2)
    y = (1.5 * x + 2 + random.normal(0, 0.7, 40)).round(2)
    line = locked(kit.numbers(x, y).with_settings(optimizer="gd"))
    goal = _near_best(line)

    yield step(
        "Walk downhill",
        r"""The contours map the loss of every line. **Gradient descent** starts at $w = b = 0$, finds the
        direction in which the loss climbs fastest, the gradient $\nabla L$, and steps the other way:
        $w \leftarrow w - \eta \nabla L$, and likewise for $b$. The factor $\eta$ is the **rate**. One epoch
        is one pass over the points, and here one step. The steps shrink as the ground levels out.""",
        beside(line.with_settings(epochs=2), "weights"),
        at_most(_LOSS, goal, "Under Training, raise Epochs until the path reaches the bottom. Then play it."),
        "training",
    )

    yield step(
        "The rate",
        r"""Now you may take only ten steps. At a rate of 0.01 they are all in a good direction, and far too
        short: the line on the left is nowhere near the points. A larger rate covers more ground with the same
        work. Go further still and the path begins to zigzag, as each step overshoots the valley floor.""",
        beside(line.with_settings(epochs=10, learning_rate=0.01), "weights"),
        at_most(_LOSS, goal, "Leave Epochs at 10, and raise Learning rate until the path hits the bottom."),
        "training",
    )

    yield step(
        "Too fast",
        rf"""If a step overshoots so far that it lands higher than it began, the next gradient is steeper and
        the next step longer still. The descent **diverges**. For squared error the limit is sharp: the rate
        must stay below 2 divided by the bowl's steepest curvature. For these points that limit is about
        {_largest_rate(line):.2f}. A loss that climbs is the sign to lower the rate.""",
        beside(line.with_settings(epochs=20, learning_rate=0.3), "training"),
        at_least(
            "loss-growth",
            2,
            "Raise Learning rate past the limit, until training ends with twice the loss it began with.",
        ),
        "training",
    )

    stretched = locked(kit.numbers(10 * x, y).with_settings(optimizer="gd", epochs=20))
    limit = _largest_rate(stretched)
    crawling = stretched.with_settings(learning_rate=kit.rounded_down(0.9 * limit, 1))
    assert measure(_LOSS, crawling) > 3 * goal
    yield step(
        "The scale of a feature",
        rf"""The same points, with $x$ in units ten times smaller. The bowl is now a hundred times more curved
        along $w$ (mind the numbers on the axis), so rates above about {limit:.2f} diverge. Along $b$ nothing
        has changed, and at so low a rate $b$ barely moves. **Standardising** rescales each feature to mean 0
        and standard deviation 1. With one feature that makes the bowl round, and
        one rate suits both directions.""",
        beside(crawling, "weights"),
        at_most(_LOSS, goal, "Under Penalty, tick Standardise. Then raise Learning rate to about 0.5."),
        "shape",
        "training",
    )

    few = line.with_settings(epochs=2, learning_rate=0.05)
    yield step(
        "One point at a time",
        rf"""So far each step has consulted all {len(x)} points. **Stochastic** gradient descent steps after
        every single point, in shuffled order. Each step is a rough guess at the true direction, but two
        epochs now hold {2 * len(x)} steps instead of two, for about the same arithmetic. That is why large
        data sets are trained on one point, or a small batch, at a time.""",
        beside(few, "weights"),
        at_most(_LOSS, _near_best(line, 1.2), "Under Training, change the Optimizer to SGD."),
        "training",
    )

    yield step(
        "The jitter",
        r"""Single points disagree about where the line should go, even at the very bottom. So at a fixed rate
        this descent never settles: it jitters around the best line, and the larger the rate, the wider it
        wanders. A low rate is calm but slow. In practice people start high, and lower the rate as training
        goes on.""",
        beside(line.with_settings(optimizer="sgd", epochs=5, learning_rate=0.35), "weights"),
        at_most(_LOSS, goal, "Lower Learning rate until the path stays close to the bottom."),
        "training",
    )

    hours = {"fail": kit.cloud(1, 20, (3,), 1.2), "pass": kit.cloud(2, 20, (6,), 1.2)}
    exam = locked(kit.classes(hours, ["hours"]).with_settings(optimizer="gd", epochs=8))
    assert min(
        measure(_LOSS, exam.with_settings(learning_rate=rate)) for rate in np.geomspace(0.01, 10, 30)
    ) > _near_best(exam)
    yield step(
        "Newton's method",
        r"""This is a logistic regression, and eight steps of descent get almost nowhere along its narrow
        valley. **Newton's method** also measures the curvature, fits a bowl to the ground where it stands,
        and jumps to that bowl's bottom. It needs no rate and does not mind scale. Squared error takes it one
        jump, log loss a handful. Each jump is costly when there are many weights.""",
        beside(exam, "weights"),
        at_most(_LOSS, _near_best(exam), "Under Training, change Gradient descent to Newton's method."),
        "training",
    )
