"""The plainest form of the terms in which a short program still gets the weights right."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from linviz.arrays import Floats
from linviz.data.errors import DataError
from linviz.solver import FittedModel
from linviz.solver.basis import Basis
from linviz.solver.design import Design
from linviz.solver.whitening import whiten

# Condition numbers. The programs solve normal equations, which square them.
_FINE_AS_IT_IS = 1e4
_FINE_ONCE_SCALED = 3e4
_FINE_FOR_A_LIBRARY = 1e6
_NEGLIGIBLE_PENALTY = 1e-12  # beside terms with a variance of 1


@dataclass(frozen=True, eq=False)
class Scaling:
    """The change of basis that an exported program applies to its terms.

    `plain` terms are the raw ones; `whitened` ones are uncorrelated combinations of them.
    """

    kind: Literal["plain", "standardised", "whitened"]
    to_basis: Floats  # takes the program's weights and intercept to coefficients in the design's basis
    origin: tuple[float, ...] | None = None  # subtracted from the features before the terms are formed
    constant: tuple[int, ...] = ()  # terms with no spread to divide by
    whitening: Floats | None = None  # the terms and the constant, times this, are what is fitted
    to_user: Floats | None = None  # takes the program's weights and intercept to the user's units
    shares: Floats | None = None  # of λ, for each combination; None if all bear it in full


def scaling_from_settings(design: Design, standardize: bool) -> Scaling:
    """Return the scaling that the settings ask for, for optimizers whose result depends on it."""
    return _standardised(design) if standardize else Scaling("plain", design.basis.from_user)


def well_conditioned(design: Design, fit: FittedModel, uniform_penalty: bool, centred: bool) -> Scaling:
    """Return the plainest scaling in which a program can find the optimum accurately.

    No scaling moves an optimum, as long as the penalty follows it.
    """
    l2, standardize = fit.objective.penalty.l2, fit.objective.penalty.standardized
    strengths = fit.objective.penalty.l2_roots(len(fit.powers))

    def condition(scaling: Scaling) -> float:
        penalty = strengths[:, None] * (design.basis.to_user @ scaling.to_basis)[:-1]
        stacked = np.vstack([design.root @ scaling.to_basis, penalty])
        return float(np.linalg.cond(stacked if design.intercept else stacked[:, :-1]))

    own = scaling_from_settings(design, standardize and l2 > 0)
    if uniform_penalty and l2:
        choices = [(own, _FINE_FOR_A_LIBRARY)]
    else:
        choices = [(own, _FINE_AS_IT_IS), (_standardised(design), _FINE_ONCE_SCALED)]
    if design.intercept and not l2 and not fit.is_linear and not design.basis.monomials.categorical:
        choices.append((_shifted(design), _FINE_ONCE_SCALED))
    fine = (
        scaling for scaling, limit in choices if fit.status != "not-unique" and condition(scaling) < limit
    )
    return next(fine, None) or _whitened(design, fit, strengths, uniform_penalty, centred)


def _standardising(means: Floats, scales: Floats) -> Floats:
    """The matrix that takes weights and an intercept on standardised terms to those on the terms."""
    matrix = np.diag(np.append(1 / scales, 1.0))
    matrix[-1, :-1] = -means / scales
    return matrix


def _standardised(design: Design) -> Scaling:
    constant = tuple(np.flatnonzero(design.term_deviations == 0).tolist())
    to_basis = design.basis.from_user @ _standardising(*design.standardising)
    return Scaling("standardised", to_basis, constant=constant)


def _shifted(design: Design) -> Scaling:
    """Standardised powers of x − origin, which stay apart where those of x, such as years, do not."""
    means = design.means[:-1]
    centred = design.root[:, :-1] - design.root[:, -1:] * means
    deviations = np.linalg.norm(centred, axis=0) / math.sqrt(design.total_weight)
    scales = np.where(deviations > design.tolerance, deviations, 1.0)
    return Scaling("standardised", _standardising(means, scales), design.basis.centres)


def _whitened(
    design: Design, fit: FittedModel, strengths: Floats, uniform_penalty: bool, centred: bool
) -> Scaling:
    """Whiten the terms as the solver does, which also settles which of many equal fits is meant."""
    l2, standardize = fit.objective.penalty.l2, fit.objective.penalty.standardized
    whitening, count = whiten(design, l2, standardize), design.total_weight
    rotation = np.eye(whitening.transform.shape[1])
    ones = design.gram[-1] @ whitening.transform  # the coordinates of a score that is 1 at every point
    if design.intercept:  # they stay apart, as the program's own intercept
        rotation = np.linalg.svd(ones[None])[2][1:].T
    if not rotation.size:
        raise DataError("The points all lie at one place, so a program would have no weights to fit.")
    rotation = rotation * math.sqrt(count)
    shares = None
    if l2:
        _, roots, axes = np.linalg.svd(strengths[:, None] * (whitening.to_user[:-1] @ rotation))
        rotation, shares = rotation @ axes.T, roots**2 / l2
        if uniform_penalty:
            rotation, shares = rotation / np.sqrt(np.maximum(shares, _NEGLIGIBLE_PENALTY * count / l2)), None

    basis = design.basis
    unscaled = Basis(basis.centres, [1.0] * len(basis.centres), basis.monomials)
    constant = np.eye(basis.size)[-1] if centred or whitening.unique else whitening.to_basis @ ones
    return Scaling(
        "whitened",
        np.column_stack([whitening.to_basis @ rotation, constant]),
        basis.centres,
        whitening=unscaled.coefficients_from(basis) @ whitening.transform @ rotation,
        to_user=np.column_stack([whitening.to_user @ rotation, basis.to_user @ constant]),
        shares=shares,
    )
