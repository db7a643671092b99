"""The coefficient table of a fit: each weight by name with its inference, and the statistics of the whole."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from linviz.analysis.result import Result
from linviz.arrays import Array, Floats
from linviz.scene.specification import Term
from linviz.solver import FittedModel
from linviz.solver.distributions import f_sf
from linviz.solver.inference import against_first_class, require_uncertainty, spans_constant, wald_table

INTERCEPT = "intercept"
_EXACT = 1e-26  # residuals whose squares are below this share of the outcome's are rounding

_NO_INFERENCE_BY_STATUS = {
    "separable": "There are no {what}, because the classes separate. A penalty gives a stable fit.",
    "diverged": "There are no {what}, because the training diverged.",
    "stopped": "There are no {what}, because the fit stopped short of its optimum.",
    "not-unique": "There are no {what}, because many weights fit equally well.",
    "no-boundary": "There are no {what}, because every weight is 0.",
}


@dataclass(frozen=True)
class Coefficient:
    """One weight, or the intercept. What does not apply is None."""

    name: str
    term: Term  # empty for the intercept
    position: int  # among the weights of one score, followed by the intercept
    class_name: str | None  # where each class has a score, the one that is contrasted with the first
    estimate: float
    standard_error: float | None = None
    statistic: float | None = None
    p: float | None = None
    low: float | None = None
    high: float | None = None
    odds_ratio: float | None = None


@dataclass(frozen=True)
class FitStatistics:
    """What R's `summary` gives beneath its table. What does not apply is None."""

    df_resid: float | None = None
    correlation: float | None = None  # r, of a straight line on one feature
    adjusted_r_squared: float | None = None
    residual_standard_error: float | None = None
    f_statistic: float | None = None
    f_df: int | None = None  # of the numerator
    f_p: float | None = None
    log_likelihood: float | None = None
    aic: float | None = None


@dataclass(frozen=True)
class CoefficientTable:
    """A row for each weight, and what the headings and the notes of the table need."""

    rows: tuple[Coefficient, ...]
    level: float
    statistic_name: str  # "t" or "z"
    why_no_inference: str  # empty where the rows have standard errors
    references: tuple[tuple[str, str], ...]  # each column whose levels are compared with one, and that one

    @property
    def reference_levels(self) -> str:
        """The levels that have no row of their own, as in "sex = female, port = C"."""
        return ", ".join(f"{column} = {level}" for column, level in self.references)

    @property
    def contrast(self) -> str:
        """A sentence on what the rows of levels and classes are compared with, if there are any."""
        return f"The other levels are compared with {self.reference_levels}." if self.references else ""


def why_no_inference(result: Result, what: str = "p-values") -> str:
    """Say in one line why the line on show has no standard errors, or return "" if it has them.

    `what` names, in the plural, what cannot be given without them.
    """
    return result.message if result.shown is None else _reason_pattern(result, result.shown).format(what=what)


def _reason_pattern(result: Result, fit: FittedModel) -> str:
    if fit is not result.fit or result.provisional:
        return "There are no {what}, because the line on show is not the finished fit."
    if fit.solution.uncertainty is not None:
        return ""
    if not fit.model.has_inference:
        return "This model has no formula for its standard errors. The bootstrap gives intervals."
    if fit.status in _NO_INFERENCE_BY_STATUS:
        return _NO_INFERENCE_BY_STATUS[fit.status]
    if fit.objective.penalty:
        return "There are no {what} under a penalty. The bootstrap shows the weights' spread."
    if fit.model.is_classifier:
        return "There are no {what} with balanced classes. The bootstrap gives intervals."
    return "There are no {what}, because there are too few rows to estimate the noise."


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


@np.errstate(all="ignore")
def coefficient_table(result: Result) -> CoefficientTable | None:
    """The weights of the line on show, class by class and with the intercept last; None without a line."""
    fit, level = result.shown, result.scene.display.level
    if fit is None:
        return None
    reason, estimates = why_no_inference(result), against_first_class(fit, fit.solution.parameters)
    columns = {"estimate": estimates}
    if not reason:
        columns = wald_table(fit, level)._asdict()
        if _is_exact(result, fit):
            columns["statistic"] = columns["p"] = np.full_like(estimates, np.nan)
        if fit.model.is_classifier:
            columns["odds_ratio"] = np.exp(estimates)
    terms = [*map(result.rows.feature_map.term_of, fit.basis.monomials.terms), ()]
    names = [*result.term_names, INTERCEPT][: None if result.scene.has_intercept or result.is_manual else -1]
    values = {field: np.atleast_2d(column).tolist() for field, column in columns.items()}
    estimate = values.pop("estimate")
    rows = [
        Coefficient(
            name,
            terms[position],
            position,
            class_name,
            estimate[score][position] + 0.0,
            **{field: _finite(column[score][position]) for field, column in values.items()},
        )
        for score, class_name in enumerate(fit.output_classes[1:] if fit.per_class else [None])
        for position, name in enumerate(names)
    ]
    statistic_name = "z" if fit.model.is_classifier else "t"
    return CoefficientTable(tuple(rows), level, statistic_name, reason, tuple(_references(result, fit)))


def _references(result: Result, fit: FittedModel) -> Iterator[tuple[str, str]]:
    if fit.per_class:
        yield result.scene.target or "", fit.output_classes[0]
    feature_map = result.rows.feature_map
    for variable, levels in zip(feature_map.variables, feature_map.levels, strict=True):
        if levels and not feature_map.keeps_every_level((variable,)):
            yield variable.column, feature_map.reference_level(variable)


def _is_exact(result: Result, fit: FittedModel) -> bool:
    """Whether a regression leaves only rounding, over which no test means anything."""
    if fit.model.is_classifier:
        return False
    problem = result.rows.train
    weighted = problem.y if problem.row_weights is None else problem.y * problem.row_weights
    return bool(
        require_uncertainty(fit).residual_variance <= _EXACT * (weighted @ problem.y) / problem.n_cases
    )


@np.errstate(all="ignore")
def fit_statistics(result: Result) -> FitStatistics:
    """Adjusted R², F, the log-likelihood and AIC, where the fit has standard errors."""
    fit, metrics, problem = result.shown, result.train, result.rows.train
    if fit is None or metrics is None or why_no_inference(result):
        return FitStatistics()
    uncertainty = require_uncertainty(fit)
    parameters = len(uncertainty.covariance)
    if fit.model.is_classifier:
        log_likelihood = _log_binomial_coefficients(result) - metrics.summed_loss
        return FitStatistics(log_likelihood=log_likelihood, aic=2 * (parameters - log_likelihood))

    df, variance = uncertainty.df_resid, 0.0 if _is_exact(result, fit) else uncertainty.residual_variance
    count, precisions = df + parameters, problem.sample_weight
    log_likelihood = -count / 2 * float(np.log(2 * np.pi * variance * df / count) + 1)
    if precisions is not None:
        log_likelihood += float(np.log(precisions[precisions > 0]).sum()) / 2
    statistics = FitStatistics(
        df_resid=df,
        residual_standard_error=math.sqrt(variance),
        log_likelihood=_finite(log_likelihood),
        aic=_finite(2 * (parameters + 1 - log_likelihood)),  # σ counts as a parameter
    )
    if metrics.r_squared is None or not spans_constant(fit, problem):
        return statistics
    total = _total_sum_of_squares(problem.y, problem.row_weights)
    statistics = replace(statistics, adjusted_r_squared=1 - variance * (count - 1) / total)
    if fit.weights.shape == (1,) and parameters == 2:
        correlation = math.copysign(math.sqrt(max(metrics.r_squared, 0.0)), fit.weights[0])
        statistics = replace(statistics, correlation=correlation)
    if parameters == 1 or not variance:
        return statistics
    f_statistic = max(total - variance * df, 0.0) / (parameters - 1) / variance
    return replace(
        statistics, f_statistic=f_statistic, f_df=parameters - 1, f_p=f_sf(f_statistic, parameters - 1, df)
    )


def _total_sum_of_squares(y: Floats, weights: Floats | None) -> float:
    squares = np.square(y - np.average(y, weights=weights))
    return float(squares.sum() if weights is None else squares @ weights)


def _log_binomial_coefficients(result: Result) -> float:
    """Σ log C(trials, successes), which R's log-likelihood includes. It is 0 where a row is one case."""
    problem = result.rows.train
    if not result.scene.specification.trials or problem.counts is None:
        return 0.0
    trials = np.bincount(result.rows.in_table[result.rows.in_training], problem.counts)
    return _summed_log_factorials(trials) - _summed_log_factorials(problem.counts)


def _summed_log_factorials(counts: Array) -> float:
    distinct, repeats = np.unique(counts, return_counts=True)
    return float(repeats @ [math.lgamma(count + 1) for count in distinct.tolist()])
