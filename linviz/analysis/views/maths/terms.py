"""The design matrix X and the parameters θ, as every derivation writes them."""

from __future__ import annotations

import numpy as np

from linviz.analysis.feature_map import symbolic_names
from linviz.analysis.views.calculator import evenly_spaced
from linviz.analysis.views.maths.page import Paragraph, format_number, without_noise
from linviz.arrays import Floats
from linviz.solver import FittedModel
from linviz.wording import shorten

_MAX_NAMED_TERMS = 9
_SAMPLE = 1000
_SOLVER_NOISE = 1e-11  # of the largest term of a score


def design_matrix(fit: FittedModel, X: Floats) -> Floats:
    """Return the design matrix: each point's terms, then a 1 if there is an intercept."""
    terms = fit.terms(X)
    return np.column_stack([terms, np.ones(len(X))]) if has_intercept(fit) else terms


def has_intercept(fit: FittedModel) -> bool:
    """Return whether the model was fitted with an intercept."""
    return fit.model.effective(fit.settings).intercept


def term_sizes(fit: FittedModel, X: Floats) -> Floats:
    """Return the largest size of each term in a sample of the points, and last the constant's 1."""
    return np.append(np.abs(fit.terms(X[evenly_spaced(len(X), _SAMPLE)])).max(axis=0, initial=0), 1)


def parameters_of(fit: FittedModel, X: Floats) -> Floats:
    """Return the weights and then the intercept, with 0 for any that only adds rounding to the scores."""
    parameters = fit.solution.parameters
    terms = np.abs(parameters) * term_sizes(fit, X)
    is_noise = (terms > 0) & (without_noise(terms, terms.max(), _SOLVER_NOISE) == 0)
    return np.where(is_noise, 0.0, parameters)


def what_y_holds(fit: FittedModel) -> list[Paragraph]:
    """Say which numbers stand for a classifier's classes."""
    if not fit.model.is_classifier:
        return []
    if fit.levels is None:
        return [Paragraph("y is one-hot: it has an entry for each class, 1 for the point's own and else 0.")]
    (low, high), (first, second) = map(format_number, fit.levels), map(shorten, fit.output_classes)
    return [Paragraph(f"The target y is {low} for “{first}” and {high} for “{second}”.")]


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
