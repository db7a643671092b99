"""What one weight means, in the data's units. It compares rows, and claims no cause."""

import math

import numpy as np

from linviz.analysis.coefficients import Coefficient
from linviz.analysis.feature_map import variable_name
from linviz.analysis.numbers import number
from linviz.analysis.result import Result
from linviz.scene.specification import Variable
from linviz.wording import listed, quoted

DAYS_A_YEAR = 365.25


def interpret(result: Result, row: Coefficient) -> str:
    """Say what a row of the coefficient table means."""
    assert result.shown is not None
    feature_map, monomials = result.rows.feature_map, result.shown.basis.monomials
    if not row.term:
        return (
            f"The intercept is {_score_name(result, row)} where every term is 0, which for a category is "
            "its reference level. That may lie far from the data."
        )
    factors = feature_map.factors(monomials.terms[row.position])
    if len(factors) > 1:
        return _interaction(result, row, factors)
    ((variable, level),) = factors
    others = [term for term in feature_map.expanded_terms(monomials) if term != row.term]
    sharing = [term for term in others if any(v.column == variable.column for v in term)]
    if any(v.column == variable.column and v != variable for term in sharing for v in term):
        return (
            f"{quoted(variable.column)} is in several terms that change together, so this weight cannot be "
            "read alone. The Effects view shows their sum."
        )
    if level is not None and feature_map.keeps_every_level(row.term):
        return f"This is {_score_name(result, row)} for {quoted(level)} where every other term is 0."
    comparison, step = _comparison(result, variable, level)
    sentences = [comparison, _difference(result, row, row.estimate * step)]
    partners = dict.fromkeys(v for term in sharing for v in term if v != variable)
    if numbers := [variable_name(v) for v in partners if not (v.categorical or _is_date(result, v))]:
        sentences.append(f"This holds only with {listed(numbers)} at 0.")
    if dates := [v.column for v in partners if _is_date(result, v)]:
        sentences.append(f"This holds only with {listed(dates)} at 1970-01-01.")
    if categories := [v.column for v in partners if v.categorical]:
        sentences.append(f"This holds only at the reference level of {listed(categories)}.")
    return " ".join(sentences)


def _reference(result: Result, variable: Variable) -> str:
    return quoted(result.rows.feature_map.reference_level(variable))


def _comparison(result: Result, variable: Variable, level: str | None) -> tuple[str, float]:
    """A sentence that sets up two rows, and how far apart they are in the term."""
    name = quoted(variable.column)
    if level is not None:
        reference = _reference(result, variable)
        return f"Take two rows that differ only in {name}: first {reference}, then {quoted(level)}.", 1.0
    if variable.power == 1 and variable.transform in ("log", "log10"):
        step = float(variable.apply(np.array(2.0)))
        return f"Take two rows that differ only in {name}, which is twice as large in the second.", step
    if _is_date(result, variable):
        return f"Take two rows that differ only in {name}, which is a year later in the second.", DAYS_A_YEAR
    name = quoted(variable_name(variable))
    return f"Take two rows that differ only in {name}, which is 1 higher in the second.", 1.0


def _difference(result: Result, row: Coefficient, change: float) -> str:
    """A sentence on how the second row's prediction compares with the first's."""
    fit, outcome = result.shown, result.scene.specification.outcome
    assert fit is not None
    if fit.model.scale == "probability":
        one, other = row.class_name or fit.output_classes[1], fit.output_classes[0]
        ratio = _ratio(math.exp(min(change, 700)))
        return f"The second has {ratio} times the odds of {quoted(one)} against {quoted(other)}."
    if outcome is not None and outcome.transform in ("log", "log10"):
        ratio = _ratio(float(outcome.invert(np.array(change))))
        return f"For the second, the predicted {quoted(outcome.column)} is {ratio} times as large."
    score, size = _score_name(result, row), number(abs(change))
    if change < 0:
        return f"For the second, {score} is {size} lower."
    return f"For the second, {score} is {size} higher."


def _ratio(value: float) -> str:
    """A ratio, with two digits of how far it is from 1."""
    distance = abs(value - 1)
    return number(value, min(2 - math.floor(math.log10(distance)), 12) if 0 < distance < 0.1 else 3)


def _is_date(result: Result, variable: Variable) -> bool:
    return variable.is_plain and result.scene.data[variable.column].kind == "date"


def _score_name(result: Result, row: Coefficient) -> str:
    fit, outcome = result.shown, result.scene.specification.outcome
    assert fit is not None
    if not fit.model.is_classifier:
        return "the prediction" if outcome is None else f"the predicted {quoted(variable_name(outcome))}"
    one, other = quoted(row.class_name or fit.output_classes[1]), quoted(fit.output_classes[0])
    if fit.model.scale == "probability":
        return f"the log odds of {one} against {other}"
    return f"the score of {one} less that of {other}" if fit.per_class else "the score"


def _interaction(result: Result, row: Coefficient, factors: list[tuple[Variable, str | None]]) -> str:
    if len(factors) > 2:
        return "This weight says how the interaction of two of these features differs with the others."
    (first, first_level), (second, level) = sorted(
        factors, key=lambda factor: (factor[1] is not None, _is_date(result, factor[0]))
    )
    weight, name = number(row.estimate), quoted(variable_name(first))
    if level is None and _is_date(result, second):
        return f"Where {quoted(second.column)} is a day later, the slope of {name} differs by {weight}."
    if level is None:
        return f"Where {quoted(variable_name(second))} is 1 higher, the slope of {name} differs by {weight}."
    level, reference = quoted(level), _reference(result, second)
    if _is_date(result, first):
        return f"For {level}, the slope of {name} differs by {weight} a day from that for {reference}."
    if first_level is None:
        return f"For {level}, the slope of {name} differs by {weight} from that for {reference}."
    start, end = _reference(result, first), quoted(first_level)
    return f"For {level}, the step from {start} to {end} differs by {weight} from that for {reference}."


def date_notes(result: Result) -> list[str]:
    """Say what number each date stands for, and give its slope for a year as well as for a day."""
    fit, specification = result.shown, result.scene.specification
    dates = [v for v in specification.variables if _is_date(result, v)]
    if fit is None or not dates:
        return []
    terms = list(map(result.rows.feature_map.term_of, fit.basis.monomials.terms))
    lines = [f"{quoted(date.column)} counts days from 1970-01-01." for date in dates]
    for date in () if fit.per_class else dates:
        if [term for term in terms if any(v.column == date.column for v in term)] == [(date,)]:
            slope, name = fit.weights[terms.index((date,))] * DAYS_A_YEAR, quoted(date.column)
            outcome = specification.outcome
            if outcome is not None and outcome.transform in ("log", "log10"):
                growth = number(100 * (float(outcome.invert(np.array(slope))) - 1))
                lines.append(f"The slope on {name} is {number(slope)} a year, a change of {growth}% a year.")
            else:
                lines.append(f"The slope on {name} is {number(slope)} a year.")
    return lines
