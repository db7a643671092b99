"""Lesson 3: the sigmoid, the log loss, training and separation."""

import math
from collections.abc import Iterator
from dataclasses import replace

from linviz.analysis.result import analyse
from linviz.scene.edits import add_points
from linviz.scene.positions import HEIGHT_SPAN
from linviz.scene.project import Step
from linviz.scene.scene import Scene
from linviz.solver import training_losses
from linviz.solver.settings import DEFAULTS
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

RECAP = r"""**Logistic regression** passes a linear score through the **sigmoid**. The score is the **logit**,
the logarithm of the **odds**.

The best weights have the largest **likelihood**, which is to say the least **log loss**, or
**cross-entropy**. Steps against the **gradient** find them.

If the classes are **separable**, even with ties on the boundary, no finite weights are best. Overlap or a
penalty stops their growth."""


def steps() -> Iterator[Step]:
    trained = kit.sample("Three students")
    exact = trained.with_settings(optimizer=DEFAULTS["optimizer"])
    yield from _sigmoid(exact)
    yield from _training(exact, locked(trained))
    yield from _separable(exact, locked(trained))
    yield _export(locked(trained))


def _sigmoid(exact: Scene) -> Iterator[Step]:
    straight = kit.within(exact.with_settings(model="least-squares"), (0, 10), (-0.6, 1.6))
    at_none, at_four = fit_of(straight).decision_function([0, 4])
    yield step(
        "Three students",
        """Three students studied for 1, 2 and 3 hours. The first two [failed]{class:0} (0) and the last
        [passed]{class:1} (1). What is the chance of passing after 4 hours? Try a straight line first, fitted
        by least squares. A score of 0.5 or more predicts a pass.""",
        hidden_line(straight),
        task(
            "Add one more student who passed, so that a fail is predicted for 3 hours.",
            goal("crossing", "at least", 3.1),
            goal("recall", "equal to", 50),
            hints=["Make it a very keen student. Click at height 1 and about 9 hours."],
            solution=add_points(straight, [9], [1], 1),
            explanation="The new student only confirms that study helps, yet tilts the line into an error.",
        ),
        allow=["points.add"],
        max_points=1,
        questions=[
            choice(
                "At 4 hours the line will answer…",
                wrong("a little under 1", "A straight line does not level off as it nears 1."),
                wrong("exactly 1", "Nothing tells least squares that 1 is a limit."),
                right("more than 1"),
                guess_first=True,
                hints=["Lay a ruler through the three points, and follow it to 4."],
                explanation=f"""It says {at_four:.2f}, and ${at_none:.2f}$ for no study at all. Neither can
                be a probability.""",
            )
        ],
    )

    late, midway = (locked(by_hand(exact, 2, b)) for b in (-12, -5))
    yield step(
        "Bend the line",
        r"""Keep the score $z = wx + b$, but pass it through the **sigmoid**:

        $$p = \sigma(z) = \frac{1}{1 + e^{-z}}$$

        Large scores come out near 1, very negative ones near 0, and $\sigma(0) = 0.5$. Now
        [the curve]{my-line} can be read as the probability of passing.""",
        kit.beside(late, "scores"),
        task(
            "Leave w₁ at 2, and type the b that makes the curve cross 0.5 at 2.5 hours.",
            goal("weight-1", "equal to", 2, tolerance=0.01),
            goal("intercept", "equal to", -5, tolerance=0.02, hidden=True),
            hints=["The probability is 0.5 where the score is 0.", r"Solve $2 \times 2.5 + b = 0$."],
            solution=kit.beside(midway, "scores"),
            explanation="The curve crosses 0.5 at $x = -b/w$, so $b = -5$. All three students are now right.",
        ),
        allow=["my_line"],
    )

    yield step(
        "Odds and the logit",
        r"""A probability of 0.75 is **odds** of 3 to 1: $p / (1 - p) = 3$. Solve the sigmoid for $z$, and the
        score turns out to be the logarithm of the odds, the **logit**:

        $$\ln \frac{p}{1 - p} = wx + b$$

        [This curve]{my-line} has $w = 2$ and $b = -5$.""",
        kit.within(midway, (0, 5), HEIGHT_SPAN),
        questions=[
            number(
                "What are the odds of passing after 3 hours?",
                math.e,
                0.05,
                hints=["Work out the score. The odds are $e^z$."],
                explanation=f"$z = 1$, so the odds are $e = 2.72$, and $p = {math.e / (1 + math.e):.2f}$.",
            ),
            choice(
                "One more hour of study always…",
                wrong("adds the same to $p$", "The curve flattens at both ends, where an hour adds little."),
                wrong("doubles the odds", "It adds 2 to the logarithm of the odds."),
                right("multiplies the odds by $e^2$"),
                hints=["It adds $w$ to the logit."],
                explanation=f"In this model each hour multiplies the odds by $e^w$, here {math.e**2:.1f}.",
            ),
        ],
    )


def _training(exact: Scene, trained: Scene) -> Iterator[Step]:
    gentle = kit.within(locked(by_hand(exact, 1, -2.5)), (0, 5), HEIGHT_SPAN)
    gentle = kit.beside(gentle, "scores", scores_mode="probability")
    yield step(
        "The price of a prediction",
        r"""Which curve is best? The one that gives the most probability to what happened. That probability, a
        product over the students, is the **likelihood**.

        Minus its logarithm is a sum, the **log loss** or **cross-entropy**: $-\ln p$ for a
        [pass]{class:1} ($y = 1$), and $-\ln(1 - p)$ for a [fail]{class:0} ($y = 0$).""",
        gentle,
        at_most(
            "my-log-loss",
            0.3,
            "Make the curve steeper, and watch each student slide down a curve of loss.",
            hints=["Move the Steep slider to the right."],
            solution=by_hand(gentle, 4, -10),
            explanation="Being sure and right costs almost nothing. Being sure and wrong has no upper limit.",
        ),
        allow=["my_line"],
        questions=[
            number(
                "A student is given $p = 0.9$, and fails. What is the log loss?",
                -math.log(0.1),
                0.1,
                hints=["Read the curve for $y = 0$ at 0.9."],
                explanation=rf"$-\ln 0.1 = {-math.log(0.1):.2f}$. A pass would cost {-math.log(0.9):.2f}.",
            )
        ],
    )

    fit, watched = fit_of(trained), kit.beside(trained, "training")
    losses = training_losses(fit, analyse(trained).rows.train)
    first_b = fit_of(trained.with_settings(epochs=1)).intercept
    yield step(
        "Learn the weights",
        rf"""Start from $w = b = 0$: everyone gets $p = 0.5$, and the summed loss is
        $3 \ln 2 = {losses[0]:.3f}$. Its **gradient** is $\sum (p - y)\,x$ for $w$, and $\sum (p - y)$ for
        $b$. Each **epoch** subtracts the gradient times a **learning rate**, here 0.01.""",
        watched.with_settings(epochs=10),
        at_most(
            "trained-summed-loss",
            kit.rounded_up(measure("trained-summed-loss", trained), 3),
            "Ten epochs have barely begun. Raise Epochs until the loss is down to 1.05.",
            hints=["Try 1,000."],
            solution=watched,
            explanation="Press play beneath the loss to watch the curve take shape, step by step.",
        ),
        allow=["settings.epochs"],
        questions=[
            number(
                "What is $b$ after the first epoch?",
                first_b,
                0.0001,
                guess_first=True,
                hints=["The three $y$ are 0, 0 and 1. Add up $0.5 - y$.", "Multiply by 0.01, and subtract."],
                explanation=f"The gradient is $0.5 + 0.5 - 0.5 = 0.5$, so $b = {first_b:g}$.",
            )
        ],
    )

    chance = fit.outputs(fit.decision_function([4]))[0]
    yield step(
        "Read the curve",
        rf"""After 1,000 epochs, $w = {fit.weights[0]:.3f}$ and $b = {fit.intercept:.3f}$, and the summed loss
        is {losses[-1]:.3f}. [The curve]{{line}} crosses 0.5 at {measure("crossing", trained):.3f} hours. A
        cautious adviser might want more than an even chance before predicting a pass.""",
        trained,
        task(
            "Set the threshold so that a pass is predicted from 4 hours up.",
            goal("crossing", "equal to", 4, tolerance=0.1),
            hints=["The threshold is a probability. Which one does the curve reach at 4 hours?"],
            solution=replace(trained, threshold=round(float(chance), 3)),
            explanation="The probabilities are as they were. Only the decision drawn from them has changed.",
        ),
        allow=["threshold"],
        questions=[
            number(
                "What is the probability of passing after 4 hours?",
                chance,
                0.02,
                guess_first=True,
                hints=["Work out $z = 4w + b$, then $1 / (1 + e^{-z})$."],
                explanation=f"$z = {fit.decision_function([4])[0]:.2f}$, so $p = {chance:.3f}$.",
            )
        ],
    )


def _separable(exact: Scene, trained: Scene) -> Iterator[Step]:
    yield step(
        "It never finishes",
        """Were 1,000 epochs enough? These students are **separable**: a cut between 2 and 3 hours has every
        fail on one side and every pass on the other.""",
        trained,
        at_least(
            "weight-length",
            5,
            "Raise Epochs until $w$ passes 5.",
            hints=["You will need more than ten thousand."],
            solution=trained.with_settings(epochs=20_000),
            explanation="""The loss creeps towards zero and never arrives. No finite weights are best, so they
            grow for ever, ever more slowly.""",
        ),
        allow=["settings.epochs"],
        questions=[
            choice(
                "Double both $w$ and $b$. The log loss will…",
                wrong("stay the same", "The boundary stays, but every probability moves away from 0.5."),
                right("fall"),
                wrong("rise", "Only a student on the wrong side would pay more, and there is none."),
                guess_first=True,
                hints=["Every score doubles. Is any of them of the wrong sign?"],
                explanation="Each prediction is right and becomes surer. You could double them again.",
            )
        ],
    )

    near = kit.within(exact, (0, 4.5), HEIGHT_SPAN)
    tied, mixed = (add_points(near, [hours], [1], 1) for hours in (2, 1.5))
    assert [analyse(scene).status for scene in (near, tied, mixed)] == ["separable", "separable", "ok"]
    yield step(
        "What stops the growth",
        """Asked for the exact fit, linviz notices the separation. It adds a small **penalty** on $w$, to
        have [a curve]{line} to draw.

        The other cure is **overlap**: wherever you cut, some student is strictly on the wrong side. Too steep
        a curve then pays dearly, and one finite curve is best.""",
        near,
        task(
            "Add one student who makes the classes overlap, and watch $w$.",
            goal("separable", "equal to", 0),
            hints=["Click at height 1 and about 1.5 hours: a pass on less study than a fail."],
            solution=mixed,
            explanation="The likelihood now has a maximum, and no penalty is needed to find it.",
        ),
        allow=["points.add"],
        max_points=1,
        questions=[
            choice(
                "Suppose that the fourth student passed on exactly 2 hours. Would $w$ stop growing?",
                wrong(
                    "Yes: no cut gets all four right",
                    "A cut at exactly 2 hours gives the tied pair 0.5 each, however steep the curve is.",
                ),
                right("No: a tie is not overlap"),
                hints=["Put the cut at exactly 2 hours. Who pays more as the curve steepens?"],
                explanation="The other two still gain from a steeper curve: **quasi-complete separation**.",
            )
        ],
    )


def _export(trained: Scene) -> Step:
    return step(
        "Take it with you",
        """All of this is a few lines of code. Choose **File ▸ Export as a program…**, and pick **PyTorch**.
        The program holds the three students, trains as you did here and draws [this curve]{line}. Read it,
        and save it to run for yourself.""",
        trained,
        questions=[
            choice(
                "Which line works out the gradient?",
                wrong("`optimizer.step()`", "That subtracts the gradient, times the learning rate."),
                right("`loss.backward()`"),
                wrong("`optimizer.zero_grad()`", "That clears the gradient of the epoch before."),
                hints=["It comes after the loss is known, and before the weights move."],
                explanation=r"The chain rule takes it to $\sum (p - y)\,x$ and $\sum (p - y)$.",
            ),
            choice(
                "The model is just `nn.Linear`. Where is the sigmoid in training?",
                right("Inside the loss"),
                wrong("Inside `nn.Linear`", "That works out only $wx + b$, the logit."),
                wrong("Inside `SGD`", "The optimizer sees only the weights and their gradient."),
                hints=["Read the name of the criterion."],
                explanation="`BCEWithLogitsLoss` takes logits, and gives their binary cross-entropy.",
            ),
        ],
    )
