"""Which template fits a model, on what terms, and the cases that a language cannot express."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linviz.analysis.programs.languages import LANGUAGES, Language
from linviz.analysis.programs.scaling import Scaling, scaling_from_settings, well_conditioned
from linviz.arrays import Floats
from linviz.data.errors import DataError
from linviz.progress import Progress
from linviz.solver import FittedModel, Problem, Settings
from linviz.solver.design import Design

_SURE_NEWTON_STEPS = 10
_SURE_PENALTY = 1e-10  # on a term with a variance of 1
_SEEDED_LIKE_LINVIZ = ("numpy", "torch")
_LIBSVM_REACH = 1e4


@dataclass(frozen=True)
class SolverTemplate:
    """The template that fits one family of models, and how its solver behaves."""

    template: str
    optimum: bool = True  # whether the result is the same on any scaling of the terms
    centred: bool = True  # whether the solver finds the intercept apart from the weights
    flattens: bool = False  # whether points far on their own side stop mattering to the loss
    stepwise: bool = False  # whether the template can follow Newton's method step by step
    only_in: str | None = None  # the one language whose usual library has the model, if no other does


SOLVER_TEMPLATES = {
    "least-squares": SolverTemplate("least-squares"),
    "huber": SolverTemplate("huber", only_in="r"),
    "quantile": SolverTemplate("quantile", only_in="sklearn"),
    "logistic": SolverTemplate("logistic", centred=False, flattens=True, stepwise=True),
    "signed-distance": SolverTemplate("signed-distance", optimum=False),
    "perceptron": SolverTemplate("perceptron", optimum=False),
    "lda": SolverTemplate("lda"),
    "svm": SolverTemplate("svm", flattens=True),
}
_DESCENT = SolverTemplate("descent", optimum=False)


@dataclass(frozen=True, eq=False)
class Plan:
    """How a program goes about one fit."""

    fit: FittedModel
    settings: Settings  # options that are not in use have their defaults
    design: Design
    recipe: SolverTemplate
    scaling: Scaling

    @property
    def batch(self) -> int | None:
        """The rows in one step of descent; None for all of them."""
        size = self.settings.batch_of(self.design.count)
        return size if size < self.design.count else None

    @property
    def newton_steps(self) -> int | None:
        """Where Newton's method was stopped short of an optimum."""
        path = self.fit.path
        stopped = self.recipe.stepwise and path is not None and self.fit.status == "stopped"
        return path.total_steps if stopped and path is not None else None

    @property
    def largest_term(self) -> float:
        """The typical size of the largest of the program's terms, which rounding in a gradient grows with."""
        sizes = np.linalg.norm(self.design.root @ self.scaling.to_basis, axis=0)
        return float(sizes.max()) / math.sqrt(self.design.count)

    @property
    def svm_reach(self) -> float:
        """C times the points' mean squared length. The time and the error of libsvm grow with it."""
        design = self.design
        squares = design.term_deviations**2 + (0 if design.intercept else design.term_means**2)
        return self.settings.cost * float(squares.sum())

    @property
    def is_ill_conditioned(self) -> bool:
        """Whether the loss may be so flat in some direction that rounding decides where a search ends."""
        penalty = self.fit.objective.penalty
        if not self.recipe.flattens:
            return False
        if not penalty:
            return (self.newton_steps or 0) > _SURE_NEWTON_STEPS
        weakest = (penalty.l2_roots(len(self.fit.powers)) / self.design.term_scales).min()
        return bool(weakest**2 < _SURE_PENALTY)

    @property
    def start(self) -> Floats | None:
        """On the program's terms, one column for each score; None if it is zero or does not matter."""
        path = self.fit.path
        if path is None or not path.parameters[0].any():
            return None
        start: Floats = path.parameters[0].T
        if self.recipe.optimum and self.newton_steps is None:
            return None
        if self.recipe.optimum and self.fit.per_class:
            start = start - start.mean(axis=1, keepdims=True)
        if self.scaling.kind != "plain":
            coefficients = self.design.basis.from_user @ start
            start = np.asarray(np.linalg.lstsq(self.scaling.to_basis, coefficients, 0)[0], dtype=np.float64)
        return start if self.settings.intercept else start[:-1]


def plan(fit: FittedModel, train: Problem, language: Language) -> Plan:
    """Decide how a program will reproduce a fit. Raises DataError where the language has no counterpart."""
    settings = fit.model.effective(fit.settings)
    recipe = SOLVER_TEMPLATES.get(fit.model.method)
    if recipe is None:
        raise DataError(f"{fit.model.title} has no counterpart in {language.title} or any other language.")
    if train.row_weights is not None:
        raise DataError("A fit with counts, trials or precision weights cannot be exported as a program.")
    if fit.objective.class_weights is not None:
        raise DataError("A fit with balanced classes cannot be exported as a program.")
    if not fit.objective.penalty.is_smooth:
        raise DataError(
            "A fit with a penalty other than ridge, such as the lasso, cannot be exported as a program."
        )
    if recipe.only_in is not None:
        _check_library(fit, language, LANGUAGES[recipe.only_in])
    if settings.optimizer not in ("exact", "newton"):
        recipe = _DESCENT
    with np.errstate(all="ignore"):
        design = Design(train.X, train.monomials(settings.degree), settings.intercept, Progress())
        scaling = (
            well_conditioned(design, fit, language.one_penalty, recipe.centred)
            if recipe.optimum
            else scaling_from_settings(design, settings.standardize)
        )
    chosen = Plan(fit, settings, design, recipe, scaling)
    gap = _GAPS.get(recipe.template, lambda *_: None)(chosen, language.name)
    if gap:
        raise DataError(f"{gap} has no counterpart in {language.title}; NumPy and PyTorch offer it.")
    return chosen


def _check_library(fit: FittedModel, language: Language, offered_in: Language) -> None:
    """Raise DataError unless a library's own solver would find this very fit."""
    if fit.status != "ok":
        raise DataError(
            f"A fit with the status {fit.status} has no counterpart: another solver may end elsewhere."
        )
    if language is not offered_in:
        raise DataError(
            f"{fit.model.title} has no counterpart in {language.title}; {offered_in.title} offers it."
        )


def _descent_gap(plan: Plan, language: str) -> str | None:
    if "momentum" in plan.fit.model.options_in_use(plan.settings) and language not in ("numpy", "torch"):
        return "Descent with momentum or Adam"
    if plan.batch is not None and language not in _SEEDED_LIKE_LINVIZ:
        return "Descent in linviz's shuffled order"
    return "Full-batch gradient descent" if language == "sklearn" else None


def _logistic_gap(plan: Plan, language: str) -> str | None:
    stopped = language == "sklearn" and plan.newton_steps is not None
    return "Newton's method stopped after a set number of steps" if stopped else None


def _signed_distance_gap(plan: Plan, language: str) -> str | None:
    return "The signed-distance model" if language == "sklearn" else None


def _perceptron_gap(plan: Plan, language: str) -> str | None:
    tied = language == "sklearn" and plan.fit.path is not None and plan.fit.path.tie
    return "An update for a point that is on the line but for rounding" if tied else None


def _lda_gap(plan: Plan, language: str) -> str | None:
    singular = language == "sklearn" and plan.fit.status == "not-unique"
    return "The vanishing ridge on a singular covariance" if singular else None


def _svm_gap(plan: Plan, language: str) -> str | None:
    too_large = language == "sklearn" and plan.svm_reach > _LIBSVM_REACH
    return "An exact support vector machine with terms or a cost this large" if too_large else None


_GAPS: dict[str, Callable[[Plan, str], str | None]] = {
    "descent": _descent_gap,
    "logistic": _logistic_gap,
    "signed-distance": _signed_distance_gap,
    "perceptron": _perceptron_gap,
    "lda": _lda_gap,
    "svm": _svm_gap,
}
