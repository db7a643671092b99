"""Lesson 7: what a threshold trades, on a rare class."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.scene.project import Step
from linviz.scene.scene import Scene
from scripts.lessons import kit
from scripts.lessons.kit import (
    at_least,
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
When a class is rare, **accuracy** can flatter. Read the **confusion matrix**.

**Recall** is the share of the positives that are found. **Precision** is the share of the alarms that are
true.

The **ROC** and precision-recall curves show every threshold at once.

The model gives probabilities. The costs of the two mistakes give the **threshold**.
"""

_HEALTHY, _ILL = 230, 20
_TOTAL = _HEALTHY + _ILL


def _clinic() -> Scene:
    people = {"healthy": kit.cloud(11, _HEALTHY, (4, 4), 1), "ill": kit.cloud(14, _ILL, (5.3, 5.3), 1)}
    return locked(kit.classes(people, ["first test", "second test"]))


def _best_threshold(quantity: str, scene: Scene) -> Scene:
    tried = (replace(scene, threshold=hundredths / 100) for hundredths in range(1, 61))
    return max(tried, key=lambda each: round(measure(quantity, each), 6))


def steps() -> Iterator[Step]:
    yield from _confusion_matrix()
    yield from _curves()


def _confusion_matrix() -> Iterator[Step]:
    clinic = _clinic()
    missed, alarms = (round(measure(name, clinic)) for name in ("false-negatives", "false-positives"))
    assert missed + alarms == _ILL
    yield step(
        "Accuracy can flatter",
        f"""A made-up clinic gives {_TOTAL} people two tests. {_ILL} are [ill]{{class:ill}} and {_HEALTHY}
        [healthy]{{class:healthy}}. Logistic regression predicts “ill” where its probability reaches the
        **threshold**. At 0.5 its **accuracy**, the share that it gets right, is
        {measure("accuracy", clinic):.0f}%.""",
        clinic,
        task(
            "Move the Threshold until nobody is predicted ill.",
            goal("called-positive", "at most", 0),
            hints=["A higher threshold asks for more evidence."],
            solution=replace(clinic, threshold=0.95),
            explanation="The accuracy is just as high, and not one ill person is found.",
        ),
        allow=["threshold"],
        questions=[
            number(
                "Tell everybody that they are healthy. What percentage do you get right?",
                100 * _HEALTHY / _TOTAL,
                0.5,
                guess_first=True,
                hints=["You are right about each healthy person."],
                explanation=f"{_HEALTHY} of {_TOTAL} is {_HEALTHY / _TOTAL:.0%}, with no test at all.",
            )
        ],
    )

    yield step(
        "Two kinds of mistake",
        f"""The **confusion matrix** counts them apart. At 0.5 the model misses {missed} of the {_ILL}
        [ill]{{class:ill}} (**false negatives**) and alarms {alarms} of the [healthy]{{class:healthy}}
        (**false positives**). **Recall** is the share of the ill that it finds.""",
        clinic,
        task(
            "Move the Threshold to find 90% of the ill, with at most 60 false positives.",
            goal("recall", "at least", 90),
            goal("false-positives", "at most", 60),
            hints=["Lower it, and stop as soon as recall is 90%. You can type a value below 0.1."],
            solution=replace(clinic, threshold=0.07),
            explanation="Lowering the threshold can only add alarms: true ones, and false ones.",
        ),
        "confusion",
        allow=["threshold"],
        questions=[
            number(
                "What is the recall at 0.5, as a percentage?",
                measure("recall", clinic),
                0.5,
                guess_first=True,
                hints=[f"How many of the {_ILL} are not missed?"],
                explanation=f"It finds {_ILL - missed} of {_ILL}.",
            )
        ],
    )

    eager = replace(clinic, threshold=0.04)
    false, called = (round(measure(name, eager)) for name in ("false-positives", "called-positive"))
    assert 0.18 < 1 - false / called < 0.23
    yield step(
        "Can you trust an alarm?",
        f"""At a threshold of 0.04 the model finds {measure("recall", eager):.0f}% of the {_ILL}
        [ill]{{class:ill}}, and clears {1 - false / _HEALTHY:.0%} of the {_HEALTHY}
        [healthy]{{class:healthy}}. **Precision** is the share of its alarms that are true.""",
        eager,
        task(
            "Move the Threshold until precision and recall are both at least 50%.",
            goal("precision", "at least", 50),
            goal("recall", "at least", 50),
            hints=["Raise it, but not as far as 0.5."],
            solution=replace(clinic, threshold=0.28),
            explanation="A higher threshold usually buys precision, and pays for it in recall.",
        ),
        "confusion",
        allow=["threshold"],
        questions=[
            choice(
                "Of those who get an alarm, the ill are…",
                wrong("about 9 in 10", "That is the recall: a share of the ill, not of the alarms."),
                wrong("about 7 in 10", "That is the share of the healthy who are cleared."),
                right("about 2 in 10"),
                guess_first=True,
                hints=["Count the alarms among the ill, and then among the healthy."],
                explanation=f"""{called - false} alarms are true and {false} false, as the healthy are so
                many.""",
            )
        ],
    )


def _curves() -> Iterator[Step]:
    roc = beside(_clinic(), "roc")
    highest = _best_threshold("roc-height", roc)
    yield step(
        "Every threshold at once",
        """The **ROC curve** has a point for each threshold. Up is recall, or the true positive rate. Across
        is the **false positive rate**, the share of the [healthy]{class:healthy} who are alarmed. Guessing
        gives the diagonal. The area under the curve is the **AUC**.""",
        roc,
        at_least(
            "roc-height",
            kit.rounded_down(measure("roc-height", highest) - 4),
            "Drag along the curve to where it stands highest above the diagonal.",
            hints=["Look near the top left, where the curve stops climbing steeply."],
            solution=highest,
            explanation="""That height is **Youden's index**. It counts both rates alike, however rare the
            ill.""",
        ),
        allow=["threshold"],
        questions=[
            choice(
                "Lower the threshold, and the AUC will…",
                wrong("rise", "Recall rises, but that is a move along the same curve."),
                right("stay the same"),
                wrong("fall", "False positives rise, but that is a move along the same curve."),
                guess_first=True,
                hints=["Does the threshold change anybody's score?"],
                explanation="""AUC is the chance that a random ill person outscores a random healthy one, with
                a tie as a half. No threshold enters it.""",
            )
        ],
    )

    stern = replace(roc.with_display(roc_mode="precision-recall"), threshold=0.04)
    balanced = _best_threshold("f1", stern)
    yield step(
        "A sterner curve for rare classes",
        f"""ROC divides the false positives by all {_HEALTHY} healthy people, so dozens look like few. The
        **precision-recall curve** sets them against the true positives. Guessing earns a precision of only
        {_ILL / _TOTAL:.0%}. **F1** joins precision $P$ and recall $R$:

        $$F_1 = 2PR / (P + R)$$""",
        stern,
        at_least(
            "f1",
            kit.rounded_down(measure("f1", balanced) - 4),
            "Drag along the curve to a threshold with a high F1.",
            hints=["Look for the part of the curve nearest the top right corner."],
            solution=balanced,
            explanation="F1 is high only when both are. It takes no account of the true negatives.",
        ),
        allow=["threshold"],
        questions=[
            number(
                "Precision is 100% and recall 25%. What is F1, as a percentage?",
                40,
                0.5,
                hints=["Put $P = 1$ and $R = 0.25$ into the formula."],
                explanation="$0.5 / 1.25$ is 40%, well below their plain mean of 62.5%.",
            )
        ],
    )

    costly = roc.with_display(miss_cost=10.0)
    by_rule = replace(costly, threshold=0.09)
    least = min(measure("cost", replace(costly, threshold=t)) for t in np.arange(1, 61) / 100)
    assert least < measure("cost", by_rule) < measure("cost", costly) / 2
    yield step(
        "Let the costs decide",
        f"""Say that a missed illness costs 10 and a false alarm 1. At 0.5 the mistakes cost
        {measure("cost", costly):.0f} in all.

        Take one person who is ill with probability $p$. On average, silence costs $10p$ and an alarm $1 -
        p$.""",
        costly,
        task(
            "Work out the $p$ at which the two cost the same, and type it as the Threshold.",
            goal("threshold", "equal to", round(1 / 11, 4), tolerance=0.005, hidden=True),
            hints=["Solve $10p = 1 - p$.", "Two decimals are enough."],
            solution=by_rule,
            explanation=f"""$p = 1/11$. If the probabilities are accurate, no threshold costs less on average.
            Another can still do better on these {_TOTAL} people, by chance.""",
        ),
        allow=["threshold"],
        show=["cost"],
        questions=[
            choice(
                "A threshold of 0.5 suits a case where…",
                wrong(
                    "the classes are equally common",
                    "The probabilities already allow for how rare a class is.",
                ),
                right("both mistakes cost the same"),
                wrong(
                    "the AUC is high", "AUC says how well the scores rank people, not what a mistake costs."
                ),
                hints=["Which costs would give $p = 1 - p$?"],
                explanation="With equal costs, predict whichever class is the more probable.",
            )
        ],
    )
