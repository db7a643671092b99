"""Conversion between a Specification and its stored form."""

from linviz.data.dataset import Dataset
from linviz.data.errors import DataError
from linviz.scene.filters import parse_filter
from linviz.scene.specification import RowWeights, Specification, Variable
from linviz.scene.storage.schema import StoredRowWeights, StoredSpecification, StoredVariable


def store_variable(variable: Variable) -> StoredVariable:
    """Convert a variable to its stored form."""
    return StoredVariable(
        column=variable.column,
        transform=variable.transform,
        power=variable.power,
        categorical=variable.categorical,
    )


def restore_variable(stored: StoredVariable) -> Variable:
    """Rebuild a variable."""
    return Variable(
        column=stored.column, transform=stored.transform, power=stored.power, categorical=stored.categorical
    )


def store_specification(specification: Specification) -> StoredSpecification:
    """Convert a specification to its stored form."""
    outcome, where, weights = specification.outcome, specification.where, specification.row_weights
    return StoredSpecification(
        outcome=None if outcome is None else store_variable(outcome),
        terms=tuple(tuple(map(store_variable, term)) for term in specification.terms),
        references=specification.references,
        where=None if where is None else str(where),
        row_weights=None if weights is None else StoredRowWeights(kind=weights.kind, column=weights.column),
    )


def restore_specification(stored: StoredSpecification, data: Dataset) -> Specification:
    """Rebuild a specification. Raises ValueError if its filter cannot be read."""
    try:
        where = None if stored.where is None else parse_filter(stored.where, data, check_values=False)
    except DataError as error:
        raise ValueError(f"its filter cannot be read. {error}") from error
    weights = stored.row_weights
    return Specification(
        outcome=None if stored.outcome is None else restore_variable(stored.outcome),
        terms=tuple(tuple(map(restore_variable, term)) for term in stored.terms),
        references=stored.references,
        where=where,
        row_weights=None if weights is None else RowWeights(kind=weights.kind, column=weights.column),
    )
