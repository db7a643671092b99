"""A test of each term as a whole: type II sums of squares for a regression, or the likelihood ratio."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from linviz.analysis.coefficients import fit_statistics, why_no_inference
from linviz.analysis.feature_map import term_name
from linviz.analysis.metrics import ScoredRows
from linviz.analysis.result import Result
from linviz.progress import ProgressCallback, ignore_progress
from linviz.scene.specification import Term
from linviz.solver import FittedModel, solve
from linviz.solver.distributions import chi2_sf, f_sf
from linviz.solver.inference import NestedRegressions, require_uncertainty
from linviz.solver.monomials import Terms

MAX_REFIT_WORK = 5e9  # rows × weights² × terms; a likelihood ratio needs a fit for each term
TOO_LARGE = (
    "The terms are not tested one by one, since refitting a model of this size for each takes too long."
)

# From the positions of a term's weights, and of those of the terms that contain it, to its statistic and p.
_Test = Callable[[Sequence[int], Sequence[int]], tuple[float, float]]


@dataclass(frozen=True)
class TermTest:
    """One row of a type II analysis of variance or of deviance."""

    term: Term
    name: str
    df: int
    statistic: float  # F, or χ² for the likelihood ratio; NaN if a smaller model could not be fitted
    p: float


def too_large_for_term_tests(result: Result) -> bool:
    """Whether the refits of the likelihood-ratio tests would keep the user waiting."""
    fit = result.shown
    if fit is None or not fit.model.is_classifier or why_no_inference(result):
        return False
    terms = result.rows.feature_map.expanded_terms(fit.basis.monomials)
    return len(result.rows) * fit.solution.parameters.size**2 * len(terms) > MAX_REFIT_WORK


def term_tests(
    result: Result, on_progress: ProgressCallback = ignore_progress
) -> tuple[TermTest, ...] | None:
    """Test each term against the model without it and without the interactions that contain it.

    None where the fit has no standard errors, leaves no residuals, or is too large.
    """
    fit = result.shown
    if fit is None or why_no_inference(result) or too_large_for_term_tests(result):
        return None
    if fit_statistics(result).residual_standard_error == 0:
        return None
    positions: dict[Term, list[int]] = {}
    for position, monomial in enumerate(fit.basis.monomials.terms):
        positions.setdefault(result.rows.feature_map.term_of(monomial), []).append(position)
    interactions = {frozenset(term): own for term, own in positions.items() if len(term) > 1}
    test = _likelihood_ratio(result, fit, on_progress) if fit.model.is_classifier else _f_test(fit)
    tests: list[TermTest] = []
    for term, own in positions.items():
        on_progress(len(tests) / len(positions))
        containing = [
            p
            for other, theirs in interactions.items()
            if other.issuperset(term) and len(other) > len(term)
            for p in theirs
        ]
        tests.append(TermTest(term, term_name(term), _df(fit, own), *test(own, containing)))
    return tuple(tests)


def _df(fit: FittedModel, positions: Sequence[int]) -> int:
    return len(positions) * (len(fit.classes) - 1 if fit.per_class else 1)


def _f_test(fit: FittedModel) -> _Test:
    nested, uncertainty = NestedRegressions(fit), require_uncertainty(fit)

    def test(own: Sequence[int], containing: Sequence[int]) -> tuple[float, float]:
        statistic = nested.sum_of_squares(own, containing) / len(own) / uncertainty.residual_variance
        return statistic, f_sf(statistic, len(own), uncertainty.df_resid)

    return test


def _likelihood_ratio(result: Result, fit: FittedModel, on_progress: ProgressCallback) -> _Test:
    monomials, problem = fit.basis.monomials, result.rows.train
    settings = replace(fit.settings, degree=1, optimizer="exact", start=None)

    @cache
    def deviance(dropped: frozenset[int]) -> float:
        kept = tuple(term for position, term in enumerate(monomials.terms) if position not in dropped)
        if not kept:
            return _null_deviance(result, fit)
        smaller = fit
        if dropped:
            terms = Terms(monomials.features, (), kept)
            smaller = solve(replace(problem, terms=terms), settings, on_progress=lambda _: on_progress(0))
        if smaller.status not in ("ok", "no-boundary"):
            return math.nan
        return 2 * ScoredRows.of(smaller, result.rows).summed_losses[0]

    def test(own: Sequence[int], containing: Sequence[int]) -> tuple[float, float]:
        statistic = float(
            np.maximum(deviance(frozenset([*own, *containing])) - deviance(frozenset(containing)), 0)
        )
        return statistic, chi2_sf(statistic, _df(fit, own))

    return test


def _null_deviance(result: Result, fit: FittedModel) -> float:
    """The deviance of the model with no terms: each class has its share or else an equal one."""
    problem = result.rows.train
    counts = np.bincount(fit.y_true(problem.y), problem.counts, len(fit.output_classes))
    shares = counts / counts.sum() if result.scene.has_intercept else np.full(len(counts), 1 / len(counts))
    return float(-2 * counts @ np.log(shares))
