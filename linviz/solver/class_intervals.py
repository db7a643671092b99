"""Confidence intervals for the probability of each of three or more classes."""

import numpy as np

from linviz.arrays import Floats
from linviz.solver.fitted_model import FittedModel
from linviz.solver.inference import critical_value, require_uncertainty
from linviz.solver.losses import sigmoid


@np.errstate(all="ignore")
def probability_intervals(fit: FittedModel, X: Floats, level: float) -> tuple[Floats, Floats]:
    """Return both ends, each (n, K), by the delta method on each class's log-odds against the rest.

    With two classes that would be the score's interval put through the sigmoid. It is for a few points:
    memory grows as n times K times the number of parameters.
    """
    uncertainty, scores = require_uncertainty(fit), fit.decision_function(X)
    rivals = np.where(np.eye(scores.shape[1], dtype=bool), -np.inf, scores[:, None, :])
    rest = np.logaddexp.reduce(rivals, axis=2)
    slopes = np.eye(scores.shape[1]) - np.exp(rivals - rest[:, :, None])  # of each log-odds in each score
    gradients = slopes @ (fit.basis.terms(X).T @ uncertainty.to_basis).swapaxes(0, 1)
    errors = np.sqrt(np.abs(np.vecdot(gradients @ uncertainty.covariance, gradients)))
    log_odds, reach = scores - rest, critical_value(fit, level) * errors
    return sigmoid(log_odds - reach), sigmoid(log_odds + reach)
