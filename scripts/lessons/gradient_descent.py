"""Lesson 6: the gradient, the learning rate, and the optimizers that improve on plain descent."""

from collections.abc import Iterator

import numpy as np

from linviz.analysis.result import analyse
from linviz.scene.project import Step
from linviz.scene.scene import Scene
from scripts.lessons import kit
from scripts.lessons.kit import (
    at_most,
    beside,
    choice,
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
**Gradient descent** steps against the gradient of the loss: $w \leftarrow w - \eta \nabla L$.

Too low a **learning rate** crawls. Too high a one diverges.

Features on unlike scales make a narrow valley. **Standardising** widens it, and **momentum** speeds along it.

**SGD** takes many rough, cheap steps. **Newton's method** takes a few costly ones.
"""

_LOSS = "trained-mean-loss"
_RANDOM = np.random.default_rng(4)
_X = _RANDOM.uniform(-2.5, 2.5, 40).round(2)
_Y = (1.5 * _X + 2 + _RANDOM.normal(0, 0.7, 40)).round(2)


def _line(stretch: float = 1) -> Scene:
    scene = locked(kit.numbers(stretch * _X, _Y).with_settings(optimizer="gd"))
    return beside(scene, "weights", equal_scales=True)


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
    yield from _learning_rate()
    yield from _narrow_valley()
    yield from _other_optimizers()


def _learning_rate() -> Iterator[Step]:
    line = _line()
    bottom, slope = _near_best(line), float(np.mean(_X * _Y))
    first = measure("weight-1", line.with_settings(epochs=1))
    assert np.isclose(first, 0.1 * slope)
    yield step(
        "Walk downhill",
        r"""The contours map the loss $L$ of every line: half its mean squared residual. The **gradient**
        $\nabla L$ points where the loss climbs fastest. **Gradient descent** steps the other way, in $w$ and
        in $b$:

        $$w \leftarrow w - \eta \, \partial L / \partial w$$

        The factor $\eta$ is the **learning rate**. An **epoch** is one pass over the points: here, one
        step.""",
        line.with_settings(epochs=2),
        task(
            "Type enough Epochs to reach the bottom, but no more than 40.",
            goal(_LOSS, "at most", bottom),
            goal("epochs", "at most", 40),
            hints=["Try 10, then 20. The star is the best fit."],
            solution=line.with_settings(epochs=30),
            explanation="The rate stays the same, but the gradient shrinks near the bottom. So do the steps.",
        ),
        allow=["settings.epochs"],
        questions=[
            number(
                rf"""At the start $w = 0$ and $\partial L / \partial w = {-slope:.1f}$. With $\eta = 0.1$,
                what is $w$ after one step?""",
                round(first, 2),
                0.01,
                hints=["Multiply the derivative by the rate, and subtract. Mind the sign."],
                explanation=rf"""$0 - 0.1 \times ({-slope:.1f}) = {first:.2f}$. The loss falls as $w$ rises,
                so $w$ rises.""",
            )
        ],
    )

    slow = line.with_settings(epochs=10, learning_rate=0.01)
    assert measure(_LOSS, slow.with_settings(learning_rate=0.1)) > bottom
    yield step(
        "The learning rate",
        """Now you have only ten steps. At a learning rate of 0.01 they head the right way but are far too
        short, and [the line]{line} is nowhere near the points.""",
        slow,
        at_most(
            _LOSS,
            bottom,
            "Find a Learning rate that reaches the bottom in these ten steps.",
            hints=["Go up by a factor of about three each time: 0.03, 0.1, and so on."],
            solution=slow.with_settings(learning_rate=0.4),
            explanation="""A higher rate covers more ground for the same work. Near 0.8 the path zigzags, as
            each step overshoots the valley floor.""",
        ),
        allow=["settings.learning_rate"],
    )

    limit, safe = _largest_rate(line), line.with_settings(epochs=20, learning_rate=0.5)
    safe = beside(safe, "training")
    assert 0.85 < limit < 0.95
    assert measure("loss-growth", safe.with_settings(learning_rate=2.0)) > 1e6
    yield step(
        "How fast is too fast?",
        "The curve shows the loss after each step. At a learning rate of 0.5 it falls fast, and levels out.",
        safe,
        task(
            "Find a Learning rate that only just diverges: within 0.1 of the lowest that does.",
            goal("loss-growth", "at least", 1.01),
            goal("learning-rate", "equal to", round(limit, 2), tolerance=0.1, hidden=True),
            hints=[
                "The limit lies between 0.5 and 2. Type a rate in the middle, and keep halving the range."
            ],
            solution=safe.with_settings(learning_rate=0.95),
            explanation=f"""For squared error the rate must stay below 2 divided by the bowl's steepest
            curvature. For these points that is {limit:.2f}.""",
        ),
        allow=["settings.learning_rate"],
        questions=[
            choice(
                "At a rate of 2, the loss will…",
                wrong("fall four times as fast", "The gradient is only the slope where you stand."),
                wrong(
                    "level out a little higher", "An overshoot that lands higher meets a steeper gradient."
                ),
                right("grow without end"),
                guess_first=True,
                hints=["What if a step crosses the valley and lands higher than it began?"],
                explanation="Each step overshoots by more than the last. The descent **diverges**.",
            )
        ],
    )


def _narrow_valley() -> Iterator[Step]:
    valley = _line(stretch=5).with_settings(epochs=20)
    limit = _largest_rate(valley)
    valley = valley.with_settings(learning_rate=kit.rounded_down(0.95 * limit))
    yield step(
        "A narrow valley",
        rf"""The same points, with every $x$ five times as large. The bowl is now 25 times as curved along
        $w$, so rates above {limit:.3f} diverge. Along $b$ it is as gentle as before. The path zigzags across
        the valley, and crawls along it.

        **Standardising** rescales each feature to mean 0 and standard deviation 1.""",
        valley,
        at_most(
            _LOSS,
            _near_best(valley),
            "Reach the bottom in these 20 steps.",
            hints=["No rate is enough by itself.", "Tick Standardise. A much higher rate is then safe."],
            solution=valley.with_settings(standardize=True, learning_rate=0.5),
            explanation="""With one standardised feature the bowl that descent sees is round, so it heads
            straight for the bottom. The map keeps the original units.""",
        ),
        allow=["settings.standardize", "settings.learning_rate"],
    )

    rolling = valley.with_settings(optimizer="momentum", momentum=0.0)
    assert measure(_LOSS, rolling.with_settings(momentum=0.9)) > measure(_LOSS, rolling)
    yield step(
        "Momentum",
        r"""The same valley, not standardised. **Momentum** steps along a velocity $v$, which keeps a share
        $\beta$ of its last value:

        $$v \leftarrow \beta v + \nabla L$$

        Gradients across the valley alternate, and partly cancel. Those along it add up.""",
        rolling,
        at_most(
            _LOSS,
            0.25,
            "Find a Momentum that ends near the bottom. At 0 this is plain descent.",
            hints=["Too little crawls, and 0.9 rolls past the star. Try between."],
            solution=rolling.with_settings(momentum=0.7),
            explanation="""Too much momentum overshoots and swings back. **Adam** uses momentum too, and
            divides each weight's step by the recent size of its gradient.""",
        ),
        allow=["settings.momentum"],
        questions=[
            number(
                r"The gradient stays at 1, and $\beta = 0.8$. At what value does $v$ settle?",
                5,
                0.05,
                hints=["Once it has settled, $v = 0.8 v + 1$."],
                explanation=r"$1 / (1 - \beta) = 5$. On a steady slope the steps grow five times as long.",
            )
        ],
    )


def _other_optimizers() -> Iterator[Step]:
    few = _line().with_settings(epochs=2, learning_rate=0.05)
    count, batch = len(_X), few.settings.batch_size
    yield step(
        "One point at a time",
        f"""So far each step has used all {count} points. **Stochastic gradient descent** (SGD) steps after
        every single point, in shuffled order. **Mini-batch** SGD steps after every {batch}. Their gradients
        are rough, but cheap.""",
        few,
        at_most(
            _LOSS,
            _near_best(few, 1.2),
            "Find the Optimizer that reaches the bottom in two epochs.",
            hints=["At this low rate, the number of steps matters most."],
            solution=few.with_settings(optimizer="sgd"),
            explanation=f"""SGD took {2 * count} steps. Single points disagree even at the bottom, so at a
            fixed rate it jitters there for ever. The usual cure is to lower the rate as training goes on.""",
        ),
        allow=["settings.optimizer.gd", "settings.optimizer.minibatch", "settings.optimizer.sgd"],
        questions=[
            number(
                "How many steps does mini-batch SGD take in two epochs?",
                2 * count / batch,
                0,
                guess_first=True,
                hints=["An epoch uses each point once."],
                explanation=rf"""$2 \times {count} / {batch} = {2 * count // batch}$, where plain descent
                takes 2.""",
            )
        ],
    )

    hours = {"fail": kit.cloud(1, 20, (3,), 1.2), "pass": kit.cloud(2, 20, (6,), 1.2)}
    exam = locked(kit.classes(hours, ["hours"]).with_settings(optimizer="gd", epochs=8))
    yield step(
        "Newton's method",
        """This is a logistic regression, and eight steps of descent get almost nowhere.

        **Newton's method** also measures the curvature. It fits a quadratic bowl to the loss where it stands,
        and jumps to that bowl's bottom. It needs no learning rate.""",
        beside(exam, "weights"),
        at_most(
            _LOSS,
            _near_best(exam),
            "Try each Optimizer. Which one arrives within eight epochs?",
            hints=["Only one of them uses the curvature."],
            solution=beside(exam, "weights").with_settings(optimizer="newton"),
            explanation="""Log loss is not quadratic, so Newton's method needs several jumps. Each solves a
            linear system, which is costly with many weights.""",
        ),
        allow=[f"settings.optimizer.{name}" for name in exam.model.optimizers if name != "exact"],
        questions=[
            number(
                "How many jumps would Newton's method need for squared error?",
                1,
                0,
                hints=["What shape is the squared error, as a function of $w$ and $b$?"],
                explanation="That loss is itself a quadratic bowl. The jump solves the normal equations.",
            )
        ],
    )

    yield step(
        "The same loop in PyTorch",
        """Choose **File ▸ Export as a program…**, and pick **PyTorch**. The program repeats this descent,
        with `nn.Linear` for the score and `torch.optim.SGD` for the update, and prints the loss as it
        falls. Neural networks are trained by the same loop.""",
        beside(exam.with_settings(epochs=1000, learning_rate=0.3), "training"),
        questions=[
            choice(
                "It uses `torch.optim.SGD`, on the loss of all 40 points at once. Which method is that?",
                wrong("Stochastic gradient descent", "That would step after each single point."),
                wrong("Mini-batch SGD", "That would step after each few points."),
                right("Plain gradient descent"),
                hints=["How many steps does it take in one epoch?"],
                explanation="Despite its name, the class only takes the step. The loop chooses the points.",
            ),
            choice(
                "Without `optimizer.zero_grad()`, each step would use…",
                right("the sum of all the gradients so far"),
                wrong("the first gradient again", "`loss.backward()` still runs in every epoch."),
                wrong("the newest gradient, as before", "Nothing else clears the older ones."),
                hints=["`loss.backward()` adds to what is stored."],
                explanation=r"That is momentum with $\beta = 1$, which forgets nothing.",
            ),
        ],
    )
