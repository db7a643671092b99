"""What the lessons' sources share.

A step with a guess and a task:

    step(
        "One point can turn the line",
        "Least squares pays for the **square** of each residual.",
        hidden_line(scene),
        task(
            "Remove the one point that does most harm.",
            goal("r-squared", "at least", 0.9),
            goal("slope", "equal to", 2, tolerance=0.1, hidden=True),
            hints=["Look for the longest residual."],
            solution=delete_points(scene, np.array([7])),
            explanation="That residual was half of the loss.",
        ),
        allow=["points.remove"],
        max_points=1,
        questions=[
            choice(
                "Which way will the line lean?",
                right("Towards the far point"),
                wrong("Away from it", "A long residual pulls harder than a short one."),
                guess_first=True,
            ),
            number("What is the square of a residual of 3?", 9, tolerance=0),
            free_text("When is it honest to remove a point?"),
        ],
    )
"""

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
from linviz.scene.exercises import Allowed, Choice, Condition, Operator, Question, Task
from linviz.scene.new_scenes import REGRESSION, blank, from_generator
from linviz.scene.positions import with_limits
from linviz.scene.project import Controls, Step
from linviz.scene.samples import SAMPLES
from linviz.scene.scene import ManualLine, Scene
from linviz.scene.specification import Specification
from linviz.solver import FittedModel


def sample(title: str) -> Scene:
    return next(s for s in SAMPLES if s.title == title).scene().with_display(view=None, confidence_band=False)


def made_up(generator: str, **values: float) -> Scene:
    return from_generator(GeneratorSettings(generator, tuple(values.items())), blank()).with_display(
        view=None
    )


def with_points(scene: Scene, count: int) -> Scene:
    """Generated anew, with this many points."""
    generated = scene.generator_settings
    assert generated is not None
    values = dict(generated.values) | {"n": count}
    more = from_generator(GeneratorSettings(generated.name, tuple(values.items())), scene)
    return more.with_display(limits=scene.display.limits)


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


def hidden_line(scene: Scene) -> Scene:
    """With the fit hidden, until the step's guesses are answered."""
    return scene.with_display(line=False)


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


def prose(text: str) -> str:
    """Each paragraph becomes one line."""
    return "\n\n".join(" ".join(paragraph.split()) for paragraph in text.strip().split("\n\n"))


def _help(hints: Sequence[str] = (), solution: Scene | None = None, explanation: str = "") -> dict[str, Any]:
    return {"hints": tuple(map(prose, hints)), "solution": solution, "explanation": prose(explanation)}


def goal(
    quantity: str, comparison: Operator, value: float, tolerance: float | None = None, hidden: bool = False
) -> Condition:
    assert quantity in QUANTITIES, quantity
    return Condition(quantity, comparison, float(value), tolerance, hidden)


def task(prompt: str, *goals: Condition, **helps: Any) -> Task:
    """Here and in the questions, `helps` are `hints`, `solution` and `explanation`."""
    return Task(prose(prompt), goals, **_help(**helps))


def at_most(quantity: str, value: float, prompt: str, **helps: Any) -> Task:
    return task(prompt, goal(quantity, "at most", value), **helps)


def at_least(quantity: str, value: float, prompt: str, **helps: Any) -> Task:
    return task(prompt, goal(quantity, "at least", value), **helps)


def equal_to(quantity: str, value: float, prompt: str, **helps: Any) -> Task:
    return task(prompt, goal(quantity, "equal to", value), **helps)


def right(text: str) -> Choice:
    return Choice(text, correct=True)


def wrong(text: str, feedback: str) -> Choice:
    return Choice(text, feedback=prose(feedback))


def choice(prompt: str, *choices: Choice, guess_first: bool = False, **helps: Any) -> Question:
    return Question(prose(prompt), "choice", choices, guess_first=guess_first, **_help(**helps))


def number(prompt: str, value: float, tolerance: float, guess_first: bool = False, **helps: Any) -> Question:
    value = float(f"{value:.10g}")  # the same on every machine
    return Question(prose(prompt), "number", (), value, float(tolerance), guess_first, **_help(**helps))


def free_text(prompt: str, guess_first: bool = False, **helps: Any) -> Question:
    return Question(prose(prompt), guess_first=guess_first, **_help(**helps))


def step(
    title: str,
    text: str,
    scene: Scene,
    task: Task | None = None,
    *controls: Controls,
    allow: Sequence[str] = (),
    max_points: int | None = None,
    questions: Sequence[Question] = (),
    show: Sequence[str] = (),
) -> Step:
    """`allow` holds the ids of the changes that the student may make, and `show` further quantities."""
    allowed, start = Allowed(tuple(allow), max_points), with_limits(scene)
    return Step(
        start, title, prose(text), task, controls, None, allowed, tuple(questions), quantities=tuple(show)
    )
