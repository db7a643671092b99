"""Fitting a caller's arrays: every input is checked, and an option that has no effect is refused."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linviz.arrays import Floats
from linviz.solver.errors import SolverError
from linviz.solver.fitted_model import FittedModel
from linviz.solver.fitting import solve, validate
from linviz.solver.inputs import encode_labels, feature_matrix, finite_numbers, label_name, target_column
from linviz.solver.models import model_named
from linviz.solver.problem import Problem
from linviz.solver.settings import Settings


def fit_arrays(
    X: ArrayLike, y: ArrayLike, model: str = "logistic", *, warm: FittedModel | None = None, **options: Any
) -> FittedModel:
    """Do the work of `fit`, whose arguments these are, and return the whole fitted model."""
    return solve(*prepare(X, y, model, **options), warm=warm)


def prepare(
    X: ArrayLike,
    y: ArrayLike,
    model: str,
    *,
    counts: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    **options: Any,
) -> tuple[Problem, Settings]:
    """Check the arguments of `fit`, and turn them into those of `solve`."""
    row = model_named(model)
    if options.get("positive") is not None:
        options["positive"] = label_name(options["positive"])
    if options.get("start") is not None:
        options["start"] = tuple(finite_numbers(options["start"], "start").ravel().tolist())
    settings = Settings(model, **options)
    for name in row.unused(settings):
        if name in row.options:
            raise SolverError(
                f"The model {model} has no option {name} with the optimizer {settings.optimizer}."
            )
        raise SolverError(f"The model {model} has no option {name}.")

    X = feature_matrix(X)
    y = target_column(y, len(X))
    try:
        problem = Problem(X, *encode_labels(y)) if row.is_classifier else Problem(X, finite_numbers(y, "y"))
    except TypeError as error:
        raise SolverError("y has a missing label, or one that is not a number or text.") from error
    if counts is not None:
        problem = replace(problem, counts=_row_weights(counts, "counts", len(X), whole=True))
    if sample_weight is not None:
        problem = replace(problem, sample_weight=_row_weights(sample_weight, "sample_weight", len(X)))
    validate(problem, settings)
    return problem, settings


def _row_weights(values: ArrayLike, name: str, rows: int, whole: bool = False) -> Floats:
    weights = finite_numbers(values, name)
    if weights.shape not in ((rows,), (rows, 1)):
        raise SolverError(
            f"{name} must have one value for each of the {rows} points, not shape {weights.shape}."
        )
    weights = weights.reshape(rows)
    if (negative := weights < 0).any():
        raise SolverError(f"{name} has a negative value at index {negative.argmax()}.")
    if whole and (fractional := weights != np.floor(weights)).any():
        raise SolverError(f"{name} must be whole numbers, but has a fraction at index {fractional.argmax()}.")
    return weights
