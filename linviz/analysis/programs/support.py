"""What each language cannot reproduce, so that a program is refused rather than giving another fit."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linviz.analysis.programs.frames import formula_gives_same_columns
from linviz.analysis.programs.languages import LANGUAGES
from linviz.analysis.programs.planning import Plan
from linviz.arrays import Floats
from linviz.data.errors import DataError

MAX_REPEATED_ROWS = 1_000_000
_AT_OPTIMUM = ("ok", "no-boundary")
_LIBRARY_MODELS = {"huber": "r", "quantile": "sklearn"}  # the one language but statsmodels that has each
_LIBSVM_DIFFICULTY = 1e4
_SMALLEST_QUANTREG_RESIDUAL = 0.01  # QuantReg treats every residual below 1e-6 as that large
_SMALLEST_BULK = 1e-7  # the size of most points' terms beside those of a far point
# Condition numbers.
_FINE_FOR_QR = 1e6  # with columns of equal length; lm drops a column at 1e7
_FINE_FOR_PSEUDOINVERSE = 1e12  # with the columns as they are
_FINE_FOR_QUANTREG = 1e4  # the same, but it solves weighted normal equations
_FINE_FOR_COORDINATE_DESCENT = 1e3
_FINE_FOR_SAGA = 300.0


def check_supported(plan: Plan) -> None:
    """Raise DataError if the language has no counterpart of the fit, naming those that have one."""
    missing = next(_unsupported(plan), None)
    if missing is None:
        return
    others = [
        each.title for each in LANGUAGES.values() if not any(_unsupported(replace(plan, language=each)))
    ]
    if not others:
        raise DataError(f"{missing} has no counterpart in {plan.language.title} or any other language.")
    *rest, last = others
    offer = f"{', '.join(rest)} and {last} offer it" if rest else f"{last} offers it"
    raise DataError(f"{missing} has no counterpart in {plan.language.title}; {offer}.")


def fits_by_formula(plan: Plan) -> bool:
    """Whether the language has a formula interface, such as R's lm, that gives this very fit."""
    return not any(_beyond_formulas(plan))


def _unsupported(plan: Plan) -> Iterator[str]:
    """Name each part of the fit that the language lacks."""
    fit, language, template = plan.fit, plan.language.name, plan.solver.template
    penalty = fit.objective.penalty
    if template == "descent" and penalty.l1:
        yield "Descent under the lasso"
    if (template in _LIBRARY_MODELS or penalty.l1) and fit.status not in _AT_OPTIMUM:
        yield f"A fit with the status {fit.status}, at which another solver may not end,"
    if template in ("svm", "quantile") and fit.basis.bulk_sizes.min() < _SMALLEST_BULK:
        yield "An accurate fit with a point this far from the rest"
    if language == "statsmodels":
        yield from _beyond_formulas(plan)
        return
    if template in _LIBRARY_MODELS and language != _LIBRARY_MODELS[template]:
        yield fit.model.title
    if penalty.l1 and language != "sklearn":
        yield "The lasso"
    if plan.repeats_rows(by_formula=False) and plan.rows.train.n_cases > MAX_REPEATED_ROWS:
        yield f"This fit to more than {MAX_REPEATED_ROWS:,} counted cases"
    if template == "descent" and language not in ("numpy", "torch"):
        if "momentum" in fit.model.options_in_use(plan.settings):
            yield "Descent with momentum or Adam"
        if plan.batch is not None:
            yield "Descent in linviz's shuffled order"
    if language == "sklearn":
        yield from _beyond_sklearn(plan)


def _beyond_sklearn(plan: Plan) -> Iterator[str]:
    fit, template = plan.fit, plan.solver.template
    if template == "descent":
        yield "Full-batch gradient descent"
    if plan.newton_steps is not None:
        yield "Newton's method stopped after a set number of steps"
    if template == "signed-distance":
        yield "The signed-distance model"
    if template == "perceptron" and fit.path is not None and fit.path.tie:
        yield "An update for a point that is on the line but for rounding"
    if template == "lda" and fit.status == "not-unique":
        yield "The vanishing ridge on a singular covariance"
    if template == "svm" and plan.svm_difficulty > _LIBSVM_DIFFICULTY:
        yield "An exact support vector machine with terms or a cost this large"
    if fit.objective.penalty.l1:
        yield from _beyond_sklearn_lasso(plan)


def _beyond_sklearn_lasso(plan: Plan) -> Iterator[str]:
    """Its lasso solvers take small steps, and stop short where the terms in use are ill conditioned."""
    root = plan.design.root @ plan.scaling.to_basis / math.sqrt(plan.design.total_weight)
    terms, constant = root[:, :-1], root[:, -1:]
    if plan.design.intercept:
        terms = terms - constant @ (constant.T @ terms)
    active = [terms[:, weights != 0] for weights in np.atleast_2d(plan.fit.weights) if weights.any()]
    if plan.solver.template != "logistic":
        if any(_equilibrated_condition(each) > _FINE_FOR_COORDINATE_DESCENT for each in active):
            yield "An exact lasso on terms this alike"
    elif not active:
        yield "A logistic lasso that removes every term"
    else:
        smallest = min(1.0, *(float(np.linalg.norm(each, -2)) for each in active))
        if max(float(np.linalg.norm(terms)), 1.0) > _FINE_FOR_SAGA * smallest:
            yield "An exact logistic lasso on terms this alike, or this different in size,"


def _beyond_formulas(plan: Plan) -> Iterator[str]:
    """Name each part of the fit that the language's formula interface lacks."""
    fit, train, template = plan.fit, plan.rows.train, plan.solver.template
    statsmodels = plan.language.name == "statsmodels"
    if template not in plan.language.formulas:
        yield "Gradient descent" if template == "descent" else fit.model.title
    if fit.status == "separable":
        yield "The fallback penalty for classes that separate"
    if fit.status not in _AT_OPTIMUM:
        yield f"A fit with the status {fit.status}"
    if fit.objective.penalty:
        yield "An exact fit with a penalty"
    if fit.per_class and not (statsmodels and template == "logistic" and not plan.settings.balance):
        yield "This fit with a score for each class"
    if plan.repeats_rows(by_formula=True) and train.n_cases > MAX_REPEATED_ROWS:
        yield f"This fit to more than {MAX_REPEATED_ROWS:,} counted cases"
    if train.n_cases <= len(fit.powers) + plan.design.intercept:
        yield "A fit with no more cases than weights"
    if not formula_gives_same_columns(plan.rows.feature_map, fit.basis.monomials):
        yield "A category with one level, or an interaction without its lower terms,"
    root = (plan.design.root @ plan.design.basis.from_user)[:, : None if plan.design.intercept else -1]
    limit = _FINE_FOR_QUANTREG if template == "quantile" else _FINE_FOR_PSEUDOINVERSE
    if (
        (plan.design.has_far_points and template != "least-squares")
        or _equilibrated_condition(root) > _FINE_FOR_QR
        or (statsmodels and np.linalg.cond(root) > limit)
    ):
        yield "An accurate fit to terms this alike, or this different in size,"
    if template == "quantile":
        residuals = np.abs(train.y - fit.decision_function(train.X))
        if np.median(residuals) < _SMALLEST_QUANTREG_RESIDUAL:
            yield "Quantile regression with residuals this small"


def _equilibrated_condition(matrix: Floats) -> float:
    """The condition number of a matrix whose columns are scaled to the same length."""
    lengths = np.linalg.norm(matrix, axis=0)
    return float(np.linalg.cond(matrix / lengths)) if lengths.all() else math.inf
