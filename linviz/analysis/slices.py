"""A model's scores along one or two features, with every other feature held at one value."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from linviz.analysis.feature_map import FeatureMap
from linviz.analysis.result import Result
from linviz.arrays import Array, Floats, Ints
from linviz.data.dataset import Dataset
from linviz.scene.display import HeldValue, Limits
from linviz.scene.scene import Scene
from linviz.scene.specification import Variable
from linviz.solver import FittedModel
from linviz.solver.basis import Basis
from linviz.solver.monomials import NUMERIC, Monomials

_FLOAT32_SAFE = 1e30


@dataclass(frozen=True, eq=False)
class LinearPredictor:
    """All that is needed to score a row: how columns become terms, and the terms' coefficients."""

    feature_map: FeatureMap
    basis: Basis
    coefficients: Floats  # (size,), or (K, size) with a score for each class

    @staticmethod
    def of(fit: FittedModel, feature_map: FeatureMap) -> LinearPredictor:
        return LinearPredictor(feature_map, fit.basis, fit.solution.coefficients)

    @np.errstate(all="ignore")
    def decision_function(self, X: Floats) -> Floats:
        """The scores of the rows of X: (n,) or (n, K)."""
        return self.basis.evaluate(self.coefficients, X)


@dataclass(frozen=True, eq=False)
class Slice:
    """A linear predictor as a function of one or two axes, with the other features held.

    A coordinate is the value of the axis's variable, such as log(wt). For a category it is the level's
    position among the labels of the table's column, and the score is NaN for a level that was not fitted.
    """

    predictor: LinearPredictor
    axes: tuple[Variable, ...]
    held: Mapping[str, HeldValue]  # by column and in its own units; those on the axes are ignored
    data: Dataset

    @staticmethod
    def through(predictor: LinearPredictor, scene: Scene, axes: tuple[Variable, ...] = ()) -> Slice:
        """Slice a predictor at a scene's held values, by default along the plane's axes."""
        axes = axes or scene.feature_axes
        drawn = {axis.column for axis in axes}
        holds_any = any(variable.column not in drawn for variable in predictor.feature_map.variables)
        return Slice(predictor, axes, scene.held_values if holds_any else {}, scene.data)

    @staticmethod
    def of(result: Result, axes: tuple[Variable, ...] = ()) -> Slice:
        """Slice the shown fit of a result, which must have one."""
        assert result.shown is not None
        return Slice.through(LinearPredictor.of(result.shown, result.rows.feature_map), result.scene, axes)

    def holding(self, column: str, value: HeldValue) -> Slice:
        """The same slice with one feature held elsewhere."""
        return replace(self, held={**self.held, column: value})

    def decision_function(self, places: ArrayLike) -> Floats:
        """The scores at (n, axes) coordinates: (n,) or (n, K). One axis may also take (n,)."""
        with np.errstate(all="ignore"):
            return np.asarray(self.predictor.coefficients @ self.terms(places)).T

    @np.errstate(all="ignore")
    def terms(self, places: ArrayLike) -> Floats:
        """The terms of the predictor's basis at some coordinates, as (size, n)."""
        terms = self._held_factors[:, None]
        for axis, coordinates in enumerate(np.reshape(places, (-1, len(self.axes))).T):
            terms = terms * self._axis_factors(axis, coordinates)
        return terms

    @np.errstate(all="ignore")
    def grid(self, xs: Floats, ys: Floats, dtype: type[np.floating] = np.float64) -> Array:
        """The scores on a lattice over two axes: (len(ys), len(xs)) or (K, len(ys), len(xs))."""
        firsts, groups = _grouped_by_factors(self.predictor.basis.monomials, self._features[0])
        weighted = (self.predictor.coefficients * self._held_factors)[..., None] * groups
        up, across = self._axis_factors(1, ys).T @ weighted, self._axis_factors(0, xs)[firsts]
        if dtype is np.float32:
            largest = np.fmax.reduce(np.abs(up), axis=None) * np.fmax.reduce(np.abs(across), axis=None)
            if largest > _FLOAT32_SAFE:
                up *= _FLOAT32_SAFE / largest  # keeps signs and order where the values cannot be held
            elif self.is_linear:  # no large terms cancel, so the product needs no more digits either
                up, across = up.astype(dtype), across.astype(dtype)
        scores: Array = (up @ across).astype(dtype, copy=False)
        return scores

    @cached_property
    def is_linear(self) -> bool:
        """Whether the scores are a straight function of the coordinates."""
        variables, monomials = self.predictor.feature_map.variables, self.predictor.basis.monomials
        on_axes = frozenset().union(*self._features)
        straight = [[], *([axis.base] * axis.power for axis in self.axes)]
        return not any(axis.categorical for axis in self.axes) and all(
            [variables[factor.feature] for factor in term if factor.feature in on_axes] in straight
            for term in monomials.terms
        )

    def gradient(self, limits: Limits) -> Floats:
        """The slope of a linear slice along x and y, measured across a view so that rounding is small."""
        count = len(self.axes)
        steps = np.vstack([np.diag(limits.size), (0, 0)])
        scores = self.decision_function((limits.centre + steps)[:, :count])
        return np.asarray((scores[:-1] - scores[-1]) / limits.size)

    @cached_property
    def _features(self) -> tuple[frozenset[int], ...]:
        """For each axis, the columns of X that vary along it."""
        variables = self.predictor.feature_map.variables
        return tuple(
            frozenset(j for j, variable in enumerate(variables) if variable.column == axis.column)
            for axis in self.axes
        )

    @cached_property
    def _held_factors(self) -> Floats:
        feature_map, on_axes = self.predictor.feature_map, frozenset().union(*self._features)
        features = set(range(len(feature_map.variables))) - on_axes
        values = {j: held_in_X(feature_map, j, self.held) for j in features}
        return self._factors(values, 1)[:, 0] if values else np.ones(self.predictor.basis.size)

    def _axis_factors(self, place: int, coordinates: Floats) -> Floats:
        """The part of each term that varies along an axis, as (size, n)."""
        axis, feature_map = self.axes[place], self.predictor.feature_map
        values, signs = {}, []
        for j in self._features[place]:
            variable = feature_map.variables[j]
            if variable.categorical:
                values[j] = self._level_positions(j, coordinates)
            elif variable != axis.base:
                values[j] = variable.apply(axis.invert(coordinates))
            elif axis.power % 2 or self.predictor.basis.monomials.shiftable[j]:
                values[j] = Variable(axis.column, power=axis.power).invert(coordinates)
            else:
                # No row has a negative square, but a line over x² must run on straight into the margin.
                values[j] = np.abs(coordinates) ** (1 / axis.power)
                signs = [powers[j] // axis.power % 2 for powers in self.predictor.basis.monomials.powers]
        factors = self._factors(values, len(coordinates))
        if signs:
            factors[np.flatnonzero(signs)] *= np.sign(coordinates)
        if axis.categorical:
            factors[:, np.isnan(sum(values.values(), np.zeros(len(coordinates))))] = np.nan
        return factors

    def _level_positions(self, feature: int, coordinates: Floats) -> Floats:
        feature_map = self.predictor.feature_map
        position = {level: place for place, level in enumerate(feature_map.levels[feature])}
        labels = self.data[feature_map.variables[feature].column].labels or ()
        positions = np.array([*(position.get(label, np.nan) for label in labels), np.nan])
        codes = np.round(coordinates)
        return positions[np.where((codes >= 0) & (codes < len(labels)), codes, -1).astype(np.intp)]

    def _factors(self, values: Mapping[int, Floats | float], count: int) -> Floats:
        """Each term's product over the features in `values`, with the others taken as 1."""
        basis = self.predictor.basis
        centres, scales = basis.centres, basis.scales
        workspace = basis.monomials.workspace(count)
        workspace.fill(1.0)
        for (feature, level), row in basis.monomials.factor_rows.items():
            if feature not in values:
                continue
            if level == NUMERIC:
                workspace[row] = (values[feature] - centres[feature]) / scales[feature]
            else:
                workspace[row] = values[feature] == level
        return basis.monomials.complete(workspace)


def held_in_X(feature_map: FeatureMap, feature: int, held: Mapping[str, HeldValue]) -> float:
    """A held value as its column of X has it: transformed, or as the position of its level."""
    variable, levels = feature_map.variables[feature], feature_map.levels[feature]
    value = held[variable.column]
    if isinstance(value, str):
        return levels.index(value) if value in levels else np.nan
    return value if variable.is_plain else float(variable.apply(np.array(value)))


def held_point(result: Result) -> Floats:
    """Return the one row of X that has every held value."""
    feature_map, held = result.rows.feature_map, result.scene.held_values
    return np.array([[held_in_X(feature_map, j, held) for j in range(len(feature_map.variables))]], float)


@lru_cache(maxsize=8)
def _grouped_by_factors(monomials: Monomials, features: frozenset[int]) -> tuple[Ints, Floats]:
    """Group the terms that have the same factors of some features, which keeps a grid's product small.

    Returns the first term of each group, and a (size, groups) matrix of 0 and 1.
    """
    first_of: dict[object, int] = {}
    firsts = [
        first_of.setdefault(tuple(factor for factor in term if factor.feature in features), row)
        for row, term in enumerate([*monomials.terms, ()])
    ]
    distinct = np.array(list(first_of.values()))
    return distinct, np.equal.outer(firsts, distinct).astype(np.float64)
