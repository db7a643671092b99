"""The value at which a feature is held while the model is drawn along others."""

from collections.abc import Mapping

import numpy as np

from linviz.arrays import Ints
from linviz.data.dataset import Column, Dataset
from linviz.scene.display import HeldValue
from linviz.scene.specification import Specification, Variable


def held_values(
    data: Dataset, specification: Specification, rows: Ints | slice, chosen: Mapping[str, HeldValue]
) -> dict[str, HeldValue]:
    """A value for every feature: the chosen one if the model can use it, or one typical of `rows`."""
    variables_of: dict[str, list[Variable]] = {}
    for variable in specification.variables:
        variables_of.setdefault(variable.column, []).append(variable)
    return {
        name: _number(data[name], variables, rows, chosen.get(name))
        if data[name].labels is None
        else _level(data[name], rows, chosen.get(name))
        for name, variables in variables_of.items()
    }


def _level(column: Column, rows: Ints | slice, chosen: HeldValue | None) -> str:
    """The chosen level if it has rows, or else the commonest."""
    labels = column.labels or ("",)
    counts = np.bincount(column.values[rows], minlength=len(labels))
    if isinstance(chosen, str) and chosen in labels and counts[labels.index(chosen)]:
        return chosen
    return labels[counts.argmax()]


@np.errstate(all="ignore")
def _number(column: Column, variables: list[Variable], rows: Ints | slice, chosen: HeldValue | None) -> float:
    """The chosen number if the transforms can take it, or else the mean."""

    def in_domain(value: float) -> bool:
        return all(np.isfinite(variable.apply(np.array(value))) for variable in variables)

    if chosen is not None and not isinstance(chosen, str) and in_domain(chosen):
        return chosen
    values = column.values[rows]
    if not len(values):
        return 1.0
    mean = float(values.mean())
    return mean if in_domain(mean) else float(values[0])  # under a reciprocal, the mean can be 0
