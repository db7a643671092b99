"""The design matrix X and the parameters θ, as every derivation writes them."""

from __future__ import annotations

import numpy as np

from linviz.analysis.feature_map import symbolic_names
from linviz.analysis.views.maths.page import Paragraph
from linviz.arrays import Floats
from linviz.solver import FittedModel

_MAX_NAMED_TERMS = 9


def design_matrix(fit: FittedModel, X: Floats) -> Floats:
    """Return the design matrix: each point's terms, then a 1 if there is an intercept."""
    terms = fit.terms(X)
    return np.column_stack([terms, np.ones(len(X))]) if has_intercept(fit) else terms


def has_intercept(fit: FittedModel) -> bool:
    """Return whether the model was fitted with an intercept."""
    return fit.model.effective(fit.settings).intercept


def as_column(fit: FittedModel, parameters: Floats) -> Floats:
    """Arrange parameters as θ: the weights, then any intercept, with a column for each score."""
    return parameters[..., : None if has_intercept(fit) else -1].T


def what_x_holds(fit: FittedModel) -> Paragraph:
    """Say what the columns of X and the entries of θ are."""
    names = symbolic_names(fit.basis.monomials)
    names = names if len(names) <= _MAX_NAMED_TERMS else [*names[:3], "…", names[-1]]
    terms = ", ".join(names)
    if has_intercept(fit):
        return Paragraph(f"X has a row ({terms}, 1) for each point. θ holds the weights, then b.")
    return Paragraph(f"X has a row ({terms}) for each point. θ holds the weights.")
