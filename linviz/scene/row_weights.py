"""The kinds of row weight, the models that take each, and the values that their columns may hold."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from linviz.arrays import Floats, Mask
from linviz.data.dataset import Column
from linviz.scene.cases import MAX_CASES
from linviz.scene.specification import RowWeightKind
from linviz.solver import MODELS, Model
from linviz.wording import quoted

TRIAL_CLASSES = ("failure", "success")
_LARGEST_WEIGHT = 1e100


@dataclass(frozen=True)
class Weighting:
    """One meaning that a column of row weights can have."""

    label: str
    help: str
    suits: Callable[[Model], bool]
    refusal: str  # for a model that it does not suit


KINDS: dict[RowWeightKind, Weighting] = {
    "counts": Weighting(
        "Counts",
        "Each row stands for this many identical cases.",
        lambda model: "counts" in model.row_weights,
        "{model} takes no counts. Pick another model, or do without {column}.",
    ),
    "weights": Weighting(
        "Precision weights",
        "The relative precision of each row, as in weighted least squares.",
        lambda model: "sample_weight" in model.row_weights,
        "{model} takes no precision weights. Pick {models}, or do without {column}.",
    ),
    "trials": Weighting(
        "Trials",
        "The target counts the successes among this many trials.",
        lambda model: model.method == "logistic",
        "{model} takes no successes out of trials. Pick {models}, or do without {column}.",
    ),
}


def model_refusal(model: Model, kind: RowWeightKind, column: str) -> str:
    """Say why the model cannot take this kind of row weight, or return "" if it can."""
    if KINDS[kind].suits(model):
        return ""
    models = " or ".join(other.title for other in MODELS.values() if KINDS[kind].suits(other))
    return KINDS[kind].refusal.format(model=model.title, models=models, column=quoted(column))


def value_refusal(kind: RowWeightKind, weights: Column, successes: Column | None, checked: Mask) -> str:
    """Name the first of the `checked` rows whose weight is impossible, or return "" if there is none."""
    for column, wrong, message in _rules(kind, weights, successes):
        if (wrong := wrong & checked).any():
            row = int(wrong.argmax())
            return message.format(
                column=quoted(column.name),
                value=column.text(row),
                row=f"{row + 1:,}",
                weights=quoted(weights.name),
                weight=weights.text(row),
            )
    if kind != "weights" and weights.numbers[checked].sum() > MAX_CASES:
        return f"{quoted(weights.name)} adds up to more than {MAX_CASES:,} cases, which is the limit."
    return ""


def _rules(
    kind: RowWeightKind, weights: Column, successes: Column | None
) -> Iterator[tuple[Column, Mask, str]]:
    values = weights.numbers
    if kind == "weights":
        yield weights, ~(values >= 0), "{column} has {value} in row {row}, but a weight must be 0 or more."
        yield weights, values > _LARGEST_WEIGHT, "{column} has {value} in row {row}, but the limit is 1e100."
        return
    not_a_count = "{column} has {value} in row {row}, but a count must be a whole number, 0 or more."
    yield weights, ~_is_count(values), not_a_count
    yield weights, values > MAX_CASES, "{column} has {value} in row {row}, but the limit is 1e12 cases."
    if successes is not None:
        yield successes, ~_is_count(successes.numbers), not_a_count
        too_many = "{column} has {value} successes in row {row}, but {weights} has only {weight} trials."
        yield successes, successes.numbers > values, too_many


def _is_count(values: Floats) -> Mask:
    is_count: Mask = (values >= 0) & (values == np.floor(values))
    return is_count
