"""The data that a model is fitted to, and the error for input that cannot be used."""

from dataclasses import dataclass

from linviz.arrays import Array, Floats


class SolverError(ValueError):
    """Input that cannot be fitted. The message is a plain sentence that names the cause."""


@dataclass(frozen=True, eq=False)
class Problem:
    """Finite features (n, d), with codes into `classes` for a classifier or numbers for regression."""

    X: Floats
    y: Array
    classes: tuple[str, ...] = ()
    labels: Array | None = None  # what `FittedModel.predict` calls each class, if not its name
