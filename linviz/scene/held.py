"""The value at which a feature is held while the model is drawn along others."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from linviz.arrays import Ints
from linviz.data.dataset import Column, Dataset
from linviz.scene.display import HeldValue
from linviz.scene.partition import Partition
from linviz.scene.specification import Specification, Variable


def held_values(
    data: Dataset, specification: Specification, partition: Partition, chosen: Mapping[str, HeldValue]
) -> dict[str, HeldValue]:
    """A value for every feature: the chosen one if the model can use it, or a typical one."""
    rows, counts = partition.training_index, partition.cases.counts
    if counts is not None and partition.held_out is not None:
        counts = counts[~partition.held_out]
    variables_of: dict[str, list[Variable]] = {}
    for variable in specification.variables:
        variables_of.setdefault(variable.column, []).append(variable)
    return {
        name: _number(data[name], variables, rows, counts, chosen.get(name))
        if data[name].labels is None
        else _level(data[name], rows, counts, chosen.get(name))
        for name, variables in variables_of.items()
    }


def _level(column: Column, rows: Ints | slice, counts: Ints | None, chosen: HeldValue | None) -> str:
    """The chosen level if it has rows, or else the commonest."""
    labels = column.labels or ("",)
    cases = np.bincount(column.values[rows], counts, len(labels))
    if isinstance(chosen, str) and chosen in labels and cases[labels.index(chosen)]:
        return chosen
    return labels[cases.argmax()]


@np.errstate(all="ignore")
def _number(
    column: Column,
    variables: list[Variable],
    rows: Ints | slice,
    counts: Ints | None,
    chosen: HeldValue | None,
) -> float:
    """The chosen number if the transforms can take it, or else the mean."""

    def in_domain(value: float) -> bool:
        return math.isfinite(value) and all(
            np.isfinite(variable.apply(np.array(value))) for variable in variables if not variable.is_plain
        )

    if chosen is not None and not isinstance(chosen, str) and in_domain(chosen):
        return chosen
    values = column.values[rows]
    if not len(values):
        return 1.0
    mean = float(values.sum() / len(values) if counts is None else np.average(values, weights=counts))
    return mean if in_domain(mean) else float(values[0])  # under a reciprocal, the mean can be 0


@dataclass(frozen=True)
class HeldRange:
    """The values over which a numeric feature can be slid: from its lowest to its highest."""

    scale: Variable  # along which equal steps are taken
    low: float
    high: float
    is_whole: bool  # whether the column holds only whole numbers

    @staticmethod
    def of(column: Column, variable: Variable, rows: Ints | slice) -> HeldRange:
        values = column.values[rows]
        low, high = (float(values.min()), float(values.max())) if len(values) else (1.0, 1.0)
        scale = Variable(column.name) if variable.transform == "inverse" else variable
        return HeldRange(scale, low, high, bool((values == np.round(values)).all()))

    @np.errstate(all="ignore")
    def share_at(self, value: float) -> float:
        """How far along the range a value is, from 0 to 1."""
        low, high, place = self.scale.apply(np.array([self.low, self.high, value]))
        return float(np.nan_to_num((place - low) / (high - low), nan=0.5).clip(0, 1))

    def value_at(self, share: float) -> float:
        """A round value at a share of the way along the range."""
        low, high = self.scale.apply(np.array([self.low, self.high]))
        shares = np.array([share, share + 0.01])
        value, further = self.scale.invert(low * (1 - shares) + high * shares).tolist()
        if not 0 < share < 1 or not 0 < further - value < math.inf:
            return self.high if share >= 1 else self.low
        digits = -math.floor(math.log10(further - value))
        return float(min(max(round(value, min(digits, 0) if self.is_whole else digits), self.low), self.high))
