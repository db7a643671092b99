"""A fitted model, and everything that can be asked of it."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linviz.arrays import Array, Floats, Ints
from linviz.solver.basis import EPSILON, Basis
from linviz.solver.coding import Coding
from linviz.solver.context import Solution, Status
from linviz.solver.errors import SolverError
from linviz.solver.inputs import finite_numbers
from linviz.solver.losses import sigmoid, softmax
from linviz.solver.model import FARTHEST_LOGIT, Model
from linviz.solver.objective import Objective
from linviz.solver.problem import Problem
from linviz.solver.settings import Settings
from linviz.solver.training_path import TrainingPath


@dataclass(frozen=True, eq=False, repr=False)
class FittedModel:
    """The score z = w·φ(x) + b that a model found. Weights are in the user's units.

    Scores and predictions go through a centred, scaled basis, never through the reported weights.
    """

    model: Model
    settings: Settings
    coding: Coding
    basis: Basis
    solution: Solution
    objective: Objective  # what was minimised, with the penalty in the user's units
    term_means: Floats | None = None  # what standardising subtracted, if anything was standardised
    term_scales: Floats | None = None  # and what it divided by
    labels: Array | None = None  # what `predict` calls each class, if not its name

    def __repr__(self) -> str:
        return f"Fit({self.model.name}, {self.status}, weights={self.weights}, intercept={self.intercept})"

    @property
    def status(self) -> Status:
        return self.solution.status

    @property
    def message(self) -> str:
        """The status in plain words."""
        if self.is_fitted and self.positive is not None and len(self.classes) > 2:
            return f"{self.solution.message} It sets {self.classes[self.positive]} against the rest."
        return self.solution.message

    @property
    def is_fitted(self) -> bool:
        return self.status != "needs-data"

    @property
    def classes(self) -> tuple[str, ...]:
        return self.coding.classes

    @property
    def positive(self) -> int | None:
        """The positive class's index; None for regression or with a score for each class."""
        return self.coding.positive

    @property
    def output_classes(self) -> tuple[str, ...]:
        """What a point can be called: the negative and the positive name, or every class."""
        return self.coding.output_classes

    @property
    def per_class(self) -> bool:
        """Whether each class has a score, so that there is no threshold."""
        return self.coding.per_class

    @property
    def levels(self) -> tuple[float, float] | None:
        """Where the negative and the positive class sit on the output's scale."""
        return self.coding.levels

    @property
    def default_threshold(self) -> float | None:
        return None if self.levels is None else self.levels[0] / 2 + self.levels[1] / 2

    @property
    def weights(self) -> Floats:
        """(p,), or (K, p) with a score for each class."""
        return self.solution.parameters[..., :-1] + 0.0

    @property
    def intercept(self) -> Any:
        """A float, or (K,) with a score for each class."""
        return _last(self.solution.parameters)

    @property
    def powers(self) -> tuple[tuple[int, ...], ...]:
        """For each weight, the exponent of each feature."""
        return self.basis.monomials.powers

    @property
    def is_linear(self) -> bool:
        return self.basis.monomials.degree == 1

    @property
    def has_boundary(self) -> bool:
        """Whether it is a classifier whose score depends on the point."""
        return self.model.is_classifier and bool(self.solution.coefficients[..., :-1].any())

    @property
    def standard_errors(self) -> Floats | None:
        """Of the weights, then the intercept, for an unpenalised regression or logistic optimum."""
        uncertainty = self.solution.uncertainty
        return None if uncertainty is None else uncertainty.standard_errors()

    @property
    def support_vectors(self) -> Ints | None:
        """The rows on or inside the margins."""
        return self.solution.support_vectors

    @property
    def path(self) -> TrainingPath | None:
        return self.solution.path

    def decision_function(self, X: ArrayLike) -> Floats:
        """z for each point: (n,) or (n, K)."""
        with np.errstate(all="ignore"):
            return self.basis.evaluate(self.solution.coefficients, self.as_points(X))

    def terms(self, X: ArrayLike) -> Floats:
        """The raw monomials φ(x), as (n, p)."""
        raw = Basis.raw(self.basis.monomials)
        return raw.terms(self.as_points(X))[:-1].T

    def outputs(self, scores: Floats) -> Floats:
        """Scores on the threshold's scale. With a score for each class, the classes are the last axis."""
        if self.model.scale != "probability":
            return scores
        return softmax(scores) if self.per_class else sigmoid(scores)

    def cutoff(self, threshold: float | None = None) -> float:
        """A threshold (by default the model's own) as a score."""
        if threshold is None:
            threshold = self.default_threshold or 0.0
        return threshold if self.per_class else self.model.score_at(threshold)

    def threshold_at(self, score: float) -> float:
        """The inverse of `cutoff`."""
        return float(sigmoid(np.asarray(score))) if self.model.scale == "probability" else float(score)

    @property
    def score_rounding(self) -> float:
        """How far rounding can move a score among the bulk of the points. A smaller difference is a tie."""
        return 2 * EPSILON * float((np.abs(self.solution.coefficients) @ self.basis.bulk_sizes).sum())

    def predict_codes(self, scores: Floats, threshold: float | None = None) -> Ints:
        """Indices into `output_classes`. Ties go to the positive or first class, however they rounded."""
        rounding = self.score_rounding
        if self.per_class:
            best: Ints = (scores >= scores.max(axis=-1, keepdims=True) - rounding).argmax(axis=-1)
            return best
        cutoff = self.cutoff(threshold)
        if cutoff == -FARTHEST_LOGIT and self.model.scale == "probability":
            cutoff = -math.inf  # every probability is at least 0
        return (scores >= cutoff - rounding).astype(np.intp)

    def predict(self, X: ArrayLike, threshold: float | None = None) -> Array:
        """Each point's label, or its fitted number for regression."""
        if not self.is_fitted:
            raise SolverError(self.message)
        if threshold is not None and self.model.scale == "probability" and not 0 <= threshold <= 1:
            raise SolverError(f"The threshold must be a probability between 0 and 1, not {threshold}.")
        scores = self.decision_function(finite_numbers(X, "X"))
        if not self.model.is_classifier:
            return scores
        labels = np.array(self.classes) if self.labels is None else self.labels
        if self.positive is not None and len(labels) == 2:
            labels = labels[[1 - self.positive, self.positive]]
        elif self.positive is not None:
            labels = np.array([self.output_classes[0], labels.item(self.positive)], dtype=object)
        return labels[self.predict_codes(scores, threshold)]

    def y_true(self, y: Ints) -> Ints:
        """Class codes as indices into `output_classes`."""
        return self.coding.y_true(y)

    def targets(self, y: Array) -> Floats:
        """The numbers that the model fits: (n,), or one-hot (n, K)."""
        return self.coding.targets(y)

    def losses(self, scores: Floats, y: Array) -> Floats:
        """Each point's loss. Leading axes of `scores` broadcast."""
        with np.errstate(all="ignore"):
            return self.objective.loss.value(scores, self.targets(y))

    def objective_value(self, problem: Problem) -> float:
        """The objective at these weights, on a problem's rows."""
        problem, _ = problem.without_zero_weights()
        summed = self.objective.summed_loss(
            self.decision_function(problem.X), self.targets(problem.y), problem
        )
        return float(self.objective.value(summed, self.weights, problem))

    def with_parameters(self, weights: ArrayLike, intercept: ArrayLike) -> "FittedModel":
        """The same model with other weights, in the user's units."""
        parameters = np.empty_like(self.solution.parameters)
        parameters[..., :-1], parameters[..., -1] = weights, intercept
        coefficients = parameters @ self.basis.from_user.T
        return replace(
            self, solution=Solution(coefficients, parameters, message="These weights were set by hand.")
        )

    def at(self, index: int) -> "FittedModel":
        """The fit at one record of its training path."""
        if self.path is None:
            raise SolverError("This fit was solved exactly, so it has no training steps.")
        solution = replace(
            self.solution,
            coefficients=self.path.coefficients[index],
            parameters=self.path.parameters[index],
            uncertainty=None,
        )
        return replace(self, solution=solution)

    def centred(self) -> tuple[Floats, Floats, Floats, Any]:
        """Round centres and scales, and the weights and intercept in u = (x − centre) / scale."""
        exponents = [math.floor(math.log10(scale)) for scale in self.basis.bulk.scales]
        centres = [round(c, 1 - e) + 0.0 for c, e in zip(self.basis.centres, exponents, strict=True)]
        scales = [10.0**exponent for exponent in exponents]
        change = Basis(centres, scales, self.basis.monomials).coefficients_from(self.basis)
        coefficients = self.solution.coefficients @ change.T
        return np.array(centres), np.array(scales), coefficients[..., :-1], _last(coefficients)

    def as_points(self, X: ArrayLike) -> Floats:
        """X as (n, d) floats. A flat sequence is many points of one feature, or else one point."""
        features = self.basis.monomials.features
        try:
            points = np.asarray(X, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise SolverError("X must be a table of numbers with rows of equal length.") from error
        if points.ndim < 2:
            points = points.reshape(-1, 1) if features == 1 else points.reshape(1, -1)
        if points.shape[1:] != (features,):
            raise SolverError(
                f"X must have as many columns as were fitted, {features}, not {points.shape[-1]}."
            )
        return points


def _last(parameters: Floats) -> Any:
    return float(parameters[-1]) + 0.0 if parameters.ndim == 1 else parameters[:, -1] + 0.0
