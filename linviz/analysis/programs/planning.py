"""Which template fits a model, on what terms, and how it treats the rows' weights."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linviz.analysis.programs.languages import Language
from linviz.analysis.programs.scaling import Scaling, scaling_from_settings, well_conditioned
from linviz.analysis.rows import RowsInUse
from linviz.arrays import Floats
from linviz.data.errors import DataError
from linviz.progress import Progress
from linviz.solver import FittedModel, Settings
from linviz.solver.design import Design

_SURE_NEWTON_STEPS = 10
_SURE_PENALTY = 1e-10  # on a term with a variance of 1


@dataclass(frozen=True)
class SolverTemplate:
    """The template that fits one family of models, and how its solver behaves."""

    template: str
    scale_invariant: bool = True  # whether the result is the same on any scaling of the terms
    centred: bool = True  # whether the solver finds the intercept apart from the weights
    saturates: bool = False  # whether points far on their own side stop mattering to the loss
    stepwise: bool = False  # whether the template can follow Newton's method step by step
    weighted: bool = True  # whether it takes row weights; if not, a row is repeated for its count


SOLVER_TEMPLATES = {
    "least-squares": SolverTemplate("least-squares"),
    "huber": SolverTemplate("huber", weighted=False),
    "quantile": SolverTemplate("quantile"),
    "logistic": SolverTemplate("logistic", centred=False, saturates=True, stepwise=True),
    "signed-distance": SolverTemplate("signed-distance", scale_invariant=False, weighted=False),
    "perceptron": SolverTemplate("perceptron", scale_invariant=False, weighted=False),
    "lda": SolverTemplate("lda", weighted=False),
    "svm": SolverTemplate("svm", saturates=True),
}
_DESCENT = SolverTemplate("descent", scale_invariant=False)


@dataclass(frozen=True, eq=False)
class Plan:
    """How a program in one language goes about one fit."""

    fit: FittedModel
    rows: RowsInUse
    language: Language

    @cached_property
    def settings(self) -> Settings:
        """The fit's settings, in which the options that are not in use have their defaults."""
        return self.fit.model.effective(self.fit.settings)

    @cached_property
    def solver(self) -> SolverTemplate:
        model = self.fit.model
        if model.method not in SOLVER_TEMPLATES:
            raise DataError(
                f"{model.title} has no counterpart in {self.language.title} or any other language."
            )
        return SOLVER_TEMPLATES[model.method] if self.settings.optimizer in ("exact", "newton") else _DESCENT

    @cached_property
    def design(self) -> Design:
        train, weights = self.rows.train, self.fit.objective.row_weights(self.rows.train)
        return Design(train.X, self.fit.basis.monomials, self.settings.intercept, Progress(), weights)

    @cached_property
    def scaling(self) -> Scaling:
        if self.solver.scale_invariant and self.fit.objective.penalty.is_smooth:
            return well_conditioned(self.design, self.fit, self.language.uniform_penalty, self.solver.centred)
        return scaling_from_settings(self.design, self.settings.standardize)

    @property
    def batch(self) -> int | None:
        """The cases in one step of descent; None for all of them."""
        cases = self.rows.train.n_cases
        size = self.settings.batch_of(cases)
        return size if size < cases else None

    def repeats_rows(self, by_formula: bool) -> bool:
        """Whether the program repeats each row as often as its count says, rather than weighting it.

        A formula's weights are counts only in a binomial model; elsewhere the standard errors would be wrong.
        """
        if self.rows.train.counts is None:
            return False
        if by_formula:
            return self.solver.template != "logistic" or self.fit.per_class
        return not self.solver.weighted or self.batch is not None

    @property
    def newton_steps(self) -> int | None:
        """Where Newton's method was stopped short of an optimum."""
        path = self.fit.path
        stopped = self.solver.stepwise and path is not None and self.fit.status == "stopped"
        return path.total_steps if stopped and path is not None else None

    @property
    def largest_term(self) -> float:
        """The typical size of the largest of the program's terms, which rounding in a gradient grows with."""
        sizes = np.linalg.norm(self.design.root @ self.scaling.to_basis, axis=0)
        return float(sizes.max()) / math.sqrt(self.design.total_weight)

    @property
    def svm_difficulty(self) -> float:
        """C times the points' mean squared length. The time and the error of libsvm grow with it."""
        design = self.design
        squares = design.term_deviations**2 + (0 if design.intercept else design.term_means**2)
        return self.settings.cost * float(squares.sum()) * design.total_weight / design.count

    @property
    def is_ill_conditioned(self) -> bool:
        """Whether the loss may be so flat in some direction that rounding decides where a search ends."""
        penalty = self.fit.objective.penalty
        if not self.solver.saturates or penalty.l1:
            return False
        if not penalty:
            return (self.newton_steps or 0) > _SURE_NEWTON_STEPS
        weakest = (penalty.l2_roots(len(self.fit.powers)) / self.design.term_scales).min()
        return bool(weakest**2 < _SURE_PENALTY)

    @property
    def start(self) -> Floats | None:
        """The start on the program's terms, a column for each score; None if it is 0 or does not matter."""
        path = self.fit.path
        if path is None or not path.parameters[0].any():
            return None
        start: Floats = path.parameters[0].T
        if self.solver.scale_invariant and self.newton_steps is None:
            return None
        if self.solver.scale_invariant and self.fit.per_class:
            start = start - start.mean(axis=1, keepdims=True)
        if self.scaling.kind != "plain":
            coefficients = self.design.basis.from_user @ start
            start = np.asarray(np.linalg.lstsq(self.scaling.to_basis, coefficients, 0)[0], dtype=np.float64)
        return start if self.settings.intercept else start[:-1]
