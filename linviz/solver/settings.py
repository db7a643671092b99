"""Everything that decides a fit, apart from the data."""

from dataclasses import dataclass
from typing import Literal

Optimizer = Literal["exact", "gd", "minibatch", "sgd", "newton"]
Reduction = Literal["mean", "sum"]
Targets = Literal["numbers", "zero-one", "plus-minus", "one-hot"]

MAX_CLASSES = 10
MAX_DEGREE = 10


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
