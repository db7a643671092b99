"""Everything that decides a fit, apart from the data."""

from dataclasses import dataclass, fields
from typing import Any, Literal, get_args

import numpy as np

from linviz.solver.errors import SolverError

Optimizer = Literal["exact", "gd", "minibatch", "sgd", "newton"]
Reduction = Literal["mean", "sum"]
Targets = Literal["numbers", "zero-one", "plus-minus", "one-hot"]

MAX_CLASSES = 10
MAX_DEGREE = 10
MAX_EPOCHS = 1_000_000

_LARGEST_START = 1e100
_WHOLE = (int, np.integer)
_REAL = (float, int, np.floating, np.integer)
_RANGES = {
    "degree": (_WHOLE, 1, MAX_DEGREE),
    "l2": (_REAL, 0, 1e20),
    "cost": (_REAL, 1e-20, 1e20),
    "learning_rate": (_REAL, 1e-300, 1e300),
    "epochs": (_WHOLE, 1, MAX_EPOCHS),
    "batch_size": (_WHOLE, 1, 10**9),
    "seed": (_WHOLE, 0, 2**64 - 1),
}
_CHOICES = {
    "intercept": (True, False),
    "standardize": (True, False),
    "targets": (None, *get_args(Targets)),
    "optimizer": get_args(Optimizer),
    "reduction": get_args(Reduction),
}


@dataclass(frozen=True)
class Settings:
    """A model and its options. The model's row in the table says which options it reads."""

    model: str = "logistic"
    degree: int = 1
    l2: float = 0.0
    cost: float = 1.0
    intercept: bool = True
    standardize: bool = False
    targets: Targets | None = None
    positive: str | None = None
    optimizer: Optimizer = "exact"
    learning_rate: float = 0.1
    epochs: int = 1000
    reduction: Reduction = "mean"
    batch_size: int = 8
    seed: int = 0
    start: tuple[float, ...] | None = None  # the weights, then the intercept, in the user's units

    @property
    def changed(self) -> list[str]:
        """The options that differ from their defaults."""
        values = vars(self)
        return [name for name, default in DEFAULTS.items() if values[name] != default]

    def batch_of(self, count: int) -> int:
        """How many of `count` points one step of descent looks at."""
        return min({"sgd": 1, "minibatch": self.batch_size}.get(self.optimizer, count), count)

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not DEFAULTS.get(name, value):
                _check_option(name, value)


DEFAULTS = {field.name: field.default for field in fields(Settings) if field.name != "model"}


def _check_option(name: str, value: Any) -> None:
    if name in _RANGES:
        kind, low, high = _RANGES[name]
        if not (isinstance(value, kind) and low <= value <= high):
            span = (
                f"whole number from {low:,} to {high:,}"
                if kind is _WHOLE
                else f"number from {low:g} to {high:g}"
            )
            raise SolverError(f"The option {name} must be a {span}, not {value!r}.")
    elif name in _CHOICES and value not in _CHOICES[name]:
        listed = ", ".join(str(choice) for choice in _CHOICES[name] if choice is not None)
        raise SolverError(f"The option {name} must be one of {listed}, not {value!r}.")
    elif name == "start" and not all(abs(number) <= _LARGEST_START for number in value):
        raise SolverError(f"The starting weights must be numbers within ±{_LARGEST_START:g}.")
