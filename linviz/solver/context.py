"""The input and the output of a model's `solve`."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from linviz.arrays import Floats, Ints
from linviz.progress import Progress
from linviz.solver.basis import MAX_EXPONENT, Basis
from linviz.solver.coding import Coding
from linviz.solver.design import Design
from linviz.solver.errors import SolverError
from linviz.solver.losses import Loss
from linviz.solver.optimality import DualityGap
from linviz.solver.penalty import Penalty
from linviz.solver.problem import Problem
from linviz.solver.settings import Settings
from linviz.solver.training_path import TrainingPath

Status = Literal["needs-data", "diverged", "stopped", "separable", "not-unique", "no-boundary", "ok"]

_WILD = 1e8


class Uncertainty(NamedTuple):
    """The covariance of an optimum's coordinates, and the maps from them to its parameters."""

    to_user: Floats
    to_basis: Floats
    covariance: Floats
    df_resid: float = math.inf  # infinite where the statistics are z, not t
    residual_variance: float = 0.0  # s², of a regression

    def standard_errors(self) -> Floats:
        units = np.maximum(np.abs(self.to_user).max(axis=-1), 1e-300)  # keeps the squares finite
        effects = self.to_user / units[..., None]
        errors: Floats = units * np.sqrt(np.abs(np.vecdot(effects @ self.covariance, effects)))
        return errors


@dataclass(frozen=True, eq=False)
class Solution:
    """A model's answer. Arrays are (p + 1,), or (K, p + 1) with a score for each class; intercept last."""

    coefficients: Floats  # in the basis
    parameters: Floats  # in the user's units
    status: Status = "ok"
    message: str = "The best fit was found."
    basis: Basis | None = None  # if not the design's
    fallback_penalty: float | None = None  # a penalty on standardised terms that replaced the settings' own
    uncertainty: Uncertainty | None = None
    support_vectors: Ints | None = None
    path: TrainingPath | None = None
    gap: DualityGap | None = None  # None for a closed form, or a rule that seeks no optimum
    warm_start: object = None  # whatever helps the same model to start its next fit
    loss: Loss | None = None  # if it depends on the fit, and so is not the model's own
    hat_transform: Floats | None = None  # of least squares: a point's hat value is v·‖transformᵀψ‖²

    def renumbered(self, rows: Ints) -> "Solution":
        """The solution of some `rows` of a problem, with its row numbers counted among all the rows."""
        path = self.path
        if path is not None and path.update_rows is not None:
            path = replace(path, update_rows=np.where(path.update_rows < 0, -1, rows[path.update_rows]))
        support = None if self.support_vectors is None else rows[self.support_vectors]
        return replace(self, path=path, support_vectors=support)


@dataclass(frozen=True, eq=False)
class FitContext:
    """All that a model needs to solve one problem."""

    problem: Problem  # without the rows of weight 0
    settings: Settings  # options that are not in use have their defaults
    coding: Coding
    class_totals: list[float]  # the summed weight of each output class's rows
    loss: Loss
    penalty: Penalty  # on the weights of the standardised terms, if the settings standardise
    design: Design
    progress: Progress
    earlier: tuple[Basis, Solution] | None  # an answer of the same model and shape, to start from

    @cached_property
    def targets(self) -> Floats:
        """The numbers to fit: (n,), or one-hot (n, K)."""
        return self.coding.targets(self.problem.y)

    @cached_property
    def signs(self) -> Floats:
        """+1 for each point of the positive class, and −1 for the others."""
        positive = (self.problem.y == self.coding.positive).view(np.int8)
        signs: Floats = (positive + positive - np.int8(1)).astype(np.float64)
        return signs

    @property
    def penalty_in_user_units(self) -> Penalty:
        """The penalty as it acts on the weights of the raw terms."""
        return (
            replace(self.penalty, scales=self.design.term_scales)
            if self.settings.standardize
            else self.penalty
        )

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of a solution's arrays."""
        return self.coding.shape(self.design.basis.size)

    @property
    def warm(self) -> Floats | None:
        """The earlier answer's coefficients in this design's basis."""
        return None if self.earlier is None else self.carried_over(self.earlier[1].coefficients)

    def carried_over(self, coefficients: Floats) -> Floats | None:
        """Coefficients in the earlier basis as those in this one, unless they are too wild to be of help."""
        if self.earlier is None:
            return None
        carried = self.design.basis.substitution_from(self.earlier[0]).of_coefficients(coefficients)
        return carried if np.abs(carried).max() < _WILD else None

    @property
    def start(self) -> Floats:
        """Where training starts, in the user's units: zero, unless the settings give a start that fits."""
        start = np.zeros(self.shape)
        if self.settings.start is not None and len(self.settings.start) == start.size:
            start += np.reshape(self.settings.start, self.shape)
        if not self.settings.intercept:
            start[..., -1] = 0.0
        if not np.abs(start @ self.design.basis.from_user.T).max() < 10.0**MAX_EXPONENT:
            raise SolverError(f"The starting weights give scores beyond 1e{MAX_EXPONENT}. Start nearer to 0.")
        return start
