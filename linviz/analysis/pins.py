"""Keeping a boundary or curve as it is now, and drawing it again later."""

import numpy as np

from linviz.analysis.feature_map import FeatureMap
from linviz.analysis.result import Result
from linviz.analysis.slices import LinearPredictor
from linviz.scene.scene import PinnedLine, Scene
from linviz.solver.basis import Basis
from linviz.solver.monomials import NUMERIC, Factor, Monomial, Terms, monomials


def can_pin(result: Result) -> bool:
    """Whether the result has a line to keep."""
    fit = result.shown
    return fit is not None and (fit.has_boundary or not fit.model.is_classifier)


def pin_of(result: Result) -> PinnedLine:
    """Keep the whole of the shown fit, so that the pin follows the held values too."""
    fit, feature_map = result.shown, result.rows.feature_map
    assert fit is not None
    centres, scales, weights, intercept = fit.centred()
    rows = np.column_stack([np.atleast_2d(weights), np.atleast_1d(intercept)])
    return PinnedLine(
        title=f"Pin {len(result.scene.pins) + 1}: {'my line' if result.is_manual else fit.model.title}",
        centres=tuple(centres.tolist()),
        scales=tuple(scales.tolist()),
        powers=tuple(_powers(term, len(centres)) for term in fit.basis.monomials.terms),
        weights=tuple(map(tuple, rows.tolist())),
        output_classes=fit.output_classes,
        cutoff=result.cutoff,
        variables=feature_map.variables,
        levels=feature_map.levels,
    )


def pinned_predictor(pin: PinnedLine, scene: Scene) -> LinearPredictor | None:
    """The pin as something that scores the scene's rows, or None if the scene lacks its features."""
    variables = pin.variables or scene.feature_axes
    levels = pin.levels or ((),) * len(variables)
    suits = len(variables) == len(pin.centres) and all(
        v.column in scene.features and v.categorical == (scene.data[v.column].labels is not None)
        for v in variables
    )
    if not suits:
        return None
    terms = Terms(len(variables), tuple(_monomial(powers, levels) for powers in pin.powers))
    coefficients = np.array(pin.weights)
    return LinearPredictor(
        FeatureMap((), variables, levels, (), intercept=True),
        Basis(pin.centres, pin.scales, monomials(terms, 1)),
        coefficients[0] if len(coefficients) == 1 else coefficients,
    )


def _powers(term: Monomial, features: int) -> tuple[int, ...]:
    powers = [0] * features
    for feature, level in term:
        powers[feature] += 1 if level == NUMERIC else level + 1
    return tuple(powers)


def _monomial(powers: tuple[int, ...], levels: tuple[tuple[str, ...], ...]) -> Monomial:
    factors: list[Factor] = []
    for feature, power in enumerate(powers):
        factors += [Factor(feature, power - 1)] if power and levels[feature] else [Factor(feature)] * power
    return tuple(factors)
