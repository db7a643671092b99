from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.scene.project import Step
from linviz.scene.scene import Scene
from scripts.lessons import kit
from scripts.lessons.kit import at_least, at_most, fit_of, locked, measure, step


def _two_clouds(*far: object) -> Scene:
    points = {"A": kit.cloud(1, 20, (-1, 1), 0.55), "B": np.vstack([kit.cloud(2, 20, (1, -1), 0.55), *far])}
    return kit.within(kit.classes(points).with_settings(model="least-squares"), (-5, 16), (-12, 10))


def steps() -> Iterator[Step]:
    yield from _too_right()
    yield from _masked()


def _too_right() -> Iterator[Step]:
    tidy = _two_clouds()
    assert measure("errors", tidy) == 0
    yield step(
        "Points that are too right",
        r"""Least squares fits the target 0 to class A and 1 to class B, and cuts at 0.5. On two tidy clouds
        it does as well as logistic regression (dashed). Now give it some easy cases: points of B, far out on
        B's own side. The line gets them right already, so they ought to change nothing. See if they do.""",
        replace(tidy, compare=("logistic",)),
        at_least(
            "errors",
            3,
            "Right-click in the bottom right corner to add B points, until at least three are wrong.",
        ),
        "compare",
    )

    far = kit.cloud(5, 8, (13, -9), 0.6)
    spoilt = _two_clouds(far)
    score = fit_of(tidy).decision_function(far).mean()
    yield step(
        "Why they pull",
        rf"""The old fit would give these far points scores of about {score:.0f}. Their target is 1, and
        squared error punishes overshooting as hard as falling short, so the fit tilts to bring them down. The
        view plots loss against the **margin** $y \cdot z$, with targets rescaled to $\pm 1$. Right of 1,
        squared loss alone climbs again.""",
        kit.beside(spoilt, "scores", scores_mode="loss"),
        at_most(
            "errors", 0, "Press E for the Erase tool and rub out the far group. The near points recover."
        ),
    )

    errors = measure("errors", spoilt)
    assert errors >= 3
    yield step(
        "Change the loss, not the data",
        rf"""Throwing away good points is no cure. The classes here can be separated by a line, yet least
        squares gets {errors:.0f} points wrong. The fault lies in the loss. Log loss only ever falls as the
        margin grows, so a point that is far out on its own side costs next to nothing, and leaves the line in
        peace.""",
        locked(kit.beside(spoilt, "scores", scores_mode="loss")),
        at_most("errors", 0, "Under Model, choose Logistic regression."),
        "model",
    )


def _masked() -> Iterator[Step]:
    centres = {"A": (-3, -3), "B": (0, 0), "C": (3, 3)}
    clouds = {
        name: kit.cloud(seed, 25, centre, 0.5) for seed, (name, centre) in enumerate(centres.items(), 6)
    }
    in_a_row = kit.within(kit.classes(clouds).with_settings(model="least-squares"), (-7, 7), (-7, 7))
    yield step(
        "The masked middle class",
        rf"""With three classes, least squares fits one score for each, 1 on its own points and 0 elsewhere,
        and the largest score wins. These three clouds are far apart, and two straight cuts would sort them.
        Yet {measure("errors", in_a_row):.0f} points are wrong: B is **masked** by its neighbours. It happens
        when the classes lie in a row.""",
        in_a_row,
        at_most(
            "errors",
            0,
            "Press S, drag a box around B, then drag one of its points towards the top left corner.",
        ),
    )

    along = kit.classes({name: points[:, 0] for name, points in clouds.items()}, ["x₁"])
    along = along.with_settings(model="least-squares")
    assert np.allclose(fit_of(along).decision_function([-4, 4])[:, 1], 1 / 3, atol=0.06)
    yield step(
        "Why the middle loses",
        r"""Look along the row, with one feature; each class has a shelf of its own. The score of A falls and
        the score of C rises. The score of B should be low, high, then low again, and the best a straight line
        can do is to stay nearly flat at one third. It wins only in a sliver, if at all. A parabola could rise
        and fall.""",
        locked(along.with_display(mistakes=False)),
        at_most(
            "errors", measure("errors", along.with_settings(degree=2)), "Under Curve, raise Degree to 2."
        ),
        "shape",
    )

    assert all(measure("errors", in_a_row.with_settings(model=name)) == 0 for name in ("logistic", "lda"))
    yield step(
        "Straight lines were never the problem",
        r"""Curves cure it, but more classes in a row would need ever higher degrees. Logistic regression
        keeps straight scores and only asks that the right one be the **largest**, not that it equal 1. The
        flat score of B can then sit high enough to win the middle. Linear discriminant analysis finds B too.
        Both failures came from fitting targets we never cared about.""",
        locked(in_a_row),
        at_most("errors", 0, "Under Model, choose Logistic regression or Linear discriminant (LDA)."),
        "model",
    )
