"""Everything that decides a fit, apart from the data."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from linviz.solver.problem import SolverError

Optimizer = Literal["exact", "gd", "minibatch", "sgd", "newton"]
Reduction = Literal["mean", "sum"]
Targets = Literal["numbers", "zero-one", "plus-minus", "one-hot"]

MAX_CLASSES = 10
MAX_DEGREE = 10
MAX_EPOCHS = 1_000_000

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

    def __post_init__(self) -> None:
        for name, (kind, low, high) in _RANGES.items():
            value = getattr(self, name)
            if not (isinstance(value, kind) and low <= value <= high):
                span = (
                    f"a whole number from {low:,} to {high:,}"
                    if kind is _WHOLE
                    else f"a number from {low:g} to {high:g}"
                )
                raise SolverError(f"The option {name} must be {span}, not {value!r}.")
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                listed = ", ".join(str(choice) for choice in choices if choice is not None)
                raise SolverError(f"The option {name} must be one of {listed}, not {getattr(self, name)!r}.")
        if self.start is not None and not all(map(math.isfinite, self.start)):
            raise SolverError("The starting weights must be finite numbers.")
