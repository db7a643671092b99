"""Lesson 10: sampling variation, intervals and p-values."""

from collections.abc import Iterator

from linviz.scene.project import Step
from linviz.scene.scene import Scene
from scripts.lessons.kit import (
    at_least,
    beside,
    choice,
    goal,
    hidden_line,
    made_up,
    measure,
    number,
    right,
    step,
    task,
    with_points,
    within,
    wrong,
)
from scripts.lessons.real_data import coefficients, penguins

RECAP = """
Another sample gives another line. The **standard error** estimates by how much, and it shrinks as 1/√n.

A 95% **confidence interval** comes from a method that covers the truth in 95% of samples. A **prediction
interval** is for one new outcome.

A **p-value** is the chance of a result at least this extreme if the null hypothesis holds. It is neither the
chance that it holds nor the size of an effect.

All of these assume independent rows, and none repairs a biased sample.
"""


def steps() -> Iterator[Step]:
    line = within(made_up("noisy-line", n=20, noise=1.5, seed=2), (0.0, 10.0), (-3.0, 12.0))
    fresh = beside(line, "resample", resample_source="truth", resample_seed=1, residuals=False)
    yield _another_sample(fresh)
    yield _more_points(fresh)
    yield _coverage(fresh)
    males = penguins("mass ~ flipper", species="Chinstrap", sex="male").with_display(residuals=False)
    yield _bootstrap(males)
    yield _bands(males)
    yield _shuffle(penguins("mass ~ flipper", species="Chinstrap", sex="female"))
    yield _small_slope()


def _another_sample(fresh: Scene) -> Step:
    slope = measure("slope", fresh)
    return step(
        "Another sample, another line",
        f"""These 20 points were made from a [true line]{{truth}} of slope 0.7, plus random noise.
        [Our line]{{line}} has slope {slope:.2f}. A fresh sample of 20 gives [another line]{{resamples}}.""",
        fresh.with_display(resample_count=1),
        at_least(
            "samples-drawn",
            1000,
            "Click **Draw one** a few times, and then **Draw 1,000**.",
            hints=["Both buttons are under the histogram."],
            solution=fresh,
            explanation="""The histogram shows the **sampling distribution** of the slope. Its standard
            deviation is the slope's **standard error**. The “textbook” curve shows what theory predicts.""",
        ),
        allow=["display.resample_count"],
        questions=[
            choice(
                "The slopes of many fresh samples will…",
                wrong("all be 0.7", "Each sample has its own noise, and its line follows some of it."),
                wrong(f"scatter around {slope:.2f}", "Fresh samples know nothing of ours."),
                right("scatter around 0.7"),
                guess_first=True,
                hints=["The noise is as likely to tilt a line up as down."],
                explanation="Here least squares is **unbiased**: right on average, though not each time.",
            )
        ],
    )


def _more_points(fresh: Scene) -> Step:
    slope, more = coefficients(fresh)[0], with_points(fresh, 80)
    before, after = measure("interval-width", fresh), measure("interval-width", more)
    assert 0.45 < after / before < 0.55
    return step(
        "The price of precision",
        f"""In practice we have one sample, and estimate the standard error from it: here
        {slope.standard_error:.2f}. The 95% **confidence interval** reaches about two standard errors to each
        side of our slope, so it is {before:.2f} wide.""",
        fresh,
        task(
            "Raise **Points** until the interval is at most 0.25 wide. You can afford 100 points.",
            goal("interval-width", "at most", 0.25),
            goal("points", "at most", 100),
            hints=["That is about half the width. Try four times the points."],
            solution=more,
            explanation=f"""With 80 points it is {after:.2f} wide, and the [lines]{{resamples}} draw
            together.""",
        ),
        allow=["generator.n"],
        questions=[
            choice(
                "With four times the points, the interval will be…",
                wrong("about as wide", "The noise stays, but more of it averages out."),
                right("about half as wide"),
                wrong("about a quarter as wide", "That would take sixteen times the points."),
                guess_first=True,
                hints=["The standard error of a mean is σ/√n."],
                explanation="The standard error shrinks as 1/√n.",
            )
        ],
    )


def _coverage(fresh: Scene) -> Step:
    slope, missed = coefficients(fresh)[0], round(10 * (100 - measure("coverage", fresh)))
    scene = fresh.with_display(resample_chart="intervals")
    return step(
        "What 95% means",
        f"""Each fresh sample gives its own 95% interval for the slope. The [true slope]{{truth}} stays where
        it is. Our sample's interval is {slope.low:.2f} to {slope.high:.2f}.""",
        hidden_line(scene),
        questions=[
            number(
                "Of 1,000 such intervals, about how many will miss the true slope?",
                50,
                tolerance=15,
                guess_first=True,
                hints=["In the long run 95% of them cover it."],
                explanation=f"About 5%. In the first 1,000 drawn here, {missed} miss.",
            ),
            choice(
                "What does the 95% describe?",
                wrong("The share of points near the line", "The interval is for the slope, not for points."),
                wrong(
                    "The share of new slopes that fall in our interval",
                    "Our interval is centred on our estimate, which is itself off. That share varies.",
                ),
                right("How often this method covers the true slope"),
                hints=["What differs from one row of the chart to the next?"],
                explanation="""One interval either covers the truth or misses it. With real data we cannot
                tell which.""",
            ),
        ],
    )


def _bootstrap(males: Scene) -> Step:
    slope = coefficients(males)[0]
    assert slope.standard_error is not None
    estimate, error = round(slope.estimate, 3), round(slope.standard_error, 3)
    assert abs(measure("bootstrap-width", males) / measure("interval-width", males) - 1) < 0.05
    return step(
        "One real sample: the bootstrap",
        f"""Mass (kg) against flipper length (mm) of {len(males.data)} male Chinstrap penguins. We have no
        fresh samples, so the **bootstrap** draws {len(males.data)} birds from these, with replacement, for
        each [faint line]{{resamples}}.

        *Data: Gorman and Palmer Station LTER.*""",
        beside(males, "resample"),
        questions=[
            number(
                f"""The slope is {estimate:.3f}, with a standard error of {error:.3f} by the formula. Work out
                the lower end of its 95% interval, to three decimals.""",
                estimate - 2 * error,
                tolerance=0.0005,
                hints=["Go two standard errors down from the slope."],
                explanation=f"""The formula gives {slope.low:.3f} to {slope.high:.3f}. The middle 95% of the
                bootstrap's slopes is much the same.""",
            ),
            choice(
                "The bootstrap's slopes scatter around…",
                right("our sample's slope"),
                wrong("the slope of all male Chinstraps", "Resampling sees only the birds that we have."),
                hints=["Find our slope in the histogram."],
                explanation="The bootstrap estimates the spread. It adds no new birds.",
            ),
        ],
    )


def _bands(males: Scene) -> Step:
    return step(
        "The mean, or one bird?",
        """At each flipper length, the shaded [confidence band]{band} is a 95% interval for the **mean** mass.
        The dashed **prediction band** is one for the mass of **one new bird**.

        Both assume a straight line, with independent normal errors of constant variance.""",
        within(males, (184.0, 215.0), (2.5, 5.3)).with_display(confidence_band=True, prediction_band=True),
        questions=[
            choice(
                "Many birds lie outside the shaded band. Is that a fault?",
                wrong("Yes: 95% should be inside", "That is roughly true of the dashed band."),
                right("No: that band is for the mean"),
                hints=["Which band is about single birds?"],
                explanation="A bird differs from the mean, however well we know the mean.",
            ),
            choice(
                "With ever more birds, which band shrinks onto the line?",
                right("Only the confidence band"),
                wrong("Only the prediction band", "It is always the wider of the two."),
                wrong("Both", "Weighing more birds does not make them more alike."),
                hints=["The prediction band holds our doubt about the line, plus the scatter around it."],
                explanation="""The prediction band settles at about two standard deviations of the errors to
                each side.""",
            ),
        ],
    )


def _shuffle(females: Scene) -> Step:
    slope, p = coefficients(females)[0], measure("shuffle-p", females)
    assert 0.1 < p < 0.25
    assert slope.low is not None
    assert slope.high is not None
    assert slope.low < 0 < 2 * slope.estimate < slope.high
    return step(
        "Could it be chance?",
        f"""For {len(females.data)} female Chinstraps the slope is {slope.estimate:.3f}.
        The **null hypothesis** says
        that mass is unrelated to flipper length. Then we may shuffle the masses among the birds: each
        [faint line]{{resamples}} fits one shuffle.

        The **p-value** is roughly the share of their slopes that are at least as far from 0 as ours.""",
        beside(females, "resample", resample_source="shuffle", residuals=False),
        questions=[
            choice(
                f"Here p is about {p:.1f}. That is the chance…",
                wrong("that the null hypothesis is true", "Every shuffle assumed that it is true."),
                right("of a slope at least this far from 0, if the null hypothesis is true"),
                wrong("that a new study would disagree", "That depends on the true slope, which is unknown."),
                hints=["What was taken for granted in shuffling?"],
                explanation="It is the chance of so extreme a slope given the hypothesis, not the reverse.",
            ),
            choice(
                "So is the true slope 0?",
                wrong("Yes, since p is above 0.05", "A small sample can easily miss a real slope."),
                wrong("No, since our slope is not 0", "Hardly any shuffle has a slope of exactly 0 either."),
                right("These birds do not settle it"),
                hints=["Lack of evidence is not evidence of no relation."],
                explanation=f"""The 95% interval, ${slope.low:.3f}$ to ${slope.high:.3f}$, holds 0, but also
                twice our slope.""",
            ),
        ],
    )


def _small_slope() -> Step:
    few = within(made_up("noisy-line", n=20, noise=1.5, slope=0.05, seed=3), (0.0, 10.0), (-5.0, 7.0))
    few = few.with_display(confidence_band=True, residuals=False)
    many = with_points(few, 1000)
    assert measure("p-value", many) < 0.001
    return step(
        "Significant is not large",
        f"""Made-up points again. The true slope is just 0.05, under much noise. With 20 points, the t test of
        a zero slope gives p = {measure("p-value", few):.2f}.""",
        few,
        at_least(
            "points",
            1000,
            "Raise **Points** to 1,000 or more. Watch p and R².",
            hints=["You can type in the box beside the slider."],
            solution=many,
            explanation=f"""At 1,000 points p is below 0.001, yet the line accounts for only
            {measure("r-squared", many):.0%} of the variance. Report the slope and its interval, not p
            alone.""",
        ),
        allow=["generator.n"],
        show=["p-value", "r-squared"],
        questions=[
            choice(
                "With a thousand points, expect…",
                wrong("a large p and a small R²", "The standard error shrinks, and the slope does not."),
                right("a small p and a small R²"),
                wrong("a small p and a large R²", "The points scatter as widely as before."),
                guess_first=True,
                hints=["p compares the slope with its standard error. R² compares the line with the noise."],
                explanation="With enough data, any true slope but 0 becomes significant.",
            ),
            number(
                "You test 200 slopes that are all truly 0. How many do you expect to give p < 0.05?",
                10,
                tolerance=0,
                hints=["Under the null hypothesis, p is below 0.05 in 5% of samples."],
                explanation="So say how many tests you ran, and fix the sample size before you look.",
            ),
        ],
    )
