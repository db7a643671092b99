"""Lesson 8: overfitting, how held-out points show it, and three cures."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.analysis.result import analyse
from linviz.scene.project import Step
from linviz.scene.scene import Scene, Split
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

RECAP = """
A model that is too stiff **underfits**. One that traces the noise **overfits**.

Training error alone cannot show overfitting. Points that the fit has not seen can.

The cures are fewer terms, a **ridge** penalty on standardised terms, and more data.

Choose on a **validation set**. Report the error on a **test set** that played no part in the choice.
"""

_NOISE = 0.5
_HALF = Split(0.5, 0)
_GOAL = 0.6


def _wave() -> Scene:
    wave = kit.made_up("noisy-curve", n=30, seed=694, noise=_NOISE).with_settings(standardize=True)
    return replace(kit.within(wave, (-0.5, 10.5), (-4.5, 4.5)), split=_HALF)


def steps() -> Iterator[Step]:
    yield from _degree()
    yield from _cures()


def _degree() -> Iterator[Step]:
    wave = _wave()
    data = wave.data.take(analyse(wave).rows.in_training)
    seen = locked(replace(wave, data=data, split=Split(), generator_settings=None))
    train = {degree: measure("rmse", seen.with_settings(degree=degree)) for degree in range(1, 11)}
    test = {degree: measure("test-rmse", wave.with_settings(degree=degree)) for degree in range(1, 11)}

    assert train[3] < _GOAL < train[2]
    yield step(
        "Too stiff",
        f"""These {len(data)} points follow a wave, plus noise. [A straight line]{{line}} cannot bend with
        them: it **underfits**. So add $x^2$, $x^3$ and so on as terms, up to some **degree**. The model is
        still linear in its weights.

        **RMSE**, the root of the mean squared residual, is the size of a typical miss.""",
        seen,
        task(
            f"Find the lowest Degree with an RMSE of at most {_GOAL}.",
            goal("rmse", "at most", _GOAL),
            goal("degree", "equal to", 3, hidden=True),
            hints=["Go up one at a time. How many times does the wave turn?"],
            solution=seen.with_settings(degree=3),
            explanation="The wave turns twice. A parabola can turn only once, and a cubic twice.",
        ),
        allow=["settings.degree"],
        questions=[
            number(
                "How many parameters has a curve of degree 10, with its intercept?",
                11,
                0,
                hints=["A straight line has two."],
                explanation=f"""A weight for each power, and $b$: nearly one for each of the {len(data)}
                points.""",
            )
        ],
    )

    assert train[9] > kit.rounded_up(train[10])
    yield step(
        "Too eager",
        f"""[The cubic]{{line}} has an RMSE of {train[3]:.2f} on the points that it was fitted to. That is its
        **training error**. Why stop at degree 3?""",
        seen.with_settings(degree=3),
        at_most(
            "rmse",
            kit.rounded_up(train[10]),
            """Change Degree to make the training error as small as it will go. Watch the curve between the
            points.""",
            hints=["Degree goes up to 10."],
            solution=seen.with_settings(degree=10),
            explanation="""Each point is partly noise. Once the wave is caught, further bends trace that
            noise.""",
        ),
        allow=["settings.degree"],
        questions=[
            choice(
                "As the degree rises, the training error…",
                right("never rises"),
                wrong(
                    "falls, then rises", "A higher degree can copy a lower one, with its extra weights at 0."
                ),
                wrong("stays the same after 3", "The extra terms can still fit the noise in these points."),
                guess_first=True,
                hints=["Can a curve of degree 4 be a cubic?"],
                explanation="Least squares takes the best curve on offer, and no earlier one is withdrawn.",
            )
        ],
    )

    wild = locked(beside(wave.with_settings(degree=10), "test"))
    good = [degree for degree, error in test.items() if error <= _GOAL]
    assert good == [3, 4]
    assert test[10] > 10 * train[10]
    assert test[4] < train[4]
    yield step(
        "Ask points it has not seen",
        f"""Degree 10 has a training error of {train[10]:.2f}. The hollow points come from the same wave, but
        were held out of the fit. The screen calls them the test set. Used to choose a setting, as here, they
        are a **validation set**.""",
        kit.hidden_line(wild),
        at_most(
            "test-rmse",
            _GOAL,
            "Find a Degree that predicts the held-out points well.",
            hints=["Look for the lowest point of the test curve."],
            solution=wild.with_settings(degree=4),
            explanation="""Held-out error falls while the model learns the wave, and climbs as it learns the
            noise. From so few points it is a rough figure: here it dips below the training error by luck.""",
        ),
        allow=["settings.degree"],
        questions=[
            choice(
                "On the hollow points, degree 10's RMSE will be…",
                wrong(
                    f"about {train[10]:.1f} again", "The fit has traced the noise of the other points only."
                ),
                wrong(
                    f"about {_NOISE}, the size of the noise",
                    "The true wave would score that. This is not it.",
                ),
                right("many times larger"),
                guess_first=True,
                hints=["Think of what the curve did where it had no points."],
                explanation=f"It is {test[10]:.1f}. That gap is the mark of **overfitting**.",
            )
        ],
    )


def _cures() -> Iterator[Step]:
    wild = _wave().with_settings(degree=10)
    ridge = locked(beside(wild, "test", sweep="l2"))
    errors = [measure("test-rmse", ridge.with_settings(l2=10.0**power)) for power in range(-4, 5)]
    assert (np.diff(errors) > 0).tolist() == [False] * 3 + [True] * 5
    yield step(
        "A penalty on large weights",
        r"""Keep degree 10, but charge for wildness. Sharp swings need huge weights that nearly cancel.
        **Ridge** regression adds a penalty to the summed loss, and leaves the intercept free:

        $$(\lambda/2) \, \|w\|^2$$""",
        ridge,
        at_most(
            "test-rmse",
            _GOAL,
            "Find a Ridge λ that predicts the held-out points well.",
            hints=["Change λ by a factor of ten at a time, or click the dip in the test curve."],
            solution=ridge.with_settings(l2=0.1),
            explanation="With too small a λ the curve still overfits. With too large a one it underfits.",
        ),
        allow=["settings.l2"],
        questions=[
            choice(
                "With a huge λ, the curve becomes…",
                wrong(
                    "the best straight line", "The weight of $x$ is charged too, so the slope goes as well."
                ),
                wrong("flat, at 0", "The intercept is not charged."),
                right("flat, at the mean of the training $y$"),
                guess_first=True,
                hints=["Which parameters does the penalty press towards 0?"],
                explanation="Only the intercept is left, and the best constant is the mean.",
            )
        ],
    )

    raw = ridge.with_settings(l2=0.1, standardize=False)
    best = min(measure("test-rmse", raw.with_settings(l2=float(l2))) for l2 in np.geomspace(1e-4, 1e4, 33))
    assert best > 1.5
    assert measure("test-rmse", raw.with_settings(l2=1e11)) < _GOAL
    yield step(
        "Penalise fairly",
        """That penalty acted on **standardised** terms, each rescaled to standard deviation 1. Here it acts
        on the raw ones. At $x = 10$, $x^{10}$ is ten billion. A tiny weight on it moves the curve a long way,
        and is hardly charged.""",
        raw,
        at_most(
            "test-rmse",
            _GOAL,
            "Try other values of Ridge λ first. Then get the held-out error down.",
            hints=["Tick Standardise, and go back to λ = 0.1."],
            solution=raw.with_settings(standardize=True),
            explanation="""On these points no λ up to 10,000 rescues the raw terms. A far larger one can, but
            only the standardised fit is the same in any unit of $x$.""",
        ),
        allow=["settings.l2", "settings.standardize"],
        questions=[
            number(
                """Change $x$ from metres to decimetres, and keep the same curve. By what factor does the
                penalty on the raw weight of $x$ shrink?""",
                100,
                0,
                hints=["$x$ is ten times as large. What happens to its weight, and to that weight's square?"],
                explanation="The weight is a tenth, and its square a hundredth. Only the unit has changed.",
            )
        ],
    )

    many = kit.with_points(wild, 1000)
    assert all(abs(measure(error, many) - _NOISE) < 0.05 for error in ("rmse", "test-rmse"))
    yield step(
        "Or get more data",
        f"""Degree 10 again, with no penalty. Half of the points are held out. Each lies off the true wave by
        noise with a standard deviation of {_NOISE}.""",
        wild,
        task(
            "Raise Points to 300 or more, and compare the test RMSE with the training RMSE below.",
            goal("points", "at least", 300),
            goal("test-rmse", "at most", _GOAL),
            hints=["Type 1000."],
            solution=many,
            explanation="Eleven parameters can trace much of the noise of 15 points, but little of hundreds.",
        ),
        allow=["generator.n"],
        show=["rmse"],
        questions=[
            choice(
                "With thousands of points, the held-out RMSE will be close to…",
                wrong("0", "Even the true wave misses each new point by that point's noise."),
                right(f"{_NOISE}"),
                wrong("what it is now", "The noise of many points averages out, so the curve calms down."),
                guess_first=True,
                hints=["What RMSE would the true wave have?"],
                explanation="""That is the **irreducible error**. No model can expect to beat it on new
                points.""",
            )
        ],
    )

    moons = kit.made_up("moons", n=120, noise=0.6, seed=8).with_settings(degree=8, standardize=True)
    moons = locked(replace(moons, split=_HALF)).with_display(weights_as="equation")
    calm = moons.with_settings(l2=0.01)
    assert measure("errors", moons) == 0 < measure("errors", calm)
    yield step(
        "Boundaries overfit too",
        f"""[This boundary]{{line}} of degree 8 twists to get every training point right. It gets
        {measure("test-errors", moons):.0f} of the 60 held-out points wrong.""",
        moons,
        at_most(
            "test-errors",
            3,
            "Find a Ridge λ that gets at most three held-out points wrong.",
            hints=["Try values between 0.001 and 1."],
            solution=calm,
            explanation="The smoother boundary gets more training points wrong, and fewer held-out ones.",
        ),
        allow=["settings.l2"],
        show=["errors"],
        questions=[
            choice(
                "You chose λ by those 60 points. On brand new ones, expect an error rate that is…",
                wrong("lower", "Nothing was tuned to suit the new points."),
                wrong("the same", "The weights never saw the 60 points, but your choice of λ did."),
                right("higher"),
                hints=["You kept the best of several tries. Was any of that luck?"],
                explanation="""The best of several tries is partly lucky. For an honest figure keep a third
                set, the true **test set**, and look at it once.""",
            )
        ],
    )
