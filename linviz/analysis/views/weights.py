"""The loss as a map over two parameters, with the optimum and the training path on it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from linviz.analysis.cache import LastValueCache
from linviz.analysis.feature_map import FeatureMap
from linviz.analysis.notation import is_symbol
from linviz.analysis.numbers import number, to_subscript
from linviz.analysis.result import Result
from linviz.analysis.views import has_penalty
from linviz.analysis.views.calculator import (
    NotApplicable,
    ViewCalculator,
    ViewData,
    join_sentences,
    require_fit,
    round_span,
)
from linviz.analysis.views.constraint import constraint_region
from linviz.analysis.views.loss_contours import LossMap, contour_through_centre, loss_map
from linviz.analysis.views.loss_surface import MAX_POINTS, LossSurface, UnpenalisedSurface, flat_parameters
from linviz.analysis.views.robustness import huber_delta
from linviz.analysis.views.training import loss_title
from linviz.arrays import Floats
from linviz.progress import ProgressCallback
from linviz.scene.display import Limits
from linviz.scene.scene import Scene
from linviz.solver import FittedModel, solve
from linviz.wording import plural, shorten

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
class Constraint:
    """A penalty drawn apart from the loss."""

    region: Floats  # the outline of where the penalty is no more than at the best fit
    contour: Floats  # of the loss, which touches the region at the best fit
    unpenalised: Floats | None  # where the loss is lowest, if anywhere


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
    moves: Floats  # (2, parameters): how every parameter changes along each axis
    constraint: Constraint | None  # with one, the contours are of the loss without the penalty
    square: bool  # whether the limits are meant for square axes

    def parameters_at(self, place: Floats) -> Floats:
        """Return every parameter at a point of the plot, rounded to the precision of a click."""
        digits = 3 - np.floor(np.log10(self.limits.size)).astype(int)
        rounded = np.array([round(float(v), int(d)) for v, d in zip(place, digits, strict=True)])
        parameters: Floats = self.held + (rounded - self.held[list(self.axes)]) @ self.moves
        parameters[list(self.axes)] = rounded
        return parameters


def penalty_is_on(scene: Scene) -> bool:
    """Return whether the lasso or the ridge penalty is on."""
    return has_penalty(scene) and bool(scene.settings.l1 or scene.settings.l2)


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
        self._optimum = LastValueCache[FittedModel]()
        self._loss_surface = LastValueCache[LossSurface]()
        self._map = LastValueCache[LossMap]()
        self._constraint = LastValueCache[Constraint]()
        self._last: WeightsData | None = None

    def compute(self, result: Result, on_progress: ProgressCallback, in_gesture: bool) -> WeightsData:
        (shown, _), fit, last = require_fit(result), result.fit, self._last
        if fit is None or not fit.is_fitted:
            raise NotApplicable(result.message)
        free, display = _free_parameters(fit, result.rows.feature_map), result.scene.display
        wanted = dict.fromkeys(place for place in (*display.weight_axes, *free) if place in free)
        first, second, *others = wanted
        axes, pair, names = (first, second), [first, second], (free[first], free[second])

        best = self._optimum.get(fit, lambda: self._best(result, fit, on_progress))
        centre_fit, held_at = _centre_fit(fit, best)
        here, held = _on_map(shown, fit), flat_parameters(centre_fit).copy()
        apart = display.penalty_apart and penalty_is_on(result.scene) and best.status != "separable"
        apart = apart and any(axis % (len(fit.powers) + 1) < len(fit.powers) for axis in axes)
        if result.is_manual and here is not None and not apart:
            held_at, held[others] = "my-line", here[others]
        loss_surface = self._loss_surface.get(
            (centre_fit, fit, axes, held.tobytes(), apart),
            lambda: (
                UnpenalisedSurface(best, result.rows.train, axes, on_progress)
                if apart
                else LossSurface(fit, _moved(centre_fit, held), result.rows.train, axes)
            ),
        )
        path = None if fit.path is None else fit.path.parameters.reshape(len(fit.path.steps), -1)[:, pair]
        place = None if here is None else here[pair]
        if in_gesture and last is not None and last.names == names:
            limits, square = last.limits, last.square
        else:
            limits = _limits(loss_surface, fit, path, place)
            units = np.ones(2) if display.equal_scales else loss_surface.units
            limits, square = (limits, False) if units is None else (_squared(limits, units), True)
        if not limits.drawable:
            raise NotApplicable("These weights are too large to draw.")

        constraint = None
        if apart:
            constraint = self._constraint.get(
                (loss_surface, limits), lambda: _constraint(loss_surface, best, axes, limits, on_progress)
            )
            caption = _constraint_caption(fit, constraint, {other: free[other] for other in others})
        else:
            caption = _caption(result, fit, here, [free[other] for other in others], held_at)
        self._last = WeightsData(
            result,
            join_sentences(caption, _sample_note(result)),
            tuple(free.items()),
            axes,
            names,
            limits,
            *self._map.get((loss_surface, limits), lambda: loss_map(loss_surface, limits, on_progress)),
            held,
            None if _grows_for_ever(fit, best) else loss_surface.centre,
            "best fit" if _minimises(fit) else "fit",
            path,
            place,
            loss_surface.moves.reshape(2, -1),
            constraint,
            square,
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
    position = {term: place for place, term in enumerate(fit.basis.monomials.terms)}
    places = [position[term] for term in shown.basis.monomials.terms]
    parameters[..., places], parameters[..., -1] = shown.weights, shown.intercept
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
    return join_sentences(*sentences)


def _sample_note(result: Result) -> str:
    return f"Contours are from {MAX_POINTS:,} points." if len(result.rows.train.y) > MAX_POINTS else ""


def _constraint(
    surface: LossSurface,
    best: FittedModel,
    axes: tuple[int, int],
    limits: Limits,
    on_progress: ProgressCallback,
) -> Constraint:
    region = constraint_region(
        best.objective.penalty, len(best.powers), axes, surface.centre, max(limits.size)
    )
    return Constraint(region, contour_through_centre(surface, limits, on_progress), surface.lowest)


def _constraint_caption(fit: FittedModel, constraint: Constraint, others: dict[int, str]) -> str:
    size = len(fit.powers) + 1
    weights = [name for place, name in others.items() if place % size < size - 1]
    if constraint.unpenalised is None:
        unpenalised = "With no penalty there is no single best fit."
    else:
        unpenalised = "✕ has no penalty on these two." if weights else "✕ has no penalty."
    return join_sentences(
        "At ★ a loss contour touches the penalty.",
        unpenalised,
        plural(len(weights), *_HELD_AT["optimum"], name=weights[0]) if weights else "",
        "b moves with the weights." if len(weights) < len(others) else "",
    )


def _moved(fit: FittedModel, parameters: Floats) -> FittedModel:
    if np.array_equal(parameters, flat_parameters(fit)):
        return fit  # its own basis is more exact than weights in the user's units
    table = parameters.reshape(fit.solution.parameters.shape)
    return fit.with_parameters(table[..., :-1], table[..., -1])


def _limits(loss_surface: LossSurface, fit: FittedModel, path: Floats | None, here: Floats | None) -> Limits:
    """Return limits around the fit that reach zero, widened for whatever lies outside."""
    terms, lowest = loss_surface.terms.reshape(2, -1), loss_surface.lowest
    unit = 1.0 if fit.levels is None else fit.levels[1] - fit.levels[0]
    sizes = np.sqrt(np.square(terms).sum(axis=1) / loss_surface.terms.shape[1])
    pull = max(float((np.abs(loss_surface.centre) * sizes).max()) / 2, unit * fit.model.is_classifier) or unit
    reach = 1.15 * np.maximum(np.abs(loss_surface.centre), pull / np.where(sizes > 0, sizes, pull))
    seen = [np.array([loss_surface.centre - reach, loss_surface.centre + reach])]
    if loss_surface.units is not None:
        # The unpenalised optimum sets the size, so that the map stays put as λ changes.
        # `reach` holds the diamond through it, which is the largest that any λ gives.
        far = 1.6 * loss_surface.centre if lowest is None else lowest
        reach = float(np.abs(far) @ loss_surface.units) / loss_surface.units if far.any() else reach
        seen = [np.array([far - 0.35 * reach, far + 0.35 * reach, -reach, reach, loss_surface.centre])]
    elif lowest is not None:
        seen.append(np.array([lowest - 0.3 * reach, lowest + 0.3 * reach]))
    if path is not None:
        near = (np.abs(path - loss_surface.centre) <= _FARTHEST_PATH * reach).all(axis=1)
        seen += [path[:1], path[near]]
    if here is not None and (path is None or not (path == here).all(axis=1).any()):
        seen.append(here[None])
    return Limits(*(round_span(values, 0.02) for values in np.concatenate(seen).T))


def _squared(limits: Limits, units: Floats) -> Limits:
    """Widen limits until both axes are equally long, once each is multiplied by its unit."""
    lengths = np.multiply(limits.size, units)
    wider, higher = (lengths.max() / lengths).tolist()
    return limits.zoomed(limits.centre, (wider, higher))
