"""How classes become the numbers that a model fits."""

from dataclasses import dataclass

import numpy as np

from linviz.arrays import Array, Floats, Ints
from linviz.solver.classes import class_number
from linviz.solver.settings import Settings

ZERO_ONE = (0.0, 1.0)
PLUS_MINUS = (-1.0, 1.0)


@dataclass(frozen=True)
class Coding:
    """One class against the others, a score for each class, or (the default) plain numbers."""

    classes: tuple[str, ...] = ()
    positive: int | None = None
    levels: tuple[float, float] | None = None  # the targets of the negative and the positive class
    per_class: bool = False

    @property
    def output_classes(self) -> tuple[str, ...]:
        """What a point can be called."""
        if self.positive is None:
            return self.classes
        name = self.classes[self.positive]
        return self.classes[1 - self.positive] if len(self.classes) == 2 else f"not {name}", name

    @property
    def uses_own_numbers(self) -> bool:
        """Whether each of two classes has the number that it is named after as its target."""
        return self.levels == tuple(map(class_number, self.output_classes))

    def shape(self, size: int) -> tuple[int, ...]:
        """The shape of the parameters, when one score has `size` of them."""
        return (len(self.classes), size) if self.per_class else (size,)

    def y_true(self, y: Ints) -> Ints:
        """Class codes as indices into `output_classes`."""
        return y if self.positive is None else (y == self.positive).astype(np.intp)

    def targets(self, y: Array) -> Floats:
        """The numbers to fit: (n,), or one-hot (n, K)."""
        if self.per_class:
            one_hot: Floats = (np.arange(len(self.classes))[:, None] == y).astype(np.float64).T
            return one_hot
        if self.levels is None:
            return np.asarray(y, dtype=np.float64)
        low, high = self.levels
        targets: Floats = (y == self.positive).astype(np.float64)
        if self.levels != ZERO_ONE:
            targets *= high - low
            targets += low
        return targets

    def class_totals(self, y: Ints, weights: Floats | None) -> list[float]:
        """The summed weight of each output class's rows, which is their number if they have no weights."""
        if weights is not None and self.classes:
            totals: list[float] = np.bincount(self.y_true(y), weights, len(self.output_classes)).tolist()
            return totals
        if self.positive is None:
            return [int(np.count_nonzero(y == code)) for code in range(len(self.classes))]
        positives = int(np.count_nonzero(y == self.positive))
        return [len(y) - positives, positives]

    def balanced_weights(self, y: Ints, weights: Floats | None) -> Floats:
        """n / (K·nₖ) for each class code, over the K output classes that have rows; 1 for the others."""
        totals = np.array(self.class_totals(y, weights), dtype=np.float64)
        share = totals.sum() / max(np.count_nonzero(totals), 1)
        balanced: Floats = np.divide(share, totals, out=np.ones_like(totals), where=totals > 0)
        return balanced[self.y_true(np.arange(len(self.classes)))]


def one_against_rest(classes: tuple[str, ...], settings: Settings, levels: tuple[float, float]) -> Coding:
    """The chosen class, or else the last, against all others."""
    if not classes:
        return Coding()
    positive = classes.index(settings.positive) if settings.positive in classes else len(classes) - 1
    return Coding(classes, positive, levels)


def wants_each_class(classes: tuple[str, ...], settings: Settings) -> bool:
    """Whether there are three or more classes and none was singled out."""
    return len(classes) > 2 and settings.positive not in classes


def signs(classes: tuple[str, ...], settings: Settings) -> Coding:
    """The coding of the two-class models."""
    return one_against_rest(classes, settings, PLUS_MINUS)


def probabilities(classes: tuple[str, ...], settings: Settings) -> Coding:
    """The coding of the models that give probabilities."""
    if wants_each_class(classes, settings):
        return Coding(classes, per_class=True)
    return one_against_rest(classes, settings, ZERO_ONE)
