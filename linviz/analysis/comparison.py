"""The lines that stand beside the primary one, and how each does on the same points."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from linviz.analysis.cache import Latest
from linviz.analysis.curves import Surface
from linviz.analysis.metrics import Evaluation, Metrics, Scored
from linviz.analysis.numbers import number
from linviz.analysis.pins import PinnedSurface
from linviz.analysis.result import Result
from linviz.analysis.rows import Rows
from linviz.arrays import Floats
from linviz.data.generators import Recipe, bayes_error, bayes_quadratic
from linviz.progress import Watch, unwatched
from linviz.scene.rivals import RIVALS, rivals_for
from linviz.scene.scene import Pin, Scene
from linviz.solver import Fit, Settings, SolverError, solve

_QUADRATIC = ((1, 0), (0, 1), (2, 0), (1, 1), (0, 2))


@dataclass(frozen=True, eq=False)
class Outline:
    """A boundary or a regression curve. `train` and `test` count errors, or are the RMSE."""

    title: str
    surface: Surface | None  # None: there is nothing to draw, and `remark` says why
    cut: float = 0.0
    train: float | None = None
    test: float | None = None
    remark: str = ""

    def caption(self, classifies: bool) -> str:
        if self.train is None:
            return f"{self.title} · {self.remark}" if self.remark else self.title
        score = f"{self.train:,.0f} wrong" if classifies else f"RMSE {number(self.train)}"
        return " · ".join(filter(None, [self.title, score, self.remark]))


def primary_outline(result: Result) -> Outline:
    title = "My line" if result.by_hand else result.scene.model.title
    if result.shown is None or result.evaluation is None:
        return Outline(title, None, remark="no fit")
    return _of_evaluation(title, result.evaluation, result.threshold)


def _of_evaluation(title: str, evaluation: Evaluation, threshold: float | None) -> Outline:
    def score(metrics: Metrics | None) -> float | None:
        return None if metrics is None else metrics.rmse if metrics.errors is None else metrics.errors

    fit = evaluation.scored.fit
    cut = 0.0 if fit.default_threshold is None else float(fit.cut(threshold))
    surface = fit if fit.has_boundary or not fit.model.classifies else None
    return Outline(title, surface, cut, score(evaluation.train), score(evaluation.test))


def has_bayes_line(scene: Scene) -> bool:
    """Only while the plane shows the generator's own two features and classes."""
    roles = (scene.roles.x, scene.roles.y, scene.roles.label)
    generated = scene.recipe is not None and bayes_quadratic(scene.recipe) is not None
    generated = generated and len(scene.classes) == 2
    return generated and scene.model.classifies and roles == scene.data.names[:3] and scene.fits_plane


def has_others(scene: Scene) -> bool:
    revealed = scene.my_line is not None and scene.my_line.reveal
    return bool(scene.compare or scene.pins or scene.display.bayes or revealed)


class Comparison:
    """Keeps each rival's last fit, to skip it or to start from it. Use it from one thread at a time."""

    def __init__(self) -> None:
        self._fits = {key: Latest[Fit]() for key in RIVALS}

    def others(self, result: Result, watch: Watch = unwatched) -> tuple[Outline, ...]:
        scene, rows = result.scene, result.rows
        if rows.refusal:
            return ()
        outlines = []
        if result.by_hand and scene.my_line and scene.my_line.reveal and result.fit is not None:
            outlines.append(_of_fit("Best fit", result.fit, rows, scene.threshold))
        for key, rival in rivals_for(scene).items():
            if key in scene.compare:
                try:
                    fit = self._fit(key, rows, rival.beside(rows.suited(scene.settings)), watch)
                    outlines.append(_of_fit(rival.title, fit, rows, None))
                except SolverError:
                    outlines.append(Outline(rival.title, None, remark="too large to fit"))
        outlines += [_of_pin(pin, result) for pin in scene.pins if _suits(pin, scene)]
        if scene.display.bayes and scene.recipe is not None and has_bayes_line(scene):
            pin, error = _bayes(scene.recipe, scene.classes[:2])
            outlines.append(_of_pin(pin, result, f"true error {error:.1%}"))
        return tuple(outlines)

    def _fit(self, key: str, rows: Rows, settings: Settings, watch: Watch) -> Fit:
        latest = self._fits[key]
        return latest.get(
            (rows, settings), lambda: solve(rows.train, settings, warm=latest.value, watch=watch)
        )


def _of_fit(title: str, fit: Fit, rows: Rows, threshold: float | None) -> Outline:
    if not fit.usable:
        return Outline(title, None, remark="no fit")
    evaluation = Scored.of(fit, rows).at(threshold)
    return _of_evaluation(title, evaluation, threshold)


def _suits(pin: Pin, scene: Scene) -> bool:
    return pin.regression != scene.model.classifies and len(pin.centres) == len(scene.features)


@lru_cache(maxsize=1)
def _bayes(recipe: Recipe, outcomes: tuple[str, ...]) -> tuple[Pin, float | None]:
    quadratic = bayes_quadratic(recipe)
    assert quadratic is not None
    row = (*quadratic[0].tolist(), quadratic[1])
    return Pin("Bayes boundary", (0.0, 0.0), (1.0, 1.0), _QUADRATIC, (row,), outcomes), bayes_error(recipe)


@np.errstate(all="ignore")
def _of_pin(pin: Pin, result: Result, remark: str = "") -> Outline:
    surface, points, held_out = PinnedSurface(pin), result.rows.used, result.rows.held_out
    scores = surface.scores(points.X)
    misses: Floats
    if pin.regression:
        misses = (scores - points.y) ** 2
    elif pin.outcomes[-1] not in points.classes:
        return Outline(pin.title, surface, pin.cut, remark=remark)
    else:
        code = {name: place for place, name in enumerate(pin.outcomes)}
        called = scores.argmax(axis=1) if scores.ndim == 2 else scores >= pin.cut
        otherwise = -1 if scores.ndim == 2 else 0
        outcomes = np.array([code.get(name, otherwise) for name in points.classes])
        if pin.outcomes[0] in points.classes:  # it names a class, and not all the others
            known = len(result.rows.train.classes)
            outcomes[known:] = [code.get(name, -1) for name in points.classes[known:]]
        truth = outcomes[points.y.astype(int)]
        misses = (called != truth).astype(float)

    def score(part: Floats) -> float | None:
        return float(np.sqrt(part.mean()) if pin.regression else part.sum()) if len(part) else None

    if held_out is None:
        return Outline(pin.title, surface, pin.cut, score(misses), None, remark)
    return Outline(pin.title, surface, pin.cut, score(misses[~held_out]), score(misses[held_out]), remark)
