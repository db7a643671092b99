"""Lesson 13: bias against variance, ridge and the lasso, and choosing a penalty by cross-validation."""

from collections.abc import Iterator

from linviz.scene.project import Step
from linviz.scene.question_edits import with_formula
from linviz.scene.scene import Scene
from scripts.lessons.kit import (
    at_most,
    beside,
    choice,
    equal_to,
    fit_of,
    goal,
    hidden_line,
    made_up,
    measure,
    number,
    right,
    rounded_up,
    step,
    task,
    within,
    wrong,
)
from scripts.lessons.real_data import penguins

RECAP = """
The expected squared error at a new point is **bias² + variance + noise**. A penalty accepts some bias for
less variance.

**Ridge** shrinks the weights. The **lasso** can also set some to exactly 0. Standardise first, so that units
do not decide which.

Choose λ by **cross-validation**, not by the training error. Judge the chosen model on a **test set** that
took no part in the choice.
"""


def steps() -> Iterator[Step]:
    wave = within(made_up("noisy-curve", n=30), (0.0, 10.0), (-4.0, 4.0)).with_display(residuals=False)
    wave = beside(wave, "resample", resample_source="truth")
    yield _bias_and_variance(wave)
    yield _trade_off(wave)
    birds = penguins("mass ~ flipper + bill_length + bill_depth", species="Chinstrap")
    birds = birds.with_settings(standardize=True)
    birds = birds.with_display(residuals=False, adjusted=False, weights_as="equation")
    yield from (_ridge(birds), _lasso(birds), _corner(birds), _cross_validation(birds))


def _bias_and_variance(wave: Scene) -> Step:
    scene = wave.with_display(resample_statistic="prediction").with_held("x", 2.5)
    return step(
        "Two ways to be wrong",
        """Each [faint line]{resamples} fits a fresh sample of 30 points from [a true curve]{truth}. **Bias**
        is how far their average is from the truth. **Variance** is how much they differ from one another.
        These straight lines have much bias: the histogram of their predictions at x = 2.5 misses
        the truth.""",
        scene,
        equal_to(
            "degree",
            9,
            "Raise **Degree** to 9, one step at a time.",
            hints=["Watch the faint curves near the edges."],
            solution=scene.with_settings(degree=9),
            explanation="The curves now follow the wave, but they fly apart where the points run out.",
        ),
        allow=["settings.degree"],
        questions=[
            choice(
                "Curves of degree 9 can follow the wave. Compared with the lines, they will have…",
                wrong("less variance", "A more flexible curve follows more of its own sample's noise."),
                wrong("the same variance", "Ten parameters are harder to pin down than two."),
                right("more variance"),
                guess_first=True,
                hints=["The same 30 points must settle ten parameters."],
                explanation="Flexibility tends to lower bias and to raise variance.",
            )
        ],
    )


def _trade_off(wave: Scene) -> Step:
    scene = wave.with_display(resample_chart="degree")
    return step(
        "The trade-off",
        """At a new point, the expected squared error is

        **bias² + variance + noise**.

        The chart estimates each part from many fresh samples. The noise's variance is 0.25, and no model can
        remove it.""",
        hidden_line(scene),
        task(
            "Click the degree with the least expected error.",
            goal("degree", "equal to", 3, hidden=True),
            hints=["Look for the lowest total, not the lowest bias."],
            solution=scene.with_settings(degree=3),
            explanation="""A cubic is not the true curve. But with 30 points, removing its small bias costs
            more in variance than it saves.""",
        ),
        allow=["settings.degree"],
        questions=[
            choice(
                "From degree 1 to degree 10, the expected error will on the whole…",
                wrong("keep falling", "The training error does. At a new point the variance counts too."),
                right("fall, and then rise"),
                wrong("keep rising", "A cubic removes most of a straight line's bias."),
                guess_first=True,
                hints=["One part tends to fall as the degree rises, and another to grow."],
                explanation="Too low a degree **underfits**, and too high a degree **overfits**.",
            ),
            number(
                "At some x the bias is 0.3 and the variance 0.06. What is the expected squared error?",
                0.4,
                tolerance=0.001,
                hints=["Square the bias, and do not forget the noise."],
                explanation="0.09 + 0.06 + 0.25 = 0.40.",
            ),
        ],
    )


def _ridge(birds: Scene) -> Step:
    scene = beside(birds, "path", path_penalty="l2")
    half, shrunk = round(measure("weight-1", scene) / 2, 3), scene.with_settings(l2=100.0)
    assert fit_of(scene.with_settings(l2=1e4)).weights.all()
    return step(
        "Ridge shrinks",
        rf"""The mass of {len(birds.data)} Chinstrap penguins, from three measurements. **Ridge** adds
        $\frac{{\lambda}}{{2}} \sum w_j^2$ to the loss. The predictors are **standardised**, so that their
        units do not matter.

        *Data: Gorman and Palmer Station LTER.*""",
        hidden_line(scene),
        task(
            "Raise **Ridge λ** until the first weight, the flipper's, is about halved.",
            goal("weight-1", "equal to", half, tolerance=0.002),
            hints=["Drag across the chart, or use the slider. Try near 100."],
            solution=shrunk,
            explanation="""The weights are now biased, but they vary less between samples. One of them even
            rose at first, as can happen when predictors are correlated.""",
        ),
        allow=["settings.l2"],
        questions=[
            choice(
                "As λ grows very large, the weights will…",
                right("approach 0 without reaching it"),
                wrong("become exactly 0, one by one", "Near 0 a square is flat, so its pull fades away."),
                wrong("grow", "A large weight is just what the penalty charges for."),
                guess_first=True,
                hints=["How steep is w² near 0?"],
                explanation="The intercept is not penalised, so the prediction tends to the mean mass.",
            )
        ],
    )


def _lasso(birds: Scene) -> Step:
    scene = beside(birds, "path", path_penalty="l1")
    sparse = scene.with_settings(l1=10.0)
    assert (fit_of(sparse).weights != 0).tolist() == [True, False, True]
    alone = measure("p-value", with_formula(birds, "mass ~ bill_length"))
    assert alone < 0.001
    return step(
        "The lasso selects",
        r"""The **lasso** adds $\lambda \sum |w_j|$ instead. Its pull does not fade near 0, so a weight can
        land on exactly 0, and its predictor drops out.""",
        scene,
        equal_to(
            "nonzero-weights",
            2,
            "Raise **Lasso λ** until exactly one predictor has dropped out.",
            hints=["Stop between the first ring and the second."],
            solution=sparse,
            explanation="Bill length goes first. The other two weights have shrunk as well.",
        ),
        allow=["settings.l1"],
        questions=[
            choice(
                "A predictor that the lasso drops…",
                wrong("is unrelated to mass", "By itself, bill length predicts mass here with p < 0.001."),
                right("adds too little to the others, at this λ"),
                wrong(
                    "would be dropped in any sample", "Among correlated predictors the choice is unstable."
                ),
                hints=["Birds with long bills tend to have deep bills and long flippers."],
                explanation="The lasso picks a set that predicts. It does not find causes.",
            )
        ],
    )


def _corner(birds: Scene) -> Step:
    scene = beside(with_formula(birds, "mass ~ flipper + bill_length").with_settings(l1=3.0), "weights")
    return step(
        "Why exactly zero?",
        """Take two predictors. The contours join weights of equal loss, around the least-squares cross. The
        lasso's fit, the star, is where a contour first touches a **diamond** of equal penalty. A larger λ
        makes the diamond smaller.""",
        scene,
        equal_to(
            "nonzero-weights",
            1,
            "Raise **Lasso λ** until the star sits in a corner, but not at the origin.",
            hints=["The range is narrow, so type in the box. Try between 11 and 16."],
            solution=scene.with_settings(l1=14.0),
            explanation="A corner lies on an axis, where the other weight is exactly 0.",
        ),
        allow=["settings.l1"],
        questions=[
            choice(
                """In standardised weights, ridge has a circle in place of the diamond. Why does it hardly
                ever give a 0?""",
                wrong("The circle is larger", "Its size depends on λ, as the diamond's does."),
                wrong("The circle misses the axes", "It crosses them, but smoothly."),
                right("The circle has no corners"),
                hints=["What catches the star over a whole range of λ?"],
                explanation="A contour touches a circle exactly on an axis only by coincidence.",
            )
        ],
    )


def _cross_validation(birds: Scene) -> Step:
    scene = beside(birds.with_settings(degree=3), "test", validation="k-fold", folds=4, sweep="l2")
    best, count = scene.with_settings(l2=10.0), len(birds.data)
    before, after = measure("cv-rmse", scene), measure("cv-rmse", best)
    return step(
        "Choose λ by cross-validation",
        f"""At degree 3 the three predictors make {fit_of(scene).weights.size} terms, for only {count} birds.
        **Cross-validation** deals the birds into 4 folds, and predicts each fold from a fit to the other
        three.""",
        hidden_line(scene),
        at_most(
            "cv-rmse",
            rounded_up(after),
            "Find a **Ridge λ** with a low cross-validated error.",
            hints=["Click near the bottom of the cross-validated curve."],
            solution=best,
            explanation=f"""It falls from {before:.2f} kg to {after:.2f} kg, while the training error
            rises.""",
        ),
        allow=["settings.l2"],
        questions=[
            choice(
                "Which λ will give the least **training** error?",
                right("λ = 0"),
                wrong("A moderate λ", "Least squares already has the least training error of any weights."),
                wrong("The largest λ", "That predicts nearly the same mass for every bird."),
                guess_first=True,
                hints=["What does the fit minimise when there is no penalty?"],
                explanation="So the training error cannot choose λ.",
            ),
            choice(
                "Picking the best of many λ tends to make the winner's cross-validated error…",
                wrong("too high", "We picked the lowest of several noisy estimates, so luck helped it."),
                right("too low"),
                wrong("exactly right", "Other birds, or other folds, would give another number."),
                hints=["The same folds chose λ and scored it."],
                explanation="For a fair score, keep a test set that takes no part in the choice.",
            ),
        ],
    )
