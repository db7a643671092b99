"""Turns what a caller passes to `fit` into checked arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linviz.arrays import Array, Floats, Ints
from linviz.solver.classes import number_name, sort_classes
from linviz.solver.errors import SolverError
from linviz.solver.settings import MAX_CLASSES

_LABEL_SAMPLE = 32


def _refuse_masked(values: ArrayLike, name: str) -> None:
    """Converting a masked array would uncover the values that it hides."""
    mask = getattr(values, "mask", None) if isinstance(values, np.ndarray) else None
    if mask is not None and np.any(mask):
        raise SolverError(f"{name} has a masked value at index {np.argwhere(np.atleast_1d(mask))[0, 0]}.")


def finite_numbers(values: ArrayLike, name: str) -> Floats:
    """The values as finite floats."""
    _refuse_masked(values, name)
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError(array.dtype)
        numbers = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise SolverError(f"{name} must hold only real numbers, in rows of equal length.") from error
    finite = np.isfinite(array if array.dtype.kind in "mM" else numbers)  # NaT turns into a finite float
    if not finite.all():
        row = np.argwhere(~np.atleast_1d(finite))[0, 0]
        raise SolverError(f"{name} has a missing or infinite value at index {row}.")
    return numbers


def feature_matrix(X: ArrayLike) -> Floats:
    """(n, d) finite floats; a flat sequence is one feature."""
    matrix = finite_numbers(X, "X")
    if matrix.ndim == 1:
        matrix = matrix[:, None]
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise SolverError(
            f"X must have a row for each point and at least one column, not shape {matrix.shape}."
        )
    return matrix


def target_column(y: ArrayLike, rows: int) -> Array:
    """One value for each row of X."""
    _refuse_masked(y, "y")
    try:
        column = np.asarray(y)
        if column.dtype.kind == "U" and column is not y:
            column = np.asarray(y, dtype=object)  # or a NaN among words would become the word "nan"
    except ValueError as error:
        raise SolverError("y must have one value for each point.") from error
    if column.shape not in ((rows,), (rows, 1)):
        raise SolverError(f"y must have one value for each of the {rows} points, not shape {column.shape}.")
    return column.reshape(rows)


def label_name(label: Any) -> str:
    """The name of the class that a label stands for."""
    if isinstance(label, (str, int)):
        return str(label)
    fractional = isinstance(label, (float, np.floating))
    if label is None or str(label) in ("nan", "inf", "-inf", "<NA>", "NaT"):
        raise SolverError("y has a missing or infinite label.")
    return number_name(float(label)) if fractional else str(label)


def encode_labels(y: Array) -> tuple[Ints, tuple[str, ...], Array]:
    """Each row's class code, the classes' names in order, and a label of each class."""
    # A sample nearly always holds every class, which saves looking at each label in Python.
    labels = {label_name(label): label for label in set(y[:: len(y) // _LABEL_SAMPLE + 1].tolist())}
    while len(labels) <= MAX_CLASSES:
        classes = sort_classes(labels)
        codes, matched = np.zeros(len(y), dtype=np.int8), 0
        for code, name in enumerate(classes):
            members = y == labels[name]
            matched += int(np.count_nonzero(members))
            if code:
                codes += members.view(np.int8) * code
        if matched == len(y):
            return codes, classes, np.array([labels[name] for name in classes], dtype=y.dtype)
        missed = y.item(int(((codes == 0) & (y != labels[classes[0]])).argmax()))
        if label_name(missed) in labels:
            raise SolverError(f"y has two different labels that both read {label_name(missed)}.")
        labels[label_name(missed)] = missed
    raise SolverError(f'y has more than {MAX_CLASSES} classes. To fit numbers, use model="regression".')
