from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.analysis.pins import pin_of
from linviz.analysis.result import analyse
from linviz.arrays import Floats
from linviz.scene.project import Step
from linviz.scene.scene import Scene
from scripts.lessons import kit
from scripts.lessons.kit import at_least, at_most, by_hand, fit_of, locked, measure, step

_NEGATIVE = [(-1.0, 2.0), (-2.0, 0.5), (-1.0, -1.0), (-2.5, -2.0), (-1.5, -3.0)]
_POSITIVE = [(1.0, -2.0), (2.5, -0.5), (1.0, 1.0), (2.5, 2.0), (1.5, 3.0)]
_OUTLIER = (-17.0, 9.0)


def _scene(negative: object, positive: object) -> Scene:
    return kit.classes({"A": np.array(negative), "B": np.array(positive)}).with_settings(intercept=False)


def _turned(scene: Scene, degrees: float, intercept: float = 0) -> Scene:
    """With My line's w of length 1, at this angle."""
    return by_hand(scene, np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), intercept)


def _by_degree(quantity: str, scene: Scene) -> Floats:
    return np.array([measure(quantity, _turned(scene, degrees)) for degrees in range(360)])


def steps() -> Iterator[Step]:
    yield from _distances()
    yield from _sigmoids()
    yield from _logarithm()


def _distances() -> Iterator[Step]:
    ten = kit.within(_scene(_NEGATIVE, _POSITIVE), (-7, 4), (-4, 4))
    yield step(
        "A line is an arrow",
        r"""The points with $w \cdot x + b = 0$ form a line; with more features, a plane. The weight vector
        $w$ stands at right angles to it and points to the positive side, here class B. These points lie
        around the origin, so we can set $b = 0$. The line then passes through the origin, and all that is
        left to choose is the direction of $w$.""",
        locked(by_hand(ten, -1, 2, 0).with_display(weight_vector=True)),
        at_most(
            "my-errors",
            0,
            "Under My line, type w₁ and w₂ so that w points at class B and no point is wrong.",
        ),
        "my line",
    )

    tilted = _turned(ten, 60).with_display(distances=True, mistakes=False)
    assert measure("false-negatives", tilted) == measure("false-positives", tilted) == 1
    yield step(
        "Signed distance",
        r"""A point lies at $d = w \cdot x / \|w\|$ from the line, positive on the side where $w$ points. Let
        $y = +1$ for B and $y = -1$ for A. There are four cases. Both positive (TP) or both negative (TN): the
        point is right, and $y \cdot d > 0$. Opposite signs (FN, FP): it is wrong, and $y \cdot d < 0$. That
        product is the number written beside each point.""",
        tilted,
        at_most(
            "my-errors",
            0,
            "Drag the FN point and the FP point across the line, and watch their signs change.",
        ),
    )

    summed = ten.with_settings(model="signed-distance")
    assert measure("errors", summed) == 0
    yield step(
        "Add the distances up",
        r"""We want every $y \cdot d$ to be large and positive. So here is a first idea for the best line: the
        one with the largest sum, $\sum y \cdot d$. Points on their own side add to it, and mistakes take
        away. With classes of equal size, as here, sliding the line leaves the sum unchanged; only turning it
        matters.""",
        locked(_turned(summed, 75).with_display(distances=True, mistakes=False)),
        at_least(
            "my-distance-sum",
            kit.rounded_down(0.98 * _by_degree("my-distance-sum", ten).max(), 3),
            "Drag a handle to turn the line until Σ y·d is nearly as large as it can be.",
        ),
        "my line",
    )

    yield step(
        "One outlier ruins it",
        r"""The **Signed distance** model finds that largest sum, and gets all ten points right. We have
        zoomed out to make room for trouble. In a plain sum, one point 30 units away counts for as much as
        thirty points at one unit. The line will give up any number of near points to do a little better by
        one that is far enough away.""",
        kit.within(summed, (-30, 10), (-12, 12)),
        at_least(
            "errors", 4, "Drag one B point (a square) far to the left, until at least four points are wrong."
        ),
    )


def _sigmoids() -> Iterator[Step]:
    spoilt = kit.within(_scene(_NEGATIVE, [*_POSITIVE, _OUTLIER]), (-19, 9), (-6, 18))
    ruined = fit_of(spoilt.with_settings(model="signed-distance"))
    sums = _by_degree("my-sigmoid-sum", spoilt)
    assert measure("my-errors", _turned(spoilt, float(sums.argmax()))) == 1
    yield step(
        "Cap each point's say",
        r"""Here is the line that an outlier has ruined. Now pass each signed distance through the
        **sigmoid**, $\sigma(t) = 1/(1 + e^{-t})$, before adding. A point far on its own side earns almost 1,
        and a point far on the wrong side almost 0. However distant, the outlier can cost at most 1, so under
        $\sum \sigma(y \cdot d)$ it pays to let it go.""",
        locked(by_hand(spoilt, *ruined.weights, 0)),
        at_least(
            "my-sigmoid-sum",
            kit.rounded_down(0.96 * sums.max()),
            "Turn the line clockwise by its handles, until it parts the two near groups.",
        ),
        "my line",
    )

    arms = [(0, 3), (120, 2), (240, 1)]  # the direction of each group of B, and its size
    angles = np.radians([degrees + 7 * (k - (size - 1) / 2) for degrees, size in arms for k in range(size)])
    ring = (10 * np.column_stack([np.cos(angles), np.sin(angles)])).round(2)
    star = kit.within(_scene(-ring, ring), (-13, 13), (-13, 13)).with_display(weight_vector=True)
    sums = _by_degree("my-sigmoid-sum", star)
    peaks = np.flatnonzero((sums > np.roll(sums, 1)) & (sums > np.roll(sums, -1)))
    _, foothill, summit = peaks[np.argsort(sums[peaks])].tolist()
    assert all(measure("my-sigmoid-sum", _turned(star, foothill, b)) < sums[foothill] for b in (-0.5, 0.5))
    yield step(
        "But the sum has several peaks",
        rf"""The cap has a price. The sigmoid bends both ways, so maximising this sum is **not a convex
        problem**: it can have several peaks. This line stands on one, at {sums[foothill]:.1f}. Turn or slide
        it a little, either way, and the sum falls. A method that only walks uphill would stop here, and never
        learn of the higher peak at {sums[summit]:.1f}.""",
        locked(_turned(star, foothill)),
        at_least(
            "my-sigmoid-sum",
            round(sums[summit] - 0.5, 1),
            "Turn the line anticlockwise through the valley, until w points up and to the right.",
        ),
        "my line",
    )


def _overlapping(mover: tuple[float, float]) -> Scene:
    negative = [*_NEGATIVE, (0.6, 0.0), (-0.6, -2.0), (-0.5, 1.0)]
    positive = [*_POSITIVE, (-0.6, 0.0), (0.6, 2.0), (0.5, -1.0), mover]
    return kit.within(_scene(negative, positive), (-16, 16), (-7, 15))


def _turn_between(one: Scene, other: Scene) -> float:
    first, second = (complex(*fit_of(scene).weights) for scene in (one, other))
    return abs(float(np.angle(second / first, deg=True)))


def _logarithm() -> Iterator[Step]:
    near = _overlapping((4, 0))
    assert analyse(near).status == "ok"
    assert _turn_between(near, _overlapping((14, 8))) < 0.5
    pinned = replace(near, pins=(replace(pin_of(analyse(near)), title="Before"),))
    yield step(
        "Take the logarithm",
        r"""Let $w$ have any length, write $z = w \cdot x$, and maximise $\sum \log \sigma(y \cdot z)$. This
        is **logistic regression**. Each term now bends one way only, so there are no false peaks. Far out on
        a point's own side, $\log \sigma$ is flat at 0: such a point has nothing left to gain, and the fit all
        but ignores it.""",
        pinned,
        at_least(
            "largest-distance",
            12,
            "Drag the rightmost B point much farther right. Does the line leave its dashed copy?",
        ),
    )

    assert _turn_between(near, _overlapping((-14, 8))) > 30
    yield step(
        "The wrong side still pulls",
        r"""The logarithm removed the cap on one side. Far on the wrong side, $\log \sigma(y \cdot z)$ is
        close to $y \cdot z$ itself, and falls without limit, as the plain sum did. So logistic regression
        ignores far points that are right, but far points that are **wrong** still pull it. That is the price
        of a single peak, and a reason to check your labels.""",
        pinned,
        at_least(
            "errors",
            measure("errors", near) + 3,
            "Drag the rightmost B point far to the left and upwards, and watch the line swing.",
        ),
    )
