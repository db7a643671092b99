"""The weights and predictions whose spread over many refits can be shown, and what that spread says."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linviz.analysis.coefficients import INTERCEPT
from linviz.analysis.feature_map import variable_name
from linviz.analysis.result import Result
from linviz.analysis.slices import held_point
from linviz.analysis.summary import output_name
from linviz.analysis.truth import Truth
from linviz.arrays import Floats, Mask
from linviz.scene.display import ResampleStatistic
from linviz.solver import FittedModel
from linviz.solver.inference import against_first_class, critical_value
from linviz.solver.resampling import Refits
from linviz.wording import shorten


@dataclass(frozen=True, eq=False)
class Estimand:
    """A weight, an intercept, or the prediction where every feature has its held value."""

    result: Result
    kind: ResampleStatistic
    index: int  # among those of its kind, class after class where each has a score
    name: str

    @property
    def fit(self) -> FittedModel:
        assert self.result.fit is not None
        return self.result.fit

    @property
    def place(self) -> Floats:
        """The (1, d) row of X that a prediction is for."""
        return held_point(self.result)

    @property
    def _score_and_position(self) -> tuple[int, int]:
        weights = self.fit.basis.size - 1
        return divmod(self.index, weights) if self.kind == "weight" else (self.index, weights)

    def values(self, coefficients: Floats, parameters: Floats) -> Floats:
        """Its value in each of many fits, which lie along the first axis."""
        fit, (score, position) = self.fit, self._score_and_position
        if self.kind == "prediction":
            values = fit.outputs(coefficients @ fit.basis.terms(self.place)[:, 0])
        else:
            values = against_first_class(fit, parameters[..., position].T).T
        return values[:, score] if fit.per_class else values

    def of_refits(self, refits: Refits) -> Floats:
        return self.values(refits.coefficients, refits.parameters)

    @property
    def estimate(self) -> float:
        solution = self.fit.solution
        return float(self.values(solution.coefficients[None], solution.parameters[None])[0])

    @property
    def contrast(self) -> Floats:
        """For a single score: the coefficients times this give the weight, or the prediction's score."""
        basis = self.fit.basis
        return (
            basis.terms(self.place)[:, 0]
            if self.kind == "prediction"
            else basis.to_user[self._score_and_position[1]]
        )

    def from_scores(self, scores: Floats) -> Floats:
        """Take values from the scale of `contrast` to its own, which for a probability is the sigmoid's."""
        return self.fit.outputs(scores) if self.kind == "prediction" else scores

    def true_score(self, truth: Truth) -> float | None:
        """Its true value on the scale of `contrast`, if the truth has one."""
        if self.kind == "prediction":
            return None if (scores := truth.scores(self.place)) is None else float(scores[0])
        return None if truth.parameters is None else float(truth.parameters[self._score_and_position[1]])

    def textbook(self) -> tuple[float, float] | None:
        """The fit's own estimate and standard error on the scale of `contrast`, if it has them."""
        fit, (score, position) = self.fit, self._score_and_position
        uncertainty = fit.solution.uncertainty
        if uncertainty is None or (self.kind == "prediction" and fit.per_class):
            return None
        if self.kind == "prediction":
            estimate = float(self.contrast @ fit.solution.coefficients)
            row = self.contrast @ uncertainty.to_basis
        else:
            estimate, row = self.estimate, against_first_class(fit, uncertainty.to_user)[..., position, :]
        errors = uncertainty._replace(to_user=np.atleast_2d(row)).standard_errors()
        return estimate, float(errors[score if fit.per_class else 0])

    def standard_errors(self, refits: Refits) -> Floats | None:
        """Each refit's own textbook standard error, on the scale of `contrast`."""
        if refits.covariance is None:
            return None
        contrast = self.contrast
        return np.sqrt(np.abs(refits.covariance @ contrast @ contrast))

    def intervals(self, refits: Refits) -> Floats | None:
        """Each refit's own confidence interval, as (B, 2)."""
        if (errors := self.standard_errors(refits)) is None:
            return None
        reach = critical_value(self.fit, self.result.scene.display.level) * errors
        return self.from_scores((refits.coefficients @ self.contrast)[:, None] + reach[:, None] * (-1, 1))


def estimands(result: Result) -> list[Estimand]:
    """List what a result with a fit offers. Each class's weights are contrasted with the first's."""
    fit, scene = result.fit, result.scene
    assert fit is not None
    terms = result.rows.feature_map.names(fit.basis.monomials)
    is_slope = len(terms) == 1 and not fit.classes and not any(result.rows.feature_map.levels)
    weights = ["slope"] if is_slope else [f"weight of {shorten(term, 30)}" for term in terms]
    intercepts = [INTERCEPT] if scene.has_intercept else []
    predictions = [output_name(result)]
    if fit.per_class:
        classes = [shorten(name, 16) for name in fit.output_classes]
        weights, intercepts = (
            [f"{c}: {name}" for c in classes[1:] for name in names] for names in (weights, intercepts)
        )
        predictions = [f"P({c})" if fit.model.scale == "probability" else f"z({c})" for c in classes]
    elif not fit.classes and scene.specification.outcome is not None:
        predictions = [f"predicted {shorten(variable_name(scene.specification.outcome))}"]
    kinds: dict[ResampleStatistic, list[str]] = {
        "weight": weights,
        "intercept": intercepts,
        "prediction": predictions,
    }
    return [Estimand(result, kind, *each) for kind, names in kinds.items() for each in enumerate(names)]


def permutation_p(values: Floats, estimate: float) -> float:
    """The two-sided p-value of a weight. The data count as one shuffle, and a failed one as extreme."""
    as_extreme = ~(np.abs(values) < abs(estimate) * (1 - 1e-9))  # rounding must not break a tie
    return (1 + int(np.count_nonzero(as_extreme))) / (1 + len(values))


def covers(intervals: Floats, true_value: float) -> Mask:
    """Which of (B, 2) intervals hold the true value. A failed sample has none, and so does not."""
    return (intervals[:, 0] <= true_value) & (true_value <= intervals[:, 1])
