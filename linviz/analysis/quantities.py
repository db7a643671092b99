"""The numbers that a task can be about. Lesson files name them by their keys, so a key never changes."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from linviz.analysis.fit_measures import (
    bayes_gap,
    confusion_matrix,
    cost_of_mistakes,
    crossing,
    held_out_metrics,
    held_prediction,
    is_separable,
    linear_weights,
    loss_growth,
    metrics_after_training,
    my_line_result,
    residual_sum,
    signed_distances,
    single_score_fit,
    slope,
    steps_to_converge,
    support_vector_count,
    train_metrics,
    youden_index,
)
from linviz.analysis.inference_measures import (
    first_coefficient,
    interval_width,
    largest_cooks_distance,
    validated,
)
from linviz.analysis.my_line import objective_values
from linviz.analysis.numbers import number
from linviz.analysis.resample_measures import bootstrap_width, coverage, samples_drawn, shuffle_p
from linviz.analysis.result import Result
from linviz.solver.options import OPTIONS, Whole

T = TypeVar("T")
Measure = Callable[[Result], float | None]

_NAMED_WEIGHTS = 10


@dataclass(frozen=True)
class Quantity:
    """A number that can be read from a Result, with its title and its unit."""

    title: str
    needs: str  # what a scene must have for the quantity to exist
    measure: Measure
    whole: bool = False
    unit: str = ""

    def of(self, result: Result) -> float | None:
        """Measure the quantity. It is None without a fitted line, so that an empty plane solves no task."""
        if result.evaluation is None or result.train is None:
            return None
        with np.errstate(all="ignore"):
            value = self.measure(result)
        if value is None or math.isnan(value):
            return None
        return float(value) * (100 if self.unit == "%" else 1)

    def text(self, value: float) -> str:
        return (f"{value:,.0f}" if self.whole else number(value, 3 if self.unit else 4)) + self.unit


def _of(part: Callable[[Result], T | None], read: Callable[[T], float | None]) -> Measure:
    return lambda result: None if (found := part(result)) is None else read(found)


def _weight(place: int) -> Quantity:
    """The weight at a place in the equation, counting from 1."""
    read = _of(single_score_fit, lambda fit: fit.weights[place - 1] if place <= len(fit.weights) else None)
    return Quantity(f"Weight {place}", "one score with that many weights", read)


def _option(name: str) -> Quantity:
    def read(result: Result) -> float | None:
        scene = result.scene
        return getattr(scene.settings, name) if name in scene.model.options_in_use(scene.settings) else None

    option = OPTIONS[name]
    return Quantity(option.label, "a model with this option", read, isinstance(option.values, Whole))


def _my_sum(key: str) -> Measure:
    return _of(my_line_result, lambda result: objective_values(result).get(key))


_FIT, _CLASSES, _TWO = "a fitted line", "a classifier and its points", "two classes and a boundary"
_NUMBERS, _BOUNDARY, _TRAINING = "a regression line", "one straight boundary", "step-by-step training"
_ONE_SCORE, _INFERENCE = "a line with one score", "a fit with standard errors"
_MY_BOUNDARY, _MY_REGRESSION = "My line as a boundary", "My line in a regression"

_CLASSIFICATION = {
    "errors": Quantity("Misclassified points", _CLASSES, _of(train_metrics, lambda m: m.errors), whole=True),
    "accuracy": Quantity("Accuracy", _CLASSES, _of(train_metrics, lambda m: m.accuracy), unit="%"),
    "false-positives": Quantity(
        "False positives", _TWO, _of(confusion_matrix, lambda c: c[0, 1]), whole=True
    ),
    "false-negatives": Quantity(
        "False negatives", _TWO, _of(confusion_matrix, lambda c: c[1, 0]), whole=True
    ),
    "called-positive": Quantity(
        "Predicted positive", _TWO, _of(confusion_matrix, lambda c: c[:, 1].sum()), whole=True
    ),
    "precision": Quantity(
        "Precision", "a point predicted positive", _of(train_metrics, lambda m: m.precision), unit="%"
    ),
    "recall": Quantity("Recall", _TWO, _of(train_metrics, lambda m: m.recall), unit="%"),
    "f1": Quantity("F1", _TWO, _of(train_metrics, lambda m: m.f1), unit="%"),
    "roc-height": Quantity(
        "Recall minus false positive rate", _TWO, _of(confusion_matrix, youden_index), unit="%"
    ),
    "cost": Quantity("Cost of the mistakes", _TWO, cost_of_mistakes),
    "threshold": Quantity("Threshold", _TWO, lambda result: result.threshold),
}
_FIT_QUALITY = {
    "r-squared": Quantity("R²", _NUMBERS, _of(train_metrics, lambda m: m.r_squared)),
    "rmse": Quantity("RMSE", _NUMBERS, _of(train_metrics, lambda m: m.rmse)),
    "mean-loss": Quantity("Mean loss", _FIT, _of(train_metrics, lambda m: m.mean_loss)),
    "test-errors": Quantity(
        "Misclassified test points",
        "a classifier and a test set",
        _of(held_out_metrics, lambda m: m.errors),
        whole=True,
    ),
    "test-rmse": Quantity(
        "Test RMSE", "a regression and a test set", _of(held_out_metrics, lambda m: m.rmse)
    ),
    "cv-errors": Quantity(
        "Cross-validated errors", "a classifier and folds", _of(validated, lambda v: v.errors), whole=True
    ),
    "cv-rmse": Quantity("Cross-validated RMSE", "a regression and folds", _of(validated, lambda v: v.rmse)),
    "interval-width": Quantity(
        "Width of weight 1's interval", _INFERENCE, _of(first_coefficient, interval_width)
    ),
    "p-value": Quantity("p-value of weight 1", _INFERENCE, _of(first_coefficient, lambda row: row.p)),
    "largest-cooks-distance": Quantity(
        "Largest Cook's distance", "an unpenalised linear regression", largest_cooks_distance
    ),
}
_LINE = {
    "slope": Quantity("Slope", "one straight line on the plane", slope),
    "intercept": Quantity("Intercept b", _ONE_SCORE, _of(single_score_fit, lambda fit: float(fit.intercept))),
    **{f"weight-{place}": _weight(place) for place in range(1, _NAMED_WEIGHTS + 1)},
    "nonzero-weights": Quantity(
        "Weights that are not 0",
        _FIT,
        _of(lambda r: r.shown, lambda f: int(np.count_nonzero(f.weights))),
        whole=True,
    ),
    "crossing": Quantity("Boundary at x", "a boundary on one feature", crossing),
    "held-prediction": Quantity("Prediction at the held values", "a line with one score", held_prediction),
    "weight-length": Quantity(
        "Norm of w", "one straight line", _of(linear_weights, lambda w: math.hypot(*w))
    ),
    "smallest-distance": Quantity("Smallest signed distance", _BOUNDARY, _of(signed_distances, np.min)),
    "largest-distance": Quantity("Largest signed distance", _BOUNDARY, _of(signed_distances, np.max)),
    "support-vectors": Quantity(
        "Support vectors", "a support vector machine", support_vector_count, whole=True
    ),
    "scores": Quantity("Scores fitted", _FIT, _of(lambda r: r.shown, lambda f: np.size(f.intercept)), True),
    "points": Quantity("Points", _FIT, lambda result: result.rows.used.n_cases, whole=True),
    "separable": Quantity("Separable (1 yes, 0 no)", "two classes and few points", is_separable, whole=True),
    "bayes-gap": Quantity("Disagreement with Bayes", "generated Gaussians", bayes_gap, unit="%"),
}
_TRAINING_RUN = {
    "trained-mean-loss": Quantity(
        "Mean loss after training", _TRAINING, _of(metrics_after_training, lambda m: m.mean_loss)
    ),
    "trained-summed-loss": Quantity(
        "Summed loss after training", _TRAINING, _of(metrics_after_training, lambda m: m.summed_loss)
    ),
    "loss-growth": Quantity("Last loss ÷ first loss", _TRAINING, loss_growth),
    "steps-to-settle": Quantity(
        "Steps to converge", "training that converges", steps_to_converge, whole=True
    ),
}
_MY_LINE = {
    "my-errors": Quantity(
        "My line's misclassified points",
        _MY_BOUNDARY,
        _of(my_line_result, _of(train_metrics, lambda m: m.errors)),
        whole=True,
    ),
    "my-squared-error": Quantity("My line's Σ (ŷ − y)²", _MY_REGRESSION, _my_sum("squared-error")),
    "my-residual-sum": Quantity("My line's |Σ (ŷ − y)|", _MY_REGRESSION, _of(my_line_result, residual_sum)),
    "my-distance-sum": Quantity("My line's Σ y·d", _MY_BOUNDARY, _my_sum("distance-sum")),
    "my-sigmoid-sum": Quantity("My line's Σ σ(y·d)", _MY_BOUNDARY, _my_sum("sigmoid-sum")),
    "my-log-loss": Quantity("My line's summed log loss", _MY_BOUNDARY, _my_sum("log-loss")),
    "my-margin": Quantity(
        "My line's margin", _MY_BOUNDARY, _of(my_line_result, _of(signed_distances, np.min))
    ),
}
_QUICK_REFITS = "a best fit by least squares or two-class logistic regression, on at most 2,000 points"
_RESAMPLING = {
    "samples-drawn": Quantity("Samples drawn", "the Resample view", samples_drawn, whole=True),
    "bootstrap-width": Quantity("Width of the bootstrap interval", _QUICK_REFITS, bootstrap_width),
    "shuffle-p": Quantity("p-value from shuffling", _QUICK_REFITS, shuffle_p),
    "coverage": Quantity(
        "Intervals that cover the truth",
        "generated points, and intervals for a true weight",
        coverage,
        unit="%",
    ),
}
_SETTINGS = {
    "degree": _option("degree"),
    "ridge": _option("l2"),
    "lasso": _option("l1"),
    "learning-rate": _option("learning_rate"),
    "epochs": _option("epochs"),
    "elevation": Quantity("Elevation of the 3D view", _FIT, lambda r: r.scene.display.turn[0], unit="°"),
}

QUANTITY_GROUPS = {
    "Classification": _CLASSIFICATION,
    "Quality of the fit": _FIT_QUALITY,
    "The line and the points": _LINE,
    "Training": _TRAINING_RUN,
    "My line": _MY_LINE,
    "Resampling": _RESAMPLING,
    "Settings and views": _SETTINGS,
}
QUANTITIES = {key: quantity for group in QUANTITY_GROUPS.values() for key, quantity in group.items()}


def suitable_quantities(result: Result) -> dict[str, dict[str, Quantity]]:
    """Return the quantities that a result has, by the title of their group and then by key."""
    groups = {
        title: {key: quantity for key, quantity in group.items() if quantity.of(result) is not None}
        for title, group in QUANTITY_GROUPS.items()
    }
    return {title: group for title, group in groups.items() if group}
