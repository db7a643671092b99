"""A fit written out, with enough digits to reproduce the curve that is drawn."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from linviz.analysis.numbers import MINUS, lowered, number, raised, split_number
from linviz.analysis.result import Result
from linviz.arrays import Floats
from linviz.solver import FittedModel

_DIGITS = np.arange(3, 16)
_MOST_PLAIN_DIGITS = 7  # past this, the centred form is the shorter one
_TOLERANCE = 0.005  # what rounding may move a score by, at worst, as a share of the scores' range
_LOGIT_TOLERANCE = 0.05  # about 0.01 of probability
_NOISE = 1e-5  # of the tolerance: a term that adds less is left out
_FAR = 50  # a score this many median deviations out does not count towards the range
_SAMPLE = 200


@dataclass(frozen=True)
class Notation:
    """How numbers and variables are spelled: as plain text or as LaTeX."""

    number: Callable[[float, int], str]
    subscript: Callable[[int], str]
    superscript: Callable[[int], str]
    minus: str
    space: str  # between a coefficient and its variables


def _latex_number(value: float, digits: int) -> str:
    mantissa, power = split_number(value, digits)
    return mantissa + (rf" \times 10^{{{power}}}" if power else "")


PLAIN = Notation(number, lowered, raised, MINUS, "\u00a0")
LATEX = Notation(_latex_number, "_{{{}}}".format, "^{{{}}}".format, "-", r"\,")


def variables(count: int, notation: Notation = PLAIN, letter: str = "x") -> list[str]:
    return [letter] if count == 1 else [letter + notation.subscript(i + 1) for i in range(count)]


def term_names(fit: FittedModel, notation: Notation = PLAIN, letter: str = "x") -> list[str]:
    """x₁, x₂, x₁², x₁x₂, ...: one for each weight."""
    names = variables(len(fit.powers[0]), notation, letter)
    return [
        "".join(
            n + (notation.superscript(p) if p > 1 else "") for n, p in zip(names, powers, strict=True) if p
        )
        for powers in fit.powers
    ]


def linear_sum(values: Sequence[float], terms: Sequence[str], digits: int, notation: Notation = PLAIN) -> str:
    """`values` times `terms`, added up. An empty term is a constant, and zeros are left out."""
    text = ""
    glue = "\u00a0" if notation is PLAIN else " "  # a line may break before a sign, never after it
    for value, term in zip(values, terms, strict=True):
        if value:
            sign = notation.minus if value < 0 else "+"
            text += f" {sign}{glue}" if text else sign.strip("+")
            text += notation.number(abs(value), digits) + (notation.space + term if term else "")
    return text or "0"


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
    fit: FittedModel
    parameters: Floats  # one row for each score, the intercept last
    digits: int
    centring: tuple[Floats, Floats] | None  # centres and scales, where the equation is in u and not in x
    cutoff: float
    names: list[str] | None = None  # of the terms, where x₁, x₂, ... cannot stand for them

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, result: Result) -> Equation | None:
        fit = result.shown
        if fit is None or result.evaluation is None:
            return None
        plain = _table(fit.weights, fit.intercept)
        names = None if result.scene.specification.is_plain else result.term_names
        if not len(result.rows):
            return cls(fit, plain, int(_DIGITS[0]), None, result.cutoff, names)
        every = slice(None, None, -(-len(result.rows) // _SAMPLE))
        points, scores = result.rows.used.X[every], result.evaluation.scored.scores[every]
        tolerances = _tolerances(scores, fit.model.scale == "probability")
        plain, digits = _tidied(plain, fit.terms(points), tolerances)
        if digits > _MOST_PLAIN_DIGITS and not fit.is_linear and names is None:
            centres, scales, weights, intercept = fit.centred()
            centred, fewer = _tidied(
                _table(weights, intercept), fit.terms((points - centres) / scales), tolerances
            )
            if fewer < digits:
                return cls(fit, centred, fewer, (centres, scales), result.cutoff)
        return cls(fit, plain, digits, None, result.cutoff, names)

    def right_sides(self, notation: Notation = PLAIN) -> list[str]:
        """The formula of each score."""
        terms = [*(self.names or term_names(self.fit, notation, "u" if self.centring else "x")), ""]
        return [linear_sum(row, terms, self.digits, notation) for row in self.parameters.tolist()]

    def substitutions(self, notation: Notation = PLAIN) -> list[str]:
        """What each u stands for, in the centred form."""
        if self.centring is None:
            return []
        centres, scales = self.centring
        names = zip(variables(len(centres), notation, "u"), variables(len(centres), notation), strict=True)
        lines = []
        for (u, x), centre, scale in zip(names, centres, scales, strict=True):
            extra = max(0, int(np.log10(abs(centre) / scale + 1)))
            shift = notation.number(abs(centre), min(17, self.digits + extra + 2))
            sign = "+" if centre < 0 else notation.minus
            lines.append(f"{u} = ({x} {sign} {shift}) / {notation.number(scale, self.digits + 2)}")
        return lines

    @property
    def _has_line(self) -> bool:
        fit = self.fit
        if self.names is not None:
            return False
        return (
            fit.has_boundary and fit.is_linear and not fit.per_class and bool(self.parameters[0, :-1].any())
        )

    def general_form(self, notation: Notation = PLAIN) -> str | None:
        """A straight boundary as ax + by + c = 0."""
        if not self._has_line:
            return None
        *weights, intercept = self.parameters[0].tolist()
        terms = [*term_names(self.fit, notation), ""]
        return linear_sum([*weights, intercept - self.cutoff], terms, self.digits, notation) + " = 0"

    def slope_form(self, notation: Notation = PLAIN) -> str | None:
        """A straight boundary solved for the vertical axis, or for the horizontal one if it is upright."""
        *weights, intercept = self.parameters[0].tolist()
        if not self._has_line or len(weights) > 2:
            return None
        names, offset = variables(len(weights), notation), self.cutoff - intercept
        if len(weights) == 1 or not weights[1]:
            return f"{names[0]} = {linear_sum([offset / weights[0]], [''], self.digits + 1, notation)}"
        line = linear_sum(
            [-weights[0] / weights[1], offset / weights[1]], [names[0], ""], self.digits + 1, notation
        )
        return f"{names[1]} = {line}"
