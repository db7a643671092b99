"""The table of options, which the settings, the command line, the panel and the validation curve read.

A new option is a row here, a field of `Settings` with its stored twin, a keyword of `fit`, and its name
in the `options` of each model that reads it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from linviz.solver.errors import SolverError

Optimizer = Literal["exact", "gd", "minibatch", "sgd", "momentum", "adam", "newton"]
Reduction = Literal["mean", "sum"]
Targets = Literal["numbers", "zero-one", "plus-minus", "one-hot"]
Group = Literal["model", "shape", "training"]

MAX_DEGREE = 10
MAX_EPOCHS = 1_000_000


@dataclass(frozen=True)
class Whole:
    """The whole numbers from `low` to `high`."""

    low: int
    high: int
    step: int = 1  # of a number box's arrows

    def __contains__(self, value: object) -> bool:
        return isinstance(value, (int, np.integer)) and self.low <= int(value) <= self.high

    def __str__(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"


@dataclass(frozen=True)
class Real:
    """The real numbers from `low` to `high`."""

    low: float
    high: float
    step: float = 0.05  # of a number box's arrows
    decades: tuple[int, int] | None = None  # the powers of ten at the ends of a logarithmic slider

    def __contains__(self, value: object) -> bool:
        return isinstance(value, (float, int, np.floating, np.integer)) and bool(
            self.low <= value <= self.high
        )

    def __str__(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"


@dataclass(frozen=True)
class Choices:
    """A few values, each with its label. None stands for a choice that is left to the model."""

    labels: Mapping[str | None, str]

    @property
    def names(self) -> list[str]:
        """The values that can be typed."""
        return [name for name in self.labels if name is not None]

    def __contains__(self, value: object) -> bool:
        return value in tuple(self.labels)

    def __str__(self) -> str:
        return f"one of {', '.join(self.names)}"


@dataclass(frozen=True)
class Switch:
    """On or off."""

    def __contains__(self, value: object) -> bool:
        return value in (True, False)

    def __str__(self) -> str:
        return "one of True, False"


@dataclass(frozen=True)
class Option:
    """One field of `Settings`, as users meet it. Its default is the field's."""

    name: str
    group: Group  # its section of the panel and of the command's help
    label: str
    values: Whole | Real | Choices | Switch
    help: str
    metavar: str | None = None
    sweep: tuple[float, ...] = ()  # the values that the validation curve tries
    share_power: int = 0  # to weigh the same against a share s of the rows, it is multiplied by s to this

    def check(self, value: object) -> None:
        """Raise `SolverError` if the option cannot take this value."""
        if value not in self.values:
            raise SolverError(f"The option {self.name} must be {self.values}, not {value!r}.")


def powers_of_ten(first: int, last: int) -> tuple[float, ...]:
    """One value for each exponent from `first` to `last`."""
    return tuple(10.0**power for power in range(first, last + 1))


_ROWS = (
    Option(
        "targets",
        "model",
        "Targets",
        Choices(
            {
                None: "Automatic",
                "numbers": "Class numbers",
                "zero-one": "0 and 1",
                "plus-minus": "−1 and +1",
                "one-hot": "One-hot",
            }
        ),
        "The numbers that stand for the classes when they are fitted by least squares.",
    ),
    Option(
        "quantile",
        "model",
        "Quantile τ",
        Real(1e-6, 1 - 1e-6),
        "The share of the points that should lie below the line. 0.5 is the median.",
        metavar="TAU",
    ),
    Option(
        "degree",
        "shape",
        "Degree",
        Whole(1, MAX_DEGREE),
        "The highest power of the features. 1 is a straight line; more lets it bend.",
        metavar="D",
        sweep=tuple(range(1, MAX_DEGREE + 1)),
    ),
    Option(
        "l1",
        "shape",
        "Lasso λ",
        Real(0, 1e20, decades=(-4, 4)),
        "The lasso (L1) penalty adds λ‖w‖₁ to the summed loss, which sets some weights to exactly zero.",
        metavar="LAMBDA",
        sweep=powers_of_ten(-4, 4),
        share_power=1,
    ),
    Option(
        "l2",
        "shape",
        "Ridge λ",
        Real(0, 1e20, decades=(-4, 4)),
        "The ridge (L2) penalty adds (λ/2)‖w‖² to the summed loss, which pulls the weights towards zero.",
        metavar="LAMBDA",
        sweep=powers_of_ten(-4, 4),
        share_power=1,
    ),
    Option(
        "cost",
        "shape",
        "Cost C",
        Real(1e-20, 1e20, decades=(-3, 4)),
        "The cost of a point inside the margin. A small C buys a wider margin with more of them.",
        metavar="C",
        sweep=powers_of_ten(-3, 4),
        share_power=-1,
    ),
    Option(
        "intercept",
        "shape",
        "Intercept",
        Switch(),
        "Without an intercept b = 0, so the score is zero at the origin.",
    ),
    Option(
        "standardize",
        "shape",
        "Standardise",
        Switch(),
        "Let the penalty and gradient descent act on terms scaled to mean 0 and standard deviation 1.",
    ),
    Option(
        "balance",
        "model",
        "Balance classes",
        Switch(),
        "Weight the rows so that every class counts as much as any other, however few rows it has.",
    ),
    Option(
        "optimizer",
        "training",
        "Optimizer",
        Choices(
            {
                "exact": "Solve exactly",
                "gd": "Gradient descent",
                "minibatch": "Mini-batch SGD",
                "sgd": "SGD",
                "momentum": "Momentum",
                "adam": "Adam",
                "newton": "Newton's method",
            }
        ),
        "Jump to the best weights, or walk there step by step. "
        "Stochastic gradient descent (SGD) looks at one point for each step.",
    ),
    Option(
        "learning_rate",
        "training",
        "Learning rate",
        Real(1e-300, 1e300, decades=(-5, 1)),
        "Each step is this times the gradient. Too large, and the loss grows.",
        metavar="R",
    ),
    Option(
        "momentum",
        "training",
        "Momentum",
        Real(0, 0.999),
        "How much of its velocity each step keeps from the one before. For Adam it is β₁.",
        metavar="BETA",
    ),
    Option(
        "epochs", "training", "Epochs", Whole(1, MAX_EPOCHS, 100), "How many passes over the points.", "N"
    ),
    Option(
        "batch_size", "training", "Batch size", Whole(1, 10**9), "How many points each step looks at.", "N"
    ),
    Option("seed", "training", "Seed", Whole(0, 2**64 - 1), "Picks the order in which the points come.", "N"),
    Option(
        "reduction",
        "training",
        "Minimise",
        Choices({"mean": "Mean loss", "sum": "Summed loss"}),
        "Average the points' losses, or add them up, which makes a step of descent n times as long.",
    ),
)
OPTIONS = {option.name: option for option in _ROWS}
