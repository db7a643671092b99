"""Made-up data with a known shape.

Each point is a function of its own random draws and the parameters. The draws depend on the seed and on the
point's position alone, so a slider moves the same points and a larger n only adds more.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linviz.arrays import Array, Floats, batch_slices
from linviz.data.dataset import Column, Dataset
from linviz.data.errors import DataError
from linviz.data.gaussians import Gaussian, error_rate, log_odds
from linviz.wording import listed, quoted

_BLOCK = 8_192  # points whose temporary arrays stay in the cache

QUADRATIC_POWERS = ((1, 0), (0, 1), (2, 0), (1, 1), (0, 2))  # of x₁ and x₂, for `bayes_quadratic`'s weights

Values = Mapping[str, float]
Points = tuple[Floats, Floats, Array]  # x, y and the position of each point's class


class Draws(NamedTuple):
    """The random numbers of each point."""

    row: Array  # 0, 1, 2...
    u: Floats  # uniform on [0, 1)
    v: Floats
    e: Floats  # standard normal
    f: Floats

    @classmethod
    def of(cls, row: Array, uniform: np.random.Generator, normal: np.random.Generator) -> Draws:
        """Draw the numbers of these points from two streams, one point after another."""
        u, v = uniform.random((len(row), 2)).T
        e, f = normal.standard_normal((len(row), 2)).T
        return cls(row, u, v, e, f)


@dataclass(frozen=True)
class Parameter:
    """A generator's setting, with its range."""

    name: str
    title: str
    default: float  # an int, like `step`, where only whole numbers are allowed
    low: float
    high: float
    step: float


@dataclass(frozen=True)
class Generator:
    """A kind of synthetic data set."""

    name: str
    title: str
    explanation: str
    parameters: tuple[Parameter, ...]
    regression: bool
    place: Callable[[Draws, Values], Points]
    labels: tuple[str, ...] = ("A", "B")


@dataclass(frozen=True)
class GeneratorSettings:
    """A generator's name, and the parameters that differ from its defaults."""

    name: str
    values: tuple[tuple[str, float], ...] = ()


def _among(rows: Array, share: float) -> Array:
    """Mark that share of the rows. Multiples of the golden ratio spread evenly, and marks never move."""
    turns = rows * (5**0.5 - 1) / 2 + 0.25
    marked: Array = turns - np.floor(turns) < share
    return marked


def _gaussian_pair(p: Values) -> tuple[Gaussian, Gaussian]:
    a, b = (
        Gaussian(
            p[f"{k}_mean_x"], p[f"{k}_mean_y"], p[f"{k}_spread_x"], p[f"{k}_spread_y"], p[f"{k}_correlation"]
        )
        for k in "ab"
    )
    return a, b


def _gaussians(d: Draws, p: Values) -> Points:
    second = _among(d.row, p["share"])
    a, b = (gaussian.place(d.e, d.f) for gaussian in _gaussian_pair(p))
    x, y = np.where(second, b, a)
    return x, y, second


def _separable(d: Draws, p: Values) -> Points:
    second = d.row % 2
    across, along = (2 * second - 1) * (p["gap"] / 2 + 2.5 * d.u), 6 * d.v - 3
    cos, sin = np.cos(np.radians(p["angle"])), np.sin(np.radians(p["angle"]))
    return across * cos - along * sin, across * sin + along * cos, second


def _outliers(d: Draws, p: Values) -> Points:
    second = d.row % 2
    far = second * _among(d.row // 2, p["share"]) * p["distance"]
    centre = 2 * second - 1
    return centre + 0.6 * d.e + 0.94 * far, centre + 0.6 * d.f - 0.34 * far, second


def _three_in_a_row(d: Draws, p: Values) -> Points:
    label = d.row % 3
    centre = (label - 1) * p["distance"] / np.sqrt(2)
    return centre + p["noise"] * d.e, centre + p["noise"] * d.f, label


def _xor(d: Draws, p: Values) -> Points:
    second, right = d.row % 2, d.row // 2 % 2
    return 4 * right - 2 + p["noise"] * d.e, 4 * (right ^ second) - 2 + p["noise"] * d.f, second


def _circles(d: Draws, p: Values) -> Points:
    second = d.row % 2
    radius, angle = np.where(second, 3 * p["ratio"], 3), 2 * np.pi * d.u
    return radius * np.cos(angle) + p["noise"] * d.e, radius * np.sin(angle) + p["noise"] * d.f, second


def _moons(d: Draws, p: Values) -> Points:
    second = d.row % 2
    side, angle = 1 - 2 * second, np.pi * d.u
    x, y = side * (2 * np.cos(angle) - 1), side * (2 * np.sin(angle) - 0.5 + p["gap"] / 2)
    return x + p["noise"] * d.e, y + p["noise"] * d.f, second


def _noisy_line(d: Draws, p: Values) -> Points:
    x = 10 * d.u
    return x, p["slope"] * x + p["intercept"] + p["noise"] * d.e, np.zeros_like(d.row)


def _noisy_curve(d: Draws, p: Values) -> Points:
    y = p["height"] * np.sin(2 * np.pi * p["waves"] * d.u) + p["noise"] * d.e
    return 10 * d.u, y, np.zeros_like(d.row)


def _parameters(count: int, *own: Parameter) -> tuple[Parameter, ...]:
    return Parameter("n", "Points", count, 2, 1_000_000, 1), *own, Parameter("seed", "Seed", 1, 0, 9_999, 1)


def _noise(default: float) -> Parameter:
    return Parameter("noise", "Noise", default, 0.0, 3.0, 0.05)


def _class_parameters(label: str, mean: float) -> tuple[Parameter, ...]:
    key = label.lower()
    return (
        Parameter(f"{key}_mean_x", f"{label}: mean of x₁", mean, -5.0, 5.0, 0.1),
        Parameter(f"{key}_mean_y", f"{label}: mean of x₂", mean, -5.0, 5.0, 0.1),
        Parameter(f"{key}_spread_x", f"{label}: SD of x₁", 1.0, 0.1, 4.0, 0.05),
        Parameter(f"{key}_spread_y", f"{label}: SD of x₂", 1.0, 0.1, 4.0, 0.05),
        Parameter(f"{key}_correlation", f"{label}: correlation", 0.0, -0.95, 0.95, 0.05),
    )


_GENERATORS = (
    Generator(
        "gaussians",
        "Two Gaussians",
        "Two bell-shaped clouds. With equal covariances the best possible boundary is a straight line.",
        _parameters(
            200,
            *_class_parameters("A", -1.0),
            *_class_parameters("B", 1.0),
            Parameter("share", "Share of B", 0.5, 0.01, 0.99, 0.01),
        ),
        regression=False,
        place=_gaussians,
    ),
    Generator(
        "separable",
        "Separable",
        "An empty band lies between the classes, so many lines make no error.",
        _parameters(
            60, Parameter("gap", "Gap", 1.0, 0.05, 4.0, 0.05), Parameter("angle", "Angle", 35, 0, 360, 1)
        ),
        regression=False,
        place=_separable,
    ),
    Generator(
        "outliers",
        "Outliers",
        "Points far out on their own side pull least squares, but hardly logistic regression.",
        _parameters(
            100,
            Parameter("share", "Share of B far out", 0.2, 0.0, 0.5, 0.01),
            Parameter("distance", "Distance", 9.0, 0.0, 30.0, 0.5),
        ),
        regression=False,
        place=_outliers,
    ),
    Generator(
        "three-in-a-row",
        "Three in a row",
        "Three classes along a line. Least squares hides the middle one; softmax and LDA find it.",
        _parameters(150, Parameter("distance", "Distance", 3.5, 0.0, 8.0, 0.1), _noise(0.6)),
        regression=False,
        place=_three_in_a_row,
        labels=("A", "B", "C"),
    ),
    Generator(
        "xor",
        "XOR",
        "Opposite corners share a class. No line separates them, but the term x₁·x₂ of degree 2 does.",
        _parameters(120, _noise(0.7)),
        regression=False,
        place=_xor,
    ),
    Generator(
        "circles",
        "Circles",
        "One class surrounds the other. Degree 2 can draw a ring between them.",
        _parameters(150, Parameter("ratio", "Inner radius", 0.45, 0.0, 1.0, 0.05), _noise(0.25)),
        regression=False,
        place=_circles,
    ),
    Generator(
        "moons",
        "Moons",
        "Two interlocking arcs. A line gets most points right, and degree 3 follows the bend.",
        _parameters(150, Parameter("gap", "Gap", 0.0, -1.0, 3.0, 0.05), _noise(0.25)),
        regression=False,
        place=_moons,
    ),
    Generator(
        "noisy-line",
        "Noisy line",
        "A straight line plus noise. See how close regression comes to the true slope and intercept.",
        _parameters(
            40,
            Parameter("slope", "Slope", 0.7, -3.0, 3.0, 0.05),
            Parameter("intercept", "Intercept", 1.0, -10.0, 10.0, 0.1),
            _noise(0.8),
        ),
        regression=True,
        place=_noisy_line,
    ),
    Generator(
        "noisy-curve",
        "Noisy curve",
        "A sine wave plus noise. A low degree misses the bends, and a high one follows the noise.",
        _parameters(
            30,
            Parameter("waves", "Waves", 1.0, 0.25, 3.0, 0.05),
            Parameter("height", "Height", 2.0, 0.0, 5.0, 0.1),
            _noise(0.5),
        ),
        regression=True,
        place=_noisy_curve,
    ),
)
GENERATORS = {generator.name: generator for generator in _GENERATORS}


def values_of(settings: GeneratorSettings) -> dict[str, float]:
    """Return every parameter, checked, with defaults for those that the settings leave out."""
    if settings.name not in GENERATORS:
        raise DataError(
            f"There is no generator {quoted(settings.name)}. Choose from {listed([*GENERATORS], 20)}."
        )
    parameters = {parameter.name: parameter for parameter in GENERATORS[settings.name].parameters}
    for name, value in settings.values:
        if name not in parameters:
            raise DataError(f"The generator {quoted(settings.name)} has no parameter {quoted(name)}.")
        p, whole = parameters[name], isinstance(parameters[name].step, int)
        in_range = p.low <= value <= p.high
        if whole and not (in_range and value == int(value)):
            raise DataError(f"{quoted(name)} must be a whole number from {p.low:,} to {p.high:,}.")
        if not in_range:
            raise DataError(f"{quoted(name)} must be a number from {p.low:,} to {p.high:,}.")
    return {name: parameter.default for name, parameter in parameters.items()} | dict(settings.values)


def generate(settings: GeneratorSettings) -> Dataset:
    """Generate the table of x, y and the class."""
    values = values_of(settings)
    generator = GENERATORS[settings.name]
    count = int(values["n"])
    uniform, normal = np.random.default_rng(int(values["seed"])).spawn(2)
    x, y, label = np.empty(count), np.empty(count), np.empty(count, dtype=np.int32)
    for block in batch_slices(count, _BLOCK):
        draws = Draws.of(np.arange(*block.indices(count)), uniform, normal)
        x[block], y[block], label[block] = generator.place(draws, values)
    x_name, y_name = ("x", "y") if generator.regression else ("x₁", "x₂")
    classes = Column("class", label, generator.labels)
    return Dataset.of([Column(x_name, x), Column(y_name, y), classes])


def bayes_quadratic(settings: GeneratorSettings) -> tuple[Floats, float] | None:
    """Return the true log-odds of B as weights of x₁, x₂, x₁², x₁·x₂, x₂² and an intercept, if known."""
    values = values_of(settings)
    return log_odds(*_gaussian_pair(values), values["share"]) if settings.name == "gaussians" else None


def bayes_error(settings: GeneratorSettings) -> float | None:
    """Return the share of new points that even the best possible rule gets wrong, if it is known."""
    values = values_of(settings)
    return error_rate(*_gaussian_pair(values), values["share"]) if settings.name == "gaussians" else None
