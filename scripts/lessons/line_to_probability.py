import math
from collections.abc import Iterator

from linviz.analysis.result import analyse
from linviz.scene.positions import HEIGHT_SPAN
from linviz.scene.project import Step
from linviz.solver import training_losses
from linviz.solver.settings import DEFAULTS
from scripts.lessons import kit
from scripts.lessons.kit import at_least, at_most, by_hand, fit_of, locked, measure, step


def steps() -> Iterator[Step]:
    trained = kit.sample("Three students")
    exact = trained.with_settings(optimizer=DEFAULTS["optimizer"])

    is_linear = kit.within(exact.with_settings(model="least-squares"), (0, 10), (-0.6, 1.6))
    at_none, at_four = fit_of(is_linear).decision_function([0, 4])
    yield step(
        "Three students",
        rf"""Three students studied for 1, 2 and 3 hours. Only the last passed (1); the others failed (0).
        What is the chance of passing after 4 hours? A straight line answers {at_four:.2f}, and for no study
        at all ${at_none:.2f}$. Neither is a probability. Worse, one very keen student can tilt the line until
        it fails somebody who passed.""",
        is_linear,
        at_least("errors", 1, "Click at height 1 and about 9 hours, to add a keen student who passed."),
    )

    yield step(
        "Bend the line",
        r"""Keep the score $z = wx + b$, but pass it through the **sigmoid**, $\sigma(z) = 1 / (1 + e^{-z})$.
        Large scores come out near 1, very negative ones near 0, and $\sigma(0) = 0.5$. Now the output can be
        read as the probability of passing. The curve crosses 0.5 where the score is zero, at $x = -b/w$.""",
        locked(by_hand(exact, 1, -6)),
        at_most("my-errors", 0, "Under My line, change b until the curve crosses 0.5 between 2 and 3 hours."),
        "my line",
    )

    yield step(
        "The price of a prediction",
        rf"""Many curves get all three right. To rank them, charge each student a **log loss**: $-\log p$ if
        they passed ($y = 1$), and $-\log(1 - p)$ if they failed ($y = 0$), where $p$ is the predicted chance
        of passing. Giving the truth a probability of 0.9 costs {-math.log(0.9):.2f}; a shrug of 0.5 costs
        {math.log(2):.2f}; a confidently wrong 0.01 costs {-math.log(0.01):.2f}.""",
        locked(by_hand(exact, 1, -2.5)),
        at_most(
            "my-log-loss", 0.3, "Move the Steep slider to the right, and watch the summed log loss fall."
        ),
        "my line",
    )

    fit = fit_of(trained)
    losses = training_losses(fit, analyse(trained).rows.train)
    yield step(
        "Learn the weights",
        rf"""Start from $w = b = 0$: everyone gets 0.5, and the summed loss is
        $3 \log 2 = {losses[0]:.3f}$. Each **epoch** takes one small step downhill, at a rate of
        0.01: subtract $0.01 \sum (p - y) x$ from $w$, and $0.01 \sum (p - y)$ from $b$. Ten epochs have
        barely begun. When you have run more, press the play button to watch the curve take shape.""",
        locked(kit.beside(trained.with_settings(epochs=10), "training")),
        at_most(
            "trained-summed-loss",
            kit.rounded_up(measure("trained-summed-loss", trained), 3),
            "Under Training, set Epochs to 1000.",
        ),
        "training",
    )

    chance = fit.outputs(fit.decision_function([4]))[0]
    yield step(
        "Read the curve",
        rf"""After 1,000 epochs, $w = {fit.weights[0]:.3f}$ and $b = {fit.intercept:.3f}$, and the summed loss
        is {losses[-1]:.3f}. Over 0 to 10 hours the curve stays between 0 and 1. It crosses the 0.5
        line at {measure("crossing", trained):.3f} hours, and gives 4 hours of study a chance of {chance:.3f}.
        A cautious adviser might want more than an even chance before predicting a pass.""",
        locked(trained),
        at_least("crossing", 4, "Raise the Threshold until a pass is predicted only from 4 hours or more."),
    )

    lengths = [
        measure("weight-length", trained.with_settings(epochs=epochs)) for epochs in (1000, 5000, 20_000)
    ]
    assert lengths[0] < lengths[1] < 5 < lengths[2]
    yield step(
        "It never finishes",
        r"""Were 1,000 epochs enough? No number is. A cut between 2 and 3 hours separates these students
        perfectly, so doubling $w$ and $b$ keeps the boundary, makes every prediction surer, and lowers the
        loss again. The loss creeps towards zero and never arrives. There is no best fit, and the weights grow
        for ever, ever more slowly.""",
        locked(trained),
        at_least("weight-length", 5, "Raise Epochs until w passes 5. You will need tens of thousands."),
        "training",
    )

    mixed = kit.classes({"0": [1, 2], "1": [1.5, 3]}, ["Hours"])
    assert (analyse(exact).status, analyse(mixed).status) == ("separable", "ok")
    yield step(
        "What stops the growth",
        r"""Asked to solve exactly, linviz notices that the classes separate, says so, and adds a small
        penalty on the weight to have a curve to draw. Real classes usually overlap, and that is the other
        cure. Once no cut gets everyone right, too steep a curve is charged dearly for its mistakes, and one
        finite curve is best.""",
        kit.within(exact, (0, 4.5), HEIGHT_SPAN),
        at_least(
            "errors", 1, "Click at height 1 and about 1.5 hours, to add a student who passed on little study."
        ),
    )
