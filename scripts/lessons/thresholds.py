from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.scene.project import Step
from linviz.scene.scene import Scene
from scripts.lessons import kit
from scripts.lessons.kit import at_least, at_most, beside, locked, measure, step

_HEALTHY, _ILL = 230, 20


def _over_thresholds(quantity: str, scene: Scene) -> list[float]:
    return [measure(quantity, replace(scene, threshold=t)) for t in np.arange(1, 61) / 100]


def steps() -> Iterator[Step]:
    people = {"healthy": kit.cloud(11, _HEALTHY, (4, 4), 1), "ill": kit.cloud(14, _ILL, (5.3, 5.3), 1)}
    clinic = locked(kit.classes(people, ["first test", "second test"]))
    missed, alarms = (round(measure(name, clinic)) for name in ("false-negatives", "false-positives"))
    total = _HEALTHY + _ILL
    assert missed + alarms == _ILL

    yield step(
        "Accuracy can flatter",
        rf"""A made-up clinic gives {total} people two tests. Only {_ILL} of them are ill. Logistic regression
        turns the results into a probability, and predicts “ill” when that reaches the **threshold**. At
        0.5 it gets {measure("accuracy", clinic):.0f}% of them right. Impressive? See first how well you can
        score by telling everybody that they are healthy.""",
        clinic,
        at_most(
            "called-positive",
            0,
            "Raise the Threshold until nobody is predicted ill, and read the share that is correct.",
        ),
        "confusion",
    )

    yield step(
        "Two kinds of mistake",
        rf"""Doing nothing scores {_HEALTHY / total:.0%} too. The **confusion matrix** tells more: its rows
        are the actual classes, its columns the predicted ones. At 0.5 the model misses {missed} of the
        {_ILL} who are ill (**false negatives**) and alarms {alarms} of the healthy (**false positives**).
        The share of the ill that it finds is the **recall**, here {measure("recall", clinic):.0f}%.""",
        clinic,
        at_least(
            "recall", 90, "Lower the Threshold until recall reaches 90%. What happens to the false positives?"
        ),
        "confusion",
    )

    eager = replace(clinic, threshold=0.04)
    yield step(
        "Can you trust an alarm?",
        rf"""At a threshold of 0.04, recall is {measure("recall", eager):.0f}%. But of the
        {measure("called-positive", eager):.0f} predicted ill, only {measure("precision", eager):.0f}%
        are. That share is the **precision**. When a class is rare, even a modest share of the many healthy
        people can outnumber the few who are ill. Raising the threshold usually buys precision, and pays for
        it in recall.""",
        eager,
        at_least("precision", 60, "Raise the Threshold until at least 60% of the alarms are true."),
        "confusion",
    )

    yield step(
        "Every threshold at once",
        r"""The **ROC curve** has a point for each threshold. Up is recall, also called the true positive
        rate; across is the **false positive rate**, the share of the healthy who are alarmed.
        Guessing gives the diagonal; perfection is
        the top left corner. The area under the curve, **AUC**, is the chance that a random ill person
        outscores a random healthy one. No threshold changes it.""",
        beside(clinic, "roc"),
        at_least(
            "roc-height",
            kit.rounded_down(max(_over_thresholds("roc-height", clinic)) - 4),
            "Drag along the curve to where it stands highest above the diagonal.",
        ),
    )

    yield step(
        "A sterner curve for rare classes",
        rf"""ROC divides the false positives by all {_HEALTHY} healthy people, so dozens look like few.
        The **precision-recall** curve sets them against the true positives instead. Here guessing earns a
        precision of only {_ILL / total:.0%}. **F1**, the harmonic mean of precision and recall, is high only
        when both are.""",
        beside(eager, "roc", roc_mode="precision-recall"),
        at_least(
            "f1",
            kit.rounded_down(max(_over_thresholds("f1", clinic)) - 4),
            "Drag along the curve to a threshold with a high F1.",
        ),
    )

    costly = beside(clinic, "roc", miss_cost=10.0)
    by_rule = measure("cost", replace(costly, threshold=1 / 11))
    yield step(
        "Let the costs decide",
        rf"""The data cannot tell you the right threshold; the consequences can. Say that a missed illness
        costs 10 and a false alarm 1. At 0.5 the bill is
        $10 \times {missed} + {alarms} = {measure("cost", costly):.0f}$. For a person who is ill with
        probability $p$, silence costs $10p$ on average and an alarm $1 - p$. If the probabilities are
        accurate, the alarm is cheaper once $p$ exceeds $1/11$.""",
        costly,
        at_most("cost", by_rule + 5, "Move the Threshold to about 1/11, or 0.09, and compare the bill."),
        "confusion",
    )
