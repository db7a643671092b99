"""A fit written out, with enough digits to reproduce the curve that is drawn."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from linviz.analysis.feature_map import FeatureMap
from linviz.analysis.notation import PLAIN, Notation, is_symbol, linear_sum
from linviz.analysis.result import Result
from linviz.arrays import Floats
from linviz.scene.specification import Variable
from linviz.solver import FittedModel
from linviz.solver.monomials import Monomials

_DIGITS = np.arange(3, 16)
_MAX_PLAIN_DIGITS = 7  # past this, the centred form is the shorter one
_TOLERANCE = 0.005  # what rounding may move a score by, at worst, as a share of the scores' range
_LOGIT_TOLERANCE = 0.05  # about 0.01 of probability
_NOISE = 1e-5  # of the tolerance: a term that adds less is left out
_FAR = 50  # a score this many median deviations out does not count towards the range
_SAMPLE = 200


def _rounded(values: Floats) -> Floats:
    """`values` to each count of significant digits in _DIGITS, along a new first axis."""
    sizes = np.floor(np.log10(np.abs(values), out=np.zeros_like(values), where=values != 0))
    units = 10.0 ** (sizes + 1 - _DIGITS.reshape(-1, *[1] * values.ndim))
    rounded: Floats = np.round(values / units) * units
    return rounded


def _tolerances(scores: Floats, logits: bool) -> Floats:
    """What rounding may move each point's scores by. A far point gets more, and loosens no other's."""
    scores = scores.reshape(len(scores), -1)
    middle = np.sort(scores, axis=0)[len(scores) // 2]
    deviations = np.abs(scores - middle).max(axis=1)
    apart = np.sort(deviations[deviations > 0])
    bulk = max(_FAR * apart[len(apart) // 2], np.abs(middle).max()) if len(apart) else np.inf
    span = min(float(np.ptp(scores) or np.abs(scores).max()), bulk) or 1.0
    tolerance = min(_TOLERANCE * span, _LOGIT_TOLERANCE if logits else np.inf)
    tolerances: Floats = tolerance * np.maximum(deviations / span, 1.0)
    return tolerances


def _tidied(parameters: Floats, terms: Floats, tolerances: Floats) -> tuple[Floats, int]:
    """The parameters without their rounding noise, and the fewest digits that stay within `tolerances`."""
    terms = np.vstack([terms.T, np.ones(len(terms))]) / tolerances
    parameters = np.where(np.abs(parameters) * np.abs(terms).max(axis=1) < _NOISE, 0, parameters)
    slips = np.abs((_rounded(parameters) - parameters) @ terms)
    enough = slips.reshape(len(_DIGITS), -1).max(axis=1) <= 1
    return parameters, int(_DIGITS[enough.argmax() if enough.any() else -1])


def _table(weights: Floats, intercept: Floats | float) -> Floats:
    return np.column_stack([np.atleast_2d(weights), np.atleast_1d(intercept)])


@dataclass(frozen=True, eq=False)
class Equation:
    """A fit's scores in terms of the columns' names."""

    fit: FittedModel
    feature_map: FeatureMap
    outcome: Variable | None
    parameters: Floats  # one row for each score, the intercept last
    digits: int
    centring: tuple[Floats, Floats] | None  # centres and scales, where the equation is in centred features
    cutoff: float

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, result: Result) -> Equation | None:
        """The equation of the line on show, or None where there is none."""
        fit = result.shown
        if fit is None or result.evaluation is None:
            return None
        feature_map, outcome = result.rows.feature_map, result.scene.specification.outcome
        plain = _table(fit.weights, fit.intercept)
        if not len(result.rows):
            return cls(fit, feature_map, outcome, plain, int(_DIGITS[0]), None, result.cutoff)
        every = slice(None, None, -(-len(result.rows) // _SAMPLE))
        points, scores = result.rows.used.X[every], result.evaluation.scored.scores[every]
        tolerances = _tolerances(scores, fit.model.scale == "probability")
        plain, digits = _tidied(plain, fit.terms(points), tolerances)
        if digits > _MAX_PLAIN_DIGITS and not fit.is_linear:
            centres, scales, weights, intercept = fit.centred()
            centred, fewer = _tidied(
                _table(weights, intercept), fit.terms((points - centres) / scales), tolerances
            )
            if fewer < digits:
                return cls(fit, feature_map, outcome, centred, fewer, (centres, scales), result.cutoff)
        return cls(fit, feature_map, outcome, plain, digits, None, result.cutoff)

    def left_side(self, notation: Notation = PLAIN) -> str:
        """What a single score is called: z for a classifier, and for a regression its outcome."""
        if self.fit.model.is_classifier or self.outcome is None:
            return "z"
        return notation.y_hat if self.outcome == Variable("y") else notation.factor(self.outcome)

    def right_sides(self, notation: Notation = PLAIN) -> list[str]:
        """The formula of each score."""
        return [
            linear_sum(row, self._terms(notation), self.digits, notation) for row in self.parameters.tolist()
        ]

    def _terms(self, notation: Notation) -> tuple[str, ...]:
        return _spelled_terms(self.feature_map, self.fit.basis.monomials, notation, self.centring is not None)

    def substitutions(self, notation: Notation = PLAIN) -> list[str]:
        """What each centred feature stands for, where the equation is in those."""
        if self.centring is None:
            return []
        lines = []
        for variable, symbol in _centred_symbols(self.feature_map).items():
            feature = self.feature_map.variables.index(variable)
            centre, scale = self.centring[0][feature], self.centring[1][feature]
            extra = max(0, int(np.log10(abs(centre) / scale + 1)))
            shift = _without_trailing_zeros(abs(centre), min(17, self.digits + extra + 2), notation)
            sign = "+" if centre < 0 else notation.minus
            unit = _without_trailing_zeros(scale, self.digits + 2, notation)
            lines.append(f"{notation.factor(symbol)} = ({notation.factor(variable)} {sign} {shift}) / {unit}")
        return lines

    @property
    def _boundary(self) -> list[float] | None:
        """The a, b and c of ax + by + c = 0, if the boundary is one hyperplane in numeric features."""
        fit, rows = self.fit, self.parameters
        if len(rows) > 2 or fit.basis.monomials.categorical or not (fit.has_boundary and fit.is_linear):
            return None
        # With a score for each of two classes, it is where they tie.
        row = rows[1] - rows[0] if fit.per_class else np.append(rows[0, :-1], rows[0, -1] - self.cutoff)
        return row.tolist() if row[:-1].any() else None

    def general_form(self, notation: Notation = PLAIN) -> str | None:
        """A straight boundary as ax + by + c = 0."""
        if (boundary := self._boundary) is None:
            return None
        return linear_sum(boundary, self._terms(notation), self.digits, notation) + " = 0"

    def slope_form(self, notation: Notation = PLAIN) -> str | None:
        """A straight boundary solved for its second feature, or for its first if it is upright."""
        if (boundary := self._boundary) is None or len(boundary) > 3:
            return None
        *weights, constant = boundary
        names, offset = [notation.factor(v) for v in self.feature_map.variables], 0 - constant
        if len(weights) == 1 or not weights[1]:
            return f"{names[0]} = {linear_sum([offset / weights[0]], [''], self.digits + 1, notation)}"
        values, terms = [-weights[0] / weights[1], offset / weights[1]], [self._terms(notation)[0], ""]
        return f"{names[1]} = {linear_sum(values, terms, self.digits + 1, notation)}"


def _without_trailing_zeros(value: float, digits: int, notation: Notation) -> str:
    significant = f"{value:.{digits - 1}e}".partition("e")[0].replace(".", "").rstrip("0")
    return notation.number(value, max(len(significant), 1))


def _centred_symbols(feature_map: FeatureMap) -> dict[Variable, Variable]:
    """A symbol for each numeric variable once it is centred, with a letter that no column has."""
    numeric = [variable for variable in feature_map.variables if not variable.categorical]
    taken = {variable.column[0] for variable in numeric if is_symbol(variable)}
    letter = next((letter for letter in "utsv" if letter not in taken), "q")
    return {
        v: Variable(letter if len(numeric) == 1 else f"{letter}{i}") for i, v in enumerate(numeric, start=1)
    }


@lru_cache(maxsize=4)
def _spelled_terms(
    feature_map: FeatureMap, monomials: Monomials, notation: Notation, centred: bool
) -> tuple[str, ...]:
    """Each term as it follows its weight, and last the constant's empty one."""
    symbols = _centred_symbols(feature_map) if centred else {}
    terms = (
        [
            (replace(symbols.get(v.base, v), power=v.power), level)
            for v, level in feature_map.factors(monomial)
        ]
        for monomial in monomials.terms
    )
    return (*map(notation.term, terms), "")
