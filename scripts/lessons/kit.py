"""What the lessons' sources share."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linviz.analysis.quantities import QUANTITIES
from linviz.analysis.result import analyse
from linviz.data.dataset import Column, Dataset
from linviz.data.generators import GeneratorSettings
from linviz.scene.display import Limits, Span, ViewName
from linviz.scene.new_scenes import REGRESSION, blank, from_generator
from linviz.scene.positions import with_limits
from linviz.scene.project import Controls, Step, Task
from linviz.scene.samples import SAMPLES
from linviz.scene.scene import ManualLine, Scene
from linviz.scene.specification import Specification
from linviz.solver import FittedModel


def sample(title: str) -> Scene:
    return next(s for s in SAMPLES if s.title == title).scene().with_display(view=None)


def made_up(generator: str, **values: float) -> Scene:
    return from_generator(GeneratorSettings(generator, tuple(values.items())), blank()).with_display(
        view=None
    )


def classes(points: Mapping[str, ArrayLike], names: Sequence[str] = ("x₁", "x₂")) -> Scene:
    """`points` maps each class, in sorted order, to its rows."""
    groups = [np.reshape(rows, (-1, len(names))) for rows in points.values()]
    codes = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    columns = map(Column.of_numbers, names, np.vstack(groups).T)
    data = Dataset.of([*columns, Column.of_codes("class", codes, tuple(points))])
    return Scene(data, Specification.of_columns("class", names)).with_display(view=None)


def numbers(x: ArrayLike, y: ArrayLike, names: tuple[str, str] = ("x", "y")) -> Scene:
    data = Dataset.of(map(Column.of_numbers, names, (x, y)))
    return Scene(data, Specification.of_columns(names[1], names[:1]), REGRESSION).with_display(view=None)


def cloud(seed: int, count: int, centre: Sequence[float], spread: float) -> Any:
    return np.random.default_rng(seed).normal(centre, spread, (count, len(centre))).round(2)


def locked(scene: Scene) -> Scene:
    return replace(scene, locked=True)


def within(scene: Scene, x: Span, y: Span) -> Scene:
    return scene.with_display(limits=Limits(x, y))


def beside(scene: Scene, view: ViewName, **options: Any) -> Scene:
    """With a view large beside the plane."""
    return scene.with_display(view=view, large=True, **options)


def by_hand(scene: Scene, *parameters: float) -> Scene:
    """With My line at these weights, the intercept last."""
    *weights, intercept = (round(float(value), 6) for value in parameters)
    return replace(scene, my_line=ManualLine(tuple(weights), intercept))


def fit_of(scene: Scene) -> FittedModel:
    fit = analyse(scene).fit
    assert fit is not None
    return fit


def measure(quantity: str, scene: Scene) -> float:
    value = QUANTITIES[quantity].of(analyse(scene))
    assert value is not None, quantity
    return value


def rounded_up(value: float, digits: int = 2) -> float:
    """A goal that is easy to read, and no harder to stay under."""
    places = digits - 1 - math.floor(math.log10(abs(value)))
    return round(math.ceil(value * 10.0**places) / 10.0**places, places)


def rounded_down(value: float, digits: int = 2) -> float:
    return -rounded_up(-value, digits)


def at_most(quantity: str, value: float, prompt: str) -> Task:
    return Task(prompt, quantity, "at most", float(value))


def at_least(quantity: str, value: float, prompt: str) -> Task:
    return Task(prompt, quantity, "at least", float(value))


def equal_to(quantity: str, value: float, prompt: str) -> Task:
    return Task(prompt, quantity, "equal to", float(value))


def step(title: str, text: str, scene: Scene, task: Task, *controls: Controls) -> Step:
    """Each paragraph of `text` becomes one line."""
    paragraphs = (" ".join(paragraph.split()) for paragraph in text.strip().split("\n\n"))
    return Step(with_limits(scene), title, "\n\n".join(paragraphs), task, controls)
