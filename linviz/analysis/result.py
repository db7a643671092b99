"""Scene -> rows in use -> fit -> evaluation: the one road that the window, exports and `linviz fit` take."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linviz.analysis.cache import LastValueCache
from linviz.analysis.metrics import Evaluation, Metrics, ScoredRows
from linviz.analysis.provisional import Refitter
from linviz.analysis.rows import RowsInUse, rows_in_use, rows_key
from linviz.arrays import Floats, Ints
from linviz.progress import ProgressCallback, ignore_progress
from linviz.scene.formula import format_formula
from linviz.scene.scene import Scene
from linviz.solver import FittedModel, SolverError, TrainingPath, from_weights

LINE_IS_HIDDEN = "The line is hidden. Where would you put it?"


@dataclass(frozen=True, eq=False)
class Result:
    """A scene together with its rows in use, its fit and the fit's evaluation."""

    scene: Scene
    rows: RowsInUse
    fit: FittedModel | None  # what the model found; None if the solver refused the settings
    shown: FittedModel | None  # what is drawn and scored: the fit, a step of its training, or the user's line
    evaluation: Evaluation | None  # of `shown`
    message: str
    step: int | None = None  # the record of fit.path that is shown
    is_manual: bool = False
    provisional: bool = False  # `fit` is the best so far of one that is still running
    hidden_fit: FittedModel | None = None  # what `visible` took out of `fit`; never drawn or reported
    why_hidden: str = LINE_IS_HIDDEN

    @property
    def visible(self) -> Result:
        """What may be shown: the result itself or, while the line is hidden, one that has no fit.

        The user's own line stays, with its scores.
        """
        if self.scene.display.line or self.fit is None or self.shown is None:
            return self  # never cached: a result that refers to itself keeps its arrays until a collection
        return self._without_fit

    @cached_property
    def _without_fit(self) -> Result:
        hidden = replace(self, fit=None, hidden_fit=self.fit, message=self.why_hidden, step=None)
        return hidden if self.is_manual else replace(hidden, shown=None, evaluation=None)

    @property
    def status(self) -> str:
        if self.fit is None:
            return "refused" if self.hidden_fit is None else "hidden"
        return "provisional" if self.provisional else self.fit.status

    @property
    def y_pred(self) -> Ints | None:
        """The predicted class of each row in use, as an index into the shown fit's `output_classes`."""
        return None if self.evaluation is None else self.evaluation.y_pred

    @property
    def train(self) -> Metrics | None:
        return None if self.evaluation is None else self.evaluation.train

    @property
    def path(self) -> TrainingPath | None:
        return None if self.fit is None else self.fit.path

    @property
    def term_names(self) -> list[str]:
        """A name for each weight of the shown fit, made from the columns' names."""
        return [] if self.shown is None else self.rows.feature_map.names(self.shown.basis.monomials)

    @property
    def formula(self) -> str:
        """The model as a formula, with the terms that the degree adds written out."""
        scene, fit, specification = self.scene, self.fit, self.scene.specification
        terms = (
            specification.terms if fit is None else self.rows.feature_map.expanded_terms(fit.basis.monomials)
        )
        return format_formula(specification.outcome, terms, scene.has_intercept, scene.data)

    @property
    def threshold(self) -> float | None:
        """The decision threshold. It is None with no fit, in a regression, or with a score for each class."""
        if self.shown is None or self.shown.default_threshold is None:
            return None
        return self.shown.default_threshold if self.scene.threshold is None else self.scene.threshold

    @property
    def cutoff(self) -> float:
        """The threshold as a score."""
        return (
            0.0 if self.shown is None or self.threshold is None else float(self.shown.cutoff(self.threshold))
        )

    @property
    def output_class_codes(self) -> list[int | None]:
        """For each outcome its position in Scene.classes, or None for "all the others"."""
        fit, codes = self.shown, self.rows.class_codes.tolist()
        if fit is None or fit.positive is None:
            return list(codes)
        return [codes[1 - fit.positive] if len(codes) == 2 else None, codes[fit.positive]]

    @property
    def signed_distances(self) -> Floats | None:
        """Each point's distance from a straight boundary: positive on its own side."""
        fit = self.shown
        if (
            fit is None
            or self.evaluation is None
            or fit.per_class
            or not (fit.is_linear and fit.has_boundary)
        ):
            return None
        scored = self.evaluation.scored
        with np.errstate(over="ignore", invalid="ignore"):
            offsets = (scored.scores - self.cutoff) / np.hypot.reduce(np.append(fit.weights, 0))
        return scored.signed_by_class(offsets)


def fit_key(scene: Scene) -> object:
    """Return a key that is equal for two scenes if they have the same fit."""
    return rows_key(scene), scene.settings


def question_key(scene: Scene) -> object:
    """Return a key that is equal for two scenes if one's fit can be shown while the other's is found."""
    return scene.specification, scene.settings.model, scene.classes


class Pipeline:
    """Turns a Scene into a Result.

    Each stage is cached on its inputs. Use one pipeline from one thread at a time.
    """

    def __init__(self) -> None:
        self._rows = LastValueCache[RowsInUse]()
        self._refitter = LastValueCache[Refitter]()
        self._scored = LastValueCache[ScoredRows]()
        self._evaluation = LastValueCache[Evaluation]()

    def run(
        self,
        scene: Scene,
        step: int | None = None,
        on_progress: ProgressCallback = ignore_progress,
        on_provisional: Callable[[Result], None] | None = None,
    ) -> Result:
        """The finished Result. A slow fit first calls `on_provisional` with its best so far, now and then."""
        rows = self._rows.get(rows_key(scene), lambda: rows_in_use(scene))
        if rows.refusal:
            return Result(scene, rows, None, None, None, rows.refusal)
        settings = rows.applicable_settings(scene.settings)
        refitter = self._refitter.get(question_key(scene), Refitter)

        def hand_over(fit: FittedModel) -> None:
            assert on_provisional is not None
            on_provisional(self._evaluate(scene, rows, fit, provisional=True))

        try:
            fit = refitter.fit(rows, settings, on_progress, hand_over if on_provisional else None)
        except SolverError as error:
            return Result(scene, rows, None, None, None, str(error))
        return self._evaluate(scene, rows, fit, step)

    def revised(self, result: Result, scene: Scene) -> Result:
        """The result for another scene that has the same fit."""
        assert result.fit is not None
        return self._evaluate(scene, result.rows, result.fit, result.step, result.provisional)

    def _evaluate(
        self,
        scene: Scene,
        rows: RowsInUse,
        fit: FittedModel,
        step: int | None = None,
        provisional: bool = False,
    ) -> Result:
        manual = _placed_by_hand(scene, rows, fit)
        step = None if step is None or fit.path is None or manual else min(step, len(fit.path.steps) - 1)
        shown = manual or (fit if step is None else fit.at(step))
        message = fit.message if fit.is_fitted else _what_to_do(scene, rows, fit)
        if not shown.is_fitted:
            return Result(scene, rows, fit, None, None, message, provisional=provisional)
        scored = self._scored.get((rows, shown), lambda: ScoredRows.of(shown, rows))
        evaluation = self._evaluation.get((scored, scene.threshold), lambda: scored.at(scene.threshold))
        return Result(scene, rows, fit, shown, evaluation, message, step, manual is not None, provisional)


def analyse(scene: Scene, on_progress: ProgressCallback = ignore_progress) -> Result:
    """Fit and evaluate a scene once, with no cache."""
    return Pipeline().run(scene, on_progress=on_progress)


def _placed_by_hand(scene: Scene, rows: RowsInUse, fit: FittedModel) -> FittedModel | None:
    mine = scene.my_line
    if mine is None or (scene.model.is_classifier and len(rows.train.classes) < 2):
        return None
    weights = np.array(mine.weights)
    if len(weights) == rows.train.monomials(1).size - 1:
        line = from_weights(weights, mine.intercept, rows.train, rows.applicable_settings(scene.settings))
        # A loss that depends on the fit, as on Huber's δ, judges both lines alike.
        return replace(line, objective=replace(line.objective, loss=fit.solution.loss or line.objective.loss))
    if fit.is_fitted and np.shape(fit.weights) == weights.shape:
        return fit.with_parameters(weights, mine.intercept)
    return None


def _what_to_do(scene: Scene, rows: RowsInUse, fit: FittedModel) -> str:
    if scene.model.is_classifier and scene.target is None:
        return "These points have no classes yet: pick a class column, or add a class."
    if scene.model.is_classifier and rows.held_out is not None and np.ptp(rows.used.y):
        return "The training points need two classes. Hold out fewer points, or add some."
    if not len(rows) and rows.excluded:
        return "No row is in use. Include the excluded rows, or add points."
    if not len(rows) and rows.left_out:
        return "No row is in use, because each has a gap in one of the model's columns."
    return fit.message
