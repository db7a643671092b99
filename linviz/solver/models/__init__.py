"""The table of models, in the order of the picker. A new model is a new file and a row here."""

from linviz.solver.errors import SolverError
from linviz.solver.model import Model
from linviz.solver.models import (
    lda,
    least_squares,
    logistic,
    perceptron,
    regression,
    robust,
    signed_distance,
    svm,
)

MODELS: dict[str, Model] = {
    model.name: model
    for model in (
        regression.MODEL,
        robust.HUBER,
        robust.QUANTILE,
        least_squares.MODEL,
        logistic.MODEL,
        signed_distance.MODEL,
        perceptron.MODEL,
        lda.MODEL,
        svm.MODEL,
    )
}


def model_named(name: str) -> Model:
    """Return a row of the table, or raise `SolverError` with the names that there are."""
    if name not in MODELS:
        raise SolverError(f"There is no model {name}. The models are {', '.join(MODELS)}.")
    return MODELS[name]
