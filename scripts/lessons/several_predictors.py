"""Lesson 12: categories, Simpson's paradox, interactions, logs and odds ratios."""

import math
from collections.abc import Iterator

from linviz.scene.project import Step
from linviz.scene.question_edits import with_formula, with_reference
from scripts.lessons.kit import (
    beside,
    choice,
    fit_of,
    goal,
    hidden_line,
    measure,
    number,
    right,
    step,
    task,
    wrong,
)
from scripts.lessons.real_data import coefficients, engel, penguins

RECAP = """
A **coefficient** compares cases that differ by 1 in one predictor and agree in the others. So it can change,
even in sign, when another predictor joins the model.

A category's coefficients are differences from its **reference level**. An **interaction** lets a slope differ
between groups.

With logs on both sides a slope compares percentages. In logistic regression $e^w$ is an **odds ratio**.

These are associations. A fit alone does not show what causes what.
"""


def steps() -> Iterator[Step]:
    yield from (_category(), _simpson(), _held(), _interaction(), _logs(), _odds())


def _category() -> Step:
    scene = penguins("mass ~ species").with_display(jitter=True, residuals=False)
    fit = fit_of(scene)
    base, difference = round(float(fit.intercept), 2), round(float(fit.weights[1]), 2)
    from_gentoo = with_reference(scene, "species", "Gentoo")
    mean = measure("intercept", from_gentoo)
    return step(
        "A category as a predictor",
        f"""The mass of {len(scene.data)} penguins, in kg. [Adelie]{{class:Adelie}} is the **reference
        level**. [Chinstrap]{{class:Chinstrap}} and [Gentoo]{{class:Gentoo}} each get an **indicator**: 1 for
        that species and 0 otherwise. Each indicator has a weight, or **coefficient**.

        *Data: Gorman and Palmer Station LTER.*""",
        scene,
        task(
            "Make Gentoo the reference level.",
            goal("intercept", "equal to", round(mean, 3), tolerance=0.005),
            hints=["Click **species** below, and then **Reference level**."],
            solution=from_gentoo,
            explanation="The coefficients change, but no prediction does. The intercept is the Gentoo mean.",
        ),
        allow=["specification.references"],
        questions=[
            number(
                f"""The intercept is {base:.2f}, and Gentoo's coefficient is {difference}. What mass is
                predicted for a Gentoo?""",
                base + difference,
                tolerance=0.01,
                guess_first=True,
                hints=["Its own indicator is 1, and the other is 0."],
                explanation="A level's coefficient is its mean minus that of the reference level.",
            )
        ],
    )


def _simpson() -> Step:
    scene = penguins("bill_depth ~ bill_length", spare=["species"]).with_display(residuals=False)
    apart = with_formula(scene, "bill_depth ~ bill_length + species")
    pooled, within = measure("weight-1", scene), measure("weight-1", apart)
    assert pooled < 0 < within
    return step(
        "Simpson's paradox",
        f"""Over all the penguins, longer bills tend to be shallower: [the line]{{line}} falls by
        {-pooled:.3f} mm of depth for each mm of length. But three species are mixed here.""",
        scene,
        task(
            "Add **species** as a second predictor.",
            goal("r-squared", "equal to", round(measure("r-squared", apart), 4), tolerance=0.0002),
            hints=["Click **+ Add**, or type `+ species` at the end of the formula."],
            solution=apart,
            explanation=f"""The slope is now +{within:.2f}. [Gentoos]{{class:Gentoo}} have long, shallow bills
            and [Adelies]{{class:Adelie}} short, deep ones, which tilted the single line.""",
        ),
        allow=["specification.terms"],
        questions=[
            choice(
                "Within one species, the slope…",
                wrong("must be negative too", "The overall slope also reflects how the species differ."),
                wrong("must be 0", "Allowing for species need not remove a relation."),
                right("could have either sign"),
                guess_first=True,
                hints=["Look at each cluster of points by itself."],
                explanation="A trend that reverses within every group is **Simpson's paradox**.",
            )
        ],
    )


def _held() -> Step:
    alone = beside(penguins("mass ~ bill_length", spare=["flipper"]), "effects", residuals=False)
    both = with_formula(alone, "mass ~ bill_length + flipper")
    before, after = measure("weight-1", alone), measure("weight-1", both)
    assert 0 < after < before / 10
    return step(
        "Holding the others fixed",
        f"""Birds with 1 mm more bill are on average {1000 * before:.0f} g heavier. They tend to have longer
        flippers too. With both in the model, the bill's coefficient compares birds of **equal** flipper
        length.""",
        alone,
        task(
            "Add **flipper**, and compare the two panels.",
            goal("r-squared", "equal to", round(measure("r-squared", both), 4), tolerance=0.0002),
            hints=["Click **+ Add**, and keep bill_length in the model."],
            solution=both,
            explanation=f"""Each panel varies one predictor and holds the other. The bill's slope is now only
            {1000 * after:.0f} g for each mm.""",
        ),
        allow=["specification.terms"],
        questions=[
            choice(
                "With flipper length in the model, the bill's coefficient will probably…",
                wrong("stay the same", "It would if bill and flipper length were uncorrelated."),
                right("shrink"),
                wrong("grow", "Alone, the bill also stands in for the flipper: both mark a big bird."),
                guess_first=True,
                hints=["How much does the bill add, once you know the flipper?"],
                explanation="A coefficient depends on which other predictors are in the model.",
            )
        ],
    )


def _interaction() -> Step:
    scene = penguins("mass ~ flipper + species").with_display(residuals=False, weights_as="equation")
    crossed = with_formula(scene, "mass ~ flipper * species")
    rows = coefficients(crossed)
    base, extra = round(rows[0].estimate, 3), round(rows[4].estimate, 3)
    return step(
        "A slope for each group",
        """Adding species gives parallel lines. An **interaction** adds the product of flipper length and each
        indicator, so that each species can have its own slope.""",
        scene,
        task(
            "Add the interaction of flipper and species.",
            goal("r-squared", "equal to", round(measure("r-squared", crossed), 4), tolerance=0.0002),
            hints=["Click **Interaction**, or change the `+` in the formula to `*`."],
            solution=crossed,
            explanation="The [Gentoo]{class:Gentoo} line is now the steepest.",
        ),
        allow=["specification.terms"],
        questions=[
            number(
                f"""With the interaction, flipper has the coefficient {base}, and flipper × Gentoo {extra}.
                What is the slope for Gentoos?""",
                base + extra,
                tolerance=0.0006,
                hints=["For a Gentoo the indicator is 1, so both terms grow with flipper length."],
                explanation=f"{base} alone is the slope for the reference level, [Adelie]{{class:Adelie}}.",
            )
        ],
    )


def _logs() -> Step:
    scene = beside(engel("foodexp ~ income"), "scores", residuals=False)
    logged = with_formula(scene, "log(foodexp) ~ log(income)")
    slope = measure("slope", logged)
    return step(
        "Logs compare percentages",
        """Households' food spending against income. The residuals fan out: the richer, the more spending
        varies. Logs turn equal **ratios** into equal steps.

        *Data: Engel (1857), through Koenker and Bassett (1982).*""",
        scene,
        task(
            "Take the log of both the outcome and the predictor.",
            goal("slope", "equal to", round(slope, 4), tolerance=0.001),
            hints=["Type the formula `log(foodexp) ~ log(income)`."],
            solution=logged,
            explanation="The spread is now much more even. A slope between logs is an **elasticity**.",
        ),
        allow=["specification.terms", "specification.outcome"],
        questions=[
            choice(
                f"Between the logs the slope is {slope:.2f}. So 1% more income goes with about…",
                wrong(
                    f"{slope:.2f} francs more on food", "The outcome is a log too, so it moves by a ratio."
                ),
                right(f"{slope:.2f}% more on food"),
                wrong(f"{100 * slope:.0f}% more on food", "1% more adds only about 0.01 to log(income)."),
                hints=["Adding 0.01 to a natural log multiplies the number by about 1.01."],
                explanation="That is under 1%, so richer households tend to spend a smaller share on food.",
            )
        ],
    )


def _odds() -> Step:
    scene = penguins("sex ~ bill_length", species="Adelie").with_display(jitter=True, mistakes=False)
    weight = round(measure("weight-1", scene), 2)
    assert round(math.exp(weight)) == 2
    even = measure("crossing", scene)
    return step(
        "Odds ratios",
        f"""Is an Adelie penguin [male]{{class:male}} or [female]{{class:female}}? The **odds** of male are
        $p/(1-p)$. Logistic regression makes their log a straight line, here with a slope of $w = {weight}$
        for each mm of bill. So a bird with 1 mm more has $e^w$ times the odds.
        This **odds ratio** is about 2.""",
        hidden_line(scene),
        questions=[
            choice(
                f"At {even:.1f} mm, p is 1/2. At 1 mm more it is about…",
                wrong("0.52", "The odds are multiplied by 2. That is not 2 points of probability."),
                right("2/3"),
                wrong("1", "The odds double, not the probability."),
                guess_first=True,
                hints=["Odds of 1 to 1 become 2 to 1."],
                explanation="Odds of 2 to 1 are a probability of 2/3. An odds ratio is not a ratio of p.",
            ),
            number(
                "About what is the odds ratio for 3 mm more?",
                8,
                tolerance=0.4,
                hints=["Each further mm is another factor of 2."],
                explanation="Log-odds add, so odds ratios multiply: 2 × 2 × 2.",
            ),
        ],
    )
