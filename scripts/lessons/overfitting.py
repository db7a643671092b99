from collections.abc import Iterator
from dataclasses import replace

from linviz.analysis.result import analyse
from linviz.scene.project import Step
from linviz.scene.scene import Split
from scripts.lessons import kit
from scripts.lessons.kit import at_most, beside, locked, measure, step

_NOISE = 0.5
_HALF = Split(0.5, 0)
_GOAL = 0.6


def steps() -> Iterator[Step]:
    wave = kit.made_up("noisy-curve", n=30, seed=22, noise=_NOISE).with_settings(standardize=True)
    wave = replace(kit.within(wave, (-0.5, 10.5), (-4.5, 4.5)), split=_HALF)
    seen = replace(
        wave, data=wave.data.take(analyse(wave).rows.in_training), split=Split(), generator_settings=None
    )
    train = {degree: measure("rmse", seen.with_settings(degree=degree)) for degree in range(1, 11)}
    test = {degree: measure("test-rmse", wave.with_settings(degree=degree)) for degree in range(1, 11)}

    yield step(
        "Too stiff",
        rf"""These {len(seen.data)} points follow a wave, plus noise. A straight line cannot bend with them:
        it **underfits**. Give the model $x^2$, $x^3$ and so on as extra terms, up to some **degree**. It is
        still linear in its weights, so the same least squares fits it. **RMSE**, the root of the mean squared
        residual, is the size of a typical miss: now {train[1]:.2f}.""",
        locked(seen),
        at_most(
            "rmse",
            kit.rounded_up(train[3], 1),
            "Under Curve, raise Degree one at a time until the curve follows the wave.",
        ),
        "shape",
    )

    yield step(
        "Too eager",
        rf"""Degree 3 misses by {train[3]:.2f}. Why stop there? A higher degree can do all that a lower one
        can, so its error on these points never rises. But each point is partly noise, and once the wave is
        caught, any extra bends go into tracing that noise. Watch what the curve does between the points, and
        beyond the last one.""",
        locked(seen.with_settings(degree=3)),
        at_most("rmse", kit.rounded_up(train[10]), "Raise Degree until the error is as small as it will go."),
        "shape",
    )

    wild = wave.with_settings(degree=10)
    assert test[10] > 10 * train[10]
    yield step(
        "Ask points it has not seen",
        rf"""The hollow points come from the same wave, but were held out of the fit: a **test set**. Degree
        10 misses its training points by {train[10]:.2f} and the test points by {test[10]:.1f}. That gap is
        **overfitting**. The view plots both errors against the degree. Training error only falls; test error
        falls, and then climbs.""",
        locked(beside(wild, "test")),
        at_most("test-rmse", _GOAL, "Lower Degree to where the test error is small."),
        "shape",
    )

    yield step(
        "A penalty on large weights",
        r"""There is another cure: keep degree 10, but charge for wildness. Sharp swings need huge weights
        that nearly cancel, so add a **penalty** $(\lambda/2) \|w\|^2$ to the summed loss. The intercept goes
        free. A small $\lambda$ calms the curve. Too large a one presses it flat, and it underfits again.""",
        locked(beside(wild, "test", sweep="l2")),
        at_most("test-rmse", _GOAL, "Under Penalty, raise Ridge λ from zero until the test error is small."),
        "shape",
    )

    raw = wild.with_settings(l2=0.01, standardize=False)
    yield step(
        "Penalise fairly",
        rf"""That penalty acted on **standardised** terms, each rescaled to standard deviation 1. Here it
        acts on the raw ones.
        As $x$ runs to 10, $x^{{10}}$ runs to ten billion, so a tiny weight on it moves the curve a long
        way and is hardly charged. The wildest terms escape, and the test error is
        {measure("test-rmse", raw):.2f}. The result would even change with the unit of $x$.""",
        locked(raw),
        at_most("test-rmse", _GOAL, "Under Penalty, tick Standardise."),
        "shape",
    )

    yield step(
        "Or get more data",
        rf"""Degree 10 again, with no penalty. Eleven parameters can chase the noise in {len(seen.data)}
        points, but not in hundreds, where it averages out. As the sample grows, the training and test errors
        close in on {_NOISE}, the spread of the noise itself. On new points, no model can expect to do better
        than that.""",
        wild,
        at_most(
            "test-rmse",
            _GOAL,
            "Press G (Data ▸ Adjust generated points) and raise Points to several hundred.",
        ),
    )

    moons = kit.made_up("moons", n=120, noise=0.6, seed=8).with_settings(degree=8, standardize=True)
    moons = replace(moons, split=_HALF)
    assert measure("errors", moons) == 0
    yield step(
        "Boundaries overfit too",
        rf"""This boundary of degree 8 contorts itself to get every training point right, and gets
        {measure("test-errors", moons):.0f} of the 60 test points wrong. The same cures apply. One caution:
        once you choose $\lambda$ or the degree by the test error, that error flatters your choice. For an
        honest final figure, keep a third set that you look at only once.""",
        locked(moons),
        at_most(
            "test-errors",
            4,
            "Raise Ridge λ until at most four test points are wrong. Some training points will be.",
        ),
        "shape",
    )
