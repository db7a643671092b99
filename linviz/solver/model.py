"""What a model is: a row of facts, and a function from a Task to a Solution."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from linviz.arrays import Floats, Ints
from linviz.progress import Progress
from linviz.solver.basis import MAX_EXPONENT, Basis
from linviz.solver.coding import Coding
from linviz.solver.design import Design
from linviz.solver.losses import Loss
from linviz.solver.path import TrainingPath
from linviz.solver.problem import Problem, SolverError
from linviz.solver.settings import DEFAULTS, Optimizer, Settings
from linviz.solver.whitening import Whitening

Status = Literal["needs-data", "diverged", "stopped", "separable", "not-unique", "no-boundary", "ok"]

FARTHEST_LOGIT = 745.0  # stands for probabilities of exactly 0 and 1
_DUST = 4e-15
_WILD = 1e8
_OPTIMIZER_OPTIONS: dict[Optimizer, frozenset[str]] = {
    "exact": frozenset(),
    "gd": frozenset({"learning_rate", "epochs", "start"}),
    "minibatch": frozenset({"learning_rate", "epochs", "start", "seed", "batch_size"}),
    "sgd": frozenset({"learning_rate", "epochs", "start", "seed"}),
    "newton": frozenset({"epochs", "start"}),
}
_TRAINING_OPTIONS = frozenset().union(*_OPTIMIZER_OPTIONS.values())
OPTIMIZERS = tuple(_OPTIMIZER_OPTIONS)
# The options of a model that minimises a smooth, penalised loss with any of the optimizers.
SMOOTH_OPTIONS = _TRAINING_OPTIONS | {"degree", "intercept", "l2", "standardize", "optimizer", "reduction"}


class Uncertainty(NamedTuple):
    """The covariance of an optimum's coordinates, and the map from them to the user's units."""

    to_user: Floats
    covariance: Floats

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
    stand_in: float | None = None  # a penalty on standardised terms that replaced the settings' own
    uncertainty: Uncertainty | None = None
    support_vectors: Ints | None = None
    path: TrainingPath | None = None
    memory: object = None  # whatever helps the same model to start its next fit


@dataclass(frozen=True, eq=False)
class Task:
    """All that a model needs to solve one problem."""

    problem: Problem
    settings: Settings  # options that are not in use have their defaults
    coding: Coding
    counts: list[int]  # the points of each outcome
    loss: Loss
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
        carried: Floats = coefficients.dot(self.design.basis.coefficients_from(self.earlier[0]).T)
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


@dataclass(frozen=True, eq=False)
class Model:
    """One row of the table of models."""

    name: str
    title: str
    explanation: str
    method: str  # the family of mathematics, for derivations and exported code
    scale: Literal["score", "probability"] | None  # what the threshold is on; None for regression
    options: frozenset[str]
    loss_name: str
    loss: Loss
    coding: Callable[[tuple[str, ...], Settings], Coding]
    solve: Callable[[Task], Solution]
    per_class_loss: Loss | None = None
    optimizers: tuple[Optimizer, ...] = ()
    has_margins: bool = False
    # The λ of the term (λ/2)‖w‖² that the objective adds to the summed loss.
    penalty: Callable[[Settings], float] = lambda settings: settings.l2

    @property
    def classifies(self) -> bool:
        """Whether the target is a class."""
        return self.scale is not None

    @property
    def multiclass(self) -> bool:
        """Whether it can give each class a score."""
        return self.per_class_loss is not None

    def score_at(self, output: float) -> float:
        """The score that gives an output on the threshold's scale."""
        if self.scale != "probability":
            return output
        if 0 < output < 1:
            return math.log(output / (1 - output))
        return math.copysign(FARTHEST_LOGIT, output - 0.5)

    def loss_for(self, coding: Coding) -> Loss:
        """The loss that suits a coding."""
        return self.per_class_loss if coding.per_class and self.per_class_loss else self.loss

    def options_in_use(self, settings: Settings) -> frozenset[str]:
        """The options that the model reads with the chosen optimizer."""
        if not self.optimizers:
            return self.options
        return (self.options - _TRAINING_OPTIONS) | _OPTIMIZER_OPTIONS[settings.optimizer]

    def unused(self, settings: Settings) -> list[str]:
        """The options that were changed from their defaults but are not in use."""
        return [name for name in settings.changed if name not in self.options_in_use(settings)]

    def effective(self, settings: Settings) -> Settings:
        """The settings with every option that is not in use at its default."""
        unused: dict[str, Any] = {name: DEFAULTS[name] for name in self.unused(settings)}
        return replace(settings, **unused) if unused else settings


def solution_at(
    coordinates: Floats,
    whitening: Whitening,
    level: Floats | None = None,
    uncertainty: Uncertainty | None = None,
    memory: object = None,
) -> Solution:
    """The solution at some coordinates, raised by a level; `not-unique` if the design lacks a direction."""
    coefficients, parameters = coordinates.dot(whitening.to_basis.T), coordinates.dot(whitening.to_user.T)
    if level is not None:
        coefficients.T[-1] += level
        parameters.T[-1] += level
    if whitening.unique:
        return Solution(coefficients, parameters, uncertainty=uncertainty, memory=memory)
    message = (
        "Many weights fit equally well, because there are too few points or a term is constant or "
        "repeats others; one such fit is shown."
    )
    return Solution(coefficients, parameters, "not-unique", message)


def without_dust(task: Task, solution: Solution) -> Solution:
    """An unpenalised solution with exact zeros in place of weights that are only rounding.

    Points on y = 2x then give an intercept of 0, not 4e-16.
    """
    if task.settings.l2 or not task.settings.intercept:
        return solution
    sizes, to_user = np.abs(solution.coefficients), task.design.basis.to_user.T
    dust = sizes < _DUST * sizes[..., :-1].max()
    if not (
        np.count_nonzero(dust)
        or np.count_nonzero(np.abs(solution.parameters) < _DUST * sizes.dot(np.abs(to_user)))
    ):
        return solution
    coefficients = np.where(dust, 0.0, solution.coefficients)
    parameters = coefficients.dot(to_user)
    parameters[np.abs(parameters) < _DUST * np.abs(coefficients).dot(np.abs(to_user))] = 0.0
    return replace(solution, coefficients=coefficients, parameters=parameters)


def flattened(task: Task, solution: Solution, intercept: Floats | float) -> Solution:
    """A solution whose weights are zero but for rounding, with weights of exactly 0."""
    parameters = np.zeros(task.shape)
    parameters[..., -1] = intercept if task.settings.intercept else 0.0
    solution = replace(solution, coefficients=parameters, parameters=parameters)
    if solution.status != "ok" or not task.coding.classes:
        return solution
    message = "The best weights are all 0, so there is no boundary; a higher degree may find a curved one."
    return replace(solution, status="no-boundary", message=message, uncertainty=None)


def with_absent_classes(task: Task, solution: Solution) -> Solution:
    """Add rows for the classes that have no points: so far below the others' mean that they never win."""
    if all(task.counts):
        return solution
    present = np.array(task.counts) > 0

    def widened(rows: Floats) -> Floats:
        wide = np.tile(rows.mean(axis=0), (len(present), 1))
        wide[:, -1] -= 40.0
        wide[present] = rows
        return wide

    return replace(
        solution,
        coefficients=widened(solution.coefficients),
        parameters=widened(solution.parameters),
        uncertainty=None,
    )
