"""The loss as a map over two parameters, with the optimum and the training path on it."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from linviz.analysis.cache import LastValueCache
from linviz.analysis.feature_map import FeatureMap
from linviz.analysis.notation import is_symbol
from linviz.analysis.numbers import number, to_subscript
from linviz.analysis.result import Result
from linviz.analysis.views.calculator import (
    NotApplicable,
    ViewCalculator,
    ViewData,
    join_sentences,
    require_fit,
    round_span,
)
from linviz.analysis.views.contours import bands, lines
from linviz.analysis.views.loss_surface import MAX_POINTS, LossSurface, flat_parameters
from linviz.analysis.views.robustness import huber_delta
from linviz.analysis.views.training import loss_title
from linviz.arrays import Floats
from linviz.progress import ProgressCallback
from linviz.scene.display import Limits
from linviz.solver import FittedModel, solve
from linviz.wording import plural, shorten

_Map = tuple[list[Floats], Floats]

_LEVELS = 11
_ALONG, _ACROSS = 23, 29  # the grid follows the valley, so that a narrow one is not missed
_FARTHEST_PATH = 4.0  # in sizes of the usual view; a diverging path is followed no further
_HELD_AT = {  # the singular and the plural, for the parameters that are on neither axis
    "my-line": ("{name} is held as on your line.", "The other {count} are held as on your line."),
    "optimum": ("{name} is held at the best fit.", "The other {count} are held at the best fit."),
    "fit": ("{name} is held at the fit.", "The other {count} are held at the fit."),
    "last-step": ("{name} is held where training ended.", "The other {count} are held where training ended."),
    "exact-fit": ("{name} is held at the exact fit.", "The other {count} are held at the exact fit."),
}
_REMARKS = {
    "lda": "LDA does not minimise this loss.",
    "signed-distance": "The fit is the lowest place with ‖w‖ = 1.",
}


@dataclass(frozen=True, eq=False)
class WeightsData(ViewData):
    """The contours of the loss over two parameters, with the optimum and the training path."""

    choices: tuple[tuple[int, str], ...]  # the free parameters: (position, name)
    axes: tuple[int, int]
    names: tuple[str, str]
    limits: Limits
    bands: list[Floats]  # from the lowest loss up
    contours: Floats  # between the bands
    held: Floats  # every parameter, as the map holds them
    best: Floats | None
    best_name: str
    path: Floats | None  # (records, 2)
    here: Floats | None  # the line on show

    def parameters_at(self, place: Floats) -> Floats:
        """Return every parameter at a point of the plot, rounded to the precision of a click."""
        parameters = self.held.copy()
        digits = 3 - np.floor(np.log10(self.limits.size)).astype(int)
        parameters[list(self.axes)] = [round(float(v), int(d)) for v, d in zip(place, digits, strict=True)]
        return parameters


def parameter_names(fit: FittedModel, feature_map: FeatureMap) -> list[str]:
    """Return a name for each of `flat_parameters`."""
    terms = feature_map.names(fit.basis.monomials)
    weights = [f"w{to_subscript(place)}" for place in range(1, len(terms) + 1)] if len(terms) > 1 else ["w"]
    if not (fit.is_linear and all(map(is_symbol, feature_map.variables))):
        weights = [f"{weight} ({shorten(term, 18)})" for weight, term in zip(weights, terms, strict=True)]
    if not fit.per_class:
        return [*weights, "b"]
    return [f"{name} of {shorten(outcome, 12)}" for outcome in fit.output_classes for name in (*weights, "b")]


class WeightsCalculator(ViewCalculator[WeightsData]):
    """Finds the optimum, and traces the contours of the loss around it."""

    def __init__(self) -> None:
        self._optimum, self._loss_surface, self._map = (
            LastValueCache[FittedModel](),
            LastValueCache[LossSurface](),
            LastValueCache[_Map](),
        )
        self._last: WeightsData | None = None

    def compute(self, result: Result, on_progress: ProgressCallback, in_gesture: bool) -> WeightsData:
        (shown, _), fit, last = require_fit(result), result.fit, self._last
        if fit is None or not fit.is_fitted:
            raise NotApplicable(result.message)
        free = _free_parameters(fit, result.rows.feature_map)
        wanted = dict.fromkeys(place for place in (*result.scene.display.weight_axes, *free) if place in free)
        first, second, *others = wanted
        axes, pair, names = (first, second), [first, second], (free[first], free[second])

        best = self._optimum.get(fit, lambda: self._best(result, fit, on_progress))
        centre_fit, held_at = _centre_fit(fit, best)
        here, held = _on_map(shown, fit), flat_parameters(centre_fit).copy()
        if result.is_manual and here is not None:
            held_at, held[others] = "my-line", here[others]
        loss_surface = self._loss_surface.get(
            (centre_fit, fit, axes, held.tobytes()),
            lambda: LossSurface(fit, _moved(centre_fit, held), result.rows.train, axes),
        )
        path = None if fit.path is None else fit.path.parameters.reshape(len(fit.path.steps), -1)[:, pair]
        place = None if here is None else here[pair]
        if in_gesture and last is not None and last.names == names:
            limits = last.limits
        else:
            limits = _limits(loss_surface, fit, path, place)
        if not limits.drawable:
            raise NotApplicable("These weights are too large to draw.")

        self._last = WeightsData(
            result,
            _caption(result, fit, here, [free[other] for other in others], held_at),
            tuple(free.items()),
            axes,
            names,
            limits,
            *self._map.get((loss_surface, limits), lambda: _map(loss_surface, limits, on_progress)),
            held,
            None if _grows_for_ever(fit, best) else loss_surface.centre,
            "best fit" if _minimises(fit) else "fit",
            path,
            place,
        )
        return self._last

    def _best(self, result: Result, fit: FittedModel, on_progress: ProgressCallback) -> FittedModel:
        if fit.path is None or not fit.model.optimizers:
            return fit
        exact = replace(fit.settings, optimizer="exact")
        return solve(result.rows.train, exact, warm=self._optimum.value, on_progress=on_progress)


def _free_parameters(fit: FittedModel, feature_map: FeatureMap) -> dict[int, str]:
    """The names of those that the fit can vary, by their position."""
    size, has_intercept = len(fit.powers) + 1, fit.model.effective(fit.settings).intercept
    names = enumerate(parameter_names(fit, feature_map))
    free = {place: name for place, name in names if has_intercept or place % size < size - 1}
    if len(free) < 2:
        raise NotApplicable("A map needs two parameters, and this fit has one. Tick Intercept for another.")
    return free


def _grows_for_ever(fit: FittedModel, best: FittedModel) -> bool:
    return best is not fit and best.status == "separable"


def _centre_fit(fit: FittedModel, best: FittedModel) -> tuple[FittedModel, str]:
    """Return the fit that the contours are centred on, and its key in `_HELD_AT`."""
    if not _grows_for_ever(fit, best):
        return best, "optimum" if _minimises(fit) else "fit"
    if fit.settings.start is None:
        return fit, "last-step"
    return best, "exact-fit"  # the map must not move from under the click that set the start


def _minimises(fit: FittedModel) -> bool:
    return bool(fit.model.optimizers) or fit.model.has_margins or not fit.model.is_classifier


def _on_map(shown: FittedModel, fit: FittedModel) -> Floats | None:
    """The shown parameters, laid out as the fit's. A straight line by hand lacks the higher terms."""
    if shown.per_class != fit.per_class:
        return None
    parameters = np.zeros_like(fit.solution.parameters)
    parameters[..., : len(shown.powers)], parameters[..., -1] = shown.weights, shown.intercept
    return parameters.ravel()


def _caption(result: Result, fit: FittedModel, here: Floats | None, others: list[str], held_at: str) -> str:
    (shown, _), points, sentences = require_fit(result), result.rows.train, []
    if here is not None and result.train is not None:
        weights = here.reshape(fit.solution.parameters.shape)[..., :-1]
        objective, summed = fit.objective, result.train.summed_loss
        if objective.class_weights is not None or objective.loss != shown.objective.loss:
            # The metrics neither balance the classes nor give a line by hand the fit's own loss.
            summed = objective.summed_loss(shown.decision_function(points.X), fit.targets(points.y), points)
        loss = float(objective.value(summed, weights, points))
        sentences.append(f"The {loss_title(fit)} is {number(loss, 4)}.")
    if others:
        sentences.append(plural(len(others), *_HELD_AT[held_at], name=others[0]))
        if fit.path is not None and not result.is_manual:
            sentences.append("The path is projected.")
    if huber_delta(fit) == 0:
        sentences.append("Most points lie exactly on the fit, so δ is 0 and the map is flat.")
    sentences.append(_REMARKS.get(fit.model.method, ""))
    if len(points.y) > MAX_POINTS:
        sentences.append(f"Contours are from {MAX_POINTS:,} points.")
    return join_sentences(*sentences)


def _moved(fit: FittedModel, parameters: Floats) -> FittedModel:
    if np.array_equal(parameters, flat_parameters(fit)):
        return fit  # its own basis is more exact than weights in the user's units
    table = parameters.reshape(fit.solution.parameters.shape)
    return fit.with_parameters(table[..., :-1], table[..., -1])


def _limits(loss_surface: LossSurface, fit: FittedModel, path: Floats | None, here: Floats | None) -> Limits:
    """Return limits around the fit that reach zero, widened for whatever lies outside."""
    terms = loss_surface.terms.reshape(2, -1)
    unit = 1.0 if fit.levels is None else fit.levels[1] - fit.levels[0]
    sizes = np.sqrt(np.square(terms).sum(axis=1) / loss_surface.terms.shape[1])
    pull = max(float((np.abs(loss_surface.centre) * sizes).max()) / 2, unit * fit.model.is_classifier) or unit
    reach = 1.15 * np.maximum(np.abs(loss_surface.centre), pull / np.where(sizes > 0, sizes, pull))
    seen = [np.array([loss_surface.centre - reach, loss_surface.centre + reach])]
    if path is not None:
        near = (np.abs(path - loss_surface.centre) <= _FARTHEST_PATH * reach).all(axis=1)
        seen += [path[:1], path[near]]
    if here is not None and (path is None or not (path == here).all(axis=1).any()):
        seen.append(here[None])
    return Limits(*(round_span(values, 0.02) for values in np.concatenate(seen).T))


def _map(loss_surface: LossSurface, limits: Limits, on_progress: ProgressCallback) -> _Map:
    low, size = np.array([limits.x[0], limits.y[0]]), np.array(limits.size)
    terms = loss_surface.terms.reshape(2, -1) * size[:, None]
    terms /= np.abs(terms).max() or 1.0
    steepness, directions = np.linalg.eigh(terms @ terms.T)
    narrowness = np.sqrt(steepness[1] / max(steepness[0], 1e-8 * steepness[1])) if steepness[1] else 1.0
    middle = ((loss_surface.centre - low) / size).clip(0, 1)
    corners = (np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) - middle) @ directions
    along, across = (
        np.sinh(np.linspace(-1, 1, count) * np.arcsinh(squeeze)) / squeeze * reach
        for count, squeeze, reach in zip(
            (_ALONG, _ACROSS), (5, 5 * narrowness), 1.01 * np.abs(corners).max(axis=0), strict=True
        )
    )
    shares = middle + np.stack(np.meshgrid(along, across), axis=-1) @ directions.T
    coordinates = low + shares * size
    heights = loss_surface.heights(coordinates.reshape(-1, 2), on_progress).reshape(_ACROSS, _ALONG)
    if not np.isfinite(heights).all():
        raise NotApplicable("The loss is too large to draw here.")
    # The root of a bowl is a cone, which straight lines between the grid's points follow well.
    rises = np.sqrt(heights - heights.min())
    top = rises[(np.abs(shares - 0.5) <= 0.55).all(axis=-1)].max()
    if not top > 0:
        return [], np.zeros((0, 2))
    crowding = 1.5 + min(math.log10(narrowness), 1.0)  # so that a narrow valley still has closed rings
    levels = top * np.linspace(0.14, 0.96, _LEVELS) ** crowding
    x, y = coordinates[..., 0], coordinates[..., 1]
    return bands(x, y, rises, np.concatenate([[-1.0], levels, [np.inf]])), lines(x, y, rises, levels)
