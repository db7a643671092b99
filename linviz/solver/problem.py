"""The data that a model is fitted to, and the error for input that cannot be used."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]


class SolverError(ValueError):
    """Input that cannot be fitted. The message is a plain sentence that names the cause."""


@dataclass(frozen=True, eq=False)
class Problem:
    """Finite features (n, d), with codes into `classes` for a classifier or numbers for regression."""

    X: Floats
    y: NDArray[Any]
    classes: tuple[str, ...] = ()
    labels: NDArray[Any] | None = None  # what `Fit.predict` calls each class, if not its name
