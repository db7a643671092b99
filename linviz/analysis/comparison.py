"""The lines that stand beside the primary one, and how each does on the same points."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from linviz.analysis.cache import LastValueCache
from linviz.analysis.metrics import Evaluation, ScoredRows
from linviz.analysis.pins import pinned_predictor
from linviz.analysis.provisional import Refitter
from linviz.analysis.result import Result, question_key
from linviz.analysis.scoring import Scorer
from linviz.analysis.slices import LinearPredictor
from linviz.analysis.true_error import bayes_classes, true_error
from linviz.data.generators import QUADRATIC_POWERS, GeneratorSettings, bayes_quadratic
from linviz.progress import ProgressCallback, ignore_progress
from linviz.scene.comparison_models import COMPARISON_MODELS, comparison_models_for
from linviz.scene.row_weights import KINDS
from linviz.scene.scene import PinnedLine, Scene
from linviz.scene.specification import Variable
from linviz.solver import MODELS, FittedModel, Settings, SolverError


@dataclass(frozen=True, eq=False)
class ComparedLine:
    """A boundary or a regression curve. `train` and `test` are by the scene's Scorer."""

    title: str
    predictor: LinearPredictor | None  # None: there is nothing to draw, and `remark` says why
    cutoff: float = 0.0
    train: float | None = None
    test: float | None = None
    remark: str = ""
    provisional: bool = False
    output_classes: tuple[str, ...] = ()

    def caption(self, scorer: Scorer) -> str:
        if self.train is None:
            return f"{self.title} · {self.remark}" if self.remark else self.title
        score = scorer.describe(self.train)
        return " · ".join(
            filter(None, [self.title, score, self.remark, "provisional" if self.provisional else ""])
        )


def primary_line(result: Result) -> ComparedLine:
    """Return the line on show, in the form of the lines that it is compared with."""
    title = "My line" if result.is_manual else result.scene.model.title
    if result.shown is None or result.evaluation is None:
        return ComparedLine(title, None, remark="no fit" if result.hidden_fit is None else "hidden")
    line = _of_evaluation(title, result, result.evaluation, result.threshold)
    line = replace(line, provisional=result.provisional and not result.is_manual)
    return _with_true_error(line, result.scene)


def _with_true_error(line: ComparedLine, scene: Scene) -> ComparedLine:
    """Beside the Bayes boundary, say how a line does on new points: only there is that one the best."""
    if not (scene.display.bayes and has_bayes_line(scene)):
        return line
    if line.predictor is None or set(line.output_classes) != set(scene.classes):
        return line
    error = true_error(scene, line.predictor, line.cutoff, line.output_classes[1])
    return line if error is None else replace(line, remark=f"true error {error:.1%}")


def _of_evaluation(
    title: str, result: Result, evaluation: Evaluation, threshold: float | None
) -> ComparedLine:
    fit = evaluation.scored.fit
    cutoff = 0.0 if fit.default_threshold is None else float(fit.cutoff(threshold))
    has_line = fit.has_boundary or not fit.model.is_classifier
    predictor = LinearPredictor.of(fit, result.rows.feature_map) if has_line else None
    scores = Scorer.of(result.scene).evaluate(evaluation)
    return ComparedLine(title, predictor, cutoff, *scores, output_classes=fit.output_classes)


def has_bayes_line(scene: Scene) -> bool:
    """Return whether the Bayes boundary is known: the plane shows a generator's own features and classes."""
    columns = (*scene.axes.columns, scene.class_column)
    generated = scene.generator_settings is not None and bayes_quadratic(scene.generator_settings) is not None
    generated = generated and len(scene.classes) == 2
    return generated and scene.model.is_classifier and columns == scene.data.names[:3]


def has_others(scene: Scene) -> bool:
    """Return whether any line is drawn beside the primary one."""
    revealed = scene.my_line is not None and scene.my_line.reveal
    return bool(scene.compare or scene.pins or scene.display.bayes or revealed)


class Comparison:
    """Fits the models that are compared with the primary one.

    It keeps each one's last fit, to reuse it or to start from it. Use it from one thread at a time.
    """

    def __init__(self) -> None:
        self._refitters = {key: LastValueCache[Refitter]() for key in COMPARISON_MODELS}

    def others(
        self, result: Result, on_progress: ProgressCallback = ignore_progress, hurry: bool = False
    ) -> tuple[ComparedLine, ...]:
        """With `hurry`, a slow fit is given up as soon as it has a provisional line."""
        scene, rows = result.scene, result.rows
        if rows.refusal:
            return ()
        pins = [_of_pin(pin, result) for pin in scene.pins if pin.regression != scene.model.is_classifier]
        if not scene.display.line:  # any other fit to these points would give it away
            return tuple(pins)
        lines = []
        if result.is_manual and scene.my_line and scene.my_line.reveal and result.fit is not None:
            lines.append(_of_fit("Best fit", result.fit, result, scene.threshold, result.provisional))
        for key, candidate in comparison_models_for(scene).items():
            if key in scene.compare and not _takes_row_weights(candidate.settings, scene):
                lines.append(ComparedLine(candidate.title, None, remark="takes no such row weights"))
            elif key in scene.compare:
                refitter = self._refitters[key].get(question_key(scene), Refitter)
                settings = candidate.beside(rows.applicable_settings(scene.settings))
                try:
                    if hurry:
                        fit, provisional = refitter.first_fit(rows, settings, on_progress)
                    else:
                        fit, provisional = refitter.fit(rows, settings, on_progress), False
                    title = candidate.title_beside(scene.settings)
                    lines.append(_of_fit(title, fit, result, None, provisional))
                except SolverError:
                    lines.append(ComparedLine(candidate.title, None, remark="too large to fit"))
        lines += pins
        if scene.display.bayes and scene.generator_settings is not None and has_bayes_line(scene):
            pin = _bayes(scene.generator_settings, scene.axes.columns, bayes_classes(scene))
            lines.append(_of_pin(pin, result))
        return tuple(_with_true_error(line, scene) for line in lines)


def _takes_row_weights(settings: Settings, scene: Scene) -> bool:
    weights = scene.specification.row_weights
    if weights is None:
        return True
    # Trials reach the solver as counts, so other classifiers can be compared on them.
    return KINDS["counts" if weights.kind == "trials" else weights.kind].suits(MODELS[settings.model])


def _of_fit(
    title: str, fit: FittedModel, result: Result, threshold: float | None, provisional: bool
) -> ComparedLine:
    if not fit.is_fitted:
        return ComparedLine(title, None, remark="no fit")
    evaluation = ScoredRows.of(fit, result.rows).at(threshold)
    return replace(_of_evaluation(title, result, evaluation, threshold), provisional=provisional)


@lru_cache(maxsize=1)
def _bayes(
    generator_settings: GeneratorSettings, columns: tuple[str, ...], output_classes: tuple[str, ...]
) -> PinnedLine:
    quadratic = bayes_quadratic(generator_settings)
    assert quadratic is not None
    row = (*quadratic[0].tolist(), quadratic[1])
    pin = PinnedLine("Bayes boundary", (0.0, 0.0), (1.0, 1.0), QUADRATIC_POWERS, (row,), output_classes)
    return replace(pin, variables=tuple(map(Variable, columns)), levels=((), ()))


@np.errstate(all="ignore")
def _of_pin(pin: PinnedLine, result: Result) -> ComparedLine:
    scene, points, held_out = result.scene, result.rows.used, result.rows.held_out
    predictor = pinned_predictor(pin, scene)
    if predictor is None:
        return ComparedLine(pin.title, None, remark="its features are not in the model")
    X = predictor.feature_map.transform(scene.data, scene.partition.index)
    if np.isnan(X).any():  # some rows have a level or a value that it cannot score
        return ComparedLine(pin.title, predictor, pin.cutoff)
    scores, scorer = predictor.decision_function(X), Scorer.of(scene)
    if pin.regression:
        losses = scorer.losses(points.y, scores)
    elif pin.output_classes[-1] not in points.classes:
        return ComparedLine(pin.title, predictor, pin.cutoff)
    else:
        code = {name: place for place, name in enumerate(pin.output_classes)}
        y_pred = scores.argmax(axis=1) if scores.ndim == 2 else scores >= pin.cutoff
        otherwise = -1 if scores.ndim == 2 else 0
        recoded = np.array([code.get(name, otherwise) for name in points.classes])
        if pin.output_classes[0] in points.classes:  # it names a class, and not all the others
            known = len(result.rows.train.classes)
            recoded[known:] = [code.get(name, -1) for name in points.classes[known:]]
        y_true = recoded[points.y.astype(int)]
        losses = scorer.losses(y_true, y_pred)
    train, test = scorer.train_and_test(losses, points.row_weights, held_out)
    return ComparedLine(pin.title, predictor, pin.cutoff, train, test, output_classes=pin.output_classes)
