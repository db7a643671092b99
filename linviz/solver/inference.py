"""How sure an unpenalised regression or logistic fit is: Wald statistics, intervals and tests of terms."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats
from linviz.solver.context import Uncertainty
from linviz.solver.distributions import t_critical, t_two_sided
from linviz.solver.errors import SolverError
from linviz.solver.fitted_model import FittedModel
from linviz.solver.problem import Problem

DEFAULT_LEVEL = 0.95


class WaldTable(NamedTuple):
    """Arrays with the intercept last: (p + 1,), or (K − 1, p + 1) for each class against the first."""

    estimate: Floats
    standard_error: Floats
    statistic: Floats  # t for a regression and z for a logistic fit; NaN where the error is 0
    p: Floats
    low: Floats
    high: Floats


def require_uncertainty(fit: FittedModel) -> Uncertainty:
    """The fit's covariance. Raises SolverError if it has none that is valid."""
    if fit.solution.uncertainty is None:
        raise SolverError("Only an unpenalised regression or logistic fit with status ok has a covariance.")
    return fit.solution.uncertainty


def critical_value(fit: FittedModel, level: float) -> float:
    """How many standard errors an interval reaches to each side."""
    if not 0 < level < 1:
        raise SolverError(f"The level must be between 0 and 1, such as 0.95, not {level}.")
    return t_critical(level, require_uncertainty(fit).df_resid)


def against_first_class(fit: FittedModel, by_class: Floats) -> Floats:
    """Contrast each class with the first, where each has a score. Only such differences are identified."""
    return by_class[1:] - by_class[0] if fit.per_class else by_class


def covariance(fit: FittedModel) -> Floats:
    """The covariance of the weights and then the intercept, class after class where each has a score."""
    uncertainty = require_uncertainty(fit)
    to_user = uncertainty.to_user.reshape(-1, len(uncertainty.covariance))
    return to_user @ uncertainty.covariance @ to_user.T


@np.errstate(all="ignore")
def wald_table(fit: FittedModel, level: float = DEFAULT_LEVEL) -> WaldTable:
    """Each weight's standard error, test against 0 and confidence interval."""
    uncertainty = require_uncertainty(fit)
    estimate = against_first_class(fit, fit.solution.parameters)
    error = uncertainty._replace(to_user=against_first_class(fit, uncertainty.to_user)).standard_errors()
    statistic = np.where(error > 0, estimate / error, np.nan)
    p = np.reshape(
        [t_two_sided(value, uncertainty.df_resid) for value in statistic.ravel().tolist()], error.shape
    )
    reach = critical_value(fit, level) * error
    return WaldTable(estimate, error, statistic, p, estimate - reach, estimate + reach)


@np.errstate(all="ignore")
def score_standard_errors(fit: FittedModel, X: Floats) -> Floats:
    """The standard error of a single score at each of some points."""
    uncertainty = require_uncertainty(fit)
    if fit.per_class:
        raise SolverError("With a score for each class there is no single interval. Pick a positive class.")
    variances = np.empty(len(X))
    for rows in fit.basis.blocks(len(X)):
        coordinates = fit.basis.terms(X[rows]).T @ uncertainty.to_basis
        variances[rows] = np.vecdot(coordinates @ uncertainty.covariance, coordinates)
    return np.sqrt(np.abs(variances))


@np.errstate(all="ignore")
def score_interval(
    fit: FittedModel, X: Floats, level: float = DEFAULT_LEVEL, prediction: bool = False
) -> tuple[Floats, Floats]:
    """The confidence interval of the score at some points or, with `prediction`, that of a new outcome."""
    errors = score_standard_errors(fit, X)
    if prediction:
        if fit.model.is_classifier:
            raise SolverError("Only a regression has a prediction interval.")
        errors = np.hypot(errors, math.sqrt(require_uncertainty(fit).residual_variance))
    scores, reach = fit.decision_function(X), critical_value(fit, level) * errors
    return scores - reach, scores + reach


class NestedRegressions:
    """What dropping some weights from a regression costs, worked out from the full fit alone."""

    def __init__(self, fit: FittedModel) -> None:
        uncertainty = require_uncertainty(fit)
        # The coordinates are whitened, so a restriction costs the squared length of their part along it.
        self._coordinates = np.linalg.lstsq(uncertainty.to_basis, fit.solution.coefficients, rcond=0)[0]
        self._rows = uncertainty.to_user / np.maximum(
            np.abs(uncertainty.to_user).max(axis=1, keepdims=True), 1e-300
        )

    def sum_of_squares(self, dropped: Sequence[int], dropped_before: Sequence[int] = ()) -> float:
        """The rise in the residual sum of squares when weights are dropped after some others have been."""
        directions = np.linalg.qr(self._rows[[*dropped_before, *dropped]].T).Q[:, len(dropped_before) :]
        return float(np.square(self._coordinates @ directions).sum())


def spans_constant(fit: FittedModel, problem: Problem) -> bool:
    """Whether a regression could give every point the same score, as all of a category's levels can."""
    if fit.settings.intercept:
        return True
    weights = np.ones(len(problem.y)) if problem.row_weights is None else problem.row_weights
    sums = sum(fit.basis.terms(problem.X[rows]) @ weights[rows] for rows in fit.basis.blocks(len(weights)))
    projection = sums @ require_uncertainty(fit).to_basis  # of the constant, in whitened coordinates
    return bool(projection @ projection > weights.sum() * (1 - 1e-12))
